//! Faults that a rule has at every rank. What a shaped type becomes depends on its rank, so one run on an unknown type
//! sees no further.

use super::Rule;
use super::attempt::Extent;
use super::machine::{Flow, Interruption, Mode, PassRules, SymbolicMachine};
use super::symbols::Operation::Call;
use super::symbols::{FALSE, ROOT, Symbol, SymbolId};
use patternc_schema::Arity;
use patternc_schema::diagnostic::Diagnostic;
use patternc_schema::natives::Native;

/// A right rule is most likely to work at the first, after which no other is tried.
const RANKS: [i64; 9] = [2, 1, 0, 3, 4, 5, 6, 7, 8];

pub fn fault_at_every_rank(setting: PassRules, rule: &Rule) -> Option<Diagnostic> {
    let (order, mut found) = (&rule.orders[0], None);
    for rank in RANKS {
        let mut machine = SymbolicMachine::new(setting, Mode::Merging);
        machine.impose(ROOT, &order.tests).and_then(|()| machine.run_rule(ROOT, rule, order, Extent::Pattern)).ok()?;
        let ty = machine.first_ranked_type()?;
        let end = machine.assume_rank(ty, rank).and_then(|()| machine.run_rule(ROOT, rule, order, Extent::Whole));
        // A fault that did not end the run was in a branch, which need not be taken.
        match (end, machine.faults.pop()) {
            (Err(Interruption::Fail(_)), Some(fault)) => _ = found.get_or_insert((fault, rank)),
            (Err(Interruption::Fail(_) | Interruption::Impossible), None) => {}
            _ => return None,
        }
    }
    found.map(|(mut fault, rank)| {
        fault.message += &format!(" (at rank {rank}; it works at no rank)");
        fault
    })
}

impl SymbolicMachine<'_> {
    /// The type of the root's first operand or result that is a memref, a tensor or a vector of unknown rank.
    fn first_ranked_type(&mut self) -> Option<SymbolId> {
        let def = self.symbols.def_of(ROOT)?;
        let groups = [(Call(Native::Operand), def.operands), (Call(Native::Result), def.results)];
        let groups =
            groups.into_iter().flat_map(|(reader, groups)| groups.iter().enumerate().map(move |it| (reader, it)));
        groups.filter(|(_, (_, group))| group.arity == Arity::One).find_map(|(reader, (position, _))| {
            let value = self.symbols.part(reader, ROOT, position);
            let ty = self.symbols.type_of(value);
            let Symbol::Term(kind, parameters) = self.symbols.node(ty) else { return None };
            let name = self.symbols.schema.terms[*kind as usize].name;
            let is_ranked = matches!(name, "builtin.memref" | "builtin.tensor" | "builtin.vector");
            (is_ranked && self.symbols.is_open(parameters[0])).then_some(ty)
        })
    }

    /// Also takes the type to have no layout, memory space, encoding or scalable dimension, unless it must.
    fn assume_rank(&mut self, ty: SymbolId, rank: i64) -> Flow<()> {
        let Symbol::Term(_, parameters) = self.symbols.node(ty).clone() else { return Ok(()) };
        let (size, rank) = (self.symbols.apply(Call(Native::ListSize), &parameters[..1]), self.symbols.word(rank));
        let has_rank = self.symbols.equal(size, rank);
        self.assume(has_rank, true)?;
        parameters[2..].iter().try_for_each(|&parameter| {
            let is_absent = self.symbols.equal(parameter, FALSE);
            self.can_hold(is_absent).map(drop)
        })
    }
}
