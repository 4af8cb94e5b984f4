//! Whatever is read prints as text that reads back as the same IR, and can be lowered or refused.

#![no_main]

use std::sync::{Arc, LazyLock};

use patternc_engine::driver::{self, PassChoice, Stage};
use patternc_engine::registry::Registry;
use patternc_fuzz::{built_in, print, read, run};

const PASSES: [&str; 5] = ["canonicalize", "cse", "convert-scf-to-cf", "convert-to-llvm", "reconcile-unrealized-casts"];

static SETTING: LazyLock<(Arc<Registry>, Vec<Stage>)> = LazyLock::new(|| {
    let library = built_in("all.pdl");
    let choices = PASSES.map(|flag| {
        let pass = library.schema.passes.iter().position(|pass| pass.flag == flag).unwrap() as u32;
        PassChoice { library: 0, pass, options: Vec::new() }
    });
    let registry = Registry::new([library]).unwrap();
    let stages = driver::stages(&registry, &choices).unwrap();
    (Arc::new(registry), stages)
});

libfuzzer_sys::fuzz_target!(|source: &[u8]| run(|| {
    let (registry, stages) = &*SETTING;
    let Ok(mut module) = read(registry, source) else { return };
    let (custom, generic) = (print(&module, false), print(&module, true));
    let shown = String::from_utf8_lossy;
    for text in [&custom, &generic] {
        let again = read(registry, text).unwrap_or_else(|fault| panic!("{fault:?} in\n{}", shown(text)));
        let again = print(&again, true);
        assert!(again == generic, "{}\nbecame\n{}", shown(&generic), shown(&again));
    }
    if stages.iter().all(|stage| driver::run_observed(&mut module, stage, None).is_ok())
        && patternc_engine::verify::verify(&mut module).is_ok()
    {
        print(&module, false);
    }
}));
