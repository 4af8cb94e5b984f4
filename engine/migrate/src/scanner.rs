//! Makes a [`TextOutline`] of a text. It knows where ops start by their looks, and by the names that the rules know.

use std::ops::Range;

use patternc_ir::Loc;
use patternc_ir::fault::Fault;
use patternc_schema::Traits;
use patternc_text::lexer::next_line;
use patternc_text::{MAX_NESTING, braces_end};
use smallvec::SmallVec;

use crate::ids::{RegionId, ShapeId, StatementId};
use crate::outline::{Definer, RegionSpan, Statement, StatementKind, TextOutline};
use crate::shapes::{LineShape, Shapes};
use crate::splits::SPLIT_MARKER;
use crate::tokens::{Token, TokenKind, bare_token, bracket_end, token, tokens, unquoted};

const BYTES_AN_OP: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// All that is there.
    Whole,
    /// All but the bodies of functions.
    Top,
    /// All that is there, of a text whose brackets need not pair up.
    Fragment,
}

/// Gives the traits of the op with a name, or `None` if none is known.
pub type KnownOps<'a, 'f> = &'f mut dyn FnMut(&'a [u8]) -> Option<Traits>;

/// Scans from `start` to the end of the text.
pub fn scan<'a>(
    text: &'a [u8],
    start: usize,
    extent: Extent,
    known: KnownOps<'a, '_>,
    shapes: Option<&mut Shapes>,
) -> Result<TextOutline<'a>, Box<Fault>> {
    let mut scanner = Scanner::new(text, start, extent, known);
    if extent == Extent::Whole && shapes.is_some() {
        // The limit is for a text that is long because of one constant.
        let ops = ((text.len() - start) / BYTES_AN_OP).min(1 << 12);
        scanner.outline.statements.reserve(ops);
        scanner.outline.names.reserve(2 * ops);
        scanner.outline.definitions.reserve(ops);
    }
    scanner.run(shapes)?;
    Ok(scanner.outline)
}

struct Scanner<'a, 'f> {
    outline: TextOutline<'a>,
    extent: Extent,
    known: KnownOps<'a, 'f>,
    frame: Level,
    outer: Vec<Level>,
    previous: Token,
}

/// The state within one region.
#[derive(Default)]
struct Level {
    region: RegionId,
    statement: Option<StatementId>,
    brackets: SmallVec<[usize; 4]>,
    /// The values that the statement has named so far.
    values: SmallVec<[Range<usize>; 4]>,
}

impl<'a, 'f> Scanner<'a, 'f> {
    fn new(text: &'a [u8], start: usize, extent: Extent, known: KnownOps<'a, 'f>) -> Self {
        let regions = vec![RegionSpan { owner: None, range: start..text.len() }];
        let outline = TextOutline { text, regions, ..TextOutline::default() };
        let previous = Token { kind: TokenKind::Punctuation(b'{'), start, end: start };
        Self { outline, extent, known, frame: Level::default(), outer: Vec::new(), previous }
    }

    fn run(&mut self, mut shapes: Option<&mut Shapes>) -> Result<(), Box<Fault>> {
        let text = self.outline.text;
        loop {
            let start = next_line(text, self.previous.end);
            if self.frame.brackets.is_empty() && start < text.len() {
                self.note_split(start);
                if shapes.as_deref_mut().is_some_and(|shapes| self.whole_line(start, shapes)) {
                    continue;
                }
            }
            let Some(next) = token(text, start) else { break };
            if self.frame.brackets.is_empty()
                && let Some(name) = self.statement(next)
            {
                self.previous = name;
                continue;
            }
            self.previous = self.take(next)?;
            if let Some(statement) = self.frame.statement {
                let statement = &mut self.outline.statements[statement.index()];
                (statement.end, statement.shape) = (self.previous.end, None);
            }
        }
        let region = self.outer.last().map(|_| self.outline.regions[self.frame.region].range.start);
        match self.frame.brackets.last().copied().or(region) {
            Some(open) if self.extent != Extent::Fragment => Err(unclosed(text, open)),
            _ => Ok(()),
        }
    }

    /// Takes the line that starts here, if it has a shape.
    #[inline]
    fn whole_line(&mut self, start: usize, shapes: &mut Shapes) -> bool {
        let text = self.outline.text;
        if self.continues() || !self.starts_line(start) {
            return false;
        }
        let learn = |id, end, names: &[Range<u32>]| shape_of(id, &text[..end], start, names, self.known);
        let Some((shape, line_end, names)) = shapes.find(text, start, learn) else { return false };
        let (index, region, end) = (
            StatementId::new(self.outline.statements.len()),
            self.frame.region,
            line_end - usize::from(shape.trailing),
        );
        let wide = |name: &Range<u32>| name.start as usize..name.end as usize;
        let (defined, used) = names.split_at(usize::from(shape.has_results));
        let name_start = defined.first().map_or(start, |results| results.end as usize) + usize::from(shape.name_offset);
        let mut name = name_start..name_start + usize::from(shape.name_length);
        if shape.role == StatementKind::Label {
            name = wide(&used[0]);
            for argument in &used[1..] {
                self.define(region, wide(argument), Definer::Argument(argument.end as usize));
            }
        } else if let [results] = defined {
            self.define(region, wide(results), Definer::Result(index, 0));
        }
        let first = self.outline.names.len() as u32;
        used.iter().for_each(|name| self.outline.names.push(name.clone()));
        let (role, traits, names) = (shape.role, shape.traits, first..first + used.len() as u32);
        let statement =
            Statement { role, traits, has_regions: false, start, name, end, region, shape: Some(shape.id), names };
        self.outline.statements.push(statement);
        self.frame.statement = (role == StatementKind::Op).then_some(index);
        self.frame.values.clear();
        self.previous = Token { kind: shape.last, start: end, end };
        true
    }

    /// Takes a token that starts no statement, and perhaps more. Gives the last.
    fn take(&mut self, next: Token) -> Result<Token, Box<Fault>> {
        let text = self.outline.text;
        match next.kind {
            TokenKind::Term => _ = self.current(next.start),
            TokenKind::Value if self.role() == Some(StatementKind::Label) => {
                self.define(self.frame.region, next.range(), Definer::Argument(next.end));
            }
            TokenKind::Value => {
                self.current(next.start);
                self.frame.values.push(next.range());
            }
            TokenKind::Punctuation(b':')
                if self.role() == Some(StatementKind::Label) && self.frame.brackets.is_empty() =>
            {
                self.frame.statement = None;
            }
            TokenKind::Punctuation(b'{') => return self.brace(next),
            TokenKind::Punctuation(b'(' | b'[') => self.frame.brackets.push(next.start),
            TokenKind::Punctuation(close @ (b')' | b']' | b'}')) => self.close(close, next)?,
            TokenKind::Unclosed if self.extent == Extent::Fragment => return Ok(Token { end: text.len(), ..next }),
            TokenKind::Unclosed if text[next.end - 1] == b'"' => {
                return Err(Fault::new(Loc(next.start as u32), "this string does not end on its line"));
            }
            TokenKind::Unclosed => return Err(unclosed(text, next.end)),
            _ => {}
        }
        Ok(next)
    }

    #[inline]
    fn note_split(&mut self, next: usize) {
        if self.outer.is_empty()
            && next - self.previous.end >= SPLIT_MARKER.len()
            && memchr::memmem::find(self.gap(next), SPLIT_MARKER).is_some()
        {
            self.frame = Level { region: RegionId::new(self.outline.regions.len()), ..Level::default() };
            self.outline.regions.push(RegionSpan { owner: None, range: next..self.outline.text.len() });
        }
    }

    /// Begins a statement if one starts at this token, and gives the token of its name.
    fn statement(&mut self, next: Token) -> Option<Token> {
        let text = self.outline.text;
        let follows = |byte| token(text, next.end).is_some_and(|after| after.is(byte));
        let (role, name) = match next.kind {
            TokenKind::Value => return self.results(next),
            TokenKind::Word | TokenKind::String if self.is_op_name(next) => (StatementKind::Op, next),
            TokenKind::Term
                if self.outer.is_empty() && self.extent != Extent::Fragment && !self.continues() && follows(b'=') =>
            {
                (StatementKind::Alias, next)
            }
            TokenKind::Block if self.is_label(next) => (StatementKind::Label, next),
            _ => return None,
        };
        self.begin(role, next.start, name.range());
        Some(name)
    }

    fn is_op_name(&mut self, next: Token) -> bool {
        let text = self.outline.text;
        let is_first = self.frame.statement.is_none();
        if next.kind == TokenKind::String {
            let is_operand =
                self.frame.statement.is_some_and(|it| self.outline.statements[it].name == self.previous.range());
            let is_applied = token(text, next.end).is_some_and(|after| after.is(b'('));
            return is_applied && (is_first || !self.continues() && (!is_operand || self.starts_line(next.start)));
        }
        let word = &text[next.range()];
        is_first
            || !self.continues()
                && (word.contains(&b'.')
                    || (self.previous.is(b'}') || self.starts_line(next.start)) && self.is_op(word))
    }

    fn is_label(&self, next: Token) -> bool {
        let text = self.outline.text;
        let end = token(text, next.end)
            .filter(|open| open.is(b'('))
            .map_or(Some(next.end), |open| bracket_end(text, open.start));
        let Some(colon) = end.and_then(|end| token(text, end)).filter(|colon| colon.is(b':')) else { return false };
        let is_typed = token(text, colon.end).is_some_and(|after| after.is(b'(') || after.kind == TokenKind::Term);
        !is_typed && (self.frame.statement.is_none() || Some(colon.start) == end || self.starts_line(next.start))
    }

    /// Takes `%a, %b:2 = name`.
    fn results(&mut self, first: Token) -> Option<Token> {
        let text = self.outline.text;
        let is_first = self.frame.statement.is_none();
        if !is_first && self.continues() {
            return None;
        }
        let (mut rest, mut names) = (tokens(text, first.start), SmallVec::<[_; 2]>::new());
        let mut count = 0usize;
        loop {
            names.push((rest.next().filter(|name| name.kind == TokenKind::Value)?, count));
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
        let name =
            rest.next().filter(|name| matches!(name.kind, TokenKind::Word | TokenKind::String | TokenKind::Term))?;
        let name = bare_token(text, name.start).filter(|name| name.kind != TokenKind::Term)?;
        let word = &text[name.range()];
        // `%i = max ...` in a loop's header looks the same.
        if !(is_first
            || name.kind == TokenKind::String
            || word.contains(&b'.')
            || self.starts_line(first.start)
            || self.is_op(word))
        {
            return None;
        }
        self.begin(StatementKind::Op, first.start, name.range());
        for (result, position) in names {
            self.define(
                self.frame.region,
                result.range(),
                Definer::Result(StatementId::new(self.outline.statements.len() - 1), position),
            );
        }
        Some(name)
    }

    fn brace(&mut self, open: Token) -> Result<Token, Box<Fault>> {
        let text = self.outline.text;
        if text[open.start..].starts_with(b"{-#") {
            let length = memchr::memmem::find(&text[open.start..], b"#-}").ok_or_else(|| unclosed(text, open.start))?;
            self.frame.statement = None;
            return Ok(Token { kind: TokenKind::Punctuation(b'}'), start: open.start, end: open.start + length + 3 });
        }
        if let Some(end) = self.dictionary_end(open) {
            self.current(open.start);
            return Ok(Token { kind: TokenKind::Punctuation(b'}'), start: open.start, end });
        }
        if self.outer.len() >= MAX_NESTING as usize {
            return Err(Fault::new(Loc(open.start as u32), format!("regions are nested more than {MAX_NESTING} deep")));
        }
        let (owner, region) = (self.current(open.start), RegionId::new(self.outline.regions.len()));
        let statement = &mut self.outline.statements[owner.index()];
        statement.has_regions = true;
        if self.extent == Extent::Top
            && is_function(statement)
            && let Some(end) = braces_end(text, open.start)
        {
            statement.role = StatementKind::Function;
            self.outline.regions.push(RegionSpan { owner: Some(owner), range: open.start..end });
            return Ok(Token { kind: TokenKind::Punctuation(b'}'), start: open.start, end });
        }
        self.outline.regions.push(RegionSpan { owner: Some(owner), range: open.start..text.len() });
        let on_first_line = self.outline.names_of(&self.outline.statements[owner]).iter();
        let values = on_first_line.map(|name| name.start as usize..name.end as usize).chain(self.frame.values.clone());
        for value in values.collect::<Vec<_>>() {
            if self.outline.definition(self.frame.region, &text[value.clone()]).is_none() {
                self.define(region, value.clone(), Definer::Argument(value.end));
                self.outline.guessed.push((self.frame.region, &text[value]));
            }
        }
        self.outer.push(std::mem::replace(&mut self.frame, Level { region, ..Level::default() }));
        Ok(open)
    }

    fn dictionary_end(&mut self, open: Token) -> Option<usize> {
        let text = self.outline.text;
        let first = token(text, open.end)?;
        if first.is(b'}') {
            return Some(first.end);
        }
        let second = token(text, first.end).filter(|_| matches!(first.kind, TokenKind::Word | TokenKind::String))?;
        // Of the ops without a dialect in their names, only a terminator can be all that a region has.
        let word = &text[first.range()];
        let is_flag = second.is(b'}')
            && match (self.known)(word) {
                Some(traits) => !word.contains(&b'.') && !traits.has(Traits::TERMINATOR),
                None => !text[open.start..second.start].contains(&b'\n'),
            };
        (is_flag || second.is(b'=') || second.is(b',')).then(|| bracket_end(text, open.start))?
    }

    fn close(&mut self, close: u8, next: Token) -> Result<(), Box<Fault>> {
        let text = self.outline.text;
        match self.frame.brackets.pop() {
            Some(open) if self.extent == Extent::Fragment || matches!(&[text[open], close], b"()" | b"[]") => {}
            Some(open) => return Err(unclosed(text, open).related(Loc(next.start as u32), "this comes first")),
            None => match self.outer.pop_if(|_| close == b'}') {
                Some(outer) => {
                    let inner = std::mem::replace(&mut self.frame, outer);
                    self.outline.regions[inner.region.index()].range.end = next.end;
                }
                None if self.extent == Extent::Fragment => {}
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

    fn begin(&mut self, role: StatementKind, start: usize, name: Range<usize>) {
        self.frame.statement = Some(StatementId::new(self.outline.statements.len()));
        self.frame.values.clear();
        let (end, region) = (name.end, self.frame.region);
        let traits =
            if role == StatementKind::Op { (self.known)(unquoted(&self.outline.text[name.clone()])) } else { None };
        let (traits, has_regions, shape, names) = (traits.unwrap_or(Traits::NONE), false, None, 0..0);
        self.outline.statements.push(Statement { role, traits, has_regions, start, name, end, region, shape, names });
    }

    /// The statement that a position is in. Text before the first op of a region is made one.
    fn current(&mut self, position: usize) -> StatementId {
        if self.frame.statement.is_none() {
            self.begin(StatementKind::Other, position, position..position);
        }
        self.frame.statement.unwrap_or_default()
    }

    fn define(&mut self, region: RegionId, name: Range<usize>, definition: Definer) {
        self.outline.definitions.insert((region, &self.outline.text[name]), definition);
    }

    fn is_op(&mut self, word: &'a [u8]) -> bool {
        (self.known)(word).is_some()
    }

    fn role(&self) -> Option<StatementKind> {
        Some(self.outline.statements[self.frame.statement?].role)
    }

    /// Whether the last token cannot be the end of a statement.
    fn continues(&self) -> bool {
        matches!(self.previous.kind, TokenKind::Arrow | TokenKind::Punctuation(b':' | b',' | b'=' | b'<'))
    }

    #[inline]
    fn starts_line(&self, next: usize) -> bool {
        self.gap(next).first() == Some(&b'\n') || self.gap(next).contains(&b'\n')
    }

    #[inline]
    fn gap(&self, next: usize) -> &'a [u8] {
        &self.outline.text[self.previous.end..next]
    }
}

/// Whether nothing in an op depends on the values around it, and nothing around it on the symbols within.
fn is_function(statement: &Statement) -> bool {
    let has = |wanted| statement.traits.has(wanted);
    has(Traits::SYMBOL)
        && has(Traits::ISOLATED)
        && !has(Traits::SYMBOL_TABLE)
        && statement.start == statement.name.start
}

/// The shape of a text's last line from `start` on, if it has one and these are its names.
#[cold]
fn shape_of<'a>(
    id: ShapeId,
    text: &'a [u8],
    start: usize,
    names: &[Range<u32>],
    known: KnownOps<'a, '_>,
) -> Option<LineShape> {
    let mut scanner = Scanner::new(text, start, Extent::Whole, known);
    scanner.run(None).ok()?;
    let Scanner { outline, previous: last, .. } = scanner;
    let [Statement { role, traits, has_regions: false, start: first, ref name, .. }] = outline.statements[..] else {
        return None;
    };
    // A sigil may also be in a string or between angle brackets.
    let before_last = &text[start..names.last().map_or(start, |name| name.start as usize)];
    let found = tokens(text, start).filter(|it| matches!(it.kind, TokenKind::Value | TokenKind::Block));
    let are_tokens = memchr::memchr2(b'"', b'<', before_last).is_none()
        || found.map(|it| it.start as u32..it.end as u32).eq(names.iter().cloned());
    let written = Some(&text[name.clone()]).filter(|_| are_tokens && first == start)?;
    let results = &names[..names.partition_point(|it| (it.start as usize) < name.start)];
    let before_name = match (role, results) {
        (StatementKind::Op, [results]) => results.end as usize,
        // Any other word starts an op only where nothing comes before it.
        (StatementKind::Op, []) if written.contains(&b'.') || known(written).is_some() => start,
        (StatementKind::Label, _) if last.is(b':') => start,
        _ => return None,
    };
    Some(LineShape {
        id,
        role,
        traits,
        has_results: !results.is_empty(),
        name_offset: (name.start - before_name) as u16,
        name_length: name.len() as u16,
        // A label's colon leads to nothing more.
        last: if role == StatementKind::Label { TokenKind::Block } else { last.kind },
        trailing: (text.len() - last.end) as u16,
    })
}

fn unclosed(text: &[u8], open: usize) -> Box<Fault> {
    Fault::new(Loc(open as u32), format!("this `{}` is never closed", char::from(text[open])))
}
