//! What it costs to hand a module from `mlir-opt` to patternc and back. `$PATTERNC_PLUGIN` names the built plugin.

use std::{env, fs};

use crate::tool::{self, Tool, bytes, time};
use crate::workload::{Shape, generate};
use crate::{Result, print_header};

pub const NAME: &str = "plugin";

const LOWER: &str = "convert-scf-to-cf,convert-to-llvm,reconcile-unrealized-casts";
const ROUNDS: usize = 3;

pub fn compare() -> Result<()> {
    let (Ok(plugin), Some((peer, _))) = (env::var("PATTERNC_PLUGIN"), Tool::peer("mlir-opt")?) else {
        eprintln!("The plugin is not timed. Set PATTERNC_PLUGIN and MLIR_OPT to time it.");
        return Ok(());
    };
    let directory = tempfile::tempdir()?;
    let input = directory.path().join("in.mlir");
    fs::write(&input, generate(Shape::Kernels, 2000, 1))?;
    let pipelines = [
        ("nothing", String::new()),
        ("the plugin, with no rules", "patternc".to_owned()),
        ("the plugin, lowering", format!("patternc{{passes={LOWER}}}")),
        ("its own lowering", LOWER.to_owned()),
    ];
    let peer = peer.with(&[&format!("--load-pass-plugin={plugin}")]);
    let run = |passes| (peer.with(&[&format!("--pass-pipeline=builtin.module({passes})")]), &*input);
    let costs = tool::measure(&pipelines.each_ref().map(|pipeline| run(&pipeline.1)), ROUNDS)?;
    print_header(&["`mlir-opt` runs", "Time", "Memory"]);
    for ((name, _), cost) in pipelines.iter().zip(costs) {
        println!("| {name} | {} | {} |", time(cost.seconds), bytes(cost.peak_bytes));
    }
    Ok(())
}
