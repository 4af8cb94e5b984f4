//! `print`, which shows a value of any type.

use patternc_schema::natives::Native;
use patternc_schema::program::Expr;
use patternc_schema::source::Span;

use super::{Checker, Typed};
use crate::types::Ty;

/// A record may hold its own kind, and the code that shows it must end.
const MAX_RECORD_DEPTH: usize = 3;

impl Checker<'_> {
    /// Writes one line: the place of the call, and then the values.
    pub(super) fn print(&mut self, values: Vec<Typed>, span: Span) -> Typed {
        let place = self.places.location(&self.files.sources, span);
        let mut line = self.string(&format!("{place}:"));
        for value in values {
            line = joined([line, self.string(" "), self.described(value, 0)]);
        }
        Typed::new(Expr::native(Native::Print, [line]), Ty::Void, span)
    }

    fn described(&mut self, value: Typed, depth: usize) -> Expr {
        let (span, mut steps) = (value.span, Vec::new());
        let value = self.hold(value, &mut steps);
        let word = value.expr.clone();
        let text = match value.ty.clone() {
            Ty::Int | Ty::Bool => return self.printed(value).unwrap_or_default().after(steps),
            Ty::Op(_) => Expr::native(Native::ShowOp, [word.clone()]),
            Ty::Value(_) => Expr::native(Native::ShowValue, [word.clone()]),
            Ty::Layout(_) => Expr::native(Native::ShowValue, [word.clone().part(0)]),
            Ty::Block => self.listed("block", Native::Ops, Ty::Op(None), value),
            Ty::Region => self.listed("region", Native::Blocks, Ty::Block, value),
            Ty::List(ty) => {
                let each = |checker: &mut Self, item, _| checker.described(Typed::new(item, *ty, span), depth);
                Expr::native(Native::ShowList, [self.map_list(word.clone(), each)])
            }
            Ty::Tuple(types) => self.parts("", types.into_iter().map(|ty| (String::new(), ty)), &value, depth),
            Ty::Record(id) if depth < MAX_RECORD_DEPTH => {
                let decl = &self.records[id as usize];
                let fields = decl.fields.iter().map(|(name, ty)| (format!("{} = ", name.text), ty.clone()));
                self.parts(decl.record.name(), fields.collect::<Vec<_>>().into_iter(), &value, depth + 1)
            }
            Ty::Map(types) => {
                let lists = [Native::MapKeys, Native::MapValues].map(|list| Expr::native(list, [word.clone()]));
                let entries = Ty::list(Ty::Tuple(types.to_vec()));
                self.described(Typed::new(Expr::native(Native::Zip, lists), entries, span), depth)
            }
            ty => self.printed(value).unwrap_or_else(|| self.string(&self.show(&ty))),
        };
        let is_unset = Expr::native(Native::Equal, [word, Expr::NOTHING]);
        Expr::choose(is_unset, self.string("?"), text).after(steps)
    }

    fn listed(&mut self, name: &str, list: Native, item: Ty, value: Typed) -> Expr {
        let items = Typed::new(Expr::native(list, [value.expr]), Ty::list(item), value.span);
        joined([self.string(name), self.described(items, 0)])
    }

    fn parts(&mut self, name: &str, parts: impl Iterator<Item = (String, Ty)>, tuple: &Typed, depth: usize) -> Expr {
        let mut text = self.string(&format!("{name}("));
        for (i, (label, ty)) in parts.enumerate() {
            let part = self.described(Typed::new(tuple.expr.clone().part(i), ty, tuple.span), depth);
            text = joined([text, self.string(&format!("{}{label}", if i == 0 { "" } else { ", " })), part]);
        }
        joined([text, self.string(")")])
    }
}

pub(super) fn joined(texts: impl IntoIterator<Item = Expr>) -> Expr {
    texts.into_iter().reduce(|a, b| Expr::native(Native::JoinStrings, [a, b])).unwrap_or_default()
}
