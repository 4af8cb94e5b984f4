//! The format of an op: its variables and directives, and the checks that it says all that a reader needs.

use super::grammar::{self, Node, NodeKind, Parsed, Resolver, each_item, fail};
use super::{
    Constant, DeclaredFunction, FormatError, OpFormat, OpItem, SignatureAttributes, Spelling, Step, TypeStyle, Values,
};
use crate::{Arity, AttributeKind, Formula, OpDef, Part, Scalar, TypeSpec, ValueDef};

/// Reads an op's format, and checks it against the declaration. An op without a format has no steps.
pub fn parse_op(def: &OpDef) -> Result<OpFormat, FormatError> {
    let Some(text) = def.format else { return Ok(OpFormat { steps: Box::default() }) };
    if [def.operands.len(), def.results.len(), def.regions.len(), def.successors.len()].iter().any(|&count| count > 32)
    {
        return fail(0, "an op with a format can have at most 32 parts of each kind");
    }
    let mut steps = grammar::parse(text, &mut Parts { def })?;
    link(def, &mut steps);
    let mut covered = Covered::default();
    each_item(&mut steps, &mut |item| covered.add(def, item));
    covered.check(def).or_else(|message| fail(text.len(), message))?;
    Ok(OpFormat { steps })
}

impl OpItem {
    /// Whether it has no text.
    pub fn is_silent(&self, def: &OpDef) -> bool {
        match *self {
            OpItem::Attribute { slot, .. } => def.attributes[slot as usize].kind == AttributeKind::Unit,
            OpItem::AttributeIs { .. } | OpItem::TypeIs(..) | OpItem::Derived(_) => true,
            OpItem::Filled { .. } | OpItem::NextIs { .. } | OpItem::TypeFrom { .. } | OpItem::Marked(_) => true,
            _ => false,
        }
    }
}

/// How each directive is called, for the message when it is called wrongly.
const USAGE: &[&str] = &[
    "attr-dict",
    "attr-dict-with-keyword",
    "operands",
    "type($values)",
    "type-list($values)",
    "result-list($values)",
    "functional-type($inputs, $results[, $argument_attributes, $result_attributes])",
    "quoted($enum)",
    "unquoted($string)",
    "joined($flags, `separator`)",
    "untyped($attribute, type)",
    "elements($attribute, $type)",
    "template($attribute, `text with ...`)",
    "derived($attribute)",
    "implicit($region)",
    "arguments($region)",
    "bindings($region, $operands)",
    "signature($type, $argument_attributes, $result_attributes, $region[, `function type`, `void type`])",
    "mixed($operands, $numbers)",
    "filled($numbers, number, $other_numbers)",
    "cases($values, $successors, $operand)",
    "case-regions(`keyword`, $numbers, $regions)",
    "tagged($operands, $sizes, $tags)",
    "next($operands[, type])",
    "next-type($operands)",
    "next-is($operands, `type name`)",
    "subscripts($operands)",
    "items($array[, type])",
    "more-arguments($region, $attributes[, $count])",
    "type-part($operand, `type name`, parameter)",
    "type-from($result, $attribute)",
    "marked(`attribute name`)",
];

struct Parts<'a> {
    def: &'a OpDef,
}

impl Resolver for Parts<'_> {
    type Item = OpItem;

    fn resolve(&mut self, node: &Node, value: Option<&Node>) -> Parsed<OpItem> {
        let item = match &node.kind {
            NodeKind::Directive(name, arguments) => self.directive(node.offset, name, arguments)?,
            _ => self.variable(node)?,
        };
        match (item, value) {
            (_, None) => Ok(item),
            (OpItem::Attribute { slot, spelling: Spelling::Plain }, Some(value)) => {
                Ok(OpItem::AttributeIs { slot, value: self.constant(slot, value)? })
            }
            (OpItem::Types(values, TypeStyle::Bare), Some(value)) if self.arity(values) == Arity::One => {
                Ok(OpItem::TypeIs(values, scalar(value)?))
            }
            _ => fail(node.offset, "only an attribute, or the type of a single value, can be followed by `=`"),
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

impl Parts<'_> {
    fn variable(&self, node: &Node) -> Parsed<OpItem> {
        let def = self.def;
        let NodeKind::Variable(name) = node.kind else { return fail(node.offset, "expected a $variable") };
        if let Some(group) = def.operands.iter().position(|group| group.name == name) {
            Ok(OpItem::Operands(Values::Operand(group as u8)))
        } else if let Some(slot) = def.attribute(name.as_bytes()) {
            Ok(OpItem::Attribute { slot: slot as u8, spelling: Spelling::Plain })
        } else if let Some(region) = def.regions.iter().position(|region| region.name == name) {
            Ok(OpItem::Region { region: region as u8, is_implicit: false })
        } else if let Some(successor) = def.successors.iter().position(|successor| successor.name == name) {
            Ok(OpItem::Successor(successor as u8))
        } else if def.results.iter().any(|group| group.name == name) {
            fail(node.offset, format!("`${name}` is a result, of which only `type(${name})` can be written"))
        } else {
            fail(node.offset, format!("`{}` has no part named `${name}`", def.name))
        }
    }

    fn directive(&self, offset: usize, name: &str, arguments: &[Node]) -> Parsed<OpItem> {
        let spelled = |slot, spelling| OpItem::Attribute { slot, spelling };
        Ok(match (name, arguments) {
            ("attr-dict", []) => OpItem::Dictionary { has_keyword: false, later: 0 },
            ("attr-dict-with-keyword", []) => OpItem::Dictionary { has_keyword: true, later: 0 },
            ("operands", []) => OpItem::Operands(self.all_operands(offset)?),
            ("type", [values]) => OpItem::Types(self.values(values)?, TypeStyle::Bare),
            ("type-list", [values]) => OpItem::Types(self.values(values)?, TypeStyle::List),
            ("result-list", [values]) => OpItem::Types(self.values(values)?, TypeStyle::Results),
            ("functional-type", [inputs, results, rest @ ..]) if matches!(rest.len(), 0 | 2) => {
                OpItem::FunctionalType {
                    inputs: self.values(inputs)?,
                    results: self.values(results)?,
                    attributes: rest.first().map(|first| self.signature_attributes(first, &rest[1])).transpose()?,
                }
            }
            ("quoted", [cases]) => spelled(self.enumeration(cases)?, Spelling::Quoted),
            ("joined", [cases, separator]) => spelled(self.enumeration(cases)?, Spelling::Joined(separator.text()?)),
            ("unquoted", [text]) => {
                spelled(self.slot(text, "a `String`", |kind| kind == AttributeKind::String)?, Spelling::Unquoted)
            }
            ("untyped", [attribute, ty]) => {
                spelled(self.attr(attribute)?, Spelling::Untyped(ty.word().map_or_else(|| ty.text(), Ok)?))
            }
            ("elements", [attribute, ty]) => spelled(self.attr(attribute)?, Spelling::Elements(self.type_slot(ty)?)),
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
            ("implicit", [node]) => {
                let region = self.region(node)?;
                if self.def.regions[region as usize].terminator.is_none() {
                    return fail(node.offset, "this region does not declare its `terminator`");
                }
                OpItem::Region { region, is_implicit: true }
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
            ("filled", [numbers, Node { kind: NodeKind::Number(value), .. }, like]) => {
                OpItem::Filled { slot: self.numbers(numbers)?, value: *value, like: self.numbers(like)? }
            }
            ("cases", [values, successors, flag]) => match (self.variable(successors)?, self.variable(flag)?) {
                (OpItem::Successor(successor), OpItem::Operands(Values::Operand(flag)))
                    if self.def.successors[successor as usize].arity == Arity::Variadic =>
                {
                    OpItem::Cases { slot: self.attr(values)?, successor, flag }
                }
                _ => return fail(successors.offset, "expected a variadic successor, then an operand"),
            },
            ("case-regions", [keyword, numbers, regions]) => {
                let region = self.region(regions)?;
                if self.def.regions[region as usize].arity != Arity::Variadic {
                    return fail(regions.offset, "expected a variadic region");
                }
                OpItem::CaseRegions { keyword: keyword.text()?, slot: self.numbers(numbers)?, region }
            }
            ("tagged", [group, sizes, tags]) => {
                OpItem::Tagged { group: self.variadic(group)?, sizes: self.numbers(sizes)?, tags: self.attr(tags)? }
            }
            ("next", [group]) => OpItem::Next { group: self.variadic(group)?, ty: None },
            ("next", [group, ty]) => OpItem::Next { group: self.variadic(group)?, ty: Some(scalar(ty)?) },
            ("next-type", [group]) => OpItem::NextType(self.variadic(group)?),
            ("next-is", [group, name]) => OpItem::NextIs { group: self.variadic(group)?, name: name.text()? },
            ("subscripts", [group]) => OpItem::Subscripts(self.variadic(group)?),
            ("items", [array]) => spelled(self.attr(array)?, Spelling::Items(None)),
            ("items", [array, ty]) => {
                spelled(self.attr(array)?, Spelling::Items(Some(ty.word().map_or_else(|| ty.text(), Ok)?)))
            }
            ("more-arguments", [region, attributes, count @ ..]) if count.len() <= 1 => {
                let number = |node| self.slot(node, "an `Int`", |kind| matches!(kind, AttributeKind::Int(_)));
                OpItem::MoreArguments {
                    region: self.region(region)?,
                    attributes: self.attr(attributes)?,
                    count: count.first().map(number).transpose()?,
                }
            }
            ("type-part", [operand, name, parameter]) => match (self.values(operand)?, parameter.word()) {
                (values @ Values::Operand(group), Some(parameter)) if self.arity(values) == Arity::One => {
                    OpItem::TypePart { group, name: name.text()?, parameter }
                }
                _ => return fail(operand.offset, "expected a single operand, a type's name and one of its parameters"),
            },
            ("type-from", [result, attribute]) => match self.values(result)? {
                values @ Values::Result(result) if self.arity(values) == Arity::One => {
                    OpItem::TypeFrom { result, slot: self.attr(attribute)? }
                }
                _ => return fail(result.offset, "expected a single result"),
            },
            ("marked", [name]) => OpItem::Marked(name.text()?),
            _ => {
                return match USAGE.iter().find(|usage| usage.split('(').next() == Some(name)) {
                    Some(usage) => fail(offset, format!("this directive is written {usage}")),
                    None => fail(offset, format!("there is no directive `{name}`; a literal goes in backquotes")),
                };
            }
        })
    }

    fn constant(&self, slot: u8, value: &Node) -> Parsed<Constant> {
        let constant = match (self.kind(slot), &value.kind, value.word()) {
            (AttributeKind::Enum(cases), _, Some(name)) | (AttributeKind::Enum(cases), &NodeKind::Text(name), _) => {
                cases.value_of(name.as_bytes()).map(Constant::Number)
            }
            (AttributeKind::Bool, _, Some(word @ ("true" | "false"))) => {
                Some(Constant::Number((word == "true").into()))
            }
            (AttributeKind::Int(_), NodeKind::Number(number), _) => Some(Constant::Number(*number)),
            (AttributeKind::Ints(_), NodeKind::EmptyList, _) => Some(Constant::EmptyList),
            (AttributeKind::String, NodeKind::Text(text), _) => Some(Constant::String(text)),
            (AttributeKind::Attr { .. } | AttributeKind::Type { .. }, NodeKind::Text(text), _) => {
                Some(Constant::Text(text))
            }
            _ => None,
        };
        let name = self.def.attributes[slot as usize].name;
        constant.map_or_else(|| fail(value.offset, format!("`${name}` cannot have this value")), Ok)
    }

    fn values(&self, node: &Node) -> Parsed<Values> {
        let group = |groups: &[ValueDef], name| groups.iter().position(|group| group.name == name).map(|i| i as u8);
        match (&node.kind, node.word()) {
            (_, Some("operands")) => Ok(Values::Operands),
            (_, Some("results")) => Ok(Values::Results),
            (&NodeKind::Variable(name), _) => {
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

    fn variadic(&self, node: &Node) -> Parsed<u8> {
        match self.variable(node)? {
            OpItem::Operands(values @ Values::Operand(group)) if self.arity(values) == Arity::Variadic => Ok(group),
            _ => fail(node.offset, "expected a variadic operand"),
        }
    }

    fn region(&self, node: &Node) -> Parsed<u8> {
        match self.variable(node)? {
            OpItem::Region { region, .. } => Ok(region),
            _ => fail(node.offset, "expected a region"),
        }
    }

    fn typed_region(&self, node: &Node) -> Parsed<u8> {
        let region = self.region(node)?;
        match self.def.regions[region as usize].arguments {
            Some(_) => Ok(region),
            None => fail(node.offset, "this region does not declare the types of its `arguments`"),
        }
    }

    fn kind(&self, slot: u8) -> AttributeKind {
        self.def.attributes[slot as usize].kind
    }

    fn slot(&self, node: &Node, what: &str, fits: impl Fn(AttributeKind) -> bool) -> Parsed<u8> {
        match self.variable(node)? {
            OpItem::Attribute { slot, .. } if fits(self.kind(slot)) => Ok(slot),
            _ => fail(node.offset, format!("expected {what}")),
        }
    }

    fn attr(&self, node: &Node) -> Parsed<u8> {
        self.slot(node, "an attribute of the kind `Attr`", |kind| matches!(kind, AttributeKind::Attr { .. }))
    }

    fn type_slot(&self, node: &Node) -> Parsed<u8> {
        self.slot(node, "an attribute that holds a type", |kind| matches!(kind, AttributeKind::Type { .. }))
    }

    fn numbers(&self, node: &Node) -> Parsed<u8> {
        self.slot(node, "an attribute of the kind `Ints`", |kind| matches!(kind, AttributeKind::Ints(_)))
    }

    fn enumeration(&self, node: &Node) -> Parsed<u8> {
        self.slot(node, "an `Enum` or `Flags` attribute", |kind| matches!(kind, AttributeKind::Enum(_)))
    }

    fn signature_attributes(&self, arguments: &Node, results: &Node) -> Parsed<SignatureAttributes> {
        Ok(SignatureAttributes { arguments: self.attr(arguments)?, results: self.attr(results)? })
    }
}

fn scalar(node: &Node) -> Parsed<Scalar> {
    match node.word() {
        Some("index") => Ok(Scalar::Index),
        word => match word.and_then(|word| word.strip_prefix('i')?.parse().ok()) {
            Some(width) => Ok(Scalar::Integer(width)),
            None => fail(node.offset, "expected `index` or an integer type"),
        },
    }
}

/// Tells the items that depend on other items about them.
fn link(def: &OpDef, steps: &mut [Step<OpItem>]) {
    let mut items = Vec::new();
    each_item(steps, &mut |item| items.push(*item));
    let mut position = 0;
    each_item(steps, &mut |item| {
        position += 1;
        match item {
            OpItem::Dictionary { later, .. } => {
                let mut covered = Covered::default();
                items[position..].iter().for_each(|item| covered.add(def, item));
                *later = covered.attributes;
            }
            OpItem::Arguments { region, bound } => {
                *bound = items.iter().find_map(|other| match *other {
                    OpItem::Bindings { region: other, group } if other == *region => Some(group),
                    _ => None,
                });
            }
            _ => {}
        }
    });
}

/// The parts of an op that some step of its format gives, as bit sets.
#[derive(Default)]
struct Covered {
    operands: u64,
    operand_types: u64,
    result_types: u64,
    attributes: u64,
    regions: u64,
    successors: u64,
    has_dictionary: bool,
}

impl Covered {
    fn add(&mut self, def: &OpDef, item: &OpItem) {
        let pair = |slots: SignatureAttributes| 1 << slots.arguments | 1 << slots.results;
        match *item {
            OpItem::Operands(Values::Operand(group)) | OpItem::Bindings { group, .. } | OpItem::Next { group, .. } => {
                self.operands |= 1 << group;
            }
            OpItem::Operands(_) => self.operands = !0,
            OpItem::Types(values, _) | OpItem::TypeIs(values, _) => self.add_types(values),
            OpItem::FunctionalType { inputs, results, attributes } => {
                self.add_types(inputs);
                self.add_types(results);
                self.attributes |= attributes.map_or(0, pair);
            }
            OpItem::Attribute { slot, .. } | OpItem::AttributeIs { slot, .. } | OpItem::Filled { slot, .. } => {
                self.attributes |= 1 << slot;
            }
            OpItem::Dictionary { .. } => self.has_dictionary = true,
            OpItem::Derived(position) => {
                if let Part::Attribute(slot) = def.derivations[position as usize].target {
                    self.attributes |= 1 << slot;
                }
            }
            OpItem::Region { region, .. } => self.regions |= 1 << region,
            OpItem::Successor(successor) => self.add_successor(def, successor),
            OpItem::Signature { slot, attributes, .. } => self.attributes |= 1 << slot | pair(attributes),
            OpItem::Mixed { group, slot, .. } => {
                self.operands |= 1 << group;
                self.attributes |= 1 << slot;
            }
            OpItem::Cases { slot, successor, .. } => {
                self.attributes |= 1 << slot;
                self.add_successor(def, successor);
            }
            OpItem::CaseRegions { slot, region, .. } => {
                self.attributes |= 1 << slot;
                self.regions |= 1 << region;
            }
            OpItem::Tagged { group, sizes, tags } => {
                self.operands |= 1 << group;
                self.operand_types |= 1 << group;
                self.attributes |= 1 << sizes | 1 << tags;
            }
            OpItem::NextType(group) | OpItem::Subscripts(group) => self.operand_types |= 1 << group,
            OpItem::MoreArguments { attributes, count, .. } => {
                self.attributes |= 1 << attributes | count.map_or(0, |slot| 1 << slot);
            }
            OpItem::TypePart { group, .. } => self.operand_types |= 1 << group,
            OpItem::TypeFrom { result, .. } => self.result_types |= 1 << result,
            OpItem::Arguments { .. } | OpItem::NextIs { .. } | OpItem::Marked(_) => {}
        }
    }

    fn add_types(&mut self, values: Values) {
        match values {
            Values::Operand(group) => self.operand_types |= 1 << group,
            Values::Result(group) => self.result_types |= 1 << group,
            Values::Operands => self.operand_types = !0,
            Values::Results => self.result_types = !0,
        }
    }

    fn add_successor(&mut self, def: &OpDef, position: u8) {
        let successor = &def.successors[position as usize];
        let group = successor.operands.map_or(0, |group| 1 << group);
        self.successors |= 1 << position;
        self.operands |= group;
        self.operand_types |= group;
        self.attributes |= successor.sizes.map_or(0, |slot| 1 << slot);
    }

    fn check(mut self, def: &OpDef) -> Result<(), String> {
        let first_gap = |bits: u64| bits.trailing_ones() as usize;
        let lacks_attribute = |&(slot, _): &(usize, _)| !self.has_dictionary && self.attributes >> slot & 1 == 0;
        let required = def.attributes.iter().enumerate().filter(|(_, attribute)| !attribute.optional);
        let missing = (def.operands.get(first_gap(self.operands)).map(|group| ("operand", group.name)))
            .or(def.regions.get(first_gap(self.regions)).map(|region| ("region", region.name)))
            .or(def.successors.get(first_gap(self.successors)).map(|successor| ("successor", successor.name)))
            .or(required.clone().find(lacks_attribute).map(|(_, attribute)| ("attribute", attribute.name)));
        if let Some((what, name)) = missing {
            return Err(format!("the format lacks the {what} `${name}`"));
        }
        while self.infer(def) {}
        match def.operands.get(first_gap(self.operand_types)).or(def.results.get(first_gap(self.result_types))) {
            Some(ValueDef { name, .. }) => {
                Err(format!("the type of `${name}` cannot be inferred; write `type(${name})`"))
            }
            None => Ok(()),
        }
    }

    /// Adds the types that follow from the known ones, and says whether there were any.
    fn infer(&mut self, def: &OpDef) -> bool {
        let before = (self.operand_types, self.result_types);
        let operands = def.operands.iter().zip((0..).map(Part::OperandType));
        for (group, part) in operands.chain(def.results.iter().zip((0..).map(Part::ResultType))) {
            // Only a list says how many results there are.
            let is_counted = group.arity == Arity::One || matches!(part, Part::OperandType(_));
            match group.ty {
                TypeSpec::SameAs(other) if self.knows(other) && is_counted => self.learn(part),
                TypeSpec::SameAs(other) if self.knows(part) && group.arity == Arity::One => self.learn(other),
                TypeSpec::Computed(formula) if self.can_evaluate(formula) && is_counted => self.learn(part),
                TypeSpec::Listed(formula) if self.can_evaluate(formula) => self.learn(part),
                _ => {}
            }
        }
        before != (self.operand_types, self.result_types)
    }

    fn can_evaluate(&self, formula: Formula) -> bool {
        formula.inputs.iter().all(|&part| self.knows(part))
    }

    fn knows(&self, part: Part) -> bool {
        match part {
            Part::OperandType(group) => self.operand_types >> group & 1 != 0,
            Part::ResultType(group) => self.result_types >> group & 1 != 0,
            Part::Attribute(_) => true,
            Part::OperandPointee(_) | Part::ResultPointee(_) => false,
        }
    }

    fn learn(&mut self, part: Part) {
        match part {
            Part::OperandType(group) => self.operand_types |= 1 << group,
            Part::ResultType(group) => self.result_types |= 1 << group,
            _ => {}
        }
    }
}
