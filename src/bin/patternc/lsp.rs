//! `patternc lsp`: the language server, on standard input and output.

use std::env;
use std::path::PathBuf;

use patternc_editor::{Connection, Settings};

use crate::failure::Failure;

/// Serve an editor, with the Language Server Protocol on standard input and output
#[derive(clap::Args)]
pub struct Options {
    /// Look for included rule files in this folder too
    #[arg(short = 'I', value_name = "FOLDER")]
    folders: Vec<PathBuf>,

    /// Use standard input and output. That is the default, but some editors say so
    #[arg(long)]
    stdio: bool,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    let cache = cache.or_else(|| Some(env::home_dir()?.join(".cache"))).unwrap_or_else(env::temp_dir);
    let copies = cache.join("patternc").join(env!("CARGO_PKG_VERSION"));
    let settings = Settings { interface: patternc_baked::interface(), folders: options.folders.clone(), copies };
    let (connection, threads) = Connection::stdio();
    patternc_editor::serve(&connection, settings).map_err(|error| Failure::Message(error.to_string()))?;
    drop(connection);
    threads.join().map_err(Failure::output)
}
