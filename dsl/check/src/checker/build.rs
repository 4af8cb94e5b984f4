//! Expressions that build ops, and the inference of their constants' and results' types.

use super::names::Named;
use super::{Checker, Typed};
use crate::types::{Shape, Ty};
use patternc_schema::diagnostic::Code;
use patternc_schema::natives::Native;
use patternc_schema::program::{Expr, Role};
use patternc_schema::source::Span;
use patternc_schema::{Arity, AttributeKind, Formula, Part, TypeSpec};
use patternc_syntax::ast::{self, Dag, ExprKind, Ident};

/// What the surroundings say about a value that cannot tell its own type.
#[derive(Clone)]
pub(super) struct Hint {
    /// Gives the type, or the list of types if `is_list`. It may be evaluated any number of times.
    pub ty: Option<Expr>,
    pub is_list: bool,
    /// The dialect whose constants to build.
    pub dialect: &'static str,
}

/// An op whose arguments are being checked.
struct Building<'e> {
    op: u32,
    given: Vec<Option<&'e ast::Expr>>,
    /// The checked arguments, in the order of the op's parts. A result group holds its stated type.
    values: Vec<Option<Typed>>,
    steps: Vec<Expr>,
    hint: Option<Hint>,
    span: Span,
}

impl Checker<'_> {
    /// Checks an expression that should give a value, and turns a number into a constant.
    pub(super) fn hinted(&mut self, expr: &ast::Expr, hint: Option<Hint>) -> Typed {
        match &expr.kind {
            ExprKind::If(..) | ExprKind::Match(..) => {
                self.choice(expr, &mut |checker, branch| checker.hinted(branch, hint.clone()))
            }
            ExprKind::Dag(dag) if dag.operator.name() == Some("const") => {
                let (Some(number), 0..=1) = (expr.constant(), dag.results.len()) else {
                    self.error(Code::Count, expr.span, "write `(const N)`, or `(const N -> type)`");
                    return Typed::error(expr.span);
                };
                // The dialect's function has a version for a float's digits.
                let number = match &number.kind {
                    ExprKind::Float(digits) => Typed::new(self.string(digits), Ty::String, expr.span),
                    _ => Typed::new(self.expect(number, &Ty::Int), Ty::Int, expr.span),
                };
                let root = self
                    .frame
                    .rule
                    .as_ref()
                    .and_then(|rule| rule.root)
                    .map_or("", |op| self.ops[op as usize].def.dialect());
                let mut hint = hint.unwrap_or(Hint { ty: None, is_list: false, dialect: root });
                if let Some(ty) = dag.results.first() {
                    hint = Hint { ty: Some(self.expect(ty, &Ty::TYPE)), is_list: false, ..hint };
                }
                self.build_constant(number, hint)
            }
            ExprKind::Dag(dag) => self.build(dag, expr.span, hint),
            _ => match (self.expr(expr), hint) {
                (number @ Typed { ty: Ty::Int, .. }, Some(hint)) => self.build_constant(number, hint),
                (value, _) => value,
            },
        }
    }

    /// Refuses a string that is written out and is no case of the attribute's enum.
    pub(super) fn check_cases(&mut self, op: u32, part: usize, written: &ast::Expr) {
        let def = self.ops[op as usize].def;
        let attribute =
            part.checked_sub(def.operands.len() + def.results.len()).and_then(|slot| def.attributes.get(slot));
        let Some(AttributeKind::Enum(cases)) = attribute.map(|attribute| attribute.kind) else { return };
        match &written.kind {
            ExprKind::String(name) if cases.value_of(name).is_none() => {
                let (name, known) = (
                    format!("\"{}\"", String::from_utf8_lossy(name)),
                    cases.cases.iter().map(|case| format!("\"{}\"", case.0)),
                );
                let error =
                    self.error(Code::UnknownName, written.span, format!("{name} is not a case of `{}`", cases.name));
                error
                    .help(format!("its cases are {}", known.clone().collect::<Vec<_>>().join(", ")))
                    .suggest(&name, known);
            }
            ExprKind::List(items) => items.iter().for_each(|item| self.check_cases(op, part, item)),
            ExprKind::Binary("|", a, b) | ExprKind::If(_, a, b) => {
                [a, b].into_iter().for_each(|side| self.check_cases(op, part, side))
            }
            _ => {}
        }
    }

    /// What is known about the type of a value once it is an operand.
    pub(super) fn operand_shape(&self, value: &Typed) -> Shape {
        let may_convert = self.frame.rule.as_ref().is_none_or(|rule| rule.converts_types);
        if may_convert { self.after_conversion(&value.ty.shape()) } else { value.ty.shape() }
    }

    fn build_constant(&mut self, number: Typed, hint: Hint) -> Typed {
        let span = number.span;
        let field = |name| self.names.dialects.get(hint.dialect).and_then(|dialect| dialect.field(name));
        let (builder, usual_type) = (field("constant").and_then(ast::Expr::applied), field("constant_type"));
        let ty = hint.ty.or_else(|| Some(self.expect(usual_type.filter(|_| number.ty == Ty::Int)?, &Ty::TYPE)));
        let (Some((builder, _)), Some(ty)) = (&builder, ty) else {
            let error = self.error(Code::TypeMismatch, span, "cannot tell which constant this is");
            match builder {
                Some(_) => error.help("give its type, as in `(const 1 -> i32)`"),
                None => error.help("build it with an op such as `arith.constant`: here no dialect that names a `constant` function uses it"),
            };
            return Typed::error(span);
        };
        let ty = Typed::new(if hint.is_list { ty.part(0) } else { ty }, Ty::TYPE, span);
        let constant = self.call(&Ident::clone(builder), vec![(None, number), (None, ty)], span);
        Typed::new(self.coerce(constant, &Ty::VALUE), Ty::VALUE, span)
    }

    /// Whether an operand must wait for its neighbours, because its type comes from them.
    fn needs_hint(&self, expr: &ast::Expr) -> bool {
        let dag = match &expr.kind {
            ExprKind::Dag(dag) if dag.results.is_empty() => dag,
            ExprKind::If(_, a, b) => return self.needs_hint(a) || self.needs_hint(b),
            kind => return matches!(kind, ExprKind::Int(_)),
        };
        let Some(Named::Op(op)) = dag.operator.name().and_then(|name| self.find(name, dag.operator.span)) else {
            return true;
        };
        let decl = &self.ops[op as usize];
        if decl.def.results.len() != 1 || self.is_derived(op, Part::ResultType(0)) {
            return false;
        }
        let source = decl.type_source(Part::ResultType(0));
        let positional = dag.arguments.iter().filter(|argument| argument.label.is_none());
        let mut alike = (0..decl.def.operands.len() as u8)
            .zip(positional)
            .filter(|(i, _)| decl.type_source(Part::OperandType(*i)) == source);
        !decl.group(source).is_some_and(|group| matches!(group.0.ty, TypeSpec::Computed(_) | TypeSpec::Listed(_)))
            && alike.all(|(_, argument)| self.needs_hint(&argument.value))
    }

    fn is_derived(&self, op: u32, part: Part) -> bool {
        self.ops[op as usize].def.derivations.iter().any(|derivation| derivation.target == part)
    }

    fn build(&mut self, dag: &Dag, span: Span, hint: Option<Hint>) -> Typed {
        let Some(op) = self.resolve_op(&dag.operator) else {
            let values =
                dag.arguments.iter().map(|argument| &argument.value).filter(|value| value.constant().is_none());
            values.chain(&dag.results).for_each(|value| _ = self.hinted(value, None));
            return Typed::error(span);
        };
        let (def, errors) = (self.ops[op as usize].def, self.diagnostics.len());
        let mut given = self.dag_arguments(op, dag, span);
        if let Some(misplaced) = dag.binder.as_ref().map(|name| name.span).or(dag
            .arguments
            .iter()
            .map(|argument| &argument.value)
            .find(|value| matches!(value.kind, ExprKind::Rest))
            .map(|rest| rest.span))
        {
            self.error(Code::Syntax, misplaced, "this can only be written in a pattern");
        }
        for (i, ty) in dag.results.iter().enumerate().take(def.results.len()) {
            self.give(&mut given[def.operands.len() + i], ty, def.results[i].name);
        }
        let mut building = Building { op, values: vec![None; given.len()], given, steps: Vec::new(), hint, span };
        let mut waiting = Vec::new();
        for written in dag.arguments.iter().map(|argument| &argument.value).chain(&dag.results) {
            match building.given.iter().position(|given| given.is_some_and(|given| std::ptr::eq(given, written))) {
                Some(part) => self.build_argument(&mut building, part, written, &mut waiting),
                None if written.constant().is_none() => _ = self.expr(written),
                None => {}
            }
        }
        for (group, number) in waiting {
            let hint = Hint {
                ty: self.operand_hint(&building, Part::OperandType(group as u8)),
                is_list: false,
                dialect: def.dialect(),
            };
            let value = match (number, building.given[group]) {
                (Some(number), _) => self.build_constant(number, hint),
                (None, written) => written.map_or(Typed::error(span), |written| self.hinted(written, Some(hint))),
            };
            building.values[group] = Some(self.hold(value, &mut building.steps));
        }
        if self.diagnostics[errors..].iter().any(|diagnostic| diagnostic.is_error()) {
            return Typed::error(span);
        }
        let shape = self.check_operand_types(&building);
        let parts = self.roles(&mut building);
        let built = Expr::Build(op, parts, span);
        let value = match def.results {
            [only] if only.arity == Arity::One => {
                Typed::new(Expr::native(Native::SoleResult, [built]), Ty::Value(shape), span)
            }
            _ => Typed::new(built, Ty::Op(Some(op)), span),
        };
        value.after(building.steps)
    }

    /// Checks one argument, or leaves it `waiting`, with its number if it is one.
    fn build_argument(
        &mut self,
        building: &mut Building,
        part: usize,
        written: &ast::Expr,
        waiting: &mut Vec<(usize, Option<Typed>)>,
    ) {
        let is_operand =
            self.ops[building.op as usize].def.operands.get(part).is_some_and(|group| group.arity != Arity::Variadic);
        if is_operand && self.needs_hint(written) {
            return waiting.push((part, None));
        }
        self.check_cases(building.op, part, written);
        let value = self.expr(written);
        match self.hold(value, &mut building.steps) {
            number @ Typed { ty: Ty::Int, .. } if is_operand => waiting.push((part, Some(number))),
            value => building.values[part] = Some(value),
        }
    }

    /// The type that an operand must have, as far as the other arguments say.
    fn operand_hint(&mut self, building: &Building, part: Part) -> Option<Expr> {
        let decl = &self.ops[building.op as usize];
        let (def, source) = (decl.def, decl.type_source(part));
        let operands = (0..def.operands.len() as u8).map(Part::OperandType);
        let all = operands.chain((0..def.results.len() as u8).map(Part::ResultType)).zip(&building.values);
        let mut alike = all.filter(|(part, _)| decl.type_source(*part) == source);
        let is_like_result = alike.clone().any(|(part, _)| part == Part::ResultType(0));
        if let Some(known) =
            alike.find_map(|(_, value)| value.clone().filter(|value| !matches!(value.ty, Ty::List(_) | Ty::Unset)))
        {
            return Some(if matches!(known.ty, Ty::Type(_)) {
                known.expr
            } else {
                Expr::native(Native::TypeOf, [self.coerce(known, &Ty::VALUE)])
            });
        }
        match decl.group(source)?.0.ty {
            TypeSpec::Computed(formula) => self.apply(building, formula),
            _ => building
                .hint
                .clone()
                .filter(|_| is_like_result)
                .and_then(|hint| Some(if hint.is_list { hint.ty?.part(0) } else { hint.ty? })),
        }
    }

    /// Calls a formula that reads only the types of single operands that are known by now.
    fn apply(&mut self, building: &Building, formula: Formula) -> Option<Expr> {
        let input = |part: &Part| match *part {
            Part::OperandType(i) => building.values[i as usize]
                .clone()
                .filter(|value| matches!(value.ty, Ty::Value(_)))
                .map(|value| Expr::native(Native::TypeOf, [value.expr])),
            _ => None,
        };
        Some(Expr::Call(formula.function, formula.inputs.iter().map(input).collect::<Option<_>>()?, building.span))
    }

    /// Returns what is known about the type of the first result.
    fn check_operand_types(&mut self, building: &Building) -> Shape {
        let def = self.ops[building.op as usize].def;
        let mut known: Vec<(Part, Shape, Span)> = Vec::new();
        let parts = (0..def.operands.len() as u8)
            .map(Part::OperandType)
            .chain((0..def.results.len() as u8).map(Part::ResultType));
        for (part, value) in parts.zip(&building.values).filter_map(|(part, value)| Some((part, value.as_ref()?))) {
            let decl = &self.ops[building.op as usize];
            let (Some((group, wanted)), source) = (decl.group(part), decl.type_source(part)) else { continue };
            let shape = if matches!(part, Part::OperandType(_)) { self.operand_shape(value) } else { value.ty.shape() };
            let (found, wanted) = (|| self.show_shape(&value.ty.shape()), wanted.clone());
            if !shape.overlaps(&wanted) {
                let found = found();
                let message = format!(
                    "`${}` of `{}` must be `{}`, but this is `{found}`",
                    group.name,
                    def.name,
                    self.show_shape(&wanted)
                );
                self.error(Code::TypeMismatch, value.span, message);
                return Shape::ANY;
            }
            if let Some((_, other, other_span)) =
                known.iter().find(|other| other.0 == source && !other.1.overlaps(&shape))
            {
                let found = found();
                let (label, other_span) = (format!("this is `{}`", self.show_shape(other)), *other_span);
                self.error(
                    Code::TypeMismatch,
                    value.span,
                    format!("`{}` needs these to have one type, but this is `{found}`", def.name),
                )
                .related(other_span, label);
                return Shape::ANY;
            }
            known.push((source, shape, value.span));
        }
        let decl = &self.ops[building.op as usize];
        let Some(declared) = decl.result_shapes.first() else { return Shape::ANY };
        let alike = known.iter().filter(|entry| entry.0 == decl.type_source(Part::ResultType(0)));
        alike.fold(declared.clone(), |shape, entry| shape.narrowed(&entry.1))
    }

    fn roles(&mut self, building: &mut Building) -> Vec<(Role, Expr)> {
        let (op, span) = (building.op, building.span);
        let def = self.ops[op as usize].def;
        let mut values = std::mem::take(&mut building.values).into_iter();
        let mut next = || values.next().flatten();
        let mut parts = Vec::new();
        for group in def.operands {
            parts.push(self.role(next(), group.arity, Ty::VALUE, [Role::Operand, Role::Operands]));
        }
        let mut is_typed = true;
        for (i, group) in (0..).zip(def.results) {
            match next() {
                Some(ty) => parts.push(self.role(Some(ty), group.arity, Ty::TYPE, [Role::Result(i), Role::Results(i)])),
                None => is_typed &= group.arity != Arity::One || self.is_inferred(op, Part::ResultType(i)),
            }
        }
        match building.hint.take() {
            Some(Hint { ty: Some(ty), is_list, .. }) => {
                parts.push((if is_list { Role::AllExpected } else { Role::Expected }, ty))
            }
            _ if is_typed => {}
            _ => {
                _ = self
                    .error(Code::TypeMismatch, span, format!("the result type of `{}` cannot be inferred", def.name))
                    .help("state it after the operands, with `-> type`")
            }
        }
        let mut missing = Vec::new();
        for (slot, attribute) in (0..).zip(def.attributes) {
            match next() {
                Some(value) => parts.push((
                    Role::Attribute(slot),
                    self.coerce(value, &self.ops[op as usize].attribute_types[slot as usize].clone()),
                )),
                None if attribute.optional || self.is_derived(op, Part::Attribute(slot)) => {}
                None if self.ops[op as usize].has_default(Part::Attribute(slot)) => {}
                None => missing.push(attribute.name),
            }
        }
        if building.given.last().is_some_and(Option::is_some) {
            missing.clear();
        }
        for region in def.regions {
            parts.push(self.role(next(), region.arity, Ty::Region, [Role::Region, Role::Regions]));
        }
        for successor in def.successors {
            let block = next();
            missing.extend((block.is_none() && successor.arity == Arity::One).then_some(successor.name));
            parts.push(self.role(block, successor.arity, Ty::Block, [Role::Successor, Role::Successors]));
        }
        parts.extend(next().map(|attributes| (Role::Attributes, self.coerce(attributes, &Ty::ATTR))));
        if let Some(name) = missing.first() {
            self.error(Code::Count, span, format!("`{}` needs its `{}`", def.name, missing.join("`, `")))
                .help(format!("add `{name} = ...`"));
        }
        parts
    }

    fn is_inferred(&self, op: u32, part: Part) -> bool {
        let decl = &self.ops[op as usize];
        let is_open =
            decl.group(part).is_some_and(|group| matches!(group.0.ty, TypeSpec::Any | TypeSpec::Satisfies { .. }));
        let is_shared = (0..decl.def.operands.len() as u8).any(|i| decl.type_source(Part::OperandType(i)) == part);
        !is_open || is_shared || self.is_derived(op, part)
    }

    /// One item may be given for a variadic group.
    fn role(&mut self, value: Option<Typed>, arity: Arity, item: Ty, [one, many]: [Role; 2]) -> (Role, Expr) {
        match value {
            None => (one, Expr::NOTHING),
            Some(value) if arity == Arity::Variadic && matches!(value.ty, Ty::List(_) | Ty::Op(_)) => {
                (many, self.coerce(value, &Ty::list(item)))
            }
            Some(value) => (one, self.coerce(value, &item)),
        }
    }
}
