//! Families: the parts of the built-in library that are compiled to Rust, each in a crate of its own.
//!
//! A family declares nothing. It names the ops and terms that its code uses, and gives its functions and decision trees
//! under the keys that the image has for them (see [`patternc_schema::image`]).

use patternc_ir::{Op, Word};
use patternc_schema::image::Key;
use patternc_schema::{FunctionId, OptionDef};

use super::{Machine, Outcome};

pub struct Family {
    pub ops: &'static [&'static str],
    /// Each a name, and whether it is a type's.
    pub terms: &'static [(&'static str, bool)],
    pub strings: &'static [&'static [u8]],
    pub options: &'static [OptionDef],
    /// Sorted.
    pub functions: &'static [(Key, FunctionId)],
    /// Its trees number the candidates of each pass as [`patternc_schema::image::PlanKey`] lists them.
    pub plans: &'static [Key],
    pub call: Call,
    pub select: Select,
}

/// Runs a function of the library.
pub type Call = fn(&mut Machine, FunctionId, &[Word]) -> Outcome;

/// Runs a pass's decision tree on an op, and appends the candidates that it reaches.
pub type Select = fn(&Machine, u32, Op, &mut Vec<u32>);

/// A family's position among all, and its own number for a function or a pass.
#[derive(Clone, Copy)]
pub(crate) struct InFamily {
    pub family: usize,
    pub index: u32,
}

pub(crate) fn find_function(families: &[&Family], keys: &[Key]) -> Option<InFamily> {
    families.iter().enumerate().find_map(|(family, Family { functions, .. })| {
        let position = keys.iter().find_map(|key| functions.binary_search_by_key(key, |entry| entry.0).ok())?;
        Some(InFamily { family, index: functions[position].1 })
    })
}

pub(crate) fn find_plan(families: &[&Family], plan: Key) -> Option<InFamily> {
    families.iter().enumerate().find_map(|(family, Family { plans, .. })| {
        Some(InFamily { family, index: plans.iter().position(|&key| key == plan)? as u32 })
    })
}
