//! A whole MLIR file.

use rustc_hash::FxHashMap;

use super::{Attr, Body, Context, Loc};
use crate::fault::Fault;
use crate::symbols::Symbols;

/// One `builtin.module`, cut into arenas that threads can work on without a lock.
pub struct Module {
    pub context: Context,
    /// Its top block holds the module op. An op of kind [`super::OpKind::UNIT`] stands for the ops of a unit.
    pub root: Body,
    /// In source order. A unit's top block holds a run of neighbouring ops from a symbol table, such as functions,
    /// that use and define no value outside themselves. How a file is cut never shows in the output.
    pub units: Vec<Body>,
    /// Alias definitions, in source order.
    pub aliases: Vec<Alias>,
    /// The `loc(...)` of each op and block argument that was written with one.
    pub locations: FxHashMap<Loc, Attr>,
    /// The `{-# ... #-}` sections, as written.
    pub metadata: Vec<Box<[u8]>>,
    /// Kept from one step to the next while no symbol changes.
    pub symbols: Option<Symbols>,
}

pub struct Alias {
    /// With its `#` or `!`.
    pub name: Box<[u8]>,
    /// The printed text of what it stands for.
    pub definition: Box<[u8]>,
    /// A location that only other locations use, which is printed only with debug information.
    pub is_debug_info: bool,
}

impl Symbols {
    /// The tables that the last step left with the module, or else new ones.
    pub fn take(module: &mut Module) -> Result<Self, Box<Fault>> {
        module.symbols.take().map_or_else(|| Self::new(&module.context, &module.root, &module.units), Ok)
    }
}
