//! Walks a pass's decision tree over an e-graph, where each question about an op has an answer for each node of a class.
//!
//! Identities can make nodes without end, and most lead nowhere, so the matches that are near the piece as it was
//! written come first. The piece's own nodes are at *distance* 0. A match is as far as its farthest node, and one more
//! for each shared value that it looks into, as that must still be computed for its other users. What a rewrite adds is
//! one further than the farthest node, and one more for each op by which it makes the program longer:
//!
//! ```text
//! (a + b) + c  =>  a + (b + c)        1, or 2 if something else uses a + b
//! a * (b + c)  =>  a * b + a * c      2, or 3 if something else uses b + c
//! ```

use std::ops::Range;

use patternc_schema::plan::ANY_CONSTANT;

use crate::graph::Graph;
use crate::ids::{ClassId, NodeId, numbered};
use crate::tree::{Branch, MAX_CHOSEN, MAX_OPERANDS, Place, Tree};
use crate::view::View;

/// In one iteration, for each node that the graph may have: the nodes that a search may look at, and its matches.
const STEPS_PER_NODE: usize = 200;
const MATCHES_PER_NODE: usize = 4;

/// A node that was chosen for a place. The first is the root, and has none.
#[derive(Clone, Copy, Default)]
pub struct Choice {
    pub place: Place,
    pub node: NodeId,
}

pub struct Match {
    pub candidate: u32,
    found: Summary,
    choices: Range<usize>,
}

/// The distances that a search stays below: for the rules that simplify, and for identities.
pub type Reach = [u32; 2];

#[derive(Default)]
pub struct Matches {
    /// First of the rules that simplify, then of the identities. The nearest come first.
    found: [Vec<Match>; 2],
    choices: Vec<Choice>,
    /// If there may be more, out of reach: a distance that none of them is below.
    pub beyond: Option<u32>,
}

impl Choice {
    /// Where it is among the operands of a match, in which each chosen node has room for the most that there can be.
    #[inline]
    pub fn position(self) -> u32 {
        u32::from(self.place.chosen) * MAX_OPERANDS as u32 + u32::from(self.place.operand)
    }
}

impl Match {
    /// Whether its rule asks for some operand to be a constant.
    pub fn needs_constants(&self) -> bool {
        self.found.has_constant
    }

    /// The distance of the ops that its rewrite adds, if there are so many.
    pub fn distance_after(&self, added: usize) -> u32 {
        let freed = usize::from(self.found.last - self.found.shared) + 1;
        self.found.farthest.saturating_add(1 + added.saturating_sub(freed) as u32)
    }
}

impl Matches {
    /// Finds the matches within `reach`, but for those that were within `before` and have no fresh node. Returns false
    /// if it ran out of steps or of room.
    pub fn find(&mut self, graph: &Graph, view: &View, before: Reach, reach: Reach) -> bool {
        self.found.iter_mut().for_each(Vec::clear);
        self.choices.clear();
        let setup = graph.setup;
        let [steps, most] = [STEPS_PER_NODE, MATCHES_PER_NODE].map(|each| setup.max_nodes.saturating_mul(each));
        let mut search = Search {
            matches: self,
            view,
            first_identity: setup.first_identity,
            before,
            reach,
            steps,
            most,
            trail: [Chosen::default(); MAX_CHOSEN],
            beyond: u32::MAX,
        };
        for (id, node) in numbered(&view.nodes) {
            search.trail[0] = Chosen { choice: Choice { place: Place::default(), node: id }, operands: node.operands };
            let so_far =
                Summary { farthest: node.distance, last: 0, shared: 0, is_fresh: node.is_fresh, has_constant: false };
            let is_known = |&operand: &ClassId| view.classes[operand].constant.is_some();
            if node.is_fresh && node.operands().iter().all(is_known) && graph.operators[node.operator].has_meaning {
                setup.fold.into_iter().for_each(|fold| search.keep(fold, 0, Summary { has_constant: true, ..so_far }));
            } else if let Some(tree) =
                setup.forest.tree(node.index).filter(|tree| search.reaches(!tree.simplifies, so_far))
            {
                search.walk(tree, so_far);
            }
        }
        let (has_steps, beyond) = (search.steps > 0, search.beyond);
        self.beyond = (beyond < u32::MAX).then_some(beyond);
        self.found.iter_mut().for_each(|found| found.sort_by_key(|it| it.found.distance()));
        has_steps && self.found.iter().all(|found| found.len() < most)
    }

    pub fn iter(&self, are_identities: bool) -> impl Iterator<Item = (&Match, &[Choice])> {
        self.found[usize::from(are_identities)].iter().map(|it| (it, &self.choices[it.choices.clone()]))
    }
}

struct Search<'a> {
    matches: &'a mut Matches,
    view: &'a View,
    first_identity: u32,
    before: Reach,
    reach: Reach,
    steps: usize,
    most: usize,
    trail: [Chosen; MAX_CHOSEN],
    beyond: u32,
}

#[derive(Clone, Copy, Default)]
struct Chosen {
    choice: Choice,
    operands: [ClassId; MAX_OPERANDS],
}

/// What holds of the nodes that have been chosen.
#[derive(Clone, Copy)]
struct Summary {
    farthest: u32,
    /// The place of the last in the trail.
    last: u8,
    /// How many of them, the root aside, are in shared classes.
    shared: u8,
    is_fresh: bool,
    has_constant: bool,
}

impl Summary {
    #[inline]
    fn distance(self) -> u32 {
        self.farthest.saturating_add(self.shared.into())
    }
}

impl Search<'_> {
    fn walk(&mut self, tree: &Tree, so_far: Summary) {
        self.ask(tree, so_far);
    }

    /// Most questions lead nowhere, so they are asked without a call.
    #[inline(always)]
    fn ask(&mut self, tree: &Tree, so_far: Summary) {
        if !tree.accept.is_empty() {
            self.accept(&tree.accept, so_far);
        }
        for (first, second, next) in &tree.sames {
            if self.class(*first) == self.class(*second) {
                self.walk(next, so_far);
            }
        }
        for branch in &tree.constants {
            if let [Some(signed), unsigned] = self.view.classes[self.class(branch.place)].numbers {
                self.follow(branch, signed, unsigned, Summary { has_constant: true, ..so_far });
            }
        }
        for branch in &tree.ops {
            let class = self.class(branch.place);
            if self.view.classes[class].kinds & branch.kinds != 0 {
                self.choose(branch, class, so_far);
            }
        }
    }

    #[inline(never)]
    fn follow(&mut self, branch: &Branch, signed: i64, unsigned: Option<i64>, so_far: Summary) {
        for answer in [ANY_CONSTANT, signed].into_iter().chain(unsigned) {
            branch.arm(answer).into_iter().for_each(|next| self.walk(next, so_far));
        }
    }

    #[inline(never)]
    fn choose(&mut self, branch: &Branch, class: ClassId, above: Summary) {
        let (view, place, last) = (self.view, branch.place, above.last + 1);
        let shared = above.shared + u8::from(view.classes[class].is_shared);
        let mut arm = (u32::MAX, None);
        for (id, node) in view.nodes_of(class) {
            if node.index != arm.0 {
                arm = (node.index, branch.arm(node.index.into()));
            }
            let (Some(next), 1..) = (arm.1, self.steps) else { continue };
            self.steps -= 1;
            let (farthest, is_fresh) = (above.farthest.max(node.distance), above.is_fresh || node.is_fresh);
            let so_far = Summary { farthest, last, shared, is_fresh, ..above };
            if self.reaches(!next.simplifies, so_far) {
                self.trail[usize::from(last)] = Chosen { choice: Choice { place, node: id }, operands: node.operands };
                self.ask(next, so_far);
            }
        }
    }

    #[inline]
    fn reaches(&mut self, is_identity: bool, so_far: Summary) -> bool {
        let is_near = so_far.distance() < self.reach[usize::from(is_identity)];
        if !is_near {
            self.beyond = self.beyond.min(so_far.distance());
        }
        is_near
    }

    #[inline]
    fn class(&self, place: Place) -> ClassId {
        self.trail[usize::from(place.chosen)].operands[usize::from(place.operand)]
    }

    #[inline(never)]
    fn accept(&mut self, candidates: &[u32], so_far: Summary) {
        for &candidate in candidates {
            let is_identity = candidate >= self.first_identity;
            let is_new = so_far.is_fresh || so_far.distance() >= self.before[usize::from(is_identity)];
            if self.reaches(is_identity, so_far) && is_new {
                self.keep(candidate, usize::from(is_identity), so_far);
            }
        }
    }

    fn keep(&mut self, candidate: u32, list: usize, so_far: Summary) {
        let Matches { found, choices, .. } = self.matches;
        if found[list].len() < self.most {
            let start = choices.len();
            choices.extend(self.trail[..=so_far.last.into()].iter().map(|chosen| chosen.choice));
            found[list].push(Match { candidate, found: so_far, choices: start..choices.len() });
        }
    }
}
