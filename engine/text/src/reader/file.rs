//! A whole file: its top level, and then its units.

use std::ops::Range;
use std::sync::Arc;

use patternc_ir::fault::Fault;
use patternc_ir::{Alias, Attr, Body, Context, Dialects, Loc, Module, NewOp, Op};

use super::{Reader, Unread, foreign};
use crate::lexer::{END, METADATA, hex_byte, lossy};
use crate::{Result, new_context};

/// A larger body keeps the arena that it was read into, which costs less than a copy.
const MAX_TRIMMED_OPS: usize = 1500;

/// Reads `source[range]`. Every `Loc` is an offset in the whole source.
///
/// Ops at the top level are put in a `builtin.module`, unless they are exactly one. Input that nests as deep as
/// [`super::MAX_NESTING`] needs more stack than threads have by default, on this thread and on rayon's.
pub fn read(dialects: Arc<dyn Dialects>, source: &[u8], range: Range<usize>) -> Result<Module> {
    let source = within_limit(source, range.end)?;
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

/// A body, and the locations that were written in it.
pub type LocatedBody = (Body, Vec<(Loc, Attr)>);

fn read_module(context: Context, source: &[u8], start: usize, in_units: bool) -> Result<Module> {
    SkimmedModule::with(context, source, start, in_units)?.whole()
}

/// A module whose top level has been read, and whose units have only been skimmed. Unlike those of [`read`], a fault in
/// what is made of it may come from a wrong cut.
pub struct SkimmedModule<'a> {
    module: Module,
    start: usize,
    pub unread: Unread<'a>,
}

impl<'a> SkimmedModule<'a> {
    pub fn read(dialects: Arc<dyn Dialects>, source: &'a [u8], range: Range<usize>) -> Result<Self> {
        let source = within_limit(source, range.end)?;
        Self::with(new_context(dialects), source, after_byte_order_mark(source, range.start), true)
    }

    pub fn whole(self) -> Result<Module> {
        self.fill(false).map(|(module, unread)| unread.finish(module))
    }

    /// The module with the ops at the top of its units, and nothing of what is in them.
    pub fn skeleton(self) -> Result<(Module, Unread<'a>)> {
        self.fill(true)
    }

    fn with(context: Context, source: &'a [u8], start: usize, in_units: bool) -> Result<Self> {
        let mut reader = Reader::new(&context, source, start);
        reader.units = in_units.then(Vec::new);
        let (mut aliases, mut metadata) = (Vec::new(), Vec::new());
        let (root, locations) = reader.top_level(&mut aliases, &mut metadata)?;
        let (unread, locations) = (Unread::after(reader, source), locations.into_iter().collect());
        let module = Module { context, root, units: Vec::new(), aliases, locations, metadata, symbols: None };
        Ok(Self { module, start, unread })
    }

    fn fill(self, skips_regions: bool) -> Result<(Module, Unread<'a>)> {
        let (Self { mut module, start, mut unread }, mut written) = (self, Vec::new());
        let keep = |_, (body, locations)| {
            module.units.push(body);
            written.push(locations);
            Ok(())
        };
        unread.read_units(&module.context, skips_regions, || |_, part| Ok(part), keep)?;
        module.locations.reserve(written.iter().map(Vec::len).sum());
        module.locations.extend(written.into_iter().flatten());
        // A module that was not written must not take the location of the first op.
        let loc = if module.locations.contains_key(&Loc(start as u32)) { unread.source.len() } else { start };
        wrap_in_module(&module.context, &mut module.root, Loc(loc as u32));
        Ok((module, unread))
    }
}

fn within_limit(source: &[u8], end: usize) -> Result<&[u8]> {
    if source.len() >= u32::MAX as usize {
        return Err(Fault::new(Loc(0), "this file is larger than the limit of 4 GB").help("split it into modules"));
    }
    Ok(&source[..end])
}

fn wrap_in_module(context: &Context, body: &mut Body, loc: Loc) {
    let (kind, first) = (context.op_kind(b"builtin.module"), body.first_op(Body::TOP));
    if body.kind(first) == kind && body.next(first).is_none() {
        return;
    }
    let (region, block) = body.new_region_with_block();
    body.move_ops(Body::TOP, block, Op::NONE);
    let module = body.new_op(&NewOp { kind, loc, regions: &[region], ..NewOp::default() });
    body.append_op(Body::TOP, module);
}

impl Reader<'_> {
    fn top_level(&mut self, aliases: &mut Vec<Alias>, metadata: &mut Vec<Box<[u8]>>) -> Result<LocatedBody> {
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

    pub(super) fn whole_body(&mut self, read: impl FnOnce(&mut Self) -> Result<()>) -> Result<LocatedBody> {
        let outer = self.open_scope(true);
        read(self)?;
        self.close_scope(outer)?;
        self.finish_values()?;
        self.names.trim();
        Ok((self.take_body(), self.take_locations()?))
    }

    /// The arena stays for the next body, which then need not grow one of its own, unless it is too large to copy.
    fn take_body(&mut self) -> Body {
        if self.body.op_count() > MAX_TRIMMED_OPS {
            return std::mem::take(&mut self.body);
        }
        let body = self.body.trimmed();
        self.body.copy_from(&Body::default());
        body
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
