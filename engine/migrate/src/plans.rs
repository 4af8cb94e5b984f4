//! Remembers what became of an op, for the others of its shape.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ids::{RegionId, ShapeId};
use crate::tokens::{TokenKind, tokens};

#[derive(Default)]
pub struct Plans<'a> {
    by_shape: Vec<Known<'a>>,
    /// The shapes of which something is known.
    learned: Vec<ShapeId>,
    pub by_surroundings: FxHashMap<Surroundings<'a>, Plan<'a>>,
}

/// The new text of an op, without its names.
pub struct Template {
    text: Vec<u8>,
    /// Where each name goes, and which of the old line's it is.
    holes: Vec<(usize, usize)>,
}

#[derive(Clone, Copy, Default)]
pub enum Known<'a> {
    #[default]
    Nothing,
    Always(Plan<'a>),
    /// The plan depends on where the op is, and perhaps on the constants that it uses.
    Depends {
        on_constants: bool,
    },
}

#[derive(Clone, Copy)]
pub enum Plan<'a> {
    /// `None` leaves the text as it is.
    Line(Option<&'a Template>),
    /// The op goes, and the name at this position stands for its result.
    Removal(usize),
}

/// All that a rule can see beside an op's own text.
#[derive(PartialEq, Eq, Hash)]
pub struct Surroundings<'a> {
    pub shape: ShapeId,
    /// What the op is called today, unless it is written with its dialect.
    pub name: Option<&'a [u8]>,
    /// The region of the file's outline in which its symbols are looked up.
    pub table: Option<RegionId>,
    pub constants: SmallVec<[Option<ShapeId>; 4]>,
}

impl<'a> Plans<'a> {
    #[inline]
    pub fn known(&self, shape: ShapeId) -> Known<'a> {
        self.by_shape.get(shape.index()).copied().unwrap_or_default()
    }

    pub fn learn(&mut self, shape: ShapeId, known: Known<'a>) {
        self.learned.push(shape);
        self.by_shape.resize(self.by_shape.len().max(shape.index() + 1), Known::Nothing);
        self.by_shape[shape.index()] = known;
    }

    /// Takes time for what was learned, and not for every shape: a file may forget once for each line.
    pub fn forget(&mut self) {
        self.learned.drain(..).for_each(|shape| self.by_shape[shape.index()] = Known::Nothing);
        self.by_surroundings = FxHashMap::default();
    }
}

impl Template {
    #[inline]
    pub fn fill<'n>(&self, out: &mut Vec<u8>, name: impl Fn(usize) -> &'n [u8]) {
        let mut copied = 0;
        for &(at, position) in &self.holes {
            out.extend_from_slice(&self.text[std::mem::replace(&mut copied, at)..at]);
            out.extend_from_slice(name(position));
        }
        out.extend_from_slice(&self.text[copied..]);
    }

    pub fn new(line: &[u8], position: impl Fn(&[u8]) -> Option<usize>) -> Option<Self> {
        let (mut text, mut holes, mut copied) = (Vec::new(), Vec::new(), 0);
        for name in tokens(line, 0).filter(|token| matches!(token.kind, TokenKind::Value | TokenKind::Block)) {
            text.extend_from_slice(&line[std::mem::replace(&mut copied, name.end)..name.start]);
            holes.push((text.len(), position(&line[name.range()])?));
        }
        text.extend_from_slice(&line[copied..]);
        Some(Self { text, holes })
    }
}
