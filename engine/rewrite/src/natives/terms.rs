//! Types and attributes.

use patternc_ir::{Attr, List, Str, Term, TermKind, Type, Word};
use patternc_schema::{ParameterKind, UNSET_INT};
use smallvec::SmallVec;

use crate::machine::{Items, Machine, Outcome, Stop, fits};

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
        if parameter.list {
            machine.spend_kept(size_of_val(machine.items(Items(*word))))?;
            *word = if *word == 0 { List::EMPTY.word() } else { machine.freeze(Items(*word)) };
        }
    }
    machine.spend_kept(size_of_val(&*words))?;
    machine.limit_size(machine.context.term(kind, &words))
}

#[inline]
pub fn is_kind(machine: &mut Machine, term: Term, kind: TermKind) -> Outcome<bool> {
    Ok(machine.context.kind(term) == kind)
}

#[inline]
pub fn parameter(machine: &mut Machine, term: Term, position: usize) -> Outcome {
    match machine.context.words(term).get(position) {
        Some(&word) => Ok(word),
        None => Err(machine.fail(|_| "a field is read from a type or attribute that is `?`".to_owned())),
    }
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
    let attribute = context.integer_attr(scalar, number);
    Ok(if scalar == ty { attribute } else { patternc_text::dense_of(context, ty, &[attribute]) })
}

pub fn splat_value(machine: &mut Machine, dense: Attr) -> Outcome<Attr> {
    Ok(patternc_text::dense_splat(machine.context, dense).unwrap_or_default())
}

pub fn integers(machine: &mut Machine, dense: Attr) -> Outcome<Items> {
    let Some(numbers) = patternc_text::dense_integers(machine.context, dense) else {
        return Err(machine.fail(|machine| format!("`{}` does not list integers", machine.context.show(dense))));
    };
    machine.reserve(numbers.len())?;
    Ok(machine.list_of(numbers.into_iter().map(i64::cast_unsigned)))
}

#[inline]
pub fn entry(machine: &mut Machine, dictionary: Attr, name: Str) -> Outcome<Attr> {
    Ok(machine.context.entries(dictionary).find(|entry| entry.0 == name).map_or(Attr::NONE, |entry| entry.1))
}
