//! An op that differs from an earlier one only in its names is not read again: it is copied, with its own operands.

use std::num::NonZero;
use std::ops::Range;

use patternc_ir::cache::{Switch, threshold};
use patternc_ir::{Block, Blueprint, Instance, Loc, Op, Shaper, Type, Value, Word};

use super::{Draft, Reader};
use crate::Result;
use crate::formats::dialect_mark;
use crate::lexer::{WORD, WORD_START, is, next_line};
use crate::line_key::{LineKey, LineMap, MAX_NAMES};

/// Looking costs a little, and remembering more. So a reader starts late, and pauses while few lines come again.
const PAUSE: u32 = 256;
const PATIENCE: u32 = 1024;
/// With so many words of repeats remembered, most are of no more use.
const MAX_WORDS: usize = 1 << 17;

pub struct Repeats {
    key: LineKey,
    /// Where the line of `key` ends, if the op at hand has a key.
    line_end: Option<usize>,
    known: LineMap<Repeat>,
    /// For each repeat, a [`NameUse`] for each name that it uses, and then its blueprint.
    words: Vec<Word>,
    shaper: Shaper,
    /// How many ops to pass over, and how many more lines may be new than not before the next pause.
    pause: u32,
    patience: u32,
    /// Room for the op at hand.
    operands: [Value; MAX_NAMES],
    successors: [Block; MAX_NAMES],
}

/// An operand's position above its type, or a successor's above `NONE`.
type NameUse = Word;

/// An op without regions that has the rest of its line to itself, and at most one name for its results.
struct Repeat {
    /// The mark of the default dialect, if the op's name lacks its own. Beside the text and the operands' types, nothing
    /// else counts.
    place: Option<NonZero<usize>>,
    /// The kinds of token, as [`follower`] gives them, that are known not to belong to it.
    followers: u8,
    /// How far the op's name is from the end of its results' name, if they have one.
    name_offset: Option<u16>,
    /// The length of the blanks after it.
    trailing: u16,

    /// It holds only for operands that all differ.
    needs_distinct: bool,
    uses: Range<u32>,
}

impl Default for Repeats {
    fn default() -> Self {
        Self {
            key: LineKey::default(),
            line_end: None,
            known: LineMap::default(),
            words: Vec::new(),
            shaper: Shaper::default(),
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
        if self.repeats.words.len() >= threshold(MAX_WORDS).max(256) {
            self.repeats.known.clear();
            self.repeats.words.clear();
        }
        let Some(mut new) = self.describe(draft, op, line_end - end) else { return };
        let Repeats { key, known, words, .. } = &mut self.repeats;
        if let Some(old) = known.get(key)
            && (old.place, share(words, &old.uses)) == (new.place, share(words, &new.uses))
        {
            new.followers |= old.followers;
        }
        known.insert(key, new);
    }

    #[inline(never)]
    fn copy_known(&mut self, block: Block) -> Option<Result<()>> {
        let (source, Repeats { key, line_end, known, words, operands, successors, .. }) =
            (self.lexer.source, &mut self.repeats);
        let Some(line_end) = *line_end else { return missed() };
        let Some(repeat) = known.get(key) else { return missed() };
        let next = next_line(source, line_end);
        if repeat.followers & follower(source, next) == 0
            || repeat.place.is_some_and(|mark| mark != dialect_mark(self.place.default_dialect))
        {
            return missed();
        }
        let (mut names, uses) = (key.names(), share(words, &repeat.uses));
        let (mut loc, mut result_name) = (self.lexer.loc(), None);
        if let Some(offset) = repeat.name_offset {
            let Some(name) = names.split_off_first() else { return missed() };
            let Some(new) = self.names.new_name_at(source, name) else { return missed() };
            (loc, result_name) = (Loc(name.end + u32::from(offset)), Some(new));
        }
        let blueprint = Blueprint(&words[repeat.uses.end as usize..]);
        let count = blueprint.operand_count();
        let (operands, successors) = (&mut operands[..count], &mut successors[..uses.len() - count]);
        for (name, &used) in names.iter().zip(uses).filter(|name| Type::from_word(*name.1).is_some()) {
            match self.names.value_at(source, name) {
                Some(value) if self.body.type_of(value) == Type::from_word(used) => {
                    operands[(used >> 32) as usize] = value
                }
                _ => return missed(),
            }
        }
        if repeat.needs_distinct && (1..count).any(|i| operands[..i].contains(&operands[i])) {
            return missed();
        }
        if !successors.is_empty() {
            for (name, &used) in names.iter().zip(uses).filter(|name| Type::from_word(*name.1).is_none()) {
                successors[(used >> 32) as usize] = self.names.block_at(source, name, &mut self.body);
            }
        }
        self.lexer.advance_over(line_end - usize::from(repeat.trailing), next);
        let (first, operands) = (self.body.next_value(), operands.iter().copied());
        self.body.build_like(blueprint, Instance { block, before: Op::NONE, loc, operands, successors, regions: &[] });
        let count = blueprint.result_count() as u32;
        Some(if let Some(name) = result_name { self.define(name, first, count) } else { Ok(()) })
    }

    /// `None` unless each name that the line uses is just one of the op's operands or successors, and the other way round.
    #[inline(never)]
    fn describe(&mut self, draft: &Draft, op: Op, trailing: usize) -> Option<Repeat> {
        let (source, Repeats { key, words, shaper, .. }) = (self.lexer.source, &mut self.repeats);
        let (defined, used) = key.names().split_at_checked(draft.result_names.len())?;
        if used.len() != draft.operands.len() + draft.successors.len() {
            return None;
        }
        let mut uses: [NameUse; MAX_NAMES] = [0; MAX_NAMES];
        for (index, name) in used.iter().enumerate() {
            let (position, ty) = if source[name.start as usize] == b'%' {
                let value = self.names.value_at(source, name)?;
                (draft.operands.iter().position(|&it| it == value)?, self.body.type_of(value))
            } else {
                let block = self.names.known_block_at(source, name)?;
                (draft.successors.iter().position(|&it| it == block)?, Type::NONE)
            };
            uses[index] = (position as Word) << 32 | ty.word();
            if uses[..index].contains(&uses[index]) {
                return None;
            }
        }
        let start = words.len() as u32;
        words.extend_from_slice(&uses[..used.len()]);
        shaper.give_shape(self.context, &mut self.body, op);
        self.body.write_blueprint(op, words)?;
        let text = &source[draft.loc.0 as usize..];
        let has_full_name = text.starts_with(b"\"") || text.starts_with(self.context.op_name(draft.kind));
        Some(Repeat {
            place: (!has_full_name).then(|| dialect_mark(self.place.default_dialect)),
            followers: follower(source, self.lexer.position()),
            name_offset: defined.first().map(|name| (draft.loc.0 - name.end) as u16),
            trailing: trailing as u16,
            needs_distinct: draft.joins_equal_names,
            uses: start..start + used.len() as u32,
        })
    }
}

/// The compiler takes each test to fail half the time, and would not inline what follows so many.
#[cold]
fn missed<T>() -> Option<T> {
    None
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
