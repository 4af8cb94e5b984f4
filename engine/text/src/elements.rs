//! Shaped types, and the elements that literals list.

use patternc_ir::fault::Fault;
use patternc_ir::{Context, List, Loc, TermKind, Type, Word};

use crate::Result;
use crate::lexer::Lexer;
use crate::numbers::Number;

/// One element of a literal, or one half of a complex one.
#[derive(Clone, Copy)]
pub enum ElementLiteral<'a> {
    Number(Number<'a>),
    Bool(Loc, bool),
    String(Loc),
}

impl<'a> Lexer<'a> {
    #[inline]
    pub fn scalar(&mut self) -> Result<ElementLiteral<'a>> {
        let at = self.loc();
        match self.peek() {
            b'"' => self.string().map(|_| ElementLiteral::String(at)),
            _ if self.at_number() => self.number().map(ElementLiteral::Number),
            _ if self.eat_keyword(b"true") => Ok(ElementLiteral::Bool(at, true)),
            _ if self.eat_keyword(b"false") => Ok(ElementLiteral::Bool(at, false)),
            _ => Err(self.expected("a number, a string, `true` or `false`")),
        }
    }
}

impl ElementLiteral<'_> {
    /// Checks that it is a value of the type. Types that are not numbers take strings.
    #[inline]
    pub fn check(self, context: &Context, ty: Type) -> Result<()> {
        let (at, what) = match (self, context.kind(ty)) {
            (Self::Number(number), TermKind::FLOAT) => return number.check_float(context, ty),
            (Self::Number(number), _) => return number.integer(context, ty).map(drop),
            (Self::Bool(..), TermKind::INTEGER) if context.words(ty)[0] == 1 => return Ok(()),
            (Self::Bool(at, value), _) => (at, if value { "`true`" } else { "`false`" }),
            (Self::String(at), TermKind::INTEGER | TermKind::INDEX | TermKind::FLOAT) => (at, "a string"),
            (Self::String(_), _) => return Ok(()),
        };
        Err(Fault::new(at, format!("{what} is not a value of `{}`", context.show(ty))))
    }
}

/// The extents and the element type of a vector, or of a ranked tensor or buffer.
pub fn shape_and_element(context: &Context, ty: Type) -> Option<(&[Word], Type)> {
    match (context.kind(ty), context.words(ty)) {
        (TermKind::VECTOR | TermKind::TENSOR | TermKind::MEMREF, &[shape, element, ..]) => {
            Some((context.words(List::from_word(shape)), Type::from_word(element)))
        }
        _ => None,
    }
}

/// Stops at `u64::MAX`, which no literal can spell out.
pub fn element_count(shape: &[Word]) -> u64 {
    shape.iter().fold(1, |count, &extent| count.saturating_mul(extent))
}

/// The width of an integer, index or float type.
pub fn bit_width(context: &Context, ty: Type) -> Option<u64> {
    let float_width = || context.parameters(ty, TermKind::FLOAT).map(|[_, width]| width);
    context.integer_width(ty).map(|(width, _)| width).or_else(float_width)
}
