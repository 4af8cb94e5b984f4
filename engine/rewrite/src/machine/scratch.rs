//! Lets rules run on ops that are in no module.

use std::mem::{swap, take};

use patternc_ir::Body;

use super::Machine;

impl Machine<'_> {
    /// Empties `scratch`, and has it stand in for the body while `work` runs.
    pub fn in_scratch<T>(&mut self, scratch: &mut Body, work: impl FnOnce(&mut Self) -> T) -> T {
        scratch.copy_from(&Body::default());
        swap(&mut self.body, scratch);
        let kept = (take(&mut self.scope), take(&mut self.edits));
        let result = work(self);
        (self.scope, self.edits) = kept;
        swap(&mut self.body, scratch);
        result
    }

    /// Whether the last rule passed a limit.
    pub fn is_runaway(&self) -> bool {
        self.is_runaway
    }

    /// The code that the last rule gave to `stop`. It is empty if the rule ended otherwise.
    pub fn stop_code(&self) -> &[u8] {
        self.stop_code.some().map_or(b"", |code| self.context.text(code))
    }
}
