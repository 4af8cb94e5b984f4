//! Examples. Their MLIR is only text here: `patternc test` reads it.

use super::Checker;
use crate::record::Record;
use patternc_schema::PassDef;
use patternc_schema::diagnostic::Code;
use patternc_schema::example::{Example, ExampleText, Expectation};
use patternc_syntax::ast::{self, ExprKind};

impl Checker<'_> {
    pub(super) fn example(&mut self, record: &Record, passes: &[PassDef]) -> Option<Example> {
        let texts: Vec<ExampleText> = record.arguments.iter().map(|argument| self.example_text(argument)).collect();
        let expectation = match (record.base, texts.get(1).cloned()) {
            ("Example", output) => Expectation::Output(output?),
            ("Refused", message) => Expectation::Refused(message?),
            ("Prints", printed) => Expectation::Prints(printed?),
            _ => Expectation::Unchanged,
        };
        let options = record.field("options").map(|options| self.literal_string(options));
        if options.is_some() && record.field("pass").is_none() {
            self.error(Code::Declaration, record.span, "this example has options, but names no pass to give them to")
                .help("add `let pass = Name;`");
        }
        let passes = record.field("pass").map(|pass| {
            let items = match self.literal(pass).kind {
                ExprKind::List(items) => items,
                _ => vec![pass.clone()],
            };
            let step = |item: &ast::Expr| match self.literal(item).kind {
                ExprKind::String(_) => Some(self.literal_string(item).to_owned()),
                _ => Some(format!("{}{{{}}}", passes[self.resolve_pass(item)? as usize].flag, options.unwrap_or(""))),
            };
            items.iter().filter_map(step).collect()
        });
        let input = texts.into_iter().next()?;
        Some(Example { name: self.rule_name(record), span: record.span, input, expectation, passes })
    }

    fn example_text(&mut self, expr: &ast::Expr) -> ExampleText {
        ExampleText { text: self.literal_string(expr), span: expr.span }
    }
}
