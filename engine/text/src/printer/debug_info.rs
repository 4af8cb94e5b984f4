//! The `loc(...)` of ops and arguments.

use std::sync::OnceLock;

use patternc_ir::{Attr, Body, Definition, Loc, Module, Value};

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

    fn write(&self, written: Option<Attr>, loc: Loc, out: &mut Vec<u8>) {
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
