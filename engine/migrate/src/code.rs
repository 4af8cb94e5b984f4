//! The code of a file or of a part: what is outside its functions on this thread, and then runs of functions on all.
//!
//! A run depends on the file's aliases and symbols alone, so the result is the same whichever thread takes it.

use std::convert::Infallible;
use std::ops::Range;

use patternc_ir::fault::Fault;
use patternc_ir::in_order::{Queue, in_order};
use rustc_hash::FxHashMap;

use crate::edits::{NewAlias, Reports, Slot};
use crate::ids::RegionId;
use crate::migration::Migration;
use crate::outline::{StatementKind, TextOutline};
use crate::scanner::Extent;
use crate::session::{Session, Store};
use crate::tokens::{Splice, alias_name};
use crate::why::{Cause, cannot_define};
use crate::write::{line_break, write};

/// The new text. Each run is added as soon as those before it are, so that its memory serves the next.
#[derive(Default)]
struct NewText {
    text: Vec<u8>,
    reports: Reports,
    /// Where each part of the file starts in `text`.
    parts: FxHashMap<RegionId, usize>,
    /// The new text outside the runs, and how much of it has been added.
    frame: Vec<u8>,
    copied: usize,
    /// The places in `frame` that have not been passed, from the last.
    marks: Vec<(Slot, usize)>,
}

pub struct MigratedCode {
    /// `None` if it needs nothing.
    pub text: Option<Vec<u8>>,
    pub reports: Reports,
}

pub fn migrate(rules: &Migration, source: &[u8]) -> Result<MigratedCode, Vec<Fault>> {
    let store = Store::new(rules);
    let mut session = Session::new(rules, source, &store);
    let outline = session.outline(source, 0, Extent::Top, None).map_err(|fault| vec![*fault])?;
    let edits = session.decide(&outline);

    let mut marks = Vec::new();
    let frame =
        write(&outline, &edits, |mark, position| marks.push((mark, position))).unwrap_or_else(|| source.to_vec());
    marks.reverse();
    let text = Vec::with_capacity(source.len());
    let mut output = NewText { text, reports: edits.reports, frame, marks, ..NewText::default() };
    output.reach_next_run();
    migrate_runs(rules, &outline, &edits.runs, session.added_values, &mut output);
    output.add_aliases();

    let NewText { text, mut reports, .. } = output;
    let mut refusals = Vec::new();
    reports.errors.sort_by_key(|error| error.1.at);
    for (cause, fault) in std::mem::take(&mut reports.errors) {
        match cause {
            Cause::Refused => refusals.push(fault),
            Cause::Left => reports.warnings.push(fault),
            Cause::NeedsRelease => reports.doubts.push(fault),
        }
    }
    if refusals.is_empty() {
        Ok(MigratedCode { text: (text != source).then_some(text), reports })
    } else {
        Err(refusals)
    }
}

/// Each thread keeps one session for all the runs that it takes. `added_values` have been named outside them.
fn migrate_runs(
    rules: &Migration,
    file: &TextOutline,
    runs: &[(Range<usize>, RegionId)],
    added_values: usize,
    output: &mut NewText,
) {
    let work = |queue: &Queue<(Vec<u8>, Reports), Infallible>| {
        let store = Store::new(rules);
        let mut session = Session::new(rules, file.text, &store);
        queue.serve(|index| {
            let (range, region) = &runs[index];
            session.reach(file, range.start);
            session.added_values = added_values;
            match session.outline(&file.text[..range.end], range.start, Extent::Whole, Some((file, *region))) {
                Ok(outline) => {
                    let edits = session.decide(&outline);
                    let text = write(&outline, &edits, |_, _| {}).unwrap_or_else(|| file.text[range.clone()].to_vec());
                    (text, edits.reports)
                }
                Err(fault) => (Vec::new(), Reports { errors: vec![(Cause::Refused, *fault)], ..Reports::default() }),
            }
        });
    };
    // A session cannot go back past an alias, so with one among the runs they are all taken in order.
    let among = runs.first().zip(runs.last()).map_or(0..0, |(first, last)| first.0.start..last.0.start);
    let is_free = !file.statements.iter().any(|it| it.role == StatementKind::Alias && among.contains(&it.start));
    let sizes = runs.iter().map(|run| if is_free { run.0.len() } else { 1 });
    let Ok(()) = in_order(sizes, work, |_, (text, reports)| {
        output.add_run(&text, reports);
        Ok(())
    });
}

impl NewText {
    fn add_run(&mut self, text: &[u8], reports: Reports) {
        self.text.extend_from_slice(text);
        self.reports.add(reports);
        self.reach_next_run();
    }

    /// Adds the frame as far as the next run, or to its end.
    fn reach_next_run(&mut self) {
        loop {
            let (mark, position) = self.marks.pop().unwrap_or((Slot::Run, self.frame.len()));
            self.text.extend_from_slice(&self.frame[std::mem::replace(&mut self.copied, position)..position]);
            let Slot::Part(part) = mark else { return };
            self.parts.insert(part, self.text.len());
        }
    }

    /// Puts the aliases that rules ask for at the start of their parts, in the order of their first uses.
    fn add_aliases(&mut self) {
        let Reports { aliases, errors, .. } = &mut self.reports;
        aliases.sort_by_key(|alias| alias.at);
        let (mut defined, mut splice) = (FxHashMap::default(), Splice::new(&self.text));
        for NewAlias { line, part, at } in aliases.iter() {
            match defined.insert((part, alias_name(line)), line) {
                None => {
                    let start = self.parts[part];
                    splice.replace(start..start, &[line, &line_break(&self.text, start)[..]].concat());
                }
                Some(earlier) if earlier == line => {}
                Some(_) => errors.push(cannot_define(alias_name(line)).at(at.0 as usize)),
            }
        }
        if let Some(text) = splice.changed() {
            self.text = text;
        }
    }
}
