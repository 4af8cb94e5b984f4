//! Drops the aliases that rewriting has left unused. One could name a type that the next tool does not know.

use memchr::memchr2_iter;
use patternc_ir::{Attr, Body, Context, Frame, Loc, Module, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use super::lexer::sigil_name_end;

pub fn drop_unused_aliases(module: &mut Module) {
    let Module { context, root, units, aliases, locations, .. } = module;
    if aliases.is_empty() {
        return;
    }
    let mut terms = FxHashSet::default();
    units.iter().chain([&*root]).for_each(|body| add_terms(context, body, locations, &mut terms));
    let mut texts: Vec<&[u8]> = terms.into_iter().map(|term| context.text(term)).collect();
    let mut unused: FxHashMap<&[u8], &[u8]> = aliases.iter().map(|alias| (&*alias.name, &*alias.definition)).collect();
    while let Some(text) = texts.pop() {
        texts
            .extend(memchr2_iter(b'#', b'!', text).filter_map(|at| unused.remove(&text[at..sigil_name_end(text, at)])));
    }
    let mut is_used = aliases.iter().map(|alias| !unused.contains_key(&*alias.name)).collect::<Vec<_>>().into_iter();
    aliases.retain(|_| is_used.next() == Some(true));
}

/// The types and attributes that printing the body will ask for.
fn add_terms(context: &Context, body: &Body, locations: &FxHashMap<Loc, Attr>, terms: &mut FxHashSet<Term>) {
    let mut ops = Vec::new();
    body.ops(Body::TOP).for_each(|op| body.collect_nested(op, &mut ops));
    for op in ops {
        let arguments =
            body.regions(op).iter().flat_map(|&region| body.blocks(region)).flat_map(|block| body.arguments(block));
        let places = arguments.clone().filter_map(|&argument| body.argument_debug_loc(argument));
        for loc in places.chain([body.debug_loc(op)]) {
            body.frames(context, loc, |frame| match frame {
                Frame::Written(loc) => terms.extend(locations.get(&loc).map(|&location| Term::from(location))),
                Frame::Given(location) => _ = terms.insert(location.into()),
            });
        }
        terms.extend(body.results(op).chain(arguments.copied()).map(|value| Term::from(body.type_of(value))));
        terms
            .extend([body.attributes(op), body.properties(op)].into_iter().filter(|all| all.is_some()).map(Term::from));
        let declared = context.op_def(body.kind(op)).into_iter().flat_map(|def| def.attributes).enumerate();
        let holds_term = declared.filter(|entry| entry.1.kind.holds_term());
        terms.extend(holds_term.filter_map(|(slot, _)| body.slots(op).get(slot)).map(Term::from_word));
    }
}
