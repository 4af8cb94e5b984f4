//! The reader. One [`Reader`] reads the root body; others then read the units that it skimmed over.

mod affine;
mod aliases;
mod attributes;
mod custom;
mod dense;
mod dialect;
mod draft;
mod file;
mod foreign;
mod fragments;
mod locations;
mod names;
mod ops;
mod repeats;
mod skim;
mod text_map;
mod types;
mod units;

use std::borrow::Cow;
use std::ops::{Deref, DerefMut};

use rustc_hash::{FxHashMap, FxHashSet};

pub use draft::Draft;
pub use file::{LocatedBody, SkimmedModule, after_byte_order_mark, read};
pub use foreign::recognize;
pub use fragments::LoneOp;
pub use locations::TrailingLocation;
pub use names::{Argument, Use};
pub use skim::braces_end;
pub use types::Words;
pub use units::Unread;

use patternc_ir::{Attr, Body, Context, Loc, Term, TermKind, Type};

use crate::Result;
use crate::lexer::Lexer;

/// How deep regions may nest, and likewise types, attributes and affine expressions.
pub const MAX_NESTING: u32 = 1000;

/// It is also its [`Lexer`].
pub struct Reader<'a> {
    lexer: Lexer<'a>,
    pub context: &'a Context,
    pub body: Body,
    custom: custom::ReadState<'a>,

    names: names::NameTable<'a>,
    place: ops::Place,
    repeats: repeats::Repeats,
    #[allow(clippy::vec_box, reason = "a draft is large, and is taken and put back for each op")]
    spare_drafts: Vec<Box<Draft>>,

    aliases: Cow<'a, aliases::AliasesByName<'a>>,
    /// Types by their source text, each with a position from which the aliases in that text are defined.
    types: text_map::TextMap<'a, (Type, Loc)>,
    /// How many types and attributes are open, and the most that have been since the last alias began.
    depth: u32,
    deepest: u32,

    /// The runs of ops that are left for later, if this reader may skim.
    units: Option<Vec<skim::Unit>>,
    unit_bytes: usize,
    found: Found,
    /// Whether it is inside a type or attribute that has an `identity`.
    is_in_identified: bool,
    skips_regions: bool,

    /// It reads pieces of a file in any order, and skips regions.
    reads_fragments: bool,
    reads_old: bool,
}

/// What a reader collects beside the body.
#[derive(Default)]
struct Found {
    locations: Vec<(Loc, TrailingLocation)>,
    /// Terms that are printed even without debug information, and may name a location's alias.
    may_name_locations: FxHashSet<Term>,
    distinct: FxHashMap<u64, (Attr, Loc)>,
    identities: dialect::Identities,
}

/// Reads a text that is one attribute, and uses no alias.
pub fn read_attribute(context: &Context, text: &[u8]) -> Result<Attr> {
    let mut reader = Reader::new(context, text, 0);
    let attribute = reader.attribute()?;
    if reader.at_end() { Ok(attribute) } else { Err(reader.expected("the end of the attribute")) }
}

/// Reads what stands between the brackets of an attribute of this kind and type. It may name the file's aliases.
pub fn read_literal(context: &Context, kind: TermKind, text: &[u8], ty: Type) -> Result<Attr> {
    let mut reader = Reader::new(context, text, 0);
    let end =
        |reader: &mut Reader| if reader.at_end() { Ok(()) } else { Err(reader.expected("the end of the literal")) };
    let attribute = match kind {
        TermKind::INTEGER_SET => reader.integer_set_literal()?,
        TermKind::LOCATION => reader.knowing_aliases().location()?,
        _ => reader.elements_until(kind, ty, end)?,
    };
    end(&mut reader).map(|()| attribute)
}

impl<'a> Reader<'a> {
    fn new(context: &'a Context, source: &'a [u8], start: usize) -> Self {
        Self {
            lexer: Lexer::new(source, start),
            context,
            body: Body::default(),
            custom: custom::ReadState::new(context),
            names: names::NameTable::default(),
            place: ops::Place::TOP,
            repeats: Default::default(),
            spare_drafts: Vec::new(),
            aliases: Cow::default(),
            types: Default::default(),
            depth: 0,
            deepest: 0,
            units: None,
            unit_bytes: skim::unit_bytes(source.len() - start),
            found: Found::default(),
            is_in_identified: false,
            skips_regions: false,
            reads_fragments: false,
            reads_old: false,
        }
    }

    /// Reads `open`, any number of items with commas between them, and `close`.
    #[inline]
    pub fn list(&mut self, open: u8, close: u8, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.expect(open)?;
        if self.eat(close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if self.eat(close) {
                return Ok(());
            }
            if !self.eat(b',') {
                return Err(self.expected(&format!("`,` or `{}`", char::from(close))));
            }
        }
    }

    /// Reads the inside of a type or attribute. Every recursion among them must pass through here.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.reach(self.loc(), 1)?;
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Notes that something at this place is so many levels deep itself.
    fn reach(&mut self, at: Loc, levels: u32) -> Result<()> {
        if self.depth + levels > MAX_NESTING {
            let message = format!("types and attributes are nested more than {MAX_NESTING} deep");
            return Err(patternc_ir::fault::Fault::new(at, message));
        }
        self.deepest = self.deepest.max(self.depth + levels);
        Ok(())
    }
}

impl<'a> Deref for Reader<'a> {
    type Target = Lexer<'a>;

    #[inline(always)]
    fn deref(&self) -> &Lexer<'a> {
        &self.lexer
    }
}

impl DerefMut for Reader<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.lexer
    }
}
