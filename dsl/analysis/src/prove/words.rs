//! What a rule computes with while it is explored: the engine's words, but with numbers that may be unknown.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::formula::FormulaId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SketchWord {
    /// Also a truth value, and `?`.
    Int(i64),
    /// An `int` that depends on the source's constants.
    Unknown(FormulaId),
    String(u32),
    List(u32),
    /// A type or an attribute: its entry in the schema, and the list of its parameters.
    Term(u32, u32),
    Value(usize),
    Op(usize),
    /// Whatever defines this value, which has not been decided.
    Definer(usize),
}

impl SketchWord {
    pub const NOTHING: Self = Self::Int(0);
}

impl From<bool> for SketchWord {
    fn from(truth: bool) -> Self {
        Self::Int(truth.into())
    }
}

/// Strings and lists, interned so that equal ones are equal words.
#[derive(Default)]
pub struct Heap {
    strings: Interner<u8>,
    lists: Interner<SketchWord>,
}

impl Heap {
    pub fn string(&mut self, text: impl AsRef<[u8]>) -> SketchWord {
        SketchWord::String(self.strings.intern(text.as_ref()))
    }

    pub fn list(&mut self, items: &[SketchWord]) -> SketchWord {
        SketchWord::List(self.lists.intern(items))
    }

    pub fn term(&mut self, kind: u32, parameters: &[SketchWord]) -> SketchWord {
        SketchWord::Term(kind, self.lists.intern(parameters))
    }

    pub fn text(&self, word: SketchWord) -> Option<Rc<[u8]>> {
        if let SketchWord::String(id) = word { Some(self.strings.all[id as usize].clone()) } else { None }
    }

    /// The items of a list, or the parameters of a term. `?` has none.
    pub fn items(&self, word: SketchWord) -> Rc<[SketchWord]> {
        match word {
            SketchWord::List(id) | SketchWord::Term(_, id) => self.lists.all[id as usize].clone(),
            _ => Rc::default(),
        }
    }
}

struct Interner<T> {
    all: Vec<Rc<[T]>>,
    ids: FxHashMap<Rc<[T]>, u32>,
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self { all: Vec::new(), ids: FxHashMap::default() }
    }
}

impl<T: Clone + Eq + std::hash::Hash> Interner<T> {
    fn intern(&mut self, items: &[T]) -> u32 {
        self.ids.get(items).copied().unwrap_or_else(|| {
            let (id, items) = (self.all.len() as u32, Rc::<[T]>::from(items));
            self.all.push(items.clone());
            self.ids.insert(items, id);
            id
        })
    }
}
