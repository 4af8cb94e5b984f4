//! Reading declared types and attributes.

use patternc_ir::fault::Fault;
use patternc_ir::{Str, Term, TermKind, Word};
use patternc_schema::format::{Constant, TermItem, TermSpelling};
use patternc_schema::{ParameterDef, ParameterKind, TermDef};
use smallvec::SmallVec;

use super::ods::read_stripped;
use crate::Result;
use crate::formats::TermSyntax;
use crate::formats::reading::{self, A_NUMBER, A_STRING, A_TYPE, AN_ATTRIBUTE, Expected, Miss, Reading};
use crate::formats::terms::{OLD, constant, default, prefix};
use crate::lexer::Lexer;
use crate::reader::Reader;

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
            (ParameterKind::Int, _) => reader.number_or_unset("a parameter")?,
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
