//! Whatever is read prints as text that reads back as the same IR, and can be lowered or refused.
//! No cache changes any of that, nor does taking it one unit at a time.

#![no_main]

use std::io::Cursor;
use std::sync::{Arc, LazyLock};

use patternc_engine::driver::{self, PassChoice, Stage};
use patternc_engine::library::Rulebook;
use patternc_engine::registry::LibraryId;
use patternc_engine::stream::stream;
use patternc_engine::text::{PrintOptions, Source, drop_unused_aliases};
use patternc_engine::verify::{verify, verify_text};
use patternc_fuzz::{both_ways, built_in, print, read, run};

const PASSES: [&str; 5] = ["canonicalize", "cse", "convert-scf-to-cf", "convert-to-llvm", "reconcile-unrealized-casts"];

static SETTING: LazyLock<(Arc<Rulebook>, Vec<Stage>)> = LazyLock::new(|| {
    let library = built_in("all.pdl");
    let choices = PASSES.map(|flag| {
        let pass = library.schema.passes.iter().position(|pass| pass.flag == flag).unwrap() as u32;
        PassChoice { library: LibraryId::BUILTIN, pass, ..PassChoice::default() }
    });
    let rulebook = Rulebook::new([library]).unwrap();
    let stages = driver::stages(&rulebook, &choices, patternc_engine::DRIVERS).unwrap();
    (Arc::new(rulebook), stages)
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    patternc_fuzz::mutate(data, size, most, seed)
});

libfuzzer_sys::fuzz_target!(|source: &[u8]| run(|| _ = both_ways(|| printed_and_lowered(source))));

/// Of a fault only the place is given, or that there is one.
fn printed_and_lowered(source: &[u8]) -> Result<(String, Option<String>), u32> {
    let (rulebook, stages) = &*SETTING;
    let module = read(rulebook, source);
    assert_eq!(verify_text(rulebook, source, 0..source.len()).is_ok(), module.is_ok());
    let mut module = module.map_err(|fault| fault.at.0)?;
    let (custom, generic) = (print(&module, false), print(&module, true));
    let shown = |text: &[u8]| String::from_utf8_lossy(text).into_owned();
    for text in [&custom, &generic] {
        let again = read(rulebook, text).unwrap_or_else(|fault| panic!("{fault:?} in\n{}", shown(text)));
        let again = print(&again, true);
        // An alias of a location is kept if it may be in use.
        let code = |text| shown(text).lines().filter(|line| !line.contains(" = loc(")).collect::<String>();
        assert!(code(&again) == code(&generic), "{}\nbecame\n{}", shown(&generic), shown(&again));
    }
    let has_run = stages.iter().all(|stage| driver::run(rulebook, &mut module, stage).is_ok());
    let is_lowered = has_run && {
        drop_unused_aliases(&mut module);
        verify(rulebook, &mut module).is_ok()
    };
    let lowered = is_lowered.then(|| shown(&print(&module, false)));
    if let Some(text) = streamed(source) {
        assert_eq!(Some(shown(&text)), lowered);
    }
    Ok((shown(&custom), lowered))
}

fn streamed(source: &[u8]) -> Option<Vec<u8>> {
    let (rulebook, stages) = &*SETTING;
    let (options, mut out) = (PrintOptions { generic: false, debug_info: false, source_name: "" }, Vec::new());
    let (stages, spool) = (stages.iter().collect::<Vec<_>>(), Box::new(Cursor::new(Vec::new())));
    let module = stream(rulebook, (source, 0..source.len()), &stages, options, spool)?;
    module.print(options, &Source::new(source), &mut out).unwrap();
    Some(out)
}
