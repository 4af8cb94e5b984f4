//! Rules that compete for one op: two between which nothing decides, and one that never wins.

use std::ops::ControlFlow::{Break, Continue};

use super::attempt::{Applied, Extent};
use super::machine::{Flow, Mode, PassRules, SymbolicMachine, search};
use super::natives::shared_width;
use super::show::PatternWriter;
use super::symbols::ROOT;
use super::{OperandOrder, Pass, Rule, listed};
use patternc_schema::Traits;
use patternc_schema::diagnostic::{Code, Diagnostic};
use patternc_schema::natives::Native;
use patternc_schema::plan::{Path, Question, Test};
use patternc_schema::program::Expr;

/// A family of rules may overlap in every pair, and a few pairs say all that there is to say.
const MAX_FAULTS: usize = 50;

pub fn faults(setting: PassRules, pass: &Pass) -> Vec<Diagnostic> {
    let mut faults = Vec::new();
    for (position, rule) in pass.rules.iter().enumerate() {
        let is_rival =
            |other: &Rule| other.root == rule.root && (setting.is_own(rule.span) || setting.is_own(other.span));
        let rivals = || pass.rules[..position].iter().enumerate().filter(|entry| is_rival(entry.1));
        let mut peers = rivals().filter(|entry| entry.1.benefit == rule.benefit && !pass.is_ordered);
        let overlap = peers.find_map(|(earlier, first)| overlap(setting, &pass.rules[..earlier], first, rule));
        // A rule may take the place of one that is built in.
        faults.extend(overlap.or_else(|| {
            shadowed(setting, pass, rule, rivals().map(|entry| entry.1)).filter(|_| setting.is_own(rule.span))
        }));
        if faults.len() == MAX_FAULTS {
            break;
        }
    }
    faults
}

/// Rules that start from an interface or from any op, and have the same pattern.
pub fn open_faults(setting: PassRules, pass: &Pass) -> Vec<Diagnostic> {
    let rules: Vec<&Rule> =
        pass.open_rules.iter().filter(|rule| !pass.is_ordered && !has_guard(setting, rule)).collect();
    let covers = |general: &Rule, special: &Rule| covering(setting, &[general], special, Extent::Pattern).is_some();
    let faults = rules.iter().enumerate().filter_map(|(position, &second)| {
        let is_rival = |first: &Rule| {
            first.benefit == second.benefit && (setting.is_own(first.span) || setting.is_own(second.span))
        };
        let first = rules[..position].iter().find(|&&it| is_rival(it) && covers(it, second) && covers(second, it))?;
        Some(overlap_fault(setting, first, second, "the same ops"))
    });
    faults.take(MAX_FAULTS).collect()
}

fn shadowed<'a>(
    setting: PassRules,
    pass: &Pass,
    rule: &Rule,
    earlier: impl Iterator<Item = &'a Rule>,
) -> Option<Diagnostic> {
    let earlier: Vec<&Rule> = earlier.filter(|other| may_cover(other, rule)).collect();
    let winners = covering(setting, &earlier, rule, Extent::Whole)?;
    let names = listed(winners.iter().map(|winner| &*winner.name));
    let verb = if winners.len() == 1 { "takes" } else { "take" };
    let message = format!("`{}` can never fire: {names} {verb} every op that it matches", rule.name);
    let mut fault = Diagnostic::new(Code::Shadowed, rule.span, message);
    for winner in &winners {
        let why = if winner.benefit > rule.benefit {
            format!("its benefit is {}", winner.benefit)
        } else {
            "it comes first".to_owned()
        };
        fault.related(winner.span, format!("this is tried before it, as {why}"));
    }
    let benefit = winners.iter().map(|winner| winner.benefit).max()?;
    fault.help(match pass.is_ordered && benefit == rule.benefit {
        true => format!("move `{}` up, or remove it", rule.name),
        false => format!("give `{}` `let benefit = {};`, or remove it", rule.name, benefit.saturating_add(1)),
    });
    fault.rules = winners.iter().copied().chain([rule]).map(|rule| rule.name.clone()).collect();
    Some(fault)
}

/// Those of `rules` that between them take every op that `rule` takes, if they do.
fn covering<'a>(setting: PassRules, rules: &[&'a Rule], rule: &Rule, extent: Extent) -> Option<Vec<&'a Rule>> {
    let mut winners: Vec<&Rule> = Vec::new();
    rules.first()?;
    let end = search(setting, |machine| {
        machine.impose(ROOT, &rule.orders[0].tests)?;
        machine.run_rule(ROOT, rule, &rule.orders[0], extent)?;
        for &other in rules {
            machine.is_in_doubt = false;
            if machine.attempt(ROOT, other, extent)?.is_some() && !machine.is_in_doubt {
                winners.extend(Some(other).filter(|_| !winners.iter().any(|winner| std::ptr::eq(*winner, other))));
                return Ok(Continue(()));
            }
        }
        Ok(Break(()))
    });
    end?.continue_value()?;
    Some(winners).filter(|winners| !winners.is_empty())
}

/// A quick test that all of one rule's structure is also in the other's.
fn may_cover(general: &Rule, special: &Rule) -> bool {
    let is_implied = |test: &Test| {
        special.orders[0].tests.iter().any(|other| match (&test.question, &other.question) {
            (Question::Same(..), Question::Same(..)) => true,
            (Question::Op(_) | Question::Constant(_), Question::Same(..)) => false,
            _ => test == other,
        })
    };
    // What is known of one of two values that are the same holds for both.
    let has_repeats = special.orders[0].tests.iter().any(|test| matches!(test.question, Question::Same(..)));
    let is_somewhere = |test: &Test| {
        special.orders[0].tests.iter().any(|other| match (&test.question, &other.question) {
            (Question::Op(_), Question::Op(_)) | (Question::Constant(_), Question::Constant(_)) => {
                test.answer == other.answer
            }
            (question, _) => matches!(question, Question::Same(..)),
        })
    };
    general.orders.iter().any(|order| {
        order.tests.iter().all(is_implied)
            || (has_repeats && order.tests.iter().all(is_somewhere) && can_meet(order, &special.orders[0]))
    })
}

fn overlap(setting: PassRules, earlier: &[Rule], first: &Rule, second: &Rule) -> Option<Diagnostic> {
    let is_worth_trying = |(i, order): &(usize, &OperandOrder)| {
        let have_floats = || has_float(setting, first) && has_float(setting, second);
        can_meet(&first.orders[0], order) && !(*i > 0 && (are_crossed(&first.orders[0], order) || have_floats()))
    };
    let mut orders = second.orders.iter().enumerate().filter(is_worth_trying).collect::<Vec<_>>();
    if orders.is_empty() || has_guard(setting, first) || has_guard(setting, second) {
        return None;
    }
    let covers = |general, special| {
        may_cover(general, special) && covering(setting, &[general], special, Extent::Pattern).is_some()
    };
    let are_alike = covers(first, second);
    if are_alike != covers(second, first) {
        return None;
    }
    // The order that adds least to the first pattern gives the plainest example.
    orders.sort_by_key(|(_, order)| order.tests.iter().filter(|test| !first.orders[0].tests.contains(test)).count());
    let example = orders.into_iter().find_map(|(_, order)| {
        let end = search(setting, |machine| {
            machine.impose(ROOT, &first.orders[0].tests)?;
            machine.impose(ROOT, &order.tests)?;
            let a = machine.run_rule(ROOT, first, &first.orders[0], Extent::Whole)?;
            let b = machine.run_rule(ROOT, second, order, Extent::Whole)?;
            machine.input_ops(ROOT)?;
            if machine.is_in_doubt || (!are_alike && is_harmless(machine, &a, &b)) || is_taken(machine, earlier)? {
                return Ok(Break(None));
            }
            Ok(Break(Some(PatternWriter::new(&mut machine.symbols).example(ROOT))))
        });
        end?.break_value()?
    })?;
    Some(overlap_fault(setting, first, second, &format!("`{example}`")))
}

fn overlap_fault(setting: PassRules, first: &Rule, second: &Rule, example: &str) -> Diagnostic {
    let (here, there) = if (setting.is_own(second.span), second.span) > (setting.is_own(first.span), first.span) {
        (second, first)
    } else {
        (first, second)
    };
    let message = format!("`{}` and `{}` both match {example}, and neither is more specific", there.name, here.name);
    let mut fault = Diagnostic::new(Code::Overlap, here.span, message);
    fault.related(there.span, format!("this too has the benefit {}", there.benefit)).help(format!(
        "give the one that should win `let benefit = {};`, or let source order decide with `let ordered = true;` in a `Pass`",
        here.benefit.saturating_add(1)
    ));
    fault.rules = vec![there.name.clone(), here.name.clone()];
    fault
}

/// Whether a rule that is tried earlier settles the matter.
fn is_taken(machine: &mut SymbolicMachine, earlier: &[Rule]) -> Flow<bool> {
    Ok(machine.in_mode(Mode::Plainest, |machine| machine.attempt_all(ROOT, earlier))?.is_some())
}

/// It does not matter which of two rules fires if they give the same, or if each only removes the op.
fn is_harmless(machine: &mut SymbolicMachine, a: &Applied, b: &Applied) -> bool {
    let symbols = &mut machine.symbols;
    let is_constant = |op: usize| symbols.schema.ops[symbols.built[op].kind as usize].traits.has(Traits::CONSTANT);
    let only_remove = a.built.clone().chain(b.built.clone()).all(is_constant);
    let mut pattern = PatternWriter::new(symbols);
    let [a, b] = [a, b].map(|applied| applied.replacement.map(|values| pattern.value(values, 6)).unwrap_or_default());
    let is_number = |text: &str| text.starts_with("[(const ") && !text.contains("_)");
    (a == b && a.len() > 2) || (only_remove && !(is_number(&a) && is_number(&b)))
}

/// Whether the rule's own body may decline, which is the author's way of telling it from its rivals.
fn has_guard(setting: PassRules, rule: &Rule) -> bool {
    let order = &rule.orders[0];
    let body = match &setting.program.functions[order.function as usize].body {
        Expr::Sequence(steps) => steps.get(order.pattern_steps..).unwrap_or_default(),
        body => std::slice::from_ref(body),
    };
    let has = |test: fn(&Expr) -> bool| body.iter().any(|step| step.has(test));
    let may_fail = has(|expr| matches!(expr, Expr::Fail(_)));
    // A rule that keeps its op declines if it has changed nothing.
    let keeps = has(|expr| matches!(expr, Expr::Native(Native::Keep, _)));
    let branches = has(|expr| matches!(expr, Expr::If(_) | Expr::While(_) | Expr::Foreach { .. } | Expr::Call(..)));
    may_fail || (keeps && branches)
}

/// The tests for floats are steps of the pattern, which [`are_crossed`] does not see.
fn has_float(setting: PassRules, rule: &Rule) -> bool {
    let body = &setting.program.functions[rule.orders[0].function as usize].body;
    body.has(|expr| matches!(expr, Expr::Native(Native::IsFloatLiteral, _)))
}

/// A quick test that two patterns do not ask for different things in one place. In one bit 1 is also -1, but nobody
/// who writes a rule for each means that.
fn can_meet(a: &OperandOrder, b: &OperandOrder) -> bool {
    let repeats = || {
        a.tests.iter().chain(&b.tests).filter_map(|test| match &test.question {
            Question::Same(first, second) => Some([first, second]),
            _ => None,
        })
    };
    // Two places are one if repeated names, in either pattern, link them directly or by way of a third.
    let is_one = |here: &Path, there: &Path| {
        let with = |place| repeats().filter(move |pair| pair.contains(&place)).flatten();
        here == there || with(here).any(|middle| with(there).any(|other| other == middle))
    };
    let agree = |a: &Test, b: &Test| match (&a.question, &b.question) {
        (Question::Op(here), Question::Op(there)) => a.answer == b.answer || !is_one(here, there),
        (Question::Constant(here), Question::Constant(there)) => {
            a.answer == b.answer
                || !is_one(here, there)
                || shared_width(a.answer, b.answer).is_some_and(|width| width > 1)
        }
        (Question::Op(here), Question::Constant(there)) | (Question::Constant(here), Question::Op(there)) => {
            here != there
        }
        _ => true,
    };
    a.tests.iter().all(|a| b.tests.iter().all(|b| agree(a, b)))
}

/// Whether two patterns only meet by each taking the other's constant as its variable, as `x * 2` and `4 * x` do.
fn are_crossed(a: &OperandOrder, b: &OperandOrder) -> bool {
    let is_constant = |test: &&Test| matches!(test.question, Question::Constant(_));
    let have_one_structure =
        [(a, b), (b, a)].iter().all(|(a, b)| a.tests.iter().all(|test| is_constant(&test) || b.tests.contains(test)));
    let has_own_constant = |a: &OperandOrder, b: &OperandOrder| {
        a.tests.iter().filter(is_constant).any(|test| b.tests.iter().all(|other| other.question != test.question))
    };
    have_one_structure && has_own_constant(a, b) && has_own_constant(b, a)
}
