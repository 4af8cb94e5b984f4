//! MLIR text: the reader and the printer.
//!
//! `reader` and `printer` know the generic form and the builtin types and attributes. They hand declared syntax to
//! `custom`, which builds it from their public methods.
//!
//! This crate has no stable interface: depend on `patternc` instead.

mod custom;
mod elements;
pub mod lexer;
pub mod line_key;
mod numbers;
mod printer;
mod reader;
mod slots;
mod spell;
mod unused_aliases;

pub use elements::bit_width;
pub use elements::{dense_elements, dense_of, shape_and_element};
pub use elements::{dense_integers, dense_splat};
pub use printer::print_lone_op;
pub use printer::{PrintOptions, Source, print, print_op_line, print_value_name};
pub use reader::{LoneOp, OLD, Reader, Skeleton, after_byte_order_mark, braces_end, recognize};
pub use reader::{MAX_NESTING, read};
pub use slots::{decode_attribute, encode_attribute};
pub use spell::spell;
pub use unused_aliases::drop_unused_aliases;

use std::sync::Arc;

use patternc_ir::fault::Fault;
use patternc_ir::{Context, Dialects};

type Result<T> = std::result::Result<T, Box<Fault>>;

/// An empty context, whose types and attributes print as MLIR text.
pub fn new_context(dialects: Arc<dyn Dialects>) -> Context {
    Context::new(dialects, spell)
}
