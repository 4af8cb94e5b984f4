//! Finds where a run of symbol ops ends without reading them, so that the runs can be read in parallel.
//!
//! This is a guess. It is trusted only once each run has been read and has ended exactly there.

use patternc_ir::cache::threshold;
use patternc_ir::{Block, NewOp, OpKind, Slots};
use patternc_schema::Traits;
use wide::u8x16;

use super::Reader;
use super::ops::Place;
use crate::lexer::{WORD, is, line_end, sigil_name_end, skip_trivia, span, string_end};

/// A run ends at the first op that starts after so many bytes. A large file has longer runs: it is taken a unit at a time
/// through all stages, and each change of stage empties the processor's caches.
const MIN_UNIT_BYTES: usize = 24 << 10;
const MAX_UNIT_BYTES: usize = 192 << 10;
const UNITS_A_FILE: usize = 128;

pub struct Unit {
    pub start: usize,
    pub end: usize,
    pub place: Place,
}

/// For a module of this size.
pub fn unit_bytes(module_bytes: usize) -> usize {
    threshold((module_bytes / UNITS_A_FILE).clamp(MIN_UNIT_BYTES, MAX_UNIT_BYTES))
}

impl Reader<'_> {
    /// If a symbol op starts here, leaves a stand-in for it and its neighbours, and moves past them.
    #[inline(never)]
    pub(super) fn skim_unit(&mut self, block: Block) -> bool {
        let (start, loc) = (self.position(), self.loc());
        let mut end = start;
        while self.units.is_some() && end - start < self.unit_bytes {
            let Some(name_end) = self.symbol_op_at(end) else { break };
            // Reading on finds what is wrong here, and ends the whole attempt.
            let Some(next) = self.next_op(name_end) else { break };
            end = next;
        }
        let place = Place { may_cut: false, ..self.place };
        let Some(units) = self.units.as_mut().filter(|_| end > start) else {
            // Skimming could otherwise run to the end of the file again for each op.
            self.place.may_cut &= self.units.is_some() && self.symbol_op_at(start).is_none();
            return false;
        };
        let slots = Slots { mask: 1, words: &[units.len() as u64] };
        units.push(Unit { start, end, place });
        let op = self.body.new_op(&NewOp { kind: OpKind::UNIT, loc, slots, ..NewOp::default() });
        self.body.append_op(block, op);
        self.advance_to(end);
        true
    }

    /// Where the name ends, if it is that of a symbol op that holds no symbols itself.
    fn symbol_op_at(&self, start: usize) -> Option<usize> {
        let source = self.source;
        let (kind, end) = if *source.get(start)? == b'"' {
            let end = string_end(source, start)?;
            (self.context.registry.op_named(&source[start + 1..end - 1])?, end)
        } else {
            let end = span(source, start, WORD);
            (self.declared_op(&source[start..end])?, end)
        };
        let traits = self.context.traits(kind);
        (traits.has(Traits::SYMBOL) && !traits.has(Traits::SYMBOL_TABLE)).then_some(end)
    }

    /// The start of the first token outside all brackets that cannot belong to the op at hand.
    fn next_op(&self, mut position: usize) -> Option<usize> {
        let source = self.source;
        let (mut brackets, mut angles, mut previous) = (0u32, 0u32, b' ');
        loop {
            position = skip_trivia(source, position);
            let is_outside = brackets == 0 && angles == 0;
            let Some(&byte) = source.get(position) else { return is_outside.then_some(position) };
            let mut end = position + 1;
            let follows = |end: usize, byte: u8| source.get(skip_trivia(source, end)) == Some(&byte);
            let starts_another = match byte {
                b'{' if source[position..].starts_with(b"{-#") => true,
                b'{' => {
                    end = braces_end(source, position)?;
                    false
                }
                b'}' => return is_outside.then_some(position),
                b'%' | b'^' => true,
                b'"' => {
                    end = string_end(source, position)?;
                    is_outside && previous != b'@' && follows(end, b'(')
                }
                b'#' | b'!' => {
                    end = sigil_name_end(source, position);
                    is_outside && previous != b':' && follows(end, b'=')
                }
                _ if is(byte, WORD) => {
                    end = span(source, position, WORD);
                    let word = &source[position..end];
                    let is_name = is_outside && previous != b'@' && !byte.is_ascii_digit();
                    is_name && (word.contains(&b'.') || (!follows(end, b'(') && self.declared_op(word).is_some()))
                }
                _ => {
                    match byte {
                        b'(' | b'[' => brackets += 1,
                        b')' | b']' => brackets = brackets.checked_sub(1)?,
                        // Within brackets, `<` and `>` may be comparisons.
                        b'<' if brackets == 0 => angles += 1,
                        b'>' if brackets == 0 && previous != b'-' => angles = angles.checked_sub(1)?,
                        _ => {}
                    }
                    false
                }
            };
            if starts_another && is_outside {
                return Some(position);
            }
            (position, previous) = (end, byte);
        }
    }
}

/// Where the `{` at `position` is closed.
pub fn braces_end(source: &[u8], mut position: usize) -> Option<usize> {
    let mut depth = 0usize;
    loop {
        let stop = next_stop(source, position)?;
        position = stop + 1;
        match source[stop] {
            b'{' => depth += 1,
            b'}' if depth == 1 => return Some(position),
            b'}' => depth -= 1,
            b'"' => position = string_end(source, stop)?,
            _ if source.get(position) == Some(&b'/') => position = line_end(source, stop),
            _ => {}
        }
    }
}

/// The next brace, quote or slash. They are a few lines apart, too near for `memchr` to pay for its calls.
#[inline(always)]
fn next_stop(source: &[u8], mut position: usize) -> Option<usize> {
    for &bytes in source.get(position..)?.as_chunks().0 {
        let is = |byte| u8x16::new(bytes).cmp_eq(u8x16::splat(byte));
        match (is(b'{') | is(b'}') | is(b'"') | is(b'/')).move_mask() {
            0 => position += bytes.len(),
            stops => return Some(position + stops.trailing_zeros() as usize),
        }
    }
    source[position..].iter().position(|byte| b"{}\"/".contains(byte)).map(|offset| position + offset)
}
