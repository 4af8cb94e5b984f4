//! The functions that a test takes from the libraries that its commands load.

use std::collections::BTreeSet;

use memchr::memmem;
use patternc_ir::Word;

use super::{Planner, Script};
use crate::tokens::{Kind, Splice, bare_token, unquoted};

/// An old name and today's.
pub type Rename = (Vec<u8>, Vec<u8>);

impl Planner<'_> {
    pub(super) fn renamed_symbols(&mut self, source: &[u8], script: &Script) -> Vec<Rename> {
        let tokens = std::iter::successors(bare_token(source, 0), |last| bare_token(source, last.end));
        let symbols = tokens.filter(|it| it.kind == Kind::Symbol).map(|it| unquoted(&source[it.range()]));
        let symbols: BTreeSet<&[u8]> = symbols.collect();
        let lines = self.list(script.lines.iter().map(|line| &line.text[..]));
        let mut renames = Vec::new();
        for &old in &symbols {
            let question = [self.string(old), lines, self.latest as Word];
            let answer = self.session.answer(self.session.rules.questions.symbol, &question);
            let new = answer.ok().flatten().and_then(|mut answer| answer.texts.pop());
            renames.extend(new.filter(|new| !symbols.contains(&new[..])).map(|new| (old.to_vec(), new)));
        }
        renames
    }
}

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
