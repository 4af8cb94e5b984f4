//! Printing an op by its format.
//!
//! The printer notes each part as it goes by. If one is left over at the end, the generic form is printed instead.

use std::ops::Range;

use patternc_schema::format::{Constant, FormatStep, OpFormat, OpItem, Spelling, Terminator, TypeStyle, Values};
use patternc_schema::{Arity, AttributeKind, EnumDef, OpDef, Part, Scalar, Traits};

use crate::formats::cursors::{Cursors, Listed};
use crate::formats::printing::{self, Before, Printing};
use crate::formats::{OpSyntax, group_bit};
use crate::lexer::is_word;
use crate::printer::{Printer, RegionStyle};
use crate::slots::{decode_attribute, is_scalar};
use crate::spell::{write_stripped, write_word_or_string};
use patternc_ir::registry::OpInfo;
use patternc_ir::{Attr, Body, List, Op, Region, Slots, Str, Term, TermKind, Type, Value, Word, group_range};

/// Prints what follows the name of an op that has a format and no undeclared properties, up to its location.
///
/// `false` takes back what was written and prints the generic form, which is possible until a region is written out.
#[inline]
pub fn print_op<'a>(printer: &mut Printer<'a>, op: Op, info: &'a OpInfo) -> bool {
    let (syntax, body, def) = (OpSyntax::of(info), printer.body, info.def);
    let Ok(format) = &syntax.format else { return false };
    let (start, is_rehearsal) = (printer.out.len(), !def.regions.is_empty() && !printer.may_gamble());
    let mut printing = OpPrinter {
        printer,
        body,
        op,
        def,
        syntax,
        format,
        operands: body.operands(op),
        slots: body.slots(op),
        is_rehearsal,
        before: Before::Word,
        done: PrintedParts::default(),
        cursors: Cursors::default(),
        untyped: Vec::new(),
        variables: Vec::new(),
        implied_attributes: 0,
        implied_regions: 0,
    };
    if syntax.computes {
        printing.note_implied();
    }
    if is_rehearsal {
        let nothing = printing.progress();
        if !printing.run(&format.steps) {
            return false;
        }
        printing.printer.out.truncate(start);
        printing.take_back(nothing);
        (printing.is_rehearsal, printing.before, printing.done) = (false, Before::Word, nothing);
    }
    let fits = printing.run(&format.steps);
    printing.printer.has_lost_gamble |= !fits && !def.regions.is_empty();
    fits
}

pub(super) struct OpPrinter<'p, 'a> {
    pub printer: &'p mut Printer<'a>,
    pub body: &'a Body,
    pub op: Op,
    pub def: &'static OpDef,
    pub syntax: &'a OpSyntax,
    pub format: &'a OpFormat,
    operands: &'a [Value],
    pub slots: Slots<'a>,
    /// Regions are left out, since they may not be taken back.
    is_rehearsal: bool,
    pub before: Before,
    pub done: PrintedParts,
    pub cursors: Cursors,
    /// The operands that `next` has left for a `next-type`, each with its group.
    pub untyped: Vec<(u8, Value)>,
    /// The variables that have been computed, by their slots.
    pub variables: Vec<(u8, Option<Word>)>,
    /// What the reader would fill in by itself.
    pub implied_attributes: u64,
    pub implied_regions: u32,
}

/// The parts that have been printed.
#[derive(Clone, Copy, Default)]
pub(super) struct PrintedParts {
    pub attributes: u64,
    /// Groups, as [`group_bit`] numbers them.
    pub types: u64,
    pub operands: u32,
    pub regions: u32,
    /// The regions whose entry block arguments have been named.
    pub named: u32,
    /// How many entry block arguments a `signature` has left for `more-arguments`.
    pub unnamed: u32,
    /// The undeclared attribute that `marked` has stood for.
    pub mark: Str,
    pub successors: u32,
    /// How many regions have been written out, which cannot be taken back.
    written_regions: u32,
    /// How many steps the cursors have taken.
    steps: u32,
    /// How many operands have waited for a `next-type`, and how many of them have had it.
    pub untyped: u32,
    pub typed: u32,
    has_dictionary: bool,
    /// An alternative was given up after a region, so there is no custom form.
    is_lost: bool,
}

impl Printing for OpPrinter<'_, '_> {
    type Item = OpItem;
    type Progress = PrintedParts;

    #[inline(always)]
    fn out(&mut self) -> &mut Vec<u8> {
        &mut self.printer.out
    }

    #[inline(always)]
    fn before(&mut self) -> &mut Before {
        &mut self.before
    }

    fn new_line(&mut self, indent: usize) {
        self.printer.new_line(0);
        self.printer.out.extend(std::iter::repeat_n(b' ', indent));
    }

    #[inline(always)]
    fn present(&self) -> u64 {
        // Whether a variable is there shows only once it is computed.
        self.slots.mask | u64::MAX.unbounded_shl(self.def.attributes.len() as u32)
    }

    #[inline(always)]
    fn item(&mut self, item: &OpItem) -> bool {
        match *item {
            OpItem::Operands(values) => {
                self.done.operands |= if let Values::Operand(group) = values { 1 << group } else { !0 };
                let operands = self.operands_of(values);
                self.list(operands, |printer, &value| printer.value(value));
            }
            OpItem::Types(values, TypeStyle::Bare) => {
                self.note_types(values);
                match values {
                    Values::Operand(_) | Values::Operands => {
                        self.list(self.operands_of(values), |printer, &value| printer.type_of(value));
                    }
                    _ => self.list(self.results_of(values).map(Value), Printer::type_of),
                }
            }
            OpItem::Dictionary { has_keyword, later } => {
                let elided = self.done.attributes | later;
                if self.slots.mask & !elided != 0 || self.body.attributes(self.op).is_some() {
                    self.dictionary(has_keyword, elided);
                }
                self.done.attributes |= self.slots.mask & !later;
                self.done.has_dictionary = true;
            }
            OpItem::Attribute { slot, spelling } => {
                return self.take(slot).is_some_and(|word| self.attribute(slot, word, spelling));
            }
            _ => return self.rarer_item(item),
        }
        true
    }

    #[inline]
    fn is_empty(&self, item: &OpItem, start: usize) -> bool {
        match *item {
            OpItem::Region { is_next: true, .. } => false,
            OpItem::Region { region, .. } => self.regions(region).iter().all(|&each| self.body.entry(each).is_none()),
            OpItem::Types(values, _) => self.types_of(values).len() == 0,
            OpItem::Attribute { slot, .. } => match self.def.slot(slot).kind {
                AttributeKind::Enum(EnumDef { flags: true, .. }) => self.printed_value(slot) == Some(0),
                AttributeKind::Ints(_) => self.printed_value(slot) == Some(List::EMPTY.word()),
                _ => false,
            },
            _ => self.printer.out.len() == start && !item.is_silent(self.def),
        }
    }

    #[inline]
    fn has_default(&self, item: &OpItem) -> bool {
        match *item {
            OpItem::Attribute { slot, .. } => self.implied_attributes >> slot & 1 != 0,
            OpItem::Region { region, .. } => self.implied_regions >> region & 1 != 0,
            _ => false,
        }
    }

    #[inline(always)]
    fn progress(&self) -> PrintedParts {
        PrintedParts { steps: self.cursors.steps() as u32, ..self.done }
    }

    #[inline]
    fn take_back(&mut self, progress: PrintedParts) {
        let is_lost = self.done.is_lost || self.done.written_regions != progress.written_regions;
        self.done = PrintedParts { is_lost, ..progress };
        self.cursors.take_back(progress.steps as usize);
        self.untyped.truncate(progress.untyped as usize);
    }

    fn regions_written(&self) -> u32 {
        self.done.written_regions
    }

    fn has_advanced(&self, progress: PrintedParts) -> bool {
        self.cursors.steps() != progress.steps as usize
    }
}

impl<'a> OpPrinter<'_, 'a> {
    /// An attribute's word, which counts as printed from now on.
    #[inline]
    pub fn take(&mut self, slot: u8) -> Option<Word> {
        self.done.attributes |= 1 << slot;
        self.value_of(slot).filter(|_| self.cursors.position(Listed::Items(slot)) == 0)
    }

    fn printed_value(&self, slot: u8) -> Option<Word> {
        self.slots.get(slot.into()).or_else(|| self.variables.iter().find(|known| known.0 == slot)?.1)
    }

    pub fn take_numbers(&mut self, slot: u8) -> Option<&'a [Word]> {
        self.take(slot).map(|list| self.printer.context.words(List::from_word(list)))
    }

    /// A group's operands, which count as printed from now on.
    #[inline]
    pub fn take_operands(&mut self, group: u8) -> &'a [Value] {
        self.done.operands |= 1 << group;
        self.operands_of(Values::Operand(group))
    }

    #[inline(always)]
    pub fn group(&self, group: u8) -> &'a [Value] {
        let (groups, total, group) = (self.def.operands, self.operands.len(), usize::from(group));
        let range = match self.syntax.has_segments {
            true => group_range(groups, self.body.segments(self.op), total, group),
            false => self.syntax.operand_range(groups.len(), total, group),
        };
        &self.operands[range]
    }

    /// Without those that `next` has taken.
    #[inline(always)]
    pub fn operands_of(&self, values: Values) -> &'a [Value] {
        match values {
            Values::Operand(group) => &self.group(group)[self.cursors.position(Listed::Operands(group))..],
            Values::Operands => self.operands,
            Values::Result(_) | Values::Results => &[],
        }
    }

    #[inline]
    pub fn types_of(&self, values: Values) -> impl ExactSizeIterator<Item = Type> + Clone + use<'a> {
        let (body, operands, results) = (self.body, self.operands_of(values), self.results_of(values));
        (0..operands.len() + results.len())
            .map(move |i| body.type_of(operands.get(i).copied().unwrap_or(Value(results.start + i as u32))))
    }

    #[inline(always)]
    pub fn note_types(&mut self, values: Values) {
        self.done.types |= match values {
            Values::Operand(group) => group_bit(Part::OperandType(group)),
            Values::Result(group) => group_bit(Part::ResultType(group)),
            Values::Operands => u64::from(u32::MAX),
            Values::Results => !u64::from(u32::MAX),
        };
    }

    /// Prints items with commas between them, and nothing at all for none.
    #[inline(always)]
    pub fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut each: impl FnMut(&mut Printer<'a>, T)) {
        for (i, item) in items.into_iter().enumerate() {
            if i == 0 {
                self.space()
            } else {
                self.printer.write(", ")
            }
            each(self.printer, item);
        }
    }

    pub fn regions(&self, position: u8) -> &'a [Region] {
        let (all, position) = (self.body.regions(self.op), usize::from(position));
        let end = if self.def.regions[position].arity == Arity::Variadic { all.len() } else { position + 1 };
        all.get(position..end).unwrap_or_default()
    }

    /// Prints one region of a group, if the reader would make the same of it.
    pub fn region(&mut self, position: u8, region: Region, terminator: Terminator) -> bool {
        let (body, def) = (self.body, &self.def.regions[usize::from(position)]);
        let (entry, implies_block) = (body.entry(region), def.arity != Arity::Optional || def.terminator.is_some());
        if (entry.is_none() && implies_block) || (self.done.unnamed != 0 && self.done.named >> position & 1 != 0) {
            return false;
        }
        // An anchor takes a region without blocks back, and that is harmless.
        self.done.regions |= u32::from(entry.is_some()) << position;
        self.done.written_regions += u32::from(entry.is_some());
        self.space();
        self.before = Before::Loose;
        if entry.is_none() {
            self.printer.write("{}");
        } else if self.is_rehearsal {
        } else if let Some(op) =
            Some(region).filter(|_| terminator == Terminator::Forwarding).and_then(|region| self.forwarded(region))
        {
            self.printer.op_in_braces(op);
        } else {
            let is_implicit = terminator == Terminator::Implicit;
            let is_named = self.done.named >> position & 1 != 0;
            let terminator = !(is_implicit && def.terminator.is_some_and(|name| self.ends_bare(region, name)));
            let empty_block = !implies_block;
            self.printer.region(region, RegionStyle { entry_arguments: !is_named, terminator, empty_block });
        }
        true
    }

    pub fn is_scalar(&self, ty: Type, scalar: Scalar) -> bool {
        is_scalar(self.printer.context, ty, scalar)
    }

    #[inline]
    fn run(&mut self, steps: &[FormatStep<OpItem>]) -> bool {
        printing::sequence(self, steps) && self.is_complete()
    }

    /// Whether nothing is left over.
    #[inline]
    fn is_complete(&self) -> bool {
        let (done, body, def) = (&self.done, self.body, self.def);
        let unprinted = !u64::from(done.operands) & ((1 << def.operands.len()) - 1);
        let mut left = unprinted | self.syntax.uninferred & !done.types;
        while left != 0 {
            let group = left.trailing_zeros() as u8;
            let values = if group < 32 { Values::Operand(group) } else { Values::Result(group - 32) };
            if self.types_of(values).len() > 0 {
                return false;
            }
            left &= left - 1;
        }
        if self.slots.mask & !done.attributes != 0 || done.untyped != done.typed || done.unnamed != 0 {
            return false;
        }
        let is_region_done = |position: u8| {
            let is_variadic = def.regions[usize::from(position)].arity == Arity::Variadic;
            done.regions >> position & 1 != 0
                || self.regions(position).iter().all(|&region| !is_variadic && body.entry(region).is_none())
        };
        body.is_plain(self.op)
            || (!done.is_lost
                && (done.has_dictionary || body.attributes(self.op).is_none())
                && done.successors as usize == body.successors(self.op).len()
                && (0..def.regions.len() as u8).all(is_region_done))
    }

    /// The ids of the results.
    #[inline(always)]
    fn results_of(&self, values: Values) -> Range<u32> {
        let mut results = self.body.results(self.op);
        let (total, first) = (results.len(), results.next().unwrap_or_default().0);
        let range = match values {
            Values::Result(group) if self.def.results.len() > 1 => {
                group_range(self.def.results, &[], total, group.into())
            }
            Values::Result(_) | Values::Results => 0..total,
            Values::Operand(_) | Values::Operands => 0..0,
        };
        first + range.start as u32..first + range.end as u32
    }

    fn dictionary(&mut self, has_keyword: bool, elided: u64) {
        let (start, before) = (self.printer.out.len(), if has_keyword { " attributes " } else { " " });
        let before = &before[usize::from(self.before == Before::Tight)..];
        let others = if self.done.has_dictionary { Attr::NONE } else { self.unmarked_attributes() };
        self.printer.op_dictionary(self.op, self.slots.mask & !elided, others, false, before);
        if self.printer.out.len() > start {
            self.before = Before::Loose;
        }
    }

    fn rarer_item(&mut self, item: &OpItem) -> bool {
        match *item {
            OpItem::Types(values, TypeStyle::Stripped(name)) => {
                self.note_types(values);
                self.list(self.types_of(values), |printer, ty| {
                    write_stripped(printer.context, ty.into(), name, &mut printer.out)
                });
                true
            }
            OpItem::Properties { later } => {
                self.properties(later);
                true
            }
            OpItem::Keyed { start, end } => {
                self.keyed(&self.format.keys[start.into()..end.into()]);
                true
            }
            OpItem::Equation(position) => self.equation(position),
            OpItem::Types(values, style) => {
                self.note_types(values);
                self.space();
                let types = self.types_of(values);
                if style == TypeStyle::Results {
                    self.printer.result_types(types);
                } else {
                    self.printer.byte(b'(');
                    self.printer.commas(types, Printer::ty);
                    self.printer.byte(b')');
                }
                true
            }
            OpItem::TypeIs(values, scalar) => {
                self.note_types(values);
                self.types_of(values).all(|ty| self.is_scalar(ty, scalar))
            }
            OpItem::AttributeIs { slot, value } => self.take(slot).is_some_and(|word| self.is(slot, word, value)),
            OpItem::Derived(_) => false,
            OpItem::Region { region, terminator, is_next: true } => self.next_region(region, terminator).is_some(),
            OpItem::Region { region: position, terminator, .. } => {
                self.regions(position).iter().enumerate().all(|(i, &region)| {
                    self.printer.write(if i > 0 { "," } else { "" });
                    self.region(position, region, terminator)
                })
            }
            OpItem::MoreArguments { region, attributes, count } => {
                self.more_arguments(region, attributes, count).is_some()
            }
            OpItem::TypePart { group, name, parameter } => self.type_part(group, name, parameter).is_some(),
            OpItem::Unnumbered(group) => {
                self.printer.has_looked_past_shape = true;
                let body = self.body;
                let mut definers = self.group(group).iter().filter_map(|&value| body.defining_op(value).some());
                definers.all(|op| body.results(op).len() == 1)
            }
            OpItem::Marked(name) => self.marked(name),
            _ => self.directive(item).is_some(),
        }
    }

    pub fn is(&mut self, slot: u8, word: Word, value: Constant) -> bool {
        let context = self.printer.context;
        match value {
            Constant::Number(number) => word == number as Word,
            Constant::EmptyList => word == List::EMPTY.word(),
            Constant::String(text) => context.text(Str::from_word(word)) == text.as_bytes(),
            Constant::Text(text) => {
                self.printer.custom.constants.attribute(text).is_some_and(|attribute| {
                    decode_attribute(context, &self.def.slot(slot).kind, attribute) == Ok(word)
                })
            }
        }
    }

    fn attribute(&mut self, slot: u8, word: Word, spelling: Spelling) -> bool {
        let def: &'static OpDef = self.def;
        let (context, kind) = (self.printer.context, &def.slot(slot).kind);
        match kind {
            AttributeKind::Unit => return word != 0,
            _ if matches!(spelling, Spelling::Items(_)) => return self.items(Attr::from_word(word), spelling),
            AttributeKind::Ints(_) if spelling == Spelling::Plain => {
                self.list(context.words(List::from_word(word)), |printer, &number| printer.integer(number as i64));
                return true;
            }
            _ => self.space(),
        }
        let (attr, text) = (Attr::from_word(word), || context.text(Str::from_word(word)));
        match (kind, spelling) {
            (_, Spelling::Qualified) => self.printer.slot(kind, word),
            (_, Spelling::Bracketed) => self.bracketed(kind, word),
            (_, Spelling::Stripped(name)) => {
                write_stripped(context, Term::from_word(word), name, &mut self.printer.out)
            }
            (AttributeKind::Attr { .. }, Spelling::Plain) => self.printer.attribute(attr),
            (AttributeKind::Attr { .. }, Spelling::Template(template)) => return self.template(attr, template),
            (AttributeKind::Attr { .. }, _) => return self.untyped(attr, spelling),
            (AttributeKind::Bool, _) => self.printer.write(if word == 0 { "false" } else { "true" }),
            (AttributeKind::String, Spelling::Unquoted) if !is_word(text()) => return false,
            (AttributeKind::String, Spelling::Unquoted) => self.printer.write(text()),
            (AttributeKind::String, _) => self.printer.string(text()),
            (AttributeKind::SymbolName | AttributeKind::SymbolRef, _) => self.printer.symbol_name(text()),
            (AttributeKind::Type { .. }, _) => self.printer.ty(Type::from_word(word)),
            (AttributeKind::Enum(cases), _) => return self.cases(cases, word as i64, spelling),
            (AttributeKind::Int(_) | AttributeKind::Unit | AttributeKind::Ints(_), _) => {
                self.printer.integer(word as i64)
            }
        }
        true
    }

    pub fn untyped(&mut self, attr: Attr, spelling: Spelling) -> bool {
        let context = self.printer.context;
        let implied = match spelling {
            Spelling::Untyped(text) => {
                let ty = self.printer.custom.constants.attribute(text);
                ty.and_then(|ty| context.parameters(ty, TermKind::TYPE_ATTR)).map(|[ty]| ty)
            }
            Spelling::TypedBy(slot) => self.value_of(slot),
            _ => None,
        };
        const TYPED: [TermKind; 5] =
            [TermKind::INTEGER_ATTR, TermKind::FLOAT_ATTR, TermKind::DENSE, TermKind::SPARSE, TermKind::DENSE_RESOURCE];
        let fits = TYPED.contains(&context.kind(attr)) && Some(context.words(attr)[1]) == implied;
        if fits {
            self.printer.untyped_attribute(attr);
        }
        fits
    }

    fn cases(&mut self, def: &EnumDef, value: i64, spelling: Spelling) -> bool {
        let out = &mut self.printer.out;
        let (quote, separator) = match spelling {
            Spelling::Quoted => ("\"", "|"),
            Spelling::Joined(separator) => ("", separator),
            _ => ("", ", "),
        };
        let write = |out: &mut Vec<u8>, name: &str| match quote {
            "" => write_word_or_string(name.as_bytes(), out),
            _ => out.extend_from_slice(name.as_bytes()),
        };
        out.extend_from_slice(quote.as_bytes());
        let mut left = 0;
        if let Some(name) = def.name_of(value).or((def.flags && value == 0).then_some("none")) {
            write(out, name);
        } else if def.flags {
            // A case that names several bits goes first, and stands for them.
            let (several, single) = (|bits: i64| bits.count_ones() > 1, |bits: i64| bits.count_ones() == 1);
            left = value;
            let cases = def.cases.iter();
            for &(name, bits) in cases.clone().filter(|case| several(case.1)).chain(cases.filter(|case| single(case.1)))
            {
                if bits & left == bits {
                    out.extend_from_slice(if left == value { "" } else { separator }.as_bytes());
                    write(out, name);
                    left &= !bits;
                }
            }
        } else {
            return false;
        }
        out.extend_from_slice(quote.as_bytes());
        left == 0
    }

    /// The one op of a region whose terminator does nothing but pass on its results.
    fn forwarded(&self, region: Region) -> Option<Op> {
        let (body, entry) = (self.body, self.body.entry(region));
        let (op, last) = (body.first_op(entry), body.last_op(entry));
        let is_plain = body.slots(last).mask == 0 && body.is_plain(last) && body.arguments(entry).is_empty();
        let forwards = body.next(op) == last && body.results(op).eq(body.operands(last).iter().copied());
        (op != last && is_plain && forwards && body.next_block(entry).is_none()).then_some(op)
    }

    /// Whether the region is one block that ends in what the reader would add there by itself.
    fn ends_bare(&self, region: Region, terminator: &str) -> bool {
        let (context, body) = (self.printer.context, self.body);
        let (entry, is_hollow) = (body.entry(region), |&inner: &Region| {
            let block = body.entry(inner);
            block.is_some()
                && body.first_op(block).is_none()
                && body.arguments(block).is_empty()
                && body.next_block(block).is_none()
        });
        let last = body.last_op(entry);
        let Some(def) = context.op_def(body.kind(last)).filter(|def| def.name == terminator) else { return false };
        body.next_block(entry).is_none()
            && body.operands(last).len() + body.results(last).len() + body.successors(last).len() == 0
            && (body.slots(last).mask == 0 && body.attributes(last).is_none() && body.properties(last).is_none())
            && body.regions(last).len() == def.regions.iter().filter(|region| region.arity == Arity::One).count()
            && body.regions(last).iter().all(is_hollow)
            && !context.traits(body.kind(body.previous(last))).has(Traits::TERMINATOR)
    }
}
