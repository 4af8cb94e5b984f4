//! The builtin types and attributes, and their canonical forms. `library/builtin-types.pdl` names their parameters.

use num_bigint::BigInt;
use patternc_schema::{Scalar, UNSET_INT};

use super::{Attr, Context, List, Str, Term, Type, Word};

/// Which type or attribute a term is: a builtin one, or one declared in a rule file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TermKind(pub u32);

macro_rules! builtin_kinds {
    ($($constant:ident $name:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($constant),* }

        impl TermKind {
            $(pub const $constant: Self = Self(Position::$constant as u32);)*
            pub const BUILTIN_NAMES: &[&str] = &[$($name),*];
        }
    };
}

builtin_kinds! {
    UNSET "?"
    STRING "string"
    LIST "list"

    INTEGER "builtin.integer"
    INDEX "builtin.index"
    FLOAT "builtin.float"
    NONE "builtin.none"
    COMPLEX "builtin.complex"
    TUPLE "builtin.tuple"
    FUNCTION "builtin.function"
    VECTOR "builtin.vector"
    TENSOR "builtin.tensor"
    UNRANKED_TENSOR "builtin.unranked_tensor"
    MEMREF "builtin.memref"
    UNRANKED_MEMREF "builtin.unranked_memref"
    OPAQUE_TYPE "builtin.opaque_type"

    UNIT_ATTR "builtin.unit"
    INTEGER_ATTR "builtin.integer_attr"
    FLOAT_ATTR "builtin.float_attr"
    STRING_ATTR "builtin.string"
    TYPE_ATTR "builtin.type"
    ARRAY_ATTR "builtin.array"
    DICTIONARY "builtin.dictionary"
    SYMBOL_REF "builtin.symbol_ref"
    DENSE_ARRAY "builtin.dense_array"
    DENSE "builtin.dense"
    SPARSE "builtin.sparse"
    DENSE_RESOURCE "builtin.dense_resource"
    STRIDED "builtin.strided"
    AFFINE_MAP "builtin.affine_map"
    AFFINE_DIM "builtin.affine_dim"
    AFFINE_SYMBOL "builtin.affine_symbol"
    AFFINE_CONSTANT "builtin.affine_constant"
    AFFINE_BINARY "builtin.affine_binary"
    INTEGER_SET "builtin.integer_set"
    LOCATION "builtin.location"
    DISTINCT "builtin.distinct"
    OPAQUE_ATTR "builtin.opaque_attr"
}

impl Context {
    /// Interns a type or attribute in canonical form, so that equal ones have equal ids.
    pub fn term(&self, kind: TermKind, words: &[Word]) -> Term {
        match (kind, words) {
            (TermKind::MEMREF, &[shape, element, layout, space]) => {
                let layout = if self.is_identity_map(Attr::from_word(layout)) { 0 } else { layout };
                self.intern(kind, &[shape, element, layout, self.memory_space(space)])
            }
            (TermKind::UNRANKED_MEMREF, &[element, space]) => self.intern(kind, &[element, self.memory_space(space)]),
            (TermKind::INTEGER_ATTR, &[value, ty, 0]) => self.integer_attr(Type::from_word(ty), value as i64).into(),
            (TermKind::FLOAT_ATTR, &[literal, ty]) => {
                self.float_attr(Type::from_word(ty), self.text(Str::from_word(literal))).into()
            }
            (TermKind::DICTIONARY, &[names, values]) => {
                let names = self.words(List::from_word(names)).iter().map(|&name| Str::from_word(name));
                let values = self.words(List::from_word(values)).iter().map(|&value| Attr::from_word(value));
                self.dictionary(&mut names.zip(values).collect::<Vec<_>>()).into()
            }
            _ => self.intern(kind, words),
        }
    }

    #[inline]
    pub fn integer_type(&self, width: u32) -> Type {
        self.intern(TermKind::INTEGER, &[width.into(), 0]).into()
    }

    #[inline]
    pub fn scalar_type(&self, scalar: Scalar) -> Type {
        match scalar {
            Scalar::Integer(width) => self.integer_type(width),
            Scalar::Index => self.intern(TermKind::INDEX, &[]).into(),
        }
    }

    /// The width of an integer or index type, and whether its constants are kept without a sign, as `i1`'s are.
    #[inline]
    pub fn integer_width(&self, ty: Type) -> Option<(u64, bool)> {
        match self.parameters(ty, TermKind::INTEGER) {
            Some([width, 0]) => Some((width, width == 1)),
            Some([width, signedness]) => Some((width, self.text(Str::from_word(signedness)) == b"unsigned")),
            None => (self.kind(ty) == TermKind::INDEX).then_some((64, false)),
        }
    }

    /// The integer attribute of that type with the low bits of `value`.
    #[inline]
    pub fn integer_attr(&self, ty: Type, value: i64) -> Attr {
        let (width, unsigned) = self.integer_width(ty).unwrap_or((64, false));
        let wrapped = match width {
            0 => 0,
            1..64 if unsigned => value & (u64::MAX >> (64 - width)) as i64,
            1..64 => value << (64 - width) >> (64 - width),
            _ if value == UNSET_INT || (unsigned && value < 0) => return self.wide_integer_attr(ty, value.into()),
            _ => value,
        };
        self.intern(TermKind::INTEGER_ATTR, &[wrapped as Word, ty.word(), 0]).into()
    }

    /// [`Context::integer_attr`] for a number of any size.
    pub fn wide_integer_attr(&self, ty: Type, value: BigInt) -> Attr {
        let (width, unsigned) = self.integer_width(ty).unwrap_or((64, false));
        let modulus = BigInt::from(1) << width;
        let mut wrapped = value & (&modulus - 1u8);
        if !unsigned && width > 0 && wrapped.bit(width - 1) {
            wrapped -= modulus;
        }
        let words = match i64::try_from(&wrapped) {
            Ok(small) if small != UNSET_INT => [small as Word, ty.word(), 0],
            _ => [UNSET_INT as Word, ty.word(), self.string(wrapped.to_string()).word()],
        };
        self.intern(TermKind::INTEGER_ATTR, &words).into()
    }

    /// Sorts the entries by name. Of two with one name the later wins, and an entry whose value is `?` is dropped.
    pub fn dictionary(&self, entries: &mut Vec<(Str, Attr)>) -> Attr {
        entries.reverse();
        entries.sort_by_key(|entry| self.text(entry.0));
        entries.dedup_by_key(|entry| entry.0);
        entries.retain(|entry| entry.1.is_some());
        let (names, values): (Vec<_>, Vec<_>) = entries.iter().map(|entry| (entry.0.word(), entry.1.word())).unzip();
        self.intern(TermKind::DICTIONARY, &[self.list(&names).word(), self.list(&values).word()]).into()
    }

    /// The entries of a dictionary. Anything else has none.
    #[inline]
    pub fn entries(&self, dictionary: Attr) -> impl Iterator<Item = (Str, Attr)> {
        let [names, values] = self.parameters(dictionary, TermKind::DICTIONARY).unwrap_or_default();
        let pairs = self.words(List::from_word(names)).iter().zip(self.words(List::from_word(values)));
        pairs.map(|(&name, &value)| (Str::from_word(name), Attr::from_word(value)))
    }

    /// As in MLIR, symbols that the map does not use make no difference.
    fn is_identity_map(&self, layout: Attr) -> bool {
        let Some([dims, _, results]) = self.parameters(layout, TermKind::AFFINE_MAP) else { return false };
        let results = self.words(List::from_word(results));
        let is_dim = |(i, &result)| self.parameters(Attr::from_word(result), TermKind::AFFINE_DIM) == Some([i as Word]);
        results.len() as Word == dims && results.iter().enumerate().all(is_dim)
    }

    /// Space 0 is the default one, and is not kept.
    fn memory_space(&self, space: Word) -> Word {
        match self.parameters(Attr::from_word(space), TermKind::INTEGER_ATTR) {
            Some([0, _, _]) => 0,
            _ => space,
        }
    }
}

impl Context {
    /// The float attribute for a decimal or hexadecimal literal. Equal `f32`s and `f64`s get the same short literal.
    pub fn float_attr(&self, ty: Type, literal: &[u8]) -> Attr {
        let literal = self.float_literal(ty, literal);
        self.intern(TermKind::FLOAT_ATTR, &[literal.word(), ty.word()]).into()
    }

    pub fn float_literal(&self, ty: Type, literal: &[u8]) -> Str {
        let text = std::str::from_utf8(literal).unwrap_or_default();
        let [_, width] = self.parameters(ty, TermKind::FLOAT).unwrap_or_default();
        let canonical = match text.strip_prefix("0x") {
            Some(digits) => u128::from_str_radix(digits, 16).ok().map(|bits| float_from_bits(bits, width)),
            None => text.parse().ok().and_then(|value| float_from_value(value, width)),
        };
        self.string(canonical.as_ref().map_or(literal, String::as_bytes))
    }
}

fn float_from_bits(bits: u128, width: u64) -> String {
    let value = match width {
        32 => f32::from_bits(bits as u32).into(),
        64 => f64::from_bits(bits as u64),
        _ => f64::NAN,
    };
    let decimal = if value.is_finite() { float_from_value(value, width) } else { None };
    decimal.unwrap_or_else(|| format!("0x{bits:00$X}", width.div_ceil(4) as usize))
}

/// MLIR reads every decimal literal as a double, and then rounds that to the type.
fn float_from_value(value: f64, width: u64) -> Option<String> {
    let single = value as f32;
    let text = match width {
        32 if !single.is_finite() => return Some(format!("0x{:08X}", single.to_bits())),
        64 if !value.is_finite() => return Some(format!("0x{:016X}", value.to_bits())),
        _ if !value.is_finite() => return None,
        32 => Some(format!("{single:?}"))
            .filter(|short| short.parse::<f64>().is_ok_and(|double| double as f32 == single))
            .unwrap_or_else(|| format!("{:?}", f64::from(single))),
        _ => format!("{value:?}"),
    };
    Some(if text.contains('.') { text } else { text.replace('e', ".0e") })
}
