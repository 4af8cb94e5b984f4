//! What the words of a type or attribute hold, for the walks that treat all kinds alike.

use patternc_schema::ParameterKind;
use smallvec::SmallVec;

use crate::{Context, List, Term, TermKind, Word};

impl Context {
    /// Each number, string, type and attribute that a term is made of, with the items of a list one by one.
    pub fn parts(&self, term: Term) -> impl Iterator<Item = (ParameterKind, Word)> {
        self.words(term).iter().enumerate().flat_map(move |(position, word)| {
            let (kind, is_list) = self.holds(term, position);
            let items = if is_list { self.words(List::from_word(*word)) } else { std::slice::from_ref(word) };
            items.iter().map(move |&item| (kind, item))
        })
    }

    /// A term's words with each string, type and attribute mapped, or `None` if that changes nothing.
    pub fn map_parts(
        &self,
        term: Term,
        mut map: impl FnMut(ParameterKind, Word) -> Word,
    ) -> Option<SmallVec<[Word; 8]>> {
        let mut words = SmallVec::from_slice(self.words(term));
        for (position, word) in words.iter_mut().enumerate().filter(|(_, word)| **word != 0) {
            match self.holds(term, position) {
                (ParameterKind::Int | ParameterKind::Bool, _) => {}
                (kind, false) => *word = map(kind, *word),
                (kind, true) => {
                    let old = self.words(List::from_word(*word));
                    let new: SmallVec<[Word; 8]> = old.iter().map(|&item| map(kind, item)).collect();
                    *word = if *new == *old { *word } else { self.list(&new).word() };
                }
            }
        }
        (*words != *self.words(term)).then_some(words)
    }

    /// What the word at a position holds, and whether it is a list of those.
    fn holds(&self, term: Term, position: usize) -> (ParameterKind, bool) {
        let kind = self.kind(term);
        let Some(letters) = TermKind::BUILTIN_WORDS.get(kind.0 as usize) else {
            let parameter = self.registry.term(kind).and_then(|info| info.def.parameters.get(position));
            return parameter.map_or((ParameterKind::Int, false), |parameter| (parameter.kind, parameter.list));
        };
        let letter = match letters.as_bytes().get(position) {
            Some(b'e') if self.kind(Term::from_word(self.words(term)[position])) == TermKind::STRING => b's',
            letter => letter.copied().unwrap_or(b'n'),
        };
        let kind = match letter.to_ascii_lowercase() {
            b's' => ParameterKind::String,
            b't' => ParameterKind::Type,
            b'a' => ParameterKind::Attr,
            _ => ParameterKind::Int,
        };
        (kind, letter.is_ascii_uppercase())
    }
}
