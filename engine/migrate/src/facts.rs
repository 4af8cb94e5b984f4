//! What an op's own text does not say. An old declaration asks for a fact by declaring an attribute with its name.

use patternc_ir::{Attr, OpKind, TermKind};

use super::Session;
use super::merge::has_properties;
use super::outline::Outline;

impl<'a> Session<'a> {
    /// The attributes to give a statement that is read as an op of this kind. `text` is from its name on.
    pub(super) fn facts(
        &mut self,
        outline: &Outline<'a>,
        index: usize,
        kind: OpKind,
        text: &[u8],
    ) -> Vec<(&'static [u8], Attr)> {
        let (context, mut facts) = (self.context, Vec::new());
        for attribute in context.op_def(kind).map_or(&[][..], |def| def.attributes) {
            let value = match attribute.name {
                "has_properties" => has_properties(text).then(|| context.intern(TermKind::UNIT_ATTR, &[]).into()),
                "parent_name" => self.name_of(outline, outline.regions[outline.statements[index].region].owner),
                "previous_name" => self.name_of(outline, outline.previous(index)),
                _ => None,
            };
            facts.extend(value.map(|value| (attribute.name.as_bytes(), value)));
        }
        facts
    }

    fn name_of(&mut self, outline: &Outline<'a>, statement: Option<usize>) -> Option<Attr> {
        self.has_looked_around = true;
        let name = self.named(outline, statement?).ok()?.name;
        Some(self.context.intern(TermKind::STRING_ATTR, &[self.context.string(name).word(), 0]).into())
    }
}
