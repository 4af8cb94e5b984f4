//! The shape of a file, found without knowing any op's syntax: where ops start, their regions, and what names mean.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::tokens::{Kind, Token, bracket_end, token, tokens};
use crate::fault::Fault;
use crate::ir::Loc;
use crate::text::MAX_NESTING;

pub const SPLIT_MARKER: &[u8] = b"// -----";

#[derive(Default)]
pub struct Outline<'a> {
    pub text: &'a [u8],
    pub statements: Vec<Statement>,
    /// In source order.
    pub sites: Vec<Site>,
    /// Each part between `// -----` lines is a region too.
    pub regions: Vec<Region>,
    definitions: FxHashMap<(usize, &'a [u8]), Definition>,
    /// Names in an op's header that were taken for arguments of its region, each with the region around that op.
    guessed: Vec<(usize, &'a [u8])>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Op,
    Alias,
    Label,
    /// Text before the first op of a region.
    Other,
}

pub struct Statement {
    pub role: Role,
    /// Before the names of its results.
    pub start: usize,
    pub name: Range<usize>,
    pub end: usize,
    pub region: usize,
    /// Its first region, if it has one.
    pub inner: Option<usize>,
}

pub struct Region {
    pub owner: Option<usize>,
    pub range: Range<usize>,
}

/// Something in a statement that may have to change.
#[derive(Clone, Copy)]
pub struct Site {
    pub kind: SiteKind,
    pub start: u32,
    pub end: u32,
    pub statement: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SiteKind {
    /// The name of an op or of an alias.
    Name,
    Term,
    Dictionary,
    Use,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Definition {
    /// A statement, and the position among its results of the first that has this name.
    Result(usize, usize),
    /// Where its name ends. Its type may follow.
    Argument(usize),
}

impl Site {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl<'a> Outline<'a> {
    /// `is_op` says whether a word without a dot can be an op's name. In a fragment, brackets need not pair up.
    pub fn new(
        text: &'a [u8],
        start: usize,
        is_fragment: bool,
        is_op: &mut dyn FnMut(&'a [u8]) -> bool,
    ) -> Result<Self, Box<Fault>> {
        let outline = Self { text, regions: vec![Region { owner: None, range: start..text.len() }], ..Self::default() };
        let previous = Token { kind: Kind::Punctuation(b'{'), start, end: start };
        let mut scanner = Scanner { outline, is_fragment, is_op, frame: Frame::default(), outer: Vec::new(), previous };
        while let Some(next) = token(text, scanner.previous.end) {
            scanner.previous = scanner.take(next)?;
            if let Some(statement) = scanner.frame.statement {
                scanner.outline.statements[statement].end = scanner.previous.end;
            }
        }
        let region = scanner.outer.last().map(|_| scanner.outline.regions[scanner.frame.region].range.start);
        match scanner.frame.brackets.last().copied().or(region) {
            Some(open) if !is_fragment => Err(unclosed(text, open)),
            _ => Ok(scanner.outline),
        }
    }

    /// A region and those around it.
    pub fn enclosing(&self, region: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(region), |&region| Some(self.statements[self.regions[region].owner?].region))
    }

    /// What `%name` means in a region.
    pub fn definition(&self, region: usize, name: &[u8]) -> Option<Definition> {
        let definitions: &FxHashMap<(usize, &[u8]), Definition> = &self.definitions;
        self.enclosing(region).find_map(|region| definitions.get(&(region, name)).copied())
    }

    /// The definitions whose uses cannot all be told from arguments of the same name.
    pub fn ambiguous(&self) -> impl Iterator<Item = Definition> {
        self.guessed.iter().filter_map(|&(region, name)| self.definition(region, name))
    }

    /// Where the region that opens at this position ends, if one does.
    pub fn region_end(&self, open: usize) -> Option<usize> {
        let after = self.regions.partition_point(|region| region.range.start <= open);
        let region = &self.regions[after.checked_sub(1)?];
        (region.range.start == open && region.owner.is_some()).then_some(region.range.end)
    }
}

struct Scanner<'a, 'f> {
    outline: Outline<'a>,
    is_fragment: bool,
    is_op: &'f mut dyn FnMut(&'a [u8]) -> bool,
    frame: Frame,
    outer: Vec<Frame>,
    previous: Token,
}

/// The state within one region.
#[derive(Default)]
struct Frame {
    region: usize,
    statement: Option<usize>,
    brackets: Vec<usize>,
    /// The values that the statement has named so far.
    values: Vec<Token>,
}

impl<'a> Scanner<'a, '_> {
    /// Takes a token, and perhaps more. Gives the last.
    fn take(&mut self, next: Token) -> Result<Token, Box<Fault>> {
        let text = self.outline.text;
        if self.frame.brackets.is_empty() {
            self.note_split(next);
            if let Some(last) = self.statement(next) {
                return Ok(last);
            }
        }
        match next.kind {
            Kind::Term => self.site(SiteKind::Term, next.range()),
            Kind::Value if self.role() == Some(Role::Label) => {
                self.define(self.frame.region, next.range(), Definition::Argument(next.end));
            }
            Kind::Value => {
                self.site(SiteKind::Use, next.range());
                self.frame.values.push(next);
            }
            Kind::Punctuation(b':') if self.role() == Some(Role::Label) && self.frame.brackets.is_empty() => {
                self.frame.statement = None;
            }
            Kind::Punctuation(b'{') => return self.brace(next),
            Kind::Punctuation(b'(' | b'[') => self.frame.brackets.push(next.start),
            Kind::Punctuation(close @ (b')' | b']' | b'}')) => self.close(close, next)?,
            Kind::Unclosed if self.is_fragment => return Ok(Token { end: text.len(), ..next }),
            Kind::Unclosed if text[next.end - 1] == b'"' => {
                return Err(Fault::new(Loc(next.start as u32), "this string does not end on its line"));
            }
            Kind::Unclosed => return Err(unclosed(text, next.end)),
            _ => {}
        }
        Ok(next)
    }

    fn note_split(&mut self, next: Token) {
        if self.outer.is_empty()
            && next.start - self.previous.end >= SPLIT_MARKER.len()
            && memchr::memmem::find(self.gap(next), SPLIT_MARKER).is_some()
        {
            self.frame = Frame { region: self.outline.regions.len(), ..Frame::default() };
            self.outline.regions.push(Region { owner: None, range: next.start..self.outline.text.len() });
        }
    }

    /// Begins a statement if one starts at this token, and gives the token of its name.
    fn statement(&mut self, next: Token) -> Option<Token> {
        let text = self.outline.text;
        let follows = |byte| token(text, next.end).is_some_and(|after| after.is(byte));
        let (role, name) = match next.kind {
            Kind::Value => return self.results(next),
            Kind::Word | Kind::String if self.is_op_name(next) => (Role::Op, next),
            Kind::Term if self.outer.is_empty() && !self.is_fragment && !self.continues() && follows(b'=') => {
                (Role::Alias, next)
            }
            Kind::Block if self.is_label(next) => (Role::Label, next),
            _ => return None,
        };
        self.begin(role, next.start, name.range());
        Some(name)
    }

    fn is_op_name(&mut self, next: Token) -> bool {
        let text = self.outline.text;
        let is_first = self.frame.statement.is_none();
        if next.kind == Kind::String {
            let is_operand =
                self.frame.statement.is_some_and(|it| self.outline.statements[it].name == self.previous.range());
            let is_applied = token(text, next.end).is_some_and(|after| after.is(b'('));
            return is_applied && (is_first || !self.continues() && (!is_operand || self.starts_line(next)));
        }
        let word = &text[next.range()];
        is_first
            || !self.continues()
                && (word.contains(&b'.') || (self.previous.is(b'}') || self.starts_line(next)) && (self.is_op)(word))
    }

    fn is_label(&self, next: Token) -> bool {
        let text = self.outline.text;
        let end = token(text, next.end)
            .filter(|open| open.is(b'('))
            .map_or(Some(next.end), |open| bracket_end(text, open.start));
        let Some(colon) = end.and_then(|end| token(text, end)).filter(|colon| colon.is(b':')) else { return false };
        let is_typed = token(text, colon.end).is_some_and(|after| after.is(b'(') || after.kind == Kind::Term);
        !is_typed && (self.frame.statement.is_none() || Some(colon.start) == end || self.starts_line(next))
    }

    /// Takes `%a, %b:2 = name`.
    fn results(&mut self, first: Token) -> Option<Token> {
        let text = self.outline.text;
        let is_first = self.frame.statement.is_none();
        if !is_first && self.continues() {
            return None;
        }
        let (mut rest, mut names) = (tokens(text, first.start), smallvec::SmallVec::<[_; 2]>::new());
        let mut count = 0usize;
        loop {
            names.push((rest.next().filter(|name| name.kind == Kind::Value)?, count));
            let (mut after, mut named) = (rest.next()?, 1);
            if after.is(b':') {
                named = str::from_utf8(&text[rest.next()?.range()]).ok()?.parse().ok()?;
                after = rest.next()?;
            }
            count = count.saturating_add(named);
            if after.is(b'=') {
                break;
            } else if !after.is(b',') {
                return None;
            }
        }
        let name = rest.next().filter(|name| matches!(name.kind, Kind::Word | Kind::String | Kind::Term))?;
        let name = super::tokens::bare_token(text, name.start).filter(|name| name.kind != Kind::Term)?;
        let word = &text[name.range()];
        // `%i = max ...` in a loop's header looks the same.
        if !(is_first
            || name.kind == Kind::String
            || word.contains(&b'.')
            || self.starts_line(first)
            || (self.is_op)(word))
        {
            return None;
        }
        self.begin(Role::Op, first.start, name.range());
        for (result, position) in names {
            self.define(
                self.frame.region,
                result.range(),
                Definition::Result(self.outline.statements.len() - 1, position),
            );
        }
        Some(name)
    }

    fn brace(&mut self, open: Token) -> Result<Token, Box<Fault>> {
        let text = self.outline.text;
        if text[open.start..].starts_with(b"{-#") {
            let length = memchr::memmem::find(&text[open.start..], b"#-}").ok_or_else(|| unclosed(text, open.start))?;
            self.frame.statement = None;
            return Ok(Token { kind: Kind::Punctuation(b'}'), start: open.start, end: open.start + length + 3 });
        }
        if let Some(end) = self.dictionary_end(open) {
            self.site(SiteKind::Dictionary, open.start..end);
            return Ok(Token { kind: Kind::Punctuation(b'}'), start: open.start, end });
        }
        if self.outer.len() >= MAX_NESTING as usize {
            return Err(Fault::new(Loc(open.start as u32), format!("regions are nested more than {MAX_NESTING} deep")));
        }
        let (owner, region) = (self.current(open.start), self.outline.regions.len());
        self.outline.statements[owner].inner.get_or_insert(region);
        self.outline.regions.push(Region { owner: Some(owner), range: open.start..text.len() });
        for value in self.frame.values.clone() {
            if self.outline.definition(self.frame.region, &text[value.range()]).is_none() {
                self.define(region, value.range(), Definition::Argument(value.end));
                self.outline.guessed.push((self.frame.region, &text[value.range()]));
            }
        }
        self.outer.push(std::mem::replace(&mut self.frame, Frame { region, ..Frame::default() }));
        Ok(open)
    }

    fn dictionary_end(&mut self, open: Token) -> Option<usize> {
        let text = self.outline.text;
        let first = token(text, open.end)?;
        if first.is(b'}') {
            return Some(first.end);
        }
        let second = token(text, first.end).filter(|_| matches!(first.kind, Kind::Word | Kind::String))?;
        let is_flag =
            second.is(b'}') && !text[open.start..second.start].contains(&b'\n') && !(self.is_op)(&text[first.range()]);
        (is_flag || second.is(b'=') || second.is(b',')).then(|| bracket_end(text, open.start))?
    }

    fn close(&mut self, close: u8, next: Token) -> Result<(), Box<Fault>> {
        let text = self.outline.text;
        match self.frame.brackets.pop() {
            Some(open) if self.is_fragment || matches!(&[text[open], close], b"()" | b"[]") => {}
            Some(open) => return Err(unclosed(text, open).related(Loc(next.start as u32), "this comes first")),
            None => match self.outer.pop_if(|_| close == b'}') {
                Some(outer) => {
                    let inner = std::mem::replace(&mut self.frame, outer);
                    self.outline.regions[inner.region].range.end = next.end;
                }
                None if self.is_fragment => {}
                None => {
                    return Err(Fault::new(
                        Loc(next.start as u32),
                        format!("this `{}` closes nothing", char::from(close)),
                    ));
                }
            },
        }
        Ok(())
    }

    fn begin(&mut self, role: Role, start: usize, name: Range<usize>) {
        self.frame.statement = Some(self.outline.statements.len());
        self.frame.values.clear();
        let (end, region) = (name.end, self.frame.region);
        self.outline.statements.push(Statement { role, start, name: name.clone(), end, region, inner: None });
        if matches!(role, Role::Op | Role::Alias) {
            self.site(SiteKind::Name, name);
        }
    }

    fn current(&mut self, position: usize) -> usize {
        if self.frame.statement.is_none() {
            self.begin(Role::Other, position, position..position);
        }
        self.frame.statement.unwrap_or_default()
    }

    fn site(&mut self, kind: SiteKind, range: Range<usize>) {
        let statement = self.current(range.start) as u32;
        self.outline.sites.push(Site { kind, start: range.start as u32, end: range.end as u32, statement });
    }

    fn define(&mut self, region: usize, name: Range<usize>, definition: Definition) {
        self.outline.definitions.insert((region, &self.outline.text[name]), definition);
    }

    fn role(&self) -> Option<Role> {
        Some(self.outline.statements[self.frame.statement?].role)
    }

    /// Whether the last token cannot be the end of a statement.
    fn continues(&self) -> bool {
        matches!(self.previous.kind, Kind::Arrow | Kind::Punctuation(b':' | b',' | b'=' | b'<'))
    }

    fn starts_line(&self, next: Token) -> bool {
        self.gap(next).contains(&b'\n')
    }

    fn gap(&self, next: Token) -> &'a [u8] {
        &self.outline.text[self.previous.end..next.start]
    }
}

fn unclosed(text: &[u8], open: usize) -> Box<Fault> {
    Fault::new(Loc(open as u32), format!("this `{}` is never closed", char::from(text[open])))
}
