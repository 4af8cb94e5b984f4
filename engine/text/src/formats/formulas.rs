//! Running the functions behind an op's defaults, and behind the variables and equations of its format.

use patternc_ir::cache::Switch;
use patternc_schema::{Formula, FunctionId, Part};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use patternc_ir::{Body, Context, Formulas, OpKind, Region, Word};

/// A part as an op stores it, or `None` if it is absent. The error says why there is no telling.
pub type Computed = Result<Option<Word>, String>;

pub type Inputs = SmallVec<[Option<Word>; 4]>;

/// With this many results or ops remembered, most of them are of no more use.
const MAX_KEPT: usize = 1 << 14;

/// A file asks for the same few results again and again, so they are remembered. Regions stay in the machine's arena.
pub struct Results<'a> {
    context: &'a Context,
    machine: Option<Box<dyn Formulas + 'a>>,
    known: FxHashMap<(OpKind, FunctionId, Option<Part>, Inputs), Option<Word>>,
}

impl<'a> Results<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self { context, machine: None, known: FxHashMap::default() }
    }

    pub fn machine(&mut self) -> &mut (dyn Formulas + 'a) {
        &mut **self.machine.get_or_insert_with(|| self.context.formulas())
    }

    /// A region among the inputs is one of `body`. A region that it gives is in [`Results::arena`], until the next call.
    pub fn compute(
        &mut self,
        kind: OpKind,
        formula: &Formula,
        target: Option<Part>,
        inputs: Inputs,
        body: &Body,
    ) -> Computed {
        let mut key = (kind, formula.function, target, inputs);
        let reads_region = formula.inputs.iter().any(|part| matches!(part, Part::Region(_)));
        if let Some(&known) = self.known.get(&key).filter(|_| !reads_region) {
            return Ok(known);
        }
        if self.known.len().max(self.arena().op_count()) > MAX_KEPT {
            *self = Self::new(self.context);
        }
        for (part, input) in formula.inputs.iter().zip(&mut key.3) {
            if let (Part::Region(_), Some(region)) = (part, input) {
                *region = self.arena().copy_region(body, Region::from_word(*region), None).word();
            }
        }
        let result = self.machine().compute(kind, formula, target, &key.3)?;
        if !reads_region && Switch::Formulas.is_on() {
            self.known.insert(key, result);
        }
        Ok(result)
    }

    pub fn arena(&mut self) -> &mut Body {
        self.machine().arena()
    }
}
