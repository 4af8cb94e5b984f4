//! Writes each pass's decision tree as nested `match`es.

use std::collections::{BTreeMap, HashMap};

use patternc_schema::plan::{Node, Path, Question, Switch};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use crate::numbering::Numbering;

pub struct Matchers<'a> {
    numbering: &'a Numbering,
    /// The number to give for each candidate, if that is not its own.
    ranks: &'a HashMap<u32, u32>,
    helpers: Vec<TokenStream>,
}

impl<'a> Matchers<'a> {
    /// The function `select`, and those that it calls.
    pub fn select<'t>(
        numbering: &'a Numbering,
        ranks: &'a HashMap<u32, u32>,
        trees: impl Iterator<Item = &'t Node>,
    ) -> Vec<TokenStream> {
        let mut matchers = Self { numbering, ranks, helpers: Vec::new() };
        let trees: Vec<TokenStream> = trees.map(|tree| matchers.node(tree, &[])).collect();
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

    /// `seen` lists the paths whose operands are in variables.
    fn node(&mut self, node: &Node, seen: &[Path]) -> TokenStream {
        let ranks = self.ranks;
        let accepted = node.accept.iter().map(|own| Literal::u32_unsuffixed(*ranks.get(own).unwrap_or(own)));
        let switches: Vec<TokenStream> = node.switches.iter().map(|one| self.switch(one, seen)).collect();
        quote!(#(rt::accept(#accepted, candidates);)* #(#switches)*)
    }

    fn switch(&mut self, switch: &Switch, seen: &[Path]) -> TokenStream {
        let known_op = if let Question::Op(path) = &switch.question { Some(path) } else { None };
        let answer = |arm: &(i64, Node)| match known_op {
            Some(_) => self.numbering.ops.of(arm.0 as u32),
            None => Literal::i64_unsuffixed(arm.0),
        };
        let answers: Vec<Literal> = switch.arms.iter().map(answer).collect();
        let bodies: Vec<TokenStream> = switch.arms.iter().map(|arm| self.subtree(&arm.1, seen, known_op)).collect();
        let arms = quote!({ #(#answers => { #bodies })* _ => {} });
        match &switch.question {
            Question::Op(path) if path.is_empty() => quote!(match machine.op_index(op) #arms),
            Question::Op(path) => {
                let operand = variable(path);
                quote!(match #operand.index #arms)
            }
            Question::Constant(path) => {
                let operand = variable(path);
                quote!({ let mut left = #operand.count; while left > 0 { left -= 1; match #operand.answers[left % 4] #arms } })
            }
            Question::Same(first, second) => {
                let (first, second) = (variable(first), variable(second));
                quote!(match i64::from(#first.value == #second.value) #arms)
            }
        }
    }

    /// A subtree with tests is a function of its own, because one huge function stalls rustc. If it is for one kind of
    /// the op at a path, it begins by looking at those of that op's operands that it asks about.
    fn subtree(&mut self, tree: &Node, seen: &[Path], known_op: Option<&Path>) -> TokenStream {
        if tree.switches.is_empty() {
            return self.node(tree, seen);
        }
        let mut asked = BTreeMap::new();
        note_questions(tree, &mut asked);
        let is_needed = |path: &&Path| asked.keys().any(|other| other.starts_with(path));
        let given: Vec<Path> = seen.iter().filter(is_needed).cloned().collect();
        let is_new = |path: &Path| !seen.contains(path) && known_op.is_some_and(|op| path[..path.len() - 1] == op[..]);
        asked.retain(|path, _| is_new(path));
        let looks = asked.iter().map(|(path, Asked { op, constant })| {
            let (name, (&group, above)) = (variable(path), path.split_last().expect("the root is no operand"));
            let (owner, group) = (variable(above), Literal::u8_unsuffixed(group));
            let owner = if above.is_empty() { quote!(op) } else { quote!(#owner.op) };
            quote!(let #name = &rt::see(#owner, #group, #op, #constant, machine);)
        });
        let body = self.node(tree, &given.iter().chain(asked.keys()).cloned().collect::<Vec<_>>());
        let (name, operands) =
            (format_ident!("select_{}", self.helpers.len()), given.iter().map(|path| variable(path)));
        let (operands, attribute) = (operands.collect::<Vec<_>>(), seen.is_empty().then(|| quote!(#[inline(never)])));
        self.helpers.push(quote! {
            #attribute pub fn #name(machine: &Machine, op: Op, #(#operands: &rt::Seen,)* candidates: &mut Vec<u32>) {
                #(#looks)* #body
            }
        });
        quote!(#name(machine, op, #(#operands,)* candidates);)
    }
}

/// What `rt::see` must find out about an operand.
#[derive(Default)]
struct Asked {
    op: bool,
    constant: bool,
}

/// Notes each operand that a tree asks about.
fn note_questions(tree: &Node, asked: &mut BTreeMap<Path, Asked>) {
    for switch in &tree.switches {
        let paths = match &switch.question {
            Question::Op(path) | Question::Constant(path) => vec![path],
            Question::Same(first, second) => vec![first, second],
        };
        for path in paths.into_iter().filter(|path| !path.is_empty()) {
            let known = asked.entry(path.clone()).or_default();
            known.op |= matches!(switch.question, Question::Op(_));
            known.constant |= matches!(switch.question, Question::Constant(_));
        }
        switch.arms.iter().for_each(|arm| note_questions(&arm.1, asked));
    }
}

fn variable(path: &[u8]) -> Ident {
    format_ident!("at{}", path.iter().map(|group| format!("_{group}")).collect::<String>())
}
