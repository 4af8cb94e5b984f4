//! Cuts a file at its `// -----` markers.

use std::ops::Range;

pub(crate) const MARKER: &str = "// -----";

/// The parts between the markers. A marker may follow code, and if it is a comment it takes the rest of its line.
pub(crate) fn parts(text: &[u8], marker: &str) -> Vec<Range<usize>> {
    let (mut parts, mut start, mut offset) = (Vec::new(), 0, 0);
    for line in text.split_inclusive(|&byte| byte == b'\n' || byte == b'\r') {
        if let Some(at) = find(line, marker.as_bytes()) {
            parts.push(start..offset + at);
            start = offset + if marker.starts_with("//") { line.len() } else { at + marker.len() };
        }
        offset += line.len();
    }
    parts.push(start..text.len());
    parts
}

/// A longer run of dashes is no marker, and neither is the text of a string.
fn find(line: &[u8], marker: &[u8]) -> Option<usize> {
    let (mut is_quoted, mut is_comment, mut at) = (false, false, 0);
    while let rest @ [byte, ..] = line.get(at..)? {
        if !is_quoted && rest.strip_prefix(marker).is_some_and(|after| after.first() != marker.last()) {
            return Some(at);
        }
        is_comment |= !is_quoted && rest.starts_with(b"//");
        is_quoted ^= *byte == b'"' && !is_comment;
        at += 1 + usize::from(is_quoted && *byte == b'\\');
    }
    None
}
