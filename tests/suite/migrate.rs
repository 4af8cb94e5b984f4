//! `patternc migrate`. Each `tests/migrate/NAME.mlir` must become `NAME.out`, with the messages in `NAME.err`.
//! A name that ends in `-of-17` is migrated with `--from 17`.

use std::fs;
use std::path::Path;

use crate::support::{Outcome, files, patternc, read};
use crate::workloads::typed;

const OLD: &str = "llvm.func @free(!llvm.ptr<i8>)\n";
const NEW: &str = "llvm.func @free(!llvm.ptr)\n";

#[test]
fn files_become_what_is_expected_and_then_stay() {
    let inputs: Vec<_> = files("tests/migrate").into_iter().filter(|it| it.extension().unwrap() == "mlir").collect();
    assert!(!inputs.is_empty());
    for input in inputs {
        let (rules, messages) = (input.with_extension("pdl"), input.with_extension("err"));
        let rules = if rules.exists() { vec!["--rules", rules.to_str().unwrap()] } else { Vec::new() };
        let release = input.file_stem().unwrap().to_str().unwrap().split_once("-of-");
        let release = release.map_or(Vec::new(), |(_, number)| vec!["--from", number]);
        let run =
            |flags: &[&str], text: &str| patternc(&[&["migrate", "-"], &rules[..], flags].concat(), text.as_bytes());
        let (first, expected) = (run(&release, &read(&input)), read(&input.with_extension("out")));
        assert_eq!((first.status, &first.output), (Some(0), &expected), "{input:?}: {}", first.errors);
        assert_eq!(first.errors, if messages.exists() { read(&messages) } else { String::new() }, "{input:?}");
        assert_eq!(run(&[], &expected).output, expected, "{input:?}, the second time");
    }
}

/// With `--rules`, the built-in migrations are interpreted.
#[test]
fn a_large_file_is_the_same_on_any_threads_and_with_loaded_rules() {
    let samples =
        ["memory", "metadata", "standard", "memrefs"].map(|name| read(format!("tests/migrate/{name}.mlir").as_ref()));
    let parts = samples.iter().cloned().cycle().take(12).flat_map(|sample| [typed::generate(25), sample]);
    let input = parts.collect::<Vec<_>>().join("// -----\n");
    let run = |flags: &[&str]| {
        let outcome = patternc(&[&["migrate", "-"], flags].concat(), input.as_bytes());
        assert_eq!((outcome.status, outcome.errors.as_str()), (Some(0), ""), "{flags:?}");
        outcome.output
    };
    let expected = run(&["-j1"]);
    assert!(!expected.contains("ptr<i") && expected.matches("vararg(").count() >= 12 * 25);
    for flags in [&["-j2"][..], &["-j7"], &["-j3", "--rules", "tests/migrate/own-rules.pdl"]] {
        assert!(run(flags) == expected, "{flags:?}");
    }
}

/// The result is verified one run of functions at a time, against the headers of all.
#[test]
fn a_fault_is_found_wherever_in_a_large_file_its_parts_are() {
    let (declaration, filling) = ("llvm.func @far(!llvm.ptr<i8>)\n", typed::generate(60));
    let user = |body: &str| format!("llvm.func @near(%p: !llvm.ptr<i8>, %i: i32) {{\n{body}\nllvm.return\n}}\n");
    for (body, message) in [
        ("llvm.call @far(%p) : (!llvm.ptr<i8>) -> ()", None),
        ("llvm.call @far(%i) : (i32) -> ()", Some("the arguments must have the types")),
        ("llvm.call @none() : () -> ()", Some("`@none` is not defined")),
        ("%a = llvm.add %b, %i : i32\n%b = llvm.add %i, %i : i32", Some("does not dominate")),
    ] {
        for parts in [[&user(body), &filling, declaration], [declaration, &filling, &user(body)]] {
            let errors = patternc(&["migrate", "-j2", "-"], parts.concat().as_bytes()).errors;
            assert!(message.map_or(errors.is_empty(), |message| errors.contains(message)), "{body}: {errors}");
        }
    }
}

/// A run that is much longer than the others is begun first, unless it must not see the aliases before it too soon.
#[test]
fn a_long_function_sees_the_aliases_before_it() {
    let function = |i: usize, count: usize| {
        let loads: String = (0..count).map(|n| format!("%v{n} = llvm.load %p : !p{i}\n")).collect();
        format!("!p{i} = !llvm.ptr<i{i}>\nllvm.func @f{i}(%p: !p{i}) {{\n{loads}llvm.return\n}}\n")
    };
    let input: String = (1..=9).map(|i| function(i, if i == 9 { 3000 } else { 1 })).collect();
    let [one, several] = ["-j1", "-j3"].map(|threads| patternc(&["migrate", threads, "-"], input.as_bytes()).output);
    assert!(one == several && one.matches("-> i9").count() == 3000);
}

/// What became of one line is used for others like it, but only if they are alike in all that a rule sees.
#[test]
fn like_lines_keep_their_own_constants_callees_and_aliases() {
    let module = |field: usize, dots: &str, pointee: &str| {
        format!(
            "!p = !llvm.ptr<struct<({pointee}, {pointee})>>\nllvm.func @g(i32{dots})\nllvm.func @f(%p: !p) {{\n  \
             %c = llvm.mlir.constant({field} : i32) : i32\n  \
             %q = llvm.getelementptr %p[0, %c] : (!p, i32) -> !llvm.ptr<i8>\n  \
             llvm.call @g(%c) : (i32) -> ()\n  llvm.return\n}}\n"
        )
    };
    let migrated = |text: &str| patternc(&["migrate", "-j1", "-"], text.as_bytes()).output;
    let parts = [module(0, "", "i8"), module(1, ", ...", "i8"), module(1, "", "f32")];
    assert_eq!(migrated(&parts.join("// -----\n")), parts.each_ref().map(|part| migrated(part)).join("// -----\n"));

    let [first, second] = [(0, ""), (1, ", ...")].map(|(field, dots)| module(field, dots, "i8"));
    let (alias, first) = first.split_once('\n').unwrap();
    let both = migrated(&format!("{alias}\nmodule {{\n{first}}}\nmodule {{\n{}}}\n", &second[alias.len() + 1..]));
    assert_eq!(["[0, 0]", "[0, 1]", "vararg("].map(|part| both.matches(part).count()), [1, 1, 1], "{both}");
}

#[test]
fn a_use_skips_a_whole_chain_of_casts_in_any_order() {
    let cast = |to: &str, from: &str| format!("%{to} = llvm.bitcast %{from} : !llvm.ptr<i8> to !llvm.ptr<i8>\n");
    let function = |pointer: &str, [late, early, ring]: [String; 3], used: &str| {
        format!(
            "llvm.func @f(%p: {pointer}) -> {pointer} {{\nllvm.br ^early\n^late:\n{late}llvm.return %{used} : {pointer}\n\
             ^early:\n{early}llvm.br ^late\n^dead:\n{ring}llvm.unreachable\n}}\n"
        )
    };
    let casts = [cast("c", "b") + &cast("d", "c"), cast("a", "p") + &cast("b", "a"), cast("x", "y") + &cast("y", "x")];
    let outcome = patternc(&["migrate", "-"], function("!llvm.ptr<i8>", casts, "d").as_bytes());
    assert_eq!(outcome.output, function("!llvm.ptr", Default::default(), "p"));
}

#[test]
fn line_ends_and_the_byte_order_mark_stay() {
    let saved = |name: &str| format!("\u{feff}{}", read(Path::new(name)).replace('\n', "\r\n"));
    for name in ["memory", "standard"] {
        let outcome = patternc(&["migrate", "-"], saved(&format!("tests/migrate/{name}.mlir")).as_bytes());
        assert_eq!(outcome.output, saved(&format!("tests/migrate/{name}.out")));
    }
}

#[test]
fn what_has_no_counterpart_is_refused_at_its_place() {
    let function = |op: &str| format!("llvm.func @f(%p: !llvm.ptr<i8>, %i: i32, %b: i1) {{\n  {op}\n  llvm.return\n}}");
    let deep = format!("llvm.func @f({}i8{})", "!llvm.ptr<".repeat(5000), ">".repeat(5000));
    for (input, parts) in [
        (
            function("%q = llvm.getelementptr %p[0, 1] : (!llvm.ptr<i8>) -> !llvm.ptr<i8>"),
            [":2:8", "cannot index into i8"],
        ),
        (function(r#"%n = "llvm.intr.ctlz"(%i, %b) : (i32, i1) -> i32"#), [":2:8", "not a constant"]),
        (function("%f = acme.get : i8\n  llvm.call %f() : () -> ()"), [":3:3", "cannot tell the type"]),
        (function("%q = llvm.mlir.constant(dense<1> : tensor<1xi8>) : !llvm.ptr<i8>"), [":2:8", "pointer type"]),
        ("llvm.func @f(!llvm.ptr<i8>".into(), [":1:13", "never closed"]),
        ("llvm.func @f(!llvm.ptr<nonsense>)".into(), [":1:14", "cannot read the type"]),
        ("define i32 @f(i8* %p) {\n}".into(), ["LLVM IR", "mlir-translate"]),
        ("\"a.b\"() ({".repeat(5000), [":1:", "nested"]),
        (deep, [":1:14", "cannot read the type"]),
    ] {
        let outcome = patternc(&["migrate", "-"], input.as_bytes());
        assert_eq!((outcome.status, outcome.output.as_str()), (Some(1), ""), "{parts:?}");
        assert!(parts.iter().all(|part| outcome.errors.contains(part)), "{parts:?}: {}", outcome.errors);
    }
    let bytecode = patternc(&["migrate", "-"], b"ML\xefR\x0d");
    assert!(bytecode.errors.contains("bytecode") && bytecode.errors.contains("mlir-opt"));
}

#[test]
fn a_tree_is_previewed_and_then_written_where_it_verifies() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let run = |flag: &str| -> Outcome { patternc(&["migrate", flag, folder.path().to_str().unwrap()], b"") };
    let invalid = "llvm.func @f(%p: !llvm.ptr<i8>) {\n  llvm.return %q : i8\n}\n";
    fs::create_dir(path("deep")).unwrap();
    let given = [("deep/old.mlir", OLD), ("new.mlir", NEW), ("ignored.mlir", OLD), ("notes.txt", OLD)];
    for (name, text) in given.into_iter().chain([(".gitignore", "ignored.mlir"), ("invalid.mlir", invalid)]) {
        fs::write(path(name), text).unwrap();
    }
    #[cfg(unix)]
    fs::set_permissions(path("deep/old.mlir"), std::os::unix::fs::PermissionsExt::from_mode(0o750)).unwrap();
    let mode = fs::metadata(path("deep/old.mlir")).unwrap().permissions();

    assert_eq!(run("-j1").status, Some(2));
    assert_eq!(run("--check").status, Some(1));
    assert!(run("--diff").output.contains(&format!("@@ -1 +1 @@\n-{OLD}+{NEW}")));
    assert_eq!(read(&path("deep/old.mlir")), OLD);

    let written = run("--write");
    assert_eq!(written.status, Some(1));
    assert!(written.errors.ends_with("3 files: 1 migrated, 1 unchanged, 1 failed; 0 warnings\n"), "{}", written.errors);
    for (name, text) in [("deep/old.mlir", NEW), ("ignored.mlir", OLD), ("notes.txt", OLD), ("invalid.mlir", invalid)] {
        assert_eq!(read(&path(name)), text, "{name}");
    }
    assert_eq!(fs::metadata(path("deep/old.mlir")).unwrap().permissions(), mode);
    fs::remove_file(path("invalid.mlir")).unwrap();
    assert_eq!(run("--check").status, Some(0));
}

const NUMBERED: &str = "func.func @f(%m: memref<i32>, %i: i32, %p: !llvm.ptr<i8>) {\n  \
                        %0 = \"memref.atomic_rmw\"(%i, %m) <{kind = 2 : i64}> : (i32, memref<i32>) -> i32\n  return\n}\n";

#[test]
fn text_that_depends_on_the_release_waits_for_it() {
    let run = |flags: &[&str]| patternc(&[&["migrate", "-"], flags].concat(), NUMBERED.as_bytes());
    let unsure = run(&[]);
    assert!(unsure.output == NUMBERED && unsure.errors.contains("--from RELEASE"), "{}", unsure.errors);
    assert!(run(&["--from", "17"]).output.contains("memref.atomic_rmw assign"));
    assert_eq!(run(&["--from", "22"]).output, NUMBERED.replace("ptr<i8>", "ptr"));
    assert_eq!(run(&["--from", "12"]).status, Some(2));
}

#[test]
fn a_tree_is_reported_by_file_line_and_cause() {
    let folder = tempfile::tempdir().unwrap();
    let foreign = "// A comment.\nllvm.func @f(%p: !llvm.ptr<i8>) {\n  acme.wait\n  llvm.return\n}\n";
    let broken = "\nllvm.func @f(\n";
    let given = [("a.fir", OLD), ("b.inc", foreign), ("c.mlir", NUMBERED), ("d.mlir", broken), ("e.mlir", broken)];
    for (name, text) in given.into_iter().chain([("f.mlir", NEW), ("g.txt", OLD)]) {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let run = |flags: &[&str]| {
        patternc(&[&["migrate", "--ext", "inc", folder.path().to_str().unwrap()], flags].concat(), b"")
    };

    let json = run(&["--format", "json"]);
    let reports: Vec<serde_json::Value> = json.output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let states: Vec<_> = reports.iter().map(|report| report["status"].as_str().unwrap()).collect();
    assert_eq!(states, ["changed", "changed", "needs-release", "failed", "failed", "unchanged"]);
    assert_eq!((json.status, json.errors.as_str()), (Some(1), ""));
    assert_eq!(reports[1]["changed"], serde_json::json!([2]));
    assert_eq!(reports[1]["not_checked"], serde_json::json!([{"line": 3, "column": 3, "dialect": "acme"}]));
    assert!(reports[2]["left"][0]["line"] == 2 && reports[3]["errors"][0]["line"] == 2);
    assert_eq!(read(&folder.path().join("a.fir")), OLD);

    let errors = run(&["--check"]).errors;
    let summary: Vec<_> = errors.lines().skip_while(|line| !line.starts_with("What is left")).map(str::trim).collect();
    assert!(summary[1].starts_with("2 in 2 files") && summary[1].ends_with("never closed"), "{errors}");
    let counts =
        "6 files: 1 to migrate, 1 unchanged, 1 not fully checked (1 to migrate), 1 left for want of --from, 2 failed";
    assert!(summary[4].starts_with(counts), "{errors}");
}

#[test]
fn a_rule_says_how_it_gives_up_whatever_its_words() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rules.pdl");
    for (statement, status, message) in [
        (r#"require false, "it is odd";"#, 0, ""),
        (r#"require false, "cannot go on";"#, 1, "cannot go on"),
        (r#"refuse("it is odd");"#, 1, "it is odd"),
        (r#"leave("cannot go on");"#, 0, "is left as it is: cannot go on"),
    ] {
        let rule = format!("def Odd : Rule<(llvm.unreachable)> {{ let pass = Migrate; {statement} }}");
        fs::write(&path, format!("include \"typed-pointers.pdl\"\n{rule}\n")).unwrap();
        let input = "llvm.func @f(%p: !llvm.ptr<i8>) {\n  llvm.unreachable\n}\n";
        let outcome = patternc(&["migrate", "-", "--rules", path.to_str().unwrap()], input.as_bytes());
        assert_eq!(outcome.status, Some(status), "{statement}: {}", outcome.errors);
        assert!(
            outcome.errors.contains(message) && outcome.errors.is_empty() == message.is_empty(),
            "{}",
            outcome.errors
        );
        assert_eq!(outcome.output.contains("%p: !llvm.ptr)"), status == 0);
    }
}

#[test]
fn the_manual_shows_what_becomes_of_commands() {
    let page = read(Path::new("docs/migrating-tests.md"));
    let blocks = |kind| page.split(kind).skip(1).map(|rest| rest.split("```").next().unwrap()).collect::<Vec<_>>();
    let (commands, folder) = (blocks("```text\n"), tempfile::tempdir().unwrap());
    assert_eq!(patternc(&["migrate", "--from", "16", "-"], commands[0].as_bytes()).output, commands[1]);

    let path = folder.path().join("rules.pdl");
    fs::write(&path, blocks("```pdl\n")[0]).unwrap();
    let old = b"// RUN: acme-opt %s --acme-lower=width=32 --acme-tidy | acme-cpu-runner\n";
    let new = "// RUN: acme-opt %s --convert-acme-to-llvm=index-bitwidth=32 --canonicalize --cse | acme-runner\n";
    assert_eq!(patternc(&["migrate", "--from", "16", "--rules", path.to_str().unwrap(), "-"], old).output, new);
}
