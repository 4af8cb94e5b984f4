//! Finds the functions that recurse, and the functions and verifiers whose results can be remembered.

use crate::types::Ty;
use patternc_schema::OpDef;
use patternc_schema::natives::{Effect, Native};
use patternc_schema::program::{Comparison, Expr, Function, Import, Memo};

/// The most arguments that a remembered call can have.
const MAX_MEMO_ARGUMENTS: usize = 3;

/// How much code a call may run through before it counts against a rule's limits. Without this, functions that each
/// call the next twice would take exponential time unseen.
const MAX_UNCOUNTED_SIZE: u32 = 10_000;
const SIZE_OF_A_STEP: u32 = 8;

/// Returns what a caller in another library would need to know of each function.
pub(super) fn mark<'a>(
    functions: &mut [Function],
    types: &[(Vec<Ty>, Ty)],
    ops: impl Iterator<Item = &'a mut OpDef>,
) -> Vec<Import> {
    let facts: Vec<Facts> = functions.iter().map(Facts::of).collect();
    let mut visits = vec![VisitState::New; functions.len()];
    for function in 0..functions.len() {
        mark_recursion(function, &facts, &mut visits, functions);
    }
    let is_pure = with_callees(&facts, |facts| facts.is_pure);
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
    let is_local = with_callees(&facts, |facts| facts.is_local);
    for op in ops {
        op.has_local_verifier = op.verify.is_none_or(|verify| is_local[verify as usize]);
        op.has_local_formulas = op.formulas_and_tests().all(|function| is_local[function as usize]);
    }
    let import = |(i, visit): (usize, VisitState)| {
        let size = if let VisitState::Done(size) = visit { size } else { 0 };
        Import { function: i as u32, is_pure: is_pure[i], is_local: is_local[i], size }
    };
    visits.into_iter().enumerate().map(import).collect()
}

/// For each function, whether something holds of it and of all that it calls.
fn with_callees(facts: &[Facts], holds: impl Fn(&Facts) -> bool) -> Vec<bool> {
    let mut result: Vec<bool> = facts.iter().map(holds).collect();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (function, facts) in facts.iter().enumerate() {
            if result[function] && facts.callees.iter().any(|&callee| !result[callee]) {
                (result[function], changed) = (false, true);
            }
        }
    }
    result
}

struct Facts {
    callees: Vec<usize>,
    /// Leaving aside its callees.
    is_pure: bool,
    is_local: bool,
    /// It does more than a lookup in a table would.
    is_costly: bool,
    /// How many expressions it has.
    size: u32,
}

impl Facts {
    fn of(function: &Function) -> Self {
        if let Some(Import { is_pure, is_local, size, .. }) = function.import {
            return Self { callees: Vec::new(), is_pure, is_local, is_costly: false, size };
        }
        let mut facts = Self { callees: Vec::new(), is_pure: true, is_local: true, is_costly: false, size: 0 };
        function.body.walk(&mut |_| facts.size += 1);
        function.body.walk(&mut |expr| match expr {
            Expr::Call(callee, ..) => facts.callees.push(*callee as usize),
            Expr::Build(..) | Expr::Extern(..) => facts.is_pure = false,
            Expr::Foreach { .. } | Expr::While(_) => facts.is_costly = true,
            Expr::Native(native, arguments) => {
                // A function of types and numbers has no IR to read, unless it finds some by its place.
                facts.is_pure &= native.effect() <= Effect::Reads;
                facts.is_costly |= matches!(native, Native::Term | Native::Freeze | Native::Position);
                facts.is_local &= is_local(*native, arguments);
            }
            _ => {}
        });
        facts.is_local &= facts.is_pure;
        facts.is_costly |= facts.callees.len() > 1;
        facts
    }
}

#[derive(Clone, Copy, PartialEq)]
enum VisitState {
    New,
    Open,
    /// With the size that it adds to its callers.
    Done(u32),
}

/// Every cycle of calls has an edge back to a function that is still open, so marking those bounds all recursion.
fn mark_recursion(function: usize, facts: &[Facts], visits: &mut [VisitState], functions: &mut [Function]) -> u32 {
    match visits[function] {
        VisitState::Done(size) => size,
        VisitState::Open => {
            functions[function].is_recursive = true;
            0
        }
        VisitState::New => {
            visits[function] = VisitState::Open;
            let callees =
                facts[function].callees.iter().map(|&callee| mark_recursion(callee, facts, visits, functions));
            let size = callees.fold(facts[function].size, u32::saturating_add);
            let is_counted = functions[function].is_recursive || size > MAX_UNCOUNTED_SIZE;
            functions[function].steps = is_counted.then_some(1 + size.min(MAX_UNCOUNTED_SIZE) / SIZE_OF_A_STEP);
            visits[function] = VisitState::Done(if is_counted { 0 } else { size });
            mark_recursion(function, facts, visits, functions)
        }
    }
}

/// Whether a native tells nothing of an op but its own types and declared attributes.
fn is_local(native: Native, arguments: &[Expr]) -> bool {
    // Which values are the same is no part of their types.
    let compares_ids = matches!(native, Native::Position | Native::EqualLists)
        && matches!(arguments.last(), Some(&Expr::Word(leaves)) if leaves == Comparison::Id as i64);
    native.effect() <= Effect::Own && !compares_ids
}
