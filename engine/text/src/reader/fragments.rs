//! Reading one op, type or attribute out of its surroundings, for `migrate`.

use patternc_ir::{Attr, Context, Loc, Op, OpKind, Region, Term, Value};

use super::skim::braces_end;
use super::{Draft, Reader, custom};
use crate::Result;
use crate::formats::terms::OLD;
use crate::lexer::Lexer;

/// Aliases are expanded here, and aliases of aliases can grow exponentially.
pub(super) const LONGEST_ALIAS: usize = 1 << 20;

/// An op that was read alone. It is in no block, and its regions are empty.
pub struct LoneOp {
    pub op: Op,
    /// Where its text ends, before any location.
    pub end: usize,
    /// Its operands, which are all placeholders, each with its first use.
    pub operands: Vec<(Value, Loc)>,
}

impl<'a> Reader<'a> {
    /// With `reads_old`, a type or attribute is read by its old declaration wherever that fits.
    pub fn for_fragments(context: &'a Context, reads_old: bool) -> Self {
        Self { reads_fragments: true, reads_old, ..Self::new(context, b"", 0) }
    }

    pub fn point_at(&mut self, text: &'a [u8]) -> &mut Self {
        (self.lexer, self.depth) = (Lexer::new(text, 0), 0);
        self
    }

    /// Reads `!name = type` or `#name = attribute`, which replaces an earlier alias of that name.
    pub fn lone_alias(&mut self, text: &'a [u8]) -> Result<()> {
        let name = self.point_at(text).peek_sigil_name();
        self.aliases.to_mut().remove(name);
        self.define_alias().map(drop)
    }

    /// Reads the op whose name starts the text as one of this kind, whatever that name is. It is given the `more`
    /// attributes too.
    pub fn lone_op(&mut self, text: &'a [u8], kind: OpKind, more: &[(&[u8], Attr)]) -> Result<LoneOp> {
        let mut draft = self.point_at(text).spare_drafts.pop().unwrap_or_default();
        draft.clear_parts();
        draft.result_names.clear();
        (draft.kind, draft.loc) = (kind, Loc(0));
        let outer = self.open_scope(true);
        let op = self.lone_parts(&mut draft).and_then(|()| {
            more.iter().try_for_each(|&(name, value)| self.add_attribute(&mut draft, name, value, Loc(0)))?;
            self.create(&mut draft)
        });
        let operands = self.names.take_awaited();
        // Its successors are defined elsewhere.
        _ = self.close_scope(outer);
        self.names.trim();
        self.take_locations().ok();
        self.spare_drafts.push(draft);
        Ok(LoneOp { op: op?, end: self.previous_end(), operands })
    }

    /// Reads what follows a name by that name's old declaration. If there is none that fits, nothing is read.
    pub fn old_term(&mut self, is_type: bool, name: &[u8]) -> Option<Term> {
        if !self.reads_old {
            return None;
        }
        let kind = self.context.registry.term_named(is_type, &[OLD.as_bytes(), name].concat())?;
        let start = self.mark();
        self.nested(|this| custom::read_term(this, kind)).inspect_err(|_| self.reset(start)).ok()
    }

    pub(super) fn at_old_attribute(&self) -> bool {
        self.context.registry.term_named(false, &[OLD.as_bytes(), b"builtin.", self.peek_word()].concat()).is_some()
    }

    pub(super) fn skip_region(&mut self) -> Result<Region> {
        let end = Some(self.position()).filter(|_| self.peek() == b'{').and_then(|open| braces_end(self.source, open));
        let end = end.ok_or_else(|| self.expected("a region"))?;
        self.advance_to(end);
        Ok(self.body.new_region())
    }

    fn lone_parts(&mut self, draft: &mut Draft) -> Result<()> {
        if self.peek() == b'"' {
            self.string()?;
            self.generic_parts(draft)?;
            draft.attributes.append(&mut draft.properties);
            return Ok(());
        }
        let context = self.context;
        match context.registry.op(draft.kind).filter(|info| info.def.format.is_some()) {
            Some(info) => self.word("an op").and_then(|_| custom::read_op(self, draft, info)),
            None => Err(self.op_fault(draft, draft.loc, "has no custom form")),
        }
    }
}
