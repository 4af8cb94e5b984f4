//! The variables and directives of an op's format.

use crate::format::Element;
use crate::parts::{OdsOp, OdsPart, PartSort};

pub struct FormatSpeller<'s> {
    pub op: &'s OdsOp<'s>,
    pub elements: &'s [Element],
    /// The values whose types are written without their names.
    pub stripped: Vec<&'s str>,
}

impl FormatSpeller<'_> {
    pub fn spell(&self, element: &Element, is_inner: bool, is_qualified: bool) -> Result<String, String> {
        let unusual = || format!("its format has {element}");
        let all = |sort| {
            let parts = self.op.parts.iter().filter(move |part| part.sort == sort);
            let spelled = parts.map(|part| self.spell(&Element::Variable(part.name.clone()), is_inner, false));
            Ok::<String, String>(spelled.collect::<Result<Vec<_>, _>>()?.join(" `,` "))
        };
        let (name, arguments) = match element {
            Element::Variable(name) => {
                return self.op.part(name).and_then(|it| self.variable(it, is_inner, is_qualified)).ok_or_else(unusual);
            }
            Element::Call(name, arguments) => (&**name, &arguments[..]),
            _ => return Err(unusual()),
        };
        Ok(match (name, arguments) {
            ("attr-dict" | "attr-dict-with-keyword" | "prop-dict" | "operands", []) => name.to_owned(),
            ("regions", []) => all(PartSort::Region)?,
            ("successors", []) => all(PartSort::Successor)?,
            ("qualified", [inner]) => self.spell(inner, is_inner, true)?,
            ("type", [Element::Variable(name)]) if !is_qualified && self.stripped.contains(&&**name) => {
                format!("stripped(type({}))", self.values(&arguments[0]).ok_or_else(unusual)?)
            }
            ("type", [values]) => format!("type({})", self.values(values).ok_or_else(unusual)?),
            ("functional-type", [inputs, results]) => {
                let [inputs, results] = [inputs, results].map(|values| self.values(values).ok_or_else(unusual));
                format!("functional-type({}, {})", inputs?, results?)
            }
            _ => return Err(unusual()),
        })
    }

    /// Of parts that share a type, the reader must be told that of the one which the others follow.
    fn values(&self, element: &Element) -> Option<String> {
        match element {
            Element::Call(name, _) if name == "operands" || name == "results" => Some(name.clone()),
            Element::Variable(name) => {
                let root = self.op.part(self.op.type_root(name))?;
                let mut sharers = self.op.parts.iter().filter(|part| self.op.type_root(&part.name) == root.name);
                let stands_for_root =
                    !root.has_type_in(self.elements) && sharers.find(|it| it.has_type_in(self.elements))?.name == *name;
                Some(format!("${}", if stands_for_root { &root.name } else { name }))
            }
            _ => None,
        }
    }

    fn variable(&self, part: &OdsPart, is_inner: bool, is_qualified: bool) -> Option<String> {
        let variable = format!("${}", part.name);
        Some(match &part.attribute {
            Some(attribute) if attribute.written[usize::from(is_qualified)].is_empty() => return None,
            Some(attribute) => {
                let written = attribute.written[usize::from(is_qualified)].replace("{}", &variable);
                let may_be_absent = attribute.is_optional && attribute.default.is_none() && !is_inner;
                if may_be_absent { format!("({written})?") } else { written }
            }
            None if part.sort == PartSort::Region && self.op.terminator.is_some() => format!("implicit({variable})"),
            None => variable,
        })
    }
}

impl OdsPart<'_> {
    /// Whether the format writes its type.
    pub fn has_type_in(&self, format: &[Element]) -> bool {
        let all = if self.sort == PartSort::Operand { "operands" } else { "results" };
        let names = [Element::Variable(self.name.clone()), Element::Call(all.to_owned(), Vec::new())];
        let says_it = |element: &Element| match element {
            Element::Call(name, inner) => name.ends_with("type") && inner.iter().any(|it| names.contains(it)),
            _ => false,
        };
        format.iter().any(|element| element.any(&says_it))
    }
}
