//! The format of a type or an attribute.

use super::grammar::{self, Node, NodeKind, Parsed, Resolver, fail};
use super::{Constant, FormatError, TermFormat, TermItem, TermSpelling};
use crate::{ParameterKind, TermDef};

/// Reads the format of a type or attribute, and checks it against the parameters.
pub fn parse_term(def: &TermDef) -> Result<TermFormat, FormatError> {
    if def.parameters.len() > 64 {
        return fail(0, "a type or attribute can have at most 64 parameters");
    }
    let mut resolver = Parameters { def, mentioned: 0 };
    let steps = grammar::parse(def.format, &mut resolver)?;
    // The reader knows the builtin dialect's syntax by itself.
    if !def.name.starts_with("builtin.")
        && let Some(missing) = def.parameters.get(resolver.mentioned.trailing_ones() as usize)
    {
        return fail(def.format.len(), format!("the format lacks the parameter `${}`", missing.name));
    }
    Ok(TermFormat { steps })
}

impl TermItem {
    /// Whether it has no text.
    pub fn is_silent(&self, def: &TermDef) -> bool {
        match *self {
            TermItem::Parameter { position, .. } => {
                let parameter = &def.parameters[position as usize];
                parameter.kind == ParameterKind::Bool && !parameter.list
            }
            TermItem::ParameterIs { .. } => true,
            TermItem::Dimensions { .. } | TermItem::Labelled { .. } => false,
        }
    }
}

struct Parameters<'a> {
    def: &'a TermDef,
    mentioned: u64,
}

impl Parameters<'_> {
    fn position(&mut self, node: &Node) -> Parsed<u8> {
        let NodeKind::Variable(name) = node.kind else { return fail(node.offset, "expected a parameter") };
        let Some(position) = self.def.parameters.iter().position(|parameter| parameter.name == name) else {
            return fail(node.offset, format!("`{}` has no parameter `${name}`", self.def.name));
        };
        self.mentioned |= 1 << position;
        Ok(position as u8)
    }

    fn list(&mut self, node: &Node, kind: ParameterKind, what: &str) -> Parsed<u8> {
        let position = self.position(node)?;
        let parameter = &self.def.parameters[position as usize];
        if parameter.kind != kind || !parameter.list {
            return fail(node.offset, format!("expected a parameter that is a list of {what}"));
        }
        Ok(position)
    }
}

impl Resolver for Parameters<'_> {
    type Item = TermItem;

    fn resolve(&mut self, node: &Node, value: Option<&Node>) -> Parsed<TermItem> {
        if let NodeKind::Directive(name, arguments) = &node.kind {
            use ParameterKind::{Attr, Int, String, Type};
            let (argument, spelling, kinds, what): (_, _, &[_], _) = match (*name, arguments.as_slice(), value) {
                ("unprefixed", [argument], None) => (argument, TermSpelling::Unprefixed, &[Type], "types"),
                ("unquoted", [argument], None) => (argument, TermSpelling::Unquoted, &[String], "strings"),
                ("nameless", [argument, name], None) => {
                    (argument, TermSpelling::Nameless(name.text()?), &[Type, Attr], "types or attributes")
                }
                ("dimensions", [shape], None) => {
                    return Ok(TermItem::Dimensions { position: self.list(shape, Int, "numbers")? });
                }
                ("labelled", [labels, types], None) => {
                    let labels = self.list(labels, String, "strings")?;
                    return Ok(TermItem::Labelled { labels, position: self.list(types, Type, "types")? });
                }
                _ => {
                    let known = "`unprefixed($types)`, `unquoted($strings)`, `nameless($terms, name)`, \
                                 `dimensions($numbers)`, `labelled($strings, $types)` and `error`";
                    return fail(node.offset, format!("the directives here are {known}"));
                }
            };
            let position = self.position(argument)?;
            if !kinds.contains(&self.def.parameters[position as usize].kind) {
                return fail(argument.offset, format!("expected a parameter that holds {what}"));
            }
            return Ok(TermItem::Parameter { position, spelling });
        }
        let position = self.position(node)?;
        let parameter = &self.def.parameters[position as usize];
        let Some(value) = value else { return Ok(TermItem::Parameter { position, spelling: TermSpelling::Plain }) };
        let value = match (parameter.list, parameter.kind, &value.kind, value.word()) {
            (true, _, NodeKind::EmptyList, _) => Constant::EmptyList,
            (false, ParameterKind::Int, NodeKind::Number(number), _) => Constant::Number(*number),
            (false, ParameterKind::Bool, _, Some(word @ ("true" | "false"))) => {
                Constant::Number((word == "true").into())
            }
            (false, ParameterKind::String, NodeKind::Text(text), _) => Constant::String(text),
            _ => return fail(value.offset, format!("`${}` cannot be given this value", parameter.name)),
        };
        Ok(TermItem::ParameterIs { position, value })
    }

    fn is_silent(&self, item: &TermItem) -> bool {
        item.is_silent(self.def)
    }
}
