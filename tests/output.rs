//! `-o` replaces a file whole, and only on success.

mod support;

use std::fs;

use support::patternc;

const GOOD: &[u8] = b"func.func private @f()";

#[test]
fn a_failure_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.mlir");
    fs::write(&path, "old").unwrap();
    let partly_good = [GOOD, b"\n// -----\nfunc.func @cut("].concat();
    assert_eq!(patternc(&["opt", "--split-input-file", "-o", path.to_str().unwrap()], &partly_good).status, Some(1));
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn the_input_may_be_the_output() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("with spaces é.mlir");
    fs::write(&path, GOOD).unwrap();
    let name = path.to_str().unwrap();
    assert_eq!(patternc(&["opt", "--convert-to-llvm", name, "-o", name], b"").status, Some(0));
    assert!(fs::read_to_string(&path).unwrap().contains("llvm.func @f()"));
}

#[test]
fn a_missing_folder_is_named() {
    let outcome = patternc(&["opt", "-o", "no-such-folder/out.mlir"], GOOD);
    assert_eq!(outcome.status, Some(1));
    assert!(outcome.errors.contains("cannot write `no-such-folder/out.mlir`"), "{}", outcome.errors);
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_the_mode_is_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let (file, link) = (folder.path().join("file.mlir"), folder.path().join("link.mlir"));
    fs::write(&file, "old").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("file.mlir", &link).unwrap();
    assert_eq!(patternc(&["opt", "-o", link.to_str().unwrap()], GOOD).status, Some(0));
    assert!(link.is_symlink() && fs::read_to_string(&file).unwrap().contains("func.func"));
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
}
