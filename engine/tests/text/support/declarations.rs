//! A few ops without custom syntax, as a rule file would declare them.

use std::sync::Arc;

use patternc_engine::library::Rulebook;
use patternc_engine::registry::{LibraryId, Registry};
use patternc_schema::{
    Arity, AttributeDef, AttributeKind, EnumDef, EnumStorage, OpDef, Scalar, Traits, TypeSpec, ValueDef,
};

pub fn rulebook() -> Arc<Rulebook> {
    let mut registry = Registry::default();
    for def in &OPS {
        registry.add_op(def, LibraryId::BUILTIN).unwrap();
    }
    let mut rulebook = Rulebook::new([]).unwrap();
    rulebook.registry = Arc::new(registry);
    Arc::new(rulebook)
}

const FLAGS: AttributeKind = AttributeKind::Enum(EnumDef {
    name: "Flags",
    cases: &[("none", 0), ("a", 1), ("b", 2), ("c", 4), ("all", 7)],
    flags: true,
    storage: EnumStorage::Text { before: "#t.flags<", after: ">" },
});
const AXIS: AttributeKind = AttributeKind::Enum(EnumDef {
    name: "Axis",
    cases: &[("x", 0), ("y", 1)],
    flags: false,
    storage: EnumStorage::Text { before: "#t<axis ", after: ">" },
});
const ORDER: AttributeKind = AttributeKind::Enum(EnumDef {
    name: "Order",
    cases: &[("weak", 0), ("strong", 2)],
    flags: false,
    storage: EnumStorage::Integer(Scalar::Integer(64)),
});
const TYPE: AttributeKind = AttributeKind::Type { test: None, description: "a type" };
const ANY: AttributeKind = AttributeKind::Attr { test: None, description: "an attribute" };

static OPS: [OpDef; 6] = [
    op("builtin.module", Traits::SYMBOL_TABLE.0 | Traits::SYMBOL.0 | Traits::ISOLATED.0),
    OpDef {
        attributes: &[attribute("sym_name", AttributeKind::SymbolName), attribute("function_type", TYPE)],
        ..op("func.func", Traits::SYMBOL.0 | Traits::ISOLATED.0)
    },
    OpDef { attributes: &[attribute("value", ANY)], ..op("arith.constant", 0) },
    op("t.open_symbol", Traits::SYMBOL.0),
    OpDef { operands: &[group("left"), group("right")], ..op("t.groups", 0) },
    OpDef {
        attributes: &[
            attribute("unit", AttributeKind::Unit),
            attribute("bool", AttributeKind::Bool),
            attribute("int", AttributeKind::Int(Scalar::Integer(32))),
            attribute("ints", AttributeKind::Ints(Scalar::Integer(64))),
            attribute("string", AttributeKind::String),
            attribute("callee", AttributeKind::SymbolRef),
            attribute("type", TYPE),
            attribute("flags", FLAGS),
            attribute("axis", AXIS),
            attribute("order", ORDER),
        ],
        ..op("t.slots", 0)
    },
];

const fn op(name: &'static str, traits: u32) -> OpDef {
    OpDef { traits: Traits(traits), has_local_verifier: true, has_local_formulas: true, ..OpDef::blank(name) }
}

const fn attribute(name: &'static str, kind: AttributeKind) -> AttributeDef {
    AttributeDef { name, kind, optional: true }
}

const fn group(name: &'static str) -> ValueDef {
    ValueDef { name, arity: Arity::Variadic, ty: TypeSpec::Any }
}
