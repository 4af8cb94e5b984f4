//! The ops that only rearrange scalars. Most cost no instruction.

use patternc_ir::{Op, Value};
use patternc_schema::Binary;

use super::{Compiled, Compiler};
use crate::code::{Cell, POISON, Reg, UNSET};

impl Compiler<'_, '_> {
    pub(super) fn blank(&mut self, op: Op) -> Compiled {
        let state = match &*self.text(op, "state") {
            "poison" => POISON,
            "unset" => UNSET,
            _ => 0,
        };
        let (blank, count) = (self.out.constant(Cell { bits: 0, state }), self.lane_count(self.result_type(op))?);
        self.define(op, vec![blank; count])
    }

    pub(super) fn regroup(&mut self, op: Op) -> Compiled {
        let (inputs, outputs): (_, Vec<Value>) = (self.group(op, 0), self.body().results(op).collect());
        self.require_alike(&inputs, &outputs)?;
        let lanes = self.lanes_of_all(&inputs)?;
        self.bind(&outputs, &lanes)
    }

    pub(super) fn pick(&mut self, op: Op) -> Compiled {
        let (all, poison) = (self.lanes_of_all(&self.group(op, 0))?, self.poison());
        let lane = |&position: &u64| all.get(position as usize).copied().unwrap_or(poison);
        self.define(op, self.numbers(op, "positions").iter().map(lane).collect::<Vec<Reg>>())
    }

    /// Reads a member, or with a second operand replaces it.
    pub(super) fn member(&mut self, op: Op) -> Compiled {
        let operands = self.operands(op)?;
        let (mut first, mut layout) = (0, self.layout(self.body().type_of(self.body().operands(op)[0]))?);
        for &position in self.numbers(op, "path") {
            let (_, lane, member) = layout.member(position).ok_or("its aggregate has no such member")?;
            (first, layout) = (first + lane as usize, member);
        }
        let end = first + layout.lanes as usize;
        match &operands[..] {
            [whole, part] => self.define(op, [&whole[..first], part, &whole[end..]].concat()),
            _ => self.define(op, &operands[0][first..end]),
        }
    }

    pub(super) fn select(&mut self, op: Op) -> Compiled {
        let operands = self.operands(op)?;
        let choices = operands[0].iter().cycle().zip(operands[1].iter().zip(&*operands[2]));
        let lanes: Vec<Reg> = choices.map(|(&condition, (&a, &b))| self.out.select(condition, a, b)).collect();
        self.define(op, lanes)
    }

    /// Both sides are one row of bits, with the first lane lowest.
    pub(super) fn bitcast(&mut self, op: Op) -> Compiled {
        let source = self.group(op, 0);
        let (lanes, old, new) =
            (self.lanes_of_all(&source)?, self.scalars_of(&source)?, self.scalars(self.result_type(op))?);
        if old.iter().map(|it| it.width).sum::<u32>() != new.iter().map(|it| it.width).sum::<u32>() {
            return Err("it changes the number of bits".to_owned());
        }
        let (mut next, mut taken, mut results) = (0, 0, Vec::new());
        for width in new.iter().map(|scalar| scalar.width) {
            let (mut result, mut filled) = (self.out.number(0), 0);
            while filled < width {
                let own = old[next].width;
                let count = (own - taken).min(width - filled);
                let (down, up) = (self.out.number(taken.into()), self.out.number(filled.into()));
                let piece = self.out.binary(Binary::ShiftRightUnsigned, own, lanes[next], down);
                let piece = self.out.resize(piece, own - taken, count, false);
                let piece = self.out.binary(Binary::ShiftLeft, width, piece, up);
                result = self.out.binary(Binary::Or, width, result, piece);
                filled += count;
                (next, taken) = if taken + count == own { (next + 1, 0) } else { (next, taken + count) };
            }
            results.push(result);
        }
        self.define(op, results)
    }
}
