//! Records: tuples whose parts have names. A record and the tuple of its fields may stand for each other.

use patternc_schema::diagnostic::Code;
use patternc_schema::program::Expr;
use patternc_schema::source::Span;
use patternc_syntax::ast::{Argument, Ident, LayoutField, StatementKind};

use super::{Checker, Typed};
use crate::record::Record;
use crate::types::Ty;

pub(super) struct RecordDecl<'a> {
    pub record: &'a Record,
    pub fields: Vec<(&'a Ident, Ty)>,
}

impl<'a> RecordDecl<'a> {
    pub fn new(record: &'a Record) -> Self {
        Self { record, fields: Vec::new() }
    }

    pub fn tuple(&self) -> Ty {
        Ty::Tuple(self.fields.iter().map(|field| field.1.clone()).collect())
    }

    pub fn field(&self, name: &str) -> Option<(usize, Ty)> {
        let position = self.fields.iter().position(|field| *field.0.text == *name)?;
        Some((position, self.fields[position].1.clone()))
    }
}

impl Checker<'_> {
    pub(super) fn declare_record(&mut self, id: usize) {
        let record = self.records[id].record;
        for statement in &record.body {
            let StatementKind::Field(LayoutField { ty, name, count: None, pointee: None }) = &statement.kind else {
                self.error(Code::Declaration, statement.span, "a record only lists its fields, as in `Value lower;`");
                continue;
            };
            if let Some((first, _)) = self.records[id].field(&name.text) {
                self.defined_twice(&name.text, name.span, self.records[id].fields[first].0.span);
            }
            let resolved = self.resolve_type(ty);
            if resolved.has(&|ty| matches!(ty, Ty::Variable(_) | Ty::Void)) {
                self.error(Code::Declaration, ty.span, "a field cannot be `void`, or have a type variable");
            }
            self.records[id].fields.push((name, resolved));
        }
    }

    /// `Name(a, field = b)`. The arguments are evaluated as they are written.
    pub(super) fn record_value(&mut self, id: u32, arguments: &[Argument], span: Span) -> Typed {
        let RecordDecl { record, ref fields } = self.records[id as usize];
        let (fields, mut steps) = (fields.clone(), Vec::new());
        let mut values = vec![None; fields.len()];
        for (position, Argument { label, value, .. }) in arguments.iter().enumerate() {
            let Some((position, ty)) = self.field_for(id, position, label.as_ref(), value.span) else {
                self.use_everything();
                return Typed::error(span);
            };
            let checked = Typed::new(self.expect(value, &ty), ty, value.span);
            if values[position].replace(self.hold(checked, &mut steps).expr).is_some() {
                self.error(Code::Count, value.span, format!("`{}` is given twice", fields[position].0.text));
            }
        }
        let missing = fields.iter().zip(&values).filter(|entry| entry.1.is_none());
        let missing: Vec<&str> = missing.map(|(field, _)| &*field.0.text).collect();
        if let Some(first) = missing.first() {
            self.error(Code::Count, span, format!("`{}` needs its `{}`", record.name(), missing.join("`, `")))
                .help(format!("add `{first} = ...`"));
        }
        Typed::new(Expr::List(values.into_iter().flatten().collect()).after(steps), Ty::Record(id), span)
    }

    pub(super) fn require_field(&mut self, id: u32, name: &Ident) -> Option<(usize, Ty)> {
        let decl = &self.records[id as usize];
        let found = decl.field(&name.text);
        if found.is_none() {
            let known: Vec<&str> = decl.fields.iter().map(|field| &*field.0.text).collect();
            let message = format!("`{}` has no field `{}`", decl.record.name(), name.text);
            self.error(Code::UnknownField, name.span, message).suggest(&name.text, known);
        }
        found
    }

    /// A record as the tuple of its fields. Anything else stays as it is.
    pub(super) fn as_tuple(&self, value: Typed) -> Typed {
        match value.ty {
            Ty::Record(id) => Typed { ty: self.records[id as usize].tuple(), ..value },
            _ => value,
        }
    }

    fn field_for(&mut self, id: u32, position: usize, label: Option<&Ident>, span: Span) -> Option<(usize, Ty)> {
        let RecordDecl { record, fields } = &self.records[id as usize];
        match (label, fields.get(position)) {
            (Some(label), _) => self.require_field(id, label),
            (None, Some(field)) => Some((position, field.1.clone())),
            (None, None) => {
                let count = patternc_schema::diagnostic::counted(fields.len(), "field");
                self.error(Code::Count, span, format!("`{}` has only {count}", record.name()));
                None
            }
        }
    }
}
