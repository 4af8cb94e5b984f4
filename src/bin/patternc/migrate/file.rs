//! Reads, migrates and writes one file.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Once;

use patternc_engine::fault::Fault;
use patternc_engine::migrate::{Migration, Verdict};

use super::diff::Diff;
use super::outcome::{Kind, Outcome, Shown, State};
use crate::failure::Failure;
use crate::input::{self, Text};
use crate::{heap, output};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action<'a> {
    /// To this file, or to standard output.
    Print(Option<&'a Path>),
    Write,
    Diff,
    Check,
    /// Only the report is wanted.
    Report,
}

/// With `lists_lines`, the outcome says which lines change.
pub fn migrate(migration: &Migration, path: &Path, action: Action, lists_lines: bool) -> Outcome {
    contained(&input::name(path), || migrate_unguarded(migration, path, action, lists_lines))
}

/// A bug that one file meets must not stop a tree. Nothing outlives a file's work, and a file is replaced only whole.
fn contained(name: &str, work: impl FnOnce() -> Outcome) -> Outcome {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Outcome::failed(name, &format!("`{name}` has met a bug in patternc, and is left as it was"))
    })
}

fn migrate_unguarded(migration: &Migration, path: &Path, action: Action, lists_lines: bool) -> Outcome {
    let name = input::name(path);
    // `--write` keeps a copy, to see whether the file changes meanwhile.
    let source = match if action == Action::Write { input::read(path).map(Text::Copied) } else { input::open(path) } {
        Ok(source) => source,
        Err(error) => return Outcome::failed(&name, &format!("cannot read `{name}`: {error}")),
    };
    if source.len() > heap::LARGE_INPUT {
        static WIDENED: Once = Once::new();
        WIDENED.call_once(|| {
            heap::widen_for_this_thread();
            rayon::spawn_broadcast(|_| heap::widen_for_this_thread());
        });
    }
    let (mut outcome, original) = (Outcome::new(&name), Shown::new(name.clone(), &source));
    let migrated = match migration.migrate(&source) {
        Ok(migrated) => migrated,
        Err(errors) => {
            outcome.show(&original, errors, Kind::Error);
            return outcome;
        }
    };
    if migrated.needs_release {
        let noted = |warning: &Fault| *Box::new(warning.clone()).note("the whole file is left as it is");
        outcome.show(&original, migrated.warnings.iter().map(noted), Kind::Left);
        outcome.state = State::NeedsRelease;
    } else {
        outcome.list(&original, &migrated.warnings);
    }
    outcome.show_unchecked(&original, &migrated.unchecked);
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
    let check =
        || if migrated.needs_release { Verdict::default() } else { migration.read_back(text.unwrap_or(&source)) };
    let (mut saved, Verdict { faults, suspicions }) = rayon::join(print, check);
    let noted = |faults: Vec<Fault>, note: String| faults.into_iter().map(move |fault| *Box::new(fault).note(&note));
    let suspicions = noted(suspicions, "this part expects an error, but at another place".to_owned());
    if let Some(text) = text {
        let (shown, first) = (Shown::new(format!("{name} (migrated)"), text), outcome.findings.len());
        let (kind, result) = match action {
            Action::Write => (Kind::Error, "the file is left as it was"),
            _ => (Kind::Left, "`--write` would leave the file as it is"),
        };
        outcome.state = State::Changed;
        let note = format!("this is in the migrated text, which is not valid MLIR 22, so {result}");
        outcome.show(&shown, noted(faults, note), kind);
        outcome.show(&shown, suspicions, Kind::Left);
        if lists_lines {
            let diff = Diff::new(&source, text);
            outcome.findings[first..].iter_mut().for_each(|finding| finding.line = diff.old_line(finding.line));
            outcome.changed_lines = if outcome.state == State::Changed { diff.changed_lines() } else { Vec::new() };
        }
    } else {
        let note = "no migration applies to this file, but it is not valid MLIR 22".to_owned();
        outcome.show(&original, noted(faults, note).chain(suspicions), Kind::Left);
    }
    match (action, migrated.text) {
        (Action::Print(None), text) => outcome.output = text.unwrap_or_else(|| source.to_vec()),
        (Action::Write, Some(text)) if outcome.state == State::Changed => {
            saved = match input::read(path) {
                Ok(now) if now == *source => save(Some(path), &text),
                _ => Err(Failure::Message(format!("`{name}` changed while it was being migrated"))),
            };
        }
        (Action::Diff, Some(text)) => outcome.output = Diff::unified(&source, &text, &name),
        (Action::Check, Some(_)) => outcome.output = format!("{name}\n").into_bytes(),
        _ => {}
    }
    match saved {
        Ok(()) => outcome,
        Err(Failure::Io(what, error)) => Outcome::failed(&name, &format!("{what}: {error}")),
        Err(Failure::Message(message)) => Outcome::failed(&name, &message),
        Err(_) => Outcome::failed(&name, &format!("cannot write the result for `{name}`")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_on_any_thread_fails_only_its_file() {
        let outcome = contained("a.mlir", || rayon::join(Outcome::default, || panic!("on purpose")).0);
        assert!(outcome.state == State::Failed && outcome.messages.contains("a.mlir"));
    }
}
