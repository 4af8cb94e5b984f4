//! Bounds the time, memory and stack that one rule may take on one op. Work is counted in steps, never by the clock.

use patternc_ir::{Str, Term};
use patternc_schema::ParameterKind;
use patternc_schema::STACK_SIZE;

use super::{Evaluator, Outcome, Stop};

/// A step is a turn of a loop, or as much time, or about 16 bytes of memory.
const MAX_STEPS: usize = 50_000_000;
/// A rule for a function or a module may go through all of it, so it has this many more for each op there.
const STEPS_AN_OP: usize = 2_000;
const MAX_CALL_DEPTH: u32 = 10_000;
/// The rest holds the regions around the op, and the calls that are too small to be counted.
const MAX_STACK: usize = STACK_SIZE / 2;

pub const BYTES_A_STEP: usize = 16;
/// What an entry of the interner costs, beside its contents.
pub const INTERNED_BYTES: usize = 128;

/// Twice what can be read, since a rule may wrap that.
const MAX_TERM_DEPTH: u32 = 2 * patternc_text::MAX_NESTING;
/// Parts are shared, so a term that is small in memory can be huge as text.
const MAX_TERM_PARTS: u32 = 1 << 24;
const BYTES_A_PART: usize = 256;

#[derive(Default)]
pub(super) struct Work {
    pub steps: usize,
    /// How many ops the rule's own holds. Zero until that is needed.
    pub size: usize,
    pub depth: u32,
    /// An address on the stack, at the outermost counted call.
    stack_start: usize,
    /// The depth and the parts of each term, by id. Zero until they are known.
    sizes: Vec<(u32, u32)>,
}

/// What a rule works on. The limits grow with it.
pub trait Subject {
    /// In ops. This is only asked of a rule that has come to a limit.
    fn size(&self) -> usize;
}

impl Evaluator<'_> {
    /// Begins a call whose depth is counted.
    #[inline]
    pub fn enter_call(&mut self, name: &str) -> Outcome<()> {
        let marker = 0u8;
        let here = (&raw const marker).addr();
        if self.work.depth == 0 {
            self.work.stack_start = here;
        } else if self.work.depth == MAX_CALL_DEPTH || here.abs_diff(self.work.stack_start) > MAX_STACK {
            return Err(self.too_deep(name));
        }
        self.work.depth += 1;
        Ok(())
    }

    #[inline]
    pub fn leave_call(&mut self) {
        self.work.depth -= 1;
    }

    #[inline]
    pub fn spend(&mut self, steps: usize, subject: &impl Subject) -> Outcome<()> {
        self.work.steps += steps;
        if self.work.steps > MAX_STEPS { self.check_long_run(subject) } else { Ok(()) }
    }

    /// Refuses a new type or attribute that could not be printed.
    #[inline]
    pub fn limit_size(&mut self, term: Term) -> Outcome<Term> {
        match self.size_of(term) {
            (..=MAX_TERM_DEPTH, ..=MAX_TERM_PARTS) => Ok(term),
            _ => Err(self.runaway(format!(
                "it made a type or attribute more than {MAX_TERM_DEPTH} deep, or of more than {MAX_TERM_PARTS} parts"
            ))),
        }
    }

    fn size_of(&mut self, term: Term) -> (u32, u32) {
        if let Some(&size @ (1.., _)) = self.work.sizes.get(term.index()) {
            return size;
        }
        let context = self.context;
        let (mut depth, mut parts) = (0, 1u32);
        let is_alias = context.known_text(term).is_some_and(|text| context.aliases.get(text).is_some());
        for (kind, item) in context.parts(term).take(if is_alias { 0 } else { usize::MAX }) {
            let size = match kind {
                ParameterKind::Int | ParameterKind::Bool => (0, 1),
                ParameterKind::String => (0, 1 + (context.text(Str::from_word(item)).len() / BYTES_A_PART) as u32),
                ParameterKind::Type | ParameterKind::Attr => self.size_of(Term::from_word(item)),
            };
            (depth, parts) = (depth.max(size.0), parts.saturating_add(size.1));
        }
        let sizes = &mut self.work.sizes;
        sizes.resize(sizes.len().max(term.index() + 1), (0, 0));
        sizes[term.index()] = (depth + 1, parts);
        (depth + 1, parts)
    }

    #[cold]
    fn check_long_run(&mut self, subject: &impl Subject) -> Outcome<()> {
        let limit = MAX_STEPS + STEPS_AN_OP * self.rough_size(subject);
        if self.work.steps > limit { Err(self.runaway(format!("it took more than {limit} steps"))) } else { Ok(()) }
    }

    /// A few ops make no difference, so that most rules have a round limit.
    pub(super) fn rough_size(&mut self, subject: &impl Subject) -> usize {
        if self.work.size == 0 {
            self.work.size = subject.size().max(1);
        }
        self.work.size / 1000 * 1000
    }

    #[cold]
    fn too_deep(&mut self, name: &str) -> Stop {
        self.runaway(match self.work.depth {
            MAX_CALL_DEPTH => format!("calls of `{name}` are nested more than {MAX_CALL_DEPTH} deep"),
            _ => format!("calls of `{name}` are nested too deep for their size"),
        })
    }
}
