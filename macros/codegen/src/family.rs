//! Writes some of the built-in rules as a `Family`: code alone, under the keys by which the image finds it.

use std::collections::BTreeSet;

use databake::{Bake, CrateEnv};
use patternc_schema::FunctionId;
use patternc_schema::image::Keys;
use patternc_schema::program::Program;
use patternc_schema::source::{Sources, Span};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use crate::emit::{code, entries, imports};
use crate::functions::Functions;
use crate::matchers::Matchers;
use crate::numbering::Numbering;

/// The items of a family's crate. It has the decision trees of the passes in the files that `has_matchers` accepts by
/// name, and the rules and declarations of those that `has_code` accepts, with all that they call.
pub fn family(
    program: &Program,
    sources: &Sources,
    has_matchers: impl Fn(&str) -> bool,
    has_code: impl Fn(&str) -> bool,
) -> TokenStream {
    let (schema, outline, keys) = (&program.schema, &program.outline, Keys::of(program, sources));
    let is_wanted = |span: Span| span != Span::default() && has_code(&sources.file(span).name);
    let mut roots = entries(schema);
    roots.retain(|&id| is_wanted(program.functions[id as usize].span));
    let own_ops = schema.ops.iter().zip(&outline.op_spans).filter(|(_, span)| is_wanted(**span));
    roots.extend(own_ops.flat_map(|(op, _)| op.formulas_and_tests()));
    let used = program.reachable(roots);
    let keyed: Vec<_> = keys.functions.iter().filter(|entry| used.contains(&entry.1)).collect();
    let called: BTreeSet<FunctionId> = keyed.iter().map(|entry| entry.1).collect();

    let numbering = Numbering::by_first_use();
    used.iter().for_each(|&id| drop(numbering.functions.of(id)));
    let passes = (0..schema.passes.len()).filter(|&pass| has_matchers(&sources.file(outline.passes[pass].span).name));
    let passes: Vec<usize> = passes.collect();
    let trees = passes.iter().map(|&pass| &program.plans[pass]);
    let ranks = keys.plans.iter().flat_map(|plan| plan.candidates.iter().copied().zip(0..)).collect();
    let runtime = syn::parse_quote!(::patternc_rewrite::runtime);
    let functions = Functions { program, externs: Vec::new(), numbering: &numbering };
    let code = code(&functions, Matchers::select(&numbering, &ranks, trees), &used, &called, &runtime);

    let ops = numbering.ops.used().into_iter().map(|op| schema.ops[op].name);
    let terms = numbering.terms.used().into_iter().map(|term| {
        let (name, is_type) = (schema.terms[term].name, schema.terms[term].is_type);
        quote!((#name, #is_type))
    });
    let strings = numbering.strings.used().into_iter().map(|string| Literal::byte_string(schema.strings[string]));
    let keyed = keyed.iter().map(|&&(key, id)| {
        let id = numbering.functions.of(id);
        quote!((#key, #id))
    });
    let plans = passes.iter().map(|&pass| keys.plans[pass].key);
    let (options, imports) = (schema.options.bake(&CrateEnv::default()), imports(&runtime));
    quote! {
        pub use family::FAMILY;

        #[allow(warnings, clippy::all, clippy::pedantic)]
        mod family {
            #imports
            #code

            pub static FAMILY: rt::Family = rt::Family {
                ops: &[#(#ops),*],
                terms: &[#(#terms),*],
                strings: &[#(#strings),*],
                options: #options,
                functions: &[#(#keyed),*],
                plans: &[#(#plans),*],
                call,
                select,
            };
        }
    }
}
