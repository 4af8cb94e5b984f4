//! An op's *shape* is all of it but which values, blocks and regions it names: its kind, attributes and types.
//!
//! A module has many ops but few shapes. So shapes are numbered, an op is given its number as it is read or built, and
//! verifying, converting and printing are each worked out once for a number. An edit that would change an op's shape
//! takes the number away. The numbers depend on which thread came first.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use patternc_schema::Traits;

use super::cache::WordMap;
use super::{Body, Context, Op, Shape, Value, Word};

const SHARDS: usize = 8;

/// The shapes of a context.
#[derive(Default)]
pub(crate) struct Shapes {
    shards: [Mutex<WordMap>; SHARDS],
    count: AtomicU32,
}

impl Shapes {
    fn number(&self, key: &[Word]) -> Shape {
        let shard = &self.shards[(WordMap::hash(key) >> 28) as usize % SHARDS];
        let mut shard = shard.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = shard.get(key) {
            return Shape::from_word(known[0]);
        }
        // A shape that is forgotten only gets a second number.
        if shard.is_full() {
            shard.clear();
        }
        let shape = Shape(self.count.fetch_add(1, Relaxed) + 1);
        shard.insert(key, &[shape.word()]);
        shape
    }
}

/// Gives ops their shapes, on one thread and in one context.
#[derive(Default)]
pub struct Shaper {
    key: Vec<Word>,
    /// Spares the threads a lock.
    met: WordMap,
    /// By shape, the key of the first op that [`Shaper::assert_fresh`] saw with it.
    asserted: WordMap,
}

impl Shaper {
    /// The op's shape, which it then keeps. It is `NONE` for an op that is large or a symbol, and so has hardly an equal.
    #[inline(always)]
    pub fn shape(&mut self, context: &Context, body: &mut Body, op: Op) -> Shape {
        body.shape(op).some().unwrap_or_else(|| self.find(context, body, op))
    }

    /// [`Shaper::shape`] without this thread's own table, for a caller that remembers the result itself.
    pub fn give_shape(&mut self, context: &Context, body: &mut Body, op: Op) {
        if body.shape(op).is_none() && self.set_key(context, body, op).is_some() {
            body.ops[op.index()].shape = context.shapes.number(&self.key[1..]);
        }
    }

    #[inline(never)]
    fn find(&mut self, context: &Context, body: &mut Body, op: Op) -> Shape {
        if self.set_key(context, body, op).is_none() {
            return Shape::NONE;
        }
        let (met, key) = (&mut self.met, &self.key[1..]);
        let shape = met.get(key).map(|known| Shape::from_word(known[0])).unwrap_or_else(|| {
            let shape = context.shapes.number(key);
            if met.is_full() {
                met.clear();
            }
            met.insert(key, &[shape.word()]);
            shape
        });
        body.ops[op.index()].shape = shape;
        shape
    }

    /// The blueprint and the types of the operands. Its first word has the op's shape so far, and so is no part of a key.
    fn set_key(&mut self, context: &Context, body: &Body, op: Op) -> Option<()> {
        self.key.clear();
        (!context.traits(body.kind(op)).has(Traits::SYMBOL)).then_some(())?;
        body.write_blueprint(op, &mut self.key)?;
        body.operands(op).iter().for_each(|&operand| self.key.push(body.type_of(operand).word()));
        Some(())
    }

    /// For a debug build: panics if the op has the number of an op that was checked before, and is not like that.
    pub fn assert_fresh(&mut self, context: &Context, body: &Body, op: Op) {
        let Some(shape) = body.shape(op).some() else { return };
        self.set_key(context, body, op).expect("it has a shape");
        match self.asserted.get(&[shape.word()]) {
            Some(first) => assert!(first.starts_with(&self.key), "an edit has left an op its shape"),
            None => self.asserted.insert(&[shape.word()], &self.key),
        }
    }
}

impl Body {
    /// `NONE` if the op has not been given one.
    #[inline]
    pub fn shape(&self, op: Op) -> Shape {
        self.ops[op.index()].shape
    }

    #[inline]
    pub fn set_operand(&mut self, op: Op, position: usize, value: Value) {
        let data = &mut self.ops[op.index()];
        let old = std::mem::replace(&mut self.value_pool[data.operands.range()][position], value);
        if self.values[old.index()].ty != self.values[value.index()].ty {
            data.shape = Shape::NONE;
        }
    }
}
