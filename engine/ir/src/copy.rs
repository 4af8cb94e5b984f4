//! Copying an op from one arena to another.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Block, Body, NewOp, Op, Region, Type, Value};

impl Body {
    /// Copies an op's attributes and result types. A region that has blocks gets one, with no ops in it.
    pub fn copy_header(&mut self, from: &Self, op: Op) -> Op {
        let regions = from.regions(op).iter().map(|&original| {
            let region = self.new_region();
            if from.entry(original).is_some() {
                let block = self.new_block();
                self.append_block(region, block);
            }
            region
        });
        let regions: SmallVec<[Region; 2]> = regions.collect();
        let result_types: SmallVec<[Type; 2]> = from.results(op).map(|result| from.type_of(result)).collect();
        self.new_op(&NewOp {
            operands: &[],
            segments: &[],
            successors: &[],
            regions: &regions,
            result_types: &result_types,
            ..from.parts(op)
        })
    }

    /// Copies an op with all that is in it. A value from outside it becomes a placeholder, which the verifier refuses.
    pub fn copy_op(&mut self, from: &Self, op: Op) -> Op {
        let mut copier =
            Copier { from, to: self, values: FxHashMap::default(), blocks: FxHashMap::default(), ops: Vec::new() };
        let copy = copier.op(op);
        let Copier { values, ops, .. } = copier;
        // Only now is every value known: a use may come before its definition.
        for op in ops {
            for position in 0..self.operands(op).len() {
                let original = self.operands(op)[position];
                self.operands_mut(op)[position] =
                    values.get(&original).copied().unwrap_or_else(|| self.new_placeholder(from.type_of(original)));
            }
        }
        copy
    }
}

struct Copier<'a> {
    from: &'a Body,
    to: &'a mut Body,
    values: FxHashMap<Value, Value>,
    blocks: FxHashMap<Block, Block>,
    ops: Vec<Op>,
}

impl Copier<'_> {
    fn op(&mut self, op: Op) -> Op {
        let from = self.from;
        let regions: Vec<Region> = from.regions(op).iter().map(|&region| self.region(region)).collect();
        let successors: Vec<Block> = from.successors(op).iter().map(|&block| self.block(block)).collect();
        let result_types: Vec<Type> = from.results(op).map(|result| from.type_of(result)).collect();
        let copy = self.to.new_op(&NewOp {
            regions: &regions,
            successors: &successors,
            result_types: &result_types,
            ..from.parts(op)
        });
        self.values.extend(from.results(op).zip(self.to.results(copy)));
        self.ops.push(copy);
        copy
    }

    fn region(&mut self, region: Region) -> Region {
        let (from, copy) = (self.from, self.to.new_region());
        for original in from.blocks(region) {
            let block = self.block(original);
            self.to.append_block(copy, block);
            for &argument in from.arguments(original) {
                self.values.insert(argument, self.to.add_argument(block, from.type_of(argument)));
            }
            for op in from.ops(original) {
                let op = self.op(op);
                self.to.append_op(block, op);
            }
        }
        copy
    }

    fn block(&mut self, block: Block) -> Block {
        *self.blocks.entry(block).or_insert_with(|| self.to.new_block())
    }
}
