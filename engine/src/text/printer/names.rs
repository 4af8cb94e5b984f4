//! The numbers of values and blocks.
//!
//! As in MLIR, a region's values are numbered before those of the regions inside it, which all go on from there. No
//! name then hides another, and a unit needs to know only where the region around it stopped.

use super::Printer;
use crate::ir::{Block, Body, Op, OpKind, Region, Value};

#[derive(Clone, Default)]
pub struct Names {
    values: Vec<Name>,
    blocks: Vec<u32>,
    /// A stack of the ops whose regions are still to be numbered.
    holders: Vec<Op>,
    /// For each unit, the number of the first result in its top block, and where its regions start.
    pub units: Vec<(u32, Counters)>,
}

/// The next `%N` and `%argN`.
#[derive(Clone, Copy, Default)]
pub struct Counters {
    value: u32,
    argument: u32,
}

/// A value's text, ready to be copied.
#[derive(Clone, Copy, Default)]
struct Name {
    text: [u8; 14],
    /// Zero for a value that nothing in the body defines.
    length: u8,
    is_one_of_several: bool,
}

impl Printer<'_> {
    #[inline]
    pub fn value(&mut self, value: Value) {
        match self.names.values.get(value.index()) {
            // Copying straight from the table, and not by way of the stack, saves a stalled load.
            Some(name) if name.length > 0 && !name.is_one_of_several => name.write(&mut self.out),
            _ => self.unusual_value(value),
        }
    }

    /// `^bb1`.
    pub fn block_name(&mut self, block: Block) {
        self.write("^bb");
        self.integer(self.names.blocks.get(block.index()).copied().unwrap_or(block.0).into());
    }

    /// `%0 = ` or `%0:2 = `, if the op has results.
    #[inline]
    pub(super) fn result_names(&mut self, op: Op) {
        let mut results = self.body.results(op);
        let count = results.len();
        let Some(first) = results.next() else { return };
        match self.names.values.get(first.index()) {
            Some(name) if name.length > 0 => name.write(&mut self.out),
            _ => self.name(self.name_of(first)),
        }
        if count > 1 {
            self.byte(b':');
            self.integer(count as i64);
        }
        self.write(" = ");
    }

    #[inline]
    fn name_of(&self, value: Value) -> Name {
        let known = self.names.values.get(value.index()).copied().filter(|name| name.length > 0);
        known.unwrap_or_else(|| Name::new(b"%", value.0))
    }

    #[inline]
    fn name(&mut self, name: Name) {
        name.write(&mut self.out);
    }

    #[cold]
    fn unusual_value(&mut self, value: Value) {
        let mut results = self.body.results(self.body.defining_op(value));
        let first = if results.len() > 1 { results.next() } else { None };
        if !self.elides_regions && self.names.values.get(value.index()).is_none_or(|name| name.length == 0) {
            // Its id could pass for the number of another value.
            return self.write("<<undefined value>>");
        }
        self.name(self.name_of(first.unwrap_or(value)));
        if let Some(first) = first {
            self.byte(b'#');
            self.integer((value.0 - first.0).into());
        }
    }
}

impl Names {
    pub fn number_root(&mut self, body: &Body, units: &[Body]) {
        self.clear(body);
        self.units.resize(units.len(), Default::default());
        self.number_region(body, body.region_of(Body::TOP), Counters::default(), units);
    }

    pub fn number_unit(&mut self, body: &Body, (first, inner): (u32, Counters)) {
        self.clear(body);
        let mut counters = Counters { value: first, argument: 0 };
        for op in body.ops(Body::TOP) {
            self.number_results(body, op, &mut counters);
            body.regions(op).iter().for_each(|&region| self.number_region(body, region, inner, &[]));
        }
    }

    fn clear(&mut self, body: &Body) {
        self.values.clear();
        self.values.resize(body.value_count(), Name::default());
        self.blocks.clear();
        self.blocks.resize(body.block_count(), u32::MAX);
    }

    fn number_region(&mut self, body: &Body, region: Region, mut counters: Counters, units: &[Body]) {
        let outer_holders = self.holders.len();
        for (number, block) in body.blocks(region).enumerate() {
            self.blocks[block.index()] = number as u32;
            for argument in body.arguments(block) {
                let (prefix, counter): (&[u8], _) =
                    if number == 0 { (b"%arg", &mut counters.argument) } else { (b"%", &mut counters.value) };
                self.values[argument.index()] = Name::new(prefix, *counter);
                *counter += 1;
            }
            for op in body.ops(block) {
                self.number_results(body, op, &mut counters);
                if body.kind(op) == OpKind::UNIT {
                    let (index, unit) = (unit_index(body, op), &units[unit_index(body, op)]);
                    self.units[index].0 = counters.value;
                    counters.value += unit.ops(Body::TOP).filter(|&op| unit.results(op).len() > 0).count() as u32;
                    self.holders.push(op);
                } else if !body.is_plain(op) && !body.regions(op).is_empty() {
                    self.holders.push(op);
                }
            }
        }
        while let Some(op) = (self.holders.len() > outer_holders).then(|| self.holders.pop()).flatten() {
            if body.kind(op) == OpKind::UNIT {
                self.units[unit_index(body, op)].1 = counters;
            }
            body.regions(op).iter().for_each(|&inner| self.number_region(body, inner, counters, units));
        }
    }

    #[inline]
    fn number_results(&mut self, body: &Body, op: Op, counters: &mut Counters) {
        let results = body.results(op);
        if results.len() > 0 {
            let name = Name { is_one_of_several: results.len() > 1, ..Name::new(b"%", counters.value) };
            results.for_each(|result| self.values[result.index()] = name);
            counters.value += 1;
        }
    }
}

impl Name {
    #[inline]
    fn write(&self, out: &mut Vec<u8>) {
        let end = out.len() + usize::from(self.length);
        out.extend_from_slice(&self.text);
        out.truncate(end);
    }

    #[inline]
    fn new(prefix: &[u8], mut number: u32) -> Self {
        let (mut digits, mut length) = (0u128, prefix.len() as u8);
        loop {
            (digits, length, number) = (digits << 8 | u128::from(b'0' + (number % 10) as u8), length + 1, number / 10);
            if number == 0 {
                break;
            }
        }
        let [text @ .., _, _] = prefix.iter().rfold(digits, |text, &byte| text << 8 | u128::from(byte)).to_le_bytes();
        Self { text, length, is_one_of_several: false }
    }
}

pub fn unit_index(body: &Body, op: Op) -> usize {
    body.slots(op).words[0] as usize
}
