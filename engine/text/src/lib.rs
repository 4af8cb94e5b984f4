//! MLIR text: the reader and the printer.
//!
//! `reader` and `printer` know the generic form and the builtin types and attributes. Each hands declared syntax to
//! its `custom`, which follows the formats.
//!
//! This crate has no stable interface: depend on `patternc` instead.

mod dense;
mod elements;
mod floats;
mod formats;
pub mod lexer;
pub mod line_key;
mod literals;
mod numbers;
mod opaque;
mod printer;
mod reader;
mod slots;
mod spell;
mod unused_aliases;

pub use dense::{Dense, MAX_LISTED, dense_elements, dense_integers, dense_of, dense_splat};
pub use elements::{bit_width, shape_and_element};
pub use formats::terms::OLD;
pub use literals::{fits, literal, make_term, retyped};
pub use printer::{PrintOptions, Source, print, print_op_line, print_value_name};
pub use printer::{PrintedUnits, UnitPlace, UnitPrinter, print_lone_op, print_with, unit_places};
pub use reader::{LocatedBody, LoneOp, Reader, Unread, after_byte_order_mark, braces_end, recognize};
pub use reader::{MAX_NESTING, SkimmedModule, read};
pub use slots::{decode_attribute, encode_attribute};
pub use spell::spell;
pub use unused_aliases::{PrintedTerms, drop_unused_aliases, keep_used_aliases};

use std::sync::Arc;

use patternc_ir::fault::Fault;
use patternc_ir::{Context, Dialects, Syntax, Term, TermKind};

type Result<T> = std::result::Result<T, Box<Fault>>;

/// An empty context, whose types and attributes print as MLIR text.
pub fn new_context(dialects: Arc<dyn Dialects>) -> Context {
    Context::new(dialects, Syntax { spell, identify, read: |context, text| reader::read_attribute(context, text).ok() })
}

fn identify(context: &Context, term: Term) -> Term {
    match context.kind(term) {
        TermKind::DENSE => Dense::of(context, term.into()).map_or(term, |dense| dense.identify(term.into())),
        _ => opaque::identify(context, term),
    }
}
