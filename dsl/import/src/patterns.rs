//! DRR's patterns. One that calls C++ anywhere is left out whole.

use std::collections::BTreeMap;

use crate::draft::{Draft, Gap, Section};
use crate::ods::{Def, Init, MAX_DEPTH};
use crate::parts::{OdsPart, PartSort};
use crate::text;

/// Stands on each side of a name until it is known whether the name is used.
const MARK: char = '\0';

type Translated = Result<String, String>;

/// One pattern as it is translated.
#[derive(Default)]
struct Translation<'a> {
    /// How to read each bound name as a value or an attribute.
    bound: BTreeMap<&'a str, String>,
    /// The names that may be bound but not read, and why.
    unreadable: BTreeMap<&'a str, String>,
    /// How often each name is written.
    counts: BTreeMap<&'a str, usize>,
}

impl<'a> Translation<'a> {
    /// Binds a name after the pattern that it names, unless nothing turns out to use it.
    fn bind(&mut self, name: Option<&'a str>, read: impl FnOnce(&str) -> String) -> String {
        let Some(name) = name.filter(|name| *name != "_") else { return String::new() };
        self.bound.entry(name).or_insert_with(|| read(name));
        *self.counts.entry(name).or_default() += 1;
        format!("{MARK}{name}{MARK}")
    }

    fn read(&mut self, name: Option<&'a str>) -> Translated {
        let name = name.ok_or("it has an argument without a name")?;
        if let Some(reason) = self.unreadable.get(name) {
            return Err(reason.clone());
        }
        *self.counts.entry(name).or_default() += 1;
        self.bound
            .get(name)
            .cloned()
            .ok_or_else(|| format!("it uses `${name}`, which is no plain name from its source"))
    }

    /// `_:$x` is written `$x`.
    fn finished(&self, marked: &str) -> String {
        let pieces = marked.split(MARK).enumerate().map(|(i, piece)| match i % 2 {
            0 => piece.to_owned(),
            _ if self.counts.get(piece) > Some(&1) => format!(":${piece}"),
            _ => String::new(),
        });
        pieces.collect::<String>().replace(" _:$", " $").replace("[_:$", "[$")
    }
}

/// DRR tries first the pattern with the most ops.
fn benefit(pattern: Def) -> i64 {
    fn ops(dag: Init, depth: usize) -> i64 {
        let inner = dag.arguments().filter(|_| depth > 0).map(|argument| ops(argument.0, depth - 1));
        i64::from(dag.operator().is_some_and(|operator| operator.is("Op"))) + inner.sum::<i64>()
    }
    let added = pattern.init("benefitDelta").arguments().find_map(|argument| argument.0.number());
    ops(pattern.init("sourcePattern"), MAX_DEPTH).saturating_add(added.unwrap_or(0))
}

fn describe(record: Def) -> String {
    match record.name() {
        _ if record.is_anonymous() => "it calls C++".to_owned(),
        "either" => "it matches in either order, which only a commutative op does here".to_owned(),
        name => format!("`{name}` is C++"),
    }
}

impl<'a> Draft<'a> {
    pub fn add_patterns(&mut self) {
        let mut patterns: Vec<Def> = self.ods.instances("Pattern").collect();
        patterns.sort_by_key(|pattern| {
            (std::cmp::Reverse(benefit(*pattern)), pattern.name().len() * usize::from(pattern.is_anonymous()))
        });
        let first = self.pieces.len();
        for pattern in patterns {
            let root = pattern.init("sourcePattern").operator().map_or(String::new(), Def::mlir_name);
            let wanted = if pattern.is_anonymous() { format!("rewrite_{root}") } else { pattern.name().to_owned() };
            let said = match self.setbacks(Section::Patterns, pattern.name()) {
                [] => self.rule(pattern),
                [reason, ..] => Err(reason.clone()),
            };
            let (definition, gaps) = match said {
                Ok(rule) => (format!("def {} : {rule};\n", self.fresh(&wanted)), Vec::new()),
                Err(reason) if pattern.is_anonymous() => {
                    (String::new(), vec![(Gap::Pattern, format!("A pattern on `{root}` is left out: {reason}."))])
                }
                Err(reason) => (String::new(), vec![(Gap::Pattern, format!("`{wanted}` is left out: {reason}."))]),
            };
            self.add(Section::Patterns, pattern.name(), definition, gaps);
        }
        if self.pieces[first..].iter().any(|piece| piece.section == Section::Patterns && !piece.definition.is_empty()) {
            let (name, flag) = (self.fresh(&format!("{}_patterns", self.dialect)), self.dialect.replace('_', "-"));
            self.pass = format!(
                "// The rules are in the order in which DRR tries them.\n\
                 def {name} : Pass<\"{flag}-patterns\"> {{ let ordered = true; }}\nlet pass = {name};\n\n"
            );
        }
    }

    fn rule(&mut self, pattern: Def<'a>) -> Translated {
        if pattern.list("supplementalPatterns").next().is_some() {
            return Err("it has supplemental patterns".to_owned());
        }
        let (rule, source) = (&mut Translation::default(), pattern.init("sourcePattern"));
        let matched = self.source(source, rule, MAX_DEPTH)?;
        let conditions = pattern.list("constraints").map(|constraint| self.condition(constraint, rule));
        let conditions = conditions.collect::<Result<Vec<_>, _>>()?.join(" && ");
        let built = pattern.list("resultPatterns").map(|result| self.result(result, None, rule, MAX_DEPTH));
        let built = built.collect::<Result<Vec<_>, _>>()?;
        let replacement = match (&built[..], source.operator().map_or(0, |op| op.init("results").arguments().count())) {
            ([only], _) => only.clone(),
            (_, results) if results == built.len() => format!("[{}]", built.join(", ")),
            _ => return Err("it builds ops beside its replacement".to_owned()),
        };
        let matched = rule.finished(&matched) + if conditions.is_empty() { "" } else { " where " } + &conditions;
        let space = if matched.len() + replacement.len() > 80 { "\n" } else { " " };
        Ok(format!("Pat<{matched},{space}{replacement}>"))
    }

    /// An op's name and its arguments. A built-in op's file is then included.
    fn known_op(&mut self, op: Def<'a>) -> Result<(String, Vec<OdsPart<'a>>), String> {
        if !op.is("Op") {
            return Err(describe(op));
        }
        let name = op.mlir_name();
        let is_known = match op.dialect() == self.dialect {
            true => self.ops.contains(op.name()),
            false => self.builtin(|definition| definition.base == "Op" && *definition.name == name).is_some(),
        };
        // Another dialect's enums need no declaration here.
        let (pieces, enums) = (self.pieces.len(), self.enums.clone());
        let parts = self.arguments(op);
        self.pieces.truncate(pieces);
        self.enums = enums;
        if is_known { Ok((name, parts?)) } else { Err(format!("`{name}` is not declared")) }
    }

    fn source(&mut self, dag: Init<'a>, rule: &mut Translation<'a>, depth: usize) -> Translated {
        let op = dag.operator().filter(|_| depth > 0).ok_or("its source is not an op")?;
        let (name, parts) = self.known_op(op)?;
        whole_op(dag)?;
        let binder = rule.bind(dag.binder(), |name| format!("${name}.results[0]"));
        let results: Vec<_> = op.init("results").arguments().filter_map(|result| result.0.def()).collect();
        let is_open = |result: Def| {
            let constraint = result.def("constraint").unwrap_or(result);
            constraint.is("Variadic") || constraint.is("Optional")
        };
        if !binder.is_empty() && !matches!(results[..], [only] if !is_open(only)) {
            rule.bound.remove(dag.binder().unwrap_or_default());
        }
        let (mut operands, mut attributes) = (Vec::new(), Vec::new());
        for ((argument, bound), part) in dag.arguments().zip(&parts) {
            let pattern = match (&part.attribute, argument.def(), argument.operator()) {
                _ if argument.is_unset() => "_".to_owned(),
                (None, _, Some(inner)) if inner.name() == "variadic" => {
                    let items = argument.arguments().map(|(item, name)| self.operand(item, name, rule, depth));
                    let items = items.collect::<Result<Vec<_>, _>>()?.join(", ");
                    format!("[{items}]") + &rule.bind(argument.binder(), |name| format!("${name}"))
                }
                (None, Some(constraint), _) if constraint.name() == part.constraint.name() => "_".to_owned(),
                (None, ..) if part.sort == PartSort::Operand && part.is_single() => {
                    self.operand(argument, None, rule, depth)?
                }
                (Some(_), Some(constraint), _) if constraint.name() == part.constraint.name() => "_".to_owned(),
                (Some(_), Some(constraint), _) => constant(part, constraint)?,
                (_, _, inner) => return Err(inner.map_or(format!("it tests `{}` in C++", part.name), describe)),
            };
            let default = unstored_default(part);
            let pattern = pattern
                + &rule.bind(bound, |name| match &default {
                    Ok(Some(default)) => format!("${name} ?? {default}"),
                    _ => format!("${name}"),
                });
            if let (Some(name), Err(reason)) = (bound, default) {
                rule.unreadable.insert(name, reason);
            }
            match part.sort {
                PartSort::Operand => operands.push(pattern),
                _ if pattern == "_" => {}
                _ => attributes.push(format!("{} = {pattern}", part.name)),
            }
        }
        let has_all = operands.len() == parts.iter().filter(|part| part.sort == PartSort::Operand).count();
        let arguments = operands.into_iter().chain(attributes).chain((!has_all).then(|| "...".to_owned()));
        Ok(format!("({name}{binder} {})", arguments.collect::<Vec<_>>().join(", ")).replace(" )", ")"))
    }

    fn operand(
        &mut self,
        argument: Init<'a>,
        name: Option<&'a str>,
        rule: &mut Translation<'a>,
        depth: usize,
    ) -> Translated {
        let pattern = match argument.def() {
            _ if argument.is_unset() => "_".to_owned(),
            Some(constraint) => format!("({})", self.exact_type(constraint)?),
            None => self.source(argument, rule, depth - 1)?,
        };
        let is_word = text::is_word(pattern.trim_matches(['(', ')']));
        let pattern = if is_word { pattern.trim_matches(['(', ')']).to_owned() } else { pattern };
        Ok(pattern + &rule.bind(name, |name| format!("${name}")))
    }

    /// A rule must not apply to more than the pattern does, so here the constraint has to be known exactly.
    fn exact_type(&mut self, constraint: Def<'a>) -> Translated {
        let pattern = self.pattern(constraint);
        match constraint.is("TypeConstraint") && pattern.is_exact {
            true if pattern.is_any() => Ok("_".to_owned()),
            true => Ok(self.written(&pattern, Some(constraint), "matched")),
            false => Err(describe(constraint)),
        }
    }

    fn condition(&mut self, dag: Init<'a>, rule: &mut Translation<'a>) -> Translated {
        let constraint = dag.operator().ok_or("one of its constraints is not a dag")?;
        let names: Vec<Option<&str>> =
            dag.binder().map(Some).into_iter().chain(dag.arguments().map(|it| it.1)).collect();
        match (constraint.name(), &names[..]) {
            ("HasNoUseOf", &[name]) => Ok(format!("{}.use_count == 0", rule.read(name)?)),
            ("HasOneUse", &[name])
                if constraint.def("predicate").is_some_and(|it| it.text("predExpr").contains("hasOneUse()")) =>
            {
                Ok(format!("{}.use_count == 1", rule.read(name)?))
            }
            (_, &[name]) => Ok(format!("{1}.type is {0}", self.exact_type(constraint)?, rule.read(name)?)),
            _ => Err(describe(constraint)),
        }
    }

    fn result(&mut self, dag: Init<'a>, name: Option<&'a str>, rule: &mut Translation<'a>, depth: usize) -> Translated {
        if dag.is_unset() {
            return rule.read(name);
        }
        let op = dag.operator().filter(|_| depth > 0).ok_or("it builds a value in C++")?;
        let mut values = |draft: &mut Self| {
            let items = dag.arguments().map(|(item, name)| draft.result(item, name, rule, depth - 1));
            items.collect::<Result<Vec<_>, _>>().map(|items| items.join(", "))
        };
        match op.name() {
            "replaceWithValue" => return values(self),
            "variadic" => return Ok(format!("[{}]", values(self)?)),
            _ => {}
        }
        let (op_name, parts) = self.known_op(op)?;
        whole_op(dag)?;
        let (mut parts, mut operands, mut attributes, mut types) =
            (parts.iter(), Vec::new(), Vec::new(), String::new());
        for (argument, name) in dag.arguments() {
            match argument.operator().map(Def::name) {
                Some("location") => return Err("it gives an op a location of its own".to_owned()),
                Some("returnType") => {
                    let like = argument.arguments().map(|(ty, name)| match ty.is_unset() {
                        true => Ok(rule.read(name)? + ".type"),
                        false => Err("it makes a type in C++".to_owned()),
                    });
                    types = format!(" -> {}", like.collect::<Result<Vec<_>, String>>()?.join(", "));
                }
                _ => match (parts.next().ok_or("it gives an op too many arguments")?, argument.def()) {
                    (part, _) if part.sort == PartSort::Operand => {
                        operands.push(self.result(argument, name, rule, depth - 1)?)
                    }
                    (part, Some(value)) => attributes.push(format!("{} = {}", part.name, constant(part, value)?)),
                    (part, None) => {
                        attributes.push(format!("{} = {}", part.name, self.result(argument, name, rule, depth - 1)?))
                    }
                },
            }
        }
        Ok(format!("({op_name} {}{types})", [operands, attributes].concat().join(", ")).replace(" )", ")"))
    }
}

/// `(op:$x__1 ...)` stands for one of the op's results.
fn whole_op(dag: Init) -> Result<(), String> {
    match dag.binder().and_then(|name| name.rsplit_once("__")) {
        Some((_, position)) if position.parse::<u32>().is_ok() => Err("it picks one of several results".to_owned()),
        _ => Ok(()),
    }
}

/// What DRR binds for an absent attribute, where a rule would see something else.
fn unstored_default(part: &OdsPart) -> Result<Option<String>, String> {
    let code = part.constraint.text("defaultValue");
    let Some(attribute) = part.attribute.as_ref().filter(|it| it.default.is_none() && !code.is_empty()) else {
        return Ok(None);
    };
    match attribute.value(code) {
        _ if attribute.kind == "Unit" => Ok(None),
        Some(value) if value == "false" || value == "[]" => Ok(None),
        // An absent list reads as an empty one.
        Some(value) if !value.starts_with('[') => Ok(Some(value)),
        _ => Err(format!("it reads `{}`, whose default is C++", part.name)),
    }
}

/// The value of a `ConstantAttr` or of an enum's case.
fn constant(part: &OdsPart, record: Def) -> Translated {
    let code = if record.is("ConstantAttr") { record.text("value") } else { record.text("symbol") };
    // An attribute with a default that MLIR does not store may be absent and still have that value.
    let attribute =
        part.attribute.as_ref().filter(|it| it.default.is_some() || part.constraint.text("defaultValue").is_empty());
    attribute.and_then(|attribute| attribute.value(code)).ok_or_else(|| describe(record))
}
