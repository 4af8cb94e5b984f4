//! The kinds of types and attributes. `library/builtin-types.pdl` names the parameters of the builtin ones.

/// Which type or attribute a term is: a builtin one, or one declared in a rule file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TermKind(pub u32);

macro_rules! builtin_kinds {
    ($($constant:ident $name:literal $words:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum KindPosition { $($constant),* }

        impl TermKind {
            $(pub const $constant: Self = Self(KindPosition::$constant as u32);)*
            pub const BUILTIN_NAMES: &[&str] = &[$($name),*];
            pub(crate) const BUILTIN_WORDS: &[&str] = &[$($words),*];
        }
    };
}

// After each name come its words: `n` for a number, `s` for a string, `t` for a type and `a` for an attribute, with a
// capital for a list. `e` is for the elements of a dense constant, which are a string or a list of numbers.
builtin_kinds! {
    UNSET "?" ""
    STRING "string" ""
    LIST "list" ""

    INTEGER "builtin.integer" "ns"
    INDEX "builtin.index" ""
    FLOAT "builtin.float" "sn"
    NONE "builtin.none" ""
    COMPLEX "builtin.complex" "t"
    TUPLE "builtin.tuple" "T"
    FUNCTION "builtin.function" "TT"
    VECTOR "builtin.vector" "NtN"
    TENSOR "builtin.tensor" "Nta"
    UNRANKED_TENSOR "builtin.unranked_tensor" "t"
    MEMREF "builtin.memref" "Ntaa"
    UNRANKED_MEMREF "builtin.unranked_memref" "ta"
    OPAQUE_TYPE "builtin.opaque_type" "ss"

    UNIT_ATTR "builtin.unit" ""
    INTEGER_ATTR "builtin.integer_attr" "nts"
    FLOAT_ATTR "builtin.float_attr" "ntns"
    STRING_ATTR "builtin.string" "st"
    TYPE_ATTR "builtin.type" "t"
    ARRAY_ATTR "builtin.array" "A"
    DICTIONARY "builtin.dictionary" "SA"
    SYMBOL_REF "builtin.symbol_ref" "S"
    DENSE_ARRAY "builtin.dense_array" "tNS"
    DENSE "builtin.dense" "et"
    SPARSE "builtin.sparse" "ata"
    DENSE_RESOURCE "builtin.dense_resource" "st"
    STRIDED "builtin.strided" "Nn"
    AFFINE_MAP "builtin.affine_map" "nnA"
    AFFINE_DIM "builtin.affine_dim" "n"
    AFFINE_SYMBOL "builtin.affine_symbol" "n"
    AFFINE_CONSTANT "builtin.affine_constant" "n"
    AFFINE_BINARY "builtin.affine_binary" "saa"
    INTEGER_SET "builtin.integer_set" "nnnAN"
    LOCATION "builtin.location" "nsaAnnn"
    DISTINCT "builtin.distinct" "na"
    OPAQUE_ATTR "builtin.opaque_attr" "sst"
}

impl TermKind {
    #[inline]
    pub fn is_builtin_attribute(self) -> bool {
        (Self::UNIT_ATTR.0..=Self::OPAQUE_ATTR.0).contains(&self.0)
    }

    /// Whether rules see its text as its first parameter. Its first word holds something else.
    #[inline]
    pub fn has_literal(self) -> bool {
        matches!(self, Self::FLOAT_ATTR | Self::DENSE | Self::SPARSE | Self::INTEGER_SET | Self::LOCATION)
    }
}
