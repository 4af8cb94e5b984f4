//! Turns the tokens of inline rules back into text, each at its own line and column, so that messages point right.

use proc_macro2::{Delimiter, LineColumn, Span, TokenStream, TokenTree};

pub struct Text {
    pub text: String,
    /// Each token's offset in the text.
    tokens: Vec<(usize, Span)>,
    end: LineColumn,
}

impl Text {
    pub fn new(tokens: TokenStream) -> Self {
        let mut text = Self { text: String::new(), tokens: Vec::new(), end: LineColumn { line: 1, column: 0 } };
        text.add_all(tokens);
        text
    }

    /// The token at an offset, or the whole macro.
    pub fn span_at(&self, offset: Option<usize>) -> Span {
        offset
            .and_then(|offset| self.tokens.iter().rfind(|token| token.0 <= offset))
            .map_or_else(Span::call_site, |token| token.1)
    }

    fn add_all(&mut self, tokens: TokenStream) {
        for token in tokens {
            let TokenTree::Group(group) = &token else {
                self.add(&token.to_string(), token.span());
                continue;
            };
            let (open, close) = match group.delimiter() {
                Delimiter::Parenthesis => ("(", ")"),
                Delimiter::Brace => ("{", "}"),
                Delimiter::Bracket => ("[", "]"),
                Delimiter::None => ("", ""),
            };
            self.add(open, group.span_open());
            self.add_all(group.stream());
            self.add(close, group.span_close());
        }
    }

    fn add(&mut self, token: &str, span: Span) {
        let start = span.start();
        if start.line > self.end.line {
            self.text.extend(std::iter::repeat_n('\n', start.line - self.end.line));
            self.end.column = 0;
        }
        // A token that another macro moved here has no place of its own. Words must still not run together.
        let is_word = |c: Option<char>| c.is_some_and(|c| c.is_alphanumeric() || c == '_');
        let gap = if start.line < self.end.line { 0 } else { start.column.saturating_sub(self.end.column) };
        self.text.extend(std::iter::repeat_n(
            ' ',
            gap.max((is_word(self.text.chars().next_back()) && is_word(token.chars().next())).into()),
        ));
        self.tokens.push((self.text.len(), span));
        self.text.push_str(token);
        self.end = self.end.max(span.end());
    }
}
