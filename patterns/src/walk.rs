//! Finds the rule files, for the build script and for `--cfg live_rules`.

use std::path::Path;
use std::{fs, io};

pub const FOLDERS: [&str; 6] = ["library", "dialects", "lowerings", "migrations", "canonical", "transforms"];

/// The paths from `root` of the rule files in `folder`, at any depth. Examples stay out of the binary.
pub fn rule_files(root: &Path, folder: &str) -> io::Result<Vec<String>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(root.join(folder))? {
        let entry = entry?;
        let path = format!("{folder}/{}", entry.file_name().to_string_lossy());
        if entry.file_type()?.is_dir() {
            found.extend(rule_files(root, &path)?);
        } else if path.ends_with(".pdl") && !path.ends_with(".test.pdl") {
            found.push(path);
        }
    }
    found.sort();
    Ok(found)
}
