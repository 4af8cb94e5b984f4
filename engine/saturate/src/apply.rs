//! Adds to an e-graph what rules make of their matches.
//!
//! Most rules ask for no constant, and only regroup their operands. Such a rule is run once for each shape of a match,
//! on operands of which it knows nothing, and its recipe then serves for any.

use egg::{Id, Language};
use patternc_ir::Body;
use patternc_ir::cache::Switch;
use patternc_ir::fault::Fault;
use patternc_rewrite::driver::Observer;
use patternc_rewrite::machine::Machine;
use rustc_hash::FxHashMap;

use crate::graph::{Graph, Node, Record};
use crate::ids::ClassId;
use crate::recipe::{Ingredient, Recipe, Rehearsal};
use crate::search::{Choice, Match, Matches};
use crate::tree::MAX_OPERANDS;
use crate::view::View;

/// It lasts as long as the operators of a body do.
#[derive(Default)]
pub struct Applier {
    /// Where rules are run.
    arena: Body,
    /// By the shape of a match: its candidate, its operators, and which of their operands are the same.
    recipes: FxHashMap<Box<[u32]>, Option<Recipe>>,
    shape: Vec<u32>,
    operands: Operands,
}

/// Those of the match at hand, by their positions, and the nodes of its recipe that have been added.
#[derive(Default)]
struct Operands {
    classes: Vec<ClassId>,
    ids: Vec<Id>,
    added: Vec<Option<Id>>,
}

impl Applier {
    /// Returns false if a limit on nodes kept some matches from being applied. The second limit is that of identities.
    pub fn apply(
        &mut self,
        machine: &mut Machine,
        mut observer: Option<&mut Observer>,
        (graph, view): (&mut Graph, &View),
        matches: &Matches,
        limits: [usize; 2],
    ) -> Result<bool, Box<Fault>> {
        let mut arena = std::mem::take(&mut self.arena);
        let is_complete = machine.in_scratch(&mut arena, |machine| {
            for (are_identities, limit) in [false, true].into_iter().zip(limits) {
                for (found, choices) in matches.iter(are_identities) {
                    let size = graph.records.len();
                    if size >= limit {
                        return Ok(false);
                    }
                    let Some(new) = self.rewritten(machine, graph, view, found, choices)? else { continue };
                    set_distances(&mut graph.records[size..], found);
                    let old = self.operands.root(graph, view, choices);
                    if graph.egraph.find(old) != graph.egraph.find(new) {
                        let rule = graph.setup.rule(machine, found.candidate);
                        graph.equate(old, new, rule.rule);
                        observer.iter_mut().for_each(|observer| observer.count(rule));
                    }
                }
            }
            Ok(true)
        });
        self.arena = arena;
        is_complete
    }

    /// Adds what the rule of a match puts in its place.
    fn rewritten(
        &mut self,
        machine: &mut Machine,
        graph: &mut Graph,
        view: &View,
        found: &Match,
        choices: &[Choice],
    ) -> Result<Option<Id>, Box<Fault>> {
        let Self { recipes, shape, operands, .. } = self;
        operands.read(graph, view, choices);
        let mut rehearse = |Graph { setup, operators, .. }: &mut Graph, shows_constants| {
            Rehearsal { machine, setup, operators, view, choices, shows_constants }.recipe(found.candidate)
        };
        if !found.needs_constants() {
            shape.clear();
            shape.push(found.candidate);
            shape.extend(choices.iter().map(|choice| view.nodes[choice.node].operator.0));
            let first = |class| operands.classes.iter().take_while(|&other| other != class).count() as u32;
            shape.extend(operands.classes.iter().map(first));
            if !Switch::Recipes.is_on() {
                recipes.clear();
            }
            let general = match recipes.get(&shape[..]) {
                Some(known) => known,
                None => recipes.entry(shape[..].into()).or_insert(rehearse(graph, false)?),
            };
            if let Some(recipe) = general.as_ref().filter(|recipe| !operands.would_fold(view, recipe)) {
                return Ok(Some(operands.follow(graph, recipe)));
            }
        }
        Ok(rehearse(graph, true)?.map(|recipe| operands.follow(graph, &recipe)))
    }
}

/// `added` is what the rewrite of one match has added. Constants are at no distance.
fn set_distances(added: &mut [Record], found: &Match) {
    let is_op = |record: &&mut Record| !record.node.is_leaf();
    let distance = found.distance_after(added.iter_mut().filter(is_op).count());
    added.iter_mut().filter(is_op).for_each(|record| record.distance = distance);
}

impl Operands {
    fn read(&mut self, graph: &mut Graph, view: &View, choices: &[Choice]) {
        self.classes.clear();
        self.ids.clear();
        for choice in choices {
            let operands = view.nodes[choice.node].operands;
            self.classes.extend(operands);
            self.ids.extend(operands.map(|class| graph.records[view.classes[class].record].id));
        }
        if graph.egraph.are_explanations_enabled() {
            for (chosen, choice) in choices.iter().enumerate().skip(1).rev() {
                self.ids[choice.position() as usize] = self.term(graph, view, choices, chosen);
            }
        }
    }

    fn root(&self, graph: &mut Graph, view: &View, choices: &[Choice]) -> Id {
        match graph.egraph.are_explanations_enabled() {
            true => self.term(graph, view, choices, 0),
            false => graph.records[view.classes[view.nodes[choices[0].node].class].record].id,
        }
    }

    /// An explanation needs the very term that was matched, and not just its class.
    fn term(&self, graph: &mut Graph, view: &View, choices: &[Choice], chosen: usize) -> Id {
        let node = &view.nodes[choices[chosen].node];
        let operands = self.ids[chosen * MAX_OPERANDS..].iter().take(node.operands().len());
        graph.egraph.add_uncanonical(Node::new(node.operator, operands.copied()))
    }

    /// Whether the recipe would add an op whose operands are all constants.
    fn would_fold(&self, view: &View, recipe: &Recipe) -> bool {
        let is_constant = |operand: &Ingredient| match *operand {
            Ingredient::Matched(position) => view.classes[self.classes[position as usize]].constant.is_some(),
            Ingredient::Step(step) => recipe.steps[step as usize].operands.is_empty(),
        };
        recipe.steps.iter().any(|step| !step.operands.is_empty() && step.operands.iter().all(is_constant))
    }

    fn follow(&mut self, graph: &mut Graph, recipe: &Recipe) -> Id {
        self.added.clear();
        self.added.resize(recipe.steps.len(), None);
        self.add(graph, recipe, recipe.result)
    }

    /// Only what the result needs is added, and not the operands of what was folded.
    #[inline]
    fn add(&mut self, graph: &mut Graph, recipe: &Recipe, wanted: Ingredient) -> Id {
        match wanted {
            Ingredient::Matched(position) => self.ids[position as usize],
            Ingredient::Step(step) => self.add_step(graph, recipe, step as usize),
        }
    }

    fn add_step(&mut self, graph: &mut Graph, recipe: &Recipe, step: usize) -> Id {
        self.added[step].unwrap_or_else(|| {
            let operands = recipe.steps[step].operands.iter().map(|&operand| self.add(graph, recipe, operand));
            let node = Node::new(recipe.steps[step].operator, operands);
            *self.added[step].insert(graph.add(node))
        })
    }
}
