//! What the targets share.

mod mutate;

use std::fmt::Debug;
use std::sync::{Arc, LazyLock};

pub use mutate::mutate;
use patternc_dsl::Resolver;
use patternc_engine::fault::Fault;
use patternc_engine::ir::Module;
use patternc_engine::library::{Library, Rulebook};
use patternc_engine::text::{self, PrintOptions, Source};

pub fn resolver() -> Resolver<'static> {
    Resolver::new(&[], patternc_patterns::files())
}

/// Runs `work` on one thread, with the stack that the library gives its own.
pub fn run(work: impl FnOnce() + Send) {
    static POOL: LazyLock<rayon::ThreadPool> = LazyLock::new(|| {
        rayon::ThreadPoolBuilder::new().num_threads(1).stack_size(patternc_dsl::STACK_SIZE).build().unwrap()
    });
    POOL.install(work);
}

/// Runs `work` with the engine's caches off, and with its caches and cuts eager. Both must give the same.
pub fn both_ways<T: PartialEq + Debug>(work: impl Fn() -> T) -> T {
    let [plain, eager] = ["off", "eager"].map(|setting| {
        patternc_engine::ir::cache::set_switches(setting).unwrap();
        work()
    });
    assert_eq!(plain, eager);
    plain
}

pub fn built_in(file: &str) -> Library {
    Library::loaded(patternc_dsl::compile(vec![resolver().builtin_file(file).unwrap()], resolver()).program.unwrap())
}

pub fn read(rulebook: &Arc<Rulebook>, source: &[u8]) -> Result<Module, Box<Fault>> {
    let mut module = text::read(rulebook.clone(), source, 0..source.len())?;
    patternc_engine::verify::verify(rulebook, &mut module).map(|()| module)
}

pub fn print(module: &Module, generic: bool) -> Vec<u8> {
    let (options, mut out) = (PrintOptions { generic, debug_info: false, source_name: "" }, Vec::new());
    text::print(module, options, &Source::new(b""), &mut out).unwrap();
    out
}
