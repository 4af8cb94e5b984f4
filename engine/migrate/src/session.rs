//! The state of one thread's work on one file.

use patternc_ir::{Context, OpKind};
use patternc_rewrite::machine::Machine;
use patternc_text::Reader;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::earlier::{Earlier, Evidence};
use crate::ids::RegionId;
use crate::migration::Migration;
use crate::outline::RegionAt;
use crate::plans::{Plans, Template};
use crate::shapes::Shapes;
use crate::tokens::Splice;

/// What a session makes along the way. It outlives the session, so that it can be borrowed like the file's own text.
pub struct Store {
    context: Context,
    texts: boxcar::Vec<Vec<u8>>,
    pub templates: boxcar::Vec<Template>,
}

pub struct Session<'a> {
    pub rules: &'a Migration,
    pub source: &'a [u8],
    pub store: &'a Store,
    pub context: &'a Context,
    pub machine: Machine<'a>,
    /// For the type rules that look up symbols.
    pub among_symbols: Machine<'a>,
    /// Reads old forms as well as today's.
    pub old: Reader<'a>,
    /// While FileCheck lines are migrated: the file, and the part of it that the line at hand is in.
    pub file: Option<RegionAt<'a, 'a>>,
    /// And what its code has shown, and the lines before.
    pub evidence: Option<&'a Evidence>,
    pub earlier: Earlier<'a>,

    /// What has been met since the last edits were decided. See [`crate::edits::Reports`].
    pub changed: FxHashSet<&'a [u8]>,
    pub undeclared: FxHashSet<&'a [u8]>,

    /// The aliases that have been defined so far, and those of them that have lost a pointee.
    pub aliases: FxHashSet<&'a [u8]>,
    pub lossy_aliases: FxHashSet<&'a [u8]>,
    /// How many statements of the file have been searched for aliases.
    pub searched: usize,
    /// The aliases that the rules for the statement at hand ask for, each with its part of the file.
    pub definitions: Vec<(RegionId, &'a [u8])>,
    /// And the arguments that they add to its first region, each as `%name: type`.
    pub new_arguments: Vec<Vec<u8>>,

    /// For the names of the values that rules add.
    pub first_free_number: Option<usize>,
    pub added_values: usize,

    /// What has been worked out before.
    pub shapes: Shapes,
    pub plans: Plans<'a>,
    pub dialect_names: FxHashMap<&'a [u8], &'a [u8]>,
    pub op_names: FxHashMap<NameKey<'a>, Named<'a>>,
    pub respelled: FxHashMap<&'a [u8], Respelled<'a>>,
    /// More was asked about what is around the op at hand, so its text does not settle what becomes of it.
    pub has_looked_around: bool,
}

impl Store {
    pub fn new(rules: &Migration) -> Self {
        let mut context = patternc_text::new_context(rules.rulebook.clone());
        context.keeps_spelling = true;
        Self { context, texts: boxcar::Vec::new(), templates: boxcar::Vec::new() }
    }
}

impl<'a> Session<'a> {
    pub fn new(rules: &'a Migration, source: &'a [u8], store: &'a Store) -> Self {
        Self {
            rules,
            source,
            store,
            context: &store.context,
            machine: rules.machine(&store.context),
            among_symbols: rules.machine(&store.context),
            old: Reader::for_fragments(&store.context, true),
            file: None,
            evidence: None,
            earlier: Earlier::default(),
            changed: FxHashSet::default(),
            undeclared: FxHashSet::default(),
            aliases: FxHashSet::default(),
            lossy_aliases: FxHashSet::default(),
            searched: 0,
            definitions: Vec::new(),
            new_arguments: Vec::new(),
            first_free_number: None,
            added_values: 0,
            shapes: Shapes::default(),
            plans: Plans::default(),
            dialect_names: FxHashMap::default(),
            op_names: FxHashMap::default(),
            respelled: FxHashMap::default(),
            has_looked_around: false,
        }
    }

    pub fn is_in_check_line(&self) -> bool {
        self.file.is_some()
    }

    pub fn keep(&self, text: Vec<u8>) -> &'a [u8] {
        &self.store.texts[self.store.texts.push(text)]
    }

    /// The new text, which is only kept if it is not the old one.
    pub fn spliced(&self, splice: Splice<'a>) -> &'a [u8] {
        let old = splice.text;
        splice.changed().map_or(old, |new| self.keep(new))
    }
}

/// An op's name, its parent's, and the next byte. No parent is `None`, for comparing `b""` hands `memcmp` a dangling
/// pointer, which costs hundreds of cycles with AVX-512.
pub type NameKey<'a> = (&'a [u8], Option<&'a [u8]>, u8);

#[derive(Clone, Copy, Default)]
pub struct Named<'a> {
    /// Today's name. It is empty for a statement that is no op.
    pub name: &'a [u8],
    pub today: Option<OpKind>,
    /// Its old forms, by the name that it is written with or else by today's.
    pub old: &'a [OpKind],
    /// What the rules have to say wherever it is used. It is empty for most.
    pub warning: &'a [u8],
    /// Pairs of strings: a word of its syntax, and what that is today.
    pub words: &'a [Vec<u8>],
}

#[derive(Clone, Copy)]
pub struct Respelled<'a> {
    pub text: &'a [u8],
    /// A type that held another has become one that holds none.
    pub is_lossy: bool,
}
