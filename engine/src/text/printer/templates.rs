//! Remembers how an op of some kind, types and attributes prints, so that the next like it only fills in its operands.

use smallvec::SmallVec;

use super::Printer;
use crate::ir::{Op, Value};
use crate::machine::{Shape, ShapeCache};

/// A longer op is seldom there twice.
const MAX_LENGTH: usize = 500;
/// With this much text remembered, most of it is of no more use.
const MAX_TEXT: usize = 1 << 19;
/// Copying a fixed length and dropping the excess needs no call.
const SHORT: usize = 32;

#[derive(Default)]
pub struct Templates {
    /// Each a range of `pieces`, and the default dialect under which it holds.
    known: ShapeCache<(u32, u32, usize)>,
    pieces: Vec<Piece>,
    text: Vec<u8>,
}

/// Some text, and the position of the operand that follows it, if one does.
#[derive(Clone, Copy)]
struct Piece {
    start: u32,
    length: u16,
    operand: u16,
}

impl Printer<'_> {
    /// Prints what follows an op's results. `print` is asked if there is no template for it.
    #[inline]
    pub(super) fn by_template(&mut self, op: Op, print: impl FnOnce(&mut Self)) {
        let (operands, shape) = (self.body.operands(op), Shape::of(self.body, op));
        let known = shape.and_then(|shape| self.templates.known.get(&shape));
        let Some((first, end, _)) = known.filter(|known| known.2 == self.dialect_mark()) else {
            let start = self.out.len();
            print(self);
            return shape.into_iter().for_each(|shape| self.remember(&shape, operands, start));
        };
        for i in first..end {
            let Piece { start, length, operand } = self.templates.pieces[i as usize];
            let (text, length) = (&self.templates.text[start as usize..], usize::from(length));
            match text.first_chunk::<SHORT>() {
                Some(short) if length <= SHORT => {
                    let end = self.out.len() + length;
                    self.out.extend_from_slice(short);
                    self.out.truncate(end);
                }
                _ => self.out.extend_from_slice(&text[..length]),
            }
            if let Some(&value) = operands.get(usize::from(operand)) {
                self.value(value);
            }
        }
    }

    #[inline]
    fn dialect_mark(&self) -> usize {
        self.default_dialect.map_or(0, |dialect| dialect.as_ptr() as usize ^ dialect.len().rotate_right(8))
    }

    /// Every operand is printed. So if there are no more `%` than operands, and those differ, each can be told by its name.
    #[inline(never)]
    fn remember(&mut self, shape: &Shape, operands: &[Value], start: usize) {
        let (end, dialect) = (self.out.len(), self.dialect_mark());
        if !self.templates.known.wants_more() || end - start > MAX_LENGTH {
            return;
        }
        let mut names = SmallVec::<[_; 8]>::new();
        for &operand in operands {
            let start = self.out.len();
            self.value(operand);
            names.push(start..self.out.len());
        }
        let (text, templates) = (&self.out[start..end], &mut self.templates);
        if templates.text.len() > MAX_TEXT {
            *templates = Templates::default();
        }
        let (first, base, mut done, mut found) = (templates.pieces.len(), templates.text.len(), 0, 0u64);
        let piece = |from: usize, to: usize, operand| Piece {
            start: (base + from) as u32,
            length: (to - from) as u16,
            operand,
        };
        let are_known = memchr::memchr2_iter(b'%', b'\n', text).all(|at| {
            let length =
                1 + text[at + 1..].iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'#').count();
            let operand = names.iter().position(|name| self.out[name.clone()] == text[at..at + length]);
            let Some(operand) = operand.filter(|operand| found >> operand & 1 == 0) else { return false };
            templates.pieces.push(piece(done, at, operand as u16));
            (done, found) = (at + length, found | 1 << operand);
            true
        });
        if are_known && found.count_ones() as usize == operands.len() {
            templates.pieces.push(piece(done, text.len(), u16::MAX));
            templates.text.extend_from_slice(text);
            templates.known.insert(shape, (first as u32, templates.pieces.len() as u32, dialect));
        } else {
            templates.pieces.truncate(first);
        }
        self.out.truncate(end);
    }
}
