//! Checks a migrated file by today's declarations.

use patternc_ir::Loc;
use patternc_ir::fault::Fault;
use patternc_rewrite::verify::verify_text;
use patternc_text::{self as text, Reader};

use crate::migration::{Migration, NEW};
use crate::outline::{StatementKind, TextOutline};
use crate::scanner::{Extent, scan};
use crate::splits::{self, is_meant_to_fail, shifted};
use crate::tokens::unquoted;

type Checked<T = ()> = Result<T, Box<Fault>>;

/// An `expected-error` this near to a fault, in lines, is taken to be about it.
const NEARBY_LINES: usize = 8;

/// What is not valid in a text. There is at most one fault for each part.
#[derive(Default)]
pub struct Verdict {
    pub faults: Vec<Fault>,
    /// In the parts that expect an error somewhere else, which may or may not be the same one.
    pub suspicions: Vec<Fault>,
}

impl Migration {
    /// Reads and verifies a text as `opt` would. Where that cannot be done, for an op's syntax is not declared, each
    /// declared op must still read by its own syntax.
    pub fn read_back(&self, text: &[u8]) -> Verdict {
        let mut verdict = Verdict::default();
        let Err(whole) = verify_text(&self.rulebook, text, 0..text.len()) else { return verdict };
        let start = text::after_byte_order_mark(text, 0);
        let context = text::new_context(self.rulebook.clone());
        let mut reader = Reader::for_fragments(&context, false);
        let outline_of = |text, start| {
            let known = &mut |word: &[u8]| self.short_names.get(word).map(|&kind| context.traits(kind));
            scan(text, start, Extent::Whole, known, None)
        };
        // A marker inside an op is an ornament.
        let mut parts = splits::parts(text);
        if let Ok(outline) = outline_of(text, start) {
            let tops = outline.regions.iter().filter(|region| region.owner.is_none()).skip(1);
            let mut bounds = vec![0];
            bounds.extend(tops.map(|top| parts[parts.partition_point(|it| it.start <= top.range.start) - 1].start));
            bounds.push(text.len());
            bounds.dedup();
            parts = bounds.windows(2).map(|pair| pair[0]..pair[1]).collect();
        }
        let is_alone = parts.len() == 1;
        for range in parts {
            let part = &text[range.clone()];
            let outline = outline_of(part, start.saturating_sub(range.start));
            let fault = match outline.and_then(|outline| self.read_each(&outline, &mut reader)) {
                Ok(true) if is_alone => Some(whole.clone()),
                Ok(true) => verify_text(&self.rulebook, part, 0..part.len()).err(),
                read => read.err(),
            };
            match fault.map(|fault| *fault) {
                Some(fault) if is_expected(part, fault.at) => {}
                fault if is_meant_to_fail(part) => verdict.suspicions.extend(shifted(fault, range.start)),
                fault => verdict.faults.extend(shifted(fault, range.start)),
            }
        }
        verdict
    }

    /// Reads each declared op alone, and says whether there is no other custom syntax.
    fn read_each<'a>(&self, outline: &TextOutline<'a>, reader: &mut Reader<'a>) -> Checked<bool> {
        let (text, registry, mut is_all_declared) = (outline.text, &self.rulebook.registry, true);
        for statement in &outline.statements {
            let (start, written) = (statement.name.start, &text[statement.name.clone()]);
            let (name, is_generic) = (unquoted(written), written.starts_with(b"\""));
            // Under an undeclared op, a bare word may be a keyword, or an op of that op's dialect.
            let short = || self.short_names.get(name).copied().filter(|_| is_all_declared);
            let kind = registry.op_named(name).or_else(short);
            let read = match (statement.role, kind) {
                // An alias may be written in a dialect's own way, and a location may name a later one.
                (StatementKind::Alias, _) => reader.lone_alias(&text[start..]).or(Ok(())),
                (StatementKind::Op, Some(kind)) => {
                    reader.lone_op(&text[start..], kind, &[]).map(drop).or_else(|fault| {
                        let beyond = registry.op_named(&[NEW, name].concat()).filter(|_| !is_generic);
                        is_all_declared = false;
                        beyond.and_then(|kind| reader.lone_op(&text[start..], kind, &[]).ok()).map(drop).ok_or(fault)
                    })
                }
                (role, _) => {
                    is_all_declared &= role != StatementKind::Op || is_generic || !name.contains(&b'.');
                    Ok(())
                }
            };
            read.map_err(|fault| Fault::new(Loc(fault.at.0 + start as u32), fault.message))?;
            reader.body = Default::default();
        }
        Ok(is_all_declared)
    }
}

fn is_expected(text: &[u8], at: Loc) -> bool {
    let (before, after) = text.split_at((at.0 as usize).min(text.len()));
    let start = memchr::memrchr_iter(b'\n', before).nth(NEARBY_LINES).unwrap_or(0);
    let end = memchr::memchr_iter(b'\n', after).nth(NEARBY_LINES).unwrap_or(after.len());
    is_meant_to_fail(&text[start..before.len() + end])
}
