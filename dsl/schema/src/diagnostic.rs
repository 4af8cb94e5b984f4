//! Faults in rule files.

use crate::report::{Excerpt, Report};
use crate::source::{Sources, Span};

/// The kind of a fault. Its name is stable, and has a paragraph in `docs/checking.md`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Code {
    Unreadable,
    Syntax,
    Include,
    Declaration,
    UnknownName,
    UnknownField,
    Count,
    Unbound,
    DefinedTwice,
    Unused,
    TypeMismatch,
    Format,
    Position,
    Pointee,
    ErasedUse,
    Overlap,
    Shadowed,
    Loop,
    NoRule,
    Unsound,
    Limit,
    HidesBuiltin,
    DroppedAttribute,
    MovedRegion,
    WholeModule,
}

impl Code {
    pub fn name(self) -> &'static str {
        match self {
            Self::Unreadable => "unreadable",
            Self::Syntax => "syntax",
            Self::Include => "include",
            Self::Declaration => "declaration",
            Self::UnknownName => "unknown-name",
            Self::UnknownField => "unknown-field",
            Self::Count => "count",
            Self::Unbound => "unbound",
            Self::DefinedTwice => "defined-twice",
            Self::Unused => "unused",
            Self::TypeMismatch => "type-mismatch",
            Self::Format => "format",
            Self::Position => "position",
            Self::Pointee => "pointee",
            Self::ErasedUse => "erased-use",
            Self::Overlap => "overlap",
            Self::Shadowed => "shadowed",
            Self::Loop => "loop",
            Self::NoRule => "no-rule",
            Self::Unsound => "unsound",
            Self::Limit => "limit",
            Self::HidesBuiltin => "hides-builtin",
            Self::DroppedAttribute => "dropped-attribute",
            Self::MovedRegion => "moved-region",
            Self::WholeModule => "whole-module",
        }
    }

    /// The list of errors is closed: a new one would stop a file that compiles today.
    #[rustfmt::skip]
    pub fn is_warning(self) -> bool {
        use Code::*;
        !matches!(
            self,
            Unreadable | Syntax | Include | Declaration | UnknownName | UnknownField | Count | Unbound | DefinedTwice
                | TypeMismatch | Position | Pointee | ErasedUse | Overlap | Shadowed | Loop | Unsound | Limit
        )
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    pub code: Code,
    pub message: String,
    pub span: Span,
    pub related: Vec<(Span, String)>,
    pub help: Option<String>,
    /// Text to put in the place of `span`.
    pub suggestion: Option<String>,
    /// An input that shows the fault.
    pub counterexample: Option<String>,
    /// The names of the rules involved.
    pub rules: Vec<String>,
}

impl Diagnostic {
    pub fn new(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            span,
            related: Vec::new(),
            help: None,
            suggestion: None,
            counterexample: None,
            rules: Vec::new(),
        }
    }

    pub fn related(&mut self, span: Span, label: impl Into<String>) -> &mut Self {
        self.related.push((span, label.into()));
        self
    }

    pub fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help = Some(help.into());
        self
    }

    /// Suggests the nearest spelling among `names`, if one is near.
    pub fn suggest<S: AsRef<str>>(&mut self, wrong: &str, names: impl IntoIterator<Item = S>) -> &mut Self {
        if let Some(name) = nearest(wrong, names) {
            self.help = Some(format!("did you mean `{name}`?"));
            self.suggestion = Some(name);
        }
        self
    }

    /// [`Diagnostic::suggest`] for the parts of one op. They are few, so half a name is enough, and else all are listed.
    pub fn suggest_part(&mut self, wrong: &str, parts: &[&str]) -> &mut Self {
        if let Some(name) = nearest_part(wrong, parts) {
            self.help = Some(format!("did you mean `{name}`?"));
            self.suggestion = Some(name);
        } else if !parts.is_empty() {
            self.help(format!("it has `{}`", parts.join("`, `")));
        }
        self
    }

    pub fn is_error(&self) -> bool {
        !self.code.is_warning()
    }

    pub fn render(&self, sources: &Sources, color: bool) -> String {
        let excerpt = |span: Span, label| {
            let file = sources.file(span);
            Excerpt { name: &file.name, text: file.text.as_bytes(), range: span.bytes(), label }
        };
        let related = self.related.iter().map(|(span, label)| excerpt(*span, label.as_str()));
        let report = Report {
            is_warning: !self.is_error(),
            code: Some(self.code.name()),
            message: &self.message,
            excerpts: std::iter::once(excerpt(self.span, "")).chain(related).collect(),
            notes: self.counterexample.as_slice(),
            help: self.help.as_deref(),
        };
        report.render(color)
    }
}

/// The name that is the fewest edits away, if it is close enough to be a slip.
pub fn nearest<S: AsRef<str>>(wrong: &str, names: impl IntoIterator<Item = S>) -> Option<String> {
    let limit = (wrong.rsplit('.').next().unwrap_or(wrong).len() / 3).max(1);
    let lower = wrong.to_lowercase();
    // The distance takes quadratic time. Each letter that the wrong name lacks takes an edit of its own.
    let is_foreign = |byte: &u8| byte.is_ascii() && !lower.as_bytes().contains(&byte.to_ascii_lowercase());
    let may_be_near = |name: &str| {
        name.len().abs_diff(wrong.len()) <= limit
            && wrong.len() <= 200
            && name.bytes().filter(is_foreign).count() <= limit
    };
    let scored = names.into_iter().filter(|name| may_be_near(name.as_ref()) && name.as_ref() != wrong).map(|name| {
        let name = name.as_ref();
        let distance = strsim::damerau_levenshtein(&lower, &name.to_lowercase());
        // Of two that are as near, a slip is likelier to be late in the name.
        let shared = wrong.bytes().zip(name.bytes()).take_while(|(a, b)| a == b).count();
        (distance, usize::MAX - shared, name.to_owned())
    });
    scored.filter(|score| score.0 <= limit).min().map(|score| score.2)
}

/// [`nearest`], or else a name that holds the wrong one or is held by it, as `isExact` holds `exact`.
pub fn nearest_part(wrong: &str, names: &[&str]) -> Option<String> {
    let plain = |name: &str| name.to_lowercase().replace('_', "");
    let holds = |whole: &str, part: &str| part.len() >= 3 && plain(whole).contains(&plain(part));
    let related = names.iter().filter(|&&name| name != wrong && (holds(name, wrong) || holds(wrong, name)));
    let closest = related.min_by_key(|name| name.len().abs_diff(wrong.len()));
    nearest(wrong, names).or(closest.map(|&name| name.to_owned()))
}

/// "1 operand", "2 operands".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
