//! Rules that never stop. The driver is played through on made-up ops, so a loop is only reported with an input that
//! runs into it, whatever the other rules of the pass do on the way.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::ops::ControlFlow::Break;

use super::attempt::{Applied, Extent};
use super::machine::{Flow, Interruption, Mode, PassRules, SymbolicMachine, search};
use super::show::PatternWriter;
use super::symbols::{ROOT, Symbol, SymbolId, UNSET};
use super::{OperandOrder, Pass, Rule};
use patternc_schema::diagnostic::{Code, Diagnostic};
use patternc_schema::{PassKind, Traits};

/// A chain of rewrites is a loop once its end has come round three times, over at least this many steps. Each step is
/// compared by its rule and by the op with its constants and types, so a rule that counts down does not come round.
const MIN_REPEATED: usize = 24;
const MAX_CHAIN: usize = 400;
/// How many narrower inputs are tried for one rule.
const MAX_NARROWINGS: usize = 64;
/// The most work for one pass. A thousand rules that lead to each other could otherwise take minutes.
const MAX_WORK: usize = 6_000_000;

/// The rule that fired, and the op as it was then.
type Transition = (usize, String);

/// An input, and the rules that it goes round.
type Firing = (String, Vec<usize>);

pub fn faults(setting: PassRules, pass: &Pass) -> Vec<Diagnostic> {
    let suspects = suspects(setting, pass);
    let mut cycles: Vec<BTreeSet<usize>> = Vec::new();
    let (mut faults, work) = (Vec::new(), &Cell::new(0));
    for &(position, rule) in suspects.iter().filter(|entry| setting.is_own(entry.1.span)) {
        if cycles.iter().any(|cycle| cycle.contains(&position)) {
            continue;
        }
        // Next to its own pattern, a rule is tried on inputs for which an op that it builds matches a rule too.
        let mut built = Vec::new();
        let found = try_input(setting, pass, rule, None, &mut built, work).or_else(|| {
            let next = |(op, kind): (usize, u32)| {
                let rules = suspects.iter().filter(move |entry| entry.1.root == kind);
                rules.flat_map(move |entry| entry.1.orders.iter().map(move |order| (op, entry.1, order)))
            };
            let mut narrowings = built.into_iter().enumerate().flat_map(next).take(MAX_NARROWINGS);
            narrowings.find_map(|narrowing| try_input(setting, pass, rule, Some(narrowing), &mut Vec::new(), work))
        });
        if let Some((input, cycle)) = found.filter(|found| !cycles.contains(&found.1.iter().copied().collect())) {
            cycles.push(cycle.iter().copied().collect());
            faults.push(report(setting, pass, &input, cycle));
        }
    }
    faults
}

fn report(setting: PassRules, pass: &Pass, input: &str, cycle: Vec<usize>) -> Diagnostic {
    let mut rules: Vec<&Rule> = cycle.into_iter().map(|position| &pass.rules[position]).collect();
    let first = (0..rules.len()).min_by_key(|&i| (!setting.is_own(rules[i].span), rules[i].span)).unwrap_or(0);
    rules.rotate_left(first);
    let names: Vec<String> = rules.iter().chain(&rules[..1]).map(|rule| format!("`{}`", rule.name)).collect();
    let message = match rules.len() {
        1 => format!("{} matches what it builds, so rewriting `{input}` never ends", names[0]),
        _ => format!("rewriting `{input}` never ends: {}", names.join(" -> ")),
    };
    let mut fault = Diagnostic::new(Code::Loop, rules[0].span, message);
    for pair in rules.windows(2) {
        fault.related(pair[1].span, format!("this matches what `{}` builds", pair[0].name));
    }
    fault.help(match rules.len() {
        1 => "narrow its pattern, or add a `where`, to leave out what it builds; a commutative op matches either way round",
        _ => "keep the rules of one direction, or put the others in a pass of their own",
    });
    fault.rules = rules.iter().map(|rule| rule.name.clone()).collect();
    fault
}

/// The rules from whose ops, by kind alone, the rules can come back to the op that they start from.
fn suspects<'a>(setting: PassRules, pass: &'a Pass) -> Vec<(usize, &'a Rule)> {
    let builds: Vec<_> = pass.rules.iter().map(|rule| setting.program.ops_built_by(rule.orders[0].function)).collect();
    let mut leads_to = vec![BTreeSet::new(); setting.program.schema.ops.len()];
    for (rule, kinds) in pass.rules.iter().zip(&builds) {
        leads_to[rule.root as usize].extend(kinds.iter().copied());
    }
    let comes_back = |&(position, rule): &(usize, &Rule)| {
        let (mut seen, mut pending) = (builds[position].clone(), Vec::from_iter(builds[position].iter().copied()));
        while let Some(kind) = pending.pop() {
            pending.extend(leads_to[kind as usize].iter().filter(|&&next| seen.insert(next)));
        }
        seen.contains(&rule.root)
    };
    pass.rules.iter().enumerate().filter(comes_back).collect()
}

/// Plays the driver on the plainest op that a rule takes. `built` is given the kinds of the ops that the rule builds.
fn try_input(
    setting: PassRules,
    pass: &Pass,
    rule: &Rule,
    narrowing: Option<(usize, &Rule, &OperandOrder)>,
    built: &mut Vec<u32>,
    work: &Cell<usize>,
) -> Option<Firing> {
    let mut play = |machine: &mut SymbolicMachine| {
        machine.impose(ROOT, &rule.orders[0].tests)?;
        let applied = machine.run_rule(ROOT, rule, &rule.orders[0], Extent::Whole)?;
        *built = machine.symbols.built[applied.built.clone()].iter().map(|op| op.kind).collect();
        if let Some((position, next, order)) = narrowing {
            let Some(op) = applied.built.clone().nth(position) else { return Ok(Break(None)) };
            let op = machine.symbols.add(Symbol::Built(op));
            if machine.in_mode(Mode::Merging, |machine| machine.impose(op, &order.tests)).is_err() {
                return Ok(Break(None));
            }
            machine.run_rule(op, next, order, Extent::Pattern)?;
        }
        machine.mode = Mode::Plainest;
        let Ok(ops) = machine.input_ops(ROOT) else { return Ok(Break(None)) };
        // The driver would have rewritten the ops before the root first.
        for &op in ops.iter().rev().skip(1).filter(|_| setting.pass.kind.is_greedy()) {
            if may_fold(machine, op)? || machine.attempt_all(op, &pass.rules)?.is_some() {
                return Ok(Break(None));
            }
        }
        let cycle = rewrite(machine, pass, ROOT, &mut Vec::new())?;
        Ok(Break(cycle.map(|cycle| (PatternWriter::new(&mut machine.symbols).example(ROOT), cycle))))
    };
    let end = search(setting, |machine| {
        let end = if work.get() < MAX_WORK { play(machine) } else { Err(Interruption::Exhausted) };
        work.set(work.get() + machine.symbols.work);
        end
    });
    end?.break_value()?
}

/// Rewrites an op, then each op that this builds, and so on.
fn rewrite(
    machine: &mut SymbolicMachine,
    pass: &Pass,
    op: SymbolId,
    chain: &mut Vec<Transition>,
) -> Flow<Option<Vec<usize>>> {
    if may_fold(machine, op)? {
        return Err(Interruption::Exhausted);
    }
    let Some((rule, applied)) = machine.attempt_all(op, &pass.rules)? else { return Ok(None) };
    if machine.is_in_doubt || chain.len() == MAX_CHAIN {
        return Err(Interruption::Exhausted);
    }
    chain.push((rule, PatternWriter::new(&mut machine.symbols).example(op)));
    if let Some(period) = period(chain) {
        let rules: Vec<usize> = chain[chain.len() - period..].iter().map(|step| step.0).collect();
        // Operands that change places make two steps of one rule.
        let shortest = (1..period).find(|&length| period % length == 0 && rules[length..] == rules[..period - length]);
        return Ok(Some(rules[..shortest.unwrap_or(period)].to_vec()));
    }
    let is_greedy = machine.setting.pass.kind.is_greedy();
    let next = if is_greedy { replace(machine, op, &applied) } else { applied.built.collect() };
    for built in next {
        let built = machine.symbols.add(Symbol::Built(built));
        if let Some(cycle) = rewrite(machine, pass, built, chain)? {
            return Ok(Some(cycle));
        }
    }
    chain.pop();
    Ok(None)
}

/// Whether the pass would first try to make a constant of the op, and which one that is cannot be followed.
fn may_fold(machine: &mut SymbolicMachine, op: SymbolId) -> Flow<bool> {
    if !matches!(machine.setting.pass.kind, PassKind::Canonicalization(Some(_))) {
        return Ok(false);
    }
    let operands = machine.values(op, false);
    let operands = machine.symbols.items(operands).map_or(Vec::new(), |items| items.to_vec());
    for &operand in &operands {
        let number = machine.constant_number(operand)?;
        let is_unknown = machine.symbols.equal(number, UNSET);
        if machine.decide(is_unknown)? != Some(false) {
            return Ok(false);
        }
    }
    Ok(!operands.is_empty())
}

fn period(chain: &[Transition]) -> Option<usize> {
    (1..=chain.len() / 3).find(|&period| {
        let start = chain.len().checked_sub(MIN_REPEATED.max(3 * period));
        start.is_some_and(|start| chain[start + period..] == chain[start..chain.len() - period])
    })
}

/// Hands the op's uses to its replacement, and returns the built ops that the driver would not remove as dead.
fn replace(machine: &mut SymbolicMachine, op: SymbolId, applied: &Applied) -> Vec<usize> {
    let results = machine.values(op, true);
    let symbols = &mut machine.symbols;
    let values = |symbols: &super::symbols::SymbolGraph, word: SymbolId| {
        symbols.items(word).map_or(vec![word], |items| items.to_vec())
    };
    let (old, mut used) =
        (values(symbols, results), applied.replacement.map_or(Vec::new(), |new| values(symbols, new)));
    for user in 0..applied.built.start {
        for group in 0..symbols.built[user].operands.len() {
            let word = symbols.built[user].operands[group];
            let swap = |value: SymbolId| {
                old.iter()
                    .zip(&used)
                    .find(|pair| symbols.bare(*pair.0) == symbols.bare(value))
                    .map_or(value, |pair| *pair.1)
            };
            let swapped: Vec<SymbolId> = values(symbols, word).into_iter().map(swap).collect();
            symbols.built[user].operands[group] = match symbols.node(word) {
                Symbol::List(_) => symbols.list(swapped),
                _ => swapped.first().copied().unwrap_or(word),
            };
        }
    }
    let mut live = Vec::new();
    for built in applied.built.clone().rev() {
        let traits = symbols.schema.ops[symbols.built[built].kind as usize].traits;
        let is_used = used
            .iter()
            .any(|&value| matches!(symbols.node(symbols.bare(value)), Symbol::Result(op, ..) if *op == built));
        if is_used || !traits.has(Traits::PURE) || traits.has(Traits::TERMINATOR) {
            used.extend(symbols.built[built].operands.iter().flat_map(|&word| values(symbols, word)));
            live.insert(0, built);
        }
    }
    live
}
