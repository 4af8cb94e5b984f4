//! Picks a form for each class, so that all that is needed costs little in sum. A shared value counts once.
//!
//! The best choice is NP-hard to find. This starts from the piece as it was written, and changes one class at a time
//! where the count of references shows that the sum falls.

use crate::graph::Graph;
use crate::ids::{ClassId, EntryId, NodeId, numbered};
use crate::piece::{MAX_SOURCES, Piece, Role};
use crate::poison::{Bounds, Sources};
use crate::view::View;

/// Each round looks at every needed class once.
const MAX_ROUNDS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pick {
    None,
    /// One of the piece's values, which is there anyway.
    Value(EntryId),
    Node(NodeId),
}

pub struct Selection {
    /// By class.
    pub picks: Vec<Pick>,
    /// The classes that are needed, each after its operands.
    pub order: Vec<ClassId>,
}

/// `None` unless it costs less than the piece does.
pub fn cheaper(graph: &Graph, view: &View, piece: &Piece, bounds: &Bounds) -> Option<Selection> {
    let members = || piece.ops.iter().map(|member| (member, &bounds.values[member.entry]));
    let count = view.classes.len();
    let mut extractor = Extractor {
        view,
        bounds,
        costs: view.nodes.iter().map(|node| graph.operators[node.operator].cost.into()).collect(),
        roots: members().filter(|entry| entry.0.outside_uses > 0).map(|entry| entry.1.class).collect(),
        picks: vec![Pick::None; count],
        estimates: vec![Estimate::default(); count],
        references: vec![0; count],
        undo: Vec::new(),
        even: Vec::new(),
    };
    extractor.start(piece);
    let mut order = extractor.needed().or_else(|| {
        extractor.fill(false);
        extractor.needed()
    })?;
    let mut idle = 0;
    for round in 0..MAX_ROUNDS {
        idle = if extractor.improve(&mut order, round % 2 == 0) { 0 } else { idle + 1 };
        if idle == 2 {
            break;
        }
    }
    let old: i64 = members().map(|entry| i64::from(graph.operators[piece.values[entry.0.entry].operator].cost)).sum();
    let new: i64 = order.iter().map(|&class| extractor.cost(extractor.picks[class])).sum();
    (new < old).then_some(Selection { picks: extractor.picks, order })
}

struct Extractor<'a> {
    view: &'a View,
    bounds: &'a Bounds,
    /// By node.
    costs: Vec<i64>,
    roots: Vec<ClassId>,
    /// These three are by class.
    picks: Vec<Pick>,
    estimates: Vec<Estimate>,
    references: Vec<u32>,
    /// The counts of references that a trial has changed.
    undo: Vec<(ClassId, u32)>,
    /// The changes of this round that cost nothing and gained nothing, each with a class that it takes up or lets go.
    even: Vec<(ClassId, ClassId, NodeId)>,
}

/// What a pick brings with it. It guides the search, and may be out of date.
#[derive(Clone, Copy, Default)]
struct Estimate {
    /// The cost of what is not needed already.
    added: i64,
    /// The cost if nothing were shared. Of two forms, the one with less reaches further back, and may leave more unused.
    tree: f64,
    sources: Sources,
    /// The needed classes that it depends on, by their places in the order.
    below: Sources,
}

impl<'a> Extractor<'a> {
    /// Takes constants, then values that are there anyway, then the old ops.
    fn start(&mut self, piece: &Piece) {
        for (class, known) in numbered(&self.view.classes).filter(|entry| entry.1.constant.is_some()) {
            self.offer(class, Pick::Node(NodeId(known.nodes.start)));
        }
        let values = || numbered(piece.values.iter().zip(&self.bounds.values));
        let free = values().filter(|(_, (entry, _))| matches!(entry.role, Role::Leaf | Role::Context));
        let free = free.map(|(position, (_, bound))| (bound.class, Pick::Value(position)));
        let old = values().filter(|(_, (entry, _))| entry.role == Role::Member);
        let old = old.filter_map(|(_, (_, bound))| Some((bound.class, Pick::Node(bound.node?))));
        for (class, pick) in free.chain(old).collect::<Vec<_>>() {
            self.offer(class, pick);
        }
        // As if needed, so that `fill` leaves them.
        self.picks.iter().zip(&mut self.references).for_each(|(&pick, count)| *count = (pick != Pick::None).into());
    }

    fn offer(&mut self, class: ClassId, pick: Pick) {
        if let (Pick::None, Some(estimate)) = (self.picks[class], self.estimate(class, pick)) {
            (self.picks[class], self.estimates[class]) = (pick, estimate);
        }
    }

    /// Picks anew for the classes that are not needed, by what they would add or else by their trees.
    fn fill(&mut self, by_added: bool) {
        let is_open = |class: &ClassId| {
            self.references[*class] == 0 && !self.operands(self.picks[*class]).is_empty()
                || self.picks[*class] == Pick::None
        };
        let open: Vec<ClassId> = (0..self.picks.len()).map(ClassId::from).filter(is_open).collect();
        open.iter().for_each(|&class| self.picks[class] = Pick::None);
        let key = |estimate: &Estimate| (if by_added { estimate.added } else { 0 }, estimate.tree);
        // A pick only ever gives way to a better one, and is worse than its operands', so no cycle forms.
        let (view, mut has_changed) = (self.view, true);
        // By class: when its pick last changed, and when its nodes were last weighed.
        let (mut changed, mut weighed, mut now) = (vec![0u32; self.picks.len()], vec![0; self.picks.len()], 0);
        while std::mem::take(&mut has_changed) {
            for &class in &open {
                now += 1;
                let since = std::mem::replace(&mut weighed[class], now);
                for (node, known) in view.nodes_of(class) {
                    if since > 0 && known.operands().iter().all(|&operand| changed[operand] < since) {
                        continue;
                    }
                    let Some((added, tree)) = self.weigh(Pick::Node(node)) else { continue };
                    let is_better = self.picks[class] == Pick::None
                        || (if by_added { added } else { 0 }, tree) < key(&self.estimates[class]);
                    if let Some(estimate) = is_better.then(|| self.estimate(class, Pick::Node(node))).flatten() {
                        (self.picks[class], self.estimates[class]) = (Pick::Node(node), estimate);
                        (changed[class], has_changed) = (now, true);
                    }
                }
            }
        }
    }

    /// Returns whether any pick changed.
    fn improve(&mut self, order: &mut Vec<ClassId>, by_added: bool) -> bool {
        self.references.fill(0);
        for (place, &class) in order.iter().enumerate() {
            let pick = self.picks[class];
            self.operands(pick).iter().for_each(|&operand| self.references[operand] += 1);
            let estimate = self.estimate(class, pick).unwrap_or_default();
            self.estimates[class] = Estimate { below: estimate.below | Sources::only(place), ..estimate };
        }
        self.roots.iter().for_each(|&root| self.references[root] += 1);
        self.fill(by_added);
        self.even.clear();
        let (view, mut has_changed) = (self.view, false);
        for (place, class) in order.clone().into_iter().enumerate() {
            for (node, _) in view.nodes_of(class) {
                if let Some(needed) = self.try_pick(class, place, Pick::Node(node)) {
                    (*order, has_changed) = (needed, true);
                }
            }
        }
        has_changed
    }

    /// Changes the pick of the class at this place in the order, if that is better. Gives the classes then needed.
    #[inline]
    fn try_pick(&mut self, class: ClassId, place: usize, new: Pick) -> Option<Vec<ClassId>> {
        let old = self.picks[class];
        if old == new || self.references[class] == 0 || self.operands(old).is_empty() {
            return None;
        }
        let is_cycle =
            |operand: &ClassId| place < MAX_SOURCES && Sources::only(place).is_within(self.estimates[*operand].below);
        if self.operands(new).iter().any(is_cycle) {
            return None;
        }
        let estimate = self.estimate(class, new)?;
        self.undo.clear();
        let change = self.count(new, true) - self.count(old, false);
        self.picks[class] = new;
        let is_better = change < 0 || (change == 0 && estimate.tree < self.estimates[class].tree);
        let mut needed = is_better.then(|| self.needed()).flatten();
        if let (None, 0, Pick::Node(node)) = (&needed, change, new) {
            needed = self.try_partners(class, node);
        }
        if needed.is_some() {
            self.estimates[class] = Estimate { below: estimate.below | Sources::only(place), ..estimate };
        } else {
            self.picks[class] = old;
            self.roll_back(0);
        }
        needed
    }

    /// With an even change in place, tries the earlier ones that take up or let go the same class. Two sums may each
    /// be regrouped at no cost so that they have `a + b`, and only both together gain.
    fn try_partners(&mut self, class: ClassId, node: NodeId) -> Option<Vec<ClassId>> {
        let (mark, earlier) = (self.undo.len(), self.even.len());
        for i in 0..mark {
            let (hinge, before) = self.undo[i];
            let is_hinge = self.references[hinge] == 1 && matches!(before, 0 | 2);
            if !is_hinge || self.cost(self.picks[hinge]) == 0 || self.undo[..i].iter().any(|entry| entry.0 == hinge) {
                continue;
            }
            for j in 0..earlier {
                let (theirs, other, partner) = self.even[j];
                if theirs != hinge || other == class || self.references[other] == 0 {
                    continue;
                }
                let (old, new) = (self.picks[other], Pick::Node(partner));
                let change = self.count(new, true) - self.count(old, false);
                self.picks[other] = new;
                if let Some(needed) = (change < 0).then(|| self.needed()).flatten() {
                    return Some(needed);
                }
                self.picks[other] = old;
                self.roll_back(mark);
            }
            self.even.push((hinge, class, node));
        }
        None
    }

    fn roll_back(&mut self, mark: usize) {
        self.undo.drain(mark..).rev().for_each(|(class, count)| self.references[class] = count);
    }

    /// Adds or takes away a pick's references, and returns the cost of all that comes or goes with it.
    fn count(&mut self, pick: Pick, adds: bool) -> i64 {
        let mut cost = self.cost(pick);
        for &operand in self.operands(pick) {
            let count = self.references[operand];
            self.undo.push((operand, count));
            self.references[operand] = if adds { count + 1 } else { count.saturating_sub(1) };
            if count == u32::from(!adds) {
                cost += self.count(self.picks[operand], adds);
            }
        }
        cost
    }

    /// The classes that the roots need. `None` if one has no pick, depends on itself, or may be poison where it was not.
    fn needed(&self) -> Option<Vec<ClassId>> {
        // By class: 1 while it is open, and then 2 more than its place.
        let (mut places, mut done) = (vec![0; self.picks.len()], Vec::new());
        self.roots.iter().try_for_each(|&root| self.visit(root, &mut places, &mut done).map(drop))?;
        Some(done.into_iter().map(|entry| entry.0).collect())
    }

    fn visit(&self, class: ClassId, places: &mut Vec<u32>, done: &mut Vec<(ClassId, Sources)>) -> Option<Sources> {
        match places[class] {
            0 => places[class] = 1,
            1 => return None,
            place => return Some(done[place as usize - 2].1),
        }
        let (pick, mut sources) = (self.picks[class], Sources::default());
        for &operand in self.operands(pick) {
            sources = sources | self.visit(operand, places, done)?;
        }
        let sources = self.sources(class, pick, sources)?;
        places[class] = done.len() as u32 + 2;
        done.push((class, sources));
        Some(sources)
    }

    /// Those of a pick whose operands have these. `None` if the class may not be that.
    fn sources(&self, class: ClassId, pick: Pick, of_operands: Sources) -> Option<Sources> {
        let sources = match pick {
            Pick::None => return None,
            Pick::Value(value) => self.bounds.values[value].sources,
            Pick::Node(node) => {
                let is_total = self.view.nodes[node].behaviour.is_total;
                self.bounds.barrier(node).or(is_total.then_some(of_operands))?
            }
        };
        sources.is_within(self.bounds.allowed[class]).then_some(sources)
    }

    /// The `added` and the `tree` of a pick, if its operands have picks.
    #[inline(always)]
    fn weigh(&self, pick: Pick) -> Option<(i64, f64)> {
        // No op weighs nothing, whatever its cost.
        let (mut added, mut tree) = (self.cost(pick), self.cost(pick) as f64 + 0.5);
        for &operand in self.operands(pick) {
            if self.picks[operand] == Pick::None {
                return None;
            }
            let estimate = &self.estimates[operand];
            added = added.saturating_add(if self.references[operand] == 0 { estimate.added } else { 0 });
            tree += estimate.tree;
        }
        Some((added, tree))
    }

    #[inline]
    fn estimate(&self, class: ClassId, pick: Pick) -> Option<Estimate> {
        let (added, tree) = self.weigh(pick)?;
        let operands = self.operands(pick).iter().map(|&operand| &self.estimates[operand]);
        let (sources, below) =
            operands.fold(Default::default(), |all: (Sources, Sources), one| (all.0 | one.sources, all.1 | one.below));
        Some(Estimate { added, tree, sources: self.sources(class, pick, sources)?, below })
    }

    #[inline]
    fn operands(&self, pick: Pick) -> &'a [ClassId] {
        if let Pick::Node(node) = pick { self.view.nodes[node].operands() } else { &[] }
    }

    #[inline]
    fn cost(&self, pick: Pick) -> i64 {
        if let Pick::Node(node) = pick { self.costs[node] } else { 0 }
    }
}
