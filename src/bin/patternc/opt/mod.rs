//! `patternc opt`: stands in for `mlir-opt`.

mod dumps;
mod expected;
pub mod missing;
mod style;

use std::path::{Path, PathBuf};
use std::time::Instant;

use patternc::{Pipeline, Rules};

use crate::failure::Failure;
use crate::pass_flags::Step;
use crate::{depfile, heap, input, observe, output};
use expected::Strictness;

const MARKER: &str = "// -----";

/// What the dumps call a step that runs a rule file.
const RULES: &str = "rules";

/// Read MLIR, run passes on it in the order given, and print it
#[derive(clap::Args)]
#[command(override_usage = "patternc opt [PASS | --rules FILE]... [INPUT] [-o OUTPUT] [-j N]")]
#[command(version, display_name = "patternc", args_override_self = true)]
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
    #[arg(short, long, value_name = "PIPELINE")]
    pass_pipeline: Option<String>,

    /// Treat the parts between `// -----` lines, or between other markers, as separate modules
    #[arg(long, value_name = "MARKER", num_args = 0..=1, require_equals = true, default_missing_value = MARKER)]
    split_input_file: Option<String>,

    /// What to print between the parts
    #[arg(long, value_name = "MARKER", default_value = MARKER)]
    output_split_marker: String,

    /// Succeed if the errors are those that the `expected-error` comments describe, in patternc's own words
    #[arg(long, value_name = "WHICH", num_args = 0..=1, require_equals = true, default_missing_value = "all")]
    verify_diagnostics: Option<Strictness>,

    /// Verify after each pass, and not only after the last
    #[arg(long)]
    verify_each: bool,

    /// Print every op in the generic form
    #[arg(long)]
    mlir_print_op_generic: bool,

    /// Print locations
    #[arg(long)]
    mlir_print_debuginfo: bool,

    #[command(flatten)]
    style: style::Style,

    /// The same as -j1
    #[arg(long)]
    mlir_disable_threading: bool,

    /// Has no effect: undeclared ops in the generic form are always read
    #[arg(long)]
    allow_unregistered_dialect: bool,

    #[command(flatten)]
    dumps: dumps::Dumps,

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
    let start = Instant::now();
    let (pipeline, loaded) = pipeline(options, steps)?;
    let pipeline = Box::leak(Box::new(pipeline));
    pipeline.leave_memory();
    // Before waiting on standard input.
    pipeline.validate()?;
    let (mut observation, loading) = (options.observe.observation(&loaded)?, start.elapsed());
    let (source, target) = (options.input.as_deref().unwrap_or(Path::new("-")), options.output.as_deref());
    options.depfile.write(target, loaded.iter().flat_map(Rules::files))?;
    let name = input::name(source);
    let input = input::open(source).map_err(|error| input::unreadable(source, error))?;
    let times = [("load the rules", loading), ("load the input", start.elapsed() - loading)];
    if let Some(observation) = observation.as_mut().filter(|observation| observation.explains || observation.draws) {
        observation.source = input[..].into();
    }
    if input.len() > heap::LARGE_INPUT {
        pipeline.on_thread_start(heap::widen_for_this_thread);
    }
    let write = if output::is_same_file(Some(source), target) { output::write_to } else { output::write_derived };
    let result = write(target, |output: &mut (dyn std::io::Write + Send)| {
        let judge = |faults| expected::judge(&input, faults, options.verify_diagnostics.unwrap_or(Strictness::Off));
        if options.style.is_plain() {
            return Ok(pipeline.rewrite_judged(&name, &input, output, observation.as_mut(), judge)?);
        }
        let mut text = Vec::new();
        let result = pipeline.rewrite_judged(&name, &input, &mut text, observation.as_mut(), judge);
        let written = output.write_all(&options.style.apply(&text)).map_err(Failure::output);
        result.map_err(Failure::from).and(written)
    });
    // Also after a fault, which is when it is most wanted.
    let Some(observation) = &observation else { return result };
    options.observe.report(observation, &times, &name, &input);
    result.and(options.observe.dump(observation, &name, &input))
}

/// The pipeline, and the rule files that were loaded for it.
fn pipeline(options: &Options, steps: &[Step]) -> Result<(Pipeline, Vec<Rules>), Failure> {
    let (mut pipeline, mut loaded) = (Pipeline::new(), Vec::new());
    for step in steps {
        if let Step::Rules(path) = step {
            loaded.push(Rules::load(path, &options.folders)?);
        }
        options.dumps.around(&mut pipeline, step.flag().unwrap_or(RULES), options.style, |pipeline| {
            match (step, loaded.last()) {
                (Step::Rules(_), Some(rules)) => _ = pipeline.run_rules(rules),
                _ => step.add_pass_to(pipeline),
            }
        });
        if options.verify_each {
            pipeline.verify_here();
        }
    }
    missing::check(steps, &loaded, options.input.as_deref())?;
    if let Some(flag) = options.dumps.named().find(|&flag| flag != RULES && !missing::has_pass(&loaded, flag)) {
        return Err(Failure::Usage(format!("there is no pass `--{flag}` to show the module at")));
    }
    let marker = options.split_input_file.as_deref();
    pipeline
        .threads(if options.mlir_disable_threading { 1 } else { options.threads.unwrap_or(0) })
        .split_input(marker.is_some())
        .markers(marker.filter(|marker| !marker.is_empty()).unwrap_or(MARKER), &options.output_split_marker)
        .print_generic(options.mlir_print_op_generic)
        .print_debug_info(options.mlir_print_debuginfo);
    Ok((pipeline, loaded))
}
