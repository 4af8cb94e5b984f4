//! What a machine is told about the passes that it runs.

use std::collections::BTreeMap;

use patternc_ir::registry::{LibraryId, Registry};
use patternc_ir::{Context, OpKind, Str, TermKind, Type};
use patternc_schema::{FunctionId, PassDef, PassKind, TypeRuleDef};

use super::library::{Linked, Rulebook};

pub struct Setting {
    /// In the order to try them.
    pub type_rules: Option<Vec<TypeRule>>,
    /// The options that differ from their defaults.
    pub options: BTreeMap<&'static str, String>,
    /// Whether what rules build must have the types that its declaration allows, and those of what it replaces.
    pub enforces_types: bool,
    /// The ops that a pipeline nests the passes in, from the one in the module inward.
    pub anchors: Vec<String>,
    passes: Vec<&'static PassDef>,
    /// A bit for each pass that folds whatever has a meaning.
    folding: u64,
    /// By the kind of a declared op, an index into `statuses`. Few differ, and a stage is set up anew in each run.
    ops: Vec<u32>,
    statuses: Vec<OpStatus>,
}

/// A converter may be a table of hundreds of rules. Most can be passed over without being decoded or called.
pub struct TypeRule {
    pub library: LibraryId,
    pub function: FunctionId,
    kind: Option<TermKind>,
    first: Option<&'static [u8]>,
}

impl TypeRule {
    pub fn new(linked: &Linked, def: &TypeRuleDef) -> Self {
        let kind = def.term.map(|term| linked.term_kinds[term as usize]);
        // A literal is not stored as its text.
        let first = def.first.filter(|_| kind.is_some_and(|kind| !kind.has_literal()));
        let first = first.map(|string| linked.library.schema.strings[string as usize]);
        Self { library: linked.index, function: def.function, kind, first }
    }

    /// `kind` is that of the type.
    #[inline]
    pub fn may_match(&self, context: &Context, ty: Type, kind: TermKind) -> bool {
        let is_first = |wanted: &[u8]| {
            let found = context.words(ty).first().and_then(|&word| Str::from_word(word).some());
            found.is_none_or(|found| context.text(found) == wanted)
        };
        self.kind.is_none_or(|own| own == kind) && self.first.is_none_or(is_first)
    }
}

/// A bit for each pass.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct OpStatus {
    pub has_rules: u64,
    pub illegal: u64,
    /// Whether some rule for it starts from an interface, or from any op.
    pub has_open_rules: bool,
}

impl Setting {
    /// No pass, no type rule and no option.
    pub fn plain() -> &'static Self {
        static PLAIN: Setting = Setting {
            type_rules: None,
            options: BTreeMap::new(),
            enforces_types: true,
            anchors: Vec::new(),
            passes: Vec::new(),
            folding: 0,
            ops: Vec::new(),
            statuses: Vec::new(),
        };
        &PLAIN
    }

    pub fn new(
        registry: &Registry,
        type_rules: Option<Vec<TypeRule>>,
        options: BTreeMap<&'static str, String>,
    ) -> Self {
        let (ops, statuses) = (vec![0; registry.op_count()], vec![OpStatus::default()]);
        Self {
            type_rules,
            options,
            enforces_types: true,
            anchors: Vec::new(),
            passes: Vec::new(),
            folding: 0,
            ops,
            statuses,
        }
    }

    pub fn add_pass(&mut self, rulebook: &Rulebook, library: &Linked, pass: &'static PassDef) {
        let (bit, registry) = (1 << self.passes.len(), &rulebook.registry);
        let open = |status: OpStatus| OpStatus { has_rules: status.has_rules | bit, has_open_rules: true, ..status };
        for rule in pass.open_rules {
            let Some(interface) = rule.interface else {
                self.statuses.iter_mut().for_each(|status| *status = open(*status));
                continue;
            };
            let implementers = rulebook.libraries.iter().flat_map(|linked| linked.implementers(interface.as_bytes()));
            implementers.for_each(|(kind, _)| self.change(kind, open));
        }
        for &root in pass.roots {
            self.change(library.op_kinds[root as usize], |status| OpStatus {
                has_rules: status.has_rules | bit,
                ..status
            });
        }
        let illegal = pass.illegal.iter().flat_map(|prefix| registry.ops_with_prefix(prefix));
        for (_, kind) in illegal.filter(|(name, _)| is_illegal(pass, name.as_bytes())) {
            self.change(kind, |status| OpStatus { illegal: status.illegal | bit, ..status });
        }
        self.folding |= if matches!(pass.kind, PassKind::Canonicalization(Some(_))) { bit } else { 0 };
        self.passes.push(pass);
    }

    fn change(&mut self, kind: OpKind, change: impl Fn(OpStatus) -> OpStatus) {
        let index = &mut self.ops[kind.0 as usize];
        let new = change(self.statuses[*index as usize]);
        *index = self.statuses.iter().rposition(|&known| known == new).unwrap_or_else(|| {
            self.statuses.push(new);
            self.statuses.len() - 1
        }) as u32;
    }

    #[inline(always)]
    fn declared_op(&self, kind: OpKind) -> Option<&OpStatus> {
        self.statuses.get(*self.ops.get(kind.0 as usize)? as usize)
    }

    /// That of the first pass.
    pub fn kind(&self) -> Option<PassKind> {
        self.passes.first().map(|pass| pass.kind)
    }

    /// Whether it is always right for the passes to leave an op as it is.
    pub fn may_leave_ops(&self) -> bool {
        matches!(self.kind(), Some(PassKind::Canonicalization(_) | PassKind::Saturation(_)) | None)
    }

    #[inline]
    pub fn sees_whole_module(&self) -> bool {
        self.passes.first().is_some_and(|pass| pass.whole_module)
    }

    #[inline(always)]
    pub fn op(&self, context: &Context, kind: OpKind) -> OpStatus {
        match self.declared_op(kind) {
            Some(status) if status.has_rules & self.folding == self.folding => *status,
            _ => self.rarer_op(context, kind),
        }
    }

    /// [`Setting::op`] for passes that do not fold, such as conversions.
    #[inline(always)]
    pub fn op_without_folding(&self, context: &Context, kind: OpKind) -> OpStatus {
        self.declared_op(kind).copied().unwrap_or_else(|| self.rarer_op(context, kind))
    }

    #[inline(never)]
    fn rarer_op(&self, context: &Context, kind: OpKind) -> OpStatus {
        match self.declared_op(kind) {
            Some(status) if context.registry.op(kind).is_some_and(|info| info.has_meaning) => {
                OpStatus { has_rules: status.has_rules | self.folding, ..*status }
            }
            Some(status) => *status,
            None if kind.is_undeclared() => self.undeclared_op(context.op_name(kind)),
            None => OpStatus::default(),
        }
    }

    #[cold]
    fn undeclared_op(&self, name: &[u8]) -> OpStatus {
        let passes = self.passes.iter().enumerate();
        let is_for_any_op = |pass: &PassDef| pass.open_rules.iter().any(|rule| rule.interface.is_none());
        let has_rules = passes.clone().filter(|(_, pass)| is_for_any_op(pass)).map(|(bit, _)| 1 << bit).sum();
        OpStatus {
            has_rules,
            has_open_rules: has_rules != 0,
            illegal: passes.filter(|(_, pass)| is_illegal(pass, name)).map(|(bit, _)| 1 << bit).sum(),
        }
    }
}

pub(crate) fn is_illegal(pass: &PassDef, op: &[u8]) -> bool {
    let names = |entry: &&str| match op.strip_prefix(entry.as_bytes()) {
        Some([]) => true,
        Some([b'.', ..]) => !entry.contains('.'),
        _ => false,
    };
    pass.illegal.iter().any(names)
}
