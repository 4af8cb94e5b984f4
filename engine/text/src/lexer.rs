//! Tokens, read straight from bytes on demand. The cursor always rests on the first byte of the next token.

use std::borrow::Cow;

use memchr::{memchr2, memchr3};
use patternc_ir::Loc;
use patternc_ir::fault::Fault;
use wide::u8x16;

use crate::Result;

/// What [`Lexer::peek`] gives at the end of the input.
pub const END: u8 = 0;
/// What [`Lexer::peek`] gives for `{-#`, so that it is never taken for a dictionary or a region.
pub const METADATA: u8 = 1;

pub struct Lexer<'a> {
    /// From the start of the file, so that positions are `Loc`s, to the end of what is being read.
    pub source: &'a [u8],
    position: usize,
    previous_end: usize,
    next: u8,
}

/// A place to come back to.
#[derive(Clone, Copy)]
pub struct Mark {
    position: usize,
    previous_end: usize,
    next: u8,
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a [u8], start: usize) -> Self {
        let mut lexer = Self { source, position: start, previous_end: start, next: END };
        lexer.advance_to(start);
        lexer
    }

    /// The first byte of the next token.
    #[inline]
    pub fn peek(&self) -> u8 {
        self.next
    }

    /// The byte that lies so far after the start of the next token, or [`END`].
    #[inline]
    pub fn peek_at(&self, distance: usize) -> u8 {
        self.source.get(self.position + distance).copied().unwrap_or(END)
    }

    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        &self.source[self.position..]
    }

    #[inline]
    pub fn at_end(&self) -> bool {
        self.position >= self.source.len()
    }

    /// Where the next token starts.
    #[inline]
    pub fn position(&self) -> usize {
        self.position
    }

    /// Where the last token ended.
    #[inline]
    pub fn previous_end(&self) -> usize {
        self.previous_end
    }

    #[inline]
    pub fn loc(&self) -> Loc {
        Loc(self.position as u32)
    }

    #[inline]
    pub fn mark(&self) -> Mark {
        Mark { position: self.position, previous_end: self.previous_end, next: self.next }
    }

    /// Moves the cursor alone: values and blocks that were named since the mark stay named.
    #[inline]
    pub fn reset(&mut self, mark: Mark) {
        (self.position, self.previous_end, self.next) = (mark.position, mark.previous_end, mark.next);
    }

    /// Ends a token at `end`, and finds the next one.
    #[inline(always)]
    pub fn advance_to(&mut self, end: usize) {
        self.previous_end = end;
        let mut position = end;
        loop {
            match self.source.get(position) {
                Some(&byte) if !is(byte, SPACE | MAYBE_SPECIAL) => {
                    return (self.position, self.next) = (position, byte);
                }
                Some(&byte) if is(byte, SPACE) => position += 1,
                _ => return self.settle(position),
            }
        }
    }

    /// [`Lexer::advance_to`], where it is known that only blanks and comments lie before `next`.
    #[inline(always)]
    pub fn advance_over(&mut self, end: usize, next: usize) {
        self.advance_to(next);
        self.previous_end = end;
    }

    #[inline(always)]
    pub fn advance(&mut self, length: usize) {
        self.advance_to(self.position + length);
    }

    #[inline]
    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.next == byte && !(byte == b'-' && self.at_arrow());
        if found {
            self.advance(1);
        }
        found
    }

    #[inline]
    pub fn expect(&mut self, byte: u8) -> Result<()> {
        if self.eat(byte) { Ok(()) } else { Err(self.expected_text(&[byte])) }
    }

    #[inline]
    pub fn at_arrow(&self) -> bool {
        self.next == b'-' && self.peek_at(1) == b'>'
    }

    /// For punctuation of several bytes, such as `->` and `...`.
    #[inline]
    pub fn eat_punctuation(&mut self, text: &[u8]) -> bool {
        let found = self.rest().starts_with(text);
        if found {
            self.advance(text.len());
        }
        found
    }

    #[inline]
    pub fn expect_punctuation(&mut self, text: &[u8]) -> Result<()> {
        if self.eat_punctuation(text) { Ok(()) } else { Err(self.expected_text(text)) }
    }

    /// The bare identifier at the cursor. It is empty if there is none.
    #[inline]
    pub fn peek_word(&self) -> &'a [u8] {
        let end = if is(self.next, WORD_START) { span(self.source, self.position, WORD) } else { self.position };
        &self.source[self.position..end]
    }

    /// Takes a bare identifier. `what` says what it stands for, should it be missing.
    #[inline]
    pub fn word(&mut self, what: &str) -> Result<&'a [u8]> {
        let word = self.peek_word();
        if word.is_empty() {
            return Err(self.expected(what));
        }
        self.advance(word.len());
        Ok(word)
    }

    #[inline]
    pub fn at_keyword(&self, keyword: &[u8]) -> bool {
        keyword.first() == Some(&self.next)
            && self.rest().starts_with(keyword)
            && !is(self.peek_at(keyword.len()), WORD)
    }

    #[inline]
    pub fn eat_keyword(&mut self, keyword: &[u8]) -> bool {
        let found = self.at_keyword(keyword);
        if found {
            self.advance(keyword.len());
        }
        found
    }

    #[inline]
    pub fn expect_keyword(&mut self, keyword: &[u8]) -> Result<()> {
        if self.eat_keyword(keyword) { Ok(()) } else { Err(self.expected_text(keyword)) }
    }

    /// The name at the cursor with its `%`, `^`, `#` or `!`. It is the sigil alone if no name follows.
    #[inline]
    pub fn peek_sigil_name(&self) -> &'a [u8] {
        &self.source[self.position..sigil_name_end(self.source, self.position).min(self.source.len())]
    }

    /// Takes a string literal, and gives the bytes that it stands for.
    pub fn string(&mut self) -> Result<Cow<'a, [u8]>> {
        if self.next != b'"' {
            return Err(self.expected("a string"));
        }
        let (source, start) = (self.source, self.position + 1);
        let (mut decoded, mut from) = (Vec::new(), start);
        loop {
            let stop = memchr3(b'"', b'\\', b'\n', &source[from..]).map(|offset| from + offset);
            let Some(stop) = stop.filter(|&stop| source[stop] != b'\n') else {
                return Err(self.fault("this string does not end on its line"));
            };
            if source[stop] == b'"' {
                self.advance_to(stop + 1);
                if from == start {
                    return Ok(Cow::Borrowed(&source[start..stop]));
                }
                decoded.extend_from_slice(&source[from..stop]);
                return Ok(Cow::Owned(decoded));
            }
            let (byte, length) = match source[stop + 1..] {
                [byte @ (b'"' | b'\\'), ..] => (byte, 2),
                [b'n', ..] => (b'\n', 2),
                [b't', ..] => (b'\t', 2),
                [high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => (hex_byte(high, low), 3),
                _ => {
                    return Err(Fault::new(Loc(stop as u32), "unknown escape in a string")
                        .help(r#"the escapes are `\"`, `\\`, `\n`, `\t`, and `\` with two hexadecimal digits"#));
                }
            };
            decoded.extend_from_slice(&source[from..stop]);
            decoded.push(byte);
            from = stop + length;
        }
    }

    pub fn word_or_string(&mut self, what: &str) -> Result<Cow<'a, [u8]>> {
        if self.next == b'"' { self.string() } else { self.word(what).map(Cow::Borrowed) }
    }

    /// Takes `@name` or `@"name"`, and gives the name.
    pub fn symbol_name(&mut self) -> Result<Cow<'a, [u8]>> {
        if self.next != b'@' || !(self.peek_at(1) == b'"' || is(self.peek_at(1), WORD_START)) {
            return Err(self.expected("a symbol name such as `@name`"));
        }
        self.advance(1);
        self.word_or_string("a symbol name")
    }

    #[cold]
    pub fn fault(&self, message: impl Into<String>) -> Box<Fault> {
        Fault::new(self.loc(), message)
    }

    /// "expected WHAT, found ...". Where the line stops short, the fault is at its end and not on the next one.
    #[cold]
    pub fn expected(&self, what: &str) -> Box<Fault> {
        let gap = &self.source[self.previous_end.min(self.position)..self.position];
        let line_ended = self.previous_end > 0 && (self.at_end() || gap.contains(&b'\n'));
        let at = if line_ended { Loc(self.previous_end as u32) } else { self.loc() };
        Fault::new(at, format!("expected {what}, found {}", self.describe_next()))
    }

    #[cold]
    pub fn expected_text(&self, text: &[u8]) -> Box<Fault> {
        self.expected(&format!("`{}`", lossy(text)))
    }

    pub fn describe_next(&self) -> String {
        let end = match self.rest() {
            [] => return "the end of the input".into(),
            [b'"', ..] => return "a string".into(),
            [b'%' | b'^' | b'#' | b'!' | b'@', ..] => sigil_name_end(self.source, self.position),
            [b'-', b'>', ..] => self.position + 2,
            [b'{', b'-', b'#', ..] => self.position + 3,
            &[byte, ..] if !byte.is_ascii_graphic() => {
                return patternc_schema::source::look_alike(self.rest())
                    .unwrap_or_else(|| format!("the byte 0x{byte:02X}"));
            }
            _ => span(self.source, self.position, WORD).max(self.position + 1),
        };
        format!("`{}`", lossy(&self.source[self.position..end]))
    }

    /// The rest of [`Lexer::advance_to`], for comments, braces and the end.
    #[inline(never)]
    fn settle(&mut self, position: usize) {
        self.position = skip_trivia(self.source, position);
        self.next = match self.rest() {
            [] => END,
            [b'{', b'-', b'#', ..] => METADATA,
            // No token starts with a control character, and these two must not pass for the markers above.
            [END | METADATA, ..] => 0x7f,
            &[byte, ..] => byte,
        };
    }
}

pub const SPACE: u8 = 1;
pub const DIGIT: u8 = 2;
pub const HEX_DIGIT: u8 = 4;
pub const WORD_START: u8 = 8;
pub const WORD: u8 = 16;
/// What may follow `%`, `^`, `#` and `!`.
const NAME: u8 = 32;
const MAYBE_SPECIAL: u8 = 64;

#[inline(always)]
pub fn is(byte: u8, class: u8) -> bool {
    static CLASSES: [u8; 256] = {
        let mut classes = [0; 256];
        let mut byte = 0;
        while byte < 128 {
            classes[byte as usize] = match byte {
                b' ' | b'\t' | b'\n' | b'\r' => SPACE,
                b'0'..=b'9' => DIGIT | HEX_DIGIT | WORD | NAME,
                b'a'..=b'f' | b'A'..=b'F' => HEX_DIGIT | WORD_START | WORD | NAME,
                b'g'..=b'z' | b'G'..=b'Z' | b'_' => WORD_START | WORD | NAME,
                b'$' | b'.' => WORD | NAME,
                b'-' => NAME,
                b'/' | b'{' | END | METADATA => MAYBE_SPECIAL,
                _ => 0,
            };
            byte += 1;
        }
        classes
    };
    CLASSES[byte as usize] & class != 0
}

/// Where the run of bytes of one class ends.
#[inline(always)]
pub fn span(source: &[u8], mut position: usize, class: u8) -> usize {
    while source.get(position).is_some_and(|&byte| is(byte, class)) {
        position += 1;
    }
    position
}

/// Where the name ends whose sigil is at `position`.
#[inline(always)]
pub fn sigil_name_end(source: &[u8], position: usize) -> usize {
    let is_number = source.get(position + 1).is_some_and(u8::is_ascii_digit);
    span(source, position + 1, if is_number { DIGIT } else { NAME })
}

/// [`skip_trivia`] where a line break and some indentation are usual.
#[inline(always)]
pub fn next_line(source: &[u8], line_end: usize) -> usize {
    if let Some([b'\n', bytes @ ..]) = source[line_end..].first_chunk::<17>() {
        let blanks = u8x16::new(*bytes).cmp_eq(u8x16::splat(b' ')).move_mask().trailing_ones() as usize;
        if bytes.get(blanks).is_some_and(|&byte| !is(byte, SPACE | MAYBE_SPECIAL)) {
            return line_end + 1 + blanks;
        }
    }
    skip_trivia(source, line_end)
}

/// Skips white space and comments.
#[inline]
pub fn skip_trivia(source: &[u8], mut position: usize) -> usize {
    loop {
        position = span(source, position, SPACE);
        if !source[position..].starts_with(b"//") {
            return position;
        }
        position = line_end(source, position);
    }
}

#[inline]
pub fn line_end(source: &[u8], position: usize) -> usize {
    memchr2(b'\n', b'\r', &source[position..]).map_or(source.len(), |offset| position + offset)
}

/// Where the string literal ends that opens at `position`, if it ends on its line.
#[inline]
pub fn string_end(source: &[u8], mut position: usize) -> Option<usize> {
    loop {
        position += 1 + memchr3(b'"', b'\\', b'\n', source.get(position + 1..)?)?;
        match source[position] {
            b'"' => return Some(position + 1),
            b'\\' => position += 1,
            _ => return None,
        }
    }
}

/// Whether a name can be written without quotes.
#[inline]
pub fn is_word(text: &[u8]) -> bool {
    text.first().is_some_and(|&byte| is(byte, WORD_START)) && span(text, 0, WORD) == text.len()
}

#[inline]
pub fn hex_byte(high: u8, low: u8) -> u8 {
    let value = |digit: u8| char::from(digit).to_digit(16).unwrap_or(0) as u8;
    value(high) << 4 | value(low)
}

/// Source text for a message, shortened if it is long.
pub fn lossy(text: &[u8]) -> String {
    const LONGEST: usize = 80;
    let shown = String::from_utf8_lossy(&text[..text.len().min(LONGEST)]);
    if text.len() > LONGEST { format!("{shown}...") } else { shown.into_owned() }
}
