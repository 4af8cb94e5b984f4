//! Runs rustc on small crates, against the library that Cargo has just built. That takes no second build of it.

use std::fs;
use std::path::Path;
use std::process::Command;

const GOOD: &str = "include \"arith.pdl\"\ndef Same : Pat<(arith.andi $x, $x), $x>;\n";

/// Checks `lib.rs` among these files, with the library under that name. Gives the errors, or else the files that
/// Cargo is told to watch.
fn check(library: &str, files: &[(&str, &str)]) -> Result<String, String> {
    let (folder, this_test) = (tempfile::tempdir().unwrap(), std::env::current_exe().unwrap());
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let built = this_test.parent().unwrap();
    let is_library = |path: &Path| {
        path.file_name()
            .unwrap()
            .to_str()
            .is_some_and(|name| name.starts_with("libpatternc-") && name.ends_with(".rlib"))
    };
    let libraries = fs::read_dir(built).unwrap().map(|entry| entry.unwrap().path()).filter(|path| is_library(path));
    let newest = libraries.max_by_key(|path| path.metadata().unwrap().modified().unwrap()).unwrap();
    let output = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()))
        .args(["--edition=2024", "--crate-type=lib", "--emit=metadata,dep-info", "-Dwarnings", "--out-dir"])
        .args([folder.path(), &folder.path().join("lib.rs")])
        .args([format!("-Ldependency={}", built.display()), format!("--extern={library}={}", newest.display())])
        .env("CARGO_MANIFEST_DIR", folder.path())
        .output()
        .unwrap();
    match output.status.success() {
        true => Ok(fs::read_to_string(folder.path().join("lib.d")).unwrap()),
        false => Err(String::from_utf8_lossy(&output.stderr).into_owned()),
    }
}

#[test]
fn cargo_is_told_to_rebuild_when_any_included_file_changes() {
    let code = r#"pub const A: patternc::Rules = patternc::include_rules!("outer.pdl");
                  pub const B: patternc::Rules = patternc::rules! { include "beside.pdl" };"#;
    let files = [("lib.rs", code), ("outer.pdl", "include \"inner.pdl\""), ("inner.pdl", GOOD), ("beside.pdl", "")];
    let watched = check("patternc", &files).unwrap();
    files.iter().for_each(|file| assert!(watched.contains(file.0), "{watched}"));
}

#[test]
fn the_library_may_have_another_name() {
    let code = r#"pub const A: renamed::Rules = renamed::include_rules!(crate = ::renamed, "a.pdl");
                  pub const B: renamed::Rules = renamed::rules! { crate = renamed, include "a.pdl" };"#;
    check("renamed", &[("lib.rs", code), ("a.pdl", GOOD)]).unwrap();
}

#[test]
fn a_mistake_is_a_compile_error_at_its_own_place() {
    let code = r#"pub const A: patternc::Rules = patternc::include_rules!("a.pdl");
pub const B: patternc::Rules = patternc::include_rules!("missing.pdl");
pub const C: patternc::Rules = patternc::rules! {
    include "arith.pdl"
    def : Pat<(arith.andi $x, $x), $y>;
};"#;
    let errors = check("patternc", &[("lib.rs", code), ("a.pdl", &GOOD.replace("andi", "annd"))]).unwrap_err();
    for part in ["there is no op `arith.annd`", "a.pdl:2:17", "lib.rs:1:57", "missing.pdl`: ", "`$y`", "lib.rs:5:36"] {
        assert!(errors.contains(part), "no `{part}` in:\n{errors}");
    }
}
