//! Finds out what a rule makes of a match. The match is built as a few ops in a scratch arena, the rule rewrites those
//! as it would any IR, and what it built is read back. So a rule is the same code here as in the greedy driver.

use patternc_ir::fault::Fault;
use patternc_ir::{Attr, Body, Op, Value};
use patternc_rewrite::driver::failed_rule;
use patternc_rewrite::machine::{Attempt, Machine};
use patternc_schema::Traits;
use smallvec::SmallVec;

use crate::ids::{ClassId, OperatorId};
use crate::operators::Operators;
use crate::search::Choice;
use crate::setup::Setup;
use crate::tree::MAX_OPERANDS;
use crate::view::View;

/// The nodes that a rewrite adds, each after its operands, and what takes the place of the match.
pub struct Recipe {
    pub steps: SmallVec<[Instruction; 4]>,
    pub result: Ingredient,
}

pub struct Instruction {
    pub operator: OperatorId,
    pub operands: SmallVec<[Ingredient; MAX_OPERANDS]>,
}

#[derive(Clone, Copy)]
pub enum Ingredient {
    /// What is at this position in the match: see [`Choice::position`].
    Matched(u32),
    Step(u32),
}

pub struct Rehearsal<'a, 'c> {
    pub machine: &'a mut Machine<'c>,
    pub setup: &'a Setup,
    pub operators: &'a mut Operators,
    pub view: &'a View,
    pub choices: &'a [Choice],
    /// Without them, the recipe holds for any operands.
    pub shows_constants: bool,
}

/// What has been built and read so far.
#[derive(Default)]
struct Cast {
    leaves: SmallVec<[(ClassId, Value); 4]>,
    known: SmallVec<[(Value, Ingredient); 12]>,
    steps: SmallVec<[Instruction; 4]>,
}

impl Rehearsal<'_, '_> {
    /// `None` if the rule does not apply, or does what an e-graph cannot hold.
    pub fn recipe(mut self, candidate: u32) -> Result<Option<Recipe>, Box<Fault>> {
        let mut cast = Cast::default();
        let root = self.build(&mut cast, 0);
        let Some(new) = self.rewritten(candidate, self.machine.ir.body.defining_op(root))? else { return Ok(None) };
        Ok(self.read(&mut cast, new)?.map(|result| Recipe { steps: cast.steps, result }))
    }

    /// Builds a chosen node, and those below it.
    fn build(&mut self, cast: &mut Cast, chosen: usize) -> Value {
        let (choices, node) = (self.choices, &self.view.nodes[self.choices[chosen].node]);
        let mut operands = [Value::NONE; MAX_OPERANDS];
        for (operand, (&class, value)) in node.operands().iter().zip(&mut operands).enumerate() {
            let position = (chosen * MAX_OPERANDS + operand) as u32;
            *value = match (chosen + 1..choices.len()).find(|&below| choices[below].position() == position) {
                Some(below) => self.build(cast, below),
                None => self.leaf(cast, class, node.operator, operand),
            };
            cast.known.push((*value, Ingredient::Matched(position)));
        }
        self.create(node.operator, &operands[..node.operands().len()])
    }

    /// A constant, or else a value that nothing defines.
    fn leaf(&mut self, cast: &mut Cast, class: ClassId, user: OperatorId, operand: usize) -> Value {
        if let Some(&(_, value)) = cast.leaves.iter().find(|leaf| leaf.0 == class) {
            return value;
        }
        let value = match self.view.classes[class].constant.filter(|_| self.shows_constants) {
            Some(constant) => self.create(constant, &[]),
            None => self.machine.ir.body.new_placeholder(self.operators[user].form.operands[operand]),
        };
        cast.leaves.push((class, value));
        value
    }

    fn create(&mut self, operator: OperatorId, operands: &[Value]) -> Value {
        let op = self.operators[operator].form.create(&mut self.machine.ir.body, operands, Op::NONE);
        self.machine.ir.body.append_op(Body::TOP, op);
        self.machine.ir.body.results(op).next().unwrap_or_default()
    }

    /// What a rule puts in the op's place, if it does no more than that.
    fn rewritten(&mut self, candidate: u32, op: Op) -> Result<Option<Value>, Box<Fault>> {
        let Self { machine, setup, .. } = self;
        let (rule, result) = (setup.rule(machine, candidate), machine.ir.body.results(op).next().unwrap_or_default());
        machine.ir.reads.surroundings = false;
        match machine.attempt(setup.library, rule, op) {
            Attempt::Failed if machine.is_runaway() => {
                return Err(failed_rule(machine, op, rule, machine.reason()).into());
            }
            Attempt::Failed | Attempt::Declined => return Ok(None),
            Attempt::Applied => {}
        }
        let (edits, context) = (&machine.ir.edits, machine.context);
        let is_pure = |&built: &Op| context.traits(machine.ir.body.kind(built)).has(Traits::PURE);
        let is_plain = edits.erased == [op]
            && edits.replaced == [result]
            && !machine.ir.reads.surroundings
            && edits.built.iter().all(is_pure);
        Ok(is_plain.then(|| machine.ir.latest(result)))
    }

    /// Reads what a rule built, and folds it. `None` if some op of it is not total.
    fn read(&mut self, cast: &mut Cast, value: Value) -> Result<Option<Ingredient>, Box<Fault>> {
        let value = self.machine.ir.latest(value);
        if let Some(&(_, known)) = cast.known.iter().find(|known| known.0 == value) {
            return Ok(Some(known));
        }
        let op = self.machine.ir.body.defining_op(value);
        let Some(operator) = self.operators.of(self.machine, self.setup, op) else { return Ok(None) };
        let mut operands = SmallVec::new();
        for i in 0..self.machine.ir.body.operands(op).len() {
            let Some(operand) = self.read(cast, self.machine.ir.body.operands(op)[i])? else { return Ok(None) };
            operands.push(operand);
        }
        self.machine.ir.update_operands(&[op]);
        if let Some(fold) = self.setup.fold.filter(|_| self.machine.may_fold(op)) {
            return self.rewritten(fold, op)?.map_or(Ok(None), |constant| self.read(cast, constant));
        }
        let Self { machine, setup, operators, .. } = self;
        let constant =
            |i| machine.ir.body.operands(op).get(i).map_or(Attr::NONE, |&operand| machine.constant_attribute(operand));
        if !operators[operator].behaviour.is_total
            && !operators.behaviour(machine.context, setup, operator, std::array::from_fn(constant)).is_total
        {
            return Ok(None);
        }
        let step = Ingredient::Step(cast.steps.len() as u32);
        cast.steps.push(Instruction { operator, operands });
        cast.known.push((value, step));
        Ok(Some(step))
    }
}
