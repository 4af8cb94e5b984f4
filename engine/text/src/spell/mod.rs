//! The text of types and attributes.
//!
//! A part is copied if its text is known, as an alias's is, and is otherwise spelled in place without being kept.
//! Keeping it would take quadratic memory for a deep term, and would settle its text before an alias could.

mod declared;
mod dense;

pub use declared::write_stripped;

use std::io::Write;

use patternc_ir::{Attr, Context, Location, Str, Term, TermKind, Type, Word};
use patternc_schema::UNSET_INT;

use crate::dense::Dense;
use crate::floats::{write_float_attr, write_float_literal};
use crate::lexer::is_word;

/// The text of a type or attribute. Its parts may be named by their aliases, but it never is.
pub fn spell(context: &Context, term: Term) -> Vec<u8> {
    let mut out = Vec::new();
    Speller { context, out: &mut out }.expanded(term.word(), true);
    out
}

/// Appends what [`Context::text`] gives for a type or attribute.
pub fn write_term(context: &Context, term: impl Into<Term>, out: &mut Vec<u8>) {
    Speller { context, out }.term(term.into().word());
}

/// Appends an attribute without its `: type`, for a place where the type is implied.
pub fn write_untyped(context: &Context, attr: Attr, out: &mut Vec<u8>) {
    Speller { context, out }.expanded(attr.word(), false);
}

/// Appends `name = value`, or only the name for a unit.
pub fn write_entry(context: &Context, name: &[u8], value: Attr, out: &mut Vec<u8>) {
    write_word_or_string(name, out);
    if context.kind(value) != TermKind::UNIT_ATTR {
        out.extend_from_slice(b" = ");
        write_term(context, value, out);
    }
}

/// Appends what stands inside `loc(...)`.
pub fn write_location(context: &Context, location: Attr, out: &mut Vec<u8>) {
    match (context.known_text(location), context.kind(location)) {
        (Some(alias @ [b'#', ..]), _) => out.extend_from_slice(alias),
        (_, TermKind::LOCATION) => write_literal(context, location, out),
        _ => write_term(context, location, out),
    }
}

/// Appends what stands between the brackets of a dense or sparse constant, an integer set or a location.
pub fn write_literal(context: &Context, attr: Attr, out: &mut Vec<u8>) {
    let dense = |word| Dense::of(context, Attr::from_word(word));
    match (context.kind(attr), context.words(attr)) {
        (TermKind::DENSE, &[elements, _]) => match dense(attr.word()) {
            Some(dense) => dense.write(false, out),
            None => out.extend_from_slice(context.text(Str::from_word(elements))),
        },
        (TermKind::SPARSE, &[indices, _, values]) => {
            if let Some((indices, values)) = dense(indices).zip(dense(values)) {
                // A lone index would stand for one position, however many there are.
                indices.write(values.count != 1 || indices.count == 0, out);
                out.extend_from_slice(b", ");
                values.write(values.count == 0, out);
            }
        }
        (TermKind::INTEGER_SET, &[_, dims, symbols, constraints, equalities]) => {
            write_affine_names(dims, symbols, out);
            let mut speller = Speller { context, out };
            let mut equalities = speller.items(equalities).iter();
            speller.bracketed(" : (", speller.items(constraints), ")", |this, constraint| {
                this.affine(constraint, Precedence::Sum);
                this.put(if equalities.next() == Some(&0) { " >= 0" } else { " == 0" });
            });
        }
        _ => context.location_in(attr).into_iter().for_each(|location| Speller { context, out }.location(location)),
    }
}

/// Appends the `(d0, d1)[s0]` that starts an affine map or set.
pub fn write_affine_names(dims: u64, symbols: u64, out: &mut Vec<u8>) {
    let mut names = |open: char, letter: char, count: u64, close: char| {
        _ = write!(out, "{open}");
        (0..count).for_each(|i| _ = write!(out, "{}{letter}{i}", if i > 0 { ", " } else { "" }));
        _ = write!(out, "{close}");
    };
    names('(', 'd', dims, ')');
    if symbols > 0 {
        names('[', 's', symbols, ']');
    }
}

#[inline]
pub fn write_integer(value: impl itoa::Integer, out: &mut Vec<u8>) {
    out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
}

pub fn write_string(text: &[u8], out: &mut Vec<u8>) {
    let is_plain = |&byte: &u8| matches!(byte, b' '..=b'~') & (byte != b'"') & (byte != b'\\');
    let (plain, rest) =
        text.split_at(if text.iter().fold(true, |all, byte| all & is_plain(byte)) { text.len() } else { 0 });
    out.push(b'"');
    out.extend_from_slice(plain);
    for &byte in rest {
        match byte {
            b'\\' => out.extend_from_slice(b"\\\\"),
            b' '..=b'~' if byte != b'"' => out.push(byte),
            _ => {
                let digit = |value: u8| b"0123456789ABCDEF"[usize::from(value)];
                out.extend_from_slice(&[b'\\', digit(byte >> 4), digit(byte & 15)]);
            }
        }
    }
    out.push(b'"');
}

pub fn write_word_or_string(text: &[u8], out: &mut Vec<u8>) {
    if is_word(text) { out.extend_from_slice(text) } else { write_string(text, out) }
}

pub fn write_symbol_name(name: &[u8], out: &mut Vec<u8>) {
    out.push(b'@');
    write_word_or_string(name, out);
}

struct Speller<'a, 'o> {
    context: &'a Context,
    out: &'o mut Vec<u8>,
}

impl<'a> Speller<'a, '_> {
    fn term(&mut self, term: Word) {
        match self.context.known_text(Term::from_word(term)) {
            Some(text) => self.out.extend_from_slice(text),
            None => self.expanded(term, true),
        }
    }

    fn expanded(&mut self, term: Word, with_type: bool) {
        let term = Term::from_word(term);
        let (kind, words) = (self.context.kind(term), self.context.words(term));
        if !self.builtin_type(kind, words) && !self.builtin_attribute(term.into(), with_type) {
            match kind {
                TermKind::UNSET | TermKind::STRING => self.text(term.word()),
                TermKind::LIST => self.bracketed("[", words, "]", Self::extent),
                TermKind::AFFINE_DIM
                | TermKind::AFFINE_SYMBOL
                | TermKind::AFFINE_CONSTANT
                | TermKind::AFFINE_BINARY => self.affine(term.word(), Precedence::Sum),
                _ => declared::spell_term(self.context, term, self.out),
            }
        }
    }

    fn builtin_type(&mut self, kind: TermKind, words: &[Word]) -> bool {
        match (kind, words) {
            (TermKind::INTEGER, &[width, signedness]) => {
                self.put(match self.bytes(signedness) {
                    b"signed" => "si",
                    b"unsigned" => "ui",
                    _ => "i",
                });
                write_integer(width, self.out);
            }
            (TermKind::INDEX, _) => self.put("index"),
            (TermKind::NONE, _) => self.put("none"),
            (TermKind::FLOAT, &[name, _]) => self.text(name),
            (TermKind::COMPLEX, _) => self.bracketed("complex<", words, ">", Self::term),
            (TermKind::TUPLE, &[elements]) => self.bracketed("tuple<", self.items(elements), ">", Self::term),
            (TermKind::FUNCTION, &[inputs, results]) => {
                self.bracketed("(", self.items(inputs), ") -> ", Self::term);
                match *self.items(results) {
                    [one] if self.context.kind(Type::from_word(one)) != TermKind::FUNCTION => self.term(one),
                    ref results => self.bracketed("(", results, ")", Self::term),
                }
            }
            (TermKind::VECTOR, &[shape, element, scalable]) => {
                self.put("vector<");
                let mut scalable = self.items(scalable).to_vec();
                scalable.sort_unstable();
                for (position, &extent) in self.items(shape).iter().enumerate() {
                    let is_scalable = scalable.binary_search(&(position as Word)).is_ok();
                    let (open, close) = if is_scalable { ("[", "]x") } else { ("", "x") };
                    self.bracketed(open, &[extent], close, Self::extent);
                }
                self.bracketed("", &[element], ">", Self::term);
            }
            (TermKind::TENSOR, &[shape, element, encoding]) => {
                self.shaped("tensor<", shape, element);
                if encoding != 0 {
                    self.bracketed(", ", &[encoding], "", Self::term);
                }
                self.put(">");
            }
            (TermKind::UNRANKED_TENSOR, _) => self.bracketed("tensor<*x", words, ">", Self::term),
            (TermKind::MEMREF, &[shape, element, layout, space]) => {
                self.shaped("memref<", shape, element);
                self.last_attributes(&[layout, space]);
            }
            (TermKind::UNRANKED_MEMREF, &[element, space]) => {
                self.bracketed("memref<*x", &[element], "", Self::term);
                self.last_attributes(&[space]);
            }
            (TermKind::OPAQUE_TYPE, &[name, body]) => {
                self.bracketed("!", &[name], "", Self::text);
                self.text(body);
            }
            _ => return false,
        }
        true
    }

    fn builtin_attribute(&mut self, attr: Attr, with_type: bool) -> bool {
        let (kind, words) = (self.context.kind(attr), self.context.words(attr));
        let mut shown_type = 0;
        match (kind, words) {
            (TermKind::UNIT_ATTR, _) => self.put("unit"),
            (TermKind::INTEGER_ATTR, &[value, ty, _]) if self.is_bool(ty) => self.boolean(value),
            (TermKind::INTEGER_ATTR, &[value, ty, digits]) => {
                if digits == 0 {
                    write_integer(value as i64, self.out)
                } else {
                    self.text(digits)
                }
                shown_type = ty;
            }
            (TermKind::FLOAT_ATTR, &[_, ty, ..]) => {
                write_float_attr(self.context, attr, self.out);
                shown_type = ty;
            }
            (TermKind::STRING_ATTR, &[value, ty]) => {
                write_string(self.bytes(value), self.out);
                shown_type = ty;
            }
            (TermKind::TYPE_ATTR, &[ty]) => self.term(ty),
            (TermKind::ARRAY_ATTR, &[elements]) => self.bracketed("[", self.items(elements), "]", Self::brief),
            (TermKind::DICTIONARY, &[names, values]) => {
                let mut values = self.items(values).iter();
                self.bracketed("{", self.items(names), "}", |this, name| {
                    let value = Attr::from_word(values.next().copied().unwrap_or(0));
                    write_entry(this.context, this.bytes(name), value, this.out);
                });
            }
            (TermKind::SYMBOL_REF, &[path]) => self.items(path).iter().enumerate().for_each(|(i, &name)| {
                self.put(if i > 0 { "::" } else { "" });
                write_symbol_name(self.bytes(name), self.out);
            }),
            (TermKind::DENSE_ARRAY, &[element, values, literals]) => self.dense_array(element, values, literals),
            (TermKind::DENSE | TermKind::SPARSE, &[_, ty, ..]) => {
                self.literal(if kind == TermKind::DENSE { "dense<" } else { "sparse<" }, attr, ">");
                shown_type = ty;
            }
            (TermKind::DENSE_RESOURCE, &[key, ty]) => {
                self.bracketed("dense_resource<", &[key], ">", Self::text);
                shown_type = ty;
            }
            (TermKind::STRIDED, &[strides, offset]) => {
                self.bracketed("strided<[", self.items(strides), "]", Self::extent);
                if offset != 0 {
                    self.bracketed(", offset: ", &[offset], "", Self::extent);
                }
                self.put(">");
            }
            (TermKind::AFFINE_MAP, &[dims, symbols, results]) => {
                self.put("affine_map<");
                write_affine_names(dims, symbols, self.out);
                self.bracketed(" -> (", self.items(results), ")>", |this, result| this.affine(result, Precedence::Sum));
            }
            (TermKind::INTEGER_SET, _) => self.literal("affine_set<", attr, ">"),
            (TermKind::LOCATION, _) => self.literal("loc(", attr, ")"),
            (TermKind::DISTINCT, &[id, value]) => {
                _ = write!(self.out, "distinct[{id}]<");
                if self.context.kind(Attr::from_word(value)) != TermKind::UNIT_ATTR {
                    self.term(value);
                }
                self.put(">");
            }
            (TermKind::OPAQUE_ATTR, &[name, body, ty]) => {
                self.bracketed("#", &[name], "", Self::text);
                self.text(body);
                shown_type = ty;
            }
            _ => return false,
        }
        if with_type && shown_type != 0 {
            self.put(" : ");
            self.term(shown_type);
        }
        true
    }

    /// An attribute without the `: i64` or `: f64` that a bare number has anyway.
    fn brief(&mut self, attr: Word) {
        let (context, id) = (self.context, Attr::from_word(attr));
        let is_default = match (context.kind(id), context.words(id)) {
            (TermKind::INTEGER_ATTR, &[_, ty, _]) => {
                context.parameters(Type::from_word(ty), TermKind::INTEGER) == Some([64, 0])
            }
            (TermKind::FLOAT_ATTR, &[bits, ty, ..]) => {
                matches!(self.items(ty), [_, 64]) && f64::from_bits(bits).is_finite()
            }
            _ => false,
        };
        if is_default { self.expanded(attr, false) } else { self.term(attr) }
    }

    fn dense_array(&mut self, element: Word, values: Word, literals: Word) {
        let (values, literals) = (self.items(values), self.items(literals));
        self.bracketed("array<", &[element], if values.len() + literals.len() > 0 { ": " } else { "" }, Self::term);
        let width = self.context.integer_width(Type::from_word(element));
        self.bracketed("", values, "", |this, value| match width {
            Some((1, _)) => this.boolean(value),
            Some((_, true)) => write_integer(value, this.out),
            _ => write_integer(value as i64, this.out),
        });
        self.bracketed("", literals, ">", |this, literal| match width {
            Some(_) => this.text(literal),
            None => write_float_literal(this.bytes(literal), this.out),
        });
    }

    fn literal(&mut self, open: &str, attr: Attr, close: &str) {
        self.put(open);
        write_literal(self.context, attr, self.out);
        self.put(close);
    }

    fn location(&mut self, location: Location) {
        let inner = |this: &mut Self, word| write_location(this.context, Attr::from_word(word), this.out);
        match location {
            Location::Unknown => self.put("unknown"),
            Location::File { name, start, end } => {
                write_string(self.context.text(name), self.out);
                for number in start {
                    self.put(":");
                    write_integer(number, self.out);
                }
                if end[0] != start[0] {
                    _ = write!(self.out, " to {}:{}", end[0], end[1]);
                } else if end != start {
                    _ = write!(self.out, " to :{}", end[1]);
                }
            }
            Location::Named { name, inner: place } => {
                write_string(self.context.text(name), self.out);
                place.into_iter().for_each(|place| self.bracketed("(", &[place.word()], ")", inner));
            }
            Location::CallSite { callee, caller } => {
                self.bracketed("callsite(", &[callee.word()], " at ", inner);
                self.bracketed("", &[caller.word()], ")", inner);
            }
            Location::Fused { metadata, inner: places } => {
                self.put("fused");
                if metadata.is_some() {
                    self.bracketed("<", &[metadata.word()], ">", Self::term);
                }
                self.bracketed("[", places, "]", inner);
            }
        }
    }

    fn shaped(&mut self, open: &str, shape: Word, element: Word) {
        self.put(open);
        for &extent in self.items(shape) {
            self.extent(extent);
            self.put("x");
        }
        self.term(element);
    }

    fn last_attributes(&mut self, attributes: &[Word]) {
        for &attribute in attributes.iter().filter(|&&attribute| attribute != 0) {
            self.put(", ");
            self.brief(attribute);
        }
        self.put(">");
    }

    /// Puts parentheses round an expression that binds less tightly than its place needs.
    fn affine(&mut self, expression: Word, needed: Precedence) {
        let id = Attr::from_word(expression);
        match (self.context.kind(id), self.context.words(id)) {
            (TermKind::AFFINE_DIM, &[position]) => _ = write!(self.out, "d{position}"),
            (TermKind::AFFINE_SYMBOL, &[position]) => _ = write!(self.out, "s{position}"),
            (TermKind::AFFINE_CONSTANT, &[value]) => write_integer(value as i64, self.out),
            (TermKind::AFFINE_BINARY, &[operator, lhs, rhs]) => {
                let binding = if self.bytes(operator) == b"+" { Precedence::Sum } else { Precedence::Product };
                self.put(if binding < needed { "(" } else { "" });
                if binding == Precedence::Sum {
                    self.affine_sum(lhs, rhs);
                } else if self.negative_multiple(expression) == Some((lhs, 1)) {
                    self.put("-");
                    self.affine(lhs, Precedence::Atom);
                } else {
                    self.affine(lhs, Precedence::Atom);
                    self.bracketed(" ", &[operator], " ", Self::text);
                    self.affine(rhs, Precedence::Atom);
                }
                self.put(if binding < needed { ")" } else { "" });
            }
            _ => self.term(expression),
        }
    }

    fn affine_sum(&mut self, lhs: Word, rhs: Word) {
        self.affine(lhs, Precedence::Sum);
        match (self.negative_constant(rhs), self.negative_multiple(rhs)) {
            (Some(magnitude), _) => _ = write!(self.out, " - {magnitude}"),
            (_, Some((factor, magnitude))) => {
                self.put(" - ");
                self.affine(factor, if magnitude == 1 { Precedence::Product } else { Precedence::Atom });
                if magnitude != 1 {
                    _ = write!(self.out, " * {magnitude}");
                }
            }
            _ => {
                self.put(" + ");
                self.affine(rhs, Precedence::Product);
            }
        }
    }

    fn negative_constant(&self, expression: Word) -> Option<i64> {
        let [value] = self.context.parameters(Attr::from_word(expression), TermKind::AFFINE_CONSTANT)?;
        (value as i64).checked_neg().filter(|&magnitude| magnitude > 0)
    }

    fn negative_multiple(&self, expression: Word) -> Option<(Word, i64)> {
        let [operator, lhs, rhs] = self.context.parameters(Attr::from_word(expression), TermKind::AFFINE_BINARY)?;
        self.negative_constant(rhs).filter(|_| self.bytes(operator) == b"*").map(|magnitude| (lhs, magnitude))
    }

    fn bracketed(&mut self, open: &str, items: &[Word], close: &str, mut each: impl FnMut(&mut Self, Word)) {
        self.put(open);
        for (i, &item) in items.iter().enumerate() {
            self.put(if i > 0 { ", " } else { "" });
            each(self, item);
        }
        self.put(close);
    }

    fn extent(&mut self, value: Word) {
        if value as i64 == UNSET_INT { self.put("?") } else { write_integer(value as i64, self.out) }
    }

    fn boolean(&mut self, value: Word) {
        self.put(if value == 0 { "false" } else { "true" });
    }

    fn is_bool(&self, ty: Word) -> bool {
        self.context.parameters(Type::from_word(ty), TermKind::INTEGER) == Some([1, 0])
    }

    fn items(&self, list: Word) -> &'a [Word] {
        self.context.words(Term::from_word(list))
    }

    fn bytes(&self, string: Word) -> &'a [u8] {
        self.context.text(Str::from_word(string))
    }

    fn text(&mut self, string: Word) {
        self.out.extend_from_slice(self.bytes(string));
    }

    fn put(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Sum,
    Product,
    Atom,
}
