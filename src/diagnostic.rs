//! The faults in an [`Error`](crate::Error), as data.

use std::collections::BTreeMap;

use patternc_dsl::diagnostic as rules;
use patternc_dsl::source::{Sources, Span, lines_and_columns};
use patternc_engine::fault::{Fault, Phase};
use patternc_engine::ir::Loc;

/// One fault, or one of the notes that explain it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it is a fault, and how grave.
    pub severity: Severity,
    /// The kind of fault, which is stable where the message is not. A note has that of its fault.
    ///
    /// For MLIR it is `syntax`, `invalid-input`, `rewrite` or `invalid-output`. For a rule file it is the code that
    /// `patternc check` shows, such as `unknown-name`. The others are `usage` and `io`.
    pub code: &'static str,
    /// What is wrong, without the place.
    pub message: String,
    /// The name that the input was given, or the path of a rule file. `None` if it is about no one place.
    pub file: Option<String>,
    /// Counts from 1.
    pub line: Option<usize>,
    /// Counts characters from 1.
    pub column: Option<usize>,
    /// Related places, reasons and advice, in the order that they are shown. They have no notes of their own.
    pub notes: Vec<Diagnostic>,
}

/// What a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// A fault that stopped the work.
    Error,
    /// A likely mistake in a rule file, which would not have stopped it.
    Warning,
    /// More about a fault.
    Note,
    /// What to do about a fault.
    Help,
}

impl Diagnostic {
    pub(crate) fn new(severity: Severity, code: &'static str, message: &str) -> Self {
        Self { severity, code, message: message.to_owned(), file: None, line: None, column: None, notes: Vec::new() }
    }

    pub(crate) fn advised(mut self, help: Option<&str>) -> Self {
        self.notes.extend(help.map(|help| Self::new(Severity::Help, self.code, help)));
        self
    }

    pub(crate) fn of_input(name: &str, text: &[u8], faults: &[Fault]) -> Vec<Self> {
        let places = faults.iter().flat_map(|fault| fault.related.iter().map(|related| related.0).chain([fault.at]));
        let places = lines_and_columns(text, places.map(|at| at.0 as usize).collect());
        let convert = |fault: &Fault| {
            let code = match fault.phase {
                Phase::Reading => "syntax",
                Phase::VerifyingInput => "invalid-input",
                Phase::Rewriting => "rewrite",
                Phase::VerifyingOutput => "invalid-output",
            };
            let placed = |severity, at: Loc, text| Self::new(severity, code, text).at(name, places[&(at.0 as usize)]);
            let related = fault.related.iter().map(|(at, label)| placed(Severity::Note, *at, label));
            let notes = related.chain(fault.notes.iter().map(|note| Self::new(Severity::Note, code, note))).collect();
            Self { notes, ..placed(Severity::Error, fault.at, &fault.message) }.advised(fault.help.as_deref())
        };
        faults.iter().map(convert).collect()
    }

    pub(crate) fn of_rules(sources: &Sources, faults: &[rules::Diagnostic]) -> Vec<Self> {
        let mut starts = BTreeMap::<u32, Vec<usize>>::new();
        for span in faults.iter().flat_map(|fault| fault.related.iter().map(|related| related.0).chain([fault.span])) {
            starts.entry(span.file).or_default().push(span.start as usize);
        }
        let text = |file: u32| sources.files[file as usize].text.as_bytes();
        let places: BTreeMap<u32, _> =
            starts.into_iter().map(|(file, starts)| (file, lines_and_columns(text(file), starts))).collect();
        let convert = |fault: &rules::Diagnostic| {
            let (code, severity) =
                (fault.code.name(), if fault.is_error() { Severity::Error } else { Severity::Warning });
            let placed = |severity, span: Span, text| {
                Self::new(severity, code, text).at(&sources.file(span).name, places[&span.file][&(span.start as usize)])
            };
            let related = fault.related.iter().map(|(span, label)| placed(Severity::Note, *span, label));
            let example = fault.counterexample.iter().map(|note| Self::new(Severity::Note, code, note));
            let notes = related.chain(example).collect();
            Self { notes, ..placed(severity, fault.span, &fault.message) }.advised(fault.help.as_deref())
        };
        faults.iter().map(convert).collect()
    }

    fn at(self, file: &str, (line, column): (usize, usize)) -> Self {
        Self { file: Some(file.to_owned()), line: Some(line), column: Some(column), ..self }
    }
}
