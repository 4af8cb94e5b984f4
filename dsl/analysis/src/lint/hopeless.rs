//! Steps of a rule that cannot succeed: a position outside its type, a wrong pointee, types that cannot agree.

use std::ops::ControlFlow;

use super::Rule;
use super::attempt::Extent;
use super::machine::{Interruption, Mode, PassRules, SymbolicMachine, search};
use super::symbols::ROOT;
use patternc_schema::diagnostic::{Code, Diagnostic};

pub fn faults(setting: PassRules, rule: &Rule) -> Vec<Diagnostic> {
    let order = &rule.orders[0];
    let mut machine = SymbolicMachine::new(setting, Mode::Merging);
    machine.goes_on = true;
    _ = machine.impose(ROOT, &order.tests).and_then(|()| machine.run_rule(ROOT, rule, order, Extent::Whole));
    let mut faults = machine.faults;
    // Under a type converter, what a type becomes is mostly unknown, and trying each would show nothing.
    if faults.is_empty() && setting.pass.converter.is_none() {
        faults.extend(fault_for_every_type(setting, rule));
    }
    if faults.is_empty() {
        faults.extend(super::ranks::fault_at_every_rank(setting, rule));
    }
    for fault in &mut faults {
        fault.rules = vec![rule.name.clone()];
    }
    faults
}

/// Merging forgets that a type is one of several. This tries each, and reports a rule that applies to none.
fn fault_for_every_type(setting: PassRules, rule: &Rule) -> Option<Diagnostic> {
    let order = &rule.orders[0];
    let (mut fault, mut can_match) = (None, false);
    let end = search(setting, |machine| {
        machine.impose(ROOT, &order.tests)?;
        machine.run_rule(ROOT, rule, order, Extent::Pattern)?;
        machine.input_ops(ROOT)?;
        can_match = true;
        match machine.run_rule(ROOT, rule, order, Extent::Whole) {
            // Where the types could have agreed, this run only took the branch in which they do not.
            Err(Interruption::Fail(_)) if !machine.has_just_forked => {
                _ = fault.get_or_insert(machine.faults.pop().ok_or(Interruption::Impossible)?)
            }
            end => return end.map(|_| ControlFlow::Break(())),
        }
        Ok(ControlFlow::Continue(()))
    });
    end?.continue_value()?;
    if can_match {
        return fault;
    }
    let mut fault = Diagnostic::new(Code::TypeMismatch, rule.span, format!("no valid op matches `{}`", rule.name));
    fault.help("look for a name that stands for values of two types, or a constant that does not fit its type");
    Some(fault)
}
