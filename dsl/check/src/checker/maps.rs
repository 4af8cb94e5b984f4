//! Maps. The engine compares keys as words, so each key is first brought to the one word that stands for it.

use patternc_schema::diagnostic::Code;
use patternc_schema::natives::Native;
use patternc_schema::program::Expr;
use patternc_syntax::ast::{self, ExprKind};

use super::{Checker, Typed};
use crate::types::Ty;

impl Checker<'_> {
    /// The type `map<K, V>`, if that is what is written.
    pub(super) fn map_type(&mut self, expr: &ast::Expr) -> Option<Ty> {
        let ExprKind::Generic(name, arguments) = &expr.kind else { return None };
        if &*name.text != "map" || self.find("map", name.span).is_some() {
            return None;
        }
        let [key, value] = &arguments[..] else {
            self.error(Code::Count, expr.span, "write `map<key type, value type>`");
            return Some(Ty::Error);
        };
        let parts = [key, value].map(|part| self.resolve_type(&part.value));
        if parts[0].has(&|ty| matches!(ty, Ty::Map(_) | Ty::Record(_) | Ty::Layout(_) | Ty::Point | Ty::Void)) {
            let message = format!("`{}` cannot be a map's key", self.show(&parts[0]));
            self.error(Code::TypeMismatch, key.value.span, message)
                .help("use a number, a string, a type, an attribute, a part of the IR, or a list or tuple of those");
            return Some(Ty::Error);
        }
        Some(Ty::Map(Box::new(parts)))
    }

    pub(super) fn map_key(&mut self, key: Typed, ty: &Ty) -> Expr {
        if ty.has(&|ty| matches!(ty, Ty::Variable(_))) {
            self.error(Code::TypeMismatch, key.span, "the type of a map's keys must be known where one is given");
        }
        let span = key.span;
        let key = Typed::new(self.coerce(key, ty), ty.clone(), span);
        self.key_word(key)
    }

    /// `contains(map, key)` or `remove(map, key)`.
    pub(super) fn with_key(&mut self, native: Native, map: Typed, key: Typed) -> Expr {
        let Ty::Map(parts) = &map.ty else {
            self.mismatch(&map, "a map");
            return Expr::NOTHING;
        };
        Expr::native(native, [map.expr, self.map_key(key, &parts[0])])
    }

    fn key_word(&mut self, key: Typed) -> Expr {
        let (span, mut steps) = (key.span, Vec::new());
        let list = match key.ty.clone() {
            // The high half says what it points to.
            Ty::Value(_) | Ty::Op(_) => return Expr::native(Native::BitAnd, [key.expr, Expr::Word(u32::MAX.into())]),
            Ty::List(ty) => self.map_list(key.expr, |checker, item, _| checker.key_word(Typed::new(item, *ty, span))),
            Ty::Tuple(types) => {
                let tuple = self.hold(key, &mut steps).expr;
                let parts = types.into_iter().enumerate();
                Expr::List(parts.map(|(i, ty)| self.key_word(Typed::new(tuple.clone().part(i), ty, span))).collect())
            }
            _ => return key.expr,
        };
        Expr::native(Native::Freeze, [list]).after(steps)
    }
}
