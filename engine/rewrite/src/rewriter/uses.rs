//! Who uses each value and block. Only greedy passes and walks need this, so the IR does not carry it.

use patternc_ir::{Block, Body, Op, Value};

#[derive(Default)]
pub struct Uses {
    values: Vec<Head>,
    /// By block, the first entry of its chain.
    blocks: Vec<u32>,
    /// Entry zero ends a chain. The entry of an erased op stays in its chain until the chain is next walked.
    entries: Vec<UseEntry>,
    /// By op, where its entries begin, or zero if it is not counted. Earlier ones are from before it was changed.
    starts: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct Head {
    count: u32,
    first: u32,
}

#[derive(Clone, Copy, Default)]
struct UseEntry {
    op: Op,
    position: u32,
    next: u32,
}

impl Uses {
    pub fn count(&self, value: Value) -> u32 {
        self.values.get(value.index()).map_or(0, |head| head.count)
    }

    /// The op that uses a value with one use.
    pub fn sole_user(&mut self, value: Value) -> Op {
        let mut first = self.values[value.index()].first;
        while first != 0 && !self.is_current(first) {
            first = self.entries[first as usize].next;
        }
        self.values[value.index()].first = first;
        self.entries[first as usize].op
    }

    /// The op of each use. The entries of erased ops are dropped on the way, so that none is passed twice.
    pub fn users(&mut self, value: Value) -> Vec<Op> {
        let (mut users, mut kept) = (Vec::new(), 0);
        let Some(head) = self.values.get(value.index()) else { return users };
        let mut next = head.first;
        while next != 0 {
            let (link, entry) = (next, self.entries[next as usize]);
            next = entry.next;
            if self.is_current(link) {
                users.push(entry.op);
                kept = link;
            } else if kept == 0 {
                self.values[value.index()].first = next;
            } else {
                self.entries[kept as usize].next = next;
            }
        }
        users
    }

    /// The op of each edge into a block.
    pub fn branches_to(&self, block: Block) -> impl Iterator<Item = Op> {
        let first = self.blocks.get(block.index()).copied();
        let links = std::iter::successors(first, |&link| Some(self.entries[link as usize].next));
        links
            .take_while(|&link| link != 0)
            .filter(|&link| self.is_current(link))
            .map(|link| self.entries[link as usize].op)
    }

    pub fn of(body: &Body, ops: impl Iterator<Item = Op>) -> Self {
        let mut uses = Self { entries: Vec::with_capacity(2 * body.op_count()), ..Self::default() };
        uses.entries.push(UseEntry::default());
        uses.grow(body);
        ops.for_each(|op| uses.count_in(body, op));
        uses
    }

    /// Whether the op has been added and not removed.
    pub fn knows(&self, op: Op) -> bool {
        self.starts.get(op.index()).is_some_and(|&start| start != 0)
    }

    #[inline]
    fn is_current(&self, link: u32) -> bool {
        (1..=link).contains(&self.starts[self.entries[link as usize].op.index()])
    }

    pub fn add(&mut self, body: &Body, op: Op) {
        if !self.knows(op) {
            self.grow(body);
            self.count_in(body, op);
        }
    }

    pub fn remove(&mut self, body: &Body, op: Op) {
        if self.knows(op) {
            self.starts[op.index()] = 0;
            body.operands(op).iter().for_each(|value| self.values[value.index()].count -= 1);
        }
    }

    /// Changes every use of a value, and reports each op that is changed.
    pub fn replace(&mut self, body: &mut Body, old: Value, new: Value, mut changed: impl FnMut(Op)) {
        self.grow(body);
        let mut next = std::mem::take(&mut self.values[old.index()]).first;
        while next != 0 {
            let (link, entry) = (next, self.entries[next as usize]);
            next = entry.next;
            if self.is_current(link) {
                body.set_operand(entry.op, entry.position as usize, new);
                let head = &mut self.values[new.index()];
                self.entries[link as usize].next = head.first;
                *head = Head { count: head.count + 1, first: link };
                changed(entry.op);
            }
        }
    }

    #[inline]
    fn count_in(&mut self, body: &Body, op: Op) {
        self.starts[op.index()] = self.entries.len() as u32;
        for (position, value) in (0..).zip(body.operands(op)) {
            let head = &mut self.values[value.index()];
            self.entries.push(UseEntry { op, position, next: head.first });
            *head = Head { count: head.count + 1, first: self.entries.len() as u32 - 1 };
        }
        for (position, block) in (0..).zip(if body.is_plain(op) { &[] } else { body.successors(op) }) {
            let next = std::mem::replace(&mut self.blocks[block.index()], self.entries.len() as u32);
            self.entries.push(UseEntry { op, position, next });
        }
    }

    fn grow(&mut self, body: &Body) {
        self.values.resize(body.value_count(), Head::default());
        self.blocks.resize(body.block_count(), 0);
        self.starts.resize(body.op_count(), 0);
    }
}
