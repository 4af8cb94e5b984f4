//! Migrates old MLIR text in place, by the declarations and rules of a pass. It knows no old syntax itself.
//!
//! The file is never read as a whole, for nobody may have declared its dialects. `outline` finds its ops and names.
//! `terms` migrates types and attributes where they stand. `ops` reads each op that has an old declaration alone, and
//! runs the rules on it; `merge` spells the result as the op was written. `splice` puts all that into the text,
//! `checks` does the same for FileCheck lines, and `read_back` verifies the result.

mod checks;
mod dictionary;
mod mask;
mod memo;
mod merge;
mod names;
mod ops;
mod outline;
mod read_back;
mod splice;
mod terms;
mod tokens;

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::driver::{self, PassChoice, Stage};
use crate::fault::Fault;
use crate::ir::{Context, Loc, OpKind, TermKind};
use crate::machine::Machine;
use crate::registry::Registry;
use crate::symbols::Symbols;
use crate::text::{self, OLD, Reader};
use outline::Outline;
use terms::Respelled;

/// The flag of the pass that holds the rules.
const PASS: &str = "migrate";

/// An op with several old forms has this and a word after its name in all but one.
const VARIANT: &[u8] = b"__";

/// Rules, ready to migrate any number of files on any number of threads.
pub struct Migration {
    registry: Arc<Registry>,
    stage: Stage,
    /// Each a library and a pass of it, in the order to try them, and the ops that their rules start from.
    passes: Vec<(u32, u32)>,
    roots: FxHashSet<OpKind>,
    /// Old declarations, by the name that they read.
    old_ops: FxHashMap<&'static [u8], Vec<OpKind>>,
    /// The ops of default dialects, by their names without the prefix.
    short_names: FxHashMap<&'static [u8], OpKind>,
    /// The last part of each old type's name.
    old_type_words: Vec<&'static [u8]>,
    no_symbols: Symbols,
    /// The types that carry a question to the type rules, and the type of an operand that an old form does not write.
    op_name: TermKind,
    attribute: TermKind,
    entry: TermKind,
    unwritten: TermKind,
}

/// What became of a file.
pub struct Migrated {
    /// `None` if the file needs nothing.
    pub text: Option<Vec<u8>>,
    /// What a person should look at, with its place in the original.
    pub warnings: Vec<Fault>,
}

impl Migration {
    /// The registry's last library must have the pass. Its rules that no pass lists are tried first.
    pub fn new(registry: Registry) -> Result<Self, String> {
        let linked = registry.libraries.last().ok_or("there are no rules")?;
        let (library, defs) = (linked.index, linked.library.schema.passes);
        let find = |flag| defs.iter().position(|pass| pass.flag == flag).map(|pass| (library, pass as u32));
        let main = find(PASS).ok_or(format!("no rule file defines the pass `{PASS}`"))?;
        let passes: Vec<_> = find("").into_iter().chain([main]).collect();
        let roots = passes.iter().flat_map(|pass| defs[pass.1 as usize].roots);
        let roots = roots.map(|&root| linked.op_kinds[root as usize]).collect();
        let stage =
            driver::stages(&registry, &[PassChoice { library, pass: main.1, options: Vec::new() }])?.swap_remove(0);

        let named = |prefix: String| {
            let names = registry.ops().iter().map(|info| info.def.name);
            let registry = &registry;
            names.filter_map(move |name| {
                Some((name.strip_prefix(&prefix)?.as_bytes(), registry.op_named(name.as_bytes())?))
            })
        };
        let dialects = registry.ops().iter().filter_map(|info| info.def.default_dialect);
        let short_names = dialects.rev().flat_map(|dialect| named(format!("{dialect}."))).collect();
        let mut old_ops = FxHashMap::<_, Vec<_>>::default();
        for (name, kind) in named(OLD.to_owned()) {
            let end = memchr::memmem::find(name, VARIANT).unwrap_or(name.len());
            old_ops.entry(&name[..end]).or_default().push(kind);
        }
        let old_types = linked.library.schema.terms.iter().filter(|def| def.is_type && def.name.starts_with(OLD));
        let old_type_words = old_types.filter_map(|def| Some(def.name.rsplit('.').next()?.as_bytes())).collect();
        let wrapper =
            |name: &str| registry.term_named(true, name.as_bytes()).ok_or(format!("the type `{name}` is not declared"));
        Ok(Self {
            op_name: wrapper("migration.op_name")?,
            attribute: wrapper("migration.attribute")?,
            entry: wrapper("migration.entry")?,
            unwritten: wrapper("migration.unwritten")?,
            no_symbols: Symbols::default(),
            registry: Arc::new(registry),
            stage,
            passes,
            roots,
            old_ops,
            short_names,
            old_type_words,
        })
    }

    /// Migrates a file, or lists all in it that cannot be. Deep input needs as much stack as [`text::read`] does.
    pub fn migrate(&self, source: &[u8]) -> Result<Migrated, Vec<Fault>> {
        let start = after_byte_order_mark(source);
        if source.len() >= u32::MAX as usize {
            return Err(vec![*Fault::new(Loc(0), "this file is larger than the limit of 4 GB")]);
        } else if let Some(fault) = text::recognize(source, start) {
            return Err(vec![*fault]);
        }
        let (context, texts) = (Context::new(self.registry.clone()), boxcar::Vec::new());
        let outline = {
            let mut session = Session::new(self, &context, &texts);
            Outline::new(source, start, false, &mut |word| session.is_op(word)).map_err(|fault| vec![*fault])?
        };
        let mut session = Session::new(self, &context, &texts);
        let splice::Spliced { text: code, errors, mut warnings, .. } = session.splice(&outline);
        if !errors.is_empty() {
            return Err(errors);
        }
        let (text, unmigrated) = session.check_lines(code.as_deref().unwrap_or(source), &outline);
        warnings.extend(unmigrated);
        warnings.sort_by_key(|warning| warning.at);
        Ok(Migrated { text: text.or(code), warnings })
    }

    fn machine<'a>(&'a self, context: &'a Context) -> Machine<'a> {
        let mut machine = Machine::new(context);
        (machine.stage, machine.explains, machine.is_lenient) = (Some(&self.stage), true, true);
        machine
    }
}

/// Why something cannot be migrated.
type Why = String;

/// The work on one file.
struct Session<'a> {
    rules: &'a Migration,
    context: &'a Context,
    machine: Machine<'a>,
    /// Reads old forms as well as today's.
    old: Reader<'a>,
    /// Keeps the texts that are made along the way, so that they can be read and cached like parts of the file.
    texts: &'a boxcar::Vec<Vec<u8>>,
    /// While a FileCheck line is migrated: its file, and the part of it that the line is in.
    file: Option<(&'a Outline<'a>, usize)>,
    /// The statement that defines each name in each region. It is made on first use.
    symbols: Option<FxHashMap<(usize, &'a [u8]), usize>>,
    next_name: Option<usize>,
    aliases: FxHashSet<&'a [u8]>,
    lossy_aliases: FxHashSet<&'a [u8]>,
    /// The aliases that rules have defined, for each part of the file: in order, and by name.
    definitions: BTreeMap<usize, Vec<&'a [u8]>>,
    added_aliases: FxHashMap<(usize, &'a [u8]), &'a [u8]>,

    op_names: FxHashMap<(&'a [u8], &'a [u8], u8), names::Named<'a>>,
    respelled: FxHashMap<&'a [u8], Respelled<'a>>,
    canonical: FxHashMap<&'a [u8], &'a [u8]>,
    dictionaries: FxHashMap<terms::DictionaryKey<'a>, Respelled<'a>>,
    outcomes: FxHashMap<(OpKind, Vec<u8>), (memo::Names<'a>, ops::Outcome<'a>)>,
    /// More was asked about the operands of the op at hand, so its text does not settle what becomes of it.
    has_asked_for_type: bool,
}

impl<'a> Session<'a> {
    fn new(rules: &'a Migration, context: &'a Context, texts: &'a boxcar::Vec<Vec<u8>>) -> Self {
        Self {
            rules,
            context,
            machine: rules.machine(context),
            old: Reader::for_fragments(context, true),
            texts,
            file: None,
            symbols: None,
            next_name: None,
            aliases: FxHashSet::default(),
            lossy_aliases: FxHashSet::default(),
            op_names: FxHashMap::default(),
            respelled: FxHashMap::default(),
            canonical: FxHashMap::default(),
            dictionaries: FxHashMap::default(),
            outcomes: FxHashMap::default(),
            has_asked_for_type: false,
            definitions: BTreeMap::new(),
            added_aliases: FxHashMap::default(),
        }
    }

    fn keep(&self, text: Vec<u8>) -> &'a [u8] {
        &self.texts[self.texts.push(text)]
    }

    /// An alias is about to mean something else, as it may in another part of a split file.
    fn forget_aliases(&mut self, name: &[u8]) {
        self.lossy_aliases.remove(name);
        self.respelled.clear();
        self.canonical.clear();
        self.dictionaries.clear();
        self.outcomes.clear();
    }
}

fn after_byte_order_mark(text: &[u8]) -> usize {
    if text.starts_with(b"\xef\xbb\xbf") { 3 } else { 0 }
}
