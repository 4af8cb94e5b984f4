//! Evaluates an op's declared meaning on constant operands, lane by lane and at any width.

use num_bigint::BigInt;
use patternc_ir::{Attr, Context, List, Op, Str, TermKind, Type, Word};
use patternc_schema::meaning::{self, Application, Exact, Integer};
use patternc_schema::{Meaning, UNSET_INT};
use patternc_text::{dense_elements, dense_of, dense_splat, shape_and_element};

use super::Machine;

/// A constant with more elements than this is only folded if it is a splat.
const MAX_LANES: usize = 1024;
/// Division takes time in the square of the width.
const MAX_WIDTH: u64 = 1 << 16;

/// The widths that `index` has on some target. Its constants are kept in the first.
pub const INDEX_WIDTHS: [u32; 2] = [64, 32];

impl Machine<'_> {
    /// Whether the op has a meaning, and only constants for operands.
    #[inline]
    pub fn may_fold(&self, op: Op) -> bool {
        self.registry.op(self.ir.body.kind(op)).is_some_and(|info| info.has_meaning)
            && self.ir.body.operands(op).iter().all(|&operand| self.constant_attribute(operand).is_some())
    }

    /// An attribute for each result, if all of them are known and defined.
    pub fn folded(&self, op: Op) -> Option<List> {
        let (context, body) = (self.context, &self.ir.body);
        let def = context.op_def(body.kind(op))?;
        let types: Vec<Type> = body.results(op).map(|result| body.type_of(result)).collect();
        let shape = |ty| shape_and_element(context, ty).map(|(shape, _)| shape);
        let lanes = shape(*types.first()?);
        if lanes.is_some_and(|lanes| lanes.contains(&(UNSET_INT as Word))) {
            return None;
        }
        let operands = body.operands(op).iter().map(|&operand| {
            let (ty, constant) = (body.type_of(operand), self.constant_attribute(operand));
            let elements = match shape(ty) {
                None => vec![constant],
                own if own != lanes => return None,
                _ => constant_lanes(context, constant)?,
            };
            Some((self.scalar_of(ty), elements)).filter(|operand| !operand.1.is_empty())
        });
        let operands: Vec<(Type, Vec<Attr>)> = operands.collect::<Option<_>>()?;
        let attributes = (0..def.attributes.len()).map(|slot| Integer::new(body.slots(op).get(slot).unwrap_or(0), 64));
        let lane = Lane {
            context,
            meaning: def.meaning?,
            attributes: attributes.collect(),
            results: types.iter().map(|&ty| self.scalar_of(ty)).collect(),
        };
        let mut results = vec![Vec::new(); types.len()];
        for i in 0..operands.iter().map(|operand| operand.1.len()).max().unwrap_or(1) {
            let operands: Vec<_> = operands.iter().map(|(ty, elements)| (*ty, elements[i % elements.len()])).collect();
            results.iter_mut().zip(lane.on_any_target(&operands)?).for_each(|(all, element)| all.push(element));
        }
        let results = types.iter().zip(&results).map(|(&ty, elements)| match lanes {
            None => elements[0].word(),
            Some(_) => dense_of(context, ty, elements).word(),
        });
        Some(context.list(&results.collect::<Vec<_>>()))
    }
}

/// The elements of a dense constant, with only one for a splat.
pub fn constant_lanes(context: &Context, dense: Attr) -> Option<Vec<Attr>> {
    dense_splat(context, dense).map(|splat| vec![splat]).or_else(|| dense_elements(context, dense, MAX_LANES))
}

/// The width of an integer type, or of `index` on some target.
pub fn width_on(context: &Context, ty: Type, index_width: u32) -> Option<u32> {
    let (width, _) = context.integer_width(ty).filter(|(width, _)| (1..=MAX_WIDTH).contains(width))?;
    Some(if context.kind(ty) == TermKind::INDEX { index_width } else { width as u32 })
}

/// The number in an integer attribute.
pub fn number_in(context: &Context, attribute: Attr) -> Option<BigInt> {
    match context.parameters(attribute, TermKind::INTEGER_ATTR)? {
        [small, _, 0] => Some((small as i64).into()),
        [_, _, digits] => BigInt::parse_bytes(context.text(Str::from_word(digits)), 10),
    }
}

/// An op on scalars.
struct Lane<'a> {
    context: &'a Context,
    meaning: Meaning,
    attributes: Vec<Integer>,
    results: Vec<Type>,
}

impl Lane<'_> {
    fn on_any_target(&self, operands: &[(Type, Attr)]) -> Option<Vec<Attr>> {
        let [widest, narrowest] = INDEX_WIDTHS;
        let results = self.on(widest, operands)?;
        let mut types = operands.iter().map(|operand| &operand.0).chain(&self.results);
        if types.any(|&ty| self.context.kind(ty) == TermKind::INDEX) {
            let agrees =
                |(narrow, wide): (&Integer, &Integer)| *narrow == Integer::new(wide.unsigned(), narrow.width());
            self.on(narrowest, operands).filter(|narrow| narrow.iter().zip(&results).all(agrees))?;
        }
        let attribute = |(&ty, bits): (&Type, &Integer)| self.context.wide_integer_attr(ty, bits.unsigned());
        Some(self.results.iter().zip(&results).map(attribute).collect())
    }

    fn on(&self, index_width: u32, operands: &[(Type, Attr)]) -> Option<Vec<Integer>> {
        let width = |ty| width_on(self.context, ty, index_width);
        let operands = operands.iter().map(|&(ty, attribute)| {
            let bits = Integer::new(number_in(self.context, attribute)?, width(ty)?);
            Some(meaning::Lane { bits, poison: Integer::new(0, 1) })
        });
        let application = Application {
            operands: &operands.collect::<Option<Vec<_>>>()?,
            attributes: &self.attributes,
            result_widths: &self.results.iter().map(|&ty| width(ty)).collect::<Option<Vec<_>>>()?,
        };
        let evaluated = meaning::evaluate(&mut Exact::default(), &self.meaning, &application).ok()?;
        let results = evaluated.results.into_iter().map(|result| result.poison.is_zero().then_some(result.bits));
        results.collect::<Option<_>>().filter(|_| evaluated.undefined.is_zero())
    }
}
