//! Run-time values: how they are made from attributes, taken apart, and turned into bytes.

use super::Result;
use super::integer::truncate;
use super::syntax::Attribute;
use super::types::Type;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A scalar that is poison or undef. Treating the two alike only rejects code that leans on undef.
    Poison,
    /// An integer, a float or an address, with the unused high bits clear.
    Bits(u128),
    /// A vector, an array or a struct.
    Aggregate(Vec<Value>),
}

/// A byte of memory, which is `None` until a defined value is stored in it.
pub type Byte = Option<u8>;

impl Value {
    /// Builds a value of `ty` from its scalars, in order.
    pub fn build(ty: &Type, scalar: &mut impl FnMut(&Type) -> Result<Self>) -> Result<Self> {
        if *ty == Type::Other {
            return Err("a value's type is not an LLVM type".into());
        }
        if !ty.is_aggregate() {
            return scalar(ty);
        }
        let members = ty.members().into_iter().map(|(_, member)| Self::build(member, scalar));
        members.collect::<Result<_>>().map(Self::Aggregate)
    }

    pub fn filled(ty: &Type, scalar: &Self) -> Result<Self> {
        Self::build(ty, &mut |_| Ok(scalar.clone()))
    }

    pub fn constant(attribute: &Attribute, ty: &Type) -> Result<Self> {
        let (too_few, too_many) = ("the constant has too few elements", "the constant has too many elements");
        if let Attribute::Bytes(bytes) = attribute {
            let mut rest = &bytes[..];
            let value = Self::build(ty, &mut |scalar| {
                let bytes = rest.split_off(..scalar.size() as usize).ok_or(too_few)?;
                Ok(Self::from_bytes(bytes.iter().copied().map(Some), scalar))
            })?;
            return if rest.is_empty() { Ok(value) } else { Err(too_many.into()) };
        }
        let (leaves, splat) = (attribute.leaves(), matches!(attribute, Attribute::Splat(_)));
        let mut used = 0;
        let value = Self::build(ty, &mut |scalar| {
            let leaf = leaves.get(if splat { used % leaves.len() } else { used }).ok_or(too_few)?;
            used += 1;
            Ok(Self::Bits(match (leaf, scalar) {
                (Attribute::Number(text), Type::Float(format)) if !text.starts_with("0x") => {
                    format.encode(text.parse().map_err(|_| format!("`{text}` is not a float"))?)
                }
                _ => truncate(leaf.integer()?.cast_unsigned(), scalar.width()),
            }))
        })?;
        if splat || used == leaves.len() { Ok(value) } else { Err(too_many.into()) }
    }

    /// The bits of a scalar whose use is undefined behaviour if it is poison. `role` names that use.
    pub fn defined(&self, role: &str) -> Result<u128> {
        match self {
            Self::Bits(bits) => Ok(*bits),
            Self::Poison => Err(format!("{role} is poison or undefined")),
            Self::Aggregate(_) => Err(format!("{role} is not a scalar")),
        }
    }

    pub fn address(&self) -> Result<u64> {
        self.defined("the address").map(|bits| bits as u64)
    }

    pub fn members(&self) -> Result<&[Self]> {
        if let Self::Aggregate(members) = self { Ok(members) } else { Err("the value is not an aggregate".into()) }
    }

    pub fn member(&mut self, position: &[i128]) -> Result<&mut Self> {
        position.iter().try_fold(self, |value, &index| {
            let member = if let Self::Aggregate(members) = value { members.get_mut(index as usize) } else { None };
            member.ok_or_else(|| format!("the value has no member {position:?}"))
        })
    }

    /// The value as it lies in memory: little-endian, with undefined padding.
    pub fn encode(&self, ty: &Type) -> Result<Vec<Byte>> {
        let mut bytes = vec![None; ty.size() as usize];
        for ((offset, scalar), value) in ty.scalars()?.into_iter().zip(self.scalars()) {
            if let Self::Bits(bits) = value {
                let size = scalar.size() as usize;
                bytes[offset as usize..][..size].copy_from_slice(&bits.to_le_bytes().map(Some)[..size]);
            }
        }
        Ok(bytes)
    }

    pub fn decode(bytes: &[Byte], ty: &Type) -> Result<Self> {
        let mut offsets = ty.scalars()?.into_iter().map(|(offset, _)| offset as usize);
        Self::build(ty, &mut |scalar| {
            let own = offsets.next().and_then(|offset| bytes.get(offset..offset + scalar.size() as usize));
            Ok(Self::from_bytes(own.ok_or("the types differ in size")?.iter().copied(), scalar))
        })
    }

    fn from_bytes(bytes: impl DoubleEndedIterator<Item = Byte>, scalar: &Type) -> Self {
        let bits = bytes.rev().try_fold(0, |bits, byte| Some(bits << 8 | u128::from(byte?)));
        bits.map(|bits| truncate(bits, scalar.width())).into()
    }

    fn scalars(&self) -> Vec<&Self> {
        if let Self::Aggregate(members) = self { members.iter().flat_map(Self::scalars).collect() } else { vec![self] }
    }
}

impl From<Option<u128>> for Value {
    fn from(bits: Option<u128>) -> Self {
        bits.map_or(Self::Poison, Self::Bits)
    }
}

impl From<u64> for Value {
    fn from(address: u64) -> Self {
        Self::Bits(address.into())
    }
}
