//! Valid files in which one type is swapped for another are read or refused, and never abort.

use std::path::PathBuf;

use super::{assert_refused, passes, rewrite};
use crate::support::{files, read};

const TYPES: [&str; 10] = [
    "f32",
    "i1",
    "index",
    "none",
    "vector<2xi8>",
    "tensor<*xf32>",
    "memref<?xf32>",
    "(i32) -> i1",
    "!llvm.ptr",
    "!acme.box<4>",
];

/// Each type that follows a space or a parenthesis in a line.
fn types_in(line: &str) -> Vec<&str> {
    let starts = ["i1", "i3", "i6", "i8", "f3", "f6", "index", "vector<", "tensor<", "memref<", "complex<", "!"];
    let rests = line.match_indices([' ', '(']).map(|(at, _)| &line[at + 1..]);
    let rests = rests.filter(|rest| starts.iter().any(|start| rest.starts_with(start)));
    rests
        .map(|rest| {
            let mut depth = 0;
            let end = rest.find(|letter| {
                depth += i32::from(letter == '<') - i32::from(letter == '>');
                depth <= 0 && " ,)".contains(letter)
            });
            &rest[..end.unwrap_or(rest.len())]
        })
        .collect()
}

fn valid_files() -> impl Iterator<Item = PathBuf> {
    files("tests/syntax").into_iter().filter(|path| !path.starts_with("tests/syntax/invalid"))
}

/// A line that stands alone has no defined operand, so the reader infers every type that it can.
#[test]
fn in_an_op_alone() {
    let (pipeline, mut count) = (passes(&[]), 0);
    for text in valid_files().map(|path| read(&path)) {
        for (line, old) in text.lines().flat_map(|line| types_in(line).into_iter().map(move |old| (line, old))) {
            count += 1;
            _ = rewrite(&pipeline, line.replace(old, TYPES[count % TYPES.len()]));
        }
    }
    assert!(count > 1000, "only {count} types were found");
}

#[test]
fn throughout_a_file() {
    let (pipeline, mut refused) = (passes(&["canonicalize", "convert-to-llvm"]), 0);
    for text in valid_files().map(|path| read(&path)) {
        let mut types: Vec<&str> = text.lines().flat_map(types_in).collect();
        types.sort_unstable();
        types.dedup();
        for (old, new) in types.into_iter().zip(TYPES.iter().cycle()) {
            refused += usize::from(rewrite(&pipeline, text.replace(old, new)).is_err());
        }
    }
    assert!(refused > 100, "only {refused} were refused");
}

#[test]
fn in_an_op_that_another_refers_to() {
    let text = r#"
        func.func @caller() {
          call @later() : () -> ()
          return
        }
        "func.func"() <{sym_name = "later", sym_visibility = "private", function_type = i32}> ({}) : () -> ()"#;
    assert_refused(rewrite(&passes(&[]), text), "needs `function_type` to be `Function`");
}

#[test]
fn where_a_formula_reads_a_parameter() {
    let text = "func.func @f(%m: f32, %i: index) { %x = memref.load %m[%i] : f32 return }";
    assert_refused(rewrite(&passes(&[]), text), "must be MemRef, but is f32");
}

#[test]
fn where_a_formula_calls_a_function_that_reads_one() {
    let text = "func.func @f(%a: f32) { %x = vector.shuffle %a, %a [0] : f32, f32 return }";
    assert_refused(rewrite(&passes(&[]), text), "but is f32");
}
