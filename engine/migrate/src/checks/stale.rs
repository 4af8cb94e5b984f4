//! Finds the FileCheck lines that followed code which has changed, and do not fit it now.
//!
//! This is the net under the rules: it knows no syntax, and so also catches a line that shows too little to migrate.

use memchr::memmem;
use rustc_hash::{FxHashMap, FxHashSet};

use super::mask::literal_parts;
use crate::tokens::comments;

/// A line whose rarest word is on more lines than this says too little to judge.
const MAX_CANDIDATES: usize = 256;

pub struct CodeChanges<'t> {
    /// The lines of code that are gone, and all that there are now.
    gone: Lines<'t>,
    now: Lines<'t>,
    /// The names with a dot, and the keys of entries, that the code no longer has.
    lost_words: FxHashSet<&'t [u8]>,
}

#[derive(Default)]
struct Lines<'t> {
    /// Each once, as [`squeezed`] gives it.
    texts: Vec<Vec<u8>>,
    known: FxHashSet<Vec<u8>>,
    by_word: FxHashMap<&'t [u8], Vec<usize>>,
}

impl<'t> CodeChanges<'t> {
    pub fn new(old: &'t [u8], new: &'t [u8]) -> Self {
        let (mut gone, mut now, mut lost_words) = (Lines::default(), Lines::default(), FxHashSet::default());
        code_lines(new).for_each(|line| now.add(line, squeezed(line)));
        let kept: FxHashSet<&[u8]> = code_lines(new).flat_map(|line| words(line, b"_.")).map(|it| it.1).collect();
        for line in code_lines(old) {
            let text = squeezed(line);
            if !now.known.contains(&text) {
                let is_key = |end: usize| line[end..].trim_ascii_start().starts_with(b"=");
                let names = words(line, b"_.").filter(|(at, word)| word.contains(&b'.') || is_key(at + word.len()));
                lost_words.extend(names.map(|it| it.1).filter(|word| !kept.contains(word)));
                gone.add(line, text);
            }
        }
        Self { gone, now, lost_words }
    }

    /// Why a line is stale that was `old` and is `new`, if it is.
    pub fn judge(&self, old: &[u8], new: &[u8]) -> Option<String> {
        let literals = literal_parts(new);
        let mut named = literals.iter().flat_map(|part| words(part, b"_.")).map(|it| it.1);
        if let Some(word) = named.find(|word| self.lost_words.contains(word)) {
            return Some(format!("it names `{}`, which the code no longer has", String::from_utf8_lossy(word)));
        }
        let is_stale = self.gone.fit(&literal_parts(old)) == Some(true) && self.now.fit(&literals) == Some(false);
        is_stale.then(|| "it follows a line of code that has changed".into())
    }
}

impl<'t> Lines<'t> {
    fn add(&mut self, line: &'t [u8], text: Vec<u8>) {
        if self.known.insert(text.clone()) {
            words(line, b"_").for_each(|(_, word)| self.by_word.entry(word).or_default().push(self.texts.len()));
            self.texts.push(text);
        }
    }

    /// Whether some line has these parts in order. `None` if that cannot be told quickly.
    fn fit(&self, parts: &[&[u8]]) -> Option<bool> {
        // A word at the edge of a part may be only a piece of one in the code.
        let whole = |part: &&'_ [u8]| -> Vec<&[usize]> {
            let found =
                words(part, b"_").map(|(at, word)| (at > 0 && at + word.len() < part.len(), self.by_word.get(word)));
            found.filter_map(|(is_whole, lines)| lines.map(Vec::as_slice).or(is_whole.then_some(&[]))).collect()
        };
        let rarest = parts.iter().flat_map(whole).min_by_key(|lines| lines.len());
        let parts: Vec<Vec<u8>> = parts.iter().map(|part| squeezed(part)).collect();
        let fits = |&line: &usize| {
            let rest = |rest: &'_ [u8], part: &Vec<u8>| Some(memmem::find(rest, part)? + part.len());
            parts.iter().try_fold(0, |at, part| Some(at + rest(&self.texts[line][at..], part)?)).is_some()
        };
        rarest.filter(|lines| lines.len() <= MAX_CANDIDATES).map(|lines| lines.iter().any(fits))
    }
}

fn code_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b'\n').map(|line| &line[..comments(line).next().map_or(line.len(), |it| it.start)])
}

/// The words that start with a letter and name no value, block or symbol. `more` may stand in them too.
fn words<'t>(text: &'t [u8], more: &'static [u8]) -> impl Iterator<Item = (usize, &'t [u8])> {
    let (is_in_word, mut start) = (move |byte: &u8| byte.is_ascii_alphanumeric() || more.contains(byte), 0);
    text.split(move |byte| !is_in_word(byte)).filter_map(move |word| {
        let at = start;
        start += word.len() + 1;
        let is_name = at > 0 && b"%^@".contains(&text[at - 1]);
        (!is_name && word.first()?.is_ascii_alphabetic()).then_some((at, word))
    })
}

/// Without blanks, and without the names of values and blocks, which a printer chooses anew.
fn squeezed(text: &[u8]) -> Vec<u8> {
    let mut is_in_name = false;
    let stays = |byte: &u8| {
        is_in_name &= byte.is_ascii_alphanumeric() || b"_.$#".contains(byte);
        let stays = !is_in_name && !byte.is_ascii_whitespace();
        is_in_name |= b"%^".contains(byte);
        stays
    };
    text.iter().copied().filter(stays).collect()
}
