//! The lists that a rule computes with. They live in one buffer, which is emptied before each rule.

use patternc_ir::{List, Word};
use rustc_hash::FxHashMap;

use super::{Evaluator, Outcome, Subject};

/// The most items that one rule's lists may hold in all.
const MAX_ITEMS: usize = 1 << 26;
/// And so many more for each op inside the rule's own, as far as a list's word can tell where it starts.
const ITEMS_AN_OP: usize = 200;
const MAX_START: usize = 1 << 30;

/// A list: a range of the evaluator's buffer, or an interned [`List`]. `?` reads as empty.
#[derive(Clone, Copy)]
pub struct Items(pub Word);

#[derive(Default)]
pub(super) struct Lists {
    buffer: Vec<Word>,
    /// The items of the lists that are still being gathered, the innermost last.
    gathered: Vec<Word>,
    /// The long lists that have free room after them, each with where that ends.
    growing: FxHashMap<Word, usize>,
}

/// A shorter list is copied each time that something is added to it.
const MIN_GROWING: usize = 16;

const SCRATCH: Word = 1 << 63;

#[inline]
pub fn is_scratch(word: Word) -> bool {
    word & SCRATCH != 0
}

impl Lists {
    #[inline]
    pub fn clear(&mut self) {
        self.buffer.clear();
        self.gathered.clear();
        if !self.growing.is_empty() {
            self.growing = FxHashMap::default();
        }
    }

    /// The list of all that was added since the buffer had this length.
    #[inline]
    fn since(&self, start: usize) -> Items {
        Items(SCRATCH | (start as Word) << 32 | (self.buffer.len() - start) as Word)
    }
}

/// A copy of a known length beats a call to `memcpy`.
#[inline(always)]
fn append_few(buffer: &mut Vec<Word>, items: &[Word]) {
    match *items {
        [] => {}
        [a] => buffer.push(a),
        [a, b] => buffer.extend_from_slice(&[a, b]),
        _ => buffer.extend_from_slice(items),
    }
}

impl Items {
    #[inline]
    fn range(self) -> std::ops::Range<usize> {
        let start = ((self.0 & !SCRATCH) >> 32) as usize;
        start..start + self.0 as u32 as usize
    }
}

impl Evaluator<'_> {
    #[inline]
    pub fn items(&self, list: Items) -> &[Word] {
        if is_scratch(list.0) { &self.lists.buffer[list.range()] } else { self.context.words(List::from_word(list.0)) }
    }

    #[inline]
    pub fn list(&mut self, items: &[Word], subject: &impl Subject) -> Outcome {
        self.reserve(items.len(), subject)?;
        Ok(self.list_from(|buffer| append_few(buffer, items)).0)
    }

    /// A list of what each item becomes.
    #[inline]
    pub fn mapped(&mut self, list: Items, mut map: impl FnMut(Word) -> Word) -> Items {
        let start = self.lists.buffer.len();
        for i in 0..self.items(list).len() {
            self.lists.buffer.push(map(self.items(list)[i]));
        }
        self.lists.since(start)
    }

    /// For a list that is no longer than something already in memory.
    #[inline]
    pub fn list_of(&mut self, items: impl Iterator<Item = Word>) -> Items {
        self.list_from(|buffer| buffer.extend(items))
    }

    /// A list of what `fill` appends.
    #[inline]
    pub fn list_from(&mut self, fill: impl FnOnce(&mut Vec<Word>)) -> Items {
        let start = self.lists.buffer.len();
        fill(&mut self.lists.buffer);
        // If that was too much, the rule's next step fails.
        self.work.steps += (self.lists.buffer.len() - start) / 2;
        self.lists.since(start)
    }

    pub fn join(&mut self, first: Items, second: Items, subject: &impl Subject) -> Outcome<Items> {
        // Appending to the newest list, as a loop that builds one does, then copies nothing.
        if is_scratch(first.0) && is_scratch(second.0) && first.range().end == second.range().start {
            return Ok(Items(first.0 + second.range().len() as Word));
        }
        let (size, added) = (self.items(first).len(), self.items(second).len());
        let room_end = if size < MIN_GROWING { None } else { self.lists.growing.remove(&first.0) };
        if let Some(end) = room_end.filter(|&end| first.range().end + added <= end) {
            self.spend(added, subject)?;
            (0..added).for_each(|i| self.lists.buffer[first.range().end + i] = self.items(second)[i]);
            self.lists.growing.insert(first.0 + added as Word, end);
            return Ok(Items(first.0 + added as Word));
        }
        let room = if size >= MIN_GROWING && added < size / 2 { size } else { 0 };
        self.reserve(size + added + room, subject)?;
        let start = self.lists.buffer.len();
        self.append(first);
        self.append(second);
        let joined = self.lists.since(start);
        if room > 0 {
            self.lists.buffer.resize(start + size + added + room, 0);
            self.lists.growing.insert(joined.0, self.lists.buffer.len());
        }
        Ok(joined)
    }

    /// The range must lie within the list.
    pub fn sublist(&mut self, list: Items, range: std::ops::Range<usize>) -> Items {
        if is_scratch(list.0) {
            return Items(SCRATCH | ((list.range().start + range.start) as Word) << 32 | range.len() as Word);
        }
        self.list_of(self.context.words(List::from_word(list.0))[range].iter().copied())
    }

    #[inline]
    pub fn gathered(&mut self) -> &mut Vec<Word> {
        &mut self.lists.gathered
    }

    #[inline]
    pub fn end_gather(&mut self, mark: usize, subject: &impl Subject) -> Outcome<Items> {
        self.reserve(self.lists.gathered.len() - mark, subject)?;
        let start = self.lists.buffer.len();
        append_few(&mut self.lists.buffer, &self.lists.gathered[mark..]);
        self.lists.gathered.truncate(mark);
        Ok(self.lists.since(start))
    }

    /// The same items as an interned list, which outlives the rule. `?` stays `?`.
    #[inline]
    pub fn freeze(&self, list: Items) -> Word {
        if is_scratch(list.0) { self.context.list(self.items(list)).word() } else { list.0 }
    }

    #[inline]
    pub fn reserve(&mut self, count: usize, subject: &impl Subject) -> Outcome<()> {
        let total = self.lists.buffer.len().saturating_add(count);
        if total > MAX_ITEMS { self.check_long_lists(total, subject) } else { Ok(()) }
    }

    #[cold]
    fn check_long_lists(&mut self, total: usize, subject: &impl Subject) -> Outcome<()> {
        let limit = MAX_START.min(MAX_ITEMS + ITEMS_AN_OP * self.rough_size(subject));
        if total > limit { Err(self.runaway(format!("its lists grew past {limit} items"))) } else { Ok(()) }
    }

    /// The list with another item at an index that it has. The list `owned` is held by nothing else, so it is not copied.
    pub(crate) fn with_item(
        &mut self,
        list: Items,
        index: usize,
        item: Word,
        owned: Word,
        subject: &impl Subject,
    ) -> Outcome<Items> {
        let list = if list.0 == owned { list } else { self.copy_of(list, subject)? };
        self.lists.buffer[list.range().start + index] = item;
        Ok(list)
    }

    fn copy_of(&mut self, list: Items, subject: &impl Subject) -> Outcome<Items> {
        let (start, size) = (self.lists.buffer.len(), self.items(list).len());
        self.spend(size / 2, subject)?;
        self.reserve(size, subject)?;
        self.append(list);
        Ok(self.lists.since(start))
    }

    fn append(&mut self, list: Items) {
        match is_scratch(list.0) {
            true if list.range().len() <= 2 => list.range().for_each(|i| self.lists.buffer.push(self.lists.buffer[i])),
            true => self.lists.buffer.extend_from_within(list.range()),
            false => self.lists.buffer.extend_from_slice(self.context.words(List::from_word(list.0))),
        }
    }
}
