//! Ops that a conversion declares illegal, and has no rule for.

use super::machine::PassRules;
use super::{Pass, listed};
use patternc_schema::diagnostic::{Code, Diagnostic};
use patternc_schema::{OpDef, Traits};

pub fn faults(setting: PassRules, pass: &Pass) -> Option<Diagnostic> {
    let (ops, def) = (setting.program.schema.ops, setting.pass);
    if def.open_rules.iter().any(|rule| rule.interface.is_none()) {
        return None;
    }
    let implementers = setting.program.schema.implementations.iter().filter_map(|given| {
        def.open_rules.iter().any(|rule| rule.interface == Some(given.interface)).then_some(&given.op)
    });
    let rewritten: Vec<&OpDef> = def.roots.iter().chain(implementers).map(|&root| &ops[root as usize]).collect();
    // The rule for an op with regions takes care of their terminators.
    let goes_with = |op: &OpDef, parent: &OpDef| {
        op.parents.contains(&parent.name) || parent.regions.iter().any(|region| region.terminator == Some(op.name))
    };
    let is_handled = |op: &OpDef| {
        rewritten
            .iter()
            .any(|other| other.name == op.name || (op.traits.has(Traits::TERMINATOR) && goes_with(op, other)))
    };
    // So it does for the terminators inside those.
    let is_handled = |op: &OpDef| {
        let is_inner =
            |parent: &OpDef| parent.traits.has(Traits::TERMINATOR) && goes_with(op, parent) && is_handled(parent);
        is_handled(op) || (op.traits.has(Traits::TERMINATOR) && ops.iter().any(is_inner))
    };
    // An op that the pass works inside stays.
    let is_illegal = |op: &OpDef| {
        def.lists_as_illegal(op)
            && !def.within.contains(&op.name)
            && !pass.foreign.iter().any(|dialect| dialect == op.dialect())
    };
    let missing: Vec<&str> = ops.iter().filter(|op| is_illegal(op) && !is_handled(op)).map(|op| op.name).collect();
    missing.first().map(|first| {
        let message = format!(
            "`--{}` must remove {}, but has no rule for {}",
            def.flag,
            listed(missing.iter().copied()),
            if missing.len() == 1 { "it" } else { "them" }
        );
        let mut warning = Diagnostic::new(Code::NoRule, pass.span, message);
        warning.help(format!("write one, or say why there is none: `def : Unsupported<{first}, \"the reason\">;`"));
        warning
    })
}
