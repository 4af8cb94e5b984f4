//! Lists of numbers, in and out of dense attributes.

use patternc_ir::{Attr, Context, List, TermKind, Type, Word};
use patternc_schema::UNSET_INT;
use patternc_text::{self as text, Dense, MAX_LISTED, fits};

use super::numbers::shown;
use crate::machine::{Items, Machine, Outcome, held, plain_number};

pub fn splat_value(machine: &mut Machine, dense: Attr) -> Outcome<Attr> {
    Ok(text::dense_splat(machine.context, dense).unwrap_or_default())
}

pub fn integers(machine: &mut Machine, dense: Attr) -> Outcome<Items> {
    let numbers = text::dense_integers(machine.context, dense);
    let Some(numbers) = numbers.and_then(|numbers| numbers.into_iter().map(held).collect::<Option<Vec<_>>>()) else {
        return Err(machine.fail(|machine| format!("`{}` does not list integers", machine.context.show(dense))));
    };
    machine.reserve(numbers.len())?;
    Ok(machine.list_of(numbers.into_iter().map(i64::cast_unsigned)))
}

pub fn elements(machine: &mut Machine, attribute: Attr) -> Outcome<Items> {
    let context = machine.context;
    let elements = match (context.kind(attribute), context.words(attribute)) {
        (TermKind::ARRAY_ATTR, &[elements]) => return Ok(Items(elements)),
        (TermKind::DENSE_ARRAY, &[element, values, literals]) => array_elements(context, element, values, literals),
        _ => text::dense_elements(context, attribute, MAX_LISTED),
    };
    let Some(elements) = elements else {
        return Err(machine.fail(|_| format!("the elements of `{}` cannot be listed", context.show(attribute))));
    };
    machine.reserve(elements.len())?;
    Ok(machine.list_of(elements.into_iter().map(Attr::word)))
}

pub fn dense_of_integers(machine: &mut Machine, numbers: Items, ty: Type) -> Outcome<Attr> {
    let (context, dense) = (machine.context, shaped(machine, numbers, ty)?);
    let (scalar, format) = (dense.scalar, context.float_format(dense.scalar));
    let word = |held: Word| {
        let number = Some(held as i64).filter(|&held| held != UNSET_INT).map(plain_number)?;
        let width = dense.width?;
        let Some(format) = format else {
            let word = if width > 64 {
                context.integer_attr(scalar, number).word()
            } else {
                context.wrapped(scalar, number) as Word
            };
            return fits(number, width).then_some(word);
        };
        let is_exact = |&bits: &u128| {
            format.value(bits).is_some_and(|value| value as i128 == number.into() && value.fract() == 0.0)
        };
        let bits = format.round(number as f64).filter(is_exact)?;
        Some(if width > 64 { context.float_of_bits(scalar, bits).word() } else { bits as Word })
    };
    match machine.items(numbers).iter().map(|&number| word(number).ok_or(number)).collect::<Result<Vec<_>, _>>() {
        Ok(words) => Ok(dense.of_words(&words)),
        Err(number) => {
            Err(machine.fail(|_| format!("{} is not a value of `{}`", shown(number as i64), context.show(scalar))))
        }
    }
}

pub fn dense_of_elements(machine: &mut Machine, elements: Items, ty: Type) -> Outcome<Attr> {
    let (context, dense) = (machine.context, shaped(machine, elements, ty)?);
    let elements: Vec<Attr> = machine.items(elements).iter().map(|&element| Attr::from_word(element)).collect();
    let is_element = |element: Attr| match (context.kind(element), context.words(element)) {
        (TermKind::INTEGER_ATTR | TermKind::FLOAT_ATTR, &[_, own, ..]) => own == dense.scalar.word(),
        (TermKind::STRING_ATTR, &[_, 0]) => dense.width.is_none(),
        _ => false,
    };
    match elements.iter().find(|&&element| !is_element(element)) {
        None => Ok(dense.of_attributes(&elements)),
        Some(&other) => {
            Err(machine.fail(|_| format!("`{}` is not an element of `{}`", context.show(other), context.show(ty))))
        }
    }
}

/// Checks that there is an item for each element of the type, or one for all.
fn shaped<'c>(machine: &mut Machine<'c>, items: Items, ty: Type) -> Outcome<Dense<'c>> {
    let (context, given) = (machine.context, machine.items(items).len());
    let is_static =
        text::shape_and_element(context, ty).is_some_and(|(shape, _)| !shape.contains(&(UNSET_INT as Word)));
    let Some(dense) = Dense::new(context, ty).filter(|_| is_static) else {
        return Err(machine.fail(|_| format!("elements need a type with a static shape, not `{}`", context.show(ty))));
    };
    let needed = dense.count.saturating_mul(dense.parts as u64);
    if given != dense.parts && given as u64 != needed {
        return Err(machine.fail(|_| format!("`{}` needs {needed} numbers, not {given}", context.show(ty))));
    }
    machine.spend_kept(given * size_of::<Word>())?;
    Ok(dense)
}

fn array_elements(context: &Context, element: Word, values: Word, literals: Word) -> Option<Vec<Attr>> {
    let (ty, list) = (Type::from_word(element), |list| context.words(List::from_word(list)).iter());
    let of_literal = |&literal: &Word| match context.kind(ty) {
        TermKind::FLOAT => text::make_term(context, TermKind::FLOAT_ATTR, &[literal, element]).ok(),
        _ => text::make_term(context, TermKind::INTEGER_ATTR, &[0, element, literal]).ok(),
    };
    let values = list(values).map(|&value| Some(context.integer_attr(ty, value as i64)));
    values.chain(list(literals).map(|literal| of_literal(literal).map(Attr::from))).collect()
}
