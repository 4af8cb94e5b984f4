//! Ops and their parts.

use crate::draft::{Draft, Gap, Section};
use crate::format::{self, Element};
use crate::ods::{Def, Init, is_mlirs};
use crate::op_format::FormatSpeller;
use crate::parts::{OdsOp, OdsPart, PartSort};
use crate::{text, traits};

/// After so many faults, an op is not declared. Before that it loses its format, and then its constraints.
const MAX_SETBACKS: usize = 3;

impl<'a> Draft<'a> {
    pub fn add_ops(&mut self) {
        let mut ops: Vec<Def> = self.ods.instances("Op").filter(|op| op.dialect() == self.dialect).collect();
        ops.sort_by_key(|op| op.mlir_name());
        for record in ops {
            match self.declaration(record) {
                Ok((definition, gaps)) => self.add(Section::Ops, record.name(), definition, gaps),
                Err(reason) => {
                    let comment =
                        format!("`{}` is not declared, so no rule can name it: {reason}.", record.mlir_name());
                    self.add(Section::Ops, record.name(), String::new(), vec![(Gap::Op, comment)]);
                }
            }
        }
    }

    pub fn is_declared(&self, op: Def) -> bool {
        self.setbacks(Section::Ops, op.name()).len() < MAX_SETBACKS
    }

    /// The operands, attributes and properties of any op, in ODS's order.
    pub fn arguments(&mut self, record: Def<'a>) -> Result<Vec<OdsPart<'a>>, String> {
        self.parts(record.init("arguments"), PartSort::Operand, "operand")
    }

    fn parts(&mut self, list: Init<'a>, sort: PartSort, noun: &str) -> Result<Vec<OdsPart<'a>>, String> {
        let (mut parts, count) = (Vec::new(), list.arguments().count());
        for (position, (written, name)) in list.arguments().enumerate() {
            let written = written.def().ok_or("one of its parts is not a constraint")?;
            let whole = written.def("constraint").filter(|_| written.is("OpVariable")).unwrap_or(written);
            let unnamed = if count == 1 { noun.to_owned() } else { format!("{noun}{position}") };
            let name = name.filter(|name| !name.is_empty()).map_or(unnamed, str::to_owned);
            let sort = [("Attr", PartSort::Attribute), ("Property", PartSort::Property)]
                .iter()
                .find(|it| whole.is(it.0))
                .map_or(sort, |it| it.1);
            let arity = match () {
                _ if ["Variadic", "VariadicRegion", "VariadicSuccessor"].iter().any(|class| whole.is(class)) => {
                    "Variadic"
                }
                _ if whole.is("Optional") => "Optional",
                _ => "",
            };
            let inner = |def: &Def<'a>| def.def("baseType").filter(|_| def.is("Variadic") || def.is("Optional"));
            let constraint = std::iter::successors(Some(whole), inner).take(3).last().unwrap_or(whole);
            let attribute = (sort == PartSort::Attribute).then(|| self.attribute(whole));
            let effects = written.defs("decorators").filter(|effect| effect.is("MemoryEffect")).collect();
            parts.push(OdsPart { sort, name, arity, constraint, effects, attribute, source: None, passes: None });
        }
        Ok(parts)
    }

    fn declaration(&mut self, record: Def<'a>) -> Result<(String, Vec<(Gap, String)>), String> {
        let setbacks = self.setbacks(Section::Ops, record.name());
        if let Some(reason) = setbacks.get(MAX_SETBACKS - 1) {
            return Err(reason.clone());
        } else if !record.text("opName").split('.').all(|word| !word.is_empty() && text::is_word(&format!("_{word}"))) {
            return Err("its name has a character that a name in a rule file cannot have".to_owned());
        }
        let mut parts = self.arguments(record)?;
        for (field, sort, noun) in [
            ("results", PartSort::Result, "result"),
            ("regions", PartSort::Region, "body"),
            ("successors", PartSort::Successor, "destination"),
        ] {
            parts.extend(self.parts(record.init(field), sort, noun)?);
        }
        let (traits, gaps, unchecked) = (traits::flattened(record), Vec::new(), Vec::new());
        let mut op = OdsOp { record, parts, traits, gaps, unchecked, terminator: None, requirement: None };
        if op.has("AttrSizedResultSegments") {
            return Err("a declaration cannot share results out by `resultSegmentSizes`".to_owned());
        }
        let mut elements = format::parse(record.text("assemblyFormat")).unwrap_or_default();
        pair_successors(&mut op, &mut elements)?;
        let implied = op.trait_arguments("SingleBlockImplicitTerminator").unwrap_or_default();
        op.terminator = implied.first().and_then(|class| self.op_of_class(class));

        let is_plain = setbacks.len() > 1;
        let (mut traits, methods) = if is_plain { Default::default() } else { self.effects(&mut op) };
        traits.extend(op.structural_traits().into_iter().filter(|it| !is_plain || it != "Constant"));
        match setbacks.get(1) {
            Some(reason) => op.gaps.push((Gap::Constraint, format!("Its types and effects are left open: {reason}."))),
            None => self.infer_types(&mut op, &elements),
        }
        let mut fields = Vec::from_iter(crate::draft::summary(record));
        fields.extend(self.part_lists(&mut op, is_plain));
        let parents = op.trait_arguments("HasParent").unwrap_or_default();
        let parents: Option<Vec<String>> = parents.iter().map(|class| self.op_of_class(class)).collect();
        fields.extend(
            parents.filter(|it| !it.is_empty() && !is_plain).map(|it| ("parents", format!("[{}]", text::list(&it)))),
        );
        let format = match setbacks.first() {
            _ if record.flag("hasCustomAssemblyFormat") => Err("its parser is C++".to_owned()),
            _ if record.text("assemblyFormat").is_empty() => Ok(None),
            Some(reason) => Err(reason.clone()),
            None => self.op_format(&op, &elements, !implied.is_empty()).map(Some),
        };
        match format {
            Ok(format) => fields.extend(format.map(|format| ("format", format))),
            Err(reason) => op.gaps.insert(0, (Gap::Format, format!("No custom form: {reason}."))),
        }
        fields.extend(methods);
        traits::note_cpp(&mut op);
        self.ops.insert(record.name());
        let body = text::body_with(&fields, op.requirement.as_deref());
        Ok((format!("def {} : Op<[{}]>{body}", record.mlir_name(), traits.join(", ")), op.gaps))
    }

    /// The fields `operands`, `results` and so on.
    fn part_lists(&mut self, op: &mut OdsOp<'a>, is_plain: bool) -> Vec<(&'static str, String)> {
        let lists =
            [("operands", PartSort::Operand), ("results", PartSort::Result), ("attributes", PartSort::Attribute)];
        let (mut fields, mut inexact) = (Vec::new(), Vec::new());
        for (field, sort) in
            lists.into_iter().chain([("regions", PartSort::Region), ("successors", PartSort::Successor)])
        {
            let mut entries = Vec::new();
            for part in op.parts.iter().filter(|part| part.sort == sort) {
                let (entry, is_exact) = self.entry(op, part, is_plain);
                inexact.extend((!is_exact).then(|| format!("`${}`", part.name)));
                entries.push(entry);
            }
            let direction = if sort == PartSort::Result { "outs" } else { "ins" };
            fields.extend((!entries.is_empty()).then(|| (field, format!("({direction} {})", text::list(&entries)))));
        }
        if !inexact.is_empty() {
            op.gaps.push((Gap::Constraint, format!("ODS asks more of {}, in C++.", inexact.join(", "))));
        }
        fields
    }

    /// A part's declaration, and whether that asks as much of it as ODS does.
    fn entry(&mut self, op: &OdsOp<'a>, part: &OdsPart<'a>, is_plain: bool) -> (String, bool) {
        let OdsPart { name, constraint, .. } = part;
        let (mut arity, mut is_exact) = (part.arity, true);
        // A constraint that can build its type allows no other. Its pattern says as much, unless the type has parameters.
        let builder = Some(constraint.text("builderCall")).filter(|code| code.contains("::get("));
        let built = builder.and_then(|code| self.type_code(code, "")).unwrap_or_default();
        let kind = match (&part.attribute, part.sort, &part.source) {
            (Some(attribute), ..) if is_plain => return (format!("Optional<Attr>:${name}"), attribute.is_exact),
            (Some(attribute), ..) => return (attribute.declaration(name), attribute.is_exact),
            (_, PartSort::Successor, _) => {
                part.passes.as_ref().map_or("Block".to_owned(), |values| format!("Block<${values}>"))
            }
            (_, PartSort::Region, _) => {
                let is_filled = constraint.is("SizedRegion") || constraint.is("MinSizedRegion");
                arity = if arity.is_empty() && !is_filled { "Optional" } else { arity };
                op.terminator.as_ref().map_or("Region".to_owned(), |op| format!("Region<terminator = {op}>"))
            }
            _ if is_plain => "Type".to_owned(),
            (_, _, Some((_, formula))) => formula.clone(),
            _ if !built.is_empty() => built,
            _ => {
                // Of the parts that share a type, only this one can carry a constraint.
                let sharers =
                    op.parts.iter().filter(|other| other.source.is_some() && op.type_root(&other.name) == name);
                let constraints: Vec<Def> = [*constraint].into_iter().chain(sharers.map(|it| it.constraint)).collect();
                let patterns: Vec<_> = constraints.iter().map(|&it| (self.pattern(it), it)).collect();
                let (pattern, constraint) = patterns.iter().find(|it| !it.0.is_any()).unwrap_or(&patterns[0]);
                is_exact = patterns.iter().all(|other| other.0.is_exact && (other.0.is_any() || other.0 == *pattern));
                self.written(pattern, Some(*constraint), &format!("{}_{name}", op.record.text("opName")))
            }
        };
        let kind = if arity.is_empty() && is_choice(&kind) { format!("({kind})") } else { kind };
        (if arity.is_empty() { format!("{kind}:${name}") } else { format!("{arity}<{kind}>:${name}") }, is_exact)
    }

    fn op_format(
        &mut self,
        op: &OdsOp<'a>,
        elements: &[Element],
        has_implied_terminator: bool,
    ) -> Result<String, String> {
        format::parse(op.record.text("assemblyFormat"))?;
        if has_implied_terminator && op.terminator.is_none() {
            return Err("the terminator that it leaves out is not declared".to_owned());
        } else if op
            .record
            .init("arguments")
            .arguments()
            .any(|it| it.0.def().is_some_and(|it| it.is("VariadicOfVariadic")))
        {
            return Err("it has a list of lists".to_owned());
        } else if let Some(part) = op.parts.iter().find(|part| part.sort == PartSort::Property) {
            return Err(format!("its property `{}` is C++", part.name));
        }
        // ODS strips the name from the type of a single value that can only be one that it declares.
        let mut stripped = Vec::new();
        for part in op.parts.iter().filter(|it| it.is_single() && it.is_value()) {
            let class = [part.constraint.text("cppType"), part.constraint.text("cppClassName")];
            let mut own = class.iter().filter(|class| !is_mlirs(class));
            let term = own.find_map(|class| self.term_of_class("TypeDef", class)).and_then(|it| self.term(it));
            stripped.extend(term.and_then(|it| it.parameters).is_some_and(|it| !it.is_empty()).then_some(&*part.name));
        }
        let speller = FormatSpeller { op, elements, stripped };
        Ok(text::format(&self.translated(elements, &mut |is_inner, element| speller.spell(element, is_inner, false))?))
    }
}

/// Whether a pattern has a `|` outside all its brackets.
fn is_choice(pattern: &str) -> bool {
    let depths = pattern.chars().scan(0, |depth, character| {
        *depth += i32::from(character == '<') - i32::from(character == '>');
        Some((character, *depth))
    });
    depths.into_iter().any(|place| place == ('|', 0))
}

/// Which operands a successor is passed is C++. But a format that writes them in brackets after it says the same.
fn pair_successors(op: &mut OdsOp, elements: &mut Vec<Element>) -> Result<(), String> {
    if !op.has("BranchOpInterface") {
        return Ok(());
    }
    for successor in op.parts.iter_mut().filter(|part| part.sort == PartSort::Successor) {
        let at = elements.iter().position(|element| *element == Element::Variable(successor.name.clone()));
        let values = at.and_then(|at| match elements.get(at + 1)? {
            Element::Optional(then, _) => {
                let Some(Element::Anchor(anchor)) = then.get(1) else { return None };
                let Element::Variable(name) = &**anchor else { return None };
                let usual = format::parse(&format!("(`(` ${name}^ `:` type(${name}) `)`)?")).ok()?;
                (usual[0] == elements[at + 1]).then(|| (at + 1, name.clone()))
            }
            _ => None,
        });
        let (group, name) = values.ok_or("which operands it passes to its successors is C++")?;
        elements.remove(group);
        successor.passes = Some(name);
    }
    Ok(())
}
