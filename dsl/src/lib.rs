//! The front end of patternc's rule language. It knows no IR.
//!
//! The modules are the stages, in order: `load` follows includes and `syntax` parses, `expand` flattens templates,
//! `check` types the result and lowers it to a [`program`], and [`plan`] builds each pass's decision tree.

mod check;
pub mod diagnostic;
pub mod example;
mod expand;
pub mod format;
mod load;
pub mod meaning;
pub mod plan;
pub mod program;
pub mod prove;
pub mod report;
pub mod schema;
pub mod source;
mod syntax;
mod types;

use diagnostic::Diagnostic;
pub use load::Resolver;
use program::Program;
use source::{SourceFile, Sources};

/// The stages recurse over trees whose depth the parser bounds. This holds the deepest, whatever the caller's stack.
const STACK_SIZE: usize = 256 << 20;

pub struct Compiled {
    /// Every file that was read.
    pub sources: Sources,
    /// In the order of their places.
    pub diagnostics: Vec<Diagnostic>,
    /// `None` if any diagnostic is an error.
    pub program: Option<Program>,
}

/// Compiles rule files, with all that they include, into one program.
pub fn compile(roots: Vec<SourceFile>, resolver: Resolver) -> Compiled {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_SIZE);
        match thread.spawn_scoped(scope, || run_stages(roots.clone(), resolver)) {
            Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(_) => run_stages(roots.clone(), resolver),
        }
    })
}

/// Compiles, and also looks for the mistakes that would not stop the rules from running.
pub fn check(roots: Vec<SourceFile>, resolver: Resolver) -> Compiled {
    compile(roots, resolver)
}

fn run_stages(roots: Vec<SourceFile>, resolver: Resolver) -> Compiled {
    let mut diagnostics = Vec::new();
    let files = load::load(roots, resolver, &mut diagnostics);
    // A file that is missing or does not parse would make every name from it unknown.
    let program = diagnostics.is_empty().then(|| {
        let records = expand::expand(&files, &mut diagnostics);
        check::check(&files, &records, &mut diagnostics)
    });
    // A template's fault is found in each expansion, and a rule's in each order of its operands.
    diagnostics.sort_by(|a, b| (a.span, &a.message).cmp(&(b.span, &b.message)));
    diagnostics.dedup_by(|a, b| a.span == b.span && a.message == b.message);
    let program = program.filter(|_| !diagnostics.iter().any(Diagnostic::is_error));
    Compiled { sources: files.sources, diagnostics, program }
}
