//! Strings of bytes.

use patternc_ir::{Str, Term};
use patternc_schema::{LEAST_INT, UNSET_INT};

use super::lists::bounds;
use super::numbers::shown;
use crate::machine::{Items, Machine, Outcome};

pub fn string_size(machine: &mut Machine, text: Str) -> Outcome<usize> {
    Ok(settled(machine, text)?.len())
}

pub fn string_slice(machine: &mut Machine, text: Str, from: i64, to: i64) -> Outcome<Str> {
    let text = settled(machine, text)?;
    let range = bounds(machine, text.len(), from, to)?;
    machine.new_string(&[&text[range]])
}

pub fn find(machine: &mut Machine, text: Str, part: Str) -> Outcome<i64> {
    let text = known(machine, text)?;
    let position = memchr::memmem::find(text, known(machine, part)?);
    machine.spend_bytes(position.unwrap_or(text.len()))?;
    Ok(position.map_or(UNSET_INT, |position| position as i64))
}

pub fn bytes(machine: &mut Machine, text: Str) -> Outcome<Items> {
    let text = settled(machine, text)?;
    machine.reserve(text.len())?;
    Ok(machine.list_of(text.iter().map(|&byte| byte.into())))
}

pub fn parse_int(machine: &mut Machine, text: Str) -> Outcome<i64> {
    machine.spend_bytes(machine.context.text(text).len())?;
    Ok(std::str::from_utf8(machine.context.text(text))
        .ok()
        .and_then(|text| text.parse().ok())
        .filter(|&number| number != LEAST_INT)
        .unwrap_or(UNSET_INT))
}

pub fn alias_text(machine: &mut Machine, name: Str) -> Outcome<Str> {
    let name = known(machine, name)?;
    Ok(machine.context.aliases.get(name).map_or(Str::NONE, |alias| alias.definition))
}

pub fn join_strings(machine: &mut Machine, first: Str, second: Str) -> Outcome<Str> {
    let parts = [first, second].map(|part| machine.context.text(part));
    machine.new_string(&parts)
}

pub fn show_int(machine: &mut Machine, number: i64) -> Outcome<Str> {
    machine.new_string(&[shown(number).as_bytes()])
}

pub fn show_term(machine: &mut Machine, term: Term) -> Outcome<Str> {
    machine.new_string(&[machine.context.text(term)])
}

pub fn show_list(machine: &mut Machine, texts: Items) -> Outcome<Str> {
    let texts = machine.items(texts).iter().flat_map(|&text| [b", ", machine.context.text(Str::from_word(text))]);
    let parts: Vec<&[u8]> = [&b"["[..]].into_iter().chain(texts.skip(1)).chain([&b"]"[..]]).collect();
    machine.new_string(&parts)
}

fn known<'c>(machine: &mut Machine<'c>, text: Str) -> Outcome<&'c [u8]> {
    if text.is_none() { Err(machine.fail(|_| "a string is `?`".to_owned())) } else { Ok(machine.context.text(text)) }
}

fn settled<'c>(machine: &mut Machine<'c>, text: Str) -> Outcome<&'c [u8]> {
    if machine.ir.has_fresh_name(text) {
        return Err(
            machine.fail(|_| "a fresh name is only chosen when the pass ends, so it has no bytes yet".to_owned())
        );
    }
    known(machine, text)
}
