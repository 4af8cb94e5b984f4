//! Spelling the elements of `dense<...>`.

use patternc_ir::{Attr, FloatValue, Str, Word};

use super::{write_integer, write_untyped};
use crate::dense::{Dense, Elements};
use crate::floats::{write_float, write_float_attr};

impl Dense<'_> {
    /// Appends what stands between the angle brackets. With `is_listed`, a splat is written out.
    pub fn write(&self, is_listed: bool, out: &mut Vec<u8>) {
        match self.elements {
            Elements::Text(text) => out.extend_from_slice(text),
            Elements::Words([]) if !is_listed => {}
            Elements::Words(words) => {
                let shape = if words.len() == self.parts && !is_listed { &[] } else { self.shape };
                self.write_rows(shape, &mut words.chunks(self.parts).cycle(), out);
            }
        }
    }

    fn write_rows(&self, shape: &[Word], elements: &mut dyn Iterator<Item = &[Word]>, out: &mut Vec<u8>) {
        let [rows, inner @ ..] = shape else {
            match elements.next().unwrap_or_default() {
                &[real, imaginary] => {
                    out.push(b'(');
                    self.write_scalar(real, out);
                    out.extend_from_slice(b", ");
                    self.write_scalar(imaginary, out);
                    out.push(b')');
                }
                words => words.iter().for_each(|&word| self.write_scalar(word, out)),
            }
            return;
        };
        out.push(b'[');
        for row in 0..*rows {
            out.extend_from_slice(if row > 0 { b", " } else { b"" });
            self.write_rows(inner, elements, out);
        }
        out.push(b']');
    }

    fn write_scalar(&self, word: Word, out: &mut Vec<u8>) {
        let context = self.context;
        match (context.integer_width(self.scalar), self.width) {
            (Some((1, true)), _) => out.extend_from_slice(if word == 0 { b"false" } else { b"true" }),
            (Some((..=64, true)), _) => write_integer(word, out),
            (Some((..=64, false)), _) => write_integer(word as i64, out),
            (None, Some(..=64)) => {
                write_float(context, FloatValue { ty: self.scalar, bits: word.into(), digits: Str::NONE }, out);
            }
            (None, Some(_)) => write_float_attr(context, Attr::from_word(word), out),
            _ => write_untyped(context, Attr::from_word(word), out),
        }
    }
}
