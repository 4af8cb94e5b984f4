//! Calls the methods of a built-in interface from Rust.

use patternc_ir::registry::LibraryId;
use patternc_ir::{Op, OpKind, Word};
use patternc_rewrite::library::Rulebook;
use patternc_rewrite::machine::Machine;
use patternc_schema::ImplementationDef;
use rustc_hash::FxHashMap;

/// A function, with its library.
pub type Callee = (LibraryId, u32);

/// The ops that implement one interface, each with its library and its versions of the methods.
pub struct Methods(FxHashMap<OpKind, (LibraryId, &'static ImplementationDef)>);

impl Methods {
    /// A user's implementation takes the place of a built-in one, and a later one that of an earlier.
    pub fn of(rulebook: &Rulebook, interface: &str) -> Self {
        let mut keys = rulebook.libraries.iter().take(1).flat_map(|it| it.library.schema.implementations.iter());
        let key = keys.find(|def| def.interface.split(' ').next() == Some(interface)).map_or("", |def| def.interface);
        let mut found: FxHashMap<OpKind, (LibraryId, &ImplementationDef)> = FxHashMap::default();
        for (kind, version) in rulebook.libraries.iter().flat_map(|linked| linked.implementers(key.as_bytes())) {
            if version.1.own || !found.contains_key(&kind) {
                found.insert(kind, version);
            }
        }
        Self(found)
    }

    pub fn has(&self, kind: OpKind) -> bool {
        self.0.contains_key(&kind)
    }

    /// The library and the function of a method, by its position in the interface.
    pub fn get(&self, kind: OpKind, method: usize) -> Option<Callee> {
        let (library, def) = self.0.get(&kind)?;
        Some((*library, (*def.methods.get(method)?)?))
    }

    /// For an interface that only one op has, and whose methods do not look at that op.
    pub fn sole(&self, method: usize) -> Option<Callee> {
        self.get(*self.0.keys().next()?, method)
    }
}

/// Runs a function that builds before the op `place`, and gives its result or its reason for failing.
pub fn build_with(machine: &mut Machine, function: Callee, place: Op, arguments: &[Word]) -> Result<Word, String> {
    machine.evaluator.explains = true;
    machine.ir.begin(place);
    let result = machine.call(function.0, function.1, arguments).map_err(|_| machine.reason_with_calls());
    machine.ir.end();
    result
}
