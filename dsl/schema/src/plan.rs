//! The match plan: one decision tree for all the rules of a pass.
//!
//! The tree does not pick a rule. It gathers every candidate whose structure fits the op, and the driver then tries
//! those in order of priority. Order therefore plays no part in the tree, so any rules that have a test in common can
//! share it, and each rule is in the tree once.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The answer that every constant gives to [`Question::Constant`], beside its numbers.
pub const ANY_CONSTANT: i64 = crate::UNSET_INT;

/// From the root op to a value: take this operand group, then that group of its defining op, and so on.
pub type Path = Vec<u8>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Question {
    /// Which op defines the value? With an empty path, which op is the root? The answer indexes `Schema::ops`.
    Op(Path),
    /// Which number is the value? A constant may be two, such as -1 and 255 in eight bits.
    Constant(Path),
    /// Are these one value? The answer is 1 if they are.
    Same(Path, Path),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Test {
    pub question: Question,
    pub answer: i64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Node {
    /// The candidates that have no test left, as indices into `Schema::candidates`.
    pub accept: Vec<u32>,
    /// Every one of these is asked.
    pub switches: Vec<Switch>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Switch {
    pub question: Question,
    /// Sorted by answer.
    pub arms: Vec<(i64, Node)>,
}

impl Switch {
    #[inline]
    pub fn arm(&self, answer: i64) -> Option<&Node> {
        self.arms.binary_search_by_key(&answer, |arm| arm.0).ok().map(|arm| &self.arms[arm].1)
    }
}

/// Builds the tree of candidates, each with its tests.
pub fn plan(mut candidates: Vec<(u32, Vec<Test>)>) -> Node {
    let accept = candidates.extract_if(.., |(_, tests)| tests.is_empty()).map(|(candidate, _)| candidate).collect();
    let mut switches = Vec::new();
    while let Some(question) = most_shared(&candidates) {
        let mut arms: BTreeMap<i64, Vec<(u32, Vec<Test>)>> = BTreeMap::new();
        candidates.retain_mut(|(candidate, tests)| {
            let Some(position) = tests.iter().position(|test| test.question == question && is_ready(test, tests))
            else {
                return true;
            };
            let answer = tests.remove(position).answer;
            arms.entry(answer).or_default().push((*candidate, std::mem::take(tests)));
            false
        });
        switches.push(Switch { question, arms: arms.into_iter().map(|(answer, rest)| (answer, plan(rest))).collect() });
    }
    Node { accept, switches }
}

/// The question that most candidates can be asked now.
fn most_shared(candidates: &[(u32, Vec<Test>)]) -> Option<Question> {
    let mut counts: BTreeMap<&Question, usize> = BTreeMap::new();
    for (_, tests) in candidates {
        for test in tests.iter().filter(|test| is_ready(test, tests)) {
            *counts.entry(&test.question).or_default() += 1;
        }
    }
    counts.into_iter().rev().max_by_key(|entry| entry.1).map(|entry| entry.0.clone())
}

/// A path can be followed once each op along it is known, because only then do its groups have a meaning.
fn is_ready(test: &Test, pending: &[Test]) -> bool {
    let is_open = |path: &Path| {
        pending.iter().any(|other| matches!(&other.question, Question::Op(above) if above.len() < path.len() && path.starts_with(above)))
    };
    match &test.question {
        Question::Op(path) | Question::Constant(path) => !is_open(path),
        Question::Same(first, second) => !is_open(first) && !is_open(second),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn op(path: &[u8], answer: i64) -> Test {
        Test { question: Question::Op(path.to_vec()), answer }
    }

    fn constant(path: &[u8], answer: i64) -> Test {
        Test { question: Question::Constant(path.to_vec()), answer }
    }

    fn questions(node: &Node) -> usize {
        node.switches.iter().map(|switch| 1 + switch.arms.iter().map(|arm| questions(&arm.1)).sum::<usize>()).sum()
    }

    #[test]
    fn a_thousand_rules_that_differ_in_a_constant_ask_three_questions() {
        let tree = plan((0..1000).map(|n| (n, vec![op(&[], 0), op(&[0], 1), constant(&[0, 1], n.into())])).collect());
        assert_eq!(questions(&tree), 3);
    }

    #[test]
    fn an_op_is_known_before_its_operands_are_looked_at() {
        let tree = plan(vec![(0, vec![constant(&[1], 2), op(&[], 7)]), (1, vec![constant(&[1], 2), op(&[], 8)])]);
        assert_eq!(tree.switches.len(), 1);
        assert_eq!(tree.switches[0].question, Question::Op(Vec::new()));
    }
}
