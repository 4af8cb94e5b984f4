//! A whole file: its top level, and the units that are read in parallel.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::locations::Owner;
use super::skim::Unit;
use super::{Found, Reader, aliases, foreign};
use crate::fault::Fault;
use crate::ir::{Alias, Attr, Body, Context, Loc, Module, NewOp, Op};
use crate::registry::Registry;
use crate::text::Result;
use crate::text::lexer::{END, Lexer, METADATA, hex_byte, lossy};

const BYTES_AN_OP: usize = 40;

/// Reads `source[range]`. Every `Loc` is an offset in the whole source.
///
/// Ops at the top level are put in a `builtin.module`, unless they are exactly one. Input that nests as deep as
/// [`super::MAX_NESTING`] needs more stack than threads have by default, on this thread and on rayon's.
pub fn read(registry: Arc<Registry>, source: &[u8], range: Range<usize>) -> Result<Module> {
    if source.len() >= u32::MAX as usize {
        return Err(Fault::new(Loc(0), "this file is larger than the limit of 4 GB").help("split it into modules"));
    }
    let source = &source[..range.end];
    let start = range.start + if source[range.start..].starts_with(b"\xef\xbb\xbf") { 3 } else { 0 };
    // The cuts are guesses, and a fault in a unit need not be the first. One reader alone settles both.
    read_module(Context::new(registry.clone()), source, start, true)
        .or_else(|_| read_module(Context::new(registry), source, start, false))
        .map_err(|fault| foreign::recognize(source, start).unwrap_or(fault))
}

/// A body, and the locations that were written in it.
type Part = (Body, Vec<(Owner, Attr)>);

fn read_module(context: Context, source: &[u8], start: usize, in_units: bool) -> Result<Module> {
    let mut reader = Reader::new(&context, source, start);
    reader.units = in_units.then(Vec::new);
    let (mut aliases, mut metadata) = (Vec::new(), Vec::new());
    let (mut root, root_locations) = reader.top_level(&mut aliases, &mut metadata)?;
    let mut found = std::mem::take(&mut reader.found);
    let parts = reader.read_units(&mut found)?;
    drop(reader);
    aliases::keep_named_locations(&context, &mut aliases, &found.may_name_locations);

    let (units, mut written): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
    written.push(root_locations);
    let (mut locations, mut argument_locations) = (FxHashMap::default(), FxHashMap::default());
    locations.reserve(written.iter().map(Vec::len).sum());
    for (index, written) in written.into_iter().enumerate() {
        for (owner, location) in written {
            match owner {
                Owner::Op(loc) => locations.insert(loc, location),
                Owner::Argument(value) => argument_locations.insert((index as u32, value), location),
            };
        }
    }
    // A module that was not written must not take the location of the first op.
    let loc = if locations.contains_key(&Loc(start as u32)) { source.len() } else { start };
    wrap_in_module(&context, &mut root, Loc(loc as u32));
    Ok(Module { context, root, units, aliases, locations, argument_locations, metadata, symbols: None })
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

    /// Each thread keeps one reader, and so its caches, for all the units that it takes.
    fn read_units(&self, found: &mut Found) -> Result<Vec<Part>> {
        let (context, source, aliases) = (self.context, self.source, &*self.aliases);
        let (units, next) = (self.units.as_deref().unwrap_or_default(), AtomicUsize::new(0));
        let work = |_| {
            let (mut reader, mut parts) = (Reader::new(context, source, source.len()), Vec::new());
            reader.aliases = Cow::Borrowed(aliases);
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(unit) = units.get(index) else { return Ok((parts, reader.found)) };
                parts.push((index, reader.unit(unit).inspect_err(|_| next.store(units.len(), Ordering::Relaxed))?));
            }
        };
        let threads = if units.len() > 1 { rayon::current_num_threads().min(units.len()) } else { units.len() };
        let shares: Vec<_> = match threads {
            0 | 1 => (0..threads).map(work).collect::<Result<_>>()?,
            _ => (0..threads).into_par_iter().map(work).collect::<Result<_>>()?,
        };
        let mut parts = Vec::with_capacity(units.len());
        for (share, more) in shares {
            parts.extend(share);
            found.may_name_locations.extend(more.may_name_locations);
            for (id, (value, at)) in more.distinct {
                if !context.same_attribute(found.distinct.entry(id).or_insert((value, at)).0, value) {
                    return Err(Fault::new(at, format!("`distinct[{id}]` holds two different attributes")));
                }
            }
        }
        parts.sort_unstable_by_key(|part| part.0);
        Ok(parts.into_iter().map(|part| part.1).collect())
    }

    fn unit(&mut self, unit: &Unit) -> Result<Part> {
        (self.lexer, self.place) = (Lexer::new(self.source, unit.start), unit.place);
        // The limit is for a unit that is long because of one constant.
        self.body.reserve(((unit.end - unit.start) / BYTES_AN_OP).min(1 << 16));
        self.whole_body(|this| {
            while this.position() < unit.end {
                this.op(Body::TOP)?;
            }
            let has_results = this.body.ops(Body::TOP).any(|op| this.body.results(op).len() > 0);
            if this.position() != unit.end || has_results {
                return Err(this.fault("these ops cannot be read apart from their neighbours"));
            }
            Ok(())
        })
    }

    fn whole_body(&mut self, read: impl FnOnce(&mut Self) -> Result<()>) -> Result<Part> {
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
