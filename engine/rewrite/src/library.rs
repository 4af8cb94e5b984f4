//! A set of rule files, compiled or loaded, and how it joins the others in a rulebook.

use std::sync::Arc;

use patternc_ir::registry::Registry;
use patternc_ir::{Context, Dialects, Formulas, Op, OpKind, TermKind, Word};
use patternc_schema::program::Program;
use patternc_schema::{FunctionId, ImplementationDef, Schema};

use crate::interpret::Interpreter;
use crate::machine::{Machine, Outcome};

#[derive(Clone)]
pub struct Library {
    pub schema: Schema,
    pub code: Code,
}

#[derive(Clone)]
pub enum Code {
    Compiled { call: Call, select: Select },
    Loaded(Arc<Interpreter>),
}

/// Runs a function of the library.
pub type Call = fn(&mut Machine, FunctionId, &[Word]) -> Outcome;

/// Runs a pass's decision tree on an op, and appends the candidates that it reaches.
pub type Select = fn(&Machine, u32, Op, &mut Vec<u32>);

/// A library, with its own numbers for ops and terms mapped to the registry's.
pub struct Linked {
    pub library: Library,
    pub index: u32,
    pub op_kinds: Vec<OpKind>,
    pub term_kinds: Vec<TermKind>,
    /// The inverse of `op_kinds`. It has `NOT_DECLARED` for, or ends before, the ops of other libraries.
    pub own_ops: Vec<u32>,
    /// Where its strings begin in a machine's table of them.
    pub first_string: usize,
}

pub const NOT_DECLARED: u32 = u32::MAX;

impl Linked {
    /// The ops to which this library gives an interface, each with the library's index and what it gives.
    pub fn implementers(&self, interface: &[u8]) -> impl Iterator<Item = (OpKind, (u32, &'static ImplementationDef))> {
        let all = self.library.schema.implementations.iter().filter(move |def| def.interface.as_bytes() == interface);
        all.map(|def| (self.op_kinds[def.op as usize], (self.index, def)))
    }
}

impl Library {
    /// For the code that the macros emit.
    pub const fn compiled(schema: Schema, call: Call, select: Select) -> Self {
        Self { schema, code: Code::Compiled { call, select } }
    }

    /// A library that interprets the program.
    pub fn loaded(program: Program) -> Self {
        Self { schema: program.schema, code: Code::Loaded(Arc::new(Interpreter::new(program))) }
    }
}

/// The libraries of one run, and all that they declare.
pub struct Rulebook {
    pub registry: Arc<Registry>,
    pub libraries: Vec<Linked>,
}

impl Rulebook {
    /// Of two libraries that declare the same op, the earlier one's code verifies it.
    pub fn new(libraries: impl IntoIterator<Item = Library>) -> Result<Self, String> {
        let (mut registry, mut linked) = (Registry::default(), Vec::new());
        let mut first_string = 0;
        for (index, library) in (0..).zip(libraries) {
            let schema = library.schema;
            let op_kinds: Vec<OpKind> =
                schema.ops.iter().map(|def| registry.add_op(def, index)).collect::<Result<_, _>>()?;
            let term_kinds = schema.terms.iter().map(|def| registry.add_term(def, index)).collect::<Result<_, _>>()?;
            let mut own_ops = vec![NOT_DECLARED; registry.ops().len()];
            (0..).zip(&op_kinds).for_each(|(own, kind)| own_ops[kind.0 as usize] = own);
            linked.push(Linked { library, index, op_kinds, term_kinds, own_ops, first_string });
            first_string += schema.strings.len();
        }
        Ok(Self { registry: Arc::new(registry), libraries: linked })
    }

    /// In the order they were given.
    pub fn schemas(&self) -> impl DoubleEndedIterator<Item = &Schema> + ExactSizeIterator {
        self.libraries.iter().map(|linked| &linked.library.schema)
    }
}

impl Dialects for Rulebook {
    fn registry(&self) -> &Arc<Registry> {
        &self.registry
    }

    fn formulas<'c>(&'c self, context: &'c Context) -> Box<dyn Formulas + 'c> {
        Box::new(Machine::new(context, self))
    }
}
