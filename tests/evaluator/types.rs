//! LLVM's types, laid out as on x86-64.

use super::float::Format;

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Integer(u32),
    Float(Format),
    /// All address spaces are the same memory.
    Pointer,
    Vector(u64, Box<Type>),
    Array(u64, Box<Type>),
    Struct {
        packed: bool,
        fields: Vec<Type>,
    },
    /// A type that no value may have, such as a function's or that of a dense attribute.
    Other,
}

impl Type {
    /// The bits in a scalar. Other types have none.
    pub fn width(&self) -> u32 {
        match self {
            Self::Integer(width) => *width,
            Self::Float(format) => format.width(),
            Self::Pointer => 64,
            _ => 0,
        }
    }

    /// A vector's element, or the type itself.
    pub fn lane(&self) -> &Self {
        if let Self::Vector(_, element) = self { element } else { self }
    }

    /// The bytes that a load or store touches.
    pub fn size(&self) -> u64 {
        match self {
            Self::Vector(count, element) => (count * u64::from(element.width())).div_ceil(8),
            Self::Array(count, element) => count * element.stride(),
            Self::Struct { .. } => {
                let end = self.members().last().map_or(0, |(offset, field)| offset + field.stride());
                end.next_multiple_of(self.alignment())
            }
            _ => u64::from(self.width()).div_ceil(8),
        }
    }

    /// The distance between neighbours in an array.
    pub fn stride(&self) -> u64 {
        self.size().next_multiple_of(self.alignment())
    }

    pub fn alignment(&self) -> u64 {
        match self {
            Self::Array(_, element) => element.alignment(),
            Self::Struct { packed: true, .. } => 1,
            Self::Struct { fields, .. } => fields.iter().map(Self::alignment).max().unwrap_or(1),
            _ => self.size().next_power_of_two(),
        }
    }

    pub fn is_aggregate(&self) -> bool {
        matches!(self, Self::Vector(..) | Self::Array(..) | Self::Struct { .. })
    }

    /// The parts of an aggregate, each with its byte offset.
    pub fn members(&self) -> Vec<(u64, &Self)> {
        match self {
            Self::Vector(count, element) => (0..*count).map(|i| (i * element.size(), &**element)).collect(),
            Self::Array(count, element) => (0..*count).map(|i| (i * element.stride(), &**element)).collect(),
            Self::Struct { packed, fields } => {
                let mut end = 0u64;
                let place = |field| {
                    let offset = if *packed { end } else { end.next_multiple_of(Self::alignment(field)) };
                    end = offset + field.stride();
                    (offset, field)
                };
                fields.iter().map(place).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Whether it is a vector whose lanes share bytes, as those of a mask do.
    pub fn is_packed(&self) -> bool {
        matches!(self, Self::Vector(_, element) if element.width() % 8 != 0)
    }
}
