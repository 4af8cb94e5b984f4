//! How the lines of a file have changed.

use std::collections::HashSet;

use patternc_dsl::source::{line_starts, lines_at};
use similar::algorithms::{Capture, DiffHook, Replace};
use similar::{Algorithm, DiffOp, DiffTag};

/// A search takes quadratic time, so it sees only so many lines of each side at once.
const WINDOW: usize = 512;

pub struct Diff<'a> {
    old: Vec<&'a [u8]>,
    new: Vec<&'a [u8]>,
    steps: Vec<DiffOp>,
}

impl<'a> Diff<'a> {
    /// With lines as messages count them.
    pub fn new(old: &'a [u8], new: &'a [u8]) -> Self {
        let lines = |text| lines_at(text, &line_starts(text)).filter(|line| !line.is_empty()).collect();
        Self::of_lines([old, new].map(lines))
    }

    fn of_lines([old, new]: [Vec<&'a [u8]>; 2]) -> Self {
        let (mut steps, mut next) = (Replace::new(Capture::new()), (0, 0));
        for (i, j) in unchanged_lines(&old, &new).into_iter().chain([(old.len(), new.len())]) {
            if i > next.0 {
                let Ok(()) = steps.delete(next.0, i - next.0, next.1);
            }
            if j > next.1 {
                let Ok(()) = steps.insert(i, next.1, j - next.1);
            }
            if i < old.len() {
                let Ok(()) = steps.equal(i, j, 1);
            }
            next = (i + 1, j + 1);
        }
        let Ok(()) = steps.finish();
        Self { old, new, steps: steps.into_inner().into_ops() }
    }

    /// Of the bytes, so that `patch` can apply it whatever the encoding. For `patch`, only a line feed ends a line.
    pub fn unified(old: &'a [u8], new: &'a [u8], name: &str) -> Vec<u8> {
        let Self { old, new, steps } =
            Self::of_lines([old, new].map(|text| text.split_inclusive(|&byte| byte == b'\n').collect()));
        let name = header_name(name);
        let mut out = format!("--- {name}\n+++ {name}\n").into_bytes();
        for hunk in similar::group_diff_ops(steps, 3) {
            out.extend(format!("{}\n", similar::udiff::UnifiedHunkHeader::new(&hunk)).bytes());
            for change in hunk.iter().flat_map(|step| step.iter_changes(&old, &new)) {
                out.extend(change.tag().to_string().bytes().chain(change.value().iter().copied()));
                if !change.value().ends_with(b"\n") {
                    out.extend(b"\n\\ No newline at end of file\n");
                }
            }
        }
        out
    }

    /// The old lines that change, or that new ones are put before. They are counted from 1.
    pub fn changed_lines(&self) -> Vec<usize> {
        let changes = self.steps.iter().filter(|step| step.tag() != DiffTag::Equal).map(DiffOp::old_range);
        let mut lines: Vec<usize> = changes.flat_map(|old| old.start + 1..=old.end.max(old.start + 1)).collect();
        lines.dedup();
        lines
    }

    /// The old line that a new one comes from.
    pub fn old_line(&self, line: usize) -> usize {
        let Some(step) = self.steps.iter().find(|step| step.new_range().contains(&(line - 1))) else {
            return self.old.len();
        };
        let (old, offset) = (step.old_range(), line - 1 - step.new_range().start);
        1 + old.start + offset.min(old.len().saturating_sub(1))
    }
}

/// Where each line that stays is on both sides.
fn unchanged_lines(old: &[&[u8]], new: &[&[u8]]) -> Vec<(usize, usize)> {
    // Most changed lines are on one side only. Without them the sides keep in step, however many come or go at once.
    let [(old_numbers, old), (new_numbers, new)] = [(old, new), (new, old)].map(|(own, other)| {
        let other: HashSet<&[u8]> = other.iter().copied().collect();
        own.iter().copied().enumerate().filter(|(_, line)| other.contains(line)).collect::<(Vec<_>, Vec<_>)>()
    });
    let (mut pairs, mut next) = (Vec::new(), (0, 0));
    while next.0 < old.len() && next.1 < new.len() {
        let (start, end) = (next, (old.len().min(next.0 + WINDOW), new.len().min(next.1 + WINDOW)));
        let steps = similar::capture_diff(Algorithm::Myers, &old, start.0..end.0, &new, start.1..end.1);
        next = end;
        // The second half may pair up otherwise once more is seen.
        for (i, j) in
            steps.iter().filter(|it| it.tag() == DiffTag::Equal).flat_map(|it| it.old_range().zip(it.new_range()))
        {
            pairs.push((old_numbers[i], new_numbers[j]));
            next = (i + 1, j + 1);
            if (i - start.0).max(j - start.1) >= WINDOW / 2 {
                break;
            }
        }
    }
    pairs
}

/// As Git writes it: `patch` ends a name at a blank unless a tab follows, and reads C's escapes in quotes.
fn header_name(name: &str) -> String {
    let is_special = |c: char| c.is_ascii_control() || c == '"' || c == '\\';
    let escaped = |c: char| if is_special(c) { format!("\\{:03o}", c as u8) } else { c.to_string() };
    match name {
        _ if name.contains(is_special) || name.trim() != name => {
            format!("\"{}\"", name.chars().map(escaped).collect::<String>())
        }
        _ if name.contains(' ') => format!("{name}\t"),
        _ => name.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_changed_lines_of_a_long_file_are_listed() {
        let text = |changed: &str| -> String {
            (1..=5 * WINDOW).map(|n| format!("{}{}\n", if n % 3 == 0 { changed } else { "" }, n % 100)).collect()
        };
        let (old, new) = (text("old"), "added\n".repeat(2 * WINDOW) + &text("new"));
        let expected: Vec<usize> = [1].into_iter().chain((3..=5 * WINDOW).step_by(3)).collect();
        assert_eq!(Diff::new(old.as_bytes(), new.as_bytes()).changed_lines(), expected);
    }

    #[test]
    fn a_lone_carriage_return_ends_a_line() {
        assert_eq!(Diff::new(b"a\rb\r\nc\rd", b"a\rb\r\nnew\rd").changed_lines(), [3]);
    }
}
