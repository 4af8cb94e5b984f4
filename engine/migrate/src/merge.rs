//! Gives an op's newly printed text the look of what was written: its spacing, comments, aliases and order of entries.

use crate::dictionary::{Dictionary, Entry, dictionaries, is_properties};
use crate::session::Session;
use crate::tokens::{NO_REGION, Token, TokenKind, bare_token, pieces, token};

/// Longer ops are not compared token by token, for that takes quadratic time.
const MAX_CELLS: usize = 1 << 22;

/// A token or a whole dictionary, after the blanks and comments that lead to it.
struct Atom<'a> {
    gap: &'a [u8],
    text: &'a [u8],
    /// Equal for atoms that mean the same.
    key: &'a [u8],
}

impl<'a> Session<'a> {
    /// `printed`, spelled as `written` is wherever the two agree. `original` is `written` before its types changed.
    pub fn merge(&mut self, original: &'a [u8], written: &'a [u8], printed: &'a [u8]) -> Vec<u8> {
        let printed = self.with_written_entries(written, printed);
        let (old, new) = (self.atoms(written), self.atoms(printed));
        if (old.len() + 1) * (new.len() + 1) > MAX_CELLS {
            return printed.to_vec();
        }
        // The length of the longest common subsequence of `old[i..]` and `new[j..]`.
        let width = new.len() + 1;
        let mut common = vec![0u32; (old.len() + 1) * width];
        for (i, j) in (0..old.len()).rev().flat_map(|i| (0..new.len()).rev().map(move |j| (i, j))) {
            common[i * width + j] = match old[i].key == new[j].key {
                true => common[(i + 1) * width + j + 1] + 1,
                false => common[(i + 1) * width + j].max(common[i * width + j + 1]),
            };
        }
        let (mut out, mut breaks) = (Vec::with_capacity(printed.len()), Vec::new());
        let (mut i, mut j, mut is_in_step) = (0, 0, true);
        while i < old.len() || j < new.len() {
            let is_same = i < old.len() && j < new.len() && old[i].key == new[j].key;
            let is_dropped = !is_same
                && i < old.len()
                && (j == new.len() || common[(i + 1) * width + j] >= common[i * width + j + 1]);
            if (is_same || is_dropped) && old[i].gap.contains(&b'\n') {
                breaks.extend_from_slice(old[i].gap);
            }
            if !is_dropped {
                let gap = if is_same && is_in_step { old[i].gap } else { new[j].gap };
                out.extend_from_slice(if breaks.is_empty() { gap } else { &breaks });
                out.extend_from_slice(if is_same {
                    old[i].text
                } else {
                    self.spelling(original, new[j].key).unwrap_or(new[j].text)
                });
                breaks.clear();
            }
            (i, j, is_in_step) = (i + usize::from(is_same || is_dropped), j + usize::from(!is_dropped), is_same);
        }
        if breaks.contains(&b'/') {
            out.extend(breaks);
        }
        out
    }

    fn atoms(&mut self, text: &'a [u8]) -> Vec<Atom<'a>> {
        let mut end = 0;
        let atom = |token: Token| {
            let (gap, text) = (&text[std::mem::replace(&mut end, token.end)..token.start], &text[token.range()]);
            let has_spellings = matches!(token.kind, TokenKind::Term | TokenKind::String)
                || (token.kind == TokenKind::Number && text.contains(&b'.'));
            Atom { gap, text, key: if has_spellings { self.canonical(text) } else { text } }
        };
        pieces(text).map(atom).collect()
    }

    /// How the op had written a type that has come out of another, such as a pointee.
    fn spelling(&mut self, original: &'a [u8], wanted: &[u8]) -> Option<&'a [u8]> {
        if !wanted.first().is_some_and(|&byte| byte == b'!' || byte.is_ascii_alphabetic()) {
            return None;
        }
        for outer in pieces(original).filter(|piece| piece.kind == TokenKind::Term) {
            let outer = &original[outer.range()];
            let Some(name) = bare_token(outer, 0).filter(|name| name.end < outer.len()) else { continue };
            let Some(inner) = token(outer, name.end + 1).filter(|inner| inner.kind == TokenKind::Term) else {
                continue;
            };
            let (mut inner, prefix) = (&outer[inner.range()], outer.split_inclusive(|&byte| byte == b'.').next()?);
            if !inner.starts_with(b"!") && wanted.starts_with(prefix) {
                inner = self.keep([prefix, inner].concat());
            }
            if self.canonical(inner) == wanted {
                return self.respell(inner).ok().map(|new| new.text);
            }
        }
        None
    }

    /// Puts each printed entry where and as it was written. New ones go at the end, or in the generic form in `<{...}>`.
    fn with_written_entries(&mut self, written: &'a [u8], printed: &'a [u8]) -> &'a [u8] {
        let (old, new) = (dictionaries(written), dictionaries(printed));
        let is_generic = printed.starts_with(b"\"");
        let has_regions = || {
            pieces(printed).any(|piece| printed[piece.range()] == *NO_REGION || printed[piece.range()].contains(&b'\n'))
        };
        if old.is_empty()
            || new.is_empty()
            || (is_generic && has_regions())
            || (!is_generic && old.len() + new.len() > 2)
        {
            return printed;
        }
        let entries: Vec<_> = new.iter().flat_map(|it| Dictionary::new(&printed[it.range()]).entries).collect();
        let kept: Vec<_> =
            old.iter().map(|it| (is_properties(written, *it), Dictionary::new(&written[it.range()]))).collect();
        // In the generic form an entry whose value has changed is taken for a new one, which tells it from the old.
        let mut stays = |new: &Entry<'a>| {
            let old = kept.iter().find_map(|(is_properties, it)| Some((*is_properties, it.find(new.name)?)));
            old.is_some_and(|(is_properties, old)| !is_generic || is_properties || self.value(old) == self.value(new))
        };
        let (entries, added): (Vec<_>, Vec<_>) = entries.into_iter().partition(|entry| stays(entry));
        let mut added: Vec<&[u8]> = added.iter().map(|entry| entry.text).collect();
        let mut parts = Vec::new();
        if is_generic && !kept[0].0 && !added.is_empty() {
            parts.push([b"<{", &std::mem::take(&mut added).join(&b", "[..])[..], b"}>"].concat());
        }
        for (is_properties, dictionary) in &kept {
            let mut texts = Vec::new();
            for old in &dictionary.entries {
                let new = entries.iter().find(|new| new.name == old.name);
                texts
                    .push(new.map(|new| if self.value(old) == self.value(new) { old.text } else { new.text }.to_vec()));
            }
            let text = dictionary.edited(&texts, &std::mem::take(&mut added));
            parts.extend(
                (!text.is_empty()).then(|| if *is_properties { [b"<", &text[..], b">"].concat() } else { text }),
            );
        }
        let (first, last) = (new[0], new[new.len() - 1]);
        let start = first.start - usize::from(is_properties(printed, first));
        let end = last.end + usize::from(is_properties(printed, last));
        self.keep([&printed[..start], &parts.join(&b' '), &printed[end..]].concat())
    }
}
