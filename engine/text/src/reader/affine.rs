//! Affine maps and integer sets.

use patternc_ir::AffineOperator::{Add, CeilDivide, FloorDivide, Modulo, Multiply};
use patternc_ir::fault::Fault;
use patternc_ir::{AffineOperator, Attr, Loc, TermKind, Word};
use rustc_hash::FxHashMap;

use super::types::Words;
use super::{MAX_NESTING, Reader, Use};
use crate::Result;
use crate::lexer::lossy;

#[derive(Clone, Copy)]
struct Expression {
    attr: Attr,
    has_dims: bool,
    /// No less than its depth.
    depth: u32,
}

#[derive(Default)]
struct AffineNames<'a> {
    dims: Word,
    symbols: Word,
    meanings: FxHashMap<&'a [u8], Expression>,
    /// Where operands stand in the place of names.
    values: Option<AffineOperands>,
}

#[derive(Default)]
struct AffineOperands {
    meanings: FxHashMap<(u32, u32), Expression>,
    dims: Vec<Use>,
    symbols: Vec<Use>,
}

impl<'a> Reader<'a> {
    pub(super) fn affine_map(&mut self) -> Result<Attr> {
        self.expect(b'<')?;
        let (mut names, mut results) = (self.affine_names()?, Words::new());
        self.expect_punctuation(b"->")?;
        self.list(b'(', b')', |this| this.sum(&mut names).map(|result| results.push(result.attr.word())))?;
        self.expect(b'>')?;
        Ok(self.make(TermKind::AFFINE_MAP, &[names.dims, names.symbols, self.words(&results)]))
    }

    /// Reads `%i + 1, symbol(%n)`, and gives the map and its operands. With a `keyword`, several results may be gathered
    /// as in `max(%i, 0)`, and it also gives the size of each gathering.
    pub fn affine_map_of_values(&mut self, keyword: Option<&str>) -> Result<(Attr, Vec<Use>, Vec<Word>)> {
        let mut names = AffineNames { values: Some(AffineOperands::default()), ..AffineNames::default() };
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
        let AffineOperands { dims, symbols, .. } = names.values.unwrap_or_default();
        let map = self.make(TermKind::AFFINE_MAP, &[dims.len() as Word, symbols.len() as Word, self.words(&results)]);
        Ok((map, [dims, symbols].concat(), sizes))
    }

    /// As in MLIR, a value's first use decides whether it is a dimension or a symbol.
    fn affine_operand(&mut self, values: &mut AffineOperands) -> Result<Expression> {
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
        self.expect(b'<')?;
        let set = self.integer_set_literal()?;
        self.expect(b'>').map(|()| set)
    }

    pub(super) fn integer_set_literal(&mut self) -> Result<Attr> {
        let (mut names, mut constraints, mut equalities) = (self.affine_names()?, Words::new(), Words::new());
        self.expect(b':')?;
        self.list(b'(', b')', |this| {
            let (at, lhs, relation) = (this.loc(), this.sum(&mut names)?, this.peek());
            if !(matches!(relation, b'<' | b'>' | b'=') && this.eat(relation) && this.eat(b'=')) {
                return Err(this.expected("`>=`, `<=` or `==`"));
            }
            let rhs = this.sum(&mut names)?;
            let difference = if relation == b'<' { this.subtract(at, rhs, lhs)? } else { this.subtract(at, lhs, rhs)? };
            constraints.push(difference.attr.word());
            equalities.push((relation == b'=').into());
            Ok(())
        })?;
        let words = [0, names.dims, names.symbols, self.words(&constraints), self.words(&equalities)];
        Ok(self.make(TermKind::INTEGER_SET, &words))
    }

    fn affine_names(&mut self) -> Result<AffineNames<'a>> {
        let mut names = AffineNames::default();
        self.list(b'(', b')', |this| this.affine_name(&mut names, true))?;
        if self.peek() == b'[' {
            self.list(b'[', b']', |this| this.affine_name(&mut names, false))?;
        }
        Ok(names)
    }

    fn affine_name(&mut self, names: &mut AffineNames<'a>, is_dim: bool) -> Result<()> {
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

    fn sum(&mut self, names: &mut AffineNames) -> Result<Expression> {
        let mut sum = self.product(names)?;
        loop {
            let (at, operator) = (self.loc(), self.peek());
            if !(self.eat(b'+') || self.eat(b'-')) {
                return Ok(sum);
            }
            let term = self.product(names)?;
            sum = if operator == b'+' { self.binary(at, Add, sum, term)? } else { self.subtract(at, sum, term)? };
        }
    }

    fn product(&mut self, names: &mut AffineNames) -> Result<Expression> {
        let mut product = self.factor(names)?;
        loop {
            let at = self.loc();
            let is_next = |operator: &AffineOperator| self.eat_keyword(operator.name().as_bytes());
            let operator = match [Modulo, FloorDivide, CeilDivide].into_iter().find(is_next) {
                Some(operator) => operator,
                None if self.eat(b'*') => Multiply,
                None => return Ok(product),
            };
            let factor = self.factor(names)?;
            if factor.has_dims && (operator != Multiply || product.has_dims) {
                let side = if operator == Multiply { "one side" } else { "the right side" };
                return Err(Fault::new(
                    at,
                    format!("this is not affine: {side} of `{}` must have no dimension", operator.name()),
                ));
            }
            product = self.binary(at, operator, product, factor)?;
        }
    }

    fn factor(&mut self, names: &mut AffineNames) -> Result<Expression> {
        let at = self.loc();
        if self.eat(b'-') {
            let operand = self.nested(|this| this.factor(names))?;
            self.binary(at, Multiply, operand, self.constant(-1))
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
        self.binary(at, Add, lhs, self.binary(at, Multiply, rhs, self.constant(-1))?)
    }

    fn binary(&self, at: Loc, operator: AffineOperator, lhs: Expression, rhs: Expression) -> Result<Expression> {
        let attr = self.context.affine(operator, lhs.attr, rhs.attr);
        // Simplifying can move a division down to each term of a sum, which adds no more than a level.
        let mut depth = lhs.depth.max(rhs.depth) + 1;
        if depth > MAX_NESTING {
            depth = self.context.affine_depth(attr);
        }
        if depth > MAX_NESTING {
            return Err(Fault::new(at, format!("this affine expression is nested more than {MAX_NESTING} deep")));
        }
        Ok(Expression { attr, has_dims: self.context.has_dims(attr), depth })
    }

    fn constant(&self, value: i64) -> Expression {
        Expression { attr: self.context.affine_constant(value), has_dims: false, depth: 0 }
    }
}
