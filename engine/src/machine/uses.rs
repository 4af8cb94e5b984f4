//! Who uses each value. Only the greedy driver needs this, so the IR does not carry it.

use crate::ir::{Body, Op, Value};

#[derive(Default)]
pub(crate) struct Uses {
    values: Vec<Head>,
    /// Entry zero ends a chain. The entry of an erased op stays in its chain until the chain is next walked.
    entries: Vec<Entry>,
    /// Which ops' operands are counted.
    is_counted: Vec<bool>,
}

#[derive(Clone, Copy, Default)]
struct Head {
    count: u32,
    first: u32,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    op: Op,
    position: u32,
    next: u32,
}

impl Uses {
    pub fn count(&self, value: Value) -> u32 {
        self.values.get(value.index()).map_or(0, |head| head.count)
    }

    /// Whether the op has been added and not removed.
    pub fn knows(&self, op: Op) -> bool {
        self.is_counted.get(op.index()) == Some(&true)
    }

    pub fn add(&mut self, body: &Body, op: Op) {
        self.grow(body);
        self.is_counted[op.index()] = true;
        for (position, value) in (0..).zip(body.operands(op)) {
            let head = &mut self.values[value.index()];
            self.entries.push(Entry { op, position, next: head.first });
            *head = Head { count: head.count + 1, first: self.entries.len() as u32 - 1 };
        }
    }

    pub fn remove(&mut self, body: &Body, op: Op) {
        if self.knows(op) {
            self.is_counted[op.index()] = false;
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
            if self.knows(entry.op) {
                body.operands_mut(entry.op)[entry.position as usize] = new;
                let head = &mut self.values[new.index()];
                self.entries[link as usize].next = head.first;
                *head = Head { count: head.count + 1, first: link };
                changed(entry.op);
            }
        }
    }

    fn grow(&mut self, body: &Body) {
        self.values.resize(body.value_count(), Head::default());
        self.is_counted.resize(body.op_count(), false);
        if self.entries.is_empty() {
            self.entries.push(Entry::default());
        }
    }
}
