//! Maps. One that is `?` reads as empty.

use patternc_ir::Word;

use crate::machine::{Items, Machine, Outcome};

/// What an entry takes, with its place in the hash table.
const ENTRY_BYTES: usize = 48;

pub fn new_map(machine: &mut Machine) -> Outcome {
    machine.spend_kept(0)?;
    Ok(machine.evaluator.maps.add())
}

#[inline]
pub fn map_get(machine: &mut Machine, map: Word, key: Word, unset: Word) -> Outcome {
    Ok(machine.evaluator.maps.get(map).and_then(|map| map.get(key)).unwrap_or(unset))
}

pub fn map_set(machine: &mut Machine, map: Word, key: Word, value: Word) -> Outcome<()> {
    match machine.evaluator.maps.get(map) {
        Some(map) => map.set(key, value),
        None => return Err(machine.fail(|_| "an entry is added to a map that is `?`".to_owned())),
    }
    machine.spend_bytes(ENTRY_BYTES)
}

#[inline]
pub fn map_has(machine: &mut Machine, map: Word, key: Word) -> Outcome<bool> {
    Ok(machine.evaluator.maps.get(map).and_then(|map| map.get(key)).is_some())
}

pub fn map_remove(machine: &mut Machine, map: Word, key: Word) -> Outcome<()> {
    machine.evaluator.maps.get(map).into_iter().for_each(|map| map.remove(key));
    Ok(())
}

pub fn map_size(machine: &mut Machine, map: Word) -> Outcome<usize> {
    Ok(machine.evaluator.maps.get(map).map_or(0, |map| map.size()))
}

pub fn map_keys(machine: &mut Machine, map: Word) -> Outcome<Items> {
    listed(machine, map, |entry| entry.0)
}

pub fn map_values(machine: &mut Machine, map: Word) -> Outcome<Items> {
    listed(machine, map, |entry| entry.1)
}

fn listed(machine: &mut Machine, map: Word, part: fn((Word, Word)) -> Word) -> Outcome<Items> {
    let words: Vec<Word> =
        machine.evaluator.maps.get(map).map(|map| map.entries().map(part).collect()).unwrap_or_default();
    machine.reserve(words.len())?;
    Ok(machine.list_of(words.into_iter()))
}
