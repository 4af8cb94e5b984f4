//! Positions in an outline's lists, and among a session's shapes.

macro_rules! ids {
    ($($name:ident)*) => {$(
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl $name {
            /// A text is shorter than 4 GB, and so has fewer things than that.
            #[inline]
            pub const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids!(StatementId RegionId ShapeId);

impl StatementId {
    pub const FIRST: Self = Self(0);

    /// The one that starts before it in the text, in whichever region.
    pub fn before(self) -> Option<Self> {
        self.0.checked_sub(1).map(Self)
    }
}

impl RegionId {
    /// All of the text, or of its first part.
    pub const TOP: Self = Self(0);
}
