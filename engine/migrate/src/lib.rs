//! Migrates old MLIR text in place, by the declarations and rules of a pass. It knows no old syntax itself.
//!
//! The file is never read as a whole, for nobody may have declared its dialects. `file` cuts it into parts. `scanner`
//! makes an `outline` of a part's ops and names, and `code` shares its functions out among the threads, each of which
//! has a `session`. A `walk` decides what becomes of the `statements`: `terms` migrates types and attributes where they
//! stand, `ops` runs the rules on an op that `reading` has read alone, and `merge` spells the result as the op was
//! written. `shapes` and `plans` let all like lines share that work, and `write` makes the new text from the `edits`.
//! Then `commands` migrates the `RUN:` lines, `checks` the FileCheck lines, and `read_back` verifies the result.
//!
//! This crate has no stable interface: depend on `patternc` instead.

mod checks;
mod code;
mod commands;
mod dictionary;
mod earlier;
mod edits;
mod facts;
mod file;
mod gather;
mod ids;
mod merge;
mod migration;
mod names;
mod ops;
mod outline;
mod plans;
mod printing;
mod questions;
mod read_back;
mod reading;
mod scanner;
mod scanning;
mod session;
mod shapes;
mod splits;
mod statements;
mod terms;
mod tokens;
mod walk;
mod why;
mod write;

pub use file::{Migrated, Unchecked};
pub use migration::{Migration, TODAY};
pub use read_back::Verdict;
