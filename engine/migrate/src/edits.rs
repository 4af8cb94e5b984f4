//! What is to become of a text, and what is to be said about it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use patternc_ir::Loc;
use patternc_ir::cache::threshold;
use patternc_ir::fault::Fault;
use rustc_hash::FxHashSet;

use crate::ids::{RegionId, StatementId};
use crate::outline::{Definer, Statement, TextOutline};
use crate::plans::Template;
use crate::why::Cause;

/// A run of functions ends at the first that starts after this many bytes.
const RUN_BYTES: usize = 24 << 10;

#[derive(Default)]
pub struct TextEdits<'a> {
    /// In source order.
    pub list: Vec<(Range<usize>, TextEdit<'a>)>,
    /// What stands for the results of each op that was removed.
    pub removed: BTreeMap<StatementId, Vec<&'a [u8]>>,
    /// The functions that are left for later, and the region that they are in.
    pub runs: Vec<(Range<usize>, RegionId)>,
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
    pub fixed: FxHashSet<Definer>,
    /// The statements that start before this are inside a removed op.
    pub removed_until: usize,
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
    pub changed: NameSet,
    pub undeclared: NameSet,
    /// The ops that are to be joined into one for each block.
    pub gathered: NameSet,
}

pub type NameSet = BTreeSet<Vec<u8>>;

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

pub enum TextEdit<'a> {
    Text(&'a [u8]),
    /// A use of a value, which may be gone.
    Use(StatementId),
    /// Text with such uses in it.
    Op(StatementId, &'a [u8]),
    /// An op with a shape, from its name on.
    Line(StatementId, Option<&'a Template>),
    Removal,
    /// The text is left out, for another to be put there.
    Mark(Slot),
}

#[derive(Clone, Copy)]
pub enum Slot {
    /// The next of [`TextEdits::runs`].
    Run,
    /// The start of the first statement in this part of the file.
    Part(RegionId),
}

/// A line, `#name = ...`, that a rule wants at the top of a part of the file, and the place of the op that uses it.
pub struct NewAlias {
    pub line: Vec<u8>,
    pub part: RegionId,
    pub at: Loc,
}

impl<'a> TextEdits<'a> {
    pub fn remove(&mut self, index: StatementId, statement: &Statement, results: Vec<&'a [u8]>) {
        self.reports.has_lost_values |= !results.is_empty();
        self.removed.insert(index, results);
        self.removed_until = statement.end;
        self.list.push((statement.start..statement.end, TextEdit::Removal));
    }

    pub fn is_fixed(&self, index: StatementId) -> bool {
        self.fixed.contains(&Definer::Result(index, 0))
    }

    /// Adds a function to the last run, if it follows that and there is room.
    pub fn defer(&mut self, outline: &TextOutline, index: StatementId) {
        let (function, before) = (&outline.statements[index], &outline.statements[index.before().unwrap_or(index)]);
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
