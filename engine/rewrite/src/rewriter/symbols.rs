//! Symbols as they are now, and the references to them. [`super::scope`] has them as they were when the pass began.

use patternc_ir::symbols::symbol_name;
use patternc_ir::{Block, List, Op, Str, Term, TermKind, Word};
use patternc_schema::{AttributeKind, ParameterKind, Traits};
use patternc_text::lexer::{Lexer, sigil_name_end, string_end};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Rewriter;

/// The paths that a type, an attribute or the name of an alias mentions: a list of lists of strings.
pub(super) type References = FxHashMap<Term, List>;

/// An op's attributes never change, so an index only has to take in the ops that are new. What it finds may have
/// been moved or erased since.
#[derive(Default)]
pub struct SymbolIndex {
    /// How many ops have been looked at for what they define, and for what they mention.
    defining: usize,
    mentioning: usize,
    /// By the block that it was first seen in, which is where it is unless `may_have_moved`.
    by_table: FxHashMap<(Block, Str), SmallVec<[Op; 1]>>,
    by_name: FxHashMap<Str, Vec<Op>>,
    may_have_moved: bool,
    mentions: FxHashMap<(Within, Str), Vec<Op>>,
}

/// Where a name that is mentioned must be. A hundred thousand tables may each have a `@main`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Within {
    /// `NONE` for the mentions of an op that was in no table.
    Table(Block),
    /// The name before it in the path.
    Symbol(Str),
}

impl Rewriter<'_> {
    /// The op in this block that defines a name.
    pub(crate) fn symbol_in(&mut self, table: Block, name: Str) -> Op {
        let count = self.body.op_count();
        for op in (std::mem::replace(&mut self.scope.index.defining, count)..count).map(|id| Op(id as u32)) {
            if let Some(name) = symbol_name(self.context, &self.body, op).some() {
                let block = self.body.block_of(op);
                let is_loose = self.table_around(block) != block;
                let index = &mut self.scope.index;
                index.may_have_moved |= is_loose;
                index.by_table.entry((block, name)).or_default().push(op);
                index.by_name.entry(name).or_default().push(op);
            }
        }
        let (body, index) = (&self.body, &self.scope.index);
        let likely = index.by_table.get(&(table, name)).into_iter().flatten().rev();
        let others = index.by_name.get(&name).filter(|_| index.may_have_moved).into_iter().flatten();
        likely.chain(others).copied().find(|&op| table.is_some() && body.block_of(op) == table).unwrap_or_default()
    }

    /// The ops of the module that mention a symbol, also on the way to one inside it.
    pub(crate) fn symbol_users(&mut self, symbol: Op) -> Vec<Op> {
        let count = self.body.op_count();
        for op in (std::mem::replace(&mut self.scope.index.mentioning, count)..count).map(|id| Op(id as u32)) {
            for path in self.symbol_references(op) {
                let names = self.context.words(List::from_word(path)).iter().map(|&name| Str::from_word(name));
                let is_table = self.context.traits(self.body.kind(op)).has(Traits::SYMBOL_TABLE);
                let inner = is_table.then(|| Within::Table(self.table_of(op)));
                let outer = Within::Table(self.table_around(self.body.block_of(op)));
                let places = std::iter::once(outer).chain(names.clone().map(Within::Symbol));
                for key in places.zip(names.clone()).chain(inner.zip(names.clone().next())) {
                    let users = self.scope.index.mentions.entry(key).or_default();
                    users.extend((users.last() != Some(&op)).then_some(op));
                }
            }
        }
        let [name, holder] = [symbol, self.body.parent(symbol)].map(|op| symbol_name(self.context, &self.body, op));
        let places = [Within::Table(self.body.block_of(symbol)), Within::Table(Block::NONE), Within::Symbol(holder)];
        let lists = places.map(|place| self.scope.index.mentions.get(&(place, name)));
        let mut users: Vec<Op> = lists.into_iter().flatten().flatten().copied().collect();
        users.sort_unstable_by_key(|user| user.index());
        users.dedup();
        users.retain(|&user| {
            self.is_in_module(user)
                && self.symbol_references(user).into_iter().any(|path| self.meets(user, path, symbol))
        });
        users
    }

    /// The paths in an op's own attributes and in the types of its results and of its blocks' arguments. Each is an
    /// interned list of names.
    pub(crate) fn symbol_references(&mut self, op: Op) -> Vec<Word> {
        let (context, body, mut paths) = (self.context, &self.body, Vec::new());
        let mut terms: SmallVec<[Term; 8]> = body.results(op).map(|value| body.type_of(value).into()).collect();
        for block in body.regions(op).iter().flat_map(|&region| body.blocks(region)) {
            terms.extend(body.arguments(block).iter().map(|&value| Term::from(body.type_of(value))));
        }
        terms.extend([body.attributes(op), body.properties(op)].map(Term::from));
        for (slot, def) in context.op_def(body.kind(op)).into_iter().flat_map(|def| def.attributes).enumerate() {
            match (def.kind, body.slots(op).get(slot)) {
                (AttributeKind::SymbolRef, Some(name)) => paths.push(context.list(&[name]).word()),
                (AttributeKind::Attr { .. } | AttributeKind::Type { .. }, Some(term)) => {
                    terms.push(Term::from_word(term))
                }
                _ => {}
            }
        }
        for term in terms.into_iter().filter(|term| term.is_some()) {
            paths.extend_from_slice(context.words(self.references_in(term)));
        }
        paths
    }

    /// To be called before ops move from one block to another.
    #[inline]
    pub(crate) fn note_crossing(&mut self, from: Block, to: Block) {
        if self.scope.index.defining > 0 && from != to && self.table_around(from) == from {
            self.scope.index.may_have_moved = true;
        }
        if self.scope.index.mentioning > 0 && ![Block::NONE, self.table_around(to)].contains(&self.table_around(from)) {
            (self.scope.index.mentioning, self.scope.index.mentions) = Default::default();
        }
    }

    /// Whether the path leads to or through the symbol. What a table itself mentions may also be inside it.
    fn meets(&mut self, user: Op, path: Word, symbol: Op) -> bool {
        let (context, outer) = (self.context, self.table_around(self.body.block_of(user)));
        let inner = context.traits(self.body.kind(user)).has(Traits::SYMBOL_TABLE).then(|| self.table_of(user));
        [outer].into_iter().chain(inner).any(|mut table| {
            context.words(List::from_word(path)).iter().any(|&name| {
                let found = self.symbol_in(table, Str::from_word(name));
                table = self.table_of(found);
                found == symbol
            })
        })
    }

    /// The nearest block of a symbol table that is, or holds, this one.
    fn table_around(&self, block: Block) -> Block {
        let holder = |block| self.body.kind(self.body.owner_of(self.body.region_of(block)));
        let mut blocks = self.enclosing_blocks(block);
        blocks.find(|&block| self.context.traits(holder(block)).has(Traits::SYMBOL_TABLE)).unwrap_or_default()
    }

    /// The block that holds the symbols inside an op.
    pub(crate) fn table_of(&self, op: Op) -> Block {
        self.body.entry(self.body.regions(op).first().copied().unwrap_or_default())
    }

    fn references_in(&mut self, term: Term) -> List {
        if let Some(&known) = self.references.get(&term) {
            return known;
        }
        // The text of an undeclared attribute may name itself.
        self.references.insert(term, List::EMPTY);
        let (context, kind, mut paths) = (self.context, self.context.kind(term), Vec::new());
        let def = context.registry.term(kind).map(|info| info.def);
        match kind {
            TermKind::SYMBOL_REF => paths.push(context.words(term)[0]),
            TermKind::STRING => {
                let alias = context.aliases.get(context.text(term));
                self.scan(alias.map_or(b"", |alias| context.text(alias.definition)), &mut paths);
            }
            TermKind::OPAQUE_ATTR | TermKind::OPAQUE_TYPE => self.scan(context.text(term), &mut paths),
            _ if def.is_none_or(|def| !def.name.starts_with("builtin.")) => self.scan(context.text(term), &mut paths),
            _ => {
                let inner =
                    context.parts(term).filter(|part| matches!(part.0, ParameterKind::Type | ParameterKind::Attr));
                for part in inner.filter_map(|(_, word)| Term::from_word(word).some()) {
                    paths.extend_from_slice(context.words(self.references_in(part)));
                }
            }
        }
        let mut seen = FxHashSet::default();
        paths.retain(|&path| seen.insert(path));
        let paths = context.list(&paths);
        self.references.insert(term, paths);
        paths
    }

    /// Only its dialect could tell what such text means, so all that looks like a reference is taken for one.
    fn scan(&mut self, text: &[u8], paths: &mut Vec<Word>) {
        let (context, mut position) = (self.context, 0);
        while let Some(&byte) = text.get(position) {
            let end = match byte {
                b'"' => string_end(text, position).unwrap_or(text.len()),
                b'#' | b'!' => {
                    let name = &text[position..sigil_name_end(text, position)];
                    if context.aliases.get(name).is_some() {
                        paths.extend_from_slice(context.words(self.references_in(context.string(name).into())));
                    }
                    position + name.len()
                }
                b'@' => {
                    let (mut lexer, mut names, mut end) = (Lexer::new(text, position), Vec::new(), position);
                    while let Ok(name) = lexer.symbol_name() {
                        names.push(context.string(name).word());
                        end = lexer.previous_end();
                        if !lexer.eat_punctuation(b"::") {
                            break;
                        }
                    }
                    paths.extend((!names.is_empty()).then(|| context.list(&names).word()));
                    end
                }
                _ => position,
            };
            position = end.max(position + 1);
        }
    }
}
