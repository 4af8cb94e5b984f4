//! The IR: interned types and attributes, and arenas of ops.
//!
//! This crate has no stable interface: depend on `patternc` instead.

mod affine;
mod aliases;
mod blueprint;
mod body;
mod builtin;
pub mod cache;
mod compact;
mod context;
mod copy;
mod dominators;
mod edges;
mod edit;
pub mod fault;
mod floats;
mod groups;
mod identity;
mod ids;
pub mod in_order;
mod invariants;
mod location;
mod locations;
mod module;
mod parameters;
mod parts;
pub mod registry;
mod shape;
pub mod symbols;
mod term_kind;
mod units;

pub use affine::AffineOperator;
pub use aliases::AliasTarget;
pub use blueprint::{Blueprint, Instance};
pub use body::Body;
pub use context::{Context, Dialects, Formulas, Syntax};
pub use dominators::Dominators;
pub use floats::{FloatFormat, FloatValue};
pub use groups::group_range;
pub use identity::Identity;
pub use ids::{Attr, Block, List, Loc, Op, OpKind, Region, Shape, Str, Term, Type, Value, Word};
pub use location::{Location, Position};
pub use locations::Frame;
pub use module::{Alias, Module};
pub use parts::{Definition, NewOp, Slots, set_bits};
pub use shape::Shaper;
pub use term_kind::TermKind;
