//! How matching slows as rules are added: compiled, loaded, and in MLIR's PDL interpreter.
//!
//! Rule `n` turns `x * n - x` into `x * (n - 1)`, which MLIR's driver does not do by itself. Half of the input's
//! differences match one of the rules, and the others none. Everything runs on one thread.

use std::fs::{self, File};
use std::io::BufWriter;
use std::path::Path;

use patternc::{Pipeline, Rules, include_rules};

use crate::tool::{self, Tool, time};
use crate::{Result, print_header};

pub const NAME: &str = "rule counts";

const COMPILED: [(usize, Rules); 3] = [
    (10, include_rules!("benches/compare/rules/10.pdl")),
    (100, include_rules!("benches/compare/rules/100.pdl")),
    (1000, include_rules!("benches/compare/rules/1000.pdl")),
];
const FIRST_FACTOR: usize = 3;
const FUNCTIONS: usize = 1000;
const DIFFERENCES: usize = 50;
const ROUNDS: usize = 5;

pub fn compare() -> Result<()> {
    let (directory, peer) = (tempfile::tempdir()?, Tool::peer("mlir-opt")?);
    println!("\nEach cell is a whole run, and in brackets one on a single function, which is mostly start-up.");
    print_header(&["Rules", "Compiled", "Loaded", "MLIR's PDL interpreter"]);
    let mut runs = Vec::new();
    for (count, _) in &COMPILED {
        let compiled = Tool::this_program()?.with(&["--compiled-rules", &count.to_string()]);
        let loaded = Tool::patternc().with(&["opt", "-j1", &format!("--rules=benches/compare/rules/{count}.pdl")]);
        let interpreter =
            peer.as_ref().map(|peer| peer.0.with(&["--mlir-disable-threading", "--test-pdl-bytecode-pass"]));
        let tools = [compiled, loaded].map(|tool| (tool, String::new()));
        for (tool, patterns) in tools.into_iter().chain(interpreter.map(|tool| (tool, patterns(*count)))) {
            for size in [FUNCTIONS, 1] {
                let input = directory.path().join(format!("{}.mlir", runs.len()));
                fs::write(&input, patterns.clone() + &functions(*count, size))?;
                runs.push((tool.clone(), input));
            }
        }
    }
    let costs = tool::measure(&runs.iter().map(|run| (run.0.clone(), &*run.1)).collect::<Vec<_>>(), ROUNDS)?;
    runs.iter().step_by(2).try_for_each(|run| require_rewritten(&run.1.with_extension("out")))?;
    for ((count, _), row) in COMPILED.iter().zip(costs.chunks(costs.len() / COMPILED.len())) {
        let cell = |costs: &[tool::Cost]| format!("{} ({})", time(costs[0].seconds), time(costs[1].seconds));
        println!("| {count} | {} |", row.chunks(2).map(cell).collect::<Vec<_>>().join(" | "));
    }
    Ok(())
}

/// What a program that embeds the rules would do.
pub fn run_compiled(count: &str, input: &str, output: &str) -> Result<()> {
    let rules = COMPILED.into_iter().find(|rules| rules.0.to_string() == count).ok_or("no such number of rules")?.1;
    let mut output = BufWriter::new(File::create(output)?);
    Ok(Pipeline::new().run_rules(&rules).threads(1).rewrite(input, &fs::read(input)?, &mut output)?)
}

fn require_rewritten(output: &Path) -> Result<()> {
    let (left, wanted) = (fs::read_to_string(output)?.matches("arith.subi").count(), FUNCTIONS * DIFFERENCES / 2);
    if left == wanted { Ok(()) } else { Err(format!("{left} differences are left, and not {wanted}").into()) }
}

fn functions(rules: usize, count: usize) -> String {
    let function = |id: usize| {
        let lines = (0..DIFFERENCES).map(|i| {
            let factor = FIRST_FACTOR + (id * DIFFERENCES + i) / 2 % rules + i % 2 * 5000;
            format!(
                "  %n{i} = arith.constant {factor} : i64\n  %p{i} = arith.muli %x{i}, %n{i} : i64\n  \
                 %d{i} = arith.subi %p{i}, %x{i} : i64\n  %x{} = arith.xori %d{i}, %y : i64\n",
                i + 1
            )
        });
        let body: String = lines.collect();
        format!("func.func @f{id}(%x0: i64, %y: i64) -> i64 {{\n{body}  return %x{DIFFERENCES} : i64\n}}\n")
    };
    format!("module @ir {{\n{}}}\n", (0..count).map(function).collect::<String>())
}

/// The same rules in MLIR's `pdl` dialect, where its test pass looks for them.
fn patterns(count: usize) -> String {
    let pattern = |factor: usize| {
        format!(
            r#"pdl.pattern : benefit(1) {{
  %type = pdl.type : i64
  %x = pdl.operand
  %number = pdl.attribute = {factor} : i64
  %constant = pdl.operation "arith.constant" {{"value" = %number}} -> (%type : !pdl.type)
  %factor = pdl.result 0 of %constant
  %multiply = pdl.operation "arith.muli"(%x, %factor : !pdl.value, !pdl.value) -> (%type : !pdl.type)
  %product = pdl.result 0 of %multiply
  %root = pdl.operation "arith.subi"(%product, %x : !pdl.value, !pdl.value) -> (%type : !pdl.type)
  pdl.rewrite %root {{
    %less = pdl.attribute = {} : i64
    %new_constant = pdl.operation "arith.constant" {{"value" = %less}} -> (%type : !pdl.type)
    %new_factor = pdl.result 0 of %new_constant
    %new = pdl.operation "arith.muli"(%x, %new_factor : !pdl.value, !pdl.value) -> (%type : !pdl.type)
    pdl.replace %root with %new
  }}
}}
"#,
            factor - 1
        )
    };
    format!("module @patterns {{\n{}}}\n", (FIRST_FACTOR..FIRST_FACTOR + count).map(pattern).collect::<String>())
}
