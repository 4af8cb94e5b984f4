//! A whole file: the code of its parts, then its `RUN:` lines, then its FileCheck lines.

use std::collections::BTreeMap;
use std::ops::Range;

use patternc_ir::Loc;
use patternc_ir::fault::Fault;
use patternc_text as text;
use rayon::prelude::*;

use crate::code::MigratedCode;
use crate::commands::Script;
use crate::earlier::Evidence;
use crate::edits::NameSet;
use crate::gather::gather;
use crate::migration::{Migration, TODAY};
use crate::splits::{is_meant_to_fail, parts, shifted};
use crate::tokens::{TokenKind, bare_token, unquoted};
use crate::{checks, code, commands, splits};

/// A stretch of the file that is migrated by itself.
struct Split {
    range: Range<usize>,
    /// `None` if it is wrong on purpose, and is left as it is.
    code: Option<MigratedCode>,
}

/// The text has no byte-order mark.
pub fn migrate(rules: &Migration, source: &[u8]) -> Result<Migrated, Vec<Fault>> {
    let script = Script::read(source);
    let (mut parts, mut warnings) = migrate_code(rules, source, script.splits_input())?;
    let (mut evidence, mut undeclared) = (
        Evidence { is_old: rules.release.is_some_and(|release| release < TODAY), ..Evidence::default() },
        NameSet::new(),
    );
    let mut doubts = Vec::new();
    for Split { range, code } in &mut parts {
        let Some(MigratedCode { text, reports }) = code else { continue };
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
    let finish = |Split { range, code }: Split| {
        let old = &source[range.clone()];
        let Some(MigratedCode { text, reports }) = code else { return (range, None, Vec::new()) };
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
fn migrate_code(rules: &Migration, source: &[u8], is_split: bool) -> Result<(Vec<Split>, Vec<Fault>), Vec<Fault>> {
    if !is_split {
        match code::migrate(rules, source) {
            Ok(code) => return Ok((vec![Split { range: 0..source.len(), code: Some(code) }], Vec::new())),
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
        parts.push(Split { range, code: code.ok() });
    }
    if errors.is_empty() { Ok((parts, warnings)) } else { Err(errors) }
}

/// For each dialect, where the first of these names stands. Threads meet them in no fixed order, so they are sought.
fn first_uses(text: &[u8], names: &NameSet) -> Vec<Unchecked> {
    let dialect = |name: &[u8]| String::from_utf8_lossy(name.split(|&byte| byte == b'.').next().unwrap_or(name)).into();
    let mut places: BTreeMap<String, Option<usize>> = names.iter().map(|name| (dialect(name), None)).collect();
    let (mut missing, mut position) = (places.len(), 0);
    while let Some(next) = bare_token(text, position).filter(|_| missing > 0) {
        position = next.end;
        let name = unquoted(&text[next.start + usize::from(next.kind == TokenKind::Term)..next.end]);
        if let Some(place @ None) = names.contains(name).then(|| places.get_mut(&dialect(name))).flatten() {
            (*place, missing) = (Some(next.start), missing - 1);
        }
    }
    let found = places.into_iter().map(|(dialect, at)| Unchecked { dialect, at: Loc(at.unwrap_or(0) as u32) });
    let mut found: Vec<_> = found.collect();
    found.sort_by_key(|it| it.at);
    found
}

impl Migration {
    /// Migrates a file, or lists all in it that cannot be. It uses rayon's threads, and deep input
    /// needs as much stack as [`text::read`] does.
    pub fn migrate(&self, source: &[u8]) -> Result<Migrated, Vec<Fault>> {
        let start = text::after_byte_order_mark(source, 0);
        if source.len() >= u32::MAX as usize {
            return Err(vec![*Fault::new(Loc(0), "this file is larger than the limit of 4 GB")]);
        } else if let Some(fault) = text::recognize(source, start) {
            return Err(vec![*fault]);
        }
        let shifted = |faults: Vec<Fault>| splits::shifted(faults, start).collect();
        let mut migrated = migrate(self, &source[start..]).map_err(shifted)?;
        migrated.warnings = shifted(migrated.warnings);
        migrated.unchecked.iter_mut().for_each(|unchecked| unchecked.at.0 += start as u32);
        if let Some(text) = migrated.text.as_mut().filter(|_| start > 0) {
            text.splice(..0, source[..start].iter().copied());
        }
        Ok(migrated)
    }
}

/// What became of a file. The places are in the original.
pub struct Migrated {
    /// `None` if the file needs nothing, or is left alone.
    pub text: Option<Vec<u8>>,
    /// What a person should look at.
    pub warnings: Vec<Fault>,
    pub unchecked: Vec<Unchecked>,
    /// It is left alone, for what it means depends on its release. The warnings say where.
    pub needs_release: bool,
}

/// A dialect of which the file has ops, types or attributes that nobody has declared, and the first of them.
#[derive(Debug, PartialEq, Eq)]
pub struct Unchecked {
    pub dialect: String,
    pub at: Loc,
}
