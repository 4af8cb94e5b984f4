//! Running the rules on one op. It is read alone, beside the constants that it uses and the symbols that it names.

use patternc_ir::registry::LibraryId;
use patternc_ir::{Attr, Block, Body, NewOp, Op, OpKind, Type, Value};
use patternc_rewrite::machine::{Attempt, Machine};
use patternc_schema::{Arity, Traits};
use patternc_text::{LoneOp, print_lone_op};
use rustc_hash::FxHashMap;

use super::merge::pieces;
use super::names::Named;
use super::outline::{Definition, Outline};
use super::tokens::{Kind, Splice, token, tokens, unquoted};
use super::write::line_break;
use super::{NEW, Session, Why};

/// A user's rule whose reason for failing starts with this means `refuse`. It was once the only way to say so.
const OLD_REFUSAL: &str = "cannot ";

/// An old op that declares this attribute shows its rules the ops that its operands come from, up to so many.
const TRACED: &[u8] = b"traced";
const MAX_TRACED: usize = 64;

/// With this attribute, the ops of its kind in a block are joined into one. With the next, what takes its place is
/// printed in the custom form.
pub const GATHERED: &[u8] = b"gathered";
const BECOMES_CUSTOM: &[u8] = b"becomes_custom";

/// The ops that a rule builds only for a new name, and for a new argument of a region. They are not printed.
const NAME: &[u8] = b"migration.name";
const ARGUMENT: &[u8] = b"migration.argument";

/// How the names of new values start.
pub const ADDED: &str = "%added";

/// What stands for a region in an op's text: here, and as the printer leaves it.
pub const NO_REGION: &[u8] = b"{}";
const ELIDED_REGION: &[u8] = b"{...}";

pub enum Outcome<'a> {
    /// It is not in an old form that is declared.
    Unread,
    /// It needs no more than its types and attributes migrated.
    Kept,
    /// The ops to put before it, and its new text from its name on.
    Changed(Vec<Vec<u8>>, Vec<u8>),
    /// It goes, and the values with these names stand for its results.
    Removed(Vec<&'a [u8]>),
}

/// What a rule did.
struct Rewrite {
    built: Vec<Op>,
    /// What stands for each result.
    results: Vec<Value>,
}

impl<'a> Session<'a> {
    /// Reads a statement as an op of this kind, and tries the rules on it.
    pub(super) fn migrate_op(&mut self, outline: &Outline<'a>, index: usize, kind: OpKind) -> Result<Outcome<'a>, Why> {
        let statement = &outline.statements[index];
        let has_format = self.context.op_def(kind).is_some_and(|def| def.format.is_some());
        if !has_format && outline.text[statement.name.start] != b'"' {
            return Ok(Outcome::Unread);
        }
        let text = self.own_text(outline, index)?;
        // One arena serves many ops, and is emptied before it outgrows the processor's cache.
        if self.old.body.value_count() > 1 << 10 {
            self.old.body.copy_from(&Body::default());
        }
        let facts = self.facts(outline, index, kind, text);
        let Some(lone) = self.read_old(text, kind, &facts) else { return Ok(Outcome::Unread) };
        // A word after it may be a location or a stray op, but also more of today's form.
        if token(text, lone.end).is_some()
            && let Some(today) = self.named(outline, index)?.today
            && self.old.lone_op(text, today, &[]).map_or_else(|fault| fault.at.0 as usize, |it| it.end)
                > token(text, lone.end).map_or(0, |next| next.start)
        {
            return Ok(Outcome::Unread);
        }
        let (text, rest) = text.split_at(lone.end);
        let table = self.symbol_table(text, outline, statement.region);
        let (mut names, mut stand_ins) = (Vec::new(), FxHashMap::default());
        for &(value, at) in &lone.operands {
            let name = token(text, at.0 as usize).map_or(&text[..0], |name| &text[name.range()]);
            let known = match self.declares(kind, TRACED) {
                true => self.traced(outline, statement.region, name, &mut names),
                false => self.operand(outline, statement.region, name, self.old.body.type_of(value)),
            };
            let known = known.unwrap_or(value);
            stand_ins.insert(value, known);
            names.push((known, name));
        }
        for operand in self.old.body.operands_mut(lone.op) {
            *operand = stand_ins.get(operand).copied().unwrap_or(*operand);
        }
        self.old.body.append_op(table, lone.op);
        let (rules, body) = (self.rules, &mut self.old.body);
        let (rewrite, _) = self
            .machine
            .work_on(body, &rules.no_symbols, None, |machine| run(machine, &rules.passes, lone.op, &mut names));
        // A type rule may look for symbols from there, when that op is no longer in the machine.
        self.machine.ir.edits.root = Op::NONE;
        let Some(Rewrite { mut built, results }) = rewrite? else { return Ok(Outcome::Kept) };

        let body = &self.old.body;
        built.retain(|&op| body.block_of(op) == table);
        let Some(main) = built.pop() else {
            let name = |result| names.iter().find(|named| named.0 == result).map(|named| named.1);
            let names = results.into_iter().map(name).collect::<Option<_>>();
            return names.map(Outcome::Removed).ok_or_else(|| "a rule gives a value that has no name here".into());
        };
        if !results.is_empty() && !body.results(main).eq(results) {
            return Err("a rule can only replace an op by the last op that it builds".into());
        }
        let mut blocks: Vec<_> =
            tokens(text, 0).filter(|it| it.kind == Kind::Block).map(|it| &text[it.range()]).collect();
        blocks.truncate(body.successors(lone.op).len());
        let blocks: Vec<_> = body.successors(lone.op).iter().copied().zip(blocks).collect();
        let changes_form = self.declares(kind, BECOMES_CUSTOM) && !self.is_in_check_line();
        let (is_generic, mut before) = (text.starts_with(b"\"") && !changes_form, Vec::new());
        let new_line = &line_break(outline.text, statement.start)[..];
        for op in built {
            let mut line = Vec::new();
            for result in self.old.body.results(op) {
                line.extend_from_slice(if line.is_empty() { b"" } else { b", " });
                names.push((result, self.fresh_name()));
                line.extend_from_slice(names[names.len() - 1].1);
            }
            let name = self.context.op_name(self.old.body.kind(op));
            if let Some(result) = self.old.body.results(op).next().filter(|_| name == ARGUMENT) {
                self.new_arguments.push([&line[..], b": ", self.context.text(self.old.body.type_of(result))].concat());
            } else if name != NAME {
                line.extend_from_slice(if line.is_empty() { b"" } else { b" = " });
                line.extend_from_slice(self.print(op, is_generic, &names, &blocks, new_line)?);
                before.push(line);
            }
        }
        let printed = self.print(main, is_generic, &names, &blocks, new_line)?;
        let written = self.respell_pieces(text)?;
        if before.is_empty() && !changes_form && self.already_says(written, main, printed, &blocks) {
            return Ok(Outcome::Kept);
        }
        let keeps_form = is_generic == text.starts_with(b"\"");
        let mut merged = if keeps_form { self.merge(text, written, printed) } else { printed.to_vec() };
        merged.extend_from_slice(self.respell_pieces(rest)?);
        let regions = |text| pieces(text).filter(|piece| text[piece.range()] == *NO_REGION).count();
        if statement.has_regions && regions(&merged) != outline.regions_of(index).count() {
            return Err("a rule that replaces an op with regions must keep them".into());
        }
        Ok(Outcome::Changed(before, merged))
    }

    pub(super) fn declares(&self, kind: OpKind, attribute: &[u8]) -> bool {
        self.context.op_def(kind).is_some_and(|def| def.attribute(attribute).is_some())
    }

    /// A new block that is a symbol table, with the symbols that a text names. `@a::@b` is called `a::b` there.
    pub(super) fn symbol_table(&mut self, text: &'a [u8], outline: &Outline<'a>, region: usize) -> Block {
        let body = &mut self.old.body;
        let (holder, block) = (body.new_region(), body.new_block());
        body.append_block(holder, block);
        body.new_op(&NewOp { kind: self.context.op_kind(b"builtin.module"), regions: &[holder], ..NewOp::default() });
        if !text.contains(&b'@') {
            return block;
        }
        let mut wanted: Vec<_> = paths(text).into_iter().map(|path| (path, (outline, region), false)).collect();
        let mut seen = Vec::new();
        while let Some((path, (outline, region), is_indirect)) = wanted.pop() {
            let Some((outline, index)) = outline.symbol(region, &path) else {
                let line = self.earlier.symbols.get(path[0]).copied().filter(|&line| line != outline.text);
                let expected = line.and_then(|line| self.outline_of(line).ok());
                if let Some((lone, _)) = expected.and_then(|line| self.read_statement(&line, 0)) {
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

    /// An op's text from its name on, with today's dialects, its dictionaries migrated, and its regions emptied.
    fn own_text(&mut self, outline: &Outline<'a>, index: usize) -> Result<&'a [u8], Why> {
        let statement = &outline.statements[index];
        let (start, text) = (statement.name.start, &outline.text[statement.name.start..statement.end]);
        if !text.contains(&b'{') {
            return self.with_new_dialects(text);
        }
        let (mut splice, mut position) = (Splice::new(text), 0);
        let mut previous = &text[..0];
        while let Some(next) = token(text, position) {
            position = next.end;
            if next.is(b'{') {
                if let Some(end) = outline.region_end(start + next.start) {
                    position = (end - start).min(text.len());
                    splice.replace(next.start..position, NO_REGION);
                } else if let Some(end) = super::tokens::bracket_end(text, next.start) {
                    position = end;
                    let new = self.dictionary(start + next.start..start + end, previous, (outline, index))?;
                    splice.replace(next.start..end, new.text);
                }
            }
            previous = if next.kind == Kind::Term { &text[next.range()] } else { &text[..0] };
        }
        self.with_new_dialects(splice.changed().map_or(text, |new| self.keep(new)))
    }

    /// An old form may be the beginning of today's, so more of the same op must not follow.
    fn read_old(&mut self, text: &'a [u8], kind: OpKind, facts: &[(&[u8], Attr)]) -> Option<LoneOp> {
        let lone = self.old.lone_op(text, kind, facts).ok()?;
        let (body, def) = (&self.old.body, self.context.op_def(kind)?);
        // The generic form reads as any op.
        let has_its_parts = fits(body.operands(lone.op).len(), def.operands.iter().map(|group| group.arity))
            && fits(body.results(lone.op).len(), def.results.iter().map(|group| group.arity));
        (has_its_parts && token(text, lone.end).is_none_or(|next| next.kind == Kind::Word)).then_some(lone)
    }

    /// Reads an op in an old form or today's, and gives its text too.
    pub(super) fn read_statement(&mut self, outline: &Outline<'a>, index: usize) -> Option<(LoneOp, &'a [u8])> {
        let (text, Named { name, today, old, .. }) =
            (self.own_text(outline, index).ok()?, self.named(outline, index).ok()?);
        let old = old.iter().find_map(|&kind| self.read_old(text, kind, &[]));
        let lone = old.or_else(|| self.old.lone_op(text, today.unwrap_or(self.context.op_kind(name)), &[]).ok())?;
        Some((lone, text))
    }

    /// A value that tells more than the placeholder for an operand: a constant, or one whose type the op does not write.
    fn operand(&mut self, outline: &Outline<'a>, region: usize, name: &[u8], written: Type) -> Option<Value> {
        let is_unwritten = self.context.kind(written) == self.rules.questions.unwritten;
        self.has_looked_around |= is_unwritten;
        let (name, number) = split_number(name);
        let ty = match outline.definition(region, name)? {
            Definition::Result(index, first) => {
                let is_constant = outline.statements[index].traits.has(Traits::CONSTANT);
                if !is_constant && !is_unwritten {
                    return None;
                }
                let op = self.read_statement(outline, index)?.0.op;
                let value = self.old.body.results(op).nth(first.checked_add(number)?)?;
                if is_constant {
                    return Some(value).filter(|&value| is_unwritten || self.old.body.type_of(value) == written);
                }
                self.old.body.type_of(value)
            }
            Definition::Argument(end) if is_unwritten => {
                let colon = token(outline.text, end).filter(|colon| colon.is(b':'))?;
                self.old.point_at(&outline.text[colon.end..]).ty().ok()?
            }
            Definition::Argument(_) => return None,
        };
        Some(self.old.body.new_placeholder(ty))
    }

    /// A value with the op that defines it, and likewise that op's operands, as far as [`MAX_TRACED`] goes.
    fn traced(
        &mut self,
        outline: &Outline<'a>,
        region: usize,
        name: &'a [u8],
        names: &mut Vec<(Value, &'a [u8])>,
    ) -> Option<Value> {
        self.has_looked_around = true;
        let (base, number) = split_number(name);
        let Definition::Result(index, first) = outline.definition(region, base).filter(|_| names.len() < MAX_TRACED)?
        else {
            return None;
        };
        let (lone, text) = self.read_statement(outline, index)?;
        let result = self.old.body.results(lone.op).nth(first.checked_add(number)?)?;
        names.push((result, name));
        for (value, at) in lone.operands {
            let name = &text[token(text, at.0 as usize)?.range()];
            let known = self.traced(outline, outline.statements[index].region, name, names).unwrap_or(value);
            self.old.body.operands_mut(lone.op).iter_mut().filter(|it| **it == value).for_each(|it| *it = known);
            names.push((known, name));
        }
        Some(result)
    }

    /// An op's text from its name on, with the names that its operands and successors have in the file.
    pub(super) fn print(
        &mut self,
        op: Op,
        is_generic: bool,
        values: &[(Value, &[u8])],
        blocks: &[(Block, &[u8])],
        new_line: &[u8],
    ) -> Result<&'a [u8], Why> {
        let text = self.keep(print_lone_op(self.context, &self.old.body, op, is_generic));
        let start = if text.starts_with(b"%") { memchr::memchr(b'=', text).map_or(0, |at| at + 2) } else { 0 };
        let text = &text[start..];
        let mut splice = Splice::new(text);
        let name = usize::from(text.starts_with(b"\""));
        if text[name..].starts_with(NEW) {
            splice.replace(name..name + NEW.len(), b"");
        }
        // Backwards, so that the first name wins.
        let values: FxHashMap<usize, &[u8]> = values.iter().rev().map(|it| (it.0.index(), it.1)).collect();
        let blocks: FxHashMap<usize, &[u8]> = blocks.iter().rev().map(|it| (it.0.index(), it.1)).collect();
        for next in pieces(text) {
            let written = &text[next.range()];
            let new = match next.kind {
                Kind::Punctuation(b'{') if written == ELIDED_REGION => Some(NO_REGION),
                Kind::Punctuation(b'{') if written.contains(&b'\n') => {
                    Some(self.built_region(written, &values, new_line))
                }
                Kind::Value => {
                    let (name, offset) = split_number(written);
                    values.get(&(number(&name[1..]) + offset)).copied()
                }
                Kind::Block => blocks.get(&number(&written[3..])).copied(),
                Kind::Term | Kind::Punctuation(b'{') => Some(self.respell(written)?.text),
                _ => continue,
            };
            splice.replace(next.range(), new.ok_or("a rule uses a value or a block that has no name here")?);
        }
        Ok(splice.changed().map_or(text, |new| self.keep(new)))
    }

    /// The text of a region that a rule has built, with new names for the values that it defines.
    fn built_region(&mut self, printed: &[u8], outer: &FxHashMap<usize, &[u8]>, new_line: &[u8]) -> &'a [u8] {
        let (mut splice, mut own, mut blocks) = (Splice::new(printed), FxHashMap::default(), FxHashMap::default());
        for next in tokens(printed, 0) {
            let (name, offset) = split_number(&printed[next.range()]);
            match next.kind {
                Kind::Value => match outer.get(&(number(&name[1..]) + offset)) {
                    Some(known) => splice.replace(next.range(), known),
                    None => {
                        let new = *own.entry(name).or_insert_with(|| self.fresh_name());
                        splice.replace(next.start..next.start + name.len(), new);
                    }
                },
                Kind::Block => {
                    let count = blocks.len();
                    splice.replace(next.range(), format!("^bb{}", blocks.entry(name).or_insert(count)).as_bytes());
                }
                _ => {}
            }
        }
        let named = splice.changed().unwrap_or_else(|| printed.to_vec());
        self.keep(named.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(new_line))
    }

    /// Whether today's reader takes what is written for the op that a rule built.
    fn already_says(&mut self, written: &'a [u8], op: Op, printed: &[u8], blocks: &[(Block, &[u8])]) -> bool {
        let kind = self.old.body.kind(op);
        if written == printed {
            return true;
        }
        let name = token(written, 0).map_or(&written[..0], |name| unquoted(&written[name.range()]));
        if self.today_kind(name) != Some(kind) {
            return false;
        }
        let Some(lone) = self.read_old(written, kind, &[]) else { return false };
        let names: Vec<_> = lone
            .operands
            .iter()
            .filter_map(|&(value, at)| Some((value, &written[token(written, at.0 as usize)?.range()])))
            .collect();
        let blocks: Vec<_> =
            self.old.body.successors(lone.op).iter().zip(blocks).map(|(&block, named)| (block, named.1)).collect();
        self.print(lone.op, written.starts_with(b"\""), &names, &blocks, b"\n").is_ok_and(|again| again == printed)
    }

    /// [`Session::respell`] a token at a time, for types come again where whole ops do not.
    fn respell_pieces(&mut self, text: &'a [u8]) -> Result<&'a [u8], Why> {
        let mut splice = Splice::new(text);
        for piece in pieces(text).filter(|piece| piece.kind == Kind::Term) {
            splice.replace(piece.range(), self.respell(&text[piece.range()])?.text);
        }
        Ok(splice.changed().map_or(text, |new| self.keep(new)))
    }

    /// A name that no value of the file has.
    fn fresh_name(&mut self) -> &'a [u8] {
        let first = self.first_free_number.get_or_insert_with(|| {
            let numbers =
                memchr::memmem::find_iter(self.source, ADDED).map(|at| number(&self.source[at + ADDED.len()..]));
            numbers.max().map_or(0, |most| most.saturating_add(1))
        });
        let name = format!("{ADDED}{}", first.wrapping_add(self.added_values));
        self.added_values += 1;
        self.keep(name.into_bytes())
    }
}

/// Tries the rules in order. `names` gains the values that have come to stand for the named ones.
fn run(
    machine: &mut Machine,
    passes: &[(LibraryId, u32)],
    op: Op,
    names: &mut Vec<(Value, &[u8])>,
) -> Result<Option<Rewrite>, Why> {
    for &(library, pass) in passes {
        let mut candidates = Vec::new();
        machine.select(library, pass, op, &mut candidates);
        for candidate in candidates {
            match machine.attempt(library, machine.candidate(library, candidate), op) {
                Attempt::Declined if library == LibraryId::BUILTIN || !machine.reason().starts_with(OLD_REFUSAL) => {
                    continue;
                }
                Attempt::Declined | Attempt::Failed => return Err(Why::of(machine)),
                Attempt::Applied => {}
            }
            let built = machine.ir.edits.built.clone();
            for operand in built.iter().flat_map(|&op| machine.ir.body.operands(op)).copied().collect::<Vec<_>>() {
                let source = machine.ir.latest(operand);
                if source != operand {
                    names.extend(names.iter().find(|named| named.0 == source).map(|named| (operand, named.1)));
                }
            }
            let results = machine.ir.body.results(op).map(|result| machine.ir.latest(result)).collect();
            return Ok(Some(Rewrite { built, results }));
        }
    }
    Ok(None)
}

/// Whether so many values can fill groups with these arities.
fn fits(count: usize, arities: impl Iterator<Item = Arity> + Clone) -> bool {
    let single = arities.clone().filter(|&arity| arity == Arity::One).count();
    count == single || (count > single && arities.count() > single)
}

/// `%name#1` as `%name` and 1.
pub fn split_number(name: &[u8]) -> (&[u8], usize) {
    name.iter().position(|&byte| byte == b'#').map_or((name, 0), |at| (&name[..at], number(&name[at + 1..])))
}

fn number(text: &[u8]) -> usize {
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit());
    digits.fold(0usize, |value, &digit| value.saturating_mul(10).saturating_add(usize::from(digit - b'0')))
}

/// The symbol references in a text, each as its names.
pub fn paths(text: &[u8]) -> Vec<Vec<&[u8]>> {
    if !text.contains(&b'@') {
        return Vec::new();
    }
    let mut paths: Vec<Vec<&[u8]>> = Vec::new();
    for symbol in tokens(text, 0).filter(|token| token.kind == Kind::Symbol) {
        let name = unquoted(&text[symbol.range()]);
        match paths.last_mut().filter(|_| text[..symbol.start].ends_with(b"::")) {
            Some(path) => path.push(name),
            None => paths.push(vec![name]),
        }
    }
    paths
}
