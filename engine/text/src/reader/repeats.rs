//! An op that differs from an earlier one only in its names is not read again: it is copied, with its own operands.

use std::ops::Range;

use patternc_ir::cache::{Switch, threshold};
use patternc_ir::{Attr, Block, Loc, NewOp, Op, OpKind, Slots, Type, Value, Word};

use super::{Draft, Reader};
use crate::Result;
use crate::lexer::{WORD, WORD_START, is, next_line};
use crate::line_key::{LineKey, LineMap, MAX_NAMES};

/// Looking costs a little, and remembering more. So a reader starts late, and pauses while few lines come again.
const PAUSE: u32 = 256;
const PATIENCE: u32 = 1024;

pub struct Repeats {
    key: LineKey,
    /// Where the line of `key` ends, if the op at hand has a key.
    line_end: Option<usize>,
    known: LineMap<Repeat>,
    lists: RepeatLists,
    /// How many ops to pass over, and how many more lines may be new than not before the next pause.
    pause: u32,
    patience: u32,
    /// Room for the op at hand.
    operands: [Value; MAX_NAMES],
    successors: [Block; MAX_NAMES],
}

/// The lists of all repeats, one after another.
#[derive(Default)]
struct RepeatLists {
    /// For each name that an op uses: the operand's position and type, or a successor's position and `NONE`.
    uses: Vec<(u8, Type)>,
    segments: Vec<u32>,
    result_types: Vec<Type>,
    words: Vec<Word>,
}

/// An op without regions that has the rest of its line to itself, and at most one name for its results.
struct Repeat {
    /// The default dialect, if the op's name lacks its own. Beside the text and the operands' types, nothing else counts.
    place: Option<Option<&'static str>>,
    /// The kinds of token, as [`follower`] gives them, that are known not to belong to it.
    followers: u8,
    /// How far the op's name is from the end of its results' name, if they have one.
    name_offset: Option<u16>,
    /// The length of the blanks after it.
    trailing: u16,

    kind: OpKind,
    /// It holds only for operands that all differ.
    needs_distinct: bool,
    operands: u8,
    mask: u64,
    attributes: Attr,
    properties: Attr,
    uses: Range<u32>,
    segments: Range<u32>,
    result_types: Range<u32>,
    words: Range<u32>,
}

impl Default for Repeats {
    fn default() -> Self {
        Self {
            key: LineKey::default(),
            line_end: None,
            known: LineMap::default(),
            lists: RepeatLists::default(),
            pause: threshold(PAUSE),
            patience: PATIENCE,
            operands: [Value::NONE; MAX_NAMES],
            successors: [Block::NONE; MAX_NAMES],
        }
    }
}

impl Reader<'_> {
    /// Adds the op at the cursor to a block and moves past it, if one like it has been noted.
    #[inline(always)]
    pub(super) fn repeat(&mut self, block: Block) -> Result<bool> {
        let (source, repeats) = (self.lexer.source, &mut self.repeats);
        repeats.line_end = None;
        if repeats.pause > 0 || !Switch::ReadLines.is_on() {
            repeats.pause = repeats.pause.saturating_sub(1);
            return Ok(false);
        }
        repeats.line_end = repeats.key.read(source, self.lexer.position());
        let copied = self.copy_known(block);
        let repeats = &mut self.repeats;
        repeats.patience = if copied.is_some() { PATIENCE.min(repeats.patience + 1) } else { repeats.patience - 1 };
        if repeats.patience == 0 {
            (repeats.pause, repeats.patience) = (16 * PAUSE, PAUSE);
        }
        copied.transpose().map(|copied| copied.is_some())
    }

    /// Notes the op that has just been read, after [`Reader::repeat`] did not know it.
    #[inline]
    pub(super) fn note_repeat(&mut self, draft: &Draft, op: Op) {
        let Some(line_end) = self.repeats.line_end.filter(|_| draft.regions.is_empty()) else { return };
        let (end, next) = (self.previous_end(), self.position());
        if end > line_end || next < line_end || draft.result_names.len() > 1 {
            return;
        }
        let Some(mut new) = self.describe(draft, op, line_end - end) else { return };
        let Repeats { key, known, lists, .. } = &mut self.repeats;
        if let Some(old) = known.get(key)
            && (old.place, share(&lists.uses, &old.uses)) == (new.place, share(&lists.uses, &new.uses))
        {
            new.followers |= old.followers;
        }
        known.insert(key, new);
    }

    #[inline(always)]
    fn copy_known(&mut self, block: Block) -> Option<Result<()>> {
        let (source, Repeats { key, line_end, known, lists, operands, successors, .. }) =
            (self.lexer.source, &mut self.repeats);
        let (line_end, repeat) = ((*line_end)?, known.get(key)?);
        let next = next_line(source, line_end);
        if repeat.followers & follower(source, next) == 0
            || repeat.place.is_some_and(|dialect| !is_same_dialect(dialect, self.place.default_dialect))
        {
            return None;
        }
        let (mut names, uses) = (key.names(), share(&lists.uses, &repeat.uses));
        let (mut loc, mut result_name) = (self.lexer.loc(), None);
        if let Some(offset) = repeat.name_offset {
            let name = names.split_off_first()?;
            (loc, result_name) = (Loc(name.end + u32::from(offset)), Some(self.names.new_name_at(source, name)?));
        }
        let count = usize::from(repeat.operands);
        let (operands, successors) = (&mut operands[..count], &mut successors[..uses.len() - count]);
        for (name, &(position, ty)) in names.iter().zip(uses).filter(|name| name.1.1.is_some()) {
            let value = self.names.value_at(source, name).filter(|&value| self.body.type_of(value) == ty)?;
            operands[usize::from(position)] = value;
        }
        if repeat.needs_distinct && (1..count).any(|i| operands[..i].contains(&operands[i])) {
            return None;
        }
        if !successors.is_empty() {
            for (name, &(position, _)) in names.iter().zip(uses).filter(|name| name.1.1.is_none()) {
                successors[usize::from(position)] = self.names.block_at(source, name, &mut self.body);
            }
        }
        self.lexer.advance_over(line_end - usize::from(repeat.trailing), next);
        let (first, result_types) = (self.body.next_value(), share(&lists.result_types, &repeat.result_types));
        self.body.build_op(
            block,
            Op::NONE,
            &NewOp {
                kind: repeat.kind,
                loc,
                operands,
                segments: share(&lists.segments, &repeat.segments),
                result_types,
                slots: Slots { mask: repeat.mask, words: share(&lists.words, &repeat.words) },
                attributes: repeat.attributes,
                properties: repeat.properties,
                successors,
                regions: &[],
            },
        );

        let count = result_types.len() as u32;
        Some(if let Some(name) = result_name { self.define(name, first, count) } else { Ok(()) })
    }

    /// `None` unless each name that the line uses is just one of the op's operands or successors, and the other way round.
    #[inline(never)]
    fn describe(&mut self, draft: &Draft, op: Op, trailing: usize) -> Option<Repeat> {
        let (source, Repeats { key, lists, .. }) = (self.lexer.source, &mut self.repeats);
        let (defined, used) = key.names().split_at_checked(draft.result_names.len())?;
        if used.len() != draft.operands.len() + draft.successors.len() {
            return None;
        }
        let mut uses = [(0, Type::NONE); MAX_NAMES];
        for (index, name) in used.iter().enumerate() {
            let (position, ty) = if source[name.start as usize] == b'%' {
                let value = self.names.value_at(source, name)?;
                (draft.operands.iter().position(|&it| it == value)?, self.body.type_of(value))
            } else {
                let block = self.names.known_block_at(source, name)?;
                (draft.successors.iter().position(|&it| it == block)?, Type::NONE)
            };
            if uses[..index].contains(&(position as u8, ty)) {
                return None;
            }
            uses[index] = (position as u8, ty);
        }
        let NewOp { kind, segments, slots, attributes, properties, .. } = self.body.parts(op);
        let text = &source[draft.loc.0 as usize..];
        let has_full_name = text.starts_with(b"\"") || text.starts_with(self.context.op_name(kind));
        Some(Repeat {
            place: (!has_full_name).then_some(self.place.default_dialect),
            followers: follower(source, self.lexer.position()),
            name_offset: defined.first().map(|name| (draft.loc.0 - name.end) as u16),
            trailing: trailing as u16,
            kind,
            needs_distinct: draft.joins_equal_names,
            operands: draft.operands.len() as u8,
            mask: slots.mask,
            attributes,
            properties,
            uses: added(&mut lists.uses, &uses[..used.len()]),
            segments: added(&mut lists.segments, segments),
            result_types: added(&mut lists.result_types, &draft.result_types),
            words: added(&mut lists.words, slots.words),
        })
    }
}

fn added<T: Copy>(list: &mut Vec<T>, items: &[T]) -> Range<u32> {
    list.extend_from_slice(items);
    (list.len() - items.len()) as u32..list.len() as u32
}

#[inline(always)]
fn share<'l, T>(list: &'l [T], range: &Range<u32>) -> &'l [T] {
    &list[range.start as usize..range.end as usize]
}

/// A bit for the kind of token that starts here, if all of its kind are alike to the op before. Otherwise zero.
#[inline]
fn follower(source: &[u8], position: usize) -> u8 {
    match source.get(position) {
        Some(b'%') => 1,
        Some(b'^') => 2,
        Some(b'}') => 4,
        Some(b'"') => 8,
        Some(&byte) if is(byte, WORD_START) => {
            let has_dot = source[position..].iter().take_while(|&&byte| is(byte, WORD)).any(|&byte| byte == b'.');
            if has_dot { 16 } else { 0 }
        }
        _ => 0,
    }
}

#[inline]
fn is_same_dialect(a: Option<&str>, b: Option<&str>) -> bool {
    a.map(str::as_ptr) == b.map(str::as_ptr) && a.map(str::len) == b.map(str::len)
}
