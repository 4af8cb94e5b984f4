//! The C interface. `include/patternc.h` is generated from it, comments included.

#![allow(unsafe_code, reason = "this is a foreign interface")]
#![allow(clippy::missing_safety_doc, reason = "one contract holds for all, and stands at the top of the header")]

#[cfg(panic = "abort")]
compile_error!("a panic must not end the host, so this library needs `panic = \"unwind\"`");

mod error;
mod foreign;

use std::ffi::c_char;
use std::path::PathBuf;
use std::sync::{PoisonError, RwLock};

pub use error::*;
use foreign::{borrowed, free, give, guarded, items, string};
use patternc::{Pipeline, Rules};

/// A rule file, with all that it includes.
pub struct PatterncRules(Rules);

/// A list of passes. One pipeline can rewrite any number of inputs, also at the same time.
pub struct PatterncPipeline(RwLock<Pipeline>);

/// Rewritten MLIR. A zero byte follows it, which `length` does not count.
#[repr(C)]
pub struct PatterncText {
    pub bytes: *const c_char,
    pub length: usize,
}

/// An option of a pass, such as `index-bitwidth` and `32`.
#[repr(C)]
pub struct PatterncOption {
    pub name: *const c_char,
    pub value: *const c_char,
}

/// How a pipeline runs and prints. A new pipeline has all of these zero.
#[repr(C)]
pub struct PatterncSettings {
    /// The most threads to use, or zero for one a core.
    pub threads: usize,
    pub prints_generic_form: bool,
    pub prints_locations: bool,
}

/// Reads and checks a rule file. Includes are looked for beside it, then in `folders`, then among the built-in files.
/// `folders` may be NULL if there are none.
///
/// Most of the rules' memory is kept until the process ends, so load a file once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patternc_rules_load(
    path: *const c_char,
    folders: *const *const c_char,
    folder_count: usize,
    rules: *mut *mut PatterncRules,
) -> *mut PatterncError {
    // SAFETY: here and below, the caller passes what the header asks for.
    guarded(|| unsafe {
        give(rules, || {
            let folders = items(folders, folder_count)?.iter().map(|&folder| string(folder).map(PathBuf::from));
            Ok(PatterncRules(Rules::load(string(path)?, &folders.collect::<Result<Vec<_>, _>>()?)?))
        })
    })
}

/// A pipeline that has the rules keeps them. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patternc_rules_free(rules: *mut PatterncRules) {
    // SAFETY: as above.
    unsafe { free(rules) }
}

/// A pipeline without passes. It knows the built-in dialects and passes.
#[unsafe(no_mangle)]
pub extern "C" fn patternc_pipeline_new() -> *mut PatterncPipeline {
    Box::into_raw(Box::new(PatterncPipeline(RwLock::default())))
}

/// NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patternc_pipeline_free(pipeline: *mut PatterncPipeline) {
    // SAFETY: as above.
    unsafe { free(pipeline) }
}

impl PatterncPipeline {
    fn change(&self, change: impl FnOnce(&mut Pipeline) -> &mut Pipeline) {
        change(&mut self.0.write().unwrap_or_else(PoisonError::into_inner));
    }

    fn read<T>(&self, work: impl FnOnce(&Pipeline) -> T) -> T {
        work(&self.0.read().unwrap_or_else(PoisonError::into_inner))
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn patternc_pipeline_set(
    pipeline: *const PatterncPipeline,
    settings: PatterncSettings,
) -> *mut PatterncError {
    let PatterncSettings { threads, prints_generic_form, prints_locations } = settings;
    guarded(|| {
        // SAFETY: as above.
        let pipeline = unsafe { borrowed(pipeline)? };
        pipeline.change(|it| it.threads(threads).print_generic(prints_generic_form).print_debug_info(prints_locations));
        Ok(())
    })
}

/// Makes the rules' dialects and passes known. With `runs`, it also runs them at this point, as `--rules` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patternc_pipeline_add_rules(
    pipeline: *const PatterncPipeline,
    rules: *const PatterncRules,
    runs: bool,
) -> *mut PatterncError {
    guarded(|| {
        // SAFETY: as above.
        let (pipeline, PatterncRules(rules)) = unsafe { (borrowed(pipeline)?, borrowed(rules)?) };
        pipeline.change(|it| if runs { it.run_rules(rules) } else { it.declare(rules) });
        Ok(())
    })
}

/// Runs the pass with this flag, such as `convert-to-llvm`. `options` may be NULL if there are none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patternc_pipeline_add_pass(
    pipeline: *const PatterncPipeline,
    flag: *const c_char,
    options: *const PatterncOption,
    option_count: usize,
) -> *mut PatterncError {
    // SAFETY: as above.
    guarded(|| unsafe {
        let options = items(options, option_count)?.iter().map(|it| Ok((string(it.name)?, string(it.value)?)));
        let (flag, options) = (string(flag)?, options.collect::<Result<Vec<_>, PatterncError>>()?);
        borrowed(pipeline)?.change(|it| it.pass_with(flag, &options));
        Ok(())
    })
}

/// Finds the mistakes that need no input, such as an unknown pass or option. Rewriting finds them too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patternc_pipeline_validate(pipeline: *const PatterncPipeline) -> *mut PatterncError {
    // SAFETY: as above.
    guarded(|| Ok(unsafe { borrowed(pipeline)? }.read(Pipeline::validate)?))
}

/// Reads `length` bytes of MLIR text, runs the passes and prints the result. `name` is what messages call the input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patternc_pipeline_rewrite(
    pipeline: *const PatterncPipeline,
    name: *const c_char,
    input: *const c_char,
    length: usize,
    output: *mut *mut PatterncText,
) -> *mut PatterncError {
    // SAFETY: as above.
    guarded(|| unsafe {
        give(output, || {
            let (name, input, mut text) = (string(name)?, items(input.cast::<u8>(), length)?, Vec::new());
            borrowed(pipeline)?.read(|it| it.rewrite(name, input, &mut text))?;
            text.push(0);
            Ok(PatterncText { length: text.len() - 1, bytes: Box::into_raw(text.into_boxed_slice()).cast() })
        })
    })
}

/// NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patternc_text_free(text: *mut PatterncText) {
    // SAFETY: as above, so the bytes are the boxed slice that rewriting made.
    unsafe {
        if let Some(&PatterncText { bytes, length }) = text.as_ref() {
            free(std::ptr::slice_from_raw_parts_mut(bytes.cast_mut(), length + 1));
        }
        free(text);
    }
}
