//! Type conversion, and the values that stand for others in a conversion.
//!
//! A rule holds source values, so their types and defining ops stay readable. They are swapped for their replacements
//! as they become operands. Where the replacement does not have the right type yet, a placeholder stands in; when the
//! stage ends, each becomes the value that it turned out to be, or a cast of it.

use patternc_ir::cache::Switch;
use patternc_ir::{OpKind, Type, Value};

use super::{Machine, Outcome};

impl Machine<'_> {
    #[inline]
    pub fn convert_type(&mut self, ty: Type) -> Outcome<Type> {
        match self.converted_types.get(ty.index()) {
            Some(known) if known.is_some() => Ok(*known),
            _ => self.apply_type_rules(ty),
        }
    }

    /// The value that stands for this one, with the converted type.
    #[inline]
    pub fn converted(&mut self, value: Value) -> Outcome<Value> {
        let (latest, ty) = (self.latest(value), self.convert_type(self.body.type_of(value))?);
        if self.body.type_of(latest) == ty {
            return Ok(latest);
        }
        let placeholder = self.body.new_placeholder(ty);
        self.redirect(placeholder, latest);
        Ok(placeholder)
    }

    /// [`Machine::converted`], where that takes no type rule and no placeholder.
    #[inline]
    pub(super) fn converted_as_is(&mut self, value: Value) -> Option<Value> {
        let (latest, ty) = (self.latest(value), self.converted_types.get(self.body.type_of(value).index())?.some()?);
        (self.body.type_of(latest) == ty).then_some(latest)
    }

    /// The value that stands for this one, with the same type.
    #[inline]
    pub fn current(&mut self, value: Value) -> Value {
        if self.setting.type_rules.is_some() { value } else { self.latest(value) }
    }

    #[inline]
    pub(super) fn converts_operands_of(&self, kind: OpKind) -> bool {
        self.setting.type_rules.is_some() && self.setting.op(self.context, kind).illegal >> self.edits.pass == 0
    }

    pub(crate) fn check_replacement(&mut self, old: Value, new: Value) -> Outcome<()> {
        let (old, new) = (self.body.type_of(old), self.body.type_of(new));
        if self.context.same_type(old, new) || !self.setting.enforces_types {
            return Ok(());
        }
        let (wanted, found) = (self.convert_type(old)?, self.convert_type(new)?);
        if self.context.same_type(wanted, found) {
            return Ok(());
        }
        Err(self.fail(|machine| {
            format!(
                "a value of type `{}` cannot replace one of type `{}`",
                machine.context.show(found),
                machine.context.show(wanted)
            )
        }))
    }

    /// Type rules may read the enclosing module, so what they gave in one does not hold in another.
    pub fn forget_conversions(&mut self) {
        // The table is as long as the highest type's number, so it is too long to fill anew for each module.
        self.types_met.drain(..).for_each(|ty| self.converted_types[ty.index()] = Type::NONE);
        self.constants.iter_mut().for_each(Vec::clear);
        self.memo.clear();
        self.draft.known.clear();
        self.draft.small.clear();
    }

    #[cold]
    fn apply_type_rules(&mut self, ty: Type) -> Outcome<Type> {
        if ty.is_none() {
            return Err(self.fail(|_| "a value or a type is `?`".to_owned()));
        }
        let mut converted = ty;
        for &(library, function) in self.setting.type_rules.iter().flatten() {
            if let Some(result) =
                Type::from_word(self.nested("convert", 1, |machine| machine.call(library, function, &[ty.word()]))?)
                    .some()
            {
                converted = result;
                break;
            }
        }
        if !Switch::Conversions.is_on() {
            return Ok(converted);
        }
        if self.converted_types.len() <= ty.index() {
            self.converted_types.resize(ty.index() + 1, Type::NONE);
        }
        self.converted_types[ty.index()] = converted;
        self.types_met.push(ty);
        Ok(converted)
    }
}
