//! What the engine's caches have in common.

mod id_table;
mod switches;
mod word_map;

pub use id_table::{IdTable, mixed};
pub use switches::{Switch, set_switches, threshold};
pub use word_map::WordMap;
