//! What several subcommands work out from a text.

use std::hash::{DefaultHasher, Hash, Hasher};

/// Stands for a text that is only compared, and is not worth keeping.
pub type Fingerprint = u64;

pub fn fingerprint(text: &[u8]) -> Fingerprint {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}

pub fn line_starts(text: &[u8]) -> Vec<usize> {
    let breaks = text.iter().enumerate().filter(|entry| *entry.1 == b'\n').map(|entry| entry.0 + 1);
    std::iter::once(0).chain(breaks).collect()
}
