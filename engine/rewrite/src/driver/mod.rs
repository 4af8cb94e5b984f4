//! Runs passes over a module: each unit on its own thread, then the root, then what they added is merged.

mod anchors;
mod casts;
mod conversion;
mod cycles;
mod greedy;
mod lineage;
mod merge;
mod names;
mod observe;
mod pass;
mod replay;
mod selection;
mod stage;
pub mod tidy;
mod tuning;
mod walk;
mod why_not;
mod worker;

use patternc_schema::{CandidateDef, PassKind};

pub use lineage::failed_rule;
pub use observe::{Explanation, Observation, Observer, Record, Rewrite};
pub use pass::StagePass;
pub use stage::{Driver, FindDriver, PassChoice, Stage, look_ahead, stages};
pub use tuning::{DRIVER_OPTIONS, Tuning, truth};
pub use why_not::Verdict;

use patternc_ir::fault::Fault;
use patternc_ir::symbols::Symbols;
use patternc_ir::{Body, Module, Op};

use crate::bodies::on_each_body;
use crate::machine::library::Rulebook;
use crate::machine::{Attempt, Machine};
use crate::rewriter::Additions;

/// Runs one stage. After a fault the module is partly rewritten, and fit only to be dropped.
pub fn run(rulebook: &Rulebook, module: &mut Module, stage: &Stage) -> Result<(), Vec<Fault>> {
    run_observed(rulebook, module, stage, None)
}

/// [`run`], adding what the rules do to an observation.
pub fn run_observed(
    rulebook: &Rulebook,
    module: &mut Module,
    stage: &Stage,
    observation: Option<&mut Observation>,
) -> Result<(), Vec<Fault>> {
    run_rest(rulebook, module, stage, observation, Vec::new())
}

/// `done` has the additions of each unit that has been through the stage already.
pub(crate) fn run_rest(
    rulebook: &Rulebook,
    module: &mut Module,
    stage: &Stage,
    mut observation: Option<&mut Observation>,
    mut done: Vec<Option<Additions>>,
) -> Result<(), Vec<Fault>> {
    let brief = observation
        .as_mut()
        .filter(|observation| observation.watches)
        .map(|observation| observation.brief(rulebook, &stage.passes));
    if stage.setting.sees_whole_module() {
        module.join_units();
    }
    let mut symbols = Symbols::take(module).map_err(|fault| vec![*fault])?;
    symbols.locations = std::mem::take(&mut module.locations);
    let work = |machine: &mut Machine| {
        observe::during(machine, brief.as_ref(), |machine, observer| rewrite_body(machine, stage, observer))
    };
    let size = module.units.iter().chain([&module.root]).map(Body::op_count).sum();
    let worker = |context| worker::Worker::new(Machine::new(context, rulebook), size);
    let results = on_each_body(module, worker, |worker, body, unit| match unit.and_then(|unit| done.get(unit)) {
        Some(Some(_)) => Default::default(),
        _ => worker.rewrite(body, &symbols, unit, stage, work),
    });
    module.locations = std::mem::take(&mut symbols.locations);
    let results = results.into_iter().enumerate().map(|(unit, ((faults, record), additions))| {
        if let Some((observation, record)) = observation.as_mut().zip(record) {
            observation.add(record);
        }
        (faults, done.get_mut(unit).and_then(Option::take).unwrap_or(additions))
    });
    let (faults, additions): (Vec<Vec<Fault>>, Vec<Additions>) = results.unzip();
    let mut faults: Vec<Fault> = faults.into_iter().flatten().collect();
    if !faults.is_empty() {
        faults.sort_by_key(|fault| fault.at);
        return Err(faults);
    }
    let is_stale = additions.iter().any(|additions| additions.changes_symbols || !additions.blocks.is_empty());
    merge::merge(module, &symbols, additions);
    if stage.setting.sees_whole_module() {
        module.cut_into_units();
    } else if !is_stale {
        module.symbols = Some(symbols);
    }
    Ok(())
}

/// Runs a stage on the body that the machine has been lent.
pub(crate) fn rewrite_body(machine: &mut Machine, stage: &Stage, observer: Option<&mut Observer>) -> Vec<Fault> {
    let all = |result: Result<(), Box<Fault>>| result.err().map(|fault| *fault).into_iter().collect();
    match (&stage.driver, stage.kind) {
        (Some(driver), _) => all(cycles::without(machine, |machine| driver.run(machine, observer))),
        (_, PassKind::Conversion) => conversion::run(machine, stage, observer),
        (_, PassKind::Walk) => all(walk::run(machine, stage, observer)),
        (_, PassKind::Deduplication) => {
            tidy::deduplicate(machine);
            Vec::new()
        }
        _ => all(cycles::without(machine, |machine| greedy::run(machine, stage, observer))),
    }
}

/// Tries a pass's rules on an op, and returns the one that applied. `candidates` is left with those that fit its shape.
#[inline(always)]
fn apply_first(
    machine: &mut Machine,
    mut observer: Option<&mut Observer>,
    pass: StagePass,
    tuning: &Tuning,
    op: Op,
    candidates: &mut Vec<u32>,
) -> Result<Option<&'static CandidateDef>, Box<Fault>> {
    candidates.clear();
    machine.select(pass.library, pass.index, op, candidates);
    if !pass.def.open_rules.is_empty() && machine.setting.op(machine.context, machine.ir.body.kind(op)).has_open_rules {
        // Each tests for its interface itself.
        candidates.extend(pass.def.open_rules.iter().map(|rule| rule.candidate));
        candidates.sort_unstable();
    }
    if let PassKind::Canonicalization(Some(fold)) = pass.def.kind
        && machine.may_fold(op)
    {
        candidates.insert(0, fold);
    }
    if tuning.filters_rules() {
        candidates.retain(|&candidate| tuning.allows(machine.candidate(pass.library, candidate).rule));
    }
    if let Some(observer) = &mut observer {
        observer.selected(machine, pass, op);
    }
    for &candidate in candidates.iter() {
        let rule = machine.candidate(pass.library, candidate);
        let attempt = match &mut observer {
            None => machine.attempt(pass.library, rule, op),
            Some(observer) => observer.attempt(machine, pass.library, rule, op),
        };
        match attempt {
            Attempt::Declined => {}
            Attempt::Failed => return Err(lineage::failed_rule(machine, op, rule, machine.reason()).into()),
            Attempt::Applied => return Ok(Some(rule)),
        }
    }
    Ok(None)
}

/// Every op that the stage works on, with what rules have built for the module, each before those inside it.
pub fn all_ops(machine: &Machine) -> Vec<Op> {
    let (body, mut ops) = (&machine.ir.body, Vec::with_capacity(machine.ir.body.op_count()));
    anchors::outermost_ops(machine).into_iter().for_each(|op| body.collect_nested(op, &mut ops));
    ops
}
