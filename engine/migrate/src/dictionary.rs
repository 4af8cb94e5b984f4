//! The text of a dictionary, edited an entry at a time.

use std::ops::Range;

use crate::tokens::{Token, comments, pieces, tokens, unquoted};

pub struct Dictionary<'t> {
    text: &'t [u8],
    pub entries: Vec<Entry<'t>>,
}

#[derive(Clone)]
pub struct Entry<'t> {
    pub name: &'t [u8],
    /// Empty for a unit.
    pub value: &'t [u8],
    pub text: &'t [u8],
    range: Range<usize>,
}

impl<'t> Dictionary<'t> {
    /// The text runs from `{` to `}`.
    pub fn new(text: &'t [u8]) -> Self {
        let (mut entries, mut parts, mut depth) = (Vec::new(), Vec::<Range<usize>>::new(), 0);
        for token in tokens(text, 1) {
            depth += token.nesting() + i32::from(token.is(b'<')) - i32::from(token.is(b'>'));
            if depth > 0 || (depth == 0 && !token.is(b',')) {
                parts.push(token.range());
            } else if let (Some(first), Some(last)) = (parts.first(), parts.last()) {
                let (range, name) = (first.start..last.end, unquoted(&text[first.clone()]));
                let value = &text[parts.get(2).map_or(last.end, |value| value.start)..last.end];
                entries.push(Entry { name, value, text: &text[range.clone()], range });
                parts.clear();
            }
        }
        Self { text, entries }
    }

    pub fn find(&self, name: &[u8]) -> Option<&Entry<'t>> {
        self.entries.iter().find(|entry| entry.name == name)
    }

    /// The dictionary with a new text for each entry, or none, and more at its end. It is empty if it has lost them all.
    pub fn edited(&self, texts: &[Option<Vec<u8>>], added: &[&[u8]]) -> Vec<u8> {
        let (start, end) = match (self.entries.first(), self.entries.last()) {
            (Some(first), Some(last)) => (first.range.start, last.range.end),
            _ => (1, 1),
        };
        let (mut out, mut count, mut previous) = (self.text[..start].to_vec(), 0, start);
        for (entry, text) in self.entries.iter().zip(texts) {
            let separator = &self.text[previous..entry.range.start];
            if text.is_some() && count > 0 {
                out.extend_from_slice(separator);
            } else if let Some(comment) = comments(separator).next() {
                out.extend_from_slice(&separator[comment.start..]);
            }
            out.extend(text.iter().flatten());
            (count, previous) = (count + usize::from(text.is_some()), entry.range.end);
        }
        for text in added {
            out.extend_from_slice(if count > 0 { b", " } else { b"" });
            out.extend_from_slice(text);
            count += 1;
        }
        out.extend_from_slice(&self.text[end..]);
        if count == 0 && !self.entries.is_empty() && !out.contains(&b'/') { Vec::new() } else { out }
    }
}

pub fn dictionaries(text: &[u8]) -> Vec<Token> {
    if text.contains(&b'{') {
        pieces(text).filter(|piece| piece.is(b'{') && piece.end > piece.start + 2).collect()
    } else {
        Vec::new()
    }
}

pub fn has_properties(text: &[u8]) -> bool {
    dictionaries(text).into_iter().any(|dictionary| is_properties(text, dictionary))
}

pub fn is_properties(text: &[u8], dictionary: Token) -> bool {
    text[..dictionary.start].trim_ascii_end().ends_with(b"<")
}
