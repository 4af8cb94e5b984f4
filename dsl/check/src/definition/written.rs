//! Writes an expression of a declaration out again. Its own text will not do, as a class's arguments have been put in.

use patternc_syntax::ast::{Argument, Expr, ExprKind, Parameter};

pub(super) fn expr(written: &Expr) -> String {
    match &written.kind {
        ExprKind::Int(number) => number.to_string(),
        ExprKind::Bool(truth) => truth.to_string(),
        ExprKind::Float(text) | ExprKind::Name(text) => text.to_string(),
        ExprKind::String(bytes) => format!("{:?}", String::from_utf8_lossy(bytes)),
        ExprKind::Unset => "?".to_owned(),
        ExprKind::Wildcard => "_".to_owned(),
        ExprKind::Var(name) => format!("${name}"),
        ExprKind::Generic(name, parts) => format!("{}<{}>", name.text, arguments(parts)),
        ExprKind::Call(callee, parts) => format!("{}({})", expr(callee), arguments(parts)),
        ExprKind::Field(subject, name) => format!("{}.{}", operand(subject), name.text),
        ExprKind::Index(subject, index) => format!("{}[{}]", operand(subject), expr(index)),
        ExprKind::List(items) => format!("[{}]", list(items)),
        ExprKind::Tuple(items) => format!("({})", list(items)),
        ExprKind::Unary(operator, inner) => format!("{operator}{}", operand(inner)),
        ExprKind::Binary(operator, a, b) => {
            let is_chain = matches!(a.kind, ExprKind::Binary(inner, ..) if inner == *operator);
            format!("{} {operator} {}", if is_chain { expr(a) } else { operand(a) }, operand(b))
        }
        ExprKind::Bind(pattern, name) => format!("{}:${}", operand(pattern), name.text),
        ExprKind::Dag(dag) if dag.arguments.is_empty() => format!("({})", expr(&dag.operator)),
        ExprKind::Dag(dag) => format!("({} {})", expr(&dag.operator), arguments(&dag.arguments)),
        ExprKind::Rest | ExprKind::Comprehension(..) | ExprKind::If(..) | ExprKind::Match(..) | ExprKind::Block(_) => {
            "...".to_owned()
        }
    }
}

fn operand(inner: &Expr) -> String {
    if matches!(inner.kind, ExprKind::Binary(..)) { format!("({})", expr(inner)) } else { expr(inner) }
}

pub(super) fn list(items: &[Expr]) -> String {
    items.iter().map(expr).collect::<Vec<_>>().join(", ")
}

fn arguments(arguments: &[Argument]) -> String {
    let one = |Argument { label, value, .. }: &Argument| match label {
        Some(label) => format!("{} = {}", label.text, expr(value)),
        None => expr(value),
    };
    arguments.iter().map(one).collect::<Vec<_>>().join(", ")
}

/// With their angle brackets, if there are any.
pub(super) fn parameters(parameters: &[Parameter]) -> String {
    let one = |Parameter { ty, name, default }: &Parameter| {
        let ty = ty.as_ref().map_or(String::new(), |ty| expr(ty) + " ");
        format!("{ty}${}{}", name.text, default.as_ref().map_or(String::new(), |it| format!(" = {}", expr(it))))
    };
    bracketed(parameters.iter().map(one).collect::<Vec<_>>().join(", "))
}

pub(super) fn bracketed(text: String) -> String {
    if text.is_empty() { text } else { format!("<{text}>") }
}
