//! What the engine's caches have in common.

mod id_table;
mod sightings;
mod switches;
mod word_map;

pub use id_table::{IdTable, mixed};
pub use sightings::Sightings;
pub use switches::{Switch, is_eager, set_switches, threshold};
pub use word_map::WordMap;
