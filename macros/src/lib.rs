//! Compiles patternc rule files to Rust. Use these macros through the `patternc` crate, which documents them.
//!
//! This crate has no stable interface: depend on `patternc` instead.

mod inline;

use std::path::PathBuf;

use patternc_dsl::Resolver;
use patternc_dsl::diagnostic::Diagnostic;
use patternc_dsl::source::{SourceFile, Span};
use proc_macro2::TokenStream;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{LitStr, Token};

/// Compiles rule files. See `patternc::include_rules`.
#[proc_macro]
pub fn include_rules(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let parser = |input: ParseStream| {
        Ok((
            input.parse::<Settings>()?,
            Punctuated::<LitStr, Token![,]>::parse_separated_nonempty(input)?,
            input.parse::<Option<Token![,]>>()?,
        ))
    };
    let expand = |(settings, names, _): (Settings, Punctuated<LitStr, _>, _)| {
        let read = |name: &LitStr| {
            let path = package_folder().join(name.value());
            settings
                .resolver()
                .open_for_macro(&path, &name.value())
                .map_err(|message| syn::Error::new(name.span(), message))
        };
        let roots = names.iter().map(read).collect::<syn::Result<_>>()?;
        compile(&settings, roots, |_, _| names[0].span())
    };
    finish(syn::parse::Parser::parse(parser, input).and_then(expand))
}

/// Compiles rules that are written in place. See `patternc::rules`.
#[proc_macro]
pub fn rules(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let parser = |input: ParseStream| Ok((input.parse::<Settings>()?, input.parse::<TokenStream>()?));
    let expand = |(mut settings, tokens): (Settings, TokenStream)| {
        let text = inline::Text::new(tokens);
        settings.folders.push(package_folder());
        let source = SourceFile {
            name: proc_macro::Span::call_site().file(),
            path: None,
            text: text.text.clone().into(),
            is_builtin: false,
        };
        compile(&settings, vec![source], |file, span| {
            text.span_at((file.path.is_none() && !file.is_builtin).then_some(span.start as usize))
        })
    };
    finish(syn::parse::Parser::parse(parser, input).and_then(expand))
}

/// `crate = path,` and any number of `include = "folder",` before the rules.
struct Settings {
    facade: syn::Path,
    folders: Vec<PathBuf>,
}

impl Parse for Settings {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let mut settings = Self { facade: syn::parse_quote!(::patternc), folders: Vec::new() };
        while input.peek2(Token![=]) {
            if input.parse::<Option<Token![crate]>>()?.is_some() {
                input.parse::<Token![=]>()?;
                settings.facade = input.parse()?;
            } else {
                let name: syn::Ident = input.parse()?;
                if name != "include" {
                    return Err(syn::Error::new(name.span(), "expected `crate = path` or `include = \"folder\"`"));
                }
                input.parse::<Token![=]>()?;
                settings.folders.push(package_folder().join(input.parse::<LitStr>()?.value()));
            }
            input.parse::<Token![,]>()?;
        }
        Ok(settings)
    }
}

impl Settings {
    fn resolver(&self) -> Resolver<'_> {
        patternc_baked::resolver(&self.folders)
    }
}

fn package_folder() -> PathBuf {
    std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default().into()
}

/// `locate` gives the Rust token at which to show a fault.
fn compile(
    settings: &Settings,
    roots: Vec<SourceFile>,
    locate: impl Fn(&SourceFile, Span) -> proc_macro2::Span,
) -> syn::Result<TokenStream> {
    // The lints look into built-in functions, which the program that runs only calls.
    let mut compiled = patternc_baked::interface().analyse(roots.clone(), settings.resolver(), patternc_dsl::lint);
    if !compiled.diagnostics.iter().any(Diagnostic::is_error) {
        compiled = patternc_baked::interface().compile(roots, settings.resolver());
        if let Some(program) = &compiled.program {
            return patternc_codegen::rules(program, &compiled.sources, &settings.facade);
        }
    }
    let sources = &compiled.sources;
    let errors = compiled.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).map(|diagnostic| {
        let report = diagnostic.render(sources, false);
        // rustc puts its own `error: ` in front.
        let message = report.split_once(": ").map_or(&report[..], |(_, message)| message);
        syn::Error::new(locate(sources.file(diagnostic.span), diagnostic.span), message)
    });
    let combined = errors.reduce(|mut first, next| {
        first.combine(next);
        first
    });
    Err(combined.unwrap_or_else(|| syn::Error::new(proc_macro2::Span::call_site(), "the rules do not compile")))
}

fn finish(result: syn::Result<TokenStream>) -> proc_macro::TokenStream {
    // In braces, several errors are still one expression.
    result
        .unwrap_or_else(|error| {
            let errors = error.into_compile_error();
            quote::quote!({ #errors })
        })
        .into()
}
