//! Functions and passes that the built-in library has, and that a user's program only refers to.

use patternc_schema::plan::Question;
use patternc_schema::program::{Function, Import};
use patternc_schema::{CandidateDef, FunctionId, OpDef, PassDef, PassKind, Schema};
use rustc_hash::FxHashMap;

use super::Checker;
use super::ops::OpDecl;
use crate::candidate::Candidate;
use crate::interface::Interface;
use crate::record::{Link, Record};
use crate::types::Ty;

/// What the interface needs to know of a check of the built-in files.
pub(crate) struct Exports {
    /// Each record with its link, and for a rule each pass and op at which it is tried.
    pub linked: Vec<(Record, RuleRoots)>,
    /// For each pass.
    pub candidates: Vec<Vec<Candidate>>,
}

type RuleRoots = Vec<(u32, u32)>;

impl<'a> Checker<'a> {
    /// For [`Exports::linked`]. `imports` has an entry for each function.
    pub(super) fn linked(&self, records: &[Record], imports: &[Import]) -> Vec<(Record, RuleRoots)> {
        let functions = self.signatures.iter().filter_map(|signature| signature.function());
        let functions = functions.map(|(record, id)| (record, Link::Function(imports[id as usize])));
        let ops = self.ops.iter().map(|op| (op.record, Link::Op));
        let passes = self.passes.iter().copied().zip((0..).map(Link::Pass));
        let mut links: FxHashMap<*const Record, Link> =
            functions.chain(ops).chain(passes).map(|(record, link)| (record as _, link)).collect();
        let mut places: FxHashMap<*const Record, RuleRoots> = FxHashMap::default();
        for &(record, pass, root) in &self.rule_places {
            if let Link::Rule(passes) = links.entry(record).or_insert(Link::Rule(Vec::new())) {
                passes.push(pass);
            }
            places.entry(record).or_default().extend(root.map(|root| (pass, root)));
        }
        let mut link = |record: &Record| links.remove(&(record as _)).unwrap_or_default();
        let linked = |record: &Record| {
            let mut copy = Record { link: link(record), ..record.clone() };
            copy.methods.iter_mut().zip(&record.methods).for_each(|(copy, method)| copy.link = link(method));
            (copy, places.remove(&(record as _)).unwrap_or_default())
        };
        records.iter().map(linked).collect()
    }

    /// The passes here that stand for these of the built-in library.
    pub(super) fn imported_passes(&self, builtin: &[u32]) -> Vec<usize> {
        let is_listed = |pass: &usize| matches!(self.passes[*pass].link, Link::Pass(it) if builtin.contains(&it));
        (0..self.passes.len()).filter(is_listed).collect()
    }

    pub(super) fn import_function(&mut self, id: FunctionId, name: &str, types: (Vec<Ty>, Ty), import: Import) {
        let (name, parameters) = (name.to_owned(), types.0.len() as u32);
        self.functions[id as usize] = Function { name, parameters, import: Some(import), ..Function::default() };
        self.function_types[id as usize] = types;
    }

    /// Which passes need a decision tree of their own: the user's, and the built-in ones that they add to. An e-graph
    /// takes all its rules from one library, so it and its passes go together.
    pub(super) fn passes_to_plan(&mut self, members: &[Vec<&Record>]) -> Vec<bool> {
        let is_own = |(record, rules): (&&Record, &Vec<_>)| !matches!(record.link, Link::Pass(_)) || !rules.is_empty();
        let mut is_planned: Vec<bool> = self.passes.iter().zip(members).map(is_own).collect();
        for (pass, record) in self.passes.clone().into_iter().enumerate().filter(|it| it.1.base == "Saturation") {
            let listed = self.literal_list(record.field("passes"));
            let listed = listed.iter().filter_map(|name| self.resolve_pass(name));
            let group: Vec<usize> = listed.map(|member| member as usize).chain([pass]).collect();
            if group.iter().any(|&member| is_planned[member]) {
                group.into_iter().for_each(|member| is_planned[member] = true);
            }
        }
        is_planned
    }

    /// Completes the head of a built-in pass. Unless it is planned here, the built-in library runs it.
    pub(super) fn import_pass(&self, def: PassDef, index: u32, is_planned: bool) -> PassDef {
        let PassDef { illegal, within, kind, .. } = self.builtin_schema().passes[index as usize];
        // A pipeline may run a pass that the user has added to.
        let is_delegated = !is_planned && !matches!(kind, PassKind::Pipeline(_));
        PassDef { illegal, within, builtin: is_delegated.then_some(index), ..def }
    }

    /// The candidates of a built-in pass, with this program's numbers for their ops and functions.
    pub(super) fn import_candidates(&mut self, record: &'a Record, index: u32) -> Vec<Candidate> {
        let is_builtin = |op: &OpDecl| self.files.sources.file(op.record.span).is_builtin;
        let mut known: FxHashMap<&str, u32> =
            self.ops.iter().zip(0..).filter(|(op, _)| is_builtin(op)).map(|(op, id)| (op.def.name, id)).collect();
        let mut candidates = self.interface().contents.candidates.get(index as usize);
        for candidate in &mut candidates {
            candidate.function = self.import_rule(candidate.function);
            if candidate.open.is_none() {
                candidate.root = self.import_op(record, candidate.root, &mut known);
            }
            for test in candidate.tests.iter_mut().chain(&mut candidate.filters) {
                if let Question::Op(_) = test.question {
                    test.answer = self.import_op(record, test.answer as u32, &mut known).into();
                }
            }
        }
        candidates
    }

    /// The candidate that a built-in canonicalization tries first.
    pub(super) fn import_fold(&mut self, index: u32) -> Option<CandidateDef> {
        let schema = self.builtin_schema();
        let PassKind::Canonicalization(Some(fold)) = schema.passes[index as usize].kind else { return None };
        let fold = schema.candidates[fold as usize];
        Some(CandidateDef { function: self.import_rule(fold.function), ..fold })
    }

    fn import_rule(&mut self, function: FunctionId) -> FunctionId {
        let id = self.reserve_function();
        self.import_function(id, "rule", (vec![Ty::Op(None)], Ty::Void), Import { function, ..Import::default() });
        id
    }

    /// A decision tree only has to tell ops apart, and the registry knows one by its name and its fingerprint.
    fn import_op(&mut self, pass: &'a Record, op: u32, known: &mut FxHashMap<&'static str, u32>) -> u32 {
        let OpDef { name, fingerprint, .. } = self.builtin_schema().ops[op as usize];
        *known.entry(name).or_insert_with(|| {
            let mut stub = OpDecl::new(pass);
            stub.def = OpDef { fingerprint, ..OpDef::blank(name) };
            self.ops.push(stub);
            self.ops.len() as u32 - 1
        })
    }

    fn interface(&self) -> &'a Interface {
        self.files.interface.expect("only the interface's records have links")
    }

    fn builtin_schema(&self) -> Schema {
        self.interface().image.schema
    }
}
