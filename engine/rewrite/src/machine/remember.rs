//! Calls of pure functions, whose results are remembered.

use patternc_ir::Word;
use patternc_ir::cache::Switch;
use patternc_schema::FunctionId;

use super::{Items, Machine, Outcome};

impl Machine<'_> {
    /// Runs the body of a pure function, unless it has been run on these arguments before.
    #[inline]
    pub fn remembered(
        &mut self,
        function: FunctionId,
        arguments: [Word; 3],
        is_list: bool,
        body: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome {
        let key = (u64::from(self.linked().index.0) << 32 | u64::from(function), arguments);
        if let Some(&result) = self.caches.calls.get(&key) {
            return Ok(result);
        }
        let result = body(self)?;
        let result = if is_list { self.freeze(Items(result)) } else { result };
        if Switch::Calls.is_on() {
            self.caches.calls.insert(key, result);
        }
        Ok(result)
    }

    /// [`Machine::remembered`] for a function without arguments.
    #[inline]
    pub fn constant(
        &mut self,
        function: FunctionId,
        is_list: bool,
        body: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome {
        let (library, function) = (self.linked().index.index(), function as usize);
        if let Some(&Some(result)) = self.caches.constants[library].get(function) {
            return Ok(result);
        }
        let result = body(self)?;
        let result = if is_list { self.freeze(Items(result)) } else { result };
        let known = &mut self.caches.constants[library];
        known.resize(known.len().max(function + 1), None);
        known[function] = Switch::Constants.is_on().then_some(result);
        Ok(result)
    }

    /// For a caller that has changed the module around the op at hand, which pure functions and type rules may read.
    pub fn forget_module(&mut self) {
        self.caches.forget_module();
    }
}
