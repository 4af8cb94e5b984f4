//! Where a pipeline's work runs: always on a deep stack, and on as many threads as are of use.

use std::io;
use std::num::NonZero;

use patternc_dsl::STACK_SIZE;

use super::Pipeline;

/// Starting a thread is not worth it for less input than this.
const BYTES_PER_THREAD: usize = 32 << 10;

impl Pipeline {
    pub(super) fn on_threads<T: Send>(&self, input_bytes: usize, work: impl FnOnce() -> T + Send) -> io::Result<T> {
        let useful = 1 + input_bytes / BYTES_PER_THREAD;
        // Starting a thread and waiting for it is a tenth of a small run. A pool of the caller's must not get our work.
        #[cfg(all(unix, any(target_arch = "x86_64", target_arch = "aarch64")))]
        if useful == 1 && rayon::current_thread_index().is_none() {
            return Ok(corosensei::on_stack(corosensei::stack::DefaultStack::new(STACK_SIZE)?, work));
        }
        // Counting the cores reads several files.
        let wanted = self.threads.or_else(|| (useful > 1).then(std::thread::available_parallelism)?.ok());
        let prepare = self.thread_start;
        let pool = rayon::ThreadPoolBuilder::new()
            .start_handler(move |_| prepare.into_iter().for_each(|prepare| prepare()))
            .num_threads(wanted.map_or(1, NonZero::get).min(useful))
            .stack_size(STACK_SIZE)
            .build();
        Ok(pool.map_err(io::Error::other)?.install(work))
    }

    /// Freeing a large module takes milliseconds, for which the caller need not wait.
    pub(super) fn drop_last(&self, module: impl Send + 'static) {
        if self.leaves_memory {
            std::mem::forget(module);
        } else if rayon::current_thread_index().is_some() {
            rayon::spawn(move || drop(module));
        }
    }
}
