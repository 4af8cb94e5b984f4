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
        match self {
            Self::Poison => {}
            Self::Bits(bits) => bytes.iter_mut().zip(bits.to_le_bytes()).for_each(|(to, byte)| *to = Some(byte)),
            Self::Aggregate(lanes) if ty.is_packed() => {
                let width = ty.lane().width();
                let pack = |all: u128, lane: &Self| Some(all << width | lane.defined("").ok()?);
                return Self::from(lanes.iter().rev().try_fold(0, pack)).encode(&packed_type(ty)?);
            }
            Self::Aggregate(members) => {
                for ((offset, ty), member) in ty.members().into_iter().zip(members) {
                    bytes[offset as usize..][..ty.size() as usize].copy_from_slice(&member.encode(ty)?);
                }
            }
        }
        Ok(bytes)
    }

    pub fn decode(bytes: &[Byte], ty: &Type) -> Result<Self> {
        let own = bytes.get(..ty.size() as usize).ok_or("the types differ in size")?;
        if ty.is_packed() {
            let mut rest = Self::decode(own, &packed_type(ty)?)?.defined("").ok();
            return Self::build(ty, &mut |lane| {
                let bits = rest.map(|bits| truncate(bits, lane.width()));
                rest = rest.map(|bits| bits >> lane.width());
                Ok(bits.into())
            });
        }
        if !ty.is_aggregate() {
            return Self::build(ty, &mut |scalar| Ok(Self::from_bytes(own.iter().copied(), scalar)));
        }
        let members = ty.members().into_iter().map(|(offset, member)| Self::decode(&own[offset as usize..], member));
        members.collect::<Result<_>>().map(Self::Aggregate)
    }

    fn from_bytes(bytes: impl DoubleEndedIterator<Item = Byte>, scalar: &Type) -> Self {
        let bits = bytes.rev().try_fold(0, |bits, byte| Some(bits << 8 | u128::from(byte?)));
        bits.map(|bits| truncate(bits, scalar.width())).into()
    }
}

/// The integer that holds all the lanes of a packed vector.
fn packed_type(vector: &Type) -> Result<Type> {
    let bits = vector.members().len() as u32 * vector.lane().width();
    if bits <= 128 { Ok(Type::Integer(bits)) } else { Err(format!("the evaluator cannot lay out {vector:?}")) }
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
