//! Rules and type rules.

use super::build::Hint;
use super::frame::RuleFrame;
use super::pattern::{MatchStep, Matcher};
use super::{Checker, Typed};
use crate::candidate::Candidate;
use crate::record::Record;
use crate::types::Ty;
use patternc_schema::diagnostic::{Code, counted};
use patternc_schema::natives::Native;
use patternc_schema::plan::Question;
use patternc_schema::program::Expr;
use patternc_schema::source::Span;
use patternc_schema::{Arity, TypeRuleDef};
use patternc_syntax::ast::{self, ExprKind};

impl Checker<'_> {
    pub(super) fn define_rule(
        &mut self,
        record: &Record,
        converts_types: bool,
        wants_all_orders: bool,
    ) -> Vec<Candidate> {
        let Some(pattern) = record.arguments.first() else { return Vec::new() };
        let name = self.rule_name(record);
        let (benefit, has_no_results) = (self.benefit(record), has_no_results(pattern));
        let open = self.open_root(pattern);
        let mut candidates: Vec<Candidate> = Vec::new();
        for order in self.orders(pattern, wants_all_orders || !record.body.is_empty()) {
            let (mut tests, mut specificity, mut root, mut pattern_steps) = (Vec::new(), 0, None, 0);
            let mut filters = Vec::new();
            let function = self.new_function(&name, record.span, &[Ty::Op(None)], |checker| {
                checker.find_assigned(&record.body);
                checker.frame.rule = Some(RuleFrame { name: name.clone(), root: None, is_open: false, converts_types, has_no_results });
                let mut matcher = Matcher::default();
                let found = checker.pattern(
                    &order,
                    Typed::new(Expr::Local(0), Ty::Op(None), pattern.span),
                    Some(&Vec::new()),
                    &mut matcher,
                );
                root = matcher
                    .plan
                    .iter()
                    .find(|test| test.question == Question::Op(Vec::new()))
                    .map(|test| test.answer as u32);
                if root.is_none() && open.is_none() && found != Ty::Error {
                    checker.error(
                        Code::Declaration,
                        pattern.span,
                        "a rule's pattern starts from one op, as in `(dialect.name ...)`, from an interface, or from `Op`",
                    );
                }
                specificity =
                    matcher.plan.len() + matcher.steps.iter().filter(|step| matches!(step, MatchStep::Test(..))).count();
                // `(const 2)` tests that it is a constant, as `(const $n)` does, and also which.
                specificity +=
                    matcher.plan.iter().filter(|test| matches!(test.question, Question::Constant(_))).count();
                // To be some op, or to have an interface, says less than to be this op.
                specificity = specificity.saturating_sub(open.is_some().into());
                (tests, filters, pattern_steps) = (matcher.plan, matcher.filters, matcher.steps.len());
                let steps = matcher.steps.into_iter().map(|step| checker.required(step)).collect();
                (checker.rule_body(record, root, open.is_some()).after(steps), Ty::Void)
            });
            let is_swapped = !candidates.is_empty();
            self.functions[function as usize].first_order = candidates.first().map(|first| first.function);
            candidates.extend(root.or(open.map(|_| 0)).map(|root| Candidate {
                open,
                name: name.clone(),
                span: record.span,
                root,
                function,
                tests,
                filters,
                benefit,
                drops: if open.is_some() { Vec::new() } else { self.drops(record, root) },
                specificity,
                is_swapped,
                pattern_steps,
            }));
        }
        candidates
    }

    /// Replaces the rule's root op by a value, a list of them, or nothing.
    pub(super) fn replacement(&mut self, written: Option<&ast::Expr>, span: Span) -> Expr {
        if self.frame.rule.as_ref().is_some_and(|rule| rule.is_open) {
            return self.open_replacement(written);
        }
        let Some(RuleFrame { root: Some(root), converts_types, has_no_results, .. }) = self.frame.rule else {
            return Expr::NOTHING;
        };
        let def = self.ops[root as usize].def;
        self.frame.replacements.push(written.map_or(span, |written| written.span));
        let required = def.results.iter().filter(|group| group.arity == Arity::One).count();
        let is_fixed = required == def.results.len();
        let replace = |values| Expr::native(Native::ReplaceRoot, [values]);
        if let Some(written) = written.filter(|written| self.is_keep(written)) {
            return self.expr(written).expr;
        }
        let Some(written) =
            written.filter(|written| !matches!(&written.kind, ExprKind::List(items) if items.is_empty()))
        else {
            if !def.results.is_empty() && !has_no_results {
                let error = self.error(
                    Code::ErasedUse,
                    span,
                    format!("this erases `{}`, whose results may still be used", def.name),
                );
                error.help("give the values that replace them");
            }
            return replace(Expr::List(Vec::new()));
        };
        let expected = Expr::native(Native::ExpectedTypes, []);
        let hint = |ty, is_list| Some(Hint { ty, is_list, dialect: def.dialect() });
        let value = match &written.kind {
            ExprKind::List(items) if def.results.is_empty() => {
                return replace(Expr::List(Vec::new())).after(items.iter().map(|item| self.expr(item).expr).collect());
            }
            ExprKind::List(items) => {
                let items = items
                    .iter()
                    .enumerate()
                    .map(|(i, item)| self.hinted(item, hint(Some(expected.clone().part(i)), false)))
                    .collect();
                let (items, ty) = self.unify(items);
                Typed::new(Expr::List(items), Ty::list(ty), written.span)
            }
            _ if def.results.is_empty() => {
                return replace(Expr::List(Vec::new())).after(vec![self.hinted(written, hint(None, false)).expr]);
            }
            _ if is_fixed && required == 1 => {
                self.hinted(written, hint(Some(Expr::native(Native::ExpectedType, [])), false))
            }
            _ => self.hinted(written, hint(Some(expected), true)),
        };
        let count = match (&value.ty, &value.expr) {
            (Ty::Value(_) | Ty::Layout(_), _) => Some(1),
            (Ty::List(_), Expr::List(items)) => Some(items.len()),
            (&Ty::Op(Some(op)), _) => Some(self.ops[op as usize].def.results)
                .filter(|groups| groups.iter().all(|group| group.arity == Arity::One))
                .map(<[_]>::len),
            _ => None,
        };
        if let Some(count) = count.filter(|&count| count < required || (is_fixed && count > required)) {
            let code = if count == 0 { Code::ErasedUse } else { Code::Count };
            self.error(
                code,
                written.span,
                format!(
                    "`{}` has {}, but is replaced by {}",
                    def.name,
                    counted(required, "result"),
                    counted(count, "value")
                ),
            );
            return Expr::NOTHING;
        }
        if let ([wanted], Ty::Value(found)) = (&self.ops[root as usize].result_shapes[..], &value.ty) {
            let is_possible = if converts_types {
                self.after_conversion(wanted).overlaps(&self.after_conversion(found))
            } else {
                wanted.overlaps(found)
            };
            if !is_possible {
                let message = format!(
                    "`{}` gives `{}`, but is replaced by `{}`",
                    def.name,
                    self.show_shape(wanted),
                    self.show_shape(found)
                );
                self.error(Code::TypeMismatch, written.span, message);
            }
        }
        match value.ty {
            Ty::List(_) | Ty::Op(_) => replace(self.coerce(value, &Ty::list(Ty::VALUE))),
            _ => Expr::native(Native::ReplaceRootBy, [self.coerce(value, &Ty::VALUE)]),
        }
    }

    fn is_keep(&self, written: &ast::Expr) -> bool {
        let ExprKind::Call(callee, _) = &written.kind else { return false };
        callee.applied().is_some_and(|(name, _)| &*name.text == "keep" && !self.is_function(&name))
    }

    /// What results an open rule's op has is not known, so it stays unless it is given some.
    fn open_replacement(&mut self, written: Option<&ast::Expr>) -> Expr {
        let keep = Expr::native(Native::Keep, []);
        let Some(written) = written else { return keep };
        let hint = Hint { ty: Some(Expr::native(Native::ExpectedTypes, [])), is_list: true, dialect: "" };
        let value = self.hinted(written, Some(hint));
        match value.ty {
            Ty::Void | Ty::Never => keep.after(vec![value.expr]),
            Ty::List(_) | Ty::Op(_) => Expr::native(Native::ReplaceRoot, [self.coerce(value, &Ty::list(Ty::VALUE))]),
            _ => Expr::native(Native::ReplaceRootBy, [self.coerce(value, &Ty::VALUE)]),
        }
    }

    /// The function gives `?` for a type that the pattern does not match.
    pub(super) fn define_type_rule(&mut self, record: &Record) -> TypeRuleDef {
        let (mut term, mut first) = (None, None);
        let function = self.new_function(&self.rule_name(record), record.span, &[Ty::TYPE], |checker| {
            checker.find_assigned(&record.body);
            checker.frame.returns = Some(Ty::TYPE);
            let test = checker.matches(Typed::new(Expr::Local(0), Ty::TYPE, record.span), &record.arguments[0]);
            (term, first) = required_head(&test);
            let (body, end) = checker.statements(&record.body);
            let result = record.arguments.get(1).map(|ty| checker.expect(ty, &Ty::TYPE));
            if result.is_none() && end != Ty::Never {
                checker.error(
                    Code::TypeMismatch,
                    record.span,
                    "this type rule can reach its end without returning a type",
                );
            }
            // The converter remembers its answers, so this need not.
            (Expr::choose(test, result.unwrap_or_default().after(vec![body]), Expr::NOTHING), Ty::Void)
        });
        TypeRuleDef { function, term, first, own: !self.files.sources.file(record.span).is_builtin }
    }

    pub(super) fn benefit(&mut self, record: &Record) -> i64 {
        record.field("benefit").map_or(1, |benefit| self.literal_int(benefit))
    }

    /// One `let` may serve the rules of several ops, so a name need only be an attribute of some op of the dialect.
    fn drops(&mut self, record: &Record, root: u32) -> Vec<&'static str> {
        let (dialect, mut drops) = (self.ops[root as usize].def.dialect(), Vec::new());
        for written in self.literal_list(record.field("drops")) {
            let name = written.name().unwrap_or_else(|| self.literal_string(&written));
            let ops = self.ops.iter().filter(|op| op.def.dialect() == dialect);
            let known: Vec<&str> = ops.flat_map(|op| op.def.attributes).map(|attribute| attribute.name).collect();
            match known.iter().find(|known| **known == name) {
                Some(name) => drops.push(*name),
                None => {
                    let message = format!("no op of `{dialect}` has an attribute `{name}`");
                    self.error(Code::UnknownField, written.span, message).suggest(name, known);
                }
            }
        }
        drops
    }

    /// A rule without a name goes by its place.
    pub(super) fn rule_name(&self, record: &Record) -> String {
        match record.name() {
            "" => {
                let file = self.files.sources.file(record.span).name.rsplit(['/', '\\']).next().unwrap_or_default();
                format!("{file}:{}", self.files.sources.line_and_column(record.span).0)
            }
            name => name.to_owned(),
        }
    }

    fn required(&mut self, step: MatchStep) -> Expr {
        match step {
            MatchStep::Do(step) => step,
            MatchStep::Test(test, span, Some(about)) => {
                let reason =
                    super::print::joined([self.string(&format!("`{}` does not match ", self.quoted(span))), about]);
                Expr::choose(test, Expr::NOTHING, Expr::Fail(Box::new(reason)))
            }
            MatchStep::Test(test, span, None) => {
                Expr::choose(test, Expr::NOTHING, self.fail(&format!("`{}` does not match", self.quoted(span))))
            }
        }
    }

    fn rule_body(&mut self, record: &Record, root: Option<u32>, is_open: bool) -> Expr {
        if root.is_none() && !is_open {
            // Only for the sake of the names that it uses.
            self.use_everything();
            return Expr::NOTHING;
        }
        self.frame.rule.iter_mut().for_each(|rule| (rule.root, rule.is_open) = (root, is_open));
        self.frame.returns = Some(Ty::Void);
        let (body, end) = self.statements(&record.body);
        match record.arguments.get(1) {
            None if end == Ty::Never => body,
            replacement => self
                .replacement(replacement, replacement.map_or(record.span, |replacement| replacement.span))
                .after(vec![body]),
        }
    }
}

/// Whether a pattern says, by `-> []` or `-> ?`, that its op has no results.
fn has_no_results(pattern: &ast::Expr) -> bool {
    let is_empty = |group: &ast::Expr| match &group.kind {
        ExprKind::List(items) => items.is_empty(),
        kind => matches!(kind, ExprKind::Unset),
    };
    match &pattern.kind {
        ExprKind::Bind(inner, _) | ExprKind::Binary("where", inner, _) => has_no_results(inner),
        ExprKind::Dag(dag) => !dag.results.is_empty() && dag.results.iter().all(is_empty),
        _ => false,
    }
}

/// The term that a type rule's test asks for first, and the string that it next wants as that term's first parameter.
fn required_head(test: &Expr) -> (Option<u32>, Option<u32>) {
    fn conjuncts<'e>(test: &'e Expr, all: &mut Vec<&'e Expr>) {
        match test {
            Expr::If(parts) if matches!(parts[2], Expr::Word(0)) => parts[..2].iter().for_each(|it| conjuncts(it, all)),
            _ => all.push(test),
        }
    }
    let mut all = Vec::new();
    conjuncts(test, &mut all);
    let Expr::Native(Native::IsKind, arguments) = all[0] else { return (None, None) };
    let [Expr::Local(0), Expr::TermKind(term)] = arguments[..] else { return (None, None) };
    if let Some(Expr::Native(Native::Equal, sides)) = all.get(1)
        && let [Expr::Native(Native::Parameter, arguments), Expr::String(first)] = &sides[..]
        && let [Expr::Local(0), Expr::Word(0)] = arguments[..]
    {
        return (Some(term), Some(*first));
    }
    (Some(term), None)
}
