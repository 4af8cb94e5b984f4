//! Any text gives a program or errors that can be shown. A program's passes then run, on its examples too.

#![no_main]

use std::sync::{Arc, LazyLock};

use patternc_dsl::Resolver;
use patternc_dsl::source::SourceFile;
use patternc_engine::driver::{self, PassChoice};
use patternc_engine::library::{Library, Rulebook};
use patternc_engine::registry::LibraryId;
use patternc_fuzz::{print, read, run};

/// Each run compiles all that it includes, so the large dialects are left out, and the comments of the rest.
static FILES: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
    let is_wanted = |name: &str| {
        name.starts_with("library/")
            || ["builtin", "arith", "func", "cf"].iter().any(|dialect| name == format!("dialects/{dialect}.pdl"))
    };
    let code =
        |text: &str| &*text.lines().filter(|line| !line.trim().starts_with("//")).collect::<Vec<_>>().join("\n").leak();
    patternc_patterns::files().iter().filter(|file| is_wanted(file.0)).map(|file| (file.0, code(file.1))).collect()
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    patternc_fuzz::mutate(data, size, most, seed)
});

libfuzzer_sys::fuzz_target!(|text: &[u8]| run(|| {
    let text = String::from_utf8_lossy(text).into_owned();
    let source = SourceFile { name: "fuzz.pdl".to_owned(), path: None, text: text.into(), is_builtin: false };
    let checked = patternc_dsl::check(vec![source], Resolver::new(&[], &FILES));
    checked.diagnostics.iter().for_each(|fault| _ = fault.render(&checked.sources, false));
    let Some(program) = checked.program else { return };
    let inputs: Vec<&str> = program.examples.iter().map(|example| example.input.text).chain([""]).collect();
    let choices = (0..program.schema.passes.len() as u32).map(|pass| PassChoice {
        library: LibraryId::BUILTIN,
        pass,
        ..PassChoice::default()
    });
    let Ok(rulebook) = Rulebook::new([Library::loaded(program)]).map(Arc::new) else { return };
    let Ok(stages) = driver::stages(&rulebook, &choices.collect::<Vec<_>>(), patternc_engine::DRIVERS) else { return };
    for mut module in inputs.iter().filter_map(|input| read(&rulebook, input.as_bytes()).ok()) {
        if stages.iter().all(|stage| driver::run(&rulebook, &mut module, stage).is_ok())
            && patternc_engine::verify::verify(&rulebook, &mut module).is_ok()
        {
            print(&module, false);
        }
    }
}));
