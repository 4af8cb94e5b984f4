//! Prints an op that a rule has built, with the names that its values and blocks have in the file.

use patternc_ir::{Block, Op, Value};
use patternc_text::print_lone_op;
use rustc_hash::FxHashMap;

use crate::migration::NEW;
use crate::session::Session;
use crate::tokens::{NO_REGION, Splice, TokenKind, number, pieces, split_number, tokens};
use crate::why::Why;

/// How the names of new values start.
pub const ADDED: &str = "%added";

const ELIDED_REGION: &[u8] = b"{...}";

impl<'a> Session<'a> {
    /// An op's text from its name on, with the names that its operands and successors have in the file.
    pub fn print(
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
                TokenKind::Punctuation(b'{') if written == ELIDED_REGION => Some(NO_REGION),
                TokenKind::Punctuation(b'{') if written.contains(&b'\n') => {
                    Some(self.built_region(written, &values, new_line))
                }
                TokenKind::Value => {
                    let (name, offset) = split_number(written);
                    values.get(&(number(&name[1..]) + offset)).copied()
                }
                TokenKind::Block => blocks.get(&number(&written[3..])).copied(),
                TokenKind::Term | TokenKind::Punctuation(b'{') => Some(self.respell(written)?.text),
                _ => continue,
            };
            splice.replace(next.range(), new.ok_or("a rule uses a value or a block that has no name here")?);
        }
        Ok(self.spliced(splice))
    }

    /// The text of a region that a rule has built, with new names for the values that it defines.
    fn built_region(&mut self, printed: &[u8], outer: &FxHashMap<usize, &[u8]>, new_line: &[u8]) -> &'a [u8] {
        let (mut splice, mut own, mut blocks) = (Splice::new(printed), FxHashMap::default(), FxHashMap::default());
        for next in tokens(printed, 0) {
            let (name, offset) = split_number(&printed[next.range()]);
            match next.kind {
                TokenKind::Value => match outer.get(&(number(&name[1..]) + offset)) {
                    Some(known) => splice.replace(next.range(), known),
                    None => {
                        let new = *own.entry(name).or_insert_with(|| self.fresh_name());
                        splice.replace(next.start..next.start + name.len(), new);
                    }
                },
                TokenKind::Block => {
                    let count = blocks.len();
                    splice.replace(next.range(), format!("^bb{}", blocks.entry(name).or_insert(count)).as_bytes());
                }
                _ => {}
            }
        }
        let named = splice.finish();
        self.keep(named.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(new_line))
    }

    /// A name that no value of the file has.
    pub fn fresh_name(&mut self) -> &'a [u8] {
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
