//! A line on the terminal that counts the files done.

use std::io::{IsTerminal, Write, stderr};
use std::sync::atomic::{AtomicUsize, Ordering};

const CLEAR_LINE: &str = "\r\x1b[K";

pub struct Progress {
    total: usize,
    done: AtomicUsize,
    is_shown: bool,
}

impl Progress {
    pub fn new(total: usize) -> Self {
        let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        Self { total, done: AtomicUsize::new(0), is_shown: total > 1 && stderr().is_terminal() && !is_dumb }
    }

    pub fn advance(&self) {
        if self.is_shown {
            // Counted under the lock, so that the number never goes back.
            let mut terminal = stderr().lock();
            let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
            _ = terminal.write_all(format!("{CLEAR_LINE}migrating: {done}/{} files", self.total).as_bytes());
        }
    }

    pub fn finish(&self) {
        if self.is_shown {
            _ = write!(stderr(), "{CLEAR_LINE}");
        }
    }
}
