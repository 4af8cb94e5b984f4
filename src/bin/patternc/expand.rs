//! `patternc expand`: shows what the macros make of rule files.

use std::path::PathBuf;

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
    let resolver = patternc_baked::resolver(&options.folders);
    let roots = options.files.iter().map(|path| resolver.open_for_macro(path, &path.to_string_lossy()));
    let roots = roots.collect::<Result<_, _>>().map_err(Failure::Message)?;
    let compiled = patternc_baked::interface().compile(roots, resolver);
    let program = Failure::unless_compiled(&compiled)?;
    let file = patternc_codegen::rules(program, &compiled.sources, &syn::parse_quote!(::patternc))
        .and_then(|rules| syn::parse2(quote::quote!(pub const RULES: ::patternc::Rules = #rules;)));
    let text = prettyplease::unparse(&file.map_err(|error| Failure::Message(error.to_string()))?);
    options.depfile.write(options.output.as_deref(), compiled.sources.paths())?;
    output::write_text(options.output.as_deref(), text.as_bytes())
}
