//! The names of values and blocks.
//!
//! Each spelling gets a number once, which indexes what it means now. A log restores that when a region ends.

use std::ops::Range;

use patternc_ir::fault::Fault;
use patternc_ir::{Attr, Block, Body, Loc, Op, Type, Value};
use rustc_hash::FxHashMap;

use super::text_map::TextMap;
use super::types::decimal;
use super::{Reader, TrailingLocation};
use crate::Result;
use crate::lexer::{lossy, sigil_name_end};

/// `%name` or `%name#1`, before its type is known.
#[derive(Clone, Copy, Debug, Default)]
pub struct Use {
    pub at: Loc,
    name: u32,
    number: u32,
}

impl Use {
    /// Equal for two uses of one value.
    pub(super) fn identity(self) -> (u32, u32) {
        (self.name, self.number)
    }
}

/// A block argument that has been read, but not yet defined.
#[derive(Clone, Copy, Debug, Default)]
pub struct Argument {
    pub name: Use,
    pub ty: Type,
    /// A dictionary, or `NONE`.
    pub attributes: Attr,
    pub location: TrailingLocation,
}

#[derive(Default)]
pub struct NameTable<'a> {
    numbers: TextMap<'a, u32>,
    bindings: Vec<NameBinding>,
    log: Vec<(u32, NameBinding)>,
    scope: NameScope,
    scopes_made: u32,
    /// The placeholder and first use of each value that is not defined yet, by scope, name and result number.
    awaited: FxHashMap<(u32, u32, u32), (Value, Loc)>,
    replacements: Vec<(Value, Value)>,
}

/// A binding is visible only while its scope is current.
#[derive(Clone, Copy, Default)]
pub struct NameScope {
    values: u32,
    blocks: u32,
    log_start: usize,
}

#[derive(Clone, Copy, Default)]
struct NameBinding {
    scope: u32,
    /// The first of `count` values, or a block, whose `count` is zero until its label is read.
    id: u32,
    count: u32,
    at: Loc,
}

impl<'a> Reader<'a> {
    #[inline]
    pub fn operand(&mut self) -> Result<Use> {
        let mut operand = self.new_name()?;
        if self.peek() == b'#' && self.peek_at(1).is_ascii_digit() {
            let number = self.peek_sigil_name();
            operand.number = decimal(&number[1..]).try_into().unwrap_or(u32::MAX);
            self.advance(number.len());
        }
        Ok(operand)
    }

    /// Reads a `%name` that is about to be defined.
    #[inline]
    pub fn new_name(&mut self) -> Result<Use> {
        self.name(b'%', "a value such as `%0`")
    }

    /// The value that is used, which must have that type. It is a placeholder if its definition is still to come.
    #[inline]
    pub fn resolve(&mut self, operand: Use, ty: Type) -> Result<Value> {
        match self.defined_value(operand) {
            Some(value) if self.body.type_of(value) == ty => Ok(value),
            _ => self.resolve_slowly(operand, ty),
        }
    }

    /// The value that is used, if it has been defined.
    #[inline]
    pub fn defined_value(&self, operand: Use) -> Option<Value> {
        self.names.value(operand.name, operand.number)
    }

    /// Reads `%name: type`, a dictionary if it may have one, and a location.
    pub fn argument(&mut self, may_have_attributes: bool) -> Result<Argument> {
        let name = self.new_name()?;
        self.expect(b':')?;
        let ty = self.ty()?;
        let attributes = if may_have_attributes && self.peek() == b'{' { self.dictionary()? } else { Attr::NONE };
        Ok(Argument { name, ty, attributes, location: self.trailing_location()? })
    }

    /// Reads `^name`.
    pub fn successor(&mut self) -> Result<Block> {
        let name = self.name(b'^', "a block such as `^bb1`")?;
        Ok(self.names.block(name.name, name.at, &mut self.body))
    }

    /// Reads the `^name` that starts a block.
    pub(super) fn block_label(&mut self) -> Result<Block> {
        let name = self.name(b'^', "a block such as `^bb1`")?;
        let block = self.names.block(name.name, name.at, &mut self.body);
        let first = self.names.bindings[name.name as usize];
        if first.count > 0 {
            return Err(self.defined_twice(name.at, first.at));
        }
        self.names.bindings[name.name as usize] = NameBinding { count: 1, at: name.at, ..first };
        Ok(block)
    }

    pub(super) fn define_argument(&mut self, block: Block, argument: &Argument) -> Result<()> {
        let value = self.body.add_argument(block, argument.ty);
        self.body.set_argument_loc(value, argument.name.at);
        self.note_location(argument.name.at, argument.location);
        self.define(argument.name, value, 1)
    }

    /// Names `count` values with consecutive ids.
    #[inline]
    pub(super) fn define(&mut self, name: Use, first: Value, count: u32) -> Result<()> {
        let (scope, earlier) = (self.names.scope.values, self.names.bindings[name.name as usize]);
        if earlier.scope == scope {
            return Err(self.defined_twice(name.at, earlier.at));
        }
        self.names.bind(name.name, NameBinding { scope, id: first.0, count, at: name.at });
        if self.names.awaited.is_empty() { Ok(()) } else { self.meet_uses(name, first, count) }
    }

    /// Starts a region's names, and gives what [`Reader::close_scope`] needs.
    pub(super) fn open_scope(&mut self, is_isolated: bool) -> NameScope {
        let names = &mut self.names;
        names.scopes_made += 1;
        let values = if is_isolated { names.scopes_made } else { names.scope.values };
        let inner = NameScope { values, blocks: names.scopes_made, log_start: names.log.len() };
        std::mem::replace(&mut names.scope, inner)
    }

    pub(super) fn close_scope(&mut self, outer: NameScope) -> Result<()> {
        let names = &mut self.names;
        let mut missing = None;
        for (name, earlier) in names.log.drain(names.scope.log_start..).rev() {
            let binding = std::mem::replace(&mut names.bindings[name as usize], earlier);
            if binding.count == 0 {
                missing = Some(binding.at);
            }
        }
        names.scope = outer;
        match missing {
            Some(at) => Err(Fault::new(at, format!("the block `{}` is not defined in this region", self.name_at(at)))),
            None => Ok(()),
        }
    }

    /// Puts values in the place of their placeholders, once a whole body has been read.
    pub(super) fn finish_values(&mut self) -> Result<()> {
        if let Some((&(_, _, number), &(_, at))) = self.names.awaited.iter().min_by_key(|entry| entry.1.1) {
            let number = if number == 0 { String::new() } else { format!("#{number}") };
            let fault = Fault::new(at, format!("the value `{}{number}` is not defined", self.name_at(at)));
            return Err(fault.note("a value is visible only in its own region, and not inside an isolated op there"));
        }
        if self.names.replacements.is_empty() {
            return Ok(());
        }
        let mut values: Vec<Value> = (0..self.body.value_count() as u32).map(Value).collect();
        for (placeholder, value) in self.names.replacements.drain(..) {
            values[placeholder.index()] = value;
        }
        for op in (1..self.body.op_count() as u32).map(Op) {
            for position in 0..self.body.operands(op).len() {
                self.body.set_operand(op, position, values[self.body.operands(op)[position].index()]);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn name(&mut self, sigil: u8, what: &str) -> Result<Use> {
        let (at, text) = (self.loc(), self.peek_sigil_name());
        if self.peek() != sigil || text.len() < 2 {
            return Err(self.expected(what));
        }
        let name = self.names.number(self.lexer.rest(), text.len());
        self.advance(text.len());
        Ok(Use { at, name, number: 0 })
    }

    #[cold]
    fn resolve_slowly(&mut self, operand: Use, ty: Type) -> Result<Value> {
        let (scope, binding) = (self.names.scope.values, self.names.bindings[operand.name as usize]);
        let (value, other, label) = if let Some(value) = self.defined_value(operand) {
            (value, binding.at, "defined here")
        } else if binding.scope == scope {
            let message = format!("`{}` has no result #{}", self.name_at(operand.at), operand.number);
            return Err(Fault::new(operand.at, message).related(binding.at, format!("it names {} here", binding.count)));
        } else {
            let first_use = self.names.awaited.entry((scope, operand.name, operand.number));
            let &mut (value, at) = first_use.or_insert_with(|| (self.body.new_placeholder(ty), operand.at));
            (value, at, "first used here")
        };
        if self.context.same_type(self.body.type_of(value), ty) {
            return Ok(value);
        }
        Err(self.wrong_type(operand.at, ty, value).related(other, label))
    }

    #[inline(never)]
    fn meet_uses(&mut self, name: Use, first: Value, count: u32) -> Result<()> {
        for number in 0..count {
            if let Some((placeholder, at)) = self.names.awaited.remove(&(self.names.scope.values, name.name, number)) {
                let (value, used_as) = (Value(first.0 + number), self.body.type_of(placeholder));
                if !self.context.same_type(self.body.type_of(value), used_as) {
                    return Err(self.wrong_type(at, used_as, value).related(name.at, "defined here"));
                }
                self.names.replacements.push((placeholder, value));
            }
        }
        Ok(())
    }

    #[cold]
    fn wrong_type(&self, at: Loc, used_as: Type, value: Value) -> Box<Fault> {
        let (name, used_as, ty) =
            (self.name_at(at), self.context.show(used_as), self.context.show(self.body.type_of(value)));
        Fault::new(at, format!("`{name}` is used as `{used_as}`, but its type is `{ty}`"))
    }

    #[cold]
    fn defined_twice(&self, at: Loc, first: Loc) -> Box<Fault> {
        Fault::new(at, format!("`{}` is defined twice", self.name_at(at))).related(first, "first defined here")
    }

    fn name_at(&self, at: Loc) -> String {
        lossy(&self.source[at.0 as usize..sigil_name_end(self.source, at.0 as usize)])
    }
}

impl<'a> NameTable<'a> {
    /// The value that `%name` or `%name#1` at this place means, if it has been defined.
    #[inline(always)]
    pub fn value_at(&self, source: &'a [u8], name: &Range<u32>) -> Option<Value> {
        let (rest, length) = (&source[name.start as usize..], name.len());
        match self.numbers.get(rest, length) {
            Some(name) => self.value(name, 0),
            None => {
                let hash = rest[..length].iter().position(|&byte| byte == b'#')?;
                self.value(self.numbers.get(rest, hash)?, decimal(&rest[hash + 1..length]).try_into().ok()?)
            }
        }
    }

    /// The `%name` at this place, which is about to be defined. One with a `#1` cannot be.
    #[inline(always)]
    pub fn new_name_at(&mut self, source: &'a [u8], name: &Range<u32>) -> Option<Use> {
        let (rest, length) = (&source[name.start as usize..], name.len());
        let number = match self.numbers.get(rest, length) {
            Some(number) => number,
            None if rest[..length].contains(&b'#') => return None,
            None => self.new_number(rest, length),
        };
        Some(Use { at: Loc(name.start), name: number, number: 0 })
    }

    /// The block that `^name` at this place means.
    #[inline]
    pub fn block_at(&mut self, source: &'a [u8], name: &Range<u32>, body: &mut Body) -> Block {
        let number = self.number(&source[name.start as usize..], name.len());
        self.block(number, Loc(name.start), body)
    }

    /// [`NameTable::block_at`], if the block has been named before.
    pub fn known_block_at(&self, source: &'a [u8], name: &Range<u32>) -> Option<Block> {
        let binding = self.bindings[self.numbers.get(&source[name.start as usize..], name.len())? as usize];
        (binding.scope == self.scope.blocks).then_some(Block(binding.id))
    }

    /// Gives up on the values that are not defined, and lists their placeholders in the order of their first uses.
    pub fn take_awaited(&mut self) -> Vec<(Value, Loc)> {
        let mut awaited: Vec<_> = self.awaited.drain().map(|entry| entry.1).collect();
        awaited.sort_unstable_by_key(|entry| entry.1);
        awaited
    }

    /// Between bodies, drops the spellings if they do not repeat enough to stay in the processor's cache.
    pub fn trim(&mut self) {
        if self.bindings.len() > 512 {
            self.numbers.clear();
            self.bindings.clear();
        }
    }

    /// The number of the spelling that is the first `length` bytes of `rest`.
    #[inline(always)]
    fn number(&mut self, rest: &'a [u8], length: usize) -> u32 {
        self.numbers.get(rest, length).unwrap_or_else(|| self.new_number(rest, length))
    }

    #[inline(never)]
    fn new_number(&mut self, rest: &'a [u8], length: usize) -> u32 {
        self.numbers.insert(rest, length, self.bindings.len() as u32);
        self.bindings.push(NameBinding::default());
        self.bindings.len() as u32 - 1
    }

    #[inline(always)]
    fn value(&self, name: u32, number: u32) -> Option<Value> {
        let binding = self.bindings[name as usize];
        (binding.scope == self.scope.values && number < binding.count).then(|| Value(binding.id + number))
    }

    fn block(&mut self, name: u32, at: Loc, body: &mut Body) -> Block {
        let scope = self.scope.blocks;
        if self.bindings[name as usize].scope != scope {
            self.bind(name, NameBinding { scope, id: body.new_block().0, count: 0, at });
        }
        Block(self.bindings[name as usize].id)
    }

    #[inline]
    fn bind(&mut self, name: u32, binding: NameBinding) {
        self.log.push((name, std::mem::replace(&mut self.bindings[name as usize], binding)));
    }
}
