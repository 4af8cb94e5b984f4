//! The functions of MLIR's run-time libraries that take memrefs, as C sees those.

use super::{Host, Printed};
use crate::code::Cell;
use crate::floats::format_named;
use crate::{Trap, Trapped};

const MAX_RANK: u64 = 64;

/// One of the `printMemref` functions.
#[derive(Clone, Copy)]
pub struct Printer {
    scalar: Printed,
    bytes: u8,
    is_complex: bool,
    /// Without one, it takes an unranked memref.
    rank: Option<u8>,
    /// Whether an unranked memref is passed by its address, and not as a rank and a pointer.
    is_by_address: bool,
    has_data: bool,
}

struct Descriptor {
    aligned: u64,
    offset: i64,
    sizes: Vec<i64>,
    strides: Vec<i64>,
}

impl Printer {
    pub fn named(name: &str) -> Option<Self> {
        let bare = name.strip_prefix("_mlir_ciface_");
        let rest = bare.unwrap_or(name).strip_prefix("printMemref")?;
        let (rest, has_data) = rest.strip_prefix("Shape").map_or((rest, true), |rest| (rest, false));
        let (rank, element) = match rest.split_once('d').filter(|parts| parts.0.len() == 1 && bare.is_some()) {
            Some((rank, element)) => (Some(rank.parse().ok()?), element),
            None => (None, rest),
        };
        let float = |name| Printed::Float(format_named(name));
        let (scalar, bytes) = match element {
            "I8" => (Printed::Character, 1),
            "I16" => (Printed::Signed(16), 2),
            "I32" => (Printed::Signed(32), 4),
            "I64" => (Printed::Signed(64), 8),
            "Ind" => (Printed::Unsigned, 8),
            "F16" => (float("f16"), 2),
            "BF16" => (float("bf16"), 2),
            "F32" | "C32" => (float("f32"), 4),
            "F64" | "C64" => (float("f64"), 8),
            _ => return None,
        };
        Some(Self {
            scalar,
            bytes,
            is_complex: element.starts_with('C'),
            rank,
            is_by_address: bare.is_some(),
            has_data,
        })
    }

    pub fn arity(self) -> usize {
        if self.is_by_address { 1 } else { 2 }
    }

    pub fn print(self, host: &mut Host, arguments: &[Cell]) -> Trapped {
        let first = arguments[0].bits as u64;
        let memref = match self.rank {
            Some(rank) => Descriptor::read(host, rank.into(), first)?,
            None if self.is_by_address => Descriptor::read_unranked(host, first)?,
            None => Descriptor::read(host, first, arguments[1].bits as u64)?,
        };
        let Descriptor { aligned, offset, sizes, strides } = &memref;
        let (kind, rank) = (if self.rank.is_some() { "Memref" } else { "Unranked Memref" }, sizes.len());
        let head = format!(
            "{kind} base@ = {aligned:#x} rank = {rank} offset = {offset} sizes = {sizes:?} strides = {strides:?}"
        );
        host.write(head.as_bytes())?;
        if self.has_data {
            host.write(if rank == 0 { b" data = \n[" } else { b" data = \n" })?;
            self.print_from(host, &memref, 0, *offset)?;
            host.write(if rank == 0 { b"]" } else { b"" })?;
        }
        host.write(b"\n")
    }

    /// Prints the part at a position, in the dimensions from `dimension` on.
    fn print_from(self, host: &mut Host, memref: &Descriptor, dimension: usize, position: i64) -> Trapped {
        let rank = memref.sizes.len();
        if dimension == rank {
            let (bytes, parts) = (u64::from(self.bytes), 1 + u64::from(self.is_complex));
            let part =
                |i: u64| host.memory.read(memref.address(position, bytes * parts).wrapping_add(i * bytes), self.bytes);
            let mut text = host.shown(self.scalar, part(0)?);
            if self.is_complex {
                text = [b"(", &text[..], b",", &host.shown(self.scalar, part(1)?), b")"].concat();
            }
            host.spend(super::STEPS)?;
            return host.write(&text);
        }
        let is_row = dimension + 1 == rank;
        let separator = if is_row { format!(", {:rank$}", "") } else { format!(", \n{:1$}", "", dimension + 1) };
        host.write(b"[")?;
        for i in 0..memref.sizes[dimension] {
            host.write(if i > 0 { separator.as_bytes() } else { b"" })?;
            self.print_from(
                host,
                memref,
                dimension + 1,
                position.wrapping_add(i.wrapping_mul(memref.strides[dimension])),
            )?;
        }
        host.write(b"]")
    }
}

impl Descriptor {
    fn read(host: &Host, rank: u64, address: u64) -> Trapped<Self> {
        if rank > MAX_RANK {
            return Err(Trap::undefined(format!("a memref of rank {}", rank as i64)));
        }
        let words = |from: u64, count: u64| -> Trapped<Vec<i64>> {
            (from..from + count).map(|i| Ok(word(host, address.wrapping_add(8 * i))? as i64)).collect()
        };
        let head = words(1, 2)?;
        Ok(Self { aligned: head[0] as u64, offset: head[1], sizes: words(3, rank)?, strides: words(3 + rank, rank)? })
    }

    fn read_unranked(host: &Host, address: u64) -> Trapped<Self> {
        Self::read(host, word(host, address)?, word(host, address.wrapping_add(8))?)
    }

    fn address(&self, position: i64, element_size: u64) -> u64 {
        self.aligned.wrapping_add((position as u64).wrapping_mul(element_size))
    }

    fn element(&self, indices: &[i64], element_size: u64) -> Cell {
        let steps = indices.iter().zip(&self.strides).map(|(index, stride)| index.wrapping_mul(*stride));
        Cell::of(self.address(steps.fold(self.offset, i64::wrapping_add), element_size).into())
    }
}

fn word(host: &Host, address: u64) -> Trapped<u64> {
    match host.memory.read(address, 8)? {
        Cell { bits, state: 0 } => Ok(bits as u64),
        flawed => Err(Trap::undefined(format!("a memref's descriptor that holds {}", flawed.flaw()))),
    }
}

/// `memrefCopy`, which takes the addresses of two unranked memrefs.
pub fn copy(host: &mut Host, element_size: u64, source: u64, target: u64) -> Trapped {
    let (source, target) = (Descriptor::read_unranked(host, source)?, Descriptor::read_unranked(host, target)?);
    let (mut indices, mut is_done) = (vec![0; source.sizes.len()], source.sizes.iter().any(|&size| size <= 0));
    while !is_done {
        host.spend(4)?;
        host.copy(target.element(&indices, element_size), source.element(&indices, element_size), element_size, true)?;
        is_done = indices.iter_mut().zip(&source.sizes).rev().all(|(index, size)| {
            *index = (*index + 1) % size;
            *index == 0
        });
    }
    Ok(())
}
