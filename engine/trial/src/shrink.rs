//! Takes ops out of a program: those that make it undefined, or all that a difference does not need.

use patternc_execute::Cause;
use patternc_ir::OpKind;

use crate::Bench;
use crate::judge::{Difference, Outcome};
use crate::listing::Listing;
use crate::lowering::Lowering;

/// How many ops may be taken out to make a program defined, and how many programs one shrinking may try.
const MAX_REPAIRS: usize = 10;
const MAX_TRIES: usize = 300;

impl Bench<'_> {
    /// The program without the ops at which it is undefined. A user's own ops are put together at random, so where there
    /// are such, an op that frees what is used later goes too, and one that aborts unless it `may_abort`.
    pub fn repaired(&self, text: &str, index_width: u32, may_abort: &[OpKind]) -> Option<String> {
        let has_own_ops = !self.own_ops.is_empty();
        let names = may_abort.iter().filter_map(|&kind| Some(self.trial.rulebook.registry.op(kind)?.def.name));
        let mut listing = Listing::new(text);
        for _ in 0..MAX_REPAIRS {
            let text = listing.text();
            let (cause, fault) = match self.observe_text(&text, index_width).ok()?.stop {
                Some((Cause::Refused, _)) => return None,
                Some(stop) => stop,
                None => return Some(text),
            };
            let labelled = |start| fault.related.iter().rfind(|it| it.1.starts_with(start)).map(|it| it.0);
            let place = labelled("freed").filter(|_| has_own_ops).or(labelled("in this call")).unwrap_or(fault.at);
            let line = listing.statement_at(place)?;
            if cause == Cause::Aborted && (!has_own_ops || names.clone().any(|name| listing.mentions(line, name))) {
                return Some(text);
            }
            listing = listing.without(line);
        }
        None
    }

    /// Leaves out or bypasses one op after another, for as long as there is a difference.
    pub fn shrunk(&self, text: &str, lowering: &Lowering) -> Option<(Listing, Difference)> {
        let mut tries = 0..MAX_TRIES;
        let mut differing =
            |listing: Listing| match tries.next().map(|_| self.judge(&listing.text(), lowering, None))? {
                Outcome::Differs(difference) => Some((listing, difference)),
                _ => None,
            };
        let (mut least, mut size) = (differing(Listing::new(text))?, usize::MAX);
        while least.0.len() < std::mem::replace(&mut size, least.0.len()) {
            // From the front, each op that goes takes many users with it.
            for bypasses in [false, true] {
                let mut line = 0;
                while line < least.0.len() {
                    let listing = &least.0;
                    let smaller = match bypasses {
                        _ if !listing.begins_op(line) => None,
                        false => differing(listing.without(line)),
                        true => (listing.stand_ins(line).iter()).find_map(|it| differing(listing.bypassing(line, it))),
                    };
                    match smaller {
                        Some(smaller) => least = smaller,
                        None => line += 1,
                    }
                }
            }
        }
        Some(least)
    }
}
