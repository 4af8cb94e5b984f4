//! A set of rule files, compiled or loaded, and how it joins the others in a rulebook.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use patternc_ir::registry::{LibraryId, Registry};
use patternc_ir::{Context, Dialects, Formulas, Op, OpKind, TermKind, Word};
use patternc_schema::image::Image;
use patternc_schema::packed::Table;
use patternc_schema::plan::Node;
use patternc_schema::{FunctionId, ImplementationDef, Schema};

use super::family::{Call, Family, InFamily, Select};
use crate::machine::{Machine, Outcome};

#[derive(Clone)]
pub struct Library {
    pub schema: Schema,
    pub code: LibraryCode,
}

#[derive(Clone)]
pub enum LibraryCode {
    Compiled { call: Call, select: Select },
    Loaded(Arc<dyn Interpret>),
}

/// A library's code, where that is data. The interpreter calls the natives, so it is a layer above the machine.
pub trait Interpret: Send + Sync {
    /// As [`Call`].
    fn call(&self, machine: &mut Machine, function: FunctionId, arguments: &[Word]) -> Outcome;

    /// As [`Select`].
    fn select(&self, machine: &mut Machine, pass: u32, root: Op, candidates: &mut Vec<u32>);

    /// A pass's decision tree.
    fn plan(&self, pass: u32) -> &Node;

    fn as_builtin(&self) -> Option<(&'static Image, &'static [&'static Family])>;
}

/// A library, with its own numbers for ops and terms mapped to the registry's.
pub struct Linked {
    pub library: Library,
    pub index: LibraryId,
    pub op_kinds: Vec<OpKind>,
    pub term_kinds: Vec<TermKind>,
    /// The inverse of `op_kinds`. It has `NOT_DECLARED` for, or ends before, the ops of other libraries.
    pub own_ops: Vec<u32>,
    /// Where its strings begin in a machine's table of them.
    pub first_string: usize,
    /// Only the built-in library has any.
    pub(crate) families: Families,
}

pub const NOT_DECLARED: u32 = u32::MAX;

impl Linked {
    /// The ops to which this library gives an interface, each with the library's index and what it gives.
    pub fn implementers(
        &self,
        interface: &[u8],
    ) -> impl Iterator<Item = (OpKind, (LibraryId, &'static ImplementationDef))> {
        let all = self.library.schema.implementations.equal_range(move |def| def.interface.as_bytes().cmp(interface));
        all.map(|def| (self.op_kinds[def.op as usize], (self.index, def)))
    }

    /// Those of [`Linked::implementers`] that are for one op.
    pub(crate) fn implementations(
        &self,
        kind: OpKind,
        interface: &[u8],
    ) -> impl Iterator<Item = (LibraryId, &'static ImplementationDef)> {
        let wanted = (interface, self.own_ops.get(kind.0 as usize).copied().unwrap_or(NOT_DECLARED));
        let table = self.library.schema.implementations;
        table.equal_range(move |def| (def.interface.as_bytes(), def.op).cmp(&wanted)).map(|def| (self.index, def))
    }
}

/// The families in one rulebook. Each is linked when its code first runs.
#[derive(Default)]
pub(crate) struct Families {
    members: Vec<LinkedFamily>,
    /// By function, its place once it has been called: one more than the family in the high byte, and its index.
    places: Box<[AtomicU32]>,
}

struct LinkedFamily {
    family: &'static Family,
    index: LibraryId,
    first_string: usize,
    linked: OnceLock<Linked>,
}

impl Families {
    /// They take numbers from `first_index` on, and add their strings to `string_count`.
    pub fn new(families: &[&'static Family], first_index: u32, functions: usize, string_count: &mut usize) -> Self {
        let member = |(index, &family): (u32, &&'static Family)| {
            let first_string = std::mem::replace(string_count, *string_count + family.strings.len());
            LinkedFamily { family, index: LibraryId(index), first_string, linked: OnceLock::new() }
        };
        let places = std::iter::repeat_with(AtomicU32::default).take(functions).collect();
        Self { members: (first_index..).zip(families).map(member).collect(), places }
    }

    /// Lets the next call go straight there, past the interpreter.
    pub fn note(&self, function: FunctionId, InFamily { family, index }: InFamily) {
        self.places[function as usize].store((family as u32 + 1) << 24 | index, Relaxed);
    }

    #[inline(always)]
    pub fn place_of(&self, function: FunctionId) -> Option<InFamily> {
        let place = self.places.get(function as usize)?.load(Relaxed);
        Some(InFamily { family: (place >> 24).checked_sub(1)? as usize, index: place & 0xff_ffff })
    }

    pub fn count(&self) -> usize {
        self.members.len()
    }
}

impl Linked {
    /// One of the built-in library's families, and its code.
    #[inline]
    pub(crate) fn family(&self, position: usize, registry: &Registry) -> (&Self, &'static Family) {
        let member = &self.families.members[position];
        (member.linked.get_or_init(|| self.link(member, registry)), member.family)
    }

    #[cold]
    fn link(&self, member: &LinkedFamily, registry: &Registry) -> Self {
        const IS_DECLARED: &str = "a family is compiled from some of the built-in library's files";
        let Family { ops, terms, strings, options, call, select, .. } = *member.family;
        let op = |name: &&str| registry.builtin_op_named(name.as_bytes()).expect(IS_DECLARED);
        let term = |wanted: &(&str, bool)| {
            let index = self.library.schema.terms.iter().position(|def| (def.name, def.is_type) == *wanted);
            self.term_kinds[index.expect(IS_DECLARED)]
        };
        let schema = Schema { strings: Table::Plain(strings), options, ..self.library.schema };
        let (ops, terms) = (ops.iter().map(op).collect(), terms.iter().map(term).collect());
        Self::new(Library::compiled(schema, call, select), member.index, ops, terms, member.first_string)
    }
}

impl Library {
    /// For the code that the macros emit.
    pub const fn compiled(schema: Schema, call: Call, select: Select) -> Self {
        Self { schema, code: LibraryCode::Compiled { call, select } }
    }

    fn as_builtin(&self) -> Option<(&'static Image, &'static [&'static Family])> {
        if let LibraryCode::Loaded(interpreter) = &self.code { interpreter.as_builtin() } else { None }
    }
}

impl Linked {
    pub(crate) fn new(
        library: Library,
        index: LibraryId,
        op_kinds: Vec<OpKind>,
        term_kinds: Vec<TermKind>,
        first_string: usize,
    ) -> Self {
        let mut own_ops = vec![NOT_DECLARED; op_kinds.iter().map(|kind| kind.0 as usize + 1).max().unwrap_or(0)];
        (0..).zip(&op_kinds).for_each(|(own, kind)| own_ops[kind.0 as usize] = own);
        Self { library, index, op_kinds, term_kinds, own_ops, first_string, families: Families::default() }
    }
}

/// The libraries of one run, and all that they declare.
pub struct Rulebook {
    pub registry: Arc<Registry>,
    pub libraries: Vec<Linked>,
}

impl Rulebook {
    /// If the built-in library is among them, it is the first. Of two that declare the same op, the earlier one's code
    /// verifies it.
    pub fn new(libraries: impl IntoIterator<Item = Library>) -> Result<Self, String> {
        let libraries: Vec<Library> = libraries.into_iter().collect();
        let builtin = libraries.first().and_then(Library::as_builtin);
        let mut registry = builtin.map_or_else(Registry::default, |builtin| Registry::with_ops_of(builtin.0));
        let (count, mut linked, mut string_count) = (libraries.len() as u32, Vec::new(), 0);
        for (index, library) in LibraryId::all().zip(libraries) {
            let (schema, builtin) = (library.schema, builtin.filter(|_| index == LibraryId::BUILTIN));
            let op_kinds: Vec<OpKind> = match builtin {
                Some(_) => (0..schema.ops.len() as u32).map(OpKind).collect(),
                None => schema.ops.iter().map(|def| registry.add_op(def, index)).collect::<Result<_, _>>()?,
            };
            let term_kinds = schema.terms.iter().map(|def| registry.add_term(def, index)).collect::<Result<_, _>>()?;
            // A machine's table of strings is as long as the last that it uses, and most are a family's.
            let families = builtin.map_or_else(Families::default, |(image, families)| {
                Families::new(families, count, image.functions.len(), &mut string_count)
            });
            linked.push(Linked { families, ..Linked::new(library, index, op_kinds, term_kinds, string_count) });
            string_count += schema.strings.len();
        }
        Ok(Self { registry: Arc::new(registry), libraries: linked })
    }

    /// The library and the pass that do a pass's work.
    pub fn runner_of(&self, library: LibraryId, pass: u32) -> (LibraryId, u32) {
        let def = &self.libraries[library.index()].library.schema.passes[pass as usize];
        def.builtin.map_or((library, pass), |pass| (LibraryId::BUILTIN, pass))
    }

    /// How many numbers [`Linked::index`] can have.
    pub(crate) fn linked_count(&self) -> usize {
        self.libraries.iter().map(|linked| 1 + linked.families.count()).sum()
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
