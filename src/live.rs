//! For work on patternc itself: with `--cfg live_rules`, the built-in rules are loaded at each start, which saves the
//! minutes of compiling them.

use std::sync::LazyLock;

use crate::Rules;

pub(crate) static BUILTIN: LazyLock<Rules> = LazyLock::new(crate::builtin::load);
