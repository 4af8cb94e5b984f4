//! What only the command line asks of a pipeline. None of it is part of the stable interface.

use std::io::Write;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use patternc_engine::driver::Observation;
use patternc_engine::fault::Fault;

use super::{Pipeline, Step};
use crate::Error;

#[doc(hidden)]
impl Pipeline {
    /// [`Pipeline::pass_with`], for a pass that runs only in the ops that `anchors` lead to from the module.
    pub fn pass_in(&mut self, anchors: &[&str], flag: &str, options: &[(&str, &str)]) -> &mut Self {
        let options = options.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect();
        let anchors = anchors.iter().map(|&anchor| anchor.to_owned()).collect();
        self.add(Step::Pass { flag: flag.to_owned(), options, anchors })
    }

    /// Verifies the module at this point.
    pub fn verify_here(&mut self) -> &mut Self {
        self.add(Step::Verify)
    }

    /// Hands the module's text at this point to `show`.
    pub fn show_here(&mut self, show: impl Fn(&[u8]) + Send + Sync + RefUnwindSafe + 'static) -> &mut Self {
        self.add(Step::Show(Arc::new(show)))
    }

    /// What separates the parts of a split input, and those of the output.
    pub fn markers(&mut self, input: &str, output: &str) -> &mut Self {
        self.markers = Some([input, output].map(str::to_owned));
        self
    }

    /// The command line alone may tune the process's allocator.
    pub fn on_thread_start(&mut self, prepare: fn()) {
        self.thread_start = Some(prepare);
    }

    /// The process is about to end, so freeing the last module would only delay that.
    pub fn leave_memory(&mut self) {
        self.leaves_memory = true;
    }

    pub fn rewrite_observed(
        &self,
        name: &str,
        input: &[u8],
        output: &mut (dyn Write + Send),
        observation: Option<&mut Observation>,
    ) -> Result<(), Error> {
        self.rewrite_judged(name, input, output, observation, |faults| faults)
    }

    /// The error has the faults that `judge` makes of those that were found.
    pub fn rewrite_judged(
        &self,
        name: &str,
        input: &[u8],
        output: &mut (dyn Write + Send),
        observation: Option<&mut Observation>,
        judge: impl FnOnce(Vec<Fault>) -> Vec<Fault>,
    ) -> Result<(), Error> {
        let (faults, written) = self.rewrite_parts(name, input, output, observation)?;
        let faults = judge(faults);
        if !faults.is_empty() {
            return Err(Error::faults(name, input, &faults));
        }
        written.map_err(|error| Error::io("cannot write the output", error))
    }
}
