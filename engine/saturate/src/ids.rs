//! The numbers that things go by. Each indexes the vectors that are said to be "by" its kind of thing.

use std::ops::{Index, IndexMut};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl From<usize> for $name {
            #[inline]
            fn from(index: usize) -> Self {
                Self(index as u32)
            }
        }

        impl<T> Index<$name> for Vec<T> {
            type Output = T;

            #[inline]
            fn index(&self, id: $name) -> &T {
                &self[id.0 as usize]
            }
        }

        impl<T> IndexMut<$name> for Vec<T> {
            #[inline]
            fn index_mut(&mut self, id: $name) -> &mut T {
                &mut self[id.0 as usize]
            }
        }
    )*};
}

ids! {
    /// An operator of one body. Its number depends on how the file was cut, so nothing may be ordered by it.
    OperatorId,
    /// A node as it was added to a graph, oldest first.
    RecordId,
    /// A class of one view, oldest first.
    ClassId,
    /// A node of one view.
    NodeId,
    /// A value of a piece.
    EntryId,
}

/// The items, each with its id.
#[inline]
pub fn numbered<I: From<usize>, T>(items: impl IntoIterator<Item = T>) -> impl Iterator<Item = (I, T)> {
    items.into_iter().enumerate().map(|(index, item)| (index.into(), item))
}
