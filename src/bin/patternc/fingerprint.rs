//! What several subcommands work out from a text.

use std::hash::{DefaultHasher, Hash, Hasher};

use patternc_dsl::source::ends_line;

/// Stands for a text that is only compared, and is not worth keeping.
pub type Fingerprint = u64;

pub fn fingerprint(text: &[u8]) -> Fingerprint {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}

pub fn line_starts(text: &[u8]) -> Vec<usize> {
    let breaks = (0..text.len()).filter(|&position| ends_line(text, position)).map(|position| position + 1);
    std::iter::once(0).chain(breaks).collect()
}
