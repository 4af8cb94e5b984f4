//! Type conversion, and the values that stand for others in a conversion.
//!
//! A rule holds source values, so their types and defining ops stay readable. They are swapped for their replacements
//! as they become operands. Where the replacement does not have the right type yet, a placeholder stands in; when the
//! stage ends, each becomes the value that it turned out to be, or a cast of it.

use patternc_ir::cache::Switch;
use patternc_ir::{OpKind, Type, Value};

use super::{Machine, Outcome, TypeRule};

/// Where a stage of conversions is.
#[derive(Default)]
pub struct Converting {
    /// Which of its passes is running.
    pub pass: u32,
    /// A rule has said that the op must be converted, although its pass does not list it as illegal.
    pub is_required: bool,
}

impl Machine<'_> {
    #[inline]
    pub fn convert_type(&mut self, ty: Type) -> Outcome<Type> {
        match self.caches.converted_types.get(ty.index()) {
            Some(known) if known.is_some() => Ok(*known),
            _ => self.apply_type_rules(ty),
        }
    }

    /// The value that stands for this one, with the converted type.
    #[inline(always)]
    pub fn converted(&mut self, value: Value) -> Outcome<Value> {
        self.converted_as_is(value).map_or_else(|| self.newly_converted(value), Ok)
    }

    #[inline(never)]
    fn newly_converted(&mut self, value: Value) -> Outcome<Value> {
        let (latest, ty) = (self.ir.latest(value), self.convert_type(self.ir.body.type_of(value))?);
        if self.ir.body.type_of(latest) == ty {
            return Ok(latest);
        }
        let placeholder = self.ir.body.new_placeholder(ty);
        self.ir.redirect(placeholder, latest);
        Ok(placeholder)
    }

    /// [`Machine::converted`], where that takes no type rule and no placeholder.
    #[inline(always)]
    fn converted_as_is(&mut self, value: Value) -> Option<Value> {
        let (latest, ty) =
            (self.ir.latest(value), self.caches.converted_types.get(self.ir.body.type_of(value).index())?.some()?);
        (self.ir.body.type_of(latest) == ty).then_some(latest)
    }

    /// What an op that needs no further conversion would get for this operand, unless that is a placeholder.
    #[inline]
    pub(crate) fn adapted(&mut self, value: Value) -> Option<Value> {
        if self.setting.type_rules.is_some() {
            return self.converted_as_is(value);
        }
        Some(self.ir.latest(value)).filter(|&latest| self.ir.body.type_of(latest) == self.ir.body.type_of(value))
    }

    /// The value that stands for this one, with the same type.
    #[inline]
    pub fn current(&mut self, value: Value) -> Value {
        if self.setting.type_rules.is_some() { value } else { self.ir.latest(value) }
    }

    #[inline]
    pub(super) fn converts_operands_of(&self, kind: OpKind) -> bool {
        self.setting.type_rules.is_some()
            && self.setting.op_without_folding(self.context, kind).illegal >> self.converting.pass == 0
    }

    pub(crate) fn check_replacement(&mut self, old: Value, new: Value) -> Outcome<()> {
        let (old, new) = (self.ir.body.type_of(old), self.ir.body.type_of(new));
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

    #[cold]
    fn apply_type_rules(&mut self, ty: Type) -> Outcome<Type> {
        if ty.is_none() {
            return Err(self.fail(|_| "a value or a type is `?`".to_owned()));
        }
        let (mut converted, context, kind) = (ty, self.context, self.context.kind(ty));
        let rules = self.setting.type_rules.as_deref().unwrap_or_default();
        for &TypeRule { library, function, .. } in rules.iter().filter(|rule| rule.may_match(context, ty, kind)) {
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
        if self.caches.converted_types.len() <= ty.index() {
            self.caches.converted_types.resize(ty.index() + 1, Type::NONE);
        }
        self.caches.converted_types[ty.index()] = converted;
        self.caches.types_met.push(ty);
        Ok(converted)
    }
}
