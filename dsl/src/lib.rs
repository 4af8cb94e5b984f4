//! The front end of patternc's rule language.

pub mod format;
pub mod schema;
