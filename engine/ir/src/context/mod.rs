//! The interner of types, attributes, strings and lists, shared by all threads.
//!
//! Ids depend on which thread came first, so nothing may be ordered or printed by id.

mod dialects;

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::cache::Switch;
use hashbrown::HashTable;
use patternc_schema::{OpDef, Traits};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::aliases::Aliases;
use super::{Attr, List, OpKind, Str, Term, TermKind, Type, Word};
use crate::registry::Registry;
use crate::shape::Shapes;
pub use dialects::{Dialects, Formulas};

pub struct Context {
    pub registry: Arc<Registry>,
    dialects: Arc<dyn Dialects>,
    syntax: Syntax,
    /// Whether numbers keep the text that they were written in, beside their values. Equal ones may then differ in id.
    pub keeps_spelling: bool,
    pub aliases: Aliases,
    terms: boxcar::Vec<TermData>,
    /// The last id seen for each hash, below some more bits of that. Nearly every lookup ends here, and takes no lock.
    recent: Box<[AtomicU32; RECENT]>,
    /// Each id with its hash, so that no other term is touched on the way to one.
    shards: [Mutex<HashTable<(u32, Term)>>; SHARDS],
    firsts: Mutex<FxHashMap<List, Term>>,
    pub(crate) shapes: Shapes,
}

/// What a context needs to know of MLIR's text.
pub struct Syntax {
    /// Gives the text of a type or attribute.
    pub spell: fn(&Context, Term) -> Vec<u8>,
    /// For a type or attribute that is kept as it was written, gives a term that is the same for all that equal it.
    pub identify: fn(&Context, Term) -> Term,
    /// Gives the attribute that a text is, if it is one and uses no alias.
    pub read: fn(&Context, &[u8]) -> Option<Attr>,
}

const RECENT: usize = 1 << 13;
const RECENT_ID: u32 = (1 << 24) - 1;
const SHARDS: usize = 32;

struct TermData {
    kind: TermKind,
    /// Zero until it has been asked for.
    identity: AtomicU32,
    words: Box<[Word]>,
    /// A string's bytes, or a type's or attribute's printed form once it has been asked for.
    text: OnceLock<Box<[u8]>>,
}

impl TermData {
    fn new(kind: TermKind, words: &[Word], text: OnceLock<Box<[u8]>>) -> Self {
        Self { kind, identity: AtomicU32::new(0), words: words.into(), text }
    }
}

impl Context {
    pub fn new(dialects: Arc<dyn Dialects>, syntax: Syntax) -> Self {
        let context = Self {
            registry: dialects.registry().clone(),
            dialects,
            syntax,
            keeps_spelling: false,
            terms: boxcar::Vec::new(),
            recent: Box::new([const { AtomicU32::new(0) }; RECENT]),
            shards: Default::default(),
            aliases: Aliases::default(),
            firsts: Mutex::default(),
            shapes: Shapes::default(),
        };
        let text = OnceLock::from(Box::from(*b"?"));
        context.terms.push(TermData::new(TermKind::UNSET, &[], text));
        context.intern(TermKind::LIST, &[]);
        context.intern(TermKind::DICTIONARY, &[List::EMPTY.word(); 2]);
        context
    }

    /// Runs the formulas of declarations, for one thread.
    pub fn formulas(&self) -> Box<dyn Formulas + '_> {
        self.dialects.formulas(self)
    }

    /// Interns the words as they are. [`Context::term`] puts them in canonical form first.
    #[inline]
    pub fn intern(&self, kind: TermKind, words: &[Word]) -> Term {
        let hash = FxBuildHasher.hash_one((kind, words)) as u32;
        self.find_or_add(
            hash,
            |term| term.kind == kind && term.words.iter().eq(words),
            || TermData::new(kind, words, OnceLock::new()),
        )
    }

    #[inline]
    pub fn string(&self, bytes: impl AsRef<[u8]>) -> Str {
        let bytes = bytes.as_ref();
        let hash = FxBuildHasher.hash_one(bytes) as u32;
        let term = self.find_or_add(
            hash,
            |term| term.kind == TermKind::STRING && term.text.get().is_some_and(|text| **text == *bytes),
            || TermData::new(TermKind::STRING, &[], Box::<[u8]>::from(bytes).into()),
        );
        Str(term.0)
    }

    #[inline]
    pub fn list(&self, items: &[Word]) -> List {
        List(self.intern(TermKind::LIST, items).0)
    }

    #[inline]
    pub fn kind(&self, term: impl Into<Term>) -> TermKind {
        self.data(term.into()).kind
    }

    /// A list's items, or a type's or attribute's parameters.
    #[inline]
    pub fn words(&self, term: impl Into<Term>) -> &[Word] {
        &self.data(term.into()).words
    }

    /// The parameters of a term, if it is of that kind.
    #[inline]
    pub fn parameters<const N: usize>(&self, term: impl Into<Term>, kind: TermKind) -> Option<[Word; N]> {
        let data = self.data(term.into());
        if data.kind == kind { (*data.words).try_into().ok() } else { None }
    }

    /// A string's bytes, or how a type or attribute is printed.
    #[inline]
    pub fn text(&self, term: impl Into<Term>) -> &[u8] {
        let term = term.into();
        self.data(term).text.get_or_init(|| (self.syntax.spell)(self, term).into())
    }

    /// [`Context::text`], if it has been asked for or set before.
    #[inline]
    pub fn known_text(&self, term: impl Into<Term>) -> Option<&[u8]> {
        self.data(term.into()).text.get().map(|text| &**text)
    }

    /// The term that was first given with this key.
    pub fn first_with(&self, key: List, term: Term) -> Term {
        *self.firsts.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_insert(term)
    }

    #[inline]
    pub(crate) fn known_identity(&self, term: Term) -> Option<Term> {
        Term(self.data(term).identity.load(Ordering::Acquire)).some()
    }

    pub(crate) fn set_identity(&self, term: Term, identity: Term) {
        self.data(term).identity.store(identity.0, Ordering::Release);
    }

    pub(crate) fn identify(&self, term: Term) -> Term {
        (self.syntax.identify)(self, term)
    }

    /// For the attributes that declarations spell out.
    pub fn read_attribute(&self, text: &[u8]) -> Option<Attr> {
        (self.syntax.read)(self, text)
    }

    /// [`Context::text`] for a message, shortened if it is huge.
    pub fn show(&self, term: impl Into<Term>) -> String {
        const LONGEST: usize = 300;
        let text = self.text(term);
        let shown = String::from_utf8_lossy(&text[..text.len().min(LONGEST)]);
        if text.len() > LONGEST { format!("{shown}...") } else { shown.into_owned() }
    }

    /// Makes a term print as `text`, such as the name of its alias. Fails if it has been printed or named before.
    pub fn set_text(&self, term: impl Into<Term>, text: &[u8]) -> bool {
        self.data(term.into()).text.set(text.into()).is_ok()
    }

    /// The kind of the op with this name, declared or not.
    #[inline]
    pub fn op_kind(&self, name: &[u8]) -> OpKind {
        self.registry.op_named(name).unwrap_or_else(|| OpKind::undeclared(self.string(name)))
    }

    #[inline]
    pub fn op_name(&self, kind: OpKind) -> &[u8] {
        self.op_def(kind).map_or_else(|| self.text(kind.undeclared_name()), |def| def.name.as_bytes())
    }

    #[inline]
    pub fn op_def(&self, kind: OpKind) -> Option<&'static OpDef> {
        self.registry.op(kind).map(|op| op.def)
    }

    #[inline]
    pub fn traits(&self, kind: OpKind) -> Traits {
        self.registry.op(kind).map_or(Traits::NONE, |op| op.traits)
    }

    #[inline]
    fn data(&self, term: Term) -> &TermData {
        &self.terms[term.index()]
    }

    #[inline]
    fn find_or_add(&self, hash: u32, is_it: impl Fn(&TermData) -> bool, make: impl FnOnce() -> TermData) -> Term {
        let (recent, tag) = (&self.recent[hash as usize % RECENT], (hash << 8) & !RECENT_ID);
        let last = recent.load(Ordering::Acquire) ^ tag;
        if last <= RECENT_ID && is_it(self.data(Term(last))) {
            return Term(last);
        }
        let term = self.find_or_add_in_shard(hash, &is_it, make);
        if Switch::RecentTerms.is_on() && term.0 <= RECENT_ID {
            recent.store(term.0 | tag, Ordering::Release);
        }
        term
    }

    #[inline(never)]
    fn find_or_add_in_shard(
        &self,
        hash: u32,
        is_it: impl Fn(&TermData) -> bool,
        make: impl FnOnce() -> TermData,
    ) -> Term {
        // The table picks a bucket by the low bits and a tag by the high ones.
        let spread = |hash: u32| u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut shard = self.shards[(hash >> 27) as usize % SHARDS].lock().unwrap_or_else(PoisonError::into_inner);
        let entry = shard.entry(spread(hash), |it| it.0 == hash && is_it(self.data(it.1)), |it| spread(it.0));
        entry.or_insert_with(|| (hash, Term(self.terms.push(make()) as u32))).get().1
    }
}

macro_rules! term_conversions {
    ($($name:ident)*) => {$(
        impl From<$name> for Term {
            #[inline]
            fn from(id: $name) -> Self {
                Self(id.0)
            }
        }

        impl From<Term> for $name {
            #[inline]
            fn from(term: Term) -> Self {
                Self(term.0)
            }
        }
    )*};
}
term_conversions!(Type Attr Str List);
