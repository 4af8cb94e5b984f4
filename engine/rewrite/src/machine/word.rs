//! Between the words that rules compute with and the Rust types of natives.

use patternc_ir::{Attr, Block, List, Op, OpKind, Region, Str, Term, TermKind, Type, Value, Word};

pub trait FromWord {
    fn from_word(word: Word) -> Self;
}

pub trait IntoWord {
    fn into_word(self) -> Word;
}

macro_rules! convert {
    ($($ty:ty: $from:expr, $into:expr;)*) => {$(
        impl FromWord for $ty {
            #[inline]
            fn from_word(word: Word) -> Self {
                $from(word)
            }
        }

        impl IntoWord for $ty {
            #[inline]
            fn into_word(self) -> Word {
                $into(self)
            }
        }
    )*};
}

macro_rules! convert_ids {
    ($($id:ident)*) => { convert! { $($id: $id::from_word, $id::word;)* } };
}

convert_ids!(Term Type Attr Str List Op Value Block Region);

convert! {
    Word: std::convert::identity, std::convert::identity;
    i64: Word::cast_signed, i64::cast_unsigned;
    usize: |word| word as usize, |number| number as Word;
    bool: |word| word != 0, Word::from;
    (): |_| (), |()| 0;
    OpKind: |word| OpKind(word as u32), |kind: OpKind| kind.0.into();
    TermKind: |word| TermKind(word as u32), |kind: TermKind| kind.0.into();
    super::Items: super::Items, |items: super::Items| items.0;
    crate::rewriter::Point: crate::rewriter::Point::from_bits, crate::rewriter::Point::bits;
}
