//! The external functions that lowered code calls.

use super::memory::{Kind, Memory};
use super::types::Type;
use super::value::Value;
use super::{Result, abort_message};

const MALLOC_ALIGNMENT: u64 = 16;

pub fn call(name: &str, arguments: &[Value], memory: &mut Memory, output: &mut String) -> Result<Option<Value>> {
    let arguments = arguments.iter().map(|argument| argument.defined("an argument").map(|bits| bits as u64));
    let result = match (name, &arguments.collect::<Result<Vec<_>>>()?[..]) {
        ("malloc", &[size]) => Some(memory.allocate(Kind::Heap, size.into(), MALLOC_ALIGNMENT)?),
        ("aligned_alloc", &[alignment, size]) if size.is_multiple_of(alignment) => {
            Some(memory.allocate(Kind::Heap, size.into(), alignment)?)
        }
        ("aligned_alloc", [_, _]) => return Err("the size is not a multiple of the alignment".into()),
        ("free", [0]) => None,
        ("free", &[address]) => memory.free(address).map(|()| None)?,
        ("puts", &[address]) => {
            *output += &string(memory, address)?;
            output.push('\n');
            Some(0)
        }
        ("abort", []) => return Err(abort_message(output)),
        ("memrefCopy", &[size, source, target]) => copy_elements(memory, size, source, target).map(|()| None)?,
        _ => return Err(format!("the evaluator has no @{name} that takes these arguments")),
    };
    Ok(result.map(Value::from))
}

fn string(memory: &mut Memory, mut address: u64) -> Result<String> {
    let mut bytes = Vec::new();
    loop {
        match memory.read(address, 1)?[0].ok_or("the string is undefined")? {
            0 => return Ok(String::from_utf8_lossy(&bytes).into_owned()),
            byte => bytes.push(byte),
        }
        address += 1;
    }
}

/// Copies between two buffers of one shape, each given by the address of an unranked descriptor.
fn copy_elements(memory: &mut Memory, element_size: u64, source: u64, target: u64) -> Result<()> {
    let (source, target) = (Buffer::read(memory, source)?, Buffer::read(memory, target)?);
    if source.sizes != target.sizes {
        return Err(format!("copied shape {:?} to shape {:?}", source.sizes, target.sizes));
    }
    for position in 0..source.sizes.iter().fold(1u64, |count, &size| count.saturating_mul(size)) {
        memory.copy(target.address(position, element_size), source.address(position, element_size), element_size)?;
    }
    Ok(())
}

/// A memref descriptor. Negative strides work because all arithmetic on it wraps.
struct Buffer {
    aligned: u64,
    offset: u64,
    sizes: Vec<u64>,
    strides: Vec<u64>,
}

impl Buffer {
    fn read(memory: &mut Memory, unranked: u64) -> Result<Self> {
        let mut word = |base: u64, index: u64| {
            let value = memory.load(base.wrapping_add(8 * index), &Type::Integer(64), 8)?;
            value.defined("a field of the descriptor").map(|bits| bits as u64)
        };
        let (rank, ranked) = (word(unranked, 0)?, word(unranked, 1)?);
        Ok(Self {
            aligned: word(ranked, 1)?,
            offset: word(ranked, 2)?,
            sizes: (0..rank).map(|axis| word(ranked, 3 + axis)).collect::<Result<_>>()?,
            strides: (0..rank).map(|axis| word(ranked, 3 + rank + axis)).collect::<Result<_>>()?,
        })
    }

    /// The address of the element that comes `position`th when the last index runs fastest.
    fn address(&self, mut position: u64, element_size: u64) -> u64 {
        let mut offset = self.offset;
        for (size, stride) in self.sizes.iter().zip(&self.strides).rev() {
            offset = offset.wrapping_add((position % size).wrapping_mul(*stride));
            position /= size;
        }
        self.aligned.wrapping_add(offset.wrapping_mul(element_size))
    }
}
