//! Patterns. Each becomes steps that bind and test; in a rule, the structural tests go to the match plan instead.

use std::sync::Arc;

use super::coerce::is_set;
use super::frame::VariableOrigin;
use super::names::Named;
use super::{Checker, Typed};
use crate::types::Ty;
use patternc_schema::diagnostic::{Code, counted};
use patternc_schema::natives::Native;
use patternc_schema::plan::{ANY_CONSTANT, Path, Question, Test};
use patternc_schema::program::Expr;
use patternc_schema::source::Span;
use patternc_schema::{Arity, Traits};
use patternc_syntax::ast::{self, Argument, Dag, ExprKind, Ident};

/// Each commutative op in a pattern doubles its orders.
const MAX_ORDERS: usize = 256;

#[derive(Default)]
pub(super) struct Matcher {
    pub steps: Vec<MatchStep>,
    pub plan: Vec<Test>,
    /// Tests that the steps make too. The plan makes them first, to spare most calls.
    pub filters: Vec<Test>,
    /// Where the plan finds the value that a name is bound to.
    paths: Vec<(Arc<str>, Path)>,
}

pub(super) enum MatchStep {
    Do(Expr),
    /// The span is the part of the pattern that fails if the test does. If that is about an attribute, the last gives
    /// words for the attribute and its value.
    Test(Expr, Span, Option<Expr>),
}

impl Matcher {
    fn condition(self) -> Expr {
        self.steps.into_iter().rfold(Expr::TRUE, |rest, step| match step {
            MatchStep::Do(step) => rest.after(vec![step]),
            MatchStep::Test(test, ..) => test.and(rest),
        })
    }

    fn test(&mut self, test: Expr, span: Span) {
        self.steps.push(MatchStep::Test(test, span, None));
    }
}

impl Checker<'_> {
    /// `written is pattern`, where `subject` holds the value. A variable that is tested gets the narrower type.
    pub(super) fn test(&mut self, written: &ast::Expr, subject: Typed, pattern: &ast::Expr) -> Expr {
        let (test, ty) = self.match_in_any_order(subject.clone(), pattern);
        if let ExprKind::Var(name) = &written.kind
            && !self.frame.assigned.contains(name)
        {
            self.imply(name, Typed { ty, ..subject });
        }
        test
    }

    pub(super) fn matches(&mut self, subject: Typed, pattern: &ast::Expr) -> Expr {
        self.match_in_any_order(subject, pattern).0
    }

    /// The pattern with the operands of its commutative ops in every order that could matter.
    /// If nothing after the pattern can fail, two names that are only bound need not be swapped.
    pub(super) fn orders(&mut self, pattern: &ast::Expr, can_fail_later: bool) -> Vec<ast::Expr> {
        let mut names = Vec::new();
        pattern.clone().walk(&mut |expr| {
            if let ExprKind::Var(name) | ExprKind::Bind(_, Ident { text: name, .. }) = &expr.kind {
                names.push(name.clone());
            }
            true
        });
        let is_free = |argument: &Argument| match &argument.value.kind {
            ExprKind::Var(name) => {
                !can_fail_later && self.peek(name).is_none() && names.iter().filter(|other| *other == name).count() == 1
            }
            kind => matches!(kind, ExprKind::Wildcard),
        };
        let mut swaps = Vec::new();
        pattern.clone().walk(&mut |expr| match &expr.kind {
            ExprKind::Dag(dag) => {
                if let (Some(Named::Op(op)), [a, b, ..]) =
                    (dag.operator.name().and_then(|name| self.find(name, dag.operator.span)), &dag.arguments[..])
                    && self.ops[op as usize].def.traits.has(Traits::COMMUTATIVE)
                    && [a, b]
                        .iter()
                        .all(|argument| argument.label.is_none() && !matches!(argument.value.kind, ExprKind::Rest))
                    && !(is_free(a) && is_free(b))
                {
                    swaps.push(expr.span);
                }
                true
            }
            _ => true,
        });
        if 1 << swaps.len().min(16) > MAX_ORDERS {
            self.error(
                Code::Count,
                pattern.span,
                format!("this pattern's commutative ops have more than {MAX_ORDERS} orders"),
            );
            swaps.clear();
        }
        let order = |mask: usize| {
            let mut order = pattern.clone();
            order.walk(&mut |expr| {
                if let (Some(bit), ExprKind::Dag(dag)) =
                    (swaps.iter().position(|span| *span == expr.span), &mut expr.kind)
                {
                    dag.is_swapped = mask >> bit & 1 == 1;
                }
                true
            });
            order
        };
        (0..1 << swaps.len()).map(order).collect()
    }

    /// Returns what is known about the subject if it matches. With a path, the plan can reach the subject.
    pub(super) fn pattern(
        &mut self,
        pattern: &ast::Expr,
        subject: Typed,
        path: Option<&Path>,
        matcher: &mut Matcher,
    ) -> Ty {
        let span = pattern.span;
        match &pattern.kind {
            ExprKind::Wildcard => subject.ty,
            ExprKind::Var(name) => self.name_pattern(&Ident { text: name.clone(), span }, subject, path, matcher),
            ExprKind::Bind(inner, name) => {
                let subject = self.held(subject, matcher);
                let ty = self.pattern(inner, subject.clone(), path, matcher);
                self.name_pattern(name, Typed { ty, ..subject }, path, matcher)
            }
            ExprKind::Binary("where", inner, condition) => {
                let ty = self.pattern(inner, subject, path, matcher);
                matcher.test(self.condition(condition), condition.span);
                ty
            }
            ExprKind::Binary("|", a, b) => {
                let subject = self.held(subject, matcher);
                let [(a, a_type), (b, b_type)] = [a, b].map(|side| self.alternative(side, subject.clone()));
                matcher.test(a.or(b), span);
                a_type.join(&b_type).unwrap_or(subject.ty)
            }
            ExprKind::Generic(name, parts) if &*name.text == "Region" && subject.ty == Ty::Region => {
                self.region_pattern(parts, span, subject, matcher)
            }
            ExprKind::Dag(dag) => match pattern.constant() {
                Some(number) => self.constant_pattern(number, subject, path, matcher),
                None => self.op_pattern(dag, span, subject, path, matcher),
            },
            ExprKind::List(items) | ExprKind::Tuple(items)
                if matches!(subject.ty, Ty::Tuple(_) | Ty::Record(_)) || self.is_open(pattern) || has_dag(items) =>
            {
                let ty = subject.ty.clone();
                self.items_pattern(items, span, self.as_tuple(subject), matcher);
                ty
            }
            ExprKind::Name(_) | ExprKind::Generic(..) if self.is_open(pattern) => {
                self.kind_pattern(pattern, subject, matcher)
            }
            _ => {
                let (value, ty) = (self.expr(pattern), subject.ty.clone());
                let subject = if matches!(value.ty, Ty::Type(_)) { self.type_subject(subject) } else { subject };
                self.require_overlap(&subject, &value.ty, span);
                let shape = ty.shape().narrowed(&value.ty.shape());
                matcher.test(self.equality(subject, value), span);
                ty.with_shape(shape)
            }
        }
    }

    /// Sorts a dag's arguments by the op's parts, as [`Checker::op_parts`] lists them. The last is `attributes`.
    pub(super) fn dag_arguments<'e>(&mut self, op: u32, dag: &'e Dag, span: Span) -> Vec<Option<&'e ast::Expr>> {
        let def = self.ops[op as usize].def;
        let mut names: Vec<&str> = self.op_parts(op, &Typed::error(span)).iter().map(|part| part.0).collect();
        names.push("attributes");
        let mut given = vec![None; names.len()];
        let arguments = || dag.arguments.iter().filter(|argument| !matches!(argument.value.kind, ExprKind::Rest));
        let defaults = arguments().filter_map(|argument| argument.default.as_ref());
        for default in defaults.filter(|default| !matches!(default.kind, ExprKind::Int(_) | ExprKind::Var(_))) {
            self.error(Code::Syntax, default.span, "only a part's name, without `$`, can stand before this `=`");
        }
        let positional = arguments().filter(|argument| argument.label.is_none());
        for (i, argument) in positional.clone().enumerate().take(def.operands.len()) {
            given[if dag.is_swapped { 1 - i } else { i }] = Some(&argument.value);
        }
        for (label, value) in arguments().filter_map(|argument| Some((argument.label.as_ref()?, &argument.value))) {
            match names.iter().position(|name| **name == *label.text) {
                Some(part) => self.give(&mut given[part], value, names[part]),
                None => {
                    _ = self
                        .error(
                            Code::UnknownField,
                            label.span,
                            format!("`{}` has no attribute or other part `{}`", def.name, label.text),
                        )
                        .suggest_part(&label.text, &names)
                }
            }
        }
        let is_missing =
            |(group, given): (&patternc_schema::ValueDef, &Option<_>)| group.arity == Arity::One && given.is_none();
        let count = positional.count();
        if count > def.operands.len()
            || (arguments().count() == dag.arguments.len() && def.operands.iter().zip(&given).any(is_missing))
        {
            let groups: Vec<String> = def.operands.iter().map(|group| format!("${}", group.name)).collect();
            let message = format!("`{}` takes {}, but has {count} here", def.name, counted(groups.len(), "operand"));
            let has_list = def.operands.iter().any(|group| group.arity == Arity::Variadic);
            let help = format!(
                "write `({} {})`{}",
                def.name,
                groups.join(", "),
                if has_list { "; a variadic group is one list" } else { "" }
            );
            self.error(Code::Count, span, message).help(help.replace(" )", ")"));
        }
        if !dag.results.is_empty() && dag.results.len() != def.results.len() {
            self.error(
                Code::Count,
                dag.results[0].span,
                format!(
                    "`{}` has {}, but {} given here",
                    def.name,
                    counted(def.results.len(), "result"),
                    counted(dag.results.len(), "type")
                ),
            );
        }
        given
    }

    fn is_open(&self, pattern: &ast::Expr) -> bool {
        self.is_pattern(pattern, &|name| self.peek(name).is_some())
    }

    fn held(&mut self, subject: Typed, matcher: &mut Matcher) -> Typed {
        let mut steps = Vec::new();
        let subject = self.hold(subject, &mut steps);
        matcher.steps.extend(steps.into_iter().map(MatchStep::Do));
        subject
    }

    fn match_once(&mut self, subject: Typed, pattern: &ast::Expr) -> (Expr, Ty) {
        let mut matcher = Matcher::default();
        let ty = self.pattern(pattern, subject, None, &mut matcher);
        (matcher.condition(), ty)
    }

    fn match_in_any_order(&mut self, subject: Typed, pattern: &ast::Expr) -> (Expr, Ty) {
        let orders = self.orders(pattern, false);
        let ((mut test, ty), variables) = self.captured(|checker| checker.match_once(subject.clone(), &orders[0]));
        for order in &orders[1..] {
            // Each order binds the same names in the same sequence; hand them to the first order's locals.
            let ((other, _), others) = self.captured(|checker| checker.match_once(subject.clone(), order));
            let copies = variables.iter().zip(others).filter_map(|(first, other)| match first.value.expr {
                Expr::Local(local) if first.origin == VariableOrigin::Written => {
                    Some(Expr::set(local, other.value.expr))
                }
                _ => None,
            });
            test = test.or(other.and(Expr::TRUE.after(copies.collect())));
        }
        variables.into_iter().for_each(|variable| self.restore(variable));
        (test, ty)
    }

    /// A name bound in one side of `|` ends with it.
    fn alternative(&mut self, pattern: &ast::Expr, subject: Typed) -> (Expr, Ty) {
        // One side may well be impossible, where the pattern comes from a class.
        let subject = Typed { ty: subject.ty.widened(), ..subject };
        self.scoped(|checker| checker.match_once(subject, pattern))
    }

    fn name_pattern(&mut self, name: &Ident, subject: Typed, path: Option<&Path>, matcher: &mut Matcher) -> Ty {
        let ty = subject.ty.clone();
        if self.peek(&name.text).is_none() {
            matcher.steps.push(MatchStep::Do(self.bind(name, subject)));
            matcher.paths.extend(path.filter(|path| !path.is_empty()).map(|path| (name.text.clone(), path.clone())));
            return ty;
        }
        let earlier = self.variable(&name.text, name.span);
        let subject = if matches!(earlier.ty, Ty::Type(_)) { self.type_subject(subject) } else { subject };
        self.require_overlap(&subject, &earlier.ty, name.span);
        match (matcher.paths.iter().find(|entry| entry.0 == name.text), path) {
            (Some((_, first)), Some(path)) if !path.is_empty() => {
                matcher.plan.push(Test {
                    question: Question::Same(first.min(path).clone(), first.max(path).clone()),
                    answer: 1,
                });
            }
            _ => matcher.test(self.equality(subject, earlier), name.span),
        }
        ty
    }

    fn require_overlap(&mut self, subject: &Typed, wanted: &Ty, span: Span) {
        if !subject.ty.shape().overlaps(&wanted.shape()) && !matches!(wanted, Ty::List(_)) {
            self.error(
                Code::TypeMismatch,
                span,
                format!(
                    "this can never match: it wants `{}`, and meets `{}`",
                    self.show(wanted),
                    self.show(&subject.ty)
                ),
            );
        }
    }

    /// A pattern on types is about the type of a value.
    fn type_subject(&mut self, subject: Typed) -> Typed {
        match &subject.ty {
            Ty::Value(shape) => {
                Typed::new(Expr::native(Native::TypeOf, [subject.expr]), Ty::Type(shape.clone()), subject.span)
            }
            _ => subject,
        }
    }

    fn constant_pattern(
        &mut self,
        number: &ast::Expr,
        subject: Typed,
        path: Option<&Path>,
        matcher: &mut Matcher,
    ) -> Ty {
        let (ty, span) = (subject.ty.clone(), number.span);
        let constraint = if matches!(number.kind, ExprKind::Float(_)) { "FloatLike" } else { "AnyIntegerLike" };
        if let (Some(Named::Constraint(id)), Ty::Value(_)) = (self.find(constraint, span), &ty) {
            let numbers = self.resolve_type(&self.constraints[id as usize].0.arguments[0]);
            self.require_overlap(&subject, &numbers, span);
        }
        if let ExprKind::Float(digits) = &number.kind {
            let arguments = [self.coerce(subject, &Ty::VALUE), self.string(digits)];
            matcher.test(Expr::native(Native::IsFloatLiteral, arguments), span);
            return ty;
        }
        let value = self.coerce(subject, &Ty::VALUE);
        let is_constant = |path: &Path| Test { question: Question::Constant(path.clone()), answer: ANY_CONSTANT };
        match (&number.kind, path) {
            (&ExprKind::Int(answer), Some(path)) => {
                matcher.plan.push(Test { question: Question::Constant(path.clone()), answer })
            }
            _ if self.is_open(number) => {
                matcher.filters.extend(path.map(is_constant));
                let found =
                    self.held(Typed::new(Expr::native(Native::ConstantNumber, [value]), Ty::Int, span), matcher);
                matcher.test(is_set(found.expr.clone(), &Ty::Int), span);
                self.pattern(number, found, None, matcher);
            }
            _ => {
                matcher.filters.extend(path.map(is_constant));
                matcher.test(Expr::native(Native::IsConstant, [value, self.expect(number, &Ty::Int)]), span);
            }
        }
        ty
    }

    fn items_pattern(&mut self, items: &[ast::Expr], span: Span, subject: Typed, matcher: &mut Matcher) {
        let subject = self.held(subject, matcher);
        let types = match &subject.ty {
            Ty::Tuple(types) if types.len() == items.len() => types.clone(),
            Ty::List(item) => {
                matcher.test(
                    Expr::native(
                        Native::Equal,
                        [Expr::native(Native::ListSize, [subject.expr.clone()]), Expr::number(items.len())],
                    ),
                    span,
                );
                vec![(**item).clone(); items.len()]
            }
            _ => {
                self.mismatch(
                    &Typed { span, ..subject.clone() },
                    &format!("{} to match", counted(items.len(), "item")),
                );
                vec![Ty::Error; items.len()]
            }
        };
        for (i, (item, ty)) in items.iter().zip(types).enumerate() {
            self.pattern(item, Typed::new(subject.expr.clone().part(i), ty, item.span), None, matcher);
        }
    }

    /// A region of one block, by its arguments, its ops or the last of those.
    fn region_pattern(&mut self, parts: &[Argument], span: Span, subject: Typed, matcher: &mut Matcher) -> Ty {
        let region = self.held(subject, matcher).expr;
        let count = Expr::native(Native::ListSize, [Expr::native(Native::Blocks, [region.clone()])]);
        matcher.test(Expr::native(Native::Equal, [count, Expr::Word(1)]), span);
        for Argument { label, value, .. } in parts {
            let (native, ty) = match label.as_ref().map(|label| &*label.text) {
                Some("arguments") => (Native::Arguments, Ty::list(Ty::VALUE)),
                Some("ops") => (Native::Ops, Ty::list(Ty::Op(None))),
                Some("terminator") => (Native::Terminator, Ty::Op(None)),
                _ => {
                    let message = "expected `arguments = ...`, `ops = ...` or `terminator = ...`";
                    self.error(Code::UnknownField, value.span, message);
                    (Native::Ops, Ty::Error)
                }
            };
            let part = Expr::native(native, [Expr::native(Native::EntryBlock, [region.clone()])]);
            self.pattern(value, Typed::new(part, ty, value.span), None, matcher);
        }
        Ty::Region
    }

    /// The name of an op, constraint, type or attribute, the last two perhaps with patterns for their parameters.
    fn kind_pattern(&mut self, pattern: &ast::Expr, subject: Typed, matcher: &mut Matcher) -> Ty {
        let (span, outer) = (pattern.span, subject.ty.clone());
        let Some((name, arguments)) = pattern.applied() else { return Ty::Error };
        let item = self.find(&name.text, name.span);
        if let Some(Named::Op(op)) = item {
            matcher.test(Expr::native(Native::IsOp, [self.coerce(subject, &Ty::Op(None)), Expr::OpKind(op)]), span);
            return Ty::Op(Some(op));
        }
        if self.is_any_op(pattern) || matches!(item, Some(Named::Interface(_))) {
            let op = self.coerce(subject, &Ty::Op(None));
            let test = match item {
                Some(Named::Interface(interface)) => self.implements(op, interface),
                _ => is_set(op, &Ty::Op(None)),
            };
            matcher.test(test, span);
            return outer;
        }
        let wanted = self.resolve_type(pattern);
        let subject = self.type_subject(subject);
        if self.fit(&subject.ty.widened(), &wanted.widened()).is_none() {
            self.mismatch(&Typed { span, ..subject }, &format!("`{}` to match", self.show(&wanted.widened())));
            return Ty::Error;
        }
        self.require_overlap(&subject, &wanted, span);
        match item {
            Some(Named::Constraint(id)) => {
                matcher.test(Expr::Call(self.constraints[id as usize].1, vec![subject.expr], span), span)
            }
            Some(Named::Term(term)) => {
                let subject = self.held(subject, matcher);
                matcher.test(Expr::native(Native::IsKind, [subject.expr.clone(), Expr::TermKind(term)]), span);
                for (position, pattern) in self.parameter_arguments(term, arguments).into_iter().enumerate() {
                    let parameter = self.parameter(&subject, term, position);
                    pattern
                        .map(|pattern| self.pattern(pattern, Typed { span: pattern.span, ..parameter }, None, matcher));
                }
            }
            _ => {}
        }
        outer.with_shape(outer.shape().narrowed(&wanted.shape()))
    }

    fn op_pattern(&mut self, dag: &Dag, span: Span, subject: Typed, path: Option<&Path>, matcher: &mut Matcher) -> Ty {
        let Some(op) = self.resolve_op(&dag.operator) else {
            // The names inside are still bound, so that they are not reported too.
            for pattern in dag
                .arguments
                .iter()
                .map(|argument| &argument.value)
                .filter(|value| !matches!(value.kind, ExprKind::Rest))
                .chain(&dag.results)
            {
                self.pattern(pattern, Typed::error(span), None, matcher);
            }
            dag.binder.as_ref().map(|name| self.name_pattern(name, Typed::error(span), None, matcher));
            return Ty::Error;
        };
        let (def, outer) = (self.ops[op as usize].def, subject.ty.clone());
        let found = match &subject.ty {
            Ty::Value(_) | Ty::Layout(_) => {
                if self.fit(&Ty::Op(Some(op)), &Ty::VALUE).is_none() {
                    let error = self.error(
                        Code::Count,
                        span,
                        format!(
                            "`{}` has {}, and here stands for one value",
                            def.name,
                            counted(def.results.len(), "result")
                        ),
                    );
                    error.help(format!(
                        "to look at the op behind a value, write `$x where $x.defining_op is ({} ...)`",
                        def.name
                    ));
                } else if let [shape] = &self.ops[op as usize].result_shapes[..] {
                    self.require_overlap(&subject, &Ty::Value(shape.clone()), span);
                }
                Expr::native(Native::SoleDefiner, [self.coerce(subject, &Ty::VALUE)])
            }
            _ => self.coerce(subject, &Ty::Op(None)),
        };
        let found = self.held(Typed::new(found, Ty::Op(Some(op)), span), matcher);
        match path {
            Some(path) => matcher.plan.push(Test { question: Question::Op(path.clone()), answer: op.into() }),
            None => matcher.test(Expr::native(Native::IsOp, [found.expr.clone(), Expr::OpKind(op)]), span),
        }
        dag.binder.as_ref().map(|name| self.name_pattern(name, found.clone(), None, matcher));
        self.op_parts_pattern(op, dag, &found, path, matcher);
        match (&outer, &self.ops[op as usize].result_shapes[..]) {
            (Ty::Op(_), _) => found.ty,
            (_, [shape]) => outer.with_shape(outer.shape().narrowed(shape)),
            _ => outer,
        }
    }

    fn op_parts_pattern(&mut self, op: u32, dag: &Dag, found: &Typed, path: Option<&Path>, matcher: &mut Matcher) {
        let (def, given) = (self.ops[op as usize].def, self.dag_arguments(op, dag, found.span));
        let mut parts: Vec<Typed> = self.op_parts(op, found).into_iter().map(|part| part.1).collect();
        parts.push(Typed::new(Expr::native(Native::Attributes, [found.expr.clone()]), Ty::ATTR, found.span));
        // As written, so that a `where` sees the names to its left.
        for Argument { value: pattern, .. } in
            dag.arguments.iter().filter(|argument| !matches!(argument.value.kind, ExprKind::Rest))
        {
            let Some(part) = given.iter().position(|given| given.is_some_and(|given| std::ptr::eq(given, pattern)))
            else {
                self.pattern(pattern, Typed::error(pattern.span), None, matcher);
                continue;
            };
            self.check_cases(op, part, pattern);
            let is_single = def.operands.get(part).is_some_and(|group| group.arity == Arity::One);
            let path = path.filter(|_| is_single).map(|path| [&path[..], &[part as u8]].concat());
            let first = matcher.steps.len();
            self.pattern(pattern, Typed { span: pattern.span, ..parts[part].clone() }, path.as_ref(), matcher);
            let slot = part.checked_sub(def.operands.len() + def.results.len());
            let Some(attribute) = slot.and_then(|slot| def.attributes.get(slot)) else { continue };
            for step in &mut matcher.steps[first..] {
                if let MatchStep::Test(_, _, about) = step {
                    let words = self.string(&format!("the `{}` of `{}`, which is ", attribute.name, def.name));
                    *about = self.printed(parts[part].clone()).map(|value| super::print::joined([words, value]));
                }
            }
        }
        if !dag.arguments.iter().any(|argument| matches!(argument.value.kind, ExprKind::Rest)) {
            for (i, group) in
                def.operands.iter().enumerate().filter(|(i, group)| given[*i].is_none() && group.arity != Arity::One)
            {
                let part = parts[i].expr.clone();
                let size = if group.arity == Arity::Variadic { Expr::native(Native::ListSize, [part]) } else { part };
                matcher.test(Expr::native(Native::Equal, [size, Expr::NOTHING]), found.span);
            }
        }
        for (i, pattern) in dag.results.iter().enumerate() {
            let types = match parts.get(def.operands.len() + i).filter(|_| i < def.results.len()).cloned() {
                Some(Typed { expr, ty: Ty::List(item), .. }) => {
                    Typed::new(Expr::native(Native::Types, [expr]), Ty::list(Ty::Type(item.shape())), pattern.span)
                }
                Some(result) => self.type_subject(result),
                None => Typed::error(pattern.span),
            };
            self.pattern(pattern, types, None, matcher);
        }
    }
}

fn has_dag(items: &[ast::Expr]) -> bool {
    items.iter().any(|item| matches!(item.kind, ExprKind::Dag(_)))
}
