//! Migrating types, attributes and dictionary entries where they stand, whatever op they belong to.
//!
//! Type rules decide. What is not a type reaches them wrapped in one of the types that `migration.pdl` declares.

use std::ops::Range;

use patternc_ir::cache::Switch;
use patternc_ir::{Attr, List, Str, Term, TermKind, Type, Word};
use patternc_rewrite::machine::Machine;
use patternc_text::lexer::lossy;
use patternc_text::{MAX_NESTING, OLD};

use super::dictionary::{Dictionary, Entry};
use super::outline::Place;
use super::tokens::{Kind, Splice, bare_token, token};
use super::{Session, Why};

/// The builtin types that hold others. Words inside them belong to no dialect.
const CONTAINERS: [&[u8]; 4] = [b"memref", b"tensor", b"vector", b"tuple"];

#[derive(Clone, Copy)]
pub struct Respelled<'a> {
    pub text: &'a [u8],
    /// A type that held another has become one that holds none.
    pub is_lossy: bool,
}

pub struct Answer<'a> {
    pub texts: Vec<Vec<u8>>,
    pub warning: Option<&'a [u8]>,
}

impl<'a> Session<'a> {
    /// A text with each old type and attribute in it replaced.
    pub(super) fn respell(&mut self, text: &'a [u8]) -> Result<Respelled<'a>, Why> {
        if let Some(&known) = self.respelled.get(text) {
            return Ok(known);
        }
        let renamed = self.with_new_dialects(text)?;
        let (mut splice, mut is_lossy) = (Splice::new(renamed), false);
        self.respell_within(renamed, 0, (b"", 0), &mut splice, &mut is_lossy)?;
        let result = Respelled { text: splice.changed().map_or(renamed, |new| self.keep(new)), is_lossy };
        if Switch::MigrateTexts.is_on() {
            self.respelled.insert(text, result);
        }
        Ok(result)
    }

    /// A dictionary of a statement, with its entries migrated. `subject` is the text of the type that it follows, if any.
    pub(super) fn dictionary(
        &mut self,
        range: Range<usize>,
        subject: &'a [u8],
        (outline, index): Place<'_, 'a>,
    ) -> Result<Respelled<'a>, Why> {
        let (text, statement) = (&outline.text[range.clone()], &outline.statements[index]);
        let (place, named) = ((outline, statement.region), self.named(outline, index)?);
        // A FileCheck line that names no op goes on with that of the line before.
        let op = if self.is_in_check_line() && named.today.is_none() { self.earlier.last_op } else { named.name };
        let form: &[u8] = match outline.text.get(statement.name.start) {
            _ if outline.text[..range.start].trim_ascii_end().ends_with(b"<") => b"properties",
            Some(b'"') => b"generic",
            _ => b"custom",
        };
        let has_paths = memchr::memmem::find(text, b"::").is_some();
        if has_paths && self.is_in_check_line() {
            return Err("it names nested symbols, which may be printed otherwise".into());
        }
        let (context, dictionary) = (self.context, Dictionary::new(self.with_new_dialects(text)?));
        let values: Vec<Attr> = dictionary.entries.iter().map(|entry| self.value(entry).unwrap_or_default()).collect();
        let names = dictionary.entries.iter().map(|entry| context.string(entry.name));
        let all = context.dictionary(&mut names.zip(values.iter().copied()).collect());
        let ty = self.old.point_at(subject).ty().unwrap_or_default();
        let (mut texts, mut added) = (Vec::new(), Vec::new());
        for (entry, &value) in dictionary.entries.iter().zip(&values) {
            let words = [
                context.string(entry.name).word(),
                value.word(),
                context.string(op).word(),
                all.word(),
                ty.word(),
                List::EMPTY.word(),
                context.string(form).word(),
                0,
            ];
            let new = match value.some() {
                None => &words[..],
                Some(_) if has_paths => self.ask_among_symbols(&words, entry.value, place)?,
                Some(_) => self.ask(self.rules.questions.entry, &words)?,
            };
            for &line in context.words(List::from_word(new[5])) {
                self.define(context.text(Str::from_word(line)), place.0.part(place.1))?;
            }
            let more = context.entries(Attr::from_word(new[7]));
            added.extend(more.map(|(name, value)| [context.text(name), b" = ", context.text(value)].concat()));
            let (name, new_value) = (context.text(Str::from_word(new[0])), Attr::from_word(new[1]));
            let written = if new_value == value { entry.value } else { context.text(new_value) };
            texts.push(match (new_value == value, name == entry.name) {
                (true, true) => Some(entry.text.to_vec()),
                _ if new_value.is_none() => None,
                _ if written.is_empty() => Some(name.to_vec()),
                (_, true) if !entry.value.is_empty() => {
                    Some([&entry.text[..entry.text.len() - entry.value.len()], written].concat())
                }
                _ => Some([name, b" = ", written].concat()),
            });
        }
        let edited = self.keep(dictionary.edited(&texts, &added.iter().map(Vec::as_slice).collect::<Vec<_>>()));
        self.respell(edited)
    }

    /// Asks for `#name = ...` at the top of a part of the file.
    fn define(&mut self, line: &'a [u8], part: usize) -> Result<(), Why> {
        let name = alias_name(line);
        if self.aliases.contains(name) {
            return Err(cannot_define(name));
        }
        self.old.lone_alias(line).map_err(|fault| fault.message)?;
        self.definitions.push((part, line));
        Ok(())
    }

    /// An entry's value, if it can be read.
    pub(super) fn value(&mut self, entry: &Entry<'a>) -> Option<Attr> {
        let reader = self.old.point_at(if entry.value.is_empty() { b"unit" } else { entry.value });
        reader.attribute().ok().filter(|_| reader.at_end())
    }

    /// How today's printer would write a type or attribute, whichever way and through whichever aliases it is written.
    pub(super) fn canonical(&mut self, text: &'a [u8]) -> &'a [u8] {
        let (context, reader) = (self.context, self.old.point_at(text));
        let term = if reader.at_type() { reader.ty().map(Term::from) } else { reader.attribute().map(Term::from) };
        let term = term.ok().filter(|_| reader.at_end());
        let is_type = self.old.point_at(text).at_type();
        let term =
            term.and_then(|term| if is_type { self.convert(term.into()).ok().map(Term::from) } else { Some(term) });
        let printed = term.map_or(text, |term| context.text(term));
        self.respell(printed).map_or(printed, |new| new.text)
    }

    /// Respells from `position` to the end of the text. `inside` has the dialect of the enclosing term, and the depth.
    fn respell_within(
        &mut self,
        text: &'a [u8],
        mut position: usize,
        inside: (&'a [u8], u32),
        splice: &mut Splice,
        is_lossy: &mut bool,
    ) -> Result<(), Why> {
        if inside.1 > MAX_NESTING {
            return Err(format!("types and attributes are nested more than {MAX_NESTING} deep").into());
        }
        while let Some(head) = bare_token(text, position) {
            position = head.end;
            let written = &text[head.range()];
            let (name, dialect) = match head.kind {
                Kind::Term => {
                    (written[1..].to_vec(), written[1..].split(|&byte| byte == b'.').next().unwrap_or_default())
                }
                Kind::Word if CONTAINERS.contains(&written) => (Vec::new(), &b"builtin"[..]),
                Kind::Word => ([inside.0, b".", written].concat(), inside.0),
                _ => continue,
            };
            *is_lossy |= self.lossy_aliases.contains(written);
            let end = token(text, head.start).map_or(head.end, |whole| whole.end);
            let sorts: &[bool] = match written[0] {
                b'!' => &[true],
                b'#' => &[false],
                _ => &[true, false],
            };
            let old = sorts
                .iter()
                .find_map(|&sort| Some((sort, self.old.point_at(&text[head.end..]).old_term(sort, &name)?)));
            if let Some((is_type, old)) = old {
                position = head.end + self.old.previous_end();
                let new = if is_type { self.convert(old.into())?.into() } else { self.convert_attribute(old)? };
                if new != old {
                    self.changed.insert(self.keep(name));
                    *is_lossy |= self.holds_type(old) && !self.holds_type(new);
                    let printed = self.context.text(new);
                    let printed = if self.is_old(new) { printed } else { self.respell(printed)?.text };
                    let short =
                        printed.strip_prefix(&*[b"!", inside.0, b"."].concat()).filter(|_| head.kind == Kind::Word);
                    splice.replace(head.start..position, short.unwrap_or(printed));
                    continue;
                }
            } else if end > head.end
                && self.context.registry.term_named(true, &[OLD.as_bytes(), &name].concat()).is_some()
            {
                self.require_readable(&name, &text[head.end..end])?;
            } else if written[0] == b'#'
                && (name.contains(&b'.') || end > head.end)
                && let Some(new) = self.undeclared_attribute(&name, &text[head.end..end])?
            {
                splice.replace(head.start..end, new);
                position = end;
                continue;
            }
            if head.kind == Kind::Term
                && (name.contains(&b'.') || end > head.end)
                && !self.rules.dialects.contains(dialect)
            {
                self.undeclared.insert(&written[1..]);
            }
            if end > head.end {
                if let Some(x) = self.tight_times(&name, &text[..end], head.end + 1) {
                    splice.replace(x..x + 1, b" x ");
                }
                self.respell_within(&text[..end], head.end, (dialect, inside.1 + 1), splice, is_lossy)?;
            }
            position = end;
        }
        Ok(())
    }

    /// Where `4xi32` has its `x`, in a type whose format has that as a word. Such a word must now stand apart.
    fn tight_times(&self, name: &[u8], text: &[u8], position: usize) -> Option<usize> {
        let registry = &self.context.registry;
        let size = bare_token(text, position).filter(|it| it.kind == Kind::Number && text[it.end - 1] == b'x')?;
        // Only a dialect that has old types is known to have changed.
        let prefix = [OLD.as_bytes(), name.split_inclusive(|&byte| byte == b'.').next()?].concat();
        let mut terms = registry.terms().map(|info| info.def);
        let is_tight = text.get(size.end).is_some_and(u8::is_ascii_alphabetic)
            && terms.any(|def| def.is_type && def.name.as_bytes().starts_with(&prefix));
        (is_tight && registry.term(registry.term_named(true, name)?)?.def.format.contains("`x`"))
            .then_some(size.end - 1)
    }

    /// A type that its old declaration cannot read must be in today's syntax.
    fn require_readable(&mut self, name: &[u8], body: &[u8]) -> Result<(), Why> {
        let text = self.keep([b"!", name, body].concat());
        let is_declared = self.context.registry.term_named(true, name).is_some();
        match self.old.point_at(text).ty() {
            Ok(_) if is_declared => Ok(()),
            _ => Err(format!("cannot read the type `{}`", lossy(text)).into()),
        }
    }

    /// An attribute without an old declaration is shown to the rules as its name and its body.
    fn undeclared_attribute(&mut self, name: &[u8], body: &'a [u8]) -> Result<Option<&'a [u8]>, Why> {
        let context = self.context;
        let old = context.intern(TermKind::OPAQUE_ATTR, &[context.string(name).word(), context.string(body).word(), 0]);
        let new = self.convert_attribute(old)?;
        if new == old {
            return Ok(None);
        }
        let (text, mut is_lossy) = (context.text(new), false);
        let (mut splice, name_end) = (Splice::new(text), bare_token(text, 0).map_or(0, |name| name.end));
        self.respell_within(text, name_end, (b"", 1), &mut splice, &mut is_lossy)?;
        Ok(Some(splice.changed().map_or(text, |new| self.keep(new))))
    }

    fn convert_attribute(&mut self, old: Term) -> Result<Term, Why> {
        Ok(Term::from_word(self.ask(self.rules.questions.attribute, &[old.word()])?[0]))
    }

    fn convert(&mut self, ty: Type) -> Result<Type, Why> {
        convert(&mut self.machine, ty)
    }

    /// Converts the wrapper with these parameters, and gives those of the result.
    pub(super) fn ask(&mut self, wrapper: TermKind, words: &[Word]) -> Result<&'a [Word], Why> {
        let new = self.convert(self.context.intern(wrapper, words).into())?;
        self.unwrapped(wrapper, new)
    }

    /// What the rules give for a question whose answer is a `Replacement`. `None` if no rule takes it.
    pub(super) fn answer(&mut self, question: TermKind, words: &[Word]) -> Result<Option<Answer<'a>>, Why> {
        let (context, asked) = (self.context, self.context.intern(question, words).into());
        let Some(new) = Some(self.convert(asked)?).filter(|&new| new != asked) else { return Ok(None) };
        let words = self.unwrapped(self.rules.questions.replacement, new)?;
        let texts =
            context.words(List::from_word(words[0])).iter().map(|&it| context.text(Str::from_word(it)).to_vec());
        Ok(Some(Answer { texts: texts.collect(), warning: Str::from_word(words[1]).some().map(|it| context.text(it)) }))
    }

    /// [`Session::ask`] about an entry whose rule may look up the symbols that it names.
    fn ask_among_symbols(&mut self, words: &[Word], value: &'a [u8], place: Place<'_, 'a>) -> Result<&'a [Word], Why> {
        let ty = self.context.intern(self.rules.questions.entry, words).into();
        // What a machine remembers of one symbol table does not hold in another.
        self.among_symbols.forget_conversions();
        let outer = std::mem::take(&mut self.old.body);
        let table = self.symbol_table(value, place.0, place.1);
        let mut body = std::mem::replace(&mut self.old.body, outer);
        let (new, _) = self.among_symbols.work_on(&mut body, &self.rules.no_symbols, None, |machine| {
            machine.ir.edits.root = machine.ir.body.first_op(table);
            convert(machine, ty)
        });
        self.unwrapped(self.rules.questions.entry, new?)
    }

    fn unwrapped(&self, wrapper: TermKind, new: Type) -> Result<&'a [Word], Why> {
        match self.context.kind(new) == wrapper {
            true => Ok(self.context.words(new)),
            false => {
                Err(format!("a rule for a name, an attribute or an entry gives the type `{}`", self.context.show(new))
                    .into())
            }
        }
    }

    fn is_old(&self, term: Term) -> bool {
        self.context.registry.term(self.context.kind(term)).is_some_and(|info| info.def.name.starts_with(OLD))
    }

    fn holds_type(&self, term: Term) -> bool {
        let parameters =
            self.context.registry.term(self.context.kind(term)).map_or(&[][..], |info| info.def.parameters);
        parameters.iter().any(|parameter| parameter.kind == patternc_schema::ParameterKind::Type)
    }
}

/// The name that `#name = ...` defines.
pub fn alias_name(line: &[u8]) -> &[u8] {
    bare_token(line, 0).map_or(line, |name| &line[name.range()])
}

pub fn cannot_define(alias: &[u8]) -> Why {
    format!("cannot define `{}`, for it means something else", lossy(alias)).into()
}

fn convert(machine: &mut Machine, ty: Type) -> Result<Type, Why> {
    machine.begin();
    machine.convert_type(ty).map_err(|_| Why::of(machine))
}
