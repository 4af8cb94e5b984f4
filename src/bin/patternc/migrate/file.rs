//! Reads, migrates and writes one file.

use std::path::Path;
use std::sync::Once;

use patternc_engine::migrate::Migration;

use super::outcome::{Outcome, State, diff};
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
        Err(errors) => return Outcome::refused(&name, &source, &errors),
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
