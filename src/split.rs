//! Cuts a file at its `// -----` lines.

use std::ops::Range;

pub(crate) const MARKER: &str = "// -----";

/// The parts between the marker lines. As in MLIR, a longer run of dashes is no marker.
pub(crate) fn parts(text: &[u8]) -> Vec<Range<usize>> {
    let (mut parts, mut start, mut offset) = (Vec::new(), 0, 0);
    for line in text.split_inclusive(|&byte| byte == b'\n' || byte == b'\r') {
        if line.trim_ascii().strip_prefix(MARKER.as_bytes()).is_some_and(|rest| !rest.starts_with(b"-")) {
            parts.push(start..offset);
            start = offset + line.len();
        }
        offset += line.len();
    }
    parts.push(start..text.len());
    parts
}
