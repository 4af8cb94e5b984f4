//! Trying a rule on an op, and making up an op that a rule matches.

use super::machine::{Flow, Interruption, Mode, SymbolicMachine};
use super::symbols::Operation::Call;
use super::symbols::{Symbol, SymbolId};
use super::{OperandOrder, Rule};
use patternc_schema::Arity;
use patternc_schema::natives::Native;
use patternc_schema::plan::{Question, Test};
use patternc_schema::program::Expr;

/// How much of a rule to run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Pattern,
    Whole,
}

/// What a rule did.
pub struct Applied {
    /// Indices into `Symbols::built`.
    pub built: std::ops::Range<usize>,
    pub replacement: Option<SymbolId>,
}

impl SymbolicMachine<'_> {
    /// Takes the op to have the structure that these tests ask for.
    pub fn impose(&mut self, op: SymbolId, tests: &[Test]) -> Flow<()> {
        tests.iter().try_for_each(|test| {
            let passes = self.in_mode(Mode::Merging, |machine| machine.ask(op, test))?;
            self.assume(passes, true)
        })
    }

    /// Runs a rule on an op that has passed its structural tests.
    pub fn run_rule(&mut self, op: SymbolId, rule: &Rule, order: &OperandOrder, extent: Extent) -> Flow<Applied> {
        let body = &self.setting.program.functions[order.function as usize].body;
        let steps = match (extent, body) {
            (Extent::Whole, _) => std::slice::from_ref(body),
            (Extent::Pattern, Expr::Sequence(steps)) => steps.get(..order.pattern_steps).unwrap_or(steps),
            (Extent::Pattern, _) => &[],
        };
        let start = self.symbols.built.len();
        (self.root, self.replacement) = (op, None);
        self.run(order.function, &[op], rule.span, steps)?;
        Ok(Applied { built: start..self.symbols.built.len(), replacement: self.replacement })
    }

    /// Tries a rule as a driver would, in each of its orders.
    pub fn attempt(&mut self, op: SymbolId, rule: &Rule, extent: Extent) -> Flow<Option<Applied>> {
        'orders: for order in &rule.orders {
            for test in &order.tests {
                let passes = self.ask(op, test)?;
                if self.decide(passes)? != Some(true) {
                    continue 'orders;
                }
            }
            match self.run_rule(op, rule, order, extent) {
                Err(Interruption::Fail(_)) => {}
                end => return end.map(Some),
            }
        }
        Ok(None)
    }

    /// The first of these rules that applies, and its position among them.
    pub fn attempt_all(&mut self, op: SymbolId, rules: &[Rule]) -> Flow<Option<(usize, Applied)>> {
        let kind = self.symbols.kind_of(op);
        for (position, rule) in rules.iter().enumerate().filter(|entry| Some(entry.1.root) == kind) {
            if let Some(applied) = self.attempt(op, rule, Extent::Whole)? {
                return Ok(Some((position, applied)));
            }
        }
        Ok(None)
    }

    /// The known ops that lead to an op of the input, and then that op. No such input can exist if one of them would
    /// use its own result, or a value that a rule built.
    pub fn input_ops(&mut self, op: SymbolId) -> Flow<Vec<SymbolId>> {
        let mut found = Vec::new();
        self.visit_input(op, &mut Vec::new(), &mut found).map(|()| found)
    }

    fn visit_input(&mut self, op: SymbolId, open: &mut Vec<SymbolId>, found: &mut Vec<SymbolId>) -> Flow<()> {
        if open.contains(&op) || matches!(self.symbols.node(op), Symbol::Built(_)) {
            return Err(Interruption::Impossible);
        }
        let Some(def) = self.symbols.def_of(op).filter(|_| !found.contains(&op)) else { return Ok(()) };
        open.push(op);
        let groups = def.operands.iter().enumerate();
        for (group, _) in groups.filter(|entry| entry.1.arity == Arity::One) {
            let operand = self.symbols.part(Call(Native::Operand), op, group);
            let definer = self.symbols.apply(Call(Native::SoleDefiner), &[operand]);
            self.visit_input(definer, open, found)?;
        }
        found.extend(open.pop());
        Ok(())
    }

    fn ask(&mut self, op: SymbolId, test: &Test) -> Flow {
        let answer = self.symbols.word(test.answer);
        match &test.question {
            Question::Op(path) => {
                let op = self.op_at(op, path);
                self.native(Native::IsOp, &[op, answer])
            }
            Question::Constant(path) => {
                let value = self.value_at(op, path);
                self.is_constant(value, answer)
            }
            Question::Same(first, second) => {
                let (first, second) = (self.value_at(op, first), self.value_at(op, second));
                Ok(self.symbols.equal(first, second))
            }
        }
    }

    fn op_at(&mut self, root: SymbolId, path: &[u8]) -> SymbolId {
        if path.is_empty() {
            return root;
        }
        let value = self.value_at(root, path);
        self.symbols.apply(Call(Native::SoleDefiner), &[value])
    }

    fn value_at(&mut self, root: SymbolId, path: &[u8]) -> SymbolId {
        let Some((&group, above)) = path.split_last() else { return root };
        let op = self.op_at(root, above);
        self.symbols.part(Call(Native::Operand), op, group.into())
    }
}
