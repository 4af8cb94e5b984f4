//! Puts what rules built for the symbol tables in its place, and chooses the fresh names. It is serial and goes in
//! source order, which is what makes the output the same on any number of threads.

use patternc_ir::symbols::{Symbols, symbol_name};
use patternc_ir::{Block, Body, Context, Module, Op, Str, Word};
use patternc_schema::AttributeKind;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::machine::{Additions, TablePlace};

/// `additions` has an entry for each unit, and then the root's.
pub(super) fn merge(module: &mut Module, symbols: &Symbols, additions: Vec<Additions>) {
    let Module { context, root, units, .. } = module;
    let names = choose_names(context, symbols, &additions);
    let mut added: FxHashSet<(Block, Str)> = FxHashSet::default();
    // What goes to the start of a table goes before the op that was first there.
    let mut starts: FxHashMap<Block, Op> = FxHashMap::default();
    for (index, additions) in additions.iter().enumerate() {
        if !additions.names.is_empty() {
            rename(context, units.get_mut(index).unwrap_or(root), &names);
        }
        for entry in &additions.blocks {
            let first = *starts.entry(entry.table).or_insert_with(|| root.first_op(entry.table));
            let ops: Vec<Op> = units.get(index).unwrap_or(root).ops(entry.block).collect();
            for op in ops {
                let name = symbol_name(context, units.get(index).unwrap_or(root), op);
                if name.is_some() && !added.insert((entry.table, name)) {
                    continue;
                }
                let op = match units.get(index) {
                    Some(unit) => root.copy_op(unit, op),
                    None => {
                        root.unlink_op(op);
                        op
                    }
                };
                let before = match entry.place {
                    TablePlace::Top => root.first_op(entry.table),
                    TablePlace::Start => first,
                    TablePlace::End => Op::NONE,
                };
                root.insert_op(entry.table, before, op);
            }
        }
    }
}

fn choose_names(context: &Context, symbols: &Symbols, additions: &[Additions]) -> FxHashMap<Word, Word> {
    let (mut names, mut taken) = (FxHashMap::default(), FxHashSet::default());
    let mut counters: FxHashMap<(Block, Str), u64> = FxHashMap::default();
    for fresh in additions.iter().flat_map(|additions| &additions.names) {
        while !names.contains_key(&fresh.stand_in.word()) {
            let counter = counters.entry((fresh.table, fresh.prefix)).or_default();
            let name = context.string([context.text(fresh.prefix), counter.to_string().as_bytes()].concat());
            *counter += 1;
            if symbols.find(fresh.table, name).is_none() && taken.insert((fresh.table, name)) {
                names.insert(fresh.stand_in.word(), name.word());
            }
        }
    }
    names
}

fn rename(context: &Context, body: &mut Body, names: &FxHashMap<Word, Word>) {
    for op in body.all_ops() {
        let (Some(def), mask) = (context.op_def(body.kind(op)), body.slots(op).mask) else { continue };
        let kinds = def
            .attributes
            .iter()
            .enumerate()
            .filter(|(slot, _)| mask >> slot & 1 == 1)
            .map(|(_, attribute)| attribute.kind);
        for (word, kind) in body.slot_words_mut(op).iter_mut().zip(kinds) {
            if matches!(kind, AttributeKind::String | AttributeKind::SymbolName | AttributeKind::SymbolRef) {
                *word = names.get(word).copied().unwrap_or(*word);
            }
        }
    }
}
