//! Reads the units that were skimmed over, on all threads.

use std::borrow::Cow;

use patternc_ir::fault::Fault;
use patternc_ir::in_order::{Queue, in_order};
use patternc_ir::{Body, Region};

use super::file::Part;
use super::skim::Unit;
use super::{Found, Reader};
use crate::Result;
use crate::lexer::{Lexer, skip_trivia};

const BYTES_AN_OP: usize = 40;

impl Reader<'_> {
    /// Gives what becomes of each unit, in order. Each thread keeps one reader and one `visitor`, and so their caches.
    pub(super) fn read_units<T: Send, V: FnMut(usize, Part) -> Result<T>>(
        &self,
        skips_regions: bool,
        found: &mut Found,
        visitor: impl Fn() -> V + Sync,
    ) -> Result<Vec<T>> {
        let (context, source, aliases) = (self.context, self.source, &*self.aliases);
        let (units, shares) = (self.units.as_deref().unwrap_or_default(), boxcar::Vec::new());
        let work = |queue: &Queue<Result<T>, Box<Fault>>| {
            let (mut reader, mut visit) = (Reader::new(context, source, source.len()), visitor());
            (reader.aliases, reader.skips_regions) = (Cow::Borrowed(aliases), skips_regions);
            // After a fault the reader is fit for no other unit.
            let mut fault = None;
            queue.serve(|index| {
                fault.clone().map_or(Ok(()), Err)?;
                reader
                    .unit(&units[index])
                    .and_then(|part| visit(index, part))
                    .inspect_err(|new| fault = Some(new.clone()))
            });
            shares.push(reader.found);
        };
        let mut results = Vec::with_capacity(units.len());
        in_order(units.iter().map(|unit| unit.end - unit.start), work, |_, result| {
            result.map(|result| results.push(result))
        })?;
        for more in shares {
            found.may_name_locations.extend(more.may_name_locations);
            found.identities.merge(context, more.identities)?;
            for (id, (value, at)) in more.distinct {
                if !context.same_attribute(found.distinct.entry(id).or_insert((value, at)).0, value) {
                    return Err(Fault::new(at, format!("`distinct[{id}]` holds two different attributes")));
                }
            }
        }
        Ok(results)
    }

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

    fn unit(&mut self, unit: &Unit) -> Result<Part> {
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
