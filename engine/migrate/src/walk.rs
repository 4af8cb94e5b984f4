//! One walk over an outline, which decides what becomes of each statement. Like lines share a plan.

use patternc_ir::cache::Switch;
use patternc_schema::Traits;
use smallvec::SmallVec;

use crate::edits::{Slot, TextEdit, TextEdits};
use crate::ids::{RegionId, ShapeId, StatementId};
use crate::outline::{Definer, Statement, StatementKind, TextOutline};
use crate::plans::{Known, Plan, Surroundings, Template};
use crate::session::Session;
use crate::tokens::{Splice, split_number};

impl<'a> Session<'a> {
    pub fn decide(&mut self, outline: &TextOutline<'a>) -> TextEdits<'a> {
        let mut edits = TextEdits { fixed: outline.ambiguous().collect(), ..TextEdits::default() };
        edits.list.reserve(outline.statements.len() * 3 / 2);
        let (added_outside, mut part) = (self.added_values, None);
        for (index, statement) in outline.numbered() {
            if statement.region == RegionId::TOP && outline.outer.is_some() {
                // Each function numbers its new values anew, so that it does not matter which thread has it.
                self.added_values = added_outside;
            }
            if outline.outer.is_none()
                && outline.regions[statement.region].owner.is_none()
                && part != Some(statement.region)
            {
                part = Some(statement.region);
                edits.list.push((statement.start..statement.start, TextEdit::Mark(Slot::Part(statement.region))));
            }
            match statement.shape {
                _ if statement.start < edits.removed_until => {}
                _ if statement.role == StatementKind::Function => edits.defer(outline, index),
                Some(shape) if !edits.is_fixed(index) => self.planned(outline, index, shape, &mut edits),
                _ => self.statement(outline, index, &mut edits),
            }
        }
        edits.list.extend(edits.runs.iter().map(|run| (run.0.clone(), TextEdit::Mark(Slot::Run))));
        // What follows an op's region has come before what is in it.
        edits.list.sort_by_key(|edit| edit.0.start);
        edits.reports.changed.extend(self.changed.drain().map(<[u8]>::to_vec));
        edits.reports.undeclared.extend(self.undeclared.drain().map(<[u8]>::to_vec));
        edits
    }

    /// [`Session::statement`], unless one that is the same in all that a rule can see has been migrated.
    #[inline]
    pub fn planned(
        &mut self,
        outline: &TextOutline<'a>,
        index: StatementId,
        shape: ShapeId,
        edits: &mut TextEdits<'a>,
    ) {
        let statement = &outline.statements[index];
        let plan = match self.plans.known(shape) {
            Known::Always(plan) => Some(plan),
            Known::Depends { on_constants } => {
                let surroundings = self.surroundings(outline, index, on_constants);
                surroundings.and_then(|key| self.plans.by_surroundings.get(&key).copied())
            }
            Known::Nothing => None,
        };
        match plan {
            Some(Plan::Line(template)) => {
                edits.list.push((statement.name.start..statement.end, TextEdit::Line(index, template)));
            }
            Some(Plan::Removal(position)) => {
                edits.remove(index, statement, vec![outline.name(&outline.names_of(statement)[position])]);
            }
            None if !Switch::MigrateLines.is_on() => self.statement(outline, index, edits),
            None => self.learn(outline, index, shape, edits),
        }
    }

    #[inline(never)]
    fn learn(&mut self, outline: &TextOutline<'a>, index: StatementId, shape: ShapeId, edits: &mut TextEdits<'a>) {
        let statement = &outline.statements[index];
        let (first, reports) = (edits.list.len(), edits.reports.errors.len() + edits.reports.warnings.len());
        self.has_looked_around = false;
        self.machine.ir.reads.definitions.set(false);
        self.statement(outline, index, edits);
        let has_traced = self.machine.ir.reads.definitions.get();
        if self.has_looked_around || edits.reports.errors.len() + edits.reports.warnings.len() > reports {
            return;
        }
        let Some(plan) = self.plan(outline, index, edits, first) else { return };
        let on_constants = has_traced || matches!(self.plans.known(shape), Known::Depends { on_constants: true });
        if !on_constants && !names_symbols(outline, statement) && has_full_name(outline, statement) {
            return self.plans.learn(shape, Known::Always(plan));
        }
        self.plans.learn(shape, Known::Depends { on_constants });
        if let Some(surroundings) = self.surroundings(outline, index, on_constants) {
            self.plans.by_surroundings.insert(surroundings, plan);
        }
    }

    /// What the edits from `first` on do to a statement, if that can be said without its names.
    fn plan(
        &self,
        outline: &TextOutline<'a>,
        index: StatementId,
        edits: &TextEdits<'a>,
        first: usize,
    ) -> Option<Plan<'a>> {
        let statement = &outline.statements[index];
        let position = |name: &[u8]| outline.names_of(statement).iter().position(|it| outline.name(it) == name);
        let mut splice = Splice::starting_at(&outline.text[..statement.end], statement.name.start);
        for (range, edit) in &edits.list[first..] {
            match *edit {
                TextEdit::Use(_) => {}
                TextEdit::Text(new) | TextEdit::Op(_, new) if range.start >= statement.name.start => {
                    splice.replace(range.clone(), new)
                }
                TextEdit::Removal => match edits.removed.get(&index)?[..] {
                    [name] => return position(name).map(Plan::Removal),
                    _ => return None,
                },
                _ => return None,
            }
        }
        let Some(line) = splice.changed() else { return Some(Plan::Line(None)) };
        let templates = &self.store.templates;
        Some(Plan::Line(Some(&templates[templates.push(Template::new(&line, position)?)])))
    }

    fn surroundings(
        &mut self,
        outline: &TextOutline<'a>,
        index: StatementId,
        with_constants: bool,
    ) -> Option<Surroundings<'a>> {
        let statement = &outline.statements[index];
        let table = match outline.outer {
            _ if !names_symbols(outline, statement) => None,
            None => Some(statement.region),
            Some((_, region)) if outline.symbols.is_empty() => Some(region),
            Some(_) => return None,
        };
        let mut constants = SmallVec::new();
        for name in outline.names_of(statement).iter().filter(|_| with_constants) {
            constants.push(match outline.definition(statement.region, split_number(outline.name(name)).0) {
                Some(Definer::Result(index, _)) if outline.statements[index].traits.has(Traits::CONSTANT) => {
                    Some(outline.statements[index].shape?)
                }
                _ => None,
            });
        }
        let name = match has_full_name(outline, statement) {
            true => None,
            false => Some(self.named(outline, index).ok().filter(|&it| self.is_really_op(outline, index, it))?.name),
        };
        Some(Surroundings { shape: statement.shape?, name, table, constants })
    }
}

fn names_symbols(outline: &TextOutline, statement: &Statement) -> bool {
    memchr::memchr(b'@', &outline.text[statement.name.end..statement.end]).is_some()
}

/// An op's name without its dialect may mean another op in another place.
fn has_full_name(outline: &TextOutline, statement: &Statement) -> bool {
    statement.role == StatementKind::Label || outline.text[statement.name.clone()].contains(&b'.')
}
