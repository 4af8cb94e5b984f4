//! A definition as people are shown it: on hover, by `patternc list`, and in the manual's reference.

mod written;

use std::sync::Arc;

use patternc_schema::source::{Sources, Span};
use patternc_syntax::ast::{Expr, ExprKind, Ident, Item, LayoutField, Parameter, layout_fields};

use crate::record::Record;

/// How far a constant in a format is followed into others.
const MAX_CONSTANT_DEPTH: usize = 4;

#[derive(Clone, Debug)]
pub struct Definition {
    pub name: Arc<str>,
    /// The place of its name. The definitions that one template makes share it.
    pub span: Span,
    /// One of [`crate::index::bases`], or "defvar", "class" or "multiclass".
    pub base: &'static str,
    /// The head of its declaration. For an op, a pattern that names all its parts.
    pub signature: String,
    /// Its summary, or else its comment.
    pub about: String,
    pub members: Vec<Member>,
    /// Its custom syntax, or nothing.
    pub format: String,
}

/// A named part of a definition.
#[derive(Clone, Debug)]
pub struct Member {
    pub role: MemberRole,
    pub name: Arc<str>,
    pub span: Span,
    /// Its type or constraint, as it is written.
    pub kind: String,
    pub has_default: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberRole {
    Parameter,
    Operand,
    Attribute,
    Region,
    Successor,
    Result,
    Field,
    Case,
}

impl MemberRole {
    pub fn name(self) -> &'static str {
        match self {
            Self::Parameter => "parameter",
            Self::Operand => "operand",
            Self::Attribute => "attribute",
            Self::Region => "region",
            Self::Successor => "successor",
            Self::Result => "result",
            Self::Field => "field",
            Self::Case => "case",
        }
    }
}

/// The fields that list members, as in `let operands = (ins ...)`.
const LISTS: [(&str, MemberRole); 6] = [
    ("parameters", MemberRole::Parameter),
    ("operands", MemberRole::Operand),
    ("attributes", MemberRole::Attribute),
    ("regions", MemberRole::Region),
    ("successors", MemberRole::Successor),
    ("results", MemberRole::Result),
];

impl Definition {
    /// The first sentence of what is said about it, without its full stop.
    pub fn summary(&self) -> String {
        let text = self.about.split_whitespace().collect::<Vec<_>>().join(" ");
        text.split(". ").next().unwrap_or_default().trim_end_matches('.').to_owned()
    }

    pub fn is_function(&self) -> bool {
        matches!(self.base, "Fn" | "Native" | "Extern")
    }

    /// No other definition can use such a one, but for a pass that lists it.
    pub fn is_rule(&self) -> bool {
        matches!(self.base, "Pat" | "Rule" | "TypeRule" | "Example" | "Unchanged" | "Refused" | "Prints")
    }

    /// Whether some value may have a field because of it.
    pub(super) fn may_give_fields(&self) -> bool {
        let is_unary = !self.members.is_empty() && self.members[1..].iter().all(|member| member.has_default);
        (self.is_function() && is_unary) || matches!(self.base, "Layout" | "Type" | "Attr")
    }
}

/// The named records and their methods, and the templates among `items`. `constant` finds a `defvar` of another file.
pub(crate) fn describe<'a>(
    records: &[Record],
    items: impl Iterator<Item = &'a Item>,
    sources: &Sources,
    constant: &dyn Fn(&str) -> Option<&'static Expr>,
) -> Vec<Definition> {
    let constants: rustc_hash::FxHashMap<&str, &Expr> = records
        .iter()
        .filter(|it| it.base == "defvar")
        .filter_map(|it| Some((it.name(), it.arguments.first()?)))
        .collect();
    let describer = Describer { sources, constant: &|name| constants.get(name).copied().or_else(|| constant(name)) };
    let methods = records.iter().filter(|record| record.base == "Interface").flat_map(|record| &record.methods);
    let records = records.iter().chain(methods).filter_map(|record| describer.record(record));
    records.chain(items.filter_map(|item| describer.template(item))).collect()
}

struct Describer<'a, 'e> {
    sources: &'a Sources,
    constant: &'a dyn Fn(&str) -> Option<&'e Expr>,
}

impl Describer<'_, '_> {
    fn record(&self, record: &Record) -> Option<Definition> {
        let (name, base, members) = (record.name.as_ref()?, record.base, members(record));
        let head = format!("def {}{} : ", name.text, written::parameters(&record.parameters));
        let signature = match base {
            "Op" => op_pattern(&name.text, &members),
            "defvar" => format!("defvar {} = {}", name.text, written::list(&record.arguments)),
            "Native" => {
                head + "Fn" + &written::bracketed(written::list(&record.arguments[..record.arguments.len().min(1)]))
            }
            "Pat" | "Rule" | "TypeRule" | "Example" | "Unchanged" | "Refused" | "Prints" | "Enum" | "Flags"
            | "Meaning" => head + base,
            _ => head + base + &written::bracketed(written::list(&record.arguments)),
        };
        let text = |field| record.field(field).map(|value| self.text(value, MAX_CONSTANT_DEPTH));
        let about = text("summary").unwrap_or_else(|| comment(self.sources, name.span));
        let format = text("format").unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
        Some(Definition { name: name.text.clone(), span: name.span, base, signature, about, members, format })
    }

    fn template(&self, item: &Item) -> Option<Definition> {
        let (base, name, parameters, parents) = match item {
            Item::Class(class) => ("class", class.name.as_ref()?, &class.parameters, written::list(&class.parents)),
            Item::Multiclass(name, parameters, _) => ("multiclass", name, parameters, String::new()),
            _ => return None,
        };
        let parents = if parents.is_empty() { parents } else { format!(" : {parents}") };
        Some(Definition {
            name: name.text.clone(),
            span: name.span,
            base,
            signature: format!("{base} {}{}{parents}", name.text, written::parameters(parameters)),
            about: comment(self.sources, name.span),
            members: parameters.iter().map(parameter).collect(),
            format: String::new(),
        })
    }

    /// A string that is joined from others.
    fn text(&self, expr: &Expr, depth: usize) -> String {
        match (&expr.kind, expr.name().filter(|_| depth > 0).and_then(self.constant)) {
            (ExprKind::String(bytes), _) => String::from_utf8_lossy(bytes).into_owned(),
            (ExprKind::Binary("#", a, b), _) => self.text(a, depth) + &self.text(b, depth),
            (_, Some(value)) => self.text(value, depth - 1),
            _ => written::expr(expr),
        }
    }
}

pub(crate) fn members(record: &Record) -> Vec<Member> {
    let mut members: Vec<Member> = record.parameters.iter().map(parameter).collect();
    for (field, role) in LISTS {
        let Some(ExprKind::Dag(list)) = record.field(field).map(|list| &list.kind) else { continue };
        for argument in &list.arguments {
            if let ExprKind::Bind(kind, name) = &argument.value.kind {
                members.push(member(role, name, written::expr(kind), argument.default.is_some()));
            }
        }
    }
    members.extend(layout_fields(&record.body).into_iter().map(layout_field));
    if let ("Enum" | "Flags", Some(ExprKind::List(cases))) = (record.base, record.arguments.first().map(|it| &it.kind))
    {
        for case in cases {
            let case = if let ExprKind::Tuple(parts) = &case.kind { parts.first().unwrap_or(case) } else { case };
            if let ExprKind::String(name) = &case.kind {
                let name = Ident { text: String::from_utf8_lossy(name).into(), span: case.span };
                members.push(member(MemberRole::Case, &name, String::new(), false));
            }
        }
    }
    members
}

fn member(role: MemberRole, name: &Ident, kind: String, has_default: bool) -> Member {
    Member { role, name: name.text.clone(), span: name.span, kind, has_default }
}

fn parameter(Parameter { ty, name, default }: &Parameter) -> Member {
    member(MemberRole::Parameter, name, ty.as_ref().map(written::expr).unwrap_or_default(), default.is_some())
}

fn layout_field(field: &LayoutField) -> Member {
    let count = field.count.as_ref().map_or(String::new(), |count| format!("[{}]", written::expr(count)));
    let pointee = field.pointee.as_ref().map_or(String::new(), |to| format!(" -> {}", written::expr(to)));
    member(MemberRole::Field, &field.name, written::expr(&field.ty) + &count + &pointee, false)
}

/// As in `(op $operand, $list..., attribute = _ -> $result)`, with `?` after a group that may be absent.
fn op_pattern(name: &str, members: &[Member]) -> String {
    let part = |member: &Member| match (member.role, member.kind.split('<').next()) {
        (MemberRole::Operand | MemberRole::Result, Some("Variadic")) => format!("${}...", member.name),
        (MemberRole::Operand | MemberRole::Result, Some("Optional")) => format!("${}?", member.name),
        (MemberRole::Operand | MemberRole::Result, _) => format!("${}", member.name),
        _ => format!("{} = _", member.name),
    };
    let after = |lead: &str, is_result: bool| {
        let parts: Vec<String> =
            members.iter().filter(|it| (it.role == MemberRole::Result) == is_result).map(part).collect();
        if parts.is_empty() { String::new() } else { lead.to_owned() + &parts.join(", ") }
    };
    format!("({name}{}{})", after(" ", false), after(" -> ", true))
}

/// The comment at the end of a definition's first line, or else the one above it or above its `foreach`.
fn comment(sources: &Sources, name: Span) -> String {
    let Some((before, after)) = sources.file(name).text.split_at_checked(name.start as usize) else {
        return String::new();
    };
    let line = after.lines().next().unwrap_or_default();
    let beside = line.rsplit_once(" // ").filter(|(code, _)| code.matches('"').count().is_multiple_of(2));
    if let Some((_, comment)) = beside {
        return comment.trim().to_owned();
    }
    let above =
        before.rsplit('\n').skip(1).map(str::trim).skip_while(|line| line.ends_with(" in") && !line.starts_with("//"));
    let above = above.map_while(|line| line.strip_prefix("//")).take_while(|line| !line.starts_with(" ----"));
    let mut lines: Vec<&str> = above.map(|line| line.strip_prefix(' ').unwrap_or(line)).collect();
    lines.reverse();
    lines.join("\n")
}
