//! Finds the built-in `.pdl` files on disk, for the steps that build them in and for tests.
//!
//! It holds none of their text, so that an edit to one rebuilds only the crates that read it.
//!
//! This crate has no stable interface: depend on `patternc` instead.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

pub const FOLDERS: [&str; 9] =
    ["library", "dialects", "interfaces", "lowerings", "migrations", "canonical", "transforms", "behaviour", "samples"];

/// The file that includes every built-in dialect and pass.
pub const ROOT: &str = "library/all.pdl";

/// The folder that has [`FOLDERS`]: that of the checkout being built or run, which may have been moved or copied since
/// this crate was compiled, or else that of this crate's package.
pub fn folder() -> PathBuf {
    let starts = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from).into_iter().chain(env::current_exe().ok());
    let folders = starts.flat_map(|start| start.ancestors().map(|above| above.join("patterns")).collect::<Vec<_>>());
    folders.into_iter().find(|folder| folder.join(ROOT).is_file()).unwrap_or(env!("CARGO_MANIFEST_DIR").into())
}

/// The path of each rule file from [`folder`], such as `dialects/arith.pdl`. Examples are left out.
pub fn paths() -> Vec<String> {
    let root = folder();
    FOLDERS.iter().flat_map(|folder| paths_in(&root, folder)).collect()
}

/// Each of [`paths`], and the file's text.
pub fn files() -> &'static [(&'static str, &'static str)] {
    static FILES: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
        let root = folder();
        let read = |path: &str| &*fs::read_to_string(root.join(path)).expect("a built-in rule file is readable").leak();
        paths().into_iter().map(|path| &*path.leak()).map(|path| (path, read(path))).collect()
    });
    &FILES
}

fn paths_in(root: &Path, folder: &str) -> Vec<String> {
    let mut found = Vec::new();
    for entry in fs::read_dir(root.join(folder)).expect("the built-in rule files are there").flatten() {
        let path = format!("{folder}/{}", entry.file_name().to_string_lossy());
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            found.extend(paths_in(root, &path));
        } else if path.ends_with(".pdl") && !path.ends_with(".test.pdl") {
            found.push(path);
        }
    }
    found.sort();
    found
}
