//! Types that follow from others, by `AllTypesMatch`, `SameOperandsAndResultType` and the usual `TypesMatchWith`.

use crate::draft::{Draft, LIBRARY};
use crate::format::Element;
use crate::ods::Def;
use crate::parts::{OdsOp, OdsPart, PartSort};
use crate::text;

impl<'a> Draft<'a> {
    pub fn infer_types(&mut self, op: &mut OdsOp<'a>, format: &[Element]) {
        let requirement = op.has("SameOperandsAndResultType").then(|| self.compatibility(op, format)).flatten();
        let names = |sorts: &[PartSort]| {
            op.parts.iter().filter(|it| sorts.contains(&it.sort)).map(|it| it.name.clone()).collect()
        };
        let matching = op.traits.iter().filter(|record| record.is("AllTypesMatch"));
        let mut groups: Vec<Vec<String>> =
            matching.map(|it| it.list("values").filter_map(|name| Some(name.text()?.to_owned())).collect()).collect();
        // In `AllTypesMatch`, lists match item by item, and only the other traits give every item one type.
        let itemwise = groups.len();
        let has_one_type = op.has("SameOperandsAndResultType") && requirement.is_none();
        groups.extend(has_one_type.then(|| names(&[PartSort::Operand, PartSort::Result])));
        groups.extend(op.has("SameTypeOperands").then(|| names(&[PartSort::Operand])));
        for (position, group) in groups.iter().enumerate() {
            match_all(op, group, position < itemwise);
        }
        for record in op.traits.clone().into_iter().filter(|record| record.is("TypesMatchWith")) {
            if self.transform(op, record).is_none() {
                op.unchecked.push(record.text("summary").to_owned());
            }
        }
        op.requirement = requirement;
    }

    /// `SameOperandsAndResultType` lets `tensor<?xf32>` meet `tensor<4xf32>`. So an op on tensors whose text gives all
    /// its types gets this check, in place of one type for all.
    fn compatibility(&mut self, op: &OdsOp<'a>, format: &[Element]) -> Option<String> {
        let values: Vec<&OdsPart> = op.parts.iter().filter(|it| it.is_value()).collect();
        let is_free = |part: &&OdsPart<'a>| {
            part.as_list().is_some()
                && (format.is_empty() || part.has_type_in(format))
                && self.pattern(part.constraint).is_tensor_or_memref()
        };
        if values.is_empty() || !values.iter().all(is_free) {
            return None;
        }
        self.includes.insert(LIBRARY.to_owned());
        let types = |part: &&OdsPart| {
            if part.is_single() { format!("[${}.type]", part.name) } else { format!("${}.types", part.name) }
        };
        let types = text::concatenated(&values.iter().map(types).collect::<Vec<_>>());
        Some(format!("require are_compatible({types}), \"needs one type for all its operands and results\";"))
    }

    fn transform(&mut self, op: &mut OdsOp<'a>, record: Def<'a>) -> Option<()> {
        // Another comparison may let the types differ.
        let test = record.def("predicate")?.text("predExpr");
        if !test.contains("std::equal_to<>()(") && !test.contains("llvm::equal(") {
            return None;
        }
        let (subject, target) = (op.part(record.text("lhs"))?.type_expression()?, record.text("rhs"));
        let formula = self.type_code(record.text("transformer"), &subject)?;
        op.part(target).filter(|part| part.arity != "Variadic")?;
        op.derive(target, record.text("lhs"), formula)
    }
}

/// Gives each of the group the type of one, which is an attribute or else the first operand, so that results follow.
fn match_all(op: &mut OdsOp, group: &[String], is_itemwise: bool) {
    let members = || group.iter().filter_map(|name| op.part(name));
    let roots = members().filter(|part| part.type_expression().is_some());
    let root = roots
        .min_by_key(|part| (part.source.is_none(), part.sort != PartSort::Attribute, part.sort != PartSort::Operand));
    let Some((root, formula)) = root.and_then(|root| Some((root.name.clone(), root.type_expression()?))) else {
        return op.unchecked.push(format!("that `${}` have one type", group.join("`, `$")));
    };
    for name in group.iter().filter(|name| **name != root) {
        let is_list = is_itemwise && op.part(name).is_some_and(|part| part.arity == "Variadic");
        if is_list || op.derive(name, &root, formula.clone()).is_none() {
            op.unchecked.push(format!("that `${name}` has the type of `${root}`"));
        }
    }
}

impl OdsPart<'_> {
    fn type_expression(&self) -> Option<String> {
        let is_typed =
            |kind: &str| ["Attr", "IntegerAttr", "FloatAttr"].contains(&kind.split('<').next().unwrap_or(kind));
        let has_one_type = match &self.attribute {
            Some(attribute) => !attribute.is_optional && is_typed(&attribute.kind),
            None => self.is_single() && self.is_value(),
        };
        has_one_type.then(|| format!("${}.type", self.name))
    }
}

impl OdsOp<'_> {
    /// `None` if the part has a formula already, or this one would go round in a circle.
    fn derive(&mut self, target: &str, source: &str, formula: String) -> Option<()> {
        let mut chain = std::iter::successors(Some(source), |name| Some(&*self.part(name)?.source.as_ref()?.0));
        let is_circular = chain.any(|name| name == target);
        let part = self.parts.iter_mut().find(|part| part.name == target && part.is_value())?;
        (part.source.is_none() && !is_circular).then(|| part.source = Some((source.to_owned(), formula)))
    }

    /// The part whose type this one's is, or itself.
    pub fn type_root<'n>(&'n self, name: &'n str) -> &'n str {
        let same = |name: &&'n str| {
            let (source, formula) = self.part(name).filter(|part| part.is_single())?.source.as_ref()?;
            (*formula == format!("${source}.type") && self.part(source)?.sort != PartSort::Attribute)
                .then_some(&**source)
        };
        std::iter::successors(Some(name), same).last().unwrap_or(name)
    }
}
