//! Aliases of types and attributes.

use memchr::{memchr_iter, memchr2_iter};
use patternc_ir::fault::Fault;
use patternc_ir::{Alias, Context, Loc, Term, TermKind, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Reader;
use super::types::is_dialect;
use crate::Result;
use crate::lexer::{lossy, sigil_name_end};
use crate::spell::write_term;

/// A longer text is printed as its alias, so that aliases of aliases cannot grow exponentially.
const LONGEST_EXPANDED: usize = 200;

/// By name, with the sigil.
pub type AliasesByName<'a> = FxHashMap<&'a [u8], AliasDefinition>;

#[derive(Clone, Copy)]
pub struct AliasDefinition {
    pub term: Term,
    /// Where its name is.
    pub at: Loc,
    depth: u32,
}

impl Reader<'_> {
    /// Reads `#name = attribute` or `!name = type`.
    pub(super) fn define_alias(&mut self) -> Result<Alias> {
        let (context, at, name) = (self.context, self.loc(), self.peek_sigil_name());
        if name.len() == 1 || name.contains(&b'.') {
            let fault = self.fault(format!("`{}` cannot be an alias's name", lossy(name)));
            return Err(fault.note("a name with a `.` belongs to a dialect"));
        }
        if let Some(first) = self.aliases.get(name) {
            let fault = self.fault(format!("the alias `{}` is defined twice", lossy(name)));
            return Err(fault.related(first.at, "first defined here"));
        }
        self.advance(name.len());
        self.expect(b'=')?;
        // Types that come from the cache do not count their depth.
        self.types.clear();
        self.deepest = 0;
        let is_type = name[0] == b'!';
        let term = if is_type { self.ty()?.into() } else { Term::from(self.unnoted_attribute(Type::NONE)?) };
        let depth = self.deepest;
        self.aliases.to_mut().insert(name, AliasDefinition { term, at, depth });

        let (kind, mut definition) = (context.kind(term), Vec::new());
        write_term(context, term, &mut definition);
        if self.reads_fragments {
            if definition.len() > super::fragments::LONGEST_ALIAS {
                self.aliases.to_mut().remove(name);
            }
        } else if definition.len() > LONGEST_EXPANDED
            || matches!(kind, TermKind::AFFINE_MAP | TermKind::INTEGER_SET | TermKind::LOCATION | TermKind::DISTINCT)
            || (is_dialect(kind) && !is_type)
        {
            context.set_text(term, name);
        }
        context.aliases.add(name, patternc_ir::AliasTarget { term, definition: context.string(&definition) });
        Ok(Alias { name: name.into(), definition: definition.into(), is_debug_info: kind == TermKind::LOCATION })
    }

    /// For a text that is no part of the file: learns the aliases that it names.
    pub(super) fn knowing_aliases(&mut self) -> &mut Self {
        let text = self.lexer.source;
        for name in memchr2_iter(b'#', b'!', text).map(|at| &text[at..sigil_name_end(text, at)]) {
            if let Some(known) = self.context.aliases.get(name) {
                self.aliases.to_mut().insert(name, AliasDefinition { term: known.term, at: Loc(0), depth: 0 });
            }
        }
        self
    }

    pub(super) fn use_alias(&mut self, at: Loc, name: &[u8]) -> Result<Term> {
        match self.aliases.get(name) {
            // A unit is read when later aliases are already known.
            Some(&meaning) if meaning.at <= at || self.reads_fragments => {
                self.reach(at, meaning.depth).map(|()| meaning.term)
            }
            _ => Err(undefined(at, name).help("define it at the top level, before its first use")),
        }
    }
}

#[cold]
pub fn undefined(at: Loc, name: &[u8]) -> Box<Fault> {
    Fault::new(at, format!("the alias `{}` is not defined", lossy(name)))
}

/// Clears `is_debug_info` on each location that one of `users` or a printed alias names.
pub fn keep_named_locations(context: &Context, aliases: &mut [Alias], users: &FxHashSet<Term>) {
    if !aliases.iter().any(|alias| alias.is_debug_info) {
        return;
    }
    let mut hidden: FxHashMap<&[u8], &[u8]> = FxHashMap::default();
    let mut texts: Vec<&[u8]> = users.iter().map(|&term| context.text(term)).collect();
    for alias in aliases.iter() {
        if alias.is_debug_info {
            hidden.insert(&alias.name, &alias.definition);
        } else {
            texts.push(&alias.definition);
        }
    }
    while let Some(text) = texts.pop() {
        texts.extend(memchr_iter(b'#', text).filter_map(|at| hidden.remove(&text[at..sigil_name_end(text, at)])));
    }
    let is_hidden: Vec<bool> = aliases.iter().map(|alias| hidden.contains_key(&*alias.name)).collect();
    aliases.iter_mut().zip(is_hidden).for_each(|(alias, is_hidden)| alias.is_debug_info = is_hidden);
}
