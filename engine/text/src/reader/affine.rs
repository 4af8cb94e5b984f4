//! Affine maps and integer sets.
//!
//! Expressions are simplified only by steps that MLIR also takes as it reads, so it makes the same of our output.

use patternc_ir::fault::Fault;
use patternc_ir::{Attr, Loc, Str, TermKind, Word};
use rustc_hash::FxHashMap;

use super::types::Words;
use super::{MAX_NESTING, Reader, Use};
use crate::Result;
use crate::lexer::lossy;
use crate::spell::{write_affine_names, write_term};

#[derive(Clone, Copy)]
struct Expression {
    attr: Attr,
    has_dims: bool,
    depth: u32,
}

#[derive(Default)]
struct Names<'a> {
    dims: Word,
    symbols: Word,
    meanings: FxHashMap<&'a [u8], Expression>,
    /// Where operands stand in the place of names.
    values: Option<Values>,
}

#[derive(Default)]
struct Values {
    meanings: FxHashMap<(u32, u32), Expression>,
    dims: Vec<Use>,
    symbols: Vec<Use>,
}

impl<'a> Reader<'a> {
    pub(super) fn affine_map(&mut self) -> Result<Attr> {
        let (mut names, mut results) = (self.affine_names()?, Words::new());
        self.expect_punctuation(b"->")?;
        self.list(b'(', b')', |this| this.sum(&mut names).map(|result| results.push(result.attr.word())))?;
        self.expect(b'>')?;
        Ok(self.make(TermKind::AFFINE_MAP, &[names.dims, names.symbols, self.words(&results)]))
    }

    /// Reads `%i + 1, symbol(%n)`, and gives the map and its operands. With a `keyword`, several results may be gathered
    /// as in `max(%i, 0)`, and it also gives the size of each gathering.
    pub fn affine_map_of_values(&mut self, keyword: Option<&str>) -> Result<(Attr, Vec<Use>, Vec<Word>)> {
        let mut names = Names { values: Some(Values::default()), ..Names::default() };
        let (mut results, mut sizes) = (Words::new(), Vec::new());
        while if sizes.is_empty() { !matches!(self.peek(), b')' | b']' | b'}' | b'>') } else { self.eat(b',') } {
            let (at, start) = (self.loc(), results.len());
            let is_gathered = keyword.is_some_and(|keyword| self.eat_keyword(keyword.as_bytes()));
            let mut result = |this: &mut Self| this.sum(&mut names).map(|result| results.push(result.attr.word()));
            if is_gathered { self.list(b'(', b')', result) } else { result(self) }?;
            if results.len() == start {
                return Err(Fault::new(at, "this needs at least one expression"));
            }
            sizes.push((results.len() - start) as Word);
        }
        let Values { dims, symbols, .. } = names.values.unwrap_or_default();
        let map = self.make(TermKind::AFFINE_MAP, &[dims.len() as Word, symbols.len() as Word, self.words(&results)]);
        Ok((map, [dims, symbols].concat(), sizes))
    }

    /// As in MLIR, a value's first use decides whether it is a dimension or a symbol.
    fn affine_operand(&mut self, values: &mut Values) -> Result<Expression> {
        let is_symbol = self.eat_keyword(b"symbol");
        if is_symbol {
            self.expect(b'(')?;
        }
        let operand = self.operand()?;
        if is_symbol {
            self.expect(b')')?;
        }
        let (kind, all) = if is_symbol {
            (TermKind::AFFINE_SYMBOL, &mut values.symbols)
        } else {
            (TermKind::AFFINE_DIM, &mut values.dims)
        };
        Ok(*values.meanings.entry(operand.identity()).or_insert_with(|| {
            all.push(operand);
            Expression { attr: self.make(kind, &[all.len() as Word - 1]), has_dims: !is_symbol, depth: 0 }
        }))
    }

    pub(super) fn integer_set(&mut self) -> Result<Attr> {
        let (mut names, mut text) = (self.affine_names()?, Vec::new());
        write_affine_names(names.dims, names.symbols, &mut text);
        text.extend_from_slice(b" : (");
        self.expect(b':')?;
        self.list(b'(', b')', |this| {
            let (at, lhs, relation) = (this.loc(), this.sum(&mut names)?, this.peek());
            if !(matches!(relation, b'<' | b'>' | b'=') && this.eat(relation) && this.eat(b'=')) {
                return Err(this.expected("`>=`, `<=` or `==`"));
            }
            let rhs = this.sum(&mut names)?;
            let difference = if relation == b'<' { this.subtract(at, rhs, lhs)? } else { this.subtract(at, lhs, rhs)? };
            text.extend_from_slice(if text.ends_with(b"(") { b"" } else { b", " });
            write_term(this.context, difference.attr, &mut text);
            text.extend_from_slice(if relation == b'=' { b" == 0" } else { b" >= 0" });
            Ok(())
        })?;
        self.expect(b'>')?;
        text.push(b')');
        Ok(self.make(TermKind::INTEGER_SET, &[self.context.string(text).word()]))
    }

    fn affine_names(&mut self) -> Result<Names<'a>> {
        let mut names = Names::default();
        self.expect(b'<')?;
        self.list(b'(', b')', |this| this.affine_name(&mut names, true))?;
        if self.peek() == b'[' {
            self.list(b'[', b']', |this| this.affine_name(&mut names, false))?;
        }
        Ok(names)
    }

    fn affine_name(&mut self, names: &mut Names<'a>, is_dim: bool) -> Result<()> {
        let (at, name) = (self.loc(), self.word("a name")?);
        let (kind, count) = if is_dim {
            (TermKind::AFFINE_DIM, &mut names.dims)
        } else {
            (TermKind::AFFINE_SYMBOL, &mut names.symbols)
        };
        let meaning = Expression { attr: self.make(kind, &[*count]), has_dims: is_dim, depth: 0 };
        *count += 1;
        match names.meanings.insert(name, meaning) {
            Some(_) => Err(Fault::new(at, format!("`{}` is defined twice", lossy(name)))),
            None => Ok(()),
        }
    }

    fn sum(&mut self, names: &mut Names) -> Result<Expression> {
        let mut sum = self.product(names)?;
        loop {
            let (at, operator) = (self.loc(), self.peek());
            if !(self.eat(b'+') || self.eat(b'-')) {
                return Ok(sum);
            }
            let term = self.product(names)?;
            sum = if operator == b'+' { self.binary(at, "+", sum, term)? } else { self.subtract(at, sum, term)? };
        }
    }

    fn product(&mut self, names: &mut Names) -> Result<Expression> {
        let mut product = self.factor(names)?;
        loop {
            let at = self.loc();
            let operator =
                match ["mod", "floordiv", "ceildiv"].into_iter().find(|word| self.eat_keyword(word.as_bytes())) {
                    Some(word) => word,
                    None if self.eat(b'*') => "*",
                    None => return Ok(product),
                };
            let factor = self.factor(names)?;
            if factor.has_dims && (operator != "*" || product.has_dims) {
                let side = if operator == "*" { "one side" } else { "the right side" };
                return Err(Fault::new(
                    at,
                    format!("this is not affine: {side} of `{operator}` must have no dimension"),
                ));
            }
            product = self.binary(at, operator, product, factor)?;
        }
    }

    fn factor(&mut self, names: &mut Names) -> Result<Expression> {
        let at = self.loc();
        if self.eat(b'-') {
            let operand = self.nested(|this| this.factor(names))?;
            self.binary(at, "*", operand, self.constant(-1))
        } else if self.eat(b'(') {
            let inner = self.nested(|this| this.sum(names))?;
            self.expect(b')').map(|()| inner)
        } else if self.at_number() {
            self.integer().map(|value| self.constant(value))
        } else if let Some(values) = &mut names.values {
            self.affine_operand(values)
        } else {
            let name = self.word("an affine expression")?;
            let unknown = || Fault::new(at, format!("`{}` is neither a dimension nor a symbol", lossy(name)));
            names.meanings.get(name).copied().ok_or_else(unknown)
        }
    }

    fn subtract(&self, at: Loc, lhs: Expression, rhs: Expression) -> Result<Expression> {
        self.binary(at, "+", lhs, self.binary(at, "*", rhs, self.constant(-1))?)
    }

    fn binary(&self, at: Loc, operator: &str, mut lhs: Expression, mut rhs: Expression) -> Result<Expression> {
        let (left, right) = (self.constant_value(lhs.attr), self.constant_value(rhs.attr));
        if let Some(value) = left.zip(right).and_then(|(left, right)| fold(operator, left, right)) {
            return Ok(self.constant(value));
        }
        let is_commutative = matches!(operator, "+" | "*");
        if is_commutative && right.is_none() && (left.is_some() || (!lhs.has_dims && self.is_scaled_dim(rhs.attr))) {
            (lhs, rhs) = (rhs, lhs);
        }
        match (operator, self.constant_value(rhs.attr)) {
            ("+", Some(0)) | ("*" | "floordiv" | "ceildiv", Some(1)) => return Ok(lhs),
            ("*", Some(0)) => return Ok(rhs),
            (_, Some(outer)) if is_commutative => {
                if let Some([inner_operator, operand, inner]) =
                    self.context.parameters(lhs.attr, TermKind::AFFINE_BINARY)
                    && self.context.text(Str::from_word(inner_operator)) == operator.as_bytes()
                    && let Some(inner) = self.constant_value(Attr::from_word(inner))
                    && let Some(both) = fold(operator, inner, outer)
                {
                    let operand = Expression { attr: Attr::from_word(operand), depth: lhs.depth - 1, ..lhs };
                    return self.binary(at, operator, operand, self.constant(both));
                }
            }
            _ => {}
        }
        let depth = lhs.depth.max(rhs.depth) + 1;
        if depth > MAX_NESTING {
            return Err(Fault::new(at, format!("this affine expression is nested more than {MAX_NESTING} deep")));
        }
        let words = [self.context.string(operator).word(), lhs.attr.word(), rhs.attr.word()];
        Ok(Expression {
            attr: self.make(TermKind::AFFINE_BINARY, &words),
            has_dims: lhs.has_dims || rhs.has_dims,
            depth,
        })
    }

    /// `d0`, `d0 * 2` or `d0 * s0`. In anything longer, MLIR may find that the dimensions cancel.
    fn is_scaled_dim(&self, expression: Attr) -> bool {
        let kind = |word| self.context.kind(Attr::from_word(word));
        match self.context.parameters(expression, TermKind::AFFINE_BINARY) {
            Some([operator, lhs, rhs]) => {
                self.context.text(Str::from_word(operator)) == b"*"
                    && kind(lhs) == TermKind::AFFINE_DIM
                    && kind(rhs) != TermKind::AFFINE_BINARY
            }
            None => kind(expression.word()) == TermKind::AFFINE_DIM,
        }
    }

    fn constant(&self, value: i64) -> Expression {
        Expression { attr: self.make(TermKind::AFFINE_CONSTANT, &[value as Word]), has_dims: false, depth: 0 }
    }

    fn constant_value(&self, expression: Attr) -> Option<i64> {
        self.context.parameters(expression, TermKind::AFFINE_CONSTANT).map(|[value]| value as i64)
    }
}

/// The lowest integer is left unfolded, because it has no literal.
fn fold(operator: &str, left: i64, right: i64) -> Option<i64> {
    let value = match operator {
        "+" => left.checked_add(right),
        "*" => left.checked_mul(right),
        _ if right < 1 => None,
        "mod" => Some(left.rem_euclid(right)),
        "floordiv" => Some(left.div_euclid(right)),
        _ => Some(left.div_euclid(right) + i64::from(left % right != 0)),
    };
    value.filter(|&value| value != i64::MIN)
}
