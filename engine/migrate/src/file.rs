//! A whole file: the code of its parts, then its `RUN:` lines, then its FileCheck lines.

use std::collections::BTreeMap;
use std::ops::Range;

use memchr::memmem;
use patternc_ir::Loc;
use patternc_ir::fault::Fault;
use rayon::prelude::*;

use super::code::{self, Code};
use super::commands::{self, Script};
use super::edits::Names;
use super::gather::gather;
use super::tokens::{Kind, bare_token, comments, unquoted};
use super::{Migrated, Migration, TODAY, Unchecked, checks};

pub const SPLIT_MARKER: &[u8] = b"// -----";

/// What the code of all the parts shows about the file.
#[derive(Default)]
pub struct Evidence {
    /// Whether the user has named a release, or some code has changed.
    pub is_old: bool,
    /// The ops, types and attributes that have changed, as they were written.
    pub changed: Names,
}

/// A stretch of the file that is migrated by itself.
struct Part {
    range: Range<usize>,
    /// `None` if it is wrong on purpose, and is left as it is.
    code: Option<Code>,
}

/// The text has no byte-order mark.
pub fn migrate(rules: &Migration, source: &[u8]) -> Result<Migrated, Vec<Fault>> {
    let script = Script::read(source);
    let (mut parts, mut warnings) = migrate_code(rules, source, script.splits_input())?;
    let (mut evidence, mut undeclared) = (
        Evidence { is_old: rules.release.is_some_and(|release| release < TODAY), ..Evidence::default() },
        Names::new(),
    );
    let mut doubts = Vec::new();
    for Part { range, code } in &mut parts {
        let Some(Code { text, reports }) = code else { continue };
        doubts.extend(shifted(std::mem::take(&mut reports.doubts), range.start));
        evidence.is_old |= text.is_some();
        evidence.changed.append(&mut reports.changed);
        undeclared.append(&mut reports.undeclared);
        warnings.extend(shifted(std::mem::take(&mut reports.warnings), range.start));
    }
    let unchecked = first_uses(source, &undeclared);
    // Were the rest migrated, the file would be of two releases, and no `--from` would be right for it any more.
    if !doubts.is_empty() {
        return Ok(Migrated { text: None, warnings: doubts, unchecked, needs_release: true });
    }

    let plan = commands::plan(rules, source, &script, &evidence);
    let finish = |Part { range, code }: Part| {
        let old = &source[range.clone()];
        let Some(Code { text, reports }) = code else { return (range, None, Vec::new()) };
        let (checked, stale) = checks::migrate(rules, old, text.as_deref(), &reports, &plan.prefixes, &evidence);
        let text = checked.or(text);
        let gathered = gather(rules, text.as_deref().unwrap_or(old), &reports.gathered);
        (range.clone(), gathered.or(text), shifted(stale, range.start).collect())
    };
    let mut text: Vec<u8> = Vec::new();
    let finished: Vec<_> = parts.into_par_iter().map(finish).collect();
    let is_changed = finished.iter().any(|part| part.1.is_some()) || plan.changes_anything();
    for (range, new, stale) in finished {
        warnings.extend(stale);
        match new {
            Some(new) if text.is_empty() => text = new,
            new if is_changed => text.extend_from_slice(new.as_deref().unwrap_or(&source[range])),
            _ => {}
        }
    }
    let text = plan.apply(&text).unwrap_or(text);
    warnings.extend(plan.warnings);
    warnings.sort_by_key(|warning| warning.at);
    Ok(Migrated { text: (is_changed && text != source).then_some(text), warnings, unchecked, needs_release: false })
}

/// A marker may also be a mere ornament, with names that reach across it. So the parts are only taken apart if a
/// command says so, or if the whole fails and one of them is meant to.
fn migrate_code(rules: &Migration, source: &[u8], is_split: bool) -> Result<(Vec<Part>, Vec<Fault>), Vec<Fault>> {
    if !is_split {
        match code::migrate(rules, source) {
            Ok(code) => return Ok((vec![Part { range: 0..source.len(), code: Some(code) }], Vec::new())),
            Err(errors) if !is_meant_to_fail(source) => return Err(errors),
            Err(_) => {}
        }
    }
    let results: Vec<_> =
        parts(source).into_par_iter().map(|it| (code::migrate(rules, &source[it.clone()]), it)).collect();
    let (mut parts, mut warnings, mut errors) = (Vec::new(), Vec::new(), Vec::new());
    for (result, range) in results {
        let code = result.map_err(|found| match is_meant_to_fail(&source[range.clone()]) {
            true => warnings.extend(shifted(found, range.start).take(1).map(|fault| Fault {
                message: format!("this part expects an error, and is left as it is: {}", fault.message),
                ..fault
            })),
            false => errors.extend(shifted(found, range.start)),
        });
        parts.push(Part { range, code: code.ok() });
    }
    if errors.is_empty() { Ok((parts, warnings)) } else { Err(errors) }
}

/// Each but the first starts with its marker.
pub fn parts(text: &[u8]) -> Vec<Range<usize>> {
    let is_marker =
        |it: &Range<usize>| text[it.clone()].strip_prefix(SPLIT_MARKER).is_some_and(|it| !it.starts_with(b"-"));
    let mut bounds = vec![0];
    bounds.extend(comments(text).filter(is_marker).map(|marker| marker.start).chain([text.len()]));
    bounds.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

pub fn is_meant_to_fail(text: &[u8]) -> bool {
    memmem::find(text, b"expected-error").is_some()
}

/// Faults whose places were counted from `start`.
pub fn shifted(faults: impl IntoIterator<Item = Fault>, start: usize) -> impl Iterator<Item = Fault> {
    faults.into_iter().map(move |mut fault| {
        fault.at.0 += start as u32;
        fault.related.iter_mut().for_each(|related| related.0.0 += start as u32);
        fault
    })
}

/// For each dialect, where the first of these names stands. Threads meet them in no fixed order, so they are sought.
fn first_uses(text: &[u8], names: &Names) -> Vec<Unchecked> {
    let dialect = |name: &[u8]| String::from_utf8_lossy(name.split(|&byte| byte == b'.').next().unwrap_or(name)).into();
    let mut places: BTreeMap<String, Option<usize>> = names.iter().map(|name| (dialect(name), None)).collect();
    let (mut missing, mut position) = (places.len(), 0);
    while let Some(next) = bare_token(text, position).filter(|_| missing > 0) {
        position = next.end;
        let name = unquoted(&text[next.start + usize::from(next.kind == Kind::Term)..next.end]);
        if let Some(place @ None) = names.contains(name).then(|| places.get_mut(&dialect(name))).flatten() {
            (*place, missing) = (Some(next.start), missing - 1);
        }
    }
    let found = places.into_iter().map(|(dialect, at)| Unchecked { dialect, at: Loc(at.unwrap_or(0) as u32) });
    let mut found: Vec<_> = found.collect();
    found.sort_by_key(|it| it.at);
    found
}
