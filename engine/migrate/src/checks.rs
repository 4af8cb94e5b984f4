//! FileCheck lines. Each is migrated as a piece of code, with a name standing in for each of its patterns.

use std::ops::Range;

use memchr::memmem;
use patternc_ir::Loc;
use patternc_ir::fault::Fault;
use rustc_hash::FxHashMap;

use super::mask::{Mask, STEM, blurred_types, captured, replaced};
use super::outline::Outline;
use super::scanner::Extent;
use super::session::Store;
use super::tokens::{Kind, Splice, comments, tokens};
use super::write::write;
use super::{Migration, Session, Why};

const SUFFIXES: [&str; 6] = ["-NEXT", "-SAME", "-NOT", "-DAG", "-LABEL", "-EMPTY"];

/// The most operands that one pattern is tried for.
const MAX_FILLED: usize = 12;

struct Line<'a> {
    prefix: &'a [u8],
    suffix: &'a [u8],
    comment: Range<usize>,
    /// What follows the colon.
    body: Range<usize>,
}

/// What to look for in the place of each `[[NAME]]` or `%[[NAME]]` whose line has gone.
type Renames = FxHashMap<Vec<u8>, Vec<u8>>;

enum Change {
    Body(Vec<u8>),
    /// The op is gone. Its result's pattern, and the operand's that takes its place.
    Removal(Vec<u8>, Vec<u8>),
}

/// Whether a text may have FileCheck lines.
pub fn are_possible(text: &[u8]) -> bool {
    ["CHECK", "RUN:"].iter().any(|word| memmem::find(text, word.as_bytes()).is_some())
}

/// Migrates the FileCheck lines of `text`, which is the file of `outline` with its code migrated.
/// `has_lost_values` says whether that removed a value. The warnings are for the lines that were left alone, and have
/// their places in the original.
pub fn migrate(
    rules: &Migration,
    text: &[u8],
    outline: &Outline,
    has_lost_values: bool,
) -> (Option<Vec<u8>>, Vec<Fault>) {
    let store = Store::new(rules);
    Session::new(rules, outline.text, &store).check_lines(text, outline, has_lost_values)
}

impl<'a> Session<'a> {
    fn check_lines(
        &mut self,
        text: &[u8],
        outline: &'a Outline<'a>,
        has_lost_values: bool,
    ) -> (Option<Vec<u8>>, Vec<Fault>) {
        let (lines, originals) = (lines(text), lines(outline.text));

        let (mut splice, mut warnings) = (Splice::new(text), Vec::new());
        let (mut renames, mut follows_old_op) = (FxHashMap::<_, Renames>::default(), false);
        let parts: Vec<_> =
            (0..outline.regions.len()).filter(|&region| outline.regions[region].owner.is_none()).collect();
        for (i, (line, original)) in lines.iter().zip(&originals).enumerate() {
            let begun = parts.partition_point(|&part| outline.regions[part].range.start <= original.comment.start);
            let part = parts[begun.saturating_sub(1)];
            self.reach(outline, original.comment.start);
            self.file = Some((outline, part));
            let renames = renames.entry(line.prefix).or_default();
            let body = with_renames(&text[line.body.clone()], renames);
            follows_old_op &= line.suffix == b"-SAME";
            let next = lines[i + 1..].iter().find(|next| next.prefix == line.prefix);
            let followed_old_op = follows_old_op;
            let change = self.check_line(&body, &[], &mut follows_old_op).or_else(|why| {
                let blurred = blurred_types(&body, &self.rules.old_type_words);
                if blurred.is_empty() { Err(why) } else { self.check_line(&body, &blurred, &mut { followed_old_op }) }
            });
            let change = change.and_then(|change| match change {
                Change::Removal(..) if !has_lost_values => {
                    Err("its op would be removed from the code, but comes from a pass, which may still make it".into())
                }
                Change::Removal(..) if !can_go(line, next) => {
                    Err("its op is removed, and the next line depends on it".into())
                }
                change => Ok(change),
            });
            match change {
                Ok(Change::Body(new)) => splice.replace(line.body.clone(), &new),
                Ok(Change::Removal(old, new)) => {
                    renames.extend((!old.is_empty()).then_some((old, new)));
                    super::write::remove(text, line.comment.clone(), &[], &mut splice);
                }
                Err(why) => {
                    splice.replace(line.body.clone(), &body);
                    let message = format!("this FileCheck line was not migrated: {why}");
                    warnings.push(*Fault::new(Loc(original.comment.start as u32), message));
                }
            }
        }
        (splice.changed(), warnings)
    }

    /// The `opaque` parts of the line are taken for patterns.
    fn check_line(&mut self, body: &[u8], opaque: &[Range<usize>], follows_old_op: &mut bool) -> Result<Change, Why> {
        let mask = Mask::new(body, opaque);
        let masked = self.with_new_dialects(self.keep(mask.text.clone()))?;
        if has_starred_type(masked) {
            return Err("it expects LLVM IR with typed pointers".into());
        }
        let outline = self.outline_of(masked)?;
        let cut = tokens(masked, 0).find(|token| token.kind == Kind::Unclosed);
        if cut.is_some_and(|cut| self.names_old_type(&masked[cut.start..])) {
            return Err("it has only a part of an old type".into());
        }
        let edits = self.decide(&outline);
        let new = write(&outline, &edits, |_, _| {});
        let continues_old_op = std::mem::replace(follows_old_op, *follows_old_op || edits.has_unread_op);
        if let Some(error) = edits.reports.errors.first().filter(|_| new.is_some() || self.names_old_type(masked)) {
            return Err(error.message.clone());
        }
        let is_cut_short = new.is_none() && edits.has_unread_op;
        let new = if is_cut_short { self.with_types(masked)? } else { new };
        let is_settled = is_cut_short || new.is_none();
        let Some(mut new) = new.or_else(|| (masked != mask.text).then(|| masked.to_vec())) else {
            return Ok(Change::Body(body.to_vec()));
        };
        if let Some((&index, names)) = edits.removed.iter().next() {
            let statement = &outline.statements[index];
            let result = tokens(&masked[..statement.name.start], statement.start).next();
            let [result, operand] = [result.map(|it| &masked[it.range()]), names.first().copied()];
            return removal(
                &mask.with_patterns(result.unwrap_or_default()),
                &mask.with_patterns(operand.unwrap_or_default()),
                &new,
            );
        }
        if (continues_old_op || edits.has_unread_op) && !is_settled {
            let completed = if continues_old_op { None } else { self.completed(masked) };
            new = completed.ok_or("it has only a part of an op whose syntax has changed")?;
        }
        if new.contains(&b'\n') {
            return Err("its op has become several".into());
        }
        mask.lift(&new).map(|new| Change::Body(with_any_identities(body, new)))
    }

    /// Migrates a line that is not a whole op, by filling in what a pattern may stand for or what was left off its end.
    /// The filling must come through unchanged.
    fn completed(&mut self, masked: &[u8]) -> Option<Vec<u8>> {
        let name = tokens(masked, 0).find(|token| matches!(token.kind, Kind::Word | Kind::String))?;
        let values = tokens(masked, name.end).filter(|token| token.kind == Kind::Value);
        let ends: Vec<usize> =
            values.filter(|it| memmem::find(&masked[it.range()], STEM.as_bytes()).is_some()).map(|it| it.end).collect();
        let lists =
            (1..=MAX_FILLED).map(|count| (0..count).map(|i| format!("%filled{i}")).collect::<Vec<_>>().join(", "));
        let fillings = lists.flat_map(|list| [format!(", {list}"), format!("[{list}]")]);
        let fillings = fillings.chain(["[0]", ", %filled[0]"].map(String::from));
        let attempts = fillings.flat_map(|filling| ends.iter().rev().take(2).map(move |&end| (end, filling.clone())));
        let tail = (masked.trim_ascii_end().len(), " : (!check.filled) -> !check.filled".to_owned());
        attempts.chain([tail]).find_map(|(at, filling)| self.filled(masked, at, &filling).ok()?)
    }

    /// Migrates a line that has no old type, but may be an old op without its types.
    fn with_types(&mut self, masked: &[u8]) -> Result<Option<Vec<u8>>, Why> {
        let end = masked.trim_ascii_end().len();
        let Some(name) = tokens(masked, 0).find(|token| matches!(token.kind, Kind::Word | Kind::String)) else {
            return Ok(None);
        };
        if name.kind == Kind::Word {
            return Ok(self.filled(masked, end, " : !check.filled").unwrap_or_default());
        }
        let operands = tokens(masked, name.end).filter(|token| token.kind == Kind::Value);
        let inputs = operands.map(|_| "!check.filled").collect::<Vec<_>>().join(", ");
        let result = if tokens(&masked[..name.start], 0).any(|token| token.is(b'=')) { "!check.filled" } else { "()" };
        self.filled(masked, end, &format!(" : ({inputs}) -> {result}"))
    }

    /// What becomes of a line with a filling put into it, if it then is an op that changes and keeps the filling.
    fn filled(&mut self, masked: &[u8], at: usize, filling: &str) -> Result<Option<Vec<u8>>, Why> {
        let outline = self.outline_of(self.keep([&masked[..at], filling.as_bytes(), &masked[at..]].concat()))?;
        let mut edits = self.decide(&outline);
        if let Some(error) = edits.reports.errors.pop() {
            return Err(error.message);
        }
        let new = write(&outline, &edits, |_, _| {}).filter(|_| !edits.has_unread_op && edits.removed.is_empty());
        let new = new.filter(|new| memmem::find_iter(new, filling).count() == 1);
        Ok(new.map(|new| replaced(&new, filling.as_bytes(), b"")))
    }

    fn outline_of(&mut self, line: &'a [u8]) -> Result<Outline<'a>, Why> {
        self.outline(line, 0, Extent::Fragment, self.file).map_err(|fault| fault.message)
    }

    /// Whether a text that may be cut short opens a type that has an old declaration.
    fn names_old_type(&self, text: &[u8]) -> bool {
        let opens = |name: &[u8]| {
            memmem::find_iter(text, name)
                .any(|at| matches!(text[at + name.len()..], [b'<', next, ..] if !next.is_ascii_digit()))
        };
        self.rules.old_type_words.iter().any(|word| opens(word))
    }
}

/// What to do about a line whose op is gone: later lines must look for its operand in place of its result.
fn removal(result: &[u8], operand: &[u8], rest: &[u8]) -> Result<Change, Why> {
    let pattern = |name: &'_ [u8]| name.strip_prefix(b"%").unwrap_or(name).to_vec();
    let is_literal = !result.is_empty() && !pattern(result).starts_with(b"[[") && !pattern(result).starts_with(b"{{");
    if is_literal || captured(&pattern(operand)).is_some() || !rest.trim_ascii().is_empty() {
        return Err("its op is removed, and other lines may depend on its names".into());
    }
    let Some(name) = captured(&pattern(result)).map(<[u8]>::to_vec) else {
        return Ok(Change::Removal(Vec::new(), Vec::new()));
    };
    Ok(Change::Removal(
        [&result[..usize::from(result.starts_with(b"%"))], b"[[", &name, b"]]"].concat(),
        operand.to_vec(),
    ))
}

/// A printer numbers `distinct` attributes anew, so a line cannot expect the number that a rule chose.
fn with_any_identities(old: &[u8], new: Vec<u8>) -> Vec<u8> {
    const OPEN: &[u8] = b"distinct[";
    let mut splice = Splice::new(&new);
    for start in memmem::find_iter(&new, OPEN).map(|at| at + OPEN.len()).filter(|_| memmem::find(old, OPEN).is_none()) {
        let digits = new[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        splice.replace(start..start + digits, b"{{[0-9]+}}");
    }
    splice.changed().unwrap_or(new)
}

fn can_go(line: &Line, next: Option<&Line>) -> bool {
    match next.map_or(&b""[..], |next| next.suffix) {
        b"-SAME" | b"-EMPTY" => false,
        b"-NEXT" => line.suffix == b"-NEXT",
        _ => !matches!(line.suffix, b"-NOT" | b"-LABEL" | b"-SAME"),
    }
}

/// A line with its uses of captures renamed. A capture that it defines anew is not renamed any more.
fn with_renames(body: &[u8], renames: &mut Renames) -> Vec<u8> {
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
    splice.changed().unwrap_or_else(|| body.to_vec())
}

fn has_starred_type(masked: &[u8]) -> bool {
    let is_starred = |pair: &[u8]| pair[1] == b'*' && (pair[0].is_ascii_alphanumeric() || b"}])>".contains(&pair[0]));
    !masked.contains(&b'!') && !masked.contains(&b'"') && masked.windows(2).any(is_starred)
}

/// The lines with `CHECK` or a prefix that a `RUN:` line names.
fn lines(text: &[u8]) -> Vec<Line<'_>> {
    let comments: Vec<_> = comments(text).collect();
    let mut prefixes = vec![&b"CHECK"[..]];
    for command in
        comments.iter().map(|comment| &text[comment.clone()]).filter(|it| memmem::find(it, b"RUN:").is_some())
    {
        let mut words = command.split(|byte| b" \t=".contains(byte)).filter(|word| !word.is_empty());
        while words.any(|word| word.ends_with(b"-check-prefix") || word.ends_with(b"-check-prefixes")) {
            prefixes.extend(words.next().into_iter().flat_map(|list| list.split(|byte| b",\"'".contains(byte))));
        }
    }
    let line = |comment: Range<usize>| {
        let colon = comment.start + memchr::memchr(b':', &text[comment.clone()])?;
        let directive = text[comment.start..colon].rsplit(|byte| b" \t/".contains(byte)).next()?;
        let directive = directive.strip_suffix(b"{LITERAL}").unwrap_or(directive);
        prefixes.iter().filter(|prefix| !prefix.is_empty()).find_map(|&prefix| {
            let suffix = directive.strip_prefix(prefix)?;
            let is_known = suffix.is_empty()
                || suffix.starts_with(b"-COUNT-")
                || SUFFIXES.iter().any(|it| it.as_bytes() == suffix);
            is_known.then(|| Line { prefix, suffix, comment: comment.clone(), body: colon + 1..comment.end })
        })
    };
    comments.into_iter().filter_map(line).collect()
}
