//! `loc(...)`, which is checked and then kept as text.

use patternc_ir::fault::Fault;
use patternc_ir::{Attr, Loc, TermKind, Type};

use super::{Reader, aliases};
use crate::Result;
use crate::lexer::{lossy, sigil_name_end};
use crate::spell::{write_integer, write_location, write_string, write_term};

/// The `loc(...)` after an op or an argument.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Location {
    #[default]
    Absent,
    Known(Attr),
    /// The alias that is named here, which may be defined later.
    Alias(Loc),
}

impl Reader<'_> {
    #[inline]
    pub fn trailing_location(&mut self) -> Result<Location> {
        if self.eat_keyword(b"loc") { self.written_location() } else { Ok(Location::Absent) }
    }

    #[inline]
    pub(super) fn note_location(&mut self, owner: Loc, location: Location) {
        if location != Location::Absent {
            self.found.locations.push((owner, location));
        }
    }

    /// The locations noted so far. All aliases must be known by now.
    pub(super) fn take_locations(&mut self) -> Result<Vec<(Loc, Attr)>> {
        let noted = std::mem::take(&mut self.found.locations);
        let resolve = |location| match location {
            Location::Absent => Ok(Attr::NONE),
            Location::Known(attr) => Ok(attr),
            Location::Alias(at) => {
                let name = &self.source[at.0 as usize..sigil_name_end(self.source, at.0 as usize)];
                let meaning = self.aliases.get(name).ok_or_else(|| aliases::undefined(at, name))?;
                self.as_location(at, meaning.term.into())
            }
        };
        noted.into_iter().map(|(owner, location)| Ok((owner, resolve(location)?))).collect()
    }

    pub(super) fn location_in_parentheses(&mut self) -> Result<Attr> {
        self.expect(b'(')?;
        let location = self.nested(Self::location)?;
        self.expect(b')').map(|()| location)
    }

    fn written_location(&mut self) -> Result<Location> {
        let start = self.mark();
        if self.eat(b'(') && self.peek() == b'#' {
            let (at, name) = (self.loc(), self.peek_sigil_name());
            self.advance(name.len());
            if !name.contains(&b'.') && self.eat(b')') {
                return Ok(Location::Alias(at));
            }
        }
        self.reset(start);
        self.location_in_parentheses().map(Location::Known)
    }

    fn location(&mut self) -> Result<Attr> {
        if self.peek() == b'#' {
            let (at, term) = (self.loc(), self.dialect_term(false, Type::NONE)?);
            return self.as_location(at, term.into());
        }
        let mut text = Vec::new();
        self.location_text(&mut text)?;
        Ok(self.make(TermKind::LOCATION, &[self.context.string(text).word()]))
    }

    /// A dialect's attribute may be a location: only its dialect could tell.
    fn as_location(&self, at: Loc, attr: Attr) -> Result<Attr> {
        let kind = self.context.kind(attr);
        if kind == TermKind::LOCATION || super::types::is_dialect(kind) {
            return Ok(attr);
        }
        Err(Fault::new(at, format!("expected a location, found `{}`", lossy(&crate::spell(self.context, attr.into())))))
    }

    fn location_text(&mut self, text: &mut Vec<u8>) -> Result<()> {
        if self.peek() == b'#' {
            write_location(self.context, self.location()?, text);
        } else if self.peek() == b'"' {
            write_string(&self.string()?, text);
            if self.peek() == b':' {
                self.file_position(text)?;
            } else if self.eat(b'(') {
                self.inner_location("(", ")", text)?;
                self.expect(b')')?;
            }
        } else if self.eat_keyword(b"unknown") {
            text.extend_from_slice(b"unknown");
        } else if self.eat_keyword(b"callsite") {
            self.expect(b'(')?;
            self.inner_location("callsite(", "", text)?;
            self.expect_keyword(b"at")?;
            self.inner_location(" at ", ")", text)?;
            self.expect(b')')?;
        } else if self.eat_keyword(b"fused") {
            text.extend_from_slice(b"fused");
            if self.eat(b'<') {
                text.push(b'<');
                write_term(self.context, self.attribute()?, text);
                text.push(b'>');
                self.expect(b'>')?;
            }
            text.push(b'[');
            let mut before = "";
            self.list(b'[', b']', |this| this.inner_location(std::mem::replace(&mut before, ", "), "", text))?;
            text.push(b']');
        } else {
            return Err(self.expected("a location"));
        }
        Ok(())
    }

    fn inner_location(&mut self, before: &str, after: &str, text: &mut Vec<u8>) -> Result<()> {
        text.extend_from_slice(before.as_bytes());
        self.nested(|this| this.location_text(text))?;
        text.extend_from_slice(after.as_bytes());
        Ok(())
    }

    /// `:line`, `:line:column`, or that and `to line:column`, where the line may be left out.
    fn file_position(&mut self, text: &mut Vec<u8>) -> Result<()> {
        self.colon_and_coordinate(text)?;
        if self.peek() != b':' {
            return Ok(());
        }
        self.colon_and_coordinate(text)?;
        if !self.eat_keyword(b"to") {
            return Ok(());
        }
        text.extend_from_slice(b" to ");
        if self.peek() != b':' {
            self.coordinate(text)?;
        }
        self.colon_and_coordinate(text)
    }

    fn colon_and_coordinate(&mut self, text: &mut Vec<u8>) -> Result<()> {
        self.expect(b':')?;
        text.push(b':');
        self.coordinate(text)
    }

    fn coordinate(&mut self, text: &mut Vec<u8>) -> Result<()> {
        let (at, value) = (self.loc(), self.integer()?);
        let value = u32::try_from(value).map_err(|_| Fault::new(at, format!("{value} is not a line or a column")))?;
        write_integer(value, text);
        Ok(())
    }
}
