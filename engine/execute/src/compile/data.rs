//! Constants: in registers, and in memory that is there from the start.

use patternc_ir::{Attr, Context, List, Op, Term, TermKind, Type};
use patternc_rewrite::machine::number_in;
use patternc_text::{Dense, dense_elements, dense_splat};

use super::{Compiled, Compiler, Pending};
use crate::code::{Global, Precision, Reg};
use crate::floats;
use crate::integers::mask;
use crate::layout::Scalar;
use crate::memory::{MAX_ALIGNMENT, global_address, over_limit};

impl Compiler<'_, '_> {
    /// An `exec.constant`, or any other op with the trait `Constant`.
    pub(super) fn constant(&mut self, op: Op) -> Compiled {
        let result = self.body().results(op).next().ok_or("it has no result")?;
        let scalars = self.scalars(self.result_type(op))?;
        let bits = listed(self.machine.context, self.machine.constant_attribute(result), scalars.len() as u64)?;
        let each = scalars.iter().zip(bits.iter().cycle());
        each.clone().for_each(|(&scalar, &bits)| self.program.precision.note(scalar, bits));
        let lanes: Vec<Reg> = each.map(|(scalar, bits)| self.out.number(bits & mask(scalar.width))).collect();
        self.define(op, lanes)
    }

    /// Adds a global for an `exec.data`, and gives its address.
    pub(super) fn data(&mut self, op: Op) -> Compiled<u64> {
        let ty = self.stated_type(op);
        let (layout, alignment) = (self.layout(ty)?, self.alignment(op)?.min(MAX_ALIGNMENT));
        self.global_bytes += layout.size;
        if self.global_bytes > self.limits.memory {
            return Err(over_limit(self.limits.memory));
        }
        let mut bytes = None;
        if let Some(value) = self.attribute(op, "value") {
            let all = listed(self.machine.context, Attr::from_word(value), layout.lanes)?;
            let (bytes, mut all) = (bytes.insert(vec![0u8; layout.size as usize]), all.iter().cycle());
            layout.each_lane(0, &mut |bit, scalar| {
                let bits = all.next().unwrap_or(&0) & mask(scalar.width);
                self.program.precision.note(scalar, bits);
                let bits = bits << (bit % 8);
                bytes[bit as usize / 8..].iter_mut().zip(bits.to_le_bytes()).for_each(|(byte, part)| *byte |= part);
            });
        }
        let (address, body) = (global_address(self.program.globals.len(), alignment), self.body().regions(op)[0]);
        let (at, is_constant) = (self.body().loc(op), self.flag(op, "is_constant"));
        self.program.globals.push(Global { at, size: layout.size, alignment, bytes, is_constant });
        if self.body().entry(body).is_some() {
            let function = self.add_function(String::new(), None);
            self.program.initializers.push(function);
            self.pending.push(Pending { function, body, fills: Some((address, ty)) });
        }
        Ok(address)
    }
}

impl Precision {
    fn note(&mut self, scalar: Scalar, bits: u128) {
        if let Some(format) = scalar.float.filter(|format| format.width <= 64) {
            let size = floats::value(format, bits).abs();
            self.has_specials |= !size.is_finite();
            self.has_extremes |= size.is_finite() && size != 0.0 && !(1e-4..=1e4).contains(&size);
        }
    }
}

/// The bits of each scalar that an attribute lists, for so many lanes. A shorter list is to be repeated.
fn listed(context: &Context, attribute: Attr, lanes: u64) -> Compiled<Vec<u128>> {
    let mut bits = Vec::new();
    match add_scalars(context, attribute, true, &mut bits) {
        Some(()) if lanes.is_multiple_of(bits.len() as u64) => Ok(bits),
        Some(()) => Err(format!("its constant lists {} numbers, and its type has {lanes}", bits.len())),
        None => Err(format!("`{}` does not list its numbers", context.show(attribute))),
    }
}

fn add_scalars(context: &Context, attribute: Attr, is_whole: bool, bits: &mut Vec<u128>) -> Option<()> {
    match (context.kind(attribute), context.words(attribute)) {
        (TermKind::INTEGER_ATTR, &[small, _, 0]) => bits.push(i128::from(small as i64) as u128),
        (TermKind::INTEGER_ATTR, _) => {
            bits.push((number_in(context, attribute)? & num_bigint::BigInt::from(u128::MAX)).try_into().ok()?)
        }
        (TermKind::FLOAT_ATTR, _) => bits.push(context.float_value(attribute)?.bits),
        (TermKind::STRING_ATTR, &[text, _]) => {
            bits.extend(context.text(Term::from_word(text)).iter().map(|&byte| u128::from(byte)))
        }
        (TermKind::ARRAY_ATTR, &[items]) => {
            let mut items = context.words(List::from_word(items)).iter();
            items.try_for_each(|&item| add_scalars(context, Attr::from_word(item), false, bits))?
        }
        (TermKind::DENSE, _) => {
            let splat = dense_splat(context, attribute).filter(|_| is_whole).map(|splat| vec![splat]);
            let elements = splat.or_else(|| dense_elements(context, attribute, patternc_text::MAX_LISTED))?;
            elements.into_iter().try_for_each(|element| add_scalars(context, element, false, bits))?
        }
        (TermKind::SPARSE, &[indices, ty, values]) => {
            add_sparse(context, Attr::from_word(indices), Type::from_word(ty), Attr::from_word(values), bits)?
        }
        _ => return None,
    }
    Some(())
}

/// Each row of `indices` is the place of one of `values`, and the other elements are zero.
fn add_sparse(context: &Context, indices: Attr, ty: Type, values: Attr, bits: &mut Vec<u128>) -> Option<()> {
    let (shape, _) = patternc_text::shape_and_element(context, ty)?;
    let whole = Dense::new(context, ty).filter(|it| it.parts == 1 && it.count <= patternc_text::MAX_LISTED as u64)?;
    let (start, mut given) = (bits.len(), Vec::new());
    bits.resize(start + whole.count as usize, 0);
    if indices.is_some() {
        add_scalars(context, values, false, &mut given)?;
        for (row, value) in patternc_text::dense_integers(context, indices)?.chunks(shape.len().max(1)).zip(given) {
            let position = row.iter().zip(shape).fold(0, |all, (&index, &size)| all * size + index as u64);
            *bits.get_mut(start + position as usize)? = value;
        }
    }
    Some(())
}
