//! One walk over an outline, which decides what becomes of each statement.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use patternc_ir::cache::threshold;
use patternc_ir::fault::Fault;
use patternc_ir::{Loc, Str};
use patternc_text::lexer::lossy;
use rustc_hash::FxHashSet;

use super::merge::pieces;
use super::names::Named;
use super::ops::{GATHERED, NO_REGION, Outcome};
use super::outline::{Definition, Outline, Role, Statement};
use super::plans::Template;
use super::session::alias_parts;
use super::terms::Respelled;
use super::tokens::{Kind, Token, unquoted};
use super::write::line_break;
use super::{Cause, Session, Why};

/// A run of functions ends at the first that starts after this many bytes.
const RUN_BYTES: usize = 24 << 10;

#[derive(Default)]
pub struct Edits<'a> {
    /// In source order.
    pub list: Vec<(Range<usize>, Edit<'a>)>,
    /// What stands for the results of each op that was removed.
    pub removed: BTreeMap<usize, Vec<&'a [u8]>>,
    /// The functions that are left for later, and the region that they are in.
    pub runs: Vec<(Range<usize>, usize)>,
    pub reports: Reports,
    /// An op that has an old form was in none that could be read.
    pub has_unread_op: bool,
    /// Of a FileCheck line: its op is in no later release, has another name, or has become one that also stands for
    /// others, or its text could as well be the start of today's form.
    pub has_gone_op: bool,
    pub has_renamed_op: bool,
    pub has_merged_op: bool,
    pub may_be_current: bool,
    /// The ops that must stay, for their results' uses cannot all be found.
    fixed: FxHashSet<Definition>,
    /// The statements that start before this are inside a removed op.
    removed_until: usize,
}

/// What concerns the whole file.
#[derive(Default)]
pub struct Reports {
    pub aliases: Vec<NewAlias>,
    pub errors: Vec<(Cause, Fault)>,
    pub warnings: Vec<Fault>,
    /// Once all the code is done: the errors that only want a release.
    pub doubts: Vec<Fault>,
    /// Whether a rule has removed an op that had a result.
    pub has_lost_values: bool,
    /// As they are written: the ops and types that have changed, and those that nobody has declared.
    pub changed: Names,
    pub undeclared: Names,
    /// The ops that are to be joined into one for each block.
    pub gathered: Names,
}

pub type Names = BTreeSet<Vec<u8>>;

impl Reports {
    pub fn add(&mut self, other: Self) {
        self.aliases.extend(other.aliases);
        self.errors.extend(other.errors);
        self.warnings.extend(other.warnings);
        self.has_lost_values |= other.has_lost_values;
        self.changed.extend(other.changed);
        self.undeclared.extend(other.undeclared);
        self.gathered.extend(other.gathered);
    }
}

/// Each `usize` is the index of the statement that the edit is in.
pub enum Edit<'a> {
    Text(&'a [u8]),
    /// A use of a value, which may be gone.
    Use(usize),
    /// Text with such uses in it.
    Op(usize, &'a [u8]),
    /// An op with a shape, from its name on.
    Line(usize, Option<&'a Template>),
    Removal,
    /// The text is left out, for another to be put there.
    Mark(Mark),
}

#[derive(Clone, Copy)]
pub enum Mark {
    /// The next of [`Edits::runs`].
    Run,
    /// The start of the first statement in this part of the file.
    Part(usize),
}

/// A line, `#name = ...`, that a rule wants at the top of a part of the file, and the place of the op that uses it.
pub struct NewAlias {
    pub line: Vec<u8>,
    pub part: usize,
    pub at: Loc,
}

impl<'a> Edits<'a> {
    pub fn remove(&mut self, index: usize, statement: &Statement, results: Vec<&'a [u8]>) {
        self.reports.has_lost_values |= !results.is_empty();
        self.removed.insert(index, results);
        self.removed_until = statement.end;
        self.list.push((statement.start..statement.end, Edit::Removal));
    }

    fn is_fixed(&self, index: usize) -> bool {
        self.fixed.contains(&Definition::Result(index, 0))
    }

    /// Adds a function to the last run, if it follows that and there is room.
    fn defer(&mut self, outline: &Outline, index: usize) {
        let (function, before) = (&outline.statements[index], &outline.statements[index.saturating_sub(1)]);
        match self.runs.last_mut() {
            Some((run, region))
                if run.end == before.end && *region == function.region && run.len() < threshold(RUN_BYTES) =>
            {
                run.end = function.end;
            }
            _ => self.runs.push((function.start..function.end, function.region)),
        }
    }
}

impl<'a> Session<'a> {
    pub(super) fn decide(&mut self, outline: &Outline<'a>) -> Edits<'a> {
        let mut edits = Edits { fixed: outline.ambiguous().collect(), ..Edits::default() };
        edits.list.reserve(outline.statements.len());
        let (added_outside, mut part) = (self.added_values, None);
        for (index, statement) in outline.statements.iter().enumerate() {
            if statement.region == 0 && outline.outer.is_some() {
                // Each function numbers its new values anew, so that it does not matter which thread has it.
                self.added_values = added_outside;
            }
            if outline.outer.is_none()
                && outline.regions[statement.region].owner.is_none()
                && part != Some(statement.region)
            {
                part = Some(statement.region);
                edits.list.push((statement.start..statement.start, Edit::Mark(Mark::Part(statement.region))));
            }
            match statement.shape {
                _ if statement.start < edits.removed_until => {}
                _ if statement.role == Role::Function => edits.defer(outline, index),
                Some(shape) if !edits.is_fixed(index) => self.planned(outline, index, shape, &mut edits),
                _ => self.statement(outline, index, &mut edits),
            }
        }
        edits.list.extend(edits.runs.iter().map(|run| (run.0.clone(), Edit::Mark(Mark::Run))));
        // What follows an op's region has come before what is in it.
        edits.list.sort_by_key(|edit| edit.0.start);
        edits.reports.changed.extend(self.changed.drain().map(<[u8]>::to_vec));
        edits.reports.undeclared.extend(self.undeclared.drain().map(<[u8]>::to_vec));
        edits
    }

    /// Migrates a statement, but for what is in its regions.
    pub(super) fn statement(&mut self, outline: &Outline<'a>, index: usize, edits: &mut Edits<'a>) {
        let statement = &outline.statements[index];
        let is_whole = match statement.role {
            Role::Op => self.op(outline, index, edits),
            Role::Alias => {
                self.define_alias(outline.text, statement);
                let keyword = alias_parts(outline.text, statement).map(|(first, next)| first.start..next.start);
                edits.list.extend(keyword.map(|keyword| (keyword, Edit::Text(b""))));
                Ok(false)
            }
            _ => Ok(false),
        };
        match is_whole {
            Ok(true) => {}
            Ok(false) => self.parts(outline, index, edits),
            Err(why) => edits.reports.errors.push(why.at(statement.name.start)),
        }
        let at = Loc(statement.name.start as u32);
        edits.reports.aliases.extend(self.definitions.drain(..).map(|(part, line)| NewAlias {
            line: line.to_vec(),
            part,
            at,
        }));
    }

    /// Says whether a rule has rewritten the whole op. Otherwise it is only given today's name.
    fn op(&mut self, outline: &Outline<'a>, index: usize, edits: &mut Edits<'a>) -> Result<bool, Why> {
        let (text, statement) = (outline.text, &outline.statements[index]);
        let (written, named) = (&text[statement.name.clone()], self.named(outline, index)?);
        let Named { name, today, old, warning, .. } = named;
        if !self.is_really_op(outline, index, named) {
            return Ok(false);
        }
        if self.is_in_check_line() && name.contains(&b'.') {
            self.earlier.last_op = name;
            edits.has_renamed_op |= !name.ends_with(unquoted(written));
            edits.has_gone_op |= !warning.is_empty();
            edits.has_merged_op |= name != unquoted(written) && self.rules.old_ops.contains_key(unquoted(written));
            edits.may_be_current |= self.may_be_current(outline, index, named);
        }
        if !warning.is_empty() {
            edits
                .reports
                .warnings
                .push(*Fault::new(Loc(statement.name.start as u32), String::from_utf8_lossy(warning)));
        }
        let (rules, mut is_read) = (self.rules, None);
        for &kind in old.iter().chain(&today).filter(|kind| rules.roots.contains(kind)) {
            let outcome = self.migrate_op(outline, index, kind);
            self.add_arguments(outline, index, edits);
            let outcome = match outcome {
                Ok(outcome) => outcome,
                Err(why) if why.cause != Cause::Refused => {
                    let message = format!("`{}` is left as it is: {why}", lossy(unquoted(written)));
                    edits.reports.errors.push(Why { message, ..why }.at(statement.name.start));
                    self.undeclared.extend((today.is_none() || name != unquoted(written)).then_some(unquoted(written)));
                    return Ok(false);
                }
                Err(why) => return Err(format!("`{}` cannot be migrated: {why}", lossy(unquoted(written))).into()),
            };
            if !matches!(outcome, Outcome::Unread) && self.declares(kind, GATHERED) {
                edits.reports.gathered.insert(name.to_vec());
            }
            self.changed
                .extend(matches!(outcome, Outcome::Removed(_) | Outcome::Changed(..)).then_some(unquoted(written)));
            match outcome {
                Outcome::Unread => _ = is_read.get_or_insert(false),
                Outcome::Kept => is_read = Some(true),
                Outcome::Removed(_) if edits.is_fixed(index) => {}
                Outcome::Removed(results) => {
                    edits.remove(index, statement, results);
                    return Ok(true);
                }
                Outcome::Changed(before, new) => {
                    for line in before {
                        let line = self.keep([line, line_break(text, statement.start)].concat());
                        edits.list.push((statement.start..statement.start, Edit::Op(index, line)));
                    }
                    // The regions stay, and each stretch of the new text takes the place of one between them.
                    let (new, mut start, mut new_start) = (self.keep(new), statement.name.start, 0);
                    let stand_ins = pieces(new).filter(|piece| new[piece.range()] == *NO_REGION);
                    for (region, stand_in) in outline.regions_of(index).zip(stand_ins) {
                        edits.list.push((start..region.start, Edit::Op(index, &new[new_start..stand_in.start])));
                        (start, new_start) = (region.end, stand_in.end);
                    }
                    edits.list.push((start..statement.end, Edit::Op(index, &new[new_start..])));
                    return Ok(true);
                }
            }
        }
        edits.has_unread_op |= is_read == Some(false);
        self.changed.extend((name != unquoted(written)).then_some(unquoted(written)));
        self.undeclared.extend((today.is_none() && name.contains(&b'.')).then_some(unquoted(written)));
        // A line that looks for `addi` also finds `arith.addi`.
        if name != unquoted(written) && !(self.is_in_check_line() && name.ends_with(written)) {
            let new = if written.starts_with(b"\"") { self.keep([b"\"", name, b"\""].concat()) } else { name };
            edits.list.push((statement.name.clone(), Edit::Text(new)));
        }
        Ok(false)
    }

    /// Writes the arguments that a rule has added into the label of the op's first region, or makes that label.
    fn add_arguments(&mut self, outline: &Outline<'a>, index: usize, edits: &mut Edits<'a>) {
        let list = std::mem::take(&mut self.new_arguments).join(&b", "[..]);
        let Some(region) = outline.regions_of(index).next().filter(|_| !list.is_empty()) else { return };
        let (at, text) = match outline.entry_arguments(index) {
            Some(old) if old.is_empty() => (old.end, list),
            Some(old) => (old.end, [b", ", &list[..]].concat()),
            None => {
                let new_line = line_break(outline.text, outline.statements[index].start);
                (region.start + 1, [&new_line[..], b"^entry(", &list[..], b"):"].concat())
            }
        };
        edits.list.push((at..at, Edit::Text(self.keep(text))));
    }

    /// Migrates a statement's types, attributes and dictionaries where they stand.
    fn parts(&mut self, outline: &Outline<'a>, index: usize, edits: &mut Edits<'a>) {
        let (text, statement) = (outline.text, &outline.statements[index]);
        let (mut previous, mut has_warned) = (None::<Token>, false);
        let words = self.named(outline, index).map_or(&[][..], |op| op.words);
        for next in outline.tokens_of(statement) {
            let (written, mut range) = (&text[next.range()], next.range());
            let subject = previous.replace(next).filter(|it| it.kind == Kind::Term);
            let new = match next.kind {
                Kind::Value if statement.role != Role::Label => {
                    edits.list.push((range, Edit::Use(index)));
                    continue;
                }
                Kind::Term => self.respell(written),
                Kind::Punctuation(b'{') => {
                    let subject = subject.map_or(&text[..0], |it| &text[it.range()]);
                    self.dictionary(next.range(), subject, (outline, index))
                }
                Kind::Word | Kind::String => {
                    let spelled = |word| self.context.text(Str::from_word(word));
                    let Some(pair) = words.chunks_exact(2).find(|pair| spelled(pair[0]) == written) else { continue };
                    Ok(Respelled { text: spelled(pair[1]), is_lossy: false })
                }
                _ => continue,
            };
            let new = match new {
                Ok(new) => new,
                Err(why) => return edits.reports.errors.push(why.at(next.start)),
            };
            if new.is_lossy && !std::mem::replace(&mut has_warned, true) {
                edits.reports.warnings.extend(self.loss(outline, index));
            }
            // A dictionary that goes takes the blank before it along.
            range.start -= usize::from(new.text.is_empty() && text[..range.start].ends_with(b" "));
            if new.text != written {
                edits.list.push((range, Edit::Text(new.text)));
            }
        }
    }

    /// The warning for an op that has lost a pointee, unless it is declared and so is known not to need it.
    fn loss(&mut self, outline: &Outline<'a>, index: usize) -> Option<Fault> {
        let Named { name, today, old, .. } = self.named(outline, index).ok()?;
        (!name.is_empty() && today.is_none() && old.is_empty() && !self.is_in_check_line()).then(|| {
            let message = format!("`{}` is not declared, and has lost a pointee that it may need", lossy(name));
            *Fault::new(Loc(outline.statements[index].name.start as u32), message)
        })
    }
}
