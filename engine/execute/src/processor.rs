//! Runs register code. Calls keep their frames on the heap, so a deep recursion only meets the limit on memory.

use std::io::Write;

use patternc_ir::Loc;
use patternc_ir::fault::Fault;
use patternc_schema::meaning::{self, Application, Exact, Integer};

use crate::code::{Cell, Function, Instruction, List, POISON, Program, Reg, UNSET, WideFormula};
use crate::memory::{FUNCTIONS, Place};
use crate::runtime::{self, Host};
use crate::{Cause, End, Ending, Limits, Run, Style, Trap, Trapped, floats, integers};

/// Of a longer chain of calls, only the innermost are shown.
const MAX_CALLS_SHOWN: usize = 8;

#[derive(Clone, Copy)]
struct Frame<'p> {
    function: &'p Function,
    /// The position of the instruction after the one that is running.
    next: usize,
    /// Where its registers begin.
    base: usize,
    stack_mark: usize,
    /// Where the results of the call that it is making go.
    results: List,
}

struct Processor<'p, 'o> {
    program: &'p Program,
    host: Host<'o>,
    registers: Vec<Cell>,
    frames: Vec<Frame<'p>>,
    /// The arguments or the results of a call.
    passed: Vec<Cell>,
}

/// Why a function's instructions stopped running.
enum Transfer {
    Call(usize, List),
    Return,
}

pub fn run(program: &Program, limits: Limits, style: Style, output: &mut dyn Write) -> Run {
    let host = Host::new(limits, style, output);
    let mut processor = Processor { program, host, registers: Vec::new(), frames: Vec::new(), passed: Vec::new() };
    let end = processor.run_all().map_or_else(|trap| processor.end_of(*trap), |()| End::Exited(0));
    let Host { steps, memory, heap_blocks, .. } = processor.host;
    Run { end, steps, leaks: memory.leaks(), heap_blocks }
}

impl Frame<'_> {
    fn place(&self) -> Loc {
        self.function.places.get(self.next.saturating_sub(1)).copied().unwrap_or_default()
    }

    fn bytes(&self) -> u64 {
        (size_of::<Self>() + size_of_val(&self.function.registers[..])) as u64
    }
}

impl<'p> Processor<'p, '_> {
    fn run_all(&mut self) -> Trapped {
        let program = self.program;
        program.globals.iter().try_for_each(|global| self.host.memory.add_global(global))?;
        program.initializers.iter().try_for_each(|&function| self.run_function(function))?;
        let constants = program.globals.iter().enumerate().filter(|entry| entry.1.is_constant);
        constants.for_each(|(index, _)| self.host.memory.protect_global(index));
        self.run_function(program.start)
    }

    fn run_function(&mut self, function: u32) -> Trapped {
        self.passed.clear();
        self.enter(&self.program.functions[function as usize])?;
        while let Some(frame) = self.frames.last_mut() {
            let registers = &mut self.registers[frame.base..];
            match run_code(self.program, frame, registers, &mut self.host, &mut self.passed)? {
                Transfer::Call(callee, results) => {
                    let (callee, at) = (&self.program.functions[callee], frame.place());
                    frame.results = results;
                    let Some(external) = callee.external else {
                        self.enter(callee)?;
                        continue;
                    };
                    let result = runtime::call(&mut self.host, external, &callee.name, &self.passed, at)?;
                    self.passed.clear();
                    self.passed.extend(result);
                }
                Transfer::Return => {
                    self.host.memory.release_stack(frame.stack_mark, frame.place());
                    self.host.memory.give_back(frame.bytes());
                    self.registers.truncate(frame.base);
                    self.frames.pop();
                }
            }
            self.deliver()?;
        }
        Ok(())
    }

    fn enter(&mut self, function: &'p Function) -> Trapped {
        let (base, stack_mark) = (self.registers.len(), self.host.memory.stack_mark());
        let frame = Frame { function, next: 0, base, stack_mark, results: List::default() };
        let is_refused = matches!(function.code[..], [Instruction::Refuse { .. }]);
        if self.passed.len() != function.parameters as usize && !is_refused {
            return Err(Trap::undefined(format!("a call of `@{}` with arguments of other types", function.name)));
        }
        self.host.memory.reserve(frame.bytes())?;
        self.host.spend(function.registers.len() as u64 / 16)?;
        self.registers.extend_from_slice(&function.registers);
        self.registers[base..].iter_mut().zip(&self.passed).for_each(|(register, cell)| *register = *cell);
        self.frames.push(frame);
        Ok(())
    }

    /// Hands the results of a call to the frame that made it, which may ignore them.
    fn deliver(&mut self) -> Trapped {
        let Some(frame) = self.frames.last() else { return Ok(()) };
        let results = frame.function.list(frame.results);
        if !results.is_empty() && results.len() != self.passed.len() {
            return Err(Trap::undefined("a call of a function whose results have other types"));
        }
        results.iter().zip(&self.passed).for_each(|(&to, cell)| self.registers[frame.base + to as usize] = *cell);
        Ok(())
    }

    fn end_of(&self, trap: Trap) -> End {
        let cause = match trap.end {
            Ending::Exited(status) => return End::Exited(status),
            Ending::Unwritten(error) => return End::Unwritten(error),
            Ending::Stopped(cause) => cause,
        };
        let mut fault = Fault::new(self.frames.last().map(Frame::place).unwrap_or_default(), trap.message);
        fault.related.extend(trap.related.into_iter().map(|(at, label)| (at, label.to_owned())));
        // The first frame is that of the code which calls the entry.
        let calls = self.frames.get(1..).unwrap_or_default().windows(2).rev();
        let hidden = calls.len().saturating_sub(MAX_CALLS_SHOWN);
        for pair in calls.take(MAX_CALLS_SHOWN) {
            let call = (pair[0].place(), format!("in this call of `@{}`", pair[1].function.name));
            fault.related.extend((!fault.related.contains(&call)).then_some(call));
        }
        fault.notes.extend((hidden > 0).then(|| format!("and in {hidden} more calls")));
        End::Stopped(cause, fault)
    }
}

/// Runs a frame until it calls or returns. The values that it passes are left in `passed`.
fn run_code(
    program: &Program,
    frame: &mut Frame,
    cells: &mut [Cell],
    host: &mut Host,
    passed: &mut Vec<Cell>,
) -> Trapped<Transfer> {
    let (function, mut next) = (frame.function, frame.next);
    // Steps are counted for each straight run of instructions, when it ends.
    let mut counted = next;
    macro_rules! r {
        ($register:expr) => {
            cells[$register as usize]
        };
    }
    macro_rules! go_to {
        ($target:expr) => {{
            host.spend((next - counted) as u64)?;
            next = $target as usize;
            counted = next;
        }};
    }
    let result =
        |bits: Option<u128>, state: u8| bits.map_or(Cell { bits: 0, state: POISON }, |bits| Cell { bits, state });
    let (transfer, values) = loop {
        let instruction = &function.code[next];
        next += 1;
        frame.next = next;
        match *instruction {
            Instruction::Move { to, from } => r!(to) = r!(from),
            Instruction::Binary { binary, width, to, a, b } => {
                let (a, b) = (r!(a), r!(b));
                r!(to) =
                    Cell { bits: integers::binary(binary, width.into(), a.bits, b.bits), state: a.state | b.state };
            }
            Instruction::Count { count, width, to, from } => {
                r!(to) = Cell { bits: integers::count(count, width.into(), r!(from).bits), ..r!(from) }
            }
            Instruction::Resize { from_width, width, is_signed, to, from } => {
                let bits = integers::resize(r!(from).bits, from_width.into(), width.into(), is_signed);
                r!(to) = Cell { bits, ..r!(from) };
            }
            Instruction::Select { to, condition, then, otherwise } => {
                let chosen = r!(if r!(condition).bits != 0 { then } else { otherwise });
                r!(to) = Cell { state: chosen.state | r!(condition).state, ..chosen };
            }
            Instruction::IsPoison { to, from } => r!(to) = Cell::of((r!(from).state != 0).into()),
            Instruction::Taint { to, from, when, keeps_state } => {
                let state = match (r!(when).bits != 0, r!(from).state) {
                    (true, UNSET) => UNSET,
                    (true, _) => POISON,
                    (false, state) => state * u8::from(keeps_state),
                };
                r!(to) = Cell { state, ..r!(from) };
            }
            Instruction::Formula { formula, operands, results } => {
                host.spend(100)?;
                run_formula(
                    &program.formulas[formula as usize],
                    function.list(operands),
                    function.list(results),
                    cells,
                )?
            }

            Instruction::Float { function, format, to, operands: [a, b, c] } => {
                let (a, b, c) = (r!(a), r!(b), r!(c));
                r!(to) = result(function.apply(format, [a.bits, b.bits, c.bits]), a.state | b.state | c.state);
            }
            Instruction::Compare { relations, format, to, a, b } => {
                let (a, b) = (r!(a), r!(b));
                let holds = relations >> floats::relation(format, a.bits, b.bits) & 1;
                r!(to) = Cell { bits: holds.into(), state: a.state | b.state };
            }
            Instruction::ToFloat { from_width, is_signed, format, to, from } => {
                r!(to) =
                    result(floats::from_integer(format, r!(from).bits, from_width.into(), is_signed), r!(from).state)
            }
            Instruction::ToInteger { width, is_signed, format, to, from } => {
                r!(to) = result(floats::to_integer(format, r!(from).bits, width.into(), is_signed), r!(from).state)
            }
            Instruction::Reformat { rounding, formats: [old, new], to, from } => {
                r!(to) = result(rounding.round(new, floats::value(old, r!(from).bits)), r!(from).state)
            }

            Instruction::Allocate { place, alignment, to, bytes } => {
                r!(to) = host.allocate(place, size_in(r!(bytes))?, alignment, frame.place())?
            }
            Instruction::Free { address } => host.memory.free(r!(address), frame.place())?,
            Instruction::MarkStack { to } => r!(to) = Cell::of(host.memory.stack_mark() as u128),
            Instruction::ReleaseStack { mark } => {
                host.memory.release_stack((r!(mark).bits as usize).max(frame.stack_mark), frame.place())
            }
            Instruction::AdvanceInBounds { to, address, bytes } => {
                let (address, bytes) = (r!(address), r!(bytes));
                let moved = (address.bits as u64).wrapping_add(bytes.bits as u64);
                let strays = bytes.bits != 0 && !host.memory.are_in_bounds(address.bits as u64, moved);
                r!(to) = Cell { bits: moved.into(), state: address.state | bytes.state | (u8::from(strays) * POISON) };
            }
            Instruction::Load { to, access } => r!(to) = host.memory.load(r!(access.address), access)?,
            Instruction::Store { from, access } => host.memory.store(r!(access.address), access, r!(from))?,
            Instruction::Copy { target, source, bytes, may_overlap } => {
                host.copy(r!(target), r!(source), size_in(r!(bytes))?, may_overlap)?
            }
            Instruction::Fill { target, byte, bytes } => host.fill(r!(target), r!(byte), size_in(r!(bytes))?)?,

            Instruction::Jump { target } => go_to!(target),
            Instruction::JumpIf { condition, is, target } => match r!(condition) {
                Cell { state: 0, bits } if (bits != 0) == is => go_to!(target),
                Cell { state: 0, .. } => {}
                flawed => return Err(Trap::undefined(format!("a branch on {}", flawed.flaw()))),
            },
            Instruction::Call { function, arguments, results } => {
                break (Transfer::Call(function as usize, results), arguments);
            }
            Instruction::CallAddress { address, arguments, results } => {
                let callee = r!(address).bits as u64 ^ FUNCTIONS;
                if r!(address).state != 0 || callee >= program.functions.len() as u64 {
                    return Err(Trap::undefined("a call of an address that is not a function's"));
                }
                break (Transfer::Call(callee as usize, results), arguments);
            }
            Instruction::Return { values } => break (Transfer::Return, values),
            Instruction::Require { condition, message, values } => {
                if r!(condition) != Cell::of(1) {
                    return Err(Trap::undefined(worded(
                        &program.messages[message as usize],
                        function.list(values),
                        cells,
                    )));
                }
            }
            Instruction::Undefined { when, divides, message, values } => {
                if r!(when).bits != 0 {
                    let values = function.list(values);
                    let is_zero = divides && values.last().is_some_and(|&divisor| r!(divisor) == Cell::of(0));
                    let message = worded(&program.messages[message as usize], values, cells);
                    return Err(Trap::undefined(if is_zero {
                        format!("a division by zero: {message}")
                    } else {
                        message
                    }));
                }
            }
            Instruction::Abort { message } => {
                writeln!(host.output, "{}", program.messages[message as usize])?;
                return Err(runtime::aborted());
            }
            Instruction::Refuse { message } => {
                return Err(Trap::new(Cause::Refused, &*program.messages[message as usize]));
            }
        }
    };
    host.spend((next - counted) as u64)?;
    passed.clear();
    passed.extend(function.list(values).iter().map(|&register| r!(register)));
    Ok(transfer)
}

fn size_in(bytes: Cell) -> Trapped<u64> {
    if bytes.state == 0 {
        Ok(bytes.bits as u64)
    } else {
        Err(Trap::undefined(format!("a size that is {}", bytes.flaw())))
    }
}

/// Where a value goes, the message has its width between two zero bytes.
#[cold]
fn worded(message: &str, values: &[Reg], cells: &[Cell]) -> String {
    let mut parts = message.split('\0');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for &value in values {
        let (cell, width) = (cells[value as usize], parts.next().and_then(|width| width.parse().ok()).unwrap_or(64));
        text += &match cell.state {
            0 if width == 1 => cell.bits.to_string(),
            0 => integers::signed(cell.bits, width).to_string(),
            _ => cell.flaw().to_owned(),
        };
        text += parts.next().unwrap_or_default();
    }
    text
}

fn run_formula(formula: &WideFormula, operands: &[Reg], results: &[Reg], cells: &mut [Cell]) -> Trapped {
    let operands = operands.iter().zip(&formula.operand_widths).map(|(&register, &width)| {
        let Cell { bits, state } = cells[register as usize];
        meaning::Lane { bits: Integer::new(bits, width), poison: Integer::new(state != 0, 1) }
    });
    let application = Application {
        operands: &operands.collect::<Vec<_>>(),
        attributes: &formula.attributes.iter().map(|&word| Integer::new(word, 64)).collect::<Vec<_>>(),
        result_widths: &formula.result_widths,
    };
    let evaluated = meaning::evaluate(&mut Exact::default(), &formula.meaning, &application);
    let Some(evaluated) = evaluated.ok().filter(|it| it.undefined.is_zero()) else {
        return Err(Trap::undefined(format!("`{}` is not defined for its operands", formula.name)));
    };
    for (&register, result) in results.iter().zip(evaluated.results) {
        let bits = result.bits.unsigned().try_into().unwrap_or(0);
        cells[register as usize] = Cell { bits, state: if result.poison.is_zero() { 0 } else { POISON } };
    }
    Ok(())
}

impl Host<'_> {
    /// Work on memory counts as a step for each so many bytes.
    const BYTES_A_STEP: u64 = 32;

    #[inline(always)]
    pub fn spend(&mut self, steps: u64) -> Trapped {
        self.steps += steps;
        if self.steps > self.max_steps { Err(self.out_of_steps()) } else { Ok(()) }
    }

    #[cold]
    fn out_of_steps(&self) -> Box<Trap> {
        let message =
            format!("the program has not ended after {} steps; `--max-steps` raises the limit", self.max_steps);
        Trap::new(Cause::Limit, message)
    }

    pub fn allocate(&mut self, place: Place, size: u64, alignment: u8, at: Loc) -> Trapped<Cell> {
        let address = self.memory.allocate(place, size, alignment, at)?;
        if place == Place::Heap && self.style == Style::Exact {
            self.heap_blocks.push((at, size));
        }
        self.spend(10 + size / Self::BYTES_A_STEP).map(|()| Cell::of(address.into()))
    }

    pub fn copy(&mut self, target: Cell, source: Cell, count: u64, may_overlap: bool) -> Trapped {
        self.memory.copy(target, source, count, may_overlap)?;
        self.spend(count / Self::BYTES_A_STEP)
    }

    pub fn fill(&mut self, target: Cell, byte: Cell, count: u64) -> Trapped {
        self.memory.fill(target, byte, count)?;
        self.spend(count / Self::BYTES_A_STEP)
    }
}
