//! The structure of a text, found without knowing any op's syntax: its statements and regions, and what names mean.

use std::ops::{Index, Range};

use patternc_schema::Traits;
use rustc_hash::FxHashMap;

use crate::dictionary::Dictionary;
use crate::ids::{RegionId, ShapeId, StatementId};
use crate::tokens::{Token, TokenKind, bracket_end, token, tokens, unquoted};

/// Stands for all regions, where a symbol is looked for outside the tables around it.
const ANYWHERE: RegionId = RegionId::new(usize::MAX);

/// Of a file without its functions' bodies, of a run of functions, or of a FileCheck line.
#[derive(Default)]
pub struct TextOutline<'a> {
    pub text: &'a [u8],
    /// The outline of the file, and the region of it that this text is in or speaks of.
    pub outer: Option<RegionAt<'a, 'a>>,
    /// In source order.
    pub statements: Vec<Statement>,
    /// In source order. Each part between `// -----` lines is a region too.
    pub regions: Vec<RegionSpan>,
    /// The values and blocks that the statements with a shape use.
    pub names: Vec<Range<u32>>,
    pub definitions: FxHashMap<(RegionId, &'a [u8]), Definer>,
    /// Names in an op's header that were taken for arguments of its region, each with the region around that op.
    pub guessed: Vec<(RegionId, &'a [u8])>,
    /// The statement that defines each symbol in each region, or `None` if several do.
    pub symbols: FxHashMap<(RegionId, &'a [u8]), Option<StatementId>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StatementKind {
    Op,
    /// An op whose regions were skipped, to be outlined later.
    Function,
    Alias,
    Label,
    /// Text before the first op of a region.
    Other,
}

pub struct Statement {
    pub role: StatementKind,
    pub traits: Traits,
    pub has_regions: bool,
    /// Before the names of its results.
    pub start: usize,
    pub name: Range<usize>,
    pub end: usize,
    pub region: RegionId,
    /// For an op that has a line to itself: its shape, and its share of [`TextOutline::names`].
    pub shape: Option<ShapeId>,
    pub names: Range<u32>,
}

pub struct RegionSpan {
    pub owner: Option<StatementId>,
    pub range: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Definer {
    /// A statement, and the position among its results of the first that has this name.
    Result(StatementId, usize),
    /// Where its name ends. Its type may follow.
    Argument(usize),
}

pub type StatementAt<'o, 'a> = (&'o TextOutline<'a>, StatementId);
pub type RegionAt<'o, 'a> = (&'o TextOutline<'a>, RegionId);

impl Index<StatementId> for Vec<Statement> {
    type Output = Statement;

    #[inline]
    fn index(&self, id: StatementId) -> &Statement {
        &self[id.index()]
    }
}

impl Index<RegionId> for Vec<RegionSpan> {
    type Output = RegionSpan;

    #[inline]
    fn index(&self, id: RegionId) -> &RegionSpan {
        &self[id.index()]
    }
}

impl<'a> TextOutline<'a> {
    pub fn numbered(&self) -> impl Iterator<Item = (StatementId, &Statement)> {
        self.statements.iter().enumerate().map(|(index, statement)| (StatementId::new(index), statement))
    }

    /// The regions that are parts of the file.
    pub fn parts(&self) -> impl Iterator<Item = RegionId> {
        (0..self.regions.len()).map(RegionId::new).filter(|&region| self.regions[region].owner.is_none())
    }

    /// A region and those around it in this outline.
    pub fn enclosing(&self, region: RegionId) -> impl Iterator<Item = RegionId> {
        std::iter::successors(Some(region), |&region| Some(self.statements[self.regions[region].owner?].region))
    }

    /// The names of the ops around a region, as they are written, from the nearest.
    pub fn parents(&self, region: RegionId) -> impl Iterator<Item = &'a [u8]> {
        std::iter::once((self, region)).chain(self.outer).flat_map(|(outline, region)| {
            let owners = outline.enclosing(region).filter_map(|region| outline.regions[region].owner);
            owners.map(|owner| &outline.text[outline.statements[owner].name.clone()])
        })
    }

    /// The statement before another in its region.
    pub fn previous(&self, statement: StatementId) -> Option<StatementId> {
        let outwards = |&inner: &StatementId| self.regions[self.statements[inner].region].owner;
        let mut candidates = std::iter::successors(statement.before(), outwards);
        candidates.find(|&other| self.statements[other].region == self.statements[statement].region)
    }

    /// The part of the file that a region is in, as a region of the file's outline.
    pub fn part(&self, region: RegionId) -> RegionId {
        let (file, region) = self.outer.unwrap_or((self, region));
        file.enclosing(region).last().unwrap_or(RegionId::TOP)
    }

    /// What `%name` means in a region.
    #[inline]
    pub fn definition(&self, region: RegionId, name: &[u8]) -> Option<Definer> {
        let definitions: &FxHashMap<(RegionId, &[u8]), Definer> = &self.definitions;
        self.enclosing(region).find_map(|region| definitions.get(&(region, name)).copied())
    }

    /// The definitions whose uses cannot all be told from arguments of the same name.
    pub fn ambiguous(&self) -> impl Iterator<Item = Definer> {
        self.guessed.iter().filter_map(|&(region, name)| self.definition(region, name))
    }

    /// The values and blocks that a statement with a shape uses, in order.
    #[inline]
    pub fn names_of(&self, statement: &Statement) -> &[Range<u32>] {
        &self.names[statement.names.start as usize..statement.names.end as usize]
    }

    #[inline]
    pub fn name(&self, name: &Range<u32>) -> &'a [u8] {
        &self.text[name.start as usize..name.end as usize]
    }

    /// A statement's tokens after its name, without its regions. A dictionary is one token.
    pub fn tokens_of(&self, statement: &Statement) -> impl Iterator<Item = Token> {
        let (text, mut position) = (&self.text[..statement.end], statement.name.end);
        std::iter::from_fn(move || {
            loop {
                let mut next = token(text, position).filter(|next| next.kind != TokenKind::Unclosed)?;
                if next.is(b'{') {
                    if let Some(end) = self.region_end(next.start) {
                        position = end.min(text.len());
                        continue;
                    }
                    next.end = bracket_end(text, next.start)?;
                }
                position = next.end;
                return Some(next);
            }
        })
    }

    /// Where a statement's regions are.
    pub fn regions_of(&self, statement: StatementId) -> impl Iterator<Item = Range<usize>> {
        let (first, end) =
            (self.first_region(statement).map_or(self.regions.len(), RegionId::index), self.statements[statement].end);
        let within = self.regions[first..].iter().take_while(move |region| region.range.start < end);
        within.filter(move |region| region.owner == Some(statement)).map(|region| region.range.clone())
    }

    /// What is between the parentheses of the label that starts a statement's first region.
    pub fn entry_arguments(&self, statement: StatementId) -> Option<Range<usize>> {
        let is_entry =
            |it: &&Statement| it.role == StatementKind::Label && Some(it.region) == self.first_region(statement);
        let label = self.statements.get(statement.index() + 1).filter(is_entry)?;
        let open = token(self.text, label.name.end).filter(|open| open.is(b'('))?;
        Some(open.end..bracket_end(self.text, open.start)? - 1)
    }

    /// Where the region that opens at this position ends, if one does.
    pub fn region_end(&self, open: usize) -> Option<usize> {
        let after = self.regions.partition_point(|region| region.range.start <= open);
        let region = &self.regions[after.checked_sub(1)?];
        (region.range.start == open && region.owner.is_some()).then_some(region.range.end)
    }

    /// The statement that `@a::@b` means in a region.
    pub fn symbol(&self, region: RegionId, path: &[&[u8]]) -> Option<StatementAt<'_, 'a>> {
        let find = |outline: &TextOutline, region, name| *outline.symbols.get(&(region, name))?;
        let (outline, first) = std::iter::once((self, region)).chain(self.outer).find_map(|(outline, region)| {
            let mut tables = outline.enclosing(region).chain(outline.outer.is_none().then_some(ANYWHERE));
            Some((outline, tables.find_map(|table| find(outline, table, path[0]))?))
        })?;
        let last =
            path[1..].iter().try_fold(first, |table, &name| find(outline, outline.first_region(table)?, name))?;
        Some((outline, last))
    }

    /// Fills in [`TextOutline::symbols`]. Those at the top of a run of functions are the file's.
    pub fn list_symbols(&mut self) {
        for (statement, index) in self.statements.iter().zip((0..).map(StatementId::new)) {
            if statement.traits.has(Traits::SYMBOL)
                && (statement.region != RegionId::TOP || self.outer.is_none())
                && let Some(name) = self.symbol_name(statement)
            {
                self.symbols.insert((statement.region, name), Some(index));
                self.symbols.entry((ANYWHERE, name)).and_modify(|known| *known = None).or_insert(Some(index));
            }
        }
    }

    fn first_region(&self, statement: StatementId) -> Option<RegionId> {
        let start = self.statements[statement].start;
        let region = self.regions.partition_point(|region| region.range.start <= start);
        (self.regions.get(region)?.owner == Some(statement)).then_some(RegionId::new(region))
    }

    /// The name that a symbol op defines: its first `@name`, or in the generic form its `sym_name`.
    fn symbol_name(&self, statement: &Statement) -> Option<&'a [u8]> {
        let (text, is_generic) = (self.text, self.text[statement.name.start] == b'"');
        self.tokens_of(statement).find_map(|next| match next.kind {
            TokenKind::Symbol if !is_generic => Some(unquoted(&text[next.range()])),
            TokenKind::Punctuation(b'{') => {
                Some(unquoted(Dictionary::new(&text[next.range()]).find(b"sym_name")?.value))
            }
            _ => None,
        })
    }
}

/// The first token after an alias's `=`, and the first of its definition. They differ in `!name = type ...`.
pub fn alias_parts(text: &[u8], statement: &Statement) -> Option<(Token, Token)> {
    let text = &text[..statement.end];
    let first = tokens(text, statement.name.end).nth(1)?;
    Some((first, token(text, first.end).filter(|_| &text[first.range()] == b"type").unwrap_or(first)))
}
