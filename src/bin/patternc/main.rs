//! The `patternc` command.

mod check;
mod completions;
mod depfile;
mod expand;
mod failure;
mod fingerprint;
mod fmt;
mod heap;
mod import;
mod input;
mod list;
mod lsp;
mod migrate;
mod new;
mod observe;
mod opt;
mod output;
mod pass_flags;
mod prove;
mod run;
mod scratch;
mod test;
mod threads;
mod trial;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};

use failure::Failure;

/// A declarative rewrite engine for MLIR
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "Examples:
  patternc opt --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts in.mlir
  patternc run in.mlir
  patternc new my-rules
  patternc opt --rules my-rules.pdl in.mlir
  patternc migrate --diff old/

The exit status is 0 on success, 1 for a fault in the input, the rules or a file, and 2 for wrong usage.";

#[derive(Subcommand)]
enum Command {
    Opt(Box<opt::Options>),
    Run(run::Options),
    Check(check::Options),
    Migrate(migrate::Options),
    Test(test::Options),
    Import(import::Options),
    Fmt(fmt::Options),
    Lsp(lsp::Options),
    New(new::Options),
    List(list::Options),
    Expand(expand::Options),
    Completions(completions::Options),
}

fn main() -> ExitCode {
    run().map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn run() -> Result<(), Failure> {
    if let Some(setting) = std::env::var_os("PATTERNC_CACHES") {
        let set = patternc_engine::ir::cache::set_switches(&setting.to_string_lossy());
        set.map_err(|why| Failure::Usage(format!("in PATTERNC_CACHES, {why}")))?;
    }
    let arguments = arguments();
    let command = command_for(&arguments);
    let (arguments, steps) = pass_flags::separate(&command, arguments)?;
    let cli = match command.try_get_matches_from(&arguments).and_then(|matches| Cli::from_arg_matches(&matches)) {
        Ok(cli) => cli,
        Err(error) if error.use_stderr() => error.exit(),
        Err(request) => return show_help(request, &arguments),
    };
    match cli.command {
        Command::Opt(options) => opt::run(&options, &steps),
        Command::Run(options) => run::run(&options, &steps),
        Command::Migrate(options) => migrate::run(&options),
        Command::Check(options) => threads::run(|| check::run(&options)),
        Command::Test(options) => threads::run(|| test::run(&options)),
        Command::Import(options) => threads::run(|| import::run(&options)),
        Command::Fmt(options) => threads::run(|| fmt::run(&options)),
        Command::Lsp(options) => threads::run(|| lsp::run(&options)),
        Command::List(options) => threads::run(|| list::run(&options)),
        Command::Expand(options) => threads::run(|| expand::run(&options)),
        Command::New(options) => new::run(&options),
        Command::Completions(options) => completions::run(&options, Cli::command()),
    }
}

/// Describing every subcommand to clap shows in the time of a small `opt`.
fn command_for(arguments: &[OsString]) -> clap::Command {
    match arguments.get(1) {
        Some(name) if name == "opt" => {
            clap::Command::new("patternc").subcommand(opt::Options::augment_args(clap::Command::new("opt")))
        }
        _ => Cli::command(),
    }
}

/// Under the name `mlir-opt`, or `mlir-opt-22`, the program is `patternc opt`.
fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    let name = arguments.first().and_then(|path| Path::new(path).file_stem()?.to_str());
    if name.is_some_and(|name| name == "mlir-opt" || name.starts_with("mlir-opt-")) {
        arguments.splice(..1, ["patternc", "opt"].map(OsString::from));
    }
    arguments
}

/// Only now is it worth listing the passes.
fn show_help(request: clap::Error, arguments: &[OsString]) -> Result<(), Failure> {
    let command = Cli::command().mut_subcommand("opt", |opt| opt.after_help(opt::after_help()));
    command.try_get_matches_from(arguments).err().unwrap_or(request).print().map_err(Failure::output)
}
