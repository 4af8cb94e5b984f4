//! The operations of the rule language. Compiled rules call these functions, and the interpreter binds the same ones.
//!
//! `library/prelude.pdl` documents those that a rule can name; the checker emits the others for operators and fields.
//! The checker has made sure of each argument's type, but any of them may be `?`.

mod changes;
mod copies;
mod dense;
mod edits;
mod floats;
mod lists;
mod maps;
mod methods;
mod numbers;
mod ops;
mod places;
mod reports;
mod strings;
mod symbols;
mod terms;

pub use changes::*;
pub use copies::*;
pub use dense::*;
pub use edits::*;
pub use floats::*;
pub use lists::*;
pub use maps::*;
pub use methods::*;
pub use numbers::*;
pub use ops::*;
pub use places::*;
pub use reports::*;
pub use strings::*;
pub use symbols::*;
pub use terms::*;
