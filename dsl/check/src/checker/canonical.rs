//! What canonicalizing passes have beside their rules: a fold, limits, and costs.

use super::names::Named;
use super::passes::Passes;
use super::{Checker, Typed, leak, leak_str};
use crate::record::{Link, Record};
use crate::types::Ty;
use patternc_schema::diagnostic::Code;
use patternc_schema::packed::encode;
use patternc_schema::program::Expr;
use patternc_schema::{CandidateDef, CostDef, ParameterKind, PassKind, SaturationDef};

/// Sums of costs then stay far within a word.
const MAX_COST: i64 = 1_000_000;

impl Checker<'_> {
    /// Completes the newest of `passes`.
    pub(super) fn finish_pass(&mut self, record: &Record, passes: &mut Passes) {
        let pass = passes.defs.len() - 1;
        passes.defs[pass].kind = match record.base {
            "Canonicalization" => PassKind::Canonicalization(self.fold(record, &mut passes.candidates)),
            "Saturation" => PassKind::Saturation(self.saturation(record, passes)),
            _ => return,
        };
    }

    pub(super) fn cost(&mut self, record: &Record) -> Option<CostDef> {
        let [op, cost] = &record.arguments[..] else { return None };
        let (op, number) = (self.resolve_op(op)?, self.literal_int(cost));
        if !(0..=MAX_COST).contains(&number) {
            self.error(Code::Declaration, cost.span, format!("a cost is between 0 and {MAX_COST}"));
        }
        Some(CostDef { op, cost: number as u32 })
    }

    /// Makes a candidate of the function that `fold` names.
    fn fold(&mut self, record: &Record, candidates: &mut Vec<CandidateDef>) -> Option<u32> {
        if let Link::Pass(index) = record.link {
            candidates.push(self.import_fold(index)?);
            return Some(candidates.len() as u32 - 1);
        }
        let written = record.field("fold")?;
        let Some((name, [])) = written.applied() else {
            self.error(Code::Declaration, written.span, "`fold` names a function that takes an `Op`");
            return None;
        };
        let function = self.new_function("fold", written.span, &[Ty::Op(None)], |checker| {
            let op = Typed::new(Expr::Local(0), Ty::Op(None), written.span);
            (checker.call(&name, vec![(None, op)], written.span).expr, Ty::Void)
        });
        let location = leak_str(&self.files.sources.location(written.span));
        candidates.push(CandidateDef { rule: leak_str(&name.text), location, function });
        Some(candidates.len() as u32 - 1)
    }

    fn saturation(&mut self, record: &Record, passes: &Passes) -> SaturationDef {
        let (own, members) = (passes.defs.len() - 1, passes.defs[passes.defs.len() - 1].kind.members());
        let mut tests = Vec::new();
        for &member in members {
            match passes.defs[member as usize].kind {
                kind if kind.is_greedy() => tests.extend_from_slice(&passes.tests[member as usize]),
                PassKind::Deduplication => {}
                _ => {
                    let flag = passes.defs[member as usize].flag;
                    self.error(
                        Code::Declaration,
                        record.span,
                        format!("an e-graph cannot take the rules of `--{flag}`"),
                    )
                    .help("list only a `Pass`, a `Canonicalization` or a `Deduplication`");
                }
            }
        }
        tests.extend_from_slice(&passes.tests[own]);
        SaturationDef {
            passes: members,
            nodes: self.limit(record, "nodes"),
            iterations: self.limit(record, "iterations"),
            tests: leak(encode(&tests)),
            first_own: (passes.candidates.len() - passes.tests[own].len()) as u32,
        }
    }

    fn limit(&mut self, record: &Record, field: &str) -> u32 {
        match record.field(field).and_then(|option| self.find(option.name()?, option.span)) {
            Some(Named::Option(id)) if self.options[id as usize].kind == ParameterKind::Int => id,
            _ => {
                self.error(Code::Declaration, record.span, format!("a `Saturation` needs a limit on its `{field}`"))
                    .help(format!("define an `Option<int, ...>`, and name it in `let {field} = ...;`"));
                0
            }
        }
    }
}
