//! The functions that a test takes from the libraries that its commands load.

use memchr::memmem;

use crate::tokens::Splice;

/// An old name and today's.
pub type Rename = (Vec<u8>, Vec<u8>);

/// In the code and in the FileCheck lines alike.
pub fn renamed(text: Vec<u8>, (old, new): &Rename) -> Vec<u8> {
    let mut splice = Splice::new(&text);
    for start in memmem::find_iter(&text, old) {
        let (before, end) = (&text[..start], start + old.len());
        let is_symbol = [&b"@"[..], b"@\"", b"sym_name = \""].iter().any(|sigil| before.ends_with(sigil));
        if is_symbol && !text.get(end).is_some_and(|next| next.is_ascii_alphanumeric() || b"_.$".contains(next)) {
            splice.replace(start..end, new);
        }
    }
    let changed = splice.changed();
    changed.unwrap_or(text)
}
