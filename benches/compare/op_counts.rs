//! How much the passes that simplify leave of some integer algebra.

use std::fs;

use crate::tool::Tool;
use crate::workload::{Shape, generate};
use crate::{Result, print_header};

pub const NAME: &str = "ops left";

pub fn compare() -> Result<()> {
    let directory = tempfile::tempdir()?;
    let input = directory.path().join("in.mlir");
    fs::write(&input, generate(Shape::Algebra, 600, 1))?;
    let greedy = ["--canonicalize", "--cse"];
    let ours = Tool::patternc().with(&["opt"]);
    let peer = Tool::peer("mlir-opt")?.map(|peer| ("`mlir-opt --canonicalize --cse`", peer.0.with(&greedy)));
    let ours = [("`--canonicalize --cse`", ours.with(&greedy)), ("`--saturate`", ours.with(&["--saturate"]))];
    print_header(&["After", "Ops left, constants aside", "Share of the first"]);
    let mut first = None;
    for (name, tool) in peer.into_iter().chain(ours) {
        tool.run(&input)?;
        let output = fs::read_to_string(input.with_extension("out"))?;
        let count = output.matches("= arith.").count() - output.matches("= arith.constant").count();
        println!("| {name} | {count} | {:.1}% |", 100.0 * count as f64 / *first.get_or_insert(count) as f64);
    }
    Ok(())
}
