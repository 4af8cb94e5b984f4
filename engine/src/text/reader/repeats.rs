//! An op that differs from an earlier one only in its names is not read again: it is copied, with its own operands.

use smallvec::SmallVec;

use super::{Draft, Reader};
use crate::ir::{Attr, Block, NewOp, Op, OpKind, Slots, Type, Value, Word};
use crate::text::lexer::{WORD, WORD_START, is, skip_trivia};
use crate::text::line_key::{LineKey, LineMap, MAX_NAMES};

/// Looking costs a little, and remembering more. So a reader starts late, and pauses while few lines come again.
const PAUSE: u32 = 256;
const PATIENCE: u32 = 1024;

pub struct Repeats {
    key: LineKey,
    /// Where the line of `key` ends, if the op at hand has a key.
    line_end: Option<usize>,
    known: LineMap<Box<Repeat>>,
    /// How many ops to pass over, and how many more lines may be new than not before the next pause.
    pause: u32,
    patience: u32,
    /// Room for the op at hand.
    operands: [Value; MAX_NAMES],
    successors: [Block; MAX_NAMES],
}

/// An op without regions that has the rest of its line to itself.
struct Repeat {
    /// All that reading it depends on, beside its text and its operands' types.
    default_dialect: Option<&'static str>,
    /// The kinds of token, as [`follower`] gives them, that are known not to belong to it.
    followers: u8,
    /// For each name in the line: the operand's position and type, or a successor's position and `NONE`.
    names: SmallVec<[(u8, Type); 4]>,
    /// The length of the blanks after it.
    trailing: usize,

    kind: OpKind,
    operands: usize,
    segments: Box<[u32]>,
    result_types: SmallVec<[Type; 2]>,
    mask: u64,
    words: SmallVec<[Word; 2]>,
    attributes: Attr,
    properties: Attr,
}

impl Default for Repeats {
    fn default() -> Self {
        Self {
            key: LineKey::default(),
            line_end: None,
            known: LineMap::default(),
            pause: PAUSE,
            patience: PATIENCE,
            operands: [Value::NONE; MAX_NAMES],
            successors: [Block::NONE; MAX_NAMES],
        }
    }
}

impl Reader<'_> {
    /// Creates the op whose name is at the cursor and moves past it, if one like it has been noted.
    #[inline]
    pub(super) fn repeat(&mut self, draft: &Draft) -> Option<Op> {
        let (source, repeats) = (self.lexer.source, &mut self.repeats);
        repeats.line_end = None;
        if repeats.pause > 0 {
            repeats.pause -= 1;
            return None;
        }
        repeats.line_end = repeats.key.read(source, self.lexer.position());
        let op = self.copy_known(draft);
        let repeats = &mut self.repeats;
        repeats.patience = if op.is_some() { PATIENCE.min(repeats.patience + 1) } else { repeats.patience - 1 };
        if repeats.patience == 0 {
            (repeats.pause, repeats.patience) = (16 * PAUSE, PAUSE);
        }
        op
    }

    /// Notes the op that has just been read, after [`Reader::repeat`] did not know it.
    #[inline]
    pub(super) fn note_repeat(&mut self, draft: &Draft, op: Op) {
        let Some(line_end) = self.repeats.line_end.filter(|_| draft.regions.is_empty()) else { return };
        let (end, next) = (self.previous_end(), self.position());
        if end > line_end || next < line_end {
            return;
        }
        let Some(mut new) = self.describe(draft, op, line_end - end) else { return };
        let Repeats { key, known, .. } = &mut self.repeats;
        if let Some(old) = known.get(key).filter(|old| old.reads_as(&new)) {
            new.followers |= old.followers;
        }
        known.insert(key, Box::new(new));
    }

    #[inline(always)]
    fn copy_known(&mut self, draft: &Draft) -> Option<Op> {
        let (source, Repeats { key, line_end, known, operands, successors, .. }) =
            (self.lexer.source, &mut self.repeats);
        let (line_end, repeat) = ((*line_end)?, known.get(key)?);
        let next = skip_trivia(source, line_end);
        if repeat.followers & follower(source, next) == 0
            || !is_same_dialect(repeat.default_dialect, self.place.default_dialect)
        {
            return None;
        }
        let (operands, successors) =
            (&mut operands[..repeat.operands], &mut successors[..repeat.names.len() - repeat.operands]);
        for (name, &(position, ty)) in key.names.iter().zip(&repeat.names).filter(|name| name.1.1.is_some()) {
            let value = self.names.value_at(source, name).filter(|&value| self.body.type_of(value) == ty)?;
            operands[usize::from(position)] = value;
        }
        if !successors.is_empty() {
            for (name, &(position, _)) in key.names.iter().zip(&repeat.names).filter(|name| name.1.1.is_none()) {
                successors[usize::from(position)] = self.names.block_at(source, name, &mut self.body);
            }
        }
        self.lexer.advance_over(line_end - repeat.trailing, next);
        Some(self.body.new_op(&NewOp {
            kind: repeat.kind,
            loc: draft.loc,
            operands,
            segments: &repeat.segments,
            result_types: &repeat.result_types,
            slots: Slots { mask: repeat.mask, words: &repeat.words },
            attributes: repeat.attributes,
            properties: repeat.properties,
            successors,
            regions: &[],
        }))
    }

    /// `None` unless each name in the line is just one of the op's operands or successors, and so the other way round.
    #[inline(never)]
    fn describe(&mut self, draft: &Draft, op: Op, trailing: usize) -> Option<Repeat> {
        let (source, written) = (self.lexer.source, &self.repeats.key.names);
        if written.len() != draft.operands.len() + draft.successors.len() {
            return None;
        }
        let mut names = SmallVec::new();
        for name in written {
            let (position, ty) = if source[name.start as usize] == b'%' {
                let value = self.names.value_at(source, name)?;
                (draft.operands.iter().position(|&it| it == value)?, self.body.type_of(value))
            } else {
                let block = self.names.known_block_at(source, name)?;
                (draft.successors.iter().position(|&it| it == block)?, Type::NONE)
            };
            if names.contains(&(position as u8, ty)) {
                return None;
            }
            names.push((position as u8, ty));
        }
        let NewOp { kind, segments, slots, attributes, properties, .. } = self.body.parts(op);
        Some(Repeat {
            default_dialect: self.place.default_dialect,
            followers: follower(source, self.lexer.position()),
            names,
            trailing,
            kind,
            operands: draft.operands.len(),
            segments: segments.into(),
            result_types: draft.result_types[..].into(),
            mask: slots.mask,
            words: slots.words.into(),
            attributes,
            properties,
        })
    }
}

impl Repeat {
    fn reads_as(&self, other: &Self) -> bool {
        self.default_dialect == other.default_dialect && self.names == other.names
    }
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
