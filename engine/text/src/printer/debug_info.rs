//! The `loc(...)` of ops and arguments.

use std::sync::OnceLock;

use patternc_ir::{Body, Definition, Frame, Loc, Module, Op, Value};

use crate::spell::{write_integer, write_location, write_string};

pub struct DebugInfo<'a> {
    module: &'a Module,
    /// In quotes.
    source_name: Vec<u8>,
    line_starts: &'a [u32],
}

/// The text that modules were read from. Its lines are found once, and only if they are needed.
pub struct Source<'a> {
    text: &'a [u8],
    line_starts: OnceLock<Vec<u32>>,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, line_starts: OnceLock::new() }
    }
}

impl<'a> DebugInfo<'a> {
    pub fn new(module: &'a Module, name: &str, source: &'a Source) -> Self {
        let mut source_name = Vec::new();
        write_string(name.as_bytes(), &mut source_name);
        let ends = memchr::memchr_iter(b'\n', source.text);
        let line_starts =
            source.line_starts.get_or_init(|| [0].into_iter().chain(ends.map(|end| end as u32 + 1)).collect());
        Self { module, source_name, line_starts }
    }

    pub fn write_op(&self, body: &Body, op: Op, out: &mut Vec<u8>) {
        self.write(body, body.debug_loc(op), out);
    }

    /// An argument that a rule made has the location of the op around it.
    pub fn write_argument(&self, body: &Body, argument: Value, out: &mut Vec<u8>) {
        match (body.argument_debug_loc(argument), body.definition(argument)) {
            (Some(loc), _) => self.write(body, loc, out),
            (None, Definition::Argument(block)) => self.write_op(body, body.owner_of(body.region_of(block)), out),
            (None, Definition::Result(op)) => self.write_op(body, op, out),
        }
    }

    /// Several frames are written `callsite(a at callsite(b at c))`.
    fn write(&self, body: &Body, loc: Loc, out: &mut Vec<u8>) {
        out.extend_from_slice(b" loc(");
        let (mut last, mut open) = (None, 1);
        body.frames(&self.module.context, loc, |frame| {
            if let Some(callee) = last.replace(frame) {
                out.extend_from_slice(b"callsite(");
                self.write_frame(callee, out);
                out.extend_from_slice(b" at ");
                open += 1;
            }
        });
        last.into_iter().for_each(|frame| self.write_frame(frame, out));
        out.extend(std::iter::repeat_n(b')', open));
    }

    fn write_frame(&self, frame: Frame, out: &mut Vec<u8>) {
        let loc = match frame {
            Frame::Given(location) => return write_location(&self.module.context, location, out),
            Frame::Written(loc) => loc,
        };
        if let Some(&location) = self.module.locations.get(&loc) {
            return write_location(&self.module.context, location, out);
        }
        let line = self.line_starts.partition_point(|&start| start <= loc.0);
        out.extend_from_slice(&self.source_name);
        for number in [line as u32, loc.0 - self.line_starts[line - 1] + 1] {
            out.push(b':');
            write_integer(number, out);
        }
    }
}
