//! The locations that are printed as debug information.
//!
//! An op's is the place where it was written, until a rule gives it another. Then its [`Loc`] counts down from the
//! highest number, into a table of the body that keeps the place as well, so that messages still point to the source.

use crate::{Attr, Body, Context, Loc, Op, Term, TermKind, Value, Word};

/// Further callers are left out, so that a long chain of inlined calls does not take quadratic room.
const MAX_FRAMES: Word = 64;

/// One frame of a location.
pub enum Frame {
    /// What was written there, or else the place itself.
    Written(Loc),
    Given(Attr),
}

impl Body {
    /// The location to give an op that is made from this one, in this body.
    #[inline]
    pub fn debug_loc(&self, op: Op) -> Loc {
        self.ops[op.index()].loc
    }

    pub fn has_made_locations(&self) -> bool {
        !self.made_locs.is_empty()
    }

    pub fn argument_debug_loc(&self, argument: Value) -> Option<Loc> {
        self.argument_entry(argument).map(|index| self.argument_locs[index].1)
    }

    #[inline]
    pub(crate) fn source_of(&self, loc: Loc) -> Loc {
        self.made(loc).map_or(loc, |made| made.0)
    }

    /// Changes the location of an op, and of those arguments of its blocks that have their own.
    pub fn relocate(&mut self, op: Op, mut change: impl FnMut(&mut Self, Loc) -> Loc) {
        self.ops[op.index()].loc = change(self, self.debug_loc(op));
        for i in 0..self.regions(op).len() {
            self.relocate_arguments(self.regions(op)[i], &mut change);
        }
    }

    pub fn relocate_arguments(&mut self, region: crate::Region, mut change: impl FnMut(&mut Self, Loc) -> Loc) {
        let arguments = self.blocks(region).flat_map(|block| self.arguments(block));
        for index in arguments.filter_map(|&argument| self.argument_entry(argument)).collect::<Vec<_>>() {
            self.argument_locs[index].1 = change(self, self.argument_locs[index].1);
        }
    }

    /// Gives an argument that a rule made the location of the one whose place it takes.
    pub fn hand_on_loc(&mut self, old: Value, new: Value) {
        let Some(loc) = self.defining_op(new).is_none().then(|| self.argument_debug_loc(old)).flatten() else { return };
        if self.argument_locs.last().is_some_and(|last| last.0.0 < new.0) {
            self.argument_locs.push((new, loc));
        } else if let Err(place) = self.argument_locs.binary_search_by_key(&new.0, |entry| entry.0.0) {
            self.argument_locs.insert(place, (new, loc));
        }
    }

    /// A location that is printed as `location`.
    pub fn given_loc(&mut self, old: Loc, location: Attr) -> Loc {
        self.make_loc(self.source_of(old), location.into())
    }

    /// The location of something that was at `callee`, and has been inlined at `caller`.
    pub fn call_site_loc(&mut self, context: &Context, callee: Loc, caller: Loc) -> Loc {
        let [inner, outer] = [callee, caller].map(|loc| match self.made(loc) {
            Some(made) => made.1,
            None => context.list(&[loc.0.into()]).into(),
        });
        let frames = |term| context.parameters(term, TermKind::LIST).map_or(1, |[_, _, frames]| frames);
        match frames(inner) + frames(outer) {
            frames @ ..=MAX_FRAMES => {
                self.make_loc(self.source_of(callee), context.list(&[inner.word(), outer.word(), frames]).into())
            }
            _ => callee,
        }
    }

    /// The frames of a location, from the innermost callee to the outermost caller.
    pub fn frames(&self, context: &Context, loc: Loc, mut visit: impl FnMut(Frame)) {
        let Some(&(_, made)) = self.made(loc) else { return visit(Frame::Written(loc)) };
        let mut stack = vec![made];
        while let Some(term) = stack.pop() {
            match (context.kind(term), context.words(term)) {
                (TermKind::LIST, &[offset]) => visit(Frame::Written(Loc(offset as u32))),
                (TermKind::LIST, &[inner, outer, _]) => stack.extend([outer, inner].map(Term::from_word)),
                _ => visit(Frame::Given(term.into())),
            }
        }
    }

    /// What another body's location is in this one.
    pub(crate) fn copy_loc(&mut self, from: &Self, loc: Loc) -> Loc {
        from.made(loc).map_or(loc, |&(source, term)| self.make_loc(source, term))
    }

    #[inline]
    fn made(&self, loc: Loc) -> Option<&(Loc, Term)> {
        self.made_locs.get(!loc.0 as usize)
    }

    fn make_loc(&mut self, source: Loc, term: Term) -> Loc {
        if self.made_locs.last() != Some(&(source, term)) {
            self.made_locs.push((source, term));
        }
        Loc(!(self.made_locs.len() as u32 - 1))
    }

    fn argument_entry(&self, argument: Value) -> Option<usize> {
        self.argument_locs.binary_search_by_key(&argument.0, |entry| entry.0.0).ok()
    }
}
