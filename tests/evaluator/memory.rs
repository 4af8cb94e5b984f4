//! Byte-addressed memory that checks every access.
//!
//! An allocation's number is the high half of its addresses. Numbers are never reused, so a stale or stray address
//! is still recognized after a round trip through an integer.

use std::collections::HashMap;

use super::Result;
use super::types::Type;
use super::value::{Byte, Value};

const STACK_LIMIT: u64 = 8 << 20;
const SIZE_LIMIT: u64 = 1 << 30;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Heap,
    Stack,
    Global,
    Constant,
}

#[derive(Default)]
pub struct Memory {
    allocations: Vec<Allocation>,
    /// The addresses of the live stack allocations, oldest first.
    stack: Vec<u64>,
    stack_size: u64,
}

struct Allocation {
    kind: Kind,
    start: u64,
    size: u64,
    live: bool,
    /// The defined bytes by address, so that a large buffer costs only what is written to it.
    bytes: HashMap<u64, u8>,
}

impl Memory {
    /// The address is a multiple of `alignment` and of no higher power of two, so that luck cannot align anything.
    pub fn allocate(&mut self, kind: Kind, size: u128, alignment: u64) -> Result<u64> {
        if size > SIZE_LIMIT.into() || alignment > SIZE_LIMIT || !alignment.is_power_of_two() {
            return Err(format!("cannot allocate {size} bytes aligned to {alignment}"));
        }
        let (start, size) = (((self.allocations.len() as u64 + 1) << 32) + (1 << 31) + alignment, size as u64);
        self.allocations.push(Allocation { kind, start, size, live: true, bytes: HashMap::new() });
        if kind == Kind::Stack {
            self.stack.push(start);
            self.stack_size += size;
        }
        if self.stack_size > STACK_LIMIT { Err("the stack overflowed".into()) } else { Ok(start) }
    }

    pub fn free(&mut self, address: u64) -> Result<()> {
        let allocation = self.find(address)?;
        if allocation.kind != Kind::Heap || allocation.start != address {
            return Err("freed an address that the allocator did not return".into());
        }
        self.release(address).map(drop)
    }

    pub fn stack_depth(&self) -> usize {
        self.stack.len()
    }

    pub fn unwind(&mut self, depth: usize) -> Result<()> {
        if depth > self.stack.len() {
            return Err("restored a stack position that is gone".into());
        }
        for address in self.stack.split_off(depth) {
            self.stack_size -= self.release(address)?;
        }
        Ok(())
    }

    /// Makes a global read-only, once it is initialized.
    pub fn protect(&mut self, address: u64) -> Result<()> {
        self.find(address)?.kind = Kind::Constant;
        Ok(())
    }

    pub fn check_leaks(&self) -> Result<()> {
        match self.allocations.iter().find(|allocation| allocation.live && allocation.kind == Kind::Heap) {
            Some(allocation) => Err(format!("leaked an allocation of {} bytes", allocation.size)),
            None => Ok(()),
        }
    }

    /// Whether both addresses lie in one allocation or just past its end, as `inbounds` promises.
    pub fn same_allocation(&mut self, from: u64, to: u64) -> bool {
        self.find(from).is_ok_and(|a| [from, to].iter().all(|address| (a.start..=a.start + a.size).contains(address)))
    }

    pub fn load(&mut self, address: u64, ty: &Type, alignment: u64) -> Result<Value> {
        check_alignment(address, alignment)?;
        Value::decode(&self.read(address, ty.size())?, ty)
    }

    pub fn store(&mut self, address: u64, value: &Value, ty: &Type, alignment: u64) -> Result<()> {
        check_alignment(address, alignment)?;
        self.write(address, &value.encode(ty)?)
    }

    pub fn copy(&mut self, target: u64, source: u64, size: u64) -> Result<()> {
        let bytes = self.read(source, size)?;
        self.write(target, &bytes)
    }

    pub fn read(&mut self, address: u64, size: u64) -> Result<Vec<Byte>> {
        if size == 0 {
            return Ok(Vec::new());
        }
        let allocation = self.access(address, size)?;
        Ok((address..address + size).map(|at| allocation.bytes.get(&at).copied()).collect())
    }

    pub fn write(&mut self, address: u64, bytes: &[Byte]) -> Result<()> {
        if bytes.is_empty() {
            return Ok(());
        }
        let allocation = self.access(address, bytes.len() as u64)?;
        if allocation.kind == Kind::Constant {
            return Err("wrote to a constant".into());
        }
        for (at, byte) in (address..).zip(bytes) {
            match byte {
                Some(byte) => allocation.bytes.insert(at, *byte),
                None => allocation.bytes.remove(&at),
            };
        }
        Ok(())
    }

    fn access(&mut self, address: u64, size: u64) -> Result<&mut Allocation> {
        let allocation = self.find(address)?;
        let offset = i128::from(address) - i128::from(allocation.start);
        if offset < 0 || offset + i128::from(size) > allocation.size.into() {
            return Err(format!("out of bounds: {size} bytes at offset {offset} of {}", allocation.size));
        }
        Ok(allocation)
    }

    /// Returns the size that was given back.
    fn release(&mut self, address: u64) -> Result<u64> {
        let allocation = self.find(address)?;
        allocation.live = false;
        allocation.bytes = HashMap::new();
        Ok(allocation.size)
    }

    fn find(&mut self, address: u64) -> Result<&mut Allocation> {
        match self.allocations.get_mut(((address >> 32) as usize).wrapping_sub(1)) {
            Some(allocation) if allocation.live => Ok(allocation),
            Some(Allocation { kind: Kind::Heap, .. }) => Err("used memory after it was freed".into()),
            Some(_) => Err("used stack memory after its frame or scope ended".into()),
            None => Err(format!("{address:#x} points into no allocation")),
        }
    }
}

pub fn check_alignment(address: u64, alignment: u64) -> Result<()> {
    if address.is_multiple_of(alignment) { Ok(()) } else { Err(format!("{address:#x} is not aligned to {alignment}")) }
}
