//! Parses files on several threads before the loader asks for them. Parsing is half of the time to load rules.

use std::sync::Mutex;

use super::ast::Item;
use patternc_schema::source::{SourceFile, Span};

/// More threads than this take longer to start than they save.
const MAX_THREADS: usize = 4;

/// The includes that begin a line: all that a built-in file has, and a quick guess for others.
pub fn included_names(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| line.strip_prefix("include \"")?.split('"').next())
}

pub fn guess_includes(file: u32, text: &str) -> Vec<Item> {
    included_names(text).map(|name| Item::Include(name.to_owned(), Span { file, start: 0, end: 0 })).collect()
}

/// Each file's items, as if its number were its position. A file with a syntax error has none.
pub fn parse_all(files: &[SourceFile]) -> Vec<Option<Vec<Item>>> {
    let mut parsed = vec![None; files.len()];
    let queue = Mutex::new((0..).zip(files).zip(&mut parsed));
    let work = || {
        while let Some(((id, file), place)) = queue.lock().ok().and_then(|mut queue| queue.next()) {
            let mut diagnostics = Vec::new();
            *place = Some(super::parse(id, &file.text, &mut diagnostics)).filter(|_| diagnostics.is_empty());
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS) {
            // If no thread can be had, this one does it all.
            _ = std::thread::Builder::new().stack_size(patternc_schema::STACK_SIZE).spawn_scoped(scope, work);
        }
        work();
    });
    parsed
}
