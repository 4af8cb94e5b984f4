//! Formats. The named ones are expanded here, so the engine gets one text, and formulas for what is not text.
//!
//! ```text
//! def doubled<$n> : Format<"$twice"> { let variables = (ins Int<i64>:$twice = $n * 2); derive $n = $twice / 2; }
//!
//! `of` doubled($size)   ->   `of` $twice#0 equation(0)
//! ```

mod named;
mod tokens;

use patternc_schema::diagnostic::Code;
use patternc_schema::format::{self, FormatError};
use patternc_schema::source::Span;
use patternc_schema::{AttributeKind, EnumDef, EnumStorage, TermDef};
use patternc_syntax::ast;
use std::hash::BuildHasher;

use super::names::Named;
use super::{Checker, leak_str};
use crate::record::Record;
use crate::types::{Shape, Ty};
use named::Expansion;
use tokens::FormatToken;

impl<'a> Checker<'a> {
    pub(super) fn declare_format(&mut self, record: &'a Record) {
        let same_name = self.formats.entry(record.name()).or_default();
        let is_twin = |other: &&(Span, &Record)| {
            other.0.file == record.span.file && other.1.parameters.len() == record.parameters.len()
        };
        let first = same_name.iter().find(is_twin).map(|other| other.0);
        same_name.push((record.span, record));
        if let Some(first) = first {
            self.defined_twice(record.name(), record.span, first);
        }
    }

    pub(super) fn define_op_format(&mut self, op: usize) {
        let record = self.ops[op].record;
        let Some(mut tokens) = self.expanded(record, Some(op)) else { return };
        let strips_all = record.field("stripped").is_some_and(|value| self.literal_bool(value));
        tokens = self.stripped(op, &tokens, strips_all);
        let def = &mut self.ops[op].def;
        def.format = Some(leak_str(&tokens::join(&tokens).0));
        def.fingerprint = rustc_hash::FxBuildHasher.hash_one((def.fingerprint, def.format));
        let def = *def;
        match format::parse_op(&def) {
            Ok(parsed) => self.report_flaws(record, format::op_flaws(&def, &parsed, &|a, b| self.term_named(a, b))),
            Err(error) => self.format_error(record, &tokens, error),
        }
    }

    /// Gives the declaration its format.
    pub(super) fn define_term_format(&mut self, record: &Record, def: &mut TermDef) {
        let tokens = self.expanded(record, None);
        def.format = tokens.as_ref().map_or("", |tokens| leak_str(&tokens::join(tokens).0));
        let is_faulty = tokens.is_none() && record.field("format").is_some();
        if !is_faulty
            && !self.files.visibility.is_prelude(record.span.file)
            && let Err(error) = format::parse_term(def)
        {
            self.format_error(record, &tokens.unwrap_or_default(), error);
        }
    }

    /// This waits until every type and attribute is declared.
    pub(super) fn find_term_flaws(&mut self, term: usize) {
        let (record, def) = (self.terms[term].record, self.terms[term].def);
        if let Ok(parsed) = format::parse_term(&def) {
            self.report_flaws(record, format::term_flaws(&def, &parsed, &|a, b| self.term_named(a, b)));
        }
    }

    /// `None` if the record has no format, or a faulty one.
    fn expanded(&mut self, record: &Record, op: Option<usize>) -> Option<Vec<FormatToken>> {
        let (errors, written) = (self.diagnostics.len(), record.field("format")?);
        let tokens = self.format_tokens(written);
        let tokens = Expansion::new(self, op).whole(&tokens);
        self.diagnostics[errors..].iter().all(|fault| !fault.is_error()).then_some(tokens)
    }

    fn format_tokens(&mut self, written: &ast::Expr) -> Vec<FormatToken> {
        let (text, mut places) = (self.literal_string(written), Vec::new());
        self.find_places(written, &mut places, &mut 100);
        tokens::split(text, |start, end| match places.get(start..end).filter(|_| places.len() == text.len()) {
            Some(&[first, .., last]) if first.file == last.file && first.start < last.end => {
                Span { end: last.end, ..first }
            }
            Some(&[first, ..]) => first,
            _ => written.span,
        })
    }

    /// Where each byte of a string was written. A name in a format is looked up from there, since `#` may join pieces
    /// from several files. `budget` counts constants, as [`Checker::literal`] does.
    fn find_places(&self, written: &ast::Expr, places: &mut Vec<Span>, budget: &mut u32) {
        let span = written.span;
        match (&written.kind, written.name().and_then(|name| self.find(name, span))) {
            (_, Some(Named::Constant(id))) if *budget > 0 => {
                *budget -= 1;
                self.find_places(&self.constants[id as usize].0.arguments[0], places, budget);
            }
            (ast::ExprKind::Binary("#", left, right), _) => {
                self.find_places(left, places, budget);
                self.find_places(right, places, budget);
            }
            (ast::ExprKind::String(bytes), _) => {
                let offsets = Some(tokens::offsets(self.files.sources.text(span))).filter(|it| it.len() == bytes.len());
                let byte_at = |offset: u32| Span { start: span.start + offset, end: span.start + offset + 1, ..span };
                places.extend((0..bytes.len()).map(|i| offsets.as_ref().map_or(span, |offsets| byte_at(offsets[i]))));
            }
            (ast::ExprKind::Name(name), _) => places.extend(std::iter::repeat_n(span, name.len())),
            (ast::ExprKind::Int(number), _) => places.extend(std::iter::repeat_n(span, number.to_string().len())),
            _ => {}
        }
    }

    /// Tells each `stripped` its name. With `strips_all` it also strips, as ODS does, all that is not `qualified`.
    fn stripped(&self, op: usize, mut rest: &[FormatToken], strips_all: bool) -> Vec<FormatToken> {
        let mut result: Vec<FormatToken> = Vec::new();
        while let Some(first) = rest.first() {
            let holds_elements = matches!(&*first.text, "(" | "oilist(" | "struct(");
            let (element, after) = rest.split_at(if holds_elements { 1 } else { tokens::extent(rest).unwrap_or(1) });
            let subject = match tokens::arguments(element)[..] {
                [subject] if first.is("stripped(") => subject,
                _ if strips_all && !after.first().is_some_and(|next| next.is("=")) => element,
                _ => &[],
            };
            let token = |text: &str| FormatToken::new(text, first.span);
            match self.stripped_name(op, subject) {
                Some(name) => {
                    result.push(token("stripped("));
                    result.extend_from_slice(subject);
                    result.extend(name.into_iter().flat_map(|name| [token(","), token(&format!("`{name}`"))]));
                    result.push(token(")"));
                }
                None => result.extend_from_slice(element),
            }
            rest = after;
        }
        result
    }

    /// `None` if there is nothing to strip, and `Some(None)` if that takes no name.
    fn stripped_name(&self, op: usize, element: &[FormatToken]) -> Option<Option<&'static str>> {
        let decl = &self.ops[op];
        let shape: &Shape = match element {
            [open, group, _] if open.is("type(") => {
                let mut groups = decl.def.operands.iter().chain(decl.def.results);
                let position = groups.position(|other| Some(other.name) == group.variable())?;
                decl.operand_shapes.iter().chain(&decl.result_shapes).nth(position)?
            }
            [attribute] => {
                let slot = decl.def.slots().position(|other| Some(other.name) == attribute.variable())?;
                match (decl.def.slot(slot as u8).kind, &decl.attribute_types[slot]) {
                    (AttributeKind::Ints(_), _)
                    | (AttributeKind::Enum(EnumDef { storage: EnumStorage::Text { .. }, .. }), _) => return Some(None),
                    (_, Ty::Attr(shape)) => shape,
                    _ => return None,
                }
            }
            _ => return None,
        };
        let (first, others) = shape.0.as_ref()?.split_first()?;
        let def = &self.terms[first.term as usize].def;
        (others.iter().all(|case| case.term == first.term) && !def.format.is_empty()).then_some(Some(def.name))
    }

    fn term_named(&self, is_type: bool, name: &str) -> Option<TermDef> {
        self.terms.iter().map(|term| term.def).rfind(|def| def.name == name && def.is_type == is_type)
    }

    fn report_flaws(&mut self, record: &Record, flaws: Vec<String>) {
        let span = record.field("format").map_or(record.span, |format| format.span);
        for flaw in flaws {
            self.error(Code::Format, span, format!("the format of `{}` cannot work: {flaw}", record.name()));
        }
    }

    fn format_error(&mut self, record: &Record, tokens: &[FormatToken], error: FormatError) {
        let (text, starts) = tokens::join(tokens);
        let span = match starts.partition_point(|&start| start <= error.offset).checked_sub(1) {
            Some(token) if error.offset < text.len() => tokens[token].span,
            _ => record.field("format").map_or(record.span, |format| format.span),
        };
        self.error(Code::Declaration, span, format!("in the format of `{}`: {}", record.name(), error.message));
    }
}
