//! Migrates one file, and words what there is to say about it.

use std::fmt::Write as _;
use std::path::Path;
use std::sync::Once;
use std::time::Duration;

use patternc_dsl::report::{Excerpt, Report};
use patternc_engine::fault::Fault;
use patternc_engine::migrate::Migration;

use crate::failure::Failure;
use crate::input::{self, Text};
use crate::{heap, output};

/// More errors than this in one file are counted, not shown.
const MAX_SHOWN: usize = 20;

/// After this long a diff is still right, but may not be the shortest.
const DIFF_TIME: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action<'a> {
    /// To this file, or to standard output.
    Print(Option<&'a Path>),
    Write,
    Diff,
    Check,
}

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

pub fn migrate(migration: &Migration, path: &Path, action: Action) -> Outcome {
    let name = input::name(path);
    // `--write` keeps a copy, to see whether the file changes meanwhile.
    let source = match if action == Action::Write { input::read(path).map(Text::Copied) } else { input::open(path) } {
        Ok(source) => source,
        Err(error) => return Outcome::failed(&format!("cannot read `{name}`: {error}")),
    };
    if source.len() > heap::LARGE_INPUT {
        static WIDENED: Once = Once::new();
        WIDENED.call_once(|| {
            heap::widen_for_this_thread();
            rayon::spawn_broadcast(|_| heap::widen_for_this_thread());
        });
    }
    let mut outcome = Outcome::default();
    let migrated = match migration.migrate(&source) {
        Ok(migrated) => migrated,
        Err(errors) => {
            errors.iter().take(MAX_SHOWN).for_each(|error| outcome.show(&name, &source, error, false));
            if errors.len() > MAX_SHOWN {
                _ = writeln!(outcome.messages, "and {} more in {name}\n", errors.len() - MAX_SHOWN);
            }
            return outcome;
        }
    };
    outcome.list(&name, &source, &migrated.warnings);
    let text = migrated.text.as_deref();
    let save = |target, text: &[u8]| match output::is_same_file(Some(path), target) {
        true => output::write_text(target, text),
        false => output::write_derived(target, |file| file.write_all(text).map_err(Failure::output)),
    };
    // Only `--write` waits for the verdict.
    let print = || match action {
        Action::Print(Some(target)) => save(Some(target), text.unwrap_or(&source)),
        _ => Ok(()),
    };
    let (mut saved, fault) = rayon::join(print, || migration.read_back(text.unwrap_or(&source)).err());
    if let Some(text) = text {
        outcome.state = State::Changed;
        if let Some(fault) = fault {
            let is_written = action == Action::Write;
            let result =
                if is_written { "the file is left as it was" } else { "`--write` would leave the file as it is" };
            let fault = fault.note(format!("this is in the migrated text, which is not valid MLIR 22, so {result}"));
            outcome.show(&format!("{name} (migrated)"), text, &fault, !is_written);
        }
    } else if let Some(fault) = fault {
        let fault = fault.note("no migration applies to this file, but it is not valid MLIR 22");
        outcome.show(&name, &source, &fault, true);
    }
    match (action, migrated.text) {
        (Action::Print(None), text) => outcome.output = text.unwrap_or_else(|| source.to_vec()),
        (Action::Write, Some(text)) if outcome.state == State::Changed => {
            saved = match input::read(path) {
                Ok(now) if now == *source => save(Some(path), &text),
                _ => Err(Failure::Message(format!("`{name}` changed while it was being migrated"))),
            };
        }
        (Action::Diff, Some(text)) => outcome.output = diff(&name, &source, &text),
        (Action::Check, Some(_)) => outcome.output = format!("{name}\n").into_bytes(),
        _ => {}
    }
    match saved {
        Ok(()) => outcome,
        Err(Failure::Io(what, error)) => Outcome::failed(&format!("{what}: {error}")),
        Err(Failure::Message(message)) => Outcome::failed(&message),
        Err(_) => Outcome::failed(&format!("cannot write the result for `{name}`")),
    }
}

impl Outcome {
    pub fn failed(message: &str) -> Self {
        let report = Report { is_warning: false, code: None, message, excerpts: Vec::new(), notes: &[], help: None };
        Self { state: State::Failed, messages: report.render(true) + "\n\n", ..Self::default() }
    }

    fn show(&mut self, name: &str, text: &[u8], fault: &Fault, is_warning: bool) {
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
    fn list(&mut self, name: &str, text: &[u8], warnings: &[Fault]) {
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
fn diff(name: &str, old: &[u8], new: &[u8]) -> Vec<u8> {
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
