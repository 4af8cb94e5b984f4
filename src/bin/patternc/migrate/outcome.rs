//! What became of one file, worded for the user.

use std::fmt::Write as _;
use std::time::Duration;

use patternc_dsl::report::{Excerpt, Report};
use patternc_engine::fault::Fault;

/// More errors than this in one file are counted, not shown.
const MAX_SHOWN: usize = 20;

/// After this long a diff is still right, but may not be the shortest.
const DIFF_TIME: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum State {
    #[default]
    Unchanged,
    Changed,
    Failed,
}

#[derive(Default)]
pub struct Outcome {
    pub state: State,
    pub warnings: usize,
    /// For standard output and for standard error.
    pub output: Vec<u8>,
    pub messages: String,
}

impl Outcome {
    pub fn failed(message: &str) -> Self {
        let report = Report { is_warning: false, code: None, message, excerpts: Vec::new(), notes: &[], help: None };
        Self { state: State::Failed, messages: report.render(true) + "\n\n", ..Self::default() }
    }

    pub fn refused(name: &str, text: &[u8], errors: &[Fault]) -> Self {
        let mut outcome = Self::default();
        errors.iter().take(MAX_SHOWN).for_each(|error| outcome.show(name, text, error, false));
        if errors.len() > MAX_SHOWN {
            _ = writeln!(outcome.messages, "and {} more in {name}\n", errors.len() - MAX_SHOWN);
        }
        outcome
    }

    pub fn show(&mut self, name: &str, text: &[u8], fault: &Fault, is_warning: bool) {
        let excerpt = |at: u32, label| {
            let start = (at as usize).min(text.len());
            let length = text[start..].iter().take(100).take_while(|byte| byte.is_ascii_graphic()).count();
            Excerpt { name, text, range: start..start + length, label }
        };
        let related = fault.related.iter().map(|(at, label)| excerpt(at.0, label.as_str()));
        let excerpts = std::iter::once(excerpt(fault.at.0, "")).chain(related).collect();
        let (message, notes, help) = (&fault.message, &fault.notes, fault.help.as_deref());
        self.messages += &(Report { is_warning, code: None, message, excerpts, notes, help }.render(true) + "\n\n");
        if is_warning { self.warnings += 1 } else { self.state = State::Failed }
    }

    /// A line for each warning, for a file can have hundreds. They are in the order of their places.
    pub fn list(&mut self, name: &str, text: &[u8], warnings: &[Fault]) {
        let (mut line, mut line_start, mut counted) = (1, 0, 0);
        for warning in warnings {
            let at = warning.at.0 as usize;
            for position in (std::mem::replace(&mut counted, at)..at).filter(|&position| text[position] == b'\n') {
                (line, line_start) = (line + 1, position + 1);
            }
            _ = writeln!(self.messages, "{name}:{line}:{}: warning: {}", at - line_start + 1, warning.message);
        }
        self.warnings += warnings.len();
    }
}

/// A unified diff of the bytes, so that `patch` can apply it whatever the encoding.
pub fn diff(name: &str, old: &[u8], new: &[u8]) -> Vec<u8> {
    let [old, new] = [old, new].map(|text| text.split_inclusive(|&byte| byte == b'\n').collect::<Vec<_>>());
    let deadline = Some(std::time::Instant::now() + DIFF_TIME);
    let steps = similar::capture_diff_slices_deadline(similar::Algorithm::Patience, &old, &new, deadline);
    let mut out = format!("--- {name}\n+++ {name}\n").into_bytes();
    for hunk in similar::group_diff_ops(steps, 3) {
        out.extend(format!("{}\n", similar::udiff::UnifiedHunkHeader::new(&hunk)).bytes());
        for change in hunk.iter().flat_map(|step| step.iter_changes(&old, &new)) {
            out.extend(change.tag().to_string().bytes().chain(change.value().iter().copied()));
            if !change.value().ends_with(b"\n") {
                out.extend(b"\n\\ No newline at end of file\n");
            }
        }
    }
    out
}
