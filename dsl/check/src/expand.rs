//! TableGen's reuse: expands classes, multiclasses, `foreach` and `let` into flat records.

mod additions;
mod conversions;
pub(crate) mod methods;

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::load::Files;
use crate::record::{BASES, Link, Record};
use patternc_schema::diagnostic::{Code, Diagnostic, counted};
use patternc_schema::source::Span;
use patternc_syntax::ast::*;

const MAX_DEPTH: usize = 50;
const MAX_RANGE: i64 = 10_000;

// Templates can double their text at each level, so what they make is measured, in parts: names, numbers and operators.
const MAX_PARTS: usize = 5_000_000;
const MAX_DEFINITION_PARTS: usize = 100_000;
/// This also bounds how much deeper a template can make a tree.
const MAX_ARGUMENT_PARTS: usize = 5_000;
/// What a definition or the turn of a loop counts as, beside its text.
const ITEM_PARTS: usize = 10;
const BYTES_A_PART: usize = 256;

/// `None` if the text is past a limit.
pub(crate) fn expand(files: &Files, diagnostics: &mut Vec<Diagnostic>) -> Option<Vec<Record>> {
    let mut expander = Expander {
        files,
        diagnostics,
        templates: FxHashMap::default(),
        records: Vec::new(),
        structural_passes: Vec::new(),
        depth: 0,
        parts: 0,
        is_too_large: false,
    };
    for item in files.items.iter().flat_map(|(_, items)| items) {
        if let Some(name) = template_name(item) {
            let same_name = expander.templates.entry(&name.text).or_default();
            if let Some(first) =
                same_name.iter().find(|other| other.0.file == name.span.file && !matches!(item, Item::Defvar(..)))
            {
                let mut twice =
                    Diagnostic::new(Code::DefinedTwice, name.span, format!("`{}` is defined twice", name.text));
                twice.related(first.0, "first defined here");
                expander.diagnostics.push(twice);
            }
            same_name.push((name.span, item));
        }
    }
    for (_, items) in &files.items {
        expander.items(items, TemplateScope::default());
    }
    expander.add_structural_conversions();
    additions::merge(&mut expander.records, files, expander.diagnostics);
    (!expander.is_too_large).then_some(expander.records)
}

/// The name by which other items may use this one while they are expanded.
pub(crate) fn template_name(item: &Item) -> Option<&Ident> {
    match item {
        Item::Class(Def { name: Some(name), .. }) | Item::Multiclass(name, ..) | Item::Defvar(name, _) => Some(name),
        _ => None,
    }
}

struct Expander<'a> {
    files: &'a Files,
    diagnostics: &'a mut Vec<Diagnostic>,
    templates: FxHashMap<&'a str, Vec<(Span, &'a Item)>>,
    records: Vec<Record>,
    /// The passes that a `defm` has given [`conversions::STRUCTURAL`].
    structural_passes: Vec<Arc<str>>,
    depth: usize,
    parts: usize,
    is_too_large: bool,
}

#[derive(Clone)]
struct TemplateBinding {
    name: Arc<str>,
    value: Rc<Expr>,
    parts: usize,
}

type Bindings = Vec<TemplateBinding>;

#[derive(Clone, Default)]
struct TemplateScope {
    bindings: Bindings,
    settings: Rc<Vec<FieldSetting>>,
    /// The name of the enclosing `defm`, which goes before the names that it defines.
    prefix: String,
    /// The outermost `defm`. Its file is the one that defines the records.
    site: Option<Span>,
}

impl<'a> Expander<'a> {
    fn error(&mut self, code: Code, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        // A mistake in a template is found again in each copy, and the copies are not free.
        self.parts += 10 * ITEM_PARTS;
        self.diagnostics.push(Diagnostic::new(code, span, message));
        self.diagnostics.last_mut().expect("one was just pushed")
    }

    fn refuse_size(&mut self, span: Span, what: &str, limit: usize) {
        if !std::mem::replace(&mut self.is_too_large, true) {
            self.error(Code::Limit, span, format!("{what} more than {limit} names, numbers and operators"));
        }
    }

    /// Counts some text as made, and says whether to go on.
    fn spend(&mut self, parts: usize, span: Span) -> bool {
        self.parts += parts;
        if self.parts > MAX_PARTS {
            self.refuse_size(span, "the rules expand to", MAX_PARTS);
        }
        !self.is_too_large
    }

    /// Adds a record, which was begun when the count of parts stood at `start`.
    fn add(&mut self, record: Record, start: usize) {
        if self.parts - start > MAX_DEFINITION_PARTS {
            self.refuse_size(record.span, "this definition has", MAX_DEFINITION_PARTS);
        }
        self.spend(ITEM_PARTS, record.span);
        self.records.push(record);
    }

    fn binding(&mut self, name: &Arc<str>, mut value: Expr) -> TemplateBinding {
        let parts = all_parts(&mut value);
        if parts > MAX_ARGUMENT_PARTS {
            self.refuse_size(value.span, "this argument has", MAX_ARGUMENT_PARTS);
        }
        TemplateBinding { name: name.clone(), value: Rc::new(value), parts }
    }

    fn substituted(&mut self, expr: &Expr, bindings: &Bindings) -> Expr {
        let mut expr = expr.clone();
        expr.walk(&mut |expr| self.substitute(expr, bindings));
        expr
    }

    /// Returns whether to go on inside: an argument has been expanded already, in its own scope.
    fn substitute(&mut self, expr: &mut Expr, bindings: &Bindings) -> bool {
        let argument = if let ExprKind::Var(name) = &expr.kind { bound(name, bindings) } else { None };
        if !self.spend(argument.map_or_else(|| own_parts(expr), |argument| argument.parts), expr.span) {
            return false;
        }
        match &mut expr.kind {
            ExprKind::Var(_) => {
                argument.inspect(|argument| *expr = Expr::clone(&argument.value));
                return false;
            }
            ExprKind::Name(name) | ExprKind::Generic(Ident { text: name, .. }, _) if name.contains('$') => {
                *name = pasted(name, bindings).into()
            }
            ExprKind::Bind(_, name) => match bound(&name.text, bindings).map(|argument| &*argument.value) {
                Some(Expr { kind: ExprKind::Var(text), span }) => *name = Ident { text: text.clone(), span: *span },
                Some(value) => name.text = literal_text(value).map_or(name.text.clone(), Into::into),
                None => {}
            },
            // `($x)` builds an op only if `$x` stands for an op's name.
            ExprKind::Dag(dag) if dag.arguments.is_empty() && dag.results.is_empty() && dag.binder.is_none() => {
                if let ExprKind::Var(name) = &dag.operator.kind
                    && !bound(name, bindings).and_then(|it| it.value.name()).is_some_and(|name| name.contains('.'))
                {
                    *expr = self.substituted(&dag.operator, bindings);
                    return false;
                }
            }
            _ => {}
        }
        true
    }

    fn items(&mut self, items: &[Item], mut scope: TemplateScope) {
        for item in items {
            match item {
                _ if self.is_too_large => return,
                Item::Private(name) if scope.site.is_some() => {
                    self.error(Code::Declaration, *name, "a definition in a multiclass cannot be `private`");
                }
                Item::Private(_) => {}
                Item::Include(..) | Item::Class(_) | Item::Multiclass(..) => {}
                Item::Def(def) => self.def(def, &scope),
                Item::Defm(name, parents) => parents.iter().for_each(|parent| self.defm(name.as_ref(), parent, &scope)),
                Item::Foreach(head, items) => self.foreach(head, items, &scope),
                Item::Defvar(name, value) => {
                    let (mut record, start) = (self.record(Some(name), name.span, &scope), self.parts);
                    (record.base, record.arguments) = ("defvar", vec![self.substituted(value, &scope.bindings)]);
                    self.add(record, start);
                }
                Item::Let(settings, items) => {
                    let mut inner = scope.clone();
                    for FieldSetting { name, value } in settings {
                        let known = BASES.iter().flat_map(|base| base.1);
                        if !known.clone().any(|field| **field == *name.text) {
                            self.error(
                                Code::UnknownField,
                                name.span,
                                format!("no definition has a field `{}`", name.text),
                            )
                            .suggest(&name.text, known);
                        }
                        let mut value = self.substituted(value, &scope.bindings);
                        if all_parts(&mut value) > MAX_ARGUMENT_PARTS {
                            self.refuse_size(value.span, "this setting has", MAX_ARGUMENT_PARTS);
                        }
                        let settings = Rc::make_mut(&mut inner.settings);
                        settings.retain(|setting| setting.name.text != name.text);
                        settings.push(FieldSetting { name: name.clone(), value });
                    }
                    match items {
                        Some(items) => self.items(items, inner),
                        None => scope = inner,
                    }
                }
            }
        }
    }

    fn record(&self, name: Option<&Ident>, span: Span, scope: &TemplateScope) -> Record {
        let span = scope.site.unwrap_or(name.map_or(span, |name| name.span));
        let name = name.map(|name| Ident {
            text: format!("{}{}", scope.prefix, pasted(&name.text, &scope.bindings)).into(),
            span,
        });
        Record {
            name,
            parameters: Vec::new(),
            base: "",
            arguments: Vec::new(),
            fields: Vec::new(),
            body: Vec::new(),
            methods: Vec::new(),
            span,
            link: Link::None,
        }
    }

    fn def(&mut self, def: &Def, scope: &TemplateScope) {
        let head = def.parents[0].applied().map_or(def.span, |(name, _)| name.span);
        let (mut record, start) = (self.record(def.name.as_ref(), head, scope), self.parts);
        record.parameters = def.parameters.clone();
        for parameter in &mut record.parameters {
            parameter
                .ty
                .iter_mut()
                .chain(&mut parameter.default)
                .for_each(|expr| *expr = self.substituted(expr, &scope.bindings));
        }
        let errors = self.diagnostics.len();
        self.inherit(&mut record, def, &scope.bindings, &scope.settings);
        let Some(&(base, fields)) = BASES.iter().find(|base| base.0 == record.base) else {
            if self.diagnostics.len() == errors && !self.is_too_large {
                self.error(Code::Declaration, head, "this definition does not say what it is")
                    .help("derive it from `Op`, `Pat`, `Rule`, `Fn` or the like");
            }
            return;
        };
        methods::take_methods(&mut record, fields, &self.files.sources, self.diagnostics);
        for FieldSetting { name, .. } in &record.fields {
            if !fields.contains(&&*name.text) {
                self.error(Code::UnknownField, name.span, format!("`{base}` has no field `{}`", name.text))
                    .suggest(&name.text, fields);
            }
        }
        self.add(record, start);
    }

    /// Adds a definition's or class's parents, then the enclosing `let`s, then its own body.
    fn inherit(&mut self, record: &mut Record, def: &Def, bindings: &Bindings, settings: &[FieldSetting]) {
        for parent in &def.parents {
            let parent = self.substituted(parent, bindings);
            self.parent(record, &parent);
        }
        let fields = BASES.iter().find(|base| base.0 == record.base).map_or(&[][..], |base| base.1);
        for mut setting in settings.iter().filter(|setting| fields.contains(&&*setting.name.text)).cloned() {
            self.parts += all_parts(&mut setting.value);
            record.fields.push(setting);
        }
        for statement in &def.body {
            let mut statement = statement.clone();
            self.parts += 1;
            statement.walk(&mut |expr| self.substitute(expr, bindings));
            match statement.kind {
                StatementKind::Setting(setting) => record.fields.push(setting),
                _ => record.body.push(statement),
            }
        }
    }

    fn parent(&mut self, record: &mut Record, parent: &Expr) {
        let Some((name, arguments)) = parent.applied() else {
            self.error(Code::Syntax, parent.span, "expected a class, with its arguments in `<...>`");
            return;
        };
        if let Some(Item::Class(class)) = self.template(&name) {
            if let Some(bindings) = self.bind(&name, &class.parameters, arguments) {
                self.nested(name.span, |expander| expander.inherit(record, class, &bindings, &[]));
            }
        } else if let Some(&(base, _)) = BASES.iter().find(|base| *base.0 == *name.text) {
            if !record.base.is_empty() {
                self.error(
                    Code::Declaration,
                    name.span,
                    format!("this is already `{}`, and cannot also be `{base}`", record.base),
                );
            }
            (record.base, record.arguments) = (base, arguments.iter().map(|argument| argument.value.clone()).collect());
        } else {
            self.unknown_template(&name, "class");
        }
    }

    fn defm(&mut self, name: Option<&Ident>, parent: &Expr, scope: &TemplateScope) {
        let parent = self.substituted(parent, &scope.bindings);
        let Some((class, arguments)) = parent.applied() else {
            self.error(Code::Syntax, parent.span, "expected a multiclass, with its arguments in `<...>`");
            return;
        };
        match self.template(&class) {
            Some(multiclass) => self.instantiate(multiclass, &class, arguments, name, scope),
            None => self.unknown_template(&class, "multiclass"),
        }
    }

    fn instantiate(
        &mut self,
        item: &Item,
        class: &Ident,
        arguments: &[Argument],
        name: Option<&Ident>,
        scope: &TemplateScope,
    ) {
        let Item::Multiclass(_, parameters, items) = item else { return self.unknown_template(class, "multiclass") };
        let Some(bindings) = self.bind(class, parameters, arguments) else { return };
        if &*class.text == conversions::STRUCTURAL {
            self.structural_passes.extend(bindings.first().and_then(|pass| pass.value.name()).map(Arc::from));
        }
        let prefix = scope.prefix.clone() + &name.map_or(String::new(), |name| pasted(&name.text, &scope.bindings));
        let site = scope.site.or(Some(name.map_or(class.span, |name| name.span)));
        self.nested(class.span, |expander| {
            expander.items(items, TemplateScope { bindings, settings: scope.settings.clone(), prefix, site })
        });
    }

    fn foreach(&mut self, head: &LoopHead, items: &[Item], scope: &TemplateScope) {
        let mut list = self.substituted(&head.list, &scope.bindings);
        if let Some(Item::Defvar(_, value)) = list.applied().and_then(|(name, _)| self.template(&name)) {
            list = value.clone();
        }
        let ExprKind::List(values) = numbers_in_range(&list).unwrap_or_else(|| folded(&list).kind) else {
            self.error(
                Code::TypeMismatch,
                head.list.span,
                format!("outside a function, `foreach` needs a list that is written out, or a `range` of up to {MAX_RANGE} numbers"),
            );
            return;
        };
        for (position, value) in values.into_iter().enumerate() {
            if !self.spend(ITEM_PARTS, head.list.span) {
                return;
            }
            let mut inner = scope.clone();
            if let Some(binder) = &head.position {
                self.destructure(
                    binder,
                    Expr { kind: ExprKind::Int(position as i64), span: value.span },
                    &mut inner.bindings,
                );
            }
            self.destructure(&head.item, value, &mut inner.bindings);
            self.items(items, inner);
        }
    }

    fn destructure(&mut self, binder: &Expr, value: Expr, bindings: &mut Bindings) {
        match (&binder.kind, value.kind) {
            (ExprKind::Var(name), kind) => bindings.push(self.binding(name, Expr { kind, span: value.span })),
            (ExprKind::Tuple(binders), ExprKind::Tuple(values)) if binders.len() == values.len() => {
                binders.iter().zip(values).for_each(|(binder, value)| self.destructure(binder, value, bindings));
            }
            (ExprKind::Tuple(binders), _) => {
                self.error(Code::Count, value.span, format!("expected a tuple of {}", binders.len()))
                    .related(binder.span, "for these names");
            }
            _ => {}
        }
    }

    fn bind(&mut self, class: &Ident, parameters: &[Parameter], arguments: &[Argument]) -> Option<Bindings> {
        for (position, argument) in arguments.iter().enumerate() {
            let names = parameters.iter().map(|parameter| &parameter.name.text);
            match &argument.label {
                Some(label) if !names.clone().any(|name| *name == label.text) => {
                    let message = format!("`{}` has no parameter `{}`", class.text, label.text);
                    self.error(Code::UnknownField, label.span, message).suggest(&label.text, names);
                    return None;
                }
                None if position >= parameters.len() => {
                    self.error(
                        Code::Count,
                        argument.value.span,
                        format!("`{}` takes {}", class.text, counted(parameters.len(), "argument")),
                    );
                    return None;
                }
                _ => {}
            }
        }
        let mut bindings = Bindings::new();
        for (position, Parameter { name, default, .. }) in parameters.iter().enumerate() {
            let value = argument_for(arguments, &name.text, position)
                .cloned()
                .or_else(|| default.as_ref().map(|default| self.substituted(default, &bindings)));
            let Some(value) = value else {
                self.error(Code::Count, class.span, format!("`{}` needs an argument for `${}`", class.text, name.text));
                return None;
            };
            bindings.push(self.binding(&name.text, value));
        }
        Some(bindings)
    }

    /// Whichever files they are in.
    fn templates_named(&self, name: &str) -> Vec<(Span, &'a Item)> {
        let builtin = self.files.interface.into_iter().flat_map(|interface| interface.templates(name));
        let mut all: Vec<(Span, &'a Item)> = builtin.collect::<Vec<(Span, &'static Item)>>();
        all.extend(self.templates.get(name).into_iter().flatten().copied());
        all
    }

    fn template(&self, name: &Ident) -> Option<&'a Item> {
        let all = self.templates_named(&name.text);
        let &(defined_at, template) = self.files.visibility.nearest(name.span.file, &all).next()?;
        self.files.note_definition(name.span, &name.text, defined_at);
        Some(template)
    }

    fn unknown_template(&mut self, name: &Ident, what: &str) {
        let known: Vec<&str> = self.templates.keys().copied().chain(BASES.iter().map(|base| base.0)).collect();
        self.error(Code::UnknownName, name.span, format!("there is no {what} `{}`", name.text))
            .suggest(&name.text, known);
    }

    fn nested(&mut self, span: Span, expand: impl FnOnce(&mut Self)) {
        if self.depth >= MAX_DEPTH {
            self.error(
                Code::Declaration,
                span,
                format!("this class derives from itself, or from more than {MAX_DEPTH} in a row"),
            );
            // Stays high, so that a class with two such parents does not take exponential time.
            self.depth = usize::MAX / 2;
            return;
        }
        if !self.spend(ITEM_PARTS, span) {
            return;
        }
        self.depth += 1;
        expand(self);
        self.depth -= 1;
    }
}

/// Joins the literal strings and lists in `a # b`.
pub(crate) fn folded(expr: &Expr) -> Expr {
    let ExprKind::Binary("#", left, right) = &expr.kind else { return expr.clone() };
    let (left, right) = (folded(left), folded(right));
    let kind = match (&left.kind, &right.kind, literal_text(&left), literal_text(&right)) {
        (ExprKind::List(left), ExprKind::List(right), ..) => ExprKind::List([&left[..], right].concat()),
        (ExprKind::Dag(left), ExprKind::Dag(right), ..) => ExprKind::Dag(Box::new(Dag {
            arguments: [&left.arguments[..], &right.arguments].concat(),
            ..(**left).clone()
        })),
        (.., Some(left), Some(right)) => ExprKind::String((left + &right).as_bytes().into()),
        _ => return expr.clone(),
    };
    Expr { kind, span: expr.span }
}

/// The list for `range(count)` or `range(from, to)`.
fn numbers_in_range(expr: &Expr) -> Option<ExprKind> {
    let ExprKind::Call(callee, arguments) = &expr.kind else { return None };
    let number =
        |argument: &Argument| if let ExprKind::Int(number) = argument.value.kind { Some(number) } else { None };
    let numbers = match (callee.name()?, &arguments.iter().map(number).collect::<Option<Vec<_>>>()?[..]) {
        ("range", &[count]) => 0..count,
        ("range", &[from, to]) => from..to,
        _ => return None,
    };
    let items = numbers.clone().map(|number| Expr { kind: ExprKind::Int(number), span: expr.span });
    (numbers.end.saturating_sub(numbers.start) <= MAX_RANGE).then(|| ExprKind::List(items.collect()))
}

fn literal_text(expr: &Expr) -> Option<String> {
    match &expr.kind {
        ExprKind::String(bytes) => Some(String::from_utf8_lossy(bytes).into_owned()),
        ExprKind::Name(name) => Some(name.to_string()),
        ExprKind::Int(number) => Some(number.to_string()),
        _ => None,
    }
}

fn own_parts(expr: &Expr) -> usize {
    match &expr.kind {
        ExprKind::String(bytes) => 1 + bytes.len() / BYTES_A_PART,
        ExprKind::Name(name) => 1 + name.len() / BYTES_A_PART,
        _ => 1,
    }
}

fn all_parts(expr: &mut Expr) -> usize {
    let mut parts = 0;
    expr.walk(&mut |expr| {
        parts += own_parts(expr);
        true
    });
    parts
}

fn bound<'b>(name: &str, bindings: &'b Bindings) -> Option<&'b TemplateBinding> {
    bindings.iter().rfind(|binding| &*binding.name == name)
}

/// Fills in a name such as `arith.#$name`. A part that cannot be is left, and makes the name unknown.
fn pasted(name: &str, bindings: &Bindings) -> String {
    let part = |part: &str| {
        let (variable, tail) = part.split_at(part.find('.').unwrap_or(part.len()));
        let value =
            variable.strip_prefix('$').and_then(|variable| literal_text(&folded(&bound(variable, bindings)?.value)));
        value.filter(|value| value.len() <= BYTES_A_PART).map_or_else(|| part.to_owned(), |value| value + tail)
    };
    name.split('#').map(part).collect()
}
