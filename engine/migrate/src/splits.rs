//! The parts of a file, between `// -----` lines.

use std::ops::Range;

use memchr::memmem;
use patternc_ir::fault::Fault;

use crate::tokens::comments;

pub const SPLIT_MARKER: &[u8] = b"// -----";

/// Each but the first starts with its marker.
pub fn parts(text: &[u8]) -> Vec<Range<usize>> {
    let is_marker =
        |it: &Range<usize>| text[it.clone()].strip_prefix(SPLIT_MARKER).is_some_and(|it| !it.starts_with(b"-"));
    let mut bounds = vec![0];
    bounds.extend(comments(text).filter(is_marker).map(|marker| marker.start).chain([text.len()]));
    bounds.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

pub fn is_meant_to_fail(text: &[u8]) -> bool {
    memmem::find(text, b"expected-error").is_some()
}

/// Faults whose places were counted from `start`.
pub fn shifted(faults: impl IntoIterator<Item = Fault>, start: usize) -> impl Iterator<Item = Fault> {
    faults.into_iter().map(move |mut fault| {
        fault.at.0 += start as u32;
        fault.related.iter_mut().for_each(|related| related.0.0 += start as u32);
        fault
    })
}
