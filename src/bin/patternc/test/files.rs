//! Finds the rule files to test.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use patternc_dsl::source::SourceFile;

use crate::failure::Failure;

const TEST_SUFFIX: &str = ".test.pdl";

/// The files that are named or in the folders, with the test file of each, once each.
pub fn read_all(paths: &[PathBuf]) -> Result<Vec<(PathBuf, SourceFile)>, Failure> {
    let mut found = BTreeMap::new();
    for path in paths {
        let mut files = Vec::new();
        for entry in ignore::WalkBuilder::new(path).sort_by_file_name(Ord::cmp).build() {
            let entry = entry.map_err(|error| Failure::Message(format!("cannot read {error}")))?;
            let is_rules = entry.depth() == 0 || entry.path().extension().is_some_and(|extension| extension == "pdl");
            if is_rules && !entry.path().is_dir() {
                let file = entry.path().strip_prefix(".").unwrap_or(entry.path());
                files.extend([file.to_owned()].into_iter().chain(subject_of(file)));
                files.extend(Some(file.with_extension(&TEST_SUFFIX[1..])).filter(|test| test.is_file()));
            }
        }
        if files.is_empty() {
            return Err(Failure::Message(format!("there is no `.pdl` file in `{}`", path.display())));
        }
        for file in files {
            found.entry(file.canonicalize().unwrap_or_else(|_| file.clone())).or_insert(file);
        }
    }
    let read = |path: PathBuf| SourceFile::read(&path).map(|source| (path, source)).map_err(Failure::Message);
    found.into_values().map(read).collect()
}

pub fn is_test(path: &Path) -> bool {
    path.to_string_lossy().ends_with(TEST_SUFFIX)
}

/// NAME.pdl for NAME.test.pdl, if there is one.
pub fn subject_of(path: &Path) -> Option<PathBuf> {
    Some(path.with_extension("").with_extension("pdl")).filter(|subject| is_test(path) && subject.is_file())
}
