//! What can go wrong, worded for the person who must fix it.

use std::fmt;

use patternc_dsl::Compiled;
use patternc_dsl::report::{Excerpt, Report};
use patternc_engine::fault::Fault;

use crate::{Diagnostic, Severity};

/// More than this many faults in one input are counted, not shown.
const MAX_SHOWN: usize = 20;

/// Why rules could not be loaded, or a pipeline could not run. It prints as the command line would show it.
pub struct Error {
    kind: ErrorKind,
    diagnostics: Vec<Diagnostic>,
    plain: String,
    colored: String,
    io: Option<std::io::Error>,
}

/// Who has to act on an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The MLIR is not valid, or a pass cannot rewrite it.
    Input,
    /// A rule file is missing or has a mistake.
    Rules,
    /// A pass or an option that does not exist was asked for.
    Usage,
    /// The output could not be written, or the system refused a thread.
    Io,
}

impl Error {
    /// Who has to act on it.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Every fault, also those that the message only counts. At least one is an error.
    ///
    /// ```
    /// let input = b"func.func @f() {\n  return %x : i32\n}";
    /// let error = patternc::Pipeline::new().rewrite("f.mlir", input, &mut Vec::new()).unwrap_err();
    /// let fault = &error.diagnostics()[0];
    /// assert_eq!((fault.code, fault.file.as_deref(), fault.line), ("syntax", Some("f.mlir"), Some(2)));
    /// ```
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The message with a terminal's colours.
    pub fn colored(&self) -> &str {
        &self.colored
    }

    fn new(kind: ErrorKind, diagnostics: Vec<Diagnostic>, render: impl Fn(bool) -> String) -> Self {
        Self { kind, diagnostics, plain: render(false), colored: render(true), io: None }
    }

    /// A fault that has no place.
    pub(crate) fn message(kind: ErrorKind, code: &'static str, message: &str, help: Option<&str>) -> Self {
        let report = Report { is_warning: false, code: None, message, excerpts: Vec::new(), notes: &[], help };
        Self::new(kind, vec![Diagnostic::new(Severity::Error, code, message).advised(help)], |color| {
            report.render(color)
        })
    }

    pub(crate) fn usage(message: &str, help: Option<&str>) -> Self {
        Self::message(ErrorKind::Usage, "usage", message, help)
    }

    pub(crate) fn rules(compiled: &Compiled) -> Self {
        let diagnostics = Diagnostic::of_rules(&compiled.sources, &compiled.diagnostics);
        Self::new(ErrorKind::Rules, diagnostics, |color| compiled.render_errors(color))
    }

    pub(crate) fn io(what: &str, error: std::io::Error) -> Self {
        let worded = Self::message(ErrorKind::Io, "io", &format!("{what}: {error}"), None);
        Self { io: Some(error), ..worded }
    }

    pub(crate) fn faults(name: &str, text: &[u8], faults: &[Fault]) -> Self {
        Self::new(ErrorKind::Input, Diagnostic::of_input(name, text, faults), |color| {
            let mut reports: Vec<String> =
                faults.iter().take(MAX_SHOWN).map(|fault| report(name, text, fault).render(color)).collect();
            reports.extend((faults.len() > MAX_SHOWN).then(|| format!("and {} more", faults.len() - MAX_SHOWN)));
            reports.join("\n\n")
        })
    }
}

fn report<'a>(name: &'a str, text: &'a [u8], fault: &'a Fault) -> Report<'a> {
    // A fault has a place but no length, so the word there is marked.
    let excerpt = |at: u32, label| {
        let start = (at as usize).min(text.len());
        let is_in_word = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_.$%@^#!\"".contains(byte);
        Excerpt {
            name,
            text,
            range: start..start + text[start..].iter().take(100).take_while(is_in_word).count(),
            label,
        }
    };
    let related = fault.related.iter().map(|(at, label)| excerpt(at.0, label.as_str()));
    let excerpts = std::iter::once(excerpt(fault.at.0, "")).chain(related).collect();
    Report {
        is_warning: false,
        code: None,
        message: &fault.message,
        excerpts,
        notes: &fault.notes,
        help: fault.help.as_deref(),
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.plain)
    }
}

/// The message again, as this is what `unwrap` and a `main` that returns the error show.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "({:?}) {self}", self.kind)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.io.as_ref().map(|error| error as _)
    }
}
