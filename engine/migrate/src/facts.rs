//! What an op's own text does not say. An old declaration asks for a fact by declaring an attribute with its name.

use patternc_ir::{Attr, OpKind, TermKind};

use crate::dictionary::has_properties;
use crate::ids::StatementId;
use crate::outline::TextOutline;
use crate::session::Session;
use crate::tokens::{TokenKind, tokens};

impl<'a> Session<'a> {
    /// The attributes to give a statement that is read as an op of this kind. `text` is from its name on.
    pub fn facts(
        &mut self,
        outline: &TextOutline<'a>,
        index: StatementId,
        kind: OpKind,
        text: &[u8],
    ) -> Vec<(&'static [u8], Attr)> {
        let (context, mut facts) = (self.context, Vec::new());
        for attribute in context.op_def(kind).map_or(&[][..], |def| def.attributes) {
            let value = match attribute.name {
                "has_properties" => has_properties(text).then(|| context.intern(TermKind::UNIT_ATTR, &[]).into()),
                "parent_name" if self.follows_changed_op(outline, index) => {
                    self.earlier.open_ops.last().map(|name| self.string_attribute(name))
                }
                "previous_name" if self.follows_changed_op(outline, index) => {
                    Some(self.string_attribute(self.earlier.previous_op))
                }
                "parent_name" => self.name_of(outline, outline.regions[outline.statements[index].region].owner),
                "previous_name" => self.name_of(outline, outline.previous(index)),
                "entry_arguments" => {
                    let list = &outline.text[outline.entry_arguments(index).unwrap_or(0..0)];
                    let count = tokens(list, 0).filter(|token| token.kind == TokenKind::Value).count();
                    Some(self.string_attribute(count.to_string().as_bytes()))
                }
                _ => None,
            };
            facts.extend(value.map(|value| (attribute.name.as_bytes(), value)));
        }
        facts
    }

    fn name_of(&mut self, outline: &TextOutline<'a>, statement: Option<StatementId>) -> Option<Attr> {
        self.has_looked_around = true;
        let name = self.named(outline, statement?).ok()?.name;
        Some(self.string_attribute(name))
    }

    /// Whether it starts a FileCheck line, and such an op has changed in the code. The lines before then tell its place.
    fn follows_changed_op(&self, outline: &TextOutline<'a>, index: StatementId) -> bool {
        let name = &outline.text[outline.statements[index].name.clone()];
        index == StatementId::FIRST && self.evidence.is_some_and(|evidence| evidence.changed.contains(name))
    }

    fn string_attribute(&self, text: &[u8]) -> Attr {
        self.context.intern(TermKind::STRING_ATTR, &[self.context.string(text).word(), 0]).into()
    }
}
