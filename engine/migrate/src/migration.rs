//! The rules, made ready for use.

use std::sync::{Arc, RwLock};

use patternc_ir::registry::LibraryId;
use patternc_ir::symbols::Symbols;
use patternc_ir::{Context, OpKind, TermKind};
use patternc_rewrite::driver;
use patternc_rewrite::driver::{PassChoice, Stage};
use patternc_rewrite::library::Rulebook;
use patternc_rewrite::machine::Machine;
use patternc_schema::MIGRATION;
use patternc_text::OLD;
use rustc_hash::{FxHashMap, FxHashSet};

/// Goes before the name of an op to declare a syntax of today that its dialect's declarations lack.
pub const NEW: &[u8] = b"new.";

/// An op with several old forms has this and a word after its name in all but one.
const VARIANT: &[u8] = b"__";

/// The release that files are moved to.
pub const TODAY: i64 = 22;

/// What a warning asks for where the release matters.
pub const RELEASE_FLAG: &str = "`--from RELEASE`";

/// Rules, ready to migrate any number of files on any number of threads.
pub struct Migration {
    pub(crate) rulebook: Arc<Rulebook>,
    pub(crate) stage: Stage,
    /// Each a library and a pass of it, in the order to try them, and the ops that their rules start from.
    pub(crate) passes: Vec<(LibraryId, u32)>,
    pub(crate) roots: FxHashSet<OpKind>,
    /// Old declarations, by the name that they read.
    pub(crate) old_ops: FxHashMap<&'static [u8], Vec<OpKind>>,
    /// The ops of default dialects, by their names without the prefix.
    pub(crate) short_names: FxHashMap<&'static [u8], OpKind>,
    /// The last part of each old type's name.
    pub(crate) old_type_words: Vec<&'static [u8]>,
    pub(crate) no_symbols: Symbols,
    /// The dialects of which something is declared.
    pub(crate) dialects: FxHashSet<&'static [u8]>,
    pub(crate) questions: Questions,
    /// The one that the files are said to be of.
    pub(crate) release: Option<i64>,
    /// What the rules have said of an op's name, its parent's and the next byte. That is the same in every file.
    pub(crate) name_positions: RwLock<FxHashMap<Vec<u8>, usize>>,
    pub(crate) names: boxcar::Vec<NewName>,
}

/// The rules' answer to an `OpName`.
pub struct NewName {
    pub name: Vec<u8>,
    pub warning: Vec<u8>,
    pub words: Vec<Vec<u8>>,
}

/// The types of `migration.pdl` and `test-files.pdl`, which carry questions to the type rules and answers back.
pub struct Questions {
    pub(crate) dialect_name: TermKind,
    pub(crate) op_name: TermKind,
    pub(crate) attribute: TermKind,
    pub(crate) entry: TermKind,
    pub(crate) unwritten: TermKind,
    pub(crate) release: TermKind,
    pub(crate) tool: TermKind,
    pub(crate) flag: TermKind,
    pub(crate) option: TermKind,
    pub(crate) pipeline: TermKind,
    pub(crate) output: TermKind,
    pub(crate) symbol: TermKind,
    pub(crate) llvm_line: TermKind,
    pub(crate) replacement: TermKind,
}

impl Migration {
    /// The last library must have the pass. Its rules that no pass lists are tried first.
    pub fn new(rulebook: Rulebook, release: Option<i64>) -> Result<Self, String> {
        let registry = &*rulebook.registry;
        let linked = rulebook.libraries.last().ok_or("there are no rules")?;
        let find = |flag| {
            let pass = linked.library.schema.passes.iter().position(|pass| pass.flag == flag)?;
            Some(rulebook.runner_of(linked.index, pass as u32))
        };
        let main = find(MIGRATION).ok_or(format!("no rule file defines the pass `{MIGRATION}`"))?;
        let passes: Vec<_> = find("").into_iter().chain([main]).collect();
        let roots = passes.iter().flat_map(|&(library, pass)| {
            let linked = &rulebook.libraries[library.index()];
            linked.library.schema.passes[pass as usize].roots.iter().map(|&root| linked.op_kinds[root as usize])
        });
        let roots = roots.collect();
        let options = Vec::from_iter(release.map(|release| ("release".to_owned(), release.to_string())));
        let choice = PassChoice { library: main.0, pass: main.1, options, ..PassChoice::default() };
        let mut stage = driver::stages(&rulebook, &[choice], &[])?.swap_remove(0);
        // An op keeps the types that it was written with, right or wrong.
        stage.setting.enforces_types = false;

        let named = |prefix: String| -> Vec<_> {
            let named =
                |name: &'static str| Some((&name.as_bytes()[prefix.len()..], registry.op_named(name.as_bytes())?));
            let mut found: Vec<_> = registry.ops_with_prefix(&prefix).collect();
            found.sort_by_key(|op| op.1.0);
            found.into_iter().filter_map(|op| named(op.0)).collect()
        };
        let dialects = registry.default_dialects().iter();
        let short_names = dialects.rev().flat_map(|dialect| named(format!("{dialect}."))).collect();
        let mut old_ops = FxHashMap::<_, Vec<_>>::default();
        for (name, kind) in named(OLD.to_owned()) {
            let end = memchr::memmem::find(name, VARIANT).unwrap_or(name.len());
            old_ops.entry(&name[..end]).or_default().push(kind);
        }
        let old_types = registry.terms().map(|term| term.def).filter(|def| def.is_type && def.name.starts_with(OLD));
        let old_type_words = old_types.filter_map(|def| Some(def.name.rsplit('.').next()?.as_bytes())).collect();
        let wrapper = |name: &str| {
            let name = format!("migration.{name}");
            registry.term_named(true, name.as_bytes()).ok_or(format!("the type `{name}` is not declared"))
        };
        let questions = Questions {
            dialect_name: wrapper("dialect_name")?,
            op_name: wrapper("op_name")?,
            attribute: wrapper("attribute")?,
            entry: wrapper("entry")?,
            unwritten: wrapper("unwritten")?,
            release: wrapper("release")?,
            tool: wrapper("tool")?,
            flag: wrapper("flag")?,
            option: wrapper("option")?,
            pipeline: wrapper("pipeline")?,
            output: wrapper("output")?,
            symbol: wrapper("symbol")?,
            llvm_line: wrapper("llvm_line")?,
            replacement: wrapper("replacement")?,
        };
        let dialects = registry.ops_with_prefix("").filter_map(|op| op.0.split('.').next());
        let terms = registry.terms().filter_map(|info| info.def.name.trim_start_matches(OLD).split('.').next());
        Ok(Self {
            dialects: dialects.chain(terms).map(str::as_bytes).collect(),
            questions,
            release,
            name_positions: RwLock::default(),
            names: boxcar::Vec::new(),
            no_symbols: Symbols::default(),
            rulebook: Arc::new(rulebook),
            stage,
            passes,
            roots,
            old_ops,
            short_names,
            old_type_words,
        })
    }

    pub(crate) fn machine<'a>(&'a self, context: &'a Context) -> Machine<'a> {
        let mut machine = Machine::new(context, &self.rulebook);
        (machine.setting, machine.evaluator.explains) = (&self.stage.setting, true);
        machine
    }
}
