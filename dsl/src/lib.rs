//! The front end of patternc's rule language, as one crate. It knows no IR.
//!
//! This crate has no stable interface: depend on `patternc` instead.

pub use patternc_analysis::{lint::lint, prove};
pub use patternc_check::{Compiled, Disk, FileSystem, Resolver, compile, index, interface};
pub use patternc_schema as schema;
pub use patternc_schema::{STACK_SIZE, diagnostic, example, format, meaning, plan, program, report, source};
pub use patternc_syntax::tidy;

/// Compiles, and also looks for the mistakes that would not stop the rules from running, and so leave the program.
pub fn check(roots: Vec<source::SourceFile>, resolver: Resolver) -> Compiled {
    patternc_check::compile_and(roots, resolver, lint)
}
