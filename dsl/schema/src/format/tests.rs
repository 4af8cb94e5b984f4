use super::{parse_op, parse_term};
use crate::{
    Arity, AttributeDef, AttributeKind, OpDef, ParameterDef, ParameterKind, Part, Scalar, TermDef, TypeSpec, ValueDef,
};

const OP: OpDef = OpDef {
    operands: &[
        ValueDef { name: "value", arity: Arity::One, ty: TypeSpec::Any },
        ValueDef { name: "amounts", arity: Arity::Variadic, ty: TypeSpec::SameAs(Part::OperandType(0)) },
    ],
    results: &[ValueDef { name: "result", arity: Arity::One, ty: TypeSpec::SameAs(Part::OperandType(0)) }],
    attributes: &[AttributeDef { name: "lanes", kind: AttributeKind::Ints(Scalar::Integer(32)), optional: false }],
    ..OpDef::blank("acme.shift")
};

const TERM: TermDef = TermDef {
    name: "acme.box",
    is_type: true,
    parameters: &[
        ParameterDef { name: "element", kind: ParameterKind::Type, list: false, default: None },
        ParameterDef { name: "space", kind: ParameterKind::Int, list: false, default: Some(0) },
    ],
    format: "",
    fingerprint: 0,
};

#[test]
fn accepts_op_formats_from_which_every_type_follows() {
    for format in [
        "$value `,` $amounts attr-dict `:` type($value)",
        "$value `[` mixed($amounts, $lanes) `]` `:` type($result)",
        "operands ($lanes=[] | `lanes` $lanes) (type($value)=index | `:` type($value))",
    ] {
        assert_eq!(parse_op(&OpDef { format: Some(format), ..OP }).err(), None, "{format}");
    }
}

#[test]
fn refuses_op_formats_at_the_place_of_the_mistake() {
    for (format, rest, message) in [
        ("$valu attr-dict", "$valu attr-dict", "`acme.shift` has no part named `$valu`"),
        ("operands $result", "$result", "`$result` is a result, of which only `type($result)` can be written"),
        ("$value attr-dict type($value)", "", "the format lacks the operand `$amounts`"),
        ("operands type($value)", "", "the format lacks the attribute `$lanes`"),
        ("operands attr-dict", "", "the type of `$value` cannot be inferred; write `type($value)`"),
        ("operands to", "to", "there is no directive `to`; a literal goes in backquotes"),
        ("mixed($amounts)", "mixed($amounts)", "this directive is written mixed($operands, $numbers)"),
        ("mixed($value, $lanes)", "$value, $lanes)", "expected a variadic operand"),
        ("$lanes=3", "3", "`$lanes` cannot have this value"),
        ("$value ($amounts^", "($amounts^", "this group is not closed"),
        ("$amounts^", "^", "an anchor belongs in a group"),
        ("$value `a b`", "`a b`", "the literal `a b` is neither one word nor punctuation"),
        ("$value `é", "`é", "this backquote is not closed"),
        ("$value | $amounts", "| $amounts", "alternatives must be in parentheses"),
    ] {
        let error = parse_op(&OpDef { format: Some(format), ..OP }).unwrap_err();
        assert_eq!((&format[error.offset..], error.message.as_str()), (rest, message));
    }
}

#[test]
fn refuses_endless_nesting() {
    let error = parse_op(&OpDef { format: Some("(".repeat(100_000).leak()), ..OP }).unwrap_err();
    assert_eq!(error.message, "the format is nested too deeply");
}

#[test]
fn checks_term_formats() {
    let message = |format| parse_term(&TermDef { format, ..TERM }).err().map(|error| error.message);
    assert_eq!(message("`<` unprefixed($element) (`,` $space^)? `>`"), None);
    assert_eq!(message("`<` $element `>`").unwrap(), "the format lacks the parameter `$space`");
    assert_eq!(message("$size").unwrap(), "`acme.box` has no parameter `$size`");
    assert_eq!(message("unprefixed($space)").unwrap(), "expected a parameter that holds types");
}
