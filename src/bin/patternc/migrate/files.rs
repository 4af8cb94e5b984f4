//! Finds the files to migrate.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::input::canonical;

const EXTENSIONS: [&str; 2] = ["mlir", "fir"];

/// A file, or a folder and why it could not be searched.
pub type Found = Result<PathBuf, (String, String)>;

/// A file that is named is always taken. In a folder, those with the extensions are, unless hidden, ignored or links.
/// A file that is reached twice is listed once.
pub fn find(paths: &[PathBuf], more_extensions: &[String]) -> Vec<Found> {
    let extensions = || EXTENSIONS.into_iter().chain(more_extensions.iter().map(|it| it.trim_start_matches('.')));
    let is_wanted = |path: &Path| extensions().any(|it| path.to_string_lossy().ends_with(&format!(".{it}")));
    let mut found = Vec::new();
    for path in paths {
        if !path.is_dir() {
            found.push(Ok(path.clone()));
            continue;
        }
        let walk = ignore::WalkBuilder::new(path).require_git(false).sort_by_file_path(Ord::cmp).build();
        found.extend(walk.filter_map(|entry| match entry {
            Ok(entry) => {
                let is_file = entry.file_type().is_some_and(|kind| kind.is_file());
                (is_file && is_wanted(entry.path())).then(|| Ok(entry.into_path()))
            }
            Err(error) => {
                Some(Err((path.display().to_string(), format!("cannot search `{}`: {error}", path.display()))))
            }
        }));
    }
    let mut seen = HashSet::new();
    found.retain(|file| file.as_ref().map_or(true, |path| seen.insert(canonical(path))));
    found
}
