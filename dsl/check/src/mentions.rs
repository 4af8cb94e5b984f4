//! The names by which one record may lead the checker to another.
//!
//! Too many only cost time. Too few give an error, after which the files are checked from their text.

use std::sync::Arc;

use patternc_syntax::ast::{Expr, ExprKind, layout_fields};

use crate::record::{Link, Record};

/// What every file needs, whatever it says. Like the next ones, this cannot be the name of a definition.
pub const ALWAYS: &str = "";
/// What the lints need of every file.
pub const FOR_ANALYSIS: &str = " ";
/// The functions that read and write the fields of a layout.
const LAYOUT_HOOKS: &str = "layout_";

/// Stands for the rules of a pass that start from an op.
pub fn rules_from(pass: u32, root: &str) -> String {
    format!("{pass} {root}")
}

/// The names under which a built-in record is found.
pub fn offered(record: &mut Record, is_prelude: bool) -> Vec<Arc<str>> {
    let mut names = own_names(record);
    match record.base {
        "Dialect" | "TypeConverter" => names.push(ALWAYS.into()),
        "TypeRule" => names.push(FOR_ANALYSIS.into()),
        "Type" | "Attr" if is_prelude => names.push(ALWAYS.into()),
        // `$type.element` may be a parameter of any type in sight, and `$value.offset` a field of any layout.
        "Type" | "Attr" => {
            for field in record.fields.iter_mut().filter(|field| &*field.name.text == "parameters") {
                field.value.walk(&mut |expr| {
                    if let ExprKind::Bind(_, name) = &expr.kind {
                        names.push(name.text.clone());
                    }
                    true
                });
            }
        }
        "Interface" => names.extend(record.methods.iter().flat_map(own_names)),
        "Layout" => names.extend(layout_fields(&record.body).iter().map(|field| field.name.text.clone())),
        "Fn" if record.name().starts_with(LAYOUT_HOOKS) => names.push(LAYOUT_HOOKS.into()),
        _ => {}
    }
    names
}

/// The names that checking a record may look up.
pub fn used(record: &mut Record) -> Vec<Arc<str>> {
    let mut names = Vec::new();
    names.extend((record.base == "Layout").then(|| LAYOUT_HOOKS.into()));
    walk(record, &mut |expr, may_be_format| match &expr.kind {
        ExprKind::Name(name) => names.push(name.clone()),
        ExprKind::Generic(name, _) | ExprKind::Field(_, name) => names.push(name.text.clone()),
        ExprKind::Binary(operator, ..) => names.push(format!("operator{operator}").into()),
        ExprKind::String(text) if may_be_format => names.extend(words(&String::from_utf8_lossy(text))),
        _ => {}
    });
    names
}

/// Visits each expression that will be checked, and says whether a string there may be the text of a format.
fn walk(record: &mut Record, visit: &mut dyn FnMut(&Expr, bool)) {
    let mut each = |expr: &mut Expr, may_be_format: bool| {
        visit(expr, may_be_format);
        true
    };
    let has_format_argument = matches!(record.base, "Format" | "defvar");
    record.arguments.iter_mut().for_each(|argument| argument.walk(&mut |expr| each(expr, has_format_argument)));
    for parameter in &mut record.parameters {
        parameter.ty.iter_mut().chain(&mut parameter.default).for_each(|it| it.walk(&mut |expr| each(expr, false)));
    }
    for field in &mut record.fields {
        let is_format = &*field.name.text == "format";
        field.value.walk(&mut |expr| each(expr, is_format));
    }
    if !matches!(record.link, Link::Function(_)) {
        record.body.iter_mut().for_each(|statement| statement.walk(&mut |expr| each(expr, false)));
    }
    record.methods.iter_mut().for_each(|method| walk(method, visit));
}

/// Its name in rule files, and that of a type or attribute in MLIR. A user's record meets the built-in ones that it
/// hides by these.
pub fn own_names(record: &Record) -> Vec<Arc<str>> {
    let in_mlir = match (record.base, record.arguments.first().map(|argument| &argument.kind)) {
        ("Type" | "Attr", Some(ExprKind::String(name))) => Some(String::from_utf8_lossy(name).into()),
        _ => None,
    };
    record.name.iter().map(|name| name.text.clone()).chain(in_mlir).collect()
}

/// Those of a format, without its variables and its quoted keywords.
fn words(format: &str) -> impl Iterator<Item = Arc<str>> {
    let unquoted = format.split('`').step_by(2);
    let words = unquoted.flat_map(|part| part.split(|c: char| !c.is_alphanumeric() && !"_.$-".contains(c)));
    let names = words.flat_map(|word| match word.strip_prefix('$') {
        Some(variable) => variable.split('.').skip(1).collect(),
        None => vec![word],
    });
    names.filter(|name| !name.is_empty()).map(|name| name.replace('-', "_").into())
}
