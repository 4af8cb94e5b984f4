//! The reader and the printer, with no dialect but what the tests declare.

mod faults;
mod round_trips;
mod support;
mod values;
