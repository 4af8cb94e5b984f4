//! What a rule sees of the module around its function, and what it adds there.

use patternc_ir::symbols::{Symbols, symbol_name};
use patternc_ir::{Attr, Block, Body, Frame, Loc, Op, OpKind, Str};
use patternc_schema::Traits;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{FreshName, Point, Reach, Rewriter};

#[derive(Default)]
pub struct Scope<'c> {
    symbols: Option<&'c Symbols>,
    /// The root body's block that holds the unit being worked on, or `NONE` in the root body itself.
    unit_block: Block,
    /// Symbols are looked up as they are now, since the whole module is in this body.
    is_whole_module: bool,
    /// The index of the unit.
    unit: Option<u32>,
    /// The copies in this body of the symbols' headers, both ways.
    copies: FxHashMap<Op, Op>,
    originals: FxHashMap<Op, Op>,
    additions: Additions,
    pub(super) index: super::symbols::SymbolIndex,
    pub(crate) order: super::order::OpOrder,
    /// It outlasts a body, as do the results of the functions that embedded them.
    has_embedded_names: bool,
    /// Those of the body, where the module does not have them yet.
    pub(crate) own_locations: FxHashMap<Loc, Attr>,
    /// Where the tables may be out of date, every name that was looked up. No name stands for the tables' own ops.
    pub(crate) questions: Option<Vec<(Block, Str)>>,
    /// While this is there, a lookup may fail and set it: see [`Rewriter::postpones_lookup`].
    pub(crate) is_postponed: Option<bool>,
}

/// What rules want in the symbol tables. It is put there serially, in source order, once all functions are done.
#[derive(Default)]
pub struct Additions {
    pub blocks: Vec<AddedBlock>,
    pub names: Vec<FreshName>,
    /// A fresh name may be part of a longer string, a type or an attribute.
    pub embeds_names: bool,
    /// A symbol that was there may have been replaced or removed.
    pub changes_symbols: bool,
}

pub struct AddedBlock {
    /// A block of the root body.
    pub table: Block,
    pub place: TablePlace,
    /// Holds the ops meanwhile, in the body that built them.
    pub block: Block,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TablePlace {
    /// Before all that is there, so the last to be built comes first.
    Top,
    Start,
    End,
}

/// A symbol table, as seen from some op.
#[derive(Clone, Copy)]
enum SymbolTable {
    /// A block of the root body.
    Frozen(Block),
    /// One inside a function, which only this thread can see.
    Local(Block),
}

impl SymbolTable {
    fn frozen(self) -> Option<Block> {
        if let Self::Frozen(block) = self { Some(block) } else { None }
    }
}

impl Scope<'_> {
    /// Whether the ops at hand are in no module.
    pub fn is_detached(&self) -> bool {
        self.symbols.is_none()
    }

    pub fn is_in_unit(&self) -> bool {
        self.unit_block.is_some()
    }

    /// Whether a block is a symbol table whose functions may be in other bodies.
    pub fn is_shared_table(&self, block: Block) -> bool {
        match self.symbols {
            _ if self.is_in_unit() => block == Body::TOP,
            Some(symbols) => symbols.owner(block).is_some(),
            None => false,
        }
    }

    #[inline]
    fn ask(&mut self, table: Block, name: Str) {
        if let Some(questions) = self.questions.as_mut().filter(|all| all.last() != Some(&(table, name))) {
            questions.push((table, name));
        }
    }

    #[inline]
    pub(super) fn has_fresh_names(&self) -> bool {
        !self.additions.names.is_empty()
    }

    pub(super) fn note_embedded_name(&mut self) {
        (self.has_embedded_names, self.additions.embeds_names) = (true, true);
    }

    #[inline]
    pub fn is_imported(&self, op: Op) -> bool {
        !self.originals.is_empty() && self.originals.contains_key(&op)
    }

    pub fn added_blocks(&self) -> impl Iterator<Item = Block> {
        self.additions.blocks.iter().map(|added| added.block)
    }
}

impl<'c> Rewriter<'c> {
    /// Swaps in a body to work on. `unit` is its index, unless it is the root.
    pub fn enter(&mut self, body: &mut Body, symbols: &'c Symbols, unit: Option<usize>, is_whole_module: bool) {
        std::mem::swap(&mut self.body, body);
        (self.scope.symbols, self.scope.is_whole_module) = (Some(symbols), is_whole_module);
        self.scope.unit = unit.map(|unit| unit as u32);
        self.scope.unit_block = unit.map_or(Block::NONE, |unit| symbols.unit_blocks[unit]);
    }

    /// Swaps the body back out, and forgets all that was known of it.
    pub fn leave(&mut self, body: &mut Body) -> Additions {
        std::mem::swap(&mut self.body, body);
        self.scope.copies.clear();
        self.scope.originals.clear();
        self.edits.replacements.clear();
        self.edits.retyped.clear();
        self.edits.moved.clear();
        self.edits.has_exact_uses = false;
        (self.scope.index, self.scope.order) = Default::default();
        self.uses = None;
        std::mem::take(&mut self.scope.additions)
    }

    /// The table that holds the body. `NONE` for the root.
    pub fn table_of_body(&self) -> Block {
        self.scope.unit_block
    }

    /// The shared table around an op, if that can differ from op to op, as it does in a root body with nested modules.
    #[inline(always)]
    pub fn varying_table(&mut self, op: Op) -> Option<Block> {
        let varies = self.scope.unit_block.is_none() && self.scope.symbols.is_some_and(Symbols::has_nested_tables);
        varies.then(|| self.frozen_table_of(op))
    }

    #[inline(never)]
    fn frozen_table_of(&mut self, op: Op) -> Block {
        self.edits.root = op;
        self.tables().find_map(SymbolTable::frozen).unwrap_or_default()
    }

    /// The nearest isolated op around another, in this body.
    pub(crate) fn function_of(&self, op: Op) -> Op {
        let mut holders = std::iter::successors(self.body.parent(op).some(), |&op| self.body.parent(op).some());
        holders.find(|&op| self.context.traits(self.body.kind(op)).has(Traits::ISOLATED)).unwrap_or_default()
    }

    /// The op around another, also where that is outside this body.
    #[inline]
    pub fn parent(&mut self, op: Op) -> Op {
        self.body.parent(op).some().unwrap_or_else(|| self.parent_outside(op))
    }

    #[inline(never)]
    fn parent_outside(&mut self, op: Op) -> Op {
        let Some(symbols) = self.scope.symbols else { return Op::NONE };
        let (block, mut added) = (self.body.block_of(op), self.scope.additions.blocks.iter());
        let table = match self.scope.originals.get(&op) {
            _ if block == Body::TOP => self.scope.unit_block,
            Some(&header) => symbols.table_of(header),
            None => added.find(|added| added.block == block).map_or(Block::NONE, |added| added.table),
        };
        self.scope.ask(Block::NONE, Str::NONE);
        self.import(symbols.owner(table))
    }

    /// The kinds of the symbol tables' ops around the body, from the outermost. There are none around the root.
    pub(crate) fn kinds_around_body(&self) -> Vec<OpKind> {
        let Some(symbols) = self.scope.symbols else { return Vec::new() };
        let innermost = symbols.owner(self.scope.unit_block).some();
        let owners = std::iter::successors(innermost, |&owner| symbols.owner(symbols.table_of(owner)).some());
        let mut kinds: Vec<OpKind> = owners.map(|owner| symbols.headers.kind(owner)).collect();
        kinds.reverse();
        kinds
    }

    /// The index of the unit, if the op sees only frozen tables, as most do. All such ops in one table see the same.
    pub(crate) fn unit_at(&mut self, op: Op) -> Option<u32> {
        self.edits.root = op;
        let is_frozen = self.scope.is_in_unit() && matches!(self.tables().next(), Some(SymbolTable::Frozen(_)));
        self.scope.unit.filter(|_| is_frozen && !self.scope.is_whole_module)
    }

    pub fn lookup(&mut self, name: Str) -> Op {
        self.reads.reach(Reach::SYMBOLS);
        let Some(symbols) = self.scope.symbols else { return Op::NONE };
        if self.scope.is_whole_module {
            return self.lookup_live(name);
        }
        let (mut header, mut searched) = (Op::NONE, SmallVec::<[Block; 2]>::new());
        for table in self.tables() {
            match table {
                SymbolTable::Local(block) => {
                    return self
                        .body
                        .ops(block)
                        .find(|&op| symbol_name(self.context, &self.body, op) == name)
                        .unwrap_or_default();
                }
                SymbolTable::Frozen(block) => {
                    searched.push(block);
                    header = symbols.find(block, name);
                }
            }
            // An undeclared op that holds symbols may be no table at all.
            if header.is_some() || matches!(table, SymbolTable::Frozen(block) if symbols.is_declared_table(block)) {
                break;
            }
        }
        searched.into_iter().for_each(|table| self.scope.ask(table, name));
        self.import(header)
    }

    /// Whether a lookup is to wait until the module is whole. Only the headers of the ops around it will be left then.
    #[inline]
    pub(crate) fn postpones_lookup(&mut self) -> bool {
        let (body, Some(earlier)) = (&self.body, self.scope.is_postponed) else { return false };
        let is_header = |op: Op| {
            body.operands(op).len() + body.successors(op).len() == 0
                && !self.context.traits(body.kind(op)).has(Traits::SYMBOL_TABLE)
        };
        let postpones =
            std::iter::successors(body.parent(self.edits.root).some(), |&op| body.parent(op).some()).all(is_header);
        self.scope.is_postponed = Some(earlier || postpones);
        postpones
    }

    pub(crate) fn written_location(&self, op: Op) -> Attr {
        let symbols = self.scope.symbols.filter(|_| op.is_some());
        let mut innermost = None;
        self.body.frames(self.context, self.body.debug_loc(op), |frame| _ = innermost.get_or_insert(frame));
        match (innermost, symbols) {
            (Some(Frame::Given(location)), _) => location,
            (Some(Frame::Written(loc)), Some(symbols)) => {
                self.scope.own_locations.get(&loc).or(symbols.locations.get(&loc)).copied().unwrap_or_default()
            }
            _ => Attr::NONE,
        }
    }

    /// [`Rewriter::lookup`] where the whole module is in this body. A rule for the outermost module looks inside that.
    fn lookup_live(&mut self, name: Str) -> Op {
        let mut tables: Vec<Block> =
            self.tables().map(|(SymbolTable::Frozen(block) | SymbolTable::Local(block))| block).collect();
        tables.extend(tables.is_empty().then(|| self.table_of(self.edits.root)));
        for table in tables {
            let (found, owner) = (self.symbol_in(table, name), self.body.owner_of(self.body.region_of(table)));
            if found.is_some() || self.context.traits(self.body.kind(owner)).has(Traits::SYMBOL_TABLE) {
                return found;
            }
        }
        Op::NONE
    }

    /// Whether an op is in the module, or in what rules have built for it.
    pub fn is_in_module(&self, op: Op) -> bool {
        let outermost = self.enclosing_blocks(self.body.block_of(op)).last();
        outermost.is_some_and(|block| block == Body::TOP || self.scope.added_blocks().any(|added| added == block))
    }

    pub fn enclosing_module(&mut self, outermost: bool) -> Op {
        let table = if outermost { self.tables().last() } else { self.tables().next() };
        match (table, self.scope.symbols) {
            (Some(SymbolTable::Local(block)), _) => self.body.owner_of(self.body.region_of(block)),
            (Some(SymbolTable::Frozen(block)), _) if self.scope.is_whole_module => {
                self.body.owner_of(self.body.region_of(block))
            }
            (Some(SymbolTable::Frozen(block)), Some(symbols)) => {
                self.scope.ask(Block::NONE, Str::NONE);
                self.import(symbols.owner(block))
            }
            _ => Op::NONE,
        }
    }

    /// What is remembered is forgotten when the frozen table changes, so only those tables count.
    pub(crate) fn module_attributes(&mut self, name: Str) -> Vec<Attr> {
        let Some(symbols) = self.scope.symbols else { return Vec::new() };
        self.scope.ask(Block::NONE, Str::NONE);
        let frozen = self.tables().filter_map(SymbolTable::frozen);
        let dictionaries = frozen.map(|table| symbols.headers.attributes(symbols.owner(table)));
        dictionaries.filter_map(|all| Some(self.context.entries(all).find(|entry| entry.0 == name)?.1)).collect()
    }

    pub fn module_point(&mut self, place: TablePlace) -> Point {
        self.reads.reach(Reach::SYMBOLS);
        let table = match self.tables().next() {
            Some(SymbolTable::Frozen(table)) => table,
            Some(SymbolTable::Local(block)) => {
                return Point {
                    block,
                    before: if place == TablePlace::End { Op::NONE } else { self.body.first_op(block) },
                };
            }
            None if self.scope.is_shared_table(self.table_of(self.edits.root)) => self.table_of(self.edits.root),
            None => return Point::default(),
        };
        let blocks = &mut self.scope.additions.blocks;
        let block = blocks.iter().find(|added| added.table == table && added.place == place).map(|added| added.block);
        let block = block.unwrap_or_else(|| {
            let block = self.body.new_block();
            blocks.push(AddedBlock { table, place, block });
            block
        });
        Point { block, before: Op::NONE }
    }

    pub fn fresh_symbol(&mut self, prefix: Str, key: Str) -> Str {
        let table = self.tables().find_map(SymbolTable::frozen).unwrap_or_else(|| self.table_of(self.edits.root));
        let name @ FreshName { stand_in, .. } = self.fresh_name(table, prefix, key);
        self.scope.additions.names.push(name);
        self.scope.additions.embeds_names |= self.scope.has_embedded_names;
        stand_in
    }

    /// The tables around the op at hand, from the nearest.
    fn tables(&self) -> impl Iterator<Item = SymbolTable> {
        let (symbols, is_root) = (self.scope.symbols, self.scope.unit_block.is_none());
        let here = self.enclosing_blocks(self.body.block_of(self.edits.root)).filter_map(move |block| {
            if let Some(added) = self.scope.additions.blocks.iter().find(|added| added.block == block && is_root) {
                return Some(SymbolTable::Frozen(added.table));
            }
            if is_root && symbols?.owner(block).is_some() {
                return Some(SymbolTable::Frozen(block));
            }
            let owner = self.body.owner_of(self.body.region_of(block));
            self.context.traits(self.body.kind(owner)).has(Traits::SYMBOL_TABLE).then_some(SymbolTable::Local(block))
        });
        let outer = std::iter::successors(self.scope.unit_block.some(), move |&block| {
            symbols?.table_of(symbols?.owner(block)).some()
        });
        here.chain(outer.map(SymbolTable::Frozen))
    }

    fn import(&mut self, header: Op) -> Op {
        let (Some(symbols), true) = (self.scope.symbols, header.is_some()) else { return Op::NONE };
        *self.scope.copies.entry(header).or_insert_with(|| {
            let copy = self.body.copy_header(&symbols.headers, header);
            self.scope.originals.insert(copy, header);
            copy
        })
    }
}
