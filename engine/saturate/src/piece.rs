//! Reads a run of a block's ops into an e-graph.
//!
//! Ops with effects stay outside, where they are, and their results are leaves. What comes from before the piece is
//! read a few ops deep, so that rules see through it, and costs nothing to use.

use egg::Id;
use patternc_ir::{Op, Value};
use patternc_rewrite::machine::Machine;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::graph::{Graph, Node};
use crate::ids::{EntryId, OperatorId};
use crate::tree::MAX_OPERANDS;

/// More ops would share the limit on nodes too thinly.
const MAX_OPS: usize = 48;
/// How many ops deep, and how many in all, to read from before the piece.
const CONTEXT_DEPTH: usize = 3;
const MAX_CONTEXT: usize = 32;

/// The most sources of poison in a piece.
pub const MAX_SOURCES: usize = 128;
/// An op may be two sources, itself and its flags, and so may each operand that is not read any deeper.
const SOURCES_OF_OPEN_OPS: usize = (CONTEXT_DEPTH + 1) * 2 * (1 + MAX_OPERANDS);

/// What is known of a body whose pieces are read in order.
pub struct Reader {
    /// By value, as they were at the start. Those of a piece yet to be done still hold.
    use_counts: Vec<u32>,
    /// By op: whether it comes before the piece at hand.
    is_passed: Vec<bool>,
}

#[derive(Default)]
pub struct Piece {
    /// Each after those that it is computed from.
    pub values: Vec<Entry>,
    /// The ops that may be replaced, in order.
    pub ops: Vec<Member>,
    positions: FxHashMap<Value, EntryId>,
    context: usize,
    /// There are no more sources of poison than this.
    sources: usize,
}

/// A value of the IR.
pub struct Entry {
    pub value: Value,
    pub id: Id,
    pub role: Role,
    pub operator: OperatorId,
    pub operands: SmallVec<[EntryId; MAX_OPERANDS]>,
    /// Its op has flags that its node lacks.
    pub has_flags: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Leaf,
    Constant,
    /// Computed before the piece.
    Context,
    Member,
}

pub struct Member {
    pub op: Op,
    pub entry: EntryId,
    /// Its uses by ops that are no members. With any, its value must still be computed.
    pub outside_uses: u32,
}

impl Reader {
    pub fn new(machine: &Machine) -> Self {
        let (body, mut use_counts) = (&machine.ir.body, vec![0; machine.ir.body.value_count()]);
        let ops = patternc_rewrite::driver::all_ops(machine);
        ops.iter().flat_map(|&op| body.operands(op)).for_each(|value| use_counts[value.index()] += 1);
        Self { use_counts, is_passed: vec![false; body.op_count()] }
    }

    /// Takes at least one op off the front.
    pub fn read(&mut self, machine: &mut Machine, graph: &mut Graph, ops: &mut &[Op]) -> Piece {
        let (mut piece, block) = (Piece::default(), machine.ir.body.block_of(ops[0]));
        while let [op, rest @ ..] = *ops
            && machine.ir.body.block_of(*op) == block
            && piece.ops.len() < MAX_OPS
            && piece.has_room()
        {
            *ops = rest;
            machine.ir.update_operands(&[*op]);
            if !machine.ir.body.operands(*op).is_empty()
                && let Some(operator) = self.operator_of(machine, graph, *op)
            {
                let entry = piece.add_op(machine, self, graph, *op, operator, None);
                let outside_uses = self.use_counts[piece.values[entry].value.index()];
                for operand in &piece.values[entry].operands {
                    let member = piece.ops.binary_search_by_key(operand, |member| member.entry);
                    member.into_iter().for_each(|member| piece.ops[member].outside_uses -= 1);
                }
                piece.ops.push(Member { op: *op, entry, outside_uses });
            }
            self.is_passed[op.index()] = true;
        }
        piece
    }

    /// Where order does not count, an op may come before its operand, or be its own. Such an op stays outside.
    fn operator_of(&self, machine: &Machine, graph: &mut Graph, op: Op) -> Option<OperatorId> {
        let body = &machine.ir.body;
        let is_ordered = |&operand: &Value| {
            let definer = body.defining_op(operand);
            // Those that are newer than the table were built for earlier pieces.
            definer.is_none() || self.is_passed.get(definer.index()) != Some(&false)
        };
        graph.operators.of(machine, graph.setup, op).filter(|_| body.operands(op).iter().all(is_ordered))
    }
}

impl Piece {
    /// Whether one more op can be read, whatever it turns out to need.
    fn has_room(&self) -> bool {
        self.sources + SOURCES_OF_OPEN_OPS <= MAX_SOURCES
    }

    /// `depth` is `None` for a member, and else how many more ops deep to read.
    fn add_op(
        &mut self,
        machine: &mut Machine,
        reader: &Reader,
        graph: &mut Graph,
        op: Op,
        operator: OperatorId,
        depth: Option<usize>,
    ) -> EntryId {
        let operands = (0..machine.ir.body.operands(op).len()).map(|i| {
            let operand = machine.ir.latest(machine.ir.body.operands(op)[i]);
            self.add_value(machine, reader, graph, operand, depth.unwrap_or(CONTEXT_DEPTH))
        });
        let operands: SmallVec<[EntryId; MAX_OPERANDS]> = operands.collect();
        let mask = machine.ir.body.slots(op).mask;
        let role = match depth {
            _ if operands.is_empty() => Role::Constant,
            Some(_) => Role::Context,
            None => Role::Member,
        };
        let (value, size) = (machine.ir.body.results(op).next().unwrap_or_default(), graph.records.len());
        let id = graph.add(Node::new(operator, operands.iter().map(|&operand| self.values[operand].id)));
        if let Some(record) = graph.records.get_mut(size) {
            record.is_shared = role != Role::Member || reader.use_counts[value.index()] > 1;
        }
        let (behaviour, has_flags) = (graph.operators[operator].behaviour, mask != graph.operators[operator].form.mask);
        let is_plain = behaviour.is_total && behaviour.strict.count_ones() as usize == operands.len();
        self.sources += usize::from(!is_plain) + usize::from(has_flags);
        self.push(Entry { value, id, role, operator, operands, has_flags })
    }

    fn add_value(
        &mut self,
        machine: &mut Machine,
        reader: &Reader,
        graph: &mut Graph,
        value: Value,
        depth: usize,
    ) -> EntryId {
        if let Some(&position) = self.positions.get(&value) {
            return position;
        }
        let op = machine.ir.body.defining_op(value);
        match reader.operator_of(machine, graph, op) {
            Some(operator) if machine.ir.body.operands(op).is_empty() => {
                self.add_op(machine, reader, graph, op, operator, Some(0))
            }
            Some(operator) if depth > 0 && self.context < MAX_CONTEXT && self.has_room() => {
                self.context += 1;
                self.add_op(machine, reader, graph, op, operator, Some(depth - 1))
            }
            _ => {
                let operator = graph.operators.leaf(value, machine.ir.body.type_of(value));
                let id = graph.add(Node::new(operator, []));
                self.sources += 1;
                self.push(Entry { value, id, role: Role::Leaf, operator, operands: SmallVec::new(), has_flags: false })
            }
        }
    }

    fn push(&mut self, entry: Entry) -> EntryId {
        let position = self.values.len().into();
        self.positions.insert(entry.value, position);
        self.values.push(entry);
        position
    }
}
