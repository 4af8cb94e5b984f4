//! A module as it was read. Names and numbers borrow from the text.

use super::Result;
use super::types::Type;

pub struct Op<'a> {
    pub name: &'a str,
    /// The line that the op starts on, for messages.
    pub source: &'a str,
    /// No LLVM op has more than one.
    pub result: Option<(&'a str, Type)>,
    pub operands: Vec<&'a str>,
    pub operand_types: Vec<Type>,
    pub successors: Vec<&'a str>,
    /// Properties and attributes alike.
    pub attributes: Vec<(&'a str, Attribute<'a>)>,
    /// The blocks of the op's region. No LLVM op has more than one.
    pub blocks: Vec<Block<'a>>,
}

#[derive(Default)]
pub struct Block<'a> {
    pub label: &'a str,
    pub arguments: Vec<&'a str>,
    pub ops: Vec<Op<'a>>,
}

#[derive(Clone, Debug)]
pub enum Attribute<'a> {
    /// Kept as text, because its meaning depends on the type that it initializes.
    Number(&'a str),
    /// A string, or the raw form of a dense attribute.
    Bytes(Vec<u8>),
    Symbol(&'a str),
    Type(Type),
    List(Vec<Attribute<'a>>),
    /// A dense attribute that gives one element for all.
    Splat(Box<Attribute<'a>>),
    /// The text of anything else. A unit attribute has none.
    Other(&'a str),
}

impl<'a> Op<'a> {
    pub fn attribute(&self, name: &str) -> Option<&Attribute<'a>> {
        self.attributes.iter().find(|(key, _)| *key == name).map(|(_, value)| value)
    }

    pub fn has(&self, name: &str) -> bool {
        self.attribute(name).is_some()
    }

    pub fn integer(&self, name: &str) -> Result<i128> {
        self.required(name)?.integer()
    }

    pub fn integer_or(&self, name: &str, default: i128) -> Result<i128> {
        self.attribute(name).map_or(Ok(default), Attribute::integer)
    }

    /// An absent list is empty.
    pub fn integers(&self, name: &str) -> Result<Vec<i128>> {
        self.attribute(name).map_or(Vec::new(), Attribute::leaves).into_iter().map(Attribute::integer).collect()
    }

    pub fn symbol(&self, name: &str) -> Result<&str> {
        match self.required(name)? {
            Attribute::Symbol(symbol) => Ok(symbol),
            Attribute::Bytes(bytes) => str::from_utf8(bytes).map_err(|error| error.to_string()),
            other => Err(format!("`{name}` is {other:?}, not a symbol")),
        }
    }

    pub fn type_attribute(&self, name: &str) -> Result<&Type> {
        match self.required(name)? {
            Attribute::Type(ty) => Ok(ty),
            other => Err(format!("`{name}` is {other:?}, not a type")),
        }
    }

    /// Tests a set of flags, which MLIR prints either as a mask or by name.
    pub fn flag(&self, name: &str, flag: &str, mask: i128) -> bool {
        match self.attribute(name) {
            Some(Attribute::Other(text)) => text.split(['<', '>', ',', ' ', '|']).any(|word| word == flag),
            Some(number) => number.integer().is_ok_and(|bits| bits & mask != 0),
            None => false,
        }
    }

    pub fn result_type(&self) -> Result<&Type> {
        self.result.as_ref().map(|(_, ty)| ty).ok_or_else(|| "the op has no result".into())
    }

    pub fn required(&self, name: &str) -> Result<&Attribute<'a>> {
        self.attribute(name).ok_or_else(|| format!("`{name}` is missing"))
    }

    pub fn unknown(&self) -> String {
        format!("the evaluator does not know `{}`", self.name)
    }
}

impl Attribute<'_> {
    pub fn integer(&self) -> Result<i128> {
        let parsed = match self {
            Self::Number("true") => Some(1),
            Self::Number("false") => Some(0),
            Self::Number(text) => match text.strip_prefix("0x") {
                Some(digits) => u128::from_str_radix(digits, 16).ok().map(u128::cast_signed),
                None => text.parse().ok().or_else(|| text.parse().ok().map(u128::cast_signed)),
            },
            _ => None,
        };
        parsed.ok_or_else(|| format!("{self:?} is not an integer"))
    }

    /// The elements of nested lists, in order.
    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::List(items) => items.iter().flat_map(Self::leaves).collect(),
            Self::Splat(element) => element.leaves(),
            _ => vec![self],
        }
    }
}
