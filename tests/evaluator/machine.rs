//! Symbols, calls and control flow.

use std::collections::HashMap;

use super::integer::truncate;
use super::memory::{Kind, Memory};
use super::syntax::{Block, Op};
use super::value::Value;
use super::{Result, access, runtime};

/// Limits that turn a runaway program into a failed test.
const STEP_LIMIT: u64 = 20_000_000;
const DEPTH_LIMIT: usize = 100;

#[derive(Default)]
pub struct Machine<'a> {
    memory: Memory,
    /// What `puts` has printed.
    output: String,
    symbols: HashMap<&'a str, u64>,
    functions: HashMap<u64, &'a Op<'a>>,
    steps: u64,
    depth: usize,
}

type Frame<'a> = HashMap<&'a str, Value>;

enum Flow<'a> {
    Next,
    Jump(&'a str, Vec<Value>),
    Return(Option<Value>),
}

impl<'a> Machine<'a> {
    pub fn new(module: &'a Op<'a>) -> Result<Self> {
        let mut machine = Self::default();
        let ops = || module.blocks.iter().flat_map(|block| &block.ops);
        // Every symbol has an address before any initializer can ask for one.
        for op in ops() {
            machine.declare(op).map_err(|error| locate(error, op))?;
        }
        for op in ops().filter(|op| op.name == "llvm.mlir.global") {
            machine.initialize(op).map_err(|error| locate(error, op))?;
        }
        Ok(machine)
    }

    pub fn run_with_leaks(&mut self, name: &str, arguments: Vec<Value>) -> Result<Value> {
        self.call(self.symbol(name)?, arguments)?.ok_or_else(|| format!("@{name} returns nothing"))
    }

    pub fn run_function(mut self, name: &str, arguments: Vec<Value>) -> Result<Value> {
        let result = self.run_with_leaks(name, arguments)?;
        // Poison is the greater fault, and the caller's to report.
        if !matches!(result, Value::Poison) {
            self.memory.check_leaks()?;
        }
        Ok(result)
    }

    fn declare(&mut self, op: &'a Op<'a>) -> Result<()> {
        let address = match op.name {
            "llvm.func" => {
                let address = self.memory.allocate(Kind::Constant, 0, 1)?;
                self.functions.insert(address, op);
                address
            }
            "llvm.mlir.global" => {
                let ty = op.type_attribute("global_type")?;
                self.memory.allocate(Kind::Global, ty.size().into(), access::alignment(op, ty)?)?
            }
            _ => return Err(op.unknown()),
        };
        match self.symbols.insert(op.symbol("sym_name")?, address) {
            Some(_) => Err("the symbol is defined twice".into()),
            None => Ok(()),
        }
    }

    fn initialize(&mut self, global: &'a Op<'a>) -> Result<()> {
        let (address, ty) = (self.symbol(global.symbol("sym_name")?)?, global.type_attribute("global_type")?);
        let value = match global.attribute("value") {
            Some(attribute) => Some(Value::constant(attribute, ty)?),
            None if global.blocks.is_empty() => None,
            None => self.run(&global.blocks, Vec::new())?,
        };
        if let Some(value) = value {
            self.memory.store(address, &value, ty, 1)?;
        }
        if global.has("constant") { self.memory.protect(address) } else { Ok(()) }
    }

    fn symbol(&self, name: &str) -> Result<u64> {
        self.symbols.get(name).copied().ok_or_else(|| format!("@{name} is not declared"))
    }

    fn call(&mut self, address: u64, arguments: Vec<Value>) -> Result<Option<Value>> {
        let function = *self.functions.get(&address).ok_or("called an address that is not a function")?;
        if function.blocks.is_empty() {
            return runtime::call(function.symbol("sym_name")?, &arguments, &mut self.memory, &mut self.output);
        }
        if self.depth == DEPTH_LIMIT {
            return Err(format!("calls are nested more than {DEPTH_LIMIT} deep"));
        }
        let stack = self.memory.stack_depth();
        self.depth += 1;
        let result = self.run(&function.blocks, arguments)?;
        self.depth -= 1;
        self.memory.unwind(stack)?;
        Ok(result)
    }

    fn run(&mut self, blocks: &'a [Block<'a>], mut arguments: Vec<Value>) -> Result<Option<Value>> {
        let labels: HashMap<_, _> = blocks.iter().map(|block| (block.label, block)).collect();
        let (mut frame, mut block) = (Frame::new(), &blocks[0]);
        'blocks: loop {
            if block.arguments.len() != arguments.len() {
                return Err(format!("{} takes {} values, not {}", block.label, block.arguments.len(), arguments.len()));
            }
            frame.extend(block.arguments.iter().copied().zip(arguments));
            for op in &block.ops {
                match self.step(op, &mut frame).map_err(|error| locate(error, op))? {
                    Flow::Next => {}
                    Flow::Return(result) => return Ok(result),
                    Flow::Jump(label, values) => {
                        block = labels.get(label).ok_or_else(|| format!("{label} is not defined"))?;
                        arguments = values;
                        continue 'blocks;
                    }
                }
            }
            return Err(format!("{} has no terminator", block.label));
        }
    }

    fn step(&mut self, op: &'a Op<'a>, frame: &mut Frame<'a>) -> Result<Flow<'a>> {
        self.steps += 1;
        if self.steps > STEP_LIMIT {
            return Err(format!("still running after {STEP_LIMIT} ops"));
        }
        let look_up = |name| frame.get(name).cloned().ok_or_else(|| format!("{name} has no value yet"));
        let operands = op.operands.iter().map(look_up).collect::<Result<Vec<_>>>()?;
        let name = op.name.strip_prefix("llvm.").ok_or_else(|| op.unknown())?;
        let result = match (name, &operands[..]) {
            ("return", _) => return Ok(Flow::Return(operands.into_iter().next())),
            ("unreachable", _) => return Err("reached `llvm.unreachable`".into()),
            ("br", _) => return jump(op, 0, &[operands.len() as i128], &operands),
            ("cond_br", [condition, rest @ ..]) => {
                let edge = usize::from(condition.defined("the condition")? == 0);
                return jump(op, edge, op.integers("operandSegmentSizes")?.get(1..).unwrap_or_default(), rest);
            }
            ("switch", [flag, rest @ ..]) => return switch(op, flag.defined("the condition")?, rest),
            ("mlir.addressof", []) => Some(self.symbol(op.symbol("global_name")?)?.into()),
            ("call", _) if op.has("callee") => self.call(self.symbol(op.symbol("callee")?)?, operands)?,
            ("call", [callee, arguments @ ..]) => self.call(callee.address()?, arguments.to_vec())?,
            _ => access::execute(&mut self.memory, op, name, &operands)?,
        };
        if let Some((name, _)) = op.result {
            frame.insert(name, result.ok_or("the op gave no result")?);
        }
        Ok(Flow::Next)
    }
}

fn switch<'a>(op: &Op<'a>, flag: u128, operands: &[Value]) -> Result<Flow<'a>> {
    let width = op.operand_types[0].width();
    let case = op.integers("case_values")?.iter().position(|case| truncate(case.cast_unsigned(), width) == flag);
    let mut counts = vec![*op.integers("operandSegmentSizes")?.get(1).ok_or("`operandSegmentSizes` is missing")?];
    counts.extend(op.integers("case_operand_segments")?);
    jump(op, case.map_or(0, |case| case + 1), &counts, operands)
}

/// Takes one edge. `counts` says how many of the operands belong to each.
fn jump<'a>(op: &Op<'a>, edge: usize, counts: &[i128], operands: &[Value]) -> Result<Flow<'a>> {
    let start = counts.iter().take(edge).sum::<i128>() as usize;
    let values = counts.get(edge).and_then(|&count| operands.get(start..start + count as usize));
    let (label, values) = op.successors.get(edge).zip(values).ok_or("the operands do not fit the successors")?;
    Ok(Flow::Jump(label, values.to_vec()))
}

fn locate(error: String, op: &Op) -> String {
    format!("{error}\n  at {}", op.source)
}
