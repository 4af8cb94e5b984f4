//! Remembers what became of an op, for the others of its shape.

use patternc_ir::cache::Switch;
use patternc_schema::Traits;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Session;
use super::edits::{Edit, Edits};
use super::ops::split_number;
use super::outline::{Definition, Outline, Role, Statement};
use super::shapes::ShapeId;
use super::tokens::{Kind, Splice, tokens};

#[derive(Default)]
pub struct Plans<'a> {
    by_shape: Vec<Known<'a>>,
    /// The shapes of which something is known.
    learned: Vec<usize>,
    by_surroundings: FxHashMap<Surroundings<'a>, Plan<'a>>,
}

/// The new text of an op, without its names.
pub struct Template {
    text: Vec<u8>,
    /// Where each name goes, and which of the old line's it is.
    holes: Vec<(usize, usize)>,
}

#[derive(Clone, Copy, Default)]
enum Known<'a> {
    #[default]
    Nothing,
    Always(Plan<'a>),
    /// The plan depends on where the op is, and perhaps on the constants that it uses.
    Depends {
        on_constants: bool,
    },
}

#[derive(Clone, Copy)]
enum Plan<'a> {
    /// `None` leaves the text as it is.
    Line(Option<&'a Template>),
    /// The op goes, and the name at this position stands for its result.
    Removal(usize),
}

/// All that a rule can see beside an op's own text.
#[derive(PartialEq, Eq, Hash)]
struct Surroundings<'a> {
    shape: ShapeId,
    /// What the op is called today, unless it is written with its dialect.
    name: Option<&'a [u8]>,
    /// The region of the file's outline in which its symbols are looked up.
    table: Option<usize>,
    constants: SmallVec<[Option<ShapeId>; 4]>,
}

impl Plans<'_> {
    /// Takes time for what was learned, and not for every shape: a file may forget once for each line.
    pub fn forget(&mut self) {
        self.learned.drain(..).for_each(|shape| self.by_shape[shape] = Known::Nothing);
        self.by_surroundings = FxHashMap::default();
    }
}

impl Template {
    #[inline]
    pub fn fill<'n>(&self, out: &mut Vec<u8>, name: impl Fn(usize) -> &'n [u8]) {
        let mut copied = 0;
        for &(at, position) in &self.holes {
            out.extend_from_slice(&self.text[std::mem::replace(&mut copied, at)..at]);
            out.extend_from_slice(name(position));
        }
        out.extend_from_slice(&self.text[copied..]);
    }

    fn new(line: &[u8], position: impl Fn(&[u8]) -> Option<usize>) -> Option<Self> {
        let (mut text, mut holes, mut copied) = (Vec::new(), Vec::new(), 0);
        for name in tokens(line, 0).filter(|token| matches!(token.kind, Kind::Value | Kind::Block)) {
            text.extend_from_slice(&line[std::mem::replace(&mut copied, name.end)..name.start]);
            holes.push((text.len(), position(&line[name.range()])?));
        }
        text.extend_from_slice(&line[copied..]);
        Some(Self { text, holes })
    }
}

impl<'a> Session<'a> {
    /// [`Session::statement`], unless one that is the same in all that a rule can see has been migrated.
    #[inline]
    pub(super) fn planned(&mut self, outline: &Outline<'a>, index: usize, shape: ShapeId, edits: &mut Edits<'a>) {
        let statement = &outline.statements[index];
        let plan = match self.plans.by_shape.get(shape as usize) {
            Some(&Known::Always(plan)) => Some(plan),
            Some(&Known::Depends { on_constants }) => {
                let surroundings = self.surroundings(outline, index, on_constants);
                surroundings.and_then(|key| self.plans.by_surroundings.get(&key).copied())
            }
            _ => None,
        };
        match plan {
            Some(Plan::Line(template)) => {
                edits.list.push((statement.name.start..statement.end, Edit::Line(index, template)));
            }
            Some(Plan::Removal(position)) => {
                edits.remove(index, statement, vec![outline.name(&outline.names_of(statement)[position])]);
            }
            None if !Switch::MigrateLines.is_on() => self.statement(outline, index, edits),
            None => self.learn(outline, index, shape as usize, edits),
        }
    }

    #[inline(never)]
    fn learn(&mut self, outline: &Outline<'a>, index: usize, shape: usize, edits: &mut Edits<'a>) {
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
        self.plans.learned.push(shape);
        let known = &mut self.plans.by_shape;
        known.resize(known.len().max(shape + 1), Known::Nothing);
        let on_constants = has_traced || matches!(known[shape], Known::Depends { on_constants: true });
        if !on_constants && !names_symbols(outline, statement) && has_full_name(outline, statement) {
            return known[shape] = Known::Always(plan);
        }
        known[shape] = Known::Depends { on_constants };
        if let Some(surroundings) = self.surroundings(outline, index, on_constants) {
            self.plans.by_surroundings.insert(surroundings, plan);
        }
    }

    /// What the edits from `first` on do to a statement, if that can be said without its names.
    fn plan(&self, outline: &Outline<'a>, index: usize, edits: &Edits<'a>, first: usize) -> Option<Plan<'a>> {
        let statement = &outline.statements[index];
        let names = outline.names_of(statement).iter().enumerate().rev();
        let positions: FxHashMap<&[u8], usize> = names.map(|(position, it)| (outline.name(it), position)).collect();
        let position = |name: &[u8]| positions.get(name).copied();
        let mut splice = Splice::starting_at(&outline.text[..statement.end], statement.name.start);
        for (range, edit) in &edits.list[first..] {
            match *edit {
                Edit::Use(_) => {}
                Edit::Text(new) | Edit::Op(_, new) if range.start >= statement.name.start => {
                    splice.replace(range.clone(), new)
                }
                Edit::Removal => match edits.removed.get(&index)?[..] {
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

    fn surroundings(&mut self, outline: &Outline<'a>, index: usize, with_constants: bool) -> Option<Surroundings<'a>> {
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
                Some(Definition::Result(index, _)) if outline.statements[index].traits.has(Traits::CONSTANT) => {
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

fn names_symbols(outline: &Outline, statement: &Statement) -> bool {
    memchr::memchr(b'@', &outline.text[statement.name.end..statement.end]).is_some()
}

/// An op's name without its dialect may mean another op in another place.
fn has_full_name(outline: &Outline, statement: &Statement) -> bool {
    statement.role == Role::Label || outline.text[statement.name.clone()].contains(&b'.')
}
