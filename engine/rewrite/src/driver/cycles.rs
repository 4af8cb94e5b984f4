//! Values that feed themselves, as they may in a graph region.
//!
//! A rule that looks through an operand would go round such a cycle for ever: `select(c, x, select(c, x, ...))` always
//! has another level to remove. So while rules run, each cycle is cut by an op that they know nothing about.

use patternc_ir::{Block, Body, Context, NewOp, Op, Value};
use patternc_schema::Traits;
use rustc_hash::FxHashMap;

use super::all_ops;
use crate::machine::Machine;

/// Does the work with every cycle cut.
pub(super) fn without<T>(machine: &mut Machine, work: impl FnOnce(&mut Machine) -> T) -> T {
    let cuts = cut(machine);
    let result = work(machine);
    if !cuts.is_empty() {
        mend(machine, &cuts);
    }
    result
}

fn cut(machine: &mut Machine) -> Vec<Op> {
    let (context, body) = (machine.context, &mut machine.ir.body);
    let is_graph = |op: Op| body.kind(op).is_undeclared() || context.traits(body.kind(op)).has(Traits::GRAPH);
    let owners = body.all_ops().filter(|&op| !body.is_plain(op) && is_graph(op) && body.block_of(op).is_some());
    let blocks = owners.flat_map(|op| body.regions(op)).map(|&region| body.entry(region));
    let uses: Vec<(Op, usize)> = blocks.chain([Body::TOP]).flat_map(|block| closing_uses(body, block)).collect();
    uses.into_iter().map(|(user, position)| interpose(context, body, user, position)).collect()
}

fn mend(machine: &mut Machine, cuts: &[Op]) {
    for &cut in cuts {
        let (Some(result), true) = (machine.ir.body.results(cut).next(), machine.ir.body.block_of(cut).is_some())
        else {
            continue;
        };
        let mut source = machine.ir.latest(machine.ir.body.operands(cut)[0]);
        // All the rest of the cycle has gone, as in `x = x + 0`. Some op has to define the value.
        if source == result {
            source = pass_on(machine.context, &mut machine.ir.body, b"builtin.unrealized_conversion_cast", result, cut);
        }
        machine.ir.redirect(result, source);
        machine.ir.body.unlink_op(cut);
    }
    machine.ir.update_operands(&all_ops(machine));
}

/// The operands that lead back to an op whose own operands are still being followed, each by its op and position.
/// No rule sees through an undeclared op, so a cycle through one needs no cut.
fn closing_uses(body: &Body, block: Block) -> Vec<(Op, usize)> {
    let is_seen_through = |op: Op| op.is_some() && body.block_of(op) == block && !body.kind(op).is_undeclared();
    let (mut uses, mut is_open) = (Vec::new(), FxHashMap::default());
    for start in body.ops(block).filter(|&op| is_seen_through(op) && !body.operands(op).is_empty()) {
        if is_open.contains_key(&start) {
            continue;
        }
        is_open.insert(start, true);
        let mut path = vec![(start, 0)];
        while let Some((op, position)) = path.pop() {
            let Some(&operand) = body.operands(op).get(position) else {
                is_open.insert(op, false);
                continue;
            };
            path.push((op, position + 1));
            let definer = body.defining_op(operand);
            match is_open.get(&definer) {
                Some(true) => uses.push((op, position)),
                None if is_seen_through(definer) => {
                    is_open.insert(definer, true);
                    path.push((definer, 0));
                }
                _ => {}
            }
        }
    }
    uses
}

fn interpose(context: &Context, body: &mut Body, user: Op, position: usize) -> Op {
    let passed = pass_on(context, body, b"builtin.cycle", body.operands(user)[position], user);
    body.operands_mut(user)[position] = passed;
    body.defining_op(passed)
}

/// Builds an op that takes the value and gives one of its type.
fn pass_on(context: &Context, body: &mut Body, name: &[u8], value: Value, before: Op) -> Value {
    let (kind, loc, ty) = (context.op_kind(name), body.loc(before), body.type_of(value));
    let new = NewOp { kind, loc, operands: &[value], result_types: &[ty], ..NewOp::default() };
    let op = body.build_op(body.block_of(before), before, &new);
    body.results(op).next().unwrap_or_default()
}
