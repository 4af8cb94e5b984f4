//! A whole file: its top level, and then its units.

use std::ops::Range;
use std::sync::Arc;

use patternc_ir::fault::Fault;
use patternc_ir::{Alias, Attr, Body, Context, Dialects, Loc, Module, NewOp, Op};
use rustc_hash::FxHashMap;

use super::{Found, Reader, aliases, foreign};
use crate::lexer::{END, METADATA, hex_byte, lossy};
use crate::{Result, new_context};

/// Reads `source[range]`. Every `Loc` is an offset in the whole source.
///
/// Ops at the top level are put in a `builtin.module`, unless they are exactly one. Input that nests as deep as
/// [`super::MAX_NESTING`] needs more stack than threads have by default, on this thread and on rayon's.
pub fn read(dialects: Arc<dyn Dialects>, source: &[u8], range: Range<usize>) -> Result<Module> {
    if source.len() >= u32::MAX as usize {
        return Err(Fault::new(Loc(0), "this file is larger than the limit of 4 GB").help("split it into modules"));
    }
    let source = &source[..range.end];
    let start = after_byte_order_mark(source, range.start);
    // The cuts are guesses, and a fault in a unit need not be the first. One reader alone settles both.
    read_module(new_context(dialects.clone()), source, start, true)
        .or_else(|_| read_module(new_context(dialects), source, start, false))
        .map_err(|fault| foreign::recognize(source, start).unwrap_or(fault))
}

/// Where a text begins, given where its bytes do.
pub fn after_byte_order_mark(source: &[u8], start: usize) -> usize {
    start + if source[start..].starts_with(b"\xef\xbb\xbf") { 3 } else { 0 }
}

/// A module that is read without being held: only the ops at the top of its units are, without what is in them.
pub struct Skeleton<'a> {
    pub root: Body,
    pub units: Vec<Body>,
    reader: Reader<'a>,
    found: Found,
}

impl<'a> Skeleton<'a> {
    /// Unlike those of [`read`], its faults and those of [`Skeleton::visit_units`] may come from a wrong cut.
    pub fn read(context: &'a Context, source: &'a [u8], start: usize) -> Result<Self> {
        let mut reader = Reader::new(context, source, after_byte_order_mark(source, start));
        reader.units = Some(Vec::new());
        let (mut root, _) = reader.top_level(&mut Vec::new(), &mut Vec::new())?;
        wrap_in_module(context, &mut root, Loc(start as u32));
        let units = reader.read_units(true, &mut Found::default(), || |_, part: Part| Ok(part.0))?;
        Ok(Self { root, units, found: std::mem::take(&mut reader.found), reader })
    }

    /// Reads each unit in full, shows it and its index to that thread's visitor, and drops it.
    pub fn visit_units<V: FnMut(usize, &mut Body) -> Result<()>>(
        mut self,
        visitor: impl Fn() -> V + Sync,
    ) -> Result<()> {
        let (units, places) =
            (&self.units, |body: &Body| body.ops(Body::TOP).map(|op| body.loc(op)).collect::<Vec<_>>());
        let checking = || {
            let mut visit = visitor();
            move |index: usize, (mut body, _): Part| match places(&body) == places(&units[index]) {
                true => visit(index, &mut body),
                false => Err(Fault::new(body.loc(body.first_op(Body::TOP)), "a region was skipped too far")),
            }
        };
        self.reader.read_units(false, &mut self.found, checking).map(drop)
    }
}

/// A body, and the locations that were written in it.
pub(super) type Part = (Body, Vec<(Loc, Attr)>);

fn read_module(context: Context, source: &[u8], start: usize, in_units: bool) -> Result<Module> {
    let mut reader = Reader::new(&context, source, start);
    reader.units = in_units.then(Vec::new);
    let (mut aliases, mut metadata) = (Vec::new(), Vec::new());
    let (mut root, root_locations) = reader.top_level(&mut aliases, &mut metadata)?;
    let mut found = std::mem::take(&mut reader.found);
    let parts = reader.read_units(false, &mut found, || |_, part| Ok(part))?;
    drop(reader);
    aliases::keep_named_locations(&context, &mut aliases, &found.may_name_locations);

    let (units, mut written): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
    written.push(root_locations);
    let mut locations = FxHashMap::default();
    locations.reserve(written.iter().map(Vec::len).sum());
    locations.extend(written.into_iter().flatten());
    // A module that was not written must not take the location of the first op.
    let loc = if locations.contains_key(&Loc(start as u32)) { source.len() } else { start };
    wrap_in_module(&context, &mut root, Loc(loc as u32));
    Ok(Module { context, root, units, aliases, locations, metadata, symbols: None })
}

fn wrap_in_module(context: &Context, body: &mut Body, loc: Loc) {
    let (kind, first) = (context.op_kind(b"builtin.module"), body.first_op(Body::TOP));
    if body.kind(first) == kind && body.next(first).is_none() {
        return;
    }
    let (region, block) = (body.new_region(), body.new_block());
    body.append_block(region, block);
    body.move_ops(Body::TOP, block, Op::NONE);
    let module = body.new_op(&NewOp { kind, loc, regions: &[region], ..NewOp::default() });
    body.append_op(Body::TOP, module);
}

impl Reader<'_> {
    fn top_level(&mut self, aliases: &mut Vec<Alias>, metadata: &mut Vec<Box<[u8]>>) -> Result<Part> {
        self.whole_body(|this| {
            loop {
                match this.peek() {
                    END => return Ok(()),
                    METADATA => metadata.push(this.metadata()?),
                    b'#' | b'!' => aliases.push(this.define_alias()?),
                    _ => this.op(Body::TOP)?,
                }
            }
        })
    }

    pub(super) fn whole_body(&mut self, read: impl FnOnce(&mut Self) -> Result<()>) -> Result<Part> {
        let outer = self.open_scope(true);
        read(self)?;
        self.close_scope(outer)?;
        self.finish_values()?;
        self.names.trim();
        Ok((std::mem::take(&mut self.body), self.take_locations()?))
    }

    /// Reads `{-# section: { owner: { key: value } } #-}`, and gives its text.
    fn metadata(&mut self) -> Result<Box<[u8]>> {
        let start = self.position();
        self.advance(3);
        let mut is_first = true;
        while !self.eat_punctuation(b"#-}") {
            if !std::mem::take(&mut is_first) && !self.eat(b',') {
                return Err(self.expected("`,` or `#-}`"));
            }
            let (at, section) = (self.loc(), self.word("`dialect_resources` or `external_resources`")?);
            if !matches!(section, b"dialect_resources" | b"external_resources") {
                let message =
                    format!("expected `dialect_resources` or `external_resources`, found `{}`", lossy(section));
                return Err(Fault::new(at, message));
            }
            self.expect(b':')?;
            self.list(b'{', b'}', |this| {
                let owner = this.word("the name of the resources' owner")?;
                this.expect(b':')?;
                this.list(b'{', b'}', |this| this.resource(section == b"dialect_resources" && owner == b"builtin"))
            })?;
        }
        Ok(self.source[start..self.previous_end()].into())
    }

    fn resource(&mut self, is_blob: bool) -> Result<()> {
        self.word_or_string("a resource's name")?;
        self.expect(b':')?;
        if !is_blob && (self.eat_keyword(b"true") || self.eat_keyword(b"false")) {
            return Ok(());
        }
        let (at, text) = (self.loc(), self.string()?);
        if is_blob && !text.strip_prefix(b"0x").is_some_and(is_aligned_blob) {
            let message = "a blob must be `0x`, its alignment in four bytes, and its data, all in hexadecimal";
            return Err(Fault::new(at, message).note("the alignment is a power of two, with its low byte first"));
        }
        Ok(())
    }
}

fn is_aligned_blob(digits: &[u8]) -> bool {
    let ones = |alignment: &[u8]| alignment.chunks(2).map(|pair| hex_byte(pair[0], pair[1]).count_ones()).sum::<u32>();
    digits.len().is_multiple_of(2)
        && digits.iter().all(u8::is_ascii_hexdigit)
        && digits.get(..8).is_some_and(|it| ones(it) <= 1)
}
