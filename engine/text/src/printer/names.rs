//! The numbers of values and blocks.
//!
//! As in MLIR, a region's values are numbered before those of the regions inside it, which all go on from there. No
//! name then hides another, and a unit needs to know only where the region around it stopped.

use patternc_ir::{Block, Body, Op, OpKind, Region, Value};

use super::Printer;

/// The most bytes that the name of a value or a block can have.
pub const MAX_NAME: usize = 24;

#[derive(Clone, Default)]
pub struct PrintedNames {
    values: Vec<Name>,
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

/// Most are their own text, with the `%` in the low byte. The others have a number in the high half. Zero is for a value
/// that nothing in the body defines.
#[derive(Clone, Copy, Default)]
struct Name(u64);

/// The low byte of a name that is too long, or is shared by several results.
const RESULT: u8 = 1;
const ARGUMENT: u8 = 2;

impl Printer<'_> {
    #[inline]
    pub fn value(&mut self, value: Value) {
        self.write_name(|this, to| this.names.spell_value(this.body, value, this.elides_regions, to));
    }

    /// `^bb1`.
    pub fn block_name(&mut self, block: Block) {
        self.write_name(|this, to| this.names.spell_block(block, to));
    }

    /// `%0 = ` or `%0:2 = `, if the op has results.
    pub(super) fn result_names(&mut self, op: Op) {
        let mut results = self.body.results(op);
        let count = results.len();
        let Some(first) = results.next() else { return };
        self.write_name(|this, to| this.names.name_or_id(first).spell(to));
        if count > 1 {
            self.byte(b':');
            self.integer(count as i64);
        }
        self.write(" = ");
    }

    /// Copying a fixed length and dropping the excess needs no call.
    #[inline(always)]
    fn write_name(&mut self, spell: impl FnOnce(&Self, &mut [u8]) -> usize) {
        let mut text = [0; MAX_NAME];
        let end = self.out.len() + spell(self, &mut text);
        self.out.extend_from_slice(&text);
        self.out.truncate(end);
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
    }

    /// Writes a value's name at the start of [`MAX_NAME`] bytes or more, and gives its length. With `may_use_id`, a value
    /// without a number goes by its id.
    #[inline(always)]
    pub fn spell_value(&self, body: &Body, value: Value, may_use_id: bool, to: &mut [u8]) -> usize {
        match self.values.get(value.index()) {
            Some(&Name(text)) if text as u8 == b'%' => put(text, to),
            _ => self.spell_unusual_value(body, value, may_use_id, to),
        }
    }

    #[inline(never)]
    pub fn spell_block(&self, block: Block, to: &mut [u8]) -> usize {
        spell_number(b"^bb", self.blocks.get(block.index()).copied().unwrap_or(block.0), to)
    }

    #[inline(never)]
    fn spell_unusual_value(&self, body: &Body, value: Value, may_use_id: bool, to: &mut [u8]) -> usize {
        // Its id could pass for the number of another value.
        const UNDEFINED: &[u8] = b"<<undefined value>>";
        if !may_use_id && self.values.get(value.index()).is_none_or(|name| name.0 == 0) {
            to[..UNDEFINED.len()].copy_from_slice(UNDEFINED);
            return UNDEFINED.len();
        }
        let mut results = body.results(body.defining_op(value));
        let first = if results.len() > 1 { results.next() } else { None };
        let length = self.name_or_id(first.unwrap_or(value)).spell(to);
        length + first.map_or(0, |first| spell_number(b"#", value.0 - first.0, &mut to[length..]))
    }

    fn name_or_id(&self, value: Value) -> Name {
        self.values.get(value.index()).copied().filter(|name| name.0 != 0).unwrap_or(Name::numbered(RESULT, value.0))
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
                let counter = if number == 0 { &mut counters.argument } else { &mut counters.value };
                self.values[argument.index()] =
                    if number == 0 { Name::argument(*counter) } else { Name::result(*counter) };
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

    #[inline(always)]
    fn number_results(&mut self, body: &Body, op: Op, counters: &mut Counters) {
        let mut results = body.results(op);
        match (results.len(), results.next()) {
            (_, None) => return,
            (1, Some(only)) => self.values[only.index()] = Name::result(counters.value),
            (count, Some(first)) => self.values[first.index()..][..count].fill(Name::numbered(RESULT, counters.value)),
        }
        counters.value += 1;
    }
}

impl Name {
    #[inline(always)]
    fn result(number: u32) -> Self {
        short_text(b"%", number).map_or(Self::numbered(RESULT, number), Self)
    }

    fn argument(number: u32) -> Self {
        short_text(b"%arg", number).map_or(Self::numbered(ARGUMENT, number), Self)
    }

    #[inline]
    fn numbered(kind: u8, number: u32) -> Self {
        Self(u64::from(number) << 32 | u64::from(kind))
    }

    #[inline]
    fn spell(self, to: &mut [u8]) -> usize {
        match (self.0 as u8, (self.0 >> 32) as u32) {
            (RESULT, number) => spell_number(b"%", number, to),
            (ARGUMENT, number) => spell_number(b"%arg", number, to),
            _ => put(self.0, to),
        }
    }
}

#[inline(always)]
fn spell_number<const N: usize>(prefix: &[u8; N], number: u32, to: &mut [u8]) -> usize {
    short_text(prefix, number).map(|text| put(text, to)).unwrap_or_else(|| spell_long_number(prefix, number, to))
}

#[cold]
fn spell_long_number(prefix: &[u8], number: u32, to: &mut [u8]) -> usize {
    let text = [prefix, number.to_string().as_bytes()].concat();
    to[..text.len()].copy_from_slice(&text);
    text.len()
}

/// The prefix and the digits, with the first in the low byte, if they fit.
#[inline(always)]
fn short_text<const N: usize>(prefix: &[u8; N], number: u32) -> Option<u64> {
    (number < 10u32.pow(8 - N as u32)).then(|| {
        let digits = eight_digits(number);
        let zeros = (digits | 1 << 56).trailing_zeros() / 8;
        let digits = (digits | u64::from_le_bytes([b'0'; 8])) >> (8 * zeros);
        prefix.iter().rfold(digits, |text, &byte| text << 8 | u64::from(byte))
    })
}

/// Gives the length of the text, which ends at its highest byte that is not zero.
#[inline(always)]
fn put(text: u64, to: &mut [u8]) -> usize {
    to[..8].copy_from_slice(&text.to_le_bytes());
    (text | 1).ilog2() as usize / 8 + 1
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

    #[test]
    fn a_name_is_spelled_on_both_sides_of_what_fits_a_word() {
        for number in [0, 9, 10, 9_999, 10_000, 9_999_999, 10_000_000, u32::MAX] {
            for (name, prefix) in [(super::Name::result(number), "%"), (super::Name::argument(number), "%arg")] {
                let mut text = [0; super::MAX_NAME];
                let length = name.spell(&mut text);
                assert_eq!(&text[..length], format!("{prefix}{number}").as_bytes());
            }
        }
    }
}
