//! Gathers the code of one function, and computes at once what only depends on constants.

use patternc_ir::Loc;
use patternc_schema::Binary;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::code::{Cell, Function, Instruction, List, Reg};
use crate::integers;

#[derive(Default)]
pub struct Emitter {
    pub function: Function,
    /// The source of what is being emitted.
    pub at: Loc,
    is_constant: Vec<bool>,
    constants: FxHashMap<Cell, Reg>,
    /// The position of each label. Until the function is finished, jumps hold labels.
    labels: Vec<u32>,
    /// The last position that has a label.
    last_target: usize,
}

impl Emitter {
    pub fn push(&mut self, instruction: Instruction) {
        self.function.code.push(instruction);
        self.function.places.push(self.at);
    }

    pub fn fresh(&mut self) -> Reg {
        self.function.registers.push(Cell::default());
        self.is_constant.push(false);
        self.is_constant.len() as Reg - 1
    }

    pub fn fresh_lanes(&mut self, count: usize) -> Vec<Reg> {
        (0..count).map(|_| self.fresh()).collect()
    }

    /// Emits an instruction that writes a new register.
    pub fn compute(&mut self, instruction: impl FnOnce(Reg) -> Instruction) -> Reg {
        let to = self.fresh();
        self.push(instruction(to));
        to
    }

    pub fn constant(&mut self, cell: Cell) -> Reg {
        *self.constants.entry(cell).or_insert_with(|| {
            self.function.registers.push(cell);
            self.is_constant.push(true);
            self.is_constant.len() as Reg - 1
        })
    }

    pub fn number(&mut self, bits: u128) -> Reg {
        self.constant(Cell::of(bits))
    }

    /// The bits of a constant that is neither poison nor unset.
    pub fn known(&self, register: Reg) -> Option<u128> {
        let cell = self.function.registers[register as usize];
        (self.is_constant[register as usize] && cell.state == 0).then_some(cell.bits)
    }

    pub fn list(&mut self, registers: &[Reg]) -> List {
        let start = self.function.lists.len() as u32;
        self.function.lists.extend_from_slice(registers);
        List { start, len: registers.len() as u32 }
    }

    pub fn binary(&mut self, binary: Binary, width: u32, a: Reg, b: Reg) -> Reg {
        match (binary, self.known(a), self.known(b)) {
            (_, Some(a), Some(b)) => self.number(integers::binary(binary, width, a, b)),
            (Binary::Add | Binary::Or, Some(0), _) | (Binary::Multiply, Some(1), _) => b,
            (
                Binary::Add | Binary::Or | Binary::Subtract | Binary::ShiftLeft | Binary::ShiftRightUnsigned,
                _,
                Some(0),
            )
            | (Binary::Multiply, _, Some(1)) => a,
            _ => self.compute(|to| Instruction::Binary { binary, width: width as u8, to, a, b }),
        }
    }

    pub fn resize(&mut self, from: Reg, from_width: u32, width: u32, is_signed: bool) -> Reg {
        match self.known(from) {
            _ if width == from_width || (width > from_width && !is_signed) => from,
            Some(bits) => self.number(integers::resize(bits, from_width, width, is_signed)),
            None => {
                let (from_width, width) = (from_width as u8, width as u8);
                self.compute(|to| Instruction::Resize { from_width, width, is_signed, to, from })
            }
        }
    }

    pub fn select(&mut self, condition: Reg, then: Reg, otherwise: Reg) -> Reg {
        match self.known(condition) {
            Some(0) => otherwise,
            Some(_) => then,
            None => self.compute(|to| Instruction::Select { to, condition, then, otherwise }),
        }
    }

    pub fn call(&mut self, function: u32, arguments: &[Reg], results: &[Reg]) {
        let (arguments, results) = (self.list(arguments), self.list(results));
        self.push(Instruction::Call { function, arguments, results });
    }

    /// Moves as if all were read before any is written.
    pub fn move_all(&mut self, to: &[Reg], from: &[Reg]) {
        let moves: Vec<(Reg, Reg)> = to.iter().copied().zip(from.iter().copied()).filter(|it| it.0 != it.1).collect();
        let written: FxHashSet<Reg> = moves.iter().map(|it| it.0).collect();
        let saved = |(to, from)| match written.contains(&from) {
            true => (to, self.compute(|to| Instruction::Move { to, from })),
            false => (to, from),
        };
        let moves: Vec<(Reg, Reg)> = moves.into_iter().map(saved).collect();
        moves.into_iter().for_each(|(to, from)| self.push(Instruction::Move { to, from }));
    }

    pub fn label(&mut self) -> u32 {
        self.labels.push(0);
        self.labels.len() as u32 - 1
    }

    /// Puts a label here. A jump to it from just before is left out.
    pub fn place(&mut self, label: u32) {
        let Function { code, places, .. } = &mut self.function;
        if self.last_target < code.len()
            && matches!(code.last(), Some(&Instruction::Jump { target }) if target == label)
        {
            code.pop();
            places.pop();
        }
        (self.labels[label as usize], self.last_target) = (code.len() as u32, code.len());
    }

    /// Whether control can get to the next instruction.
    pub fn is_reachable(&self) -> bool {
        use Instruction::{Abort, Jump, Refuse, Return};
        let code = &self.function.code;
        self.last_target == code.len()
            || !matches!(code.last(), Some(Jump { .. } | Return { .. } | Abort { .. } | Refuse { .. }))
    }

    pub fn finish(mut self) -> Function {
        for instruction in &mut self.function.code {
            if let Instruction::Jump { target } | Instruction::JumpIf { target, .. } = instruction {
                *target = self.labels[*target as usize];
            }
        }
        self.function
    }
}
