//! Joins a module's units into one arena for a pass that must see them all, and cuts it up again afterwards.

use patternc_schema::Traits;

use crate::cache::threshold;
use crate::symbols::unit_index;
use crate::{Block, Body, Context, Module, NewOp, Op, OpKind, Slots};

/// About as many as the reader puts in a unit.
const UNIT_OPS: usize = 600;

impl Module {
    /// Puts the ops of each unit in the place of its stand-in.
    pub fn join_units(&mut self) {
        let (root, mut units) = (&mut self.root, std::mem::take(&mut self.units));
        root.reserve(units.iter().map(Body::op_count).sum());
        for stand_in in root.all_ops() {
            let (Some(index), Some(block)) = (unit_index(root, stand_in), root.block_of(stand_in).some()) else {
                continue;
            };
            let unit = std::mem::take(&mut units[index]);
            for op in unit.ops(Body::TOP) {
                let copy = root.copy_op(&unit, op);
                root.insert_op(block, stand_in, copy);
            }
            root.unlink_op(stand_in);
        }
        self.symbols = None;
    }

    /// The inverse of [`Module::join_units`]. It also drops all that has been erased.
    pub fn cut_into_units(&mut self) {
        let mut joined = std::mem::take(&mut self.root);
        cut(&self.context, &mut joined, Body::TOP, &mut self.units);
        for op in joined.ops(Body::TOP) {
            let copy = self.root.copy_op(&joined, op);
            self.root.append_op(Body::TOP, copy);
        }
        self.symbols = None;
    }
}

/// Moves runs of a table's symbols to new units.
fn cut(context: &Context, body: &mut Body, block: Block, units: &mut Vec<Body>) {
    let mut is_in_run = false;
    for op in body.ops(block).collect::<Vec<Op>>() {
        if context.traits(body.kind(op)).has(Traits::SYMBOL_TABLE) {
            let tables: Vec<Block> = body.regions(op).iter().flat_map(|&region| body.blocks(region)).collect();
            tables.into_iter().for_each(|table| cut(context, body, table, units));
        }
        if block == Body::TOP || !stands_alone(context, body, op) {
            is_in_run = false;
            continue;
        }
        if !is_in_run {
            let slots = Slots { mask: 1, words: &[units.len() as u64] };
            body.build_op(block, op, &NewOp { kind: OpKind::UNIT, loc: body.loc(op), slots, ..NewOp::default() });
            units.push(Body::default());
        }
        let unit = units.last_mut().expect("a run has its unit");
        let copy = unit.copy_op(body, op);
        unit.append_op(Body::TOP, copy);
        body.unlink_op(op);
        is_in_run = unit.op_count() < threshold(UNIT_OPS);
    }
}

/// Whether it is a symbol that shares no value with anything outside it.
fn stands_alone(context: &Context, body: &Body, op: Op) -> bool {
    let traits = context.traits(body.kind(op));
    traits.has(Traits::SYMBOL)
        && !traits.has(Traits::SYMBOL_TABLE)
        && (traits.has(Traits::ISOLATED) || body.regions(op).is_empty())
        && body.operands(op).len() + body.results(op).len() + body.successors(op).len() == 0
}
