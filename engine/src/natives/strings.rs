//! Strings of bytes.

use patternc_dsl::schema::UNSET_INT;

use super::lists::bounds;
use super::numbers::shown;
use crate::ir::{Str, Term};
use crate::machine::{Items, Machine, Outcome};

/// Doubling a string in a loop must not fill the memory.
const MAX_STRING: usize = 1 << 30;

pub fn string_size(machine: &mut Machine, text: Str) -> Outcome<usize> {
    Ok(known(machine, text)?.len())
}

pub fn string_slice(machine: &mut Machine, text: Str, from: i64, to: i64) -> Outcome<Str> {
    let text = known(machine, text)?;
    Ok(machine.context.string(&text[bounds(machine, text.len(), from, to)?]))
}

pub fn find(machine: &mut Machine, text: Str, part: Str) -> Outcome<i64> {
    Ok(memchr::memmem::find(known(machine, text)?, known(machine, part)?).map_or(UNSET_INT, |position| position as i64))
}

pub fn bytes(machine: &mut Machine, text: Str) -> Outcome<Items> {
    let text = known(machine, text)?;
    machine.reserve(text.len())?;
    Ok(machine.list_of(text.iter().map(|&byte| byte.into())))
}

pub fn parse_int(machine: &mut Machine, text: Str) -> Outcome<i64> {
    Ok(std::str::from_utf8(machine.context.text(text)).ok().and_then(|text| text.parse().ok()).unwrap_or(UNSET_INT))
}

pub fn join_strings(machine: &mut Machine, first: Str, second: Str) -> Outcome<Str> {
    let parts = [first, second].map(|part| machine.context.text(part));
    if parts[0].len() + parts[1].len() > MAX_STRING {
        return Err(machine.fail(|_| format!("a string grew past {MAX_STRING} bytes")));
    }
    Ok(machine.context.string(parts.concat()))
}

pub fn show_int(machine: &mut Machine, number: i64) -> Outcome<Str> {
    Ok(machine.context.string(shown(number)))
}

pub fn show_term(machine: &mut Machine, term: Term) -> Outcome<Str> {
    Ok(machine.context.string(machine.context.text(term)))
}

pub fn show_list(machine: &mut Machine, texts: Items) -> Outcome<Str> {
    let texts: Vec<&[u8]> =
        machine.items(texts).iter().map(|&text| machine.context.text(Str::from_word(text))).collect();
    Ok(machine.context.string([b"[", &texts.join(&b", "[..])[..], b"]"].concat()))
}

fn known<'c>(machine: &mut Machine<'c>, text: Str) -> Outcome<&'c [u8]> {
    if text.is_none() { Err(machine.fail(|_| "a string is `?`".to_owned())) } else { Ok(machine.context.text(text)) }
}
