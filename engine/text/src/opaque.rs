//! The identity of a type or attribute that nobody declared: its tokens, however they are spaced or aliased.

use patternc_ir::{Context, List, Str, Term, Word};

use crate::lexer::{DIGIT, SPACE, WORD, WORD_START, is, sigil_name_end, span, string_end};

/// The term with a list of tokens in the place of its body.
pub fn identify(context: &Context, term: Term) -> Term {
    let mut words = context.words(term).to_vec();
    let alias = |name: &[u8]| context.aliases.tokens(name, |definition, earlier| tokens(context, definition, earlier));
    words[1] = tokens(context, Str::from_word(words[1]), &alias).word();
    context.intern(context.kind(term), &words)
}

/// What stands in brackets is one item, a list itself. So an alias adds only a few items, however long its text is.
fn tokens(context: &Context, text: Str, alias: &dyn Fn(&[u8]) -> Option<List>) -> List {
    let text = context.text(text);
    let (mut items, mut opened) = (Vec::<Word>::new(), Vec::new());
    let (mut start, mut follows_extent) = (span(text, 0, SPACE), false);
    while start < text.len() {
        let token = &text[start..token_end(text, start, follows_extent)];
        start += token.len();
        // In `!name<...>` the name is a dialect's, whatever alias has it too.
        match alias(token).filter(|_| text.get(start) != Some(&b'<')) {
            Some(meaning) => items.extend_from_slice(context.words(meaning)),
            None => items.push(context.string(token).word()),
        }
        match token {
            b"<" | b"(" | b"[" | b"{" => opened.push(items.len() - 1),
            b">" | b")" | b"]" | b"}" => {
                let group = items.split_off(opened.pop().unwrap_or(items.len() - 1));
                items.push(context.list(&group).word());
            }
            _ => {}
        }
        follows_extent = is(token[0], DIGIT) || matches!(token, b"?" | b"*" | b"]");
        start = span(text, start, SPACE);
    }
    context.list(&items)
}

/// The `x` after an extent is a token of its own, so that `4xf32` is `4 x f32`.
fn token_end(text: &[u8], start: usize, follows_extent: bool) -> usize {
    match text[start..] {
        [b'"', ..] => string_end(text, start).unwrap_or(text.len()),
        [b'#' | b'!' | b'@' | b'%' | b'^', ..] => sigil_name_end(text, start),
        [b'-', b'>', ..] => start + 2,
        [b'x', ..] if follows_extent => start + 1,
        [b'0'..=b'9', ..] => start + text[start..].iter().take_while(|&&byte| is(byte, WORD) && byte != b'x').count(),
        [first, ..] if is(first, WORD_START) => span(text, start, WORD),
        _ => start + 1,
    }
}
