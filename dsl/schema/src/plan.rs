//! The match plan: one decision tree for all the rules of a pass.
//!
//! The tree does not pick a rule. It gathers every candidate whose structure fits the op, and the driver then tries
//! those in order of priority. Order therefore plays no part in the tree, so any rules that have a test in common can
//! share it, and each rule is in the tree once.

use std::collections::BTreeMap;

/// The answer that every constant gives to [`Question::Constant`], beside its numbers.
pub const ANY_CONSTANT: i64 = crate::UNSET_INT;

/// From the root op to a value: take this operand group, then that group of its defining op, and so on.
pub type Path = Vec<u8>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Question {
    /// Which op defines the value? With an empty path, which op is the root? The answer indexes `Schema::ops`.
    Op(Path),
    /// Which number is the value? A constant may be two, such as -1 and 255 in eight bits.
    Constant(Path),
    /// Are these one value? The answer is 1 if they are.
    Same(Path, Path),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Test {
    pub question: Question,
    pub answer: i64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Node {
    /// The candidates that have no test left, as indices into `Schema::candidates`.
    pub accept: Vec<u32>,
    /// Every one of these is asked.
    pub switches: Vec<Switch>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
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

/// Candidates and their tests as plain numbers, which compiled rules can hold without any work at start-up.
pub fn encode(candidates: &[(u32, Vec<Test>)]) -> Vec<i64> {
    let mut words = Vec::new();
    for (candidate, tests) in candidates {
        words.extend([i64::from(*candidate), tests.len() as i64]);
        for test in tests {
            let (code, paths) = match &test.question {
                Question::Op(path) => (0, vec![path]),
                Question::Constant(path) => (1, vec![path]),
                Question::Same(first, second) => (2, vec![first, second]),
            };
            words.push(code);
            for path in paths {
                words.push(path.len() as i64);
                words.extend(path.iter().map(|&group| i64::from(group)));
            }
            words.push(test.answer);
        }
    }
    words
}

/// The inverse of [`encode`].
pub fn decode(words: &[i64]) -> Vec<(u32, Vec<Test>)> {
    fn take(words: &mut std::slice::Iter<i64>) -> i64 {
        words.next().copied().unwrap_or(0)
    }
    let path = |words: &mut _| (0..take(words)).map(|_| take(words) as u8).collect();
    let test = |words: &mut _| {
        let question = match take(words) {
            0 => Question::Op(path(words)),
            1 => Question::Constant(path(words)),
            _ => Question::Same(path(words), path(words)),
        };
        Test { question, answer: take(words) }
    };
    let (words, mut candidates) = (&mut words.iter(), Vec::new());
    while let Some(&candidate) = words.next() {
        candidates.push((candidate as u32, (0..take(words)).map(|_| test(words)).collect()));
    }
    candidates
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
    fn tests_survive_encoding() {
        let same = Test { question: Question::Same(vec![0], vec![1, 1]), answer: 1 };
        let candidates = vec![(4, vec![op(&[], 7), constant(&[1, 0], -3), same]), (9, Vec::new())];
        assert_eq!(decode(&encode(&candidates)), candidates);
    }

    #[test]
    fn an_op_is_known_before_its_operands_are_looked_at() {
        let tree = plan(vec![(0, vec![constant(&[1], 2), op(&[], 7)]), (1, vec![constant(&[1], 2), op(&[], 8)])]);
        assert_eq!(tree.switches.len(), 1);
        assert_eq!(tree.switches[0].question, Question::Op(Vec::new()));
    }
}
