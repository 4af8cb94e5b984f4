//! Cuts a file into the top-level definitions that parse and those that do not.

use std::ops::Range;

use pest::Parser as _;
use pest::error::InputLocation;

use super::expected::{self, starts_definition};
use super::grammar::{Grammar, MAX_NESTING, Pair, Rule, open_brackets, too_deep};
use patternc_schema::diagnostic::{Code, Diagnostic};
use patternc_schema::source::Span;

/// After so many syntax errors, the rest of the file is one broken segment.
const MAX_ERRORS: usize = 30;

pub(super) enum Segment<'a> {
    /// The pair's positions count from `base`.
    Item {
        base: usize,
        pair: Pair<'a>,
    },
    Broken(Range<usize>),
}

/// After an error, parsing goes on at the next line that begins with a definition.
pub(super) fn segments<'a>(file: u32, text: &'a str, diagnostics: &mut Vec<Diagnostic>) -> Vec<Segment<'a>> {
    let at = |start: usize, length: usize| Span { file, start: start as u32, end: (start + length) as u32 };
    if let (_, Some(offset)) = open_brackets(text) {
        let message = format!("this is nested more than {MAX_NESTING} deep");
        diagnostics.push(Diagnostic::new(Code::Limit, at(offset, 1), message));
        return vec![Segment::Broken(0..text.len())];
    }
    let (mut segments, mut base) = (Vec::new(), 0);
    for round in 0..MAX_ERRORS {
        let rest = &text[base..];
        let mut pairs: Vec<Pair> = match Grammar::parse(Rule::leading, rest) {
            Ok(pairs) => pairs.collect(),
            // This rule takes any text, so the parser has run out of stack.
            Err(error) => {
                let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
                diagnostics.push(too_deep(at(base + offset, 0)));
                return vec![Segment::Broken(0..text.len())];
            }
        };
        let stop = pairs.pop().map_or(0, |stop| stop.as_span().start());
        if stop == rest.len() {
            segments.extend(pairs.into_iter().map(|pair| Segment::Item { base, pair }));
            return segments;
        }
        // What follows a definition, and begins no other, is taken as a part of it.
        let start = match pairs.pop_if(|_| !starts_definition(&rest[stop..])) {
            Some(last) => base + last.as_span().start(),
            None => base + stop,
        };
        segments.extend(pairs.into_iter().map(|pair| Segment::Item { base, pair }));
        let (mut fault, offset) = expected::explain(file, &text[start..]);
        base = next_definition(text, start + offset.max(1));
        for span in fault.related.iter_mut().map(|related| &mut related.0).chain([&mut fault.span]) {
            *span = at(start + span.start as usize, (span.end - span.start) as usize);
        }
        fault.rules.extend(rule_name(&text[start..base]));
        if round == 0 || !is_echo(text, start + offset) {
            diagnostics.push(fault);
        } else {
            stop_checking(diagnostics);
        }
        segments.push(Segment::Broken(start..base));
    }
    stop_checking(diagnostics);
    segments.push(Segment::Broken(base..text.len()));
    segments
}

/// Says that more than a rule is lost, so that what is left is no longer the author's file.
fn stop_checking(diagnostics: &mut [Diagnostic]) {
    diagnostics.last_mut().into_iter().for_each(|earlier| earlier.rules.clear());
}

/// A definition that is not closed is only noticed at the start of the next, so that may be at `offset` itself.
fn next_definition(text: &str, offset: usize) -> usize {
    let lines = (offset..text.len()).filter(|&start| text.as_bytes()[start - 1] == b'\n');
    lines.into_iter().find(|&start| starts_definition(&text[start..])).unwrap_or(text.len())
}

/// The name of the rule, if this text is one rule and nothing else.
fn rule_name(definition: &str) -> Option<String> {
    let (name, rest) = definition.strip_prefix("def ")?.split_once(':')?;
    let is_rule = ["Pat<", "Rule<"].iter().any(|class| rest.trim_start().starts_with(class));
    let is_alone = !rest.contains("def ") && !rest.contains("include");
    (is_rule && is_alone && !name.trim().is_empty()).then(|| name.trim().to_owned())
}

/// Whether this is only the closing brace of a group of definitions whose beginning was broken.
fn is_echo(text: &str, offset: usize) -> bool {
    let (before, rest) = text.split_at(offset);
    before.trim_end().ends_with([';', '{', '}']) && before.ends_with('\n') && rest.starts_with('}')
}
