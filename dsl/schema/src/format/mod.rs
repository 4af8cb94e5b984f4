//! The format language, in which a declaration gives its custom syntax. `docs/formats.md` describes it.
//!
//! A format is turned into steps whose names are already resolved, which the engine's reader and printer follow.

mod grammar;
mod op;
mod term;
#[cfg(test)]
mod tests;

pub use op::parse_op;
pub use term::parse_term;

use crate::Scalar;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FormatError {
    /// A byte offset into the format.
    pub offset: usize,
    pub message: String,
}

#[derive(Debug)]
pub struct OpFormat {
    pub steps: Box<[Step<OpItem>]>,
}

#[derive(Debug)]
pub struct TermFormat {
    pub steps: Box<[Step<TermItem>]>,
}

/// What the formats of ops, types and attributes have in common.
#[derive(Debug)]
pub enum Step<I> {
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
    pub count: Count,
    /// Unless it is zero, no alternative can be printed without one of these attributes.
    pub needs_one_of: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    Once,
    Optional,
    Repeated,
}

#[derive(Debug)]
pub struct Alternative<I> {
    pub steps: Box<[Step<I>]>,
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
    /// The position of a derivation whose target is an attribute.
    Derived(u8),
    Region {
        region: u8,
        is_implicit: bool,
    },
    Successor(u8),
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
    Filled {
        slot: u8,
        value: i64,
        like: u8,
    },
    Cases {
        slot: u8,
        successor: u8,
        flag: u8,
    },
    CaseRegions {
        keyword: &'static str,
        slot: u8,
        region: u8,
    },
    Tagged {
        group: u8,
        sizes: u8,
        tags: u8,
    },
    Next {
        group: u8,
        ty: Option<Scalar>,
    },
    NextType(u8),
    NextIs {
        group: u8,
        name: &'static str,
    },
    Subscripts(u8),
    /// The entry block arguments that follow those named so far. The slot `count` says how many, or else it is all.
    MoreArguments {
        region: u8,
        attributes: u8,
        count: Option<u8>,
    },
    /// One parameter of an operand's declared type.
    TypePart {
        group: u8,
        name: &'static str,
        parameter: &'static str,
    },
    /// A result has the type of an attribute.
    TypeFrom {
        result: u8,
        slot: u8,
    },
    /// The op has a unit attribute that it does not declare.
    Marked(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeStyle {
    Bare,
    /// Printed in parentheses.
    List,
    /// Printed as a function's results are.
    Results,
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
    /// Without the type, which is a tensor like the type in this slot.
    Elements(u8),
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
    /// `a:i32,b:f32`, from a list of strings and a list of types.
    Labelled {
        labels: u8,
        position: u8,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TermSpelling {
    Plain,
    /// Without `!dialect.`, where the dialect is the same.
    Unprefixed,
    Unquoted,
    /// Without its name, which is this one.
    Nameless(&'static str),
}
