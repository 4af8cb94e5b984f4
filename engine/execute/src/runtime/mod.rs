//! The external functions that a program may call: those of MLIR's run-time libraries, and a part of C's.
//!
//! None reaches a file or the system. They only print, use the program's own memory, and read a clock.

mod memrefs;
mod printf;

use std::io::Write;
use std::time::Instant;

use patternc_ir::{FloatFormat, Loc};

use crate::code::{Cell, POISON};
use crate::floats::{self, Function, format_named};
use crate::memory::{HEAP_ALIGNMENT, Memory, Place};
use crate::{Cause, Ending, Limits, Style, Trap, Trapped, integers};

/// What a call counts as, since printing a number takes as long.
const STEPS: u64 = 30;

/// All that a program can touch.
pub struct Host<'o> {
    pub memory: Memory,
    pub output: &'o mut dyn Write,
    pub steps: u64,
    pub max_steps: u64,
    pub style: Style,
    /// For [`crate::Run::heap_blocks`].
    pub heap_blocks: Vec<(Loc, u64)>,
    began: Instant,
}

/// How a scalar is printed.
#[derive(Clone, Copy)]
pub enum Printed {
    Signed(u8),
    Unsigned,
    Character,
    Float(&'static FloatFormat),
    /// As `mlir-runner` prints a result.
    Scientific(&'static FloatFormat),
}

#[derive(Clone, Copy)]
pub enum External {
    Print(Printed),
    Text(&'static str),
    Math(Function, &'static FloatFormat),
    PrintMemref(memrefs::Printer),
    /// One of the others in [`call_named`].
    Named(&'static str),
    /// Calling it is an error.
    Unknown,
}

/// Each with the number of its arguments, and the names that it also has.
const NAMED: [(&str, usize, &[&str]); 21] = [
    ("malloc", 1, &["mlirAlloc", "_mlir_memref_to_llvm_alloc"]),
    ("aligned_alloc", 2, &["mlirAlignedAlloc", "_mlir_memref_to_llvm_aligned_alloc"]),
    ("free", 1, &["mlirFree", "mlirAlignedFree", "_mlir_memref_to_llvm_free"]),
    ("calloc", 2, &[]),
    ("realloc", 2, &[]),
    ("memcpy", 3, &[]),
    ("memmove", 3, &[]),
    ("memset", 3, &[]),
    ("memrefCopy", 3, &[]),
    ("strlen", 1, &[]),
    ("puts", 1, &[]),
    ("putchar", 1, &[]),
    ("printf", 1, &[]),
    ("printString", 1, &[]),
    ("printFlops", 1, &[]),
    ("rtclock", 0, &[]),
    ("_mlir_ciface_nanoTime", 0, &[]),
    ("abs", 1, &[]),
    ("labs", 1, &["llabs"]),
    ("abort", 0, &[]),
    ("exit", 1, &[]),
];

impl External {
    pub fn named(name: &str) -> Self {
        let is_identifier = name.starts_with(|first: char| first.is_ascii_alphabetic()) && !name.starts_with("negate");
        let math = |name: &str, format| {
            Some(Self::Math(Function::named(name).filter(|_| is_identifier)?, format_named(format)))
        };
        match name {
            "printI64" => Self::Print(Printed::Signed(64)),
            "printU64" => Self::Print(Printed::Unsigned),
            "printF16" | "printBF16" | "printF32" | "printF64" => {
                Self::Print(Printed::Float(format_named(&name["print".len()..].to_lowercase())))
            }
            "printOpen" => Self::Text("( "),
            "printClose" => Self::Text(" )"),
            "printComma" => Self::Text(", "),
            "printNewline" => Self::Text("\n"),
            _ => (NAMED.iter().find(|entry| entry.0 == name || entry.2.contains(&name)))
                .map(|entry| Self::Named(entry.0))
                .or_else(|| memrefs::Printer::named(name).map(Self::PrintMemref))
                .or_else(|| math(name, "f64"))
                .or_else(|| math(name.strip_suffix('f')?, "f32"))
                .unwrap_or(Self::Unknown),
        }
    }

    fn arity(self) -> usize {
        match self {
            Self::Text(_) | Self::Unknown => 0,
            Self::Print(_) => 1,
            Self::Math(function, _) => function.arity(),
            Self::PrintMemref(printer) => printer.arity(),
            Self::Named(name) => NAMED.iter().find(|entry| entry.0 == name).map_or(0, |entry| entry.1),
        }
    }
}

impl<'o> Host<'o> {
    pub fn new(limits: Limits, style: Style, output: &'o mut dyn Write) -> Self {
        Self {
            memory: Memory::new(limits.memory),
            output,
            steps: 0,
            max_steps: limits.steps,
            style,
            heap_blocks: Vec::new(),
            began: Instant::now(),
        }
    }

    fn shown(&self, printed: Printed, cell: Cell) -> Vec<u8> {
        let is_exact = self.style == Style::Exact;
        let text = match printed {
            _ if cell.state & POISON != 0 => crate::POISON.to_owned(),
            _ if cell.state != 0 && is_exact => crate::UNSET.to_owned(),
            Printed::Signed(width) => integers::signed(cell.bits, width.into()).to_string(),
            Printed::Unsigned => cell.bits.to_string(),
            Printed::Character => return vec![cell.bits as u8],
            Printed::Float(format) | Printed::Scientific(format) if is_exact => {
                format!("{:?}", floats::value(format, cell.bits))
            }
            Printed::Float(format) => printf::float(floats::value(format, cell.bits), b'g', 6, false),
            Printed::Scientific(format) => printf::float(floats::value(format, cell.bits), b'e', 6, false),
        };
        text.into_bytes()
    }

    fn write(&mut self, text: &[u8]) -> Trapped {
        self.spend(text.len() as u64)?;
        Ok(self.output.write_all(text)?)
    }
}

pub fn aborted() -> Box<Trap> {
    Trap::new(Cause::Aborted, "the program aborted")
}

pub fn call(host: &mut Host, external: External, name: &str, arguments: &[Cell], at: Loc) -> Trapped<Option<Cell>> {
    let is_variadic = matches!(external, External::Unknown | External::Named("printf"));
    if arguments.len() < external.arity() || (arguments.len() > external.arity() && !is_variadic) {
        return Err(Trap::undefined(format!("a call of `@{name}` with arguments of other types")));
    }
    let flawed = arguments.iter().find(|cell| cell.state != 0);
    host.spend(STEPS)?;
    match (external, flawed) {
        (External::Unknown, _) => {
            let message = format!("`@{name}` is external, and is none of the functions that a program may call");
            return Err(Trap::new(Cause::Refused, message));
        }
        (External::Text(text), _) => host.write(text.as_bytes())?,
        (External::Print(printed), _) => host.write(&host.shown(printed, arguments[0]))?,
        (External::Math(function, format), _) => {
            let operands = [0, 1, 2].map(|i| arguments.get(i).map_or(0, |cell| cell.bits));
            let state = arguments.iter().fold(0, |all, cell| all | cell.state);
            return Ok(function.apply(format, operands).map(|bits| Cell { bits, state }));
        }
        (_, Some(flawed)) => return Err(Trap::undefined(format!("a call of `@{name}` with {}", flawed.flaw()))),
        (External::PrintMemref(printer), _) => printer.print(host, arguments)?,
        (External::Named(name), _) => return call_named(host, name, arguments, at),
    }
    Ok(None)
}

fn call_named(host: &mut Host, name: &str, arguments: &[Cell], at: Loc) -> Trapped<Option<Cell>> {
    let [a, b, c] = [0, 1, 2].map(|i| arguments.get(i).map_or(0, |cell| cell.bits as u64));
    let (first, second) = (Cell::of(a.into()), Cell::of(b.into()));
    let number = |number: u64| Cell::of(number.into());
    Ok(Some(match name {
        "malloc" => host.allocate(Place::Heap, a, HEAP_ALIGNMENT, at)?,
        "aligned_alloc" if !a.is_power_of_two() => return Err(Trap::undefined(format!("an alignment of {a} bytes"))),
        "aligned_alloc" => host.allocate(Place::Heap, b, a.trailing_zeros() as u8, at)?,
        "calloc" => {
            let block = host.allocate(Place::Heap, a.saturating_mul(b).min(i64::MAX as u64), HEAP_ALIGNMENT, at)?;
            host.fill(block, Cell::of(0), a * b).map(|()| block)?
        }
        "realloc" => {
            let kept = if a == 0 { 0 } else { host.memory.heap_block(first)?.min(b) };
            let block = host.allocate(Place::Heap, b, HEAP_ALIGNMENT, at)?;
            host.copy(block, first, kept, false)?;
            host.memory.free(first, at).map(|()| block)?
        }
        "free" => return host.memory.free(first, at).map(|()| None),
        "memcpy" | "memmove" => host.copy(first, second, c, name == "memmove").map(|()| first)?,
        "memset" => host.fill(first, second, c).map(|()| first)?,
        "memrefCopy" => return memrefs::copy(host, a, b, c).map(|()| None),
        "strlen" => {
            let length = host.memory.string(a, usize::MAX)?.len() as u64;
            host.spend(length).map(|()| number(length))?
        }
        "putchar" => host.write(&[a as u8]).map(|()| number(a & 0xff))?,
        "puts" | "printString" | "printf" => {
            let mut text = host.memory.string(a, usize::MAX)?;
            match name {
                "puts" => text.push(b'\n'),
                "printf" => text = printf::format(&host.memory, &text, &arguments[1..])?,
                _ => {}
            }
            host.write(&text).map(|()| number(text.len() as u64))?
        }
        "printFlops" => {
            // As in MLIR, a measurement stays out of the output that tests compare.
            if host.style == Style::Usual {
                _ = writeln!(std::io::stderr(), "{:.6} GFLOPS", f64::from_bits(a) / 1e9);
            }
            return Ok(None);
        }
        // Two runs that are compared must not differ by the time that they take.
        "rtclock" | "_mlir_ciface_nanoTime" if host.style == Style::Exact => number(0),
        "rtclock" => number(host.began.elapsed().as_secs_f64().to_bits()),
        "_mlir_ciface_nanoTime" => number(host.began.elapsed().as_nanos() as u64),
        "abs" => number((a as i32).unsigned_abs().into()),
        "labs" => number((a as i64).unsigned_abs()),
        "exit" => return Err(Trap::ending(Ending::Exited(a as u8))),
        _ => return Err(aborted()),
    }))
}
