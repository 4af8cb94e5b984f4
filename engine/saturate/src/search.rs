//! Walks a pass's decision tree over an e-graph, where each question about an op has an answer for each node of a class.

use std::ops::Range;

use patternc_schema::plan::{self, ANY_CONSTANT, Path};

use super::graph::{Graph, MAX_OPERANDS};
use super::view::{View, kind_bit};

/// A decision tree whose paths have become places.
#[derive(Default)]
pub struct Tree {
    accept: Vec<u32>,
    switches: Vec<Switch>,
    /// Whether some rule below simplifies, and is no identity.
    simplifies: bool,
}

struct Switch {
    question: Question,
    /// For a question about an op: its answers, as [`kind_bit`] gives them.
    kinds: u64,
    /// Sorted by answer.
    arms: Vec<(i64, Tree)>,
}

#[derive(Clone, Copy)]
enum Question {
    Root,
    Op(Place),
    Constant(Place),
    Same(Place, Place),
}

/// An operand of one of the nodes that have been chosen so far.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Place {
    pub chosen: u8,
    pub operand: u8,
}

/// A node that was chosen for a place. The first is the root, and has none.
#[derive(Clone, Copy)]
pub struct Choice {
    pub place: Place,
    pub node: u32,
}

#[derive(Default)]
pub struct Matches {
    /// Each a candidate and its choices: first of the rules that simplify, then of the identities.
    found: [Vec<(u32, Range<usize>)>; 2],
    choices: Vec<Choice>,
}

impl Tree {
    pub fn new(plan: &plan::Node, first_identity: u32) -> Self {
        Self::below(plan, first_identity, &mut Vec::new())
    }

    /// `chosen` has the paths of the ops that have been asked about on the way here.
    fn below(plan: &plan::Node, first_identity: u32, chosen: &mut Vec<Path>) -> Self {
        let switches = plan.switches.iter().filter_map(|switch| {
            let place = |path: &Path| {
                let (&operand, above) = path.split_last()?;
                Some(Place { chosen: chosen.iter().position(|known| known == above)?.try_into().ok()?, operand })
            };
            let (question, path) = match &switch.question {
                plan::Question::Op(path) if path.is_empty() => (Question::Root, Some(path)),
                plan::Question::Op(path) => (Question::Op(place(path)?), Some(path)),
                plan::Question::Constant(path) => (Question::Constant(place(path)?), None),
                plan::Question::Same(first, second) => (Question::Same(place(first)?, place(second)?), None),
            };
            let depth = chosen.len();
            chosen.extend(path.cloned());
            let arms =
                switch.arms.iter().map(|(answer, next)| (*answer, Self::below(next, first_identity, chosen))).collect();
            chosen.truncate(depth);
            let kinds = switch.arms.iter().fold(0, |kinds, arm| kinds | kind_bit(arm.0 as u32));
            Some(Switch { question, kinds, arms })
        });
        let switches: Vec<Switch> = switches.collect();
        let simplifies = plan.accept.iter().any(|&candidate| candidate < first_identity)
            || switches.iter().flat_map(|switch| &switch.arms).any(|arm| arm.1.simplifies);
        Self { accept: plan.accept.clone(), switches, simplifies }
    }
}

impl Switch {
    #[inline]
    fn arm(&self, answer: i64) -> Option<&Tree> {
        self.arms.binary_search_by_key(&answer, |arm| arm.0).ok().map(|arm| &self.arms[arm].1)
    }
}

impl Matches {
    /// Finds the matches that have a fresh node. Returns false if it ran out of steps or of room.
    pub fn find(&mut self, graph: &Graph, view: &View, wants_identities: bool, steps: usize, most: usize) -> bool {
        self.found.iter_mut().for_each(Vec::clear);
        self.choices.clear();
        let (setup, trail) = (graph.setup, Vec::new());
        let mut search = Search {
            matches: self,
            view,
            first_identity: setup.first_identity,
            wants_identities,
            steps,
            most,
            trail,
            operands: Vec::new(),
        };
        for (position, node) in (0..).zip(&view.nodes) {
            search.trail.push(Choice { place: Place::default(), node: position });
            search.operands.push(node.operands);
            let is_known = |&operand: &u32| view.classes[operand as usize].constant.is_some();
            if node.is_fresh && node.operands().iter().all(is_known) && graph.operator(node.operator).has_meaning {
                setup.fold.into_iter().for_each(|fold| search.accept(fold, 0));
            } else {
                search.walk(&setup.tree, node.is_fresh);
            }
            search.trail.clear();
            search.operands.clear();
        }
        search.steps > 0 && self.found.iter().all(|found| found.len() < most)
    }

    pub fn iter(&self, are_identities: bool) -> impl Iterator<Item = (u32, &[Choice])> {
        self.found[usize::from(are_identities)]
            .iter()
            .map(|(candidate, range)| (*candidate, &self.choices[range.clone()]))
    }
}

struct Search<'a> {
    matches: &'a mut Matches,
    view: &'a View,
    first_identity: u32,
    wants_identities: bool,
    steps: usize,
    most: usize,
    trail: Vec<Choice>,
    /// The operands of each node of the trail.
    operands: Vec<[u32; MAX_OPERANDS]>,
}

impl Search<'_> {
    fn walk(&mut self, tree: &Tree, is_fresh: bool) {
        if !(tree.simplifies || self.wants_identities) {
            return;
        }
        for &candidate in tree.accept.iter().filter(|_| is_fresh) {
            self.accept(candidate, usize::from(candidate >= self.first_identity));
        }
        let view = self.view;
        for switch in &tree.switches {
            match switch.question {
                Question::Root => self.follow(switch, view.nodes[self.trail[0].node as usize].index.into(), is_fresh),
                Question::Same(first, second) if self.class(first) == self.class(second) => {
                    self.follow(switch, 1, is_fresh)
                }
                // No rule asks for two values to differ.
                Question::Same(..) => {}
                Question::Constant(place) => {
                    if let [Some(signed), unsigned] = view.classes[self.class(place) as usize].numbers {
                        [ANY_CONSTANT, signed]
                            .into_iter()
                            .chain(unsigned)
                            .for_each(|answer| self.follow(switch, answer, is_fresh));
                    }
                }
                Question::Op(place) => {
                    let class = self.class(place);
                    if view.classes[class as usize].kinds & switch.kinds != 0 {
                        self.choose(switch, place, class, is_fresh);
                    }
                }
            }
        }
    }

    fn choose(&mut self, switch: &Switch, place: Place, class: u32, is_fresh: bool) {
        // A class's nodes are sorted by kind.
        let (view, mut last) = (self.view, (u32::MAX, None));
        for (position, node) in view.nodes_of(class) {
            if node.index != last.0 {
                last = (node.index, switch.arm(node.index.into()));
            }
            if let (Some(next), 1..) = (last.1, self.steps) {
                self.steps -= 1;
                self.trail.push(Choice { place, node: position });
                self.operands.push(node.operands);
                self.walk(next, is_fresh || node.is_fresh);
                self.trail.pop();
                self.operands.pop();
            }
        }
    }

    #[inline]
    fn follow(&mut self, switch: &Switch, answer: i64, is_fresh: bool) {
        if let Some(next) = switch.arm(answer) {
            self.walk(next, is_fresh);
        }
    }

    #[inline]
    fn class(&self, place: Place) -> u32 {
        self.operands[usize::from(place.chosen)][usize::from(place.operand)]
    }

    fn accept(&mut self, candidate: u32, list: usize) {
        let Matches { found, choices } = self.matches;
        if found[list].len() < self.most && (list == 0 || self.wants_identities) {
            found[list].push((candidate, choices.len()..choices.len() + self.trail.len()));
            choices.extend_from_slice(&self.trail);
        }
    }
}
