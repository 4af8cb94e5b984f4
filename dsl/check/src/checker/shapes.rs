//! What a pattern on types or attributes says statically, and the run-time test of such knowledge.

use super::names::{Named, integer_type};
use super::{Checker, Helper};
use crate::types::{Known, Shape, ShapeCase, Ty};
use patternc_schema::natives::Native;
use patternc_schema::program::Expr;
use patternc_schema::source::Span;
use patternc_schema::{ParameterKind, UNSET_INT};
use patternc_syntax::ast::{self, Argument, ExprKind};

/// Ends the search through constraints that are defined by each other.
const MAX_DEPTH: usize = 16;

impl Checker<'_> {
    /// The types or attributes that a pattern or a constant may stand for. `None` if it is neither.
    pub(super) fn shape_of(&mut self, expr: &ast::Expr) -> Option<Ty> {
        let mut strings = Vec::new();
        let ty = self.read_shape(expr, 0, &mut strings);
        if strings.is_empty() {
            return ty;
        }
        strings.iter().for_each(|string| _ = self.string_id(string));
        self.read_shape(expr, 0, &mut strings)
    }

    pub(super) fn constraint_has_shape(&self, constraint: usize, shape: &Shape) -> bool {
        self.constraint_shape(constraint, 0, &mut Vec::new())
            .is_some_and(|ty| ty.shape().is_within(shape) && shape.is_within(&ty.shape()))
    }

    /// Whether this stands for many types or attributes, or binds a name, rather than for one value.
    pub(super) fn is_pattern(&self, expr: &ast::Expr, is_bound: &dyn Fn(&str) -> bool) -> bool {
        match &expr.kind {
            ExprKind::Wildcard | ExprKind::Bind(..) | ExprKind::Binary("|" | "where", ..) => true,
            ExprKind::Var(name) => !is_bound(name),
            ExprKind::List(items) | ExprKind::Tuple(items) => items.iter().any(|item| self.is_pattern(item, is_bound)),
            ExprKind::Name(name) => match self.find(name, expr.span) {
                Some(Named::Term(term)) => !self.terms[term as usize].def.parameters.is_empty(),
                Some(Named::Constraint(_) | Named::Op(_) | Named::Interface(_)) => true,
                None if &**name == "Op" => true,
                _ => matches!(&**name, "Type" | "Attr"),
            },
            ExprKind::Generic(name, arguments) => {
                let Some(Named::Term(term)) = self.find(&name.text, name.span) else { return false };
                let mut left_out = self.terms[term as usize].def.parameters.iter().skip(arguments.len());
                left_out.any(|parameter| parameter.default.is_none())
                    || arguments
                        .iter()
                        .any(|argument| argument.label.is_some() || self.is_pattern(&argument.value, is_bound))
            }
            _ => false,
        }
    }

    /// `term`, as a type that says nothing else.
    pub(super) fn term_type(&self, term: u32, parameters: Vec<(usize, Known)>) -> Ty {
        let shape = Shape::of(term, parameters);
        if self.terms[term as usize].def.is_type { Ty::Type(shape) } else { Ty::Attr(shape) }
    }

    pub(super) fn builtin_term(&self, name: &str) -> Option<u32> {
        self.terms.iter().position(|term| term.def.name == name).map(|term| term as u32)
    }

    /// Tests a type or attribute, which is evaluated once.
    pub(super) fn shape_test(&mut self, subject: Expr, shape: &Shape) -> Expr {
        let Some(cases) = &shape.0 else { return Expr::TRUE };
        if let [case] = &cases[..]
            && case.parameters.is_empty()
        {
            return self.case_test(subject, case);
        }
        let name = format!("is {}", self.show_shape(shape));
        let test = self.helper(Helper::ShapeTest(shape.clone()), &name, &[Ty::TYPE], |checker| {
            let tests = cases.iter().rev().map(|case| checker.case_test(Expr::Local(0), case));
            (tests.reduce(|rest, test| test.or(rest)).unwrap_or_default(), Ty::Bool)
        });
        Expr::Call(test, vec![subject], Span::default())
    }

    /// What is still known of a value's type once some type rules may have changed it: numbers stay numbers.
    pub(super) fn after_conversion(&self, shape: &Shape) -> Shape {
        let Some(cases) = &shape.0 else { return Shape::ANY };
        let converted = cases.iter().map(|case| match (self.terms[case.term as usize].def.name, case.known(1)) {
            ("builtin.index", _) => Shape::of(case.term, Vec::new()).union(&self.builtin_shape("builtin.integer")),
            ("builtin.integer" | "builtin.float", _) => Shape::of(case.term, Vec::new()),
            ("builtin.vector" | "builtin.tensor", Some(Known::Shape(element))) => {
                match self.after_conversion(element) {
                    Shape(None) => Shape::ANY,
                    element => Shape::of(case.term, vec![(1, Known::Shape(element))]),
                }
            }
            ("builtin.unranked_tensor", _) => Shape(Some([case.clone()].into())),
            _ => Shape::ANY,
        });
        converted.reduce(|a, b| a.union(&b)).unwrap_or_default()
    }

    fn builtin_shape(&self, name: &str) -> Shape {
        self.builtin_term(name).map_or(Shape::ANY, |term| Shape::of(term, Vec::new()))
    }

    fn case_test(&mut self, subject: Expr, case: &ShapeCase) -> Expr {
        let mut test = Expr::native(Native::IsKind, [subject.clone(), Expr::TermKind(case.term)]);
        for (position, known) in &case.parameters {
            let parameter = Expr::native(Native::Parameter, [subject.clone(), Expr::number(*position)]);
            test = test.and(match known {
                Known::Word(word) => Expr::native(Native::Equal, [parameter, Expr::Word(*word)]),
                Known::String(string) => Expr::native(Native::Equal, [parameter, Expr::String(*string)]),
                Known::Shape(shape) => self.shape_test(parameter, shape),
            });
        }
        test
    }

    /// Strings that have no id yet are left out of the shape, and listed in `strings`.
    fn read_shape(&self, expr: &ast::Expr, depth: usize, strings: &mut Vec<Vec<u8>>) -> Option<Ty> {
        let (name, arguments) = match &expr.kind {
            _ if depth > MAX_DEPTH => return None,
            ExprKind::Bind(inner, _) | ExprKind::Binary("where", inner, _) => {
                return self.read_shape(inner, depth, strings);
            }
            ExprKind::Binary("|", a, b) => {
                return self.read_shape(a, depth, strings)?.join(&self.read_shape(b, depth, strings)?);
            }
            _ => expr.applied()?,
        };
        match (self.find(&name.text, name.span), &*name.text) {
            (Some(Named::Constraint(id)), _) => self.constraint_shape(id as usize, depth, strings),
            (Some(Named::Constant(id)), _) => {
                self.read_shape(&self.constants[id as usize].0.arguments[0], depth + 1, strings)
            }
            (Some(Named::Term(term)), _) => {
                let is_exact = !self.is_pattern(expr, &|_| true);
                Some(self.term_type(term, self.known_parameters(term, arguments, is_exact, depth, strings)))
            }
            (None, "Type") => Some(Ty::TYPE),
            (None, "Attr") => Some(Ty::ATTR),
            (None, name) => {
                let (width, signedness) = integer_type(name)?;
                let signedness =
                    signedness.map_or(Some(Known::Word(0)), |text| self.known_string(text.as_bytes(), strings));
                let parameters = [(0, Known::Word(width))].into_iter().chain(signedness.map(|known| (1, known)));
                Some(self.term_type(self.builtin_term("builtin.integer")?, parameters.collect()))
            }
            _ => None,
        }
    }

    fn constraint_shape(&self, constraint: usize, depth: usize, strings: &mut Vec<Vec<u8>>) -> Option<Ty> {
        if let Some(known) = self.constraint_shapes.borrow().get(&constraint) {
            return Some(known.clone());
        }
        let missing = strings.len();
        let ty = self.read_shape(&self.constraints[constraint].0.arguments[0], depth + 1, strings)?;
        if strings.len() == missing {
            self.constraint_shapes.borrow_mut().insert(constraint, ty.clone());
        }
        Some(ty)
    }

    fn known_parameters(
        &self,
        term: u32,
        arguments: &[Argument],
        is_exact: bool,
        depth: usize,
        strings: &mut Vec<Vec<u8>>,
    ) -> Vec<(usize, Known)> {
        let parameters = self.terms[term as usize].def.parameters.iter().enumerate().filter(|entry| !entry.1.list);
        let known = parameters.filter_map(|(position, parameter)| {
            let Some(argument) = ast::argument_for(arguments, parameter.name, position) else {
                return Some((position, Known::Word(parameter.default.filter(|_| is_exact)?)));
            };
            let known = match &argument.kind {
                ExprKind::Int(number) => Known::Word(*number),
                ExprKind::Bool(truth) => Known::Word((*truth).into()),
                ExprKind::Unset => Known::Word(if parameter.kind == ParameterKind::Int { UNSET_INT } else { 0 }),
                ExprKind::String(bytes) => self.known_string(bytes, strings)?,
                _ => Known::Shape(Shape(Some(self.read_shape(argument, depth + 1, strings)?.shape().0?))),
            };
            Some((position, known))
        });
        known.collect()
    }

    fn known_string(&self, bytes: &[u8], strings: &mut Vec<Vec<u8>>) -> Option<Known> {
        let id = self.string_ids.get(bytes).copied();
        if id.is_none() {
            strings.push(bytes.to_vec());
        }
        id.map(Known::String)
    }
}
