//! The rules, costs and limits of one pass.

use patternc_ir::OpKind;
use patternc_ir::registry::LibraryId;
use patternc_rewrite::machine::Machine;
use patternc_rewrite::machine::library::Rulebook;
use patternc_schema::plan::{Question, Test};
use patternc_schema::{CandidateDef, PassKind, SaturationDef};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::tree::Forest;

pub struct Setup {
    pub library: LibraryId,
    pub forest: Forest,
    /// The pass's own candidates, from this one on, make the graph grow. The others simplify.
    pub first_identity: u32,
    pub fold: Option<u32>,
    /// The ops that identities name. These take part even if they have no meaning.
    pub named: FxHashSet<OpKind>,
    pub costs: FxHashMap<OpKind, u32>,
    pub max_nodes: usize,
    pub max_iterations: usize,
}

impl Setup {
    pub fn new(rulebook: &Rulebook, library: LibraryId, def: SaturationDef, nodes: u32, iterations: u32) -> Self {
        let linked = &rulebook.libraries[library.index()];
        let schema = linked.library.schema;
        let candidates: Vec<(u32, Vec<Test>)> = patternc_schema::packed::decode(def.tests);
        let identities = candidates.iter().filter(|candidate| candidate.0 >= def.first_own);
        let tests = identities.flat_map(|candidate| &candidate.1);
        let ops = tests.filter(|test| matches!(test.question, Question::Op(_)));
        let named = ops.map(|test| linked.op_kinds[test.answer as usize]).collect();
        let costs = rulebook.libraries.iter().flat_map(|linked| {
            linked.library.schema.costs.iter().map(|cost| (linked.op_kinds[cost.op as usize], cost.cost))
        });
        let fold = def.passes.iter().find_map(|&pass| match schema.passes[pass as usize].kind {
            PassKind::Canonicalization(fold) => fold,
            _ => None,
        });
        Self {
            library,
            forest: Forest::new(candidates, def.first_own),
            first_identity: def.first_own,
            fold,
            named,
            costs: costs.collect(),
            max_nodes: nodes as usize,
            max_iterations: iterations as usize,
        }
    }

    pub fn rule(&self, machine: &Machine, candidate: u32) -> &'static CandidateDef {
        machine.candidate(self.library, candidate)
    }
}
