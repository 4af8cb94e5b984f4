//! Most lines of a large file differ from an earlier one only in the names of their values and blocks. Such lines
//! have one *shape*, and what is found out about one holds for all.

use std::ops::Range;

use patternc_schema::Traits;
use patternc_text::line_key::{LineKey, LineMap};

use crate::ids::ShapeId;
use crate::outline::StatementKind;
use crate::tokens::TokenKind;

/// A line that is one label, or one op without regions and with at most one name for its results.
#[derive(Clone, Copy)]
pub struct LineShape {
    pub id: ShapeId,
    pub role: StatementKind,
    pub traits: Traits,
    pub has_results: bool,
    /// How far the op's name is from the start of the line or the end of its results' name, and its length.
    pub name_offset: u16,
    pub name_length: u16,
    /// The line's last token, and the length of the blanks after that.
    pub last: TokenKind,
    pub trailing: u16,
}

#[derive(Default)]
pub struct Shapes {
    known: LineMap<Option<LineShape>>,
    key: LineKey,
}

impl Shapes {
    /// The shape of the line from `start` on, where the line ends, and where its names are.
    /// `learn` is given an id, that end and those names, the first time that a line like it is seen.
    #[inline]
    pub fn find(
        &mut self,
        text: &[u8],
        start: usize,
        learn: impl FnOnce(ShapeId, usize, &[Range<u32>]) -> Option<LineShape>,
    ) -> Option<(LineShape, usize, &[Range<u32>])> {
        let key = &mut self.key;
        let end = key.read(text, start)?;
        // A rule can tell which operands are the same.
        key.add_equalities(text);
        let shape = match self.known.get(key) {
            Some(&shape) => shape,
            // A line that opens a region is too often the only one of its kind.
            None if text[..end].trim_ascii_end().ends_with(b"{") => None,
            None => {
                let shape = learn(ShapeId::new(self.known.count()), end, key.names());
                self.known.insert(key, shape);
                shape
            }
        };
        Some((shape?, end, key.names()))
    }
}
