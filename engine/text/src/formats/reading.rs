//! Following a format while reading: literals, and groups that are tried and taken back.
//!
//! Text that does not fit a step is a miss, `Ok(false)`, which costs nothing and lets another alternative be tried.

use patternc_ir::fault::Fault;
use patternc_schema::format::{Alternative, Choice, FormatStep, LiteralKind, Repetition};
use patternc_schema::{AttributeKind, EnumDef};

use crate::Result;
use crate::lexer::{Lexer, Mark};

pub trait Reading<'a> {
    type Item: 'a;
    /// How much has been read.
    type Progress: Copy;

    fn lexer(&mut self) -> &mut Lexer<'a>;
    fn miss(&mut self) -> &mut Miss;
    fn item(&mut self, item: &'a Self::Item) -> Result<bool>;
    /// Whether the item is complete without any text.
    fn is_silent(&self, item: &Self::Item) -> bool;
    fn progress(&self) -> Self::Progress;
    /// Forgets what has been read since, unless that cannot be undone.
    fn take_back(&mut self, progress: Self::Progress) -> bool;

    #[inline]
    fn missed(&mut self, expected: Expected) -> Result<bool> {
        let (position, mark) = (self.lexer().position(), self.lexer().mark());
        let miss = self.miss();
        if position > miss.position || (position == miss.position && miss.fault.is_none()) {
            *miss = Miss { position, place: Some((mark, expected)), fault: None };
        }
        Ok(false)
    }

    /// A miss with a message of its own.
    #[cold]
    fn refused(&mut self, fault: Box<Fault>) -> Result<bool> {
        let position = self.lexer().position();
        if position >= self.miss().position {
            *self.miss() = Miss { position, place: None, fault: Some(fault) };
        }
        Ok(false)
    }
}

/// The farthest miss, which is the one to report if nothing fits.
#[derive(Default)]
pub struct Miss {
    position: usize,
    place: Option<(Mark, Expected)>,
    fault: Option<Box<Fault>>,
}

#[derive(Clone, Copy)]
pub enum Expected {
    Literal(&'static str),
    Described(&'static str),
    Case(&'static EnumDef),
}

pub const A_VALUE: Expected = Expected::Described("a value such as `%0`");
pub const A_BLOCK: Expected = Expected::Described("a block such as `^bb1`");
pub const A_WORD: Expected = Expected::Described("a word");
pub const A_TYPE: Expected = Expected::Described("a type");
pub const A_NUMBER: Expected = Expected::Described("an integer");
pub const A_STRING: Expected = Expected::Described("a string");
pub const AN_ATTRIBUTE: Expected = Expected::Described("an attribute");

pub const ANY_TYPE: AttributeKind = AttributeKind::Type { test: None, description: "" };

#[inline]
pub fn read<'a, R: Reading<'a>>(reading: &mut R, steps: &'a [FormatStep<R::Item>]) -> Result<()> {
    if sequence(reading, steps)? { Ok(()) } else { Err(explain(reading)) }
}

/// Reads items for as long as `starts` holds, with commas between them. A comma before anything else is left alone.
#[inline]
pub fn separated<'a, R: Reading<'a>>(
    reading: &mut R,
    starts: impl Fn(&mut R) -> bool,
    mut item: impl FnMut(&mut R) -> Result<()>,
) -> Result<()> {
    let mut end = reading.lexer().mark();
    while starts(reading) {
        item(reading)?;
        end = reading.lexer().mark();
        if !reading.lexer().eat(b',') {
            return Ok(());
        }
    }
    reading.lexer().reset(end);
    Ok(())
}

fn sequence<'a, R: Reading<'a>>(reading: &mut R, steps: &'a [FormatStep<R::Item>]) -> Result<bool> {
    for (i, step) in steps.iter().enumerate() {
        // In brackets an anchor may be empty, as in `()`.
        let is_enclosed = || matches!(steps[..i].last(), Some(FormatStep::Literal(_, LiteralKind::Opener)));
        let fits = match step {
            FormatStep::Literal(text, kind) => {
                eat(reading.lexer(), text, *kind) || reading.missed(Expected::Literal(text))?
            }
            FormatStep::Glue | FormatStep::Space | FormatStep::Line(_) => true,
            FormatStep::Choice(group) => {
                let start = reading.lexer().position();
                choice(reading, group)?
                    && (!group.is_anchor || reading.lexer().position() != start || is_enclosed() || group.is_silent())
            }
            FormatStep::Item { item, is_anchor } => {
                let start = reading.lexer().position();
                reading.item(item)?
                    && (!is_anchor || reading.lexer().position() != start || is_enclosed() || reading.is_silent(item))
            }
            FormatStep::Error { message, help } => {
                let fault = reading.lexer().fault(*message);
                return Err(help.iter().fold(fault, |fault, help| fault.help(*help)));
            }
        };
        if !fits {
            return Ok(false);
        }
    }
    Ok(true)
}

#[inline]
fn eat(lexer: &mut Lexer, text: &str, kind: LiteralKind) -> bool {
    match text.as_bytes() {
        // As in a shape, the `x` of `4xf32` is a word of its own.
        b"x" if lexer.peek() == b'x'
            && lexer.source[..lexer.previous_end()].last().is_some_and(|&it| it.is_ascii_digit() || it == b'?') =>
        {
            lexer.eat(b'x')
        }
        word if kind == LiteralKind::Word => lexer.eat_keyword(word),
        &[byte] => lexer.eat(byte),
        text => lexer.eat_punctuation(text),
    }
}

fn choice<'a, R: Reading<'a>>(reading: &mut R, group: &'a Choice<R::Item>) -> Result<bool> {
    let first_fit = |reading: &mut R, is_silent| {
        for alternative in group.alternatives.iter().filter(|each| each.is_silent == is_silent) {
            if attempt(reading, alternative)? {
                return Ok(true);
            }
        }
        Ok(false)
    };
    match group.count {
        Repetition::Once => Ok(first_fit(reading, false)? || first_fit(reading, true)?),
        Repetition::Optional => first_fit(reading, false).map(|_| true),
        Repetition::Repeated => loop {
            let start = reading.lexer().position();
            if !first_fit(reading, false)? || reading.lexer().position() == start {
                return Ok(true);
            }
        },
        Repetition::AnyOrder { has_commas } => any_order(reading, &group.alternatives, has_commas).map(|()| true),
    }
}

fn any_order<'a, R: Reading<'a>>(reading: &mut R, clauses: &'a [Alternative<R::Item>], has_commas: bool) -> Result<()> {
    let mut seen = 0u64;
    'clauses: loop {
        let end = reading.lexer().mark();
        if has_commas && seen != 0 && !reading.lexer().eat(b',') {
            return Ok(());
        }
        let at = reading.lexer().loc();
        for (i, clause) in clauses.iter().enumerate() {
            if attempt(reading, clause)? {
                if let (1, [FormatStep::Literal(keyword, _), ..]) = (seen >> i & 1, &*clause.steps) {
                    return Err(Fault::new(at, format!("`{keyword}` is given twice")));
                }
                seen |= 1 << i;
                continue 'clauses;
            }
        }
        reading.lexer().reset(end);
        return Ok(());
    }
}

#[inline]
fn attempt<'a, R: Reading<'a>>(reading: &mut R, alternative: &'a Alternative<R::Item>) -> Result<bool> {
    if let Some(FormatStep::Literal(text, _)) = alternative.steps.first()
        && reading.lexer().peek() != text.as_bytes()[0]
    {
        return reading.missed(Expected::Literal(text));
    }
    let (mark, progress) = (reading.lexer().mark(), reading.progress());
    if sequence(reading, &alternative.steps)? {
        return Ok(true);
    }
    if !reading.take_back(progress) {
        return Err(explain(reading));
    }
    reading.lexer().reset(mark);
    Ok(false)
}

#[cold]
fn explain<'a>(reading: &mut impl Reading<'a>) -> Box<Fault> {
    if let Some(fault) = reading.miss().fault.take() {
        return fault;
    }
    let Some((mark, expected)) = reading.miss().place else { return reading.lexer().expected("something else") };
    let lexer = reading.lexer();
    lexer.reset(mark);
    match expected {
        Expected::Literal(text) => lexer.expected_text(text.as_bytes()),
        Expected::Described(what) => lexer.expected(what),
        Expected::Case(def) => {
            let names: Vec<_> = def.cases.iter().map(|case| format!("`{}`", case.0)).collect();
            lexer.expected(&format!("one of {}", names.join(", ")))
        }
    }
}
