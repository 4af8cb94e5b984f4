//! Reading and printing declared types and attributes.

use patternc_ir::fault::Fault;
use patternc_ir::{Context, List, Str, Term, TermKind, Word};
use patternc_schema::format::{Constant, TermItem, TermSpelling};
use patternc_schema::{ParameterDef, ParameterKind, TermDef, UNSET_INT};
use smallvec::SmallVec;

use super::TermSyntax;
use super::cursors::{Cursors, Listed};
use super::ods::{read_stripped, write_stripped};
use super::printing::{self, Before, Printing};
use super::reading::{self, A_NUMBER, A_STRING, A_TYPE, AN_ATTRIBUTE, Expected, Miss, Reading};
use crate::Result;
use crate::lexer::Lexer;
use crate::reader::{OLD, Reader};
use crate::spell::{write_integer, write_string, write_term, write_word_or_string};

/// In place of a parameter's position, marks the string of an `identity`.
const IDENTITY: u8 = u8::MAX;

/// Reads what follows the name of a declared type or attribute.
pub fn read_term(reader: &mut Reader, kind: TermKind) -> Result<Term> {
    let (context, at) = (reader.context, reader.loc());
    let Some(info) = context.registry.term(kind) else { return Err(reader.fault("this name is not declared")) };
    let def = info.def;
    let steps = TermSyntax::of(info).steps.as_ref();
    let steps =
        steps.map_err(|error| Fault::new(at, format!("the format of `{}` is wrong: {}", def.name, error.message)))?;

    let is_nested = reader.is_in_identified;
    let mut reading = TermReader { reader, def, found: SmallVec::new(), miss: Miss::default() };
    let outcome = reading::read(&mut reading, steps);
    reading.reader.is_in_identified = is_nested;
    outcome?;
    let words = def.parameters.iter().enumerate().map(|(position, parameter)| {
        let mut found = reading.found.iter().filter(|found| usize::from(found.0) == position).map(|found| found.1);
        if parameter.list {
            return Ok(context.list(&found.collect::<SmallVec<[Word; 8]>>()).word());
        }
        let missing = || Fault::new(at, format!("`{}` needs its parameter `{}`", def.name, parameter.name));
        found.next_back().or(default(parameter)).ok_or_else(missing)
    });
    let term = context.term(kind, &words.collect::<Result<SmallVec<[Word; 8]>>>()?);
    // Inside another, a recursive type is spelled only as far as the first reference back.
    match reading.found.iter().find(|found| found.0 == IDENTITY && !is_nested) {
        Some(&(_, name)) => reading.reader.identify(term, Str::from_word(name), at).map(|()| term),
        None => Ok(term),
    }
}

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

fn default(parameter: &ParameterDef) -> Option<Word> {
    if parameter.list { Some(List::EMPTY.word()) } else { parameter.default.map(|word| word as Word) }
}

fn constant(context: &Context, value: Constant) -> Word {
    match value {
        Constant::Number(number) => number as Word,
        Constant::EmptyList => List::EMPTY.word(),
        Constant::String(text) | Constant::Text(text) => context.string(text).word(),
    }
}

/// The dialect's name with its dot.
fn prefix(def: &TermDef) -> &'static str {
    def.name.strip_prefix(OLD).unwrap_or(def.name).split_inclusive('.').next().unwrap_or_default()
}

struct TermReader<'r, 'a> {
    reader: &'r mut Reader<'a>,
    def: &'static TermDef,
    /// Parameters by their positions. A list has an entry for each item.
    found: SmallVec<[(u8, Word); 8]>,
    miss: Miss,
}

impl<'a> Reading<'a> for TermReader<'_, 'a> {
    type Item = TermItem;
    type Progress = usize;

    fn lexer(&mut self) -> &mut Lexer<'a> {
        self.reader
    }

    fn miss(&mut self) -> &mut Miss {
        &mut self.miss
    }

    fn item(&mut self, item: &TermItem) -> Result<bool> {
        let (position, spelling, is_next) = match *item {
            TermItem::Parameter { position, spelling } => (position, spelling, false),
            TermItem::Next { position, spelling } => (position, spelling, true),
            TermItem::ParameterIs { value: Constant::EmptyList, .. } => return Ok(true),
            TermItem::ParameterIs { position, value } => {
                self.found.push((position, constant(self.reader.context, value)));
                return Ok(true);
            }
            TermItem::Dimensions { position } => {
                self.found.extend(self.reader.dimensions()?.into_iter().map(|extent| (position, extent)));
                return Ok(true);
            }
        };
        let ParameterDef { kind, list, .. } = self.def.parameters[usize::from(position)];
        if list && !is_next {
            let each = |this: &mut Self| this.value(kind, spelling).map(|item| this.found.push((position, item)));
            reading::separated(self, |this| this.lacks(kind, spelling).is_none(), each)?;
        } else if self.is_silent(item) {
            self.found.push((position, 1));
        } else if let Some(expected) = self.lacks(kind, spelling) {
            return self.missed(expected);
        } else {
            let word = self.value(kind, spelling)?;
            self.found.push((position, word));
            if spelling == TermSpelling::Identity {
                self.found.push((IDENTITY, word));
                self.reader.is_in_identified = true;
            }
        }
        Ok(true)
    }

    fn is_silent(&self, item: &TermItem) -> bool {
        item.is_silent(self.def)
    }

    fn progress(&self) -> usize {
        self.found.len()
    }

    fn take_back(&mut self, progress: usize) -> bool {
        self.found.truncate(progress);
        true
    }
}

impl TermReader<'_, '_> {
    /// What is expected, unless it starts here.
    fn lacks(&self, kind: ParameterKind, spelling: TermSpelling) -> Option<Expected> {
        let reader = &self.reader;
        let (starts, expected) = match kind {
            _ if matches!(spelling, TermSpelling::Nameless(_)) => {
                (!matches!(reader.peek(), b')' | b']' | b'}' | b'>'), Expected::Described("an item"))
            }
            _ if matches!(spelling, TermSpelling::Stripped(_)) => {
                (matches!(reader.peek(), b'<' | b'!' | b'#'), Expected::Literal("<"))
            }
            _ if spelling == TermSpelling::Unquoted => (!reader.peek_word().is_empty(), Expected::Described("a word")),
            ParameterKind::Int => (reader.at_number() || reader.peek() == b'?', A_NUMBER),
            ParameterKind::Bool => (matches!(reader.peek_word(), b"true" | b"false"), Expected::Literal("true")),
            ParameterKind::String => (reader.peek() == b'"', A_STRING),
            ParameterKind::Type => {
                (reader.at_type() || (spelling == TermSpelling::Unprefixed && self.sibling().is_some()), A_TYPE)
            }
            ParameterKind::Attr => (reader.at_attribute(), AN_ATTRIBUTE),
        };
        (!starts).then_some(expected)
    }

    fn value(&mut self, kind: ParameterKind, spelling: TermSpelling) -> Result<Word> {
        let is_unnamed = spelling == TermSpelling::Unprefixed && !self.reader.at_type();
        let sibling = if is_unnamed { self.sibling() } else { None };
        let reader = &mut *self.reader;
        if let TermSpelling::Stripped(name) = spelling {
            let term = read_stripped(reader, kind == ParameterKind::Type, name)?;
            return term.map(Term::word).ok_or_else(|| reader.expected(&format!("a `{name}`")));
        } else if let TermSpelling::Nameless(name) = spelling {
            let kind = reader.context.registry.term_named(kind == ParameterKind::Type, name.as_bytes());
            let kind = kind.ok_or_else(|| reader.fault(format!("a format names `{name}`, which is not declared")))?;
            return Ok(reader.nested(|reader| read_term(reader, kind))?.word());
        }
        Ok(match (kind, sibling) {
            (ParameterKind::Int, _) => (if reader.eat(b'?') { UNSET_INT } else { reader.integer()? }) as Word,
            (ParameterKind::Bool, _) => (reader.word("`true` or `false`")? == b"true").into(),
            _ if spelling == TermSpelling::Unquoted => reader.context.string(reader.word("a word")?).word(),
            (ParameterKind::String, _) => reader.context.string(reader.string()?).word(),
            (ParameterKind::Attr, _) => reader.attribute()?.word(),
            (ParameterKind::Type, None) => reader.ty()?.word(),
            (ParameterKind::Type, Some(kind)) => {
                let word = reader.word("a type")?;
                let name = reader.reads_old.then(|| [prefix(self.def).as_bytes(), word].concat());
                match name.and_then(|name| reader.old_term(true, &name)) {
                    Some(old) => old.word(),
                    None => reader.nested(|reader| read_term(reader, kind))?.word(),
                }
            }
        })
    }

    /// The type of the same dialect that the next word names.
    fn sibling(&self) -> Option<TermKind> {
        let mut name = SmallVec::<[u8; 32]>::from_slice(prefix(self.def).as_bytes());
        name.extend_from_slice(self.reader.peek_word());
        let named = |name: &[u8]| self.reader.context.registry.term_named(true, name);
        named(&name).or_else(|| self.reader.reads_old.then(|| named(&[OLD.as_bytes(), &name].concat()))?)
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
