//! Joins the ops of one kind in a block into one at its end, which has all their operands and regions.
//!
//! It is the only change that moves text, so it comes last, when each op is in today's syntax.

use std::collections::BTreeMap;
use std::ops::Range;

use patternc_ir::NewOp;

use crate::edits::NameSet;
use crate::ids::StatementId;
use crate::migration::Migration;
use crate::outline::{StatementKind, TextOutline};
use crate::scanner::Extent;
use crate::session::{Session, Store};
use crate::tokens::{NO_REGION, Splice, pieces, token, unquoted};
use crate::write::{line_break, remove};

/// The text with the ops of these names gathered, if any need it. What cannot be is left for the verifier to find.
pub fn gather(rules: &Migration, text: &[u8], names: &NameSet) -> Option<Vec<u8>> {
    if names.is_empty() {
        return None;
    }
    let store = Store::new(rules);
    let mut session = Session::new(rules, text, &store);
    let outline = session.outline(text, 0, Extent::Whole, None).ok()?;
    session.reach(&outline, text.len());
    let (mut groups, mut lasts) =
        (BTreeMap::<_, Vec<StatementId>>::new(), vec![StatementId::FIRST; outline.regions.len()]);
    for (index, statement) in outline.numbered() {
        let name = unquoted(&text[statement.name.clone()]);
        lasts[statement.region.index()] = index;
        if statement.role == StatementKind::Op && names.contains(name) {
            groups.entry((statement.region, name)).or_default().push(index);
        }
    }
    let mut edits: Vec<(Range<usize>, Vec<u8>)> = Vec::new();
    for ((region, _), members) in groups.into_iter().filter(|(key, members)| *members != [lasts[key.0.index()]]) {
        let Some(joined) = session.joined(&outline, &members) else { continue };
        let last_index = lasts[region.index()];
        let last = &outline.statements[last_index];
        let others = members.iter().filter(|&&index| index != last_index).map(|&index| &outline.statements[index]);
        edits.extend(others.map(|statement| (statement.start..statement.end, Vec::new())));
        edits.push(match members.contains(&last_index) {
            true => (last.start..last.end, joined),
            false => (last.end..last.end, [line_break(text, last.start), joined].concat()),
        });
    }
    edits.sort_by_key(|edit| edit.0.start);
    if edits.windows(2).any(|pair| pair[0].0.end > pair[1].0.start) {
        return None;
    }
    let mut splice = Splice::new(text);
    for (range, new) in edits {
        if new.is_empty() { remove(text, range, &[], &mut splice) } else { splice.replace(range, &new) }
    }
    splice.changed()
}

impl<'a> Session<'a> {
    fn joined(&mut self, outline: &TextOutline<'a>, members: &[StatementId]) -> Option<Vec<u8>> {
        let (mut operands, mut names, mut regions, mut texts) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut first = None;
        for &index in members {
            let (lone, text) = self.read_statement(outline, index)?;
            first.get_or_insert((lone.op, text, lone.end));
            operands.extend_from_slice(self.old.body.operands(lone.op));
            for (value, at) in lone.operands {
                names.push((value, &text[token(text, at.0 as usize)?.range()]));
            }
            for range in outline.regions_of(index) {
                regions.push(self.old.body.new_region_with_block().0);
                texts.push(&outline.text[range]);
            }
        }
        let kind = self.named(outline, members[0]).ok()?.today?;
        let ((first, text, end), body) = (first?, &mut self.old.body);
        let attributes = body.attributes(first);
        let op = body.new_op(&NewOp { kind, attributes, operands: &operands, regions: &regions, ..NewOp::default() });
        let printed = self.print(op, text.starts_with(b"\""), &names, &[], b"\n").ok()?;
        let (mut splice, mut texts) = (Splice::new(printed), texts.into_iter());
        for piece in pieces(printed).filter(|piece| printed[piece.range()] == *NO_REGION) {
            splice.replace(piece.range(), texts.next()?);
        }
        texts.next().is_none().then(|| [splice.changed().as_deref().unwrap_or(printed), &text[end..]].concat())
    }
}
