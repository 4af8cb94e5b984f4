//! A format as a list of tokens, each with its place in a rule file. Named formats are expanded on these.

use std::rc::Rc;

use patternc_schema::source::Span;

#[derive(Clone, Debug)]
pub struct FormatToken {
    /// A directive's name includes the `(` that touches it.
    pub text: Rc<str>,
    pub span: Span,
}

impl FormatToken {
    pub fn new(text: &str, span: Span) -> Self {
        Self { text: text.into(), span }
    }

    pub fn is(&self, text: &str) -> bool {
        &*self.text == text
    }

    pub fn variable(&self) -> Option<&str> {
        self.text.strip_prefix('$')
    }

    /// The name of a directive, or a bare word.
    pub fn name(&self) -> Option<&str> {
        let is_name = self.text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_');
        is_name.then(|| self.text.trim_end_matches('('))
    }

    pub fn opens(&self) -> bool {
        self.text.ends_with('(') && !self.text.starts_with('`')
    }
}

/// `place` gives the span of a range of the text.
pub fn split(text: &str, place: impl Fn(usize, usize) -> Span) -> Vec<FormatToken> {
    let (mut tokens, mut start) = (Vec::new(), 0);
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start + first.len_utf8()..];
        let run = |belongs: fn(u8) -> bool| rest.bytes().take_while(|&byte| belongs(byte)).count();
        let more = match first {
            '`' => rest.find('`').map_or(rest.len(), |end| end + 1),
            '$' => run(|byte| byte.is_ascii_alphanumeric() || byte == b'_'),
            '-' | '0'..='9' => run(|byte| byte.is_ascii_digit() || byte == b'-'),
            '[' => usize::from(rest.starts_with(']')),
            'a'..='z' | 'A'..='Z' | '_' => {
                let length = run(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'));
                let (word, after) = (&text[start..=start + length], &rest[length..]);
                // ODS's `custom<Name>(...)` is `Name(...)`.
                if let ("custom", Some((name, _))) = (word, after.strip_prefix('<').and_then(|it| it.split_once(">(")))
                {
                    let end = start + "custom<>(".len() + name.len();
                    tokens.push(FormatToken::new(&format!("{name}("), place(start, end)));
                    start = end;
                    continue;
                }
                length + usize::from(after.starts_with('('))
            }
            _ => 0,
        };
        let end = start + first.len_utf8() + more;
        if !first.is_ascii_whitespace() {
            tokens.push(FormatToken::new(&text[start..end], place(start, end)));
        }
        start = end;
    }
    tokens
}

/// The text, and where each token starts in it.
pub fn join(tokens: &[FormatToken]) -> (String, Vec<usize>) {
    let (mut text, mut starts) = (String::new(), Vec::new());
    for (i, token) in tokens.iter().enumerate() {
        let touches = i == 0 || tokens[i - 1].opens() || matches!(&*token.text, ")" | "," | "^" | "?" | "*");
        text.push_str(if touches { "" } else { " " });
        starts.push(text.len());
        text.push_str(&token.text);
    }
    (text, starts)
}

/// How many tokens the first one takes, with all up to its `)` if it opens something. `None` if that is missing.
pub fn extent(tokens: &[FormatToken]) -> Option<usize> {
    let mut depth = 0;
    let last = tokens.iter().position(|token| {
        depth += i32::from(token.opens()) - i32::from(token.is(")"));
        depth <= 0
    });
    last.map(|last| last + 1)
}

/// The arguments of a directive, given with its name and its `)`.
pub fn arguments(call: &[FormatToken]) -> Vec<&[FormatToken]> {
    let mut depth = 0;
    let inside = call.get(1..call.len() - 1).unwrap_or_default();
    let all = inside.split(|token| {
        depth += i32::from(token.opens()) - i32::from(token.is(")"));
        depth == 0 && token.is(",")
    });
    all.filter(|_| !inside.is_empty()).collect()
}

/// For each byte of the string that `written` spells, its offset there. This follows neighbouring strings and escapes.
pub fn offsets(written: &str) -> Vec<u32> {
    let (bytes, mut offsets, mut at, mut is_inside) = (written.as_bytes(), Vec::new(), 0, false);
    while let Some(&byte) = bytes.get(at) {
        if byte == b'"' {
            is_inside = !is_inside;
        } else if is_inside {
            offsets.push(at as u32);
            at += usize::from(byte == b'\\');
        }
        at += 1;
    }
    offsets
}
