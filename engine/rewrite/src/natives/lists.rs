//! Lists and tuples.

use std::ops::Range;

use patternc_ir::{Type, Word};
use patternc_schema::UNSET_INT;
use patternc_schema::program::Comparison;
use rustc_hash::FxHashSet;

use super::numbers::shown;
use crate::machine::{Items, Machine, Outcome};

#[inline]
pub fn list_size(machine: &mut Machine, list: Items) -> Outcome<usize> {
    Ok(machine.items(list).len())
}

#[inline]
pub fn item(machine: &mut Machine, list: Items, index: i64) -> Outcome {
    match machine.items(list).get(index as usize) {
        Some(&item) => Ok(item),
        None => no_item(machine, list, index),
    }
}

#[cold]
#[inline(never)]
fn no_item(machine: &mut Machine, list: Items, index: i64) -> Outcome {
    Err(machine.fail(|machine| format!("a list of {} has no item {}", machine.items(list).len(), shown(index))))
}

/// `owned` is the same list if it may be changed in place.
pub fn with_item(machine: &mut Machine, list: Items, index: i64, new: Word, owned: Word) -> Outcome<Items> {
    item(machine, list, index)?;
    machine.with_item(list, index as usize, new, owned)
}

pub fn range(machine: &mut Machine, from: i64, to: i64) -> Outcome<Items> {
    if from == UNSET_INT || to == UNSET_INT {
        return Err(machine.fail(|_| "a range has an end that is not known (`?`)".to_owned()));
    }
    machine.reserve(to.saturating_sub(from).max(0) as usize)?;
    Ok(machine.list_of((from..to).map(i64::cast_unsigned)))
}

pub fn list_slice(machine: &mut Machine, list: Items, from: i64, to: i64) -> Outcome<Items> {
    let range = bounds(machine, machine.items(list).len(), from, to)?;
    Ok(machine.sublist(list, range))
}

pub fn zip(machine: &mut Machine, first: Items, second: Items) -> Outcome<Items> {
    let mark = machine.gathered().len();
    for i in 0..machine.items(first).len().min(machine.items(second).len()) {
        let pair = machine.list(&[machine.items(first)[i], machine.items(second)[i]])?;
        machine.gathered().push(pair);
    }
    machine.end_gather(mark)
}

#[inline]
pub fn join_lists(machine: &mut Machine, first: Items, second: Items) -> Outcome<Items> {
    machine.join(first, second)
}

/// `depth` counts the levels of lists, and `leaves` is a [`Comparison`].
pub fn equal_lists(machine: &mut Machine, a: Word, b: Word, depth: usize, leaves: usize) -> Outcome<bool> {
    if a == b || depth == 0 {
        return Ok(are_equal(machine, a, b, leaves));
    }
    let (a, b) = (Items(a), Items(b));
    let size = machine.items(a).len();
    if size != machine.items(b).len() {
        return Ok(false);
    }
    machine.spend(size)?;
    for i in 0..size {
        let (a, b) = (machine.items(a)[i], machine.items(b)[i]);
        if a != b && !equal_lists(machine, a, b, depth - 1, leaves)? {
            return Ok(false);
        }
    }
    Ok(true)
}

pub fn position(machine: &mut Machine, list: Items, wanted: Word, leaves: usize) -> Outcome<i64> {
    let position = machine.items(list).iter().position(|&item| are_equal(machine, item, wanted, leaves));
    machine.spend_bytes(position.unwrap_or(machine.items(list).len()) * size_of::<Word>())?;
    Ok(position.map_or(UNSET_INT, |position| position as i64))
}

pub fn first_repeat(machine: &mut Machine, numbers: Items) -> Outcome<i64> {
    machine.spend(machine.items(numbers).len())?;
    let mut seen = FxHashSet::default();
    let position = machine.items(numbers).iter().position(|&number| !seen.insert(number));
    Ok(position.map_or(UNSET_INT, |position| position as i64))
}

#[inline]
pub fn begin_gather(machine: &mut Machine) -> Outcome<usize> {
    Ok(machine.gathered().len())
}

#[inline]
pub fn gather(machine: &mut Machine, item: Word) -> Outcome<()> {
    machine.gathered().push(item);
    Ok(())
}

pub fn end_gather(machine: &mut Machine, mark: usize) -> Outcome<Items> {
    machine.end_gather(mark)
}

pub fn freeze(machine: &mut Machine, list: Items) -> Outcome {
    machine.spend_kept(size_of_val(machine.items(list)))?;
    Ok(machine.freeze(list))
}

pub(super) fn bounds(machine: &mut Machine, size: usize, from: i64, to: i64) -> Outcome<Range<usize>> {
    if 0 <= from && from <= to && to as usize <= size {
        return Ok(from as usize..to as usize);
    }
    Err(machine.fail(|_| format!("there is no slice from {} to {} of {size} items", shown(from), shown(to))))
}

#[inline]
fn are_equal(machine: &Machine, a: Word, b: Word, leaves: usize) -> bool {
    if a == b {
        true
    } else if leaves == Comparison::Type as usize {
        machine.context.same_type(Type::from_word(a), Type::from_word(b))
    } else {
        leaves == Comparison::Id as usize && a as u32 == b as u32
    }
}
