//! The ops on addresses and memory.

use patternc_ir::{Op, Type};

use super::{Compiled, Compiler};
use crate::code::{Access, Cell, Instruction, MAX_WIDTH, Reg, UNSET};
use crate::integers;
use crate::memory::{HEAP_ALIGNMENT, Place};

impl Compiler<'_, '_> {
    pub(super) fn stated_type(&self, op: Op) -> Type {
        Type::from_word(self.attribute(op, "type").unwrap_or(0))
    }

    /// The logarithm of what the op's memory is aligned to: what its type needs, or more if it says so.
    pub(super) fn alignment(&mut self, op: Op) -> Compiled<u8> {
        let natural = self.layout(self.stated_type(op))?.alignment;
        Ok(natural.max(self.attribute(op, "alignment").unwrap_or(1)).ilog2() as u8)
    }

    /// The size of a type, or the offset of one of its members.
    pub(super) fn size_of(&mut self, op: Op) -> Compiled {
        let layout = self.layout(self.stated_type(op))?;
        let bytes = match self.attribute(op, "before") {
            Some(position) => layout.member(position).ok_or("its aggregate has no such member")?.0,
            None => layout.size,
        };
        let width = self.scalars(self.result_type(op))?[0].width;
        let bytes = self.out.number(u128::from(bytes) & integers::mask(width));
        self.define(op, [bytes])
    }

    pub(super) fn allocate(&mut self, op: Op) -> Compiled {
        let place = match &*self.text(op, "place") {
            "heap" => Place::Heap,
            "stack" => Place::Stack,
            _ => Place::Value,
        };
        self.program.has_large_values |= place == Place::Value;
        let (bytes, alignment) = (self.offset(self.group(op, 0)[0])?, self.alignment(op)?);
        let alignment = if place == Place::Heap { alignment.max(HEAP_ALIGNMENT) } else { alignment };
        let address = self.out.compute(|to| Instruction::Allocate { place, alignment, to, bytes });
        self.define(op, [address])
    }

    pub(super) fn advance(&mut self, op: Op) -> Compiled {
        let (address, bytes) = (self.scalar(self.group(op, 0)[0])?, self.offset(self.group(op, 1)[0])?);
        let moved = match self.flag(op, "in_bounds") && self.out.known(bytes) != Some(0) {
            true => self.out.compute(|to| Instruction::AdvanceInBounds { to, address, bytes }),
            false => self.add(address, bytes),
        };
        self.define(op, [moved])
    }

    /// A load or a store, which may have a condition.
    pub(super) fn access(&mut self, op: Op, is_store: bool) -> Compiled {
        let first = usize::from(is_store);
        let (address, alignment) = (self.scalar(self.group(op, first)[0])?, self.attribute(op, "alignment"));
        let condition = self.group(op, first + 1).first().map(|&value| self.scalar(value)).transpose()?;
        let value = if is_store { self.group(op, 0) } else { self.body().results(op).collect() };
        let lanes = if is_store { self.lanes_of_all(&value)? } else { self.bind_fresh(&value)? };
        if condition.is_some() && !is_store {
            let unset = self.out.constant(Cell { bits: 0, state: UNSET });
            self.out.move_all(&lanes, &vec![unset; lanes.len()]);
        }
        let ty = self.body().type_of(value[0]);
        self.only_if(condition, |compiler| compiler.move_lanes(address, ty, alignment, &lanes, is_store))
    }

    pub(super) fn move_lanes(
        &mut self,
        address: Reg,
        ty: Type,
        alignment: Option<u64>,
        lanes: &[Reg],
        is_store: bool,
    ) -> Compiled {
        let (layout, mut accesses) = (self.layout(ty)?, Vec::new());
        let alignment = alignment.unwrap_or(layout.alignment).max(1).ilog2() as u8;
        layout.each_lane(0, &mut |bit, scalar| {
            let (offset, shift, width) = ((bit / 8) as u32, (bit % 8) as u8, scalar.width as u8);
            accesses.push(Access { address, offset, bytes: (shift + width).div_ceil(8), shift, width, alignment });
        });
        if accesses.iter().any(|access| u32::from(access.bytes) * 8 > MAX_WIDTH) {
            return Err("its lanes are too wide to lie across bytes".to_owned());
        }
        for (access, &lane) in accesses.into_iter().zip(lanes) {
            self.out.push(if is_store {
                Instruction::Store { from: lane, access }
            } else {
                Instruction::Load { to: lane, access }
            });
        }
        Ok(())
    }

    pub(super) fn plain_memory_op(&mut self, name: &str, op: Op) -> Compiled {
        let operands = self.body().operands(op).to_vec();
        let instruction = match (name, &operands[..]) {
            ("free", &[address]) => Instruction::Free { address: self.scalar(address)? },
            ("release_stack", &[mark]) => Instruction::ReleaseStack { mark: self.scalar(mark)? },
            ("copy", &[target, source, bytes]) => Instruction::Copy {
                target: self.scalar(target)?,
                source: self.scalar(source)?,
                bytes: self.offset(bytes)?,
                may_overlap: self.flag(op, "may_overlap"),
            },
            ("fill", &[target, byte, bytes]) => {
                Instruction::Fill { target: self.scalar(target)?, byte: self.scalar(byte)?, bytes: self.offset(bytes)? }
            }
            _ => {
                let mark = self.out.compute(|to| Instruction::MarkStack { to });
                return self.define(op, [mark]);
            }
        };
        self.out.push(instruction);
        Ok(())
    }
}
