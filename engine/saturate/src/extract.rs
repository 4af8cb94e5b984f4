//! Picks a form for each class, so that all that is needed costs little in sum. A shared value counts once.
//!
//! The best choice is NP-hard to find. This starts from the piece as it was written, and changes one class at a time
//! where the count of references shows that the sum falls.

use super::graph::Graph;
use super::piece::{Piece, Role};
use super::poison::{Bounds, MAX_SOURCES, Sources};
use super::view::View;

/// Each round looks at every needed class once.
const MAX_ROUNDS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pick {
    None,
    /// One of the piece's values, which is there anyway.
    Value(u32),
    Node(u32),
}

pub struct Selection {
    /// By class.
    pub picks: Vec<Pick>,
    /// The classes that are needed, each after its operands.
    pub order: Vec<u32>,
}

/// `None` unless it costs less than the piece does.
pub fn cheaper(graph: &Graph, view: &View, piece: &Piece, bounds: &Bounds) -> Option<Selection> {
    let members = || piece.ops.iter().map(|member| (member, &bounds.values[member.entry]));
    let count = view.classes.len();
    let mut extractor = Extractor {
        view,
        bounds,
        costs: view.nodes.iter().map(|node| graph.operator(node.operator).cost.into()).collect(),
        roots: members().filter(|entry| entry.0.outside_uses > 0).map(|entry| entry.1.class).collect(),
        picks: vec![Pick::None; count],
        estimates: vec![Estimate::default(); count],
        references: vec![0; count],
        undo: Vec::new(),
    };
    extractor.start(piece);
    extractor.fill(false);
    let mut order = extractor.needed()?;
    let mut idle = 0;
    for round in 0..MAX_ROUNDS {
        idle = if extractor.improve(&mut order, round % 2 == 0) { 0 } else { idle + 1 };
        if idle == 2 {
            break;
        }
    }
    let old: i64 =
        members().map(|entry| i64::from(graph.operator(piece.values[entry.0.entry].node.operator).cost)).sum();
    let new: i64 = order.iter().map(|&class| extractor.cost(extractor.picks[class as usize])).sum();
    (new < old).then_some(Selection { picks: extractor.picks, order })
}

struct Extractor<'a> {
    view: &'a View,
    bounds: &'a Bounds,
    /// By node.
    costs: Vec<i64>,
    roots: Vec<u32>,
    /// These three are by class.
    picks: Vec<Pick>,
    estimates: Vec<Estimate>,
    references: Vec<u32>,
    /// The counts of references that a trial has changed.
    undo: Vec<(u32, u32)>,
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
        for (class, known) in (0..).zip(&self.view.classes).filter(|entry| entry.1.constant.is_some()) {
            self.offer(class, Pick::Node(known.nodes.start));
        }
        let values = || (0..).zip(piece.values.iter().zip(&self.bounds.values));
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

    fn offer(&mut self, class: u32, pick: Pick) {
        if let (Pick::None, Some(estimate)) = (self.picks[class as usize], self.estimate(class, pick)) {
            (self.picks[class as usize], self.estimates[class as usize]) = (pick, estimate);
        }
    }

    /// Picks anew for the classes that are not needed, by what they would add or else by their trees.
    fn fill(&mut self, by_added: bool) {
        let is_open = |class: &u32| {
            self.references[*class as usize] == 0 && !self.operands(self.picks[*class as usize]).is_empty()
                || self.picks[*class as usize] == Pick::None
        };
        let open: Vec<u32> = (0..self.picks.len() as u32).filter(is_open).collect();
        open.iter().for_each(|&class| self.picks[class as usize] = Pick::None);
        let key = |estimate: &Estimate| (if by_added { estimate.added } else { 0 }, estimate.tree);
        // A pick only ever gives way to a better one, and is worse than its operands', so no cycle forms.
        let (view, mut has_changed) = (self.view, true);
        while std::mem::take(&mut has_changed) {
            for &class in &open {
                for (node, _) in view.nodes_of(class) {
                    let Some((added, tree)) = self.weigh(Pick::Node(node)) else { continue };
                    let is_better = self.picks[class as usize] == Pick::None
                        || (if by_added { added } else { 0 }, tree) < key(&self.estimates[class as usize]);
                    if let Some(estimate) = is_better.then(|| self.estimate(class, Pick::Node(node))).flatten() {
                        (self.picks[class as usize], self.estimates[class as usize]) = (Pick::Node(node), estimate);
                        has_changed = true;
                    }
                }
            }
        }
    }

    /// Returns whether any pick changed.
    fn improve(&mut self, order: &mut Vec<u32>, by_added: bool) -> bool {
        self.references.fill(0);
        for (place, &class) in order.iter().enumerate() {
            let pick = self.picks[class as usize];
            self.operands(pick).iter().for_each(|&operand| self.references[operand as usize] += 1);
            let estimate = self.estimate(class, pick).unwrap_or_default();
            self.estimates[class as usize] = Estimate { below: estimate.below | Sources::only(place), ..estimate };
        }
        self.roots.iter().for_each(|&root| self.references[root as usize] += 1);
        self.fill(by_added);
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
    fn try_pick(&mut self, class: u32, place: usize, new: Pick) -> Option<Vec<u32>> {
        let old = self.picks[class as usize];
        if old == new || self.references[class as usize] == 0 || self.operands(old).is_empty() {
            return None;
        }
        let is_cycle = |operand: &u32| {
            place < MAX_SOURCES && Sources::only(place).is_within(self.estimates[*operand as usize].below)
        };
        if self.operands(new).iter().any(is_cycle) {
            return None;
        }
        let estimate = self.estimate(class, new)?;
        self.undo.clear();
        let change = self.count(new, true) - self.count(old, false);
        self.picks[class as usize] = new;
        let is_better = change < 0 || (change == 0 && estimate.tree < self.estimates[class as usize].tree);
        let needed = is_better.then(|| self.needed()).flatten();
        if needed.is_some() {
            self.estimates[class as usize] = Estimate { below: estimate.below | Sources::only(place), ..estimate };
        } else {
            self.picks[class as usize] = old;
            self.undo.drain(..).rev().for_each(|(class, count)| self.references[class as usize] = count);
        }
        needed
    }

    /// Adds or takes away a pick's references, and returns the cost of all that comes or goes with it.
    fn count(&mut self, pick: Pick, adds: bool) -> i64 {
        let mut cost = self.cost(pick);
        for &operand in self.operands(pick) {
            let count = self.references[operand as usize];
            self.undo.push((operand, count));
            self.references[operand as usize] = if adds { count + 1 } else { count.saturating_sub(1) };
            if count == u32::from(!adds) {
                cost += self.count(self.picks[operand as usize], adds);
            }
        }
        cost
    }

    /// The classes that the roots need. `None` if one has no pick, depends on itself, or may be poison where it was not.
    fn needed(&self) -> Option<Vec<u32>> {
        // By class: 1 while it is open, and then 2 more than its place.
        let (mut places, mut done) = (vec![0; self.picks.len()], Vec::new());
        self.roots.iter().try_for_each(|&root| self.visit(root, &mut places, &mut done).map(drop))?;
        Some(done.into_iter().map(|entry| entry.0).collect())
    }

    fn visit(&self, class: u32, places: &mut [u32], done: &mut Vec<(u32, Sources)>) -> Option<Sources> {
        match places[class as usize] {
            0 => places[class as usize] = 1,
            1 => return None,
            place => return Some(done[place as usize - 2].1),
        }
        let (pick, mut sources) = (self.picks[class as usize], Sources::default());
        for &operand in self.operands(pick) {
            sources = sources | self.visit(operand, places, done)?;
        }
        let sources = self.sources(class, pick, sources)?;
        places[class as usize] = done.len() as u32 + 2;
        done.push((class, sources));
        Some(sources)
    }

    /// Those of a pick whose operands have these. `None` if the class may not be that.
    fn sources(&self, class: u32, pick: Pick, of_operands: Sources) -> Option<Sources> {
        let sources = match pick {
            Pick::None => return None,
            Pick::Value(value) => self.bounds.values[value as usize].sources,
            Pick::Node(node) => {
                let is_total = self.view.nodes[node as usize].behaviour.is_total;
                self.bounds.barrier(self.view, node).or(is_total.then_some(of_operands))?
            }
        };
        sources.is_within(self.bounds.allowed[class as usize]).then_some(sources)
    }

    /// The `added` and the `tree` of a pick, if its operands have picks.
    #[inline]
    fn weigh(&self, pick: Pick) -> Option<(i64, f64)> {
        // No op weighs nothing, whatever its cost.
        let (mut added, mut tree) = (self.cost(pick), self.cost(pick) as f64 + 0.5);
        for &operand in self.operands(pick) {
            if self.picks[operand as usize] == Pick::None {
                return None;
            }
            let estimate = &self.estimates[operand as usize];
            added = added.saturating_add(if self.references[operand as usize] == 0 { estimate.added } else { 0 });
            tree += estimate.tree;
        }
        Some((added, tree))
    }

    fn estimate(&self, class: u32, pick: Pick) -> Option<Estimate> {
        let (added, tree) = self.weigh(pick)?;
        let operands = self.operands(pick).iter().map(|&operand| &self.estimates[operand as usize]);
        let (sources, below) =
            operands.fold(Default::default(), |all: (Sources, Sources), one| (all.0 | one.sources, all.1 | one.below));
        Some(Estimate { added, tree, sources: self.sources(class, pick, sources)?, below })
    }

    #[inline]
    fn operands(&self, pick: Pick) -> &'a [u32] {
        if let Pick::Node(node) = pick { self.view.nodes[node as usize].operands() } else { &[] }
    }

    #[inline]
    fn cost(&self, pick: Pick) -> i64 {
        if let Pick::Node(node) = pick { self.costs[node as usize] } else { 0 }
    }
}
