//! Puts what rules built for the symbol tables in its place, and chooses the fresh names. It is serial and goes in
//! source order, which is what makes the output the same on any number of threads.

use patternc_ir::symbols::{Symbols, symbol_name};
use patternc_ir::{Block, Module, Op, Str};
use rustc_hash::{FxHashMap, FxHashSet};

use super::names::ChosenNames;
use crate::rewriter::{Additions, TablePlace};

/// `additions` has an entry for each unit, and then the root's.
pub(super) fn merge(module: &mut Module, symbols: &Symbols, additions: Vec<Additions>) {
    let Module { context, root, units, .. } = module;
    let mut names = ChosenNames::choose(context, symbols, &additions);
    let mut added: FxHashSet<(Block, Str)> = FxHashSet::default();
    // What goes to the start of a table goes before the op that was first there.
    let mut starts: FxHashMap<Block, Op> = FxHashMap::default();
    for (index, additions) in additions.iter().enumerate() {
        if !additions.names.is_empty() {
            names.put_into(units.get_mut(index).unwrap_or(root), additions.embeds_names);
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
