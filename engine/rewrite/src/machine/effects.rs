//! What running an op does beside giving its results.

use patternc_ir::{Op, TermKind};
use patternc_schema::Traits;

use super::Machine;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OpEffect {
    /// It may still trap.
    Nothing,
    Reads,
    Allocates,
    /// Those of the ops inside it.
    Inner,
    /// Anything. So has an op that nobody declared.
    Unknown,
}

impl Machine<'_> {
    #[inline(always)]
    pub fn effect(&mut self, op: Op) -> OpEffect {
        if self.registry.op(self.ir.body.kind(op)).is_some_and(|info| info.is_always_pure) {
            OpEffect::Nothing
        } else {
            self.any_effect(op)
        }
    }

    fn any_effect(&mut self, op: Op) -> OpEffect {
        let Some(info) = self.registry.op(self.ir.body.kind(op)) else { return OpEffect::Unknown };
        let traits = info.traits;
        let effect = if traits.has(Traits::ON_BUFFERS) && !self.has_buffer(op) {
            if info.def.regions.is_empty() { OpEffect::Nothing } else { OpEffect::Inner }
        } else if traits.has(Traits::WRITES) || traits.has(Traits::SYMBOL) {
            return OpEffect::Unknown;
        } else if traits.has(Traits::ALLOCATES) {
            OpEffect::Allocates
        } else if traits.has(Traits::READS) {
            OpEffect::Reads
        } else if traits.has(Traits::PURE) {
            OpEffect::Nothing
        } else if traits.has(Traits::TRANSPARENT) {
            OpEffect::Inner
        } else {
            return OpEffect::Unknown;
        };
        let is_volatile = info.def.volatile.is_some_and(|test| {
            self.begin();
            !matches!(self.call(info.library, test, &[op.word()]), Ok(0))
        });
        if is_volatile { OpEffect::Unknown } else { effect }
    }

    fn has_buffer(&self, op: Op) -> bool {
        let mut kinds =
            self.ir.body.operands(op).iter().map(|&operand| self.context.kind(self.ir.body.type_of(operand)));
        kinds.any(|kind| kind == TermKind::MEMREF || kind == TermKind::UNRANKED_MEMREF)
    }
}
