//! One walk over an outline, which writes the migrated text.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::Named;
use super::ops::{Outcome, split_number};
use super::outline::{Definition, Outline, Role, Site, SiteKind};
use super::tokens::{Kind, Splice, comments, token, tokens, unquoted};
use super::{Session, Why};
use crate::fault::Fault;
use crate::ir::Loc;
use crate::text::lexer::{line_end, lossy};

#[derive(Default)]
pub struct Spliced<'a> {
    /// `None` if nothing changed.
    pub text: Option<Vec<u8>>,
    pub errors: Vec<Fault>,
    pub warnings: Vec<Fault>,
    /// An op that has an old form was in none that could be read.
    pub has_unread_op: bool,
    /// What stands for the results of each op that was removed.
    pub removed: FxHashMap<usize, Vec<&'a [u8]>>,
}

enum Edit<'a> {
    Text(&'a [u8]),
    /// A use of a value, by the statement with this index.
    Use(usize),
    Op(usize, Vec<Vec<u8>>, Vec<u8>),
    Removal,
}

impl<'a> Session<'a> {
    pub(super) fn splice(&mut self, outline: &Outline<'a>) -> Spliced<'a> {
        let (mut result, mut edits) = (Spliced::default(), Vec::new());
        let ambiguous: FxHashSet<Definition> = outline.ambiguous().collect();
        let (mut done, mut warned) = (0, FxHashSet::default());
        for (position, &site) in outline.sites.iter().enumerate() {
            let (index, mut range) = (site.statement as usize, site.range());
            let statement = &outline.statements[index];
            if range.start < done {
                continue;
            }
            let edit = match site.kind {
                SiteKind::Use => Ok(Some(Edit::Use(index))),
                SiteKind::Name if statement.role == Role::Alias => Ok(self.alias(outline, index, &mut range)),
                SiteKind::Name => {
                    let is_fixed = ambiguous.contains(&Definition::Result(index, 0));
                    self.op(outline, index, is_fixed, &mut range, &mut result)
                }
                SiteKind::Term | SiteKind::Dictionary => self.term(outline, position).map(|(text, is_lossy)| {
                    if is_lossy && warned.insert(index) {
                        result.warnings.extend(self.loss(outline, index));
                    }
                    (text != &outline.text[site.range()]).then_some(Edit::Text(text))
                }),
            };
            match edit {
                Ok(None) => {}
                Ok(Some(edit)) => {
                    if let (Edit::Text([]), SiteKind::Dictionary) = (&edit, site.kind) {
                        range.start =
                            outline.text[..range.start].trim_ascii_end().len().max(range.start.saturating_sub(1));
                    }
                    done = range.end;
                    edits.push((range, edit));
                }
                Err(why) => {
                    result.errors.push(*Fault::new(Loc(site.start), why));
                    done = if statement.inner.is_none() { statement.end } else { done };
                }
            }
        }
        for (part, lines) in std::mem::take(&mut self.definitions) {
            let Some(first) = outline.statements.iter().find(|statement| statement.region == part) else { continue };
            let ending = line_break(outline.text, first.start);
            let text = self.keep(lines.iter().flat_map(|line| [line, &ending[..]].concat()).collect());
            edits.insert(
                edits.partition_point(|edit| edit.0.start < first.start),
                (first.start..first.start, Edit::Text(text)),
            );
        }
        result.text = write(outline, edits, &result.removed);
        result
    }

    fn op(
        &mut self,
        outline: &Outline<'a>,
        index: usize,
        is_fixed: bool,
        range: &mut Range<usize>,
        result: &mut Spliced<'a>,
    ) -> Result<Option<Edit<'a>>, Why> {
        let statement = &outline.statements[index];
        let (written, Named { name, today, old, has_rules }) =
            (&outline.text[range.clone()], self.named(outline, index)?);
        let (rules, mut is_read) = (self.rules, None);
        for &kind in old.iter().chain(&today).filter(|kind| has_rules && rules.roots.contains(kind)) {
            let outcome = self.remembered(outline, index, kind);
            match outcome.map_err(|why| format!("`{}` cannot be migrated: {why}", lossy(unquoted(written))))? {
                Outcome::Unread => _ = is_read.get_or_insert(false),
                Outcome::Kept => is_read = Some(true),
                Outcome::Removed(_) if is_fixed => {}
                Outcome::Removed(names) => {
                    result.removed.insert(index, names);
                    *range = statement.start..statement.end;
                    return Ok(Some(Edit::Removal));
                }
                Outcome::Changed(before, text) => {
                    *range = statement.start..statement.end;
                    return Ok(Some(Edit::Op(index, before, text)));
                }
            }
        }
        result.has_unread_op |= is_read == Some(false);
        // A line that looks for `addi` also finds `arith.addi`.
        if name == unquoted(written) || (self.file.is_some() && name.ends_with(written)) {
            return Ok(None);
        }
        Ok(Some(Edit::Text(if written.starts_with(b"\"") { self.keep([b"\"", name, b"\""].concat()) } else { name })))
    }

    /// Defines an alias, and drops the `type` of `!name = type ...`.
    fn alias(&mut self, outline: &Outline<'a>, index: usize, range: &mut Range<usize>) -> Option<Edit<'a>> {
        let statement = &outline.statements[index];
        let (text, name) = (&outline.text[..statement.end], &outline.text[statement.name.clone()]);
        let first = tokens(text, statement.name.end).nth(1)?;
        let keyword = token(text, first.end).filter(|_| &text[first.range()] == b"type");
        let definition = &text[keyword.unwrap_or(first).start..];
        if !definition.starts_with(b"loc(") {
            if !self.aliases.insert(name) {
                self.forget_aliases(name);
            }
            // One that cannot be read matters only where a rule needs it, and is reported there.
            _ = self.old.lone_alias(self.keep([name, b" = ", definition].concat()));
            if self.respell(definition).is_ok_and(|new| new.is_lossy) {
                self.lossy_aliases.insert(name);
            }
        }
        *range = first.start..keyword?.start;
        Some(Edit::Text(b""))
    }

    fn term(&mut self, outline: &Outline<'a>, position: usize) -> Result<(&'a [u8], bool), Why> {
        let (site, text) = (outline.sites[position], outline.text);
        let new = if site.kind == SiteKind::Term {
            self.respell(&text[site.range()])?
        } else {
            let touches = |it: &Site| {
                it.kind == SiteKind::Term && text[it.end as usize..site.start as usize].trim_ascii().is_empty()
            };
            let subject =
                outline.sites[..position].last().filter(|it| touches(it)).map_or(&text[..0], |it| &text[it.range()]);
            let (name, region) = (
                self.named(outline, site.statement as usize)?.name,
                outline.statements[site.statement as usize].region,
            );
            self.dictionary(&text[site.range()], name, subject, (outline, region))?
        };
        Ok((new.text, new.is_lossy))
    }

    /// The warning for an op that has lost a pointee, unless it is declared and so is known not to need it.
    fn loss(&mut self, outline: &Outline<'a>, index: usize) -> Option<Fault> {
        let Named { name, today, old, .. } = self.named(outline, index).ok()?;
        let is_known = name.is_empty() || today.is_some() || !old.is_empty();
        let message = format!("`{}` is not declared, and has lost a pointee that it may need", lossy(name));
        (!is_known).then(|| *Fault::new(Loc(outline.statements[index].name.start as u32), message))
    }
}

fn write(
    outline: &Outline,
    edits: Vec<(Range<usize>, Edit)>,
    removed: &FxHashMap<usize, Vec<&[u8]>>,
) -> Option<Vec<u8>> {
    let (text, mut splice) = (outline.text, Splice::new(outline.text));
    let gone: FxHashSet<&[u8]> = (removed.keys().map(|&index| &outline.statements[index]))
        .flat_map(|statement| tokens(&text[..statement.name.start], statement.start))
        .map(|name| &text[name.range()])
        .collect();
    let renamed = |index: usize, name: &[u8]| {
        let (mut region, mut new) = (outline.statements[index].region, None);
        // Ops that nothing reaches may use each other in a ring.
        for _ in 0..removed.len() {
            let (name, number) = split_number(new.unwrap_or(name));
            let definition = gone.contains(name).then(|| outline.definition(region, name)).flatten();
            let Some(Definition::Result(index, first)) = definition else { break };
            let Some(&name) = removed.get(&index).and_then(|names| names.get(first.saturating_add(number))) else {
                break;
            };
            (region, new) = (outline.statements[index].region, Some(name));
        }
        new
    };
    for (range, edit) in edits {
        match edit {
            Edit::Text(new) => splice.replace(range, new),
            Edit::Use(index) => {
                renamed(index, &text[range.clone()]).into_iter().for_each(|new| splice.replace(range.clone(), new))
            }
            Edit::Removal => {
                let op = &text[range.clone()];
                let kept: Vec<u8> =
                    comments(op).flat_map(|it| [&op[it], &line_break(text, range.start)].concat()).collect();
                remove(text, range, &kept, &mut splice);
            }
            Edit::Op(index, before, new) => {
                let results = &text[range.start..outline.statements[index].name.start];
                let mut whole: Vec<u8> =
                    before.iter().flat_map(|line| [line, &line_break(text, range.start)[..]].concat()).collect();
                whole.extend_from_slice(results);
                whole.extend(new);
                let mut uses = Splice::new(&whole);
                for value in
                    tokens(&whole, 0).take_while(|_| !gone.is_empty()).filter(|token| token.kind == Kind::Value)
                {
                    renamed(index, &whole[value.range()]).into_iter().for_each(|new| uses.replace(value.range(), new));
                }
                splice.replace(range, uses.changed().as_deref().unwrap_or(&whole));
            }
        }
    }
    splice.changed()
}

/// Takes a text out, with its line if nothing else is on it. `kept` has the comments that were in it.
pub fn remove(text: &[u8], range: Range<usize>, kept: &[u8], splice: &mut Splice) {
    let (start, end) = (range.start - indentation(text, range.start).len(), line_end(text, range.end));
    let rest = text[range.end..end].trim_ascii_start();
    if !rest.is_empty() || (start > 0 && text[start - 1] != b'\n') {
        return splice.replace(range.start..end - rest.len(), kept);
    } else if !kept.is_empty() {
        return splice.replace(range.start..end, kept.trim_ascii_end());
    }
    let ending =
        [&b"\r\n"[..], b"\n"].into_iter().find(|ending| text[end..].starts_with(ending)).map_or(0, <[u8]>::len);
    splice.replace(start.max(splice.position())..end + ending, b"");
}

/// The file's line ending, and the indentation of what starts at a position.
fn line_break(text: &[u8], position: usize) -> Vec<u8> {
    let is_crlf = memchr::memchr(b'\n', text).is_some_and(|at| text[..at].ends_with(b"\r"));
    [if is_crlf { &b"\r\n"[..] } else { b"\n" }, indentation(text, position)].concat()
}

fn indentation(text: &[u8], position: usize) -> &[u8] {
    &text[position - text[..position].iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t')).count()..position]
}
