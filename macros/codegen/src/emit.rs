//! Writes a whole program as one Rust expression: its tables, its functions and its matchers.

use std::collections::{BTreeSet, HashMap};

use databake::{Bake, CrateEnv};
use patternc_schema::program::Program;
use patternc_schema::source::Sources;
use patternc_schema::{FunctionId, Schema};
use proc_macro2::{Literal, Span, TokenStream};
use quote::{format_ident, quote};
use syn::parse::Parser;

use crate::functions::Functions;
use crate::matchers::Matchers;
use crate::numbering::Numbering;

/// An expression of the type `Rules`. `facade` is the path of the `patternc` crate.
pub fn rules(program: &Program, sources: &Sources, facade: &syn::Path) -> syn::Result<TokenStream> {
    let externs = program.externs.iter().map(|external| {
        let message = format!("{}: `{}` is not a Rust path", sources.location(external.span), external.path);
        // Generic arguments could hold any code.
        syn::Path::parse_mod_style.parse_str(&external.path).map_err(|_| syn::Error::new(Span::call_site(), message))
    });
    let (numbering, runtime) = (Numbering::default(), syn::parse_quote!(#facade::__private));
    let functions = Functions { program, externs: externs.collect::<syn::Result<_>>()?, numbering: &numbering };
    let entries = entries(&program.schema);
    let matchers = Matchers::select(&numbering, &HashMap::new(), program.plans.iter());
    let code = code(&functions, matchers, &program.reachable(entries.iter().copied()), &entries, &runtime);
    let (schema, imports) = (program.schema.bake(&CrateEnv::default()), imports(&runtime));
    // Naming the files makes Cargo rebuild when one changes.
    let paths = sources
        .paths()
        .filter_map(|path| std::path::absolute(path).ok())
        .map(|path| path.to_string_lossy().into_owned());
    Ok(quote! {{
        #[allow(warnings, clippy::all, clippy::pedantic)]
        const RULES: #facade::Rules = {
            #imports
            #(const _: &[u8] = include_bytes!(#paths);)*

            #code

            rt::compiled(#schema, call, select)
        };
        RULES
    }})
}

/// The matchers, the functions in `used`, and `call`, which runs those in `called` by their numbers.
pub fn code(
    functions: &Functions,
    mut items: Vec<TokenStream>,
    used: &BTreeSet<FunctionId>,
    called: &BTreeSet<FunctionId>,
    runtime: &syn::Path,
) -> TokenStream {
    let program = functions.program;
    let rules = program.schema.candidates.iter().map(|candidate| candidate.function);
    let large: BTreeSet<FunctionId> = rules.chain(program.schema.ops.iter().filter_map(|op| op.verify)).collect();
    items.push(functions.adapters(used.iter().copied()));
    items.extend(used.iter().map(|&id| functions.definition(id, large.contains(&id))));
    // The path of a Rust function may only hold where the macro is used.
    let items = if program.externs.is_empty() { in_modules(&items, runtime) } else { items.into_iter().collect() };
    let arms = called.iter().map(|&id| {
        let (name, number) = (functions.name(id), functions.numbering.functions.of(id));
        let arguments = (0..program.functions[id as usize].parameters).map(Literal::u32_unsuffixed);
        quote!(#number => #name(#(arguments[#arguments],)* machine),)
    });
    quote! {
        #items

        fn call(machine: &mut Machine, function: u32, arguments: &[Word]) -> Outcome {
            match function {
                #(#arms)*
                _ => Err(rt::Stop),
            }
        }
    }
}

pub fn imports(runtime: &syn::Path) -> TokenStream {
    quote!(use #runtime::{self as rt, patternc_schema, IntoWord as _, Machine, Op, Outcome, Role, Word, from_word};)
}

/// rustc optimizes each module on one thread, so a large program is cut into several.
fn in_modules(items: &[TokenStream], runtime: &syn::Path) -> TokenStream {
    const ITEMS_PER_MODULE: usize = 500;
    let is_absolute =
        runtime.leading_colon.is_some() || runtime.segments.first().is_some_and(|first| first.ident == "crate");
    if items.len() <= ITEMS_PER_MODULE || !is_absolute {
        return items.iter().cloned().collect();
    }
    let imports = imports(runtime);
    let modules = items.chunks(ITEMS_PER_MODULE).enumerate().map(|(i, items)| {
        let name = format_ident!("part_{i}");
        quote!(pub use #name::*; mod #name { use super::*; #(#items)* })
    });
    quote!(use parts::*; mod parts { #imports #(#modules)* })
}

/// The functions that the engine calls by number.
pub fn entries(schema: &Schema) -> BTreeSet<FunctionId> {
    let mut entries: BTreeSet<FunctionId> = schema.candidates.iter().map(|candidate| candidate.function).collect();
    entries.extend(schema.converters.iter().flat_map(|converter| converter.rules).map(|rule| rule.function));
    entries.extend(schema.implementations.iter().flat_map(|given| given.methods).flatten());
    entries.extend(schema.ops.iter().flat_map(|op| op.formulas_and_tests().chain(op.verify).chain(op.volatile)));
    entries
}
