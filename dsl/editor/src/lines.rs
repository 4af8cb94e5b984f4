//! Between byte offsets and the protocol's positions, whose columns count UTF-16 units.

use std::ops::Range;

use patternc_schema::source::line_starts;
use serde_json::{Value, json};

pub struct LineIndex<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> LineIndex<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, starts: line_starts(text.as_bytes()) }
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, position: &Value) -> usize {
        let number = |key: &str| position[key].as_u64().unwrap_or(0) as usize;
        let Some(&start) = self.starts.get(number("line")) else { return self.text.len() };
        let (mut offset, mut units) = (start, number("character"));
        for character in self.text[start..].chars().take_while(|&it| it != '\n' && it != '\r') {
            let Some(left) = units.checked_sub(character.len_utf16()) else { break };
            (offset, units) = (offset + character.len_utf8(), left);
        }
        offset
    }

    pub fn bytes(&self, range: &Value) -> Range<usize> {
        let start = self.offset(&range["start"]);
        start..self.offset(&range["end"]).max(start)
    }

    pub fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let before = self.text[self.starts[line]..].char_indices().take_while(|it| self.starts[line] + it.0 < offset);
        (line, before.map(|(_, character)| character.len_utf16()).sum())
    }

    pub fn range(&self, bytes: Range<usize>) -> Value {
        let [start, end] = [bytes.start, bytes.end].map(|offset| {
            let (line, character) = self.line_and_column(offset);
            json!({ "line": line, "character": character })
        });
        json!({ "start": start, "end": end })
    }

    pub fn edit(&self, bytes: Range<usize>, text: &str) -> Value {
        json!({ "range": self.range(bytes), "newText": text })
    }
}
