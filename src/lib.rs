//! A declarative rewrite engine for MLIR.
//!
//! A [`Pipeline`] reads MLIR text, runs passes on it and prints it. It starts with the built-in dialects and passes.
//! More come from [`Rules`], which [`rules!`] and [`include_rules!`] compile to Rust, or [`Rules::load`] reads at run
//! time.
//!
//! ```
//! use patternc::{Pipeline, Rules};
//!
//! const STRENGTH: Rules = patternc::rules! {
//!     include "arith.pdl"
//!     def MulByTwo : Pat<(arith.muli $x, (const 2)), (arith.shli $x, (const 1))>;
//! };
//!
//! let input = "
//!     func.func @double(%x: i32) -> i32 {
//!       %two = arith.constant 2 : i32
//!       %result = arith.muli %x, %two : i32
//!       return %result : i32
//!     }";
//! let mut output = Vec::new();
//! Pipeline::new().run_rules(&STRENGTH).pass("convert-to-llvm").rewrite("double.mlir", input.as_bytes(), &mut output)?;
//! assert!(String::from_utf8_lossy(&output).contains("llvm.shl %arg0"));
//! # Ok::<(), patternc::Error>(())
//! ```
//!
//! What is documented here follows semantic versioning. The wording of messages does not, nor do the `patternc-*`
//! crates that this one is made of.

#![deny(missing_docs, missing_debug_implementations)]

mod builtin;
mod diagnostic;
mod error;
mod pipeline;
mod rules;
mod split;

pub use diagnostic::{Diagnostic, Severity};
pub use error::{Error, ErrorKind};
/// Compiles rule files to Rust, and gives their [`Rules`] as a constant expression.
///
/// `include_rules!("a.pdl", "b.pdl")` takes paths from the package's folder, or names of built-in files. Before them may
/// come `include = "folder",` for each further place to look for includes, and `crate = path,` if this crate is not
/// `::patternc`. A mistake in a rule is a compile error, and a change to any of the files rebuilds.
#[cfg(not(live_rules))]
pub use patternc_macros::include_rules;
/// Compiles rules that are written in place, and gives their [`Rules`] as a constant expression.
///
/// It takes the same settings as [`include_rules!`], and includes are looked for in the package's folder too.
#[cfg(not(live_rules))]
pub use patternc_macros::rules;
pub use pipeline::Pipeline;
pub use rules::{Pass, Rules};

/// For the code that the macros emit, and for the command line. No part of the stable interface.
#[doc(hidden)]
pub mod __private {
    use patternc_engine::family::{Call, Select};
    use patternc_engine::library::Library;
    pub use patternc_engine::runtime::*;

    pub const fn compiled(schema: patternc_dsl::schema::Schema, call: Call, select: Select) -> crate::Rules {
        crate::Rules::new(Library::compiled(schema, call, select))
    }

    pub fn loaded(program: patternc_dsl::program::Program) -> crate::Rules {
        crate::Rules::new(Library::loaded(program))
    }

    pub fn schema(rules: &crate::Rules) -> patternc_dsl::schema::Schema {
        rules.library.schema
    }

    pub fn library(rules: &crate::Rules) -> &Library {
        &rules.library
    }
}
