//! Messages for input that is not MLIR text, or not in a syntax that is declared.

use patternc_ir::Loc;
use patternc_ir::fault::Fault;

use super::Reader;
use crate::lexer::{Lexer, lossy};

impl Reader<'_> {
    /// For a word that stands where an op's name should.
    #[cold]
    pub(super) fn unknown_op(&self, name: &[u8]) -> Box<Fault> {
        if name.is_empty() {
            let fault = self.fault(format!("expected an op, found {}", self.describe_next()));
            return if matches!(self.peek(), b'#' | b'!') {
                fault.note("aliases belong at the top level")
            } else {
                fault
            };
        }
        let fault = self.fault(format!("`{}` is not a declared op, so its custom form cannot be read", lossy(name)));
        let distances = self.context.registry.ops_with_prefix("").filter_map(|(declared, _)| {
            let unprefixed = declared.split_once('.').map_or(declared, |parts| parts.1);
            let distance = if unprefixed.as_bytes() == name { 0 } else { distance(declared.as_bytes(), name)? };
            Some((distance, declared))
        });
        let fault = match distances.min() {
            Some((_, near)) => fault.note(format!("did you mean `{near}`?")),
            None => fault,
        };
        fault.help("write it in the generic form (`mlir-opt --mlir-print-op-generic`), or declare it with `--rules`; `patternc import` does so from ODS")
    }
}

/// Says what kind of file this is, if it failed to read and is recognizably something else.
pub fn recognize(source: &[u8], start: usize) -> Option<Box<Fault>> {
    let (what, help) = match source[start..] {
        [b'M', b'L', 0xef, b'R', ..] => ("MLIR bytecode", "turn it into text with `mlir-opt`"),
        [b'B', b'C', 0xc0, 0xde, ..] | [0xde, 0xc0, 0x17, 0x0b, ..] => ("LLVM IR bitcode", IMPORT),
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => ("encoded in UTF-32", "save it as UTF-8"),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=127, 0, _, 0, ..] | [0, 1..=127, 0, _, ..] => {
            ("encoded in UTF-16", "save it as UTF-8")
        }
        _ if is_llvm_ir(Lexer::new(source, start)) => ("LLVM IR", IMPORT),
        _ => return None,
    };
    Some(Fault::new(Loc(start as u32), format!("this file is {what}, which cannot be read as MLIR text")).help(help))
}

const IMPORT: &str = "convert it with `mlir-translate --import-llvm`";

fn is_llvm_ir(mut lexer: Lexer) -> bool {
    if matches!(lexer.peek(), b'%' | b'@') {
        let is_global = lexer.peek() == b'@';
        lexer.advance(lexer.peek_sigil_name().len());
        return lexer.eat(b'=') && (is_global || lexer.at_keyword(b"type"));
    }
    lexer.peek() == b';' || matches!(lexer.peek_word(), b"define" | b"declare" | b"target" | b"source_filename")
}

/// The number of edits between two names, if it is small enough for a typing mistake.
fn distance(a: &[u8], b: &[u8]) -> Option<usize> {
    const MOST: usize = 2;
    if a.len().abs_diff(b.len()) > MOST {
        return None;
    }
    let mut row: Vec<usize> = (0..=b.len()).collect();
    for (i, &left) in a.iter().enumerate() {
        let mut diagonal = std::mem::replace(&mut row[0], i + 1);
        for (j, &right) in b.iter().enumerate() {
            let best = (diagonal + usize::from(left != right)).min(row[j] + 1).min(row[j + 1] + 1);
            diagonal = std::mem::replace(&mut row[j + 1], best);
        }
    }
    Some(row[b.len()]).filter(|&distance| distance <= MOST)
}
