//! A pass's decision tree, in the shape that a search of an e-graph wants.

use std::sync::OnceLock;

use patternc_schema::plan::{self, Path, Question, Test};

/// An op with more operands stays outside the e-graph.
pub const MAX_OPERANDS: usize = 3;
/// A rule whose pattern has more ops never matches there.
pub const MAX_CHOSEN: usize = 256;

/// A tree for each op that rules start from. Most inputs have few of those, so each is planned when it is first needed.
pub struct Forest {
    /// By the op's index in the pass's library.
    roots: Vec<Root>,
    first_identity: u32,
}

#[derive(Default)]
struct Root {
    candidates: Vec<(u32, Vec<Test>)>,
    tree: OnceLock<Tree>,
}

/// Every question of a tree is asked, and they are grouped by kind.
#[derive(Default)]
pub struct Tree {
    pub accept: Vec<u32>,
    /// What follows if two places hold one class. No rule asks for two values to differ.
    pub sames: Vec<(Place, Place, Tree)>,
    /// The arms are by number.
    pub constants: Vec<Branch>,
    /// The arms are by the op's index.
    pub ops: Vec<Branch>,
    /// Whether some rule here or below simplifies, and is no identity.
    pub simplifies: bool,
}

pub struct Branch {
    pub place: Place,
    /// The answers, as [`kind_bit`] gives them.
    pub kinds: u64,
    /// Sorted by answer.
    arms: Vec<(i64, Tree)>,
}

/// An operand of one of the nodes that have been chosen so far.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Place {
    pub chosen: u8,
    pub operand: u8,
}

impl Forest {
    /// The candidates from `first_identity` on are identities.
    pub fn new(candidates: Vec<(u32, Vec<Test>)>, first_identity: u32) -> Self {
        let mut roots: Vec<Root> = Vec::new();
        for (candidate, mut tests) in candidates {
            let is_of_root = |test: &Test| matches!(&test.question, Question::Op(path) if path.is_empty());
            let Some(position) = tests.iter().position(is_of_root) else { continue };
            let op = tests.remove(position).answer as usize;
            roots.resize_with(roots.len().max(op + 1), Root::default);
            roots[op].candidates.push((candidate, tests));
        }
        Self { roots, first_identity }
    }

    #[inline]
    pub fn tree(&self, op: u32) -> Option<&Tree> {
        let root = self.roots.get(op as usize).filter(|root| !root.candidates.is_empty())?;
        let plant = || Tree::new(&plan::plan(root.candidates.clone()), self.first_identity, &mut vec![Path::new()]);
        Some(root.tree.get_or_init(plant))
    }
}

impl Tree {
    /// `chosen` has the paths of the ops that have been asked about on the way here.
    fn new(plan: &plan::Node, first_identity: u32, chosen: &mut Vec<Path>) -> Self {
        let mut tree = Self { accept: plan.accept.clone(), ..Self::default() };
        tree.simplifies = plan.accept.iter().any(|&candidate| candidate < first_identity);
        for switch in &plan.switches {
            tree.add(switch, first_identity, chosen);
        }
        tree
    }

    /// Leaves out a question about an operand that no e-node has.
    fn add(&mut self, switch: &plan::Switch, first_identity: u32, chosen: &mut Vec<Path>) -> Option<()> {
        let place_of = |path: &Path| {
            let (&operand, above) = path.split_last().filter(|last| usize::from(*last.0) < MAX_OPERANDS)?;
            Some(Place { chosen: chosen.iter().position(|known| known == above)?.try_into().ok()?, operand })
        };
        let (place, other, path) = match &switch.question {
            Question::Op(_) if chosen.len() == MAX_CHOSEN => return None,
            Question::Op(path) => (place_of(path)?, None, Some(path)),
            Question::Constant(path) => (place_of(path)?, None, None),
            Question::Same(first, second) => (place_of(first)?, Some(place_of(second)?), None),
        };
        let depth = chosen.len();
        chosen.extend(path.cloned());
        let arms = switch.arms.iter().map(|(answer, next)| (*answer, Self::new(next, first_identity, chosen)));
        let arms: Vec<(i64, Self)> = arms.collect();
        chosen.truncate(depth);
        self.simplifies |= arms.iter().any(|arm| arm.1.simplifies);
        let kinds = arms.iter().fold(0, |kinds, arm| kinds | kind_bit(arm.0 as u32));
        match (other, path) {
            (Some(other), _) => self.sames.push((place, other, arms.into_iter().find(|arm| arm.0 == 1)?.1)),
            (None, Some(_)) => self.ops.push(Branch { place, kinds, arms }),
            (None, None) => self.constants.push(Branch { place, kinds, arms }),
        }
        Some(())
    }
}

impl Branch {
    #[inline]
    pub fn arm(&self, answer: i64) -> Option<&Tree> {
        let position = match self.arms.len() {
            ..=8 => self.arms.iter().position(|arm| arm.0 == answer),
            _ => self.arms.binary_search_by_key(&answer, |arm| arm.0).ok(),
        };
        Some(&self.arms[position?].1)
    }
}

/// Lets a search pass over a class that has no node of the kinds that it wants.
#[inline]
pub fn kind_bit(op: u32) -> u64 {
    1 << (op % 64)
}
