//! What an op is called today, and which declarations read it.

use super::outline::{Outline, Role};
use super::tokens::{token, unquoted};
use super::{Session, Why};
use crate::ir::{OpKind, Str};

#[derive(Clone, Copy, Default)]
pub struct Named<'a> {
    /// Today's name. It is empty for a statement that is no op.
    pub name: &'a [u8],
    pub today: Option<OpKind>,
    /// Its old forms, by the name that it is written with or else by today's.
    pub old: &'a [OpKind],
    pub has_rules: bool,
}

impl<'a> Session<'a> {
    pub(super) fn named(&mut self, outline: &Outline<'a>, index: usize) -> Result<Named<'a>, Why> {
        let (text, statement) = (outline.text, &outline.statements[index]);
        let name = unquoted(&text[statement.name.clone()]);
        if statement.role != Role::Op {
            return Ok(Named::default());
        } else if name.contains(&b'.') || text[statement.name.start] == b'"' {
            return self.op_named(name, b"", b'"');
        }
        // An op in the generic form brings no default dialect.
        let owners = outline.enclosing(statement.region).filter_map(|region| outline.regions[region].owner);
        let mut parents = owners.map(|owner| &text[outline.statements[owner].name.clone()]);
        let parent = parents.find(|name| !name.starts_with(b"\"")).unwrap_or(b"module");
        self.op_named(name, parent, token(text, statement.name.end).map_or(b' ', |next| text[next.start]))
    }

    /// Whether a word without a dot can be the name of an op.
    pub(super) fn is_op(&mut self, word: &'a [u8]) -> bool {
        self.op_named(word, b"", b'%').is_ok_and(|it| it.name != word || it.today.is_some() || !it.old.is_empty())
    }

    /// The declared op with this name, which may lack the prefix of a default dialect.
    pub(super) fn today_kind(&self, name: &[u8]) -> Option<OpKind> {
        self.context.registry.op_named(name).or_else(|| self.rules.short_names.get(name).copied())
    }

    /// `parent` is the name of the op around it, and `follower` the next byte after the name.
    fn op_named(&mut self, written: &'a [u8], parent: &'a [u8], follower: u8) -> Result<Named<'a>, Why> {
        if let Some(&known) = self.op_names.get(&(written, parent, follower)) {
            return Ok(known);
        }
        let (context, rules) = (self.context, self.rules);
        let words = [written, parent, &[follower]].map(|text| context.string(text).word());
        let name = context.text(Str::from_word(self.ask(rules.op_name, &words)?[0]));
        let old = rules.old_ops.get(written).or_else(|| rules.old_ops.get(name)).map_or(&[][..], Vec::as_slice);
        let today = self.today_kind(name);
        let named =
            Named { name, today, old, has_rules: old.iter().chain(&today).any(|kind| rules.roots.contains(kind)) };
        self.op_names.insert((written, parent, follower), named);
        Ok(named)
    }
}
