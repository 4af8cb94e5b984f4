//! What is known when a FileCheck line is reached: from the file's code, and from the earlier lines of its prefix.

use patternc_schema::Traits;
use rustc_hash::FxHashMap;

use crate::edits::NameSet;
use crate::outline::TextOutline;
use crate::tokens::{TokenKind, tokens, unquoted};

#[derive(Default)]
pub struct Earlier<'a> {
    /// The last op that a line has named, or whose region it has closed.
    pub last_op: &'a [u8],
    /// What that was before the line at hand.
    pub previous_op: &'a [u8],
    /// The ops whose regions are open, from the outermost. Lines may skip some.
    pub open_ops: Vec<&'a [u8]>,
    /// The line that expects each symbol, which a pass may have made.
    pub symbols: FxHashMap<&'a [u8], &'a [u8]>,
}

impl<'a> Earlier<'a> {
    pub fn note_symbol(&mut self, line: &TextOutline<'a>) {
        if line.statements.first().is_some_and(|first| first.traits.has(Traits::SYMBOL))
            && let Some(name) = tokens(line.text, 0).find(|token| token.kind == TokenKind::Symbol)
        {
            self.symbols.insert(unquoted(&line.text[name.range()]), line.text);
        }
    }

    /// Takes in the braces of a line, whose patterns are masked.
    pub fn finish_line(&mut self, masked: &[u8]) {
        for token in tokens(masked, 0) {
            if token.is(b'{') {
                self.open_ops.push(self.last_op);
            } else if token.is(b'}') {
                self.last_op = self.open_ops.pop().unwrap_or(self.last_op);
            }
        }
        self.previous_op = self.last_op;
    }
}

/// What the code of all the parts shows about the file.
#[derive(Default)]
pub struct Evidence {
    /// Whether the user has named a release, or some code has changed.
    pub is_old: bool,
    /// The ops, types and attributes that have changed, as they were written.
    pub changed: NameSet,
}
