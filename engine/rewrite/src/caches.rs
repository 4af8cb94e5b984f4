//! What one thread remembers of the code that it has run. Only data: whoever asks fills it in.
//!
//! [`patternc_ir::cache::Switch`] lists every cache of the engine.

use patternc_ir::cache::{Sightings, WordMap};
use patternc_ir::registry::LibraryId;
use patternc_ir::{Attr, Block, OpKind, Shaper, Str, Type, Word};
use patternc_schema::ImplementationDef;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Caches {
    /// The strings of all libraries, by their positions. Zero until they are interned.
    pub strings: Vec<u32>,
    /// By an interface's key and an op's kind.
    pub implementations: FxHashMap<(Str, OpKind), Option<Implementation>>,
    /// The dense constant whose `literal` a rule last asked for, and that literal.
    pub last_literal: (Attr, Str),
    pub shaper: Shaper,
    /// The keys that had no recipe.
    pub missed_recipes: Sightings,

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
    /// By the arguments of a build: what the op's result points to, and its blueprint.
    pub builds: WordMap,
    pub recipes: WordMap,
}

pub type Implementation = (LibraryId, &'static ImplementationDef);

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
        self.builds.clear();
        self.recipes.clear();
    }
}
