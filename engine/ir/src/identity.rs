//! Whether two types or attributes are one value.
//!
//! Most are interned in canonical form, so equal ones have equal ids. Two sorts are kept as they were written: those
//! that nobody declared, and large dense constants. For these, and for whatever holds one, an [`Identity`] is worked
//! out when it is first asked for.

use patternc_schema::ParameterKind;

use crate::{Attr, Body, Context, Op, Term, TermKind, Type, Word};

/// Equal for equal values, and of no other use: which term it names depends on which thread came first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Identity(Term);

impl Identity {
    #[inline]
    pub fn word(self) -> Word {
        self.0.word()
    }
}

impl Context {
    /// Whether two types are the same, however they were written.
    #[inline]
    pub fn same_type(&self, a: Type, b: Type) -> bool {
        a == b || (self.kind(a) == self.kind(b) && self.identity(a) == self.identity(b))
    }

    /// [`Context::same_type`] for attributes.
    #[inline]
    pub fn same_attribute(&self, a: Attr, b: Attr) -> bool {
        self.same_type(Term::from(a).into(), Term::from(b).into())
    }

    #[inline]
    pub fn identity(&self, term: impl Into<Term>) -> Identity {
        let term = term.into();
        if term.is_none() {
            return Identity(term);
        }
        Identity(self.known_identity(term).unwrap_or_else(|| self.new_identity(term)))
    }

    #[inline(never)]
    fn new_identity(&self, term: Term) -> Term {
        let identity = match self.kind(term) {
            TermKind::INTEGER_ATTR | TermKind::AFFINE_MAP | TermKind::INTEGER_SET => term,
            TermKind::FLOAT_ATTR if self.keeps_spelling => {
                self.float_value(term.into()).map_or(term, |float| self.float_of_bits(float.ty, float.bits).into())
            }
            kind => {
                let of_part = |kind, word| match kind {
                    ParameterKind::Type | ParameterKind::Attr => self.identity(Term::from_word(word)).word(),
                    _ => word,
                };
                let alike = self.map_parts(term, of_part).map_or(term, |words| self.intern(kind, &words));
                match kind {
                    TermKind::OPAQUE_TYPE | TermKind::OPAQUE_ATTR | TermKind::DENSE => self.identify(alike),
                    _ => alike,
                }
            }
        };
        self.set_identity(term, identity);
        identity
    }
}

impl Body {
    /// The words of an op's declared attributes, with the identity of each type or attribute among them.
    #[inline]
    pub fn slot_identities<'a>(&'a self, context: &'a Context, op: Op) -> impl Iterator<Item = Word> {
        let slots = self.slots(op);
        let (mut left, terms) = (slots.mask, context.registry.op(self.kind(op)).map_or(0, |info| info.term_slots));
        slots.words.iter().map(move |&word| {
            let slot = left & left.wrapping_neg();
            left ^= slot;
            if terms & slot == 0 { word } else { context.identity(Term::from_word(word)).word() }
        })
    }
}
