//! patternc's built-in rule files, as text.
//!
//! This crate has no stable interface: depend on `patternc` instead.

#[cfg(live_rules)]
mod walk;

/// Each file's path, such as `dialects/arith.pdl`, and its text.
#[cfg(not(live_rules))]
pub const fn files() -> &'static [(&'static str, &'static str)] {
    static FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/files.rs"));
    FILES
}

/// The files as they are now in [`live_folder`], so that an edit to one needs no build.
#[cfg(live_rules)]
pub fn files() -> &'static [(&'static str, &'static str)] {
    static FILES: std::sync::OnceLock<Vec<(&str, &str)>> = std::sync::OnceLock::new();
    FILES.get_or_init(|| {
        let root = &live_folder();
        let paths = walk::FOLDERS.iter().flat_map(|folder| walk::rule_files(root, folder).expect("a folder of rules"));
        let read = |path: &str| &*std::fs::read_to_string(root.join(path)).expect("a rule file").leak();
        paths.map(|path| &*path.leak()).map(|path| (path, read(path))).collect()
    })
}

/// `$PATTERNC_PATTERNS`, or else the `patterns` of the checkout that the program is in.
#[cfg(live_rules)]
pub fn live_folder() -> std::path::PathBuf {
    let in_checkout = || {
        let program = std::env::current_exe().ok()?;
        program.ancestors().map(|folder| folder.join("patterns")).find(|folder| folder.join("library").is_dir())
    };
    let named = std::env::var_os("PATTERNC_PATTERNS").map(Into::into);
    named.or_else(in_checkout).expect("a `live_rules` build outside its checkout needs PATTERNC_PATTERNS")
}
