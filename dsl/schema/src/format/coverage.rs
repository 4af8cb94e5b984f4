//! What an op's format says as a whole: whether it has all that a reader needs, and what its items must know of each other.

use super::grammar::each_item;
use super::{FormatStep, OpFormat, OpItem, SignatureAttributes, Values};
use crate::{Arity, AttributeKind, Formula, OpDef, Part, TypeSpec, ValueDef};

pub fn complete(
    def: &OpDef,
    mut steps: Box<[FormatStep<OpItem>]>,
    keys: Vec<(&'static str, u8)>,
) -> Result<OpFormat, String> {
    let (mut items, mut covered) = (Vec::new(), Covered::default());
    each_item(&mut steps, &mut |item| items.push(*item));
    items.iter().for_each(|item| covered.add(def, &keys, item));
    let Covered { itemized, typed_later, .. } = covered;
    link(def, &keys, &items, itemized, &mut steps);

    let variables = (def.attributes.len()..def.slots().count()).fold(0, |all, slot| all | 1 << slot);
    let unwritten = variables & !covered.attributes;
    def.defaults.iter().for_each(|default| covered.learn(default.target));
    covered.check(def)?;
    Ok(OpFormat { steps, keys: keys.into(), itemized, unwritten, typed_later })
}

/// Tells the items that depend on other items about them.
fn link(def: &OpDef, keys: &[(&str, u8)], items: &[OpItem], itemized: u64, steps: &mut [FormatStep<OpItem>]) {
    let mut position = 0;
    each_item(steps, &mut |item| {
        position += 1;
        match item {
            OpItem::Dictionary { later, .. } | OpItem::Properties { later } => {
                let mut covered = Covered::default();
                items[position..].iter().for_each(|item| covered.add(def, keys, item));
                // The declared attributes are for `prop-dict`, also if that comes later.
                *later = if covered.has_properties { !0 } else { covered.attributes | itemized };
            }
            OpItem::Arguments { region, bound } => {
                *bound = items.iter().find_map(|other| match *other {
                    OpItem::Bindings { region: other, group } if other == *region => Some(group),
                    _ => None,
                });
            }
            _ => {}
        }
    });
}

/// The parts of an op that some step of its format gives, as bit sets.
#[derive(Default)]
struct Covered {
    operands: u64,
    operand_types: u64,
    result_types: u64,
    attributes: u64,
    regions: u64,
    successors: u64,
    has_dictionary: bool,
    has_properties: bool,
    itemized: u64,
    typed_later: u64,
}

impl Covered {
    fn add(&mut self, def: &OpDef, keys: &[(&str, u8)], item: &OpItem) {
        let pair = |slots: SignatureAttributes| 1 << slots.arguments | 1 << slots.results;
        match *item {
            OpItem::Operands(Values::Operand(group)) | OpItem::Bindings { group, .. } | OpItem::Next { group, .. } => {
                self.operands |= 1 << group;
            }
            OpItem::Operands(_) => self.operands = !0,
            OpItem::Types(values, _) | OpItem::TypeIs(values, _) => self.add_types(values),
            OpItem::FunctionalType { inputs, results, attributes, callee } => {
                self.typed_later |= callee.map_or(0, |group| 1 << group);
                self.add_types(inputs);
                self.add_types(results);
                self.attributes |= attributes.map_or(0, pair);
            }
            OpItem::Attribute { slot, .. } | OpItem::AttributeIs { slot, .. } => {
                self.attributes |= 1 << slot;
            }
            OpItem::Dictionary { .. } => self.has_dictionary = true,
            OpItem::Properties { .. } => (self.has_dictionary, self.has_properties) = (true, true),
            OpItem::Keyed { start, end } => {
                keys[start.into()..end.into()].iter().for_each(|key| self.attributes |= 1 << key.1);
            }
            OpItem::Equation(position) => {
                def.equations[usize::from(position)].target.into_iter().for_each(|part| self.learn(part));
            }
            OpItem::NextItem { slot, .. } | OpItem::NextItemIs { slot, .. } => self.add_items(slot),
            OpItem::NextSuccessor(successor) => {
                self.add_successor(def, successor);
                def.successors[usize::from(successor)].sizes.into_iter().for_each(|slot| self.add_items(slot));
            }
            OpItem::Take { group, count, ty } => {
                self.operands |= 1 << group;
                self.operand_types |= u64::from(ty.is_some()) << group;
                match def.slot(count).kind {
                    AttributeKind::Ints(_) => self.add_items(count),
                    _ => self.attributes |= 1 << count,
                }
            }
            OpItem::Affine { slot, group, gathered } => {
                self.operands |= 1 << group;
                self.operand_types |= 1 << group;
                self.attributes |= 1 << slot | gathered.map_or(0, |(_, sizes)| 1 << sizes);
            }
            OpItem::Derived(position) => {
                if let Part::Attribute(slot) = def.derivations[position as usize].target {
                    self.attributes |= 1 << slot;
                }
            }
            OpItem::Region { region, .. } => self.regions |= 1 << region,
            OpItem::Successor(successor) => self.add_successor(def, successor),
            OpItem::Signature { slot, attributes, .. } => self.attributes |= 1 << slot | pair(attributes),
            OpItem::Mixed { group, slot, .. } => {
                self.operands |= 1 << group;
                self.attributes |= 1 << slot;
            }
            OpItem::Cases { slot, successor, .. } => {
                self.attributes |= 1 << slot;
                self.add_successor(def, successor);
            }
            OpItem::NextType(group) | OpItem::NextTypes(group) => {
                self.operand_types |= 1 << group;
                self.typed_later |= 1 << group;
            }
            OpItem::Subscripts(group) => self.operand_types |= 1 << group,
            OpItem::MoreArguments { attributes, count, .. } => {
                attributes.into_iter().chain(count).for_each(|slot| self.attributes |= 1 << slot);
            }
            OpItem::TypePart { group, .. } => self.operand_types |= 1 << group,
            OpItem::Arguments { .. }
            | OpItem::Argument { .. }
            | OpItem::NextIs { .. }
            | OpItem::Marked(_)
            | OpItem::Unnumbered(_) => {}
        }
    }

    fn add_items(&mut self, slot: u8) {
        self.attributes |= 1 << slot;
        self.itemized |= 1 << slot;
    }

    fn add_types(&mut self, values: Values) {
        match values {
            Values::Operand(group) => self.operand_types |= 1 << group,
            Values::Result(group) => self.result_types |= 1 << group,
            Values::Operands => self.operand_types = !0,
            Values::Results => self.result_types = !0,
        }
    }

    fn add_successor(&mut self, def: &OpDef, position: u8) {
        let successor = &def.successors[position as usize];
        let group = successor.operands.map_or(0, |group| 1 << group);
        self.successors |= 1 << position;
        self.operands |= group;
        self.operand_types |= group;
        self.attributes |= successor.sizes.map_or(0, |slot| 1 << slot);
    }

    fn check(mut self, def: &OpDef) -> Result<(), String> {
        let first_gap = |bits: u64| bits.trailing_ones() as usize;
        let lacks_attribute = |&(slot, _): &(usize, _)| !self.has_dictionary && self.attributes >> slot & 1 == 0;
        let required = def.attributes.iter().enumerate().filter(|(_, attribute)| !attribute.optional);
        let missing = (def.operands.get(first_gap(self.operands)).map(|group| ("operand", group.name)))
            .or(def.regions.get(first_gap(self.regions)).map(|region| ("region", region.name)))
            .or(def.successors.get(first_gap(self.successors)).map(|successor| ("successor", successor.name)))
            .or(required.clone().find(lacks_attribute).map(|(_, attribute)| ("attribute", attribute.name)));
        if let Some((what, name)) = missing {
            return Err(format!("the format lacks the {what} `${name}`"));
        }
        while self.infer(def) {}
        match def.operands.get(first_gap(self.operand_types)).or(def.results.get(first_gap(self.result_types))) {
            Some(ValueDef { name, .. }) => {
                Err(format!("the type of `${name}` cannot be inferred; write `type(${name})`"))
            }
            None => Ok(()),
        }
    }

    /// Adds the types that follow from the known ones, and says whether there were any.
    fn infer(&mut self, def: &OpDef) -> bool {
        let before = (self.operand_types, self.result_types);
        let operands = def.operands.iter().zip((0..).map(Part::OperandType));
        for (group, part) in operands.chain(def.results.iter().zip((0..).map(Part::ResultType))) {
            // Only a list says how many results there are.
            let is_counted = group.arity == Arity::One || matches!(part, Part::OperandType(_));
            match group.ty {
                TypeSpec::SameAs(other) if self.knows(other) && is_counted => self.learn(part),
                TypeSpec::SameAs(other) if self.knows(part) && group.arity == Arity::One => self.learn(other),
                TypeSpec::Computed(formula) if self.can_evaluate(formula) && is_counted => self.learn(part),
                TypeSpec::Listed(formula) if self.can_evaluate(formula) => self.learn(part),
                _ => {}
            }
        }
        before != (self.operand_types, self.result_types)
    }

    fn can_evaluate(&self, formula: Formula) -> bool {
        formula.inputs.iter().all(|&part| self.knows(part))
    }

    fn knows(&self, part: Part) -> bool {
        match part {
            Part::OperandType(group) => self.operand_types >> group & 1 != 0,
            Part::ResultType(group) => self.result_types >> group & 1 != 0,
            Part::Attribute(_) => true,
            Part::OperandPointee(_) | Part::ResultPointee(_) | Part::Region(_) => false,
        }
    }

    fn learn(&mut self, part: Part) {
        match part {
            Part::OperandType(group) => self.operand_types |= 1 << group,
            Part::ResultType(group) => self.result_types |= 1 << group,
            Part::Attribute(slot) => self.attributes |= 1 << slot,
            Part::Region(region) => self.regions |= 1 << region,
            Part::OperandPointee(_) | Part::ResultPointee(_) => {}
        }
    }
}
