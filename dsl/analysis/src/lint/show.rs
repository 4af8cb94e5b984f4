//! Writes partly known words as a rule file would, with `_` for what is not known.

use super::declarations::absent;
use super::operations::{SOME_CONSTANT, SOME_FLOAT};
use super::symbols::Operation::{self, Call};
use super::symbols::{FALSE, Symbol, SymbolGraph, SymbolId};
use patternc_schema::natives::Native;
use patternc_schema::{Arity, AttributeKind, ParameterKind, UNSET_INT};

/// Words share their parts, so writing all of one could take for ever.
const MAX_DEPTH: usize = 6;

/// Writes ops as patterns, and names the values that nothing is known of.
pub struct PatternWriter<'a, 'p> {
    symbols: &'a mut SymbolGraph<'p>,
    names: Vec<SymbolId>,
}

impl SymbolGraph<'_> {
    pub fn show(&self, id: SymbolId) -> String {
        self.show_within(id, MAX_DEPTH)
    }

    /// The text of a string, such as the reason for a failure.
    pub fn message(&self, id: SymbolId) -> String {
        self.message_within(id, 5 * MAX_DEPTH)
    }

    fn message_within(&self, id: SymbolId, depth: usize) -> String {
        match self.node(id) {
            Symbol::Text(text) => String::from_utf8_lossy(text).into_owned(),
            Symbol::Open(Call(Native::JoinStrings), parts) if depth > 0 => {
                self.message_within(parts[0], depth - 1) + &self.message_within(parts[1], depth / 2)
            }
            Symbol::Open(Call(Native::ShowInt | Native::ShowTerm), word) => self.show(word[0]),
            Symbol::Open(Call(Native::ShowList), list) if depth > 0 => {
                self.items(list[0]).map_or("_".to_owned(), |items| {
                    format!(
                        "[{}]",
                        items.iter().map(|&item| self.message_within(item, 0)).collect::<Vec<_>>().join(", ")
                    )
                })
            }
            _ => "_".to_owned(),
        }
    }

    fn show_within(&self, id: SymbolId, depth: usize) -> String {
        let all = |parts: &[SymbolId]| {
            parts.iter().map(|&part| self.show_within(part, depth - 1)).collect::<Vec<_>>().join(", ")
        };
        match self.node(id) {
            Symbol::Word(UNSET_INT) => "?".to_owned(),
            Symbol::Word(number) => number.to_string(),
            Symbol::Text(text) => format!("\"{}\"", String::from_utf8_lossy(text)),
            Symbol::List(items) if depth > 0 => format!("[{}]", all(items)),
            Symbol::Term(kind, parts) if depth > 0 => {
                let (def, name) = (&self.schema.terms[*kind as usize], &self.term_names[*kind as usize]);
                let says_nothing = |(part, parameter): &(&SymbolId, &patternc_schema::ParameterDef)| {
                    self.is_open(**part) || self.number(**part).is_some_and(|word| Some(word) == parameter.default)
                };
                let count = parts.len() - parts.iter().zip(def.parameters).rev().take_while(says_nothing).count();
                match (def.name, &parts[..count]) {
                    ("builtin.integer", &[width]) => format!("i{}", self.show(width)),
                    ("builtin.float", &[name, ..]) if !self.is_open(name) => self.message(name),
                    ("builtin.index", _) => "index".to_owned(),
                    (_, []) => name.clone(),
                    (_, parts) => {
                        let shown = parts.iter().zip(def.parameters).map(|(&part, parameter)| match parameter.kind {
                            ParameterKind::Bool if !self.is_open(part) => (self.resolve(part) != FALSE).to_string(),
                            kind if kind != ParameterKind::Int && self.resolve(part) == FALSE => "?".to_owned(),
                            _ => all(&[part]),
                        });
                        format!("{name}<{}>", shown.collect::<Vec<_>>().join(", "))
                    }
                }
            }
            _ => "_".to_owned(),
        }
    }
}

impl<'a, 'p> PatternWriter<'a, 'p> {
    pub fn new(symbols: &'a mut SymbolGraph<'p>) -> Self {
        Self { symbols, names: Vec::new() }
    }

    /// An op, with the type of its result where all of that is known.
    pub fn example(&mut self, op: SymbolId) -> String {
        let (text, result) = (self.op(op, MAX_DEPTH), self.symbols.part(Call(Native::Result), op, 0));
        let ty = self.symbols.type_of(result);
        let ty = self.symbols.show(ty);
        match text.strip_suffix(')') {
            Some(text) if !ty.contains('_') && !ty.starts_with(char::is_uppercase) => format!("{text} -> {ty})"),
            _ => text,
        }
    }

    pub fn op(&mut self, op: SymbolId, depth: usize) -> String {
        let Some(def) = self.symbols.def_of(op).filter(|_| depth > 0) else { return "_".to_owned() };
        let mut parts = Vec::new();
        for (i, group) in def.operands.iter().enumerate() {
            let word = self.symbols.part(
                if group.arity == Arity::Variadic { Call(Native::OperandGroup) } else { Call(Native::Operand) },
                op,
                i,
            );
            parts.push(self.value(word, depth - 1));
        }
        for (slot, attribute) in def.attributes.iter().enumerate() {
            let word = self.symbols.part(Call(Native::Attribute), op, slot);
            if !self.symbols.is_open(word) && word != absent(attribute.kind) {
                let is_truth = matches!(attribute.kind, AttributeKind::Unit | AttributeKind::Bool);
                parts.push(format!(
                    "{} = {}",
                    attribute.name,
                    if is_truth { "true".to_owned() } else { self.symbols.show(word) }
                ));
            }
        }
        format!("({} {})", def.name, parts.join(", ")).replace(" )", ")")
    }

    /// A value, or a list of them.
    pub fn value(&mut self, value: SymbolId, depth: usize) -> String {
        let value = self.symbols.bare(value);
        if let Symbol::List(items) = self.symbols.node(value).clone() {
            return format!("[{}]", items.iter().map(|&item| self.value(item, depth)).collect::<Vec<_>>().join(", "));
        }
        let op = self.symbols.apply(Call(Native::SoleDefiner), &[value]);
        let (kind, number) =
            (self.symbols.apply(Operation::Kind, &[op]), self.symbols.apply(Operation::Number, &[value]));
        match (self.symbols.built_number(value), self.symbols.number(kind)) {
            _ if value == FALSE => "?".to_owned(),
            (Some(number), _) => format!("(const {})", self.symbols.show(number)),
            (_, Some(SOME_CONSTANT)) => format!("(const {})", self.symbols.show(number)),
            (_, Some(SOME_FLOAT)) => {
                let digits = self.symbols.apply(Operation::Float, &[value]);
                format!("(const {})", self.symbols.message(digits))
            }
            (_, Some(0..)) => self.op(op, depth),
            _ => {
                let position = self.names.iter().position(|&named| named == value).unwrap_or(self.names.len());
                self.names.extend((position == self.names.len()).then_some(value));
                (b'a'..=b'z').nth(position).map_or(format!("$v{position}"), |letter| format!("${}", letter as char))
            }
        }
    }
}
