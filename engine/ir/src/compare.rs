//! Comparing types whose undeclared parts are kept as they were written.

use crate::{Attr, Context, Term, Type};

/// Aliases can stand for a text of exponential length. Past this many tokens, two types count as different.
const MAX_TOKENS: usize = 1 << 24;

impl Context {
    /// Whether two types are the same, however undeclared types and attributes in them are spaced or aliased.
    #[inline]
    pub fn same_type(&self, a: Type, b: Type) -> bool {
        a == b || (self.kind(a) == self.kind(b) && self.same_tokens(self.text(a), self.text(b)))
    }

    /// [`Context::same_type`] for attributes.
    #[inline]
    pub fn same_attribute(&self, a: Attr, b: Attr) -> bool {
        self.same_type(Term::from(a).into(), Term::from(b).into())
    }

    #[cold]
    fn same_tokens(&self, a: &[u8], b: &[u8]) -> bool {
        let (mut a, mut b) = (Tokens { text: a, outer: Vec::new() }, Tokens { text: b, outer: Vec::new() });
        let (mut left, mut right) = (a.next(), b.next());
        for _ in 0..MAX_TOKENS {
            if left == right {
                if left.is_empty() {
                    return true;
                }
                (left, right) = (a.next(), b.next());
                continue;
            }
            // The later alias may be defined as the earlier one, so it is opened first.
            match (self.alias(left).filter(|alias| a.sees(alias.0)), self.alias(right).filter(|alias| b.sees(alias.0)))
            {
                (None, None) => return false,
                (Some(alias), other) if other.is_none_or(|other| alias.0 > other.0) => left = a.enter(alias),
                (_, other) => right = b.enter(other.unwrap_or_default()),
            }
        }
        false
    }
}

struct Tokens<'a> {
    text: &'a [u8],
    /// The order of each alias that has been opened, and what follows it.
    outer: Vec<(usize, &'a [u8])>,
}

impl<'a> Tokens<'a> {
    /// A string, a number, a name with its sigil, or one byte, so that `4xf32` is `4 x f32`. Empty at the end.
    fn next(&mut self) -> &'a [u8] {
        loop {
            let text = self.text.trim_ascii_start();
            let length = match text.first() {
                Some(b'"') => string_length(text),
                Some(b'#' | b'!') => {
                    // In `!name<...>` the name is a dialect's, whatever alias has it too.
                    let end = 1 + text[1..]
                        .iter()
                        .take_while(|byte| byte.is_ascii_alphanumeric() || b"_$.-".contains(byte))
                        .count();
                    end + usize::from(text.get(end) == Some(&b'<') && !text[..end].contains(&b'.'))
                }
                Some(b'0'..=b'9') => text.iter().take_while(|byte| byte.is_ascii_digit()).count(),
                Some(_) => 1,
                None => match self.outer.pop() {
                    Some((_, outer)) => {
                        self.text = outer;
                        continue;
                    }
                    None => return &[],
                },
            };
            self.text = &text[length..];
            return &text[..length];
        }
    }

    /// A definition can only use the aliases before it. Undeclared text may name others, and must not lead in a ring.
    fn sees(&self, order: usize) -> bool {
        self.outer.last().is_none_or(|open| order < open.0)
    }

    fn enter(&mut self, (order, definition): (usize, &'a [u8])) -> &'a [u8] {
        self.outer.push((order, std::mem::replace(&mut self.text, definition)));
        self.next()
    }
}

fn string_length(text: &[u8]) -> usize {
    let mut end = 1;
    while end < text.len() && text[end] != b'"' {
        end += 1 + usize::from(text[end] == b'\\');
    }
    text.len().min(end + 1)
}
