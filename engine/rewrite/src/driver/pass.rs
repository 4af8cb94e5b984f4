//! One pass, as a stage holds it.

use patternc_ir::registry::LibraryId;
use patternc_schema::PassDef;

#[derive(Clone, Copy)]
pub struct StagePass {
    pub library: LibraryId,
    pub index: u32,
    pub def: &'static PassDef,
    /// From the innermost pipeline around it that says so.
    pub(super) within: &'static [&'static str],
}

impl StagePass {
    pub fn name(&self) -> String {
        if self.def.flag.is_empty() { "--rules".to_owned() } else { format!("--{}", self.def.flag) }
    }
}
