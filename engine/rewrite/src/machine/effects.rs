//! What running an op does beside giving its results.

use patternc_ir::{Op, TermKind};
use patternc_schema::Traits;

use super::Machine;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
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
    #[inline]
    pub fn effect(&mut self, op: Op) -> Effect {
        let Some(info) = self.registry.op(self.body.kind(op)) else { return Effect::Unknown };
        let traits = info.traits;
        let effect = if traits.has(Traits::ON_BUFFERS) && !self.has_buffer(op) {
            if info.def.regions.is_empty() { Effect::Nothing } else { Effect::Inner }
        } else if traits.has(Traits::WRITES) || traits.has(Traits::SYMBOL) {
            return Effect::Unknown;
        } else if traits.has(Traits::ALLOCATES) {
            Effect::Allocates
        } else if traits.has(Traits::READS) {
            Effect::Reads
        } else if traits.has(Traits::PURE) {
            Effect::Nothing
        } else if traits.has(Traits::TRANSPARENT) {
            Effect::Inner
        } else {
            return Effect::Unknown;
        };
        let is_volatile = info.def.volatile.is_some_and(|test| {
            self.begin();
            !matches!(self.call(info.library, test, &[op.word()]), Ok(0))
        });
        if is_volatile { Effect::Unknown } else { effect }
    }

    fn has_buffer(&self, op: Op) -> bool {
        let mut kinds = self.body.operands(op).iter().map(|&operand| self.context.kind(self.body.type_of(operand)));
        kinds.any(|kind| kind == TermKind::MEMREF || kind == TermKind::UNRANKED_MEMREF)
    }
}
