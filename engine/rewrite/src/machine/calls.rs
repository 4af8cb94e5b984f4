//! The calls that a failure came out of. They are noted as it leaves each, so a call that succeeds costs nothing.

use super::{Machine, Stop};

/// Of a longer chain, the calls in the middle are left out.
const MAX_SHOWN: usize = 8;

impl Machine<'_> {
    /// Notes a call in a user's rule file. A verifier speaks to those who wrote the IR, and so names none.
    #[cold]
    pub fn failed_in(&mut self, site: &str) -> Stop {
        let is_shown = self.ir.edits.is_allowed && (self.wants_reason() || self.evaluator.is_runaway);
        let calls = &mut self.evaluator.failed_calls;
        if is_shown && calls.last().is_none_or(|last| last != site) {
            if calls.len() == MAX_SHOWN {
                calls.remove(MAX_SHOWN / 2);
                calls[MAX_SHOWN / 2] = "in more calls".to_owned();
            }
            calls.push(site.to_owned());
        }
        Stop
    }

    /// [`Machine::reason`], and then the calls from the innermost.
    pub fn reason_with_calls(&self) -> String {
        match &self.evaluator.failed_calls[..] {
            [] => self.evaluator.reason.clone(),
            calls => format!("{} ({})", self.evaluator.reason, calls.join("; ")),
        }
    }
}
