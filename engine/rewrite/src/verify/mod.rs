//! The verifier: structure and dominance here, and what each op's declaration says in `declared`.

mod declared;

use std::ops::Range;
use std::sync::Arc;

use patternc_ir::fault::Fault;
use patternc_ir::symbols::Symbols;
use patternc_ir::{Block, Body, Context, Definition, Dominators, Module, Op, OpKind, Region, Shape, Shaper, Value};
use patternc_schema::Traits;
use patternc_text as text;

use crate::bodies::on_each_body;
use crate::machine::library::Rulebook;
use crate::machine::{MAX_DEPTH, Machine};
pub(crate) use declared::{passes_alone, require_declared_parts};

type Checked = Result<(), Box<Fault>>;

/// Finds the fault that comes first in the file. The module is only changed in ways that cannot be seen.
pub fn verify(rulebook: &Rulebook, module: &mut Module) -> Checked {
    let symbols = Symbols::take(module)?;
    let results = on_each_body(
        module,
        |context| (Machine::new(context, rulebook), Valid::default()),
        |(machine, valid), body, unit| {
            body.warm();
            machine.work_on(body, &symbols, unit, |machine| verify_body(machine, valid))
        },
    );
    module.symbols = Some(symbols);
    results.into_iter().filter_map(|(result, _)| result.err()).min_by_key(|fault| fault.at).map_or(Ok(()), Err)
}

/// Reads and verifies `source[range]`. Unless there is a fault to find, a thread holds only one unit at a time.
pub fn verify_text(rulebook: &Arc<Rulebook>, source: &[u8], range: Range<usize>) -> Checked {
    let in_passing = || {
        let (mut skeleton, mut unread) =
            text::SkimmedModule::read(rulebook.clone(), source, range.clone())?.skeleton()?;
        let symbols = &Symbols::take(&mut skeleton)?;
        verify_root(rulebook, &mut skeleton, symbols)?;
        let visitor = || {
            let (mut machine, mut valid) = (Machine::new(&skeleton.context, rulebook), Valid::default());
            move |unit, (mut body, _): text::LocatedBody| {
                machine.work_on(&mut body, symbols, Some(unit), |machine| verify_body(machine, &mut valid)).0
            }
        };
        unread.visit(&skeleton, visitor, |_, ()| Ok(()))
    };
    in_passing().or_else(|_| verify(rulebook, &mut text::read(rulebook.clone(), source, range.clone())?))
}

pub(crate) fn verify_root(rulebook: &Rulebook, module: &mut Module, symbols: &Symbols) -> Checked {
    let work = |machine: &mut Machine| verify_body(machine, &mut Valid::default());
    Machine::new(&module.context, rulebook).work_on(&mut module.root, symbols, None, work).0
}

pub(crate) fn verify_body(machine: &mut Machine, valid: &mut Valid) -> Checked {
    machine.evaluator.explains = true;
    Verifier::new(&machine.ir.body, valid).region(machine, Op::NONE, machine.ir.body.region_of(Body::TOP))
}

/// What one thread has found to be valid, in any body.
#[derive(Default)]
pub(crate) struct Valid {
    /// With this, an op whose verifier looks up a symbol is only listed here, for [`passes_alone`].
    pub postponed: Option<Vec<Op>>,
    /// By shape.
    shapes: Vec<Validity>,
    /// Only a debug build uses it.
    checked: Shaper,
}

/// How far an op is known to be valid by its shape alone.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Validity {
    Unknown,
    /// It has the parts that it declares.
    FitsDeclaration,
    /// It is valid at the end of any block, if its successors take its operands.
    AtAnEnd,
    Anywhere,
}

impl Valid {
    #[inline(always)]
    fn of(&self, shape: Shape) -> Validity {
        self.shapes.get(shape.index()).copied().unwrap_or(Validity::Unknown)
    }

    fn note(&mut self, shape: Shape, validity: Validity) {
        self.shapes.resize(self.shapes.len().max(shape.index() + 1), Validity::Unknown);
        self.shapes[shape.index()] = validity;
    }
}

struct Verifier<'v> {
    valid: &'v mut Valid,
    /// By value: its block, once the walk has passed its definition.
    homes: Vec<Block>,
    /// By region: where in it the walk is, if it is inside.
    visits: Vec<Visit>,
    dominators: Dominators,
    /// How many isolated ops the walk is in.
    isolation: u32,
    depth: usize,
}

#[derive(Clone, Copy, Default)]
struct Visit {
    block: Block,
    isolation: u32,
    /// Values of the current block need not come before their uses.
    is_unordered: bool,
}

impl<'v> Verifier<'v> {
    fn new(body: &Body, valid: &'v mut Valid) -> Self {
        Self {
            valid,
            homes: vec![Block::NONE; body.value_count()],
            visits: vec![Visit::default(); body.region_count()],
            dominators: Dominators::new(body),
            isolation: 0,
            depth: 0,
        }
    }

    fn region(&mut self, machine: &mut Machine, owner: Op, region: Region) -> Checked {
        let (kind, mut block) = (machine.ir.body.kind(owner), machine.ir.body.entry(region));
        let (traits, is_single) = (machine.context.traits(kind), machine.ir.body.next_block(block).is_none());
        // An op that nobody declared is given the benefit of the doubt, as in MLIR.
        let is_graph = is_single && (kind.is_undeclared() || traits.has(Traits::GRAPH));
        let needs_terminator = !(is_single && (kind.is_undeclared() || traits.has(Traits::NO_TERMINATOR)));
        if !is_single {
            if traits.has(Traits::GRAPH) || traits.has(Traits::SYMBOL_TABLE) {
                return Err(fault(machine, owner, "can have only one block in a region"));
            }
            self.dominators.add_region(&machine.ir.body, region);
        }
        while block.is_some() {
            let is_unordered = is_graph || (!is_single && !self.dominators.is_reachable(block));
            self.visits[region.index()] = Visit { block, isolation: self.isolation, is_unordered };
            self.block(machine, block)?;
            let last = machine.ir.body.last_op(block);
            let last_kind = machine.ir.body.kind(last);
            if needs_terminator && last.is_none() {
                return Err(fault(machine, owner, "has an empty block, which needs at least a terminator"));
            }
            if needs_terminator
                && !last_kind.is_undeclared()
                && !machine.context.traits(last_kind).has(Traits::TERMINATOR)
            {
                return Err(fault(machine, last, "ends its block, but is not a terminator"));
            }
            block = machine.ir.body.next_block(block);
        }
        self.visits[region.index()] = Visit::default();
        Ok(())
    }

    fn block(&mut self, machine: &mut Machine, block: Block) -> Checked {
        machine.ir.body.arguments(block).iter().for_each(|argument| self.homes[argument.index()] = block);
        let mut next = machine.ir.body.first_op(block);
        while let Some(op) = self.pass_known_ops(machine.context, &machine.ir.body, block, next) {
            if machine.ir.body.kind(op) != OpKind::UNIT {
                self.op(machine, block, op)?;
            }
            next = machine.ir.body.next(op);
        }
        Ok(())
    }

    /// Goes past the ops that have a valid shape and may use their operands, as most do. Gives the first other one.
    #[inline(never)]
    fn pass_known_ops(&mut self, context: &Context, body: &Body, block: Block, mut op: Op) -> Option<Op> {
        while op.is_some() {
            if cfg!(debug_assertions) {
                self.valid.checked.assert_fresh(context, body, op);
            }
            let is_known = match self.valid.of(body.shape(op)) {
                Validity::Anywhere => true,
                Validity::AtAnEnd => body.next(op).is_none() && has_plain_edges(context, body, block, op),
                Validity::Unknown | Validity::FitsDeclaration => false,
            };
            if !is_known || body.operands(op).iter().any(|&operand| self.use_problem(body, block, operand).is_some()) {
                return Some(op);
            }
            self.define_results(body, block, op);
            op = body.next(op);
        }
        None
    }

    #[inline(always)]
    fn define_results(&mut self, body: &Body, block: Block, op: Op) {
        let mut results = body.results(op);
        match (results.len(), results.next()) {
            (_, None) => {}
            (1, Some(only)) => self.homes[only.index()] = block,
            (count, Some(first)) => self.homes[first.index()..][..count].fill(block),
        }
    }

    #[inline]
    fn op(&mut self, machine: &mut Machine, block: Block, op: Op) -> Checked {
        for (position, &operand) in machine.ir.body.operands(op).iter().enumerate() {
            if let Some(problem) = self.use_problem(&machine.ir.body, block, operand) {
                return Err(misuse(machine, op, position, problem));
            }
        }
        let traits = machine.context.traits(machine.ir.body.kind(op));
        if (traits.has(Traits::TERMINATOR) || !machine.ir.body.successors(op).is_empty())
            && machine.ir.body.next(op).is_some()
        {
            return Err(fault(machine, op, "must be the last op of its block"));
        }
        for &successor in machine.ir.body.successors(op) {
            let region = machine.ir.body.region_of(block);
            if machine.ir.body.region_of(successor) != region {
                return Err(fault(machine, op, "leads to a block of another region"));
            }
            if machine.ir.body.entry(region) == successor {
                return Err(fault(machine, op, "leads to the entry block, which can have no predecessor"));
            }
        }
        declared::check(machine, self.valid, op)?;
        let isolates = u32::from(traits.has(Traits::ISOLATED));
        self.isolation += isolates;
        for i in 0..machine.ir.body.regions(op).len() {
            if self.depth == MAX_DEPTH {
                return Err(fault(machine, op, &format!("lies inside more than {MAX_DEPTH} regions")));
            }
            self.depth += 1;
            self.region(machine, op, machine.ir.body.regions(op)[i])?;
            self.depth -= 1;
        }
        self.isolation -= isolates;
        self.define_results(&machine.ir.body, block, op);
        Ok(())
    }

    #[inline(always)]
    fn use_problem(&self, body: &Body, block: Block, value: Value) -> Option<&'static str> {
        if self.homes[value.index()] == block { None } else { self.far_use_problem(body, value) }
    }

    #[inline(never)]
    fn far_use_problem(&self, body: &Body, value: Value) -> Option<&'static str> {
        let home = match body.definition(value) {
            Definition::Result(op) => body.block_of(op),
            Definition::Argument(block) => block,
        };

        let visit = self.visits[body.region_of(home).index()];
        if body.region_of(home).is_none() {
            Some("was erased")
        } else if visit.block.is_none() {
            Some("is defined in a region that does not enclose this op")
        } else if visit.isolation != self.isolation {
            Some("is defined outside the isolated op around this one")
        } else if visit.is_unordered
            || if visit.block == home {
                self.homes[value.index()].is_some()
            } else {
                self.dominators.dominates(home, visit.block)
            }
        {
            None
        } else {
            Some("does not dominate this use")
        }
    }
}

/// Whether a branch stays in its region, does not lead to the entry, and passes the very types that are taken.
#[inline(never)]
fn has_plain_edges(context: &Context, body: &Body, block: Block, op: Op) -> bool {
    let region = body.region_of(block);
    body.successors(op).iter().all(|&to| body.region_of(to) == region && to != body.entry(region))
        && body.passes_argument_types(context, op)
}

#[cold]
fn fault(machine: &Machine, op: Op, problem: &str) -> Box<Fault> {
    let name = machine.shown_name(op);
    Fault::new(machine.ir.body.loc(op), format!("`{name}` {problem}"))
}

#[cold]
fn misuse(machine: &Machine, op: Op, position: usize, problem: &str) -> Box<Fault> {
    let (body, value) = (&machine.ir.body, machine.ir.body.operands(op)[position]);
    let fault = fault(machine, op, &format!("uses a value, as operand #{position}, that {problem}"));
    match body.defining_op(value).some().map(|definer| body.loc(definer)).or(body.argument_loc(value)) {
        Some(definition) if definition != fault.at => fault.related(definition, "it is defined here"),
        _ => fault,
    }
}
