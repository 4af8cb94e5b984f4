//! A whole file: the root body's text, with the units printed in parallel and written into its gaps.

use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::Printer;
use super::names::{Counters, unit_index};
use crate::ir::{Block, Body, Definition, Loc, Module, Op, OpKind, Value};
use crate::text::spell::{write_integer, write_location, write_string};

/// A printer that may write does so when it holds this many bytes.
const FULL: usize = 256 << 10;
/// A unit with more ops is written as it is printed, instead of being held.
const HUGE_UNIT: usize = 1 << 15;
const UNITS_A_THREAD: usize = 4;

#[derive(Clone, Copy, Debug, Default)]
pub struct PrintOptions<'a> {
    /// Use the generic form for every op.
    pub generic: bool,
    /// Print the location of each op and argument: the one that was written, or else its place in the source.
    pub debug_info: bool,
    /// The file name in those places.
    pub source_name: &'a str,
}

/// Prints a module that was read from `source`. The text ends with one line break.
pub fn print(module: &Module, options: PrintOptions, source: &[u8], out: &mut (dyn Write + Send)) -> io::Result<()> {
    let debug_info = options.debug_info.then(|| DebugInfo::new(module, options.source_name, source));
    let mut printer = Printer::new(&module.context, &module.root);
    (printer.is_generic, printer.debug_info) = (options.generic, debug_info.as_ref());
    printer.body_index = module.units.len() as u32;
    printer.output = Some(Box::new(Output { units: &module.units, out, gaps: Vec::new(), result: Ok(()) }));
    printer.names.number_root(&module.root, &module.units);

    for alias in module.aliases.iter().filter(|alias| options.debug_info || !alias.is_debug_info) {
        [&alias.name, &b" = "[..], &alias.definition, b"\n"].iter().for_each(|text| printer.write(text));
        printer.flush_if_full();
    }
    for op in module.root.ops(Body::TOP) {
        printer.op(op);
        printer.byte(b'\n');
    }
    printer.flush();
    let Some(output) = printer.output else { return Ok(()) };
    output.result?;
    let mut sections = module.metadata.iter().flat_map(|section| [&b"\n"[..], section, b"\n"]);
    sections.try_for_each(|text| output.out.write_all(text))
}

pub struct Output<'a> {
    units: &'a [Body],
    out: &'a mut (dyn Write + Send),
    gaps: Vec<Gap>,
    /// After a failure, nothing more is written.
    result: io::Result<()>,
}

/// Where in the pending text a unit belongs, and how it is to be printed there.
#[derive(Clone, Copy)]
struct Gap {
    offset: usize,
    unit: usize,
    numbers: (u32, Counters),
    indent: usize,
    default_dialect: Option<&'static str>,
}

impl<'a> Printer<'a> {
    pub(super) fn leave_gap(&mut self, op: Op) {
        let Some(output) = &mut self.output else { return };
        let unit = unit_index(self.body, op);
        let (numbers, indent, default_dialect) = (self.names.units[unit], self.indent, self.default_dialect);
        let gap = Gap { offset: self.out.len(), unit, numbers, indent, default_dialect };
        let body = &output.units[unit];
        if body.op_count() < HUGE_UNIT {
            return output.gaps.push(gap);
        }
        self.flush();
        let mut printer = self.sibling();
        printer.output = self.output.take();
        printer.unit(body, &gap);
        printer.flush();
        self.output = printer.output;
    }

    #[inline]
    pub(super) fn flush_if_full(&mut self) {
        if self.out.len() >= FULL && self.output.is_some() {
            self.flush();
        }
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
            output.result = self.write_with_units(&mut output);
        }
        output.gaps.clear();
        self.out.clear();
        self.output = Some(output);
    }

    /// One batch of units is written while the next is printed.
    fn write_with_units(&self, output: &mut Output<'a>) -> io::Result<()> {
        let (units, gaps, text, out) = (output.units, &output.gaps[..], &self.out[..], &mut *output.out);
        let (context, is_generic, debug_info) = (self.context, self.is_generic, self.debug_info);
        let spare_printers = Mutex::new(Vec::new());
        let spares = || spare_printers.lock().unwrap_or_else(PoisonError::into_inner);
        let print_unit = |(gap, buffer): (&Gap, &mut Vec<u8>)| {
            let body = &units[gap.unit];
            let mut printer =
                spares().pop().unwrap_or_else(|| Printer { is_generic, debug_info, ..Printer::new(context, body) });
            buffer.clear();
            std::mem::swap(&mut printer.out, buffer);
            printer.unit(body, gap);
            std::mem::swap(&mut printer.out, buffer);
            spares().push(printer);
        };
        let mut written = 0;
        let mut write_batch = |gaps: &[Gap], buffers: &[Vec<u8>]| {
            gaps.iter().zip(buffers).try_for_each(|(gap, buffer)| {
                out.write_all(&text[std::mem::replace(&mut written, gap.offset)..gap.offset])?;
                out.write_all(buffer)
            })
        };

        let threads = if gaps.len() > 1 { rayon::current_num_threads() } else { 1 };
        if threads == 1 {
            let mut buffer = [Vec::new()];
            for gap in gaps {
                print_unit((gap, &mut buffer[0]));
                write_batch(&[*gap], &buffer)?;
            }
        } else {
            let size = threads * UNITS_A_THREAD;
            let (mut ready, mut ready_buffers, mut buffers) = (&[][..], vec![Vec::new(); size], vec![Vec::new(); size]);
            for batch in gaps.chunks(size) {
                let print_batch = || batch.par_iter().zip(&mut buffers).with_max_len(1).for_each(print_unit);
                rayon::join(|| write_batch(ready, &ready_buffers), print_batch).0?;
                std::mem::swap(&mut ready_buffers, &mut buffers);
                ready = batch;
            }
            write_batch(ready, &ready_buffers)?;
        }
        out.write_all(&text[written..])
    }

    fn sibling(&self) -> Self {
        Self { is_generic: self.is_generic, debug_info: self.debug_info, ..Self::new(self.context, self.body) }
    }

    fn unit(&mut self, body: &'a Body, gap: &Gap) {
        (self.body, self.body_index) = (body, gap.unit as u32);
        (self.indent, self.default_dialect) = (gap.indent, gap.default_dialect);
        self.names.number_unit(body, gap.numbers);
        body.ops(Body::TOP).for_each(|op| self.op_line(op));
    }
}

pub struct DebugInfo<'a> {
    module: &'a Module,
    /// In quotes.
    source_name: Vec<u8>,
    line_starts: Vec<u32>,
}

impl<'a> DebugInfo<'a> {
    fn new(module: &'a Module, name: &str, source: &[u8]) -> Self {
        let mut source_name = Vec::new();
        write_string(name.as_bytes(), &mut source_name);
        let line_starts = [0].into_iter().chain(memchr::memchr_iter(b'\n', source).map(|end| end as u32 + 1)).collect();
        Self { module, source_name, line_starts }
    }

    pub fn write_op(&self, loc: Loc, out: &mut Vec<u8>) {
        self.write(self.module.locations.get(&loc).copied(), loc, out);
    }

    /// An argument that a rule made has the location of the op around it.
    pub fn write_argument(&self, body: &Body, body_index: u32, argument: Value, out: &mut Vec<u8>) {
        let written = self.module.argument_locations.get(&(body_index, argument)).copied();
        match (body.argument_loc(argument), body.definition(argument)) {
            (Some(loc), _) => self.write(written, loc, out),
            (None, Definition::Argument(block)) => self.write_op(body.loc(body.owner_of(body.region_of(block))), out),
            (None, Definition::Result(op)) => self.write_op(body.loc(op), out),
        }
    }

    fn write(&self, written: Option<crate::ir::Attr>, loc: Loc, out: &mut Vec<u8>) {
        out.extend_from_slice(b" loc(");
        if let Some(location) = written {
            write_location(&self.module.context, location, out);
        } else {
            let line = self.line_starts.partition_point(|&start| start <= loc.0);
            out.extend_from_slice(&self.source_name);
            for number in [line as u32, loc.0 - self.line_starts[line - 1] + 1] {
                out.push(b':');
                write_integer(number, out);
            }
        }
        out.push(b')');
    }
}
