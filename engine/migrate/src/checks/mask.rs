//! Puts a name in the place of each of FileCheck's `{{...}}` and `[[...]]`, so that a line reads as code, and back.

use std::ops::Range;

use memchr::{memchr_iter, memmem};

use crate::tokens::{Splice, TokenKind, token};
use crate::why::Why;

/// What a pattern is called while its line is migrated: as a type, as a value, as an alias, and as part of a name.
pub const STEM: &str = "__pattern";
const FORMS: [&str; 4] = ["!check.type", "%value", "check.alias", ""];
const LONGEST_NAME: usize = 40;

pub struct Mask<'t> {
    pub text: Vec<u8>,
    patterns: Vec<&'t [u8]>,
    /// Each `[` of the text as it was written, for it may have been escaped.
    brackets: Vec<&'t [u8]>,
}

impl<'t> Mask<'t> {
    /// Each of the `opaque` parts of the line is taken for one pattern.
    pub fn new(line: &'t [u8], opaque: &[Range<usize>]) -> Self {
        let mut mask = Self { text: Vec::new(), patterns: Vec::new(), brackets: Vec::new() };
        let (mut position, mut angles, mut is_among_types) = (0, 0, false);
        while position < line.len() {
            let end = opaque.iter().find(|part| part.start == position).map(|part| part.end);
            let (end, last) =
                (end.or_else(|| pattern_end(line, position)).unwrap_or(position + 1), mask.text.last().copied());
            match &line[std::mem::replace(&mut position, end)..end] {
                bracket @ (b"[" | br"{{\[}}") => {
                    mask.text.push(b'[');
                    mask.brackets.push(bracket);
                }
                &[byte] => {
                    angles += i32::from(byte == b'<') - i32::from(byte == b'>' && last != Some(b'-'));
                    is_among_types |=
                        byte == b':' || (byte == b'x' && last == Some(b' ') && line.get(end) == Some(&b' '));
                    mask.text.push(byte);
                }
                pattern => {
                    let touches = last.is_some_and(|byte| byte.is_ascii_alphanumeric() || b"%^@#!_.".contains(&byte));
                    let is_named = line[end..].trim_ascii_start().starts_with(b":") && angles == 0;
                    let is_type = (angles > 0 || is_among_types) && !is_named;
                    let form = FORMS[match last {
                        Some(b'#' | b'!') => 2,
                        _ if touches => 3,
                        _ => usize::from(!is_type),
                    }];
                    mask.text.extend(format!("{form}{STEM}{}_", mask.patterns.len()).bytes());
                    mask.patterns.push(pattern);
                }
            }
        }
        mask
    }

    /// The migrated text with its patterns back, if they all still mean what they did.
    pub fn lift(&self, new: &[u8]) -> Result<Vec<u8>, Why> {
        for (i, pattern) in self.patterns.iter().enumerate() {
            let name = format!("{STEM}{i}_");
            let count = memmem::find_iter(new, &name).count();
            let is_all_inside = memmem::find(&self.text, format!("<{}{name}>", FORMS[0]).as_bytes()).is_some();
            if count != 1 && captured(pattern).is_some() {
                return Err(
                    format!("the capture `{}` would not be defined once", String::from_utf8_lossy(pattern)).into()
                );
            } else if count > 0 && !pattern.starts_with(b"{{") && !pattern.starts_with(b"[[") {
                return Err("a pattern hides a part of a type that the op must now state".into());
            } else if count == 0 && pattern.starts_with(b"{{") && is_all_inside {
                return Err("a pattern hides what an old type holds".into());
            }
        }
        let mut splice = Splice::new(new);
        if memchr_iter(b'[', new).count() == self.brackets.len() {
            memchr_iter(b'[', new).zip(&self.brackets).for_each(|(at, written)| splice.replace(at..at + 1, written));
        } else if self.brackets.iter().any(|it| it.len() > 1) {
            // Which is which is lost, but only a bracket before another must be escaped.
            let next = |at: usize| self.with_patterns(&new[at + 1..new.len().min(at + LONGEST_NAME)]);
            let escaped = memchr_iter(b'[', new).filter(|&at| next(at).starts_with(b"["));
            escaped.for_each(|at| splice.replace(at..at + 1, br"{{\[}}"));
        }
        Ok(self.with_patterns(splice.changed().as_deref().unwrap_or(new)))
    }

    pub fn with_patterns(&self, text: &[u8]) -> Vec<u8> {
        let names =
            (0..).zip(&self.patterns).flat_map(|(i, pattern)| FORMS.map(|form| (format!("{form}{STEM}{i}_"), pattern)));
        names.fold(text.to_vec(), |text, (name, pattern)| replaced(&text, name.as_bytes(), pattern))
    }
}

/// What the types with these names hold, wherever that is a type with a `{{...}}` inside it and no capture.
pub fn blurred_types(line: &[u8], holders: &[&[u8]]) -> Vec<Range<usize>> {
    let ends = holders.iter().flat_map(|name| memmem::find_iter(line, name).map(|at| at + name.len()));
    let held = ends.filter(|&end| line.get(end) == Some(&b'<')).filter_map(|end| token(line, end + 1));
    let has = |part: &Range<usize>, text: &[u8]| memmem::find(&line[part.clone()], text).is_some();
    let types = held.filter(|it| it.kind == TokenKind::Term).map(|it| it.range());
    types.filter(|part| has(part, b"{{") && !has(part, b"[[")).collect()
}

/// The text between a line's patterns.
pub fn literal_parts(line: &[u8]) -> Vec<&[u8]> {
    let (mut parts, mut start, mut position) = (Vec::new(), 0, 0);
    while position < line.len() {
        let end = pattern_end(line, position);
        parts.extend(end.map(|end| &line[std::mem::replace(&mut start, end)..position]));
        position = end.unwrap_or(position + 1);
    }
    parts.push(&line[start..]);
    parts
}

/// The name that `[[NAME:...]]` defines.
pub fn captured(pattern: &[u8]) -> Option<&[u8]> {
    let inside = pattern.strip_prefix(b"[[")?;
    Some(&inside[..memchr::memchr(b':', inside)?])
}

pub fn replaced(text: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let mut splice = Splice::new(text);
    memmem::find_iter(text, old).for_each(|at| splice.replace(at..at + old.len(), new));
    splice.finish()
}

fn pattern_end(body: &[u8], start: usize) -> Option<usize> {
    match body[start..] {
        [b'{', b'{', ..] => {
            let end = start + memmem::find(&body[start..], b"}}")? + 2;
            Some(end + usize::from(body.get(end) == Some(&b'}') && body[start + 2..end].contains(&b'{')))
        }
        [b'[', b'[', first, ..] if first.is_ascii_alphabetic() || b"_$#@".contains(&first) => {
            let mut depth = 0;
            (start + 2..body.len()).find_map(|at| {
                let is_end = depth == 0 && body[at..].starts_with(b"]]");
                depth += i32::from(body[at] == b'[') - i32::from(body[at] == b']');
                is_end.then_some(at + 2)
            })
        }
        _ => None,
    }
}
