//! Attributes that hold many elements. Their type comes last, so they are read twice: for the shape, then the values.

use patternc_ir::fault::Fault;
use patternc_ir::{Attr, Loc, Str, TermKind, Type, Word};
use patternc_schema::UNSET_INT;

use super::Reader;
use super::types::Words;
use crate::Result;
use crate::dense::{Dense, dense_of};
use crate::elements::{ElementLiteral, bit_width, element_count, shape_and_element};
use crate::floats::float_literal;
use crate::lexer::{HEX_DIGIT, Lexer, SPACE, hex_byte, is, span};
use crate::numbers::FittedInteger;
use crate::spell::write_word_or_string;

/// The text of some elements.
struct Literal {
    start: usize,
    end: usize,
    /// Empty for a splat, and for bytes in a string.
    shape: Words,
}

/// Reads the end of a literal.
type Close = fn(&mut Reader) -> Result<()>;

impl<'a> Reader<'a> {
    /// Reads what follows `dense`, `sparse` or `dense_resource`.
    pub(super) fn elements(&mut self, kind: TermKind, implied: Type) -> Result<Attr> {
        self.expect(b'<')?;
        self.elements_until(kind, implied, |this| this.expect(b'>'))
    }

    pub(super) fn elements_until(&mut self, kind: TermKind, implied: Type, close: Close) -> Result<Attr> {
        match kind {
            TermKind::DENSE => self.dense(implied, close),
            TermKind::SPARSE => self.sparse(implied, close),
            _ => self.dense_resource(implied, close),
        }
    }

    fn dense(&mut self, implied: Type, close: Close) -> Result<Attr> {
        let at = self.loc();
        let literal = if self.peek() == b'>' || self.at_end() { None } else { Some(self.literal()?) };
        close(self)?;
        let (type_at, ty) = self.required_type(implied)?;
        if let Some(Literal { start, end, .. }) = literal.as_ref().filter(|_| self.may_have_own_shape(ty)) {
            return Ok(self.make(TermKind::DENSE, &[self.respaced(*start, *end).word(), ty.word()]));
        }
        let (shape, element) = self.static_shape(type_at, ty)?;
        match literal {
            Some(literal) => self.check_literal(&literal, shape, element).map(|()| self.checked(&literal, ty)),
            None if element_count(shape) == 0 => Ok(dense_of(self.context, ty, &[])),
            None => Err(Fault::new(at, format!("`{}` needs elements, but has none", self.context.show(ty)))),
        }
    }

    /// Its indices and its values are each a dense attribute.
    fn sparse(&mut self, implied: Type, close: Close) -> Result<Attr> {
        let mut parts = None;
        if self.peek() != b'>' && !self.at_end() {
            let indices = self.literal()?;
            self.expect(b',')?;
            parts = Some((indices, self.literal()?));
        }
        close(self)?;
        let (type_at, ty) = self.required_type(implied)?;
        let (shape, element) = self.static_shape(type_at, ty)?;
        let Some((indices, values)) = parts else { return Ok(self.make(TermKind::SPARSE, &[0, ty.word(), 0])) };
        let count = self.check_indices(&indices, shape)?;
        self.check_literal(&values, &[count], element)?;
        let tensor =
            |shape: &[Word], element: Type| self.make(TermKind::TENSOR, &[self.words(shape), element.word(), 0]);
        let positions = if indices.shape.is_empty() { &[1, shape.len() as Word] } else { &indices.shape[..] };
        let indices = self.checked(&indices, tensor(positions, self.context.integer_type(64)));
        let values = self.checked(&values, tensor(&[count], element));
        Ok(self.make(TermKind::SPARSE, &[indices.word(), ty.word(), values.word()]))
    }

    fn checked(&self, &Literal { start, end, .. }: &Literal, ty: Type) -> Attr {
        let of_text = |dense: Dense<'a>| dense.of_text(&self.lexer.source[start..end], || self.respaced(start, end));
        Dense::new(self.context, ty).map_or(Attr::NONE, of_text)
    }

    fn dense_resource(&mut self, implied: Type, close: Close) -> Result<Attr> {
        let mut key = Vec::new();
        write_word_or_string(&self.word_or_string("a resource's name")?, &mut key);
        close(self)?;
        let (at, ty) = self.required_type(implied)?;
        let is_unranked = matches!(self.context.kind(ty), TermKind::UNRANKED_TENSOR | TermKind::UNRANKED_MEMREF);
        if !is_unranked && shape_and_element(self.context, ty).is_none() {
            return Err(Fault::new(at, format!("a resource needs a shaped type, not `{}`", self.context.show(ty))));
        }
        Ok(self.make(TermKind::DENSE_RESOURCE, &[self.context.string(key).word(), ty.word()]))
    }

    pub(super) fn dense_array(&mut self) -> Result<Attr> {
        self.expect(b'<')?;
        let (context, at, element) = (self.context, self.loc(), self.ty()?);
        let width = bit_width(context, element).filter(|_| context.kind(element) != TermKind::INDEX);
        let Some(width) = width.filter(|&width| width == 1 || width % 8 == 0) else {
            let message = format!("an `array` cannot hold `{}`", context.show(element));
            return Err(Fault::new(at, message).help("use `i1`, or an integer or float type of whole bytes"));
        };
        let (mut values, mut literals) = (Words::new(), Words::new());
        let mut separator = b':';
        while self.eat(separator) {
            separator = b',';
            let scalar = self.scalar()?;
            scalar.check(context, element)?;
            match scalar {
                ElementLiteral::Number(number) if context.kind(element) == TermKind::FLOAT => {
                    literals.push(context.string(float_literal(context, number.float(context, element)?)).word());
                }
                ElementLiteral::Number(number) => match number.integer(context, element)? {
                    FittedInteger::Small(value) if width > 64 => {
                        literals.push(context.string(value.to_string()).word())
                    }
                    FittedInteger::Wide(value) if width > 64 => literals.push(context.string(value.to_string()).word()),
                    FittedInteger::Small(value) => values.push(context.wrapped(element, value) as Word),
                    FittedInteger::Wide(value) => values.push(value.iter_u64_digits().next().unwrap_or(0)),
                },
                ElementLiteral::Bool(_, value) => values.push(value.into()),
                ElementLiteral::String(_) => {}
            }
        }
        self.expect(b'>')?;
        Ok(self.make(TermKind::DENSE_ARRAY, &[element.word(), self.words(&values), self.words(&literals)]))
    }

    fn required_type(&mut self, implied: Type) -> Result<(Loc, Type)> {
        if implied.is_some() {
            return Ok((Loc(self.previous_end().saturating_sub(1) as u32), implied));
        }
        self.expect(b':')?;
        Ok((self.loc(), self.ty()?))
    }

    /// A dialect's own type may hold elements too. Only that dialect can check them, so they are kept as text.
    fn may_have_own_shape(&self, ty: Type) -> bool {
        let kind = self.context.kind(ty);
        let def = self.context.registry.term(kind).map(|info| info.def).filter(|def| !def.name.starts_with("builtin."));
        kind == TermKind::OPAQUE_TYPE || def.is_some_and(|def| def.parameters.iter().any(|it| it.name == "shape"))
    }

    fn static_shape(&self, at: Loc, ty: Type) -> Result<(&'a [Word], Type)> {
        match shape_and_element(self.context, ty) {
            Some((shape, element)) if !shape.contains(&(UNSET_INT as Word)) => Ok((shape, element)),
            _ => {
                let message = format!("elements need a type with a static shape, not `{}`", self.context.show(ty));
                Err(Fault::new(at, message))
            }
        }
    }

    fn literal(&mut self) -> Result<Literal> {
        let start = self.position();
        let mut shape = self.literal_shape()?;
        shape.reverse();
        Ok(Literal { start, end: self.previous_end(), shape })
    }

    /// Innermost dimension first.
    fn literal_shape(&mut self) -> Result<Words> {
        if self.peek() != b'[' {
            let is_complex = self.eat(b'(');
            self.scalar()?;
            if is_complex {
                self.expect(b',')?;
                self.scalar()?;
                self.expect(b')')?;
            }
            return Ok(Words::new());
        }
        let (mut shape, mut count) = (Words::new(), 0);
        self.nested(|this| {
            this.list(b'[', b']', |this| {
                let (at, inner) = (this.loc(), this.literal_shape()?);
                if count == 0 {
                    shape = inner;
                } else if !inner.iter().eq(&shape) {
                    return Err(Fault::new(at, "this element has another shape than the one before it"));
                }
                count += 1;
                Ok(())
            })
        })?;
        shape.push(count);
        Ok(shape)
    }

    fn check_literal(&self, literal: &Literal, shape: &[Word], element: Type) -> Result<()> {
        let (context, mut lexer) = (self.context, self.lexer_of(literal));
        if !literal.shape.is_empty() && *literal.shape != *shape {
            let (written, needed) = (&literal.shape[..], shape);
            return Err(
                lexer.fault(format!("these elements have the shape {written:?}, but their type has {needed:?}"))
            );
        }
        let complex_part = context.parameters(element, TermKind::COMPLEX).map(|[part]| Type::from_word(part));
        let part = complex_part.unwrap_or(element);
        if let (b'"', Some(width)) = (lexer.peek(), bit_width(context, part)) {
            let bytes = width.div_ceil(8) * if complex_part.is_some() { 2 } else { 1 };
            return check_bytes(
                &mut lexer,
                (width != 1 || complex_part.is_some()).then_some(bytes),
                element_count(shape),
            );
        }
        while !lexer.at_end() {
            match (lexer.peek(), complex_part) {
                (b'[' | b']' | b',' | b')', _) => lexer.advance(1),
                (b'(', Some(_)) => {
                    for _ in 0..2 {
                        lexer.advance(1);
                        lexer.scalar()?.check(context, part)?;
                    }
                }
                (b'(', None) => return Err(lexer.fault(format!("a pair is not a value of `{}`", context.show(part)))),
                (_, Some(_)) => return Err(lexer.expected("a complex number such as `(1.0, 0.0)`")),
                (_, None) => lexer.scalar()?.check(context, part)?,
            }
        }
        Ok(())
    }

    /// Gives the number of positions that the indices of a sparse attribute list.
    fn check_indices(&self, indices: &Literal, shape: &[Word]) -> Result<Word> {
        let mut lexer = self.lexer_of(indices);
        let count = match indices.shape[..] {
            [] => 1,
            [count] if shape.len() == 1 => count,
            [count, rank] if rank == shape.len() as Word => count,
            _ => return Err(lexer.fault(format!("expected a list of positions, each with {} indices", shape.len()))),
        };
        let mut extents = shape.iter().copied().cycle();
        while !lexer.at_end() {
            if matches!(lexer.peek(), b'[' | b']' | b',') {
                lexer.advance(1);
                continue;
            }
            let (at, index) = (lexer.loc(), lexer.integer()?);
            // A lone index stands for itself in every dimension.
            let extent = if indices.shape.is_empty() { shape.iter().copied().min() } else { extents.next() };
            if let Some(extent) = extent.filter(|&extent| index as Word >= extent) {
                return Err(Fault::new(at, format!("the index {index} is outside a dimension of size {extent}")));
            }
        }
        Ok(count)
    }

    fn lexer_of(&self, literal: &Literal) -> Lexer<'a> {
        Lexer::new(&self.source[..literal.end], literal.start)
    }

    /// The text on one line, without comments, and with a space after each comma and nowhere else.
    fn respaced(&self, start: usize, end: usize) -> Str {
        let text = &self.source[start..end];
        let is_spaced =
            |pair: &[u8]| if pair[0] == b',' { pair[1] == b' ' } else { !is(pair[1], SPACE) && pair[1] != b'/' };
        if crate::lexer::string_end(text, 0).filter(|_| text[0] == b'"') == Some(text.len())
            || text.windows(2).all(is_spaced)
        {
            return self.context.string(text);
        }
        let (mut lexer, mut out) = (Lexer::new(text, 0), Vec::with_capacity(text.len()));
        while !lexer.at_end() {
            let (from, byte) = (lexer.position(), lexer.peek());
            if byte != b'"' || lexer.string().is_err() {
                lexer.advance(1);
            }
            out.extend_from_slice(if byte == b',' { b", " } else { &text[from..lexer.previous_end()] });
        }
        self.context.string(out)
    }
}

/// Checks a string of hexadecimal bytes. Elements without a `size` in bytes are bits.
fn check_bytes(lexer: &mut Lexer, size: Option<u64>, count: u64) -> Result<()> {
    let (at, text) = (lexer.loc(), lexer.string()?);
    let digits = text.strip_prefix(b"0x").filter(|digits| span(digits, 0, HEX_DIGIT) == digits.len());
    let Some(digits) = digits.filter(|digits| digits.len() % 2 == 0) else {
        return Err(Fault::new(at, "a string of numbers must be `0x` and then two hexadecimal digits a byte"));
    };
    let bytes = digits.len() as u64 / 2;
    let (is_splat, needed) = match size {
        Some(size) => (bytes == size, size.saturating_mul(count)),
        None => (bytes == 1 && matches!(hex_byte(digits[0], digits[1]), 0 | 0xff), count.div_ceil(8)),
    };
    if is_splat || bytes == needed {
        return Ok(());
    }
    Err(Fault::new(at, format!("this string holds {bytes} bytes, but its type needs {needed}")))
}
