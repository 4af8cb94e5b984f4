//! The operations that cannot fail and change nothing, done as far as their arguments are known.

use super::symbols::{BLANK, FALSE, Id, Node, Symbols, TRUE, UNSET};
use patternc_schema::{Arity, Traits, UNSET_INT};

/// The kind of an op of the input that is only known to be an integer constant.
pub const SOME_CONSTANT: i64 = -1;
/// Likewise for a float.
pub const SOME_FLOAT: i64 = -2;

/// These read the input, so any outcome that the declarations allow is that of some real op.
const READERS: [&str; 21] = [
    "root",
    "operand",
    "operand_group",
    "result",
    "result_group",
    "attribute",
    "sole_definer",
    "kind",
    "number",
    "type_of",
    "width",
    "parameter",
    "item",
    "list_size",
    "option",
    "equal",
    "is_kind",
    "is_scalar",
    "fits",
    "float",
    "implements",
];

/// These never give `?`.
const NEVER_UNSET: [&str; 4] = ["root", "convert_type", "splat", "value"];

impl Symbols<'_> {
    pub fn apply(&mut self, name: &'static str, arguments: &[Id]) -> Id {
        self.work += 1;
        let mut arguments: Vec<Id> = arguments.iter().map(|&argument| self.resolve(argument)).collect();
        if matches!(name, "equal" | "type_of" | "sole_definer" | "defining_op") {
            arguments.iter_mut().for_each(|argument| *argument = self.bare(*argument));
            arguments.sort_unstable();
        }
        let id = self.simplify(name, &arguments).unwrap_or_else(|| self.add(Node::Open(name, arguments.into())));
        self.resolve(id)
    }

    /// The part at a position, by the operation that reads it.
    pub fn part(&mut self, reader: &'static str, whole: Id, position: usize) -> Id {
        let position = self.word(position as i64);
        self.apply(reader, &[whole, position])
    }

    pub fn equal(&mut self, a: Id, b: Id) -> Id {
        self.apply("equal", &[a, b])
    }

    pub fn not(&mut self, condition: Id) -> Id {
        self.apply("choose", &[condition, FALSE, TRUE])
    }

    pub fn and(&mut self, a: Id, b: Id) -> Id {
        self.apply("choose", &[a, b, FALSE])
    }

    pub fn type_of(&mut self, value: Id) -> Id {
        self.apply("type_of", &[value])
    }

    /// The entry of `Schema::ops` that an op is known to be.
    pub fn kind_of(&mut self, op: Id) -> Option<u32> {
        let kind = self.apply("kind", &[op]);
        self.number(kind)?.try_into().ok()
    }

    /// A value without what it points to.
    pub fn bare(&self, id: Id) -> Id {
        if let Node::Pointing(value, _) = self.node(id) { self.resolve(*value) } else { self.resolve(id) }
    }

    /// A value of which only the type is known.
    pub fn value_of_type(&mut self, ty: Id) -> Id {
        let identity = self.unknown();
        self.apply("value", &[identity, ty])
    }

    /// One word for what is `a` if the condition holds and else `b`, which keeps what they have in common.
    pub fn either(&mut self, condition: Id, a: Id, b: Id) -> Id {
        if a == BLANK || b == BLANK || a == b {
            return if a == BLANK { b } else { a };
        }
        self.merged(a, b, &mut |symbols, a, b| symbols.apply("choose", &[condition, a, b]))
    }

    /// Rebuilds the form that two words share, with `differing` wherever they part.
    pub fn merged(&mut self, a: Id, b: Id, differing: &mut dyn FnMut(&mut Self, Id, Id) -> Id) -> Id {
        let is_value = |id| matches!(self.node(id), Node::Result(..) | Node::Pointing(..) | Node::Open("value", _));
        match (self.node(a).clone(), self.paired_parts(a, b)) {
            _ if self.resolve(a) == self.resolve(b) => a,
            (node @ (Node::List(_) | Node::Term(..)), Some(pairs)) => {
                let parts = pairs.into_iter().map(|(a, b)| self.merged(a, b, differing)).collect();
                self.add(if let Node::Term(kind, _) = node { Node::Term(kind, parts) } else { Node::List(parts) })
            }
            _ if is_value(a) && is_value(b) => {
                let [ty, pointee] = ["type_of", "pointee"].map(|name| {
                    let (a, b) = (self.apply(name, &[a]), self.apply(name, &[b]));
                    self.merged(a, b, differing)
                });
                let identities =
                    [a, b].map(|id| self.open(self.bare(id), "value").map_or(self.bare(id), |value| value[0]));
                let identity = differing(self, identities[0], identities[1]);
                let value = self.apply("value", &[identity, ty]);
                self.add(Node::Pointing(value, pointee))
            }
            _ => differing(self, a, b),
        }
    }

    /// Whether a word only looks at the input, and computes nothing from it.
    pub fn only_reads(&self, id: Id) -> bool {
        self.reads_within(id, 24)
    }

    /// The number of a constant that a rule has built.
    pub fn built_number(&self, value: Id) -> Option<Id> {
        let &Node::Result(op, ..) = self.node(self.bare(value)) else { return None };
        let op = Some(&self.built[op]).filter(|op| self.schema.ops[op.kind as usize].traits.has(Traits::CONSTANT))?;
        match self.node(*op.attributes.first()?) {
            Node::Open("splat", arguments) => Some(arguments[0]),
            Node::Term(kind, parts) if self.schema.terms[*kind as usize].name == "builtin.integer_attr" => {
                Some(parts[0])
            }
            _ => None,
        }
    }

    fn reads_within(&self, id: Id, depth: usize) -> bool {
        let all_read = |parts: &[Id]| depth > 0 && parts.iter().all(|&part| self.reads_within(part, depth - 1));
        match self.node(id) {
            // A parameter of a known type is read from that type, which holds the parameter.
            Node::Open("parameter" | "item", arguments) if !self.is_open(arguments[0]) => self.was_read(arguments[0]),
            Node::Open(name, arguments) => READERS.contains(name) && all_read(arguments),
            Node::List(parts) | Node::Term(_, parts) => all_read(parts),
            Node::Unknown(_) => false,
            _ => true,
        }
    }

    fn was_read(&self, id: Id) -> bool {
        match self.written(id) {
            Node::Open(name, arguments) => READERS.contains(name) && arguments.iter().all(|&part| self.was_read(part)),
            node => !matches!(node, Node::Unknown(_)),
        }
    }

    fn simplify(&mut self, name: &'static str, arguments: &[Id]) -> Option<Id> {
        let truth = |holds| if holds { TRUE } else { FALSE };
        let (first, second) = (*arguments.first()?, arguments.get(1).copied().unwrap_or(FALSE));
        let position = self.number(second).and_then(|number| usize::try_from(number).ok());
        match (name, self.node(first).clone()) {
            ("choose", Node::Word(word)) => Some(arguments[if word != 0 { 1 } else { 2 }]),
            ("choose", _) if second == arguments[2] => Some(second),
            ("choose", _) if arguments[1..] == [TRUE, FALSE] => Some(first),
            ("equal", _) => self.compare(first, second),
            ("less", _) => self.order(first, second).map(truth),
            ("is_kind", Node::Term(kind, _)) => Some(truth(Some(kind as usize) == position)),
            ("is_kind", Node::Word(_)) => Some(FALSE),
            ("is_kind", Node::Open("splat", splat)) => {
                let is_scalar = self.apply("is_scalar", &splat[1..]);
                Some(match self.schema.terms[position?].name {
                    "builtin.integer_attr" => is_scalar,
                    "builtin.dense" => self.not(is_scalar),
                    _ => FALSE,
                })
            }
            ("is_scalar", Node::Term(kind, _)) => {
                Some(truth(!matches!(self.schema.terms[kind as usize].name, "builtin.vector" | "builtin.tensor")))
            }
            ("parameter", Node::Term(_, parts)) | ("item", Node::List(parts)) => parts.get(position?).copied(),
            ("list_size", Node::List(items)) => Some(self.word(items.len() as i64)),
            ("list_size" | "type_of" | "pointee" | "sole_definer" | "defining_op", Node::Word(0)) => Some(FALSE),
            ("list_size", Node::Open("each", each)) => Some(self.apply(name, &each[..1])),
            ("item", Node::Open("each", each)) => (self.apply("cursor", &each[..1]) == second).then_some(each[1]),
            ("each", Node::List(items)) if items.is_empty() => Some(first),
            ("width", Node::Term(kind, parts)) => match self.schema.terms[kind as usize].name {
                "builtin.integer" => Some(parts[0]),
                "builtin.index" => Some(self.word(64)),
                "builtin.vector" | "builtin.tensor" => Some(self.apply(name, &parts[1..2])),
                _ => Some(FALSE),
            },
            ("type_of", Node::Open("value", value)) => Some(value[1]),
            ("type_of", Node::Result(op, group, place)) => {
                let (op, def) = (&self.built[op], &self.schema.ops[self.built[op].kind as usize]);
                let types = op.result_types[group];
                Some(if def.results[group].arity == Arity::Variadic { self.part("item", types, place) } else { types })
            }
            ("convert_type", Node::Open("convert_type", _)) => Some(first),
            ("pointee", Node::Pointing(_, pointee)) => Some(pointee),
            ("pointee", Node::Result(..) | Node::Open("operand" | "result" | "value", _)) => Some(FALSE),
            ("kind", Node::Built(op)) => Some(self.word(self.built[op].kind.into())),
            ("kind", Node::Word(_)) => Some(UNSET),
            ("defining_op", Node::Result(op, ..)) => Some(self.add(Node::Built(op))),
            ("sole_definer", Node::Result(op, ..)) => match self.schema.ops[self.built[op].kind as usize].results {
                [only] if only.arity != Arity::Variadic => Some(self.add(Node::Built(op))),
                groups => (groups.iter().filter(|group| group.arity == Arity::One).count() > 1).then_some(FALSE),
            },
            ("operand" | "operand_group", Node::Built(op)) => self.built[op].operands.get(position?).copied(),
            ("attribute", Node::Built(op)) => self.built[op].attributes.get(position?).copied(),
            ("result" | "result_group", Node::Built(op)) => self.built_results(op, position?),
            ("result", Node::Open("sole_definer", value)) if position == Some(0) => Some(value[0]),
            _ => None,
        }
    }

    fn built_results(&mut self, op: usize, group: usize) -> Option<Id> {
        let types = *self.built[op].result_types.get(group)?;
        match self.schema.ops[self.built[op].kind as usize].results[group].arity {
            Arity::Variadic => {
                let places = 0..self.items(types)?.len();
                let values: Vec<Id> = places.map(|place| self.add(Node::Result(op, group, place))).collect();
                Some(self.list(values))
            }
            Arity::Optional if self.is_open(types) => None,
            Arity::Optional if self.resolve(types) == FALSE => Some(FALSE),
            _ => {
                let value = self.add(Node::Result(op, group, 0));
                let pointee = self.built[op].pointee.filter(|_| group == 0);
                Some(pointee.map_or(value, |pointee| self.add(Node::Pointing(value, pointee))))
            }
        }
    }

    /// `a` is the older word.
    fn compare(&mut self, a: Id, b: Id) -> Option<Id> {
        match (self.is_open(a), self.is_open(b), self.node(b).clone()) {
            _ if a == b => Some(TRUE),
            (false, false, _) => {
                let Some(pairs) = self.paired_parts(a, b) else { return Some(FALSE) };
                let tests: Vec<Id> = pairs.into_iter().map(|(a, b)| self.equal(a, b)).collect();
                Some(tests.into_iter().rfold(TRUE, |rest, test| self.and(test, rest)))
            }
            (_, _, Node::Open("type_of", value)) if a == FALSE => Some(self.equal(a, value[0])),
            (_, _, Node::Open(name, _)) if a == FALSE && NEVER_UNSET.contains(&name) => Some(FALSE),
            (_, _, Node::Open("number" | "list_size" | "cursor" | "string_size", _)) if a == UNSET => Some(FALSE),
            (true, false, _) => self.is_inside(a, b).then_some(FALSE),
            (false, true, _) => self.is_inside(b, a).then_some(FALSE),
            (true, true, _) => None,
        }
    }

    /// Whether `a < b`, also by what earlier comparisons with a number showed.
    fn order(&self, a: Id, b: Id) -> Option<bool> {
        match (self.number(a), self.number(b)) {
            (Some(UNSET_INT), _) | (_, Some(UNSET_INT)) => None,
            _ if a == b => Some(false),
            (Some(a), Some(b)) => Some(a < b),
            (None, Some(bound)) => self.known_uses(a, "less").find_map(|(pair, holds)| {
                let other = self.number(pair[1]).filter(|_| pair[0] == a)?;
                (if holds { other <= bound } else { other >= bound }).then_some(holds)
            }),
            _ => self.known_uses(a, "less").any(|(pair, holds)| holds && pair == [b, a]).then_some(false),
        }
    }
}
