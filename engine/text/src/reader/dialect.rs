//! What starts with `!` or `#`: an alias, or a dialect's type or attribute.

use patternc_ir::fault::Fault;
use patternc_ir::{Context, Loc, Str, Term, TermKind, Type};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Reader, custom};
use crate::Result;
use crate::lexer::{WORD, WORD_START, is, is_word, lossy, span, string_end};

/// What each `identity` stands for, and where that was first written.
#[derive(Default)]
pub(super) struct Identities(FxHashMap<(TermKind, Str), (Term, Loc)>);

impl Identities {
    fn add(&mut self, context: &Context, term: Term, name: Str, at: Loc) -> Result<()> {
        let (first, first_at) = *self.0.entry((context.kind(term), name)).or_insert((term, at));
        if context.same_type(first.into(), term.into()) {
            return Ok(());
        }
        let message = format!("the name \"{}\" already stands for `{}`", context.show(name), context.show(first));
        Err(Fault::new(at, message).related(first_at, "first written here"))
    }

    pub fn merge(&mut self, context: &Context, other: Self) -> Result<()> {
        other.0.into_iter().try_for_each(|((_, name), (term, at))| self.add(context, term, name, at))
    }
}

impl Reader<'_> {
    /// An old file may spell one type in several ways, and a fragment may belong to any file.
    pub(crate) fn identify(&mut self, term: Term, name: Str, at: Loc) -> Result<()> {
        if self.reads_old || self.reads_fragments {
            return Ok(());
        }
        self.found.identities.add(self.context, term, name, at)
    }

    /// Reads the `<...>` that may touch the end of the last token, and keeps it as text under that name.
    pub fn opaque_term(&mut self, is_type: bool, name: &[u8]) -> Result<Term> {
        let start = self.previous_end();
        let end = if self.source.get(start) == Some(&b'<') { self.body_end(start)? } else { start };
        self.advance_to(end);
        let body = &self.source[start..end];
        let (name, text) = (self.context.string(name).word(), self.context.string(body).word());
        if body.contains(&b'#') {
            self.found.may_name_locations.insert(Term::from_word(text));
        }
        Ok(match is_type {
            true => self.context.intern(TermKind::OPAQUE_TYPE, &[name, text]),
            false => self.context.intern(TermKind::OPAQUE_ATTR, &[name, text, 0]),
        })
    }

    pub(super) fn dialect_term(&mut self, is_type: bool, implied: Type) -> Result<Term> {
        let written = self.peek_sigil_name();
        let is_alias = !written.contains(&b'.') && self.peek_at(written.len()) != b'<';
        let term = self.untyped_dialect_term(is_type)?;
        if is_alias {
            return Ok(term);
        }
        match self.context.parameters(term, TermKind::OPAQUE_ATTR) {
            Some([name, body, _]) if self.eat(b':') => {
                let ty = self.nested(Self::ty)?;
                let ty = if self.context.kind(ty) == TermKind::NONE { Type::NONE } else { ty };
                Ok(self.context.intern(TermKind::OPAQUE_ATTR, &[name, body, ty.word()]))
            }
            Some([name, body, _]) => Ok(self.context.intern(TermKind::OPAQUE_ATTR, &[name, body, implied.word()])),
            None => Ok(term),
        }
    }

    /// Leaves alone a `: type` that follows an undeclared attribute.
    pub fn untyped_dialect_term(&mut self, is_type: bool) -> Result<Term> {
        let (at, written) = (self.loc(), self.peek_sigil_name());
        let (name, has_body) = (&written[1..], self.peek_at(written.len()) == b'<');
        if name.is_empty() {
            return Err(self.fault(format!("expected a name after `{}`", lossy(written))));
        }
        self.advance(written.len());
        let dot = name.iter().position(|&byte| byte == b'.');
        if dot.is_none() && !has_body {
            return self.use_alias(at, written);
        }
        if !is_word(&name[..dot.unwrap_or(name.len())]) {
            return Err(Fault::new(at, format!("`{}` does not start with a dialect's name", lossy(written))));
        }
        if name[..dot.unwrap_or(name.len())] == *b"builtin" {
            return Err(Fault::new(at, "builtin types and attributes are written without their dialect's name"));
        }
        match dot {
            Some(_) => self.named_term(is_type, name),
            None => self.bracketed_term(is_type, name),
        }
    }

    fn named_term(&mut self, is_type: bool, name: &[u8]) -> Result<Term> {
        if let Some(old) = self.old_term(is_type, name) {
            return Ok(old);
        }
        match self.context.registry.term_named(is_type, name) {
            Some(kind) => self.nested(|this| custom::read_term(this, kind)),
            None => self.opaque_term(is_type, name),
        }
    }

    /// `!acme<box<4>>` is another way to write `!acme.box<4>`.
    fn bracketed_term(&mut self, is_type: bool, dialect: &[u8]) -> Result<Term> {
        let (source, open) = (self.source, self.position());
        let (close, word_end) = (self.body_end(open)? - 1, span(source, open + 1, WORD));
        let is_pretty = is(source[open + 1], WORD_START)
            && (word_end == close || (source[word_end] == b'<' && self.body_end(word_end)? == close));
        if !is_pretty {
            return self.opaque_term(is_type, dialect);
        }
        self.advance_to(word_end);
        let term = self.named_term(is_type, &[dialect, b".", &source[open + 1..word_end]].concat())?;
        self.expect(b'>').map(|()| term)
    }

    /// Where the `<` at `open` is closed. All that is known of what lies between is that its brackets pair up.
    fn body_end(&self, open: usize) -> Result<usize> {
        let (source, mut position) = (self.source, open);
        let mut opened = SmallVec::<[u32; 16]>::new();
        loop {
            let innermost = opened.last().map_or(open, |&at| at as usize);
            let unclosed = || format!("this `{}` is never closed", char::from(source[innermost]));
            match source.get(position) {
                None => return Err(Fault::new(Loc(innermost as u32), unclosed())),
                Some(b'<' | b'[' | b'(' | b'{') => opened.push(position as u32),
                Some(b'-') if source.get(position + 1) == Some(&b'>') => position += 1,
                Some(&close @ (b'>' | b']' | b')' | b'}')) => {
                    if !matches!(&[source[innermost], close], b"<>" | b"[]" | b"()" | b"{}") {
                        let found = format!("`{}` comes first", char::from(close));
                        return Err(Fault::new(Loc(innermost as u32), unclosed()).related(Loc(position as u32), found));
                    }
                    opened.pop();
                    if opened.is_empty() {
                        return Ok(position + 1);
                    }
                }
                Some(b'"') => {
                    let endless = || Fault::new(Loc(position as u32), "this string does not end on its line");
                    position = string_end(source, position).ok_or_else(endless)? - 1;
                }
                Some(_) => {}
            }
            position += 1;
        }
    }
}
