//! Makes an op from its declaration alone, and values of the types that only a user's ops can make and read.

use patternc_ir::registry::LibraryId;
use patternc_ir::{Context, Definition, List, NewOp, Op, OpKind, Term, TermKind, Type, Value, Word};
use patternc_rewrite::machine::{Items, Machine};
use patternc_schema::program::Role;
use patternc_schema::{Arity, AttributeDef, AttributeKind, OpDef, ParameterKind, Part, TypeSpec, UNSET_INT, ValueDef};

use crate::generate::{Made, Maker, Method};

/// How often the parts of an op are drawn anew, until its verifier takes them.
const TRIES: usize = 24;
/// How deep a user's ops are nested to make or to read a value.
const MAX_DEPTH: usize = 3;
/// Fewer ops than this work on a new value of a user's type before it is used.
const MAX_WRITES: usize = 8;

/// The types of each group of an op that is being drawn, and its attributes as rules see them.
struct Draft {
    operands: Vec<Vec<Type>>,
    results: Vec<Vec<Type>>,
    attributes: Vec<Option<Word>>,
}

impl Maker<'_, '_> {
    /// The harness's types, of which the first are scalars, and each type of the user's with some parameters.
    pub fn gather_types(&mut self, place: Op) -> Made<()> {
        let listed = self.ask(Method::Types, place, &[])?;
        self.types = self.machine.items(Items(listed)).iter().map(|&word| Type::from_word(word)).collect();
        let (context, libraries) = (self.machine.context, self.machine.libraries);
        let terms = libraries[1..].iter().flat_map(|it| it.library.schema.terms.iter().zip(&it.term_kinds));
        for (def, &kind) in terms.filter(|(def, kind)| def.is_type && !libraries[0].term_kinds.contains(kind)) {
            let mut words = Vec::new();
            for parameter in def.parameters {
                let count = self.random.usize(1..4);
                let mut one = || match parameter.kind {
                    ParameterKind::Int => [1, 2, 3, 4, 8, 16, 32][self.random.usize(..7)],
                    ParameterKind::Bool => self.random.u64(..2),
                    ParameterKind::Type => self.types[self.random.usize(..2)].word(),
                    ParameterKind::String => context.string("a").word(),
                    ParameterKind::Attr => patternc_ir::Attr::EMPTY_DICTIONARY.word(),
                };
                words.push(match (parameter.list, parameter.default, parameter.kind) {
                    (true, ..) => context.list(&(0..count).map(|_| one()).collect::<Vec<_>>()).word(),
                    (_, Some(default), ParameterKind::String | ParameterKind::Attr) => default as Word,
                    _ => one(),
                });
            }
            self.types.push(context.term(kind, &words).into());
        }
        Ok(())
    }

    /// `given` has a value for some groups of operands, and `wanted` is the type of the first result.
    pub fn declared_op(&mut self, kind: OpKind, given: &[Option<Value>], wanted: Option<Type>, place: Op) -> Made<Op> {
        let info = self.machine.registry.op(kind).ok_or("the op is not declared")?;
        let (def, mut reason) = (info.def, String::new());
        if !def.successors.is_empty() || !def.parents.is_empty() {
            return Err(format!("`{}` cannot stand alone, and is not `Sampled`", def.name));
        }
        self.chosen.extend(given.iter().flatten().map(|&value| self.machine.ir.body.type_of(value)).chain(wanted));
        let known = self.chosen.len();
        for attempt in 0..TRIES {
            self.chosen.truncate(known);
            let op = match self
                .draft(kind, def, given, wanted, place)
                .map(|draft| if attempt % 2 == 0 { draft.with_subscripts(self.machine.context, def) } else { draft })
                .and_then(|draft| self.build(kind, def, &draft, given, place))
            {
                Ok(op) => op,
                Err(why) => {
                    reason = why;
                    continue;
                }
            };
            let result = self.machine.ir.body.results(op).next().map(|result| self.machine.ir.body.type_of(result));
            let is_valid =
                def.verify.is_none_or(|verify| self.machine.call(info.library, verify, &[op.word()]).is_ok());
            if is_valid && (wanted.is_none() || wanted == result) {
                return self.fill_operands(op).inspect_err(|_| self.machine.ir.body.unlink_op(op)).map(|()| op);
            }
            reason = self.machine.reason().to_owned();
            self.machine.ir.body.unlink_op(op);
        }
        Err(format!("no valid `{}` was found: {reason}", def.name))
    }

    fn draft(
        &mut self,
        kind: OpKind,
        def: &'static OpDef,
        given: &[Option<Value>],
        wanted: Option<Type>,
        place: Op,
    ) -> Made<Draft> {
        let library = self.machine.registry.op(kind).map_or(LibraryId::BUILTIN, |info| info.library);
        let mut draft = Draft { operands: Vec::new(), results: Vec::new(), attributes: Vec::new() };
        for (i, group) in def.operands.iter().enumerate() {
            let fixed = given.get(i).copied().flatten().map(|value| self.machine.ir.body.type_of(value));
            draft.operands.push(self.free_types(library, group, fixed)?);
        }
        for (i, group) in def.results.iter().enumerate() {
            draft.results.push(self.free_types(library, group, wanted.filter(|_| i == 0))?);
        }
        for attribute in def.attributes {
            let is_there = !attribute.optional || self.random.usize(..5) < 2;
            let stored = if is_there { Some(self.attribute(library, attribute, place)?) } else { None };
            draft.attributes.push(stored.map(|stored| self.machine.rule_view(&attribute.kind, Some(stored))));
        }
        // A type may follow from one that is itself implied, so this goes round twice.
        let parts = (0..).map(Part::ResultType).zip(def.results).chain((0..).map(Part::OperandType).zip(def.operands));
        for (round, (part, group)) in [0, 1].into_iter().flat_map(|round| parts.clone().map(move |it| (round, it))) {
            let read = |machine: &mut Machine, part| draft.part(machine, def, part);
            let implied = match group.ty {
                TypeSpec::SameAs(source) => Ok(read(self.machine, source)),
                TypeSpec::Computed(formula) | TypeSpec::Listed(formula) => {
                    self.machine.apply(kind, &formula, |machine, _, part| read(machine, part))
                }
                _ => continue,
            };
            let types = match part {
                Part::ResultType(i) => &mut draft.results[usize::from(i)],
                Part::OperandType(i) => &mut draft.operands[usize::from(i)],
                _ => continue,
            };
            match (implied, group.ty) {
                (Ok(list), TypeSpec::Listed(_)) => {
                    *types = self.machine.items(Items(list)).iter().map(|&it| Type::from_word(it)).collect()
                }
                (Ok(ty), _) => types.fill(Type::from_word(ty)),
                (Err(_), _) if round == 0 => {}
                (Err(_), _) => return Err(self.machine.reason().to_owned()),
            }
        }
        Ok(draft)
    }

    /// As many types as a group is to have. Those that other parts imply are `?`.
    fn free_types(&mut self, library: LibraryId, group: &ValueDef, fixed: Option<Type>) -> Made<Vec<Type>> {
        let count = match group.arity {
            Arity::Variadic if fixed.is_none() => self.random.usize(..5),
            Arity::Optional if fixed.is_none() => self.random.usize(..2),
            _ => 1,
        };
        let test = match group.ty {
            TypeSpec::Any => None,
            TypeSpec::Satisfies { test, .. } => Some(test),
            _ => return Ok(vec![Type::NONE; count]),
        };
        let one = |_| match fixed {
            Some(ty) if test.is_some_and(|test| !self.machine.passes(library, test, ty.into())) => None,
            Some(ty) => Some(ty),
            None => self.some_type(library, test),
        };
        (0..count).map(one).collect::<Option<_>>().ok_or_else(|| format!("no type was found for `${}`", group.name))
    }

    /// Mostly one that is in use already, so that the ops of a pattern fit together.
    fn some_type(&mut self, library: LibraryId, test: Option<u32>) -> Option<Type> {
        let reuses = self.random.usize(..4) > 0;
        let lists = [if reuses { self.chosen.clone() } else { Vec::new() }, self.types.clone()];
        let ty = lists.into_iter().find_map(|mut types| {
            types.retain(|&ty| test.is_none_or(|test| self.machine.passes(library, test, ty.into())));
            self.random.choice(types)
        })?;
        self.chosen.push(ty);
        Some(ty)
    }

    /// As an op stores it.
    fn attribute(&mut self, library: LibraryId, def: &AttributeDef, place: Op) -> Made<Word> {
        let context = self.machine.context;
        let word = match def.kind {
            AttributeKind::Unit => Some(1),
            AttributeKind::Bool => Some(self.random.u64(..2)),
            AttributeKind::Int(_) => self.random.choice([0, 0, 1, 1, 2, 3, 4, 8]),
            AttributeKind::Ints(_) => {
                let mut numbers: Vec<Word> = (0..self.random.u64(..4)).collect();
                match self.random.bool() {
                    true => self.random.shuffle(&mut numbers),
                    false => numbers.fill_with(|| self.random.u64(..4)),
                }
                Some(context.list(&numbers).word())
            }
            AttributeKind::String | AttributeKind::SymbolName | AttributeKind::SymbolRef => {
                Some(context.string("text").word())
            }
            AttributeKind::Enum(cases) => {
                let count = if cases.flags { self.random.usize(1..3) } else { 1 };
                (0..count).try_fold(0, |bits, _| Some(bits | self.random.choice(cases.cases)?.1 as Word))
            }
            AttributeKind::Type { test, .. } => self.some_type(library, test).map(Type::word),
            AttributeKind::Attr { test, .. } => {
                let types: Vec<Word> = self.chosen.iter().map(|ty| ty.word()).collect();
                let listed = self.ask(Method::Attributes, place, &[context.list(&types).word()])?;
                let mut all = self.machine.items(Items(listed)).to_vec();
                all.retain(|&word| test.is_none_or(|test| self.machine.passes(library, test, Term::from_word(word))));
                self.random.choice(all)
            }
        };
        word.ok_or_else(|| format!("no value was found for `{}`", def.name))
    }

    /// Builds the op on operands that nothing defines yet.
    fn build(&mut self, kind: OpKind, def: &OpDef, draft: &Draft, given: &[Option<Value>], place: Op) -> Made<Op> {
        let (context, mut arguments) = (self.machine.context, Vec::new());
        if draft.operands.iter().chain(&draft.results).flatten().any(|ty| ty.is_none()) {
            return Err("a type is not known".to_owned());
        }
        for (i, (group, types)) in def.operands.iter().zip(&draft.operands).enumerate() {
            let value = |&ty| {
                given.get(i).copied().flatten().unwrap_or_else(|| self.machine.ir.body.new_placeholder(ty)).word()
            };
            let values: Vec<Word> = types.iter().map(value).collect();
            arguments.push(match group.arity {
                Arity::Variadic => (Role::Operands, context.list(&values).word()),
                _ => (Role::Operand, values.first().copied().unwrap_or(0)),
            });
        }
        arguments
            .extend((0..).zip(&draft.attributes).filter_map(|(slot, word)| Some((Role::Attribute(slot), (*word)?))));
        for (i, group) in (0..).zip(def.results) {
            let role = if group.arity == Arity::Variadic { Role::Results(i) } else { Role::Result(i) };
            arguments.push((role, draft.part(self.machine, def, Part::ResultType(i))));
        }
        arguments.extend(def.regions.iter().map(|_| (Role::Region, 0)));
        self.machine.ir.begin(place);
        let built = self.machine.build(kind.0.into(), &arguments);
        self.machine.ir.end();
        let op = Op::from_word(built.map_err(|_| self.machine.reason().to_owned())?);
        self.fill_regions(op, def).inspect_err(|_| self.machine.ir.body.unlink_op(op)).map(|()| op)
    }

    /// Gives each region a block that shows its arguments, and yields values of the op's result types.
    fn fill_regions(&mut self, op: Op, def: &OpDef) -> Made<()> {
        let (context, kind) = (self.machine.context, self.machine.ir.body.kind(op));
        for (region, declared) in self.machine.ir.body.regions(op).to_vec().into_iter().zip(def.regions) {
            let Some(terminator) = declared.terminator.filter(|_| self.machine.ir.body.entry(region).is_none()) else {
                continue;
            };
            let types = declared
                .arguments
                .map(|it| self.machine.apply(kind, &it, |machine, def, part| machine.part_of(op, def, part)));
            let types = types.unwrap_or(Ok(List::EMPTY.word())).map_err(|_| self.machine.reason().to_owned())?;
            let (types, body) = (self.machine.items(Items(types)).to_vec(), &mut self.machine.ir.body);
            let block = body.new_block();
            body.append_block(region, block);
            let arguments: Vec<Value> =
                types.into_iter().map(|ty| body.add_argument(block, Type::from_word(ty))).collect();
            let operands: Vec<Value> =
                body.results(op).map(|result| body.new_placeholder(body.type_of(result))).collect();
            let end = NewOp { kind: context.op_kind(terminator.as_bytes()), operands: &operands, ..NewOp::default() };
            let end = body.build_op(block, Op::NONE, &end);
            arguments.iter().try_for_each(|&argument| self.show(argument, end))?;
            let outer = std::mem::take(&mut self.opaque);
            self.fill_operands(end)?;
            self.opaque = outer;
        }
        Ok(())
    }

    fn fill_operands(&mut self, op: Op) -> Made<()> {
        let (context, body) = (self.machine.context, &self.machine.ir.body);
        let is_container = |value| {
            let plain = [TermKind::INDEX, TermKind::INTEGER, TermKind::FLOAT, TermKind::VECTOR];
            !plain.contains(&context.kind(body.type_of(value)))
        };
        // A number is most likely a position in a container that the op takes, or the size of one that it makes.
        let (takes, makes) = (body.operands(op).iter().copied().any(is_container), body.results(op).any(is_container));
        for i in 0..self.machine.ir.body.operands(op).len() {
            let old = self.machine.ir.body.operands(op)[i];
            if self.machine.ir.body.definition(old) == Definition::Result(Op::NONE) {
                let ty = self.machine.ir.body.type_of(old);
                let small = match takes || makes {
                    true => Value::from_word(self.ask(Method::SmallNumber, op, &[ty.word(), Word::from(!takes)])?),
                    false => Value::NONE,
                };
                let new = if small.is_some() { small } else { self.value_of(ty, op)? };
                self.machine.ir.body.operands_mut(op)[i] = new;
            }
        }
        Ok(())
    }

    /// A value of a type that the harness does not know comes from one of the user's ops, and others then work on it.
    fn value_of(&mut self, ty: Type, place: Op) -> Made<Value> {
        if let Some(value) = Value::from_word(self.ask(Method::Value, place, &[ty.word()])?).some() {
            return Ok(value);
        }
        let all = self.bench.own_ops.clone();
        let made = self.with_one_of(all, true, |maker, kind, _| maker.declared_op(kind, &[], Some(ty), place).ok());
        let made = made.and_then(|op| self.machine.ir.body.results(op).next());
        let value =
            made.ok_or_else(|| format!("no op that has a behaviour makes a `{}`", self.machine.context.show(ty)))?;
        for _ in 0..self.random.usize(..(MAX_WRITES >> self.depth).max(1)) {
            self.use_value(value, false, place);
        }
        self.opaque.push(value);
        Ok(value)
    }

    /// Has the program print a value, or else what the user's ops make of it.
    pub fn show(&mut self, value: Value, place: Op) -> Made<()> {
        if self.ask(Method::Show, place, &[value.word()])? == 0 && self.depth < MAX_DEPTH {
            let turns = [true, true, false, true, true, true, true, false];
            for has_results in turns.into_iter().take(turns.len() >> self.depth) {
                let op = self.use_value(value, has_results, place).unwrap_or_default();
                self.depth += 1;
                let shown = self.machine.ir.body.results(op).try_for_each(|result| self.show(result, place));
                self.depth -= 1;
                shown?;
            }
        }
        Ok(())
    }

    fn use_value(&mut self, value: Value, has_results: bool, place: Op) -> Option<Op> {
        self.with_one_of(self.own_users.clone(), has_results, |maker, kind, def| {
            let is_free = |group: &ValueDef| matches!(group.ty, TypeSpec::Any | TypeSpec::Satisfies { .. });
            (0..def.operands.len()).filter(|&group| is_free(&def.operands[group])).find_map(|group| {
                let given: Vec<Option<Value>> = (0..=group).map(|other| (other == group).then_some(value)).collect();
                maker.declared_op(kind, &given, None, place).ok()
            })
        })
    }

    /// Tries those of some ops that have results, or those that have none, in some order.
    fn with_one_of(
        &mut self,
        mut kinds: Vec<OpKind>,
        has_results: bool,
        make: impl Fn(&mut Self, OpKind, &'static OpDef) -> Option<Op>,
    ) -> Option<Op> {
        if self.depth >= MAX_DEPTH {
            return None;
        }
        self.random.shuffle(&mut kinds);
        self.depth += 1;
        let made = kinds.into_iter().find_map(|kind| {
            make(self, kind, self.machine.context.op_def(kind).filter(|def| def.results.is_empty() != has_results)?)
        });
        self.depth -= 1;
        made
    }
}

impl Draft {
    /// Makes the first list of `index` operands as long as the rank of a memref or a tensor among the operands, or else
    /// as the unknown sizes of the result. Few declarations say that it must be so.
    fn with_subscripts(mut self, context: &Context, def: &OpDef) -> Self {
        let shape = |&ty: &Type| match (context.kind(ty), context.words(ty)) {
            (TermKind::MEMREF | TermKind::TENSOR, &[shape, ..]) => Some(context.words(List::from_word(shape))),
            _ => None,
        };
        let index: Type = context.term(TermKind::INDEX, &[]).into();
        let unknown = |shape: &[Word]| shape.iter().filter(|&&size| size == UNSET_INT as Word).count();
        let rank = self.operands.iter().flatten().filter(|ty| ty.is_some()).find_map(shape).map(<[Word]>::len);
        let count = rank.or(self.results.iter().flatten().filter(|ty| ty.is_some()).find_map(shape).map(unknown));
        let list = self
            .operands
            .iter_mut()
            .zip(def.operands)
            .find(|(types, group)| group.arity == Arity::Variadic && types.iter().all(|&ty| ty == index));
        if let (Some((types, _)), Some(count)) = (list, count) {
            *types = vec![index; count];
        }
        self
    }

    /// A part as a declaration's formula takes it.
    fn part(&self, machine: &mut Machine, def: &OpDef, part: Part) -> Word {
        let types = match part {
            Part::Attribute(slot) => {
                let given = self.attributes.get(usize::from(slot)).copied().flatten();
                return given.unwrap_or_else(|| machine.rule_view(&def.slot(slot).kind, None));
            }
            Part::OperandType(i) => &self.operands[usize::from(i)],
            Part::ResultType(i) => &self.results[usize::from(i)],
            _ => return 0,
        };
        match def.group(part).map(|group| group.arity) {
            Some(Arity::Variadic) => machine.context.list(&types.iter().map(|ty| ty.word()).collect::<Vec<_>>()).word(),
            _ => types.first().map_or(0, |ty| ty.word()),
        }
    }
}
