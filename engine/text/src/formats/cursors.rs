//! How far a printer has got in each list that it prints an item at a time.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Listed {
    Operands(u8),
    /// An attribute's items, or those of a term's parameter.
    Items(u8),
    /// The types of a group's operands that `next` has taken.
    Types(u8),
    Regions,
    Successors,
}

#[derive(Default)]
pub struct Cursors {
    positions: Vec<(Listed, usize)>,
    /// For each step, an index into `positions` and what was there before.
    log: Vec<(usize, usize)>,
}

impl Cursors {
    #[inline]
    pub fn position(&self, list: Listed) -> usize {
        self.positions.iter().find(|cursor| cursor.0 == list).map_or(0, |cursor| cursor.1)
    }

    /// Moves past so many of the items, and gives them.
    pub fn take<'i, T>(&mut self, list: Listed, items: &'i [T], count: usize) -> Option<&'i [T]> {
        let start = self.position(list);
        let taken = items.get(start..)?.get(..count)?;
        if count > 0 {
            let index = self.positions.iter().position(|cursor| cursor.0 == list).unwrap_or_else(|| {
                self.positions.push((list, 0));
                self.positions.len() - 1
            });
            self.log.push((index, start));
            self.positions[index].1 += count;
        }
        Some(taken)
    }

    /// How many times a cursor has moved.
    #[inline]
    pub fn steps(&self) -> usize {
        self.log.len()
    }

    #[inline]
    pub fn take_back(&mut self, steps: usize) {
        while self.log.len() > steps
            && let Some((index, position)) = self.log.pop()
        {
            self.positions[index].1 = position;
        }
    }
}
