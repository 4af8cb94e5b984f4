//! The format language, in which a declaration gives its custom syntax. `docs/formats.md` describes it.
//!
//! A format is turned into steps whose names are already resolved, which the engine's reader and printer follow.

mod coverage;
mod flaws;
mod grammar;
mod op;
mod term;
#[cfg(test)]
mod tests;

pub use flaws::{op_flaws, term_flaws};
pub use op::parse_op;
pub use term::parse_term;

use crate::Scalar;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FormatError {
    /// A byte offset into the format.
    pub offset: usize,
    pub message: String,
}

#[derive(Debug, Default)]
pub struct OpFormat {
    pub steps: Box<[FormatStep<OpItem>]>,
    /// The entries of its `dict`s: a key, and the slot that it stands for.
    pub keys: Box<[(&'static str, u8)]>,
    /// The slots that are written an item at a time.
    pub itemized: u64,
    /// The variables that have no text, so that the reader computes them too.
    pub unwritten: u64,
    /// The operand groups for which `next` and `take` leave the types to a later step.
    pub typed_later: u64,
}

#[derive(Debug)]
pub struct TermFormat {
    pub steps: Box<[FormatStep<TermItem>]>,
}

/// What the formats of ops, types and attributes have in common.
#[derive(Debug)]
pub enum FormatStep<I> {
    Literal(&'static str, LiteralKind),
    /// No space goes before what follows.
    Glue,
    /// A space goes before what follows.
    Space,
    /// A new line, indented by this much more than the op.
    Line(usize),
    Choice(Choice<I>),
    /// Text that gets this far is refused.
    Error {
        message: &'static str,
        help: Option<&'static str>,
    },
    /// An anchor must not be empty.
    Item {
        item: I,
        is_anchor: bool,
    },
}

/// Decides how a literal is matched and spaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LiteralKind {
    Word,
    Opener,
    /// A closing bracket or a comma.
    Closer,
    Punctuation,
}

#[derive(Debug)]
pub struct Choice<I> {
    pub alternatives: Box<[Alternative<I>]>,
    pub count: Repetition,
    /// Unless it is zero, no alternative can be printed without one of these attributes.
    pub needs_one_of: u64,
    /// It must have some text.
    pub is_anchor: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repetition {
    Once,
    Optional,
    Repeated,
    /// Each alternative at most once, in any order.
    AnyOrder {
        has_commas: bool,
    },
}

#[derive(Debug)]
pub struct Alternative<I> {
    pub steps: Box<[FormatStep<I>]>,
    /// It has no text, so a reader takes it only when nothing else fits.
    pub is_silent: bool,
    /// The attributes without which it cannot be printed.
    pub needs: u64,
}

/// Operands or results: one group of them, or all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Values {
    Operand(u8),
    Result(u8),
    Operands,
    Results,
}

/// A part of an op's format. Numbers are positions in the declaration; a `slot` is that of an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpItem {
    Operands(Values),
    Types(Values, TypeStyle),
    TypeIs(Values, Scalar),
    FunctionalType {
        inputs: Values,
        results: Values,
        attributes: Option<SignatureAttributes>,
        /// The group in which an operand that `next` has left without a type has this whole one.
        callee: Option<u8>,
    },
    Attribute {
        slot: u8,
        spelling: Spelling,
    },
    AttributeIs {
        slot: u8,
        value: Constant,
    },
    /// `later` has the attributes that steps after this one print.
    Dictionary {
        has_keyword: bool,
        later: u64,
    },
    /// `<{...}>`
    Properties {
        later: u64,
    },
    /// A dictionary with the entries `start..end` of [`OpFormat::keys`].
    Keyed {
        start: u16,
        end: u16,
    },
    /// A position in the op's `equations`.
    Equation(u8),
    /// The position of a derivation whose target is an attribute.
    Derived(u8),
    Region {
        region: u8,
        terminator: Terminator,
        /// It is the next of a variadic group, and not all of them.
        is_next: bool,
    },
    Successor(u8),
    NextSuccessor(u8),
    /// The entry block's argument at this position.
    Argument {
        region: u8,
        position: u16,
        ty: Option<Scalar>,
    },
    /// The entry block's arguments, without the last ones if those are bound to the operand group `bound`.
    Arguments {
        region: u8,
        bound: Option<u8>,
    },
    Bindings {
        region: u8,
        group: u8,
    },
    Signature {
        slot: u8,
        attributes: SignatureAttributes,
        region: u8,
        declared: Option<DeclaredFunction>,
    },
    Mixed {
        group: u8,
        slot: u8,
        marker: i64,
    },
    /// The results of the affine map in `slot`, with the group's next operands for its dimensions and symbols.
    Affine {
        slot: u8,
        group: u8,
        /// The keyword that gathers several results, and the slot with the size of each gathering.
        gathered: Option<(&'static str, u8)>,
    },
    Cases {
        slot: u8,
        successor: u8,
        flag: u8,
    },
    Next {
        group: u8,
        ty: Option<Scalar>,
    },
    /// So many operands. The slot `count` is a number, or a list with a number for each time.
    Take {
        group: u8,
        count: u8,
        ty: Option<Scalar>,
    },
    NextItem {
        slot: u8,
        spelling: Spelling,
    },
    NextItemIs {
        slot: u8,
        value: Constant,
    },
    NextType(u8),
    NextTypes(u8),
    NextIs {
        group: u8,
        name: &'static str,
    },
    Subscripts(u8),
    /// The entry block arguments that follow those named so far. The slot `count` says how many, or else it is all.
    MoreArguments {
        region: u8,
        attributes: Option<u8>,
        count: Option<u8>,
    },
    /// One parameter of an operand's declared type.
    TypePart {
        group: u8,
        name: &'static str,
        parameter: &'static str,
    },
    /// The op has a unit attribute that it does not declare.
    Marked(&'static str),
    /// No text. None of the group's operands is one of several results, which would be written `%0#1`.
    Unnumbered(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeStyle {
    Bare,
    /// Printed in parentheses.
    List,
    /// Printed as a function's results are.
    Results,
    /// Without this name, which is that of a declared type.
    Stripped(&'static str),
}

/// What becomes of a region's declared terminator where it is bare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Terminator {
    Written,
    /// It is printed, but may be left out.
    Optional,
    Implicit,
    /// It passes on the results of the region's one other op, and the region is printed on one line without it.
    Forwarding,
}

/// The slots that hold a dictionary for each argument and for each result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SignatureAttributes {
    pub arguments: u8,
    pub results: u8,
}

/// A dialect's own function type, whose parameters are a result, the inputs and whether it is variadic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DeclaredFunction {
    pub name: &'static str,
    /// The type that stands for no result.
    pub void: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    Plain,
    Quoted,
    Unquoted,
    Joined(&'static str),
    /// Without the type, which is this one.
    Untyped(&'static str),
    /// Without the type, which is in this slot.
    TypedBy(u8),
    /// As in the generic form.
    Qualified,
    /// Without this name, which is that of a declared attribute.
    Stripped(&'static str),
    /// `<case>` for an enum, and `[1, 2]` for numbers.
    Bracketed,
    Template(&'static str),
    /// An array's elements, without its brackets, and without their type if one is given.
    Items(Option<&'static str>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constant {
    Number(i64),
    EmptyList,
    String(&'static str),
    /// A type or an attribute, as it is printed.
    Text(&'static str),
}

/// A part of a type's or attribute's format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TermItem {
    Parameter {
        position: u8,
        spelling: TermSpelling,
    },
    ParameterIs {
        position: u8,
        value: Constant,
    },
    /// `4x?x`
    Dimensions {
        position: u8,
    },
    /// The next item of a list.
    Next {
        position: u8,
        spelling: TermSpelling,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TermSpelling {
    Plain,
    /// Without `!dialect.`, where the dialect is the same.
    Unprefixed,
    Unquoted,
    /// A string that stands for one type or attribute throughout a file.
    Identity,
    /// Without its name, which is this one.
    Nameless(&'static str),
    /// Likewise, but the reader also takes the name.
    Stripped(&'static str),
    /// A `bool` is `true` or `false`, where it otherwise has no text.
    Qualified,
}

/// The names of the directives that the engine provides, for ops and for types.
pub fn directives() -> impl Iterator<Item = &'static str> {
    op::USAGE.iter().chain(term::USAGE).filter_map(|usage| usage.split('(').next())
}
