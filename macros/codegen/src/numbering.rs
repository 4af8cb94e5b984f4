//! The numbers by which emitted code refers to ops, terms, strings and functions.

use std::cell::RefCell;
use std::collections::HashMap;

use proc_macro2::Literal;

/// A whole library keeps the program's numbers. A family counts only what it uses, so that its code stays the same when
/// something else is added to a file that it includes.
#[derive(Default)]
pub struct Numbering {
    pub ops: Numbers,
    pub terms: Numbers,
    pub strings: Numbers,
    pub functions: Numbers,
}

#[derive(Default)]
pub struct Numbers(Option<RefCell<HashMap<u32, u32>>>);

impl Numbering {
    pub fn by_first_use() -> Self {
        let new = || Numbers(Some(RefCell::default()));
        Self { ops: new(), terms: new(), strings: new(), functions: new() }
    }
}

impl Numbers {
    pub fn of(&self, id: u32) -> Literal {
        Literal::u32_unsuffixed(self.0.as_ref().map_or(id, |known| {
            let next = known.borrow().len() as u32;
            *known.borrow_mut().entry(id).or_insert(next)
        }))
    }

    /// The program's number for each of those given out.
    pub fn used(&self) -> Vec<usize> {
        let mut used: Vec<(u32, u32)> = self.0.iter().flat_map(|known| known.borrow().clone()).collect();
        used.sort_unstable_by_key(|entry| entry.1);
        used.into_iter().map(|entry| entry.0 as usize).collect()
    }
}
