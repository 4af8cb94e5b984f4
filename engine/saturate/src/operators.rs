//! What an e-node is beside its operands, and how it treats poison.

use patternc_ir::cache::Switch;
use patternc_ir::{Attr, Body, Context, NewOp, Op, OpKind, Slots, Type, Value, Word};
use patternc_rewrite::machine::{INDEX_WIDTHS, Machine, number_in, width_on};
use patternc_schema::meaning::{Behaviour, Integer, Outline};
use patternc_schema::{Arity, OpDef, Step, Traits};
use patternc_text::{bit_width, dense_splat, shape_and_element};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Setup;
use super::graph::MAX_OPERANDS;

/// The cost of an op that has none declared. That of a constant is zero.
const DEFAULT_COST: u32 = 10;

/// An op without its operands.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Form {
    pub kind: OpKind,
    pub result: Type,
    pub operands: [Type; MAX_OPERANDS],
    pub mask: u64,
    pub words: SmallVec<[Word; 2]>,
}

#[derive(Default)]
pub struct Operator {
    pub form: Form,
    /// The value from outside the graph that it stands for, if it is no op.
    pub leaf: Value,
    /// What the decision tree calls its kind.
    pub index: u32,
    pub cost: u32,
    pub commutes: bool,
    pub has_meaning: bool,
    /// Whatever its operands are.
    pub behaviour: Behaviour,
    /// For a constant: its attribute, and the numbers that it is.
    pub constant: Option<(Attr, [Option<i64>; 2])>,
}

/// What has been worked out from meanings.
#[derive(Default)]
pub struct Behaviours {
    known: FxHashMap<(Form, [Attr; MAX_OPERANDS]), Behaviour>,
    without_flags: FxHashMap<Form, Form>,
}

impl Form {
    /// `None` if the op cannot be an e-node.
    pub fn of(machine: &Machine, op: Op) -> Option<Self> {
        let (body, def) = (&machine.ir.body, machine.context.op_def(machine.ir.body.kind(op))?);
        let picks = def.meaning.is_some_and(|meaning| meaning.steps.iter().any(|step| matches!(step, Step::Any(_))));
        let count = body.operands(op).len();
        let fits = def.traits.has(Traits::PURE)
            && body.is_plain(op)
            && body.results(op).len() == 1
            && (def.traits.has(Traits::CONSTANT) || (1..=MAX_OPERANDS).contains(&count))
            && def.operands.iter().all(|group| group.arity == Arity::One)
            && def.volatile.is_none()
            && !def.traits.has(Traits::TERMINATOR)
            && !picks;
        let type_at = |i| body.operands(op).get(i).map_or(Type::NONE, |&operand| body.type_of(operand));
        fits.then(|| Self {
            kind: body.kind(op),
            result: body.results(op).next().map_or(Type::NONE, |result| body.type_of(result)),
            operands: std::array::from_fn(type_at),
            mask: body.slots(op).mask,
            words: body.slots(op).words.into(),
        })
    }

    /// Creates an op that is in no block yet.
    pub fn create(&self, body: &mut Body, operands: &[Value], like: Op) -> Op {
        let (kind, slots) = (self.kind, self.slots());
        body.new_op(&NewOp {
            kind,
            loc: body.debug_loc(like),
            operands,
            result_types: &[self.result],
            slots,
            ..NewOp::default()
        })
    }

    pub fn slots(&self) -> Slots<'_> {
        Slots { mask: self.mask, words: &self.words }
    }

    fn attributes(&self, def: &OpDef) -> Vec<u64> {
        (0..def.attributes.len()).map(|slot| self.slots().get(slot).unwrap_or(0)).collect()
    }

    /// Calls `ask` for each width of `index`. `None` if the op has no meaning that holds lane by lane.
    fn outlines<T>(&self, context: &Context, constants: &[Attr], ask: impl Fn(Outline) -> T) -> Option<[T; 2]> {
        let meaning = &context.op_def(self.kind)?.meaning.filter(|meaning| meaning.results.len() == 1)?;
        let (types, shape) = (self.operands.iter().filter_map(|ty| ty.some()), |ty| shape_and_element(context, ty));
        let lanes = shape(self.result).map(|(lanes, _)| lanes);
        if types.clone().filter_map(shape).any(|(own, _)| Some(own) != lanes) {
            return None;
        }
        Some(INDEX_WIDTHS.map(|index_width| {
            // An op that has a meaning treats floats and pointers as bits.
            let width = |ty| {
                let scalar = shape(ty).map_or(ty, |(_, element)| element);
                width_on(context, scalar, index_width)
                    .unwrap_or(bit_width(context, scalar).map_or(64, |bits| bits.clamp(1, 1 << 16)) as u32)
            };
            let operands = types.clone().zip(constants).map(|(ty, &constant)| {
                let number = number_in(context, dense_splat(context, constant).unwrap_or(constant));
                (width(ty), number.map(|number| Integer::new(number, width(ty))))
            });
            ask(Outline { meaning, operands: &operands.collect::<Vec<_>>(), result_width: width(self.result) })
        }))
    }
}

impl Operator {
    /// `op` has this form, but perhaps for its flags.
    pub fn new(machine: &Machine, setup: &Setup, behaviours: &mut Behaviours, form: Form, op: Op) -> Self {
        let (def, result) = (machine.context.op_def(form.kind), machine.ir.body.results(op).next().unwrap_or_default());
        let traits = machine.context.traits(form.kind);
        let is_constant = traits.has(Traits::CONSTANT);
        let own_ops = &machine.libraries[setup.library.index()].own_ops;
        Self {
            leaf: Value::NONE,
            index: own_ops.get(form.kind.0 as usize).copied().unwrap_or(u32::MAX),
            cost: setup.costs.get(&form.kind).copied().unwrap_or(if is_constant { 0 } else { DEFAULT_COST }),
            commutes: traits.has(Traits::COMMUTATIVE)
                && form.operands[0] == form.operands[1]
                && form.operands[2].is_none(),
            has_meaning: def.is_some_and(|def| def.meaning.is_some()),
            behaviour: behaviours.of(machine.context, setup, &form, Default::default()),
            constant: is_constant.then(|| (machine.constant_attribute(result), machine.constant_numbers(result))),
            form,
        }
    }
}

impl Behaviours {
    /// `constants` has `NONE` for an operand that is not known.
    pub fn of(&mut self, context: &Context, setup: &Setup, form: &Form, constants: [Attr; MAX_OPERANDS]) -> Behaviour {
        if !Switch::Behaviours.is_on() {
            self.known.clear();
        }
        *self.known.entry((form.clone(), constants)).or_insert_with(|| {
            let Some(def) = context.op_def(form.kind) else { return Behaviour::default() };
            match form.outlines(context, &constants, |outline| outline.behaviour(&form.attributes(def))) {
                Some([wide, narrow]) => Behaviour {
                    is_total: wide.is_total && narrow.is_total,
                    strict: wide.strict & narrow.strict,
                    is_jointly_strict: wide.strict == narrow.strict
                        && wide.is_jointly_strict
                        && narrow.is_jointly_strict,
                },
                // Whoever writes an identity about an op says that it is plain algebra.
                None if def.traits.has(Traits::CONSTANT)
                    || (def.meaning.is_none()
                        && setup.named.contains(&form.kind)
                        && !def.traits.has(Traits::MAY_TRAP)) =>
                {
                    Behaviour { is_total: true, strict: (1 << def.operands.len()) - 1, is_jointly_strict: false }
                }
                None => Behaviour::default(),
            }
        })
    }

    /// The form without the optional attributes that only make its result poison for some operands.
    pub fn without_flags(&mut self, context: &Context, form: &Form) -> Form {
        let Some(def) = context.op_def(form.kind).filter(|def| form.mask != 0 && def.meaning.is_some()) else {
            return form.clone();
        };
        let strip = || {
            let steps = def.meaning.map_or(&[][..], |meaning| meaning.steps);
            let is_flag = |slot: usize| {
                def.attributes[slot].optional
                    && steps.iter().any(|step| matches!(*step, Step::Flag(at, _) if usize::from(at) == slot))
            };
            let kept = (0..def.attributes.len()).filter(|&slot| !is_flag(slot));
            let kept = kept.filter_map(|slot| Some((1u64 << slot, form.slots().get(slot)?)));
            let (mask, words) = (kept.clone().map(|slot| slot.0).sum(), kept.map(|slot| slot.1).collect());
            let plain = Form { mask, words, ..form.clone() };
            let is_same = |outline: Outline| outline.has_same_value(&form.attributes(def), &plain.attributes(def));
            match form.outlines(context, &[Attr::NONE; MAX_OPERANDS], is_same) {
                Some([true, true]) => plain,
                _ => form.clone(),
            }
        };
        self.without_flags.entry(form.clone()).or_insert_with(strip).clone()
    }
}
