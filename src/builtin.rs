//! The built-in dialects and passes, compiled to Rust.

use crate::Rules;

pub(crate) static BUILTIN: Rules = crate::include_rules!(crate = crate, "library/all.pdl");
