//! Finds how an op implements an interface, among all the libraries of the run.

use patternc_ir::cache::Switch;
use patternc_ir::registry::LibraryId;
use patternc_ir::{Op, Str};
use patternc_schema::FunctionId;

use super::Machine;
use crate::caches::Implementation;

impl Machine<'_> {
    /// A user's takes the place of a built-in one, and a later one that of an earlier.
    #[inline]
    pub(crate) fn implementation(&mut self, op: Op, interface: Str) -> Option<Implementation> {
        let (kind, context, libraries) = (self.ir.body.kind(op), self.context, self.libraries);
        if !Switch::Methods.is_on() {
            self.caches.implementations.clear();
        }
        *self.caches.implementations.entry((interface, kind)).or_insert_with(|| {
            let all = libraries.iter().flat_map(|linked| linked.implementations(kind, context.text(interface)));
            all.max_by_key(|found| found.1.own)
        })
    }

    /// The library and the function of an op's own version of a method.
    pub(crate) fn method(&mut self, op: Op, interface: Str, position: usize) -> Option<(LibraryId, FunctionId)> {
        let (library, def) = self.implementation(op, interface)?;
        Some((library, (*def.methods.get(position)?)?))
    }
}
