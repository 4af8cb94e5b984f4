//! Drops the aliases that rewriting has left unused. One could name a type that the next tool does not know.

use memchr::memchr2_iter;
use patternc_ir::{Attr, Body, Context, Frame, Loc, Module, Op, Term, set_bits};
use rustc_hash::FxHashMap;

use crate::lexer::sigil_name_end;

pub fn drop_unused_aliases(module: &mut Module) {
    keep_used_aliases(module, Vec::new());
}

/// `printed` are the terms of the units that are no longer in the module.
pub fn keep_used_aliases(module: &mut Module, printed: Vec<Term>) {
    let Module { context, root, units, aliases, locations, .. } = module;
    if aliases.is_empty() {
        return;
    }
    let mut terms = PrintedTerms { new: printed, ..PrintedTerms::default() };
    units.iter().chain([&*root]).for_each(|body| terms.add(context, body, locations));
    let mut texts: Vec<&[u8]> = terms.new.into_iter().map(|term| context.text(term)).collect();
    let mut unused: FxHashMap<&[u8], &[u8]> = aliases.iter().map(|alias| (&*alias.name, &*alias.definition)).collect();
    while let Some(text) = texts.pop() {
        texts
            .extend(memchr2_iter(b'#', b'!', text).filter_map(|at| unused.remove(&text[at..sigil_name_end(text, at)])));
    }
    let mut is_used = aliases.iter().map(|alias| !unused.contains_key(&*alias.name)).collect::<Vec<_>>().into_iter();
    aliases.retain(|_| is_used.next() == Some(true));
}

/// Gathers the types and attributes that printing will ask for, each once.
#[derive(Default)]
pub struct PrintedTerms {
    pub new: Vec<Term>,
    /// By id.
    is_seen: Vec<bool>,
    is_shape_seen: Vec<bool>,
}

impl PrintedTerms {
    pub fn add(&mut self, context: &Context, body: &Body, locations: &FxHashMap<Loc, Attr>) {
        let has_locations = !locations.is_empty() || body.has_made_locations();
        let mut blocks = vec![Body::TOP];
        while let Some(block) = blocks.pop() {
            for &argument in body.arguments(block) {
                self.term(body.type_of(argument).into());
                if let Some(loc) = has_locations.then(|| body.argument_debug_loc(argument)).flatten() {
                    self.location(context, body, loc, locations);
                }
            }
            for op in body.ops(block) {
                if self.is_shape_seen.get(body.shape(op).index()) != Some(&true) {
                    self.op(context, body, op);
                }
                if has_locations {
                    self.location(context, body, body.debug_loc(op), locations);
                }
                if !body.is_plain(op) {
                    body.regions(op).iter().for_each(|&region| blocks.extend(body.blocks(region)));
                }
            }
        }
    }

    #[inline(never)]
    fn op(&mut self, context: &Context, body: &Body, op: Op) {
        if let Some(shape) = body.shape(op).some() {
            mark(&mut self.is_shape_seen, shape.index());
        }
        [body.attributes(op), body.properties(op)].into_iter().for_each(|all| self.term(all.into()));
        body.results(op).for_each(|result| self.term(body.type_of(result).into()));
        let slots = body.slots(op);
        for slot in set_bits(slots.mask & context.registry.op(body.kind(op)).map_or(0, |info| info.term_slots)) {
            self.term(Term::from_word(slots.get(slot).unwrap_or(0)));
        }
    }

    fn location(&mut self, context: &Context, body: &Body, loc: Loc, locations: &FxHashMap<Loc, Attr>) {
        body.frames(context, loc, |frame| match frame {
            Frame::Written(loc) => self.term(locations.get(&loc).copied().unwrap_or_default().into()),
            Frame::Given(location) => self.term(location.into()),
        });
    }

    #[inline]
    fn term(&mut self, term: Term) {
        if self.is_seen.get(term.index()) != Some(&true) {
            self.first_sight(term);
        }
    }

    fn first_sight(&mut self, term: Term) {
        mark(&mut self.is_seen, term.index());
        self.new.extend(term.some());
    }
}

fn mark(table: &mut Vec<bool>, id: usize) {
    table.resize(table.len().max(id + 1), false);
    table[id] = true;
}
