//! Says, for each op that a rule could start from, what became of the rule there.
//!
//! A decision tree only says which rules fit. To say why one does not, its own tests are run again, one at a time.

use std::collections::BTreeMap;
use std::sync::Arc;

use patternc_ir::registry::LibraryId;
use patternc_ir::{Loc, Op, OpKind, Value};
use patternc_schema::CandidateDef;
use patternc_schema::plan::{ANY_CONSTANT, Question, Test};
use patternc_text::{print_op_line, print_value_name};

use super::all_ops;
use super::pass::StagePass;
use crate::machine::library::{LibraryCode, Rulebook};
use crate::machine::{Attempt, Machine};

/// What happened when a rule last met an op.
pub struct Verdict {
    pub rule: &'static CandidateDef,
    pub at: Loc,
    pub op: String,
    pub has_applied: bool,
    /// One for each order of a commutative op's operands that got as far as any.
    pub reasons: Vec<String>,
}

/// One operand order of the rule in question.
pub(super) struct Suspect {
    /// `None` if it starts from any op.
    pub root: Option<OpKind>,
    pub rule: &'static CandidateDef,
    pass: StagePass,
    /// An op is tested before its operands.
    tests: Vec<Test>,
}

pub(super) struct Inquiry {
    suspects: Arc<[Suspect]>,
    /// By the op's index and the rule's location, as rules in different files may share a name.
    verdicts: BTreeMap<(usize, &'static str), Verdict>,
}

impl Suspect {
    pub fn all(rulebook: &Rulebook, pass: StagePass, name: &str) -> Vec<Self> {
        let linked = &rulebook.libraries[pass.library.index()];
        let plan = match &linked.library.code {
            LibraryCode::Loaded(interpreter) => Some(interpreter.plan(pass.index)),
            LibraryCode::Compiled { .. } => None,
        };
        let mut found = Vec::new();
        let mut stack = Vec::from_iter(plan.map(|tree| (tree, Vec::<Test>::new())));
        while let Some((node, tests)) = stack.pop() {
            let root = tests.iter().find(|test| test.question == Question::Op(Vec::new()));
            for &candidate in &node.accept {
                let rule = linked.library.schema.candidates.at(candidate as usize);
                if let Some(root) = root.filter(|_| rule.rule == name) {
                    let root = Some(linked.op_kinds[root.answer as usize]);
                    found.push((candidate, Self { root, rule, pass, tests: tests.clone() }));
                }
            }
            for switch in &node.switches {
                for (answer, next) in &switch.arms {
                    let test = Test { question: switch.question.clone(), answer: *answer };
                    stack.push((next, [&tests[..], &[test]].concat()));
                }
            }
        }
        for open in pass.def.open_rules {
            let rule = linked.library.schema.candidates.at(open.candidate as usize);
            let implementers =
                |key: &'static str| rulebook.libraries.iter().flat_map(|it| it.implementers(key.as_bytes()));
            let roots = open.interface.map_or(vec![None], |key| implementers(key).map(|found| Some(found.0)).collect());
            let suspect = |root| (open.candidate, Self { root, rule, pass, tests: Vec::new() });
            found.extend(roots.into_iter().filter(|_| rule.rule == name).map(suspect));
        }
        found.sort_by_key(|entry| entry.0);
        found.into_iter().map(|entry| entry.1).collect()
    }

    /// How many tests pass before one fails, and why that one does.
    fn mismatch(&self, machine: &Machine, root: Op) -> Option<(usize, String)> {
        self.tests.iter().enumerate().find_map(|(passed, test)| Some((passed, failure(machine, root, test)?)))
    }
}

impl Inquiry {
    pub fn new(machine: &Machine, suspects: Arc<[Suspect]>) -> Self {
        let mut inquiry = Self { suspects, verdicts: BTreeMap::new() };
        if !inquiry.suspects.is_empty() {
            all_ops(machine).into_iter().for_each(|op| inquiry.meet(machine, op));
        }
        inquiry
    }

    pub fn selected(&mut self, machine: &Machine, pass: StagePass, op: Op) {
        let is_here = |suspect: &&Suspect| {
            suspect.root.is_none_or(|root| root == machine.ir.body.kind(op))
                && (suspect.pass.library, suspect.pass.index) == (pass.library, pass.index)
        };
        let suspects: Vec<&Suspect> = self.suspects.iter().filter(is_here).collect();
        for suspect in &suspects {
            let orders = suspects.iter().filter(|other| other.rule.location == suspect.rule.location);
            let mismatches: Option<Vec<_>> = orders.map(|order| order.mismatch(machine, op)).collect();
            let mismatches = mismatches.unwrap_or_default();
            let furthest = mismatches.iter().map(|mismatch| mismatch.0).max();
            let mut verdict = Verdict::new(machine, suspect.rule, op);
            for (_, reason) in mismatches.into_iter().filter(|mismatch| Some(mismatch.0) == furthest) {
                verdict.add(reason);
            }
            self.verdicts.insert((op.index(), suspect.rule.location), verdict);
        }
    }

    pub fn attempt(
        &mut self,
        machine: &mut Machine,
        library: LibraryId,
        rule: &'static CandidateDef,
        op: Op,
    ) -> Attempt {
        self.meet(machine, op);
        let is_suspect = self.suspects.iter().any(|suspect| std::ptr::eq(suspect.rule, rule));
        machine.evaluator.explains = is_suspect;
        let attempt = machine.attempt(library, rule, op);
        machine.evaluator.explains = false;
        for verdict in self.verdicts.range_mut((op.index(), "")..(op.index() + 1, "")).map(|entry| entry.1) {
            match (&attempt, is_suspect && verdict.rule.location == rule.location) {
                (Attempt::Applied, true) => (verdict.has_applied, verdict.reasons) = (true, Vec::new()),
                (_, true) => verdict.add(machine.reason_with_calls()),
                (Attempt::Applied, false) if !verdict.has_applied && verdict.reasons.is_empty() => {
                    verdict.add(format!("`{}` ({}) was tried first, and applied", rule.rule, rule.location));
                }
                _ => {}
            }
        }
        attempt
    }

    pub fn finish(self) -> Vec<Verdict> {
        let mut verdicts: Vec<Verdict> = self.verdicts.into_values().collect();
        for verdict in verdicts.iter_mut().filter(|verdict| !verdict.has_applied && verdict.reasons.is_empty()) {
            verdict.add("the op's turn never came: another rewrite removed it, or a fault ended the run".to_owned());
        }
        verdicts.sort_by_key(|verdict| verdict.at);
        verdicts
    }

    fn meet(&mut self, machine: &Machine, op: Op) {
        for suspect in
            self.suspects.iter().filter(|suspect| suspect.root.is_none_or(|root| root == machine.ir.body.kind(op)))
        {
            let key = (op.index(), suspect.rule.location);
            self.verdicts.entry(key).or_insert_with(|| Verdict::new(machine, suspect.rule, op));
        }
    }
}

impl Verdict {
    fn new(machine: &Machine, rule: &'static CandidateDef, op: Op) -> Self {
        let (at, op) = (machine.ir.body.loc(op), print_op_line(machine.context, &machine.ir.body, op));
        Self { rule, at, op, has_applied: false, reasons: Vec::new() }
    }

    fn add(&mut self, reason: String) {
        if !self.reasons.contains(&reason) {
            self.reasons.push(reason);
        }
    }
}

/// Why a test of the decision tree fails, if it does.
fn failure(machine: &Machine, root: Op, test: &Test) -> Option<String> {
    let is = |value| match machine.ir.body.defining_op(value).some() {
        Some(op) => format!("comes from `{}`", machine.shown_name(op)),
        None => "is a block argument".to_owned(),
    };
    match &test.question {
        Question::Op(path) if path.is_empty() => None,
        Question::Op(path) => {
            let (value, name) = operand(machine, root, path);
            let wanted = machine.linked().library.schema.ops[test.answer as usize].name;
            let fits = i64::from(machine.op_index(machine.sole_definer(value))) == test.answer;
            (!fits).then(|| format!("{name} {}, and is not the one result of `{wanted}`", is(value)))
        }
        Question::Constant(path) => {
            let (value, name) = operand(machine, root, path);
            match machine.constant_numbers(value) {
                [Some(_), _] if test.answer == ANY_CONSTANT => None,
                _ if test.answer == ANY_CONSTANT => {
                    Some(format!("{name} {}, and is not an integer constant", is(value)))
                }
                numbers if numbers.contains(&Some(test.answer)) => None,
                [Some(number), _] => Some(format!("{name} is the constant {number}, not {}", test.answer)),
                _ => Some(format!("{name} {}, and is not the constant {}", is(value), test.answer)),
            }
        }
        Question::Same(first, second) => {
            let (first, second) = (operand(machine, root, first), operand(machine, root, second));
            (first.0 != second.0).then(|| format!("{} and {} are not the same value", first.1, second.1))
        }
    }
}

/// The value at the end of a path, and words for it.
fn operand(machine: &Machine, root: Op, path: &[u8]) -> (Value, String) {
    let (mut user, mut value, mut group) = (Op::NONE, Value::NONE, 0);
    for &step in path {
        user = if user.is_none() { root } else { machine.sole_definer(value) };
        group = usize::from(step);
        value = machine.operand(user, group);
    }
    let group = machine.context.op_def(machine.ir.body.kind(user)).map_or("", |def| def.operands[group].name);
    let name =
        if value.is_some() { print_value_name(machine.context, &machine.ir.body, value) } else { "?".to_owned() };
    (value, format!("{name}, the `{group}` of `{}`,", machine.shown_name(user)))
}
