//! Finding a declared op's named groups among its operands and results.

use std::ops::Range;

use patternc_schema::{Arity, OpDef, Part, ValueDef};

use super::{Body, Op, Value};

/// Where a group lies among `total` values. It never reaches past them, also for an op that has too few.
#[inline]
pub fn group_range(groups: &[ValueDef], segments: &[u32], total: usize, group: usize) -> Range<usize> {
    let (start, len) = if segments.is_empty() {
        if let [ValueDef { arity: Arity::Variadic, .. }] = groups {
            return 0..total;
        }
        if groups[..=group].iter().all(|group| group.arity == Arity::One) {
            return group.min(total)..(group + 1).min(total);
        }
        let open = |groups: &[ValueDef]| groups.iter().filter(|group| group.arity != Arity::One).count();
        let all_open = open(groups);
        let spare = total.saturating_sub(groups.len() - all_open);
        let share = if all_open == 1 { spare } else { spare / all_open };
        let open_before = open(&groups[..group]);
        (group - open_before + open_before * share, if groups[group].arity == Arity::One { 1 } else { share })
    } else {
        (segments[..group].iter().map(|&size| size as usize).sum(), segments[group] as usize)
    };
    start.min(total)..(start + len).min(total)
}

impl Body {
    /// Where the group whose type a part names lies, among the operands or among the results.
    #[inline]
    pub fn part_range(&self, op: Op, def: &OpDef, part: Part) -> Range<usize> {
        match part {
            Part::OperandType(group) => {
                group_range(def.operands, self.segments(op), self.operands(op).len(), group.into())
            }
            Part::ResultType(group) => group_range(def.results, &[], self.results(op).len(), group.into()),
            _ => 0..0,
        }
    }

    /// The operand or result at a position from [`Body::part_range`].
    #[inline]
    pub fn part_value(&self, op: Op, part: Part, position: usize) -> Value {
        match part {
            Part::OperandType(_) => self.operands(op)[position],
            _ => self.results(op).nth(position).unwrap_or_default(),
        }
    }

    #[inline]
    pub fn operand_group(&self, op: Op, def: &OpDef, group: usize) -> &[Value] {
        let operands = self.operands(op);
        &operands[group_range(def.operands, self.segments(op), operands.len(), group)]
    }

    #[inline]
    pub fn result_group(&self, op: Op, def: &OpDef, group: usize) -> impl ExactSizeIterator<Item = Value> + use<> {
        let results = self.results(op);
        let range = group_range(def.results, &[], results.len(), group);
        results.skip(range.start).take(range.len())
    }
}
