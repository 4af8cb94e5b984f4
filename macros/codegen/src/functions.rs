//! Writes the program's functions as Rust functions. Every expression is a `Word`.
//!
//! There are thousands, so the code is kept easy on rustc: nothing in it is generic, and the machine is each function's
//! last parameter, which lets an argument use it too.

use std::collections::BTreeSet;

use patternc_schema::FunctionId;
use patternc_schema::natives::Native;
use patternc_schema::program::{Expr, ExternType, Function, Import, Local, Memo, Program, Role};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};

use crate::numbering::Numbering;

pub struct Functions<'a> {
    pub program: &'a Program,
    pub externs: Vec<syn::Path>,
    pub numbering: &'a Numbering,
}

impl Functions<'_> {
    pub fn name(&self, id: FunctionId) -> Ident {
        identifier(
            &self.program.functions[id as usize].name,
            "function",
            &format!("f{}", self.numbering.functions.of(id)),
        )
    }

    /// An entry point is not inlined, for the function that dispatches to them all would be huge.
    pub fn definition(&self, id: FunctionId, is_entry: bool) -> TokenStream {
        let function = &self.program.functions[id as usize];
        let (name, writer) = (self.name(id), Writer { functions: self, function });
        let parameters: Vec<Ident> = (0..function.parameters).map(|local| writer.local(local)).collect();
        if let Some(Import { function, .. }) = function.import {
            let body = quote!(rt::call_builtin(#function, &[#(#parameters),*], machine));
            return quote!(pub fn #name(#(#parameters: Word,)* machine: &mut Machine) -> Outcome { #body });
        }
        let locals = (function.parameters..function.locals.len() as Local).map(|local| writer.local(local));
        let value = writer.expr(&function.body);
        let mut body = quote!({ #(let mut #locals: Word = 0;)* Ok(#value) });
        if let Some(steps) = function.steps {
            let name = &function.name;
            body = quote!({ machine.nested(#name, #steps, |machine| #body) });
        }
        if let Some(memo) = function.memo {
            let id = self.numbering.functions.of(id);
            let (is_list, padding) = (memo == Memo::List, (parameters.len()..3).map(|_| quote!(0)));
            body = match parameters.len() {
                0 => quote!({ machine.constant(#id, #is_list, |machine| #body) }),
                _ => quote!({ machine.remembered(#id, [#(#parameters,)* #(#padding),*], #is_list, |machine| #body) }),
            };
        }
        let attribute = is_entry.then(|| quote!(#[inline(never)]));
        quote!(#attribute pub fn #name(#(mut #parameters: Word,)* machine: &mut Machine) -> Outcome #body)
    }

    /// What the definitions of these functions call, with words for parameters and results.
    pub fn adapters(&self, ids: impl Iterator<Item = FunctionId>) -> TokenStream {
        let mut natives = BTreeSet::new();
        for id in ids {
            self.program.functions[id as usize].body.walk(&mut |expr| {
                if let Expr::Native(native, _) = expr {
                    natives.insert(*native);
                }
            });
        }
        let natives = natives.into_iter().map(|native| {
            let (name, count) = (native.name(), native.parameters().len());
            let (adapter, name, words) = (format_ident!("native_{name}"), format_ident!("{name}"), words(count));
            let notice = (!native.is_local()).then(|| quote!(rt::look_elsewhere(machine);));
            quote!(pub fn #adapter(#(#words: Word,)* machine: &mut Machine) -> Outcome {
                #notice
                Ok(rt::#name(machine, #(from_word(#words)),*)?.into_word())
            })
        });
        let externs = self.program.externs.iter().zip(&self.externs).enumerate().map(|(id, (external, path))| {
            let (name, words) = (format_ident!("extern_{id}"), words(external.parameters.len()));
            let (types, result) = (external.parameters.iter().map(rust_type), rust_type(&external.result));
            quote!(pub fn #name(#(#words: Word,)* machine: &mut Machine) -> Outcome {
                rt::look_elsewhere(machine);
                rt::Returned::<#result>::give(#path(#(<#types as rt::Plain>::get(machine, #words)),*), machine)
            })
        });
        quote!(#(#natives)* #(#externs)*)
    }
}

fn words(count: usize) -> Vec<Ident> {
    (0..count).map(|i| format_ident!("a{i}")).collect()
}

/// A name from a rule file may hold anything. The suffix makes the result unique, and no keyword.
fn identifier(name: &str, otherwise: &str, suffix: &str) -> Ident {
    let words: Vec<&str> =
        name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).take(6).collect();
    match words.first() {
        Some(first) if first.starts_with(|c: char| c.is_ascii_alphabetic()) => {
            format_ident!("{}_{suffix}", words.join("_"))
        }
        _ => format_ident!("{otherwise}_{suffix}"),
    }
}

struct Writer<'a> {
    functions: &'a Functions<'a>,
    function: &'a Function,
}

impl Writer<'_> {
    fn local(&self, local: Local) -> Ident {
        // A function of the built-in library comes without the names of its parameters.
        identifier(self.function.locals.get(local as usize).map_or("", String::as_str), "t", &local.to_string())
    }

    fn statement(&self, expr: &Expr) -> TokenStream {
        match expr {
            Expr::Word(_) | Expr::Local(_) => quote!(),
            Expr::Set(local, value) => {
                let (local, value) = (self.local(*local), self.expr(value));
                quote!(#local = #value;)
            }
            Expr::Sequence(steps) => steps.iter().map(|step| self.statement(step)).collect(),
            Expr::If(parts) => {
                let (condition, then, otherwise) =
                    (self.condition(&parts[0]), self.statement(&parts[1]), self.statement(&parts[2]));
                match (then.is_empty(), otherwise.is_empty()) {
                    (true, _) => quote!(if !#condition { #otherwise }),
                    (_, true) => quote!(if #condition { #then }),
                    _ => quote!(if #condition { #then } else { #otherwise }),
                }
            }
            Expr::While(parts) => {
                let (condition, body) = (self.condition(&parts[0]), self.statement(&parts[1]));
                quote!(while #condition { machine.step()?; #body })
            }
            Expr::Foreach { position, item, list, body } => {
                let (item, list, body) = (self.local(*item), self.expr(list), self.statement(body));
                let position = position.map(|position| self.local(position)).into_iter();
                quote!({
                    let list: rt::Items = from_word(#list);
                    for i in 0..machine.items(list).len() {
                        machine.step()?;
                        #item = machine.items(list)[i];
                        #(#position = i as Word;)*
                        #body
                    }
                })
            }
            _ => {
                let value = self.expr(expr);
                quote!(#value;)
            }
        }
    }

    /// A `bool`, in parentheses.
    fn condition(&self, expr: &Expr) -> TokenStream {
        match expr {
            Expr::Word(word) => (*word != 0).to_token_stream(),
            Expr::Native(Native::Not, arguments) => {
                let inner = self.condition(&arguments[0]);
                quote!((!#inner))
            }
            Expr::Native(Native::Equal, arguments) => {
                let (a, b) = (self.expr(&arguments[0]), self.expr(&arguments[1]));
                quote!(((#a) as Word == (#b) as Word))
            }
            Expr::If(parts) => {
                let [condition, then, otherwise] = parts.each_ref().map(|part| self.condition(part));
                match **parts {
                    [_, _, Expr::Word(0)] => quote!((#condition && #then)),
                    [_, Expr::Word(1), _] => quote!((#condition || #otherwise)),
                    _ => quote!((if #condition { #then } else { #otherwise })),
                }
            }
            _ => {
                let value = self.expr(expr);
                quote!(((#value) as Word != 0))
            }
        }
    }

    fn expr(&self, expr: &Expr) -> TokenStream {
        let Numbering { ops, terms, strings, .. } = self.functions.numbering;
        let look_up = |table: &str, index: Literal| {
            let table = format_ident!("{table}");
            quote!(machine.#table(#index))
        };
        match expr {
            Expr::Word(word) => {
                let word = Literal::u64_suffixed(word.cast_unsigned());
                quote!(#word)
            }
            Expr::Local(local) => {
                let local = self.local(*local);
                quote!(#local)
            }
            Expr::String(id) => look_up("string", strings.of(*id)),
            Expr::OpKind(id) => look_up("op_kind", ops.of(*id)),
            Expr::TermKind(id) => look_up("term_kind", terms.of(*id)),
            Expr::Sequence(steps) if !steps.is_empty() => {
                let (last, steps) = (
                    self.expr(&steps[steps.len() - 1]),
                    steps[..steps.len() - 1].iter().map(|step| self.statement(step)),
                );
                quote!({ #(#steps)* #last })
            }
            Expr::Set(..) | Expr::While(_) | Expr::Foreach { .. } | Expr::Sequence(_) => {
                let statement = self.statement(expr);
                quote!({ #statement 0u64 })
            }
            Expr::If(parts) => {
                let (condition, then, otherwise) =
                    (self.condition(&parts[0]), self.expr(&parts[1]), self.expr(&parts[2]));
                quote!(if #condition { #then } else { #otherwise })
            }
            Expr::Break => quote!(break),
            Expr::Continue => quote!(continue),
            Expr::Return(value) => {
                let value = self.expr(value);
                quote!(return Ok(#value))
            }
            Expr::Fail(reason) => match **reason {
                Expr::String(id) => {
                    let id = strings.of(id);
                    quote!(return rt::fail_with_literal(#id, machine))
                }
                ref reason => {
                    let reason = self.expr(reason);
                    quote!(return rt::fail_with(if machine.wants_reason() { #reason } else { 0 }, machine))
                }
            },
            Expr::List(items) => {
                let items = items.iter().map(|item| self.expr(item));
                quote!(rt::list_of(&[#(#items),*], machine)?)
            }
            Expr::Native(Native::Not | Native::Equal, _) => {
                let condition = self.condition(expr);
                quote!((#condition as Word))
            }
            Expr::Call(id, arguments, span) => match self.functions.program.call_sites.get(&(*span, *id)) {
                None => self.call(self.functions.name(*id), arguments),
                Some(site) => {
                    let (name, arguments) = (self.functions.name(*id), arguments.iter().map(|it| self.expr(it)));
                    quote!(#name(#(#arguments,)* machine).map_err(|_| machine.failed_in(#site))?)
                }
            },
            Expr::Native(native, arguments) => self.call(format_ident!("native_{}", native.name()), arguments),
            Expr::Extern(id, arguments) => self.call(format_ident!("extern_{id}"), arguments),
            Expr::Build(op, parts, _) => {
                let (roles, words) =
                    (parts.iter().map(|part| role(part.0)), parts.iter().map(|part| self.expr(&part.1)));
                let op = ops.of(*op);
                quote!(rt::build_op(#op, &[#((#roles, #words)),*], machine)?)
            }
        }
    }

    fn call(&self, name: Ident, arguments: &[Expr]) -> TokenStream {
        let arguments = arguments.iter().map(|argument| self.expr(argument));
        quote!(#name(#(#arguments,)* machine)?)
    }
}

fn role(role: Role) -> TokenStream {
    format!("Role::{role:?}").parse().expect("a role is shown as it is written")
}

fn rust_type(ty: &ExternType) -> TokenStream {
    match ty {
        ExternType::Void => quote!(()),
        ExternType::Int => quote!(i64),
        ExternType::Bool => quote!(bool),
        ExternType::String => quote!(::std::string::String),
        ExternType::List(item) => {
            let item = rust_type(item);
            quote!(::std::vec::Vec<#item>)
        }
    }
}
