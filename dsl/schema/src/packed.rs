//! Arrays that stay as bytes in the binary until an item is asked for, so that a run pays only for what it uses.

use std::cmp::Ordering;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Index;
use std::sync::OnceLock;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A string in a declaration. Serde's derive treats the plain type specially, in a way that does not nest.
pub type Text = &'static str;
/// Likewise.
pub type Bytes = &'static [u8];

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("a vector has room, and every sequence knows its length")
}

/// The inverse of [`encode`]. Strings point into `bytes`.
pub fn decode<T: Deserialize<'static>>(bytes: Bytes) -> T {
    postcard::from_bytes(bytes).expect("these bytes were encoded by this same code")
}

/// For `#[serde(with)]` on a `&'static [T]`.
pub mod leaked {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<T: Serialize, S: Serializer>(items: &[T], serializer: S) -> Result<S::Ok, S::Error> {
        items.serialize(serializer)
    }

    pub fn deserialize<'de, T: Deserialize<'de>, D: Deserializer<'de>>(from: D) -> Result<&'static [T], D::Error> {
        Vec::deserialize(from).map(|items: Vec<T>| &*items.leak())
    }
}

/// Items that are encoded one by one. Each read decodes its item again.
pub struct Packed<T> {
    /// Where each item begins, in four bytes.
    starts: Bytes,
    items: Bytes,
    item: PhantomData<fn() -> T>,
}

impl<T: Serialize> FromIterator<T> for Packed<T> {
    /// Leaks the bytes, as it is for a build step.
    fn from_iter<I: IntoIterator<Item = T>>(all: I) -> Self {
        let (mut starts, mut items) = (Vec::new(), Vec::new());
        for item in all {
            starts.extend((items.len() as u32).to_le_bytes());
            items.extend(encode(&item));
        }
        Self { starts: starts.leak(), items: items.leak(), item: PhantomData }
    }
}

impl<T: Deserialize<'static>> Packed<T> {
    pub fn len(&self) -> usize {
        self.starts.len() / 4
    }

    pub fn is_empty(&self) -> bool {
        self.starts.is_empty()
    }

    pub fn get(&self, index: usize) -> T {
        let start = self.starts[4 * index..].first_chunk().expect("the index is within the array");
        decode(&self.items[u32::from_le_bytes(*start) as usize..])
    }

    /// As for a slice: the first index at which `is_before` fails.
    pub fn partition_point(&self, is_before: impl Fn(T) -> bool) -> usize {
        partition_point(self.len(), |index| is_before(self.get(index)))
    }
}

fn partition_point(count: usize, is_before: impl Fn(usize) -> bool) -> usize {
    let (mut low, mut high) = (0, count);
    while low < high {
        let middle = low.midpoint(high);
        if is_before(middle) { low = middle + 1 } else { high = middle }
    }
    low
}

impl<K, V> Packed<(K, V)> {
    /// The first half of each pair, which can be decoded without the second.
    pub fn keys(&self) -> Packed<K> {
        Packed { starts: self.starts, items: self.items, item: PhantomData }
    }
}

impl<T> Serialize for Packed<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.starts, self.items).serialize(serializer)
    }
}

impl<'de: 'static, T> Deserialize<'de> for Packed<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Deserialize::deserialize(from).map(|(starts, items)| Self { starts, items, item: PhantomData })
    }
}

/// An array of cells that are filled once. Making one costs next to nothing, however long it is.
pub struct Cells<T>(Box<[OnceLock<Page<T>>]>);

type Page<T> = Box<[OnceLock<T>; PAGE]>;
const PAGE: usize = 32;

impl<T> Cells<T> {
    pub fn new(count: usize) -> Self {
        Self((0..count.div_ceil(PAGE)).map(|_| OnceLock::new()).collect())
    }

    #[inline]
    pub fn get_or_init(&self, index: usize, make: impl FnOnce() -> T) -> &T {
        let page = self.0[index / PAGE].get_or_init(|| Box::new([const { OnceLock::new() }; PAGE]));
        page[index % PAGE].get_or_init(make)
    }
}

/// One of a library's large arrays. Those of the built-in library are decoded an item at a time, and kept.
pub enum Table<T: 'static> {
    Plain(&'static [T]),
    Lazy(&'static dyn LazyItems<T>),
}

pub trait LazyItems<T>: Sync {
    fn count(&self) -> usize;
    fn item(&self, index: usize) -> &T;
}

impl<T: Deserialize<'static> + Send + Sync> LazyItems<T> for (Packed<T>, Cells<T>) {
    fn count(&self) -> usize {
        self.0.len()
    }

    fn item(&self, index: usize) -> &T {
        self.1.get_or_init(index, || self.0.get(index))
    }
}

impl<T> Table<T> {
    pub fn len(self) -> usize {
        match self {
            Self::Plain(items) => items.len(),
            Self::Lazy(items) => items.count(),
        }
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// Indexing, with a result that outlives the table.
    #[inline]
    pub fn at(self, index: usize) -> &'static T {
        match self {
            Self::Plain(items) => &items[index],
            Self::Lazy(items) => items.item(index),
        }
    }

    pub fn get(self, index: usize) -> Option<&'static T> {
        (index < self.len()).then(|| self.at(index))
    }

    /// This decodes every item, so keep it out of an ordinary run.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = &'static T> + ExactSizeIterator + Clone {
        (0..self.len()).map(move |index| self.at(index))
    }

    /// In a sorted table, the items that compare as equal. Only those on the way there are decoded.
    pub fn equal_range(self, compare: impl Fn(&T) -> Ordering) -> impl Iterator<Item = &'static T> {
        let first = partition_point(self.len(), |index| compare(self.at(index)).is_lt());
        (first..self.len()).map(move |index| self.at(index)).take_while(move |item| compare(item).is_eq())
    }

    /// Whether both are one table, and not only equal.
    pub fn is(self, other: Self) -> bool {
        match (self, other) {
            (Self::Plain(ours), Self::Plain(theirs)) => std::ptr::eq(ours, theirs),
            (Self::Lazy(ours), Self::Lazy(theirs)) => std::ptr::addr_eq(ours, theirs),
            _ => false,
        }
    }
}

impl<T> Clone for Table<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Table<T> {}

impl<T> Index<usize> for Table<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        self.at(index)
    }
}

impl<T: fmt::Debug> fmt::Debug for Table<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_list().entries(self.iter()).finish()
    }
}

impl<T: Serialize> Serialize for Table<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.iter().collect::<Packed<&T>>().serialize(serializer)
    }
}

impl<'de: 'static, T: Deserialize<'static> + Send + Sync> Deserialize<'de> for Table<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let packed = Packed::<T>::deserialize(from)?;
        let cells = Cells::new(packed.len());
        Ok(Self::Lazy(Box::leak(Box::new((packed, cells)))))
    }
}

#[cfg(feature = "bake")]
impl<T: databake::Bake> databake::Bake for Table<T> {
    fn bake(&self, environment: &databake::CrateEnv) -> databake::TokenStream {
        let items = self.iter().map(|item| item.bake(environment));
        databake::quote!(patternc_schema::packed::Table::Plain(&[#(#items),*]))
    }
}

/// The derive of `Bake` asks for this, and nothing calls it.
#[cfg(feature = "bake")]
impl<T: databake::Bake> databake::BakeSize for Table<T> {
    fn borrows_size(&self) -> usize {
        self.len() * size_of::<T>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_comes_back_item_for_item() {
        let names: Vec<Text> = (0..100).map(|i| &*"x".repeat(i * 3).leak()).collect();
        let table: Table<Text> = decode(encode(&Table::Plain(names.clone().leak())).leak());
        assert!(table.iter().rev().eq(names.iter().rev()));
        assert_eq!(table.get(100), None);
    }

    #[test]
    fn a_sorted_array_can_be_searched() {
        let evens: Packed<u32> = (0..500).map(|i| 2 * i).collect();
        assert_eq!([0, 301, 302, 1000].map(|wanted| evens.partition_point(|even| even < wanted)), [0, 151, 151, 500]);
    }
}
