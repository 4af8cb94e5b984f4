//! A program's memory: separate allocations, in which each byte knows whether it has been set.
//!
//! The high half of an address names its allocation, and the low half is an offset. Allocations are thus far apart, so a
//! stray address is never inside another, also after it has been through an integer.

use std::collections::VecDeque;

use patternc_ir::Loc;

use crate::code::{Access, Cell, Global, POISON, UNSET};
use crate::integers::mask;
use crate::layout::MAX_SIZE;
use crate::{Cause, Trap, Trapped};

/// An allocation starts at this offset plus its alignment, so it is no more aligned than was asked for.
const START: u32 = 1 << 30;
pub const MAX_ALIGNMENT: u8 = 28;
/// The logarithm of what `malloc` aligns to, and so all blocks of the heap.
pub const HEAP_ALIGNMENT: u8 = 4;
/// The addresses of functions have this bit.
pub const FUNCTIONS: u64 = 1 << 63;
const SLOT_BITS: u32 = 24;
/// So many freed allocations are remembered, to say where they were freed. Then a slot is used again under a new name.
const QUARANTINE: usize = 1 << 14;
/// What an allocation costs beside its bytes.
const OVERHEAD: u64 = 96;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Heap,
    Stack,
    /// The elements of a value, such as a tensor. They are never freed.
    Value,
    Global,
    Constant,
}

struct Allocation {
    /// The high half of its addresses.
    name: u32,
    start: u32,
    place: Place,
    bytes: Vec<u8>,
    /// Each byte's state, with [`UNSET`] flipped, so that new memory is all zero.
    states: Vec<u8>,
    made_at: Loc,
    freed_at: Option<Loc>,
}

pub struct Memory {
    slots: Vec<Allocation>,
    freed: VecDeque<u32>,
    stack: Vec<u32>,
    used: u64,
    limit: u64,
}

/// The globals take the first slots, after that of the null address.
pub fn global_address(index: usize, alignment: u8) -> u64 {
    (index as u64 + 1) << 32 | u64::from(START + (1 << alignment))
}

pub fn over_limit(limit: u64) -> String {
    format!("the program needs more than {} MB of memory; `--max-memory` raises the limit", limit >> 20)
}

impl Memory {
    pub fn new(limit: u64) -> Self {
        let (bytes, states, made_at) = (Vec::new(), Vec::new(), Loc(0));
        let null = Allocation { name: 0, start: 0, place: Place::Constant, bytes, states, made_at, freed_at: None };
        Self { slots: vec![null], freed: VecDeque::new(), stack: Vec::new(), used: 0, limit }
    }

    pub fn add_global(&mut self, global: &Global) -> Trapped {
        self.allocate(Place::Global, global.size, global.alignment, global.at)?;
        if let (Some(bytes), Some(new)) = (&global.bytes, self.slots.last_mut()) {
            new.bytes.copy_from_slice(bytes);
            new.states.fill(UNSET);
        }
        Ok(())
    }

    pub fn protect_global(&mut self, index: usize) {
        self.slots[index + 1].place = Place::Constant;
    }

    pub fn leaks(&self) -> usize {
        self.slots.iter().filter(|it| it.place == Place::Heap && it.freed_at.is_none()).count()
    }

    #[inline]
    pub fn reserve(&mut self, bytes: u64) -> Trapped {
        self.used = self.used.saturating_add(bytes);
        if self.used > self.limit { Err(Trap::new(Cause::Limit, over_limit(self.limit))) } else { Ok(()) }
    }

    #[inline]
    pub fn give_back(&mut self, bytes: u64) {
        self.used -= bytes;
    }

    pub fn allocate(&mut self, place: Place, size: u64, alignment: u8, made_at: Loc) -> Trapped<u64> {
        if size as i64 <= -1 {
            return Err(Trap::undefined(format!("an allocation of {} bytes", size as i64)));
        }
        self.reserve(size + OVERHEAD)?;
        if size > MAX_SIZE || alignment > MAX_ALIGNMENT || self.slots.len() >> SLOT_BITS != 0 {
            let limits = "a run has at most 16 million allocations, of at most 2 GB and aligned to at most 256 MB";
            return Err(Trap::new(Cause::Limit, limits));
        }
        let reused = if self.freed.len() > QUARANTINE { self.freed.pop_front() } else { None };
        let next_name = |slot: u32| self.slots[slot as usize].name.wrapping_add(1 << SLOT_BITS) & (u32::MAX >> 1);
        let (slot, name) = reused.map_or((self.slots.len() as u32, self.slots.len() as u32), |it| (it, next_name(it)));
        let (start, bytes, states) = (START + (1 << alignment), vec![0; size as usize], vec![0; size as usize]);
        let new = Allocation { name, start, place, bytes, states, made_at, freed_at: None };
        match self.slots.get_mut(slot as usize) {
            Some(old) => *old = new,
            None => self.slots.push(new),
        }
        self.stack.extend((place == Place::Stack).then_some(slot));
        Ok(u64::from(name) << 32 | u64::from(start))
    }

    /// The size of the block of the heap that begins at an address.
    pub fn heap_block(&self, address: Cell) -> Trapped<u64> {
        let found = self.find(address.bits as u64);
        let what = match found {
            _ if address.state != 0 => address.flaw().to_owned(),
            None => "an address that was not allocated".to_owned(),
            Some((it, _)) if it.place != Place::Heap => "memory that is not on the heap".to_owned(),
            Some((it, _)) if it.freed_at.is_some() => "memory that has been freed already".to_owned(),
            Some((it, 0)) => return Ok(it.bytes.len() as u64),
            Some((_, offset)) => format!("an address that is {offset} bytes from the start of its allocation"),
        };
        Err(explained(format!("a `free` of {what}"), found))
    }

    pub fn free(&mut self, address: Cell, at: Loc) -> Trapped {
        if address != Cell::of(0) {
            self.heap_block(address)?;
            self.release(slot_of(address.bits as u64) as u32, at);
        }
        Ok(())
    }

    #[inline]
    pub fn stack_mark(&self) -> usize {
        self.stack.len()
    }

    #[inline]
    pub fn release_stack(&mut self, mark: usize, at: Loc) {
        while self.stack.len() > mark {
            let slot = self.stack.pop().unwrap_or_default();
            self.release(slot, at);
        }
    }

    fn release(&mut self, slot: u32, at: Loc) {
        let allocation = &mut self.slots[slot as usize];
        self.used -= allocation.bytes.len() as u64 + OVERHEAD;
        (allocation.bytes, allocation.states, allocation.freed_at) = (Vec::new(), Vec::new(), Some(at));
        self.freed.push_back(slot);
    }

    /// The allocation that an address is near, and the offset from its start.
    #[inline(always)]
    fn find(&self, address: u64) -> Option<(&Allocation, i64)> {
        let found =
            self.slots.get(slot_of(address)).filter(|it| u64::from(it.name) == address >> 32 && it.name != 0)?;
        Some((found, i64::from(address as u32) - i64::from(found.start)))
    }

    /// Whether both addresses are in one allocation, or just after it. One that has been freed no longer has a size.
    #[inline]
    pub fn are_in_bounds(&self, from: u64, to: u64) -> bool {
        let Some((it, offset)) = self.find(from) else { return false };
        let is_inside = |offset: i64| offset as u64 <= it.bytes.len() as u64;
        it.freed_at.is_some() || (is_inside(offset) && is_inside(offset.wrapping_add(to.wrapping_sub(from) as i64)))
    }

    /// The slot and the offset of so many bytes that may be read, or written.
    #[inline(always)]
    fn locate(&self, address: Cell, count: u64, writes: bool) -> Trapped<(usize, usize)> {
        match self.find(address.bits as u64) {
            Some((it, offset @ 0..))
                if address.state == 0
                    && count <= (it.bytes.len() as u64).saturating_sub(offset as u64)
                    && !(writes && it.place == Place::Constant) =>
            {
                Ok((slot_of(address.bits as u64), offset as usize))
            }
            _ => Err(self.bad_access(address, count, writes)),
        }
    }

    #[cold]
    fn bad_access(&self, address: Cell, count: u64, writes: bool) -> Box<Trap> {
        let (found, plural) = (self.find(address.bits as u64), if count == 1 { "" } else { "s" });
        let access = format!("a {} of {count} byte{plural}", if writes { "write" } else { "read" });
        let message = match found {
            Some((it, _)) if it.freed_at.is_some() => format!("a use after free: {access}"),
            Some((it, offset)) if offset < 0 || (offset as u64).saturating_add(count) > it.bytes.len() as u64 => {
                format!("an access out of bounds: {access} at offset {offset} of an allocation of {}", it.bytes.len())
            }
            _ if address.state != 0 => format!("{access} at an address that is {}", address.flaw()),
            Some(_) => format!("{access} to a constant"),
            None if address.bits >> 32 == 0 => format!("{access} at or near the null address"),
            None => format!("{access} at an address that is in no allocation, or was freed long ago"),
        };
        explained(message, found)
    }

    #[inline(always)]
    fn locate_lane(&self, address: Cell, access: Access, writes: bool) -> Trapped<(usize, usize)> {
        let moved = Cell { bits: (address.bits as u64).wrapping_add(access.offset.into()).into(), ..address };
        let place = self.locate(moved, access.bytes.into(), writes)?;
        if (address.bits as u64).trailing_zeros() < access.alignment.into() {
            let message = format!("an access at an address that is not a multiple of {}", 1u64 << access.alignment);
            return Err(explained(message, self.find(address.bits as u64)));
        }
        Ok(place)
    }

    #[inline(always)]
    pub fn load(&self, address: Cell, access: Access) -> Trapped<Cell> {
        let (slot, offset) = self.locate_lane(address, access, false)?;
        let (it, count) = (&self.slots[slot], usize::from(access.bytes));
        let (bits, states) = (number(&it.bytes[offset..][..count]), number(&it.states[offset..][..count]));
        let flaws = states ^ (ALL_SET & mask(8 * u32::from(access.bytes)));
        let state = if flaws == 0 { 0 } else { joint_state(&flaws.to_le_bytes()[..count]) };
        Ok(Cell { bits: bits >> access.shift & mask(access.width.into()), state })
    }

    #[inline(always)]
    pub fn store(&mut self, address: Cell, access: Access, value: Cell) -> Trapped {
        let (slot, offset) = self.locate_lane(address, access, true)?;
        let (it, count) = (&mut self.slots[slot], usize::from(access.bytes));
        let (mut bits, mut states) = (value.bits, u128::from_le_bytes([value.state ^ UNSET; 16]));
        // The lanes of a vector are stored in order, so the bits below this one are those of the lanes before it.
        if access.shift != 0 {
            bits = bits << access.shift | u128::from(it.bytes[offset]) & mask(access.shift.into());
            states = states >> 8 << 8 | u128::from((it.states[offset] ^ UNSET | value.state) ^ UNSET);
        }
        put(&mut it.bytes[offset..][..count], bits);
        put(&mut it.states[offset..][..count], states);
        Ok(())
    }

    /// Loads an integer of whole bytes.
    pub fn read(&self, address: u64, bytes: u8) -> Trapped<Cell> {
        self.load(
            Cell::of(address.into()),
            Access { address: 0, offset: 0, bytes, shift: 0, width: bytes * 8, alignment: 0 },
        )
    }

    /// The bytes up to a zero, or at most so many.
    pub fn string(&self, address: u64, most: usize) -> Trapped<Vec<u8>> {
        let mut text = Vec::new();
        while text.len() < most {
            match self.read(address.wrapping_add(text.len() as u64), 1)? {
                Cell { bits: 0, state: 0 } => break,
                Cell { bits, state: 0 } => text.push(bits as u8),
                flawed => return Err(Trap::undefined(format!("a string that holds {}", flawed.flaw()))),
            }
        }
        Ok(text)
    }

    pub fn copy(&mut self, target: Cell, source: Cell, count: u64, may_overlap: bool) -> Trapped {
        if count == 0 {
            return Ok(());
        }
        let ((from, start), (to, end)) = (self.locate(source, count, false)?, self.locate(target, count, true)?);
        let (read, written) = (start..start + count as usize, end..end + count as usize);
        if let Ok([from, to]) = self.slots.get_disjoint_mut([from, to]) {
            to.bytes[written.clone()].copy_from_slice(&from.bytes[read.clone()]);
            to.states[written].copy_from_slice(&from.states[read]);
        } else if may_overlap || start == end || start.abs_diff(end) as u64 >= count {
            self.slots[to].bytes.copy_within(read.clone(), end);
            self.slots[to].states.copy_within(read, end);
        } else {
            return Err(Trap::undefined("a copy whose source and target overlap"));
        }
        Ok(())
    }

    pub fn fill(&mut self, target: Cell, byte: Cell, count: u64) -> Trapped {
        if count != 0 {
            let (slot, offset) = self.locate(target, count, true)?;
            self.slots[slot].bytes[offset..][..count as usize].fill(byte.bits as u8);
            self.slots[slot].states[offset..][..count as usize].fill(byte.state ^ UNSET);
        }
        Ok(())
    }
}

const ALL_SET: u128 = u128::from_le_bytes([UNSET; 16]);

/// One byte of poison spoils a scalar. One that was never set does not, as programs load padding along with their data.
#[cold]
fn joint_state(states: &[u8]) -> u8 {
    let is_unset = states.iter().all(|state| state & UNSET != 0);
    states.iter().fold(0, |all, state| all | state & POISON) | if is_unset { UNSET } else { 0 }
}

#[inline(always)]
fn slot_of(address: u64) -> usize {
    (address >> 32) as usize & ((1 << SLOT_BITS) - 1)
}

/// The usual sizes are read without a call to `memcpy`.
#[inline(always)]
fn number(bytes: &[u8]) -> u128 {
    match *bytes {
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        [a, b, c, d, e, f, g, h] => u64::from_le_bytes([a, b, c, d, e, f, g, h]).into(),
        _ => bytes.iter().rfold(0, |bits, &byte| bits << 8 | u128::from(byte)),
    }
}

#[inline(always)]
fn put(bytes: &mut [u8], bits: u128) {
    match bytes.len() {
        4 => bytes.copy_from_slice(&(bits as u32).to_le_bytes()),
        8 => bytes.copy_from_slice(&(bits as u64).to_le_bytes()),
        count => bytes.copy_from_slice(&bits.to_le_bytes()[..count]),
    }
}

#[cold]
fn explained(message: String, found: Option<(&Allocation, i64)>) -> Box<Trap> {
    let mut trap = Trap::undefined(message);
    if let Some((it, _)) = found {
        trap.related.push((it.made_at, "allocated here"));
        trap.related.extend(it.freed_at.map(|at| (at, "freed here")));
    }
    trap
}
