//! The printer. One [`Printer`] prints the root body, and leaves gaps that others fill with the units.

mod custom;
mod debug_info;
mod file;
mod names;
mod ops;
mod templates;

use std::sync::Arc;

pub use debug_info::Source;
pub use file::{PrintOptions, PrintedUnits, UnitPlace, UnitPrinter, print, print_with, unit_places};
pub use ops::RegionStyle;

use patternc_ir::{Attr, Body, Context, Op, TermKind, Type, Value};

use crate::spell;

pub struct Printer<'a> {
    pub context: &'a Context,
    pub body: &'a Body,
    /// What has not been written out yet. It may be emptied whenever a region is printed.
    pub out: Vec<u8>,
    custom: custom::PrintState<'a>,

    names: Arc<names::PrintedNames>,
    templates: templates::Templates,
    indent: usize,
    /// The dialect whose prefix is left out here, and the one for the regions of the op being printed.
    default_dialect: Option<&'static str>,
    inner_dialect: Option<&'static str>,
    is_generic: bool,
    elides_regions: bool,
    /// Only a region without code is then left out.
    shows_built_regions: bool,
    /// An op turned out to have no custom form. Were its regions printed twice each time, nesting would multiply that.
    has_lost_gamble: bool,
    /// The text of the op at hand depends on more than its shape and its names, so it gives no template.
    has_looked_past_shape: bool,
    debug_info: Option<&'a debug_info::DebugInfo<'a>>,
    /// Only the one printer that may write has it.
    output: Option<Box<file::Output<'a>>>,
}

/// One op in the generic form, with its regions left out, for traces and messages.
///
/// Values and blocks are numbered by their ids, so one value has one name in all lines about a body.
pub fn print_op_line(context: &Context, body: &Body, op: Op) -> String {
    let mut printer = Printer::new(context, body);
    (printer.is_generic, printer.elides_regions) = (true, true);
    printer.op(op);
    String::from_utf8_lossy(&printer.out).into_owned()
}

/// What [`print_op_line`] calls a value.
pub fn print_value_name(context: &Context, body: &Body, value: Value) -> String {
    let mut printer = Printer::new(context, body);
    printer.elides_regions = true;
    printer.value(value);
    String::from_utf8_lossy(&printer.out).into_owned()
}

/// Like [`print_op_line`], in either form and as bytes. A region that has code is printed.
pub fn print_lone_op(context: &Context, body: &Body, op: Op, is_generic: bool) -> Vec<u8> {
    let mut printer = Printer::new(context, body);
    (printer.is_generic, printer.elides_regions, printer.shows_built_regions) = (is_generic, true, true);
    printer.op(op);
    printer.out
}

impl<'a> Printer<'a> {
    fn new(context: &'a Context, body: &'a Body) -> Self {
        Self {
            context,
            body,
            out: Vec::new(),
            custom: custom::PrintState::new(context),
            names: Arc::default(),
            templates: templates::Templates::default(),
            indent: 0,
            default_dialect: Some("builtin"),
            inner_dialect: None,
            is_generic: false,
            elides_regions: false,
            shows_built_regions: false,
            has_lost_gamble: false,
            has_looked_past_shape: false,
            debug_info: None,
            output: None,
        }
    }

    #[inline(always)]
    pub fn write(&mut self, text: impl AsRef<[u8]>) {
        self.out.extend_from_slice(text.as_ref());
    }

    #[inline(always)]
    pub fn byte(&mut self, byte: u8) {
        self.out.push(byte);
    }

    #[inline]
    pub fn integer(&mut self, value: i64) {
        match value {
            0..10 => self.byte(b'0' + value as u8),
            _ => spell::write_integer(value, &mut self.out),
        }
    }

    /// In quotes.
    pub fn string(&mut self, text: &[u8]) {
        spell::write_string(text, &mut self.out);
    }

    /// With its `@`.
    pub fn symbol_name(&mut self, name: &[u8]) {
        spell::write_symbol_name(name, &mut self.out);
    }

    #[inline]
    pub fn ty(&mut self, ty: Type) {
        self.write(self.context.text(ty));
    }

    #[inline]
    pub fn type_of(&mut self, value: Value) {
        self.ty(self.body.type_of(value));
    }

    #[inline]
    pub fn attribute(&mut self, attr: Attr) {
        match self.context.kind(attr) {
            // These can be huge, and seldom come twice.
            TermKind::DENSE | TermKind::STRING_ATTR => spell::write_term(self.context, attr, &mut self.out),
            _ => self.write(self.context.text(attr)),
        }
    }

    /// Without its `: type`, for a place where the type is implied.
    pub fn untyped_attribute(&mut self, attr: Attr) {
        spell::write_untyped(self.context, attr, &mut self.out);
    }

    /// `{name = value, ...}`, and never an alias.
    pub fn dictionary(&mut self, dictionary: Attr) {
        let context = self.context;
        self.byte(b'{');
        self.commas(context.entries(dictionary), |this, (name, value)| this.entry(context.text(name), value));
        self.byte(b'}');
    }

    /// Prints items with `, ` between them.
    #[inline]
    pub fn commas<T>(&mut self, items: impl IntoIterator<Item = T>, mut each: impl FnMut(&mut Self, T)) {
        for (i, item) in items.into_iter().enumerate() {
            if i > 0 {
                self.write(", ");
            }
            each(self, item);
        }
    }

    #[inline]
    pub fn values(&mut self, values: &[Value]) {
        self.commas(values, |this, &value| this.value(value));
    }

    #[inline]
    pub fn types_of(&mut self, values: impl IntoIterator<Item = Value>) {
        self.commas(values, Self::type_of);
    }

    /// What follows `->`: one type, or any other number in parentheses.
    pub fn result_types(&mut self, types: impl ExactSizeIterator<Item = Type> + Clone) {
        let is_bare = types.len() == 1 && types.clone().all(|ty| self.context.kind(ty) != TermKind::FUNCTION);
        self.write(if is_bare { "" } else { "(" });
        self.commas(types, Self::ty);
        self.write(if is_bare { "" } else { ")" });
    }

    /// `(inputs) -> results`.
    pub fn function_type(&mut self, inputs: &[Value], results: impl ExactSizeIterator<Item = Value> + Clone) {
        let body = self.body;
        self.byte(b'(');
        self.types_of(inputs.iter().copied());
        self.write(") -> ");
        self.result_types(results.map(|value| body.type_of(value)));
    }

    /// Starts a line, so many levels deeper than the op being printed.
    #[inline]
    pub fn new_line(&mut self, deeper: usize) {
        // Copying a fixed length and dropping the excess needs no call.
        const LINE: &[u8; 16] = b"\n               ";
        let end = self.out.len() + 1 + 2 * (self.indent + deeper);
        self.write(LINE);
        self.out.resize(end, b' ');
    }

    fn entry(&mut self, name: &[u8], value: Attr) {
        spell::write_word_or_string(name, &mut self.out);
        if self.context.kind(value) != TermKind::UNIT_ATTR {
            self.write(" = ");
            self.attribute(value);
        }
    }
}
