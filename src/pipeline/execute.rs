//! Runs the program that a pipeline's passes leave. It is no part of the stable interface.

use std::io::Write;

use patternc_dsl::STACK_SIZE;
use patternc_engine::driver::Observation;
use patternc_engine::fault::Fault;
use patternc_execute::{End, Limits, Meanings, Style};

use super::{Pipeline, rewritten};
use crate::Error;

#[doc(hidden)]
impl Pipeline {
    /// Calls an entry, with a width for `index` and within limits. Gives the exit status, and the number of steps.
    pub fn execute(
        &self,
        name: &str,
        input: &[u8],
        (entry, index_width, limits): (&str, u32, Limits),
        output: &mut (dyn Write + Send),
        mut observation: Option<&mut Observation>,
    ) -> Result<(u8, u64), Error> {
        let plan = self.plan()?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).stack_size(STACK_SIZE).build();
        let pool = pool.map_err(|error| Error::io("cannot start a thread", std::io::Error::other(error)))?;
        let stopped = |fault: Box<Fault>| Error::faults(name, input, &[*fault]);
        pool.install(|| {
            let module = rewritten(plan, input, 0..input.len(), &|_, _| Ok(()), &mut observation);
            let module = module.map_err(|faults| Error::faults(name, input, &faults))?;
            let program = Meanings::new(&plan.rulebook).compile(module, entry, index_width, limits).map_err(stopped)?;
            let run = program.run(limits, Style::Usual, output);
            match run.end {
                End::Exited(status) => Ok((status, run.steps)),
                End::Stopped(_, fault) => Err(stopped(fault)),
                End::Unwritten(error) => Err(Error::io("cannot write the output", error)),
            }
        })
    }
}
