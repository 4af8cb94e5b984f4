//! What a value of a type is made of: its scalars, which are called lanes, and where they lie in memory.
//!
//! Sizes and alignments are those of LLVM on x86-64, whatever the machine.

use std::rc::Rc;

use patternc_ir::{FloatFormat, List, TermKind, Type};
use patternc_rewrite::machine::Machine;
use rustc_hash::FxHashMap;

use crate::code::MAX_WIDTH;

/// The most bytes in one type or allocation, since an address has 32 bits for the offset.
pub const MAX_SIZE: u64 = 1 << 31;
const MAX_DEPTH: u32 = 1000;

#[derive(Clone, Copy)]
pub struct Scalar {
    pub width: u32,
    pub float: Option<&'static FloatFormat>,
}

pub struct Layout {
    pub size: u64,
    pub alignment: u64,
    pub lanes: u64,
    shape: Shape,
}

enum Shape {
    Scalar(Scalar),
    /// Each with its offset in bytes.
    Fields(Vec<(u64, Rc<Layout>)>),
    /// A count, the distance between items in bits, and the item.
    Items(u64, u64, Rc<Layout>),
}

pub struct Layouts<'m> {
    pub type_rules: &'m [crate::methods::Callee],
    pub index_width: u32,
    pub known: FxHashMap<Type, Rc<Layout>>,
}

impl Layout {
    fn scalar(width: u64, float: Option<&'static FloatFormat>) -> Result<Self, String> {
        if !(1..=MAX_WIDTH.into()).contains(&width) {
            return Err(format!("only numbers of 1 to {MAX_WIDTH} bits can be run"));
        }
        let size = width.div_ceil(8).next_power_of_two();
        Ok(Self { size, alignment: size, lanes: 1, shape: Shape::Scalar(Scalar { width: width as u32, float }) })
    }

    fn fields(fields: Vec<Rc<Self>>, is_packed: bool) -> Self {
        let (mut size, mut alignment, mut lanes, mut placed) = (0u64, 1, 0, Vec::new());
        for field in fields {
            let own = if is_packed { 1 } else { field.alignment };
            let offset = size.next_multiple_of(own);
            (size, alignment, lanes) = (offset + field.size, alignment.max(own), lanes + field.lanes);
            placed.push((offset, field));
        }
        Self { size: size.next_multiple_of(alignment), alignment, lanes, shape: Shape::Fields(placed) }
    }

    fn array(count: u64, item: Rc<Self>) -> Self {
        let (size, lanes) = (count.saturating_mul(item.size), count.saturating_mul(item.lanes));
        Self { size, alignment: item.alignment, lanes, shape: Shape::Items(count, item.size * 8, item) }
    }

    fn vector(count: u64, lane: Rc<Self>) -> Result<Self, String> {
        let Shape::Scalar(Scalar { width, .. }) = lane.shape else { return Err("its lanes are no scalars".into()) };
        let size = count.saturating_mul(width.into()).div_ceil(8).min(2 * MAX_SIZE).next_power_of_two();
        Ok(Self { size, alignment: size, lanes: count, shape: Shape::Items(count, width.into(), lane) })
    }

    /// A field or an item: its offset in bytes, its first lane, and its own layout.
    pub fn member(&self, position: u64) -> Option<(u64, u64, Rc<Self>)> {
        match &self.shape {
            Shape::Scalar(_) => None,
            Shape::Fields(fields) => {
                let (offset, field) = fields.get(position as usize)?;
                Some((*offset, fields[..position as usize].iter().map(|field| field.1.lanes).sum(), field.clone()))
            }
            Shape::Items(count, bits, item) => {
                (position < *count).then(|| (position * bits / 8, position * item.lanes, item.clone()))
            }
        }
    }

    /// Visits each lane in order, with its offset in bits.
    pub fn each_lane(&self, start: u64, visit: &mut dyn FnMut(u64, Scalar)) {
        match &self.shape {
            _ if self.lanes == 0 => {}
            Shape::Scalar(scalar) => visit(start, *scalar),
            Shape::Fields(fields) => {
                fields.iter().for_each(|(offset, field)| field.each_lane(start + offset * 8, visit))
            }
            Shape::Items(count, bits, item) => (0..*count).for_each(|i| item.each_lane(start + i * bits, visit)),
        }
    }

    pub fn scalars(&self) -> Vec<Scalar> {
        let mut scalars = Vec::with_capacity(self.lanes as usize);
        self.each_lane(0, &mut |_, scalar| scalars.push(scalar));
        scalars
    }
}

impl Layouts<'_> {
    pub fn of(&mut self, machine: &mut Machine, ty: Type) -> Result<Rc<Layout>, String> {
        let context = machine.context;
        self.within(machine, ty, MAX_DEPTH).map_err(|why| format!("`{}` has no meaning: {why}", context.show(ty)))
    }

    fn within(&mut self, machine: &mut Machine, ty: Type, depth: u32) -> Result<Rc<Layout>, String> {
        if let Some(known) = self.known.get(&ty) {
            return Ok(known.clone());
        }
        let depth = depth.checked_sub(1).ok_or("it stands for itself")?;
        let mut meant = None;
        for &(library, function) in self.type_rules {
            let result = machine.call(library, function, &[ty.word()]).map_err(|_| machine.reason().to_owned())?;
            meant = Type::from_word(result).some();
            if meant.is_some() {
                break;
            }
        }
        let layout = match meant {
            Some(other) => self.within(machine, other, depth)?,
            None => Rc::new(self.of_primitive(machine, ty, depth)?),
        };
        if layout.size > MAX_SIZE || layout.lanes > 8 * MAX_SIZE {
            return Err(format!("it takes more than {MAX_SIZE} bytes"));
        }
        self.known.insert(ty, layout.clone());
        Ok(layout)
    }

    fn of_primitive(&mut self, machine: &mut Machine, ty: Type, depth: u32) -> Result<Layout, String> {
        let (context, index_width) = (machine.context, self.index_width);
        let list = |word| context.words(List::from_word(word));
        let name = context.registry.term(context.kind(ty)).map_or("", |info| info.def.name);
        let mut part = |word| self.within(machine, Type::from_word(word), depth);
        match (context.kind(ty), name, context.words(ty)) {
            (TermKind::INDEX, ..) => Layout::scalar(index_width.into(), None),
            (TermKind::INTEGER, _, &[width, _]) => Layout::scalar(width, None),
            (TermKind::FLOAT, _, &[_, width]) => Layout::scalar(width, context.float_format(ty)),
            (TermKind::VECTOR, _, &[shape, lane, _]) => Layout::vector(list(shape).iter().product(), part(lane)?),
            (TermKind::TUPLE, _, &[fields]) | (_, "exec.packed", &[fields]) => {
                let fields = list(fields).iter().map(|&field| part(field)).collect::<Result<_, _>>()?;
                Ok(Layout::fields(fields, name == "exec.packed"))
            }
            (_, "exec.address", _) => Layout::scalar(64, None),
            (_, "exec.array", &[count, item]) => Ok(Layout::array(count, part(item)?)),
            _ => Err(format!("no `TypeMeaning` says what `{}` stands for", context.show(ty))),
        }
    }
}
