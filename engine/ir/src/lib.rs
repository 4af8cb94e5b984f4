//! The IR: interned types and attributes, and arenas of ops.
//!
//! This crate has no stable interface: depend on `patternc` instead.

mod affine;
mod aliases;
mod body;
mod builtin;
pub mod cache;
mod compact;
mod context;
mod copy;
mod dialects;
mod dominators;
mod edges;
mod edit;
pub mod fault;
mod floats;
mod groups;
mod identity;
pub mod in_order;
mod invariants;
mod location;
mod locations;
mod module;
mod parameters;
mod parts;
pub mod registry;
pub mod symbols;
mod units;

pub use affine::AffineOperator;
pub use aliases::Meaning;
pub use body::Body;
pub use builtin::TermKind;
pub use context::{Attr, Context, List, Str, Syntax, Term, Type, Word};
pub use dialects::{Dialects, Formulas};
pub use dominators::Dominators;
pub use floats::{FloatFormat, FloatValue};
pub use groups::group_range;
pub use identity::Identity;
pub use location::{Location, Position};
pub use locations::Frame;
pub use module::{Alias, Module};
pub use parts::{Block, Definition, Loc, NewOp, Op, OpKind, Region, Slots, Value, set_bits};

/// Defines `u32` ids in which zero means "none", so that `?` needs no conversion between rules and the IR.
macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $name(pub u32);

        impl $name {
            pub const NONE: Self = Self(0);

            #[inline]
            pub fn is_none(self) -> bool {
                self.0 == 0
            }

            #[inline]
            pub fn is_some(self) -> bool {
                self.0 != 0
            }

            #[inline]
            pub fn some(self) -> Option<Self> {
                self.is_some().then_some(self)
            }

            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }

            #[inline]
            pub fn word(self) -> u64 {
                u64::from(self.0)
            }

            #[inline]
            pub fn from_word(word: u64) -> Self {
                Self(word as u32)
            }
        }
    )*};
}
use ids;
