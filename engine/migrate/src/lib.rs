//! Migrates old MLIR text in place, by the declarations and rules of a pass. It knows no old syntax itself.
//!
//! The file is never read as a whole, for nobody may have declared its dialects. `scanner` makes an `outline` of its
//! ops and names, and `file` shares its functions out among the threads. `edits` decides what becomes of each statement:
//! `terms` migrates types and attributes where they stand, `ops` reads an op that has an old declaration alone and runs
//! the rules on it, and `merge` spells the result as the op was written. `shapes` and `plans` let all like lines share
//! that work. `write` makes the new text, `checks` migrates its FileCheck lines, and `read_back` verifies it.
//!
//! This crate has no stable interface: depend on `patternc` instead.

mod checks;
mod dictionary;
mod edits;
mod facts;
mod file;
mod mask;
mod merge;
mod names;
mod ops;
mod outline;
mod plans;
mod read_back;
mod scanner;
mod session;
mod shapes;
mod terms;
mod tokens;
mod write;

use std::sync::Arc;

use patternc_ir::fault::Fault;
use patternc_ir::symbols::Symbols;
use patternc_ir::{Context, Loc, OpKind, TermKind};
use patternc_rewrite::driver::{self, PassChoice, Stage};
use patternc_rewrite::library::Rulebook;
use patternc_rewrite::machine::Machine;
use patternc_schema::MIGRATION;
use patternc_text::{self as text, OLD};
use rustc_hash::{FxHashMap, FxHashSet};

use session::Session;

/// Goes before the name of an op to declare a syntax of today that its dialect's declarations lack.
const NEW: &[u8] = b"new.";

/// An op with several old forms has this and a word after its name in all but one.
const VARIANT: &[u8] = b"__";

/// Rules, ready to migrate any number of files on any number of threads.
pub struct Migration {
    rulebook: Arc<Rulebook>,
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
    dialect_name: TermKind,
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
    /// The last library must have the pass. Its rules that no pass lists are tried first.
    pub fn new(rulebook: Rulebook) -> Result<Self, String> {
        let registry = &*rulebook.registry;
        let linked = rulebook.libraries.last().ok_or("there are no rules")?;
        let find = |flag| {
            let pass = linked.library.schema.passes.iter().position(|pass| pass.flag == flag)?;
            Some(rulebook.runner_of(linked.index, pass as u32))
        };
        let main = find(MIGRATION).ok_or(format!("no rule file defines the pass `{MIGRATION}`"))?;
        let passes: Vec<_> = find("").into_iter().chain([main]).collect();
        let roots = passes.iter().flat_map(|&(library, pass)| {
            let linked = &rulebook.libraries[library as usize];
            linked.library.schema.passes[pass as usize].roots.iter().map(|&root| linked.op_kinds[root as usize])
        });
        let roots = roots.collect();
        let choice = PassChoice { library: main.0, pass: main.1, ..PassChoice::default() };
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
        let wrapper =
            |name: &str| registry.term_named(true, name.as_bytes()).ok_or(format!("the type `{name}` is not declared"));
        Ok(Self {
            dialect_name: wrapper("migration.dialect_name")?,
            op_name: wrapper("migration.op_name")?,
            attribute: wrapper("migration.attribute")?,
            entry: wrapper("migration.entry")?,
            unwritten: wrapper("migration.unwritten")?,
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

    /// Migrates a file, or lists all in it that cannot be. It uses rayon's threads, and deep input
    /// needs as much stack as [`text::read`] does.
    pub fn migrate(&self, source: &[u8]) -> Result<Migrated, Vec<Fault>> {
        let start = text::after_byte_order_mark(source, 0);
        if source.len() >= u32::MAX as usize {
            return Err(vec![*Fault::new(Loc(0), "this file is larger than the limit of 4 GB")]);
        } else if let Some(fault) = text::recognize(source, start) {
            return Err(vec![*fault]);
        }
        file::migrate(self, source, start)
    }

    fn machine<'a>(&'a self, context: &'a Context) -> Machine<'a> {
        let mut machine = Machine::new(context, &self.rulebook);
        (machine.setting, machine.explains) = (&self.stage.setting, true);
        machine
    }
}

/// Why something cannot be migrated.
type Why = String;
