//! What is known about the words that a rule computes with, when the op that it runs on is not known.
//!
//! A word is a tree: a number, a list or a type whose parts are words, or an operation that could not be done yet,
//! such as `type_of(operand(root, 0))`. Equal trees have one id. A fact says that an open word equals another. Each
//! new fact is carried to the operations on that word, which is how a contradiction comes to light.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use patternc_schema::natives::Native;
use patternc_schema::program::Program;
use patternc_schema::{Schema, UNSET_INT};

use Operation::Call;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SymbolId(u32);

/// Also `?` in every type but `int`.
pub const FALSE: SymbolId = SymbolId(0);
pub const TRUE: SymbolId = SymbolId(1);
pub const UNSET: SymbolId = SymbolId(2);
/// What a local holds before it is set.
pub const BLANK: SymbolId = SymbolId(3);
/// The op that a rule is tried on.
pub const ROOT: SymbolId = SymbolId(4);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Word(i64),
    Text(Rc<[u8]>),
    List(Rc<[SymbolId]>),
    Term(u32, Rc<[SymbolId]>),
    /// An index into [`SymbolGraph::built`].
    Built(usize),
    /// A result of a built op, by its group and its place in the group.
    Result(usize, usize, usize),
    /// A value, and what it points to.
    Pointing(SymbolId, SymbolId),
    /// An operation on words that are not known well enough to do it.
    Open(Operation, Rc<[SymbolId]>),
    Unknown(usize),
}

/// A native, or one of the questions that the lints break natives down into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Call(Native),
    /// The op that a rule is tried on.
    Root,
    /// Which entry of the schema an op is.
    Kind,
    /// The number that a constant is.
    Number,
    /// The literal of the float that a constant is.
    Float,
    /// Whether a rule has moved a region.
    HasMoved,
    /// The width of a type's integers.
    Width,
    IsScalar,
    /// Whether a number fits a width.
    Fits,
    /// The second word if the first holds, and else the third.
    Choose,
    /// A value of which only an identity and the type are known.
    Value,
    /// The list that has the second word for each item of the first.
    Each,
    /// The position at which a loop over a list is.
    Cursor,
    /// A dictionary that has the entries of this word.
    Dictionary,
}

/// An op that a rule has built. A variadic group is a list.
#[derive(Clone, Default)]
pub struct Built {
    pub kind: u32,
    pub operands: Vec<SymbolId>,
    pub attributes: Vec<SymbolId>,
    pub result_types: Vec<SymbolId>,
    pub pointee: Option<SymbolId>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Fact {
    subject: SymbolId,
    value: SymbolId,
    /// The op whose declaration says so.
    source: Option<u32>,
}

/// What was to be assumed cannot be so. It may name the op whose declaration forbids it.
pub struct Contradiction(pub Option<u32>);

pub struct SymbolGraph<'p> {
    pub schema: &'p Schema,
    pub term_names: &'p [String],
    pub built: Vec<Built>,
    /// The ops of the input whose kind has just become known.
    pub discovered: Vec<SymbolId>,
    /// The op whose declaration is being applied.
    pub source: Option<u32>,
    /// How many expressions and operations have been done.
    pub work: usize,
    entries: Vec<SymbolEntry>,
    ids: FxHashMap<Symbol, SymbolId>,
    /// The words that have a fact, oldest first.
    trail: Vec<SymbolId>,
    /// For each of them, a number that stands for all the facts up to its own.
    versions: Vec<usize>,
    version_numbers: FxHashMap<(usize, SymbolId, SymbolId), usize>,
}

struct SymbolEntry {
    node: Symbol,
    fact: Option<Fact>,
    /// The open operations on it.
    users: Vec<SymbolId>,
}

impl<'p> SymbolGraph<'p> {
    pub fn new(program: &'p Program) -> Self {
        let mut symbols = Self {
            schema: &program.schema,
            term_names: &program.outline.term_names,
            built: Vec::new(),
            discovered: Vec::new(),
            source: None,
            work: 0,
            entries: Vec::new(),
            ids: FxHashMap::default(),
            trail: Vec::new(),
            versions: vec![0],
            version_numbers: FxHashMap::default(),
        };
        [0, 1, UNSET_INT].into_iter().for_each(|word| _ = symbols.word(word));
        symbols.unknown();
        symbols.add(Symbol::Open(Operation::Root, [].into()));
        symbols
    }

    pub fn add(&mut self, node: Symbol) -> SymbolId {
        if let Some(&id) = self.ids.get(&node) {
            return id;
        }
        let id = SymbolId(self.entries.len() as u32);
        if let Symbol::Open(_, arguments) = &node {
            arguments.iter().for_each(|argument| self.entries[argument.0 as usize].users.push(id));
        }
        self.entries.push(SymbolEntry { node: node.clone(), fact: None, users: Vec::new() });
        self.ids.insert(node, id);
        id
    }

    pub fn word(&mut self, word: i64) -> SymbolId {
        self.add(Symbol::Word(word))
    }

    pub fn list(&mut self, items: impl Into<Rc<[SymbolId]>>) -> SymbolId {
        self.add(Symbol::List(items.into()))
    }

    pub fn unknown(&mut self) -> SymbolId {
        self.add(Symbol::Unknown(self.entries.len()))
    }

    /// The best that is known of a word.
    pub fn resolve(&self, mut id: SymbolId) -> SymbolId {
        while let Some(fact) = self.entries[id.0 as usize].fact {
            id = fact.value;
        }
        id
    }

    pub fn node(&self, id: SymbolId) -> &Symbol {
        &self.entries[self.resolve(id).0 as usize].node
    }

    /// The word as it was made, whatever has been learnt since.
    pub fn written(&self, id: SymbolId) -> &Symbol {
        &self.entries[id.0 as usize].node
    }

    pub fn number(&self, id: SymbolId) -> Option<i64> {
        if let Symbol::Word(word) = self.node(id) { Some(*word) } else { None }
    }

    pub fn truth(&self, id: SymbolId) -> Option<bool> {
        self.number(id).map(|word| word != 0)
    }

    /// The items of a list of known length. `?` is the empty list.
    pub fn items(&self, id: SymbolId) -> Option<Rc<[SymbolId]>> {
        match self.node(id) {
            Symbol::List(items) => Some(items.clone()),
            Symbol::Word(0) => Some([].into()),
            _ => None,
        }
    }

    /// The arguments of an open operation of this name.
    pub fn open(&self, id: SymbolId, wanted: Operation) -> Option<Rc<[SymbolId]>> {
        match self.node(id) {
            Symbol::Open(name, arguments) if *name == wanted => Some(arguments.clone()),
            _ => None,
        }
    }

    pub fn is_open(&self, id: SymbolId) -> bool {
        matches!(self.node(id), Symbol::Open(..) | Symbol::Unknown(_))
    }

    /// The operations of this name on a word whose outcome is known, each with its arguments.
    pub fn known_uses(&self, id: SymbolId, name: Operation) -> impl Iterator<Item = (&[SymbolId], bool)> {
        self.entries[id.0 as usize].users.iter().filter_map(move |&user| match &self.entries[user.0 as usize].node {
            Symbol::Open(found, arguments) if *found == name => Some((&arguments[..], self.truth(user)?)),
            _ => None,
        })
    }

    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    /// The same number exactly when the facts up to the mark are the same.
    pub fn version(&self, mark: usize) -> Option<usize> {
        self.versions.get(mark).copied()
    }

    pub fn facts_since(&self, mark: usize) -> Vec<Fact> {
        self.trail[mark..].iter().filter_map(|id| self.entries[id.0 as usize].fact).collect()
    }

    /// Forgets the facts since the mark, and takes these instead, which held at that mark before.
    pub fn restore(&mut self, mark: usize, facts: &[Fact]) {
        self.trail.drain(mark..).for_each(|id| self.entries[id.0 as usize].fact = None);
        self.discovered.clear();
        self.versions.truncate(mark + 1);
        facts.iter().for_each(|&fact| self.record(fact));
    }

    /// Takes a condition to be true, or false, with all that follows from it.
    pub fn assume(&mut self, condition: SymbolId, truth: bool) -> Result<(), Contradiction> {
        self.unify(condition, if truth { TRUE } else { FALSE })
    }

    pub fn unify(&mut self, a: SymbolId, b: SymbolId) -> Result<(), Contradiction> {
        let (a, b) = (self.resolve(a), self.resolve(b));
        match (self.node(a).clone(), self.node(b).clone()) {
            _ if a == b => Ok(()),
            (Symbol::Pointing(value, _), _) => self.unify(value, b),
            (_, Symbol::Pointing(value, _)) => self.unify(a, value),
            _ if self.is_open(a) && (a > b || !self.is_open(b)) => self.bind(a, b),
            _ if self.is_open(b) => self.bind(b, a),
            _ => {
                let pairs = self.paired_parts(a, b).ok_or(Contradiction(None))?;
                pairs.into_iter().try_for_each(|(a, b)| self.unify(a, b))
            }
        }
    }

    /// The parts of two words that are not open, if they are of one form.
    pub fn paired_parts(&self, a: SymbolId, b: SymbolId) -> Option<Vec<(SymbolId, SymbolId)>> {
        let (a, b) = match (self.node(a), self.node(b)) {
            (Symbol::Term(kind, a), Symbol::Term(other, b)) if kind == other => (a.clone(), b.clone()),
            _ => (self.items(a)?, self.items(b)?),
        };
        (a.len() == b.len()).then(|| a.iter().copied().zip(b.iter().copied()).collect())
    }

    /// Whether `part` is strictly inside `whole`, which it therefore cannot equal.
    pub fn is_inside(&self, part: SymbolId, whole: SymbolId) -> bool {
        let is_at = |&inner: &SymbolId| self.resolve(inner) == part || self.is_inside(part, inner);
        match self.node(whole) {
            Symbol::List(parts) | Symbol::Term(_, parts) => parts.iter().any(is_at),
            Symbol::Open(Operation::Each, arguments) => self.resolve(arguments[1]) == part,
            _ => self.open(part, Call(Native::Item)).is_some_and(|item| self.resolve(item[0]) == self.resolve(whole)),
        }
    }

    fn record(&mut self, fact: Fact) {
        let (key, next) = ((self.versions[self.trail.len()], fact.subject, fact.value), self.version_numbers.len() + 1);
        self.versions.push(*self.version_numbers.entry(key).or_insert(next));
        self.entries[fact.subject.0 as usize].fact = Some(fact);
        self.trail.push(fact.subject);
    }

    fn bind(&mut self, subject: SymbolId, value: SymbolId) -> Result<(), Contradiction> {
        if !self.is_open(value) && self.is_inside(subject, value) {
            return Err(Contradiction(None));
        }
        let SymbolEntry { node, users, .. } = &self.entries[subject.0 as usize];
        let (node, users) = (node.clone(), users.clone());
        self.record(Fact { subject, value, source: self.source });
        if let (Symbol::Open(name, arguments), Some(word)) = (node, self.number(value)) {
            self.follow(name, &arguments, word)?;
        }
        for user in users {
            let SymbolEntry { node: Symbol::Open(name, arguments), fact, .. } = &self.entries[user.0 as usize] else {
                continue;
            };
            let (name, arguments, source) = (*name, arguments.clone(), fact.and_then(|fact| fact.source));
            let redone = self.apply(name, &arguments);
            self.unify(user, redone).map_err(|Contradiction(cause)| Contradiction(cause.or(source)))?;
        }
        Ok(())
    }

    /// Draws conclusions about an operation's arguments from its outcome.
    fn follow(&mut self, name: Operation, arguments: &[SymbolId], outcome: i64) -> Result<(), Contradiction> {
        match (name, arguments, outcome) {
            (Call(Native::Equal), &[a, b], 1) => self.unify(a, b),
            (Operation::Kind, &[op], _) => {
                self.discovered.push(op);
                Ok(())
            }
            (Call(Native::IsKind), &[subject, kind], 1) => {
                let kind = self.number(kind).unwrap_or_default() as u32;
                let parameters =
                    self.parts(Call(Native::Parameter), subject, self.schema.terms[kind as usize].parameters.len());
                let term = self.add(Symbol::Term(kind, parameters));
                self.unify(subject, term)
            }
            (Call(Native::ListSize), &[list], 0..=16)
                if self.is_open(list) && self.open(list, Operation::Each).is_none() =>
            {
                let items = self.parts(Call(Native::Item), list, outcome as usize);
                let items = self.list(items);
                self.unify(list, items)
            }
            (Operation::Choose, &[condition, then, otherwise], _) => {
                let is_ruled_out = |side| self.number(side).is_some_and(|word| word != outcome);
                let (truth, side) = match (is_ruled_out(then), is_ruled_out(otherwise)) {
                    (false, false) => return Ok(()),
                    (true, _) => (false, otherwise),
                    (_, true) => (true, then),
                };
                let outcome = self.word(outcome);
                self.assume(condition, truth).and_then(|()| self.unify(side, outcome))
            }
            _ => Ok(()),
        }
    }

    fn parts(&mut self, reader: Operation, whole: SymbolId, count: usize) -> Rc<[SymbolId]> {
        (0..count).map(|position| self.part(reader, whole, position)).collect()
    }
}
