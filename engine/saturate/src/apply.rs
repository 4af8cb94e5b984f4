//! Runs rules on an e-graph. A match is built as a few ops in a scratch arena, the rule rewrites those as it would any
//! IR, and what it built is read back. So a rule is the same code here as in the greedy driver.

use egg::Id;
use patternc_ir::fault::Fault;
use patternc_ir::{Attr, Body, Op, Value};
use patternc_rewrite::driver::{Observer, failed_rule};
use patternc_rewrite::machine::{Attempt, Machine};
use smallvec::SmallVec;

use super::Work;
use super::graph::{Graph, MAX_OPERANDS, Node};
use super::operators::{Behaviours, Form};
use super::search::{Choice, Matches, Place};
use super::view::View;

/// Returns false if the limit on nodes kept some matches from being applied.
pub fn apply(
    machine: &mut Machine,
    work: &mut Work,
    graph: &mut Graph,
    view: &View,
    matches: &Matches,
) -> Result<bool, Box<Fault>> {
    let (setup, values) = (graph.setup, vec![Value::NONE; view.classes.len()]);
    let mut scratch = Scratch {
        graph,
        view,
        observer: work.observer.as_deref_mut(),
        behaviours: &mut work.behaviours,
        values,
        ids: Vec::new(),
    };
    machine.in_scratch(&mut work.scratch, |machine| {
        for (are_identities, limit) in [(false, setup.max_nodes), (true, setup.max_nodes / 4 * 3)] {
            for (candidate, choices) in matches.iter(are_identities) {
                if scratch.graph.size() >= limit {
                    return Ok(false);
                }
                scratch.apply(machine, candidate, choices)?;
            }
        }
        Ok(true)
    })
}

struct Scratch<'a, 's> {
    graph: &'a mut Graph<'s>,
    view: &'a View,
    observer: Option<&'a mut Observer>,
    behaviours: &'a mut Behaviours,
    /// By class: a constant, or else a value that nothing defines.
    values: Vec<Value>,
    /// By value: what it is in the graph.
    ids: Vec<Option<Id>>,
}

impl Scratch<'_, '_> {
    fn apply(&mut self, machine: &mut Machine, candidate: u32, choices: &[Choice]) -> Result<(), Box<Fault>> {
        let root = self.build(machine, choices, 0);
        let old = self.ids[root.index()];
        let Some(new) = self.rewritten(machine, candidate, machine.ir.body.defining_op(root))? else { return Ok(()) };
        let (Some(old), Some(new)) = (old, self.read(machine, new)?) else { return Ok(()) };
        if self.graph.egraph.find(old) != self.graph.egraph.find(new) {
            let rule = self.graph.setup.rule(machine, candidate);
            self.graph.equate(old, new, rule.rule);
            self.observer.iter_mut().for_each(|observer| observer.count(rule));
        }
        Ok(())
    }

    /// What a rule puts in the op's place, if it does no more than that.
    fn rewritten(&mut self, machine: &mut Machine, candidate: u32, op: Op) -> Result<Option<Value>, Box<Fault>> {
        let (setup, result) = (self.graph.setup, machine.ir.body.results(op).next().unwrap_or_default());
        let rule = setup.rule(machine, candidate);
        machine.ir.reads.surroundings = false;
        match machine.attempt(setup.library, rule, op) {
            Attempt::Failed if machine.is_runaway() => {
                return Err(failed_rule(machine, op, rule, machine.reason()).into());
            }
            Attempt::Failed | Attempt::Declined => return Ok(None),
            Attempt::Applied => {}
        }
        let (edits, context) = (&machine.ir.edits, machine.context);
        let is_pure = |&built: &Op| context.traits(machine.ir.body.kind(built)).has(patternc_schema::Traits::PURE);
        let is_plain = edits.erased == [op]
            && edits.replaced == [result]
            && !machine.ir.reads.surroundings
            && edits.built.iter().all(is_pure);
        Ok(is_plain.then(|| machine.ir.latest(result)))
    }

    /// Builds a chosen node, and those below it.
    fn build(&mut self, machine: &mut Machine, choices: &[Choice], chosen: usize) -> Value {
        let node = &self.view.nodes[choices[chosen].node as usize];
        let mut operands = [Value::NONE; MAX_OPERANDS];
        for ((operand, &class), value) in (0..).zip(node.operands()).zip(&mut operands) {
            let place = Place { chosen: chosen as u8, operand };
            *value = match (chosen + 1..choices.len()).find(|&below| choices[below].place == place) {
                Some(below) => self.build(machine, choices, below),
                None => self.value_of(machine, class),
            };
        }
        let operands = &operands[..node.operands().len()];
        // An explanation needs the very term that was matched.
        let id = match self.graph.egraph.are_explanations_enabled() {
            true => self
                .graph
                .egraph
                .add_uncanonical(Node::new(node.operator, operands.iter().filter_map(|value| self.ids[value.index()]))),
            false => self.view.classes[node.class as usize].id,
        };
        self.create(machine, node.operator, operands, id)
    }

    fn value_of(&mut self, machine: &mut Machine, class: u32) -> Value {
        if self.values[class as usize].is_none() {
            let known = &self.view.classes[class as usize];
            self.values[class as usize] = match known.constant {
                Some(operator) => self.create(machine, operator, &[], known.id),
                None => self.note(machine.ir.body.new_placeholder(known.ty), known.id),
            };
        }
        self.values[class as usize]
    }

    fn create(&mut self, machine: &mut Machine, operator: u32, operands: &[Value], id: Id) -> Value {
        let op = self.graph.operator(operator).form.create(&mut machine.ir.body, operands, Op::NONE);
        machine.ir.body.append_op(Body::TOP, op);
        self.note(machine.ir.body.results(op).next().unwrap_or_default(), id)
    }

    fn note(&mut self, value: Value, id: Id) -> Value {
        self.ids.resize(self.ids.len().max(value.index() + 1), None);
        self.ids[value.index()] = Some(id);
        value
    }

    /// Adds what a rule built to the graph. `None` if some op of it is not total.
    fn read(&mut self, machine: &mut Machine, value: Value) -> Result<Option<Id>, Box<Fault>> {
        let value = machine.ir.latest(value);
        if let Some(&Some(id)) = self.ids.get(value.index()) {
            return Ok(Some(id));
        }
        let op = machine.ir.body.defining_op(value);
        let Some(form) = Form::of(machine, op) else { return Ok(None) };
        let mut operands = SmallVec::<[Id; MAX_OPERANDS]>::new();
        for i in 0..machine.ir.body.operands(op).len() {
            let Some(operand) = self.read(machine, machine.ir.body.operands(op)[i])? else { return Ok(None) };
            operands.push(operand);
        }
        machine.ir.update_operands(&[op]);
        if let Some(fold) = self.graph.setup.fold.filter(|_| machine.may_fold(op)) {
            return self.rewritten(machine, fold, op)?.map_or(Ok(None), |constant| self.read(machine, constant));
        }
        let operator = self.graph.operator_of(machine, self.behaviours, form, op);
        let constant =
            |i| machine.ir.body.operands(op).get(i).map_or(Attr::NONE, |&operand| machine.constant_attribute(operand));
        let (known, setup) = (self.graph.operator(operator), self.graph.setup);
        if !known.behaviour.is_total
            && !self.behaviours.of(machine.context, setup, &known.form, std::array::from_fn(constant)).is_total
        {
            return Ok(None);
        }
        let id = self.graph.add(Node::new(operator, operands));
        self.note(value, id);
        Ok(Some(id))
    }
}
