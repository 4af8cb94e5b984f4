//! The format of a type or an attribute.

use super::grammar::{self, ItemResolver, Parsed, Unresolved, UnresolvedKind, fail, misused};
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

/// How each directive is called, for the message when it is called wrongly.
pub(super) const USAGE: &[&str] = &[
    "unprefixed($types)",
    "unquoted($strings)",
    "identity($string)",
    "nameless($terms, `name`)",
    "stripped($terms, `name`)",
    "qualified($parameter)",
    "dimensions($numbers)",
    "next($list)",
    "struct($parameter, ...)",
    "oilist(`keyword` elements | ...)",
    "ref($parameter)",
];

impl TermItem {
    /// That of its parameter.
    pub fn position(&self) -> usize {
        let (Self::Parameter { position, .. }
        | Self::ParameterIs { position, .. }
        | Self::Dimensions { position }
        | Self::Next { position, .. }) = *self;
        position.into()
    }

    /// Whether it has no text.
    pub fn is_silent(&self, def: &TermDef) -> bool {
        match *self {
            TermItem::Parameter { position, spelling } => {
                let parameter = &def.parameters[position as usize];
                parameter.kind == ParameterKind::Bool && !parameter.list && spelling != TermSpelling::Qualified
            }
            TermItem::ParameterIs { .. } => true,
            TermItem::Dimensions { .. } | TermItem::Next { .. } => false,
        }
    }
}

struct Parameters<'a> {
    def: &'a TermDef,
    mentioned: u64,
}

impl Parameters<'_> {
    fn position(&mut self, node: &Unresolved) -> Parsed<u8> {
        let UnresolvedKind::Variable(name) = node.kind else { return fail(node.offset, "expected a parameter") };
        let Some(position) = self.def.parameters.iter().position(|parameter| parameter.name == name) else {
            return fail(node.offset, format!("`{}` has no parameter `${name}`", self.def.name));
        };
        self.mentioned |= 1 << position;
        Ok(position as u8)
    }

    fn directive(&mut self, offset: usize, name: &str, arguments: &[Unresolved]) -> Parsed<TermItem> {
        use ParameterKind::{Attr, Bool, Int, String, Type};
        let (argument, spelling, kinds, what): (_, _, &[_], _) = match (name, arguments) {
            ("unprefixed", [argument]) => (argument, TermSpelling::Unprefixed, &[Type], "types"),
            ("unquoted", [argument]) => (argument, TermSpelling::Unquoted, &[String], "strings"),
            ("identity", [argument]) => (argument, TermSpelling::Identity, &[String], "strings"),
            ("qualified", [argument]) => (argument, TermSpelling::Qualified, &[Int, Bool, String, Type, Attr], ""),
            ("nameless", [argument, name]) => {
                (argument, TermSpelling::Nameless(name.text()?), &[Type, Attr], "types or attributes")
            }
            ("stripped", [argument, name]) => {
                (argument, TermSpelling::Stripped(name.text()?), &[Type, Attr], "types or attributes")
            }
            ("next", [list]) => {
                return Ok(TermItem::Next { position: self.list(list)?, spelling: TermSpelling::Plain });
            }
            ("dimensions", [shape]) => {
                let position = self.list(shape)?;
                return match self.def.parameters[position as usize].kind {
                    Int => Ok(TermItem::Dimensions { position }),
                    _ => fail(shape.offset, "expected a parameter that is a list of numbers"),
                };
            }
            _ => return misused(offset, name, USAGE),
        };
        let item = match argument.call("next") {
            Some([list]) => TermItem::Next { position: self.list(list)?, spelling },
            _ => TermItem::Parameter { position: self.position(argument)?, spelling },
        };
        if !kinds.contains(&self.def.parameters[item.position()].kind) {
            return fail(argument.offset, format!("expected a parameter that holds {what}"));
        }
        Ok(item)
    }

    fn list(&mut self, node: &Unresolved) -> Parsed<u8> {
        let position = self.position(node)?;
        match self.def.parameters[position as usize].list {
            true => Ok(position),
            false => fail(node.offset, "expected a parameter that is a list"),
        }
    }
}

impl ItemResolver for Parameters<'_> {
    type Item = TermItem;

    fn resolve(&mut self, node: &Unresolved, value: Option<&Unresolved>) -> Parsed<TermItem> {
        if let UnresolvedKind::Directive(name, arguments) = &node.kind {
            return match value {
                None => self.directive(node.offset, name, arguments),
                Some(_) => fail(node.offset, "only a parameter can be followed by `=`"),
            };
        }
        let position = self.position(node)?;
        let parameter = &self.def.parameters[position as usize];
        let Some(value) = value else { return Ok(TermItem::Parameter { position, spelling: TermSpelling::Plain }) };
        let value = match (parameter.list, parameter.kind, &value.kind, value.word()) {
            (true, _, UnresolvedKind::EmptyList, _) => Constant::EmptyList,
            (false, ParameterKind::Int, UnresolvedKind::Number(number), _) => Constant::Number(*number),
            (false, ParameterKind::Bool, _, Some(word @ ("true" | "false"))) => {
                Constant::Number((word == "true").into())
            }
            (false, ParameterKind::String, UnresolvedKind::Text(text), _) => Constant::String(text),
            _ => return fail(value.offset, format!("`${}` cannot be given this value", parameter.name)),
        };
        Ok(TermItem::ParameterIs { position, value })
    }

    fn field(&mut self, node: &Unresolved) -> Parsed<(&'static str, TermItem)> {
        let (key, value) = node.keyed();
        let mut item = self.resolve(value, None)?;
        if let TermItem::Parameter { spelling: spelling @ TermSpelling::Plain, .. } = &mut item {
            *spelling = TermSpelling::Qualified;
        }
        Ok((key.unwrap_or(self.def.parameters[item.position()].name), item))
    }

    fn is_silent(&self, item: &TermItem) -> bool {
        item.is_silent(self.def)
    }
}
