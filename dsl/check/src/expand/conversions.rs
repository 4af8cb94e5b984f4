//! Gives the rules of `structural-conversion.pdl` to the conversions of each file that includes it.

use std::path::Path;

use patternc_schema::source::Span;
use patternc_syntax::ast::{Argument, Expr, ExprKind, Ident, Item};

use super::{Expander, TemplateScope};
use crate::record::Record;

const FILE: &str = "structural-conversion.pdl";

/// That file's multiclass of a pass and its type converter. One of this name in another file needs its `defm`.
pub(super) const STRUCTURAL: &str = "StructuralConversion";

impl Expander<'_> {
    pub(super) fn add_structural_conversions(&mut self) {
        let is_in_file = |span: Span| Path::new(&self.files.sources.file(span).name).ends_with(FILE);
        let mut candidates = self.templates_named(STRUCTURAL).into_iter();
        let Some((defined_at, multiclass)) = candidates.find(|entry| is_in_file(entry.0)) else { return };
        let sees_it = |pass: &&Record| self.files.visibility.sees(pass.span.file, defined_at.file);
        let passes = self.records.iter().filter(|record| record.base == "Conversion").filter(sees_it);
        let wanted: Vec<_> = passes.filter_map(|pass| self.lacking(pass)).collect();
        for (pass, types) in wanted {
            self.add_structural(multiclass, &pass, types);
        }
    }

    /// A pass's name and its converter, unless it has the rules already. A built-in converter has its own lowerings of
    /// functions, and these follow its calling convention.
    fn lacking(&self, pass: &Record) -> Option<(Ident, Expr)> {
        let (name, types) = (pass.name.as_ref()?, pass.field("types")?);
        let is_own_converter = |record: &Record| {
            record.base == "TypeConverter"
                && Some(record.name()) == types.name()
                && !self.files.sources.file(record.span).is_builtin
        };
        let lacks = !self.structural_passes.contains(&name.text) && self.records.iter().any(is_own_converter);
        lacks.then(|| (name.clone(), types.clone()))
    }

    fn add_structural(&mut self, multiclass: &Item, pass: &Ident, types: Expr) {
        let class = Ident { text: STRUCTURAL.into(), span: pass.span };
        let named = Expr { kind: ExprKind::Name(pass.text.clone()), span: pass.span };
        let arguments = [named, types].map(|value| Argument { label: None, value, default: None });
        self.instantiate(multiclass, &class, &arguments, None, &TemplateScope::default());
    }
}
