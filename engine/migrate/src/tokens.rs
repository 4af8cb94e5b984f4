//! Tokens of MLIR text whose syntax need not be known. A type or attribute with its `<...>` is one token.

use std::ops::Range;

use patternc_text::lexer::{DIGIT, WORD, WORD_START, is, line_end, sigil_name_end, skip_trivia, span, string_end};
use patternc_text::line_key::name_end;
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// `%name` or `%name#1`.
    Value,
    Block,
    Symbol,
    /// What starts with `!` or `#`, or is a word with a `<...>`.
    Term,
    Word,
    String,
    Number,
    Arrow,
    Punctuation(u8),
    /// A string or a `<` that is never closed.
    Unclosed,
}

#[derive(Clone, Copy)]
pub struct Token {
    pub kind: TokenKind,
    pub start: usize,
    pub end: usize,
}

impl Token {
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }

    pub fn is(self, byte: u8) -> bool {
        self.kind == TokenKind::Punctuation(byte)
    }

    /// How it changes the number of open brackets.
    pub fn nesting(self) -> i32 {
        match self.kind {
            TokenKind::Punctuation(b'(' | b'[' | b'{') => 1,
            TokenKind::Punctuation(b')' | b']' | b'}') => -1,
            _ => 0,
        }
    }
}

pub fn tokens(text: &[u8], mut from: usize) -> impl Iterator<Item = Token> {
    std::iter::from_fn(move || token(text, from).inspect(|next| from = next.end))
}

pub fn bare_tokens(text: &[u8]) -> impl Iterator<Item = Token> {
    std::iter::successors(bare_token(text, 0), |last| bare_token(text, last.end))
}

/// The first token at or after a position.
#[inline]
pub fn token(text: &[u8], from: usize) -> Option<Token> {
    let token = bare_token(text, from)?;
    if !matches!(token.kind, TokenKind::Term | TokenKind::Word) || text.get(token.end) != Some(&b'<') {
        return Some(token);
    }
    Some(match bracket_end(text, token.end) {
        Some(end) => Token { kind: TokenKind::Term, end, ..token },
        None => Token { kind: TokenKind::Unclosed, ..token },
    })
}

/// [`token`], but a name is taken without its `<...>`.
#[inline]
pub fn bare_token(text: &[u8], from: usize) -> Option<Token> {
    let start = skip_trivia(text, from);
    let (kind, end) = match text[start..] {
        [] => return None,
        [b'%', ..] => (TokenKind::Value, name_end(text, start)),
        [b'^', ..] => (TokenKind::Block, sigil_name_end(text, start)),
        [b'!' | b'#', ..] => (TokenKind::Term, sigil_name_end(text, start)),
        [b'@', b'"', ..] => {
            string_end(text, start + 1).map_or((TokenKind::Unclosed, start + 2), |end| (TokenKind::Symbol, end))
        }
        [b'@', ..] => (TokenKind::Symbol, span(text, start + 1, WORD)),
        [b'"', ..] => string_end(text, start).map_or((TokenKind::Unclosed, start + 1), |end| (TokenKind::String, end)),
        [b'-', b'>', ..] => (TokenKind::Arrow, start + 2),
        [b'0'..=b'9', ..] => {
            // The `x` of a dimension goes with its number, so that the element type is a token of its own.
            let digits = span(text, start, DIGIT);
            (TokenKind::Number, if text.get(digits) == Some(&b'x') { digits + 1 } else { number_end(text, digits) })
        }
        [byte, ..] if is(byte, WORD_START) => (TokenKind::Word, span(text, start, WORD)),
        [byte, ..] => (TokenKind::Punctuation(byte), start + 1),
    };
    Some(Token { kind, start, end })
}

fn number_end(text: &[u8], digits_end: usize) -> usize {
    let end = span(text, digits_end, WORD);
    let has_exponent =
        text[digits_end..end].starts_with(b".") && matches!(text[end - 1..], [b'e' | b'E', b'+' | b'-', ..]);
    if has_exponent { span(text, end + 1, DIGIT) } else { end }
}

/// Where the bracket at `open` is closed. A `<` or `>` that has no partner is taken for a comparison.
pub fn bracket_end(text: &[u8], open: usize) -> Option<usize> {
    let (mut opened, mut position) = (SmallVec::<[u8; 32]>::new(), open);
    loop {
        match *text.get(position)? {
            b'<' if position > open && text.get(position + 1) == Some(&b'=') => {}
            byte @ (b'<' | b'(' | b'[' | b'{') => opened.push(byte),
            b'>' if text[position - 1] != b'-' && opened.last() == Some(&b'<') => _ = opened.pop(),
            byte @ (b')' | b']' | b'}') => {
                let partner = std::iter::from_fn(|| opened.pop()).find(|&open| open != b'<')?;
                if !matches!(&[partner, byte], b"()" | b"[]" | b"{}") {
                    return None;
                }
            }
            b'"' => position = string_end(text, position)? - 1,
            b'/' if text.get(position + 1) == Some(&b'/') => position = line_end(text, position) - 1,
            _ => {}
        }
        position += 1;
        if opened.is_empty() {
            return Some(position);
        }
    }
}

/// A symbol's or a string's text, without its `@` and its quotes.
pub fn unquoted(text: &[u8]) -> &[u8] {
    let name = text.strip_prefix(b"@").unwrap_or(text);
    name.strip_prefix(b"\"").and_then(|rest| rest.strip_suffix(b"\"")).unwrap_or(name)
}

/// The comments in a text.
pub fn comments(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut position = 0;
    std::iter::from_fn(move || {
        loop {
            position += memchr::memchr2(b'"', b'/', &text[position..])?;
            let start = position;
            if text[start..].starts_with(b"//") {
                position = line_end(text, start);
                return Some(start..position);
            }
            position =
                Some(start).filter(|_| text[start] == b'"').and_then(|at| string_end(text, at)).unwrap_or(start + 1);
        }
    })
}

/// Whether a text has a word in capitals. Code has few, and one byte is found several times sooner than a word.
pub fn has_capitals(text: &[u8], word: &[u8]) -> bool {
    memchr::memchr(word[0], text).is_some_and(|first| memchr::memmem::find(&text[first..], word).is_some())
}

/// The outline of a large file leaves most of it out.
const MAX_RESERVED: usize = 1 << 18;

/// Copies a text with some of its parts replaced, from left to right.
pub struct Splice<'t> {
    pub text: &'t [u8],
    out: Vec<u8>,
    copied: usize,
    is_changed: bool,
}

impl<'t> Splice<'t> {
    pub fn new(text: &'t [u8]) -> Self {
        Self::starting_at(text, 0)
    }

    /// What comes before `start` is left out.
    pub fn starting_at(text: &'t [u8], start: usize) -> Self {
        Self { text, out: Vec::new(), copied: start, is_changed: false }
    }

    /// Where the last replaced part ended.
    pub fn position(&self) -> usize {
        self.copied
    }

    pub fn replace(&mut self, range: Range<usize>, new: &[u8]) {
        if self.text[range.clone()] != *new {
            self.cut(range).extend_from_slice(new);
        }
    }

    /// Leaves a part out, and gives the new text so far, for what takes its place.
    #[inline]
    pub fn cut(&mut self, range: Range<usize>) -> &mut Vec<u8> {
        if !std::mem::replace(&mut self.is_changed, true) {
            self.out.reserve((self.text.len() - self.copied).min(MAX_RESERVED));
        }
        self.out.extend_from_slice(&self.text[self.copied.min(range.start)..range.start]);
        self.copied = range.end;
        &mut self.out
    }

    /// The new text, or else a copy of the old one.
    pub fn finish(self) -> Vec<u8> {
        let old = self.text;
        self.changed().unwrap_or_else(|| old.to_vec())
    }

    /// The new text, unless it is the old one.
    pub fn changed(mut self) -> Option<Vec<u8>> {
        self.is_changed.then(|| {
            self.out.extend_from_slice(&self.text[self.copied..]);
            self.out
        })
    }
}

/// What stands for a region in an op's text: here, and as the printer leaves it.
pub const NO_REGION: &[u8] = b"{}";

/// `%name#1` as `%name` and 1.
pub fn split_number(name: &[u8]) -> (&[u8], usize) {
    name.iter().position(|&byte| byte == b'#').map_or((name, 0), |at| (&name[..at], number(&name[at + 1..])))
}

pub fn number(text: &[u8]) -> usize {
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit());
    digits.fold(0usize, |value, &digit| value.saturating_mul(10).saturating_add(usize::from(digit - b'0')))
}

/// The symbol references in a text, each as its names.
pub fn paths(text: &[u8]) -> Vec<Vec<&[u8]>> {
    let Some(last) = memchr::memrchr(b'@', text) else { return Vec::new() };
    let mut paths: Vec<Vec<&[u8]>> = Vec::new();
    for symbol in tokens(text, 0).take_while(|it| it.start <= last).filter(|it| it.kind == TokenKind::Symbol) {
        let name = unquoted(&text[symbol.range()]);
        match paths.last_mut().filter(|_| text[..symbol.start].ends_with(b"::")) {
            Some(path) => path.push(name),
            None => paths.push(vec![name]),
        }
    }
    paths
}

/// Tokens, with each `{...}` as one.
pub fn pieces(text: &[u8]) -> impl Iterator<Item = Token> {
    let piece = |from| {
        let token = token(text, from)?;
        let end = if token.is(b'{') { bracket_end(text, token.start) } else { None };
        Some(Token { end: end.unwrap_or(token.end), ..token })
    };
    std::iter::successors(piece(0), move |last| piece(last.end))
}

/// The name that `#name = ...` defines.
pub fn alias_name(line: &[u8]) -> &[u8] {
    bare_token(line, 0).map_or(line, |name| &line[name.range()])
}
