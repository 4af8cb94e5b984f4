//! Input that is huge, deep, odd or endless gives the right result or a clear refusal. Nothing here is timed: what
//! would take exponential time does not end, and `benches/growth.rs` measures the rest.

mod compatibility;
mod files;
mod large;
mod round_trips;
mod rule_limits;
#[cfg(not(live_rules))]
mod text;
mod wrong_types;

use patternc::{Error, Pipeline, Rules};

/// The library must need next to nothing of its caller's stack.
fn on_small_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let thread = std::thread::Builder::new().stack_size(256 << 10);
    std::thread::scope(|scope| thread.spawn_scoped(scope, work).unwrap().join().unwrap())
}

fn load(text: impl AsRef<[u8]>) -> Result<Rules, Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rules.pdl");
    std::fs::write(&path, text).unwrap();
    on_small_stack(|| Rules::load(&path, &[]))
}

fn rewrite(pipeline: &Pipeline, input: impl AsRef<[u8]>) -> Result<String, Error> {
    let (input, mut output) = (input.as_ref(), Vec::new());
    on_small_stack(|| pipeline.rewrite("in.mlir", input, &mut output))?;
    Ok(String::from_utf8(output).unwrap())
}

fn passes(flags: &[&str]) -> Pipeline {
    let mut pipeline = Pipeline::new();
    flags.iter().for_each(|flag| _ = pipeline.pass(flag.trim_start_matches('-')));
    pipeline
}

#[track_caller]
fn assert_refused<T>(result: Result<T, Error>, cause: &str) {
    let message = result.err().unwrap_or_else(|| panic!("nothing said: {cause}")).to_string();
    assert!(message.contains(cause) && message.contains("--> "), "no place, or not `{cause}`: {message:.1000}");
}
