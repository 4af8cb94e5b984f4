//! A whole file: the root body's text, with the units printed in parallel and written into its gaps.

use std::io::{self, Write};
use std::iter::{repeat_n, successors};
use std::sync::Arc;

use patternc_ir::cache::{is_eager, threshold};
use patternc_ir::in_order::{Queue, in_order, thread_count};
use patternc_ir::{Block, Body, Context, Module, Op, OpKind};

use super::Printer;
use super::debug_info::{DebugInfo, Source};
use super::names::{Counters, PrintedNames, unit_index};
use super::ops::Lines;
use super::templates::Templates;

/// A printer that may write does so when it holds this many bytes.
const FULL: usize = 256 << 10;
/// A unit with more ops is written as it is printed, and its long regions are cut into stretches.
const HUGE_BODY: usize = 1 << 14;
const LINES_A_STRETCH: usize = 512;
const MIN_STRETCHES: usize = 4;

/// Eager runs must have bodies of both sizes.
fn huge_body() -> usize {
    threshold(HUGE_BODY).max(16)
}

#[derive(Clone, Copy, Debug, Default)]
pub struct PrintOptions<'a> {
    /// Use the generic form for every op.
    pub generic: bool,
    /// Print the location of each op and argument: the one that was written, or else its place in the source.
    pub debug_info: bool,
    /// The file name in those places.
    pub source_name: &'a str,
}

/// Gives the text of a unit by its index, if a [`UnitPrinter`] has printed that.
pub type PrintedUnits<'a> = &'a (dyn Fn(usize) -> Option<io::Result<Vec<u8>>> + Sync);

/// Prints a module that was read from `source`. The text ends with one line break.
pub fn print(module: &Module, options: PrintOptions, source: &Source, out: &mut (dyn Write + Send)) -> io::Result<()> {
    print_with(module, options, source, &|_| None, out)
}

/// [`print`] for a module some of whose units were printed before.
pub fn print_with(
    module: &Module,
    options: PrintOptions,
    source: &Source,
    printed: PrintedUnits,
    out: &mut (dyn Write + Send),
) -> io::Result<()> {
    let debug_info = options.debug_info.then(|| DebugInfo::new(module, options.source_name, source));
    let output = Output { units: &module.units, printed, out, gaps: Vec::new(), places: None, result: Ok(()) };
    let mut printer = Printer::of_root(module, options.generic, output);
    printer.debug_info = debug_info.as_ref();

    for alias in module.aliases.iter().filter(|alias| options.debug_info || !alias.is_debug_info) {
        [&alias.name, &b" = "[..], &alias.definition, b"\n"].iter().for_each(|text| printer.write(text));
        printer.flush_if_full();
    }
    let Some(output) = printer.root() else { return Ok(()) };
    output.result?;
    let mut sections = module.metadata.iter().flat_map(|section| [&b"\n"[..], section, b"\n"]);
    sections.try_for_each(|text| output.out.write_all(text))
}

/// How each unit is to look. There is `None` for one that is not printed.
pub fn unit_places(module: &Module, is_generic: bool) -> Vec<Option<UnitPlace>> {
    let (units, places, out) = (&module.units, Some(vec![None; module.units.len()]), &mut io::sink());
    let output = Output { units, printed: &|_| None, out, gaps: Vec::new(), places, result: Ok(()) };
    Printer::of_root(module, is_generic, output).root().and_then(|output| output.places).unwrap_or_default()
}

/// All that the text of a unit depends on, outside that unit.
#[derive(Clone, Copy, PartialEq)]
pub struct UnitPlace {
    numbers: (u32, Counters),
    indent: usize,
    default_dialect: Option<&'static str>,
}

/// Prints units one at a time, before their module is whole.
#[derive(Default)]
pub struct UnitPrinter {
    names: Arc<PrintedNames>,
    templates: Templates,
    room: usize,
}

impl UnitPrinter {
    pub fn print(&mut self, context: &Context, unit: &Body, place: UnitPlace, is_generic: bool) -> Vec<u8> {
        let UnitPlace { numbers, indent, default_dialect } = place;
        let Self { names, templates, room } = std::mem::take(self);
        let (out, new) = (Vec::with_capacity(room), Printer::new(context, unit));
        let mut printer = Printer { names, templates, out, indent, default_dialect, is_generic, ..new };
        printer.unit(numbers);
        let Printer { names, templates, out, .. } = printer;
        *self = Self { names, templates, room: FULL.min(out.len() * 5 / 4) };
        out
    }
}

pub struct Output<'a> {
    units: &'a [Body],
    printed: PrintedUnits<'a>,
    out: &'a mut (dyn Write + Send),
    gaps: Vec<Gap>,
    /// With these, a unit is not printed, and only its place is noted.
    places: Option<Vec<Option<UnitPlace>>>,
    /// After a failure, nothing more is written.
    result: io::Result<()>,
}

/// Where in the pending text something belongs that another printer prints, and how it is to look there.
#[derive(Clone, Copy)]
struct Gap {
    offset: usize,
    content: Content,
    indent: usize,
    default_dialect: Option<&'static str>,
}

#[derive(Clone, Copy)]
enum Content {
    Unit { index: usize, numbers: (u32, Counters) },
    Stretch(Lines),
}

impl<'a> Printer<'a> {
    fn of_root(module: &'a Module, is_generic: bool, output: Output<'a>) -> Self {
        let mut printer =
            Self { is_generic, output: Some(Box::new(output)), ..Self::new(&module.context, &module.root) };
        Arc::make_mut(&mut printer.names).number_root(&module.root, &module.units);
        printer
    }

    fn root(mut self) -> Option<Box<Output<'a>>> {
        for op in self.body.ops(Body::TOP) {
            self.op(op);
            self.byte(b'\n');
        }
        self.flush();
        self.output
    }

    fn unit(&mut self, numbers: (u32, Counters)) {
        Arc::make_mut(&mut self.names).number_unit(self.body, numbers);
        self.body.ops(Body::TOP).for_each(|op| self.op_line(op));
    }

    pub(super) fn leave_gap(&mut self, op: Op) {
        let index = unit_index(self.body, op);
        let numbers = self.names.units[index];
        let gap = self.gap(Content::Unit { index, numbers });
        let output = self.output.as_mut().expect("only the printer of the root meets a unit");
        if let Some(places) = &mut output.places {
            return places[index] =
                Some(UnitPlace { numbers, indent: gap.indent, default_dialect: gap.default_dialect });
        }
        let units = output.units;
        if units[index].op_count() < huge_body() || (output.printed)(index).is_some() {
            return output.gaps.push(gap);
        }
        self.flush();
        let (is_generic, debug_info, output) = (self.is_generic, self.debug_info, self.output.take());
        let mut printer = Self { is_generic, debug_info, output, ..Self::new(self.context, self.body) };
        printer.fill(&gap, units);
        printer.flush();
        self.output = printer.output;
    }

    /// Prints the rest of a region if it is long enough to share among threads. A stretch can leave no gap of its own, so
    /// a root that has units, at whatever depth, is not shared.
    #[inline]
    pub(super) fn print_in_parallel(&mut self, lines: Lines) -> bool {
        let is_huge = self.output.is_some() && self.body.op_count() >= huge_body();
        is_huge && self.names.units.is_empty() && (thread_count() > 1 || is_eager()) && self.print_stretches(lines)
    }

    fn print_stretches(&mut self, lines: Lines) -> bool {
        let (body, mut starts) = (self.body, Vec::new());
        let all = successors(Some(lines), |lines| Some(lines.next(body))).take_while(|lines| lines.block.is_some());
        for (count, lines) in all.enumerate() {
            if count % threshold(LINES_A_STRETCH) == 0 {
                starts.push(lines);
            }
        }
        if starts.len() < MIN_STRETCHES {
            return false;
        }
        self.flush();
        let gaps = starts.into_iter().map(|start| self.gap(Content::Stretch(start))).collect();
        if let Some(output) = &mut self.output {
            output.gaps = gaps;
        }
        self.flush();
        true
    }

    #[inline]
    pub(super) fn flush_if_full(&mut self) {
        if self.out.len() >= FULL && self.output.is_some() {
            self.flush();
        }
    }

    /// Whether a region that has been printed can be taken back, and that is not known to be needed.
    pub fn may_gamble(&self) -> bool {
        self.output.is_none() && self.body.op_count() < HUGE_BODY && !self.has_lost_gamble
    }

    /// Whether no op is printed in a block. A unit may have lost all of its ops.
    pub(super) fn is_empty(&self, block: Block) -> bool {
        let units = self.output.as_ref().map_or(&[][..], |output| output.units);
        let is_empty_unit = |op| units[unit_index(self.body, op)].first_op(Body::TOP).is_none();
        self.body.ops(block).all(|op| self.body.kind(op) == OpKind::UNIT && is_empty_unit(op))
    }

    #[inline(never)]
    fn flush(&mut self) {
        let Some(mut output) = self.output.take() else { return };
        if output.result.is_ok() {
            output.result = self.write_with_gaps(&mut output);
        }
        output.gaps.clear();
        self.out.clear();
        self.output = Some(output);
    }

    fn write_with_gaps(&self, output: &mut Output<'a>) -> io::Result<()> {
        let (units, printed, gaps, text) = (output.units, output.printed, &output.gaps[..], &self.out[..]);
        let out = &mut *output.out;
        let Self { context, body, is_generic, debug_info, .. } = *self;
        let shared_names = matches!(gaps, [Gap { content: Content::Stretch(_), .. }, ..]).then_some(&self.names);

        let print = |queue: &Queue<io::Result<Vec<u8>>, io::Error>| {
            let names = shared_names.cloned().unwrap_or_default();
            let mut printer = Self { names, is_generic, debug_info, ..Self::new(context, body) };
            let mut room = 0;
            queue.serve(|index| {
                if let Content::Unit { index, .. } = gaps[index].content
                    && let Some(text) = printed(index)
                {
                    return text;
                }
                printer.out.reserve(room);
                printer.fill(&gaps[index], units);
                room = FULL.min(printer.out.len() * 5 / 4);
                Ok(std::mem::take(&mut printer.out))
            });
        };
        let mut written = 0;
        in_order(repeat_n(1, gaps.len()), print, |index, filling| {
            out.write_all(&text[std::mem::replace(&mut written, gaps[index].offset)..gaps[index].offset])?;
            out.write_all(&filling?)
        })?;
        out.write_all(&text[written..])
    }

    fn gap(&self, content: Content) -> Gap {
        Gap { offset: self.out.len(), content, indent: self.indent, default_dialect: self.default_dialect }
    }

    fn fill(&mut self, gap: &Gap, units: &'a [Body]) {
        (self.indent, self.default_dialect) = (gap.indent, gap.default_dialect);
        match gap.content {
            Content::Stretch(lines) => self.lines(lines, threshold(LINES_A_STRETCH)),
            Content::Unit { index, numbers } => {
                self.body = &units[index];
                self.body.warm();
                self.unit(numbers);
            }
        }
    }
}
