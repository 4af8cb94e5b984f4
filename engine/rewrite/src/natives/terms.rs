//! Types and attributes.

use patternc_ir::{Attr, List, Str, Term, TermKind, Type, Word};
use patternc_schema::{LEAST_INT, ParameterKind, UNSET_INT};
use patternc_text::{self as text, fits};
use smallvec::SmallVec;

use crate::machine::{Items, Machine, Outcome, Stop, plain_number};

pub fn term(machine: &mut Machine, kind: TermKind, parameters: Items) -> Outcome<Term> {
    let def = machine.registry.term(kind).ok_or(Stop)?.def;
    let mut words: SmallVec<[Word; 6]> = machine.items(parameters).into();
    for (word, parameter) in words.iter_mut().zip(def.parameters) {
        let is_id = !matches!(parameter.kind, ParameterKind::Int | ParameterKind::Bool);
        let is_unset = match parameter.list {
            // `?` in a dictionary takes an entry out.
            true => is_id && kind != TermKind::DICTIONARY && machine.items(Items(*word)).contains(&0),
            false => parameter.default.is_none() && *word == if is_id { 0 } else { UNSET_INT as Word },
        };
        if is_unset && !(kind == TermKind::INTEGER_ATTR && machine.items(parameters)[2] != 0) {
            return Err(machine.fail(|_| format!("`{}` is given `?` for its `{}`", def.name, parameter.name)));
        }
        // Its bits would mean `?`, in all but the attributes that hold any number.
        let numbers = if parameter.list { machine.items(Items(*word)) } else { std::slice::from_ref(word) };
        let has_least = !is_id && numbers.contains(&(LEAST_INT as Word));
        if has_least && !matches!(kind, TermKind::INTEGER_ATTR | TermKind::DENSE_ARRAY) {
            return Err(
                machine.fail(|_| format!("`{}` cannot have the least integer as its `{}`", def.name, parameter.name))
            );
        }
        if parameter.list {
            machine.spend_kept(size_of_val(machine.items(Items(*word))))?;
            *word = match *word {
                0 => List::EMPTY.word(),
                list if is_id => machine.freeze(Items(list)),
                list => machine.freeze_numbers(Items(list)),
            };
        } else if has_least {
            *word = i64::MIN as Word;
        }
    }
    machine.spend_kept(size_of_val(&*words))?;
    if kind.has_literal() {
        // Most rules that ask for a constant's literal give it straight back, with another type.
        let (source, literal) = machine.caches.last_literal;
        let is_same = kind == TermKind::DENSE && words[0] == literal.word();
        if let Some(dense) =
            is_same.then(|| text::retyped(machine.context, source, Type::from_word(words[1]))).flatten()
        {
            return Ok(dense.into());
        }
        machine.spend_bytes(machine.context.text(Str::from_word(words[0])).len())?;
    }
    match text::make_term(machine.context, kind, &words) {
        Ok(term) => machine.limit_size(term),
        Err(problem) => Err(machine.fail(|_| format!("cannot make a `{}`: {problem}", def.name))),
    }
}

#[inline]
pub fn is_kind(machine: &mut Machine, term: Term, kind: TermKind) -> Outcome<bool> {
    Ok(machine.context.kind(term) == kind)
}

#[inline]
pub fn parameter(machine: &mut Machine, term: Term, position: usize) -> Outcome {
    match machine.context.words(term).get(position) {
        Some(&word) if word != UNSET_INT as Word && (position > 0 || !machine.context.kind(term).has_literal()) => {
            Ok(word)
        }
        _ => rarer_parameter(machine, term, position),
    }
}

#[inline(never)]
fn rarer_parameter(machine: &mut Machine, term: Term, position: usize) -> Outcome {
    if position == 0 && machine.context.kind(term).has_literal() {
        return literal(machine, term.into());
    }
    match machine.context.words(term).get(position) {
        // An attribute keeps the least integer in its digits, as it does the numbers that no `int` holds.
        Some(&word) if word == UNSET_INT as Word && machine.context.integer_value(term.into()) == Some(i64::MIN) => {
            Ok(LEAST_INT as Word)
        }
        Some(&word) => Ok(word),
        None => Err(machine.fail(|_| "a field is read from a type or attribute that is `?`".to_owned())),
    }
}

#[inline(never)]
fn literal(machine: &mut Machine, attribute: Attr) -> Outcome {
    if machine.caches.last_literal.0 != attribute {
        machine.caches.last_literal = (attribute, text::literal(machine.context, attribute));
    }
    Ok(machine.caches.last_literal.1.word())
}

#[inline]
pub fn same_type(machine: &mut Machine, a: Type, b: Type) -> Outcome<bool> {
    Ok(machine.context.same_type(a, b))
}

pub fn splat(machine: &mut Machine, number: i64, ty: Type) -> Outcome<Attr> {
    let (context, scalar) = (machine.context, machine.scalar_of(ty));
    let is_static =
        scalar == ty || !context.words(List::from_word(context.words(ty)[0])).contains(&(UNSET_INT as Word));
    if number == UNSET_INT || !is_static || !context.integer_width(scalar).is_some_and(|(width, _)| fits(number, width))
    {
        return Err(machine
            .fail(|_| format!("{} is no constant of type `{}`", super::numbers::shown(number), context.show(ty))));
    }
    machine.spend_kept(0)?;
    let attribute = context.integer_attr(scalar, plain_number(number));
    Ok(if scalar == ty { attribute } else { text::dense_of(context, ty, &[attribute]) })
}

pub fn entry(machine: &mut Machine, dictionary: Attr, name: Str) -> Outcome<Attr> {
    if dictionary == Attr::EMPTY_DICTIONARY {
        return Ok(Attr::NONE);
    }
    Ok(machine.context.entries(dictionary).find(|entry| entry.0 == name).map_or(Attr::NONE, |entry| entry.1))
}
