//! The operations of the rule language. Compiled rules call these functions, and the interpreter binds the same ones.
//!
//! `library/prelude.pdl` documents those that a rule can name; the checker emits the others for operators and fields.
//! The checker has made sure of each argument's type, but any of them may be `?`.

mod edits;
mod floats;
mod lists;
mod numbers;
mod ops;
mod strings;
mod terms;

pub use edits::*;
pub use floats::*;
pub use lists::*;
pub use numbers::*;
pub use ops::*;
pub use strings::*;
pub use terms::*;
