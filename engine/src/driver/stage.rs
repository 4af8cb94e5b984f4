//! From the passes that were asked for, to the walks that run them.

use std::collections::BTreeMap;

use patternc_schema::diagnostic::nearest;
use patternc_schema::{FunctionId, OptionDef, ParameterKind, PassDef, PassKind};

use crate::ir::{Body, Context, Op, OpKind};
use crate::machine::Machine;
use crate::registry::Registry;

/// A pass, by its library's and its own index, with the options that it was given.
#[derive(Clone, Debug)]
pub struct PassChoice {
    pub library: u32,
    pub pass: u32,
    pub options: Vec<(String, String)>,
}

/// One walk over the module: a greedy pass, or neighbouring conversions that have the same type rules and options.
pub struct Stage {
    /// That of its first pass.
    pub(crate) kind: PassKind,
    pub(crate) passes: Vec<StagePass>,
    /// Each a library and a function, in the order to try them.
    pub(crate) type_rules: Option<Vec<(u32, FunctionId)>>,
    /// The options that differ from their defaults.
    pub(crate) options: BTreeMap<&'static str, String>,
    /// If there are any, only what is inside one of these ops is rewritten.
    within: &'static [&'static str],
    converter: Option<&'static str>,
    #[cfg(feature = "saturate")]
    pub(crate) saturation: Option<crate::saturate::Setup>,
    /// By the kind of a declared op.
    ops: Vec<OpStatus>,
}

#[derive(Clone, Copy)]
pub(crate) struct StagePass {
    pub library: u32,
    pub index: u32,
    pub def: &'static PassDef,
    /// From the innermost pipeline around it that says so.
    within: &'static [&'static str],
}

/// A bit for each pass of the stage.
#[derive(Clone, Copy, Default)]
pub(crate) struct OpStatus {
    pub has_rules: u64,
    pub illegal: u64,
}

/// A shift by the number of passes must stay within a word.
const MAX_FUSED: usize = 63;

/// Plans the walks, or says which option is wrong.
pub fn stages(registry: &Registry, choices: &[PassChoice]) -> Result<Vec<Stage>, String> {
    let mut stages: Vec<Stage> = Vec::new();
    for choice in choices {
        let mut members = Vec::new();
        let known = flatten(registry, choice.library, choice.pass, None, &[], &mut members);
        let flag = registry.libraries[choice.library as usize].library.schema.passes[choice.pass as usize].flag;
        let options = checked_options(flag, &known, &choice.options)?;
        for (pass, converter) in members {
            let (kind, is_conversion) = (pass.def.kind, pass.def.kind == PassKind::Conversion);
            if !is_conversion && !pass.within.is_empty() {
                return Err(format!("`--{flag}` has `within`, so it cannot run the greedy pass `{}`", pass.name()));
            }
            if matches!(kind, PassKind::Saturation(_)) && !cfg!(feature = "saturate") {
                return Err(format!(
                    "`{}` needs a patternc that was built with the cargo feature `saturate`",
                    pass.name()
                ));
            }
            let joins = |stage: &Stage| {
                is_conversion
                    && stage.kind == kind
                    && stage.converter == converter
                    && stage.within == pass.within
                    && stage.options == options
                    && stage.passes.len() < MAX_FUSED
            };
            if !stages.last().is_some_and(joins) {
                let (type_rules, ops) =
                    (converter.map(|name| type_rules(registry, name)), vec![OpStatus::default(); registry.ops().len()]);
                stages.push(Stage {
                    kind,
                    passes: Vec::new(),
                    type_rules,
                    options: options.clone(),
                    within: pass.within,
                    converter,
                    #[cfg(feature = "saturate")]
                    saturation: saturation(registry, pass, &options)?,
                    ops,
                });
            }
            stages.last_mut().expect("there is one by now").add(registry, pass);
        }
    }
    Ok(stages)
}

impl Stage {
    /// The flags of its passes.
    pub fn name(&self) -> String {
        self.passes.iter().map(StagePass::name).collect::<Vec<_>>().join(" ")
    }

    #[inline]
    pub(crate) fn op(&self, context: &Context, kind: OpKind) -> OpStatus {
        match self.ops.get(kind.0 as usize) {
            Some(status) => *status,
            None if kind.is_undeclared() => self.undeclared_op(context.op_name(kind)),
            None => OpStatus::default(),
        }
    }

    /// Whether it may add many ops.
    pub(crate) fn builds(&self) -> bool {
        self.kind != PassKind::Deduplication
    }

    /// False if the stage has nothing to do in a body.
    pub(crate) fn may_change(&self, context: &Context, body: &Body) -> bool {
        let has_work = |op| {
            let status = self.op(context, body.kind(op));
            status.has_rules | status.illegal != 0
        };
        !matches!(self.kind, PassKind::Greedy | PassKind::Conversion) || body.all_ops().any(has_work)
    }

    /// Whether the op is in a place that the stage works on.
    #[inline]
    pub(crate) fn reaches(&self, machine: &mut Machine, mut op: Op) -> bool {
        while !self.within.is_empty() && op.is_some() {
            op = machine.parent(op);
            let def = machine.context.op_def(machine.body.kind(op));
            if def.is_some_and(|def| self.within.contains(&def.name)) {
                return true;
            }
        }
        self.within.is_empty()
    }

    #[cold]
    fn undeclared_op(&self, name: &[u8]) -> OpStatus {
        let illegal = self
            .passes
            .iter()
            .enumerate()
            .filter(|(_, pass)| is_illegal(pass.def, name))
            .map(|(bit, _)| 1 << bit)
            .sum();
        OpStatus { has_rules: 0, illegal }
    }

    fn add(&mut self, registry: &Registry, pass: StagePass) {
        let bit = 1 << self.passes.len();
        for &root in pass.def.roots {
            self.ops[registry.libraries[pass.library as usize].op_kinds[root as usize].0 as usize].has_rules |= bit;
        }
        for (status, info) in self.ops.iter_mut().zip(registry.ops()) {
            let folds = matches!(pass.def.kind, PassKind::Canonicalization(Some(_))) && info.def.meaning.is_some();
            status.has_rules |= if folds { bit } else { 0 };
            status.illegal |= if is_illegal(pass.def, info.def.name.as_bytes()) { bit } else { 0 };
        }
        self.passes.push(pass);
    }
}

impl StagePass {
    pub fn name(&self) -> String {
        if self.def.flag.is_empty() { "--rules".to_owned() } else { format!("--{}", self.def.flag) }
    }
}

#[cfg(feature = "saturate")]
fn saturation(
    registry: &Registry,
    pass: StagePass,
    given: &BTreeMap<&str, String>,
) -> Result<Option<crate::saturate::Setup>, String> {
    let PassKind::Saturation(def) = pass.def.kind else { return Ok(None) };
    let [nodes, iterations] = [def.nodes, def.iterations].map(|option| {
        let OptionDef { flag, default, .. } =
            registry.libraries[pass.library as usize].library.schema.options[option as usize];
        let limit =
            given.get(flag).map_or(default, String::as_str).parse::<u32>().ok().filter(|&limit| limit <= 1 << 30);
        limit.ok_or_else(|| format!("the option `{flag}` of `{}` is between 0 and {}", pass.name(), 1 << 30))
    });
    Ok(Some(crate::saturate::Setup::new(registry, pass.library, def, nodes?, iterations?)))
}

fn is_illegal(pass: &PassDef, op: &[u8]) -> bool {
    let names = |entry: &&str| match op.strip_prefix(entry.as_bytes()) {
        Some([]) => true,
        Some([b'.', ..]) => !entry.contains('.'),
        _ => false,
    };
    pass.illegal.iter().any(names)
}

/// Lists the passes that one runs, each with its converter, and returns the options that any of them has.
fn flatten(
    registry: &Registry,
    library: u32,
    index: u32,
    imposed: Option<&'static str>,
    within: &'static [&'static str],
    members: &mut Vec<(StagePass, Option<&'static str>)>,
) -> Vec<&'static OptionDef> {
    let schema = registry.libraries[library as usize].library.schema;
    let def = &schema.passes[index as usize];
    let own = def.converter.map(|converter| schema.converters[converter as usize].name);
    let mut options: Vec<_> = def.options.iter().map(|&option| &schema.options[option as usize]).collect();
    let within = if def.within.is_empty() { within } else { def.within };
    for &pass in def.kind.members() {
        options.extend(flatten(registry, library, pass, imposed.or(own), within, members));
    }
    if !matches!(def.kind, PassKind::Pipeline(_)) {
        members.push((StagePass { library, index, def, within }, own.and(imposed.or(own))));
    }
    options
}

fn checked_options(
    flag: &str,
    known: &[&'static OptionDef],
    given: &[(String, String)],
) -> Result<BTreeMap<&'static str, String>, String> {
    let mut options = BTreeMap::new();
    for (name, value) in given {
        let Some(def) = known.iter().find(|def| def.flag == name) else {
            let near = nearest(name, known.iter().map(|def| def.flag))
                .map_or(String::new(), |near| format!("; did you mean `{near}`?"));
            return Err(format!("`--{flag}` has no option `{name}`{near}"));
        };
        let value = match (def.kind, value.as_str()) {
            (ParameterKind::Bool, "" | "1" | "true") => "true".to_owned(),
            (ParameterKind::Bool, "0" | "false") => "false".to_owned(),
            (ParameterKind::Bool, _) => {
                return Err(format!("the option `{name}` of `--{flag}` is `true` or `false`, not `{value}`"));
            }
            (ParameterKind::Int, _) => value
                .parse::<i64>()
                .map_err(|_| format!("the option `{name}` of `--{flag}` is a number, not `{value}`"))?
                .to_string(),
            _ => value.clone(),
        };
        if value == def.default {
            options.remove(def.flag)
        } else {
            options.insert(def.flag, value)
        };
    }
    Ok(options)
}

/// A converter's rules and then its base's. What a user's file adds comes first, whichever library runs the pass.
fn type_rules(registry: &Registry, name: &'static str) -> Vec<(u32, FunctionId)> {
    let (mut rules, mut seen, mut next) = (Vec::new(), Vec::new(), Some(name));
    while let Some(name) = next.take().filter(|name| !seen.contains(name)) {
        seen.push(name);
        let schemas = (0..).zip(registry.schemas());
        let converters: Vec<_> = schemas
            .filter_map(|(library, schema)| {
                Some((library, schema.converters.iter().find(|converter| converter.name == name)?))
            })
            .collect();
        for (position, &(library, converter)) in converters.iter().enumerate().rev() {
            rules.extend(
                converter.rules.iter().filter(|rule| rule.own || position == 0).map(|rule| (library, rule.function)),
            );
            next = next.or(converter.base);
        }
    }
    rules
}
