//! How the lines of a file have changed.

use std::time::{Duration, Instant};

use similar::{DiffOp, DiffTag};

/// After this long a diff is still right, but may not be the shortest.
const DIFF_TIME: Duration = Duration::from_secs(5);

pub struct Diff<'a> {
    old: Vec<&'a [u8]>,
    new: Vec<&'a [u8]>,
    steps: Vec<DiffOp>,
}

impl<'a> Diff<'a> {
    pub fn new(old: &'a [u8], new: &'a [u8]) -> Self {
        let [old, new] = [old, new].map(|text| text.split_inclusive(|&byte| byte == b'\n').collect::<Vec<_>>());
        let deadline = Some(Instant::now() + DIFF_TIME);
        let steps = similar::capture_diff_slices_deadline(similar::Algorithm::Patience, &old, &new, deadline);
        Self { old, new, steps }
    }

    /// Of the bytes, so that `patch` can apply it whatever the encoding.
    pub fn unified(self, name: &str) -> Vec<u8> {
        let name = header_name(name);
        let mut out = format!("--- {name}\n+++ {name}\n").into_bytes();
        for hunk in similar::group_diff_ops(self.steps, 3) {
            out.extend(format!("{}\n", similar::udiff::UnifiedHunkHeader::new(&hunk)).bytes());
            for change in hunk.iter().flat_map(|step| step.iter_changes(&self.old, &self.new)) {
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
