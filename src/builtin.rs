//! The built-in dialects and passes: their image, and the families of it that are compiled to Rust.

use std::sync::LazyLock;

use patternc_engine::family::Family;
use patternc_engine::library::Library;

use crate::Rules;

pub(crate) static BUILTIN: LazyLock<Rules> =
    LazyLock::new(|| Rules::new(Library::builtin(patternc_baked::image(), FAMILIES)));

#[cfg(not(live_rules))]
static FAMILIES: &[&Family] = &[
    &patternc_compiled_dialects::FAMILY,
    &patternc_compiled_core::FAMILY,
    &patternc_compiled_memref::FAMILY,
    &patternc_compiled_tensor::FAMILY,
    &patternc_compiled_canonical::FAMILY,
    &patternc_compiled_migrations::FAMILY,
    &patternc_compiled_fir::FAMILY,
    &patternc_compiled_targets::FAMILY,
];

#[cfg(live_rules)]
static FAMILIES: &[&Family] = &[];
