//! The format of an op: its variables and directives, and the checks that it says all that a reader needs.

use super::grammar::{self, ItemResolver, Parsed, Unresolved, UnresolvedKind, fail, misused};
use super::{
    Constant, DeclaredFunction, FormatError, OpFormat, OpItem, SignatureAttributes, Spelling, Terminator, TypeStyle,
    Values, coverage,
};
use crate::{Arity, AttributeKind, EnumDef, EnumStorage, OpDef, Part, Scalar, ValueDef};

/// Reads an op's format, and checks it against the declaration. An op without a format has no steps.
pub fn parse_op(def: &OpDef) -> Result<OpFormat, FormatError> {
    let Some(text) = def.format else { return Ok(OpFormat::default()) };
    if [def.operands.len(), def.results.len(), def.regions.len(), def.successors.len()].iter().any(|&count| count > 32)
    {
        return fail(0, "an op with a format can have at most 32 parts of each kind");
    }
    let mut parts = OpResolver { def, keys: Vec::new() };
    let steps = grammar::parse(text, &mut parts)?;
    coverage::complete(def, steps, parts.keys).or_else(|message| fail(text.len(), message))
}

impl OpItem {
    /// Whether it has no text.
    pub fn is_silent(&self, def: &OpDef) -> bool {
        match *self {
            OpItem::Attribute { slot, .. } => def.slot(slot).kind == AttributeKind::Unit,
            OpItem::AttributeIs { .. } | OpItem::TypeIs(..) | OpItem::Derived(_) => true,
            OpItem::Equation(_)
            | OpItem::NextItemIs { .. }
            | OpItem::NextIs { .. }
            | OpItem::Marked(_)
            | OpItem::Unnumbered(_) => true,
            _ => false,
        }
    }
}

/// How each directive is called, for the message when it is called wrongly.
pub(super) const USAGE: &[&str] = &[
    "attr-dict",
    "attr-dict-with-keyword",
    "prop-dict",
    "dict($attribute, key=$attribute, ...)",
    "struct($attribute, ...)",
    "oilist(`keyword` elements | ...)",
    "ref(element)",
    "qualified(element)",
    "stripped(element)",
    "operands",
    "type($values)",
    "type-list($values)",
    "result-list($values)",
    "functional-type($inputs, $results[, $argument_attributes, $result_attributes])",
    "callee-type($operands, $results[, $argument_attributes, $result_attributes])",
    "quoted($enum)",
    "unquoted($string)",
    "joined($flags, `separator`)",
    "untyped($attribute, type)",
    "template($attribute, `text with ...`)",
    "derived($attribute)",
    "implicit($region)",
    "terminated($region)",
    "forwarding($region)",
    "argument($region, position[, type])",
    "arguments($region)",
    "bindings($region, $operands)",
    "signature($type, $argument_attributes, $result_attributes, $region[, `function type`, `void type`])",
    "mixed($operands, $numbers)",
    "affine-map-of($map, $operands[, `keyword`, $sizes])",
    "cases($values, $successors, $operand)",
    "next($list[, type])",
    "take($operands, $count[, type])",
    "next-type($operands)",
    "next-types($operands)",
    "next-is($operands, `type name`)",
    "subscripts($operands)",
    "items($array[, type])",
    "more-arguments($region[, $attributes][, $count])",
    "type-part($operand, `type name`, parameter)",
    "marked(`attribute name`)",
    "unnumbered($operands)",
];

struct OpResolver<'a> {
    def: &'a OpDef,
    keys: Vec<(&'static str, u8)>,
}

impl ItemResolver for OpResolver<'_> {
    type Item = OpItem;

    fn resolve(&mut self, node: &Unresolved, value: Option<&Unresolved>) -> Parsed<OpItem> {
        let item = match &node.kind {
            UnresolvedKind::Directive(name, arguments) => self.directive(node.offset, name, arguments)?,
            _ => self.variable(node)?,
        };
        match (item, value) {
            (_, None) => Ok(item),
            (OpItem::Attribute { slot, spelling: Spelling::Plain }, Some(value)) => {
                Ok(OpItem::AttributeIs { slot, value: self.constant(slot, value)? })
            }
            (OpItem::NextItem { slot, spelling: Spelling::Plain }, Some(value)) => match (self.kind(slot), &value.kind)
            {
                (AttributeKind::Ints(_), &UnresolvedKind::Number(number)) => {
                    Ok(OpItem::NextItemIs { slot, value: Constant::Number(number) })
                }
                (AttributeKind::Ints(_), _) => fail(value.offset, "expected a number"),
                _ => Ok(OpItem::NextItemIs { slot, value: self.constant(slot, value)? }),
            },
            (OpItem::Types(values, TypeStyle::Bare), Some(value)) if self.arity(values) == Arity::One => {
                Ok(OpItem::TypeIs(values, scalar(value)?))
            }
            _ => fail(node.offset, "only an attribute, or the type of a single value, can be followed by `=`"),
        }
    }

    fn field(&mut self, node: &Unresolved) -> Parsed<(&'static str, OpItem)> {
        let (key, value) = node.keyed();
        match self.resolve(value, None)? {
            item @ OpItem::Attribute { slot, .. } => Ok((key.unwrap_or(self.def.slot(slot).written_name()), item)),
            _ => fail(node.offset, "expected an attribute"),
        }
    }

    fn is_silent(&self, item: &OpItem) -> bool {
        item.is_silent(self.def)
    }

    fn needs(&self, item: &OpItem) -> u64 {
        match *item {
            OpItem::Attribute { slot, .. } | OpItem::AttributeIs { slot, .. } => 1 << slot,
            _ => 0,
        }
    }
}

impl OpResolver<'_> {
    fn variable(&self, node: &Unresolved) -> Parsed<OpItem> {
        let def = self.def;
        let UnresolvedKind::Variable(name) = node.kind else { return fail(node.offset, "expected a $variable") };
        if let Some(group) = def.operands.iter().position(|group| group.name == name) {
            Ok(OpItem::Operands(Values::Operand(group as u8)))
        } else if let Some(slot) = def.slots().position(|slot| slot.name == name) {
            Ok(OpItem::Attribute { slot: slot as u8, spelling: Spelling::Plain })
        } else if let Some(region) = def.regions.iter().position(|region| region.name == name) {
            Ok(OpItem::Region { region: region as u8, terminator: Terminator::Written, is_next: false })
        } else if let Some(successor) = def.successors.iter().position(|successor| successor.name == name) {
            Ok(OpItem::Successor(successor as u8))
        } else if def.results.iter().any(|group| group.name == name) {
            fail(node.offset, format!("`${name}` is a result, of which only `type(${name})` can be written"))
        } else {
            fail(node.offset, format!("`{}` has no part named `${name}`", def.name))
        }
    }

    fn directive(&mut self, offset: usize, name: &str, arguments: &[Unresolved]) -> Parsed<OpItem> {
        let spelled = |slot, spelling| OpItem::Attribute { slot, spelling };
        Ok(match (name, arguments) {
            ("attr-dict", []) => OpItem::Dictionary { has_keyword: false, later: 0 },
            ("attr-dict-with-keyword", []) => OpItem::Dictionary { has_keyword: true, later: 0 },
            ("prop-dict", []) => OpItem::Properties { later: 0 },
            ("dict", [_, ..]) if self.keys.len() + arguments.len() <= usize::from(u16::MAX) => {
                let mut keys = arguments.iter().map(|node| self.keyed(node)).collect::<Parsed<Vec<_>>>()?;
                keys.sort_unstable();
                let start = self.keys.len() as u16;
                self.keys.append(&mut keys);
                OpItem::Keyed { start, end: self.keys.len() as u16 }
            }
            // The checker writes this where a named format has a `derive` or a `require`.
            ("equation", [Unresolved { kind: UnresolvedKind::Number(position), .. }])
                if (0..self.def.equations.len() as i64).contains(position) =>
            {
                OpItem::Equation(*position as u8)
            }
            ("operands", []) => OpItem::Operands(self.all_operands(offset)?),
            ("type", [values]) => OpItem::Types(self.values(values)?, TypeStyle::Bare),
            ("type-list", [values]) => OpItem::Types(self.values(values)?, TypeStyle::List),
            ("result-list", [values]) => OpItem::Types(self.values(values)?, TypeStyle::Results),
            ("functional-type" | "callee-type", [inputs, results, rest @ ..]) if matches!(rest.len(), 0 | 2) => {
                OpItem::FunctionalType {
                    inputs: self.values(inputs)?,
                    results: self.values(results)?,
                    attributes: rest.first().map(|first| self.signature_attributes(first, &rest[1])).transpose()?,
                    callee: (name == "callee-type").then(|| self.variadic(inputs)).transpose()?,
                }
            }
            ("quoted", [node]) if node.call("next").is_some() => self.next_string(node, Spelling::Quoted)?,
            ("unquoted", [node]) if node.call("next").is_some() => self.next_string(node, Spelling::Unquoted)?,
            ("quoted", [cases]) => spelled(self.enumeration(cases)?, Spelling::Quoted),
            ("joined", [cases, separator]) => spelled(self.enumeration(cases)?, Spelling::Joined(separator.text()?)),
            ("unquoted", [text]) => {
                spelled(self.slot(text, "a `String`", |kind| kind == AttributeKind::String)?, Spelling::Unquoted)
            }
            ("untyped", [attribute, ty @ Unresolved { kind: UnresolvedKind::Variable(_), .. }]) => {
                spelled(self.attr(attribute)?, Spelling::TypedBy(self.type_slot(ty)?))
            }
            ("untyped", [attribute, ty]) => spelled(self.attr(attribute)?, Spelling::Untyped(type_text(ty)?)),
            ("qualified", [node]) => match self.resolve(node, None)? {
                OpItem::Attribute { slot, spelling: Spelling::Plain } if self.kind(slot) != AttributeKind::Unit => {
                    spelled(slot, Spelling::Qualified)
                }
                item @ OpItem::Types(..) => item,
                _ => return fail(node.offset, "expected an attribute, or a `type`"),
            },
            ("stripped", [node, name @ ..]) if name.len() <= 1 => self.stripped(node, name.first())?,
            ("template", [attribute, text]) if text.text()?.contains("...") => {
                spelled(self.attr(attribute)?, Spelling::Template(text.text()?))
            }
            ("derived", [attribute]) => {
                let target = Part::Attribute(self.slot(attribute, "an attribute", |_| true)?);
                match self.def.derivations.iter().position(|derivation| derivation.target == target) {
                    Some(position) => OpItem::Derived(position as u8),
                    None => return fail(attribute.offset, "no `derive` gives this attribute"),
                }
            }
            ("implicit" | "terminated" | "forwarding", [node]) => {
                let OpItem::Region { region, is_next, .. } = self.resolve(node, None)? else {
                    return fail(node.offset, "expected a region");
                };
                if name != "terminated" && self.def.regions[region as usize].terminator.is_none() {
                    return fail(node.offset, "this region does not declare its `terminator`");
                }
                let terminator = match name {
                    "implicit" => Terminator::Implicit,
                    "terminated" => Terminator::Optional,
                    _ => Terminator::Forwarding,
                };
                OpItem::Region { region, terminator, is_next }
            }
            ("argument", [region, Unresolved { kind: UnresolvedKind::Number(position @ 0..=0xffff), .. }, ty @ ..])
                if ty.len() <= 1 =>
            {
                let ty = ty.first().map(scalar).transpose()?;
                let region = if ty.is_some() { self.region(region)? } else { self.typed_region(region)? };
                OpItem::Argument { region, position: *position as u16, ty }
            }
            ("arguments", [region]) => OpItem::Arguments { region: self.typed_region(region)?, bound: None },
            ("bindings", [region, group]) => {
                OpItem::Bindings { region: self.typed_region(region)?, group: self.variadic(group)? }
            }
            ("signature", [ty, arguments, results, region, rest @ ..]) if matches!(rest.len(), 0 | 2) => {
                OpItem::Signature {
                    slot: self.type_slot(ty)?,
                    attributes: self.signature_attributes(arguments, results)?,
                    region: self.region(region)?,
                    declared: match rest {
                        [name, void] => Some(DeclaredFunction { name: name.text()?, void: void.text()? }),
                        _ => None,
                    },
                }
            }
            ("mixed", [group, numbers]) => {
                let slot = self.numbers(numbers)?;
                let marker = match self.kind(slot) {
                    AttributeKind::Ints(Scalar::Integer(width @ 1..64)) => -1 << (width - 1),
                    _ => i64::MIN,
                };
                OpItem::Mixed { group: self.variadic(group)?, slot, marker }
            }
            ("cases", [values, successors, flag]) => match (self.variable(successors)?, self.variable(flag)?) {
                (OpItem::Successor(successor), OpItem::Operands(Values::Operand(flag)))
                    if self.def.successors[successor as usize].arity == Arity::Variadic =>
                {
                    OpItem::Cases { slot: self.attr(values)?, successor, flag }
                }
                _ => return fail(successors.offset, "expected a variadic successor, then an operand"),
            },
            ("next", [list]) => self.next(list)?,
            ("next", [list, ty]) => match self.next(list)? {
                OpItem::Next { group, .. } => OpItem::Next { group, ty: Some(scalar(ty)?) },
                _ => OpItem::NextItem { slot: self.attr(list)?, spelling: Spelling::Untyped(type_text(ty)?) },
            },
            ("take", [group, count, ty @ ..]) if ty.len() <= 1 => {
                let is_count = |kind| matches!(kind, AttributeKind::Int(_) | AttributeKind::Ints(_));
                OpItem::Take {
                    group: self.variadic(group)?,
                    count: self.slot(count, "an attribute of the kind `Int` or `Ints`", is_count)?,
                    ty: ty.first().map(scalar).transpose()?,
                }
            }
            ("next-type", [group]) => OpItem::NextType(self.variadic(group)?),
            ("next-types", [group]) => OpItem::NextTypes(self.variadic(group)?),
            ("affine-map-of", [map, group, rest @ ..]) if matches!(rest.len(), 0 | 2) => OpItem::Affine {
                slot: self.attr(map)?,
                group: self.variadic(group)?,
                gathered: match rest {
                    [keyword, sizes] => Some((keyword.text()?, self.numbers(sizes)?)),
                    _ => None,
                },
            },
            ("next-is", [group, name]) => OpItem::NextIs { group: self.variadic(group)?, name: name.text()? },
            ("subscripts", [group]) => OpItem::Subscripts(self.variadic(group)?),
            ("items", [array]) => spelled(self.attr(array)?, Spelling::Items(None)),
            ("items", [array, ty]) => spelled(self.attr(array)?, Spelling::Items(Some(type_text(ty)?))),
            ("more-arguments", [region, rest @ ..]) if rest.len() <= 2 => {
                let number = |node| self.slot(node, "an `Int`", |kind| matches!(kind, AttributeKind::Int(_)));
                let (attributes, count) = match rest {
                    [count] if number(count).is_ok() => (None, Some(count)),
                    _ => (rest.first(), rest.get(1)),
                };
                OpItem::MoreArguments {
                    region: self.region(region)?,
                    attributes: attributes.map(|node| self.attr(node)).transpose()?,
                    count: count.map(number).transpose()?,
                }
            }
            ("type-part", [operand, name, parameter]) => match (self.values(operand)?, parameter.word()) {
                (values @ Values::Operand(group), Some(parameter)) if self.arity(values) == Arity::One => {
                    OpItem::TypePart { group, name: name.text()?, parameter }
                }
                _ => return fail(operand.offset, "expected a single operand, a type's name and one of its parameters"),
            },
            ("unnumbered", [group]) => OpItem::Unnumbered(self.variadic(group)?),
            ("marked", [name]) => OpItem::Marked(name.text()?),
            _ => return misused(offset, name, USAGE),
        })
    }

    fn next(&self, list: &Unresolved) -> Parsed<OpItem> {
        let def = self.def;
        Ok(match self.variable(list)? {
            OpItem::Attribute { slot, spelling }
                if matches!(self.kind(slot), AttributeKind::Ints(_) | AttributeKind::Attr { .. }) =>
            {
                OpItem::NextItem { slot, spelling }
            }
            OpItem::Region { region, terminator, .. } if def.regions[region as usize].arity == Arity::Variadic => {
                OpItem::Region { region, terminator, is_next: true }
            }
            OpItem::Successor(successor) if def.successors[successor as usize].arity == Arity::Variadic => {
                OpItem::NextSuccessor(successor)
            }
            OpItem::Operands(_) => OpItem::Next { group: self.variadic(list)?, ty: None },
            _ => return fail(list.offset, "expected something variadic, `Ints` or an array attribute"),
        })
    }

    /// `quoted(next($array))` and `unquoted(next($array))`, for an array of strings.
    fn next_string(&self, node: &Unresolved, spelling: Spelling) -> Parsed<OpItem> {
        match node.call("next") {
            Some([array]) => Ok(OpItem::NextItem { slot: self.attr(array)?, spelling }),
            _ => misused(node.offset, "next", USAGE),
        }
    }

    /// The checker has added the name wherever the declaration gives one.
    fn stripped(&mut self, node: &Unresolved, name: Option<&Unresolved>) -> Parsed<OpItem> {
        let (item, name) = (self.resolve(node, None)?, name.map(Unresolved::text).transpose()?);
        let spelling = match (item, name) {
            (OpItem::Types(values, TypeStyle::Bare), Some(name)) => {
                return Ok(OpItem::Types(values, TypeStyle::Stripped(name)));
            }
            (OpItem::Attribute { slot, spelling: Spelling::Plain }, _) => match (self.kind(slot), name) {
                (AttributeKind::Attr { .. } | AttributeKind::Type { .. }, Some(name)) => {
                    Some((slot, Spelling::Stripped(name)))
                }
                (AttributeKind::Enum(EnumDef { storage: EnumStorage::Text { before, .. }, .. }), None) => {
                    Some((slot, if before.ends_with('<') { Spelling::Bracketed } else { Spelling::Plain }))
                }
                (AttributeKind::Ints(_), None) => Some((slot, Spelling::Bracketed)),
                _ => None,
            },
            _ => None,
        };
        let message = "cannot tell which name to strip; declare this as one type or attribute of a dialect";
        spelling.map_or_else(|| fail(node.offset, message), |(slot, spelling)| Ok(OpItem::Attribute { slot, spelling }))
    }

    fn keyed(&self, node: &Unresolved) -> Parsed<(&'static str, u8)> {
        let (key, value) = node.keyed();
        let slot = self.slot(value, "an attribute", |_| true)?;
        Ok((key.unwrap_or(self.def.slot(slot).written_name()), slot))
    }

    fn constant(&self, slot: u8, value: &Unresolved) -> Parsed<Constant> {
        let constant = match (self.kind(slot), &value.kind, value.word()) {
            (AttributeKind::Enum(cases), _, Some(name))
            | (AttributeKind::Enum(cases), &UnresolvedKind::Text(name), _) => {
                cases.value_of(name.as_bytes()).map(Constant::Number)
            }
            (AttributeKind::Bool, _, Some(word @ ("true" | "false"))) => {
                Some(Constant::Number((word == "true").into()))
            }
            (AttributeKind::Int(_), UnresolvedKind::Number(number), _) => Some(Constant::Number(*number)),
            (AttributeKind::Ints(_), UnresolvedKind::EmptyList, _) => Some(Constant::EmptyList),
            (AttributeKind::String, UnresolvedKind::Text(text), _) => Some(Constant::String(text)),
            (AttributeKind::Attr { .. } | AttributeKind::Type { .. }, UnresolvedKind::Text(text), _) => {
                Some(Constant::Text(text))
            }
            _ => None,
        };
        let name = self.def.slot(slot).written_name();
        constant.map_or_else(|| fail(value.offset, format!("`${name}` cannot have this value")), Ok)
    }

    fn values(&self, node: &Unresolved) -> Parsed<Values> {
        let group = |groups: &[ValueDef], name| groups.iter().position(|group| group.name == name).map(|i| i as u8);
        match (&node.kind, node.word()) {
            (_, Some("operands")) => Ok(Values::Operands),
            (_, Some("results")) => Ok(Values::Results),
            (&UnresolvedKind::Variable(name), _) => {
                let operand = group(self.def.operands, name).map(Values::Operand);
                let found = operand.or(group(self.def.results, name).map(Values::Result));
                found.map_or_else(|| fail(node.offset, format!("`${name}` is not an operand or a result")), Ok)
            }
            _ => fail(node.offset, "expected an operand, a result, `operands` or `results`"),
        }
    }

    fn all_operands(&self, offset: usize) -> Parsed<Values> {
        if self.def.has_segments() {
            return fail(offset, "`operands` cannot tell this op's operand groups apart; write each one");
        }
        Ok(Values::Operands)
    }

    fn arity(&self, values: Values) -> Arity {
        match values {
            Values::Operand(group) => self.def.operands[group as usize].arity,
            Values::Result(group) => self.def.results[group as usize].arity,
            Values::Operands | Values::Results => Arity::Variadic,
        }
    }

    fn variadic(&self, node: &Unresolved) -> Parsed<u8> {
        match self.variable(node)? {
            OpItem::Operands(values @ Values::Operand(group)) if self.arity(values) == Arity::Variadic => Ok(group),
            _ => fail(node.offset, "expected a variadic operand"),
        }
    }

    fn region(&self, node: &Unresolved) -> Parsed<u8> {
        match self.variable(node)? {
            OpItem::Region { region, .. } => Ok(region),
            _ => fail(node.offset, "expected a region"),
        }
    }

    fn typed_region(&self, node: &Unresolved) -> Parsed<u8> {
        let region = self.region(node)?;
        match self.def.regions[region as usize].arguments {
            Some(_) => Ok(region),
            None => fail(node.offset, "this region does not declare the types of its `arguments`"),
        }
    }

    fn kind(&self, slot: u8) -> AttributeKind {
        self.def.slot(slot).kind
    }

    fn slot(&self, node: &Unresolved, what: &str, fits: impl Fn(AttributeKind) -> bool) -> Parsed<u8> {
        match self.variable(node)? {
            OpItem::Attribute { slot, .. } if fits(self.kind(slot)) => Ok(slot),
            _ => fail(node.offset, format!("expected {what}")),
        }
    }

    fn attr(&self, node: &Unresolved) -> Parsed<u8> {
        self.slot(node, "an attribute of the kind `Attr`", |kind| matches!(kind, AttributeKind::Attr { .. }))
    }

    fn type_slot(&self, node: &Unresolved) -> Parsed<u8> {
        self.slot(node, "an attribute that holds a type", |kind| matches!(kind, AttributeKind::Type { .. }))
    }

    fn numbers(&self, node: &Unresolved) -> Parsed<u8> {
        self.slot(node, "an attribute of the kind `Ints`", |kind| matches!(kind, AttributeKind::Ints(_)))
    }

    fn enumeration(&self, node: &Unresolved) -> Parsed<u8> {
        self.slot(node, "an `Enum` or `Flags` attribute", |kind| matches!(kind, AttributeKind::Enum(_)))
    }

    fn signature_attributes(&self, arguments: &Unresolved, results: &Unresolved) -> Parsed<SignatureAttributes> {
        Ok(SignatureAttributes { arguments: self.attr(arguments)?, results: self.attr(results)? })
    }
}

fn type_text(node: &Unresolved) -> Parsed<&'static str> {
    node.word().map_or_else(|| node.text(), Ok)
}

fn scalar(node: &Unresolved) -> Parsed<Scalar> {
    match node.word() {
        Some("index") => Ok(Scalar::Index),
        word => match word.and_then(|word| word.strip_prefix('i')?.parse().ok()) {
            Some(width) => Ok(Scalar::Integer(width)),
            None => fail(node.offset, "expected `index` or an integer type"),
        },
    }
}
