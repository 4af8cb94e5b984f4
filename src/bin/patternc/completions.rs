//! `patternc completions`: a script that teaches a shell the subcommands, flags and built-in passes.

use clap::{Arg, ArgAction, Command};
use clap_complete::Shell;
use patternc::Rules;

use crate::failure::Failure;
use crate::output;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  patternc completions bash > ~/.local/share/bash-completion/completions/patternc
  patternc completions zsh > ~/.zfunc/_patternc
  patternc completions fish > ~/.config/fish/completions/patternc.fish")]
pub struct Options {
    shell: Shell,
}

pub fn run(options: &Options, command: Command) -> Result<(), Failure> {
    // The parser knows no pass flag, but the shell should.
    let passes = Rules::builtin()
        .passes()
        .map(|pass| Arg::new(pass.flag()).long(pass.flag()).help(pass.summary()).action(ArgAction::SetTrue));
    let mut script = Vec::new();
    let mut command = command.mut_subcommand("opt", |opt| opt.args(passes));
    clap_complete::generate(options.shell, &mut command, "patternc", &mut script);
    output::write_text(None, &script)
}
