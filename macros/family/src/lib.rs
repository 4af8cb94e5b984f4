//! The macro of the crates in `patterns/compiled`. Unlike `patternc-macros` it holds no rule file, so an edit to one
//! rebuilds only the families that read it.
//!
//! This crate has no stable interface: depend on `patternc` instead.

use patternc_check::Resolver;
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{LitStr, Token};

/// `family!(code: ["dialects/arith.pdl", "lowerings/core/"], matchers: ["lowerings/spirv/"]);` defines `FAMILY`.
///
/// Each string is the beginning of some built-in files' paths. The rules and declarations of those under `code` are
/// compiled. Of those under `matchers` only the decision trees are, and their rules stay in the image.
#[proc_macro]
pub fn family(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let parser = |input: ParseStream| {
        let code = prefixes(input, "code")?;
        input.parse::<Token![,]>()?;
        let matchers = prefixes(input, "matchers")?;
        input.parse::<Option<Token![,]>>()?;
        Ok((code, matchers))
    };
    let (code, matchers) = match parser.parse(input) {
        Ok(lists) => lists,
        Err(error) => return error.into_compile_error().into(),
    };
    let has_code = |name: &str| code.iter().any(|prefix| name.starts_with(prefix));
    let has_matchers = |name: &str| has_code(name) || matchers.iter().any(|prefix| name.starts_with(prefix));
    let resolver = Resolver::new(&[], patternc_patterns::files());
    let roots =
        resolver.builtin.iter().filter(|file| has_matchers(file.0)).filter_map(|file| resolver.builtin_file(file.0));
    let compiled = patternc_check::compile(roots.collect(), resolver);
    let Some(program) = &compiled.program else {
        let errors = compiled.render_errors(false);
        return quote!(compile_error!(#errors);).into();
    };
    let family = patternc_codegen::family(program, &compiled.sources, has_matchers, has_code);
    // Naming the files makes Cargo rebuild when one changes.
    let folder = patternc_patterns::folder();
    let paths = compiled.sources.files.iter().map(|file| folder.join(&file.name).to_string_lossy().into_owned());
    quote!(#(const _: &[u8] = include_bytes!(#paths);)* #family).into()
}

/// Reads `label: ["a", "b"]`.
fn prefixes(input: ParseStream, label: &str) -> syn::Result<Vec<String>> {
    if input.parse::<syn::Ident>()? != label {
        return Err(input.error(format!("expected `{label}: [...]`")));
    }
    input.parse::<Token![:]>()?;
    let list;
    syn::bracketed!(list in input);
    let check = |prefix: LitStr| match patternc_patterns::files().iter().any(|file| file.0.starts_with(&prefix.value()))
    {
        true => Ok(prefix.value()),
        false => Err(syn::Error::new(prefix.span(), "no built-in file's path begins with this")),
    };
    Punctuated::<LitStr, Token![,]>::parse_terminated(&list)?.into_iter().map(check).collect()
}
