//! Threads for the subcommands that walk rules themselves.

use crate::failure::Failure;

/// Runs `work`, and whatever it does in parallel, on stacks that hold the deepest rules and input that are allowed.
pub fn run(work: impl FnOnce() -> Result<(), Failure> + Send) -> Result<(), Failure> {
    pool(0)?.install(work)
}

/// Zero threads means one a core.
pub fn pool(threads: usize) -> Result<rayon::ThreadPool, Failure> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(patternc_dsl::STACK_SIZE).build();
    pool.map_err(|error| Failure::Io("cannot start a thread".to_owned(), std::io::Error::other(error)))
}
