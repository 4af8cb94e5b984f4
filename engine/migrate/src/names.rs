//! What ops and dialects are called today, and which declarations read an op.

use patternc_ir::cache::Switch;
use patternc_ir::{List, OpKind, Str};
use patternc_schema::Traits;

use crate::ids::StatementId;
use crate::migration::NewName;
use crate::outline::{StatementKind, TextOutline};
use crate::session::{Named, Session};
use crate::tokens::{Splice, TokenKind, bare_token, token, unquoted};
use crate::why::Why;

impl<'a> Session<'a> {
    pub fn named(&mut self, outline: &TextOutline<'a>, index: StatementId) -> Result<Named<'a>, Why> {
        let (text, statement) = (outline.text, &outline.statements[index]);
        let name = unquoted(&text[statement.name.clone()]);
        if !matches!(statement.role, StatementKind::Op | StatementKind::Function) {
            return Ok(Named::default());
        } else if name.contains(&b'.') || text[statement.name.start] == b'"' {
            return self.op_named(name, None, b'"');
        }
        // An op in the generic form brings no default dialect.
        let parent = outline.parents(statement.region).find(|name| !name.starts_with(b"\"")).unwrap_or(b"module");
        self.op_named(name, Some(parent), token(text, statement.name.end).map_or(b' ', |next| text[next.start]))
    }

    /// What a pipeline calls today the op that it once called so.
    pub fn today_name(&mut self, written: &[u8]) -> Result<&'a [u8], Why> {
        Ok(self.op_named(self.keep(written.to_vec()), None, b'"')?.name)
    }

    /// The traits of an op with this name wherever it stands, or `None` if no rule or declaration knows the name.
    pub fn known_op(&mut self, written: &'a [u8]) -> Option<Traits> {
        let Named { name, today, old, .. } = self.op_named(written, None, b'%').ok()?;
        let declared = today.iter().chain(old).map(|&kind| self.context.traits(kind));
        declared.reduce(|a, b| Traits(a.0 | b.0)).or((name != written).then_some(Traits::NONE))
    }

    /// A text with today's name for the dialect of each op, type, attribute and dictionary entry.
    pub fn with_new_dialects(&mut self, text: &'a [u8]) -> Result<&'a [u8], Why> {
        // Most texts have no word before a dot that could change.
        let stays = |dot: usize| {
            let length = text[..dot].iter().rev().take_while(|byte| byte.is_ascii_alphabetic()).count();
            let (before, word) = text[..dot].split_at(dot - length);
            matches!(before.last(), None | Some(b' ' | b'!' | b'#' | b'"' | b'<' | b'('))
                && self.dialect_names.get(word).is_some_and(|&new| new == word)
        };
        let starts_word =
            |&dot: &usize| text[..dot].iter().rev().find(|byte| !byte.is_ascii_alphabetic()) != Some(&b'.');
        if memchr::memchr_iter(b'.', text).filter(starts_word).all(stays) {
            return Ok(text);
        }
        let (mut splice, mut position) = (Splice::new(text), 0);
        while let Some(next) = bare_token(text, position) {
            let start = next.start + usize::from(next.kind == TokenKind::Term);
            if matches!(next.kind, TokenKind::Word | TokenKind::Term)
                && let Some(length) = text[start..next.end].iter().position(|&byte| byte == b'.')
            {
                splice.replace(start..start + length, self.dialect_named(&text[start..start + length])?);
            }
            position = next.end;
        }
        Ok(self.spliced(splice))
    }

    fn dialect_named(&mut self, written: &'a [u8]) -> Result<&'a [u8], Why> {
        if let Some(&known) = self.dialect_names.get(written) {
            return Ok(known);
        }
        let new = self.ask(self.rules.questions.dialect_name, &[self.context.string(written).word()])?;
        Ok(self.dialect_names.entry(written).or_insert(self.context.text(Str::from_word(new[0]))))
    }

    /// The declared op with this name, which may lack the prefix of a default dialect.
    pub fn today_kind(&self, name: &[u8]) -> Option<OpKind> {
        self.context.registry.op_named(name).or_else(|| self.rules.short_names.get(name).copied())
    }

    /// `parent` is the name of the op around it, if that matters, and `follower` the next byte after the name.
    fn op_named(&mut self, written: &'a [u8], parent: Option<&'a [u8]>, follower: u8) -> Result<Named<'a>, Why> {
        if let Some(&known) = self.op_names.get(&(written, parent, follower)) {
            return Ok(known);
        }
        let NewName { name, warning, words } = self.new_name(written, parent.unwrap_or_default(), follower)?;
        let old_ops = &self.rules.old_ops;
        let old = old_ops.get(written).or_else(|| old_ops.get(&name[..])).map_or(&[][..], Vec::as_slice);
        let named = Named { name, today: self.today_kind(name), old, warning, words };
        if Switch::MigrateNames.is_on() {
            self.op_names.insert((written, parent, follower), named);
        }
        Ok(named)
    }

    /// Asks the rules, unless that has been done for any file.
    fn new_name(&mut self, written: &'a [u8], parent: &[u8], follower: u8) -> Result<&'a NewName, Why> {
        let (context, rules) = (self.context, self.rules);
        let key = [&written.len().to_le_bytes(), written, parent, &[follower]].concat();
        let known = rules.name_positions.read().ok().and_then(|positions| positions.get(&key).copied());
        if let Some(position) = known {
            return Ok(&rules.names[position]);
        }
        let renamed = self.with_new_dialects(written)?;
        let [name, parent, follower] = [renamed, parent, &[follower]].map(|text| context.string(text).word());
        let new = self.ask(rules.questions.op_name, &[name, parent, follower, 0, List::EMPTY.word()])?;
        let text = |word| Str::from_word(word).some().map_or(Vec::new(), |text| context.text(text).to_vec());
        let words = context.words(List::from_word(new[4])).iter().map(|&word| text(word)).collect();
        let position = rules.names.push(NewName { name: text(new[0]), warning: text(new[3]), words });
        if let Some(mut positions) = rules.name_positions.write().ok().filter(|_| Switch::MigrateNames.is_on()) {
            positions.insert(key, position);
        }
        Ok(&rules.names[position])
    }
}
