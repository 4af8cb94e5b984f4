//! Writes each pass's decision tree as nested `match`es.

use patternc_schema::plan::{Node, Path, Question, Switch};
use patternc_schema::program::Program;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

/// The function `select`, and those that it calls.
pub fn select(program: &Program) -> Vec<TokenStream> {
    let (mut helpers, root) = (Vec::new(), vec![Path::new()]);
    let passes = (0..).map(Literal::u32_unsuffixed);
    let trees: Vec<TokenStream> = program.plans.iter().map(|tree| node(tree, &root, &mut helpers)).collect();
    helpers.push(quote! {
        pub fn select(machine: &Machine, pass: u32, op: Op, candidates: &mut Vec<u32>) {
            match pass {
                #(#passes => { #trees })*
                _ => {}
            }
        }
    });
    helpers
}

/// `known` lists the paths whose ops are in variables.
fn node(node: &Node, known: &[Path], helpers: &mut Vec<TokenStream>) -> TokenStream {
    let accepted = node.accept.iter().map(|&candidate| Literal::u32_unsuffixed(candidate));
    let switches: Vec<TokenStream> = node.switches.iter().map(|one| switch(one, known, helpers)).collect();
    quote!(#(candidates.push(#accepted);)* #(#switches)*)
}

fn switch(switch: &Switch, known: &[Path], helpers: &mut Vec<TokenStream>) -> TokenStream {
    let mut known = known.to_vec();
    if let Question::Op(path) = &switch.question {
        known.extend((!known.contains(path)).then(|| path.clone()));
    }
    let answers = switch.arms.iter().map(|arm| Literal::i64_unsuffixed(arm.0));
    let bodies: Vec<TokenStream> = switch.arms.iter().map(|arm| subtree(&arm.1, &known, helpers)).collect();
    let arms = quote!({ #(#answers => { #bodies })* _ => {} });
    match &switch.question {
        Question::Op(path) if path.is_empty() => quote!(match machine.op_index(op) #arms),
        Question::Op(path) => {
            let (name, value) = (op(path), value(path));
            quote!(let #name = machine.sole_definer(#value); match machine.op_index(#name) #arms)
        }
        Question::Constant(path) => {
            let value = value(path);
            quote!(for number in machine.constant_answers(#value) { match number #arms })
        }
        Question::Same(first, second) => {
            let (first, second) = (value(first), value(second));
            quote!(match i64::from(#first == #second) #arms)
        }
    }
}

/// A subtree with tests is a function of its own, because one huge function stalls rustc.
fn subtree(tree: &Node, known: &[Path], helpers: &mut Vec<TokenStream>) -> TokenStream {
    let body = node(tree, known, helpers);
    if tree.switches.is_empty() {
        return body;
    }
    let (name, ops) =
        (format_ident!("select_{}", helpers.len()), known.iter().map(|path| op(path)).collect::<Vec<_>>());
    let attribute = (known.len() == 1).then(|| quote!(#[inline(never)]));
    helpers.push(quote!(#attribute pub fn #name(machine: &Machine, #(#ops: Op,)* candidates: &mut Vec<u32>) { #body }));
    quote!(#name(machine, #(#ops,)* candidates);)
}

fn op(path: &[u8]) -> Ident {
    format_ident!("op{}", path.iter().map(|group| format!("_{group}")).collect::<String>())
}

fn value(path: &[u8]) -> TokenStream {
    let (&group, above) = path.split_last().expect("only the root has an empty path, and it is no value");
    let (op, group) = (op(above), Literal::u8_unsuffixed(group));
    quote!(machine.operand(#op, #group))
}
