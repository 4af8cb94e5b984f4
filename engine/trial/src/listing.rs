//! A program as the printer lays it out: an op on each line, and what is nested in it indented.

use std::ops::Range;

use patternc_ir::Loc;

/// The indentation of the ops of a function in the outermost module.
const BODY_INDENT: usize = 4;

#[derive(Clone)]
pub struct Listing(Vec<String>);

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// Where a line names values, whether it defines or uses them.
fn names(line: &str) -> impl Iterator<Item = Range<usize>> {
    line.match_indices('%')
        .map(|(start, _)| start..start + 1 + line[start + 1..].bytes().take_while(u8::is_ascii_alphanumeric).count())
}

impl Listing {
    pub fn new(text: &str) -> Self {
        Self(text.lines().map(str::to_owned).collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn text(&self) -> String {
        self.0.join("\n")
    }

    /// Without the outer module, which the reader supplies.
    pub fn bare_text(&self) -> String {
        if !self.0.iter().any(|line| line == "module {") {
            return self.text();
        }
        let inner = self.0.iter().filter(|&line| line != "module {" && line != "}");
        inner.map(|line| line.strip_prefix("  ").unwrap_or(line)).collect::<Vec<_>>().join("\n")
    }

    pub fn begins_op(&self, line: usize) -> bool {
        !self.0[line].trim_start().starts_with(['}', '^'])
    }

    pub fn mentions(&self, line: usize, op_name: &str) -> bool {
        self.0[line].split([' ', '"', '(']).any(|word| word == op_name)
    }

    /// The line of the op of a function's body that holds a place in the text.
    pub fn statement_at(&self, place: Loc) -> Option<usize> {
        let ends = self.0.iter().scan(0, |end, line| {
            *end += line.len() + 1;
            Some(*end)
        });
        let line = ends.take_while(|&end| end <= place.0 as usize).count().min(self.len().checked_sub(1)?);
        (0..=line).rfind(|&line| indent(&self.0[line]) <= BODY_INDENT && self.begins_op(line))
    }

    /// The line after the op that begins on this one.
    fn end_of(&self, start: usize) -> usize {
        let own = indent(&self.0[start]);
        let is_part =
            |&line: &usize| indent(&self.0[line]) > own || (indent(&self.0[line]) == own && !self.begins_op(line));
        start + 1 + (start + 1..self.len()).take_while(is_part).count()
    }

    /// Whether a line is still in the region of the op on an earlier one. The labels of blocks stand further out.
    fn shares_region(&self, start: usize, line: usize) -> bool {
        let (own, text) = (indent(&self.0[start]), &self.0[line]);
        indent(text) >= own || (indent(text) + 2 == own && text.trim_start().starts_with('^'))
    }

    /// The name of an op's results, and the rest of its line.
    fn definition(&self, line: usize) -> Option<(&str, &str)> {
        let text = self.0[line].trim_start();
        Some((&text[names(text).next().filter(|name| name.start == 0)?], text.split_once(" = ")?.1))
    }

    /// Without an op, and without the ops of its region that need it.
    pub fn without(&self, start: usize) -> Self {
        let (mut kept, mut gone, mut line) = (self.0[..start].to_vec(), Vec::new(), start);
        while line < self.len() && self.shares_region(start, line) {
            let end = if self.begins_op(line) { self.end_of(line) } else { line + 1 };
            let needs_one = |text: &String| names(text).any(|name| gone.contains(&&text[name]));
            if line == start || self.0[line..end].iter().any(needs_one) {
                gone.extend(self.definition(line).map(|(name, _)| name));
            } else {
                kept.extend_from_slice(&self.0[line..end]);
            }
            line = end;
        }
        kept.extend_from_slice(&self.0[line..]);
        Self(kept)
    }

    /// Values that might do for the result of an op on one line: that of an equal op before it, and its last operand.
    pub fn stand_ins(&self, line: usize) -> Vec<&str> {
        let Some((_, rest)) = self.definition(line).filter(|_| self.end_of(line) == line + 1) else {
            return Vec::new();
        };
        let earlier = (0..line).rev().take_while(|&other| indent(&self.0[other]) >= BODY_INDENT);
        let twin = earlier.filter_map(|other| self.definition(other)).filter(|other| other.1 == rest).last();
        twin.map(|twin| twin.0).into_iter().chain(names(rest).last().map(|name| &rest[name])).collect()
    }

    /// With another value in the place of the result of an op on one line.
    pub fn bypassing(&self, start: usize, value: &str) -> Self {
        let (old, mut lines) = (self.definition(start).map_or("", |(name, _)| name), self.0.clone());
        for line in (start + 1..self.len()).take_while(|&line| self.shares_region(start, line)) {
            let uses: Vec<_> = names(&self.0[line]).filter(|name| self.0[line][name.clone()] == *old).collect();
            uses.into_iter().rev().for_each(|name| lines[line].replace_range(name, value));
        }
        lines.remove(start);
        Self(lines)
    }
}
