//! What an e-node is beside its operands, and how it treats poison.

use std::ops::Index;

use patternc_ir::cache::Switch;
use patternc_ir::{Attr, Body, Context, NewOp, Op, OpKind, Slots, Type, Value, Word};
use patternc_rewrite::machine::{INDEX_WIDTHS, Machine, number_in, width_on};
use patternc_schema::meaning::{Behaviour, Integer, KnownOp};
use patternc_schema::{Arity, MeaningStep, OpDef, Traits};
use patternc_text::{bit_width, dense_splat, shape_and_element};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ids::OperatorId;
use crate::setup::Setup;
use crate::tree::MAX_OPERANDS;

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

/// The operators that the e-graphs of one body have met.
#[derive(Default)]
pub struct Operators {
    all: Vec<Operator>,
    by_form: FxHashMap<Form, OperatorId>,
    /// What is known of one that is not total, when some of its operands are constants.
    behaviours: FxHashMap<(OperatorId, [Attr; MAX_OPERANDS]), Behaviour>,
}

impl Form {
    /// `None` if the op has more parts than a form holds.
    #[inline]
    pub fn of(body: &Body, op: Op) -> Option<Self> {
        let (operands, mut results, slots) = (body.operands(op), body.results(op), body.slots(op));
        if operands.len() > MAX_OPERANDS || results.len() != 1 || !body.is_plain(op) {
            return None;
        }
        let mut types = [Type::NONE; MAX_OPERANDS];
        types.iter_mut().zip(operands).for_each(|(ty, &operand)| *ty = body.type_of(operand));
        let (result, words) = (body.type_of(results.next()?), SmallVec::from_slice(slots.words));
        Some(Self { kind: body.kind(op), result, operands: types, mask: slots.mask, words })
    }

    /// Whether an op of this form only computes a value, and the same one each time.
    fn is_function(&self, def: &OpDef) -> bool {
        let picks =
            def.meaning.is_some_and(|meaning| meaning.steps.iter().any(|step| matches!(step, MeaningStep::Any(_))));
        def.traits.has(Traits::PURE)
            && (def.traits.has(Traits::CONSTANT) || self.operands[0].is_some())
            && def.operands.iter().all(|group| group.arity == Arity::One)
            && def.volatile.is_none()
            && !def.traits.has(Traits::TERMINATOR)
            && !picks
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
    fn outlines<T: Copy>(&self, context: &Context, constants: &[Attr], ask: impl Fn(KnownOp) -> T) -> Option<[T; 2]> {
        let meaning = &context.op_def(self.kind)?.meaning.filter(|meaning| meaning.results.len() == 1)?;
        let (types, shape) = (self.operands.iter().filter_map(|ty| ty.some()), |ty| shape_and_element(context, ty));
        let lanes = shape(self.result).map(|(lanes, _)| lanes);
        if types.clone().filter_map(shape).any(|(own, _)| Some(own) != lanes) {
            return None;
        }
        let has_index = types.clone().chain([self.result]).any(|ty| {
            let scalar = shape(ty).map_or(ty, |(_, element)| element);
            width_on(context, scalar, INDEX_WIDTHS[0]) != width_on(context, scalar, INDEX_WIDTHS[1])
        });
        let on = |index_width| {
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
            ask(KnownOp { meaning, operands: &operands.collect::<Vec<_>>(), result_width: width(self.result) })
        };
        let wide = on(INDEX_WIDTHS[0]);
        Some([wide, if has_index { on(INDEX_WIDTHS[1]) } else { wide }])
    }

    /// `constants` has `NONE` for an operand that is not known.
    fn behaviour(&self, context: &Context, setup: &Setup, constants: [Attr; MAX_OPERANDS]) -> Behaviour {
        let Some(def) = context.op_def(self.kind) else { return Behaviour::default() };
        let total = Behaviour { is_total: true, strict: (1 << def.operands.len()) - 1, is_jointly_strict: false };
        // Whoever writes an identity about an op says that it is plain algebra.
        let is_algebra = def.meaning.is_none() && setup.named.contains(&self.kind) && !def.traits.has(Traits::MAY_TRAP);
        match self.outlines(context, &constants, |outline| outline.behaviour(&self.attributes(def))) {
            Some([wide, narrow]) => Behaviour {
                is_total: wide.is_total && narrow.is_total,
                strict: wide.strict & narrow.strict,
                is_jointly_strict: wide.strict == narrow.strict && wide.is_jointly_strict && narrow.is_jointly_strict,
            },
            None if is_algebra || def.traits.has(Traits::CONSTANT) => total,
            None => Behaviour::default(),
        }
    }

    /// The form without the optional attributes that only make its result poison for some operands, if it has any.
    fn without_flags(&self, context: &Context) -> Option<Self> {
        let def = context.op_def(self.kind)?;
        let steps = def.meaning?.steps;
        let is_flag = |slot: usize| {
            def.attributes[slot].optional
                && steps.iter().any(|step| matches!(*step, MeaningStep::Flag(at, _) if usize::from(at) == slot))
        };
        let kept = (0..def.attributes.len()).filter(|&slot| !is_flag(slot));
        let kept = kept.filter_map(|slot| Some((1u64 << slot, self.slots().get(slot)?)));
        let (mask, words) = (kept.clone().map(|slot| slot.0).sum(), kept.map(|slot| slot.1).collect());
        let plain = Some(Self { mask, words, ..self.clone() }).filter(|plain| plain.mask != self.mask)?;
        let is_same = |outline: KnownOp| outline.has_same_value(&self.attributes(def), &plain.attributes(def));
        (self.outlines(context, &[Attr::NONE; MAX_OPERANDS], is_same)? == [true, true]).then_some(plain)
    }
}

impl Operator {
    /// `op` has this form, but perhaps for its flags.
    fn new(machine: &Machine, setup: &Setup, form: Form, op: Op) -> Self {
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
            behaviour: form.behaviour(machine.context, setup, Default::default()),
            constant: is_constant.then(|| (machine.constant_attribute(result), machine.constant_numbers(result))),
            form,
        }
    }
}

impl Operators {
    /// The operator of an op, once its flags are gone. `None` if the op cannot be an e-node.
    pub fn of(&mut self, machine: &Machine, setup: &Setup, op: Op) -> Option<OperatorId> {
        let form = Form::of(&machine.ir.body, op)?;
        if let Some(&operator) = self.by_form.get(&form) {
            return Some(operator);
        }
        form.is_function(machine.context.op_def(form.kind)?).then(|| self.add(machine, setup, form, op))
    }

    fn add(&mut self, machine: &Machine, setup: &Setup, form: Form, op: Op) -> OperatorId {
        let operator = match form.without_flags(machine.context) {
            Some(plain) => self.by_form.get(&plain).copied().unwrap_or_else(|| self.add(machine, setup, plain, op)),
            None => self.push(Operator::new(machine, setup, form.clone(), op)),
        };
        self.by_form.insert(form, operator);
        operator
    }

    pub fn leaf(&mut self, leaf: Value, result: Type) -> OperatorId {
        self.push(Operator { form: Form { result, ..Form::default() }, leaf, index: u32::MAX, ..Operator::default() })
    }

    fn push(&mut self, operator: Operator) -> OperatorId {
        self.all.push(operator);
        (self.all.len() - 1).into()
    }

    /// `constants` has `NONE` for an operand that is not known.
    pub fn behaviour(
        &mut self,
        context: &Context,
        setup: &Setup,
        operator: OperatorId,
        constants: [Attr; MAX_OPERANDS],
    ) -> Behaviour {
        let known = &self.all[operator];
        if known.behaviour.is_total || constants == [Attr::NONE; MAX_OPERANDS] {
            return known.behaviour;
        } else if !Switch::Behaviours.is_on() {
            self.behaviours.clear();
        }
        *self.behaviours.entry((operator, constants)).or_insert_with(|| known.form.behaviour(context, setup, constants))
    }
}

impl Index<OperatorId> for Operators {
    type Output = Operator;

    #[inline]
    fn index(&self, operator: OperatorId) -> &Operator {
        &self.all[operator]
    }
}
