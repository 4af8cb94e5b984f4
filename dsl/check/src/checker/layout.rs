//! Layouts: aggregates whose fields are reached by name.
//!
//! A layout compiles to one function from its parameters to a *description*: the aggregate's type, the parameters, and
//! four words for each field. A value seen through a layout is a pair of the value and the description. The ops that
//! read and write fields come from functions in a rule file (`layout_get` and its kin), so nothing here knows a dialect.

use super::coerce::unset;
use super::names::Named;
use super::{Checker, Typed};
use crate::record::Record;
use crate::types::{Shape, Ty};
use patternc_schema::FunctionId;
use patternc_schema::diagnostic::{Code, counted};
use patternc_schema::natives::Native;
use patternc_schema::program::{Expr, Local};
use patternc_schema::source::Span;
use patternc_syntax::ast::{self, Argument, Ident, LayoutField};

pub(super) struct LayoutDecl<'a> {
    pub record: &'a Record,
    parameters: Vec<Ty>,
    fields: Vec<Field<'a>>,
    describe: FunctionId,
}

#[derive(Clone, Copy)]
struct Field<'a> {
    written: &'a LayoutField,
    /// The layout that the field, or each of its items, has.
    inner: Option<u32>,
}

/// The words that describe a field. Its position is `?` if the field is left out.
#[derive(Clone, Copy)]
enum About {
    Position,
    Count,
    Pointee,
    Inner,
}

const WORDS_PER_FIELD: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct LayoutFrame {
    layout: usize,
    /// The list of the field types so far.
    types: Local,
    /// The first of the locals that hold the fields' words.
    words: Local,
}

/// A field, or an item of one, inside a value seen through a layout.
#[derive(Clone)]
pub(super) struct FieldPlace {
    steps: Vec<Expr>,
    /// The outermost layout, and the pair of the value and its description.
    root: (u32, Expr),
    path: Vec<Expr>,
    /// The layout that declares the field, and its description.
    owner: (u32, Expr),
    field: usize,
    is_array: bool,
    span: Span,
}

/// A chain of accesses is a value, or still a place inside a layout, which is read in one step at the end.
pub(super) enum Accessed {
    Value(Typed),
    Place(FieldPlace),
}

impl FieldPlace {
    pub fn is_array(&self) -> bool {
        self.is_array
    }
}

impl<'a> LayoutDecl<'a> {
    pub fn new(record: &'a Record) -> Self {
        Self { record, parameters: Vec::new(), fields: Vec::new(), describe: 0 }
    }

    fn field(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| *field.written.name.text == *name)
    }
}

impl<'a> Checker<'a> {
    pub(super) fn declare_layout(&mut self, layout: usize) {
        let record = self.layouts[layout].record;
        let parameters = self.parameter_types(&record.parameters);
        if let Some(bad) = parameters.iter().position(|ty| !ty.is_interned() && *ty != Ty::Error) {
            self.error(
                Code::Declaration,
                record.parameters[bad].name.span,
                "a layout's parameter is an `int`, `bool`, `string`, `Type` or `Attr`",
            );
        }
        let describe = self.reserve_function();
        self.layouts[layout] = LayoutDecl { record, parameters, fields: Vec::new(), describe };
        ast::layout_fields(&record.body).into_iter().for_each(|written| self.declare_field(layout, written));
    }

    pub(super) fn define_layout(&mut self, layout: usize) {
        let LayoutDecl { record, describe, .. } = self.layouts[layout];
        let (parameters, fields) = (self.layouts[layout].parameters.clone(), self.layouts[layout].fields.len());
        self.define(describe, record.name(), record.span, &parameters, |checker| {
            checker.find_assigned(&record.body);
            for (local, (parameter, ty)) in (0..).zip(record.parameters.iter().zip(&parameters)) {
                checker.imply(&parameter.name.text, Typed::new(Expr::Local(local), ty.clone(), parameter.name.span));
            }
            let types = checker.temporary();
            let words: Vec<Local> = (0..fields * WORDS_PER_FIELD).map(|_| checker.temporary()).collect();
            checker.frame.layout = Some(LayoutFrame { layout, types, words: types + 1 });
            let mut steps: Vec<Expr> =
                words.iter().step_by(WORDS_PER_FIELD).map(|&position| Expr::set(position, unset(&Ty::Int))).collect();
            steps.extend([Expr::set(types, Expr::List(Vec::new())), checker.block(&record.body).0]);
            let packing = record.field("packing").and_then(ast::Expr::applied).map(|applied| applied.0);
            let packing = packing.unwrap_or(Ident { text: "layout_struct".into(), span: record.span });
            let ty = checker.call(
                &packing,
                vec![(None, Typed::new(Expr::Local(types), Ty::list(Ty::TYPE), record.span))],
                record.span,
            );
            let rest = (0..parameters.len() as Local).chain(words).map(Expr::Local);
            let description = Expr::List([checker.coerce(ty, &Ty::TYPE)].into_iter().chain(rest).collect());
            // Interned, a description is a plain word that can be remembered and nested in another.
            (Expr::native(Native::Freeze, [description]).after(steps), Ty::Int)
        });
    }

    pub(super) fn lay_out_field(&mut self, written: &LayoutField) -> Expr {
        let frame = self.frame.layout.and_then(|frame| {
            let field =
                self.layouts[frame.layout].fields.iter().position(|field| std::ptr::eq(field.written, written))?;
            Some((frame, field))
        });
        let Some((LayoutFrame { layout, types, words }, field)) = frame else {
            self.error(
                Code::Syntax,
                written.name.span,
                "expected `;` before this: only a layout has fields, and none in a loop",
            );
            return Expr::NOTHING;
        };
        let (span, word) =
            (written.name.span, |about: About| words + (field * WORDS_PER_FIELD + about as usize) as Local);
        let mut steps = vec![Expr::set(word(About::Position), Expr::native(Native::ListSize, [Expr::Local(types)]))];
        let mut ty = match self.layouts[layout].fields[field].inner {
            Some(inner) => {
                steps.push(Expr::set(word(About::Inner), self.describe_layout(inner, &written.ty)));
                Expr::Local(word(About::Inner)).part(0)
            }
            None => self.expect(&written.ty, &Ty::TYPE),
        };
        if let Some(count) = &written.count {
            steps.push(Expr::set(word(About::Count), self.expect(count, &Ty::Int)));
            ty = self.hook(
                layout as u32,
                "layout_array",
                vec![(Expr::Local(word(About::Count)), Ty::Int), (ty, Ty::TYPE)],
                &Ty::TYPE,
                span,
            );
        }
        steps.extend(
            written.pointee.as_ref().map(|pointee| Expr::set(word(About::Pointee), self.expect(pointee, &Ty::TYPE))),
        );
        Expr::set(types, Expr::native(Native::JoinLists, [Expr::Local(types), Expr::List(vec![ty])])).after(steps)
    }

    /// The description of `Layout<arguments>`.
    pub(super) fn describe_layout(&mut self, layout: u32, written: &ast::Expr) -> Expr {
        let LayoutDecl { record, describe, .. } = self.layouts[layout as usize];
        let (types, arguments) =
            (self.layouts[layout as usize].parameters.clone(), written.applied().map_or(&[][..], |applied| applied.1));
        let values = record
            .parameters
            .iter()
            .enumerate()
            .map(|(i, parameter)| arguments.get(i).map(|argument| &argument.value).or(parameter.default.as_ref()));
        match values.collect::<Option<Vec<_>>>() {
            Some(values)
                if arguments.len() <= types.len() && arguments.iter().all(|argument| argument.label.is_none()) =>
            {
                Expr::Call(
                    describe,
                    values.into_iter().zip(&types).map(|(value, ty)| self.expect(value, ty)).collect(),
                    written.span,
                )
            }
            _ => {
                self.error(
                    Code::Count,
                    written.span,
                    format!("`{}` takes {}, in order", record.name(), counted(types.len(), "argument")),
                );
                Expr::NOTHING
            }
        }
    }

    /// `Layout<arguments>($value, field = ..., ...)`. Without a value, the fields go into an undefined one.
    pub(super) fn layout_value(
        &mut self,
        layout: u32,
        written: &ast::Expr,
        arguments: &[Argument],
        span: Span,
    ) -> Typed {
        let (view, mut steps) = (self.temporary(), Vec::new());
        let description = Typed::new(self.describe_layout(layout, written), Ty::Int, span);
        let description = self.hold(description, &mut steps).expr;
        let mut fields: Vec<(&Ident, Typed)> = Vec::new();
        let mut start = None;
        for (i, Argument { label, value, .. }) in arguments.iter().enumerate() {
            let value = self.expr(value);
            let value = self.hold(value, &mut steps);
            match label {
                Some(label) => {
                    if let Some(first) = fields.iter().find(|first| first.0.text == label.text) {
                        self.given_twice(&label.text, label.span, first.0.span);
                    }
                    fields.push((label, value));
                }
                None if i == 0 => start = Some(self.coerce(value, &Ty::VALUE)),
                None => _ = self.error(Code::Count, value.span, "a field is given by name, as in `offset = ...`"),
            }
        }
        let start = start.unwrap_or_else(|| {
            self.hook(layout, "layout_undefined", vec![(description.clone().part(0), Ty::TYPE)], &Ty::VALUE, span)
        });
        steps.push(Expr::set(view, Expr::List(vec![start, description])));
        let result = Typed::new(Expr::Local(view), Ty::Layout(layout), span);
        for (name, value) in fields {
            match self.layouts[layout as usize].field(&name.text) {
                Some(field) => {
                    let place = self.root_place(layout, Expr::Local(view), field, name.span);
                    steps.push(Expr::set(view, self.write_place(place, value)));
                }
                None => {
                    let known = self.layout_members(&result);
                    self.error(
                        Code::UnknownField,
                        name.span,
                        format!("`{}` has no field `{}`", self.show(&result.ty), name.text),
                    )
                    .suggest(&name.text, known);
                }
            }
        }
        result.after(steps)
    }

    /// The types of the values that are seen through this layout unasked: those that fit its one parameter.
    pub(super) fn layout_subject(&self, layout: u32) -> Option<Shape> {
        match &self.layouts[layout as usize].parameters[..] {
            [Ty::Type(shape)] => Some(shape.clone()),
            _ => None,
        }
    }

    pub(super) fn view_by_own_type(&mut self, value: Typed, layout: u32) -> Expr {
        let (mut steps, span) = (Vec::new(), value.span);
        let value = self.hold(value, &mut steps);
        let ty = Typed::new(Expr::native(Native::TypeOf, [value.expr.clone()]), Ty::Type(value.ty.shape()), span);
        let ty = self.coerce(ty, &Ty::Type(self.layout_subject(layout).unwrap_or_default()));
        Expr::List(vec![value.expr, Expr::Call(self.layouts[layout as usize].describe, vec![ty], span)]).after(steps)
    }

    /// A field or parameter of a layout, or a field of the one layout in sight that fits a plain value.
    pub(super) fn layout_member(&mut self, subject: &Typed, name: &Ident) -> Option<Accessed> {
        if let Ty::Layout(layout) = subject.ty {
            let decl = &self.layouts[layout as usize];
            if let Some(i) = decl.record.parameters.iter().position(|parameter| parameter.name.text == name.text) {
                self.note_member(decl.record, name);
                return Some(Accessed::Value(Typed::new(
                    subject.expr.clone().part(1).part(1 + i),
                    decl.parameters[i].clone(),
                    subject.span,
                )));
            }
        }
        let with_field = |layout: u32| Some((layout, self.layouts[layout as usize].field(&name.text)?));
        let (layout, field) = match self.layouts_for(subject).into_iter().filter_map(with_field).collect::<Vec<_>>()[..]
        {
            [] => return None,
            [only] => only,
            _ => {
                let error = self.error(
                    Code::TypeMismatch,
                    name.span,
                    format!("more than one layout has a field `{}`", name.text),
                );
                error.help("say which, as in `Layout<...>($value).field`");
                return Some(Accessed::Value(Typed::error(subject.span)));
            }
        };
        self.note_member(self.layouts[layout as usize].record, name);
        let view = self.coerce(subject.clone(), &Ty::Layout(layout));
        Some(Accessed::Place(self.root_place(layout, view, field, subject.span)))
    }

    pub(super) fn layout_members(&self, subject: &Typed) -> Vec<&'a str> {
        let fields = self.layouts_for(subject).into_iter().flat_map(|layout| &self.layouts[layout as usize].fields);
        fields.map(|field| &*field.written.name.text).collect()
    }

    pub(super) fn has_field(&self, place: &FieldPlace, name: &Ident) -> bool {
        !place.is_array
            && self.field_of(place).inner.is_some_and(|inner| self.layouts[inner as usize].field(&name.text).is_some())
    }

    pub(super) fn place_field(&mut self, place: FieldPlace, name: &Ident) -> FieldPlace {
        let inner = self.field_of(&place).inner.unwrap_or_default();
        self.note_member(self.layouts[inner as usize].record, name);
        let (owner, field) = (
            (inner, self.about(&place, About::Inner)),
            self.layouts[inner as usize].field(&name.text).unwrap_or_default(),
        );
        self.entered(FieldPlace { owner, field, ..place })
    }

    pub(super) fn place_index(&mut self, mut place: FieldPlace, index: Typed) -> FieldPlace {
        let index = Typed::new(self.coerce(index, &Ty::Int), Ty::Int, place.span);
        let name = self.string(&self.field_of(&place).written.name.text);
        let checked = Expr::native(Native::Within, [index.expr.clone(), self.about(&place, About::Count), name]);
        let index = self.hold(Typed { expr: checked, ..index }, &mut place.steps);
        place.path.push(index.expr);
        FieldPlace { is_array: false, ..place }
    }

    pub(super) fn read_place(&mut self, mut place: FieldPlace) -> Typed {
        let (steps, span) = (std::mem::take(&mut place.steps), place.span);
        if place.is_array {
            let mut ty = Ty::Error;
            let list = self.map_list(
                Expr::native(Native::Range, [Expr::Word(0), self.about(&place, About::Count)]),
                |checker, index, _| {
                    place.path.push(index);
                    let item = checker.read_place(FieldPlace { is_array: false, ..place });
                    ty = item.ty;
                    item.expr
                },
            );
            return Typed::new(list.after(steps), Ty::list(ty), span);
        }
        let value = self.place_hook(&place, "layout_get", None);
        let (value, ty) = match self.field_of(&place) {
            Field { inner: Some(inner), .. } => {
                (Expr::List(vec![value, self.about(&place, About::Inner)]), Ty::Layout(inner))
            }
            Field { written, .. } if written.pointee.is_some() => {
                (Expr::native(Native::Reinterpret, [value, self.about(&place, About::Pointee)]), Ty::VALUE)
            }
            _ => (value, Ty::VALUE),
        };
        Typed::new(value.after(steps), ty, span)
    }

    /// `&$d.field`, for a layout that is seen through a pointer.
    pub(super) fn address_of(&mut self, written: &ast::Expr, span: Span) -> Typed {
        match self.accessed(written) {
            Accessed::Place(place) => {
                Typed::new(self.place_hook(&place, "layout_address", None).after(place.steps), Ty::VALUE, span)
            }
            Accessed::Value(value) => {
                self.mismatch(&value, "a field of a layout");
                Typed::error(span)
            }
        }
    }

    /// `$d.field = value`. Gives the new `$d`.
    pub(super) fn assign_field(&mut self, target: &ast::Expr, value: Typed) -> Expr {
        match self.accessed(target) {
            Accessed::Place(place) => self.write_place(place, value),
            Accessed::Value(other) => {
                self.mismatch(&other, "a field of a layout");
                Expr::NOTHING
            }
        }
    }

    fn write_place(&mut self, mut place: FieldPlace, value: Typed) -> Expr {
        let mut steps = std::mem::take(&mut place.steps);
        if !place.is_array {
            let value = self.coerce(value, &Ty::VALUE);
            return Expr::List(vec![self.place_hook(&place, "layout_set", Some(value)), place.root.1.part(1)])
                .after(steps);
        }
        let list = Typed::new(self.coerce(value, &Ty::list(Ty::VALUE)), Ty::Error, place.span);
        let list = self.hold(list, &mut steps).expr;
        let fits = Expr::native(
            Native::Equal,
            [Expr::native(Native::ListSize, [list.clone()]), self.about(&place, About::Count)],
        );
        steps.push(Expr::choose(
            fits,
            Expr::NOTHING,
            self.fail(&format!("`{}` is given the wrong number of values", self.field_of(&place).written.name.text)),
        ));
        let (view, position, item) = (self.temporary(), self.temporary(), self.temporary());
        steps.push(Expr::set(view, std::mem::replace(&mut place.root.1, Expr::Local(view))));
        place.path.push(Expr::Local(position));
        let item_value = Typed::new(Expr::Local(item), Ty::VALUE, place.span);
        let body = Expr::set(view, self.write_place(FieldPlace { is_array: false, ..place }, item_value));
        steps.push(Expr::Foreach { position: Some(position), item, list: Box::new(list), body: Box::new(body) });
        Expr::Local(view).after(steps)
    }

    fn declare_field(&mut self, layout: usize, written: &'a LayoutField) {
        if let Some(first) = self.layouts[layout].field(&written.name.text) {
            self.defined_twice(
                &written.name.text,
                written.name.span,
                self.layouts[layout].fields[first].written.name.span,
            );
        }
        let inner = match written.ty.applied().and_then(|(name, _)| self.find(&name.text, name.span)) {
            Some(Named::Layout(inner)) => Some(inner),
            _ => None,
        };
        self.layouts[layout].fields.push(Field { written, inner });
    }

    fn layouts_for(&self, subject: &Typed) -> Vec<u32> {
        let fits = |&layout: &u32| match &subject.ty {
            Ty::Value(shape) => {
                self.files.visibility.sees(subject.span.file, self.layouts[layout as usize].record.span.file)
                    && self.layout_subject(layout).is_some_and(|wanted| wanted.overlaps(shape))
            }
            ty => *ty == Ty::Layout(layout),
        };
        (0..self.layouts.len() as u32).filter(fits).collect()
    }

    fn root_place(&mut self, layout: u32, view: Expr, field: usize, span: Span) -> FieldPlace {
        let mut steps = Vec::new();
        let view = self.hold(Typed::new(view, Ty::Layout(layout), span), &mut steps).expr;
        self.entered(FieldPlace {
            steps,
            owner: (layout, view.clone().part(1)),
            root: (layout, view),
            path: Vec::new(),
            field,
            is_array: false,
            span,
        })
    }

    /// Extends the path into the place's field.
    fn entered(&mut self, mut place: FieldPlace) -> FieldPlace {
        let written = self.field_of(&place).written;
        place.path.push(Expr::native(
            Native::Present,
            [self.about(&place, About::Position), self.string(&written.name.text)],
        ));
        FieldPlace { is_array: written.count.is_some(), ..place }
    }

    fn field_of(&self, place: &FieldPlace) -> Field<'a> {
        self.layouts[place.owner.0 as usize].fields[place.field]
    }

    fn about(&self, place: &FieldPlace, about: About) -> Expr {
        let first = 1 + self.layouts[place.owner.0 as usize].parameters.len();
        place.owner.1.clone().part(first + place.field * WORDS_PER_FIELD + about as usize)
    }

    fn place_hook(&mut self, place: &FieldPlace, name: &str, value: Option<Expr>) -> Expr {
        let (layout, view) = place.root.clone();
        let mut arguments = vec![
            (view.clone().part(1).part(0), Ty::TYPE),
            (view.part(0), Ty::VALUE),
            (Expr::List(place.path.clone()), Ty::list(Ty::Int)),
        ];
        arguments.extend(value.map(|value| (value, Ty::VALUE)));
        let access = self.layouts[layout as usize].record.field("access").and_then(ast::Expr::applied);
        if let Some((function, _)) = access.filter(|_| name != "layout_address") {
            let attributes = self.call(&function, Vec::new(), function.span);
            arguments.push((attributes.expr, attributes.ty));
        }
        self.hook(layout, name, arguments, &Ty::VALUE, place.span)
    }

    /// Calls a function that says how layouts are represented, as the layout's own file sees it.
    fn hook(&mut self, layout: u32, name: &str, arguments: Vec<(Expr, Ty)>, result: &Ty, span: Span) -> Expr {
        let name = Ident { text: name.into(), span: self.layouts[layout as usize].record.span };
        let value = self.call(
            &name,
            arguments.into_iter().map(|(expr, ty)| (None, Typed::new(expr, ty, span))).collect(),
            span,
        );
        self.coerce(value, result)
    }
}
