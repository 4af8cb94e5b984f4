//! Shares a module's bodies among the threads.

use std::sync::{Mutex, PoisonError};

use patternc_ir::in_order::map_in_order;
use patternc_ir::{Body, Context, Module};

/// `work` is given its thread's `state`, a body, and that body's index unless it is the root. The results are in the
/// order of the units, and the root's is last.
pub fn on_each_body<'c, S, T: Send>(
    module: &'c mut Module,
    state: impl Fn(&'c Context) -> S + Sync,
    work: impl Fn(&mut S, &mut Body, Option<usize>) -> T + Sync,
) -> Vec<T> {
    let Module { context, root, units, .. } = module;
    let (context, unit_count) = (&*context, units.len());
    let sizes: Vec<usize> = units.iter().chain([&*root]).map(Body::op_count).collect();
    let bodies: Vec<Mutex<&mut Body>> = units.iter_mut().chain([root]).map(Mutex::new).collect();
    let piece = |state: &mut S, index: usize| {
        let mut body = bodies[index].lock().unwrap_or_else(PoisonError::into_inner);
        work(state, &mut body, (index < unit_count).then_some(index))
    };
    map_in_order(sizes.into_iter(), || state(context), piece)
}
