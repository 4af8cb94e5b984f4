//! The symbol tables of a module, frozen so that every thread can read them while functions change.

use patternc_schema::Traits;
use rustc_hash::FxHashMap;

use crate::fault::Fault;
use crate::in_order::{map_in_order, thread_count};
use crate::{Attr, Block, Body, Context, Loc, Op, OpKind, Str, TermKind};

/// With fewer ops in a unit, copying its headers first would cost more than it saves.
const MIN_SHARED_OPS: usize = 100;

/// A table is named by the block of the root body that holds its symbols. That block outlives a change of its op.
#[derive(Clone, Default)]
pub struct Symbols {
    /// Copies of the symbols and of the tables' ops, without what is in them.
    pub headers: Body,
    /// The table that each unit is in.
    pub unit_blocks: Vec<Block>,
    /// The module lends its locations while a pass runs.
    pub locations: FxHashMap<Loc, Attr>,
    by_name: FxHashMap<(Block, Str), Op>,
    /// The header of each table's op, and whether it is declared to be a table.
    owners: FxHashMap<Block, (Op, bool)>,
    /// The table that each header is in.
    header_tables: Vec<Block>,
}

/// The name that an op defines, or `NONE`.
pub fn symbol_name(context: &Context, body: &Body, op: Op) -> Str {
    if let Some(info) = context.registry.op(body.kind(op)) {
        return Str::from_word(info.name_slot.and_then(|slot| body.slots(op).get(slot.into())).unwrap_or(0));
    }
    let mut entries = context.entries(body.properties(op)).chain(context.entries(body.attributes(op)));
    let name = entries
        .find(|entry| context.text(entry.0) == b"sym_name")
        .and_then(|entry| context.parameters::<2>(entry.1, TermKind::STRING_ATTR));
    Str::from_word(name.unwrap_or_default()[0])
}

/// The index of the unit that an op of the root body stands for.
#[inline]
pub fn unit_index(root: &Body, op: Op) -> Option<usize> {
    (root.kind(op) == OpKind::UNIT).then(|| root.slots(op).get(0).unwrap_or(0) as usize)
}

/// The symbols of each unit, without what is in them. They lie far apart there, so all threads fetch them.
fn headers_of(context: &Context, units: &[Body]) -> Vec<Body> {
    let gather = |(): &mut (), index: usize| {
        let (unit, mut headers) = (&units[index], Body::default());
        for op in unit.ops(Body::TOP).filter(|&op| symbol_name(context, unit, op).is_some()) {
            let header = headers.copy_header(unit, op);
            headers.append_op(Body::TOP, header);
        }
        headers
    };
    map_in_order(units.iter().map(Body::op_count), || (), gather)
}

impl Symbols {
    pub fn new(context: &Context, root: &Body, units: &[Body]) -> Result<Self, Box<Fault>> {
        let mut symbols = Self { unit_blocks: vec![Block::NONE; units.len()], ..Self::default() };
        let size: usize = units.iter().map(Body::op_count).sum();
        let is_shared = thread_count() > 1 && units.len() > 1 && size > MIN_SHARED_OPS * units.len();
        let headers = is_shared.then(|| headers_of(context, units));
        let units = headers.as_deref().unwrap_or(units);
        let count = units.iter().map(|unit| unit.ops(Body::TOP).count()).sum();
        symbols.by_name.reserve(count);
        symbols.headers.reserve_headers(count);
        for op in root.ops(Body::TOP) {
            symbols.add_tables(context, root, units, op, Block::NONE)?;
        }
        Ok(symbols)
    }

    #[inline]
    pub fn find(&self, table: Block, name: Str) -> Op {
        self.by_name.get(&(table, name)).copied().unwrap_or_default()
    }

    /// The header of a table's op, or `NONE` if the block is no table.
    #[inline]
    pub fn owner(&self, table: Block) -> Op {
        self.owners.get(&table).map_or(Op::NONE, |owner| owner.0)
    }

    /// Whether both have the same symbol of this name, or neither has one. Without a name it is about the tables' ops.
    pub fn agrees_with(&self, other: &Self, table: Block, name: Str) -> bool {
        let is_same = |own, op| self.headers.has_same_header(own, &other.headers, op);
        if name.is_some() {
            return is_same(self.find(table, name), other.find(table, name));
        }
        let is_kept = |(&table, &(own, _))| {
            is_same(own, other.owner(table)) && self.table_of(own) == other.table_of(other.owner(table))
        };
        self.owners.len() == other.owners.len() && self.owners.iter().all(is_kept)
    }

    /// Whether each unit is in the same tables in both, and these are ops of the same kinds.
    pub fn nests_like(&self, other: &Self) -> bool {
        let outline = |symbols: &Self, table| {
            let owner = symbols.owner(table);
            (symbols.headers.kind(owner), symbols.table_of(owner))
        };
        self.unit_blocks == other.unit_blocks
            && self.owners.keys().all(|&table| outline(self, table) == outline(other, table))
    }

    pub fn is_declared_table(&self, table: Block) -> bool {
        self.owners.get(&table).is_some_and(|owner| owner.1)
    }

    pub fn table_of(&self, header: Op) -> Block {
        self.header_tables.get(header.index()).copied().unwrap_or_default()
    }

    #[inline]
    pub fn has_nested_tables(&self) -> bool {
        self.owners.len() > 1
    }

    /// Adds the tables that an op of the root body is or holds. `outer` is the nearest one around it.
    fn add_tables(
        &mut self,
        context: &Context,
        root: &Body,
        units: &[Body],
        op: Op,
        outer: Block,
    ) -> Result<(), Box<Fault>> {
        let is_declared = context.traits(root.kind(op)).has(Traits::SYMBOL_TABLE);
        for block in root.regions(op).iter().flat_map(|&region| root.blocks(region)) {
            let holds_symbols = || {
                root.ops(block)
                    .any(|inner| root.kind(inner) == OpKind::UNIT || symbol_name(context, root, inner).is_some())
            };
            let is_table = is_declared || (root.kind(op).is_undeclared() && holds_symbols());
            if is_table {
                let header = self.add_header(root, op, outer);
                self.owners.insert(block, (header, is_declared));
            }
            for inner in root.ops(block) {
                if let Some(unit) = unit_index(root, inner) {
                    self.unit_blocks[unit] = block;
                    let body = &units[unit];
                    body.ops(Body::TOP).try_for_each(|symbol| self.add_symbol(context, body, symbol, block))?;
                    continue;
                }
                if is_table {
                    self.add_symbol(context, root, inner, block)?;
                }
                if !root.is_plain(inner) {
                    self.add_tables(context, root, units, inner, if is_table { block } else { outer })?;
                }
            }
        }
        Ok(())
    }

    fn add_symbol(&mut self, context: &Context, body: &Body, op: Op, table: Block) -> Result<(), Box<Fault>> {
        let Some(name) = symbol_name(context, body, op).some() else { return Ok(()) };
        let header = self.add_header(body, op, table);
        match self.by_name.insert((table, name), header) {
            Some(first) if self.is_declared_table(table) => {
                let fault = Fault::new(body.loc(op), format!("`@{}` is defined twice", context.show(name)));
                Err(fault.related(self.headers.loc(first), "first defined here"))
            }
            _ => Ok(()),
        }
    }

    fn add_header(&mut self, body: &Body, op: Op, table: Block) -> Op {
        let header = self.headers.copy_header(body, op);
        self.header_tables.resize(header.index(), Block::NONE);
        self.header_tables.push(table);
        header
    }
}
