//! Finds the files to migrate.

use std::collections::HashSet;
use std::path::PathBuf;

/// A file, or why a folder could not be searched.
pub type Found = Result<PathBuf, String>;

/// A file that is named is always taken. In a folder, `.mlir` files are, unless hidden, ignored or links.
/// A file that is reached twice is listed once.
pub fn find(paths: &[PathBuf]) -> Vec<Found> {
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
                (is_file && entry.path().extension().is_some_and(|it| it == "mlir")).then(|| Ok(entry.into_path()))
            }
            Err(error) => Some(Err(format!("cannot search `{}`: {error}", path.display()))),
        }));
    }
    let mut seen = HashSet::new();
    found.retain(|file| file.as_ref().map_or(true, |path| seen.insert(path.canonicalize().unwrap_or(path.clone()))));
    found
}
