//! From the passes that were asked for, to the walks that run them.

use std::collections::BTreeMap;

use patternc_ir::fault::Fault;
use patternc_ir::registry::LibraryId;
use patternc_ir::{Body, Context, Op, OpKind};
use patternc_schema::diagnostic::nearest;
use patternc_schema::packed::Table;
use patternc_schema::{CandidateDef, OptionDef, ParameterKind, PassDef, PassKind};

use super::observe::Observer;
use super::pass::StagePass;
use super::tuning::{DRIVER_OPTIONS, Tuning, truth};
use super::{anchors, selection};
use crate::machine::library::Rulebook;
use crate::machine::{Machine, OpStatus, Setting, TypeRule, is_illegal};

/// A pass, by its library's and its own index, with the options that it was given.
#[derive(Clone, Debug, Default)]
pub struct PassChoice {
    pub library: LibraryId,
    pub pass: u32,
    pub options: Vec<(String, String)>,
    /// The ops that it is nested in, from the one in the module inward.
    pub anchors: Vec<String>,
}

/// One walk over the module: a greedy pass, or neighbouring conversions that have the same type rules and options.
pub struct Stage {
    /// That of its first pass.
    pub kind: PassKind,
    pub passes: Vec<StagePass>,
    pub setting: Setting,
    pub tuning: Tuning,
    /// If there are any, only what is inside one of these ops is rewritten.
    within: &'static [&'static str],
    converter: Option<&'static str>,
    /// The conversions that run after it, wherever it does.
    later: Vec<&'static PassDef>,
    /// `None` where one of this crate's drivers runs it.
    pub(super) driver: Option<Box<dyn Driver>>,
}

/// A way to run a pass that this crate does not know.
pub trait Driver: Send + Sync {
    /// Rewrites the body that the machine has been lent.
    fn run(&self, machine: &mut Machine, observer: Option<&mut Observer>) -> Result<(), Box<Fault>>;
}

/// Gives the driver for a pass, if the pass is of its kind, or says which option is wrong.
pub type FindDriver = fn(&Rulebook, StagePass, &Setting) -> Result<Option<Box<dyn Driver>>, String>;

/// A shift by the number of passes must stay within a word.
const MAX_FUSED: usize = 63;

/// Plans the walks, or says which option is wrong.
pub fn stages(rulebook: &Rulebook, choices: &[PassChoice], drivers: &[FindDriver]) -> Result<Vec<Stage>, String> {
    let mut stages: Vec<Stage> = Vec::new();
    for choice in choices {
        let mut members = Vec::new();
        let known = flatten(rulebook, choice.library, choice.pass, None, &[], &mut members);
        let (library, pass) = rulebook.runner_of(choice.library, choice.pass);
        let schema = rulebook.libraries[library.index()].library.schema;
        let PassDef { flag, kind, .. } = schema.passes[pass as usize];
        let for_driver = if matches!(kind, PassKind::Canonicalization(_)) { &DRIVER_OPTIONS[..] } else { &[] };
        let mut given = Vec::new();
        for (name, value) in &choice.options {
            let is_own = known.iter().any(|def| def.flag == name);
            match if is_own { None } else { selection::apply(name, value, &mut members) } {
                Some(result) => result.map_err(|why| format!("the option `{name}` of `--{flag}` {why}"))?,
                None => given.push((name.clone(), value.clone())),
            }
        }
        let (options, tuning) = checked_options(flag, &known, for_driver, &given, schema.candidates)?;
        anchors::check(&rulebook.registry, &choice.anchors)?;
        for (pass, converter) in members {
            let (kind, is_conversion) = (pass.def.kind, pass.def.kind == PassKind::Conversion);
            if !is_conversion && !pass.within.is_empty() {
                return Err(format!("`--{flag}` has `within`, so it cannot run the greedy pass `{}`", pass.name()));
            }
            let joins = |stage: &Stage| {
                is_conversion
                    && stage.kind == kind
                    && stage.converter == converter
                    && stage.within == pass.within
                    && stage.setting.sees_whole_module() == pass.def.whole_module
                    && stage.setting.anchors == choice.anchors
                    && stage.setting.options == options
                    && stage.passes.len() < MAX_FUSED
            };
            if !stages.last().is_some_and(joins) {
                let type_rules = converter.map(|name| type_rules(rulebook, name));
                let mut setting = Setting::new(&rulebook.registry, type_rules, options.clone());
                setting.anchors = choice.anchors.clone();
                let driver = driver_of(rulebook, pass, &setting, drivers)?;
                stages.push(Stage {
                    kind,
                    passes: Vec::new(),
                    tuning: tuning.clone(),
                    setting,
                    within: pass.within,
                    converter,
                    later: Vec::new(),
                    driver,
                });
            }
            stages.last_mut().expect("there is one by now").add(rulebook, pass);
        }
    }
    Ok(stages)
}

/// Tells each stage of a run which conversions are still to come.
pub fn look_ahead<'s>(stages: impl DoubleEndedIterator<Item = &'s mut Stage>) {
    let mut coming: Vec<&Stage> = Vec::new();
    for stage in stages.rev().filter(|stage| stage.kind == PassKind::Conversion) {
        let covers = |other: &&&Stage| {
            (other.within.is_empty() || other.within == stage.within)
                && stage.setting.anchors.starts_with(&other.setting.anchors)
        };
        stage.later = coming.iter().filter(covers).flat_map(|other| &other.passes).map(|pass| pass.def).collect();
        coming.push(stage);
    }
}

impl Stage {
    /// Whether the op is illegal in a pass after the one at this position, which must then convert it or refuse it.
    pub(super) fn leaves_for_later(&self, position: u32, name: &[u8]) -> bool {
        let own = self.passes[position as usize + 1..].iter().map(|pass| pass.def);
        own.chain(self.later.iter().copied()).any(|pass| is_illegal(pass, name))
    }

    /// The flags of its passes.
    pub fn name(&self) -> String {
        self.passes.iter().map(StagePass::name).collect::<Vec<_>>().join(" ")
    }

    #[inline]
    pub fn op(&self, context: &Context, kind: OpKind) -> OpStatus {
        self.setting.op(context, kind)
    }

    /// Whether it may add many ops.
    pub fn builds(&self) -> bool {
        self.kind != PassKind::Deduplication
    }

    /// False if the stage has nothing to do in a body.
    pub fn may_change(&self, context: &Context, body: &Body) -> bool {
        let has_work = |op| {
            let status = self.setting.op_without_folding(context, body.kind(op));
            status.has_rules | status.illegal != 0 && body.block_of(op).is_some()
        };
        !matches!(self.kind, PassKind::Greedy | PassKind::Conversion | PassKind::Walk) || body.all_ops().any(has_work)
    }

    /// Whether the op is in a place that the stage works on.
    #[inline]
    pub fn reaches(&self, machine: &mut Machine, mut op: Op) -> bool {
        while !self.within.is_empty() && op.is_some() {
            op = machine.ir.parent(op);
            let def = machine.context.op_def(machine.ir.body.kind(op));
            if def.is_some_and(|def| self.within.contains(&def.name)) {
                return true;
            }
        }
        self.within.is_empty()
    }

    fn add(&mut self, rulebook: &Rulebook, pass: StagePass) {
        self.setting.add_pass(rulebook, &rulebook.libraries[pass.library.index()], pass.def);
        self.passes.push(pass);
    }
}

fn driver_of(
    rulebook: &Rulebook,
    pass: StagePass,
    setting: &Setting,
    drivers: &[FindDriver],
) -> Result<Option<Box<dyn Driver>>, String> {
    let driver = drivers.iter().find_map(|find| find(rulebook, pass, setting).transpose()).transpose()?;
    if driver.is_none() && matches!(pass.def.kind, PassKind::Saturation(_)) {
        return Err(format!("`{}` needs a patternc that was built with the cargo feature `saturate`", pass.name()));
    }
    Ok(driver)
}

/// Lists the passes that one runs, each with its converter, and returns the options that any of them has.
fn flatten(
    rulebook: &Rulebook,
    library: LibraryId,
    index: u32,
    imposed: Option<&'static str>,
    within: &'static [&'static str],
    members: &mut Vec<(StagePass, Option<&'static str>)>,
) -> Vec<&'static OptionDef> {
    let (library, index) = rulebook.runner_of(library, index);
    let schema = rulebook.libraries[library.index()].library.schema;
    let def = &schema.passes[index as usize];
    let own = def.converter.map(|converter| schema.converters[converter as usize].name);
    let mut options: Vec<_> = def.options.iter().map(|&option| &schema.options[option as usize]).collect();
    let within = if def.within.is_empty() { within } else { def.within };
    for &pass in def.kind.members() {
        options.extend(flatten(rulebook, library, pass, imposed.or(own), within, members));
    }
    if !matches!(def.kind, PassKind::Pipeline(_)) {
        members.push((StagePass { library, index, def, within }, own.and(imposed.or(own))));
    }
    options
}

/// A pass's own option hides one of the driver's with the same flag.
fn checked_options(
    flag: &str,
    known: &[&'static OptionDef],
    for_driver: &[[&'static str; 3]],
    given: &[(String, String)],
    rules: Table<CandidateDef>,
) -> Result<(BTreeMap<&'static str, String>, Tuning), String> {
    let (mut options, mut tuning) = (BTreeMap::new(), Tuning::DEFAULT);
    for (name, value) in given {
        let Some(def) = known.iter().find(|def| def.flag == name) else {
            if for_driver.iter().any(|option| option[0] == name) {
                tuning.set(name, value, rules).map_err(|why| format!("the option `{name}` of `--{flag}` {why}"))?;
                continue;
            }
            let near = nearest(name, known.iter().map(|def| def.flag).chain(for_driver.iter().map(|option| option[0])))
                .map_or(String::new(), |near| format!("; did you mean `{near}`?"));
            return Err(format!("`--{flag}` has no option `{name}`{near}"));
        };
        let value = checked_value(def, value)
            .map_err(|expected| format!("the option `{name}` of `--{flag}` is {expected}, not `{value}`"))?;
        if value == def.default {
            options.remove(def.flag)
        } else {
            options.insert(def.flag, value)
        };
    }
    Ok((options, tuning))
}

/// The value in its usual spelling, or else what it should have been.
fn checked_value(def: &OptionDef, value: &str) -> Result<String, String> {
    match (def.kind, def.values) {
        (ParameterKind::Bool, _) => Ok(truth(value).ok_or("`true` or `false`")?.to_string()),
        (ParameterKind::Int, _) => match value.parse::<i64>().map_err(|_| "a number")? {
            number if number < def.least => Err(format!("at least {}", def.least)),
            number if number > def.most => Err(format!("at most {}", def.most)),
            number => Ok(number.to_string()),
        },
        (_, values) if values.is_empty() || values.contains(&value) || value == def.default => Ok(value.to_owned()),
        (_, [others @ .., last]) if !others.is_empty() => Err(format!("`{}` or `{last}`", others.join("`, `"))),
        (_, only) => Err(format!("`{}`", only.concat())),
    }
}

/// A converter's rules and then its base's. What a user's file adds comes first, whichever library runs the pass.
fn type_rules(rulebook: &Rulebook, name: &'static str) -> Vec<TypeRule> {
    let (mut rules, mut seen, mut next) = (Vec::new(), Vec::new(), Some(name));
    while let Some(name) = next.take().filter(|name| !seen.contains(name)) {
        seen.push(name);
        let schemas = LibraryId::all().zip(rulebook.schemas());
        let converters: Vec<_> = schemas
            .filter_map(|(library, schema)| {
                Some((library, schema.converters.iter().find(|converter| converter.name == name)?))
            })
            .collect();
        for (position, &(library, converter)) in converters.iter().enumerate().rev() {
            let (linked, taken) = (&rulebook.libraries[library.index()], converter.rules.iter());
            rules.extend(taken.filter(|rule| rule.own || position == 0).map(|rule| TypeRule::new(linked, rule)));
            next = next.or(converter.base);
        }
    }
    rules
}
