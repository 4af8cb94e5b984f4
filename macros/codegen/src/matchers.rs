//! Writes each pass's decision tree as nested `match`es.

use patternc_schema::plan::{Node, Path, Question, Switch};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use crate::numbering::Numbering;

pub struct Matchers<'a> {
    numbering: &'a Numbering,
    first_candidate: u32,
    helpers: Vec<TokenStream>,
}

impl<'a> Matchers<'a> {
    /// The function `select`, and those that it calls. Each tree comes with the candidate that it is to call zero.
    pub fn select<'t>(numbering: &'a Numbering, trees: impl Iterator<Item = (&'t Node, u32)>) -> Vec<TokenStream> {
        let mut matchers = Self { numbering, first_candidate: 0, helpers: Vec::new() };
        let write = |(tree, first_candidate)| {
            matchers.first_candidate = first_candidate;
            matchers.node(tree, &[Path::new()])
        };
        let trees: Vec<TokenStream> = trees.map(write).collect();
        let passes = (0..).map(Literal::u32_unsuffixed);
        matchers.helpers.push(quote! {
            pub fn select(machine: &Machine, pass: u32, op: Op, candidates: &mut Vec<u32>) {
                match pass {
                    #(#passes => { #trees })*
                    _ => {}
                }
            }
        });
        matchers.helpers
    }

    /// `known` lists the paths whose ops are in variables.
    fn node(&mut self, node: &Node, known: &[Path]) -> TokenStream {
        let first = self.first_candidate;
        let accepted = node.accept.iter().map(|&candidate| Literal::u32_unsuffixed(candidate - first));
        let switches: Vec<TokenStream> = node.switches.iter().map(|one| self.switch(one, known)).collect();
        quote!(#(candidates.push(#accepted);)* #(#switches)*)
    }

    fn switch(&mut self, switch: &Switch, known: &[Path]) -> TokenStream {
        let mut known = known.to_vec();
        if let Question::Op(path) = &switch.question {
            known.extend((!known.contains(path)).then(|| path.clone()));
        }
        let answer = |arm: &(i64, Node)| match switch.question {
            Question::Op(_) => self.numbering.ops.of(arm.0 as u32),
            _ => Literal::i64_unsuffixed(arm.0),
        };
        let answers: Vec<Literal> = switch.arms.iter().map(answer).collect();
        let bodies: Vec<TokenStream> = switch.arms.iter().map(|arm| self.subtree(&arm.1, &known)).collect();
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
    fn subtree(&mut self, tree: &Node, known: &[Path]) -> TokenStream {
        let body = self.node(tree, known);
        if tree.switches.is_empty() {
            return body;
        }
        let (name, ops) =
            (format_ident!("select_{}", self.helpers.len()), known.iter().map(|path| op(path)).collect::<Vec<_>>());
        let attribute = (known.len() == 1).then(|| quote!(#[inline(never)]));
        self.helpers.push(
            quote!(#attribute pub fn #name(machine: &Machine, #(#ops: Op,)* candidates: &mut Vec<u32>) { #body }),
        );
        quote!(#name(machine, #(#ops,)* candidates);)
    }
}

fn op(path: &[u8]) -> Ident {
    format_ident!("op{}", path.iter().map(|group| format!("_{group}")).collect::<String>())
}

fn value(path: &[u8]) -> TokenStream {
    let (&group, above) = path.split_last().expect("only the root has an empty path, and it is no value");
    let (op, group) = (op(above), Literal::u8_unsuffixed(group));
    quote!(machine.operand(#op, #group))
}
