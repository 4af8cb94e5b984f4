//! Notes what variables and fields mean, when a file is checked for an editor.

use super::{Checker, Typed};
use crate::definition::members;
use crate::notes::CURSOR;
use crate::record::Record;
use crate::types::Ty;
use patternc_schema::source::Span;
use patternc_syntax::ast::Ident;

impl Checker<'_> {
    /// The first note stands, as a commutative pattern is checked again with its operands swapped.
    pub(super) fn note_variable(&self, name: &str, at: Span, bound_at: Option<Span>, ty: &Ty) {
        self.files.note(at, name, |entry| {
            if entry.ty.is_none() {
                (entry.definition, entry.ty) = (bound_at, Some(self.show(ty)));
            }
        });
    }

    /// For a part of an op, a field of a record, or a parameter of a type or an attribute.
    pub(super) fn note_field(&self, subject: &Typed, name: &Ident, ty: &Ty) {
        self.files.note(name.span, &name.text, |entry| {
            let owners = match subject.ty {
                Ty::Op(Some(op)) => vec![self.ops[op as usize].record],
                Ty::Record(record) => vec![self.records[record as usize].record],
                Ty::Type(_) | Ty::Attr(_) => {
                    self.possible_terms(subject).iter().map(|&term| self.terms[term as usize].record).collect()
                }
                _ => return,
            };
            entry.definition = owners.into_iter().find_map(|owner| member_place(owner, name));
            entry.ty = Some(self.show(ty));
        });
    }

    pub(super) fn note_member(&self, owner: &Record, name: &Ident) {
        self.files.note(name.span, &name.text, |entry| entry.definition = member_place(owner, name));
    }

    pub(super) fn note_possible_fields(&self, name: &Ident, fields: &[&str]) {
        if let Some(notes) = self.files.notes.as_ref().filter(|_| *name.text == *CURSOR) {
            notes.borrow_mut().fields_at_cursor = fields.iter().map(|&field| field.to_owned()).collect();
        }
    }
}

fn member_place(owner: &Record, name: &Ident) -> Option<Span> {
    members(owner).into_iter().find(|member| member.name == name.text).map(|member| member.span)
}
