//! Remembers how an op of some shape prints, so that the next like it only fills in its names.

use std::num::NonZero;

use patternc_ir::cache::{Switch, threshold};
use patternc_ir::{Op, Shape};
use smallvec::SmallVec;

use super::Printer;
use super::names::MAX_NAME;
use crate::formats::dialect_mark;

/// A longer op is seldom there twice.
const MAX_LENGTH: usize = 500;
/// With this many pieces remembered, most are of no more use.
const MAX_PIECES: usize = 1 << 15;
/// Copying a fixed length and dropping the excess needs no call.
const PIECE: usize = 30;
const PLACES: usize = 1 << 13;
const NO_HOLE: u8 = u8::MAX;

#[derive(Default)]
pub struct Templates {
    /// By the low bits of the shape.
    known: Vec<Option<Template>>,
    pieces: Vec<TemplatePiece>,
}

#[derive(Clone, Copy)]
struct Template {
    shape: Shape,
    /// A range of `pieces`.
    first: u16,
    count: NonZero<u8>,
    /// The bytes that filling it in may write, in sixteens.
    room: u8,
    /// The default dialect under which it holds, unless it does under all.
    dialect: Option<NonZero<usize>>,
}

/// Some text, and what follows it: a position among the op's operands and then its successors, or nothing.
struct TemplatePiece {
    text: [u8; PIECE],
    length: u8,
    hole: u8,
}

impl Templates {
    fn add_pieces(&mut self, text: &[u8], hole: u8) {
        for start in (0..text.len().max(1)).step_by(PIECE) {
            let (length, is_last) = (PIECE.min(text.len() - start), start + PIECE >= text.len());
            let mut piece =
                TemplatePiece { text: [0; PIECE], length: length as u8, hole: if is_last { hole } else { NO_HOLE } };
            piece.text[..length].copy_from_slice(&text[start..start + length]);
            self.pieces.push(piece);
        }
    }
}

impl Printer<'_> {
    /// Starts a line, and prints an op but for its location.
    #[inline(always)]
    pub(super) fn line_by_template(&mut self, op: Op) {
        if !self.fills_in(op) {
            self.new_kind_of_line(op);
        }
    }

    #[inline(never)]
    fn new_kind_of_line(&mut self, op: Op) {
        let body = self.body;
        let may_repeat = Switch::PrintShapes.is_on() && body.regions(op).is_empty() && body.results(op).len() <= 1;
        self.new_line(0);
        self.result_names(op);
        let start = self.out.len();
        self.has_looked_past_shape = false;
        self.name_and_parts(op);
        if may_repeat
            && !self.has_looked_past_shape
            && body.shape(op).is_some()
            && let Some(template) = self.template_of(op, start)
        {
            let (known, place) = (&mut self.templates.known, template.shape.index() % PLACES);
            known.resize(known.len().max(place + 1), None);
            known[place] = Some(template);
        }
    }

    /// Prints the line if there is a template for it.
    #[inline(always)]
    fn fills_in(&mut self, op: Op) -> bool {
        let shape = self.body.shape(op);
        let holds = |known: &&Template| {
            known.shape == shape && known.dialect.is_none_or(|mark| mark == dialect_mark(self.default_dialect))
        };
        let known = self.templates.known.get(shape.index() % PLACES).and_then(|known| known.as_ref().filter(holds));
        let Some(&Template { first, count, room, .. }) = known else { return false };
        let (body, names, may_use_id) = (self.body, &*self.names, self.elides_regions);
        let (start, mut at) = (self.out.len(), 1 + 2 * self.indent);
        self.out.resize(start + at + 16 * usize::from(room), b' ');
        let (line, operands) = (&mut self.out[start..], body.operands(op));
        line[0] = b'\n';
        if let Some(result) = body.results(op).next() {
            at += names.spell_value(body, result, may_use_id, &mut line[at..at + MAX_NAME]);
            line[at..at + 3].copy_from_slice(b" = ");
            at += 3;
        }
        for piece in &self.templates.pieces[first.into()..][..count.get().into()] {
            line[at..at + PIECE].copy_from_slice(&piece.text);
            at += usize::from(piece.length);
            at += match (operands.get(usize::from(piece.hole)), piece.hole) {
                (Some(&value), _) => names.spell_value(body, value, may_use_id, &mut line[at..at + MAX_NAME]),
                (_, NO_HOLE) => 0,
                (_, hole) => {
                    names.spell_block(body.successors(op)[usize::from(hole) - operands.len()], &mut line[at..])
                }
            };
        }
        self.out.truncate(start + at);
        true
    }

    /// From the op's text, which has just been printed from `start` on. That names every operand and successor. So if it
    /// has no other sigil, and the names differ, each can be told by its name.
    #[inline(never)]
    fn template_of(&mut self, op: Op, start: usize) -> Option<Template> {
        let (end, operands, successors) = (self.out.len(), self.body.operands(op), self.body.successors(op));
        if end - start > MAX_LENGTH || operands.len() + successors.len() >= u64::BITS as usize {
            return None;
        }
        let mut names = SmallVec::<[_; 8]>::new();
        for hole in 0..operands.len() + successors.len() {
            let start = self.out.len();
            match operands.get(hole) {
                Some(&operand) => self.value(operand),
                None => self.block_name(successors[hole - operands.len()]),
            }
            names.push(start..self.out.len());
        }
        let may_be_short = self.context.registry.may_shorten(self.context.op_name(self.body.kind(op)));
        let dialect = may_be_short.then(|| dialect_mark(self.default_dialect));
        let (text, templates) = (&self.out[start..end], &mut self.templates);
        if templates.pieces.len() > threshold(MAX_PIECES).max(64) {
            templates.known.clear();
            templates.pieces.clear();
        }
        let (first, mut done, mut found) = (templates.pieces.len(), 0, 0u64);
        let are_known = memchr::memchr3_iter(b'%', b'^', b'\n', text).all(|at| {
            let length =
                1 + text[at + 1..].iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'#').count();
            let hole = names.iter().position(|name| self.out[name.clone()] == text[at..at + length]);
            let Some(hole) = hole.filter(|hole| found >> hole & 1 == 0) else { return false };
            templates.add_pieces(&text[done..at], hole as u8);
            (done, found) = (at + length, found | 1 << hole);
            true
        });
        let is_whole = are_known && found.count_ones() as usize == names.len();
        match is_whole {
            true if done == text.len() => {}
            true => templates.add_pieces(&text[done..], NO_HOLE),
            false => templates.pieces.truncate(first),
        }
        let room = (text.len() + (names.len() + 1) * MAX_NAME + " = ".len() + PIECE).div_ceil(16);
        self.out.truncate(end);
        let count = NonZero::new((templates.pieces.len() - first).try_into().ok()?)?;
        Some(Template {
            shape: self.body.shape(op),
            first: first.try_into().ok()?,
            count,
            room: room.try_into().ok()?,
            dialect,
        })
    }
}
