//! Migrating types and attributes where they stand, whatever op they belong to.

use patternc_ir::cache::Switch;
use patternc_ir::{Attr, Term, TermKind};
use patternc_text::lexer::lossy;
use patternc_text::{MAX_NESTING, OLD};

use crate::dictionary::Entry;
use crate::session::{Respelled, Session};
use crate::tokens::{Splice, TokenKind, bare_token, token};
use crate::why::Why;

/// The builtin types that hold others. Words inside them belong to no dialect.
const CONTAINERS: [&[u8]; 4] = [b"memref", b"tensor", b"vector", b"tuple"];

impl<'a> Session<'a> {
    /// A text with each old type and attribute in it replaced.
    pub fn respell(&mut self, text: &'a [u8]) -> Result<Respelled<'a>, Why> {
        if let Some(&known) = self.respelled.get(text) {
            return Ok(known);
        }
        let renamed = self.with_new_dialects(text)?;
        let (mut splice, mut is_lossy) = (Splice::new(renamed), false);
        self.respell_within(renamed, 0, (b"", 0), &mut splice, &mut is_lossy)?;
        let result = Respelled { text: self.spliced(splice), is_lossy };
        if Switch::MigrateTexts.is_on() {
            self.respelled.insert(text, result);
        }
        Ok(result)
    }

    /// An entry's value, if it can be read.
    pub fn value(&mut self, entry: &Entry<'a>) -> Option<Attr> {
        let reader = self.old.point_at(if entry.value.is_empty() { b"unit" } else { entry.value });
        reader.attribute().ok().filter(|_| reader.at_end())
    }

    /// How today's printer would write a type or attribute, whichever way and through whichever aliases it is written.
    pub fn canonical(&mut self, text: &'a [u8]) -> &'a [u8] {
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
                TokenKind::Term => {
                    (written[1..].to_vec(), written[1..].split(|&byte| byte == b'.').next().unwrap_or_default())
                }
                TokenKind::Word if CONTAINERS.contains(&written) => (Vec::new(), &b"builtin"[..]),
                TokenKind::Word => ([inside.0, b".", written].concat(), inside.0),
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
                    let short = printed
                        .strip_prefix(&*[b"!", inside.0, b"."].concat())
                        .filter(|_| head.kind == TokenKind::Word);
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
            if head.kind == TokenKind::Term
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
        let size = bare_token(text, position).filter(|it| it.kind == TokenKind::Number && text[it.end - 1] == b'x')?;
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
        Ok(Some(self.spliced(splice)))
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
