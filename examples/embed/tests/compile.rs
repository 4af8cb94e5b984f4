//! Runs the example as its user would.

use std::io::Write;
use std::process::{Command, Output, Stdio};

const TRIP: &str = include_str!("../trip.mlir");

fn compile(input: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_patternc-embed-example"));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

#[test]
fn the_factor_comes_from_rust() {
    let expected = "\
module {
  llvm.func @trip(%arg0: i64) -> i64 {
    %0 = llvm.mlir.constant(1000 : i64) : i64
    %1 = llvm.mul %arg0, %0 : i64
    llvm.return %1 : i64
  }
}
";
    assert_eq!(String::from_utf8_lossy(&compile(TRIP).stdout), expected);
}

#[test]
fn an_error_from_rust_reaches_the_user() {
    let output = compile(&TRIP.replace("\"km\"", "\"h\""));
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success());
    assert!(message.contains("<stdin>:2:13") && message.contains("one `h` is not a whole number of `m`"), "{message}");
}
