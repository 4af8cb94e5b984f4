//! Writes the program's functions as Rust functions. Every expression is a `Word`.

use patternc_dsl::program::{Expr, Function, Local, Memo, Plain, Program, Role};
use patternc_dsl::schema::FunctionId;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

pub struct Functions<'a> {
    pub program: &'a Program,
    pub externs: Vec<syn::Path>,
}

impl Functions<'_> {
    pub fn name(&self, id: FunctionId) -> Ident {
        identifier(&self.program.functions[id as usize].name, "function", &format!("f{id}"))
    }

    pub fn definition(&self, id: FunctionId) -> TokenStream {
        let function = &self.program.functions[id as usize];
        let (name, writer) = (self.name(id), Writer { functions: self, function });
        let parameters: Vec<Ident> = (0..function.parameters).map(|local| writer.local(local)).collect();
        let locals = (function.parameters..function.locals.len() as Local).map(|local| writer.local(local));
        let value = writer.expr(&function.body);
        let mut body = quote!({ #(let mut #locals: Word = 0;)* Ok(#value) });
        if function.is_recursive {
            let name = &function.name;
            body = quote!({ machine.nested(#name, |machine| #body) });
        }
        if let Some(memo) = function.memo {
            let (is_list, padding) = (memo == Memo::List, (parameters.len()..3).map(|_| quote!(0)));
            body = match parameters.len() {
                0 => quote!({ machine.constant(#id, #is_list, |machine| #body) }),
                _ => quote!({ machine.remembered(#id, [#(#parameters,)* #(#padding),*], #is_list, |machine| #body) }),
            };
        }
        quote!(fn #name(machine: &mut Machine, #(mut #parameters: Word),*) -> Outcome #body)
    }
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
        identifier(&self.function.locals[local as usize], "t", &local.to_string())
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
                    (self.expr(&parts[0]), self.statement(&parts[1]), self.statement(&parts[2]));
                match (then.is_empty(), otherwise.is_empty()) {
                    (true, _) => quote!(if (#condition) == 0 { #otherwise }),
                    (_, true) => quote!(if (#condition) != 0 { #then }),
                    _ => quote!(if (#condition) != 0 { #then } else { #otherwise }),
                }
            }
            Expr::While(parts) => {
                let (condition, body) = (self.expr(&parts[0]), self.statement(&parts[1]));
                quote!(while (#condition) != 0 { machine.step()?; #body })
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
                quote!(let _: Word = #value;)
            }
        }
    }

    fn expr(&self, expr: &Expr) -> TokenStream {
        let index = |index: &u32| Literal::u32_unsuffixed(*index);
        match expr {
            Expr::Word(word) => {
                let word = Literal::u64_suffixed(word.cast_unsigned());
                quote!(#word)
            }
            Expr::Local(local) => {
                let local = self.local(*local);
                quote!(#local)
            }
            Expr::String(id) | Expr::OpKind(id) | Expr::TermKind(id) => {
                let (table, id) = (
                    format_ident!(
                        "{}",
                        match expr {
                            Expr::String(_) => "string",
                            Expr::OpKind(_) => "op_kind",
                            _ => "term_kind",
                        }
                    ),
                    index(id),
                );
                quote!(machine.#table(#id))
            }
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
                let [condition, then, otherwise] = parts.each_ref().map(|part| self.expr(part));
                quote!(if (#condition) != 0 { #then } else { #otherwise })
            }
            Expr::Return(value) => {
                let value = self.expr(value);
                quote!(rt::leaves(return Ok(#value)))
            }
            Expr::Fail(reason) => {
                let reason = self.expr(reason);
                quote!({
                    let reason = if machine.wants_reason() { #reason } else { 0 };
                    rt::leaves(return Err(machine.fail_with(from_word(reason))))
                })
            }
            Expr::List(items) => self.with(items, |items| quote!(machine.list(&[#(#items),*])?)),
            Expr::Call(id, arguments, _) => {
                let name = self.functions.name(*id);
                self.with(arguments, |arguments| quote!(#name(machine, #(#arguments),*)?))
            }
            Expr::Native(name, arguments) => {
                let name = format_ident!("{name}");
                self.with(arguments, |arguments| quote!(rt::#name(machine, #(from_word(#arguments)),*)?.into_word()))
            }
            Expr::Extern(id, arguments) => {
                let (path, external) =
                    (&self.functions.externs[*id as usize], &self.functions.program.externs[*id as usize]);
                let (types, result) = (external.parameters.iter().map(rust_type), rust_type(&external.result));
                self.with(arguments, |arguments| quote!(rt::Returned::<#result>::give(#path(#(<#types as rt::Plain>::get(machine, #arguments)),*), machine)?))
            }
            Expr::Build(op, parts, _) => {
                let (op, roles) = (index(op), parts.iter().map(|part| role(part.0)));
                self.with(
                    parts.iter().map(|part| &part.1),
                    |words| quote!(machine.build(machine.op_kind(#op), &[#((#roles, #words)),*])?),
                )
            }
        }
    }

    /// Evaluates arguments in order before the call that takes them, as both borrow the machine.
    fn with<'e>(
        &self,
        arguments: impl IntoIterator<Item = &'e Expr>,
        call: impl FnOnce(Vec<TokenStream>) -> TokenStream,
    ) -> TokenStream {
        let arguments: Vec<&Expr> = arguments.into_iter().collect();
        let Some(last) = arguments.iter().rposition(|argument| !matches!(argument, Expr::Word(_) | Expr::Local(_)))
        else {
            return call(arguments.into_iter().map(|argument| self.expr(argument)).collect());
        };
        let (mut names, mut values) = (Vec::new(), Vec::new());
        let passed = arguments.into_iter().enumerate().map(|(i, argument)| {
            if i > last || matches!(argument, Expr::Word(_)) {
                return self.expr(argument);
            }
            let name = format_ident!("a{i}");
            names.push(name.clone());
            values.push(self.expr(argument));
            quote!(#name)
        });
        let call = call(passed.collect());
        quote!({ #(let #names: Word = #values;)* #call })
    }
}

fn role(role: Role) -> TokenStream {
    format!("Role::{role:?}").parse().expect("a role is shown as it is written")
}

fn rust_type(ty: &Plain) -> TokenStream {
    match ty {
        Plain::Void => quote!(()),
        Plain::Int => quote!(i64),
        Plain::Bool => quote!(bool),
        Plain::String => quote!(::std::string::String),
        Plain::List(item) => {
            let item = rust_type(item);
            quote!(::std::vec::Vec<#item>)
        }
    }
}
