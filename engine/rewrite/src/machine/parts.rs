//! Reading a declared op's parts as rules see them, and checking them against the declaration.

use patternc_ir::registry::LibraryId;
use patternc_ir::{Attr, Body, List, Op, OpKind, Str, Term, TermKind, Type, Value, Word};
use patternc_schema::{
    Arity, AttributeDef, AttributeKind, EnumDef, Formula, FunctionId, OpDef, Part, Scalar, Traits, UNSET_INT,
};
use patternc_text::fits;
use smallvec::SmallVec;

use super::{Items, Machine, Outcome, Stop, held, plain_number};

impl Machine<'_> {
    /// The value of a single operand group. The decision trees walk these.
    #[inline(always)]
    pub fn operand(&self, op: Op, group: usize) -> Value {
        match self.registry.op(self.ir.body.kind(op)) {
            Some(info) if group < info.single_operands.into() => {
                self.ir.body.operands(op).get(group).copied().unwrap_or_default()
            }
            info => self.later_operand(op, info.map(|info| info.def), group),
        }
    }

    #[inline(never)]
    fn later_operand(&self, op: Op, def: Option<&OpDef>, group: usize) -> Value {
        def.and_then(|def| self.ir.body.operand_group(op, def, group).first().copied()).unwrap_or_default()
    }

    /// Whatever tells a rule where a value comes from must note that, as this does.
    #[inline]
    pub fn defining_op(&self, value: Value) -> Op {
        self.ir.reads.ask_of_definition(true, false);
        self.ir.body.defining_op(value)
    }

    /// The op of which the value is the only result.
    #[inline]
    pub fn sole_definer(&self, value: Value) -> Op {
        let op = self.defining_op(value);
        if self.ir.body.results(op).len() == 1 { op } else { Op::NONE }
    }

    /// What a value answers when a decision tree asks which constant it is: so many of these numbers.
    #[inline(never)]
    pub fn constant_answers(&self, value: Value) -> ([i64; 4], usize) {
        let [Some(signed), unsigned] = self.constant_numbers(value) else { return ([0; 4], 0) };
        ([patternc_schema::plan::ANY_CONSTANT, signed, unsigned.unwrap_or(0), 0], 2 + usize::from(unsigned.is_some()))
    }

    /// The numbers that an integer or splat constant is: with its sign, and without if that is another.
    #[inline(always)]
    pub fn constant_numbers(&self, value: Value) -> [Option<i64>; 2] {
        match self.constant_attribute(value).some() {
            Some(attribute) => self.numbers_in(attribute, self.ir.body.type_of(value)),
            None => [None; 2],
        }
    }

    #[inline(never)]
    fn numbers_in(&self, attribute: Attr, ty: Type) -> [Option<i64>; 2] {
        let context = self.context;
        let parameters = |attribute: Attr| context.parameters::<3>(attribute, TermKind::INTEGER_ATTR);
        let scalar = parameters(attribute).or_else(|| parameters(patternc_text::dense_splat(context, attribute)?));
        let width = match context.parameters(ty, TermKind::INTEGER) {
            Some([width, _]) => Some(width),
            None => context.integer_width(self.scalar_of(ty)).map(|(width, _)| width),
        };
        let (Some([number, _, 0]), Some(width @ 1..)) = (scalar, width) else { return [None; 2] };
        if width >= 64 {
            return [Some(number as i64), None];
        }
        let (signed, unsigned) =
            ((number as i64) << (64 - width) >> (64 - width), (number & (u64::MAX >> (64 - width))) as i64);
        [Some(signed), (signed != unsigned).then_some(unsigned)]
    }

    #[inline(always)]
    pub fn constant_attribute(&self, value: Value) -> Attr {
        self.ir.reads.ask_of_definition(false, true);
        let op = self.ir.body.defining_op(value);
        match self.registry.op(self.ir.body.kind(op)).filter(|info| info.traits.has(Traits::CONSTANT)) {
            Some(info) if info.starts_with_attribute => Attr::from_word(self.ir.body.first_slot(op)),
            Some(_) => self.first_attribute(op),
            None => Attr::NONE,
        }
    }

    #[inline(never)]
    fn first_attribute(&self, op: Op) -> Attr {
        match (self.context.op_def(self.ir.body.kind(op)), self.ir.body.slots(op).get(0)) {
            (Some(def), Some(word)) => match &def.attributes[0].kind {
                AttributeKind::Attr { .. } => Attr::from_word(word),
                kind => patternc_text::encode_attribute(self.context, kind, word),
            },
            _ => Attr::NONE,
        }
    }

    #[inline]
    pub fn scalar_of(&self, ty: Type) -> Type {
        match self.context.kind(ty) {
            TermKind::VECTOR | TermKind::TENSOR => Type::from_word(self.context.words(ty)[1]),
            _ => ty,
        }
    }

    /// From the word that an op stores for an attribute, to the word that a rule sees.
    #[inline]
    pub fn rule_view(&mut self, kind: &AttributeKind, stored: Option<Word>) -> Word {
        match (kind, stored) {
            (AttributeKind::Int(_), _) => stored.and_then(|number| held(number as i64)).unwrap_or(UNSET_INT) as Word,
            (AttributeKind::Enum(EnumDef { flags: true, .. }), None | Some(0)) => List::EMPTY.word(),
            (AttributeKind::Enum(def), Some(stored)) => self.case_names(def, stored as i64),
            (_, stored) => stored.unwrap_or(0),
        }
    }

    /// The inverse of [`Machine::rule_view`].
    #[inline]
    pub(super) fn stored_form(&mut self, def: &AttributeDef, word: Word) -> Outcome<Option<Word>> {
        Ok(match def.kind {
            AttributeKind::Int(_) if word as i64 == UNSET_INT => None,
            AttributeKind::Int(scalar) => Some(self.fitted(def, scalar, plain_number(word as i64) as Word)?),
            AttributeKind::Bool => (word != 0 || !def.optional).then_some(word),
            AttributeKind::Enum(cases) if cases.flags => {
                let mut bits = 0;
                for i in 0..self.items(Items(word)).len() {
                    bits |= self.case_value(&cases, self.items(Items(word))[i])?;
                }
                (bits != 0 || !def.optional).then_some(bits)
            }
            _ if word == 0 => None,
            AttributeKind::Enum(cases) => Some(self.case_value(&cases, word)?),
            AttributeKind::Ints(Scalar::Index | Scalar::Integer(64)) => Some(self.freeze_numbers(Items(word))),
            AttributeKind::Ints(scalar) => {
                let numbers: SmallVec<[Word; 8]> = self.items(Items(word)).into();
                let numbers: SmallVec<[Word; 8]> = numbers
                    .into_iter()
                    .map(|number| self.fitted(def, scalar, plain_number(number as i64) as Word))
                    .collect::<Outcome<_>>()?;
                Some(self.context.list(&numbers).word())
            }
            _ => Some(word),
        })
    }

    /// Runs a formula of an op's declaration on the parts that `input` reads.
    #[inline]
    pub fn apply(
        &mut self,
        kind: OpKind,
        formula: &Formula,
        mut input: impl FnMut(&mut Self, &'static OpDef, Part) -> Word,
    ) -> Outcome {
        let info = self.registry.op(kind).ok_or(Stop)?;
        let mut arguments: SmallVec<[Word; 4]> = SmallVec::new();
        formula.inputs.iter().for_each(|&part| arguments.push(input(self, info.def, part)));
        self.call(info.library, formula.function, &arguments)
    }

    /// A part of an op that exists, for [`Machine::apply`].
    pub fn part_of(&mut self, op: Op, def: &OpDef, part: Part) -> Word {
        let group = match part {
            Part::Attribute(slot) => {
                return self.rule_view(&def.attributes[slot as usize].kind, self.ir.body.slots(op).get(slot.into()));
            }
            Part::OperandPointee(_) | Part::ResultPointee(_) | Part::Region(_) => return 0,
            Part::OperandType(i) => &def.operands[i as usize],
            Part::ResultType(i) => &def.results[i as usize],
        };
        let mut range = self.ir.body.part_range(op, def, part);
        let ty = |body: &Body, position| body.type_of(body.part_value(op, part, position)).word();
        match group.arity {
            Arity::Variadic => self.list_from(|body, list| list.extend(range.map(|position| ty(body, position)))).0,
            _ => range.next().map_or(0, |position| ty(&self.ir.body, position)),
        }
    }

    /// Whether a type or attribute passes a declaration's test.
    #[inline]
    pub fn passes(&mut self, library: LibraryId, test: FunctionId, term: Term) -> bool {
        if !self.setting.enforces_types {
            return true;
        }
        let mut passes = false;
        _ = self.succeeds(|machine| machine.call(library, test, &[term.word()]).map(|word| passes = word != 0));
        passes
    }

    fn case_names(&mut self, def: &EnumDef, stored: i64) -> Word {
        let context = self.context;
        if !def.flags {
            return def.name_of(stored).map_or(0, |name| context.string(name).word());
        }
        let set = def.cases.iter().filter(|case| case.1.count_ones() == 1 && stored & case.1 != 0);
        self.list_of(set.map(|case| context.string(case.0).word())).0
    }

    fn case_value(&mut self, def: &EnumDef, name: Word) -> Outcome {
        let name = Str::from_word(name);
        let value = def.value_of(self.context.text(name)).map(i64::cast_unsigned);
        value.ok_or_else(|| {
            self.fail(|machine| format!("\"{}\" is not a case of `{}`", machine.context.show(name), def.name))
        })
    }

    /// As the reader stores it: with a sign.
    fn fitted(&mut self, def: &AttributeDef, scalar: Scalar, word: Word) -> Outcome {
        match scalar {
            Scalar::Integer(1) if word <= 1 => Ok(word),
            Scalar::Integer(width @ ..64) if fits(word as i64, width.into()) => {
                Ok(((word as i64) << (64 - width) >> (64 - width)) as Word)
            }
            Scalar::Integer(width @ ..64) => {
                Err(self.fail(|_| format!("{} does not fit the {width} bits of `{}`", word as i64, def.name)))
            }
            _ => Ok(word),
        }
    }
}
