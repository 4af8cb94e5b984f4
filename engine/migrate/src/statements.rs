//! What becomes of one statement: a rule rewrites its op, or else its parts are migrated where they stand.

use patternc_ir::Loc;
use patternc_ir::fault::Fault;
use patternc_text::lexer::lossy;

use crate::edits::{NewAlias, TextEdit, TextEdits};
use crate::ids::StatementId;
use crate::ops::{Fate, GATHERED};
use crate::outline::{StatementKind, TextOutline, alias_parts};
use crate::session::{Named, Respelled, Session};
use crate::tokens::{NO_REGION, Token, TokenKind, pieces, unquoted};
use crate::why::{Cause, Why};
use crate::write::line_break;

impl<'a> Session<'a> {
    /// Migrates a statement, but for what is in its regions.
    pub fn statement(&mut self, outline: &TextOutline<'a>, index: StatementId, edits: &mut TextEdits<'a>) {
        let statement = &outline.statements[index];
        let is_whole = match statement.role {
            StatementKind::Op => self.op(outline, index, edits),
            StatementKind::Alias => {
                self.define_alias(outline.text, statement);
                let keyword = alias_parts(outline.text, statement).map(|(first, next)| first.start..next.start);
                edits.list.extend(keyword.map(|keyword| (keyword, TextEdit::Text(b""))));
                Ok(false)
            }
            _ => Ok(false),
        };
        match is_whole {
            Ok(true) => {}
            Ok(false) => self.parts(outline, index, edits),
            Err(why) => edits.reports.errors.push(why.at(statement.name.start)),
        }
        let at = Loc(statement.name.start as u32);
        edits.reports.aliases.extend(self.definitions.drain(..).map(|(part, line)| NewAlias {
            line: line.to_vec(),
            part,
            at,
        }));
    }

    /// Says whether a rule has rewritten the whole op. Otherwise it is only given today's name.
    fn op(&mut self, outline: &TextOutline<'a>, index: StatementId, edits: &mut TextEdits<'a>) -> Result<bool, Why> {
        let (text, statement) = (outline.text, &outline.statements[index]);
        let (written, named) = (&text[statement.name.clone()], self.named(outline, index)?);
        let Named { name, today, old, warning, .. } = named;
        if !self.is_really_op(outline, index, named) {
            return Ok(false);
        }
        if self.is_in_check_line() && name.contains(&b'.') {
            self.earlier.last_op = name;
            edits.has_renamed_op |= !name.ends_with(unquoted(written));
            edits.has_gone_op |= !warning.is_empty();
            edits.has_merged_op |= name != unquoted(written) && self.rules.old_ops.contains_key(unquoted(written));
            edits.may_be_current |= self.may_be_current(outline, index, named);
        }
        if !warning.is_empty() {
            edits
                .reports
                .warnings
                .push(*Fault::new(Loc(statement.name.start as u32), String::from_utf8_lossy(warning)));
        }
        let (rules, mut is_read) = (self.rules, None);
        for &kind in old.iter().chain(&today).filter(|kind| rules.roots.contains(kind)) {
            let outcome = self.migrate_op(outline, index, kind);
            self.add_arguments(outline, index, edits);
            let outcome = match outcome {
                Ok(outcome) => outcome,
                Err(why) if why.cause != Cause::Refused => {
                    let message = format!("`{}` is left as it is: {why}", lossy(unquoted(written)));
                    edits.reports.errors.push(Why { message, ..why }.at(statement.name.start));
                    self.undeclared.extend((today.is_none() || name != unquoted(written)).then_some(unquoted(written)));
                    return Ok(false);
                }
                Err(why) => return Err(format!("`{}` cannot be migrated: {why}", lossy(unquoted(written))).into()),
            };
            if !matches!(outcome, Fate::Unread) && self.declares(kind, GATHERED) {
                edits.reports.gathered.insert(name.to_vec());
            }
            self.changed.extend(matches!(outcome, Fate::Removed(_) | Fate::Changed(..)).then_some(unquoted(written)));
            match outcome {
                Fate::Unread => _ = is_read.get_or_insert(false),
                Fate::Kept => is_read = Some(true),
                Fate::Removed(_) if edits.is_fixed(index) => {}
                Fate::Removed(results) => {
                    edits.remove(index, statement, results);
                    return Ok(true);
                }
                Fate::Changed(before, new) => {
                    for line in before {
                        let line = self.keep([line, line_break(text, statement.start)].concat());
                        edits.list.push((statement.start..statement.start, TextEdit::Op(index, line)));
                    }
                    // The regions stay, and each stretch of the new text takes the place of one between them.
                    let (new, mut start, mut new_start) = (self.keep(new), statement.name.start, 0);
                    let stand_ins = pieces(new).filter(|piece| new[piece.range()] == *NO_REGION);
                    for (region, stand_in) in outline.regions_of(index).zip(stand_ins) {
                        edits.list.push((start..region.start, TextEdit::Op(index, &new[new_start..stand_in.start])));
                        (start, new_start) = (region.end, stand_in.end);
                    }
                    edits.list.push((start..statement.end, TextEdit::Op(index, &new[new_start..])));
                    return Ok(true);
                }
            }
        }
        edits.has_unread_op |= is_read == Some(false);
        self.changed.extend((name != unquoted(written)).then_some(unquoted(written)));
        self.undeclared.extend((today.is_none() && name.contains(&b'.')).then_some(unquoted(written)));
        // A line that looks for `addi` also finds `arith.addi`.
        if name != unquoted(written) && !(self.is_in_check_line() && name.ends_with(written)) {
            let new = if written.starts_with(b"\"") { self.keep([b"\"", name, b"\""].concat()) } else { name };
            edits.list.push((statement.name.clone(), TextEdit::Text(new)));
        }
        Ok(false)
    }

    /// Writes the arguments that a rule has added into the label of the op's first region, or makes that label.
    fn add_arguments(&mut self, outline: &TextOutline<'a>, index: StatementId, edits: &mut TextEdits<'a>) {
        let list = std::mem::take(&mut self.new_arguments).join(&b", "[..]);
        let Some(region) = outline.regions_of(index).next().filter(|_| !list.is_empty()) else { return };
        let (at, text) = match outline.entry_arguments(index) {
            Some(old) if old.is_empty() => (old.end, list),
            Some(old) => (old.end, [b", ", &list[..]].concat()),
            None => {
                let new_line = line_break(outline.text, outline.statements[index].start);
                (region.start + 1, [&new_line[..], b"^entry(", &list[..], b"):"].concat())
            }
        };
        edits.list.push((at..at, TextEdit::Text(self.keep(text))));
    }

    /// Migrates a statement's types, attributes and dictionaries where they stand.
    fn parts(&mut self, outline: &TextOutline<'a>, index: StatementId, edits: &mut TextEdits<'a>) {
        let (text, statement) = (outline.text, &outline.statements[index]);
        let (mut previous, mut has_warned) = (None::<Token>, false);
        let words = self.named(outline, index).map_or(&[][..], |op| op.words);
        for next in outline.tokens_of(statement) {
            let (written, mut range) = (&text[next.range()], next.range());
            let subject = previous.replace(next).filter(|it| it.kind == TokenKind::Term);
            let new = match next.kind {
                TokenKind::Value if statement.role != StatementKind::Label => {
                    edits.list.push((range, TextEdit::Use(index)));
                    continue;
                }
                TokenKind::Term => self.respell(written),
                TokenKind::Punctuation(b'{') => {
                    let subject = subject.map_or(&text[..0], |it| &text[it.range()]);
                    self.dictionary(next.range(), subject, (outline, index))
                }
                TokenKind::Word | TokenKind::String => {
                    let Some(pair) = words.chunks_exact(2).find(|pair| pair[0] == written) else { continue };
                    Ok(Respelled { text: &pair[1], is_lossy: false })
                }
                _ => continue,
            };
            let new = match new {
                Ok(new) => new,
                Err(why) => return edits.reports.errors.push(why.at(next.start)),
            };
            if new.is_lossy && !std::mem::replace(&mut has_warned, true) {
                edits.reports.warnings.extend(self.loss(outline, index));
            }
            // A dictionary that goes takes the blank before it along.
            range.start -= usize::from(new.text.is_empty() && text[..range.start].ends_with(b" "));
            if new.text != written {
                edits.list.push((range, TextEdit::Text(new.text)));
            }
        }
    }

    /// The warning for an op that has lost a pointee, unless it is declared and so is known not to need it.
    fn loss(&mut self, outline: &TextOutline<'a>, index: StatementId) -> Option<Fault> {
        let Named { name, today, old, .. } = self.named(outline, index).ok()?;
        (!name.is_empty() && today.is_none() && old.is_empty() && !self.is_in_check_line()).then(|| {
            let message = format!("`{}` is not declared, and has lost a pointee that it may need", lossy(name));
            *Fault::new(Loc(outline.statements[index].name.start as u32), message)
        })
    }
}
