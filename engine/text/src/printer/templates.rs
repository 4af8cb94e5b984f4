//! Remembers how an op of some kind, types and attributes prints, so that the next like it only fills in its names.

use patternc_ir::Op;
use patternc_ir::cache::{Cache, OpShape, Switch};
use smallvec::SmallVec;

use super::Printer;

/// A longer op is seldom there twice.
const MAX_LENGTH: usize = 500;
/// With this much text remembered, most of it is of no more use.
const MAX_TEXT: usize = 1 << 19;
/// Copying a fixed length and dropping the excess needs no call.
const SHORT: usize = 32;
const ANY_DIALECT: usize = usize::MAX;
const NO_HOLE: u16 = u16::MAX;

#[derive(Default)]
pub struct Templates {
    known: Cache<OpShape, Template>,
    pieces: Vec<TemplatePiece>,
    text: Vec<u8>,
}

#[derive(Clone, Copy, Default)]
struct Template {
    /// A range of `pieces`.
    first: u32,
    end: u32,
    /// The default dialect under which it holds, unless it does under all.
    dialect: usize,
}

/// Some text, and what follows it: a position among the op's operands and then its successors, or nothing.
#[derive(Clone, Copy)]
struct TemplatePiece {
    start: u32,
    length: u16,
    hole: u16,
}

impl Printer<'_> {
    /// Prints what follows an op's results.
    #[inline(always)]
    pub(super) fn by_template(&mut self, op: Op) {
        let shape = if Switch::PrintShapes.is_on() { OpShape::of(self.body, op) } else { None };
        let Some(key) = &shape else { return self.name_and_parts(op) };
        let known = self.templates.known.get(key).copied();
        if let Some(template) =
            known.filter(|known| known.dialect == ANY_DIALECT || known.dialect == self.dialect_mark())
        {
            return self.fill_in(template, op);
        }
        let start = self.out.len();
        self.name_and_parts(op);
        if self.templates.known.wants_more()
            && let Some(template) = self.template_of(op, start)
        {
            self.templates.known.insert(key, template);
        }
    }

    #[inline(always)]
    fn fill_in(&mut self, template: Template, op: Op) {
        let operands = self.body.operands(op);
        for i in template.first..template.end {
            let TemplatePiece { start, length, hole } = self.templates.pieces[i as usize];
            let (text, length) = (&self.templates.text[start as usize..], usize::from(length));
            match text.first_chunk::<SHORT>() {
                Some(short) if length <= SHORT => {
                    let end = self.out.len() + length;
                    self.out.extend_from_slice(short);
                    self.out.truncate(end);
                }
                _ => self.out.extend_from_slice(&text[..length]),
            }
            match operands.get(usize::from(hole)) {
                Some(&value) => self.value(value),
                None if hole == NO_HOLE => {}
                None => self.block_name(self.body.successors(op)[usize::from(hole) - operands.len()]),
            }
        }
    }

    #[inline]
    fn dialect_mark(&self) -> usize {
        self.default_dialect.map_or(0, |dialect| dialect.as_ptr() as usize ^ dialect.len().rotate_right(8))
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
        let dialect = if may_be_short { self.dialect_mark() } else { ANY_DIALECT };
        let (text, templates) = (&self.out[start..end], &mut self.templates);
        if templates.text.len() > MAX_TEXT {
            *templates = Templates::default();
        }
        let (first, base, mut done, mut found) = (templates.pieces.len(), templates.text.len(), 0, 0u64);
        let piece = |from: usize, to: usize, hole| TemplatePiece {
            start: (base + from) as u32,
            length: (to - from) as u16,
            hole,
        };
        let are_known = memchr::memchr3_iter(b'%', b'^', b'\n', text).all(|at| {
            let length =
                1 + text[at + 1..].iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'#').count();
            let hole = names.iter().position(|name| self.out[name.clone()] == text[at..at + length]);
            let Some(hole) = hole.filter(|hole| found >> hole & 1 == 0) else { return false };
            templates.pieces.push(piece(done, at, hole as u16));
            (done, found) = (at + length, found | 1 << hole);
            true
        });
        let is_whole = are_known && found.count_ones() as usize == names.len();
        if is_whole {
            templates.pieces.push(piece(done, text.len(), NO_HOLE));
            templates.text.extend_from_slice(text);
        } else {
            templates.pieces.truncate(first);
        }
        self.out.truncate(end);
        is_whole.then_some(Template { first: first as u32, end: templates.pieces.len() as u32, dialect })
    }
}
