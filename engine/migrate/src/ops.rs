//! Running the rules on one op. It is read alone, beside the constants that it uses and the symbols that it names.

use patternc_ir::registry::LibraryId;
use patternc_ir::{Block, Body, Op, OpKind, Type, Value};
use patternc_rewrite::machine::{Attempt, Machine};
use patternc_schema::Traits;
use rustc_hash::FxHashMap;

use crate::ids::{RegionId, StatementId};
use crate::outline::{Definer, TextOutline};
use crate::session::Session;
use crate::tokens::{NO_REGION, Splice, TokenKind, pieces, split_number, token, tokens, unquoted};
use crate::why::Why;
use crate::write::line_break;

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

pub enum Fate<'a> {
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
struct Applied {
    built: Vec<Op>,
    /// What stands for each result.
    results: Vec<Value>,
}

impl<'a> Session<'a> {
    /// Reads a statement as an op of this kind, and tries the rules on it.
    pub fn migrate_op(&mut self, outline: &TextOutline<'a>, index: StatementId, kind: OpKind) -> Result<Fate<'a>, Why> {
        let statement = &outline.statements[index];
        let has_format = self.context.op_def(kind).is_some_and(|def| def.format.is_some());
        if !has_format && outline.text[statement.name.start] != b'"' {
            return Ok(Fate::Unread);
        }
        let text = self.own_text(outline, index)?;
        // One arena serves many ops, and is emptied before it outgrows the processor's cache.
        if self.old.body.value_count() > 1 << 10 {
            self.old.body.copy_from(&Body::default());
        }
        let facts = self.facts(outline, index, kind, text);
        let Some(lone) = self.read_old(text, kind, &facts) else { return Ok(Fate::Unread) };
        // A word after it may be a location or a stray op, but also more of today's form.
        if token(text, lone.end).is_some()
            && let Some(today) = self.named(outline, index)?.today
            && self.old.lone_op(text, today, &[]).map_or_else(|fault| fault.at.0 as usize, |it| it.end)
                > token(text, lone.end).map_or(0, |next| next.start)
        {
            return Ok(Fate::Unread);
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
        let Some(Applied { mut built, results }) = rewrite? else { return Ok(Fate::Kept) };

        let body = &self.old.body;
        built.retain(|&op| body.block_of(op) == table);
        let Some(main) = built.pop() else {
            let name = |result| names.iter().find(|named| named.0 == result).map(|named| named.1);
            let names = results.into_iter().map(name).collect::<Option<_>>();
            return names.map(Fate::Removed).ok_or_else(|| "a rule gives a value that has no name here".into());
        };
        if !results.is_empty() && !body.results(main).eq(results) {
            return Err("a rule can only replace an op by the last op that it builds".into());
        }
        let mut blocks: Vec<_> =
            tokens(text, 0).filter(|it| it.kind == TokenKind::Block).map(|it| &text[it.range()]).collect();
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
            return Ok(Fate::Kept);
        }
        let keeps_form = is_generic == text.starts_with(b"\"");
        let mut merged = if keeps_form { self.merge(text, written, printed) } else { printed.to_vec() };
        merged.extend_from_slice(self.respell_pieces(rest)?);
        let regions = |text| pieces(text).filter(|piece| text[piece.range()] == *NO_REGION).count();
        if statement.has_regions && regions(&merged) != outline.regions_of(index).count() {
            return Err("a rule that replaces an op with regions must keep them".into());
        }
        Ok(Fate::Changed(before, merged))
    }

    pub fn declares(&self, kind: OpKind, attribute: &[u8]) -> bool {
        self.context.op_def(kind).is_some_and(|def| def.attribute(attribute).is_some())
    }

    /// A value that tells more than the placeholder for an operand: a constant, or one whose type the op does not write.
    fn operand(&mut self, outline: &TextOutline<'a>, region: RegionId, name: &[u8], written: Type) -> Option<Value> {
        let is_unwritten = self.context.kind(written) == self.rules.questions.unwritten;
        self.has_looked_around |= is_unwritten;
        let (name, number) = split_number(name);
        let ty = match outline.definition(region, name)? {
            Definer::Result(index, first) => {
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
            Definer::Argument(end) if is_unwritten => {
                let colon = token(outline.text, end).filter(|colon| colon.is(b':'))?;
                self.old.point_at(&outline.text[colon.end..]).ty().ok()?
            }
            Definer::Argument(_) => return None,
        };
        Some(self.old.body.new_placeholder(ty))
    }

    /// A value with the op that defines it, and likewise that op's operands, as far as [`MAX_TRACED`] goes.
    fn traced(
        &mut self,
        outline: &TextOutline<'a>,
        region: RegionId,
        name: &'a [u8],
        names: &mut Vec<(Value, &'a [u8])>,
    ) -> Option<Value> {
        self.has_looked_around = true;
        let (base, number) = split_number(name);
        let Definer::Result(index, first) = outline.definition(region, base).filter(|_| names.len() < MAX_TRACED)?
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
        for piece in pieces(text).filter(|piece| piece.kind == TokenKind::Term) {
            splice.replace(piece.range(), self.respell(&text[piece.range()])?.text);
        }
        Ok(self.spliced(splice))
    }
}

/// Tries the rules in order. `names` gains the values that have come to stand for the named ones.
fn run(
    machine: &mut Machine,
    passes: &[(LibraryId, u32)],
    op: Op,
    names: &mut Vec<(Value, &[u8])>,
) -> Result<Option<Applied>, Why> {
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
            return Ok(Some(Applied { built, results }));
        }
    }
    Ok(None)
}
