//! Checks a migrated file by today's declarations.

use std::ops::Range;

use patternc_ir::Loc;
use patternc_ir::fault::Fault;
use patternc_rewrite::verify::verify_text;
use patternc_schema::Traits;
use patternc_text::{self as text, Reader};

use super::outline::Role;
use super::scanner::{Extent, scan};
use super::tokens::unquoted;
use super::{Migration, NEW};

type Checked = Result<(), Box<Fault>>;

impl Migration {
    /// Reads and verifies a text as `opt` would. Where that cannot be done, for an op's syntax is not declared, each
    /// declared op must still read by its own syntax.
    pub fn read_back(&self, text: &[u8]) -> Checked {
        let Err(fault) = self.verified(text, 0..text.len()) else { return Ok(()) };
        let start = text::after_byte_order_mark(text, 0);
        let outline =
            scan(text, start, Extent::Whole, &mut |word| self.short_names.get(word).map(|_| Traits::NONE), None)?;
        let mut starts: Vec<usize> =
            outline.regions.iter().filter(|it| it.owner.is_none()).map(|it| it.range.start).collect();
        starts.push(text.len());
        let context = text::new_context(self.rulebook.clone());
        let mut reader = Reader::for_fragments(&context, false);
        let mut statements = outline.statements.iter().peekable();
        for part in starts.windows(2) {
            let mut is_all_declared = true;
            let is_meant_to_fail = memchr::memmem::find(&text[part[0]..part[1]], b"expected-error").is_some();
            while let Some(statement) = statements.next_if(|statement| statement.start < part[1]) {
                let (start, written) = (statement.name.start, &text[statement.name.clone()]);
                let name = unquoted(written);
                let kind = context.registry.op_named(name).or_else(|| self.short_names.get(name).copied());
                let beyond = context.registry.op_named(&[NEW, name].concat()).filter(|_| !written.starts_with(b"\""));
                let kind =
                    kind.filter(|_| beyond.is_none_or(|kind| reader.lone_op(&text[start..], kind, &[]).is_err()));
                let read = match (statement.role, kind) {
                    // An alias may be written in a dialect's own way, and a location may name a later one.
                    (Role::Alias, _) => reader.lone_alias(&text[start..]).or(Ok(())),
                    (Role::Op, Some(kind)) => reader.lone_op(&text[start..], kind, &[]).map(drop),
                    (role, _) => {
                        is_all_declared &= role != Role::Op || written.starts_with(b"\"") || !name.contains(&b'.');
                        Ok(())
                    }
                };
                if let Some(fault) = read.err().filter(|_| !is_meant_to_fail) {
                    return Err(Fault::new(Loc(fault.at.0 + start as u32), fault.message));
                }
                reader.body = Default::default();
            }
            match is_all_declared && !is_meant_to_fail {
                true if starts.len() > 2 => self.verified(text, part[0]..part[1])?,
                true => return Err(fault),
                false => {}
            }
        }
        Ok(())
    }

    fn verified(&self, text: &[u8], range: Range<usize>) -> Checked {
        verify_text(&self.rulebook, text, range)
    }
}
