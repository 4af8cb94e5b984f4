//! Follows where regions go, to find one that is used after it has moved, or that the rule's pass cannot see.
//!
//! That a region has moved is a fact like any other, so it is forgotten where a branch that left it joins.

use patternc_schema::diagnostic::Code;
use patternc_schema::natives::Native;
use patternc_schema::source::Span;

use super::machine::SymbolicMachine;
use super::symbols::Operation::{self, Call};
use super::symbols::{ROOT, SymbolId, TRUE};

const CLONE_HELP: &str = "move a copy, made by `clone`, in all places but the last";

impl SymbolicMachine<'_> {
    /// Takes note of a native that is not followed otherwise.
    pub fn follow_regions(&mut self, native: Native, first: SymbolId, result: SymbolId) {
        match native {
            Native::Lookup | Native::EnclosingModule => self.regions.headers.push(result),
            Native::SymbolUsers => self.need_whole_module("the users of a symbol"),
            Native::WalkOp | Native::CloneOp => self.look_inside(first),
            Native::Blocks | Native::WalkRegion | Native::CloneRegion => {
                self.use_region(first, None);
                self.symbols
                    .open(first, Call(Native::RegionAt))
                    .into_iter()
                    .for_each(|parts| self.look_inside(parts[0]));
            }
            Native::EntryBlock => self.use_region(first, None),
            Native::AppendBlock => self.regions.refilled.push(first),
            Native::InlineRegion => self.move_region(first, None),
            Native::Rebuild => {
                let count = self.symbols.def_of(first).map(|def| def.regions.len());
                for position in 0..count.unwrap_or(0) {
                    let region = self.symbols.part(Call(Native::RegionAt), first, position);
                    self.move_region(region, None);
                }
            }
            _ => {}
        }
    }

    pub fn move_region(&mut self, region: SymbolId, span: Option<Span>) {
        self.use_region(region, span);
        self.note_moved(region);
    }

    pub fn note_moved(&mut self, region: SymbolId) {
        if self.symbols.open(region, Call(Native::RegionAt)).is_some() {
            let has_moved = self.symbols.apply(Operation::HasMoved, &[region]);
            _ = self.symbols.assume(has_moved, true);
            self.regions.moved.push(region);
        }
    }

    /// To be called when a turn of a loop has ended, with how many regions had been moved before the loop.
    pub fn check_moves_in_loop(&mut self, before: usize) {
        for region in self.regions.moved.split_off(before) {
            let is_roots = self.symbols.open(region, Call(Native::RegionAt)).is_some_and(|parts| parts[0] == ROOT);
            if is_roots && self.has_moved(region) {
                self.fault(Code::MovedRegion, None, "each turn of a loop moves the same region".to_owned(), CLONE_HELP);
            }
        }
    }

    fn has_moved(&mut self, region: SymbolId) -> bool {
        !self.regions.refilled.contains(&region) && self.symbols.apply(Operation::HasMoved, &[region]) == TRUE
    }

    fn use_region(&mut self, region: SymbolId, span: Option<Span>) {
        if self.has_moved(region) {
            self.fault(Code::MovedRegion, span, "this uses a region that has been moved".to_owned(), CLONE_HELP);
        }
    }

    fn look_inside(&mut self, op: SymbolId) {
        if self.regions.headers.contains(&op) {
            self.need_whole_module("what is inside another symbol");
        }
    }

    fn need_whole_module(&mut self, what: &str) {
        if !self.setting.pass.whole_module {
            let message = format!("this asks for {what}, which a pass over functions cannot see");
            self.fault(Code::WholeModule, None, message, "put the rule in a pass with `let whole_module = true;`");
        }
    }
}
