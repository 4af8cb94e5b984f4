//! How many ops `patternc run` gets through in a second, before lowering and after.

use std::process::Command;
use std::time::Instant;

const PROGRAM: &str = "benches/interpreter.mlir";
const TURNS: f64 = 200.0 * 200.0 * 200.0;

fn main() {
    // The ops in one turn of the innermost loop, with its yield or its branches.
    let lowering = ["--convert-scf-to-cf", "--convert-to-llvm", "--reconcile-unrealized-casts"];
    let lowered =
        Command::new(env!("CARGO_BIN_EXE_patternc")).args(["opt", PROGRAM]).args(lowering).output().expect("it runs");
    let lowered = String::from_utf8_lossy(&lowered.stdout);
    let blocks: Vec<&str> = lowered.split("\n  ^").collect();
    let body = blocks.iter().position(|block| block.contains("llvm.fmul")).expect("the product is there");
    let lowered_ops = blocks[body - 1..=body].iter().map(|block| block.lines().count() - 1).sum();
    for (name, passes, ops) in [("as written", &[][..], 5), ("lowered", &lowering, lowered_ops)] {
        let start = Instant::now();
        let done =
            Command::new(env!("CARGO_BIN_EXE_patternc")).args(["run", PROGRAM]).args(passes).output().expect("it runs");
        assert_eq!(done.stdout, b"8.000000e+02\n");
        println!("{name}: {:.0} million ops a second", TURNS * ops as f64 / start.elapsed().as_secs_f64() / 1e6);
    }
}
