//! FileCheck lines. Each is migrated in the language that it expects, or else is listed.

mod lines;
mod mask;
mod mlir;
mod stale;

use std::cell::LazyCell;

use memchr::memmem;
use patternc_ir::Loc;
use patternc_ir::fault::Fault;
use rustc_hash::FxHashMap;

use crate::earlier::{Earlier, Evidence};
use crate::edits::Reports;
use crate::gather::gather;
use crate::migration::Migration;
use crate::printing::ADDED;
use crate::scanner::Extent;
use crate::session::{Session, Store};
use crate::tokens::Splice;
use crate::why::Why;
use crate::write::remove;
use lines::CheckLine;
use mask::{Mask, blurred_types, literal_parts};
use mlir::{Change, Preceding};
use stale::CodeChanges;

pub use lines::{Language, Prefixes};

/// What to look for in the place of each `[[NAME]]` or `%[[NAME]]` whose line has gone.
type Captures = FxHashMap<Vec<u8>, Vec<u8>>;

/// What one prefix's lines so far mean for the next.
#[derive(Default)]
struct Trail<'a> {
    renames: Captures,
    follows_old_op: bool,
    earlier: Earlier<'a>,
    has_listed_numbers: bool,
}

/// Migrates the FileCheck lines of a part whose code was `old`, and is `new` if it has changed. The warnings are for
/// the lines that need a person, and have their places in `old`.
pub fn migrate(
    rules: &Migration,
    old: &[u8],
    new: Option<&[u8]>,
    reports: &Reports,
    prefixes: &Prefixes,
    evidence: &Evidence,
) -> (Option<Vec<u8>>, Vec<Fault>) {
    let originals = if prefixes.may_be_in(old) { prefixes.lines(old) } else { Vec::new() };
    if originals.iter().all(|line| line.language == Language::Other) {
        return (None, Vec::new());
    }
    let (store, text) = (Store::new(rules), new.unwrap_or(old));
    // A session borrows the outline that it works in, so another has to make that.
    let outline = Session::new(rules, old, &store).outline(old, 0, Extent::Top, None);
    let Ok(outline) = outline else { return (None, Vec::new()) };
    let outline = &outline;
    let gathered = gather(rules, text, &reports.gathered);
    let changes = gathered.as_deref().or(new).map(|new| LazyCell::new(move || CodeChanges::new(old, new)));
    let is_renumbered =
        reports.has_lost_values || memmem::find_iter(text, ADDED).count() > memmem::find_iter(old, ADDED).count();

    let mut session = Session::new(rules, old, &store);
    session.evidence = Some(evidence);
    let (lines, mut splice, mut warnings) = (prefixes.lines(text), Splice::new(text), Vec::new());
    let (mut trails, mut nexts) = (FxHashMap::<_, Trail>::default(), FxHashMap::default());
    let nexts: Vec<Option<&CheckLine>> = lines.iter().rev().map(|line| nexts.insert(line.prefix, line)).collect();
    let parts: Vec<_> = outline.parts().collect();
    for ((line, original), next) in lines.iter().zip(&originals).zip(nexts.into_iter().rev()) {
        let begun = parts.partition_point(|&part| outline.regions[part].range.start <= original.comment.start);
        session.reach(outline, original.comment.start);
        session.file = Some((outline, parts[begun.saturating_sub(1)]));
        let (trail, written) = (trails.entry(line.prefix).or_default(), &text[line.body.clone()]);
        let body = with_renames(written, &mut trail.renames);
        let language = match line.language {
            Language::Other => continue,
            Language::Unknown if looks_like_llvm(&Mask::new(&body, &[]).text) => Language::Llvm,
            known => known,
        };
        let change = match language {
            Language::Llvm => session.llvm_line(&body, line).map(Change::Body),
            _ => session.mlir_line(&body, line, trail),
        };
        let why = match change {
            Ok(Change::Removal(..)) if !reports.has_lost_values => {
                Some("its op would be removed from the code, but comes from a pass, which may still make it".into())
            }
            Ok(Change::Removal(..)) if !can_go(line, next) => {
                Some("its op is removed, and the next line depends on it".into())
            }
            Ok(Change::Removal(old, new)) => {
                trail.renames.extend((!old.is_empty()).then_some((old, new)));
                remove(text, line.comment.clone(), &[], &mut splice);
                continue;
            }
            Ok(Change::Body(new)) => {
                splice.replace(line.body.clone(), &new);
                let judged = changes.as_ref().filter(|_| language != Language::Llvm && line.suffix != b"-NOT");
                let stale = judged.and_then(|changes| changes.judge(written, &new)).or_else(|| {
                    let is_first = is_renumbered && has_numbered_value(&new) && !trail.has_listed_numbers;
                    trail.has_listed_numbers |= is_first;
                    is_first.then(|| "it and those after it number their values, and some have come or gone".into())
                });
                let message = stale.map(|why| format!("this FileCheck line may be stale: {why}"));
                warnings.extend(message.map(|message| *Fault::new(Loc(original.comment.start as u32), message)));
                continue;
            }
            Err(why) => Some(why),
        };
        splice.replace(line.body.clone(), &body);
        let message = why.map(|why: Why| format!("this FileCheck line was not migrated: {why}"));
        warnings.extend(message.map(|message| *Fault::new(Loc(original.comment.start as u32), message)));
    }
    (splice.changed(), warnings)
}

impl<'a> Session<'a> {
    fn mlir_line(&mut self, body: &[u8], line: &CheckLine, trail: &mut Trail<'a>) -> Result<Change, Why> {
        let follows_old_op = trail.follows_old_op && line.suffix == b"-SAME";
        let before = Preceding { follows_old_op, is_negative: line.suffix == b"-NOT" };
        let mut position = before;
        self.earlier = std::mem::take(&mut trail.earlier);
        if line.suffix == b"-LABEL" {
            self.earlier.open_ops.clear();
        }
        let change = self.check_line(body, &[], &mut position).or_else(|why| {
            let blurred = blurred_types(body, &self.rules.old_type_words);
            if blurred.is_empty() { Err(why) } else { self.check_line(body, &blurred, &mut { before }) }
        });
        self.earlier.finish_line(&Mask::new(body, &[]).text);
        (trail.follows_old_op, trail.earlier) = (position.follows_old_op, std::mem::take(&mut self.earlier));
        change
    }

    fn llvm_line(&mut self, body: &[u8], line: &CheckLine) -> Result<Vec<u8>, Why> {
        let mask = Mask::new(body, &[]);
        let question = [self.context.string(&mask.text).word(), u64::from(line.suffix == b"-NOT")];
        let Some(answer) = self.answer(self.rules.questions.llvm_line, &question)? else { return Ok(body.to_vec()) };
        match answer.warning {
            Some(warning) => Err(String::from_utf8_lossy(warning).into()),
            None => mask.lift(&answer.texts.concat()),
        }
    }
}

/// Whether a line names a value by its number, as in `%12`.
fn has_numbered_value(body: &[u8]) -> bool {
    literal_parts(body).iter().any(|part| part.windows(2).any(|pair| pair[0] == b'%' && pair[1].is_ascii_digit()))
}

fn can_go(line: &CheckLine, next: Option<&CheckLine>) -> bool {
    match next.map_or(&b""[..], |next| next.suffix) {
        b"-SAME" | b"-EMPTY" => false,
        b"-NEXT" => line.suffix == b"-NEXT",
        _ => !matches!(line.suffix, b"-NOT" | b"-LABEL" | b"-SAME"),
    }
}

/// A line with its uses of captures renamed. A capture that it defines anew is not renamed any more.
fn with_renames(body: &[u8], renames: &mut Captures) -> Vec<u8> {
    let (mut splice, mut defined) = (Splice::new(body), Vec::new());
    for start in (0..body.len()).filter(|&at| !renames.is_empty() && body[at..].starts_with(b"[[")) {
        let Some(end) = memchr::memchr2(b']', b':', &body[start..]).map(|length| start + length) else { break };
        if body[end] == b':' {
            defined.push([&body[start..end], b"]]"].concat());
        }
        let mut uses = [start.saturating_sub(1), start].into_iter().map(|start| start..end + 2);
        if let Some((range, new)) = uses.find_map(|range| Some((range.clone(), renames.get(body.get(range)?)?))) {
            splice.replace(range, new);
        }
    }
    for usage in defined {
        renames.remove(&[b"%", &usage[..]].concat());
        renames.remove(&usage);
    }
    splice.finish()
}

/// Whether it has a type with a star, or a mangled intrinsic, and none of MLIR's types or generic ops.
fn looks_like_llvm(masked: &[u8]) -> bool {
    let is_starred = |pair: &[u8]| pair[1] == b'*' && (pair[0].is_ascii_alphanumeric() || b"}])>_".contains(&pair[0]));
    let has = |text: &str| memmem::find(masked, text.as_bytes()).is_some();
    let is_mlir = has("!llvm.") || has("\"(") || has(" : ") || has("affine") || has("->") || has("<*");
    !is_mlir && (masked.windows(2).any(is_starred) || has("@llvm."))
}
