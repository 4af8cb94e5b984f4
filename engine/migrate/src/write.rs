//! Applies edits to a text, and renames the uses of the values that are gone.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::edits::{Slot, TextEdit, TextEdits};
use crate::ids::StatementId;
use crate::outline::{Definer, TextOutline};
use crate::tokens::{Splice, TokenKind, comments, split_number, tokens};

/// The outline's text with the edits made, or `None` if they change nothing. At each [`TextEdit::Mark`], `mark` is told how
/// long the new text is so far.
pub fn write<'a>(
    outline: &TextOutline<'a>,
    edits: &TextEdits<'a>,
    mut mark: impl FnMut(Slot, usize),
) -> Option<Vec<u8>> {
    let (text, renames) = (outline.text, Renames::new(outline, edits));
    let mut splice =
        Splice::starting_at(text, if outline.outer.is_some() { outline.regions[0].range.start } else { 0 });
    for (range, edit) in &edits.list {
        let range = range.clone();
        match *edit {
            TextEdit::Text(new) => splice.replace(range, new),
            TextEdit::Mark(which) => mark(which, splice.cut(range).len()),
            TextEdit::Use(index) => renames.apply(index, range, &mut splice),
            TextEdit::Line(_, None) if edits.removed.is_empty() => {}
            TextEdit::Line(index, None) => {
                for name in outline.names_of(&outline.statements[index]) {
                    renames.apply(index, name.start as usize..name.end as usize, &mut splice);
                }
            }
            TextEdit::Line(index, Some(template)) => {
                let names = outline.names_of(&outline.statements[index]);
                template.fill(splice.cut(range), |position| {
                    let name = outline.name(&names[position]);
                    renames.find(index, name).unwrap_or(name)
                });
            }
            TextEdit::Removal => {
                let op = &text[range.clone()];
                let kept: Vec<u8> =
                    comments(op).flat_map(|it| [&op[it], &line_break(text, range.start)].concat()).collect();
                remove(text, range, &kept, &mut splice);
            }
            TextEdit::Op(index, new) => {
                let mut uses = Splice::new(new);
                for value in tokens(new, 0).filter(|token| token.kind == TokenKind::Value) {
                    renames.apply(index, value.range(), &mut uses);
                }
                splice.replace(range, uses.changed().as_deref().unwrap_or(new));
            }
        }
    }
    splice.changed()
}

struct Renames<'e, 'a> {
    outline: &'e TextOutline<'a>,
    /// What stands in the end for each result that is gone.
    replacements: FxHashMap<ResultOf, &'a [u8]>,
    /// By [`digest`]: whether such a result may have that name.
    may_be_gone: [bool; 256],
}

/// A statement, and a position among its results.
type ResultOf = (StatementId, usize);

impl<'e, 'a> Renames<'e, 'a> {
    fn new(outline: &'e TextOutline<'a>, edits: &TextEdits<'a>) -> Self {
        let mut renames = Self { outline, replacements: FxHashMap::default(), may_be_gone: [false; 256] };
        for (&index, names) in &edits.removed {
            let statement = &outline.statements[index];
            for name in tokens(&outline.text[..statement.name.start], statement.start) {
                renames.may_be_gone[digest(&outline.text[name.range()])] = true;
            }
            (0..names.len()).for_each(|position| renames.follow((index, position), edits));
        }
        renames
    }

    /// Settles a result, and all those that it leads to. Ops that nothing reaches may use each other in a ring.
    fn follow(&mut self, first: ResultOf, edits: &TextEdits<'a>) {
        let (mut next, mut chain, mut last) = (Some(first), Vec::new(), &b""[..]);
        while let Some(result) = next {
            if let Some(known) = self.replacements.get(&result) {
                last = known;
                break;
            }
            let Some(&name) = edits.removed.get(&result.0).and_then(|names| names.get(result.1)) else { break };
            self.replacements.insert(result, name);
            chain.push(result);
            (last, next) = (name, self.result(result.0, name));
        }
        self.replacements.extend(chain.into_iter().map(|result| (result, last)));
    }

    /// The result that a name means in a statement.
    fn result(&self, statement: StatementId, name: &[u8]) -> Option<ResultOf> {
        let (name, number) = split_number(name);
        match self.outline.definition(self.outline.statements[statement].region, name)? {
            Definer::Result(index, first) => Some((index, first.saturating_add(number))),
            Definer::Argument(_) => None,
        }
    }

    /// What a statement must use in the place of a name, if its value is gone.
    #[inline(always)]
    fn find(&self, statement: StatementId, name: &[u8]) -> Option<&'a [u8]> {
        if self.may_be_gone[digest(name)] { self.replacement(statement, name) } else { None }
    }

    fn replacement(&self, statement: StatementId, name: &[u8]) -> Option<&'a [u8]> {
        self.replacements.get(&self.result(statement, name)?).copied()
    }

    #[inline(always)]
    fn apply(&self, statement: StatementId, name: Range<usize>, splice: &mut Splice) {
        if let Some(new) = self.find(statement, &splice.text[name.clone()]) {
            splice.replace(name, new);
        }
    }
}

/// A number below 256 that is the same for `%name` and `%name#1`.
#[inline]
fn digest(name: &[u8]) -> usize {
    let bytes = name.iter().skip(1).take_while(|&&byte| byte != b'#');
    bytes.fold(0u8, |digest, &byte| digest.wrapping_mul(11).wrapping_add(byte)).into()
}

/// Takes a text out, with its line if nothing else is on it. `kept` has the comments that were in it.
pub fn remove(text: &[u8], range: Range<usize>, kept: &[u8], splice: &mut Splice) {
    let blanks = text[range.end..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    let (start, end) = (range.start - indentation(text, range.start).len(), range.end + blanks);
    if !matches!(text.get(end), None | Some(b'\r' | b'\n')) || (start > 0 && text[start - 1] != b'\n') {
        return splice.replace(range.start..end, kept);
    } else if !kept.is_empty() {
        return splice.replace(range.start..end, kept.trim_ascii_end());
    }
    let ending =
        [&b"\r\n"[..], b"\n"].into_iter().find(|ending| text[end..].starts_with(ending)).map_or(0, <[u8]>::len);
    splice.replace(start.max(splice.position())..end + ending, b"");
}

/// The file's line ending, and the indentation of what starts at a position.
pub fn line_break(text: &[u8], position: usize) -> Vec<u8> {
    let is_crlf = memchr::memchr(b'\n', text).is_some_and(|at| text[..at].ends_with(b"\r"));
    [if is_crlf { &b"\r\n"[..] } else { b"\n" }, indentation(text, position)].concat()
}

fn indentation(text: &[u8], position: usize) -> &[u8] {
    &text[position - text[..position].iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t')).count()..position]
}
