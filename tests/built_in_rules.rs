//! All of `patterns/` checks clean, warnings included.

mod support;

use std::path::PathBuf;

use patternc_dsl::Resolver;
use patternc_dsl::source::SourceFile;

#[test]
fn each_file_has_no_fault() {
    let support::Outcome { status, errors, .. } = support::patternc(&["check", "patterns"], b"");
    assert!(status == Some(0) && errors.starts_with("checked ") && errors.ends_with("no faults\n"), "{errors}");
}

/// A pass gets its rules from several files, and `check` does not look into those that it knows as built in.
#[test]
fn the_passes_have_no_fault_as_a_whole() {
    let folders: Vec<PathBuf> = std::fs::read_dir("patterns").unwrap().map(|entry| entry.unwrap().path()).collect();
    let all = SourceFile::read("patterns/library/all.pdl".as_ref()).unwrap();
    let prelude = patternc_dsl::compile(Vec::new(), Resolver { folders: &[], builtin: patternc_patterns::FILES });
    let builtin: Vec<_> = prelude.sources.files.iter().map(|file| (&*file.name, &*file.text)).collect();
    let checked = patternc_dsl::check(vec![all], Resolver { folders: &folders, builtin: &builtin });
    let faults: Vec<String> = checked.diagnostics.iter().map(|fault| fault.render(&checked.sources, false)).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}
