//! Plants one-token mistakes in the built-in lowerings, one at a time, and counts those that `check --prove` finds.
//!
//! `cargo bench --bench mistakes -- 200` plants 200, drawn from all that are possible. Each is listed, since some
//! of those that are not found change nothing that a program can see.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

const DEFAULT_COUNT: usize = 50;

/// The folders of `patterns/lowerings` whose ops have a behaviour.
const FOLDERS: [&str; 9] = ["affine", "complex", "core", "expand", "linalg", "memref", "tensor", "vector", "xla"];

/// Each token, and what a slip makes of it. As a rule the file still compiles.
const SLIPS: [(&str, &str); 32] = [
    ("\"slt\"", "\"sle\""),
    ("\"ult\"", "\"ule\""),
    ("\"sgt\"", "\"sge\""),
    ("\"sge\"", "\"sgt\""),
    ("\"eq\"", "\"ne\""),
    ("\"olt\"", "\"ogt\""),
    ("\"oeq\"", "\"one\""),
    ("(arith.addi ", "(arith.subi "),
    ("(arith.subi ", "(arith.addi "),
    ("(arith.muli ", "(arith.addi "),
    ("(arith.andi ", "(arith.ori "),
    ("(arith.addf ", "(arith.subf "),
    ("(arith.subf ", "(arith.addf "),
    ("(arith.mulf ", "(arith.divf "),
    ("(llvm.and ", "(llvm.or "),
    ("(llvm.fadd ", "(llvm.fsub "),
    ("(llvm.fsub ", "(llvm.fadd "),
    ("(llvm.fmul ", "(llvm.fdiv "),
    (".aligned", ".allocated"),
    (".allocated", ".aligned"),
    (".sizes", ".strides"),
    (".strides", ".sizes"),
    ("extent_of(", "stride_of("),
    ("stride_of(", "extent_of("),
    ("sizes_of(", "strides_of("),
    ("strides_of(", "sizes_of("),
    ("index_value(0)", "index_value(1)"),
    ("index_value(1)", "index_value(0)"),
    (".true_destination", ".false_destination"),
    (" * ", " + "),
    (" + ", " - "),
    (" - ", " + "),
];

struct Mistake {
    file: PathBuf,
    /// The file's text, with the mistake.
    text: String,
    description: String,
}

fn main() {
    let count = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(DEFAULT_COUNT);
    let mut mistakes: Vec<Mistake> = files_with_rules().iter().flat_map(|file| mistakes_in(file)).collect();
    println!("{} mistakes are possible", mistakes.len());
    fastrand::Rng::with_seed(0).shuffle(&mut mistakes);
    // What plain `check` finds is no test of `--prove`.
    let planted: Vec<&Mistake> = mistakes.iter().filter(|it| check(it, &[]).status.success()).take(count).collect();
    let is_found = |mistake: &&&Mistake| {
        let is_found = String::from_utf8_lossy(&check(mistake, &["--prove"]).stderr).contains("error[unsound]");
        println!("{:>9}: {}", if is_found { "found" } else { "not found" }, mistake.description);
        is_found
    };
    println!("{} of {} mistakes were found", planted.iter().filter(is_found).count(), planted.len());
}

/// A file of functions alone has no rule to blame.
fn files_with_rules() -> Vec<PathBuf> {
    let listed = |folder| fs::read_dir(Path::new("patterns/lowerings").join(folder)).expect("it is there");
    let mut files: Vec<PathBuf> = FOLDERS.into_iter().flat_map(listed).flatten().map(|entry| entry.path()).collect();
    let has_rules = |text: String| text.contains("Pat<") || text.contains("Rule<(");
    files
        .retain(|file| !file.to_string_lossy().ends_with(".test.pdl") && fs::read_to_string(file).is_ok_and(has_rules));
    files.sort();
    files
}

fn mistakes_in(file: &Path) -> Vec<Mistake> {
    let (text, mut mistakes) = (fs::read_to_string(file).expect("it is there"), Vec::new());
    for (right, wrong) in SLIPS {
        for (at, _) in text.match_indices(right) {
            let (before, after) = (&text[..at], &text[at + right.len()..]);
            if !before.rsplit('\n').next().is_some_and(|line| line.contains("//")) {
                let line = before.matches('\n').count() + 1;
                let description = format!("{}:{line}: `{}` for `{}`", file.display(), wrong.trim(), right.trim());
                mistakes.push(Mistake { file: file.to_owned(), text: [before, wrong, after].concat(), description });
            }
        }
    }
    mistakes
}

/// Checks a copy of the file's folder. The inputs of its examples are used, and their expected outputs are not.
fn check(mistake: &Mistake, flags: &[&str]) -> Output {
    let folder = tempfile::tempdir().expect("there is room");
    for entry in fs::read_dir(mistake.file.parent().expect("it has a folder")).expect("it is there").flatten() {
        // An exact copy would count as the built-in file, and bring back the rule without the mistake.
        let text = fs::read_to_string(entry.path()).expect("it is there") + "\n";
        fs::write(folder.path().join(entry.file_name()), text).expect("there is room");
    }
    let copy = folder.path().join(mistake.file.file_name().expect("it is a file"));
    fs::write(&copy, &mistake.text).expect("there is room");
    Command::new(env!("CARGO_BIN_EXE_patternc")).arg("check").args(flags).arg(&copy).output().expect("it runs")
}
