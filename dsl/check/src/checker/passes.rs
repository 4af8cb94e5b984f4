//! Passes, their options and their type converters.

use std::cmp::Reverse;

use super::names::Named;
use super::terms::parameter_kind;
use super::{Checker, leak, leak_str};
use crate::candidate::Candidate;
use crate::interface::Depth;
use crate::record::{Link, Record};
use patternc_schema::diagnostic::Code;
use patternc_schema::outline;
use patternc_schema::plan::{Node, Test, plan};
use patternc_schema::{CandidateDef, ConverterDef, OpenRule, OptionDef, ParameterKind, PassDef, PassKind};
use patternc_syntax::ast::{self, ExprKind};
use rustc_hash::FxHashSet;

#[derive(Default)]
pub(super) struct Passes {
    pub defs: Vec<PassDef>,
    pub plans: Vec<Node>,
    pub candidates: Vec<CandidateDef>,
    pub outlines: Vec<outline::Pass>,
    /// Each pass's candidates, with their tests.
    pub tests: Vec<Vec<(u32, Vec<Test>)>>,
    /// Each pass's candidates, for the interface.
    pub checked: Vec<Vec<Candidate>>,
}

impl<'a> Checker<'a> {
    pub(super) fn option_def(&mut self, record: &Record) -> OptionDef {
        let (kind, default) = match (parameter_kind(&record.arguments[0]), &record.arguments[1].kind) {
            (Some(kind @ ParameterKind::Int), ExprKind::Int(number)) => (kind, number.to_string()),
            (Some(kind @ ParameterKind::Bool), ExprKind::Bool(truth)) => (kind, truth.to_string()),
            (Some(kind @ ParameterKind::String), ExprKind::String(text)) => {
                (kind, String::from_utf8_lossy(text).into_owned())
            }
            _ => {
                self.error(
                    Code::Declaration,
                    record.span,
                    "an option is an `int`, `bool` or `string`, with a default of that type",
                );
                (ParameterKind::String, String::new())
            }
        };
        for (field, fitting, name) in [
            ("values", ParameterKind::String, "a `string`"),
            ("least", ParameterKind::Int, "an `int`"),
            ("most", ParameterKind::Int, "an `int`"),
        ] {
            if let Some(given) = record.field(field).filter(|_| kind != fitting) {
                self.error(Code::Declaration, given.span, format!("only {name} option has `{field}`"));
            }
        }
        let mut values = Vec::new();
        for value in self.literal_list(record.field("values")) {
            match &value.kind {
                ExprKind::String(text) => values.push(leak_str(&String::from_utf8_lossy(text))),
                _ => _ = self.error(Code::TypeMismatch, value.span, "expected a string that is written out"),
            }
        }
        OptionDef {
            flag: leak_str(&record.name().replace('_', "-")),
            summary: self.summary(record),
            kind,
            default: leak_str(&default),
            values: leak(values),
            least: record.field("least").map_or(i64::MIN, |bound| self.literal_int(bound)),
            most: record.field("most").map_or(i64::MAX, |bound| self.literal_int(bound)),
        }
    }

    pub(super) fn define_passes(&mut self, rules: Vec<&Record>, depth: Depth) -> Passes {
        let records = self.passes.clone();
        let mut members: Vec<Vec<&Record>> = vec![Vec::new(); records.len()];
        for (pass, record) in records.iter().enumerate() {
            for name in self.literal_list(record.field("rules")) {
                let is_named = |rule: &&&Record| {
                    Some(rule.name()) == name.name() && self.files.visibility.sees(name.span.file, rule.span.file)
                };
                match rules.iter().rfind(is_named) {
                    Some(rule) => members[pass].push(rule),
                    None => self.unknown(
                        "rule",
                        name.name().unwrap_or_default(),
                        name.span,
                        None,
                        rules.iter().map(|rule| rule.name()).collect(),
                    ),
                }
            }
        }
        let mut unlisted = Vec::new();
        for &rule in rules.iter().filter(|rule| rule.arguments.len() == if rule.base == "Pat" { 2 } else { 1 }) {
            if let Link::Rule(passes) = &rule.link {
                self.imported_passes(passes).into_iter().for_each(|pass| members[pass].push(rule));
                continue;
            }
            match rule.field("pass").map(|pass| self.resolve_pass(pass)) {
                Some(Some(pass)) if !matches!(records[pass as usize].base, "Pipeline" | "Deduplication") => {
                    members[pass as usize].push(rule)
                }
                Some(Some(pass)) => {
                    let message = format!(
                        "a rule belongs to a `Pass` or a `Conversion`, not to a `{}`",
                        records[pass as usize].base
                    );
                    self.error(Code::Declaration, rule.span, message);
                }
                None if !members.iter().flatten().any(|member| std::ptr::eq(*member, rule)) => unlisted.push(rule),
                _ => {}
            }
        }
        let mut passes = Passes::default();
        let is_planned = self.passes_to_plan(&members);
        for ((record, rules), is_planned) in records.iter().zip(members).zip(is_planned) {
            let (mut def, mut imported) = (self.pass_def(record, &passes.defs), Vec::new());
            if let Link::Pass(index) = record.link {
                def = self.import_pass(def, index, is_planned);
                if is_planned && depth == Depth::Heads {
                    imported = self.import_candidates(record, index);
                }
            }
            let is_ordered =
                record.field("ordered").is_some_and(|ordered| matches!(ordered.kind, ExprKind::Bool(true)));
            let foreign = self.literal_list(record.field("illegal")).into_iter().filter_map(|name| match name.kind {
                ExprKind::String(name) => Some(String::from_utf8_lossy(&name).into_owned()),
                _ => None,
            });
            let outline =
                outline::Pass { span: record.span, is_ordered, foreign: foreign.collect(), ..Default::default() };
            self.add_pass(&mut passes, def, imported, &rules, outline);
            self.finish_pass(record, &mut passes);
        }
        if !unlisted.is_empty() {
            let def = PassDef {
                flag: "",
                summary: "",
                kind: PassKind::Greedy,
                options: &[],
                converter: None,
                illegal: &[],
                within: &[],
                roots: &[],
                open_rules: &[],
                whole_module: false,
                own: true,
                builtin: None,
            };
            self.add_pass(
                &mut passes,
                def,
                Vec::new(),
                &unlisted,
                outline::Pass { span: unlisted[0].span, ..outline::Pass::default() },
            );
        }
        passes
    }

    pub(super) fn define_converters(&mut self, rules: Vec<&Record>) -> &'static [ConverterDef] {
        let mut members = vec![Vec::new(); self.converters.len()];
        for rule in rules.into_iter().filter(|rule| !rule.arguments.is_empty()) {
            let def = self.define_type_rule(rule);
            // A file's rules come before those of the files that it includes.
            let depth = self.files.items.iter().position(|entry| entry.0 == rule.span.file);
            let priority = (Reverse(self.benefit(rule)), Reverse(depth));
            if let Some(converter) = self.converter_of(rule) {
                members[converter as usize].push((priority, def));
            }
        }
        leak(self.converters.clone().into_iter().zip(members).map(|(record, mut rules)| {
            rules.sort_by_key(|rule| rule.0);
            let base = record.field("base").and_then(|base| self.resolve_converter(base));
            let base = base.map(|base| leak_str(self.converters[base as usize].name()));
            ConverterDef { name: leak_str(record.name()), base, rules: leak(rules.into_iter().map(|rule| rule.1)) }
        }))
    }

    fn converter_of(&mut self, rule: &Record) -> Option<u32> {
        if let Some(converter) = rule.field("types") {
            return self.resolve_converter(converter);
        }
        let is_true = |field: &ast::Expr| matches!(field.kind, ExprKind::Bool(true));
        let seen = (0..)
            .zip(&self.converters)
            .filter(|(_, converter)| self.files.visibility.sees(rule.span.file, converter.span.file))
            .filter(|(_, converter)| !converter.field("only_by_name").is_some_and(is_true));
        if let [(only, _)] = seen.collect::<Vec<_>>()[..] {
            return Some(only);
        }
        self.error(Code::Declaration, rule.span, "this type rule does not say which `TypeConverter` it belongs to")
            .help("add `let types = Name;`");
        None
    }

    fn resolve_converter(&mut self, expr: &ast::Expr) -> Option<u32> {
        self.resolve_as(expr, "type converter", |item| if let Named::Converter(id) = item { Some(id) } else { None })
    }

    pub(super) fn resolve_pass(&mut self, expr: &ast::Expr) -> Option<u32> {
        self.resolve_as(expr, "pass", |item| if let Named::Pass(id) = item { Some(id) } else { None })
    }

    fn pass_def(&mut self, record: &Record, earlier: &[PassDef]) -> PassDef {
        let flag = self.literal_string(&record.arguments[0]);
        if flag.is_empty()
            || flag.starts_with('-')
            || !flag.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        {
            self.error(
                Code::Declaration,
                record.arguments[0].span,
                "a pass's flag is made of letters, digits and dashes, and has none in front",
            );
        }
        if let Some(first) = earlier.iter().rposition(|pass| pass.flag == flag) {
            self.defined_again(&format!("--{flag}"), record.span, self.passes[first].span);
        }
        let kind = match record.base {
            "Pass" => PassKind::Greedy,
            "Walk" => PassKind::Walk,
            "Conversion" => PassKind::Conversion,
            "Canonicalization" => PassKind::Canonicalization(None),
            "Deduplication" => PassKind::Deduplication,
            // A `Saturation` gets its own kind once its rules are known.
            _ => PassKind::Pipeline(leak(self.literal_list(record.field("passes")).iter().filter_map(|name| {
                let pass = self.resolve_pass(name)?;
                if pass as usize >= earlier.len() {
                    self.error(
                        Code::Declaration,
                        name.span,
                        "a pipeline can only run passes that are defined before it",
                    );
                    return None;
                }
                Some(pass)
            }))),
        };
        let kind = match kind {
            PassKind::Pipeline(members) => PassKind::Pipeline(self.limited_passes(members, earlier, record.span)),
            _ => kind,
        };
        let mut options = self.literal_list(record.field("options"));
        options.extend(["nodes", "iterations"].into_iter().filter_map(|limit| record.field(limit).cloned()));
        let options = options.iter().filter_map(|name| {
            self.resolve_as(name, "option", |item| if let Named::Option(id) = item { Some(id) } else { None })
        });
        PassDef {
            flag,
            kind,
            options: leak(options),
            summary: self.summary(record),
            converter: record.field("types").and_then(|types| self.resolve_converter(types)),
            illegal: leak(self.literal_list(record.field("illegal")).iter().filter_map(|name| self.illegal(name))),
            within: leak(
                self.literal_list(record.field("within"))
                    .iter()
                    .filter_map(|name| self.resolve_op(name).map(|op| self.ops[op as usize].def.name)),
            ),
            roots: &[],
            open_rules: &[],
            whole_module: record.field("whole_module").is_some_and(|written| self.literal_bool(written)),
            own: !self.files.sources.file(record.span).is_builtin,
            builtin: None,
        }
    }

    /// An op or a dialect, or in quotes one that need not be declared.
    fn illegal(&mut self, expr: &ast::Expr) -> Option<&'static str> {
        match (&expr.kind, expr.name()) {
            (ExprKind::String(_), _) => Some(self.literal_string(expr)),
            (_, Some(name)) if self.names.dialects.contains_key(name) => Some(leak_str(name)),
            (_, Some(name)) if !name.contains('.') => {
                self.unknown("dialect", name, expr.span, None, self.names.dialects.keys().copied().collect());
                None
            }
            _ => self.resolve_op(expr).map(|op| self.ops[op as usize].def.name),
        }
    }

    fn add_pass(
        &mut self,
        passes: &mut Passes,
        def: PassDef,
        mut candidates: Vec<Candidate>,
        rules: &[&Record],
        mut outline: outline::Pass,
    ) {
        // An e-graph holds a commutative op in one order, and wants what a rule gives for each.
        let is_saturation = self.passes.get(passes.defs.len()).is_some_and(|pass| pass.base == "Saturation");
        let imported = candidates.len();
        for &rule in rules {
            let orders = self.define_rule(rule, def.converter.is_some(), is_saturation);
            self.rule_places.extend(
                orders
                    .iter()
                    .map(|order| (rule as _, passes.defs.len() as u32, order.open.is_none().then_some(order.root))),
            );
            candidates.extend(orders);
        }
        // A file that is an edited copy of a built-in one does not include that, and means to take its place.
        let visibility = &self.files.visibility;
        let start = |candidate: &Candidate| (candidate.open, candidate.open.is_none().then_some(candidate.root));
        let own_starts: FxHashSet<_> = candidates[imported..].iter().map(start).collect();
        let is_replaced = |candidate: &Candidate| {
            let mut own_files = (0..).zip(&visibility.is_builtin).filter(|file| !file.1);
            imported > 0
                && own_starts.contains(&start(candidate))
                && !own_files.any(|(file, _)| visibility.sees(file, candidate.span.file))
        };
        candidates.sort_by_cached_key(|candidate| {
            let specificity = if outline.is_ordered { 0 } else { candidate.specificity };
            (is_replaced(candidate), Reverse(candidate.benefit), Reverse(specificity))
        });
        let mut roots: Vec<u32> = candidates.iter().filter(|it| it.open.is_none()).map(|it| it.root).collect();
        roots.sort_unstable();
        roots.dedup();
        // Only a check of the built-in files from their text can become an interface.
        passes.checked.extend(self.files.interface.is_none().then(|| candidates.clone()));
        outline.candidates = passes.candidates.len() as u32..(passes.candidates.len() + candidates.len()) as u32;
        let (mut tests, mut open_rules) = (Vec::new(), Vec::new());
        for candidate in candidates {
            let Candidate { span, root, benefit, function, pattern_steps, .. } = candidate;
            let order = outline::OperandOrder { function, tests: candidate.tests.clone(), pattern_steps };
            let listed = if candidate.open.is_some() { &mut outline.open_rules } else { &mut outline.rules };
            match listed.last_mut().filter(|_| candidate.is_swapped) {
                Some(rule) => rule.orders.push(order),
                None => listed.push(outline::Rule {
                    name: candidate.name.clone(),
                    span,
                    root,
                    benefit,
                    drops: candidate.drops,
                    orders: vec![order],
                }),
            }
            let index = passes.candidates.len() as u32;
            match candidate.open {
                Some(_) if is_saturation => {
                    self.error(Code::Declaration, span, "a rule for an e-graph starts from one op");
                }
                Some(interface) => open_rules.push(OpenRule { interface, candidate: index }),
                None => tests.push((index, [candidate.tests, candidate.filters].concat())),
            }
            let location = leak_str(&self.places.location(&self.files.sources, candidate.span));
            passes.candidates.push(CandidateDef {
                rule: leak_str(&candidate.name),
                location,
                function: candidate.function,
            });
        }
        passes.outlines.push(outline);
        passes.plans.push(plan(tests.clone()));
        passes.tests.push(tests);
        passes.defs.push(PassDef { roots: leak(roots), open_rules: leak(open_rules), ..def });
    }
}
