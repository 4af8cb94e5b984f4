//! The built-in dialects and passes, compiled to Rust.

use crate::Rules;

#[cfg(not(live_rules))]
pub(crate) static BUILTIN: Rules = crate::include_rules!(crate = crate, "library/all.pdl");

#[cfg(live_rules)]
pub(crate) use crate::live::BUILTIN;

#[cfg(live_rules)]
pub(crate) fn load() -> Rules {
    let resolver = patternc_dsl::Resolver { folders: &[], builtin: patternc_patterns::files() };
    let mut compiled = patternc_dsl::compile(resolver.builtin_file("library/all.pdl").into_iter().collect(), resolver);
    let Some(program) = compiled.program.take() else {
        eprintln!("{}", compiled.render_errors(false));
        std::process::exit(1)
    };
    crate::__private::loaded(program)
}
