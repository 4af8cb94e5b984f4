//! The manual's lists of ops and functions come from the rule files. `UPDATE=1 cargo test reference` writes them anew.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use patternc_dsl::index::Definition;

use crate::support::read;

/// The public definitions that `is_wanted` takes in the files under a folder, with each one's file.
fn defined_in(folder: &str, is_wanted: fn(&Definition) -> bool) -> Vec<(String, &'static Definition)> {
    let interface = patternc_baked::interface();
    let files: Vec<String> = interface.files().map(|file| file.name).collect();
    let public = interface.definitions().iter().filter(|it| is_wanted(it) && !interface.is_private(it));
    public.map(|it| (files[it.span.file as usize].clone(), it)).filter(|it| it.0.starts_with(folder)).collect()
}

fn ops() -> Vec<(String, &'static Definition)> {
    defined_in("dialects/", |definition| definition.base == "Op")
}

fn functions() -> Vec<(String, &'static Definition)> {
    defined_in("library/", Definition::is_function)
}

fn require_current(path: &str, text: &str) {
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(path, text).unwrap();
    }
    assert!(read(Path::new(path)) == text, "{path} is out of date: run `UPDATE=1 cargo test reference`");
}

/// A row of a table, in which a bar or an angle bracket stays text.
fn row(code: &str, prose: &str) -> String {
    let parts =
        prose.split('`').enumerate().map(|(i, part)| if i % 2 == 0 { part.replace('<', "&lt;") } else { part.into() });
    format!("| `{}` | {} |\n", code.replace('|', "\\|"), parts.collect::<Vec<_>>().join("`").replace('|', "\\|"))
}

#[test]
fn every_op_and_library_function_is_described() {
    let bare = [ops(), functions()].concat().into_iter().filter(|(_, definition)| definition.about.is_empty());
    let names: Vec<String> = bare.map(|(file, definition)| format!("{file}: {}", definition.name)).collect();
    assert!(names.is_empty(), "these need a summary or a comment:\n{}", names.join("\n"));
}

#[test]
fn the_list_of_ops_is_current() {
    let mut dialects: BTreeMap<&str, BTreeMap<&str, &Definition>> = BTreeMap::new();
    for (_, op) in ops() {
        dialects.entry(op.name.split('.').next().unwrap()).or_default().insert(&op.name, op);
    }
    let mut text = "# The built-in ops

Each op is shown as a pattern that names its parts: operands, then attributes, regions and successors, then results.
`...` follows a group that is a list, and `?` one that may be absent. `patternc list DIALECT` prints the same. This page
is generated from [the declarations](../patterns/dialects).
"
    .to_owned();
    let links: Vec<String> = dialects.keys().map(|dialect| format!("[{dialect}](#{dialect})")).collect();
    write!(text, "\n{}\n", links.join(", ")).unwrap();
    for (dialect, ops) in dialects {
        write!(text, "\n## {dialect}\n\n| Op | Summary |\n|---|---|\n").unwrap();
        text.extend(ops.values().map(|op| row(&op.signature, &op.summary())));
    }
    require_current("docs/ops.md", &text);
}

#[test]
fn the_list_of_functions_is_current() {
    let mut files: BTreeMap<(bool, String), Vec<&Definition>> = BTreeMap::new();
    for (file, function) in functions() {
        files.entry((!file.ends_with("/prelude.pdl"), file)).or_default().push(function);
    }
    let mut text = "# The library's functions

Every rule file sees the prelude, and what that includes. To use the functions of another file, include it by its name.
Any function of one argument can be written as a field: `$list.size` is `size($list)`. This page is generated from
[the library](../patterns/library).
"
    .to_owned();
    for ((_, file), functions) in files {
        write!(text, "\n## {}\n\n| Function | What it does |\n|---|---|\n", file.rsplit('/').next().unwrap()).unwrap();
        for function in functions {
            let about = function.about.split_whitespace().collect::<Vec<_>>().join(" ");
            text += &row(function.signature.trim_start_matches("def "), &about);
        }
    }
    require_current("docs/functions.md", &text);
}
