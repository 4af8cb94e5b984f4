//! Finds the mistakes that take more than types to see, by running the typed program on ops that are not known.
//!
//! `symbols` to `attempt` are that interpreter, and the rest are the lints. They report only what is certain: where a
//! run meets something that it cannot follow, they say nothing.

mod attempt;
mod declarations;
mod dropped;
mod hopeless;
mod illegal;
mod keeping;
mod loops;
mod machine;
mod natives;
mod operations;
mod priority;
mod ranks;
mod regions;
mod show;
mod symbols;

use machine::PassRules;
use patternc_schema::PassKind;
use patternc_schema::diagnostic::{Code, Diagnostic};
use patternc_schema::outline::{OperandOrder, Pass, Rule};
use patternc_schema::program::Program;
use patternc_schema::source::Sources;

/// Rules that are built in are not looked into, but count as rivals of the others.
pub fn lint(program: &Program, sources: &Sources, diagnostics: &mut Vec<Diagnostic>) {
    let errors = || diagnostics.iter().filter(|fault| fault.is_error());
    // A faulty function is passed over, but a faulty declaration may be anything.
    if errors().any(|fault| fault.rules.is_empty() && matches!(fault.code, Code::Declaration | Code::Syntax)) {
        return;
    }
    let has_all_rules = errors().next().is_none();
    for (def, pass) in program.schema.passes.iter().zip(&program.outline.passes) {
        let setting = PassRules { program, sources, pass: def };
        for rule in pass.rules.iter().filter(|rule| setting.is_own(rule.span)) {
            diagnostics.extend(hopeless::faults(setting, rule));
            diagnostics.extend(dropped::faults(setting, rule));
        }
        for rule in pass.open_rules.iter().filter(|rule| setting.is_own(rule.span)) {
            diagnostics.extend(hopeless::faults(setting, rule));
        }
        for rule in pass.rules.iter().chain(&pass.open_rules).filter(|rule| setting.is_own(rule.span)) {
            diagnostics.extend(keeping::fault(setting, pass, rule));
        }
        diagnostics.extend(priority::open_faults(setting, pass));
        // An e-graph applies every rule, and keeps both sides.
        let has_order = !matches!(def.kind, PassKind::Saturation(_));
        if has_order && pass.rules.iter().any(|rule| setting.is_own(rule.span)) {
            diagnostics.extend(priority::faults(setting, pass));
            // A walk never comes to what its rules build.
            if def.kind != PassKind::Walk {
                diagnostics.extend(loops::faults(setting, pass));
            }
        }
        if setting.is_own(pass.span) && has_all_rules {
            diagnostics.extend(illegal::faults(setting, pass));
        }
    }
}

/// `` `a` ``, `` `a` and `b` ``, `` `a`, `b` and `c` ``.
fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let names: Vec<String> = names.into_iter().map(|name| format!("`{name}`")).collect();
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}
