//! Reads the units that were skimmed over, on all threads.

use std::borrow::Cow;

use patternc_ir::fault::Fault;
use patternc_ir::in_order::{Queue, in_order};
use patternc_ir::{Body, Context, Module, Region};

use super::aliases::{AliasesByName, keep_named_locations};
use super::file::LocatedBody;
use super::skim::Unit;
use super::{Found, Reader};
use crate::Result;
use crate::lexer::{Lexer, skip_trivia};

const BYTES_AN_OP: usize = 40;

/// The text of a module's units, and what it takes to read them.
pub struct Unread<'a> {
    pub(super) source: &'a [u8],
    units: Vec<Unit>,
    aliases: AliasesByName<'a>,
    found: Found,
}

impl<'a> Unread<'a> {
    /// From the reader that has read the top level.
    pub(super) fn after(reader: Reader, source: &'a [u8]) -> Self {
        let aliases = reader.aliases.iter().map(|(name, &it)| (&source[it.at.0 as usize..][..name.len()], it));
        Self { source, aliases: aliases.collect(), units: reader.units.unwrap_or_default(), found: reader.found }
    }

    /// The length of each unit's text.
    pub fn sizes(&self) -> impl Iterator<Item = usize> {
        self.units.iter().map(|unit| unit.end - unit.start)
    }

    /// Reads each unit of a skeleton in full, and gives it and its index to that thread's visitor. `take` gets what
    /// becomes of them, in order.
    pub fn visit<T: Send, V: FnMut(usize, LocatedBody) -> Result<T>>(
        &mut self,
        skeleton: &Module,
        visitor: impl Fn() -> V + Sync,
        take: impl FnMut(usize, T) -> Result<()> + Send,
    ) -> Result<()> {
        let checking = || {
            let mut visit = visitor();
            move |index: usize, part: LocatedBody| {
                let body = &part.0;
                if !body.has_same_headers(&skeleton.units[index]) {
                    return Err(Fault::new(body.loc(body.first_op(Body::TOP)), "a region was skipped too far"));
                }
                visit(index, part)
            }
        };
        self.read_units(&skeleton.context, false, checking, take)
    }

    /// To be called once every unit has been read in full.
    pub fn finish(self, mut module: Module) -> Module {
        keep_named_locations(&module.context, &mut module.aliases, &self.found.may_name_locations);
        module
    }

    /// Each thread keeps one reader and one `visitor`, and so their caches.
    pub(super) fn read_units<T: Send, V: FnMut(usize, LocatedBody) -> Result<T>>(
        &mut self,
        context: &Context,
        skips_regions: bool,
        visitor: impl Fn() -> V + Sync,
        mut take: impl FnMut(usize, T) -> Result<()> + Send,
    ) -> Result<()> {
        let shares = boxcar::Vec::new();
        let work = |queue: &Queue<Result<T>, Box<Fault>>| {
            let (mut reader, mut visit) = (Reader::new(context, self.source, self.source.len()), visitor());
            (reader.aliases, reader.skips_regions) = (Cow::Borrowed(&self.aliases), skips_regions);
            // After a fault the reader is fit for no other unit.
            let mut fault = None;
            queue.serve(|index| {
                fault.clone().map_or(Ok(()), Err)?;
                reader
                    .unit(&self.units[index])
                    .and_then(|part| visit(index, part))
                    .inspect_err(|new| fault = Some(new.clone()))
            });
            shares.push(reader.found);
        };
        in_order(self.sizes(), work, |index, result| take(index, result?))?;
        let found = &mut self.found;
        for more in shares {
            found.may_name_locations.extend(more.may_name_locations);
            found.identities.merge(context, more.identities)?;
            for (id, (value, at)) in more.distinct {
                if !context.same_attribute(found.distinct.entry(id).or_insert((value, at)).0, value) {
                    return Err(Fault::new(at, format!("`distinct[{id}]` holds two different attributes")));
                }
            }
        }
        Ok(())
    }
}

impl Reader<'_> {
    /// Goes past a region, and gives one that has an empty block if that has any.
    pub(super) fn hollow_region(&mut self, has_arguments: bool) -> Result<Region> {
        let is_empty =
            self.peek() == b'{' && self.source.get(skip_trivia(self.source, self.position() + 1)) == Some(&b'}');
        let region = self.skip_region()?;
        if has_arguments || !is_empty {
            let block = self.body.new_block();
            self.body.append_block(region, block);
        }
        Ok(region)
    }

    fn unit(&mut self, unit: &Unit) -> Result<LocatedBody> {
        (self.lexer, self.place) = (Lexer::new(self.source, unit.start), unit.place);
        if !self.skips_regions {
            // The limit is for a unit that is long because of one constant.
            self.body.reserve(((unit.end - unit.start) / BYTES_AN_OP).min(1 << 16));
        }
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
}
