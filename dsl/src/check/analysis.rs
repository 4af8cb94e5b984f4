//! Finds the functions that recurse, and those whose results are worth remembering.

use crate::program::{Expr, Function, Memo};
use crate::types::Ty;

/// The most arguments that a remembered call can have.
const MAX_MEMO_ARGUMENTS: usize = 3;

/// The natives through which a function of types and numbers alone could reach the IR.
const REACH_THE_IR: [&str; 7] =
    ["lookup", "enclosing_module", "fresh_symbol", "function_entry", "module_start", "module_end", "new_region"];

pub(super) fn mark_functions(functions: &mut [Function], types: &[(Vec<Ty>, Ty)]) {
    let facts: Vec<Facts> = functions.iter().map(Facts::of).collect();
    let mut visits = vec![Visit::New; functions.len()];
    for function in 0..functions.len() {
        mark_recursion(function, &facts, &mut visits, functions);
    }
    let mut is_pure: Vec<bool> = facts.iter().map(|facts| facts.is_pure).collect();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (function, facts) in facts.iter().enumerate() {
            if is_pure[function] && facts.callees.iter().any(|&callee| !is_pure[callee]) {
                (is_pure[function], changed) = (false, true);
            }
        }
    }
    for (i, (parameters, result)) in types.iter().enumerate() {
        if is_pure[i]
            && facts[i].is_costly
            && parameters.len() <= MAX_MEMO_ARGUMENTS
            && parameters.iter().all(Ty::is_interned)
        {
            functions[i].memo = match result {
                Ty::List(item) if item.is_interned() => Some(Memo::List),
                result => result.is_interned().then_some(Memo::Word),
            };
        }
    }
}

struct Facts {
    callees: Vec<usize>,
    /// Leaving aside its callees.
    is_pure: bool,
    /// It does more than a lookup in a table would.
    is_costly: bool,
}

impl Facts {
    fn of(function: &Function) -> Self {
        let mut facts = Self { callees: Vec::new(), is_pure: true, is_costly: false };
        function.body.walk(&mut |expr| match expr {
            Expr::Call(callee, ..) => facts.callees.push(*callee as usize),
            Expr::Build(..) | Expr::Extern(..) => facts.is_pure = false,
            Expr::Native(name, _) if REACH_THE_IR.contains(name) => facts.is_pure = false,
            Expr::Foreach { .. } | Expr::While(_) | Expr::Native("term" | "freeze" | "position", _) => {
                facts.is_costly = true
            }
            _ => {}
        });
        facts.is_costly |= facts.callees.len() > 1;
        facts
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    New,
    Open,
    Done,
}

/// Every cycle of calls has an edge back to a function that is still open, so marking those bounds all recursion.
fn mark_recursion(function: usize, facts: &[Facts], visits: &mut [Visit], functions: &mut [Function]) {
    match visits[function] {
        Visit::Done => {}
        Visit::Open => functions[function].is_recursive = true,
        Visit::New => {
            visits[function] = Visit::Open;
            facts[function].callees.iter().for_each(|&callee| mark_recursion(callee, facts, visits, functions));
            visits[function] = Visit::Done;
        }
    }
}
