//! `def : Addition<acme.op> { ... }` adds to an op's declaration from another file, so that a generated one needs no edit.

use rustc_hash::FxHashMap;

use crate::load::Files;
use crate::record::Record;
use patternc_schema::diagnostic::{Code, Diagnostic};

/// Takes the additions out of `records`. Their fields replace their ops' own, and their statements follow.
pub(super) fn merge(records: &mut Vec<Record>, files: &Files, diagnostics: &mut Vec<Diagnostic>) {
    let additions: Vec<Record> = records.extract_if(.., |record| record.base == "Addition").collect();
    if additions.is_empty() {
        return;
    }
    let ops = records.iter().enumerate().filter(|(_, record)| record.base == "Op");
    let ops: FxHashMap<String, usize> = ops.map(|(position, op)| (op.name().to_owned(), position)).collect();
    for Record { arguments, fields, body, span, .. } in additions {
        let Some((name, at)) =
            arguments.first().filter(|_| arguments.len() == 1).and_then(|it| Some((it.name()?, it.span)))
        else {
            diagnostics.push(Diagnostic::new(Code::Count, span, "the wrong arguments: write `Addition<op>`"));
            continue;
        };
        let is_builtin = |record: &Record| files.sources.file(record.span).is_builtin;
        // What is built in has been compiled, and other files count on it.
        let may_change = |op: &Record| {
            files.visibility.sees(at.file, op.span.file) && is_builtin(op) == files.sources.file(at).is_builtin
        };
        let Some(op) = ops.get(name).map(|&position| &mut records[position]).filter(|op| may_change(op)) else {
            let mut fault = Diagnostic::new(
                Code::UnknownName,
                at,
                format!("no file of yours that this one sees declares `{name}`"),
            );
            if ops.contains_key(name) {
                fault.help("include the file that does; a built-in op takes no additions");
            } else {
                fault.suggest(name, ops.keys());
            }
            diagnostics.push(fault);
            continue;
        };
        files.note_definition(at, name, op.span);
        op.fields.extend(fields);
        op.body.extend(body);
    }
}
