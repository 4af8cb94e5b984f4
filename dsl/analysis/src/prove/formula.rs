//! Formulas over bit vectors of up to 128 bits. They are simplified as they are made, and equal ones are shared.

use rustc_hash::{FxHashMap, FxHashSet};

use super::bits::{self, mask, signed};
use patternc_schema::meaning::Domain;
use patternc_schema::{Binary, BitCount};

/// A formula's parts have lower ids than it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FormulaId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FormulaNode {
    Constant(u128),
    Variable(u64),
    /// Never `Power` or `Reverse`, which are spelled out.
    Binary(Binary, FormulaId, FormulaId),
    /// Whether it extends the sign.
    Resize(FormulaId, bool),
    Select(FormulaId, FormulaId, FormulaId),
}

#[derive(Default)]
pub struct FormulaGraph {
    entries: Vec<FormulaEntry>,
    ids: FxHashMap<(FormulaNode, u32), FormulaId>,
    cuts: FxHashMap<(FormulaId, u32), FormulaId>,
    /// The variables that [`Domain::any`] has made since this was cleared.
    pub picks: Vec<FormulaId>,
}

#[derive(Clone, Copy)]
struct FormulaEntry {
    node: FormulaNode,
    width: u32,
    /// So many bits hold every value that it can have, with the sign.
    significant: u32,
}

impl FormulaGraph {
    pub fn node(&self, id: FormulaId) -> FormulaNode {
        self.entries[id.0 as usize].node
    }

    pub fn significant(&self, id: FormulaId) -> u32 {
        self.entries[id.0 as usize].significant
    }

    pub fn known(&self, id: FormulaId) -> Option<u128> {
        if let FormulaNode::Constant(bits) = self.node(id) { Some(bits) } else { None }
    }

    pub fn literal(&mut self, bits: u128, width: u32) -> FormulaId {
        self.add(FormulaNode::Constant(bits & mask(width)), width)
    }

    pub fn variable(&mut self, key: u64, width: u32) -> FormulaId {
        self.add(FormulaNode::Variable(key), width)
    }

    pub fn not(&mut self, truth: FormulaId) -> FormulaId {
        let yes = self.literal(1, 1);
        self.binary(Binary::Xor, &truth, &yes)
    }

    pub fn and(&mut self, a: FormulaId, b: FormulaId) -> FormulaId {
        self.binary(Binary::And, &a, &b)
    }

    pub fn or(&mut self, a: FormulaId, b: FormulaId) -> FormulaId {
        self.binary(Binary::Or, &a, &b)
    }

    pub fn equal(&mut self, a: FormulaId, b: FormulaId) -> FormulaId {
        self.binary(Binary::Equal, &a, &b)
    }

    /// [`Domain::binary`] with a number on the right.
    pub fn with(&mut self, binary: Binary, a: FormulaId, number: i64) -> FormulaId {
        let b = self.constant(number, self.width(&a));
        self.binary(binary, &a, &b)
    }

    /// The formulas and all their parts, parts first.
    pub fn parts(&self, roots: &[FormulaId]) -> Vec<FormulaId> {
        let (mut seen, mut stack) = (FxHashSet::default(), roots.to_vec());
        while let Some(id) = stack.pop() {
            if seen.insert(id) {
                match self.node(id) {
                    FormulaNode::Constant(_) | FormulaNode::Variable(_) => {}
                    FormulaNode::Resize(a, _) => stack.push(a),
                    FormulaNode::Binary(_, a, b) => stack.extend([a, b]),
                    FormulaNode::Select(a, b, c) => stack.extend([a, b, c]),
                }
            }
        }
        let mut parts = Vec::from_iter(seen);
        parts.sort_unstable();
        parts
    }

    pub fn variables(&self, roots: &[FormulaId]) -> Vec<FormulaId> {
        self.parts(roots).into_iter().filter(|&id| matches!(self.node(id), FormulaNode::Variable(_))).collect()
    }

    /// Puts formulas in the places of variables.
    pub fn substitute(&mut self, root: FormulaId, bindings: &[(FormulaId, FormulaId)]) -> FormulaId {
        if bindings.is_empty() || self.known(root).is_some() {
            return root;
        }
        let mut new: FxHashMap<FormulaId, FormulaId> = bindings.iter().copied().collect();
        for id in self.parts(&[root]) {
            let rebuilt = match self.node(id) {
                FormulaNode::Constant(_) | FormulaNode::Variable(_) => id,
                FormulaNode::Binary(binary, a, b) => self.binary(binary, &new[&a], &new[&b]),
                FormulaNode::Resize(a, signed) => self.resize(&new[&a], self.width(&id), signed),
                FormulaNode::Select(a, b, c) => self.select(&new[&a], &new[&b], &new[&c]),
            };
            new.entry(id).or_insert(rebuilt);
        }
        new[&root]
    }

    fn add(&mut self, node: FormulaNode, width: u32) -> FormulaId {
        if let Some(&id) = self.ids.get(&(node, width)) {
            return id;
        }
        let of = |id| self.significant(id);
        let significant = match node {
            FormulaNode::Constant(bits) => 129 - (signed(bits, width) ^ signed(bits, width) >> 127).leading_zeros(),
            FormulaNode::Resize(a, is_signed) if is_signed || self.width(&a) > width => of(a),
            FormulaNode::Resize(a, _) => self.width(&a) + 1,
            FormulaNode::Binary(Binary::Add | Binary::Subtract, a, b) => of(a).max(of(b)) + 1,
            FormulaNode::Binary(Binary::Multiply, a, b) => of(a) + of(b),
            FormulaNode::Binary(Binary::ShiftRightSigned, a, _) => of(a),
            FormulaNode::Binary(Binary::And | Binary::Or | Binary::Xor, a, b) | FormulaNode::Select(_, a, b) => {
                of(a).max(of(b))
            }
            FormulaNode::Variable(_) | FormulaNode::Binary(..) => width,
        };
        let id = FormulaId(self.entries.len() as u32);
        self.entries.push(FormulaEntry { node, width, significant: significant.min(width) });
        self.ids.insert((node, width), id);
        id
    }

    fn is_complement(&self, a: FormulaId, b: FormulaId) -> bool {
        let of = |a, b| matches!(self.node(a), FormulaNode::Binary(Binary::Xor, inner, ones) if inner == b && self.known(ones) == Some(mask(self.width(&b))));
        of(a, b) || of(b, a)
    }

    /// A simpler formula, where the second operand is a constant.
    fn with_constant(&mut self, binary: Binary, a: FormulaId, b: FormulaId, bits: u128) -> Option<FormulaId> {
        use Binary::*;
        let width = self.width(&a);
        let (is_ones, logarithm) = (bits == mask(width), i64::from(bits.trailing_zeros()));
        Some(match (binary, self.node(a)) {
            (Add | Subtract | Or | Xor | ShiftLeft | ShiftRightSigned | ShiftRightUnsigned, _) if bits == 0 => a,
            (Multiply | And, _) if bits == 0 => b,
            (And, _) if is_ones => a,
            (Or, _) if is_ones => b,
            (DivideSigned, _) if bits == 1 => a,
            (RemainderSigned, _) if bits == 1 || is_ones => self.literal(0, width),
            (Multiply | DivideSigned, _) if is_ones && width > 1 => {
                let zero = self.literal(0, width);
                self.binary(Subtract, &zero, &a)
            }
            (LessUnsigned, _) if bits == 0 => self.literal(0, 1),
            (Multiply, _) if bits.is_power_of_two() => self.with(ShiftLeft, a, logarithm),
            (DivideUnsigned, _) if bits.is_power_of_two() => self.with(ShiftRightUnsigned, a, logarithm),
            (RemainderUnsigned, _) if bits.is_power_of_two() => {
                let low = self.literal(bits - 1, width);
                self.and(a, low)
            }
            (Xor, FormulaNode::Binary(Xor, inner, other)) if self.known(other).is_some() => {
                let both = self.binary(Xor, &other, &b);
                self.binary(Xor, &inner, &both)
            }
            (Equal, _) if width == 1 && is_ones => a,
            (Equal, _) if width == 1 => self.not(a),
            (Equal, _) if self.significant(b) > self.significant(a) => self.literal(0, 1),
            (LessSigned, _) if self.significant(b) > self.significant(a) => {
                self.literal((signed(bits, width) > 0).into(), 1)
            }
            _ => return None,
        })
    }

    /// Whether it only picks one of a few variables, as minima and maxima do.
    fn is_choice(&self, id: FormulaId, depth: u32) -> bool {
        let is_side = |side| {
            matches!(self.node(side), FormulaNode::Variable(_)) || (depth > 1 && self.is_choice(side, depth - 1))
        };
        matches!(self.node(id), FormulaNode::Select(_, a, b) if is_side(a) && is_side(b))
    }

    /// Comparing each side of a choice leaves a formula over truth values, which is far easier than one over their bits.
    fn by_cases(&mut self, comparison: Binary, a: FormulaId, b: FormulaId) -> Option<FormulaId> {
        let is_left = self.is_choice(a, 2);
        let FormulaNode::Select(condition, then, otherwise) = self.node(if is_left { a } else { b }) else {
            return None;
        };
        let [then, otherwise] = [then, otherwise]
            .map(|side| if is_left { self.binary(comparison, &side, &b) } else { self.binary(comparison, &a, &side) });
        Some(self.select(&condition, &then, &otherwise))
    }

    /// Two shifts one way are one, by the sum of the amounts or else by the whole width.
    fn shifted_once(&mut self, shift: Binary, shifted: FormulaId, second: FormulaId) -> Option<FormulaId> {
        let FormulaNode::Binary(inner, value, first) = self.node(shifted) else { return None };
        (inner == shift).then(|| {
            let width = self.width(&value);
            let [a, b] = [first, second].map(|amount| self.with(Binary::LessUnsigned, amount, width.into()));
            let (are_small, sum) = (self.and(a, b), self.binary(Binary::Add, &first, &second));
            let whole = self.literal(width.into(), width);
            let amount = self.select(&are_small, &sum, &whole);
            self.binary(shift, &value, &amount)
        })
    }

    /// Rules compute in 64 bits on constants that may have far fewer, and a solver pays for each bit of a product.
    fn narrowed(&mut self, binary: Binary, a: FormulaId, b: FormulaId) -> Option<FormulaId> {
        let (width, sizes) = (self.width(&a), [a, b].map(|id| self.significant(id)));
        let enough = match binary {
            Binary::Multiply => sizes[0] + sizes[1],
            Binary::DivideSigned | Binary::RemainderSigned => sizes[0].max(sizes[1]) + 1,
            Binary::Equal | Binary::LessSigned | Binary::LessUnsigned => sizes[0].max(sizes[1]),
            _ => return None,
        };
        (enough < width).then(|| {
            let (a, b) = (self.cut(a, enough), self.cut(b, enough));
            let narrow = self.binary(binary, &a, &b);
            if binary.is_comparison() { narrow } else { self.resize(&narrow, width, true) }
        })
    }

    /// The low bits of most operations depend on the low bits of their operands alone.
    fn cut(&mut self, id: FormulaId, width: u32) -> FormulaId {
        use Binary::*;
        if let Some(&known) = self.cuts.get(&(id, width)) {
            return known;
        }
        let low = match self.node(id) {
            FormulaNode::Constant(bits) => self.literal(bits, width),
            FormulaNode::Resize(inner, signed) => self.resize(&inner, width, signed),
            FormulaNode::Binary(binary @ (Add | Subtract | Multiply | And | Or | Xor), a, b) => {
                let (a, b) = (self.cut(a, width), self.cut(b, width));
                self.binary(binary, &a, &b)
            }
            FormulaNode::Binary(ShiftLeft, a, b) if self.known(b).is_some() => {
                let (a, amount) = (self.cut(a, width), self.known(b).unwrap_or(0).min(width.into()));
                self.with(ShiftLeft, a, amount as i64)
            }
            FormulaNode::Select(condition, a, b) => {
                let (a, b) = (self.cut(a, width), self.cut(b, width));
                self.select(&condition, &a, &b)
            }
            _ => self.add(FormulaNode::Resize(id, false), width),
        };
        self.cuts.insert((id, width), low);
        low
    }

    fn field(&mut self, id: FormulaId, from: u32, width: u32) -> FormulaId {
        let shifted = self.with(Binary::ShiftRightUnsigned, id, from.into());
        self.resize(&shifted, width, false)
    }

    fn power(&mut self, base: FormulaId, exponent: FormulaId) -> FormulaId {
        let width = self.width(&base);
        let (mut product, mut square) = (self.literal(1, width), base);
        for position in 0..width {
            let (is_set, more) = (self.field(exponent, position, 1), self.binary(Binary::Multiply, &product, &square));
            product = self.select(&is_set, &more, &product);
            square = self.binary(Binary::Multiply, &square, &square);
        }
        product
    }
}

impl Domain for FormulaGraph {
    type Bits = FormulaId;
    const MAX_WIDTH: u32 = 128;

    fn constant(&mut self, number: i64, width: u32) -> FormulaId {
        self.literal(i128::from(number).cast_unsigned(), width)
    }

    fn any(&mut self, width: u32) -> FormulaId {
        let pick = self.variable(u64::MAX - self.picks.len() as u64, width);
        self.picks.push(pick);
        pick
    }

    fn width(&self, id: &FormulaId) -> u32 {
        self.entries[id.0 as usize].width
    }

    fn truth(&self, id: &FormulaId) -> Option<bool> {
        self.known(*id).map(|bits| bits != 0)
    }

    fn binary(&mut self, binary: Binary, &a: &FormulaId, &b: &FormulaId) -> FormulaId {
        use Binary::*;
        let width = self.width(&a);
        let result_width = if binary.is_comparison() { 1 } else { width };
        let commutes = matches!(binary, Add | Multiply | And | Or | Xor | Equal);
        let simpler = match (self.known(a), self.known(b)) {
            (Some(a), Some(b)) => Some(self.literal(bits::binary(binary, a, b, width), result_width)),
            (Some(_), None) if commutes => Some(self.binary(binary, &b, &a)),
            (None, None) if commutes && a > b => Some(self.binary(binary, &b, &a)),
            _ if binary.is_comparison() && (self.is_choice(a, 2) || self.is_choice(b, 2)) => {
                self.by_cases(binary, a, b)
            }
            _ if binary == Power => Some(self.power(a, b)),
            (None, Some(bits)) => self.with_constant(binary, a, b, bits),
            (Some(0), None) if matches!(binary, RemainderSigned | RemainderUnsigned) => Some(a),
            (Some(0), None) if matches!(binary, DivideSigned | DivideUnsigned) => {
                let is_zero = self.with(Equal, b, 0);
                Some(self.resize(&is_zero, width, true))
            }
            _ => match binary {
                ShiftLeft | ShiftRightSigned | ShiftRightUnsigned => self.shifted_once(binary, a, b),
                And | Or if a == b => Some(a),
                Subtract | Xor | LessSigned | LessUnsigned | RemainderSigned | RemainderUnsigned if a == b => {
                    Some(self.literal(0, result_width))
                }
                DivideSigned | DivideUnsigned if a == b => {
                    let (is_zero, ones, one) =
                        (self.with(Equal, a, 0), self.constant(-1, width), self.literal(1, width));
                    Some(self.select(&is_zero, &ones, &one))
                }
                Equal if a == b => Some(self.literal(1, 1)),
                And if self.is_complement(a, b) => Some(self.literal(0, width)),
                Or if self.is_complement(a, b) => Some(self.constant(-1, width)),
                _ => None,
            },
        };
        simpler
            .or_else(|| self.narrowed(binary, a, b))
            .unwrap_or_else(|| self.add(FormulaNode::Binary(binary, a, b), result_width))
    }

    fn reverse(&mut self, &id: &FormulaId, group: u32) -> FormulaId {
        let width = self.width(&id);
        (0..width).step_by(group as usize).fold(self.literal(0, width), |all, from| {
            let part = self.field(id, from, group);
            let part = self.resize(&part, width, false);
            let placed = self.with(Binary::ShiftLeft, part, (width - group - from).into());
            self.or(all, placed)
        })
    }

    fn count(&mut self, count: BitCount, &id: &FormulaId) -> FormulaId {
        let width = self.width(&id);
        let narrow = width.ilog2() + 1;
        let mut total = self.literal(if count == BitCount::Ones { 0 } else { width.into() }, narrow);
        for i in 0..width {
            let is_set = self.field(id, if count == BitCount::TrailingZeros { width - 1 - i } else { i }, 1);
            total = if count == BitCount::Ones {
                let one = self.resize(&is_set, narrow, false);
                self.binary(Binary::Add, &total, &one)
            } else {
                let zeros = self.literal((width - 1 - i).into(), narrow);
                self.select(&is_set, &zeros, &total)
            };
        }
        self.resize(&total, width, false)
    }

    fn resize(&mut self, &id: &FormulaId, width: u32, is_signed: bool) -> FormulaId {
        let from = self.width(&id);
        match self.node(id) {
            _ if width == from => id,
            _ if width < from => self.cut(id, width),
            FormulaNode::Constant(bits) if is_signed => self.literal(signed(bits, from).cast_unsigned(), width),
            FormulaNode::Constant(bits) => self.literal(bits, width),
            FormulaNode::Resize(inner, was_signed) if self.width(&inner) < from && (is_signed || !was_signed) => {
                self.resize(&inner, width, was_signed)
            }
            _ => self.add(FormulaNode::Resize(id, is_signed), width),
        }
    }

    fn select(&mut self, &condition: &FormulaId, &then: &FormulaId, &otherwise: &FormulaId) -> FormulaId {
        match self.truth(&condition) {
            Some(false) => otherwise,
            _ if then == otherwise => then,
            Some(true) => then,
            None if self.width(&then) > 1 => {
                self.add(FormulaNode::Select(condition, then, otherwise), self.width(&then))
            }
            None => {
                let opposite = self.not(condition);
                match (self.truth(&then), self.truth(&otherwise)) {
                    (Some(true), _) => self.or(condition, otherwise),
                    (Some(false), _) => self.and(opposite, otherwise),
                    (_, Some(true)) => self.or(opposite, then),
                    (_, Some(false)) => self.and(condition, then),
                    _ => self.add(FormulaNode::Select(condition, then, otherwise), 1),
                }
            }
        }
    }
}
