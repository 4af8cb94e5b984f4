//! The `patternc` command.

mod check;
mod completions;
mod expand;
mod failure;
mod list;
mod migrate;
mod new;
mod observe;
mod opt;
mod output;
mod pass_flags;
mod prove;
mod test;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

/// A declarative rewrite engine for MLIR
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Opt(opt::Options),
    Check(check::Options),
    Migrate(migrate::Options),
    Test(test::Options),
    New(new::Options),
    List(list::Options),
    Expand(expand::Options),
    Completions(completions::Options),
}

fn main() -> ExitCode {
    let mut command = Cli::command();
    let (arguments, steps) = pass_flags::separate(&command, std::env::args_os().collect());
    command = command.mut_subcommand("opt", |opt| opt.after_help(opt::after_help()));
    let cli = Cli::from_arg_matches(&command.get_matches_from(arguments)).unwrap_or_else(|error| error.exit());
    let result = match cli.command {
        Command::Opt(options) => opt::run(&options, &steps),
        Command::Migrate(options) => migrate::run(&options),
        Command::Test(options) => test::run(&options),
        Command::New(options) => new::run(&options),
        Command::List(options) => list::run(&options),
        Command::Expand(options) => expand::run(&options),
        Command::Completions(options) => completions::run(&options, Cli::command()),
        Command::Check(options) => check::run(&options),
    };
    result.map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}
