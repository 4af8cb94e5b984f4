//! `loc(...)`, after an op or as an attribute.

use patternc_ir::fault::Fault;
use patternc_ir::{self as ir, Attr, Loc, Position, Str, TermKind, Type};

use super::{Reader, aliases};
use crate::Result;
use crate::lexer::{lossy, sigil_name_end};

/// The `loc(...)` after an op or an argument.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TrailingLocation {
    #[default]
    Absent,
    Known(Attr),
    /// The alias that is named here, which may be defined later.
    Alias(Loc),
}

impl Reader<'_> {
    #[inline]
    pub fn trailing_location(&mut self) -> Result<TrailingLocation> {
        if self.eat_keyword(b"loc") { self.written_location() } else { Ok(TrailingLocation::Absent) }
    }

    #[inline]
    pub(super) fn note_location(&mut self, owner: Loc, location: TrailingLocation) {
        if location != TrailingLocation::Absent {
            self.found.locations.push((owner, location));
        }
    }

    /// The locations noted so far. All aliases must be known by now.
    pub(super) fn take_locations(&mut self) -> Result<Vec<(Loc, Attr)>> {
        let noted = std::mem::take(&mut self.found.locations);
        let resolve = |location| match location {
            TrailingLocation::Absent => Ok(Attr::NONE),
            TrailingLocation::Known(attr) => Ok(attr),
            TrailingLocation::Alias(at) => {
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

    fn written_location(&mut self) -> Result<TrailingLocation> {
        let start = self.mark();
        if self.eat(b'(') && self.peek() == b'#' {
            let (at, name) = (self.loc(), self.peek_sigil_name());
            self.advance(name.len());
            if !name.contains(&b'.') && self.eat(b')') {
                return Ok(TrailingLocation::Alias(at));
            }
        }
        self.reset(start);
        self.location_in_parentheses().map(TrailingLocation::Known)
    }

    pub(super) fn location(&mut self) -> Result<Attr> {
        let (context, mut places) = (self.context, Vec::new());
        let location = if self.peek() == b'#' {
            let (at, term) = (self.loc(), self.dialect_term(false, Type::NONE)?);
            return self.as_location(at, term.into());
        } else if self.peek() == b'"' {
            let name = context.string(self.string()?);
            self.location_with_name(name)?
        } else if self.eat_keyword(b"unknown") {
            ir::Location::Unknown
        } else if self.eat_keyword(b"callsite") {
            self.expect(b'(')?;
            let callee = self.nested(Self::location)?;
            self.expect_keyword(b"at")?;
            let caller = self.nested(Self::location)?;
            self.expect(b')')?;
            ir::Location::CallSite { callee, caller }
        } else if self.eat_keyword(b"fused") {
            let mut metadata = Attr::NONE;
            if self.eat(b'<') {
                metadata = self.attribute()?;
                self.expect(b'>')?;
            }
            self.list(b'[', b']', |this| this.nested(Self::location).map(|place| places.push(place.word())))?;
            ir::Location::Fused { metadata, inner: &places }
        } else {
            return Err(self.expected("a location"));
        };
        Ok(context.location(location))
    }

    /// A dialect's attribute may be a location: only its dialect could tell.
    fn as_location(&self, at: Loc, attr: Attr) -> Result<Attr> {
        let kind = self.context.kind(attr);
        if kind == TermKind::LOCATION || super::types::is_dialect(kind) {
            return Ok(attr);
        }
        Err(Fault::new(at, format!("expected a location, found `{}`", lossy(&crate::spell(self.context, attr.into())))))
    }

    /// A file has `:line`, `:line:column`, or that and `to line:column`, where the line may be left out.
    fn location_with_name(&mut self, name: Str) -> Result<ir::Location<'static>> {
        if !self.eat(b':') {
            let inner = if self.peek() == b'(' { Some(self.location_in_parentheses()?) } else { None };
            return Ok(ir::Location::Named { name, inner });
        }
        let line = self.coordinate()?;
        if self.peek() != b':' {
            return Ok(ir::Location::File { name, start: [line, 0], end: [line, 0] });
        }
        let start = self.with_column(line)?;
        let mut end = start;
        if self.eat_keyword(b"to") {
            let line = if self.peek() == b':' { line } else { self.coordinate()? };
            end = self.with_column(line)?;
        }
        Ok(ir::Location::File { name, start, end })
    }

    fn with_column(&mut self, line: u32) -> Result<Position> {
        self.expect(b':')?;
        Ok([line, self.coordinate()?])
    }

    fn coordinate(&mut self) -> Result<u32> {
        let (at, value) = (self.loc(), self.integer()?);
        u32::try_from(value).map_err(|_| Fault::new(at, format!("{value} is not a line or a column")))
    }
}
