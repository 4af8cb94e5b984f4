//! The numbers of values and blocks.
//!
//! As in MLIR, a region's values are numbered before those of the regions inside it, which all go on from there. No
//! name then hides another, and a unit needs to know only where the region around it stopped.

use patternc_ir::{Block, Body, Op, OpKind, Region, Value};

use super::Printer;

const ONE_OF_SEVERAL: u32 = 1 << 31;
/// For a value that nothing in the body defines.
const UNNAMED: u32 = u32::MAX;
/// A table of more names would cost more in memory than spelling each at every use.
const MAX_SPELLED: u32 = 1 << 10;

#[derive(Clone, Default)]
pub struct PrintedNames {
    /// By value: the place of its name in `spellings`, with [`ONE_OF_SEVERAL`] if that is shared.
    values: Vec<u32>,
    /// `%0`, `%arg0`, `%1`, `%arg1` and so on.
    spellings: Vec<Name>,
    blocks: Vec<u32>,
    /// A stack of the ops whose regions are still to be numbered.
    holders: Vec<Op>,
    /// For each unit, the number of the first result in its top block, and where its regions start.
    pub units: Vec<(u32, Counters)>,
}

/// The next `%N` and `%argN`.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Counters {
    value: u32,
    argument: u32,
}

/// A value's text, ready to be copied.
#[derive(Clone, Copy, Default)]
struct Name {
    text: [u8; 15],
    length: u8,
}

impl Printer<'_> {
    #[inline]
    pub fn value(&mut self, value: Value) {
        match self.names.own_name(value) {
            // Copying straight from the table, and not by way of the stack, saves a stalled load.
            Some(name) => name.write(&mut self.out),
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
        match self.names.own_name(first) {
            Some(name) => name.write(&mut self.out),
            _ => self.shared_name(first),
        }
        if count > 1 {
            self.byte(b':');
            self.integer(count as i64);
        }
        self.write(" = ");
    }

    /// The name of all the results from this one on. Without a number, a value goes by its id.
    #[inline(never)]
    fn shared_name(&mut self, first: Value) {
        let place = self.names.values.get(first.index()).map(|place| place & !ONE_OF_SEVERAL);
        self.name_at(place.filter(|&place| place != UNNAMED & !ONE_OF_SEVERAL).unwrap_or(2 * first.0));
    }

    /// The name that has this place, or would have it, among the spellings.
    #[inline(always)]
    fn name_at(&mut self, place: u32) {
        match (place & 1, place / 2) {
            (0, number @ 1..100_000_000) => {
                let digits = eight_digits(number);
                let zeros = digits.trailing_zeros() / 8;
                let end = self.out.len() + 9 - zeros as usize;
                let text = u128::from((digits | u64::from_le_bytes([b'0'; 8])) >> (8 * zeros)) << 8 | u128::from(b'%');
                self.out.extend_from_slice(&text.to_le_bytes());
                self.out.truncate(end);
            }
            (is_argument, number) => self.rarer_name(if is_argument == 1 { b"%arg" } else { b"%" }, number),
        }
    }

    #[inline(never)]
    fn rarer_name(&mut self, prefix: &[u8], number: u32) {
        Name::new(prefix, number).write(&mut self.out);
    }

    #[inline(never)]
    fn unusual_value(&mut self, value: Value) {
        if let Some(&place @ ..ONE_OF_SEVERAL) = self.names.values.get(value.index()) {
            return self.name_at(place);
        }
        let mut results = self.body.results(self.body.defining_op(value));
        let first = if results.len() > 1 { results.next() } else { None };
        if !self.elides_regions && self.names.values.get(value.index()).is_none_or(|&place| place == UNNAMED) {
            // Its id could pass for the number of another value.
            return self.write("<<undefined value>>");
        }
        self.shared_name(first.unwrap_or(value));
        if let Some(first) = first {
            self.byte(b'#');
            self.integer((value.0 - first.0).into());
        }
    }
}

impl PrintedNames {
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
        self.spell(counters);
    }

    #[inline(always)]
    fn own_name(&self, value: Value) -> Option<&Name> {
        self.spellings.get(*self.values.get(value.index())? as usize)
    }

    /// Makes sure that there are spellings for the numbers so far.
    fn spell(&mut self, counters: Counters) {
        for number in self.spellings.len() as u32 / 2..counters.value.max(counters.argument).min(MAX_SPELLED) {
            self.spellings.extend([Name::new(b"%", number), Name::new(b"%arg", number)]);
        }
    }

    fn clear(&mut self, body: &Body) {
        self.values.clear();
        self.values.resize(body.value_count(), UNNAMED);
        self.blocks.clear();
        self.blocks.resize(body.block_count(), u32::MAX);
    }

    fn number_region(&mut self, body: &Body, region: Region, mut counters: Counters, units: &[Body]) {
        let outer_holders = self.holders.len();
        for (number, block) in body.blocks(region).enumerate() {
            self.blocks[block.index()] = number as u32;
            for argument in body.arguments(block) {
                let counter = if number == 0 { &mut counters.argument } else { &mut counters.value };
                self.values[argument.index()] = 2 * *counter + u32::from(number == 0);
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
        self.spell(counters);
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
            let name = (2 * counters.value) | if results.len() > 1 { ONE_OF_SEVERAL } else { 0 };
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
        let [text @ .., _] = prefix.iter().rfold(digits, |text, &byte| text << 8 | u128::from(byte)).to_le_bytes();
        Self { text, length }
    }
}

/// A byte for each decimal digit, with the first in the lowest. It halves the groups of digits three times.
#[inline]
fn eight_digits(number: u32) -> u64 {
    let fours = u64::from(number / 10_000) | u64::from(number % 10_000) << 32;
    let hundreds = ((fours * 10_486) >> 20) & 0x7f_0000_007f;
    let twos = (fours - 100 * hundreds) << 16 | hundreds;
    let tens = ((twos * 103) >> 10) & 0x000f_000f_000f_000f;
    (twos - 10 * tens) << 8 | tens
}

pub fn unit_index(body: &Body, op: Op) -> usize {
    body.slots(op).words[0] as usize
}

#[cfg(test)]
mod tests {
    #[test]
    fn eight_digits_are_those_of_the_number() {
        for number in (0..100_000).chain((100_000..100_000_000).step_by(9_973)).chain([99_999_999]) {
            let digits = super::eight_digits(number).to_le_bytes().map(|digit| b'0' + digit);
            assert_eq!(digits, format!("{number:08}").as_bytes());
        }
    }
}
