//! One line that expects MLIR. It is migrated as a piece of code, with a name standing in for each of its patterns.

use std::ops::Range;

use memchr::memmem;

use super::mask::{Mask, STEM, captured, replaced};
use crate::migration::RELEASE_FLAG;
use crate::session::Session;
use crate::tokens::{Splice, TokenKind, tokens};
use crate::why::Why;
use crate::write::write;

/// The most operands that one pattern is tried for.
const MAX_FILLED: usize = 12;

pub enum Change {
    Body(Vec<u8>),
    /// The op is gone. Its result's pattern, and the operand's that takes its place.
    Removal(Vec<u8>, Vec<u8>),
}

/// What a line knows of those before it.
#[derive(Clone, Copy, Default)]
pub struct Preceding {
    /// It goes on with an op whose syntax has changed.
    pub follows_old_op: bool,
    /// It is a `-NOT` line.
    pub is_negative: bool,
}

impl<'a> Session<'a> {
    /// The `opaque` parts of the line are taken for patterns.
    pub fn check_line(
        &mut self,
        body: &[u8],
        opaque: &[Range<usize>],
        position: &mut Preceding,
    ) -> Result<Change, Why> {
        let mask = Mask::new(body, opaque);
        let masked = self.with_new_dialects(self.keep(mask.text.clone()))?;
        let outline = self.outline_of(masked)?;
        self.earlier.note_symbol(&outline);
        let cut = tokens(masked, 0).find(|token| token.kind == TokenKind::Unclosed);
        if cut.is_some_and(|cut| self.names_old_type(&masked[cut.start..])) {
            return Err("it has only a part of an old type".into());
        }
        let edits = self.decide(&outline);
        let new = write(&outline, &edits, |_, _| {});
        let continues_old_op = position.follows_old_op;
        position.follows_old_op |= edits.has_unread_op;
        let is_old = self.evidence.is_some_and(|evidence| evidence.is_old);
        // Where nothing shows that the file is old, a line is only changed for its types. Its op may be another tool's.
        if !is_old && masked == mask.text && !self.has_old_type(masked) {
            let why = format!("it names an op of an older release; give {RELEASE_FLAG} to have it migrated");
            return if edits.has_renamed_op { Err(why.into()) } else { Ok(Change::Body(body.to_vec())) };
        } else if edits.may_be_current && new.is_some() {
            let why = format!("it may be in today's syntax already; give {RELEASE_FLAG} to have it migrated");
            return if is_old { Err(why.into()) } else { Ok(Change::Body(body.to_vec())) };
        } else if let Some(gone) = edits.reports.warnings.first().filter(|_| edits.has_gone_op && !position.is_negative)
        {
            return Err(gone.message.clone().into());
        }
        if let Some((_, error)) = edits.reports.errors.first()
            && (new.is_some() || edits.has_merged_op || self.names_old_type(masked))
        {
            return Err(error.message.clone().into());
        }
        let is_cut_short = new.is_none() && edits.has_unread_op;
        let new = if is_cut_short && is_old { self.with_types(masked)? } else { new };
        let is_settled = is_cut_short || new.is_none() || (!continues_old_op && has_only_operands(masked));
        let Some(mut new) = new.or_else(|| (masked != mask.text).then(|| masked.to_vec())) else {
            return Ok(Change::Body(body.to_vec()));
        };
        if position.is_negative && (edits.has_merged_op || self.respell(masked)?.is_lossy) {
            return Err("in today's syntax it would forbid more than it did".into());
        }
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
        let name = tokens(masked, 0).find(|token| matches!(token.kind, TokenKind::Word | TokenKind::String))?;
        let values = tokens(masked, name.end).filter(|token| token.kind == TokenKind::Value);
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
        let Some(name) = tokens(masked, 0).find(|token| matches!(token.kind, TokenKind::Word | TokenKind::String))
        else {
            return Ok(None);
        };
        if name.kind == TokenKind::Word {
            return Ok(self.filled(masked, end, " : !check.filled").unwrap_or_default());
        }
        let operands = tokens(masked, name.end).filter(|token| token.kind == TokenKind::Value);
        let inputs = operands.map(|_| "!check.filled").collect::<Vec<_>>().join(", ");
        let result = if tokens(&masked[..name.start], 0).any(|token| token.is(b'=')) { "!check.filled" } else { "()" };
        self.filled(masked, end, &format!(" : ({inputs}) -> {result}"))
    }

    /// What becomes of a line with a filling put into it, if it then is an op that changes and keeps the filling.
    fn filled(&mut self, masked: &[u8], at: usize, filling: &str) -> Result<Option<Vec<u8>>, Why> {
        let outline = self.outline_of(self.keep([&masked[..at], filling.as_bytes(), &masked[at..]].concat()))?;
        let mut edits = self.decide(&outline);
        if let Some((_, error)) = edits.reports.errors.pop() {
            return Err(error.message.into());
        }
        let is_sure = !edits.has_unread_op && !edits.may_be_current && edits.removed.is_empty();
        let new = write(&outline, &edits, |_, _| {}).filter(|_| is_sure);
        let new = new.filter(|new| memmem::find_iter(new, filling).count() == 1);
        Ok(new.map(|new| replaced(&new, filling.as_bytes(), b"")))
    }

    fn has_old_type(&mut self, text: &'a [u8]) -> bool {
        !self.respell(text).is_ok_and(|new| new.text == text)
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

/// Whether a line is an op's name, with at most its results and some operands.
fn has_only_operands(masked: &[u8]) -> bool {
    let others = tokens(masked, 0).filter(|token| token.kind != TokenKind::Value && !token.is(b',') && !token.is(b'='));
    others.map(|token| token.kind).eq([TokenKind::Word])
}

/// What to do about a line whose op is gone: later lines must look for its operand in place of its result.
pub fn removal(result: &[u8], operand: &[u8], rest: &[u8]) -> Result<Change, Why> {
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
