//! Values that pass between rules and an embedder's own Rust functions.

use std::fmt::Display;

use patternc_ir::{Str, Word};
use patternc_schema::LEAST_INT;

use super::{Items, Machine, Outcome};

pub trait Plain: Sized {
    fn get(machine: &Machine, word: Word) -> Self;
    fn put(self, machine: &mut Machine) -> Outcome;
}

/// What a function that is declared to give `T` may return: a `T`, or a `Result` whose error fails the rule.
pub trait Returned<T> {
    fn give(self, machine: &mut Machine) -> Outcome;
}

impl<T: Plain> Returned<T> for T {
    fn give(self, machine: &mut Machine) -> Outcome {
        self.put(machine)
    }
}

impl<T: Plain, E: Display> Returned<T> for Result<T, E> {
    fn give(self, machine: &mut Machine) -> Outcome {
        self.map_err(|error| machine.fail(|_| error.to_string()))?.put(machine)
    }
}

macro_rules! plain_words {
    ($($ty:ty),*) => {$(
        impl Plain for $ty {
            fn get(_: &Machine, word: Word) -> Self {
                super::FromWord::from_word(word)
            }

            fn put(self, _: &mut Machine) -> Outcome {
                Ok(super::IntoWord::into_word(self))
            }
        }
    )*};
}
plain_words!((), bool);

/// Rust has only `i64::MIN`, both for `?` and for the least integer.
impl Plain for i64 {
    fn get(_: &Machine, word: Word) -> Self {
        super::plain_number(word as i64)
    }

    fn put(self, machine: &mut Machine) -> Outcome {
        if self == LEAST_INT { Err(machine.fail(|_| format!("{self} is not an `int`"))) } else { Ok(self as Word) }
    }
}

impl Plain for String {
    fn get(machine: &Machine, word: Word) -> Self {
        String::from_utf8_lossy(machine.context.text(Str::from_word(word))).into_owned()
    }

    fn put(self, machine: &mut Machine) -> Outcome {
        Ok(machine.context.string(self).word())
    }
}

impl<T: Plain> Plain for Vec<T> {
    fn get(machine: &Machine, word: Word) -> Self {
        machine.items(Items(word)).iter().map(|&item| T::get(machine, item)).collect()
    }

    fn put(self, machine: &mut Machine) -> Outcome {
        let items: Vec<Word> = self.into_iter().map(|item| item.put(machine)).collect::<Outcome<_>>()?;
        machine.list(&items)
    }
}
