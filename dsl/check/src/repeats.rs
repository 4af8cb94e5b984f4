//! A template's fault is found in each expansion, and a rule's in each order of its operands. It is reported once.

use patternc_schema::diagnostic::{Code, Diagnostic};
use patternc_schema::source::Span;
use rustc_hash::FxHashMap;

use crate::record::Record;

/// Sorts the faults by their places, and drops those that repeat the one before.
pub(crate) fn drop_at_one_place(faults: &mut Vec<Diagnostic>) {
    faults.sort_by(|a, b| (a.span, &a.message).cmp(&(b.span, &b.message)));
    faults.dedup_by(|a, b| a.span == b.span && (a.message == b.message || (a.is_error() && is_alike(a, b))));
}

/// A fault of a whole definition is shown at its name. Of those that have all their text from one class, only the first
/// keeps it, and points to the class.
pub(crate) fn drop_in_one_class(faults: &mut Vec<Diagnostic>, records: &[Record]) {
    if faults.is_empty() {
        return;
    }
    let texts: FxHashMap<Span, Vec<Span>> = records.iter().map(|record| (record.span, text_of(record))).collect();
    let mut firsts: FxHashMap<&[Span], Vec<usize>> = FxHashMap::default();
    drop_at_one_place(faults);
    for fault in std::mem::take(faults) {
        // These are about how one rule stands to the others.
        let is_own = !matches!(fault.code, Code::Overlap | Code::Shadowed | Code::Unsound | Code::DefinedTwice);
        let Some(text) = texts.get(&fault.span).filter(|text| is_own && !text.is_empty()) else {
            faults.push(fault);
            continue;
        };
        let earlier = firsts.entry(text).or_default();
        match earlier.iter().find(|&&i| is_alike(&faults[i], &fault) && faults[i].help == fault.help) {
            Some(&i) => {
                let first = &mut faults[i];
                if first.related.iter().all(|related| related.0 != text[0]) {
                    first.related(text[0], "the same goes for other uses of this");
                }
                first.rules.extend(fault.rules);
            }
            None => {
                earlier.push(faults.len());
                faults.push(fault);
            }
        }
    }
}

/// Where its parts were written. The fields of a rule only say when it is tried.
fn text_of(record: &Record) -> Vec<Span> {
    let fields = if matches!(record.base, "Pat" | "Rule") { &[][..] } else { &record.fields };
    let parts = record.arguments.iter().map(|it| it.span).chain(record.body.iter().map(|it| it.span));
    parts.chain(fields.iter().map(|field| field.name.span)).collect()
}

/// Whether two messages differ only in the names that they quote, as those for two uses of one class do.
fn is_alike(a: &Diagnostic, b: &Diagnostic) -> bool {
    a.code == b.code && a.message.split('`').step_by(2).eq(b.message.split('`').step_by(2))
}
