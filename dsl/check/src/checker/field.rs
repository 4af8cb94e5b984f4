//! `a.b` and `a[i]`: parameters of types and attributes, parts of ops, items of lists, and functions used as fields.

use super::layout::Accessed;
use super::print::joined;
use super::{Checker, Helper, Typed};
use crate::types::{Known, Ty};
use patternc_schema::diagnostic::Code;
use patternc_schema::natives::Native;
use patternc_schema::program::Expr;
use patternc_syntax::ast::{self, ExprKind, Ident};

/// Parameters that built-in types and attributes have gained since format version 1. A file may have had a function or a
/// parameter of such a name, so the user's comes first.
const ADDED_PARAMETERS: &[&str] = &["column", "constraints", "equalities", "inner", "kind", "line", "metadata", "role"];

impl Checker<'_> {
    pub(super) fn access(&mut self, expr: &ast::Expr) -> Typed {
        let accessed = self.accessed(expr);
        Typed { span: expr.span, ..self.settle(accessed) }
    }

    pub(super) fn accessed(&mut self, expr: &ast::Expr) -> Accessed {
        match &expr.kind {
            ExprKind::Field(subject, name) if &*name.text == "size" && self.is_list_variable(subject) => {
                let list = self.container(subject);
                let list = self.settle(list);
                self.field(list, name)
            }
            ExprKind::Field(subject, name) => {
                let subject = match self.accessed(subject) {
                    Accessed::Place(place) if self.has_field(&place, name) => {
                        return Accessed::Place(self.place_field(place, name));
                    }
                    subject => Typed { span: expr.span, ..self.settle(subject) },
                };
                self.field(subject, name)
            }
            ExprKind::Index(subject, index) => match (self.container(subject), self.expr(index)) {
                (Accessed::Place(place), index) if place.is_array() => Accessed::Place(self.place_index(place, index)),
                (subject, index) => {
                    let subject = self.settle(subject);
                    Accessed::Value(self.item(subject, index))
                }
            },
            _ => Accessed::Value(self.expr(expr)),
        }
    }

    /// Reads a parameter that the term is known to have.
    pub(super) fn parameter(&self, subject: &Typed, term: u32, position: usize) -> Typed {
        let mut ty = self.terms[term as usize].parameter_type(position);
        let shape = subject.ty.shape();
        let known =
            shape.0.iter().flat_map(|cases| cases.iter()).filter(|case| case.term == term).map(|case| {
                match case.known(position) {
                    Some(Known::Shape(shape)) => shape.clone(),
                    _ => Default::default(),
                }
            });
        ty = ty.with_shape(known.reduce(|a, b| a.union(&b)).unwrap_or_default());
        Typed::new(Expr::native(Native::Parameter, [subject.expr.clone(), Expr::number(position)]), ty, subject.span)
    }

    fn is_list_variable(&self, expr: &ast::Expr) -> bool {
        let ExprKind::Var(name) = &expr.kind else { return false };
        self.peek(name).is_some_and(|variable| matches!(variable.value.ty, Ty::List(_)))
    }

    /// What an item or a size is taken from.
    fn container(&mut self, expr: &ast::Expr) -> Accessed {
        match &expr.kind {
            ExprKind::Var(name) => Accessed::Value(self.glance(name, expr.span)),
            _ => self.accessed(expr),
        }
    }

    fn settle(&mut self, accessed: Accessed) -> Typed {
        match accessed {
            Accessed::Value(value) => value,
            Accessed::Place(place) => self.read_place(place),
        }
    }

    fn item(&mut self, subject: Typed, index: Typed) -> Typed {
        let subject = self.as_tuple(subject);
        let ty = match (&subject.ty, &index.expr) {
            (Ty::Map(parts), _) => {
                let arguments = [subject.expr, self.map_key(index, &parts[0]), super::coerce::unset(&parts[1])];
                return Typed::new(Expr::native(Native::MapGet, arguments), parts[1].clone(), subject.span);
            }
            (Ty::List(item), _) => (**item).clone(),
            (Ty::Tuple(parts), &Expr::Word(i)) if (0..parts.len() as i64).contains(&i) => parts[i as usize].clone(),
            _ => {
                self.mismatch(&subject, "a list, or a tuple with such a position");
                Ty::Error
            }
        };
        Typed::new(Expr::native(Native::Item, [subject.expr, self.coerce(index, &Ty::Int)]), ty, subject.span)
    }

    fn field(&mut self, subject: Typed, name: &Ident) -> Accessed {
        let own = match subject.ty {
            Ty::Error => Some(Typed::error(subject.span)),
            Ty::Type(_) | Ty::Attr(_) => self.term_field(&subject, name),
            Ty::Op(Some(op)) => {
                self.op_parts(op, &subject).into_iter().find(|part| *part.0 == *name.text).map(|part| part.1)
            }
            Ty::Record(id) => (self.records[id as usize].field(&name.text))
                .map(|(position, ty)| Typed::new(subject.expr.clone().part(position), ty, subject.span)),
            Ty::Layout(_) | Ty::Value(_) => match self.layout_member(&subject, name) {
                Some(member) => return member,
                None => None,
            },
            _ => None,
        };
        let span = subject.span;
        Accessed::Value(match own {
            Some(value) => {
                self.note_field(&subject, name, &value.ty);
                value
            }
            None if self.can_call(name, &subject) => self.call(name, vec![(None, subject)], span),
            None => self.unknown_field(&subject, name),
        })
    }

    /// The terms in sight that the subject may be.
    pub(super) fn possible_terms(&self, subject: &Typed) -> Vec<u32> {
        let mut terms: Vec<u32> = match subject.ty.shape().0 {
            Some(cases) => cases.iter().map(|case| case.term).collect(),
            None => {
                let is_possible = |term: &super::terms::TermDecl| {
                    term.def.is_type == matches!(subject.ty, Ty::Type(_))
                        && self.files.visibility.sees(subject.span.file, term.record.span.file)
                };
                (0..self.terms.len() as u32).filter(|&term| is_possible(&self.terms[term as usize])).collect()
            }
        };
        terms.sort_unstable();
        terms.dedup();
        terms
    }

    fn term_field(&mut self, subject: &Typed, name: &Ident) -> Option<Typed> {
        let possible = self.possible_terms(subject);
        let position = |&term: &u32| Some((term, self.terms[term as usize].parameter(&name.text)?));
        let mut places: Vec<(u32, usize)> = possible.iter().filter_map(position).collect();
        if ADDED_PARAMETERS.contains(&&*name.text) {
            let sources = &self.files.sources;
            let is_own = |place: &(u32, usize)| !sources.file(self.terms[place.0 as usize].record.span).is_builtin;
            if places.iter().any(is_own) || (!sources.file(name.span).is_builtin && self.can_call(name, subject)) {
                places.retain(is_own);
            }
        }
        let reads: Vec<Typed> =
            places.iter().map(|&(term, position)| self.parameter(subject, term, position)).collect();
        let first = reads.first()?;
        let Some(ty) = reads.iter().try_fold(Ty::Never, |ty, read| ty.join(&read.ty)) else {
            let error = self.error(
                Code::TypeMismatch,
                name.span,
                format!("the type of `{}` depends on what this is", name.text),
            );
            error.help("narrow it first, with `is` or `match`");
            return Some(Typed::error(subject.span));
        };
        if subject.ty.shape().0.is_some()
            && places.len() == possible.len()
            && places.iter().all(|place| place.1 == places[0].1)
        {
            return Some(Typed { ty, ..first.clone() });
        }
        let read =
            self.helper(Helper::Parameter(places.clone()), &format!("{} of", name.text), &[Ty::TYPE], |checker| {
                let reason = [
                    Expr::native(Native::ShowTerm, [Expr::Local(0)]),
                    checker.string(&format!(" has no `{}`", name.text)),
                ];
                let chain = places.iter().rfold(Expr::Fail(Box::new(joined(reason))), |rest, &(term, position)| {
                    let read = Expr::native(Native::Parameter, [Expr::Local(0), Expr::number(position)]);
                    Expr::choose(Expr::native(Native::IsKind, [Expr::Local(0), Expr::TermKind(term)]), read, rest)
                });
                (chain, ty.widened())
            });
        Some(Typed::new(Expr::Call(read, vec![subject.expr.clone()], subject.span), ty, subject.span))
    }

    fn unknown_field(&mut self, subject: &Typed, name: &Ident) -> Typed {
        let (mut known, mut parts) = (self.field_functions(subject), Vec::new());
        match subject.ty {
            Ty::Op(Some(op)) => parts.extend(self.op_parts(op, subject).iter().map(|part| part.0)),
            Ty::Record(id) => known.extend(self.records[id as usize].fields.iter().map(|field| &*field.0.text)),
            Ty::Layout(_) | Ty::Value(_) => known.extend(self.layout_members(subject)),
            Ty::Type(_) | Ty::Attr(_) => {
                known.extend(
                    self.possible_terms(subject)
                        .iter()
                        .flat_map(|&term| self.terms[term as usize].def.parameters)
                        .map(|parameter| parameter.name),
                );
            }
            _ => {}
        }
        self.note_possible_fields(name, &[&parts[..], &known].concat());
        let error = self.error(
            Code::UnknownField,
            name.span,
            format!("`{}` has no field `{}`", self.show(&subject.ty), name.text),
        );
        if subject.ty == Ty::Op(None) {
            error.help("say which op it is first, as in `require $op is dialect.name;`");
        }
        error.suggest_part(&name.text, &parts).suggest(&name.text, known.iter().chain(&parts));
        Typed::error(subject.span)
    }
}
