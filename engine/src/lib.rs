//! patternc's IR, reader, printer and rewrite drivers.

pub mod fault;
pub mod ir;
pub mod machine;
pub mod registry;
pub mod text;
