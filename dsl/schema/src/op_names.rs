//! The names of the built-in ops, in tables that are used where they lie in the binary.

use serde::{Deserialize, Serialize};

use crate::packed::{Bytes, Text};

#[derive(Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct OpNames {
    /// All names, one after another.
    text: Bytes,
    /// An [`Entry`] for each op, sorted by name.
    sorted: Bytes,
    /// The same by hash, each in the first free place. A free place is all zeros.
    hashed: Bytes,
}

/// Where a name starts in four bytes, its length in two, and its op's index in two.
type Entry = [u8; 8];

impl OpNames {
    /// Leaks the tables, as it is for a build step.
    pub fn new(names: impl Iterator<Item = Text>) -> Self {
        let mut names: Vec<(Text, usize)> = names.zip(0..).collect();
        names.sort_unstable();
        let (mut text, mut sorted) = (String::new(), Vec::<Entry>::new());
        let mut hashed = vec![Entry::default(); (2 * names.len()).next_power_of_two()];
        for (name, index) in names {
            let [length, index] =
                [name.len(), index].map(|it| u64::from(u16::try_from(it).expect("it fits its place")));
            let entry = (text.len() as u64 | length << 32 | index << 48).to_le_bytes();
            let free = places(name.as_bytes(), hashed.len()).find(|&place| hashed[place] == Entry::default());
            hashed[free.expect("half of the places stay free")] = entry;
            sorted.push(entry);
            text += name;
        }
        Self { text: text.leak().as_bytes(), sorted: sorted.concat().leak(), hashed: hashed.concat().leak() }
    }

    /// The index of the op with this name.
    #[inline]
    pub fn find(&self, name: &[u8]) -> Option<u32> {
        let (hashed, _) = self.hashed.as_chunks();
        let entries = places(name, hashed.len()).map(|place| hashed[place]).take_while(|it| *it != Entry::default());
        entries.map(|entry| self.read(entry)).find(|op| op.0 == name).map(|op| op.1)
    }

    /// The ops whose names begin with `prefix`, each with its index.
    pub fn with_prefix(&self, prefix: &[u8]) -> impl Iterator<Item = (Text, u32)> {
        let (sorted, _) = self.sorted.as_chunks();
        let first = sorted.partition_point(|&entry| self.read(entry).0 < prefix);
        let ops = sorted[first..].iter().map(|&entry| self.read(entry)).take_while(move |op| op.0.starts_with(prefix));
        ops.map(|(name, index)| (str::from_utf8(name).expect("it was stored from a string"), index))
    }

    #[inline]
    fn read(&self, entry: Entry) -> (Bytes, u32) {
        let bits = u64::from_le_bytes(entry);
        let (start, length) = (bits as u32 as usize, usize::from((bits >> 32) as u16));
        (&self.text[start..start + length], (bits >> 48) as u32)
    }
}

/// Where to look for a name. The hash must be the same on the machine that builds and on the one that runs.
#[inline]
fn places(name: &[u8], count: usize) -> impl Iterator<Item = usize> + use<> {
    let ends = match (name.first_chunk(), name.last_chunk()) {
        (Some(&first), Some(&last)) => u64::from_le_bytes(first).rotate_left(29) ^ u64::from_le_bytes(last),
        _ => name.iter().fold(0, |bytes, &byte| bytes << 8 | u64::from(byte)),
    };
    let hash = (ends ^ ends >> 32 ^ name.len() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 44;
    (hash as usize..).map(move |place| place & (count - 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_name_is_found_and_no_other() {
        let long = (0..300).map(|i| &*format!("dialect.same_{i}_at_both_ends").leak());
        let names: Vec<Text> = long.chain(["b.x", "a.y", "a.x"]).collect();
        let table = OpNames::new(names.iter().copied());
        assert!(names.iter().zip(0..).all(|(name, index)| table.find(name.as_bytes()) == Some(index)));
        assert_eq!([&b""[..], b"a.", b"dialect.same_300_at_both_ends"].map(|name| table.find(name)), [None; 3]);
        assert_eq!(table.with_prefix(b"a.").collect::<Vec<_>>(), [("a.x", 302), ("a.y", 301)]);
    }
}
