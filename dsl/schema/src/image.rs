//! The built-in program as the binary holds it, and how native code finds its place in it.
//!
//! The image has every function and decision tree, so it can run alone, interpreted. A *family* of rules is compiled to
//! Rust from its own files, with its own numbers for everything, so that an edit elsewhere does not rebuild it. The two
//! meet by *keys*, which name a function by what it is and not by its number.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::op_names::OpNames;
use crate::packed::{Packed, Text};
use crate::plan::Node;
use crate::program::{Function, Program};
use crate::source::{Sources, Span};
use crate::{FunctionId, Schema};

/// Only compared with those of the same build.
pub type Key = u64;

#[derive(Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct Image {
    pub schema: Schema,
    pub op_names: OpNames,
    /// See [`crate::OpDef::default_dialect`].
    pub default_dialects: Vec<Text>,
    pub functions: Packed<Function>,
    /// For each function. One that serves several ops has a key for each.
    pub function_keys: Packed<Vec<Key>>,
    /// For each pass.
    pub plans: Packed<Node>,
    pub plan_keys: Packed<PlanKey>,
}

/// A family may have read a pass's files in another order, so its tree names each candidate by its place in this list.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlanKey {
    /// Stands for the set of the pass's candidates.
    pub key: Key,
    /// In the order of their keys.
    pub candidates: Vec<u32>,
}

impl Image {
    /// This is no generic function, so that it is optimized here, whoever calls it.
    pub fn decode(bytes: &'static [u8]) -> Self {
        crate::packed::decode(bytes)
    }

    pub fn of(program: &Program, sources: &Sources) -> Self {
        let ops = program.schema.ops;
        let mut seen = FxHashSet::default();
        let default_dialects = ops.iter().filter_map(|op| op.default_dialect).filter(|&it| seen.insert(it)).collect();
        let keys = Keys::of(program, sources);
        let mut function_keys = vec![Vec::new(); program.functions.len()];
        keys.functions.iter().for_each(|&(key, function)| function_keys[function as usize].push(key));
        Self {
            schema: program.schema,
            op_names: OpNames::new(ops.iter().map(|op| op.name)),
            default_dialects,
            functions: program.functions.iter().cloned().collect(),
            function_keys: function_keys.into_iter().collect(),
            plans: program.plans.iter().cloned().collect(),
            plan_keys: keys.plans.into_iter().collect(),
        }
    }
}

/// The keys of one program. They do not depend on which other files are in it.
pub struct Keys {
    /// Sorted.
    pub functions: Vec<(Key, FunctionId)>,
    pub plans: Vec<PlanKey>,
}

impl Keys {
    pub fn of(program: &Program, sources: &Sources) -> Self {
        let place = |span: Span| (&sources.file(span).name, span.start);
        let (mut functions, mut plans) = (Vec::new(), Vec::new());

        // A rule is checked anew for each pass that has it, and for each order of its operands.
        for (def, pass) in program.schema.passes.iter().zip(&program.outline.passes) {
            let (mut listed, mut copies) = (Vec::new(), FxHashMap::<Key, u32>::default());
            for index in pass.candidates.clone() {
                let candidate = program.schema.candidates.at(index as usize);
                let rule = key((def.flag, candidate.location, candidate.rule));
                let own = key((rule, *copies.entry(rule).and_modify(|copy| *copy += 1).or_default()));
                listed.push((own, index));
                functions.push((own, candidate.function));
            }
            listed.sort_unstable();
            let (keys, candidates): (Vec<Key>, _) = listed.into_iter().unzip();
            plans.push(PlanKey { key: key((def.flag, keys)), candidates });
        }
        let rules: FxHashSet<FunctionId> = functions.iter().map(|entry| entry.1).collect();

        // Ops share their formulas and tests, which have no place of their own.
        for op in program.schema.ops.iter() {
            functions.extend((0u32..).zip(op.formulas_and_tests()).map(|(i, function)| (key((op.name, i)), function)));
        }

        // A `foreach` can make several functions of one name at one place. Those get no key.
        let mut written: FxHashMap<Key, Option<FunctionId>> = FxHashMap::default();
        for (id, function) in (0..).zip(&program.functions) {
            if function.span != Span::default() && !rules.contains(&id) {
                let entry = written.entry(key((place(function.span), &function.name, function.parameters)));
                entry.and_modify(|first| *first = None).or_insert(Some(id));
            }
        }
        functions.extend(written.into_iter().filter_map(|(key, function)| Some((key, function?))));
        functions.sort_unstable();
        Self { functions, plans }
    }
}

/// SipHash, because a collision would run the wrong code.
fn key(name: impl Hash) -> Key {
    std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::default().hash_one(name)
}
