//! The language server. Its answers come from the checker's index of a file, laid over the file's lossless tree.
//!
//! This crate has no stable interface: depend on `patternc` instead.

mod complete;
mod context;
mod diagnostics;
mod file;
mod hover;
mod lines;
mod navigate;
mod outline;
mod repair;
mod server;
mod workspace;

pub use lsp_server::Connection;
pub use server::serve;
pub use workspace::Settings;
