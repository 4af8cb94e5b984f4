//! Affine expressions, which are simplified as they are made.
//!
//! The steps are those that MLIR takes, so that two maps are one here if they are one there. Each of them holds for all
//! integers: `floordiv` rounds down, and `mod` by a positive number is never negative.

use crate::{Attr, Context, Str, TermKind, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AffineOperator {
    Add,
    Multiply,
    Modulo,
    FloorDivide,
    CeilDivide,
}

use AffineOperator::{Add, CeilDivide, FloorDivide, Modulo, Multiply};

impl AffineOperator {
    const ALL: [Self; 5] = [Add, Multiply, Modulo, FloorDivide, CeilDivide];

    pub fn name(self) -> &'static str {
        ["+", "*", "mod", "floordiv", "ceildiv"][self as usize]
    }

    pub fn named(name: &[u8]) -> Option<Self> {
        Self::ALL.into_iter().find(|operator| operator.name().as_bytes() == name)
    }

    /// The least integer is left unfolded, because it has no literal.
    fn fold(self, left: i64, right: i64) -> Option<i64> {
        let inexact = || left.checked_rem(right).map(|rest| (rest != 0, (rest < 0) != (right < 0)));
        let value = match self {
            Add => left.checked_add(right)?,
            Multiply => left.checked_mul(right)?,
            Modulo => (right > 0).then(|| left.rem_euclid(right))?,
            FloorDivide => left.checked_div(right)? - i64::from(inexact()? == (true, true)),
            CeilDivide => left.checked_div(right)? + i64::from(inexact()? == (true, false)),
        };
        Some(value).filter(|&value| value != i64::MIN)
    }
}

impl Context {
    pub fn affine_constant(&self, value: i64) -> Attr {
        self.intern(TermKind::AFFINE_CONSTANT, &[value as Word]).into()
    }

    pub fn affine(&self, operator: AffineOperator, lhs: Attr, rhs: Attr) -> Attr {
        let simpler = match (operator, self.constant_in(lhs), self.constant_in(rhs)) {
            (_, Some(left), Some(right)) => operator.fold(left, right).map(|value| self.affine_constant(value)),
            (Add | Multiply, left, None) if left.is_some() || self.goes_after(lhs, rhs) => {
                Some(self.affine(operator, rhs, lhs))
            }
            (Add, ..) => self.simpler_sum(lhs, rhs),
            (Multiply, ..) => self.simpler_product(lhs, rhs),
            (FloorDivide | CeilDivide, _, Some(divisor)) if divisor != 0 => {
                self.simpler_quotient(operator, lhs, divisor)
            }
            (Modulo, _, Some(modulus @ 1..)) => self.simpler_remainder(lhs, modulus),
            _ => None,
        };
        simpler.unwrap_or_else(|| {
            self.intern(TermKind::AFFINE_BINARY, &[self.string(operator.name()).word(), lhs.word(), rhs.word()]).into()
        })
    }

    pub fn affine_parts(&self, expression: Attr) -> Option<(AffineOperator, Attr, Attr)> {
        let [operator, lhs, rhs] = self.parameters(expression, TermKind::AFFINE_BINARY)?;
        Some((AffineOperator::named(self.text(Str::from_word(operator)))?, Attr::from_word(lhs), Attr::from_word(rhs)))
    }

    pub fn is_affine_expression(&self, attr: Attr) -> bool {
        matches!(
            self.kind(attr),
            TermKind::AFFINE_DIM | TermKind::AFFINE_SYMBOL | TermKind::AFFINE_CONSTANT | TermKind::AFFINE_BINARY
        )
    }

    pub fn has_dims(&self, expression: Attr) -> bool {
        match self.affine_parts(expression) {
            Some((_, lhs, rhs)) => self.has_dims(rhs) || self.has_dims(lhs),
            None => self.kind(expression) == TermKind::AFFINE_DIM,
        }
    }

    pub fn affine_depth(&self, expression: Attr) -> u32 {
        self.affine_parts(expression).map_or(0, |(_, lhs, rhs)| 1 + self.affine_depth(lhs).max(self.affine_depth(rhs)))
    }

    /// Dimensions come before symbols, and two plain ones of a sort go by their positions.
    fn goes_after(&self, lhs: Attr, rhs: Attr) -> bool {
        match (self.kind(lhs), self.words(lhs), self.words(rhs)) {
            (TermKind::AFFINE_DIM | TermKind::AFFINE_SYMBOL, [ours], [theirs]) if self.kind(lhs) == self.kind(rhs) => {
                ours > theirs
            }
            _ => self.has_dims(rhs) && !self.has_dims(lhs),
        }
    }

    fn simpler_sum(&self, lhs: Attr, rhs: Attr) -> Option<Attr> {
        let (constant, inner) = (self.constant_in(rhs), self.with_constant(Add, lhs));
        if constant == Some(0) {
            return Some(lhs);
        }
        if let Some(((rest, first), second)) = inner.zip(constant) {
            return Some(self.by_constant(Add, rest, Add.fold(first, second)?));
        }
        // `x * 2 + x` is `x * 3`.
        let [(left, first), (right, second)] =
            [lhs, rhs].map(|term| self.with_constant(Multiply, term).unwrap_or((term, 1)));
        if left == right {
            return Some(self.by_constant(Multiply, left, Add.fold(first, second)?));
        }
        // `(x + 2) + y` is `(x + y) + 2`.
        if let Some((rest, constant)) = inner {
            return Some(self.by_constant(Add, self.affine(Add, rest, rhs), constant));
        }
        // `x - (x floordiv q) * q` is `x mod q`.
        let (quotient, divisor) = match self.affine_parts(right)? {
            (Multiply, quotient, divisor) if second == -1 => (quotient, divisor),
            _ => (right, self.affine_constant(second.checked_neg().filter(|&divisor| divisor > 0)?)),
        };
        match (self.affine_parts(quotient)?, self.affine_parts(lhs)) {
            (parts, _) if parts == (FloorDivide, lhs, divisor) => Some(self.affine(Modulo, lhs, divisor)),
            // The `x` may be the last term of a sum.
            ((FloorDivide, ..), Some((Add, rest, last))) => Some(self.affine(Add, rest, self.simpler_sum(last, rhs)?)),
            _ => None,
        }
    }

    fn simpler_product(&self, lhs: Attr, rhs: Attr) -> Option<Attr> {
        match (self.with_constant(Multiply, lhs), self.constant_in(rhs)) {
            (_, Some(1)) => Some(lhs),
            (_, Some(0)) => Some(rhs),
            (Some((rest, first)), Some(second)) => {
                Some(self.by_constant(Multiply, rest, Multiply.fold(first, second)?))
            }
            (Some((rest, factor)), None) => Some(self.by_constant(Multiply, self.affine(Multiply, rest, rhs), factor)),
            (None, _) => None,
        }
    }

    fn simpler_quotient(&self, operator: AffineOperator, lhs: Attr, divisor: i64) -> Option<Attr> {
        if divisor == 1 {
            return Some(lhs);
        }
        if let Some((rest, factor)) = self.with_constant(Multiply, lhs) {
            return (factor % divisor == 0).then(|| self.by_constant(Multiply, rest, factor / divisor));
        }
        // A term that divides exactly leaves the rounding to the other.
        let (Add, left, right) = self.affine_parts(lhs).filter(|_| operator == FloorDivide)? else { return None };
        [left, right].iter().any(|&term| self.known_factor(term) % divisor == 0).then(|| {
            let [left, right] = [left, right].map(|term| self.by_constant(FloorDivide, term, divisor));
            self.affine(Add, left, right)
        })
    }

    fn simpler_remainder(&self, lhs: Attr, modulus: i64) -> Option<Attr> {
        let is_multiple = |term| self.known_factor(term) % modulus == 0;
        if is_multiple(lhs) {
            return Some(self.affine_constant(0));
        }
        let rest = match self.affine_parts(lhs)? {
            (Add, multiple, rest) | (Add, rest, multiple) if is_multiple(multiple) => rest,
            (Modulo, rest, outer) if self.constant_in(outer).is_some_and(|outer| outer > 0 && outer % modulus == 0) => {
                rest
            }
            _ => return None,
        };
        Some(self.by_constant(Modulo, rest, modulus))
    }

    /// A number, not negative, that every value of the expression is a multiple of.
    fn known_factor(&self, expression: Attr) -> i64 {
        let Some((operator, lhs, rhs)) = self.affine_parts(expression) else {
            return self.constant_in(expression).and_then(i64::checked_abs).unwrap_or(1);
        };
        let (mut left, mut right) = (self.known_factor(lhs), self.known_factor(rhs));
        match operator {
            Multiply => left.checked_mul(right).unwrap_or(left),
            FloorDivide | CeilDivide if self.constant_in(rhs).is_some() && right != 0 && left % right == 0 => {
                left / right
            }
            FloorDivide | CeilDivide => 1,
            Add | Modulo => {
                while right != 0 {
                    (left, right) = (right, left % right);
                }
                left
            }
        }
    }

    fn constant_in(&self, expression: Attr) -> Option<i64> {
        self.parameters(expression, TermKind::AFFINE_CONSTANT).map(|[value]| value as i64)
    }

    /// The two sides of an expression with this operator, if the right one is a constant.
    fn with_constant(&self, operator: AffineOperator, expression: Attr) -> Option<(Attr, i64)> {
        let (_, lhs, rhs) = self.affine_parts(expression).filter(|parts| parts.0 == operator)?;
        Some((lhs, self.constant_in(rhs)?))
    }

    fn by_constant(&self, operator: AffineOperator, lhs: Attr, constant: i64) -> Attr {
        self.affine(operator, lhs, self.affine_constant(constant))
    }
}
