//! Families: the parts of the built-in library that are compiled to Rust, each in a crate of its own.
//!
//! A family declares nothing. It names the ops and terms that its code uses, and gives its functions and decision trees
//! under the keys that the image has for them (see [`patternc_schema::image`]).

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use patternc_ir::registry::{LibraryId, Registry};
use patternc_schema::image::Key;
use patternc_schema::packed::Table;
use patternc_schema::{FunctionId, OptionDef, Schema};

use super::library::{Call, Library, Linked, Select};

pub struct Family {
    pub ops: &'static [&'static str],
    /// Each a name, and whether it is a type's.
    pub terms: &'static [(&'static str, bool)],
    pub strings: &'static [&'static [u8]],
    pub options: &'static [OptionDef],
    /// Sorted.
    pub functions: &'static [(Key, FunctionId)],
    /// Its trees number the candidates of each pass as [`patternc_schema::image::PlanKey`] lists them.
    pub plans: &'static [Key],
    pub call: Call,
    pub select: Select,
}

/// A family's position among all, and its own number for a function or a pass.
#[derive(Clone, Copy)]
pub(crate) struct InFamily {
    pub family: usize,
    pub index: u32,
}

pub(crate) fn find_function(families: &[&Family], keys: &[Key]) -> Option<InFamily> {
    families.iter().enumerate().find_map(|(family, Family { functions, .. })| {
        let position = keys.iter().find_map(|key| functions.binary_search_by_key(key, |entry| entry.0).ok())?;
        Some(InFamily { family, index: functions[position].1 })
    })
}

pub(crate) fn find_plan(families: &[&Family], plan: Key) -> Option<InFamily> {
    families.iter().enumerate().find_map(|(family, Family { plans, .. })| {
        Some(InFamily { family, index: plans.iter().position(|&key| key == plan)? as u32 })
    })
}

/// The families in one rulebook. Each is linked when its code first runs.
#[derive(Default)]
pub(crate) struct Families {
    members: Vec<Member>,
    /// By function, its place once it has been called: one more than the family in the high byte, and its index.
    places: Box<[AtomicU32]>,
}

struct Member {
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
            Member { family, index: LibraryId(index), first_string, linked: OnceLock::new() }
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
    fn link(&self, member: &Member, registry: &Registry) -> Self {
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
