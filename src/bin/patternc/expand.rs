//! `patternc expand`: shows what the macros make of rule files.

use std::path::PathBuf;

use patternc_dsl::Resolver;
use patternc_dsl::source::SourceFile;

use crate::failure::Failure;
use crate::output;

/// The generator and the formatter recurse over expressions, whose depth the parser bounds.
const STACK_SIZE: usize = 256 << 20;

/// Print the Rust that `include_rules!` generates from rule files
#[derive(clap::Args)]
pub struct Options {
    /// Rule files, or names of built-in ones
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// The file to write [default: standard output]
    #[arg(short, value_name = "OUTPUT")]
    output: Option<PathBuf>,

    /// Look for included rule files in this folder too
    #[arg(short = 'I', value_name = "FOLDER")]
    folders: Vec<PathBuf>,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let text = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, || expanded(options));
        let thread = thread.map_err(|error| Failure::Io("cannot start a thread".to_owned(), error))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })?;
    output::write_text(options.output.as_deref(), text.as_bytes())
}

fn expanded(options: &Options) -> Result<String, Failure> {
    let resolver = Resolver { folders: &options.folders, builtin: patternc_patterns::FILES };
    let read = |path: &PathBuf| {
        let builtin = path.to_str().filter(|_| !path.exists()).and_then(|name| resolver.builtin_file(name));
        builtin.map_or_else(|| SourceFile::read(path), Ok).map_err(Failure::Message)
    };
    let compiled = patternc_dsl::compile(options.files.iter().map(read).collect::<Result<_, _>>()?, resolver);
    let Some(program) = &compiled.program else {
        for error in compiled.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()) {
            anstream::eprintln!("{}\n", error.render(&compiled.sources, true));
        }
        return Err(Failure::Reported);
    };
    let file = patternc_codegen::rules(program, &compiled.sources, &syn::parse_quote!(::patternc))
        .and_then(|rules| syn::parse2(quote::quote!(pub const RULES: ::patternc::Rules = #rules;)));
    Ok(prettyplease::unparse(&file.map_err(|error| Failure::Message(error.to_string()))?))
}
