//! The declared ops, types and attributes of all libraries, by name.

use std::sync::OnceLock;

use patternc_dsl::schema::{OpDef, TermDef};
use rustc_hash::FxHashMap;

use crate::ir::{OpKind, TermKind};
use crate::library::Linked;
use crate::text::{OpSyntax, TermSyntax};

#[derive(Default)]
pub struct Registry {
    pub(crate) libraries: Vec<Linked>,
    ops: Vec<OpInfo>,
    terms: Vec<Option<TermInfo>>,
    op_names: FxHashMap<&'static [u8], OpKind>,
    term_names: FxHashMap<(bool, &'static [u8]), TermKind>,
}

pub struct OpInfo {
    pub def: &'static OpDef,
    /// The library whose functions the declaration refers to.
    pub library: u32,
    /// Made on first use, so that start-up does not pay for ops that a file does not have.
    pub syntax: OnceLock<Box<OpSyntax>>,
}

pub struct TermInfo {
    pub def: &'static TermDef,
    pub syntax: OnceLock<Box<TermSyntax>>,
}

impl Registry {
    /// Declares an op, or finds it if another library has declared the same one.
    pub fn add_op(&mut self, def: &'static OpDef, library: u32) -> Result<OpKind, String> {
        let kind = *self.op_names.entry(def.name.as_bytes()).or_insert_with(|| {
            self.ops.push(OpInfo { def, library, syntax: OnceLock::new() });
            OpKind(self.ops.len() as u32 - 1)
        });
        agree(def.name, self.ops[kind.0 as usize].def.fingerprint, def.fingerprint).map(|()| kind)
    }

    /// Declares a type or attribute, or finds it if another library has declared the same one.
    pub fn add_term(&mut self, def: &'static TermDef) -> Result<TermKind, String> {
        let builtin = TermKind::BUILTIN_NAMES;
        self.terms.resize_with(self.terms.len().max(builtin.len()), || None);
        let kind = *self.term_names.entry((def.is_type, def.name.as_bytes())).or_insert_with(|| {
            let index = builtin.iter().position(|&name| name == def.name).unwrap_or_else(|| {
                self.terms.push(None);
                self.terms.len() - 1
            });
            TermKind(index as u32)
        });
        let info = self.terms[kind.0 as usize].get_or_insert_with(|| TermInfo { def, syntax: OnceLock::new() });
        agree(def.name, info.def.fingerprint, def.fingerprint).map(|()| kind)
    }

    #[inline]
    pub fn op(&self, kind: OpKind) -> Option<&OpInfo> {
        self.ops.get(kind.0 as usize)
    }

    /// In the order of their kinds.
    pub fn ops(&self) -> &[OpInfo] {
        &self.ops
    }

    #[inline]
    pub fn op_named(&self, name: &[u8]) -> Option<OpKind> {
        self.op_names.get(name).copied()
    }

    #[inline]
    pub fn term(&self, kind: TermKind) -> Option<&TermInfo> {
        self.terms.get(kind.0 as usize)?.as_ref()
    }

    /// The declared type or attribute that is written `!name` or `#name`.
    pub fn term_named(&self, is_type: bool, name: &[u8]) -> Option<TermKind> {
        let names: &FxHashMap<(bool, &[u8]), TermKind> = &self.term_names;
        names.get(&(is_type, name)).copied().filter(|kind| kind.0 as usize >= TermKind::BUILTIN_NAMES.len())
    }
}

fn agree(name: &str, first: u64, second: u64) -> Result<(), String> {
    if first == second {
        return Ok(());
    }
    Err(format!("`{name}` is declared twice, in different ways; include the file that declares it instead"))
}
