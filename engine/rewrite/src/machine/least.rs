//! The least 64-bit integer, which a rule holds as [`LEAST_INT`] because its own bits mean `?`.

use patternc_ir::Word;
use patternc_schema::{LEAST_INT, UNSET_INT};

use super::{Items, Machine};
use crate::evaluator::is_scratch;

/// How a rule holds a number. `None` for the one that has given up its bits.
#[inline]
pub fn held(number: i64) -> Option<i64> {
    match number {
        UNSET_INT => Some(LEAST_INT),
        LEAST_INT => None,
        _ => Some(number),
    }
}

/// The inverse of [`held`].
#[inline]
pub fn plain_number(held: i64) -> i64 {
    if held == LEAST_INT { i64::MIN } else { held }
}

impl Machine<'_> {
    /// [`Machine::freeze`] for numbers that go into the IR. An interned list has come from there.
    #[inline]
    pub fn freeze_numbers(&self, list: Items) -> Word {
        if !is_scratch(list.0) || !self.items(list).contains(&(LEAST_INT as Word)) {
            return self.freeze(list);
        }
        let numbers: Vec<Word> = self.items(list).iter().map(|&number| plain_number(number as i64) as Word).collect();
        self.context.list(&numbers).word()
    }
}
