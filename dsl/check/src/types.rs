//! The static types of the rule language.

use patternc_schema::natives::Kind;
use patternc_schema::program::{Comparison, ExternType};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    Int,
    Bool,
    String,
    Type(Shape),
    Attr(Shape),
    /// The shape is that of the value's type.
    Value(Shape),
    /// Which declared op it is, if that is known.
    Op(Option<u32>),
    Block,
    Region,
    Point,
    List(Box<Ty>),
    Tuple(Vec<Ty>),
    /// Held as the tuple of its fields.
    Record(u32),
    /// From keys to values. It is changed in place, so its types never widen or narrow.
    Map(Box<[Ty; 2]>),
    /// A value seen through a layout: a tuple of the value and the layout's description.
    Layout(u32),
    Void,
    /// The type of `?`, until it meets another.
    Unset,
    /// Has no values: `fail(...)`, or the items of `[]`.
    Never,
    Variable(char),
    /// Already reported. It fits anything, so that one mistake gives one message.
    Error,
}

/// What is known about an MLIR type or attribute: it is one of these cases, or with `None` anything.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Shape(pub Option<Arc<[ShapeCase]>>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ShapeCase {
    /// An index into `Schema::terms`.
    pub term: u32,
    /// What is known about some of its parameters.
    pub parameters: Vec<(usize, Known)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Known {
    Word(i64),
    String(u32),
    Shape(Shape),
}

impl Ty {
    pub const TYPE: Self = Self::Type(Shape::ANY);
    pub const ATTR: Self = Self::Attr(Shape::ANY);
    pub const VALUE: Self = Self::Value(Shape::ANY);

    pub fn list(item: Self) -> Self {
        Self::List(Box::new(item))
    }

    pub fn shape(&self) -> Shape {
        match self {
            Self::Type(shape) | Self::Attr(shape) | Self::Value(shape) => shape.clone(),
            Self::List(item) => item.shape(),
            _ => Shape::ANY,
        }
    }

    /// Forgets what is known about the particular value, for a variable that will be given others.
    pub fn widened(&self) -> Self {
        match self {
            Self::Op(_) => Self::Op(None),
            Self::List(item) => Self::list(item.widened()),
            Self::Tuple(parts) => Self::Tuple(parts.iter().map(Self::widened).collect()),
            other => other.with_shape(Shape::ANY),
        }
    }

    pub fn with_shape(&self, shape: Shape) -> Self {
        match self {
            Self::Type(_) => Self::Type(shape),
            Self::Attr(_) => Self::Attr(shape),
            Self::Value(_) => Self::Value(shape),
            other => other.clone(),
        }
    }

    /// Whether the word means the same in every function and on every thread.
    pub fn is_interned(&self) -> bool {
        matches!(self, Self::Int | Self::Bool | Self::String | Self::Type(_) | Self::Attr(_))
    }

    /// Whether this type, or one inside it, passes the test.
    pub fn has(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::List(item) => item.has(test),
                Self::Map(parts) => parts.iter().any(|part| part.has(test)),
                Self::Tuple(parts) => parts.iter().any(|part| part.has(test)),
                _ => false,
            }
    }

    /// The narrowest type that both can be turned into.
    pub fn join(&self, other: &Self) -> Option<Self> {
        Some(match (self, other) {
            (a, b) if a == b => a.clone(),
            (Self::Error, _) | (_, Self::Error) => Self::Error,
            (Self::Never, a) | (a, Self::Never) | (Self::Unset, a) | (a, Self::Unset) => a.clone(),
            (Self::Type(a), Self::Type(b)) | (Self::Attr(a), Self::Attr(b)) | (Self::Value(a), Self::Value(b)) => {
                self.with_shape(a.union(b))
            }
            (Self::Op(_), Self::Op(_)) => Self::Op(None),
            (Self::Value(_) | Self::Op(_) | Self::Layout(_), Self::Value(_) | Self::Op(_) | Self::Layout(_)) => {
                Self::VALUE
            }
            (Self::List(a), Self::List(b)) => Self::list(a.join(b)?),
            (Self::Tuple(a), Self::Tuple(b)) if a.len() == b.len() => {
                Self::Tuple(a.iter().zip(b).map(|(a, b)| a.join(b)).collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }

    /// Finds what this parameter type's variables stand for, given an argument.
    pub fn infer(&self, argument: &Self, variables: &mut Vec<(char, Self)>) {
        match (self, argument) {
            (Self::Variable(name), _) => match variables.iter_mut().find(|variable| variable.0 == *name) {
                Some((_, known)) => *known = known.join(argument).unwrap_or(known.clone()),
                None => variables.push((*name, argument.clone())),
            },
            (Self::List(item), Self::List(given)) => item.infer(given, variables),
            (Self::Map(parts), Self::Map(given)) => {
                parts.iter().zip(&**given).for_each(|(part, given)| part.infer(given, variables))
            }
            (Self::Tuple(parts), Self::Tuple(given)) => {
                parts.iter().zip(given).for_each(|(part, given)| part.infer(given, variables))
            }
            _ => {}
        }
    }

    pub fn substituted(&self, variables: &[(char, Self)]) -> Self {
        match self {
            Self::Variable(name) => {
                variables.iter().find(|variable| variable.0 == *name).map_or(Self::Never, |variable| variable.1.clone())
            }
            Self::List(item) => Self::list(item.substituted(variables)),
            Self::Map(parts) => Self::Map(Box::new(parts.each_ref().map(|part| part.substituted(variables)))),
            Self::Tuple(parts) => Self::Tuple(parts.iter().map(|part| part.substituted(variables)).collect()),
            other => other.clone(),
        }
    }
}

impl Shape {
    pub const ANY: Self = Self(None);

    pub fn of(term: u32, parameters: Vec<(usize, Known)>) -> Self {
        Self(Some([ShapeCase { term, parameters }].into()))
    }

    pub fn union(&self, other: &Self) -> Self {
        match (&self.0, &other.0) {
            (Some(a), Some(b)) => {
                Self(Some(a.iter().chain(b.iter().filter(|case| !a.contains(case))).cloned().collect()))
            }
            _ => Self::ANY,
        }
    }

    /// Covers at least what both do.
    pub fn narrowed(&self, other: &Self) -> Self {
        let (Some(a), Some(b)) = (&self.0, &other.0) else { return Self(self.0.clone().or(other.0.clone())) };
        let both = |(a, b): (&ShapeCase, &ShapeCase)| if a.is_within(b) { a.clone() } else { b.clone() };
        Self(Some(
            a.iter().flat_map(|a| b.iter().map(move |b| (a, b))).filter(|(a, b)| a.overlaps(b)).map(both).collect(),
        ))
    }

    pub fn is_within(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (_, None) => true,
            (None, _) => false,
            (Some(a), Some(b)) => a.iter().all(|a| b.iter().any(|b| a.is_within(b))),
        }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let (Some(a), Some(b)) = (&self.0, &other.0) else { return true };
        a.iter().any(|a| b.iter().any(|b| a.overlaps(b)))
    }
}

impl ShapeCase {
    pub fn known(&self, parameter: usize) -> Option<&Known> {
        self.parameters.iter().find(|entry| entry.0 == parameter).map(|entry| &entry.1)
    }

    fn is_within(&self, other: &Self) -> bool {
        self.term == other.term
            && other.parameters.iter().all(|(parameter, wanted)| match (self.known(*parameter), wanted) {
                (Some(Known::Shape(known)), Known::Shape(wanted)) => known.is_within(wanted),
                (known, _) => known == Some(wanted),
            })
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.term == other.term
            && other.parameters.iter().all(|(parameter, wanted)| match (self.known(*parameter), wanted) {
                (Some(Known::Shape(known)), Known::Shape(wanted)) => known.overlaps(wanted),
                (known, _) => known.is_none_or(|known| known == wanted),
            })
    }
}

impl Ty {
    /// The type that a Rust function sees, if it may be given this one.
    pub fn plain(&self) -> Option<ExternType> {
        Some(match self {
            Self::Void | Self::Error => ExternType::Void,
            Self::Int => ExternType::Int,
            Self::Bool => ExternType::Bool,
            Self::String => ExternType::String,
            Self::List(item) => ExternType::List(Box::new(item.plain()?)),
            _ => return None,
        })
    }

    /// Whether a native that takes or gives this kind of word may be declared with this type.
    pub fn is_held_as(&self, kind: Kind) -> bool {
        match kind {
            Kind::Any => true,
            Kind::Void => *self == Self::Void,
            Kind::Int => *self == Self::Int,
            Kind::Bool => *self == Self::Bool,
            Kind::String => *self == Self::String,
            Kind::List => matches!(self, Self::List(_) | Self::Tuple(_)),
            Kind::Type => matches!(self, Self::Type(_)),
            Kind::Attr => matches!(self, Self::Attr(_)),
            Kind::Value => matches!(self, Self::Value(_)),
            Kind::Op => matches!(self, Self::Op(_)),
            Kind::Block => *self == Self::Block,
            Kind::Region => *self == Self::Region,
            Kind::Point => *self == Self::Point,
        }
    }

    pub fn comparison(&self) -> Comparison {
        match self {
            Self::Type(_) => Comparison::Type,
            Self::Value(_) | Self::Op(_) => Comparison::Id,
            _ => Comparison::Word,
        }
    }
}
