//! The passes that a program goes through: the rule's own, and after a type conversion the rest of the way to LLVM.

use std::sync::Arc;

use patternc_ir::OpKind;
use patternc_ir::registry::LibraryId;
use patternc_rewrite::driver::{self, PassChoice, Stage};
use patternc_rewrite::library::Rulebook;
use patternc_schema::{OptionDef, ParameterKind, PassDef, PassKind};
use rustc_hash::FxHashMap;

use crate::{Bench, Subject};

/// The option that says how wide `index` is. A program that is lowered with it is also run with it.
const INDEX_OPTION: &str = "index-bitwidth";

type Pass = (LibraryId, u32);

pub struct Lowering {
    pub stages: Vec<Stage>,
    /// The position of the last stage of the rule's pass.
    pub own_stage: usize,
    /// Whether other passes follow it.
    pub goes_to_llvm: bool,
    /// Whether it converts types, and they do not.
    pub is_partial: bool,
    pub has_option: bool,
    pub index_width: u32,
    /// The arguments of `patternc run` that do the same.
    pub flags: String,
}

/// The lowerings of one rule, each made when it is first needed.
pub struct Lowerings<'a> {
    bench: &'a Bench<'a>,
    subject: &'a Subject,
    roots: Vec<OpKind>,
    /// No option, and then each option with each other value that it is tried at.
    settings: Vec<Option<(&'static str, String)>>,
    made: FxHashMap<(usize, bool), Arc<Lowering>>,
}

impl<'a> Lowerings<'a> {
    pub fn new(bench: &'a Bench<'a>, subject: &'a Subject, roots: &[OpKind]) -> Self {
        let mut options = options_of(bench.trial.rulebook, own_pass(bench, subject));
        options.retain(|option| !bench.plan.options_left_alone.iter().any(|flag| flag == option.flag));
        let mut settings = vec![None];
        for option in options {
            settings.extend(other_values(option).into_iter().map(|value| Some((option.flag, value))));
        }
        settings.sort();
        settings.dedup();
        Self { bench, subject, roots: roots.to_vec(), settings, made: FxHashMap::default() }
    }

    pub fn count(&self) -> usize {
        self.settings.len()
    }

    /// With `goes_on`, a pass that converts types is followed by the rest of the lowering.
    pub fn get(&mut self, setting: usize, goes_on: bool) -> Result<Arc<Lowering>, String> {
        if !self.made.contains_key(&(setting, goes_on)) {
            self.made.insert((setting, goes_on), Arc::new(self.make(self.settings[setting].as_ref(), goes_on)?));
        }
        Ok(self.made[&(setting, goes_on)].clone())
    }

    fn make(&self, setting: Option<&(&str, String)>, goes_on: bool) -> Result<Lowering, String> {
        let Self { bench, subject, .. } = *self;
        let (rulebook, own) = (bench.trial.rulebook, own_pass(bench, subject));
        let (builtin, def) = (&rulebook.libraries[0], pass_def(rulebook, own));
        let named = |flag: &String| {
            Some((LibraryId::BUILTIN, builtin.library.schema.passes.iter().position(|it| it.flag == flag)? as u32))
        };
        let takes_root = |&pass: &Pass| {
            pass_def(rulebook, pass).roots.iter().any(|&op| self.roots.contains(&builtin.op_kinds[op as usize]))
        };
        let goes_to_llvm = goes_on && def.converter.is_some();
        let around = |flags: &[String]| Vec::from_iter(flags.iter().filter(|_| goes_to_llvm).filter_map(named));
        let (mut before, after) = (around(&bench.plan.passes_before), around(&bench.plan.passes_after));
        before.retain(|pass| !takes_root(pass));

        // As in a proof, a rule that simplifies must be right by itself.
        let is_alone = def.flag.is_empty() || matches!(def.kind, PassKind::Canonicalization(_));
        let mut flags = Vec::from_iter((!def.flag.is_empty()).then(|| format!("--declare {}", bench.trial.file)));
        let mut choices = Vec::new();
        for &pass in before.iter().chain([&own]).chain(&after) {
            let setting = setting.filter(|it| options_of(rulebook, pass).iter().any(|option| option.flag == it.0));
            let options = Vec::from_iter(setting.map(|(name, value)| ((*name).to_owned(), value.clone())));
            let mut written = Vec::from_iter(setting.map(|(name, value)| format!("{name}={value}")));
            written.extend((is_alone && pass == own).then(|| format!("enable-patterns={}", subject.name)));
            flags.push(match pass_def(rulebook, pass).flag {
                "" => format!("--rules {}", bench.trial.file),
                flag if written.is_empty() => format!("--{flag}"),
                flag => format!("--{flag}='{}'", written.join(" ")),
            });
            choices.push(PassChoice { library: pass.0, pass: pass.1, options, anchors: Vec::new() });
        }
        let mut stages = driver::stages(rulebook, &choices, bench.trial.drivers)?;
        let up_to_own = match goes_to_llvm {
            true => driver::stages(rulebook, &choices[..=before.len()], bench.trial.drivers)?.len(),
            false => stages.len(),
        };
        let own_stage = up_to_own.checked_sub(1).ok_or("its pass runs nothing")?;
        driver::look_ahead(stages.iter_mut());
        if is_alone {
            let (library, _) = rulebook.runner_of(own.0, own.1);
            let rules = rulebook.libraries[library.index()].library.schema.candidates;
            stages[own_stage].tuning.set("enable-patterns", subject.name, rules)?;
        }
        let index_width = if setting.is_some_and(|it| it.0 == INDEX_OPTION) { 32 } else { 64 };
        let (is_partial, has_option) = (!goes_on && def.converter.is_some(), setting.is_some());
        Ok(Lowering { stages, own_stage, goes_to_llvm, is_partial, has_option, index_width, flags: flags.join(" ") })
    }
}

/// The other truth value, each string that is listed, or the least number and twice the default.
fn other_values(option: &OptionDef) -> Vec<String> {
    let values: Vec<String> = match option.kind {
        _ if option.flag == INDEX_OPTION => vec!["32".to_owned()],
        ParameterKind::Bool => vec!["true".to_owned(), "false".to_owned()],
        ParameterKind::Int => {
            let numbers = [option.least, option.default.parse().unwrap_or(0i64).saturating_mul(2)].into_iter();
            numbers
                .filter(|number| (option.least.max(0)..=option.most).contains(number))
                .map(|it| it.to_string())
                .collect()
        }
        _ => option.values.iter().map(|&value| value.to_owned()).collect(),
    };
    values.into_iter().filter(|value| value != option.default).collect()
}

fn own_pass(bench: &Bench, subject: &Subject) -> Pass {
    (LibraryId(bench.trial.rulebook.libraries.len() as u32 - 1), subject.pass)
}

fn pass_def(rulebook: &Rulebook, (library, pass): Pass) -> &'static PassDef {
    let (library, pass) = rulebook.runner_of(library, pass);
    &rulebook.libraries[library.index()].library.schema.passes[pass as usize]
}

/// Those of a pass and of the passes that it runs.
fn options_of(rulebook: &Rulebook, (library, pass): Pass) -> Vec<&'static OptionDef> {
    let (library, pass) = rulebook.runner_of(library, pass);
    let schema = rulebook.libraries[library.index()].library.schema;
    let def = &schema.passes[pass as usize];
    let inner = def.kind.members().iter().flat_map(|&member| options_of(rulebook, (library, member)));
    def.options.iter().map(|&option| &schema.options[option as usize]).chain(inner).collect()
}
