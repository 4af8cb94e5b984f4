//! Reads one op alone, beside the symbols that it names.
//!
//! Its dictionaries are migrated first. The rule for an entry may look up symbols too, whose ops are read in turn.

use std::ops::Range;

use patternc_ir::{Attr, Block, List, NewOp, OpKind, Str, Word};
use patternc_schema::Arity;
use patternc_text::LoneOp;

use crate::dictionary::Dictionary;
use crate::ids::{RegionId, StatementId};
use crate::outline::{RegionAt, StatementAt, StatementKind, TextOutline};
use crate::questions::convert;
use crate::session::{Named, Respelled, Session};
use crate::tokens::{NO_REGION, Splice, TokenKind, alias_name, bracket_end, paths, token, unquoted};
use crate::why::{Why, cannot_define};

impl<'a> Session<'a> {
    /// Reads an op in an old form or today's, and gives its text too.
    pub fn read_statement(&mut self, outline: &TextOutline<'a>, index: StatementId) -> Option<(LoneOp, &'a [u8])> {
        let (text, Named { name, today, old, .. }) =
            (self.own_text(outline, index).ok()?, self.named(outline, index).ok()?);
        let old = old.iter().find_map(|&kind| self.read_old(text, kind, &[]));
        let lone = old.or_else(|| self.old.lone_op(text, today.unwrap_or(self.context.op_kind(name)), &[]).ok())?;
        Some((lone, text))
    }

    /// An old form may be the beginning of today's, so more of the same op must not follow.
    pub fn read_old(&mut self, text: &'a [u8], kind: OpKind, facts: &[(&[u8], Attr)]) -> Option<LoneOp> {
        let lone = self.old.lone_op(text, kind, facts).ok()?;
        let (body, def) = (&self.old.body, self.context.op_def(kind)?);
        // The generic form reads as any op.
        let has_its_parts = fits(body.operands(lone.op).len(), def.operands.iter().map(|group| group.arity))
            && fits(body.results(lone.op).len(), def.results.iter().map(|group| group.arity));
        (has_its_parts && token(text, lone.end).is_none_or(|next| next.kind == TokenKind::Word)).then_some(lone)
    }

    /// An op's text from its name on, with today's dialects, its dictionaries migrated, and its regions emptied.
    pub fn own_text(&mut self, outline: &TextOutline<'a>, index: StatementId) -> Result<&'a [u8], Why> {
        let statement = &outline.statements[index];
        let (start, text) = (statement.name.start, &outline.text[statement.name.start..statement.end]);
        let Some(open) = memchr::memchr(b'{', text) else { return self.with_new_dialects(text) };
        // Most functions have no other brace than their body's.
        if outline.region_end(start + open) == Some(statement.end) {
            return self.with_new_dialects(self.keep([&text[..open], NO_REGION].concat()));
        }
        let (mut splice, mut position) = (Splice::new(text), 0);
        let mut previous = &text[..0];
        while let Some(next) = token(text, position) {
            position = next.end;
            if next.is(b'{') {
                if let Some(end) = outline.region_end(start + next.start) {
                    position = (end - start).min(text.len());
                    splice.replace(next.start..position, NO_REGION);
                } else if let Some(end) = bracket_end(text, next.start) {
                    position = end;
                    let new = self.dictionary(start + next.start..start + end, previous, (outline, index))?;
                    splice.replace(next.start..end, new.text);
                }
            }
            previous = if next.kind == TokenKind::Term { &text[next.range()] } else { &text[..0] };
        }
        self.with_new_dialects(self.spliced(splice))
    }

    /// A new block that is a symbol table, with the symbols that a text names. `@a::@b` is called `a::b` there.
    pub fn symbol_table(&mut self, text: &'a [u8], outline: &TextOutline<'a>, region: RegionId) -> Block {
        let body = &mut self.old.body;
        let (holder, block) = body.new_region_with_block();
        body.new_op(&NewOp { kind: self.context.op_kind(b"builtin.module"), regions: &[holder], ..NewOp::default() });
        let mut wanted: Vec<_> = paths(text).into_iter().map(|path| (path, (outline, region), false)).collect();
        let mut seen = Vec::new();
        while let Some((path, (outline, region), is_indirect)) = wanted.pop() {
            let Some((outline, index)) = outline.symbol(region, &path) else {
                let line = self.earlier.symbols.get(path[0]).copied().filter(|&line| line != outline.text);
                let expected = line.and_then(|line| self.outline_of(line).ok());
                if let Some((lone, _)) = expected.and_then(|line| self.read_statement(&line, StatementId::FIRST)) {
                    self.old.body.append_op(block, lone.op);
                }
                continue;
            };
            let statement = &outline.statements[index];
            if seen.contains(&(statement.start, path.len())) {
                continue;
            }
            seen.push((statement.start, path.len()));
            let Some((LoneOp { op, .. }, header)) = self.read_statement(outline, index) else { continue };
            let body = &mut self.old.body;
            let slot = self.context.op_def(body.kind(op)).and_then(|def| def.attribute(b"sym_name"));
            if let Some(slot) = slot.filter(|&slot| body.slots(op).get(slot).is_some() && path.len() > 1) {
                let position = (body.slots(op).mask & ((1 << slot) - 1)).count_ones() as usize;
                body.slot_words_mut(op)[position] = self.context.string(path.join(&b"::"[..])).word();
            }
            body.append_op(block, op);
            if is_indirect || path.len() > 1 {
                wanted.extend(paths(header).into_iter().map(|path| (path, (outline, statement.region), true)));
            }
        }
        block
    }

    /// A dictionary of a statement, with its entries migrated. `subject` is the text of the type that it follows, if any.
    pub fn dictionary(
        &mut self,
        range: Range<usize>,
        subject: &'a [u8],
        (outline, index): StatementAt<'_, 'a>,
    ) -> Result<Respelled<'a>, Why> {
        let (text, statement) = (&outline.text[range.clone()], &outline.statements[index]);
        let (place, named) = ((outline, statement.region), self.named(outline, index)?);
        // A FileCheck line that names no op goes on with that of the line before.
        let op = if self.is_in_check_line() && named.today.is_none() { self.earlier.last_op } else { named.name };
        let form: &[u8] = match outline.text.get(statement.name.start) {
            _ if outline.text[..range.start].trim_ascii_end().ends_with(b"<") => b"properties",
            Some(b'"') => b"generic",
            _ => b"custom",
        };
        let has_paths = memchr::memmem::find(text, b"::").is_some();
        if has_paths && self.is_in_check_line() {
            return Err("it names nested symbols, which may be printed otherwise".into());
        }
        let (context, dictionary) = (self.context, Dictionary::new(self.with_new_dialects(text)?));
        let values: Vec<Attr> = dictionary.entries.iter().map(|entry| self.value(entry).unwrap_or_default()).collect();
        let names = dictionary.entries.iter().map(|entry| context.string(entry.name));
        let all = context.dictionary(&mut names.zip(values.iter().copied()).collect());
        let ty = self.old.point_at(subject).ty().unwrap_or_default();
        let (mut texts, mut added) = (Vec::new(), Vec::new());
        for (entry, &value) in dictionary.entries.iter().zip(&values) {
            let words = [
                context.string(entry.name).word(),
                value.word(),
                context.string(op).word(),
                all.word(),
                ty.word(),
                List::EMPTY.word(),
                context.string(form).word(),
                0,
            ];
            let new = match value.some() {
                None => &words[..],
                Some(_) if has_paths => self.ask_among_symbols(&words, entry.value, place)?,
                Some(_) => self.ask(self.rules.questions.entry, &words)?,
            };
            for &line in context.words(List::from_word(new[5])) {
                self.define(context.text(Str::from_word(line)), place.0.part(place.1))?;
            }
            let more = context.entries(Attr::from_word(new[7]));
            added.extend(more.map(|(name, value)| [context.text(name), b" = ", context.text(value)].concat()));
            let (name, new_value) = (context.text(Str::from_word(new[0])), Attr::from_word(new[1]));
            let written = if new_value == value { entry.value } else { context.text(new_value) };
            texts.push(match (new_value == value, name == entry.name) {
                (true, true) => Some(entry.text.to_vec()),
                _ if new_value.is_none() => None,
                _ if written.is_empty() => Some(name.to_vec()),
                (_, true) if !entry.value.is_empty() => {
                    Some([&entry.text[..entry.text.len() - entry.value.len()], written].concat())
                }
                _ => Some([name, b" = ", written].concat()),
            });
        }
        let edited = self.keep(dictionary.edited(&texts, &added.iter().map(Vec::as_slice).collect::<Vec<_>>()));
        self.respell(edited)
    }

    /// [`Session::ask`] about an entry whose rule may look up the symbols that it names.
    fn ask_among_symbols(
        &mut self,
        words: &[Word],
        value: &'a [u8],
        place: RegionAt<'_, 'a>,
    ) -> Result<&'a [Word], Why> {
        let ty = self.context.intern(self.rules.questions.entry, words).into();
        // What a machine remembers of one symbol table does not hold in another.
        self.among_symbols.forget_module();
        let outer = std::mem::take(&mut self.old.body);
        let table = self.symbol_table(value, place.0, place.1);
        let mut body = std::mem::replace(&mut self.old.body, outer);
        let (new, _) = self.among_symbols.work_on(&mut body, &self.rules.no_symbols, None, |machine| {
            machine.ir.edits.root = machine.ir.body.first_op(table);
            convert(machine, ty)
        });
        self.unwrapped(self.rules.questions.entry, new?)
    }

    /// Asks for `#name = ...` at the top of a part of the file.
    fn define(&mut self, line: &'a [u8], part: RegionId) -> Result<(), Why> {
        let name = alias_name(line);
        if self.aliases.contains(name) {
            return Err(cannot_define(name));
        }
        self.old.lone_alias(line).map_err(|fault| fault.message)?;
        self.definitions.push((part, line));
        Ok(())
    }

    /// A bare word that once named an op may be a keyword, another dialect's op, or a word of another language.
    /// Where nothing declared shows that an op can stand, it must read as the old op.
    pub fn is_really_op(&mut self, outline: &TextOutline<'a>, index: StatementId, named: Named<'a>) -> bool {
        let statement = &outline.statements[index];
        let written = &outline.text[statement.name.clone()];
        if written.contains(&b'.') || written.starts_with(b"\"") || (named.name == written && named.old.is_empty()) {
            return true;
        }
        let is_sure = match self.evidence {
            Some(evidence) => evidence.changed.contains(written),
            None => {
                let previous = outline.previous(index).filter(|_| statement.start == statement.name.start);
                let previous = previous.map(|it| &outline.statements[it]).filter(|it| it.role == StatementKind::Op);
                let around = outline.parents(statement.region).take(1);
                let mut neighbours = around.chain(previous.map(|it| &outline.text[it.name.clone()]));
                neighbours.all(|name| name.starts_with(b"\"") || self.known_op(name).is_some())
            }
        };
        // Another line of this shape may have other neighbours.
        self.has_looked_around |= !is_sure;
        is_sure || self.read_statement(outline, index).is_some()
    }

    /// Whether the op of a FileCheck line reads as today's, or as its start, and nothing shows that it is older.
    pub fn may_be_current(&mut self, outline: &TextOutline<'a>, index: StatementId, named: Named<'a>) -> bool {
        let statement = &outline.statements[index];
        let text = outline.text[statement.name.start..statement.end].trim_ascii_end();
        let is_known = self.rules.release.is_some() || self.evidence.is_some_and(|it| it.changed.contains(named.name));
        let is_renamed = unquoted(&outline.text[statement.name.clone()]) != named.name;
        let Some(kind) = named.today.filter(|_| !is_known && !is_renamed && !named.old.is_empty()) else {
            return false;
        };
        self.respell(text).is_ok_and(|new| new.text == text)
            && self.old.lone_op(text, kind, &[]).map_or_else(|fault| fault.at.0 as usize >= text.len(), |_| true)
    }
}

/// Whether so many values can fill groups with these arities.
fn fits(count: usize, arities: impl Iterator<Item = Arity> + Clone) -> bool {
    let single = arities.clone().filter(|&arity| arity == Arity::One).count();
    count == single || (count > single && arities.count() > single)
}
