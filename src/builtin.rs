//! The built-in dialects and passes: their image, and the families of it that are compiled to Rust.

use std::sync::LazyLock;

use patternc_engine::family::Family;
use patternc_engine::library::Library;

use crate::Rules;

pub(crate) static BUILTIN: LazyLock<Rules> =
    LazyLock::new(|| Rules::new(Library::builtin(patternc_baked::image(), FAMILIES)));

#[cfg(not(live_rules))]
static FAMILIES: &[&Family] = &[
    &patternc_compiled_dialects::FAMILY,
    &patternc_compiled_core::FAMILY,
    &patternc_compiled_memref::FAMILY,
    &patternc_compiled_tensor::FAMILY,
    &patternc_compiled_canonical::FAMILY,
    &patternc_compiled_migrations::FAMILY,
    &patternc_compiled_fir::FAMILY,
    &patternc_compiled_targets::FAMILY,
];

#[cfg(live_rules)]
static FAMILIES: &[&Family] = &[];

/// What a family has under another key than the image is silently interpreted, at half the speed.
#[cfg(all(test, not(live_rules)))]
mod tests {
    use std::collections::HashSet;

    use super::FAMILIES;

    #[test]
    fn every_decision_tree_is_compiled() {
        let image = patternc_baked::image();
        let is_interpreted = |&pass: &usize| {
            let plan = image.plan_keys.get(pass);
            !image.plans.get(pass).switches.is_empty() && !FAMILIES.iter().any(|it| it.plans.contains(&plan.key))
        };
        let passes = (0..image.plans.len()).filter(is_interpreted).map(|pass| image.schema.passes[pass].flag);
        assert_eq!(passes.collect::<Vec<_>>(), [""; 0]);
    }

    #[test]
    fn the_image_finds_every_compiled_function() {
        let keys = &patternc_baked::image().function_keys;
        let known: HashSet<u64> = (0..keys.len()).flat_map(|function| keys.get(function)).collect();
        let lost = FAMILIES.iter().map(|it| it.functions.iter().filter(|entry| !known.contains(&entry.0)).count());
        assert_eq!(lost.collect::<Vec<_>>(), vec![0; FAMILIES.len()]);
    }
}
