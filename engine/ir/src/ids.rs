//! The numbers that all things in the IR go by.

/// Any value of the rule language, or any parameter of a term: a number, a truth value or an id.
pub type Word = u64;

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

ids! {
    /// Anything interned.
    Term;
    /// An MLIR type.
    Type;
    /// An MLIR attribute.
    Attr;
    /// A string of bytes.
    Str;
    /// A list of words.
    List;
}

impl List {
    pub const EMPTY: Self = Self(1);
}

impl Attr {
    pub const EMPTY_DICTIONARY: Self = Self(2);
}

ids! {
    /// An operation.
    Op;
    /// An SSA value.
    Value;
    /// A basic block.
    Block;
    /// A region.
    Region;
    /// What ops have in common that differ only in which values, blocks and regions they name.
    Shape;
}

/// The byte offset in the source at which an op was written. A built op has that of the op it replaces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Loc(pub u32);

/// A declared op's index in the registry, or an undeclared op's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OpKind(pub u32);

impl OpKind {
    const UNDECLARED: u32 = 1 << 31;
    /// The kind of `Op::NONE`.
    pub const NONE: Self = Self(Self::UNDECLARED);
    /// Stands in a module's root body for the ops of one unit. Slot 0 holds the unit's index.
    pub const UNIT: Self = Self(Self::UNDECLARED - 1);

    #[inline]
    pub fn undeclared(name: Str) -> Self {
        Self(Self::UNDECLARED | name.0)
    }

    #[inline]
    pub fn is_undeclared(self) -> bool {
        self.0 & Self::UNDECLARED != 0
    }

    #[inline]
    pub fn undeclared_name(self) -> Str {
        if self.is_undeclared() { Str(self.0 & !Self::UNDECLARED) } else { Str::NONE }
    }
}

impl Default for OpKind {
    fn default() -> Self {
        Self::NONE
    }
}
