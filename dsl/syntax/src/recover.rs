//! Goes on after a syntax error, by blanking the definition that holds it. Every other place stays where it is.

use std::ops::Range;

use super::expected::starts_definition;

/// The top-level definition that an error is in. One that is not closed is only noticed at the start of the next.
pub(super) fn definition_at(text: &str, offset: usize) -> Range<usize> {
    let lines = std::iter::once(0).chain(text.match_indices('\n').map(|(newline, _)| newline + 1));
    let starts: Vec<usize> = lines.filter(|&start| starts_definition(&text[start..])).collect();
    let before = starts.partition_point(|&start| start < offset);
    let start = before.checked_sub(1).map_or(0, |last| starts[last]);
    start..starts[before..].iter().copied().find(|&next| next > start).unwrap_or(text.len())
}

/// The name of the rule, if this text is one rule and nothing else.
pub(super) fn rule_name(definition: &str) -> Option<String> {
    let (name, rest) = definition.strip_prefix("def ")?.split_once(':')?;
    let is_rule = ["Pat<", "Rule<"].iter().any(|class| rest.trim_start().starts_with(class));
    let is_alone = !rest.contains("def ") && !rest.contains("include");
    (is_rule && is_alone && !name.trim().is_empty()).then(|| name.trim().to_owned())
}

/// Whether an error only comes of blanking one brace of a group of definitions, and not the other.
pub(super) fn is_echo(text: &str, offset: usize) -> bool {
    let (before, rest) = text.split_at(offset);
    let is_between_definitions = before.trim_end().ends_with([';', '{', '}']) || before.trim().is_empty();
    is_between_definitions && (rest.is_empty() || (rest.starts_with('}') && before.ends_with('\n')))
}

pub(super) fn blanked(text: &str, range: Range<usize>) -> String {
    [&text[..range.start], &" ".repeat(range.len().saturating_sub(1)), &"\n"[..range.len().min(1)], &text[range.end..]]
        .concat()
}
