//! All of `patterns/` checks clean, warnings included.

use std::path::PathBuf;

use patternc_dsl::Resolver;
use patternc_dsl::source::SourceFile;

use crate::support::{Outcome, files, patternc};

#[test]
fn each_file_has_no_fault() {
    let Outcome { status, errors, .. } = patternc(&["check", "patterns"], b"");
    assert!(status == Some(0) && errors.starts_with("checked ") && errors.ends_with("no faults\n"), "{errors}");
}

/// A pass gets its rules from several files, and `check` does not look into those that it knows as built in.
#[test]
fn the_passes_have_no_fault_as_a_whole() {
    let mut folders: Vec<PathBuf> = files("patterns").iter().map(|path| path.parent().unwrap().to_owned()).collect();
    folders.dedup();
    let all = SourceFile::read("patterns/library/all.pdl".as_ref()).unwrap();
    let prelude = patternc_dsl::compile(Vec::new(), Resolver::new(&[], patternc_patterns::files()));
    let builtin: Vec<_> = prelude.sources.files.iter().map(|file| (&*file.name, &*file.text)).collect();
    let checked = patternc_dsl::check(vec![all], Resolver::new(&folders, &builtin));
    let faults: Vec<String> = checked.diagnostics.iter().map(|fault| fault.render(&checked.sources, false)).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}
