//! `patternc run`: interprets a program, at any level of lowering.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use patternc::{Pipeline, Rules};
use patternc_execute::Limits;

use crate::failure::Failure;
use crate::input;
use crate::pass_flags::Step;

/// Run passes on a program, and then interpret it. It prints what `mlir-runner` prints
#[derive(clap::Args)]
#[command(override_usage = "patternc run [PASS | --rules FILE]... [INPUT] [--entry NAME]")]
#[command(
    args_override_self = true,
    after_help = "The passes are those of `patternc opt`.

Examples:
  patternc run in.mlir
  patternc run --rules my-lowering.pdl --convert-to-llvm in.mlir --entry start"
)]
pub struct Options {
    /// The file to read [default: standard input]
    input: Option<PathBuf>,

    /// The function to call. Its results are printed last
    #[arg(short, long, value_name = "NAME", default_value = "main")]
    entry: String,

    /// Run a rule file, and make its dialects and passes known
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,

    /// Make a rule file's dialects, behaviours and passes known, without running it
    #[arg(long, value_name = "FILE")]
    declare: Vec<PathBuf>,

    /// Look for included rule files in this folder too
    #[arg(short = 'I', value_name = "FOLDER")]
    folders: Vec<PathBuf>,

    /// Passes in MLIR's notation, such as 'builtin.module(convert-to-llvm{index-bitwidth=32})'
    #[arg(short, long, value_name = "PIPELINE")]
    pass_pipeline: Option<String>,

    /// Stop after so many steps. An op takes about one for each of its lanes
    #[arg(long, value_name = "N", default_value_t = Limits::DEFAULT.steps)]
    max_steps: u64,

    /// Stop when the program needs more memory
    #[arg(long, value_name = "MEGABYTES", default_value_t = Limits::DEFAULT.memory >> 20)]
    max_memory: u64,

    /// The width of `index`
    #[arg(long, value_name = "BITS", default_value_t = 64, value_parser = clap::value_parser!(u32).range(8..=64))]
    index_width: u32,

    /// Say on standard error how many steps the program took
    #[arg(long)]
    stats: bool,
}

pub fn run(options: &Options, steps: &[Step]) -> Result<(), Failure> {
    let (mut pipeline, mut loaded) = (Pipeline::new(), Vec::new());
    for path in &options.declare {
        loaded.push(Rules::load(path, &options.folders)?);
        pipeline.declare(&loaded[loaded.len() - 1]);
    }
    for step in steps {
        step.add_pass_to(&mut pipeline);
        if let Step::Rules(path) = step {
            loaded.push(Rules::load(path, &options.folders)?);
            pipeline.run_rules(&loaded[loaded.len() - 1]);
        }
    }
    crate::opt::missing::check(steps, &loaded, options.input.as_deref())?;
    // Before waiting on standard input.
    pipeline.validate()?;
    let source = options.input.as_deref().unwrap_or(Path::new("-"));
    let name = input::name(source);
    let input = input::open(source).map_err(|error| input::unreadable(source, error))?;
    let limits = Limits { steps: options.max_steps, memory: options.max_memory.saturating_mul(1 << 20) };
    let entry = options.entry.strip_prefix('@').unwrap_or(&options.entry);
    // Standard output is buffered by lines, which only suits someone who is watching.
    let mut output = BufWriter::with_capacity(if io::stdout().is_terminal() { 0 } else { 1 << 16 }, io::stdout());
    let ended = pipeline.execute(&name, &input, (entry, options.index_width, limits), &mut output, None);
    let written = output.flush().map_err(Failure::output);
    let (status, steps) = ended?;
    if options.stats {
        _ = writeln!(io::stderr(), "{steps} steps");
    }
    written.and(if status == 0 { Ok(()) } else { Err(Failure::Status(ExitCode::from(status))) })
}
