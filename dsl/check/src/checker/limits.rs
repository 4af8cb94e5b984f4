//! Bounds the checker's own work. Constants and default arguments are checked where they are used, so a short file can
//! lead it arbitrarily deep, or round in circles.

use std::cell::Cell;

use super::{Checker, Typed};
use crate::types::Ty;
use patternc_schema::diagnostic::Code;
use patternc_schema::program::Expr;
use patternc_schema::source::Span;
use patternc_schema::{PassDef, PassKind};

/// For expressions as they are checked, and for the code that they become, over which both back ends recurse.
const MAX_DEPTH: usize = 4000;
const MAX_EXPRESSIONS: usize = 10_000_000;
const MAX_TYPE_PARTS: usize = 1000;
const MAX_PIPELINE_PASSES: usize = 1000;

#[derive(Default)]
pub(super) struct CheckBudget {
    depth: usize,
    expressions: usize,
    is_given_up: bool,
}

impl Checker<'_> {
    /// Checks one expression, unless a limit has been passed.
    pub(super) fn limited(&mut self, span: Span, check: impl FnOnce(&mut Self) -> Typed) -> Typed {
        self.work.expressions += 1;
        if self.work.depth == MAX_DEPTH {
            let cause = "a default argument that calls its own function, or a long chain of constants";
            self.give_up(span, format!("this is defined more than {MAX_DEPTH} levels deep, as by {cause}"));
        } else if self.work.expressions > MAX_EXPRESSIONS {
            self.give_up(span, format!("the rules come to more than {MAX_EXPRESSIONS} expressions"));
        }
        if self.work.is_given_up {
            return Typed::error(span);
        }
        self.work.depth += 1;
        let value = check(self);
        self.work.depth -= 1;
        let parts = Cell::new(0);
        if value.ty.has(&|_: &Ty| parts.replace(parts.get() + 1) == MAX_TYPE_PARTS) {
            self.give_up(span, format!("the type of this has more than {MAX_TYPE_PARTS} parts"));
            return Typed::error(span);
        }
        value
    }

    /// A function's code, if the back ends can take it. A pattern is one level deep for each of its tests.
    pub(super) fn limited_code(&mut self, code: Expr, span: Span) -> Expr {
        fn is_within(code: &Expr, depth: usize) -> bool {
            let mut holds = depth > 0;
            code.for_each_inner(|inner| holds = holds && is_within(inner, depth - 1));
            holds
        }
        if is_within(&code, MAX_DEPTH) {
            return code;
        }
        self.give_up(span, format!("this has more than {MAX_DEPTH} tests or operations inside one another"));
        Expr::NOTHING
    }

    /// A pipeline's passes, if there are not too many once the pipelines among them are written out.
    pub(super) fn limited_passes(&mut self, members: &'static [u32], all: &[PassDef], span: Span) -> &'static [u32] {
        let (mut pending, mut count) = (members.to_vec(), 0);
        while let Some(pass) = pending.pop() {
            count += 1;
            if count > MAX_PIPELINE_PASSES {
                self.give_up(span, format!("this runs more than {MAX_PIPELINE_PASSES} passes"));
                return &[];
            }
            if let PassKind::Pipeline(inner) = all[pass as usize].kind {
                pending.extend(inner);
            }
        }
        members
    }

    fn give_up(&mut self, span: Span, message: String) {
        if !std::mem::replace(&mut self.work.is_given_up, true) {
            self.error(Code::Limit, span, message);
        }
    }
}
