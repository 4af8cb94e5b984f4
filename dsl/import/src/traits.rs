//! An op's traits, effects and interfaces.

use std::collections::BTreeSet;

use crate::draft::{Draft, Gap};
use crate::ods::{Def, MAX_DEPTH, normalized, unqualified};
use crate::parts::{OdsOp, OdsPart, PartSort};
use crate::text;

/// MLIR's traits and ours.
const SAME: [(&str, &str); 8] = [
    ("IsTerminator", "Terminator"),
    ("SymbolTable", "SymbolTable"),
    ("IsIsolatedFromAbove", "Isolated"),
    ("NoTerminator", "NoTerminator"),
    // Which of its regions are graphs is C++, so all are taken to be.
    ("RegionKindInterface", "Graph"),
    ("SameVariadicOperandSize", "SameSizes"),
    ("IsCommutative", "Commutative"),
    ("ConstantLike", "Constant"),
];

/// MLIR's interfaces and ours. Their methods are C++, so the user must give them.
const INTERFACES: [(&str, &str); 6] = [
    ("LoopLikeOpInterface", "LoopLike"),
    ("RegionBranchOpInterface", "RegionBranch"),
    ("CallableOpInterface", "Callable"),
    ("CallOpInterface", "CallLike"),
    ("PromotableAllocationOpInterface", "StackSlot"),
    ("BufferizableOpInterface", "Bufferizable"),
];

/// MLIR's effects, our traits, and the methods of `MemoryEffects`.
const EFFECTS: [(&str, &str, &str); 4] = [
    ("Read", "Reads", "memory_read"),
    ("Write", "Writes", "memory_written"),
    ("Allocate", "Allocates", "memory_allocated"),
    ("Free", "", "memory_freed"),
];

/// With those inside each list of traits, and those that each depends on.
pub fn flattened(record: Def) -> Vec<Def> {
    let (mut all, mut level): (Vec<Def>, Vec<Def>) = (Vec::new(), record.defs("traits").collect());
    let mut seen = BTreeSet::new();
    for _ in 0..MAX_DEPTH {
        level.retain(|it| seen.insert(it.name()));
        all.extend(&level);
        level = level.iter().flat_map(|it| it.defs("traits").chain(it.defs("baseInterfaces"))).collect();
    }
    all
}

impl<'a> OdsOp<'a> {
    /// The C++ arguments of a trait, if the op has it. Most have none.
    pub fn trait_arguments(&self, wanted: &str) -> Option<Vec<String>> {
        self.traits.iter().find_map(|record| {
            let code = normalized(record.text("trait"));
            let code = code.trim_end_matches("::Trait").trim_end_matches("::Impl");
            let (name, arguments) = code.split_once('<').unwrap_or((code, ""));
            let arguments = arguments.trim_end_matches('>').split(',').filter(|it| !it.is_empty()).map(str::to_owned);
            (unqualified(name) == wanted).then(|| arguments.collect())
        })
    }

    pub fn has(&self, wanted: &str) -> bool {
        self.trait_arguments(wanted).is_some()
    }

    /// Those that say how the op is laid out, which it cannot be read without.
    pub fn structural_traits(&self) -> Vec<String> {
        let count = |sort| self.parts.iter().filter(|part| part.sort == sort).count();
        let holds = |ours: &str| match ours {
            "Commutative" => {
                count(PartSort::Operand) == 2
                    && self.parts.iter().all(|it| it.sort != PartSort::Operand || it.is_single())
            }
            "Constant" => (count(PartSort::Operand), count(PartSort::Attribute)) == (0, 1),
            _ => true,
        };
        let mut traits: Vec<&str> = SAME.iter().filter(|it| self.has(it.0) && holds(it.1)).map(|it| it.1).collect();
        let name = self.part("sym_name").and_then(|part| part.attribute.as_ref());
        traits.extend((self.has("SymbolOpInterface") && name.is_some_and(|it| !it.is_optional)).then_some("Symbol"));
        let open = self.parts.iter().filter(|part| part.sort == PartSort::Operand && !part.is_single()).count();
        traits.extend((self.has("AttrSizedOperandSegments") && open < 2).then_some("SegmentSizes"));
        let properties = self.record.def("opDialect").and_then(|it| it.init("usePropertiesForAttributes").number());
        traits.extend((properties == Some(0) && count(PartSort::Attribute) > 0).then_some("NoProperties"));
        traits.into_iter().map(str::to_owned).collect()
    }
}

impl<'a> Draft<'a> {
    /// The traits for an op's effects, and the methods that say which values they are on.
    pub fn effects(&mut self, op: &mut OdsOp<'a>) -> (Vec<String>, Vec<(&'static str, String)>) {
        let lists: Vec<Def> = op.traits.iter().copied().filter(|it| it.is("MemoryEffects")).collect();
        let general: Vec<Def> = lists.iter().flat_map(|list| list.defs("effects")).collect();
        let on_parts: Vec<(&str, Def)> =
            op.parts.iter().flat_map(|part| part.effects.iter().map(|&effect| (&*part.name, effect))).collect();
        let is = |effect: &Def, name: &str| unqualified(effect.text("effect")) == name;
        let has = |name: &str| general.iter().chain(on_parts.iter().map(|it| &it.1)).any(|effect| is(effect, name));
        let in_cpp = op.traits.iter().any(|it| it.text("cppInterfaceName") == "MemoryEffectOpInterface");
        let is_recursive = op.has("HasRecursiveMemoryEffects");
        let has_none = general.is_empty() && on_parts.is_empty();
        if is_recursive && has_none && !in_cpp {
            return (vec!["Transparent".to_owned()], Vec::new());
        } else if in_cpp || is_recursive || (lists.is_empty() && has_none) {
            let comment = "Its effects are C++, so it is taken to have any.";
            op.gaps.extend((in_cpp || is_recursive).then(|| (Gap::Effects, comment.to_owned())));
            return Default::default();
        } else if has_none {
            let may_trap = (!op.has("AlwaysSpeculatableImplTrait")).then_some("MayTrap");
            return (["Pure"].into_iter().chain(may_trap).map(str::to_owned).collect(), Vec::new());
        }
        // An unused op that allocates is removed, which MLIR does only if what it allocates is its own result.
        let is_result = |name: &str| op.part(name).is_some_and(|part| part.sort == PartSort::Result);
        let allocates_elsewhere = general.iter().any(|effect| is(effect, "Allocate"))
            || on_parts.iter().any(|(name, effect)| is(effect, "Allocate") && !is_result(name));
        let named = EFFECTS.iter().filter(|effect| has(effect.0) && !has("Free") && !allocates_elsewhere);
        let mut traits: Vec<String> = named.map(|effect| effect.1.to_owned()).collect();
        let value = |name: &str| op.part(name).filter(|part| part.is_value())?.as_list();
        if !general.is_empty() || !on_parts.iter().all(|it| value(it.0).is_some()) {
            return (traits, Vec::new());
        }
        let methods = EFFECTS.iter().filter(|effect| has(effect.0)).map(|&(name, _, method)| {
            let values: Vec<String> =
                on_parts.iter().filter(|it| is(&it.1, name)).filter_map(|it| value(it.0)).collect();
            (method, text::concatenated(&values))
        });
        self.includes.insert("interfaces.pdl".to_owned());
        traits.push("MemoryEffects".to_owned());
        (traits, methods.collect())
    }

    /// The op that a C++ class is, if it is of this dialect or is built in.
    pub fn op_of_class(&mut self, class: &str) -> Option<String> {
        let class_of = |op: Def<'a>| op.name().split_once('_').map_or(op.name(), |name| name.1);
        let is_named = |op: &Def<'a>| {
            let whole = format!("::{}::{}", op.text("cppNamespace"), class_of(*op));
            op.dialect() == self.dialect && whole.ends_with(&format!("::{}", class.trim_start_matches(':')))
        };
        let own = self.ods.instances("Op").find(is_named).filter(|op| self.is_declared(*op)).map(Def::mlir_name);
        match (own, class) {
            // MLIR's namespace has been dropped, so this could be either.
            (Some(_), "ModuleOp") => None,
            (None, "ModuleOp") => Some("builtin.module".to_owned()),
            (own, _) => own,
        }
    }
}

/// Notes what the op checks or answers in C++.
pub fn note_cpp(op: &mut OdsOp) {
    let interfaces: Vec<&str> = INTERFACES.iter().filter(|it| op.has(it.0)).map(|it| it.1).collect();
    if !interfaces.is_empty() {
        op.gaps.push((
            Gap::Interface,
            format!("It is `{}` in C++. An `Implementation` can say so here.", interfaces.join("`, `")),
        ));
    }
    let is_one_block = |region: &OdsPart| region.constraint.is("SizedRegion") || op.has("SingleBlock");
    let may_have_more = op.parts.iter().any(|part| part.sort == PartSort::Region && !is_one_block(part));
    if op.has("RegionKindInterface") && !op.has("HasOnlyGraphRegion") && op.terminator.is_none() && may_have_more {
        let comment = "Which of its regions are graphs is C++. All are taken to be, so each may have only one block.";
        op.gaps.push((Gap::Interface, comment.to_owned()));
    }
    let is_unknown = |it: &&Def| it.is("PredOpTrait") && !it.is("AllTypesMatch") && !it.is("TypesMatchWith");
    let mut checks: Vec<String> = op.traits.iter().filter(is_unknown).map(|it| it.text("summary").to_owned()).collect();
    checks.append(&mut op.unchecked);
    let native = op.traits.iter().map(|it| it.text("trait"));
    checks.extend(
        native
            .filter(|it| it.starts_with("SameOperands") && *it != "SameOperandsAndResultType")
            .map(|it| format!("`{it}`")),
    );
    checks.extend(
        (op.record.flag("hasVerifier") || op.record.flag("hasRegionVerifier")).then(|| "its verifier".to_owned()),
    );
    if !checks.is_empty() {
        op.gaps.push((Gap::Verifier, format!("In C++, and not checked: {}.", checks.join("; "))));
    }
}
