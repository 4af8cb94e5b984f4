//! An arena of ops, values, blocks and regions, and how to read and add to it.
//!
//! Nothing is freed during a pass: an op that a rule replaced stays readable. Entry zero of each table is a blank that stands
//! for "none", so reading through a `NONE` id gives `NONE` or nothing.

use std::iter::successors;

use super::{Attr, Block, Definition, Loc, NewOp, Op, OpKind, Region, Shape, Slots, Term, Type, Value, Word};

#[derive(Clone)]
pub struct Body {
    pub(super) ops: Vec<OpData>,
    pub(super) values: Vec<ValueData>,
    pub(super) blocks: Vec<BlockData>,
    pub(super) regions: Vec<RegionData>,
    /// Ops name their block through this table, so that a split or merge renames only the smaller half.
    pub(super) labels: Vec<Block>,
    pub(super) extras: Vec<Extra>,
    pub(super) value_pool: Vec<Value>,
    pub(super) slot_pool: Vec<Word>,
    pub(super) segment_pool: Vec<u32>,
    pub(super) block_pool: Vec<Block>,
    pub(super) region_pool: Vec<Region>,
    /// Where block arguments were written, in the order of their ids.
    pub(super) argument_locs: Vec<(Value, Loc)>,
    /// The locations that rules have made: see [`Body::debug_loc`].
    pub(crate) made_locs: Vec<(Loc, Term)>,
    pub changes: Changes,
}

/// Counts of edits, by which what was worked out about a body is known to be out of date.
#[derive(Clone, Copy, Default)]
pub struct Changes {
    /// Those that may put an existing op elsewhere in a block.
    pub order: u64,
    /// Those to blocks, or to the branches between them.
    pub edges: u64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct PoolRange {
    pub start: u32,
    pub len: u32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct OpData {
    pub kind: OpKind,
    /// `NONE` until it is known.
    pub shape: Shape,
    pub loc: Loc,
    /// Zero while the op is in no block.
    pub label: u32,
    pub previous: Op,
    pub next: Op,
    pub operands: PoolRange,
    pub results: PoolRange,
    pub slots: u32,
    pub extra: u32,
}

/// The parts that most ops lack.
#[derive(Clone, Copy, Default)]
pub(super) struct Extra {
    pub attributes: Attr,
    properties: Attr,
    segments: PoolRange,
    successors: PoolRange,
    regions: PoolRange,
}

#[derive(Clone, Copy, Default)]
pub(super) struct ValueData {
    pub ty: Type,
    /// An op, or a block with `ARGUMENT` set.
    pub owner: u32,
}

pub(super) const ARGUMENT: u32 = 1 << 31;

#[derive(Clone, Copy, Default)]
pub(super) struct BlockData {
    pub region: Region,
    pub previous: Block,
    pub next: Block,
    pub first: Op,
    pub last: Op,
    pub label: u32,
    pub arguments: PoolRange,
}

#[derive(Clone, Copy, Default)]
pub(super) struct RegionData {
    pub owner: Op,
    pub first: Block,
    pub last: Block,
}

impl PoolRange {
    #[inline]
    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }

    #[inline(always)]
    pub fn append<T: Copy>(pool: &mut Vec<T>, items: &[T]) -> Self {
        let span = Self { start: pool.len() as u32, len: items.len() as u32 };
        // A copy of a known length beats a call to `memcpy`, on the few items that are usual.
        match *items {
            [] => {}
            [a] => pool.push(a),
            [a, b] => pool.extend_from_slice(&[a, b]),
            [a, b, c] => pool.extend_from_slice(&[a, b, c]),
            _ => pool.extend_from_slice(items),
        }
        span
    }
}

impl Default for Body {
    fn default() -> Self {
        let mut body = Self {
            ops: vec![OpData::default()],
            values: vec![ValueData::default()],
            blocks: vec![BlockData::default()],
            regions: vec![RegionData::default()],
            labels: vec![Block::NONE],
            extras: vec![Extra::default()],
            value_pool: Vec::new(),
            slot_pool: vec![0],
            segment_pool: Vec::new(),
            block_pool: Vec::new(),
            region_pool: Vec::new(),
            argument_locs: Vec::new(),
            made_locs: Vec::new(),
            changes: Changes::default(),
        };
        body.new_region_with_block();
        body
    }
}

impl Body {
    /// The block that holds the outermost ops. Its region has no owner.
    pub const TOP: Block = Block(1);

    /// Makes room for about so many more ops of the usual mix.
    pub fn reserve(&mut self, ops: usize) {
        self.ops.reserve(ops);
        self.values.reserve(ops);
        self.value_pool.reserve(2 * ops);
        self.slot_pool.reserve(ops);
        self.extras.reserve(ops / 4);
        self.argument_locs.reserve(ops / 4);
        self.blocks.reserve(ops / 8);
        self.labels.reserve(ops / 8);
        self.regions.reserve(ops / 8);
        self.region_pool.reserve(ops / 8);
    }

    /// Makes room for so many functions without what is in them.
    pub(crate) fn reserve_headers(&mut self, count: usize) {
        self.ops.reserve(count + 1);
        self.slot_pool.reserve(4 * count);
        self.extras.reserve(count + 1);
        self.blocks.reserve(count + 1);
        self.labels.reserve(count + 1);
        self.regions.reserve(count + 1);
        self.region_pool.reserve(count + 1);
    }

    /// How many more ops fit before their table grows.
    pub fn room(&self) -> usize {
        self.ops.capacity() - self.ops.len()
    }

    /// Like `clone_from`, and keeps this body's buffers.
    pub fn copy_from(&mut self, other: &Self) {
        macro_rules! copy {
            ($($field:ident)*) => {
                let Self { $($field),* } = self;
                $($field.clone_from(&other.$field);)*
            };
        }
        copy!(ops values blocks regions labels extras value_pool slot_pool segment_pool block_pool region_pool argument_locs made_locs changes);
    }

    /// Every op that was ever created here, in or out of a block.
    #[inline]
    pub fn all_ops(&self) -> impl Iterator<Item = Op> + use<> {
        (1..self.ops.len() as u32).map(Op)
    }

    /// Creates an op that is in no block yet.
    #[inline(always)]
    pub fn new_op(&mut self, new: &NewOp) -> Op {
        self.add_op(new, OpData::default())
    }

    /// `place` has the op's label and neighbours.
    #[inline(always)]
    pub(super) fn add_op(&mut self, new: &NewOp, place: OpData) -> Op {
        let op = Op(self.ops.len() as u32);
        let results = PoolRange { start: self.values.len() as u32, len: new.result_types.len() as u32 };
        match *new.result_types {
            [] => {}
            [ty] => self.values.push(ValueData { ty, owner: op.0 }),
            _ => self.values.extend(new.result_types.iter().map(|&ty| ValueData { ty, owner: op.0 })),
        }
        let mut slots = 0;
        if new.slots.mask != 0 {
            slots = self.slot_pool.len() as u32;
            self.slot_pool.push(new.slots.mask);
            PoolRange::append(&mut self.slot_pool, new.slots.words);
        }
        let is_plain = new.attributes.is_none()
            && new.properties.is_none()
            && new.segments.is_empty()
            && new.successors.is_empty()
            && new.regions.is_empty();
        let extra = if is_plain {
            0
        } else {
            let segments = PoolRange::append(&mut self.segment_pool, new.segments);
            self.new_extra(op, [new.attributes, new.properties], segments, new.successors, new.regions)
        };
        let operands = PoolRange::append(&mut self.value_pool, new.operands);
        self.ops.push(OpData { kind: new.kind, loc: new.loc, operands, results, slots, extra, ..place });
        op
    }

    /// Creates a block that is in no region yet.
    #[inline]
    pub fn new_block(&mut self) -> Block {
        let block = Block(self.blocks.len() as u32);
        self.blocks.push(BlockData { label: self.labels.len() as u32, ..BlockData::default() });
        self.labels.push(block);
        block
    }

    /// Creates a region for [`NewOp::regions`].
    #[inline]
    pub fn new_region(&mut self) -> Region {
        self.regions.push(RegionData::default());
        Region(self.regions.len() as u32 - 1)
    }

    /// [`Body::new_region`] with one empty block in it.
    #[inline]
    pub fn new_region_with_block(&mut self) -> (Region, Block) {
        let (region, block) = (self.new_region(), self.new_block());
        self.append_block(region, block);
        (region, block)
    }

    /// Creates a value that nothing defines. It must be replaced in every op that uses it.
    #[inline]
    pub fn new_placeholder(&mut self, ty: Type) -> Value {
        self.values.push(ValueData { ty, owner: 0 });
        Value(self.values.len() as u32 - 1)
    }

    #[inline]
    pub fn add_argument(&mut self, block: Block, ty: Type) -> Value {
        let value = self.new_argument(block, ty);
        let arguments = &mut self.blocks[block.index()].arguments;
        if arguments.range().end != self.value_pool.len() {
            let start = self.value_pool.len() as u32;
            self.value_pool.extend_from_within(arguments.range());
            arguments.start = start;
        }
        arguments.len += 1;
        self.value_pool.push(value);
        value
    }

    /// Puts a new value of another type in the place of a block's argument. Uses of the old one are left as they are.
    pub fn retype_argument(&mut self, block: Block, index: usize, ty: Type) -> Value {
        let value = self.new_argument(block, ty);
        let old = std::mem::replace(&mut self.value_pool[self.blocks[block.index()].arguments.range()][index], value);
        self.hand_on_loc(old, value);
        value
    }

    /// Records where the newest block argument was written.
    #[inline]
    pub fn set_argument_loc(&mut self, argument: Value, loc: Loc) {
        self.argument_locs.push((argument, loc));
    }

    /// Where a block argument was written, unless a rule made it.
    pub fn argument_loc(&self, argument: Value) -> Option<Loc> {
        self.argument_debug_loc(argument).map(|loc| self.source_of(loc))
    }

    /// One more than the highest op id, for sizing side tables.
    #[inline]
    pub fn op_count(&self) -> usize {
        self.ops.len()
    }

    #[inline]
    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    /// The id that the next new value will have.
    #[inline]
    pub fn next_value(&self) -> Value {
        Value(self.values.len() as u32)
    }

    #[inline]
    pub fn region_count(&self) -> usize {
        self.regions.len()
    }

    #[inline]
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    #[inline]
    pub fn kind(&self, op: Op) -> OpKind {
        self.ops[op.index()].kind
    }

    /// Where the op was written, or the one that it was made from. Messages point there.
    #[inline]
    pub fn loc(&self, op: Op) -> Loc {
        self.source_of(self.debug_loc(op))
    }

    #[inline]
    pub fn operands(&self, op: Op) -> &[Value] {
        &self.value_pool[self.ops[op.index()].operands.range()]
    }

    /// The op loses its shape, which [`Body::set_operand`] keeps if it can.
    #[inline]
    pub fn operands_mut(&mut self, op: Op) -> &mut [Value] {
        self.ops[op.index()].shape = Shape::NONE;
        &mut self.value_pool[self.ops[op.index()].operands.range()]
    }

    /// An op's results have consecutive ids.
    #[inline]
    pub fn results(&self, op: Op) -> impl ExactSizeIterator<Item = Value> + DoubleEndedIterator + Clone + use<> {
        let span = self.ops[op.index()].results;
        (span.start..span.start + span.len).map(Value)
    }

    /// The word of the op's first declared attribute, or zero.
    #[inline(always)]
    pub fn first_slot(&self, op: Op) -> Word {
        let start = self.ops[op.index()].slots as usize;
        if self.slot_pool[start] & 1 == 1 { self.slot_pool[start + 1] } else { 0 }
    }

    #[inline(always)]
    pub fn slots(&self, op: Op) -> Slots<'_> {
        match self.ops[op.index()].slots as usize {
            0 => Slots::default(),
            start => Slots::leading(self.slot_pool[start], &self.slot_pool[start + 1..]),
        }
    }

    /// Maps the type of every value, and the dictionaries of every op.
    pub fn map_terms(&mut self, mut map: impl FnMut(Term) -> Term) {
        self.ops.iter_mut().for_each(|op| op.shape = Shape::NONE);
        self.values.iter_mut().for_each(|value| value.ty = map(value.ty.into()).into());
        for dictionary in self.extras.iter_mut().flat_map(|extra| [&mut extra.attributes, &mut extra.properties]) {
            *dictionary = map((*dictionary).into()).into();
        }
    }

    #[inline]
    pub fn slot_words_mut(&mut self, op: Op) -> &mut [Word] {
        self.ops[op.index()].shape = Shape::NONE;
        let (start, len) = (self.ops[op.index()].slots as usize, self.slots(op).words.len());
        &mut self.slot_pool[start + 1..][..len]
    }

    #[inline]
    pub fn attributes(&self, op: Op) -> Attr {
        self.extra(op).attributes
    }

    #[inline]
    pub fn properties(&self, op: Op) -> Attr {
        self.extra(op).properties
    }

    #[inline]
    pub fn segments(&self, op: Op) -> &[u32] {
        &self.segment_pool[self.extra(op).segments.range()]
    }

    #[inline]
    pub fn successors(&self, op: Op) -> &[Block] {
        &self.block_pool[self.extra(op).successors.range()]
    }

    #[inline]
    pub fn regions(&self, op: Op) -> &[Region] {
        &self.region_pool[self.extra(op).regions.range()]
    }

    /// Whether the op has none of: undeclared attributes or properties, segments, successors and regions.
    #[inline]
    pub fn is_plain(&self, op: Op) -> bool {
        self.ops[op.index()].extra == 0
    }

    #[inline]
    pub fn block_of(&self, op: Op) -> Block {
        self.labels[self.ops[op.index()].label as usize]
    }

    #[inline]
    pub fn region_of(&self, block: Block) -> Region {
        self.blocks[block.index()].region
    }

    #[inline]
    pub fn owner_of(&self, region: Region) -> Op {
        self.regions[region.index()].owner
    }

    #[inline]
    pub fn parent(&self, op: Op) -> Op {
        self.owner_of(self.region_of(self.block_of(op)))
    }

    #[inline]
    pub fn next(&self, op: Op) -> Op {
        self.ops[op.index()].next
    }

    #[inline]
    pub fn previous(&self, op: Op) -> Op {
        self.ops[op.index()].previous
    }

    #[inline]
    pub fn first_op(&self, block: Block) -> Op {
        self.blocks[block.index()].first
    }

    #[inline]
    pub fn last_op(&self, block: Block) -> Op {
        self.blocks[block.index()].last
    }

    #[inline]
    pub fn ops(&self, block: Block) -> impl Iterator<Item = Op> {
        successors(self.first_op(block).some(), |&op| self.next(op).some())
    }

    #[inline]
    pub fn entry(&self, region: Region) -> Block {
        self.regions[region.index()].first
    }

    #[inline]
    pub fn next_block(&self, block: Block) -> Block {
        self.blocks[block.index()].next
    }

    #[inline]
    pub fn blocks(&self, region: Region) -> impl Iterator<Item = Block> + Clone {
        successors(self.entry(region).some(), |&block| self.next_block(block).some())
    }

    #[inline]
    pub fn arguments(&self, block: Block) -> &[Value] {
        &self.value_pool[self.blocks[block.index()].arguments.range()]
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        self.values[value.index()].ty
    }

    #[inline]
    pub fn definition(&self, value: Value) -> Definition {
        match self.values[value.index()].owner {
            owner if owner & ARGUMENT != 0 => Definition::Argument(Block(owner & !ARGUMENT)),
            owner => Definition::Result(Op(owner)),
        }
    }

    /// The op that defines a value, or `NONE` for a block argument.
    #[inline]
    pub fn defining_op(&self, value: Value) -> Op {
        match self.definition(value) {
            Definition::Result(op) => op,
            Definition::Argument(_) => Op::NONE,
        }
    }

    /// Appends `op` and everything nested in it, each op before the ops inside it.
    pub fn collect_nested(&self, op: Op, found: &mut Vec<Op>) {
        found.push(op);
        if self.is_plain(op) {
            return;
        }
        for block in self.regions(op).iter().flat_map(|&region| self.blocks(region)) {
            for inner in self.ops(block) {
                if self.is_plain(inner) { found.push(inner) } else { self.collect_nested(inner, found) }
            }
        }
    }

    /// The parts of an op, from which a like one can be made. Results and regions are left out.
    #[inline]
    pub fn parts(&self, op: Op) -> NewOp<'_> {
        NewOp {
            kind: self.kind(op),
            loc: self.debug_loc(op),
            operands: self.operands(op),
            segments: self.segments(op),
            slots: self.slots(op),
            attributes: self.attributes(op),
            properties: self.properties(op),
            successors: self.successors(op),
            ..NewOp::default()
        }
    }

    #[inline]
    fn extra(&self, op: Op) -> &Extra {
        &self.extras[self.ops[op.index()].extra as usize]
    }

    /// It takes the parts one by one, so that its callers need not put a whole [`NewOp`] in memory.
    pub(super) fn new_extra(
        &mut self,
        op: Op,
        [attributes, properties]: [Attr; 2],
        segments: PoolRange,
        successors: &[Block],
        regions: &[Region],
    ) -> u32 {
        for region in regions {
            self.regions[region.index()].owner = op;
        }
        self.changes.edges += u64::from(!successors.is_empty());
        self.extras.push(Extra {
            attributes,
            properties,
            segments,
            successors: PoolRange::append(&mut self.block_pool, successors),
            regions: PoolRange::append(&mut self.region_pool, regions),
        });
        self.extras.len() as u32 - 1
    }

    #[inline]
    fn new_argument(&mut self, block: Block, ty: Type) -> Value {
        self.values.push(ValueData { ty, owner: ARGUMENT | block.0 });
        Value(self.values.len() as u32 - 1)
    }
}
