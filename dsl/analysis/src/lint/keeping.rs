//! A rule of a greedy pass that builds something and keeps its op, with nothing to tell that it has been there.

use std::ops::ControlFlow::Break;

use patternc_schema::diagnostic::{Code, Diagnostic};
use patternc_schema::natives::Native;
use patternc_schema::program::Expr;

use super::attempt::Extent;
use super::machine::{Mode, PassRules, search};
use super::symbols::ROOT;
use super::{Pass, Rule};

pub fn fault(setting: PassRules, pass: &Pass, rule: &Rule) -> Option<Diagnostic> {
    let order = &rule.orders[0];
    let body = &setting.program.functions[order.function as usize].body;
    let may_keep = body.has(|expr| matches!(expr, Expr::Native(Native::Keep, _)));
    if !may_keep || !setting.pass.kind.is_greedy() {
        return None;
    }
    let earlier = pass.rules.iter().position(|other| std::ptr::eq(other, rule)).unwrap_or(0);
    let end = search(setting, |machine| {
        machine.follows_keep = true;
        machine.impose(ROOT, &order.tests)?;
        let applied = machine.run_rule(ROOT, rule, order, Extent::Whole)?;
        let repeats = applied.replacement.is_none() && !applied.built.is_empty() && !machine.is_in_doubt;
        let rival = machine.in_mode(Mode::Plainest, |machine| machine.attempt_all(ROOT, &pass.rules[..earlier]))?;
        Ok(Break(repeats && rival.is_none() && !machine.is_in_doubt))
    });
    end?.break_value()?.then(|| {
        let message = format!("`{}` keeps its op, so a greedy pass applies it again without end", rule.name);
        let mut fault = Diagnostic::new(Code::Loop, rule.span, message);
        fault.help("put it in a `Walk`, which comes to each op once").rules = vec![rule.name.clone()];
        fault
    })
}
