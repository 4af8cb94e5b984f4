//! From rule files to a typed program.
//!
//! The modules are the stages, in order: `load` follows includes, `expand` flattens templates, and `checker` types the
//! result and lowers it. The [`interface`] spares a user's file all three for the built-in files that it includes.
//!
//! This crate has no stable interface: depend on `patternc` instead.

mod bake;
mod candidate;
mod checker;
mod definition;
mod expand;
mod file_system;
pub mod index;
pub mod interface;
mod load;
mod mentions;
mod notes;
mod record;
mod repeats;
mod resolver;
mod slice;
mod stages;
mod storage;
mod types;
mod visibility;

pub use bake::{Baked, bake};
pub use file_system::{Disk, FileSystem};
pub use resolver::Resolver;
pub use stages::{Compiled, Inspect, compile, compile_and};
pub use storage::Storage;
