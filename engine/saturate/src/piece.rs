//! Reads a run of a block's ops into an e-graph.
//!
//! Ops with effects stay outside, where they are, and their results are leaves. What comes from before the piece is
//! read a few ops deep, so that rules see through it, and costs nothing to use.

use egg::Id;
use patternc_ir::{Op, Value};
use patternc_rewrite::machine::Machine;
use rustc_hash::FxHashMap;

use super::Work;
use super::graph::{Graph, MAX_OPERANDS, Node};
use super::operators::Form;
use super::poison::MAX_SOURCES;

/// More ops would share the limit on nodes too thinly.
const MAX_OPS: usize = 48;
/// How many ops deep, and how many in all, to read from before the piece.
const CONTEXT_DEPTH: usize = 3;
const MAX_CONTEXT: usize = 32;

// Each op may be a source of poison itself, by its flags, and by a new leaf for each operand.
const _: () = assert!((MAX_OPS + MAX_CONTEXT) * (2 + MAX_OPERANDS) <= MAX_SOURCES);

#[derive(Default)]
pub struct Piece {
    /// Each after those that it is computed from.
    pub values: Vec<Entry>,
    /// The ops that may be replaced, in order.
    pub ops: Vec<Member>,
    positions: FxHashMap<Value, usize>,
    context: usize,
}

/// A value of the IR.
pub struct Entry {
    pub value: Value,
    pub id: Id,
    pub role: Role,
    /// With positions in [`Piece::values`] for its operands.
    pub node: Node,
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
    /// An index into [`Piece::values`].
    pub entry: usize,
    /// Its uses by ops that are no members. With any, its value must still be computed.
    pub outside_uses: u32,
}

impl Piece {
    /// Takes at least one op off the front.
    pub fn read(machine: &mut Machine, work: &mut Work, graph: &mut Graph, ops: &mut &[Op]) -> Self {
        let (mut piece, block) = (Self::default(), machine.ir.body.block_of(ops[0]));
        while let [op, rest @ ..] = *ops
            && machine.ir.body.block_of(*op) == block
            && piece.ops.len() < MAX_OPS
        {
            *ops = rest;
            machine.ir.update_operands(&[*op]);
            if let Some(form) = form_of(machine, work, *op).filter(|_| !machine.ir.body.operands(*op).is_empty()) {
                let entry = piece.add_op(machine, work, graph, *op, form, None);
                let outside_uses = work.use_counts[piece.values[entry].value.index()];
                for operand in machine.ir.body.operands(*op).iter().map(|operand| piece.positions[operand]) {
                    let member = piece.ops.binary_search_by_key(&operand, |member| member.entry);
                    member.into_iter().for_each(|member| piece.ops[member].outside_uses -= 1);
                }
                piece.ops.push(Member { op: *op, entry, outside_uses });
            }
            work.is_passed[op.index()] = true;
        }
        piece
    }

    /// `depth` is `None` for a member, and else how many more ops deep to read.
    fn add_op(
        &mut self,
        machine: &mut Machine,
        work: &mut Work,
        graph: &mut Graph,
        op: Op,
        form: Form,
        depth: Option<usize>,
    ) -> usize {
        let mut operands = [0; MAX_OPERANDS];
        let operands = &mut operands[..machine.ir.body.operands(op).len()];
        for (i, position) in operands.iter_mut().enumerate() {
            let operand = machine.ir.latest(machine.ir.body.operands(op)[i]);
            *position = self.add_value(machine, work, graph, operand, depth.unwrap_or(CONTEXT_DEPTH));
        }
        let (mask, operator) = (form.mask, graph.operator_of(machine, &mut work.behaviours, form, op));
        let role = match depth {
            _ if operands.is_empty() => Role::Constant,
            Some(_) => Role::Context,
            None => Role::Member,
        };
        self.push(Entry {
            value: machine.ir.body.results(op).next().unwrap_or_default(),
            id: graph.add(Node::new(operator, operands.iter().map(|&position| self.values[position].id))),
            role,
            node: Node::new(operator, operands.iter().map(|&position| position.into())),
            has_flags: mask != graph.operator(operator).form.mask,
        })
    }

    fn add_value(
        &mut self,
        machine: &mut Machine,
        work: &mut Work,
        graph: &mut Graph,
        value: Value,
        depth: usize,
    ) -> usize {
        if let Some(&position) = self.positions.get(&value) {
            return position;
        }
        let op = machine.ir.body.defining_op(value);
        match form_of(machine, work, op) {
            Some(form) if machine.ir.body.operands(op).is_empty() => {
                self.add_op(machine, work, graph, op, form, Some(0))
            }
            Some(form) if depth > 0 && self.context < MAX_CONTEXT => {
                self.context += 1;
                self.add_op(machine, work, graph, op, form, Some(depth - 1))
            }
            _ => {
                let id = graph.add_leaf(value, machine.ir.body.type_of(value));
                let node = *graph.egraph.id_to_node(id);
                self.push(Entry { value, id, role: Role::Leaf, node, has_flags: false })
            }
        }
    }

    fn push(&mut self, entry: Entry) -> usize {
        self.positions.insert(entry.value, self.values.len());
        self.values.push(entry);
        self.values.len() - 1
    }
}

/// Where order does not count, an op may come before its operand, or be its own. Such an op stays outside.
fn form_of(machine: &Machine, work: &Work, op: Op) -> Option<Form> {
    let body = &machine.ir.body;
    let is_ordered = body.operands(op).iter().all(|&operand| {
        let definer = body.defining_op(operand);
        // Those that are newer than the table were built for earlier pieces.
        definer.is_none() || work.is_passed.get(definer.index()) != Some(&false)
    });
    Form::of(machine, op).filter(|_| is_ordered)
}
