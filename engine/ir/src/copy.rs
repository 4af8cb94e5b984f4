//! Copying an op or a region from one arena to another, and telling whether a region is such a copy.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Block, Body, Loc, NewOp, Op, Region, Type, Value};

impl Body {
    /// Copies an op's attributes and result types. A region that has blocks gets one, with no ops in it.
    pub fn copy_header(&mut self, from: &Self, op: Op) -> Op {
        let (mut regions, mut result_types) = (SmallVec::<[Region; 2]>::new(), SmallVec::<[Type; 2]>::new());
        for &original in from.regions(op) {
            let region = self.new_region();
            if from.entry(original).is_some() {
                let block = self.new_block();
                self.append_block(region, block);
            }
            regions.push(region);
        }
        from.results(op).for_each(|result| result_types.push(from.type_of(result)));
        self.new_op(&NewOp {
            loc: from.loc(op),
            operands: &[],
            segments: &[],
            successors: &[],
            regions: &regions,
            result_types: &result_types,
            ..from.parts(op)
        })
    }

    /// Whether [`Body::copy_header`] would make the same of both ops.
    pub fn has_same_header(&self, own: Op, other: &Self, op: Op) -> bool {
        let (x, y) = (self.parts(own), other.parts(op));
        let is_empty = |body: &Self, region| body.entry(region).is_none();
        (x.kind, x.slots.mask, x.slots.words, x.attributes) == (y.kind, y.slots.mask, y.slots.words, y.attributes)
            && (x.properties, self.loc(own)) == (y.properties, other.loc(op))
            && self.results(own).map(|it| self.type_of(it)).eq(other.results(op).map(|it| other.type_of(it)))
            && (self.regions(own).iter().map(|&it| is_empty(self, it)))
                .eq(other.regions(op).iter().map(|&it| is_empty(other, it)))
    }

    /// [`Body::has_same_header`] for all the outermost ops.
    pub fn has_same_headers(&self, other: &Self) -> bool {
        let mut theirs = other.ops(Self::TOP);
        self.ops(Self::TOP).all(|own| theirs.next().is_some_and(|op| self.has_same_header(own, other, op)))
            && theirs.next().is_none()
    }

    /// Copies an op with all that is in it. A value from outside it becomes a placeholder, which the verifier refuses.
    pub fn copy_op(&mut self, from: &Self, op: Op) -> Op {
        Copier::run(from, self, None, |copier| copier.op(op))
    }

    /// Likewise for a region. With `loc`, all that is in it counts as written there.
    pub fn copy_region(&mut self, from: &Self, region: Region, loc: Option<Loc>) -> Region {
        Copier::run(from, self, loc, |copier| copier.region(region))
    }

    /// Whether a region is like one of another arena in all but locations. Neither may use a value from outside it.
    pub fn has_same_region(&self, own: Region, other: &Self, region: Region) -> bool {
        BodyComparison { bodies: [self, other], values: FxHashMap::default() }.regions(own, region)
    }
}

/// Regions with branches in them count as different.
struct BodyComparison<'a> {
    bodies: [&'a Body; 2],
    values: FxHashMap<Value, Value>,
}

impl BodyComparison<'_> {
    fn regions(&mut self, left: Region, right: Region) -> bool {
        let [a, b] = self.bodies;
        a.blocks(left).count() == b.blocks(right).count()
            && a.blocks(left).zip(b.blocks(right)).all(|(left, right)| {
                self.define(a.arguments(left).iter().copied(), b.arguments(right).iter().copied())
                    && a.ops(left).count() == b.ops(right).count()
                    && a.ops(left).zip(b.ops(right)).all(|(left, right)| self.ops(left, right))
            })
    }

    fn ops(&mut self, left: Op, right: Op) -> bool {
        let [a, b] = self.bodies;
        let (x, y) = (a.parts(left), b.parts(right));
        (x.kind, x.slots.mask, x.slots.words, x.segments) == (y.kind, y.slots.mask, y.slots.words, y.segments)
            && (x.attributes, x.properties, a.regions(left).len())
                == (y.attributes, y.properties, b.regions(right).len())
            && x.successors.len() + y.successors.len() == 0
            && x.operands.iter().map(|operand| self.values.get(operand)).eq(y.operands.iter().map(Some))
            && a.regions(left).iter().zip(b.regions(right)).all(|(&left, &right)| self.regions(left, right))
            && self.define(a.results(left), b.results(right))
    }

    fn define(
        &mut self,
        left: impl ExactSizeIterator<Item = Value>,
        right: impl ExactSizeIterator<Item = Value>,
    ) -> bool {
        let [a, b] = self.bodies;
        left.len() == right.len()
            && left.zip(right).all(|(left, right)| {
                self.values.insert(left, right);
                a.type_of(left) == b.type_of(right)
            })
    }
}

struct Copier<'a> {
    from: &'a Body,
    to: &'a mut Body,
    loc: Option<Loc>,
    values: FxHashMap<Value, Value>,
    blocks: FxHashMap<Block, Block>,
    ops: Vec<Op>,
}

impl Copier<'_> {
    fn run<T>(from: &Body, to: &mut Body, loc: Option<Loc>, copy: impl FnOnce(&mut Copier) -> T) -> T {
        let mut copier =
            Copier { from, to, loc, values: FxHashMap::default(), blocks: FxHashMap::default(), ops: Vec::new() };
        let copy = copy(&mut copier);
        let Copier { mut values, ops, .. } = copier;
        // Only now is every value known: a use may come before its definition.
        for op in ops {
            for place in to.ops[op.index()].operands.range() {
                let original = to.value_pool[place];
                to.value_pool[place] =
                    *values.entry(original).or_insert_with(|| to.new_placeholder(from.type_of(original)));
            }
        }
        copy
    }

    fn op(&mut self, op: Op) -> Op {
        let from = self.from;
        let regions: SmallVec<[Region; 2]> = from.regions(op).iter().map(|&region| self.region(region)).collect();
        let successors: SmallVec<[Block; 2]> = from.successors(op).iter().map(|&block| self.block(block)).collect();
        let result_types: SmallVec<[Type; 2]> = from.results(op).map(|result| from.type_of(result)).collect();
        let loc = self.loc.unwrap_or_else(|| self.to.copy_loc(from, from.debug_loc(op)));
        let copy = self.to.new_op(&NewOp {
            loc,
            regions: &regions,
            successors: &successors,
            result_types: &result_types,
            ..from.parts(op)
        });
        self.to.ops[copy.index()].shape = from.shape(op);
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
                let new = self.to.add_argument(block, from.type_of(argument));
                if let Some(loc) = from.argument_debug_loc(argument).filter(|_| self.loc.is_none()) {
                    let loc = self.to.copy_loc(from, loc);
                    self.to.set_argument_loc(new, loc);
                }
                self.values.insert(argument, new);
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
