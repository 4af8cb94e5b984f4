//! Functions, regions, jumps and calls.
//!
//! A value shares its registers with those that it was put together from. That is safe, also around a loop: in SSA no
//! value can be computed anew between another's definition from it and that one's use.

use patternc_ir::{Block, Op, Region, Str, Type, Value};
use rustc_hash::FxHashMap;

use super::{Compiled, Compiler, Pending};
use crate::code::{Instruction, Reg};

/// A region that is being compiled.
pub struct Scope {
    exit: Exit,
    /// The label and the arguments' registers of each block that has been jumped to.
    blocks: FxHashMap<Block, (u32, Vec<Reg>)>,
    /// Those of them that are still to be compiled. So each comes after all that dominate it.
    waiting: Vec<Block>,
}

/// What `exec.leave` does.
enum Exit {
    Return,
    /// Stores the value at this address, and returns.
    Fill(u64, Type),
    /// Moves the values to these registers, and jumps to the label.
    Jump(u32, Vec<Reg>),
    /// In a region of one block, the values simply become the results of this op.
    Define(Op),
}

impl Compiler<'_, '_> {
    pub(super) fn function(&mut self, &Pending { function, body, fills }: &Pending) {
        let entry = self.body().entry(body);
        self.out.at = self.body().loc(self.body().owner_of(body));
        let arguments = self.body().arguments(entry).to_vec();
        match self.bind_fresh(&arguments) {
            Ok(parameters) => {
                self.out.function.parameters = parameters.len() as u32;
                self.region(body, fills.map_or(Exit::Return, |(address, ty)| Exit::Fill(address, ty)));
            }
            Err(why) => self.refuse(format!("this function cannot be run: {why}")),
        }
        self.finish_function(function);
    }

    /// The entry's arguments must have their registers.
    fn region(&mut self, region: Region, exit: Exit) {
        let is_straight = matches!(exit, Exit::Define(_));
        self.scopes.push(Scope { exit, blocks: FxHashMap::default(), waiting: Vec::new() });
        let mut next = self.body().entry(region).some();
        while let Some(block) = next {
            let mut op = self.body().first_op(block);
            while op.is_some() && self.op_or_refusal(op) {
                op = self.body().next(op);
            }
            if !is_straight && self.out.is_reachable() {
                self.refuse("this block has no behaviour for its end".to_owned());
            }
            let Some(scope) = self.scopes.last_mut() else { break };
            next = scope.waiting.pop();
            next.into_iter().for_each(|block| self.out.place(scope.blocks[&block].0));
        }
        self.scopes.pop();
    }

    pub(super) fn enter(&mut self, op: Op) -> Compiled {
        let region = self.body().regions(op)[0];
        let entry = self.body().entry(region).some().ok_or("its region is empty")?;
        let given = self.lanes_of_all(&self.group(op, 0))?;
        let arguments = self.body().arguments(entry).to_vec();
        self.bind(&arguments, &given)?;
        if self.body().next_block(entry).is_none() {
            self.region(region, Exit::Define(op));
            return Ok(());
        }
        let (label, results) = (self.out.label(), self.bind_fresh(&self.body().results(op).collect::<Vec<_>>())?);
        self.region(region, Exit::Jump(label, results));
        self.out.place(label);
        Ok(())
    }

    pub(super) fn leave(&mut self, op: Op) -> Compiled {
        let lanes = self.lanes_of_all(&self.group(op, 0))?;
        let values = match &self.scopes.last().ok_or("it is in no function")?.exit {
            Exit::Define(owner) => return self.define(*owner, lanes),
            Exit::Jump(_, results) if results.len() != lanes.len() => {
                return Err("it gives other values than are wanted".into());
            }
            Exit::Jump(target, results) => {
                self.out.move_all(results, &lanes);
                self.out.push(Instruction::Jump { target: *target });
                return Ok(());
            }
            &Exit::Fill(address, ty) => {
                let address = self.out.number(address.into());
                self.move_lanes(address, ty, Some(1), &lanes, true)?;
                self.out.list(&[])
            }
            Exit::Return => self.out.list(&lanes),
        };
        self.out.push(Instruction::Return { values });
        Ok(())
    }

    pub(super) fn jump(&mut self, op: Op) -> Compiled {
        let condition = self.group(op, 1).first().map(|&value| self.scalar(value)).transpose()?;
        let given = self.lanes_of_all(&self.group(op, 0))?;
        let (target, arguments) = self.destination(self.body().successors(op)[0])?;
        if arguments.len() != given.len() {
            return Err("it passes other values than its destination takes".to_owned());
        }
        match condition {
            Some(condition) if arguments == given => self.out.push(Instruction::JumpIf { condition, is: true, target }),
            _ => self.only_if(condition, |compiler| {
                compiler.out.move_all(&arguments, &given);
                compiler.out.push(Instruction::Jump { target });
                Ok(())
            })?,
        }
        Ok(())
    }

    pub(super) fn only_if(&mut self, condition: Option<Reg>, emit: impl FnOnce(&mut Self) -> Compiled) -> Compiled {
        let Some(condition) = condition else { return emit(self) };
        let target = self.out.label();
        self.out.push(Instruction::JumpIf { condition, is: false, target });
        let result = emit(self);
        self.out.place(target);
        result
    }

    fn destination(&mut self, block: Block) -> Compiled<(u32, Vec<Reg>)> {
        let depth = self.scopes.len().checked_sub(1).ok_or("it is in no function")?;
        if let Some(known) = self.scopes[depth].blocks.get(&block) {
            return Ok(known.clone());
        }
        if matches!(self.scopes[depth].exit, Exit::Define(_)) {
            return Err("it jumps out of its region".to_owned());
        }
        let arguments = self.body().arguments(block).to_vec();
        let new = (self.out.label(), self.bind_fresh(&arguments)?);
        self.scopes[depth].blocks.insert(block, new.clone());
        self.scopes[depth].waiting.push(block);
        Ok(new)
    }

    pub(super) fn call(&mut self, op: Op) -> Compiled {
        let given = self.lanes_of_all(&self.group(op, 0))?;
        let results: Vec<Value> = self.body().results(op).collect();
        let mut lanes = self.bind_fresh(&results)?;
        let Some(name) = self.attribute(op, "callee").map(Str::from_word) else {
            let (&address, arguments) = given.split_first().ok_or("it has no function to call")?;
            let (arguments, results) = (self.out.list(arguments), self.out.list(&lanes));
            self.out.push(Instruction::CallAddress { address, arguments, results });
            return Ok(());
        };
        let function = self.function_named(name)?;
        if self.flag(op, "at_exit") {
            self.at_exit.push(function);
            return Ok(());
        }
        self.out.call(function, &given, &lanes);
        // A program may declare an external function with a narrower result than it has.
        if self.program.functions[function as usize].external.is_some() {
            for (lane, scalar) in lanes.iter_mut().zip(self.scalars_of(&results)?) {
                *lane = self.out.resize(*lane, 128, scalar.width, false);
            }
        }
        self.bind(&results, &lanes)
    }

    pub(super) fn require(&mut self, op: Op) -> Compiled {
        let (condition, shown) = (self.scalar(self.group(op, 0)[0])?, self.group(op, 1));
        if self.out.known(condition) != Some(1) {
            let widths: Vec<u32> = self.scalars_of(&shown)?.iter().map(|scalar| scalar.width).collect();
            let (message, lanes) = (self.message_with(&self.text(op, "message"), &widths), self.lanes_of_all(&shown)?);
            let values = self.out.list(&lanes);
            self.out.push(Instruction::Require { condition, message, values });
        }
        Ok(())
    }

    /// A message in which each `{}` stands for an integer of the next width.
    pub(super) fn message_with(&mut self, text: &str, widths: &[u32]) -> u32 {
        let text = text.replace('\0', " ");
        self.message(widths.iter().fold(text, |text, width| text.replacen("{}", &format!("\0{width}\0"), 1)))
    }
}
