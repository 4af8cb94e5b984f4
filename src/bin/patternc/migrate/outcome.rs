//! What became of one file, worded for the user.

use std::fmt::Write as _;

use patternc_dsl::report::{Excerpt, Report};
use patternc_dsl::source::line_starts;
use patternc_engine::fault::Fault;
use patternc_engine::migrate::Unchecked;

/// More errors than this in one file are counted, not shown.
const MAX_SHOWN: usize = 20;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum State {
    #[default]
    Unchanged,
    Changed,
    /// Nothing is wrong with it, but it cannot be migrated without `--from`.
    NeedsRelease,
    Failed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Error,
    /// Something that a person has to change, or look at.
    Left,
    NotChecked,
}

/// One thing that was not done, at its place in the original.
pub struct Finding {
    pub kind: Kind,
    /// From 1. Both are 0 for what concerns the whole file.
    pub line: usize,
    pub column: usize,
    /// For [`Kind::NotChecked`], the dialect.
    pub message: String,
}

#[derive(Default)]
pub struct Outcome {
    pub name: String,
    pub state: State,
    pub warnings: usize,
    pub findings: Vec<Finding>,
    /// The lines of the original that change, if they were asked for.
    pub changed_lines: Vec<usize>,
    /// For standard output and for standard error.
    pub output: Vec<u8>,
    pub messages: String,
}

/// A text that faults are in. Its lines are found once, for a file can have hundreds of warnings.
pub struct Shown<'a> {
    name: String,
    text: &'a [u8],
    starts: std::cell::OnceCell<Vec<usize>>,
}

impl<'a> Shown<'a> {
    pub fn new(name: String, text: &'a [u8]) -> Self {
        Self { name, text, starts: Default::default() }
    }

    fn finding(&self, kind: Kind, at: u32, message: &str) -> Finding {
        let starts = self.starts.get_or_init(|| line_starts(self.text));
        let line = starts.partition_point(|&start| start <= at as usize);
        Finding { kind, line, column: at as usize - starts[line - 1] + 1, message: message.to_owned() }
    }

    fn render(&self, fault: &Fault, is_warning: bool) -> String {
        let (name, text) = (&self.name[..], self.text);
        let excerpt = |at: u32, label| {
            let start = (at as usize).min(text.len());
            let length = text[start..].iter().take(100).take_while(|byte| byte.is_ascii_graphic()).count();
            Excerpt { name, text, range: start..start + length, label }
        };
        let related = fault.related.iter().map(|(at, label)| excerpt(at.0, label.as_str()));
        let excerpts = std::iter::once(excerpt(fault.at.0, "")).chain(related).collect();
        let (message, notes, help) = (&fault.message, &fault.notes, fault.help.as_deref());
        Report { is_warning, code: None, message, excerpts, notes, help }.render(true) + "\n\n"
    }
}

impl Outcome {
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub fn failed(name: &str, message: &str) -> Self {
        let report = Report { is_warning: false, code: None, message, excerpts: Vec::new(), notes: &[], help: None };
        let findings = vec![Finding { kind: Kind::Error, line: 0, column: 0, message: message.to_owned() }];
        Self { state: State::Failed, findings, messages: report.render(true) + "\n\n", ..Self::new(name) }
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.findings.iter().any(|finding| finding.kind == kind)
    }

    /// Shows faults with their lines of the text.
    pub fn show(&mut self, shown: &Shown, faults: impl IntoIterator<Item = Fault>, kind: Kind) {
        let mut count = 0;
        for fault in faults {
            count += 1;
            self.findings.push(shown.finding(kind, fault.at.0, &fault.message));
            self.messages.extend((count <= MAX_SHOWN).then(|| shown.render(&fault, kind != Kind::Error)));
        }
        if count > MAX_SHOWN {
            _ = writeln!(self.messages, "and {} more in {}\n", count - MAX_SHOWN, self.name);
        }
        match kind {
            Kind::Error if count > 0 => self.state = State::Failed,
            _ => self.warnings += count,
        }
    }

    /// A line for each warning.
    pub fn list(&mut self, shown: &Shown, warnings: &[Fault]) {
        for warning in warnings {
            let finding = shown.finding(Kind::Left, warning.at.0, &warning.message);
            _ = writeln!(
                self.messages,
                "{}:{}:{}: warning: {}",
                shown.name, finding.line, finding.column, finding.message
            );
            self.findings.push(finding);
        }
        self.warnings += warnings.len();
    }

    /// One warning for all the dialects.
    pub fn show_unchecked(&mut self, shown: &Shown, unchecked: &[Unchecked]) {
        let Some(first) = unchecked.first() else { return };
        let names: Vec<String> = unchecked.iter().map(|it| format!("`{}`", it.dialect)).collect();
        let fault = Fault::new(
            first.at,
            format!("this file was not fully checked: it uses undeclared parts of {}", names.join(", ")),
        )
        .note("their types are migrated, but no other change is known; try the file with mlir-opt");
        self.messages += &shown.render(&fault, true);
        self.findings.extend(unchecked.iter().map(|it| shown.finding(Kind::NotChecked, it.at.0, &it.dialect)));
        self.warnings += 1;
    }
}
