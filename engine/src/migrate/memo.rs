//! Most ops of a large file differ from an earlier one only in their values' names, and so does what becomes of them.

use patternc_dsl::schema::Traits;
use smallvec::SmallVec;

use super::ops::{Outcome, paths};
use super::outline::{Definition, Outline};
use super::tokens::{Kind, Splice, tokens};
use super::{Session, Why};
use crate::ir::OpKind;

pub type Names<'a> = SmallVec<[&'a [u8]; 4]>;

/// Telling more names apart than this would take longer than the rules do.
const MAX_NAMES: usize = 32;

impl<'a> Session<'a> {
    /// [`Session::migrate_op`], unless an op that is the same in all that a rule can see has been migrated.
    pub(super) fn remembered(&mut self, outline: &Outline<'a>, index: usize, kind: OpKind) -> Result<Outcome<'a>, Why> {
        let text = self.own_text(outline, index)?;
        let Some((key, names)) = self.key(outline, index, text) else {
            return self.migrate_op(outline, index, text, kind);
        };
        let key = (kind, key);
        if let Some((earlier, outcome)) = self.outcomes.get(&key) {
            return Ok(renamed(outcome, |name| Some(names[earlier.iter().position(|it| *it == name)?])));
        }
        self.has_asked_for_type = false;
        let outcome = self.migrate_op(outline, index, text, kind)?;
        if !self.has_asked_for_type && !matches!(&outcome, Outcome::Changed(before, _) if !before.is_empty()) {
            self.outcomes.insert(key, (names, outcome.clone()));
        }
        Ok(outcome)
    }

    /// The op's text with its values numbered, and with the constants and symbols that it names. Also those values.
    fn key(&mut self, outline: &Outline<'a>, index: usize, text: &'a [u8]) -> Option<(Vec<u8>, Names<'a>)> {
        let statement = &outline.statements[index];
        if self.file.is_some() || statement.inner.is_some() {
            return None;
        }
        let (mut key, mut names, mut copied) = (Vec::with_capacity(2 * text.len()), Names::new(), 0);
        let last = memchr::memrchr(b'%', text).unwrap_or(0);
        for value in tokens(text, 0).take_while(|it| it.start <= last).filter(|it| it.kind == Kind::Value) {
            let name = &text[value.range()];
            let number = names.iter().position(|it| *it == name).unwrap_or(names.len());
            key.extend_from_slice(&text[std::mem::replace(&mut copied, value.end)..value.start]);
            key.extend([b'%', number as u8]);
            if number == MAX_NAMES {
                return None;
            } else if number == names.len() {
                names.push(name);
                let constant = self.constant_text(outline, statement.region, name);
                key.extend(constant.len().to_le_bytes());
                key.extend_from_slice(constant);
            }
        }
        key.extend_from_slice(&text[copied..]);
        for path in paths(text) {
            key.extend(self.find_symbol(outline, statement.region, &path).unwrap_or(usize::MAX).to_le_bytes());
        }
        Some((key, names))
    }

    /// The op that defines a value, if it is a constant.
    fn constant_text(&mut self, outline: &Outline<'a>, region: usize, name: &[u8]) -> &'a [u8] {
        let Some(Definition::Result(index, _)) = outline.definition(region, name) else { return b"" };
        let (statement, kind) = (&outline.statements[index], self.named(outline, index).ok().and_then(|it| it.today));
        let is_constant = kind.is_some_and(|kind| self.context.traits(kind).has(Traits::CONSTANT));
        if is_constant { &outline.text[statement.name.start..statement.end] } else { b"" }
    }
}

fn renamed<'a>(outcome: &Outcome<'a>, new_name: impl Fn(&[u8]) -> Option<&'a [u8]>) -> Outcome<'a> {
    match outcome {
        Outcome::Unread | Outcome::Kept => outcome.clone(),
        Outcome::Removed(names) => Outcome::Removed(names.iter().map(|&name| new_name(name).unwrap_or(name)).collect()),
        Outcome::Changed(_, text) => {
            let (mut splice, last) = (Splice::new(text), memchr::memrchr(b'%', text).unwrap_or(0));
            for value in tokens(text, 0).take_while(|it| it.start <= last).filter(|it| it.kind == Kind::Value) {
                new_name(&text[value.range()]).into_iter().for_each(|new| splice.replace(value.range(), new));
            }
            Outcome::Changed(Vec::new(), splice.changed().unwrap_or_else(|| text.clone()))
        }
    }
}
