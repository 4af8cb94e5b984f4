//! Tells texts apart without keeping them.

use std::hash::{DefaultHasher, Hash, Hasher};

/// Stands for a text that is only compared, and is not worth keeping.
pub type Fingerprint = u64;

pub fn fingerprint(text: &[u8]) -> Fingerprint {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}
