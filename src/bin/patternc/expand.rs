//! `patternc expand`: shows what the macros make of rule files.

use std::path::PathBuf;

use patternc_dsl::Resolver;
use patternc_dsl::source::SourceFile;

use crate::failure::Failure;
use crate::{depfile, output};

/// Print the Rust that `include_rules!` generates from rule files
#[derive(clap::Args)]
#[command(after_help = "Examples:
  patternc expand my.pdl
  patternc expand my.pdl -o my.rs --depfile my.rs.d")]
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

    #[command(flatten)]
    depfile: depfile::Flag,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let resolver = Resolver { folders: &options.folders, builtin: patternc_patterns::files() };
    let read = |path: &PathBuf| {
        let builtin = path.to_str().filter(|_| !path.exists()).and_then(|name| resolver.builtin_file(name));
        builtin.map_or_else(|| SourceFile::read(path), Ok).map_err(Failure::Message)
    };
    let compiled = patternc_dsl::compile(options.files.iter().map(read).collect::<Result<_, _>>()?, resolver);
    let program = Failure::unless_compiled(&compiled)?;
    let file = patternc_codegen::rules(program, &compiled.sources, &syn::parse_quote!(::patternc))
        .and_then(|rules| syn::parse2(quote::quote!(pub const RULES: ::patternc::Rules = #rules;)));
    let text = prettyplease::unparse(&file.map_err(|error| Failure::Message(error.to_string()))?);
    options.depfile.write(options.output.as_deref(), compiled.sources.paths())?;
    output::write_text(options.output.as_deref(), text.as_bytes())
}
