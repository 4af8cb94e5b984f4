//! The builtin types and attributes, and their canonical forms.

use num_bigint::BigInt;
use patternc_schema::{LEAST_INT, Scalar, UNSET_INT};

use super::{AffineOperator, Attr, Context, List, Str, Term, TermKind, Type, Word};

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
            (TermKind::AFFINE_BINARY, &[operator, lhs, rhs]) => {
                let operator = AffineOperator::named(self.text(Str::from_word(operator)));
                let simplified = |operator| self.affine(operator, Attr::from_word(lhs), Attr::from_word(rhs)).into();
                operator.map_or_else(|| self.intern(kind, words), simplified)
            }
            // As in MLIR, a set without constraints has the one that always holds.
            (TermKind::INTEGER_SET, &[_, dims, symbols, constraints, _]) if constraints == List::EMPTY.word() => {
                let zero = self.list(&[self.affine_constant(0).word()]);
                self.intern(kind, &[0, dims, symbols, zero.word(), self.list(&[1]).word()])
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

    /// The low bits of `value`, as a constant of that type holds them.
    #[inline]
    pub fn wrapped(&self, ty: Type, value: i64) -> i64 {
        match self.integer_width(ty).unwrap_or((64, false)) {
            (0, _) => 0,
            (width @ 1..64, true) => value & (u64::MAX >> (64 - width)) as i64,
            (width @ 1..64, false) => value << (64 - width) >> (64 - width),
            _ => value,
        }
    }

    /// The integer attribute of that type with the low bits of `value`.
    #[inline]
    pub fn integer_attr(&self, ty: Type, value: i64) -> Attr {
        let value = self.wrapped(ty, value);
        if value < 0 && (matches!(value, UNSET_INT | LEAST_INT) || matches!(self.integer_width(ty), Some((_, true)))) {
            return self.wide_integer_attr(ty, value.into());
        }
        self.intern(TermKind::INTEGER_ATTR, &[value as Word, ty.word(), 0]).into()
    }

    /// The number in an integer attribute, if it fits.
    #[inline]
    pub fn integer_value(&self, attr: Attr) -> Option<i64> {
        match self.parameters(attr, TermKind::INTEGER_ATTR)? {
            [value, _, 0] => Some(value as i64),
            [_, _, digits] => std::str::from_utf8(self.text(Str::from_word(digits))).ok()?.parse().ok(),
        }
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
            Ok(small) if small != UNSET_INT && small != LEAST_INT => [small as Word, ty.word(), 0],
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
