//! Ops, blocks and regions.

use patternc_ir::{Attr, Block, Body, Op, OpKind, Region, Str, Value, Word, set_bits};
use patternc_schema::{AttributeKind, EnumDef, EnumStorage, OpDef, Traits};
use smallvec::SmallVec;

use super::{Printer, custom};
use crate::slots::{after_cases, encode_attribute, write_cases};
use crate::spell;

/// What a region shows. Whatever is left out, the op's format must bring back when it is read.
#[derive(Clone, Copy)]
pub struct RegionStyle {
    /// The entry block's label and arguments, if it has arguments.
    pub entry_arguments: bool,
    /// The last op of the entry block.
    pub terminator: bool,
    /// The label of an entry block without ops, which tells it from no block at all.
    pub empty_block: bool,
}

impl RegionStyle {
    pub const WHOLE: Self = Self { entry_arguments: true, terminator: true, empty_block: true };
}

/// The labels and ops of a region, from some point on.
#[derive(Clone, Copy)]
pub(super) struct Lines {
    /// `NONE` after the last line.
    pub block: Block,
    /// `NONE` for the block's label.
    pub op: Op,
    /// A terminator that is left out.
    skipped: Op,
}

impl Lines {
    #[inline]
    pub fn next(self, body: &Body) -> Self {
        let op = if self.op.is_none() { body.first_op(self.block) } else { body.next(self.op) };
        if op.is_none() || op == self.skipped {
            return Self { block: body.next_block(self.block), op: Op::NONE, ..self };
        }
        Self { op, ..self }
    }
}

/// An entry of an op's dictionary.
#[derive(Clone, Copy)]
enum PrintedEntry {
    Declared(&'static AttributeKind, Word),
    Other(Attr),
    Segments,
}

impl<'a> Printer<'a> {
    /// Whether there is more in it than the reader puts into an empty one.
    fn has_code(&self, region: Region) -> bool {
        let body = self.body;
        let is_bare = |op| self.context.traits(body.kind(op)).has(Traits::TERMINATOR) && body.operands(op).is_empty();
        body.blocks(region).flat_map(|block| body.ops(block)).any(|op| !is_bare(op))
    }

    /// `{ ... }`, for the op being printed.
    pub fn region(&mut self, region: Region, style: RegionStyle) {
        if self.elides_regions && !(self.shows_built_regions && self.has_code(region)) {
            return self.write("{...}");
        }
        let (body, outer_dialect, own_dialect) = (self.body, self.default_dialect, self.inner_dialect);
        self.default_dialect = own_dialect;
        self.byte(b'{');
        if let Some(entry) = body.entry(region).some() {
            let end = if style.terminator { Op::NONE } else { body.last_op(entry) };
            let needs_label = match body.arguments(entry) {
                [] if body.first_op(entry) == end && body.next_block(entry).is_some() => true,
                [] => style.empty_block && self.is_empty(entry),
                _ => style.entry_arguments,
            };
            if needs_label {
                self.block_header(entry);
            }
            let lines = Lines { block: entry, op: Op::NONE, skipped: end }.next(body);
            if !self.print_in_parallel(lines) {
                self.lines(lines, usize::MAX);
            }
        }
        self.new_line(0);
        self.byte(b'}');
        (self.default_dialect, self.inner_dialect) = (outer_dialect, own_dialect);
    }

    /// `{ op }`, without the names of its results.
    pub fn op_in_braces(&mut self, op: Op) {
        let (outer_dialect, own_dialect) = (self.default_dialect, self.inner_dialect);
        self.default_dialect = own_dialect;
        self.write("{ ");
        self.name_and_parts(op);
        self.write(" }");
        (self.default_dialect, self.inner_dialect) = (outer_dialect, own_dialect);
    }

    /// `%arg0: type`, its dictionary unless that is `NONE` or empty, and with debug information its location.
    pub fn argument(&mut self, argument: Value, attributes: Attr) {
        self.value(argument);
        self.write(": ");
        self.type_of(argument);
        if self.context.entries(attributes).next().is_some() {
            self.byte(b' ');
            self.dictionary(attributes);
        }
        self.argument_location(argument);
    }

    /// ` loc(...)`, with debug information.
    pub fn argument_location(&mut self, argument: Value) {
        if let Some(debug_info) = self.debug_info {
            debug_info.write_argument(self.body, argument, &mut self.out);
        }
    }

    /// Prints `before` and the op's dictionary, if it has entries other than the slots in the mask `elided`.
    #[inline]
    pub fn op_attributes(&mut self, op: Op, elided: u64, before: &str) {
        let (slots, others) = (self.body.slots(op).mask & !elided, self.body.attributes(op));
        if slots != 0 || others.is_some() {
            self.op_dictionary(op, slots, others, false, before);
        }
    }

    /// A declared attribute's value, as in the generic form.
    pub fn slot(&mut self, kind: &AttributeKind, word: Word) {
        match kind {
            AttributeKind::String | AttributeKind::SymbolName => self.string(self.context.text(Str::from_word(word))),
            AttributeKind::SymbolRef => self.symbol_name(self.context.text(Str::from_word(word))),
            AttributeKind::Enum(def @ EnumDef { storage: EnumStorage::Text { before, after }, .. }) => {
                self.write(before);
                write_cases(def, word as i64, &mut self.out);
                self.write(after_cases(after));
            }
            _ => self.attribute(encode_attribute(self.context, kind, word)),
        }
    }

    /// Prints at most `count` labels and ops.
    pub(super) fn lines(&mut self, mut lines: Lines, count: usize) {
        for _ in 0..count {
            if lines.op.is_some() {
                self.indent += 1;
                self.op_line(lines.op);
                self.indent -= 1;
            } else if lines.block.is_some() {
                self.block_header(lines.block);
            } else {
                return;
            }
            lines = lines.next(self.body);
        }
    }

    /// An op on a line of its own.
    #[inline(always)]
    pub(super) fn op_line(&mut self, op: Op) {
        if self.body.kind(op) == OpKind::UNIT {
            return self.leave_gap(op);
        }
        self.line_by_template(op);
        self.op_location(op);
        self.flush_if_full();
    }

    pub(super) fn op(&mut self, op: Op) {
        self.result_names(op);
        self.name_and_parts(op);
        self.op_location(op);
    }

    #[inline]
    fn op_location(&mut self, op: Op) {
        if let Some(debug_info) = self.debug_info {
            debug_info.write_op(self.body, op, &mut self.out);
        }
    }

    #[inline(never)]
    pub(super) fn name_and_parts(&mut self, op: Op) {
        let (context, body) = (self.context, self.body);
        let info = context.registry.op(body.kind(op));
        let start = self.out.len();
        match info.filter(|info| !self.is_generic && info.def.format.is_some() && body.properties(op).is_none()) {
            Some(info) => {
                self.custom_name(info.def);
                self.inner_dialect = info.def.default_dialect;
                if !custom::print_op(self, op, info) {
                    self.out.truncate(start);
                    self.generic_op(op);
                }
            }
            None => self.generic_op(op),
        }
    }

    #[inline]
    fn custom_name(&mut self, def: &OpDef) {
        let name = def.name.as_bytes();
        let short = self.default_dialect.filter(|dialect| name.get(dialect.len()) == Some(&b'.'));
        let short = short.and_then(|dialect| name.strip_prefix(dialect.as_bytes())).map(|rest| &rest[1..]);
        self.write(short.filter(|short| !short.contains(&b'.')).unwrap_or(name));
    }

    fn generic_op(&mut self, op: Op) {
        let body = self.body;
        self.string(self.context.op_name(body.kind(op)));
        self.byte(b'(');
        self.values(body.operands(op));
        self.byte(b')');
        if !body.successors(op).is_empty() {
            self.byte(b'[');
            self.commas(body.successors(op), |this, &block| this.block_name(block));
            self.byte(b']');
        }
        self.properties(op);
        if !body.regions(op).is_empty() {
            // MLIR takes no default dialect from an op in the generic form.
            self.inner_dialect = None;
            self.write(" (");
            self.commas(body.regions(op), |this, &region| this.region(region, RegionStyle::WHOLE));
            self.byte(b')');
        }
        self.op_attributes(op, self.property_slots(op), " ");
        self.write(" : ");
        self.function_type(body.operands(op), body.results(op));
    }

    /// The declared attributes that the generic form writes as properties.
    fn property_slots(&self, op: Op) -> u64 {
        if self.context.traits(self.body.kind(op)).has(Traits::NO_PROPERTIES) { 0 } else { self.body.slots(op).mask }
    }

    fn properties(&mut self, op: Op) {
        let body = self.body;
        let (slots, others) = (self.property_slots(op), body.properties(op));
        let has_segments = !body.segments(op).is_empty() && !self.context.traits(body.kind(op)).has(Traits::SAME_SIZES);
        if body.kind(op).is_undeclared() {
            if others.is_some() {
                self.write(" <");
                self.attribute(others);
                self.byte(b'>');
            }
        } else if (slots != 0 || others.is_some() || has_segments)
            && self.op_dictionary(op, slots, others, has_segments, " <")
        {
            self.byte(b'>');
        }
    }

    /// Prints the slots in a mask and the entries of a dictionary together, sorted by name, if there are any.
    pub fn op_dictionary(&mut self, op: Op, mask: u64, others: Attr, with_segments: bool, before: &str) -> bool {
        let (context, body) = (self.context, self.body);
        let mut items = SmallVec::<[(&[u8], PrintedEntry); 8]>::new();
        let declared = context.op_def(body.kind(op)).map_or(&[][..], |def| def.attributes);
        for (slot, attribute) in set_bits(mask).filter_map(|slot| Some((slot, declared.get(slot)?))) {
            let word = body.slots(op).get(slot).filter(|&word| word != 0 || attribute.kind != AttributeKind::Unit);
            items.extend(word.map(|word| (attribute.name.as_bytes(), PrintedEntry::Declared(&attribute.kind, word))));
        }
        items.extend(context.entries(others).map(|(name, value)| (context.text(name), PrintedEntry::Other(value))));
        if with_segments {
            items.push((b"operandSegmentSizes", PrintedEntry::Segments));
        }
        if items.is_empty() {
            return false;
        }
        items.sort_by_key(|item| item.0);
        self.write(before);
        self.byte(b'{');
        self.commas(&items, |this, &(name, item)| match item {
            PrintedEntry::Other(value) => this.entry(name, value),
            PrintedEntry::Declared(kind, word) => {
                spell::write_word_or_string(name, &mut this.out);
                if *kind != AttributeKind::Unit {
                    this.write(" = ");
                    this.slot(kind, word);
                }
            }
            PrintedEntry::Segments => {
                this.write("operandSegmentSizes = array<i32: ");
                this.commas(body.segments(op), |this, &size| this.integer(size.into()));
                this.byte(b'>');
            }
        });
        self.byte(b'}');
        true
    }

    fn block_header(&mut self, block: Block) {
        let arguments = self.body.arguments(block);
        self.new_line(0);
        self.block_name(block);
        if !arguments.is_empty() {
            self.byte(b'(');
            self.commas(arguments, |this, &argument| this.argument(argument, Attr::NONE));
            self.byte(b')');
        }
        self.byte(b':');
    }
}
