//! `patternc opt`: stands in for `mlir-opt`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use patternc::{Pipeline, Rules};

use crate::failure::Failure;
use crate::pass_flags::{self, Step};
use crate::{depfile, heap, input, observe, output};

/// Read MLIR, run passes on it in the order given, and print it
#[derive(clap::Args)]
#[command(override_usage = "patternc opt [PASS | --rules FILE]... [INPUT] [-o OUTPUT] [-j N]")]
pub struct Options {
    /// The file to read [default: standard input]
    input: Option<PathBuf>,

    /// The file to write. It is replaced whole, and only on success [default: standard output]
    #[arg(short, value_name = "OUTPUT")]
    output: Option<PathBuf>,

    /// The most threads to use [default: one a core]
    #[arg(short = 'j', value_name = "N")]
    threads: Option<usize>,

    /// Run a rule file, and make its dialects and passes known
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,

    /// Look for included rule files in this folder too
    #[arg(short = 'I', value_name = "FOLDER")]
    folders: Vec<PathBuf>,

    #[command(flatten)]
    depfile: depfile::Flag,

    /// Passes in MLIR's notation, such as 'builtin.module(convert-to-llvm{index-bitwidth=32})'
    #[arg(long, value_name = "PIPELINE")]
    pass_pipeline: Option<String>,

    /// Treat the parts between `// -----` lines as separate modules
    #[arg(long)]
    split_input_file: bool,

    /// Print every op in the generic form
    #[arg(long)]
    mlir_print_op_generic: bool,

    /// Print locations
    #[arg(long)]
    mlir_print_debuginfo: bool,

    /// The same as -j1
    #[arg(long)]
    mlir_disable_threading: bool,

    /// Has no effect: undeclared ops in the generic form are always read
    #[arg(long)]
    allow_unregistered_dialect: bool,

    #[command(flatten)]
    observe: observe::Flags,
}

pub fn after_help() -> String {
    let width = Rules::builtin().passes().map(|pass| pass.flag().len()).max().unwrap_or(0);
    let passes: String =
        Rules::builtin().passes().map(|pass| format!("  --{:width$}  {}\n", pass.flag(), pass.summary())).collect();
    format!(
        "Passes:\n{passes}\nExamples:\n  \
         patternc opt --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts in.mlir -o out.mlir\n  \
         patternc opt --rules my.pdl --convert-to-llvm=\"index-bitwidth=32\" in.mlir"
    )
}

pub fn run(options: &Options, steps: &[Step]) -> Result<(), Failure> {
    let (mut pipeline, mut loaded, start) = (Pipeline::new(), Vec::new(), Instant::now());
    for step in steps {
        match step {
            Step::Pass { flag, options } => _ = pipeline.pass_with(flag, &pass_flags::options(options)),
            Step::Rules(path) => {
                let rules = Rules::load(path, &options.folders)?;
                pipeline.run_rules(&rules);
                loaded.push(rules);
            }
            Step::Pipeline(text) => {
                for (flag, options) in pass_flags::pipeline(text).map_err(Failure::Usage)? {
                    pipeline.pass_with(flag, &pass_flags::options(options));
                }
            }
        }
    }
    pipeline.threads(if options.mlir_disable_threading { 1 } else { options.threads.unwrap_or(0) });
    pipeline
        .split_input(options.split_input_file)
        .print_generic(options.mlir_print_op_generic)
        .print_debug_info(options.mlir_print_debuginfo);
    // Before waiting on standard input.
    pipeline.validate()?;
    let (mut observation, loading) = (options.observe.observation(&loaded)?, start.elapsed());
    let (source, target) = (options.input.as_deref().unwrap_or(Path::new("-")), options.output.as_deref());
    options.depfile.write(target, loaded.iter().flat_map(Rules::files))?;
    let name = input::name(source);
    let input = input::open(source).map_err(|error| Failure::Io(format!("cannot read `{name}`"), error))?;
    let times = [("load the rules", loading), ("load the input", start.elapsed() - loading)];
    if let Some(observation) = observation.as_mut().filter(|observation| observation.explains || observation.draws) {
        observation.source = input[..].into();
    }
    if input.len() > heap::LARGE_INPUT {
        pipeline.on_thread_start(heap::widen_for_this_thread);
    }
    let write = if output::is_same_file(Some(source), target) { output::write_to } else { output::write_derived };
    let result = write(target, |output: &mut (dyn std::io::Write + Send)| {
        Ok(pipeline.rewrite_observed(&name, &input, output, observation.as_mut())?)
    });
    // Also after a fault, which is when it is most wanted.
    let Some(observation) = &observation else { return result };
    options.observe.report(observation, &times, &name, &input);
    result.and(options.observe.dump(observation, &name, &input))
}
