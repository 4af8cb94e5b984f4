//! Chooses the fresh names that rules asked for, and puts them in the place of their stand-ins.

use patternc_ir::symbols::Symbols;
use patternc_ir::{Block, Body, Context, Str, Term, TermKind, Word};
use patternc_schema::AttributeKind;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::rewriter::{Additions, FreshName, marks};

pub(super) struct ChosenNames<'c> {
    context: &'c Context,
    /// By the mark that each replaces.
    numbers: FxHashMap<&'c [u8], String>,
    /// What each stand-in becomes, and each other string, type and attribute that has been searched.
    renamed: FxHashMap<Word, Word>,
}

impl<'c> ChosenNames<'c> {
    /// Goes through the bodies in order, so that the names do not depend on the threads.
    pub fn choose(context: &'c Context, symbols: &Symbols, additions: &[Additions]) -> Self {
        let mut names = Self { context, numbers: FxHashMap::default(), renamed: FxHashMap::default() };
        let (mut counters, mut taken) = (FxHashMap::<(Block, Str), u64>::default(), FxHashSet::default());
        for fresh in additions.iter().flat_map(|additions| &additions.names) {
            while !names.renamed.contains_key(&fresh.stand_in.word()) {
                let counter = counters.entry((fresh.table, fresh.prefix)).or_default();
                let number = counter.to_string();
                let name = context.string([context.text(fresh.prefix), number.as_bytes()].concat());
                *counter += 1;
                if symbols.find(fresh.table, name).is_none() && taken.insert((fresh.table, name)) {
                    names.renamed.insert(fresh.stand_in.word(), name.word());
                    names.numbers.insert(FreshName::mark(context.text(fresh.stand_in)), number);
                }
            }
        }
        names
    }

    /// Unless they `are_embedded`, the names can only be whole attributes of ops.
    pub fn put_into(&mut self, body: &mut Body, are_embedded: bool) {
        for op in body.all_ops() {
            let (Some(def), mask) = (self.context.op_def(body.kind(op)), body.slots(op).mask) else { continue };
            let present = def.attributes.iter().enumerate().filter(|(slot, _)| mask >> slot & 1 == 1);
            for (word, (_, attribute)) in body.slot_words_mut(op).iter_mut().zip(present) {
                let is_string = matches!(
                    attribute.kind,
                    AttributeKind::String | AttributeKind::SymbolName | AttributeKind::SymbolRef
                );
                if are_embedded && (is_string || attribute.kind.holds_term()) {
                    *word = self.within(*word);
                } else if is_string {
                    *word = self.renamed.get(word).copied().unwrap_or(*word);
                }
            }
        }
        if are_embedded {
            body.map_terms(|term| Term::from_word(self.within(term.word())));
        }
    }

    fn within(&mut self, word: Word) -> Word {
        if let Some(&known) = self.renamed.get(&word) {
            return known;
        }
        let (context, term) = (self.context, Term::from_word(word));
        let new = match context.kind(term) {
            TermKind::STRING => self.in_text(context.text(term)).map(|text| context.string(text).into()),
            kind => context.map_parts(term, |_, part| self.within(part)).map(|words| context.term(kind, &words)),
        };
        *self.renamed.entry(word).or_insert(new.map_or(word, Term::word))
    }

    fn in_text(&self, text: &[u8]) -> Option<Vec<u8>> {
        let (mut new, mut done) = (Vec::new(), 0);
        for mark in marks(text) {
            if let Some(number) = self.numbers.get(&text[mark.clone()]) {
                new.extend_from_slice(&text[done..mark.start]);
                new.extend_from_slice(number.as_bytes());
                done = mark.end;
            }
        }
        (done > 0).then(|| [&new, &text[done..]].concat())
    }
}
