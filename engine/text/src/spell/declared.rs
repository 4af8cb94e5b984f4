//! Spelling declared types and attributes by their formats.

use patternc_ir::{Context, List, Str, Term, TermKind, Word};
use patternc_schema::format::{TermItem, TermSpelling};
use patternc_schema::{ParameterKind, TermDef, UNSET_INT};

use super::{write_integer, write_string, write_term, write_word_or_string};
use crate::formats::TermSyntax;
use crate::formats::cursors::{Cursors, Listed};
use crate::formats::printing::{self, Before, Printing};
use crate::formats::terms::{constant, default, prefix};

/// Writes a declared type or attribute, from its `!` or `#` on.
pub fn spell_term(context: &Context, term: Term, out: &mut Vec<u8>) {
    let Some(info) = context.registry.term(context.kind(term)) else { return };
    let (def, words) = (info.def, context.words(term));
    out.push(if def.is_type { b'!' } else { b'#' });
    out.extend_from_slice(def.name.as_bytes());

    let start = out.len();
    let mut printer =
        TermPrinter { context, def, words, out, before: Before::Tight, printed: 0, cursors: Cursors::default() };
    let fits = TermSyntax::of(info).steps.as_ref().is_ok_and(|steps| printing::sequence(&mut printer, steps));
    if fits && (0..words.len()).all(|position| printer.printed >> position & 1 != 0 || printer.is_default(position)) {
        return;
    }
    // A rule has made a term that its format cannot say. No reader takes this, but it shows all that there is.
    printer.out.truncate(start);
    for (position, parameter) in def.parameters.iter().enumerate() {
        printer.out.extend_from_slice(if position == 0 { b"<" } else { b", " });
        printer.out.extend_from_slice(parameter.name.as_bytes());
        printer.out.extend_from_slice(if parameter.list { b" = [" } else { b" = " });
        printer.values(position, printer.items(position), TermSpelling::Plain);
        printer.out.extend(parameter.list.then_some(b']'));
    }
    printer.out.push(b'>');
}

/// An alias stays whole, and so does a term that is nothing but its name.
pub fn write_stripped(context: &Context, term: Term, name: &str, out: &mut Vec<u8>) {
    let start = out.len();
    write_term(context, term, out);
    let is_declared = context.registry.term(context.kind(term)).is_some_and(|info| info.def.name == name);
    if is_declared && out[start + 1..].strip_prefix(name.as_bytes()).is_some_and(|rest| !rest.is_empty()) {
        out.drain(start..=start + name.len());
    }
}

struct TermPrinter<'a> {
    context: &'a Context,
    def: &'static TermDef,
    words: &'a [Word],
    out: &'a mut Vec<u8>,
    before: Before,
    printed: u64,
    cursors: Cursors,
}

impl Printing for TermPrinter<'_> {
    type Item = TermItem;
    type Progress = (u64, usize);

    fn out(&mut self) -> &mut Vec<u8> {
        self.out
    }

    fn before(&mut self) -> &mut Before {
        &mut self.before
    }

    fn new_line(&mut self, _indent: usize) {
        self.out.push(b' ');
    }

    fn present(&self) -> u64 {
        0
    }

    fn item(&mut self, item: &TermItem) -> bool {
        let position = item.position();
        let (parameter, word) = (&self.def.parameters[position], self.words[position]);
        if let TermItem::Next { spelling, .. } = *item {
            let (all, list) = (self.items(position), Listed::Items(position as u8));
            let Some(next) = self.cursors.take(list, all, 1) else { return false };
            self.printed |= u64::from(self.cursors.position(list) == all.len()) << position;
            self.space();
            self.values(position, next, spelling);
            return true;
        }
        let rest = &self.items(position)[self.cursors.position(Listed::Items(position as u8))..];
        self.printed |= 1 << position;
        match *item {
            TermItem::ParameterIs { value, .. } => word == constant(self.context, value),
            _ if rest.is_empty() => true,
            _ if item.is_silent(self.def) => word != 0,
            _ if !matches!(parameter.kind, ParameterKind::Int | ParameterKind::Bool) && word == 0 => false,
            _ if parameter.default == Some(UNSET_INT) && self.is_default(position) => false,
            TermItem::Parameter { spelling, .. } | TermItem::Next { spelling, .. } => {
                self.space();
                self.values(position, rest, spelling);
                true
            }
            TermItem::Dimensions { .. } => {
                self.space();
                for &extent in rest {
                    self.number(extent);
                    self.out.push(b'x');
                }
                self.before = Before::Tight;
                true
            }
        }
    }

    fn is_empty(&self, item: &TermItem, start: usize) -> bool {
        self.out.len() == start && !item.is_silent(self.def)
    }

    fn has_default(&self, item: &TermItem) -> bool {
        !matches!(item, TermItem::ParameterIs { .. }) && self.is_default(item.position())
    }

    fn progress(&self) -> (u64, usize) {
        (self.printed, self.cursors.steps())
    }

    fn take_back(&mut self, (printed, steps): (u64, usize)) {
        self.printed = printed;
        self.cursors.take_back(steps);
    }

    fn has_advanced(&self, progress: (u64, usize)) -> bool {
        self.progress() != progress
    }
}

impl<'a> TermPrinter<'a> {
    fn is_default(&self, position: usize) -> bool {
        default(&self.def.parameters[position]) == Some(self.words[position])
    }

    /// A list's items, or any other parameter alone.
    fn items(&self, position: usize) -> &'a [Word] {
        let own = &self.words[position..=position];
        if self.def.parameters[position].list { self.context.words(List::from_word(own[0])) } else { own }
    }

    fn values(&mut self, position: usize, items: &[Word], spelling: TermSpelling) {
        let (context, parameter) = (self.context, &self.def.parameters[position]);
        for (i, &word) in items.iter().enumerate() {
            self.out.extend_from_slice(if i > 0 { b", " } else { b"" });
            match parameter.kind {
                ParameterKind::Int => self.number(word),
                ParameterKind::Bool => self.out.extend_from_slice(if word == 0 { b"false" } else { b"true" }),
                ParameterKind::String if spelling == TermSpelling::Unquoted => {
                    write_word_or_string(context.text(Str::from_word(word)), self.out)
                }
                ParameterKind::String => write_string(context.text(Str::from_word(word)), self.out),
                ParameterKind::Type | ParameterKind::Attr => match spelling {
                    TermSpelling::Unprefixed => self.unprefixed(Term::from_word(word)),
                    TermSpelling::Nameless(name) => self.nameless(Term::from_word(word), name),
                    TermSpelling::Stripped(name) => write_stripped(context, Term::from_word(word), name, self.out),
                    _ => write_term(context, Term::from_word(word), self.out),
                },
            }
        }
    }

    fn nameless(&mut self, term: Term, name: &str) {
        let start = self.out.len();
        if self.context.registry.term(self.context.kind(term)).is_some_and(|info| info.def.name == name) {
            spell_term(self.context, term, self.out);
            self.out.drain(start..=start + name.len());
        } else {
            write_term(self.context, term, self.out);
        }
    }

    fn number(&mut self, number: Word) {
        if number == UNSET_INT as Word { self.out.push(b'?') } else { write_integer(number as i64, self.out) }
    }

    fn unprefixed(&mut self, ty: Term) {
        let (start, prefix) = (self.out.len(), prefix(self.def).as_bytes());
        write_term(self.context, ty, self.out);
        // An alias and an undeclared type stay whole.
        if self.context.kind(ty) != TermKind::OPAQUE_TYPE
            && self.out[start..].strip_prefix(b"!").is_some_and(|name| name.starts_with(prefix))
        {
            self.out.drain(start..=start + prefix.len());
        }
    }
}
