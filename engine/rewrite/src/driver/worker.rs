//! Keeps the arenas small while rules add to them.

use patternc_ir::symbols::Symbols;
use patternc_ir::{Body, Op};
use patternc_schema::PassKind;

use super::Stage;
use crate::machine::Machine;
use crate::rewriter::Additions;

/// A larger body is one huge function, which must not be in memory twice.
const MAX_COPIED_OPS: usize = 20_000;
/// A model grows fifty times on its way down. Room that is never touched costs nothing, and growing copies every table.
const EXPECTED_GROWTH: usize = 128;
/// A smaller body is no model, and mapping so much room would show in its time.
const MIN_MODEL_OPS: usize = 500;
const MAX_GUESSED_OPS: usize = 1 << 18;

/// One a thread, so that what it has worked out about types serves all its units.
pub(super) struct Worker<'c> {
    machine: Machine<'c>,
    /// The arena in which a unit is rewritten. It is reused, so that only this one ever grows.
    workspace: Body,
    /// How many ops all bodies have.
    module_size: usize,
}

impl<'c> Worker<'c> {
    pub fn new(machine: Machine<'c>, module_size: usize) -> Self {
        Self { machine, workspace: Body::default(), module_size }
    }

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
        self.machine.setting = &stage.setting;
        // Rules make an arena several times larger. Grown in place, each would leave its smaller buffers behind.
        let size = body.op_count();
        let is_large = size >= MAX_COPIED_OPS || size > self.module_size / 3;
        let is_copied = stage.builds() && unit.is_some() && !is_large;
        if is_copied {
            self.workspace.copy_from(body);
        } else if is_large && matches!(stage.kind, PassKind::Conversion | PassKind::Walk) && body.room() < 3 * size {
            let guess = if size < MIN_MODEL_OPS { 0 } else { (EXPECTED_GROWTH * size).min(MAX_GUESSED_OPS) };
            body.reserve(guess.max(3 * size));
        }
        let arena = if is_copied { &mut self.workspace } else { &mut *body };
        if !is_copied {
            arena.warm();
        }
        let old_members = members(arena, unit);
        let (result, mut additions) = self.machine.work_on(arena, symbols, unit, work);
        if cfg!(debug_assertions) {
            arena.assert_linked();
        }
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
