//! Reading and printing declared types and attributes.

use patternc_ir::fault::Fault;
use patternc_ir::{Context, List, Str, Term, TermKind, Word};
use patternc_schema::format::{Constant, TermItem, TermSpelling};
use patternc_schema::{ParameterDef, ParameterKind, TermDef, UNSET_INT};
use smallvec::SmallVec;

use super::TermSyntax;
use super::printing::{self, Before, Printing};
use super::reading::{self, A_NUMBER, A_STRING, A_TYPE, AN_ATTRIBUTE, Expected, Miss, Reading};
use crate::Result;
use crate::lexer::Lexer;
use crate::reader::{OLD, Reader};
use crate::spell::{write_integer, write_string, write_term, write_word_or_string};

/// Reads what follows the name of a declared type or attribute.
pub fn read_term(reader: &mut Reader, kind: TermKind) -> Result<Term> {
    let (context, at) = (reader.context, reader.loc());
    let Some(info) = context.registry.term(kind) else { return Err(reader.fault("this name is not declared")) };
    let def = info.def;
    let steps = TermSyntax::of(info).steps.as_ref();
    let steps =
        steps.map_err(|error| Fault::new(at, format!("the format of `{}` is wrong: {}", def.name, error.message)))?;

    let mut reading = TermReader { reader, def, found: SmallVec::new(), miss: Miss::default() };
    reading::read(&mut reading, steps)?;
    let words = def.parameters.iter().enumerate().map(|(position, parameter)| {
        let found = reading.found.iter().rfind(|found| usize::from(found.0) == position).map(|found| found.1);
        let missing = || Fault::new(at, format!("`{}` needs its parameter `{}`", def.name, parameter.name));
        found.or(default(parameter)).ok_or_else(missing)
    });
    Ok(context.term(kind, &words.collect::<Result<SmallVec<[Word; 8]>>>()?))
}

/// Writes a declared type or attribute, from its `!` or `#` on.
pub fn spell_term(context: &Context, term: Term, out: &mut Vec<u8>) {
    let Some(info) = context.registry.term(context.kind(term)) else { return };
    let (def, words) = (info.def, context.words(term));
    out.push(if def.is_type { b'!' } else { b'#' });
    out.extend_from_slice(def.name.as_bytes());

    let start = out.len();
    let mut printer = TermPrinter { context, def, words, out, before: Before::Tight, printed: 0 };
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
        printer.parameter(position, TermSpelling::Plain);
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

fn position_of(item: &TermItem) -> usize {
    let (TermItem::Parameter { position, .. }
    | TermItem::ParameterIs { position, .. }
    | TermItem::Dimensions { position }
    | TermItem::Labelled { position, .. }) = *item;
    position.into()
}

/// The dialect's name with its dot.
fn prefix(def: &TermDef) -> &'static str {
    def.name.strip_prefix(OLD).unwrap_or(def.name).split_inclusive('.').next().unwrap_or_default()
}

struct TermReader<'r, 'a> {
    reader: &'r mut Reader<'a>,
    def: &'static TermDef,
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
        let (position, spelling) = match *item {
            TermItem::Parameter { position, spelling } => (position, spelling),
            TermItem::ParameterIs { position, value } => {
                self.found.push((position, constant(self.reader.context, value)));
                return Ok(true);
            }
            TermItem::Dimensions { position } => {
                self.found.push((position, self.reader.context.list(&self.reader.dimensions()?).word()));
                return Ok(true);
            }
            TermItem::Labelled { labels, position } => return self.labelled(labels, position).map(|()| true),
        };
        let ParameterDef { kind, list, .. } = self.def.parameters[usize::from(position)];
        let word = if list {
            // In a repeated group, a list goes on from where it was.
            let earlier = self
                .found
                .iter()
                .rfind(|found| found.0 == position)
                .map_or(List::EMPTY, |found| List::from_word(found.1));
            let mut items = SmallVec::<[Word; 8]>::from_slice(self.reader.context.words(earlier));
            reading::separated(
                self,
                |this| this.lacks(kind, spelling).is_none(),
                |this| this.value(kind, spelling).map(|item| items.push(item)),
            )?;
            self.reader.context.list(&items).word()
        } else if kind == ParameterKind::Bool {
            1
        } else if let Some(expected) = self.lacks(kind, spelling) {
            return self.missed(expected);
        } else {
            self.value(kind, spelling)?
        };
        self.found.push((position, word));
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
    fn labelled(&mut self, labels: u8, position: u8) -> Result<()> {
        let context = self.reader.context;
        let (mut names, mut types) = (SmallVec::<[Word; 8]>::new(), SmallVec::<[Word; 8]>::new());
        reading::separated(
            self,
            |this| !this.reader.peek_word().is_empty(),
            |this| {
                names.push(context.string(this.reader.word("a name")?).word());
                this.reader.expect(b':')?;
                this.reader.ty().map(|ty| types.push(ty.word()))
            },
        )?;
        self.found.extend([(labels, context.list(&names).word()), (position, context.list(&types).word())]);
        Ok(())
    }

    /// What is expected, unless it starts here.
    fn lacks(&self, kind: ParameterKind, spelling: TermSpelling) -> Option<Expected> {
        let reader = &self.reader;
        let (starts, expected) = match kind {
            _ if matches!(spelling, TermSpelling::Nameless(_)) => {
                (!matches!(reader.peek(), b')' | b']' | b'}' | b'>'), Expected::Described("an item"))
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
        if let TermSpelling::Nameless(name) = spelling {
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
}

impl Printing for TermPrinter<'_> {
    type Item = TermItem;
    type Progress = u64;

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
        let position = position_of(item);
        let (parameter, word) = (&self.def.parameters[position], self.words[position]);
        self.printed |= 1 << position;
        match *item {
            TermItem::ParameterIs { value, .. } => word == constant(self.context, value),
            TermItem::Labelled { labels, .. } => self.labelled(labels.into(), position),
            _ if parameter.list && word == List::EMPTY.word() => true,
            _ if parameter.kind == ParameterKind::Bool && !parameter.list => word != 0,
            _ if parameter.kind != ParameterKind::Int && word == 0 => false,
            _ if parameter.default == Some(UNSET_INT) && self.is_default(position) => false,
            TermItem::Parameter { spelling, .. } => {
                self.space();
                self.parameter(position, spelling);
                true
            }
            TermItem::Dimensions { .. } => {
                self.space();
                for &extent in self.context.words(List::from_word(word)) {
                    self.number(extent);
                    self.out.push(b'x');
                }
                self.before = Before::Tight;
                true
            }
        }
    }

    fn is_empty(&self, item: &TermItem, _start: usize) -> bool {
        !matches!(item, TermItem::ParameterIs { .. }) && self.is_default(position_of(item))
    }

    fn progress(&self) -> u64 {
        self.printed
    }

    fn take_back(&mut self, progress: u64) {
        self.printed = progress;
    }

    fn has_advanced(&self, progress: u64) -> bool {
        self.printed != progress
    }
}

impl TermPrinter<'_> {
    fn is_default(&self, position: usize) -> bool {
        default(&self.def.parameters[position]) == Some(self.words[position])
    }

    fn parameter(&mut self, position: usize, spelling: TermSpelling) {
        let (context, parameter) = (self.context, &self.def.parameters[position]);
        let own = &self.words[position..=position];
        let items = if parameter.list { context.words(List::from_word(own[0])) } else { own };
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

    fn labelled(&mut self, labels: usize, position: usize) -> bool {
        let context = self.context;
        let [names, types] = [labels, position].map(|list| context.words(List::from_word(self.words[list])));
        self.printed |= 1 << labels;
        self.space();
        for (i, (&name, &ty)) in names.iter().zip(types).enumerate() {
            self.out.extend((i > 0).then_some(b','));
            write_word_or_string(context.text(Str::from_word(name)), self.out);
            self.out.push(b':');
            write_term(context, Term::from_word(ty), self.out);
        }
        names.len() == types.len()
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
