//! Keeps one of each constant, at the start of its function.

use patternc_ir::{Block, Op, Region, Value, Word};
use patternc_schema::Traits;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::machine::Machine;

#[derive(Default)]
pub struct Constants {
    known: FxHashMap<SmallVec<[Word; 4]>, Op>,
    /// The last one that was moved to each entry block.
    last: FxHashMap<Block, Op>,
    homes: FxHashMap<Region, Block>,
}

impl Constants {
    /// Whether the op gives the same value wherever it stands.
    #[inline]
    pub fn includes(machine: &Machine, op: Op) -> bool {
        let body = &machine.ir.body;
        body.operands(op).is_empty() && body.results(op).len() == 1 && body.is_plain(op) && {
            let info = machine.context.op_def(body.kind(op));
            info.is_some_and(|def| {
                def.traits.has(Traits::PURE) && !def.traits.has(Traits::MAY_TRAP) && def.volatile.is_none()
            })
        }
    }

    /// Returns the value of an equal op that is there already, or else moves this one there.
    pub fn place(&mut self, machine: &mut Machine, op: Op) -> Option<Value> {
        let home = self.home(machine, machine.ir.body.region_of(machine.ir.body.block_of(op))).some()?;
        let (body, value) = (&machine.ir.body, machine.ir.body.results(op).next()?);
        let (head, mask) = (u64::from(body.kind(op).0) << 32 | body.type_of(value).word(), body.slots(op).mask);
        // One number may be spelled with attributes of several types.
        let key = match machine.constant_numbers(value) {
            [Some(number), _] if mask == 1 => SmallVec::from_buf([home.word(), head, Word::MAX, number as Word]),
            _ => [home.word(), head, mask].into_iter().chain(body.slot_identities(machine.context, op)).collect(),
        };
        let known = self.known.entry(key).or_insert(op);
        if *known != op && body.block_of(*known) == home {
            return body.results(*known).next();
        }
        *known = op;
        let last = self.last.insert(home, op).filter(|&last| body.block_of(last) == home);
        let before = last.map_or(body.first_op(home), |last| body.next(last));
        if before != op && last != Some(op) {
            machine.ir.body.unlink_op(op);
            machine.ir.body.insert_op(home, before, op);
        }
        None
    }

    /// The entry of the nearest region that may be isolated, or `NONE` outside any function.
    fn home(&mut self, machine: &Machine, region: Region) -> Block {
        if let Some(&home) = self.homes.get(&region) {
            return home;
        }
        let (body, owner) = (&machine.ir.body, machine.ir.body.owner_of(region));
        let traits = machine.context.traits(body.kind(owner));
        let home = if owner.is_none() || traits.has(Traits::SYMBOL_TABLE) {
            Block::NONE
        } else if body.kind(owner).is_undeclared() || traits.has(Traits::ISOLATED) {
            body.entry(region)
        } else {
            self.home(machine, body.region_of(body.block_of(owner)))
        };
        self.homes.insert(region, home);
        home
    }
}

/// Swaps the operands of a commutative op if only the first is a constant.
#[inline]
pub fn move_right(machine: &mut Machine, op: Op) {
    let has = |op, wanted| machine.context.traits(machine.ir.body.kind(op)).has(wanted);
    let is_constant = |value| has(machine.ir.body.defining_op(value), Traits::CONSTANT);
    if let [a, b] = *machine.ir.body.operands(op)
        && has(op, Traits::COMMUTATIVE)
        && is_constant(a)
        && !is_constant(b)
        && machine.ir.body.type_of(a) == machine.ir.body.type_of(b)
    {
        machine.ir.body.set_operand(op, 0, b);
        machine.ir.body.set_operand(op, 1, a);
    }
}
