//! The declared ops, types and attributes of all libraries, by name.

use std::any::Any;
use std::sync::OnceLock;

use patternc_schema::image::Image;
use patternc_schema::{Arity, AttributeDef, AttributeKind, EnumDef, OpDef, TermDef, Traits};
use rustc_hash::FxHashMap;

use crate::{OpKind, TermKind};

/// A set of rule files, by its position among those of a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LibraryId(pub u32);

impl LibraryId {
    pub const BUILTIN: Self = Self(0);

    /// From the first on, to be zipped with the libraries.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..).map(Self)
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Default)]
pub struct Registry {
    /// The built-in ops have the first kinds. Their places are filled when they are first met.
    ops: Vec<OnceLock<Box<OpInfo>>>,
    builtin: Option<&'static Image>,
    /// Of the other ops. These hide built-in ones.
    op_names: FxHashMap<&'static [u8], OpKind>,
    terms: Vec<Option<TermInfo>>,
    default_dialects: Vec<&'static str>,
    term_names: FxHashMap<(bool, &'static [u8]), TermKind>,
}

pub struct OpInfo {
    pub def: &'static OpDef,
    /// The library whose functions the declaration refers to.
    pub library: LibraryId,
    /// These repeat what is most asked of `def`, which is large.
    pub traits: Traits,
    pub has_meaning: bool,
    pub has_segments: bool,
    /// Its traits say that it has no effect, whatever its operands and attributes are.
    pub is_always_pure: bool,
    /// Its first declared attribute is stored as it is written.
    pub starts_with_attribute: bool,
    /// How many operand groups from the first are one value each.
    pub single_operands: u8,
    /// Where a symbol has its name.
    pub name_slot: Option<u8>,
    /// A bit for each declared attribute that holds a type or an attribute.
    pub term_slots: u64,
    /// Likewise for those that hold a number or an enum's case, that rules give as a list, that must be there, and that have a test.
    pub number_slots: u64,
    pub list_slots: u64,
    pub required_slots: u64,
    pub tested_slots: u64,
    pub syntax: Derived,
}

impl OpInfo {
    fn new(def: &'static OpDef, library: LibraryId) -> Self {
        let single_operands = def.operands.iter().take_while(|group| group.arity == Arity::One).count() as u8;
        let slots = |has: fn(&AttributeDef) -> bool| {
            def.attributes.iter().rev().fold(0, |bits, it| bits << 1 | u64::from(has(it)))
        };
        let effects = [Traits::ON_BUFFERS, Traits::WRITES, Traits::SYMBOL, Traits::ALLOCATES, Traits::READS];
        Self {
            def,
            library,
            traits: def.traits,
            has_meaning: def.meaning.is_some(),
            has_segments: def.has_segments(),
            is_always_pure: def.traits.has(Traits::PURE)
                && !effects.iter().any(|&effect| def.traits.has(effect))
                && def.volatile.is_none(),
            starts_with_attribute: def
                .attributes
                .first()
                .is_some_and(|it| matches!(it.kind, AttributeKind::Attr { .. })),
            single_operands,
            name_slot: def.attribute(b"sym_name").filter(|_| def.traits.has(Traits::SYMBOL)).map(|slot| slot as u8),
            term_slots: slots(|it| it.kind.holds_term()),
            number_slots: slots(|it| matches!(it.kind, AttributeKind::Int(_) | AttributeKind::Enum(_))),
            list_slots: slots(|it| {
                matches!(it.kind, AttributeKind::Ints(_) | AttributeKind::Enum(EnumDef { flags: true, .. }))
            }),
            required_slots: slots(|it| !it.optional),
            tested_slots: slots(|it| {
                matches!(it.kind, AttributeKind::Attr { test: Some(_), .. } | AttributeKind::Type { test: Some(_), .. })
            }),
            syntax: Derived::default(),
        }
    }
}

pub struct TermInfo {
    pub def: &'static TermDef,
    library: LibraryId,
    pub syntax: Derived,
}

/// What a higher layer works out from a declaration. It is made on first use, so that start-up does not pay for ops
/// that a file does not have.
#[derive(Default)]
pub struct Derived(OnceLock<Box<dyn Any + Send + Sync>>);

impl Derived {
    #[inline]
    pub fn get_or_init<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> &T {
        self.0.get_or_init(|| Box::new(make())).downcast_ref().expect("each place holds one type")
    }
}

impl Registry {
    /// A registry with the ops of the built-in library, each of which has its index there as its kind.
    pub fn with_ops_of(image: &'static Image) -> Self {
        Self {
            ops: (0..image.schema.ops.len()).map(|_| OnceLock::new()).collect(),
            builtin: Some(image),
            default_dialects: image.default_dialects.clone(),
            ..Self::default()
        }
    }

    /// Declares an op, or finds it if another library has declared the same one.
    ///
    /// A later release may build in what a user has declared. So a different declaration takes the name from one of the
    /// first library, or from a built-in file in its own, and the rules for that one no longer meet it.
    pub fn add_op(&mut self, def: &'static OpDef, library: LibraryId) -> Result<OpKind, String> {
        if let Some(known) = self.op_named(def.name.as_bytes()).and_then(|kind| self.op(kind)) {
            let is_same = |kind: &OpKind| self.op(*kind).is_some_and(|op| op.def.fingerprint == def.fingerprint);
            let newest = self.op_named(def.name.as_bytes()).filter(is_same);
            let namesakes = || self.ops_with_prefix(def.name).filter(|op| op.0 == def.name).map(|op| op.1);
            if let Some(same) = newest.or_else(|| namesakes().find(is_same)) {
                return Ok(same);
            }
            may_hide(def.name, known.library == LibraryId::BUILTIN || known.library == library)?;
        }
        let new = OpKind(self.ops.len() as u32);
        self.op_names.insert(def.name.as_bytes(), new);
        self.default_dialects.extend(def.default_dialect.filter(|new| !self.default_dialects.contains(new)));
        self.ops.push(Box::new(OpInfo::new(def, library)).into());
        Ok(new)
    }

    /// [`Registry::add_op`] for a type or attribute.
    pub fn add_term(&mut self, def: &'static TermDef, library: LibraryId) -> Result<TermKind, String> {
        let builtin = TermKind::BUILTIN_NAMES;
        self.terms.resize_with(self.terms.len().max(builtin.len()), || None);
        let new = TermKind(self.terms.len() as u32);
        let fixed = || builtin.iter().position(|&name| name == def.name).map(|index| TermKind(index as u32));
        let named = self.term_names.entry((def.is_type, def.name.as_bytes())).or_insert_with(|| fixed().unwrap_or(new));
        if let Some(Some(known)) = self.terms.get(named.0 as usize) {
            let is_same = |other: &TermDef| {
                (other.fingerprint, other.is_type, other.name) == (def.fingerprint, def.is_type, def.name)
            };
            if is_same(known.def) {
                return Ok(*named);
            }
            if let Some(hidden) = self.terms.iter().position(|term| term.as_ref().is_some_and(|it| is_same(it.def))) {
                return Ok(TermKind(hidden as u32));
            }
            may_hide(def.name, (known.library == LibraryId::BUILTIN || known.library == library) && fixed().is_none())?;
            *named = new;
        }
        self.terms.resize_with(self.terms.len().max(named.0 as usize + 1), || None);
        self.terms[named.0 as usize] = Some(TermInfo { def, library, syntax: Derived::default() });
        Ok(*named)
    }

    #[inline]
    pub fn op(&self, kind: OpKind) -> Option<&OpInfo> {
        let place = self.ops.get(kind.0 as usize)?;
        if let Some(info) = place.get() { Some(info) } else { self.decode_op(kind) }
    }

    #[cold]
    fn decode_op(&self, kind: OpKind) -> Option<&OpInfo> {
        let (ops, index) = (self.builtin?.schema.ops, kind.0 as usize);
        Some(self.ops[index].get_or_init(|| Box::new(OpInfo::new(ops.at(index), LibraryId::BUILTIN))))
    }

    /// The kinds of declared ops are the numbers below this.
    pub fn op_count(&self) -> usize {
        self.ops.len()
    }

    /// The declared ops whose names begin with `prefix`, hidden ones too. No declaration is decoded for this.
    pub fn ops_with_prefix(&self, prefix: &str) -> impl Iterator<Item = (&'static str, OpKind)> {
        let builtin = self.builtin.into_iter().flat_map(move |image| image.op_names.with_prefix(prefix.as_bytes()));
        let others = (self.builtin.map_or(0, |image| image.schema.ops.len())..self.ops.len())
            .filter_map(|index| Some((self.ops[index].get()?.def.name, index as u32)));
        builtin.chain(others.filter(move |op| op.0.starts_with(prefix))).map(|(name, index)| (name, OpKind(index)))
    }

    #[inline]
    pub fn op_named(&self, name: &[u8]) -> Option<OpKind> {
        match self.op_names.get(name) {
            Some(&kind) => Some(kind),
            None => self.builtin_op_named(name),
        }
    }

    /// Also if another declaration hides it.
    #[inline]
    pub fn builtin_op_named(&self, name: &[u8]) -> Option<OpKind> {
        self.builtin?.op_names.find(name).map(OpKind)
    }

    /// The dialects whose prefix may be left out somewhere.
    pub fn default_dialects(&self) -> &[&'static str] {
        &self.default_dialects
    }

    /// Whether there is a place where an op with this name is printed without its dialect.
    pub fn may_shorten(&self, name: &[u8]) -> bool {
        self.default_dialects.iter().chain(&["builtin"]).any(|dialect| name.starts_with(dialect.as_bytes()))
    }

    #[inline]
    pub fn term(&self, kind: TermKind) -> Option<&TermInfo> {
        self.terms.get(kind.0 as usize)?.as_ref()
    }

    /// The declared types and attributes.
    pub fn terms(&self) -> impl Iterator<Item = &TermInfo> {
        self.terms.iter().flatten()
    }

    /// The declared type or attribute that is written `!name` or `#name`.
    pub fn term_named(&self, is_type: bool, name: &[u8]) -> Option<TermKind> {
        let names: &FxHashMap<(bool, &[u8]), TermKind> = &self.term_names;
        names.get(&(is_type, name)).copied().filter(|kind| kind.0 as usize >= TermKind::BUILTIN_NAMES.len())
    }
}

/// The engine itself relies on the `builtin` dialect.
fn may_hide(name: &str, is_built_in: bool) -> Result<(), String> {
    if is_built_in && !name.starts_with("builtin.") {
        return Ok(());
    }
    Err(format!("`{name}` is declared twice, in different ways; include the file that declares it instead"))
}
