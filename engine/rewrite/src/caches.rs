//! What one thread remembers of the code that it has run. Only data: whoever asks fills it in.
//!
//! [`patternc_ir::cache::Switch`] lists every cache of the engine.

use patternc_ir::cache::{Cache, OpShape, Signature};
use patternc_ir::registry::LibraryId;
use patternc_ir::{Attr, Block, List, OpKind, Str, Type, Word};
use patternc_schema::ImplementationDef;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

#[derive(Default)]
pub struct Caches {
    /// The strings of all libraries, by their positions. Zero until they are interned.
    pub strings: Vec<u32>,
    /// By an op's kind, attributes, operands and result types.
    pub folds: FxHashMap<Box<[Word]>, Option<List>>,
    /// By an interface's key and an op's kind.
    pub implementations: FxHashMap<(Str, OpKind), Option<Implementation>>,
    /// The dense constant whose `literal` a rule last asked for, and that literal.
    pub last_literal: (Attr, Str),

    /// Rules may read the enclosing module, so the fields below only hold in this symbol table.
    table: Block,
    /// By library and function.
    pub constants: Vec<Vec<Option<Word>>>,
    /// By library and function, in one word, and the arguments.
    pub calls: FxHashMap<(u64, [Word; 3]), Word>,
    /// By the type's id.
    pub converted_types: Vec<Type>,
    /// Those that have an entry there.
    pub types_met: Vec<Type>,
    pub built_signatures: Cache<Signature, Inferred>,
    pub built_shapes: Cache<OpShape, Inferred>,
    pub recipes: Vec<Recipe>,
    pub recipe_entries: Cache<Signature, RecipeEntry>,
}

pub type Implementation = (LibraryId, &'static ImplementationDef);

/// What is worked out from the arguments of a build, where that is little.
#[derive(Clone, Copy, Default)]
pub struct Inferred {
    pub mask: u64,
    pub words: [Word; 3],
    pub result: Type,
    pub pointee: Type,
    pub attributes: Attr,
}

/// What an op was converted to. Values are numbered: first that op's operands, and then the results of the steps.
pub struct Recipe {
    pub steps: Vec<RecipeStep>,
    /// The values that replace its results.
    pub results: SmallVec<[u8; 8]>,
    /// How many it took.
    pub rewrites: usize,
    /// It holds only during this visit to a unit.
    pub visit: Option<u64>,
}

#[derive(Clone, Copy, Default)]
pub enum RecipeEntry {
    Number(usize),
    /// The key must also say which operands are which constants.
    #[default]
    ByConstants,
}

/// One op to build.
pub struct RecipeStep {
    pub kind: OpKind,
    pub operands: SmallVec<[u8; 8]>,
    pub segments: Box<[u32]>,
    pub result: Option<Type>,
    pub mask: u64,
    pub words: Box<[Word]>,
    pub attributes: Attr,
}

impl Caches {
    pub fn new(libraries: usize) -> Self {
        Self { constants: vec![Vec::new(); libraries], ..Self::default() }
    }

    #[inline]
    pub fn enter_table(&mut self, table: Block) {
        if std::mem::replace(&mut self.table, table) != table {
            self.forget_module();
        }
    }

    /// Forgets what may have come from the enclosing module.
    pub fn forget_module(&mut self) {
        // The table is as long as the highest type's number, so it is too long to fill anew for each module.
        self.types_met.drain(..).for_each(|ty| self.converted_types[ty.index()] = Type::NONE);
        self.constants.iter_mut().for_each(Vec::clear);
        self.calls.clear();
        self.built_signatures.clear();
        self.built_shapes.clear();
        self.forget_recipes();
    }

    pub fn forget_recipes(&mut self) {
        self.recipes.clear();
        self.recipe_entries.clear();
    }
}
