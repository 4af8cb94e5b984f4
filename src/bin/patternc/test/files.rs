//! Finds the rule files to test.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use patternc_dsl::source::SourceFile;

use crate::failure::Failure;
use crate::input::{self, is_test};

/// The files that are named or in the folders, with the test file of each, once each.
pub fn read_all(paths: &[PathBuf]) -> Result<Vec<(PathBuf, SourceFile)>, Failure> {
    let mut found = BTreeMap::new();
    for file in input::rule_files(paths)? {
        let test = input::test_of(&file);
        for file in subject_of(&file).into_iter().chain(test).chain([file]) {
            found.entry(input::canonical(&file)).or_insert(file);
        }
    }
    let read = |path: PathBuf| SourceFile::read(&path).map(|source| (path, source)).map_err(Failure::Message);
    found.into_values().map(read).collect()
}

/// NAME.pdl for NAME.test.pdl, if there is one.
pub fn subject_of(path: &Path) -> Option<PathBuf> {
    Some(path.with_extension("").with_extension("pdl")).filter(|subject| is_test(path) && subject.is_file())
}
