//! The evaluator's lists and limits, for a rule on some op.

use patternc_ir::{Body, Str, Term, Word};
use smallvec::SmallVec;

use super::{Items, Machine, Outcome, Stop};
use crate::evaluator::{BYTES_A_STEP, INTERNED_BYTES, Subject};
use crate::rewriter::Rewriter;

/// The ops inside the rule's own. Those that it has built do not count.
impl Subject for Rewriter<'_> {
    fn size(&self) -> usize {
        let mut ops = Vec::new();
        self.body.collect_nested(self.edits.root, &mut ops);
        let first_built = self.edits.built.iter().map(|op| op.index()).min().unwrap_or(usize::MAX);
        ops.iter().filter(|op| op.index() < first_built).count().max(self.edits.root_size)
    }
}

/// The evaluator's methods of these names, whose limits follow the size of the rule's op.
macro_rules! limited {
    ($($name:ident($($parameter:ident: $ty:ty),*) -> $result:ty;)*) => {$(
        #[inline]
        pub fn $name(&mut self, $($parameter: $ty),*) -> Outcome<$result> {
            self.evaluator.$name($($parameter,)* &self.ir)
        }
    )*};
}

impl Machine<'_> {
    limited! {
        spend(steps: usize) -> ();
        reserve(count: usize) -> ();
        list(items: &[Word]) -> Word;
        join(first: Items, second: Items) -> Items;
        end_gather(mark: usize) -> Items;
        with_item(list: Items, index: usize, item: Word, owned: Word) -> Items;
    }

    /// Starts on a rule, a verifier or a formula.
    #[inline]
    pub fn begin(&mut self) {
        self.evaluator.begin();
    }

    #[inline]
    pub fn runaway(&mut self, reason: String) -> Stop {
        self.evaluator.runaway(reason)
    }

    #[inline]
    pub fn items(&self, list: Items) -> &[Word] {
        self.evaluator.items(list)
    }

    #[inline]
    pub fn list_of(&mut self, items: impl Iterator<Item = Word>) -> Items {
        self.evaluator.list_of(items)
    }

    /// A list of what `fill` appends, as it reads the IR.
    #[inline]
    pub fn list_from(&mut self, fill: impl FnOnce(&Body, &mut Vec<Word>)) -> Items {
        self.evaluator.list_from(|list| fill(&self.ir.body, list))
    }

    #[inline]
    pub fn sublist(&mut self, list: Items, range: std::ops::Range<usize>) -> Items {
        self.evaluator.sublist(list, range)
    }

    #[inline]
    pub fn gathered(&mut self) -> &mut Vec<Word> {
        self.evaluator.gathered()
    }

    #[inline]
    pub fn freeze(&self, list: Items) -> Word {
        self.evaluator.freeze(list)
    }

    /// Counts a turn of a loop.
    #[inline]
    pub fn step(&mut self) -> Outcome<()> {
        self.spend(1)
    }

    /// Counts the reading or writing of so much memory.
    #[inline]
    pub fn spend_bytes(&mut self, bytes: usize) -> Outcome<()> {
        self.spend(bytes / BYTES_A_STEP)
    }

    /// Counts something that is about to be kept until the module is done with.
    #[inline]
    pub fn spend_kept(&mut self, bytes: usize) -> Outcome<()> {
        self.spend_bytes(INTERNED_BYTES + bytes)
    }

    /// Runs the body of a function whose calls are counted.
    #[inline]
    pub fn nested(&mut self, name: &str, steps: u32, body: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        self.spend(steps as usize)?;
        self.evaluator.enter_call(name)?;
        let result = body(self);
        self.evaluator.leave_call();
        result
    }

    /// A string of a rule's own making.
    pub fn new_string(&mut self, parts: &[&[u8]]) -> Outcome<Str> {
        self.spend_kept(parts.iter().map(|part| part.len()).sum())?;
        let mut joined = SmallVec::<[u8; 128]>::new();
        let string = self.context.string(match parts {
            [whole] => whole,
            _ => {
                parts.iter().for_each(|part| joined.extend_from_slice(part));
                &joined[..]
            }
        });
        self.ir.note_made(string.into());
        Ok(string)
    }

    /// For each type or attribute that a rule makes. Refuses one that could not be printed.
    #[inline]
    pub fn limit_size(&mut self, term: Term) -> Outcome<Term> {
        self.ir.note_made(term);
        self.evaluator.limit_size(term)
    }
}
