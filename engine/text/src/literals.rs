//! The builtin attributes as rules see them.
//!
//! Some have the text between their brackets as their first parameter, `literal`. That is not kept: it is spelled for a
//! rule that asks, and read when a rule gives one. So a rule can make no attribute that a reader would refuse.

use num_bigint::BigInt;
use patternc_ir::{AffineOperator, Attr, Context, List, Str, Term, TermKind, Type, Word};
use patternc_schema::UNSET_INT;

use crate::dense::Dense;
use crate::elements::bit_width;
use crate::floats::{float_literal, read_float};
use crate::lexer::lossy;
use crate::reader::{MAX_NESTING, read_literal};
use crate::spell::write_literal;

type Made<T> = Result<T, String>;

/// The `literal` of an attribute whose kind [has one](TermKind::has_literal).
pub fn literal(context: &Context, attr: Attr) -> Str {
    if let Some(float) = context.float_value(attr) {
        return context.string(float_literal(context, float));
    }
    if let Some([text, _]) = context.parameters(attr, TermKind::DENSE)
        && context.kind(Str::from_word(text)) == TermKind::STRING
    {
        return Str::from_word(text);
    }
    let mut text = Vec::new();
    write_literal(context, attr, &mut text);
    context.string(text)
}

/// The constant with the same literal and another type, where that takes no reading.
pub fn retyped(context: &Context, dense: Attr, ty: Type) -> Option<Attr> {
    let suits = Dense::of(context, dense)?.suits(&Dense::new(context, ty)?);
    suits.then(|| context.intern(TermKind::DENSE, &[context.words(dense)[0], ty.word()]).into())
}

/// The type or attribute with these parameters, or what is wrong with them.
#[inline]
pub fn make_term(context: &Context, kind: TermKind, words: &[Word]) -> Made<Term> {
    if kind.is_builtin_attribute() { make_attribute(context, kind, words) } else { Ok(context.term(kind, words)) }
}

/// With a sign or without.
pub fn fits(number: i64, width: u64) -> bool {
    width >= 64 || (width > 0 && -(1i128 << (width - 1)) <= number.into() && i128::from(number) < 1 << width)
}

fn make_attribute(context: &Context, kind: TermKind, words: &[Word]) -> Made<Term> {
    let (text, list) = (|word| context.text(Str::from_word(word)), |word| context.words(List::from_word(word)));
    let read = |literal, ty| {
        read_literal(context, kind, text(literal), Type::from_word(ty)).map_err(|fault| fault.message).map(Term::from)
    };
    match (kind, words) {
        (TermKind::INTEGER_ATTR, &[value, ty, digits]) => {
            let ty = Type::from_word(ty);
            require(context.integer_width(ty).is_some(), || format!("`{}` is no integer type", context.show(ty)))?;
            if digits == 0 {
                return Ok(context.integer_attr(ty, value as i64).into());
            }
            return Ok(context.wide_integer_attr(ty, integer(text(digits))?).into());
        }
        (TermKind::FLOAT_ATTR, &[literal, ty]) => return float(context, text(literal), ty).map(Term::from),
        (TermKind::DENSE | TermKind::SPARSE | TermKind::DENSE_RESOURCE, &[literal, ty]) => return read(literal, ty),
        (TermKind::INTEGER_SET | TermKind::LOCATION, &[literal @ 1..=Word::MAX, ref given @ ..]) => {
            let term = read(literal, 0)?;
            let is_left_out = |word: Word| word == UNSET_INT as Word || word == 0 || word == List::EMPTY.word();
            let own = context.words(term).iter().skip(1);
            let agrees = given.iter().zip(own).all(|(&given, &own)| given == own || is_left_out(given));
            return require(agrees, || "the literal does not agree with the other parameters".into()).map(|()| term);
        }
        (TermKind::DENSE_ARRAY, &[element, values, literals]) => {
            return dense_array(context, Type::from_word(element), list(values), list(literals));
        }
        (TermKind::DICTIONARY, &[names, values]) => {
            require(list(names).len() == list(values).len(), || "it needs as many values as names".into())?;
        }
        (TermKind::SYMBOL_REF, &[path]) => require(!list(path).is_empty(), || "it needs a name".into())?,
        (TermKind::AFFINE_DIM | TermKind::AFFINE_SYMBOL, &[position]) => {
            require(position <= u32::MAX.into(), || format!("{} is not a position", position as i64))?;
        }
        (TermKind::AFFINE_BINARY, &[operator, lhs, rhs]) => {
            let unknown = || format!("`{}` is not an affine operator", lossy(text(operator)));
            AffineOperator::named(text(operator)).ok_or_else(unknown)?;
            [lhs, rhs].into_iter().try_for_each(|side| require_expression(context, Attr::from_word(side)))?;
        }
        (TermKind::AFFINE_MAP, &[dims, symbols, results]) => check_affine(context, dims, symbols, list(results))?,
        (TermKind::INTEGER_SET, &[_, dims, symbols, constraints, equalities]) => {
            check_affine(context, dims, symbols, list(constraints))?;
            let is_even = list(constraints).len() == list(equalities).len();
            require(is_even, || "`equalities` needs an item for each constraint".into())?;
        }
        _ => {}
    }
    Ok(context.term(kind, words))
}

fn require(holds: bool, problem: impl FnOnce() -> String) -> Made<()> {
    if holds { Ok(()) } else { Err(problem()) }
}

fn integer(digits: &[u8]) -> Made<BigInt> {
    let number = (digits.len() <= crate::numbers::MAX_DIGITS).then(|| BigInt::parse_bytes(digits, 10)).flatten();
    number.ok_or_else(|| format!("`{}` is not a decimal integer", lossy(digits)))
}

fn float(context: &Context, literal: &[u8], ty: Word) -> Made<Attr> {
    let ty = Type::from_word(ty);
    let wrong = || format!("`{}` is not a float of type `{}`", lossy(literal), context.show(ty));
    read_float(context, ty, literal).map(|float| context.float_attr(float)).ok_or_else(wrong)
}

fn dense_array(context: &Context, element: Type, values: &[Word], literals: &[Word]) -> Made<Term> {
    let width = bit_width(context, element).filter(|&width| width == 1 || width % 8 == 0);
    let width = width.filter(|_| context.kind(element) != TermKind::INDEX);
    let width = width.ok_or_else(|| format!("an `array` cannot hold `{}`", context.show(element)))?;
    let is_float = context.kind(element) == TermKind::FLOAT;
    let is_in_place = if is_float || width > 64 { values.is_empty() } else { literals.is_empty() };
    require(is_in_place, || "integers of up to 64 bits go in `values`, and other numbers in `literals`".into())?;
    let value = |&word: &Word| {
        require(fits(word as i64, width), || format!("{} does not fit `{}`", word as i64, context.show(element)))?;
        Ok(context.wrapped(element, word as i64) as Word)
    };
    let canonical = |&word: &Word| {
        let text = context.text(Str::from_word(word));
        if is_float {
            return Ok(literal(context, float(context, text, element.word())?).word());
        }
        let mut digits = Vec::new();
        crate::spell::write_untyped(context, context.wide_integer_attr(element, integer(text)?), &mut digits);
        Ok(context.string(digits).word())
    };
    let values = context.list(&values.iter().map(value).collect::<Made<Vec<_>>>()?);
    let literals = context.list(&literals.iter().map(canonical).collect::<Made<Vec<_>>>()?);
    Ok(context.intern(TermKind::DENSE_ARRAY, &[element.word(), values.word(), literals.word()]))
}

fn require_expression(context: &Context, attr: Attr) -> Made<()> {
    require(context.is_affine_expression(attr), || format!("`{}` is not an affine expression", context.show(attr)))
}

fn check_affine(context: &Context, dims: Word, symbols: Word, expressions: &[Word]) -> Made<()> {
    /// Says whether it has a dimension.
    fn check(context: &Context, counts: [Word; 2], expression: Attr, depth: u32) -> Made<bool> {
        require(depth <= MAX_NESTING, || format!("an affine expression is nested more than {MAX_NESTING} deep"))?;
        require_expression(context, expression)?;
        let Some((operator, lhs, rhs)) = context.affine_parts(expression) else {
            let (kind, position) = (context.kind(expression), context.words(expression)[0]);
            let is_dim = kind == TermKind::AFFINE_DIM;
            let is_known = kind == TermKind::AFFINE_CONSTANT || position < counts[usize::from(!is_dim)];
            let unknown = || format!("`{}` is not among its dimensions and symbols", context.show(expression));
            return require(is_known, unknown).map(|()| is_dim);
        };
        let (left, right) = (check(context, counts, lhs, depth + 1)?, check(context, counts, rhs, depth + 1)?);
        let is_affine = !right || operator == AffineOperator::Add || (operator == AffineOperator::Multiply && !left);
        require(is_affine, || format!("`{}` is not affine", context.show(expression))).map(|()| left || right)
    }
    const MAX_NAMES: Word = 1 << 20;
    let range = || format!("it needs `dims` and `symbols` between 0 and {MAX_NAMES}");
    require(dims.max(symbols) <= MAX_NAMES, range)?;
    expressions.iter().try_for_each(|&word| check(context, [dims, symbols], Attr::from_word(word), 0).map(drop))
}
