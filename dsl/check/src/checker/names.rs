//! What names mean, and how types are written.

use rustc_hash::FxHashMap;

use super::Checker;
use crate::record::Record;
use crate::resolver::file_name;
use crate::types::{Known, Shape, Ty};
use patternc_schema::diagnostic::Code;
use patternc_schema::source::Span;
use patternc_syntax::ast::{self, ExprKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Named {
    Term(u32),
    Op(u32),
    Enum(u32),
    Constraint(u32),
    Constant(u32),
    Layout(u32),
    Record(u32),
    Interface(u32),
    Option(u32),
    Converter(u32),
    Pass(u32),
    Rule,
}

/// Functions, dialects and rules have names of their own: `index` is both a type and a dialect.
#[derive(Default)]
pub(super) struct Namespaces<'a> {
    items: FxHashMap<&'a str, Vec<(Span, Named)>>,
    rules: FxHashMap<&'a str, Vec<(Span, Named)>>,
    pub functions: FxHashMap<&'a str, Vec<(Span, u32)>>,
    pub dialects: FxHashMap<&'a str, &'a Record>,
}

const PLAIN_TYPES: [(&str, Ty); 11] = [
    ("int", Ty::Int),
    ("bool", Ty::Bool),
    ("string", Ty::String),
    ("void", Ty::Void),
    ("Type", Ty::TYPE),
    ("Attr", Ty::ATTR),
    ("Value", Ty::VALUE),
    ("Op", Ty::Op(None)),
    ("Block", Ty::Block),
    ("Region", Ty::Region),
    ("Point", Ty::Point),
];

/// The width and signedness that a name such as `i32` or `ui8` stands for.
pub(super) fn integer_type(name: &str) -> Option<(i64, Option<&'static str>)> {
    let (prefix, digits) = name.split_once('i')?;
    let signedness =
        [("", None), ("s", Some("signed")), ("u", Some("unsigned"))].into_iter().find(|entry| entry.0 == prefix)?;
    Some((digits.parse().ok().filter(|&width| width < 1 << 24)?, signedness.1))
}

impl<'a> Checker<'a> {
    pub(super) fn define_name(&mut self, record: &'a Record, item: Named) {
        let Some(name) = &record.name else { return };
        let table = if item == Named::Rule { &mut self.names.rules } else { &mut self.names.items };
        let same_name = table.entry(&name.text).or_default();
        // An op's name is also its name in MLIR, so files cannot each have their own.
        let first =
            same_name.iter().rfind(|other| other.0.file == name.span.file || matches!(item, Named::Op(_))).copied();
        same_name.push((name.span, item));
        if let Some((first, _)) = first {
            self.defined_again(&name.text, name.span, first);
        }
    }

    pub(super) fn declare_dialect(&mut self, record: &'a Record) {
        if let Some(first) = self.names.dialects.insert(record.name(), record) {
            self.defined_again(record.name(), record.span, first.span);
        }
    }

    /// For a name that there can be only one of. A later release may build in what a user has declared, so theirs wins.
    pub(super) fn defined_again(&mut self, name: &str, span: Span, first: Span) {
        let is_builtin = |span: Span| self.files.sources.file(span).is_builtin;
        let (own, builtin) = if is_builtin(first) { (span, first) } else { (first, span) };
        if is_builtin(own) || !is_builtin(builtin) || self.files.visibility.is_prelude(builtin.file) {
            return self.defined_twice(name, span, first);
        }
        self.error(Code::HidesBuiltin, own, format!("`{name}` is also built in, and this one takes its place"))
            .related(builtin, "built in here")
            .help("remove it, so that the built-in rules apply");
    }

    pub(super) fn defined_twice(&mut self, name: &str, span: Span, first: Span) {
        self.error(Code::DefinedTwice, span, format!("`{name}` is defined twice")).related(first, "first defined here");
    }

    /// What a name means in the file where `at` is.
    pub(super) fn find(&self, name: &str, at: Span) -> Option<Named> {
        let &(defined_at, item) = self.files.visibility.nearest(at.file, self.names.items.get(name)?).next()?;
        self.files.note_definition(at, name, defined_at);
        Some(item)
    }

    /// [`Checker::find`], reporting a name that is unknown or could mean two things.
    pub(super) fn resolve(&mut self, name: &str, at: Span, what: &str) -> Option<Named> {
        let all = self.names.items.get(name).map_or(&[][..], Vec::as_slice);
        let mut nearest = self.files.visibility.nearest(at.file, all).copied();
        let (first, second, elsewhere) = (nearest.next(), nearest.next(), all.first().map(|entry| entry.0));
        drop(nearest);
        match (first, second) {
            (Some(first), Some(second)) if first.0.file != second.0.file => {
                let error = self.error(Code::DefinedTwice, at, format!("two included files define `{name}`"));
                error.related(first.0, "here").related(second.0, "and here");
            }
            (Some(first), _) => self.files.note_definition(at, name, first.0),
            (None, _) => {
                let seen = self
                    .names
                    .items
                    .iter()
                    .filter(|entry| entry.1.iter().any(|item| self.files.visibility.sees_name(at.file, item.0)));
                let known: Vec<&str> = seen.map(|entry| *entry.0).chain(PLAIN_TYPES.map(|entry| entry.0)).collect();
                self.unknown(what, name, at, elsewhere, known);
            }
        }
        first.map(|entry| entry.1)
    }

    /// Reports an unknown name. `elsewhere` is a definition in a file that was not included.
    pub(super) fn unknown(&mut self, what: &str, name: &str, at: Span, elsewhere: Option<Span>, known: Vec<&str>) {
        let dialect = name
            .split_once('.')
            .map(|(dialect, _)| dialect)
            .filter(|dialect| !self.names.dialects.contains_key(dialect));
        let file = elsewhere.map(|span| file_name(&self.files.sources.file(span).name).to_owned());
        let is_private = elsewhere.is_some_and(|name| self.files.visibility.is_private(name));
        let error = self.error(Code::UnknownName, at, format!("there is no {what} `{name}`"));
        match (file, dialect) {
            (Some(file), _) if is_private => error.help(format!("the one in `{file}` is `private`")),
            (Some(file), _) => error.help(format!("add `include \"{file}\"`")),
            (None, Some(dialect)) => {
                error.help(format!("declare it, or add `include \"{dialect}.pdl\"`")).suggest(name, known)
            }
            (None, None) => error.suggest(name, known),
        };
    }

    /// Resolves a name that must be one kind of thing.
    pub(super) fn resolve_as(
        &mut self,
        expr: &ast::Expr,
        what: &str,
        pick: impl Fn(Named) -> Option<u32>,
    ) -> Option<u32> {
        let picked = match expr.name() {
            Some(name) => pick(self.resolve(name, expr.span, what)?),
            None => None,
        };
        if picked.is_none() {
            self.error(Code::TypeMismatch, expr.span, format!("expected the name of some {what}"));
        }
        picked
    }

    pub(super) fn resolve_op(&mut self, expr: &ast::Expr) -> Option<u32> {
        self.resolve_as(expr, "op", |item| if let Named::Op(op) = item { Some(op) } else { None })
    }

    /// The type that a parameter or variable is declared with.
    pub(super) fn resolve_type(&mut self, expr: &ast::Expr) -> Ty {
        if let Some(item) = expr.inside("list") {
            return Ty::list(self.resolve_type(item));
        }
        if let Some(map) = self.map_type(expr) {
            return map;
        }
        if let Some(ty) = expr.inside("Value") {
            return Ty::Value(self.resolve_type(ty).shape());
        }
        if let ExprKind::Tuple(parts) = &expr.kind {
            return Ty::Tuple(parts.iter().map(|part| self.resolve_type(part)).collect());
        }
        if let Some(name) = expr.name() {
            match (PLAIN_TYPES.into_iter().find(|entry| entry.0 == name), self.find(name, expr.span), name.as_bytes()) {
                (Some((_, ty)), ..) => return ty,
                (_, Some(Named::Op(op)), _) => return Ty::Op(Some(op)),
                (_, Some(Named::Layout(layout)), _) => return Ty::Layout(layout),
                (_, Some(Named::Record(record)), _) => return Ty::Record(record),
                (_, Some(Named::Interface(_)), _) => return Ty::Op(None),
                (_, None, &[letter @ b'A'..=b'Z']) => return Ty::Variable(letter.into()),
                _ => {}
            }
        }
        self.shape_of(expr).unwrap_or_else(|| {
            if expr.applied().is_none_or(|(name, _)| self.resolve(&name.text, name.span, "type").is_some()) {
                self.error(Code::TypeMismatch, expr.span, "expected a type, such as `int`, `Value` or `list<Type>`");
            }
            Ty::Error
        })
    }

    /// A type as it would be written.
    pub(super) fn show(&self, ty: &Ty) -> String {
        match ty {
            Ty::Type(shape @ Shape(Some(_))) | Ty::Attr(shape @ Shape(Some(_))) => self.show_shape(shape),
            Ty::Value(shape @ Shape(Some(_))) => format!("Value<{}>", self.show_shape(shape)),
            Ty::Op(Some(op)) => self.ops[*op as usize].def.name.to_owned(),
            Ty::List(item) => format!("list<{}>", self.show(item)),
            Ty::Tuple(parts) => {
                format!("({})", parts.iter().map(|part| self.show(part)).collect::<Vec<_>>().join(", "))
            }
            Ty::Layout(layout) => self.layouts[*layout as usize].record.name().to_owned(),
            Ty::Record(record) => self.records[*record as usize].record.name().to_owned(),
            Ty::Map(parts) => format!("map<{}, {}>", self.show(&parts[0]), self.show(&parts[1])),
            Ty::Variable(letter) => letter.to_string(),
            _ => PLAIN_TYPES.iter().find(|entry| entry.1 == *ty).map_or("?", |entry| entry.0).to_owned(),
        }
    }

    pub(super) fn show_shape(&self, shape: &Shape) -> String {
        let Some(cases) = &shape.0 else { return "Type".to_owned() };
        if let Some(constraint) =
            (0..self.constraints.len()).find(|&constraint| self.constraint_has_shape(constraint, shape))
        {
            return self.constraints[constraint].0.name().to_owned();
        }
        let shown = cases.iter().map(|case| {
            let term = &self.terms[case.term as usize];
            match (term.def.name, &case.parameters[..]) {
                ("builtin.integer", [(0, Known::Word(width)), (1, Known::Word(0))]) => format!("i{width}"),
                ("builtin.float", [(0, Known::String(name)), ..]) => {
                    String::from_utf8_lossy(self.strings[*name as usize]).into_owned()
                }
                (_, [(parameter, Known::Shape(inner))]) => {
                    format!(
                        "{}<{} = {}>",
                        term.record.name(),
                        term.def.parameters[*parameter].name,
                        self.show_shape(inner)
                    )
                }
                _ => term.record.name().to_owned(),
            }
        });
        shown.collect::<Vec<_>>().join(" | ")
    }
}
