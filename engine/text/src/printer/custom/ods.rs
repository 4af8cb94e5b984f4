//! Printing stripped enums and lists, and dictionaries with a place of their own.

use patternc_ir::{Attr, List, Word};
use patternc_schema::{AttributeKind, EnumDef};

use super::op::OpPrinter;
use crate::formats::printing::{Before, Printing};
use crate::slots::write_cases;
use crate::spell::write_word_or_string;

impl OpPrinter<'_, '_> {
    pub fn bracketed(&mut self, kind: &AttributeKind, word: Word) {
        let printer = &mut *self.printer;
        if let AttributeKind::Enum(def @ EnumDef { .. }) = kind {
            printer.byte(b'<');
            write_cases(def, word as i64, &mut printer.out);
            printer.byte(b'>');
        } else {
            printer.byte(b'[');
            printer.commas(printer.context.words(List::from_word(word)), |printer, &n| printer.integer(n as i64));
            printer.byte(b']');
        }
    }

    pub fn keyed(&mut self, keys: &[(&str, u8)]) {
        self.space();
        self.printer.byte(b'{');
        let start = self.printer.out.len();
        for &(key, slot) in keys {
            let (Some(word), kind) = (self.take(slot), &self.def.slot(slot).kind) else { continue };
            self.printer.write(if self.printer.out.len() > start { ", " } else { "" });
            write_word_or_string(key.as_bytes(), &mut self.printer.out);
            if *kind != AttributeKind::Unit {
                self.printer.write(" = ");
                self.printer.slot(kind, word);
            }
        }
        self.printer.byte(b'}');
    }

    pub fn properties(&mut self, later: u64) {
        let (left, before) =
            (self.slots.mask & !self.done.attributes & !later, if self.before == Before::Tight { "<" } else { " <" });
        self.done.attributes |= left;
        if self.printer.op_dictionary(self.op, left, Attr::NONE, false, before) {
            self.printer.byte(b'>');
            self.before = Before::Loose;
        }
    }
}
