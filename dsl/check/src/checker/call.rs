//! Functions: their declarations, their bodies, and choosing one for a call.

use super::coerce::{Fit, is_set, is_unset};
use super::names::Named;
use super::{Checker, Typed, leak_str};
use crate::record::{Link, Record};
use crate::types::Ty;
use patternc_schema::FunctionId;
use patternc_schema::diagnostic::{Code, counted};
use patternc_schema::natives::Native;
use patternc_schema::program::{Expr, Extern, ExternType};
use patternc_schema::source::Span;
use patternc_syntax::ast::{self, Argument, Ident, Parameter};

#[derive(Clone)]
pub(super) struct FunctionSignature<'a> {
    record: &'a Record,
    parameters: Vec<Ty>,
    result: Ty,
    callee: Callee,
}

#[derive(Clone, Copy)]
enum Callee {
    Function(FunctionId),
    Native(Native),
    Extern(u32),
}

impl<'a> FunctionSignature<'a> {
    /// Unless it is a native or a Rust function.
    pub fn function(&self) -> Option<(&'a Record, FunctionId)> {
        if let Callee::Function(id) = self.callee { Some((self.record, id)) } else { None }
    }
}

/// Checked arguments, some with a parameter's name.
pub(super) type Arguments = Vec<(Option<Ident>, Typed)>;

/// A function that can take a call's arguments.
struct Applicable {
    signature: usize,
    /// The parameter that each argument is for.
    positions: Vec<usize>,
    variables: Vec<(char, Ty)>,
    fits: Vec<Fit>,
}

impl<'a> Checker<'a> {
    pub(super) fn declare_function(&mut self, record: &'a Record) {
        if record.name.is_none() || (record.base != "Fn" && record.arguments.is_empty()) {
            return;
        }
        let (parameters, result) = self.types_of(record);
        let outer_name = record.arguments.get(1).map_or(leak_str(record.name()), |name| self.literal_string(name));
        let callee = match record.base {
            "Fn" => Callee::Function(self.reserve_function()),
            "Native" => match self.native(record, outer_name, &parameters, &result) {
                Some(native) => Callee::Native(native),
                None => return,
            },
            _ => {
                let mut plain = |ty: &Ty| {
                    Ty::plain(ty).unwrap_or_else(|| {
                        let error = self.error(
                            Code::TypeMismatch,
                            record.span,
                            format!("a Rust function cannot take or give `{}`", self.show(ty)),
                        );
                        error.help("pass it an `int`, a `bool`, a `string`, or a list of those");
                        ExternType::Void
                    })
                };
                let (parameters, result) = (parameters.iter().map(&mut plain).collect(), plain(&result));
                self.externs.push(Extern { path: outer_name.to_owned(), parameters, result, span: record.span });
                Callee::Extern(self.externs.len() as u32 - 1)
            }
        };
        let same_name = self.names.functions.entry(record.name()).or_default();
        let twin = same_name
            .iter()
            .find(|other| {
                other.0.file == record.span.file && self.signatures[other.1 as usize].parameters == parameters
            })
            .copied();
        same_name.push((record.span, self.signatures.len() as u32));
        self.signatures.push(FunctionSignature { record, parameters, result, callee });
        if let Some((first, _)) = twin {
            self.defined_twice(record.name(), record.span, first);
        }
    }

    /// The engine's native that a record declares, if the declaration agrees with it.
    fn native(&mut self, record: &Record, name: &str, parameters: &[Ty], result: &Ty) -> Option<Native> {
        if !self.files.sources.file(record.span).is_builtin {
            self.error(Code::Declaration, record.span, "only the prelude declares natives")
                .help("a Rust function of your own is an `Extern`");
            return None;
        }
        let agrees = |native: &Native| {
            let mut pairs = native.parameters().iter().copied().zip(parameters).chain([(native.result(), result)]);
            native.parameters().len() == parameters.len() && pairs.all(|(kind, ty)| ty.is_held_as(kind))
        };
        let native = Native::named(name).filter(agrees);
        if native.is_none() {
            self.error(
                Code::Declaration,
                record.span,
                format!("the table of natives has no `{name}` with these types"),
            );
        }
        native
    }

    /// The types of a function's parameters and of its result.
    pub(super) fn types_of(&mut self, record: &Record) -> (Vec<Ty>, Ty) {
        let parameters = self.parameter_types(&record.parameters);
        (parameters, record.arguments.first().map_or(Ty::Void, |ty| self.resolve_type(ty)))
    }

    pub(super) fn parameter_types(&mut self, parameters: &[Parameter]) -> Vec<Ty> {
        let ty = |parameter: &Parameter| match &parameter.ty {
            Some(ty) => self.resolve_type(ty),
            None => {
                self.error(
                    Code::Declaration,
                    parameter.name.span,
                    format!("`${}` needs a type before it", parameter.name.text),
                );
                Ty::Error
            }
        };
        parameters.iter().map(ty).collect()
    }

    pub(super) fn define_function(&mut self, signature: usize) {
        let FunctionSignature { record, parameters, result, callee: Callee::Function(id) } =
            self.signatures[signature].clone()
        else {
            return;
        };
        if let Link::Function(import) = record.link {
            return self.import_function(id, record.name(), (parameters, result), import);
        }
        self.define(id, record.name(), record.span, &parameters, |checker| {
            checker.name_parameters(record, (0..).zip(record.parameters.iter().zip(&parameters)), &result);
            let mut steps = Vec::new();
            for (local, parameter) in (0..).zip(&record.parameters) {
                if let Some(interface) = parameter.ty.as_ref().and_then(|ty| checker.interface_named(ty)) {
                    let check = checker.require_interface(Expr::Local(local), interface);
                    steps.push(Expr::choose(is_unset(Expr::Local(local), &Ty::Op(None)), Expr::NOTHING, check));
                }
            }
            if let Some(dispatch) = checker.dispatch(record) {
                checker.use_everything();
                steps.extend(dispatch);
                if record.body.is_empty() {
                    return (Expr::Sequence(steps), result);
                }
            }
            (checker.function_body(record, &result).after(steps), result)
        });
    }

    /// Prepares the frame for a function's body.
    pub(super) fn name_parameters<'p>(
        &mut self,
        record: &Record,
        parameters: impl Iterator<Item = (u32, (&'p Parameter, &'p Ty))>,
        result: &Ty,
    ) {
        self.find_assigned(&record.body);
        self.frame.returns = Some(result.clone());
        for (local, (parameter, ty)) in parameters {
            let ty = if self.frame.assigned.contains(&parameter.name.text) { ty.widened() } else { ty.clone() };
            self.name_local(&parameter.name, local, ty);
        }
    }

    pub(super) fn function_body(&mut self, record: &Record, result: &Ty) -> Expr {
        let (body, end) = self.block(&record.body);
        if end != Ty::Never && !matches!(result, Ty::Void | Ty::Error) {
            let message = format!("`{}` can reach its end without returning `{}`", record.name(), self.show(result));
            self.error(Code::TypeMismatch, record.span, message);
        }
        body
    }

    pub(super) fn arguments(&mut self, arguments: &[Argument]) -> Arguments {
        arguments.iter().map(|argument| (argument.label.clone(), self.expr(&argument.value))).collect()
    }

    pub(super) fn call_expr(&mut self, callee: &ast::Expr, arguments: &[Argument], span: Span) -> Typed {
        let Some((name, generic)) = callee.applied() else { return Typed::error(span) };
        if let Some(Named::Layout(layout)) = self.find(&name.text, name.span) {
            return self.layout_value(layout, callee, arguments, span);
        }
        if let (Some(Named::Record(record)), []) = (self.find(&name.text, name.span), generic)
            && !self.hides_record(&name, record)
        {
            return self.record_value(record, arguments, span);
        }
        if let Some(ty) = self.map_type(callee) {
            if let Some(extra) = arguments.first() {
                self.error(Code::Count, extra.value.span, "a new map is empty, and takes no argument");
            }
            return Typed::new(Expr::native(Native::NewMap, []), ty, span);
        }
        if !generic.is_empty() {
            self.error(
                Code::TypeMismatch,
                callee.span,
                format!("`{}` is not a layout, and a function takes no `<...>`", name.text),
            );
        }
        let arguments = self.arguments(arguments);
        match (&*name.text, &arguments[..]) {
            ("contains", [(None, map @ Typed { ty: Ty::Map(_), .. }), (None, key)]) => {
                Typed::new(self.with_key(Native::MapHas, map.clone(), key.clone()), Ty::Bool, span)
            }
            ("remove", [(None, map @ Typed { ty: Ty::Map(_) | Ty::Error, .. }), (None, key)]) => {
                Typed::new(self.with_key(Native::MapRemove, map.clone(), key.clone()), Ty::Void, span)
            }
            _ if self.is_function(&name) => self.call(&name, arguments, span),
            ("fail", [(None, reason)]) => {
                Typed::new(Expr::Fail(Box::new(self.coerce(reason.clone(), &Ty::String))), Ty::Never, span)
            }
            ("keep", []) => self.keep(span),
            ("print", _) => self.print(arguments.into_iter().map(|argument| argument.1).collect(), span),
            ("contains" | "position", [(None, list), (None, item)]) => {
                self.search(&name.text, list.clone(), item.clone(), span)
            }
            _ => self.call(&name, arguments, span),
        }
    }

    /// Whether a function in sight is nearer than the record of its name, as a user's is than a built-in one.
    fn hides_record(&self, name: &Ident, record: u32) -> bool {
        let file = self.records[record as usize].record.span.file;
        self.overloads(name).any(|one| self.files.visibility.hides(self.signatures[one].record.span.file, file))
    }

    pub(super) fn is_function(&self, name: &Ident) -> bool {
        self.overloads(name).next().is_some()
    }

    /// Whether some function of this name takes one such argument.
    pub(super) fn can_call(&self, name: &Ident, argument: &Typed) -> bool {
        self.overloads(name).any(|signature| self.applicable(signature, &vec![(None, argument.clone())]).is_some())
    }

    /// The functions in sight that could be written as a field of this value.
    pub(super) fn field_functions(&self, subject: &Typed) -> Vec<&'a str> {
        let can_call = |name: &&str| self.can_call(&Ident { text: (*name).into(), span: subject.span }, subject);
        self.names.functions.keys().copied().filter(can_call).collect()
    }

    pub(super) fn call(&mut self, name: &Ident, arguments: Arguments, span: Span) -> Typed {
        let Some(chosen) = self.choose_overload(name, &arguments, span) else { return Typed::error(span) };
        let FunctionSignature { record, parameters, result, callee } = self.signatures[chosen.signature].clone();
        self.files.note_definition(name.span, &name.text, record.span);
        let (mut values, mut steps) = (vec![None; parameters.len()], Vec::new());
        let subject = arguments.first().map(|argument| Ty::Type(argument.1.ty.shape()));
        let result = match (callee, subject) {
            // What is known about a value is known about its type.
            (Callee::Native(Native::TypeOf), Some(ty)) => ty,
            (Callee::Native(Native::Types), Some(ty)) => Ty::list(ty),
            (Callee::Native(Native::FailAt | Native::Stop), _) => Ty::Never,
            _ => result,
        };
        let is_in_order = chosen.positions.is_sorted();
        for ((_, argument), &position) in arguments.into_iter().zip(&chosen.positions) {
            let argument = if is_in_order { argument } else { self.hold(argument, &mut steps) };
            values[position] = Some(self.coerce(argument, &parameters[position].substituted(&chosen.variables)));
        }
        let with_defaults = values.into_iter().zip(record.parameters.iter().zip(&parameters));
        let values = with_defaults
            .filter_map(|(value, (parameter, ty))| value.or_else(|| Some(self.expect(parameter.default.as_ref()?, ty))))
            .collect();
        self.frame.erasures.extend(matches!(callee, Callee::Native(Native::Erase)).then_some(span));
        if let (Callee::Function(id), false) = (callee, self.files.sources.file(name.span).is_builtin) {
            let place = self.places.location(&self.files.sources, name.span);
            self.call_sites.insert((span, id), format!("in `{}`, called at {place}", name.text));
        }
        let call = match callee {
            Callee::Function(id) => Expr::Call(id, values, span),
            Callee::Native(native) => Expr::Native(native, values),
            Callee::Extern(id) => Expr::Extern(id, values),
        };
        Typed::new(call.after(steps), result.substituted(&chosen.variables), span)
    }

    fn overloads(&self, name: &Ident) -> impl Iterator<Item = usize> {
        let seen = self.names.functions.get(&*name.text).into_iter().flatten();
        seen.filter(|entry| self.files.visibility.sees_name(name.span.file, entry.0)).map(|entry| entry.1 as usize)
    }

    fn applicable(&self, signature: usize, arguments: &Arguments) -> Option<Applicable> {
        let FunctionSignature { record, parameters, .. } = &self.signatures[signature];
        let positions = self.positions(record, arguments)?;
        let mut variables = Vec::new();
        let pairs =
            || positions.iter().zip(arguments).map(|(&position, argument)| (&parameters[position], &argument.1.ty));
        pairs().for_each(|(parameter, argument)| parameter.infer(argument, &mut variables));
        let fits = pairs()
            .map(|(parameter, argument)| self.fit(argument, &parameter.substituted(&variables)))
            .collect::<Option<_>>()?;
        Some(Applicable { signature, positions, variables, fits })
    }

    /// The parameter for each argument, if each parameter without a default gets exactly one.
    fn positions(&self, record: &Record, arguments: &Arguments) -> Option<Vec<usize>> {
        let position = |(i, (label, _)): (usize, &(Option<Ident>, Typed))| match label {
            Some(label) => record.parameters.iter().position(|parameter| parameter.name.text == label.text),
            None => (i < record.parameters.len()).then_some(i),
        };
        let positions: Vec<usize> = arguments.iter().enumerate().map(position).collect::<Option<_>>()?;
        let is_served =
            |(i, parameter): (usize, &Parameter)| match positions.iter().filter(|&&position| position == i).count() {
                0 => parameter.default.is_some(),
                count => count == 1,
            };
        record.parameters.iter().enumerate().all(is_served).then_some(positions)
    }

    /// Prefers the nearest file, then the best fit, then the narrowest parameters.
    fn choose_overload(&mut self, name: &Ident, arguments: &Arguments, span: Span) -> Option<Applicable> {
        let mut all: Vec<Applicable> =
            self.overloads(name).filter_map(|signature| self.applicable(signature, arguments)).collect();
        if all.len() > 1 {
            let files: Vec<u32> = all.iter().map(|one| self.signatures[one.signature].record.span.file).collect();
            all.retain(|one| {
                !files
                    .iter()
                    .any(|&file| self.files.visibility.hides(file, self.signatures[one.signature].record.span.file))
            });
            let cost = |one: &Applicable| one.fits.iter().map(|&fit| fit as usize).sum::<usize>();
            let least = all.iter().map(cost).min();
            all.retain(|one| Some(cost(one)) == least);
        }
        let is_narrowest = |one: &Applicable| {
            let parameters = |one: &Applicable| self.signatures[one.signature].parameters.iter();
            let is_within = |other: &Applicable| {
                parameters(one).zip(parameters(other)).all(|(a, b)| self.fit(a, b) == Some(Fit::Exact))
            };
            all.iter()
                .filter(|other| other.signature != one.signature)
                .all(|other| is_within(other) && !parameters(one).eq(parameters(other)))
        };
        if let Some(best) = all.iter().position(is_narrowest) {
            return Some(all.swap_remove(best));
        }
        if !arguments.iter().any(|argument| argument.1.ty.has(&|ty| *ty == Ty::Error)) {
            self.explain_no_choice(name, arguments, &all, span);
        }
        None
    }

    fn explain_no_choice(&mut self, name: &Ident, arguments: &Arguments, ties: &[Applicable], span: Span) {
        let overloads: Vec<usize> = if ties.is_empty() {
            self.overloads(name).collect()
        } else {
            ties.iter().map(|tie| tie.signature).collect()
        };
        if overloads.is_empty() {
            let elsewhere = self.names.functions.get(&*name.text).map(|all| all[0].0);
            let known = self
                .names
                .functions
                .keys()
                .copied()
                .chain(["contains", "position", "fail", "keep", "print", "remove"])
                .collect();
            return self.unknown("function", &name.text, name.span, elsewhere, known);
        }
        let shown = |types: &mut dyn Iterator<Item = &Ty>| types.map(|ty| self.show(ty)).collect::<Vec<_>>().join(", ");
        let given = shown(&mut arguments.iter().map(|argument| &argument.1.ty));
        let signatures = overloads.iter().map(|&signature| &self.signatures[signature]);
        let takes: Vec<_> = signatures
            .clone()
            .map(|one| (one.record.span, format!("takes ({})", shown(&mut one.parameters.iter()))))
            .collect();
        let (code, message) = if !ties.is_empty() {
            (Code::TypeMismatch, format!("more than one `{}` takes ({given})", name.text))
        } else if signatures.clone().all(|one| self.positions(one.record, arguments).is_none()) {
            (
                Code::Count,
                format!("`{}` cannot be called with these {}", name.text, counted(arguments.len(), "argument")),
            )
        } else {
            (Code::TypeMismatch, format!("`{}` cannot take ({given})", name.text))
        };
        self.error(code, span, message).related = takes;
    }

    /// These compare words, so they need the item's type and cannot be generic functions.
    fn search(&mut self, name: &str, list: Typed, item: Typed, span: Span) -> Typed {
        let item_type = match &list.ty {
            Ty::List(ty)
                if !matches!(**ty, Ty::List(_) | Ty::Tuple(_) | Ty::Record(_) | Ty::Layout(_) | Ty::Variable(_)) =>
            {
                ty.join(&item.ty).unwrap_or((**ty).clone()).widened()
            }
            _ => {
                self.mismatch(&list, "a list of things that can be compared");
                return Typed::error(span);
            }
        };
        let position = Expr::native(
            Native::Position,
            [
                self.coerce(list, &Ty::list(item_type.clone())),
                self.coerce(item, &item_type),
                Expr::Word(Ty::comparison(&item_type) as i64),
            ],
        );
        match name {
            "position" => Typed::new(position, Ty::Int, span),
            _ => Typed::new(is_set(position, &Ty::Int), Ty::Bool, span),
        }
    }
}
