//! The end of a conversion: every operand becomes the value that replaced it, through a cast where the types differ.

use patternc_ir::fault::Fault;
use patternc_ir::{Block, Body, Definition, NewOp, Op, OpKind, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::machine::Machine;
use crate::rewriter::Rewriter;

struct Casts {
    kind: OpKind,
    made: FxHashMap<(Value, Type), Value>,
}

pub(super) fn settle(machine: &mut Machine) -> Result<(), Box<Fault>> {
    let mut casts =
        Casts { kind: machine.context.op_kind(b"builtin.unrealized_conversion_cast"), made: FxHashMap::default() };
    // The arena is quicker to go through than the tree. It also has the ops inside erased ones, which need no cast.
    let mut ops = machine.ir.body.all_ops();
    while let Some(op) = next_unsettled(&machine.ir, &mut ops) {
        casts.follow_values(machine, op);
        if leads_to_retyped(&machine.ir, op) {
            casts.follow_blocks(machine, op)?;
        }
    }
    Ok(())
}

#[inline(never)]
fn next_unsettled(ir: &Rewriter, ops: &mut impl Iterator<Item = Op>) -> Option<Op> {
    let is_stale = |op| ir.body.operands(op).iter().any(|&operand| ir.replacement(operand).is_some());
    ops.find(|&op| ir.body.block_of(op).is_some() && (is_stale(op) || leads_to_retyped(ir, op)))
}

#[inline(always)]
fn leads_to_retyped(ir: &Rewriter, op: Op) -> bool {
    !ir.body.is_plain(op) && ir.body.successors(op).iter().any(|&block| ir.is_retyped(block))
}

impl Casts {
    fn follow_values(&mut self, machine: &mut Machine, op: Op) {
        for position in 0..machine.ir.body.operands(op).len() {
            let old = machine.ir.body.operands(op)[position];
            let new = machine.ir.latest(old);
            if new != old {
                let ty = machine.ir.body.type_of(old);
                let new = if machine.ir.body.type_of(new) == ty { new } else { self.as_type(machine, new, ty, op) };
                machine.ir.body.set_operand(op, position, new);
            }
        }
    }

    /// A branch that was not converted may lead to a block that was.
    fn follow_blocks(&mut self, machine: &mut Machine, op: Op) -> Result<(), Box<Fault>> {
        if machine.ir.body.passes_argument_types(machine.context, op) {
            return Ok(());
        }
        let edges = machine.ir.body.successors_with_operands(machine.context, op);
        let edges = edges.filter(|edge| machine.ir.is_retyped(edge.0));
        for (block, operands) in edges.collect::<SmallVec<[_; 2]>>() {
            let Some(range) = operands else {
                let fault = Fault::new(
                    machine.ir.body.loc(op),
                    format!("`{}` leads to a block whose argument types were converted", machine.shown_name(op)),
                );
                return Err(fault.help("declare the op with its successors' operands, or lower it first"));
            };
            for (i, position) in range.enumerate() {
                if let Some(&argument) = machine.ir.body.arguments(block).get(i) {
                    let value = machine.ir.body.operands(op)[position];
                    let value = self.as_type(machine, value, machine.ir.body.type_of(argument), op);
                    machine.ir.body.set_operand(op, position, value);
                }
            }
        }
        Ok(())
    }

    fn as_type(&mut self, machine: &mut Machine, value: Value, ty: Type, user: Op) -> Value {
        if machine.context.same_type(machine.ir.body.type_of(value), ty) || !machine.ir.is_in_module(user) {
            return value;
        }
        let body = &mut machine.ir.body;
        *self.made.entry((value, ty)).or_insert_with(|| {
            let loc = body.debug_loc(body.defining_op(value).some().unwrap_or(user));
            let cast = body.new_op(&NewOp {
                kind: self.kind,
                loc,
                operands: &[value],
                result_types: &[ty],
                ..NewOp::default()
            });
            let (block, before) = after_definition(body, value).unwrap_or((body.block_of(user), user));
            body.insert_op(block, before, cast);
            body.results(cast).next().unwrap_or_default()
        })
    }
}

/// The first place where the value can be used. An erased op's result has none, and the verifier will say so.
fn after_definition(body: &Body, value: Value) -> Option<(Block, Op)> {
    match body.definition(value) {
        Definition::Argument(block) => Some((block, body.first_op(block))),
        Definition::Result(op) => match body.successors(op).first() {
            Some(&next) => Some((next, body.first_op(next))),
            None => Some((body.block_of(op).some()?, body.next(op))),
        },
    }
}
