//! The operations that cannot fail and change nothing, done as far as their arguments are known.

use super::symbols::Operation::{self, Call};
use super::symbols::{BLANK, FALSE, Symbol, SymbolGraph, SymbolId, TRUE, UNSET};
use patternc_schema::natives::Native;
use patternc_schema::{Arity, OpDef, Traits, UNSET_INT};

/// The kind of an op of the input that is only known to be an integer constant.
pub const SOME_CONSTANT: i64 = -1;
/// Likewise for a float.
pub const SOME_FLOAT: i64 = -2;

/// These read the input, so any outcome that the declarations allow is that of some real op.
const READERS: [Operation; 21] = [
    Operation::Root,
    Call(Native::Operand),
    Call(Native::OperandGroup),
    Call(Native::Result),
    Call(Native::ResultGroup),
    Call(Native::Attribute),
    Call(Native::SoleDefiner),
    Operation::Kind,
    Operation::Number,
    Call(Native::TypeOf),
    Operation::Width,
    Call(Native::Parameter),
    Call(Native::Item),
    Call(Native::ListSize),
    Call(Native::Option),
    Call(Native::Equal),
    Call(Native::IsKind),
    Operation::IsScalar,
    Operation::Fits,
    Operation::Float,
    Call(Native::Implements),
];

/// These never give `?`.
const NEVER_UNSET: [Operation; 4] = [Operation::Root, Call(Native::ConvertType), Call(Native::Splat), Operation::Value];

impl SymbolGraph<'_> {
    pub fn apply(&mut self, name: Operation, arguments: &[SymbolId]) -> SymbolId {
        self.work += 1;
        let mut arguments: Vec<SymbolId> = arguments.iter().map(|&argument| self.resolve(argument)).collect();
        if matches!(name, Call(Native::Equal | Native::TypeOf | Native::SoleDefiner | Native::DefiningOp)) {
            arguments.iter_mut().for_each(|argument| *argument = self.bare(*argument));
            arguments.sort_unstable();
        }
        let id = self.simplify(name, &arguments).unwrap_or_else(|| self.add(Symbol::Open(name, arguments.into())));
        self.resolve(id)
    }

    /// The part at a position, by the operation that reads it.
    pub fn part(&mut self, reader: Operation, whole: SymbolId, position: usize) -> SymbolId {
        let position = self.word(position as i64);
        self.apply(reader, &[whole, position])
    }

    pub fn equal(&mut self, a: SymbolId, b: SymbolId) -> SymbolId {
        self.apply(Call(Native::Equal), &[a, b])
    }

    pub fn not(&mut self, condition: SymbolId) -> SymbolId {
        self.apply(Operation::Choose, &[condition, FALSE, TRUE])
    }

    pub fn and(&mut self, a: SymbolId, b: SymbolId) -> SymbolId {
        self.apply(Operation::Choose, &[a, b, FALSE])
    }

    pub fn type_of(&mut self, value: SymbolId) -> SymbolId {
        self.apply(Call(Native::TypeOf), &[value])
    }

    /// The entry of `Schema::ops` that an op is known to be.
    pub fn kind_of(&mut self, op: SymbolId) -> Option<u32> {
        let kind = self.apply(Operation::Kind, &[op]);
        self.number(kind)?.try_into().ok()
    }

    /// The declaration of an op whose kind is known.
    pub fn def_of(&mut self, op: SymbolId) -> Option<&'static OpDef> {
        self.kind_of(op).map(|kind| self.schema.ops.at(kind as usize))
    }

    /// A value without what it points to.
    pub fn bare(&self, id: SymbolId) -> SymbolId {
        if let Symbol::Pointing(value, _) = self.node(id) { self.resolve(*value) } else { self.resolve(id) }
    }

    /// A value of which only the type is known.
    pub fn value_of_type(&mut self, ty: SymbolId) -> SymbolId {
        let identity = self.unknown();
        self.apply(Operation::Value, &[identity, ty])
    }

    /// One word for what is `a` if the condition holds and else `b`, which keeps what they have in common.
    pub fn either(&mut self, condition: SymbolId, a: SymbolId, b: SymbolId) -> SymbolId {
        if a == BLANK || b == BLANK || a == b {
            return if a == BLANK { b } else { a };
        }
        self.merged(a, b, &mut |symbols, a, b| symbols.apply(Operation::Choose, &[condition, a, b]))
    }

    /// Rebuilds the form that two words share, with `differing` wherever they part.
    pub fn merged(
        &mut self,
        a: SymbolId,
        b: SymbolId,
        differing: &mut dyn FnMut(&mut Self, SymbolId, SymbolId) -> SymbolId,
    ) -> SymbolId {
        let is_value =
            |id| matches!(self.node(id), Symbol::Result(..) | Symbol::Pointing(..) | Symbol::Open(Operation::Value, _));
        match (self.node(a).clone(), self.paired_parts(a, b)) {
            _ if self.resolve(a) == self.resolve(b) => a,
            (node @ (Symbol::List(_) | Symbol::Term(..)), Some(pairs)) => {
                let parts = pairs.into_iter().map(|(a, b)| self.merged(a, b, differing)).collect();
                self.add(if let Symbol::Term(kind, _) = node { Symbol::Term(kind, parts) } else { Symbol::List(parts) })
            }
            _ if is_value(a) && is_value(b) => {
                let [ty, pointee] = [Call(Native::TypeOf), Call(Native::Pointee)].map(|name| {
                    let (a, b) = (self.apply(name, &[a]), self.apply(name, &[b]));
                    self.merged(a, b, differing)
                });
                let identities =
                    [a, b].map(|id| self.open(self.bare(id), Operation::Value).map_or(self.bare(id), |value| value[0]));
                let identity = differing(self, identities[0], identities[1]);
                let value = self.apply(Operation::Value, &[identity, ty]);
                self.add(Symbol::Pointing(value, pointee))
            }
            _ => differing(self, a, b),
        }
    }

    /// Whether a word only looks at the input, and computes nothing from it.
    pub fn only_reads(&self, id: SymbolId) -> bool {
        self.reads_within(id, 24)
    }

    /// The number of a constant that a rule has built.
    pub fn built_number(&self, value: SymbolId) -> Option<SymbolId> {
        let &Symbol::Result(op, ..) = self.node(self.bare(value)) else { return None };
        let op = Some(&self.built[op]).filter(|op| self.schema.ops[op.kind as usize].traits.has(Traits::CONSTANT))?;
        match self.node(*op.attributes.first()?) {
            Symbol::Open(Call(Native::Splat), arguments) => Some(arguments[0]),
            Symbol::Term(kind, parts) if self.schema.terms[*kind as usize].name == "builtin.integer_attr" => {
                Some(parts[0])
            }
            _ => None,
        }
    }

    fn reads_within(&self, id: SymbolId, depth: usize) -> bool {
        let all_read = |parts: &[SymbolId]| depth > 0 && parts.iter().all(|&part| self.reads_within(part, depth - 1));
        match self.node(id) {
            // A parameter of a known type is read from that type, which holds the parameter.
            Symbol::Open(Call(Native::Parameter | Native::Item), arguments) if !self.is_open(arguments[0]) => {
                self.was_read(arguments[0])
            }
            Symbol::Open(name, arguments) => READERS.contains(name) && all_read(arguments),
            Symbol::List(parts) | Symbol::Term(_, parts) => all_read(parts),
            Symbol::Unknown(_) => false,
            _ => true,
        }
    }

    fn was_read(&self, id: SymbolId) -> bool {
        match self.written(id) {
            Symbol::Open(name, arguments) => {
                READERS.contains(name) && arguments.iter().all(|&part| self.was_read(part))
            }
            node => !matches!(node, Symbol::Unknown(_)),
        }
    }

    fn simplify(&mut self, name: Operation, arguments: &[SymbolId]) -> Option<SymbolId> {
        let truth = |holds| if holds { TRUE } else { FALSE };
        let (first, second) = (*arguments.first()?, arguments.get(1).copied().unwrap_or(FALSE));
        let position = self.number(second).and_then(|number| usize::try_from(number).ok());
        match (name, self.node(first).clone()) {
            (Operation::Choose, Symbol::Word(word)) => Some(arguments[if word != 0 { 1 } else { 2 }]),
            (Operation::Choose, _) if second == arguments[2] => Some(second),
            (Operation::Choose, _) if arguments[1..] == [TRUE, FALSE] => Some(first),
            (Call(Native::Equal), _) => self.compare(first, second),
            (Call(Native::Less), _) => self.order(first, second).map(truth),
            (Call(Native::IsKind), Symbol::Term(kind, _)) => Some(truth(Some(kind as usize) == position)),
            (Call(Native::IsKind), Symbol::Word(_)) => Some(FALSE),
            (Call(Native::IsKind), Symbol::Open(Call(Native::Splat), splat)) => {
                let is_scalar = self.apply(Operation::IsScalar, &splat[1..]);
                Some(match self.schema.terms[position?].name {
                    "builtin.integer_attr" => is_scalar,
                    "builtin.dense" => self.not(is_scalar),
                    _ => FALSE,
                })
            }
            (Operation::IsScalar, Symbol::Term(kind, _)) => {
                Some(truth(!matches!(self.schema.terms[kind as usize].name, "builtin.vector" | "builtin.tensor")))
            }
            (Call(Native::Parameter), Symbol::Term(_, parts)) | (Call(Native::Item), Symbol::List(parts)) => {
                parts.get(position?).copied()
            }
            (Call(Native::ListSize), Symbol::List(items)) => Some(self.word(items.len() as i64)),
            (
                Call(Native::ListSize | Native::TypeOf | Native::Pointee | Native::SoleDefiner | Native::DefiningOp),
                Symbol::Word(0),
            ) => Some(FALSE),
            (Call(Native::ListSize), Symbol::Open(Operation::Each, each)) => Some(self.apply(name, &each[..1])),
            (Call(Native::Item), Symbol::Open(Operation::Each, each)) => {
                (self.apply(Operation::Cursor, &each[..1]) == second).then_some(each[1])
            }
            (Operation::Each, Symbol::List(items)) if items.is_empty() => Some(first),
            (Operation::Width, Symbol::Term(kind, parts)) => match self.schema.terms[kind as usize].name {
                "builtin.integer" => Some(parts[0]),
                "builtin.index" => Some(self.word(64)),
                "builtin.vector" | "builtin.tensor" => Some(self.apply(name, &parts[1..2])),
                _ => Some(FALSE),
            },
            (Call(Native::TypeOf), Symbol::Open(Operation::Value, value)) => Some(value[1]),
            (Call(Native::TypeOf), Symbol::Result(op, group, place)) => {
                let (op, def) = (&self.built[op], &self.schema.ops[self.built[op].kind as usize]);
                let types = op.result_types[group];
                Some(if def.results[group].arity == Arity::Variadic {
                    self.part(Call(Native::Item), types, place)
                } else {
                    types
                })
            }
            (Call(Native::ConvertType), Symbol::Open(Call(Native::ConvertType), _)) => Some(first),
            (Call(Native::Pointee), Symbol::Pointing(_, pointee)) => Some(pointee),
            (
                Call(Native::Pointee),
                Symbol::Result(..) | Symbol::Open(Call(Native::Operand | Native::Result) | Operation::Value, _),
            ) => Some(FALSE),
            (Operation::Kind, Symbol::Built(op)) => Some(self.word(self.built[op].kind.into())),
            (Operation::Kind, Symbol::Word(_)) => Some(UNSET),
            (Call(Native::DefiningOp), Symbol::Result(op, ..)) => Some(self.add(Symbol::Built(op))),
            (Call(Native::SoleDefiner), Symbol::Result(op, ..)) => {
                match self.schema.ops[self.built[op].kind as usize].results {
                    [only] if only.arity != Arity::Variadic => Some(self.add(Symbol::Built(op))),
                    groups => (groups.iter().filter(|group| group.arity == Arity::One).count() > 1).then_some(FALSE),
                }
            }
            (Call(Native::Operand | Native::OperandGroup), Symbol::Built(op)) => {
                self.built[op].operands.get(position?).copied()
            }
            (Call(Native::Attribute), Symbol::Built(op)) => self.built[op].attributes.get(position?).copied(),
            (Call(Native::Result | Native::ResultGroup), Symbol::Built(op)) => self.built_results(op, position?),
            (Call(Native::Result), Symbol::Open(Call(Native::SoleDefiner), value)) if position == Some(0) => {
                Some(value[0])
            }
            _ => None,
        }
    }

    fn built_results(&mut self, op: usize, group: usize) -> Option<SymbolId> {
        let types = *self.built[op].result_types.get(group)?;
        match self.schema.ops[self.built[op].kind as usize].results[group].arity {
            Arity::Variadic => {
                let places = 0..self.items(types)?.len();
                let values: Vec<SymbolId> = places.map(|place| self.add(Symbol::Result(op, group, place))).collect();
                Some(self.list(values))
            }
            Arity::Optional if self.is_open(types) => None,
            Arity::Optional if self.resolve(types) == FALSE => Some(FALSE),
            _ => {
                let value = self.add(Symbol::Result(op, group, 0));
                let pointee = self.built[op].pointee.filter(|_| group == 0);
                Some(pointee.map_or(value, |pointee| self.add(Symbol::Pointing(value, pointee))))
            }
        }
    }

    /// `a` is the older word.
    fn compare(&mut self, a: SymbolId, b: SymbolId) -> Option<SymbolId> {
        match (self.is_open(a), self.is_open(b), self.node(b).clone()) {
            _ if a == b => Some(TRUE),
            (false, false, _) => {
                let Some(pairs) = self.paired_parts(a, b) else { return Some(FALSE) };
                let tests: Vec<SymbolId> = pairs.into_iter().map(|(a, b)| self.equal(a, b)).collect();
                Some(tests.into_iter().rfold(TRUE, |rest, test| self.and(test, rest)))
            }
            (_, _, Symbol::Open(Call(Native::TypeOf), value)) if a == FALSE => Some(self.equal(a, value[0])),
            (_, _, Symbol::Open(name, _)) if a == FALSE && NEVER_UNSET.contains(&name) => Some(FALSE),
            (
                _,
                _,
                Symbol::Open(
                    Operation::Number | Call(Native::ListSize) | Operation::Cursor | Call(Native::StringSize),
                    _,
                ),
            ) if a == UNSET => Some(FALSE),
            (true, false, _) => self.is_inside(a, b).then_some(FALSE),
            (false, true, _) => self.is_inside(b, a).then_some(FALSE),
            (true, true, _) => None,
        }
    }

    /// Whether `a < b`, also by what earlier comparisons with a number showed.
    fn order(&self, a: SymbolId, b: SymbolId) -> Option<bool> {
        match (self.number(a), self.number(b)) {
            (Some(UNSET_INT), _) | (_, Some(UNSET_INT)) => None,
            _ if a == b => Some(false),
            (Some(a), Some(b)) => Some(a < b),
            (None, Some(bound)) => self.known_uses(a, Call(Native::Less)).find_map(|(pair, holds)| {
                let other = self.number(pair[1]).filter(|_| pair[0] == a)?;
                (if holds { other <= bound } else { other >= bound }).then_some(holds)
            }),
            _ => self.known_uses(a, Call(Native::Less)).any(|(pair, holds)| holds && pair == [b, a]).then_some(false),
        }
    }
}
