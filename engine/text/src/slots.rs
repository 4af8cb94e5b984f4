//! Between a declared attribute as the generic form writes it, and the word that an op stores for it.

use std::borrow::Cow;

use patternc_ir::{Attr, Context, List, TermKind, Type, Word};
use patternc_schema::{AttributeKind, EnumDef, EnumStorage, Scalar};

use crate::lexer::{Lexer, lossy};
use crate::spell::{spell, write_word_or_string};

/// The word to store, or what is wrong, as in "must be a string, not `1 : i64`". A kind's `test` is not run.
pub fn decode_attribute(context: &Context, kind: &AttributeKind, attr: Attr) -> Result<Word, String> {
    let word = match kind {
        AttributeKind::Attr { .. } => Some(attr.word()),
        AttributeKind::Unit => (context.kind(attr) == TermKind::UNIT_ATTR).then_some(1),
        AttributeKind::Bool => integer(context, attr, Scalar::Integer(1)),
        AttributeKind::Int(scalar) => integer(context, attr, *scalar),
        AttributeKind::Ints(scalar) => match context.parameters(attr, TermKind::DENSE_ARRAY) {
            Some([element, values, _]) if is_scalar(context, Type::from_word(element), *scalar) => Some(values),
            _ => None,
        },
        AttributeKind::String | AttributeKind::SymbolName => match context.parameters(attr, TermKind::STRING_ATTR) {
            Some([value, 0]) => Some(value),
            _ => None,
        },
        AttributeKind::SymbolRef => context.parameters(attr, TermKind::SYMBOL_REF).and_then(|[path]| {
            let path = context.words(List::from_word(path));
            (path.len() == 1).then(|| path[0])
        }),
        AttributeKind::Type { .. } => context.parameters(attr, TermKind::TYPE_ATTR).map(|[ty]| ty),
        AttributeKind::Enum(def) => enum_value(context, def, attr).map(|value| value as Word),
    };
    word.ok_or_else(|| format!("must be {}, not `{}`", describe(kind), lossy(&spell(context, attr.into()))))
}

pub fn encode_attribute(context: &Context, kind: &AttributeKind, word: Word) -> Attr {
    let term = |kind, words: &[Word]| context.intern(kind, words).into();
    let integer = |scalar| context.integer_attr(context.scalar_type(scalar), word as i64);
    match kind {
        AttributeKind::Attr { .. } => Attr::from_word(word),
        AttributeKind::Unit => term(TermKind::UNIT_ATTR, &[]),
        AttributeKind::Bool => integer(Scalar::Integer(1)),
        AttributeKind::Int(scalar) => integer(*scalar),
        AttributeKind::Ints(scalar) => {
            term(TermKind::DENSE_ARRAY, &[context.scalar_type(*scalar).word(), word, List::EMPTY.word()])
        }
        AttributeKind::String | AttributeKind::SymbolName => term(TermKind::STRING_ATTR, &[word, 0]),
        AttributeKind::SymbolRef => term(TermKind::SYMBOL_REF, &[context.list(&[word]).word()]),
        AttributeKind::Type { .. } => term(TermKind::TYPE_ATTR, &[word]),
        AttributeKind::Enum(def) => match def.storage {
            EnumStorage::Integer(scalar) => integer(scalar),
            EnumStorage::Text { before, after } => {
                let mut text = before.as_bytes().to_vec();
                write_cases(def, word as i64, &mut text);
                text.extend_from_slice(after_cases(after).as_bytes());
                // Only a mistaken `storage` is no attribute. As a string, its text still shows in messages.
                context
                    .read_attribute(&text)
                    .unwrap_or_else(|| term(TermKind::STRING_ATTR, &[context.string(&text).word(), 0]))
            }
        },
    }
}

/// Appends the name of a case, or the names of flags with commas or bars between them.
pub fn write_cases(def: &EnumDef, value: i64, out: &mut Vec<u8>) {
    if let Some(name) = def.name_of(value) {
        return write_word_or_string(name.as_bytes(), out);
    }
    let is_barred = matches!(def.storage, EnumStorage::Text { after, .. } if after_cases(after) != after);
    let (mut left, separator) = (value, if is_barred { "|" } else { ", " });
    for &(name, bits) in def.cases.iter().filter(|_| def.flags) {
        if bits & value == bits && bits & left != 0 {
            out.extend_from_slice(if left == value { "" } else { separator }.as_bytes());
            out.extend_from_slice(name.as_bytes());
            left &= !bits;
        }
    }
    if def.flags && value == 0 {
        out.extend_from_slice(b"none");
    }
}

/// A `storage` has `...|...` for flags with bars between them.
pub fn after_cases(after: &str) -> &str {
    after.strip_prefix("|...").unwrap_or(after)
}

fn integer(context: &Context, attr: Attr, scalar: Scalar) -> Option<Word> {
    let [_, ty, _] = context.parameters(attr, TermKind::INTEGER_ATTR)?;
    context.integer_value(attr).filter(|_| is_scalar(context, Type::from_word(ty), scalar)).map(i64::cast_unsigned)
}

pub fn is_scalar(context: &Context, ty: Type, scalar: Scalar) -> bool {
    match scalar {
        Scalar::Integer(width) => context.parameters(ty, TermKind::INTEGER) == Some([width.into(), 0]),
        Scalar::Index => context.kind(ty) == TermKind::INDEX,
    }
}

fn enum_value(context: &Context, def: &EnumDef, attr: Attr) -> Option<i64> {
    let (before, after) = match def.storage {
        EnumStorage::Text { before, after } => (before, after),
        EnumStorage::Integer(scalar) => {
            let value = integer(context, attr, scalar)? as i64;
            let all = def.cases.iter().fold(0, |all, case| all | case.1);
            return (if def.flags { value & !all == 0 } else { def.name_of(value).is_some() }).then_some(value);
        }
    };
    let text = match context.known_text(attr) {
        Some(text) if text.ends_with(b">") => Cow::Borrowed(text),
        _ => Cow::Owned(spell(context, attr.into())),
    };
    let mut lexer = Lexer::new(&text, 0);
    eat_loosely(&mut lexer, before)?;
    let mut value = 0;
    loop {
        let name = lexer.word_or_string("").ok()?;
        value |= def.value_of(&name).or((def.flags && *name == *b"none").then_some(0))?;
        if !def.flags || !(lexer.eat(b',') || lexer.eat(b'|')) {
            break;
        }
    }
    eat_loosely(&mut lexer, after_cases(after))?;
    lexer.at_end().then_some(value)
}

/// Takes a text however it is spaced.
fn eat_loosely(lexer: &mut Lexer, text: &str) -> Option<()> {
    text.bytes().all(|byte| byte == b' ' || lexer.eat_punctuation(&[byte])).then_some(())
}

fn describe(kind: &AttributeKind) -> String {
    let scalar_name = |scalar| match scalar {
        Scalar::Integer(width) => format!("i{width}"),
        Scalar::Index => "index".into(),
    };
    match *kind {
        AttributeKind::Attr { description, .. } => description.into(),
        AttributeKind::Unit => "`unit`".into(),
        AttributeKind::Bool => "`true` or `false`".into(),
        AttributeKind::Int(scalar) => format!("an integer of type `{}`", scalar_name(scalar)),
        AttributeKind::Ints(scalar) => format!("an `array<{}: ...>`", scalar_name(scalar)),
        AttributeKind::String | AttributeKind::SymbolName => "a string".into(),
        AttributeKind::SymbolRef => "a symbol such as `@name`".into(),
        AttributeKind::Type { .. } => "a type".into(),
        AttributeKind::Enum(def) => {
            let which = if def.flags { "any" } else { "one" };
            let list = |show: fn(&(&str, i64)) -> String| def.cases.iter().map(show).collect::<Vec<_>>().join(", ");
            match def.storage {
                EnumStorage::Integer(scalar) => {
                    let cases = list(|(name, value)| format!("{value} ({name})"));
                    format!("an `{}` that holds {which} of {cases}", scalar_name(scalar))
                }
                EnumStorage::Text { before, after } => {
                    format!("`{before}...{after}` with {which} of {}", list(|case| format!("`{}`", case.0)))
                }
            }
        }
    }
}
