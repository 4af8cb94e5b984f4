//! A file is replaced whole, and only on success. Whatever goes wrong around it, nothing is lost or left behind.

use std::fs;

use crate::support::patternc;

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
    let name = path.to_str().unwrap();
    // A large file is mapped, not copied.
    for padding in [0, 2 << 20] {
        fs::write(&path, [GOOD, &b" ".repeat(padding)].concat()).unwrap();
        assert_eq!(patternc(&["opt", "--convert-to-llvm", name, "-o", name], b"").status, Some(0));
        assert!(fs::read_to_string(&path).unwrap().contains("llvm.func @f()"));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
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

#[test]
fn a_depfile_lists_the_rule_files_that_were_read() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().to_str().unwrap();
    fs::create_dir(folder.path().join("in c")).unwrap();
    fs::write(folder.path().join("top.pdl"), "include \"arith.pdl\"\ninclude \"a#$é.pdl\"").unwrap();
    fs::write(folder.path().join("in c/a#$é.pdl"), "").unwrap();
    let [rules, includes, output, depfile] = ["top.pdl", "in c", "o t", "o.d"].map(|name| format!("{root}/{name}"));
    let (included, top) = (format!(r"{root}/in\ c/a\#$$é.pdl"), &rules);
    for command in [&["opt", "--rules"][..], &["expand"]] {
        let arguments = [command, &[&rules, "-I", &includes, "--depfile", &depfile, "-o", &output]].concat();
        assert_eq!(patternc(&arguments, GOOD).status, Some(0));
        let expected = format!("{root}/o\\ t: \\\n  {included} \\\n  {top}\n{included}:\n{top}:\n");
        assert_eq!(fs::read_to_string(&depfile).unwrap(), expected);
        fs::remove_file(&depfile).unwrap();
        assert_eq!(patternc(&arguments[..arguments.len() - 2], GOOD).status, Some(2));
    }
}

#[cfg(target_os = "linux")]
mod surroundings {
    use std::collections::BTreeMap;
    use std::fs;
    use std::io::Read;
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::path::Path;
    use std::process::{Command, Output, Stdio};

    /// Each with the status that it has when all goes well.
    const PRINTING: [(&str, i32); 12] = [
        ("opt new.mlir", 0),
        ("migrate old.mlir", 0),
        ("migrate --diff old.mlir", 0),
        ("migrate --check old.mlir", 1),
        ("check --format json bad.pdl", 1),
        ("test stale.pdl", 1),
        ("list", 0),
        ("expand stale.pdl", 0),
        ("completions bash", 0),
        ("--help", 0),
        ("opt --help", 0),
        ("--version", 0),
    ];

    const WRITING: [&str; 9] = [
        "opt new.mlir -o old.mlir",
        "opt new.mlir -o new.mlir",
        "opt new.mlir -o fresh.mlir",
        "opt new.mlir -o fresh.mlir --depfile fresh.d",
        "migrate --write old.mlir",
        "migrate old.mlir -o new.mlir",
        "test --bless stale.pdl",
        "expand stale.pdl -o new.mlir",
        "new fresh",
    ];

    fn project() -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        let stale = "include \"func.pdl\"\ndef : Example<[{ func.func private @f() }], [{ func.func private @g() }]>;";
        let files = [
            ("new.mlir", "func.func private @f()"),
            // Standard output holds a line back until it ends.
            ("old.mlir", "llvm.func @f(!llvm.ptr<i8>)"),
            ("bad.pdl", "def"),
            ("stale.pdl", stale),
        ];
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        folder
    }

    fn contents(folder: &Path) -> BTreeMap<std::path::PathBuf, Vec<u8>> {
        let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
    }

    /// `$0` is patternc.
    fn shell(folder: &Path, script: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", script, env!("CARGO_BIN_EXE_patternc")]).current_dir(folder).stdin(Stdio::null());
        command
    }

    fn assert_refused(script: &str, done: &Output, cause: &str) {
        let said = String::from_utf8_lossy(&[&done.stdout[..], &done.stderr].concat()).into_owned();
        assert!(done.status.code() == Some(1) && said.contains(cause), "{script}: {}\n{said}", done.status);
    }

    #[test]
    fn a_closed_pipe_does_not_change_the_status() {
        let folder = project();
        for (arguments, status) in PRINTING.into_iter().chain([("new", 0), ("expand bad.pdl", 1), ("opt --no", 2)]) {
            let (_, closed) = std::io::pipe().unwrap();
            let mut command = shell(folder.path(), &format!("exec \"$0\" {arguments} 2>&1"));
            assert_eq!(command.stdout(closed).status().unwrap().code(), Some(status), "{arguments}");
        }
    }

    #[test]
    fn a_full_disk_under_standard_output_is_reported() {
        let folder = project();
        for (arguments, _) in PRINTING {
            let script = format!("\"$0\" {arguments} > /dev/full");
            assert_refused(&script, &shell(folder.path(), &script).output().unwrap(), "No space left");
        }
    }

    #[test]
    fn a_full_disk_loses_nothing() {
        let folder = project();
        let before = contents(folder.path());
        for arguments in WRITING {
            let script = format!("trap '' XFSZ; ulimit -f 0; \"$0\" {arguments}");
            assert_refused(&script, &shell(folder.path(), &script).output().unwrap(), "`: File too large");
            assert_eq!(contents(folder.path()), before, "{arguments}");
        }
    }

    #[test]
    fn a_read_only_folder_loses_nothing() {
        let folder = project();
        let before = contents(folder.path());
        fs::set_permissions(folder.path(), fs::Permissions::from_mode(0o555)).unwrap();
        // Root must give up its right to write anywhere.
        let is_root = folder.path().metadata().unwrap().uid() == 0;
        let wrapper = if is_root { "setpriv --bounding-set=-dac_override --inh-caps=-dac_override" } else { "" };
        for arguments in WRITING {
            let script = format!("{wrapper} \"$0\" {arguments}");
            assert_refused(&script, &shell(folder.path(), &script).output().unwrap(), "Permission denied");
            assert_eq!(contents(folder.path()), before, "{arguments}");
        }
        fs::set_permissions(folder.path(), fs::Permissions::from_mode(0o755)).unwrap();
    }

    #[test]
    fn being_killed_while_writing_leaves_nothing_behind() {
        let folder = project();
        let before = contents(folder.path());
        for arguments in WRITING {
            // The system ends a process at its first write past this limit, as abruptly as Ctrl-C does.
            let done = shell(folder.path(), &format!("ulimit -c 0; ulimit -f 0; exec \"$0\" {arguments}")).output();
            assert_eq!(done.unwrap().status.code(), None, "{arguments}");
            assert_eq!(contents(folder.path()), before, "{arguments}");
        }
    }

    #[test]
    fn a_file_past_the_size_limit_is_refused_unread() {
        let folder = project();
        fs::File::create(folder.path().join("huge")).unwrap().set_len(5 << 30).unwrap();
        for arguments in ["opt huge", "migrate huge", "check huge", "opt --rules /dev/zero"] {
            let done = shell(folder.path(), &format!("\"$0\" {arguments}")).output().unwrap();
            assert_refused(arguments, &done, "larger than the limit");
        }
    }

    #[test]
    fn colour_is_for_terminals_that_want_it() {
        use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

        let folder = project();
        for arguments in ["opt bad.pdl", "check bad.pdl", "test bad.pdl", "migrate missing.mlir", "--help"] {
            let command = |settings: &str, target: &str| {
                let mut command = shell(folder.path(), &format!("{settings} \"$0\" {arguments} {target} 2>&1"));
                command.env_clear().env("TERM", "xterm").output().unwrap().stdout
            };
            let on_terminal = |settings| {
                let terminal = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
                grantpt(&terminal).and_then(|()| unlockpt(&terminal)).unwrap();
                command(settings, &format!("> {}", ptsname(&terminal, []).unwrap().to_str().unwrap()));
                let mut shown = Vec::new();
                // A terminal ends with an error.
                _ = fs::File::from(terminal).read_to_end(&mut shown);
                shown
            };
            let texts = [on_terminal(""), on_terminal("NO_COLOR=1"), command("", "")];
            assert!(texts.iter().all(|text| !text.is_empty()), "{arguments}");
            assert_eq!(texts.map(|text| text.contains(&0x1b)), [true, false, false], "{arguments}");
        }
    }
}
