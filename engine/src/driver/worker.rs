//! Shares a module's bodies among the threads, and keeps their arenas small while rules add to them.

use std::convert::Infallible;
use std::sync::{Mutex, PoisonError};

use super::Stage;
use crate::in_order::{Queue, in_order};
use crate::ir::{Body, Module, Op};
use crate::machine::{Additions, Machine};
use crate::symbols::Symbols;

/// A larger body is one huge function, which must not be in memory twice.
const MAX_COPIED_OPS: usize = 20_000;

/// One a thread, so that what it has worked out about types serves all its units.
pub(crate) struct Worker<'c> {
    pub machine: Machine<'c>,
    /// The arena in which a unit is rewritten. It is reused, so that only this one ever grows.
    workspace: Body,
}

/// `work` is given a body and its index, unless it is the root. The results are in the order of the units, and the
/// root's is last.
pub(crate) fn on_each_body<'c, T: Send>(
    module: &'c mut Module,
    work: impl Fn(&mut Worker<'c>, &mut Body, Option<usize>) -> T + Sync,
) -> Vec<T> {
    let Module { context, root, units, .. } = module;
    let (context, unit_count) = (&*context, units.len());
    let sizes: Vec<usize> = units.iter().chain([&*root]).map(Body::op_count).collect();
    let bodies: Vec<Mutex<&mut Body>> = units.iter_mut().chain([root]).map(Mutex::new).collect();
    let serve = |queue: &Queue<T, Infallible>| {
        let mut worker = Worker { machine: Machine::new(context), workspace: Body::default() };
        queue.serve(|index| {
            let mut body = bodies[index].lock().unwrap_or_else(PoisonError::into_inner);
            work(&mut worker, &mut body, (index < unit_count).then_some(index))
        });
    };
    let mut results = Vec::with_capacity(bodies.len());
    let Ok(()) = in_order(sizes.into_iter(), serve, |_, result| {
        results.push(result);
        Ok(())
    });
    results
}

impl<'c> Worker<'c> {
    /// Runs a stage's `work` on a body, unless it has nothing to do there.
    pub(super) fn rewrite<T: Default>(
        &mut self,
        body: &mut Body,
        symbols: &'c Symbols,
        unit: Option<usize>,
        stage: &'c Stage,
        work: impl FnOnce(&mut Machine<'c>) -> T,
    ) -> (T, Additions) {
        if !stage.may_change(self.machine.context, body) {
            return Default::default();
        }
        self.machine.stage = Some(stage);
        let old_members = members(body, unit);
        // Rules make an arena several times larger. Grown in place, each would leave its smaller buffers behind.
        let is_copied = stage.builds() && unit.is_some() && body.op_count() < MAX_COPIED_OPS;
        if is_copied {
            self.workspace.copy_from(body);
        }
        let arena = if is_copied { &mut self.workspace } else { &mut *body };
        let (result, mut additions) = self.machine.work_on(arena, symbols, unit, work);
        // An op is never changed, only replaced, so the tables hold as long as the same ops are in them.
        additions.changes_symbols = old_members != members(arena, unit);
        if is_copied {
            // Freed first, so that the new one can take its place.
            *body = Body::default();
            self.workspace.compact();
            *body = self.workspace.trimmed();
        }
        (result, additions)
    }
}

/// The ops that may be in a symbol table.
fn members(body: &Body, unit: Option<usize>) -> Vec<Op> {
    match unit {
        Some(_) => body.ops(Body::TOP).collect(),
        None => body.all_ops().filter(|&op| body.block_of(op).is_some()).collect(),
    }
}
