//! The commands of a lit test: its `RUN:` and `DEFINE:` lines, joined where they are continued and cut into words.

use std::ops::Range;

use memchr::memmem;

use crate::tokens::{Splice, comments, has_capitals};

/// `REDEFINE:` ends as the second does.
const KEYWORDS: [&[u8]; 2] = [b"RUN:", b"DEFINE:"];

/// What runs the next word as a program.
const LAUNCHERS: [&[u8]; 4] = [b"not", b"--crash", b"env", b"time"];

#[derive(Default)]
pub struct Script {
    pub lines: Vec<CommandLine>,
}

/// A line as the shell gets it.
#[derive(Default)]
pub struct CommandLine {
    pub text: Vec<u8>,
    /// Where each stretch of the text starts: in it, and in the file.
    stretches: Vec<(usize, usize)>,
    /// The `%{name}` that it defines.
    pub defines: Option<Range<usize>>,
    pub commands: Vec<Command>,
}

#[derive(Default)]
pub struct Command {
    /// Whether it reads what the one before writes.
    pub is_piped: bool,
    /// Empty in a definition that has only flags.
    pub tool: Range<usize>,
    /// With their quotes.
    pub arguments: Vec<Range<usize>>,
}

impl Script {
    pub fn read(source: &[u8]) -> Self {
        let (mut script, mut is_continued) = (Self::default(), false);
        if !has_capitals(source, KEYWORDS[0]) {
            return script;
        }
        for comment in comments(source) {
            let text = &source[comment.clone()];
            let found = KEYWORDS.iter().filter_map(|keyword| Some((memmem::find(text, keyword)?, keyword.len()))).min();
            let Some((at, length)) = found else { continue };
            let rest = text[at + length..].trim_ascii_end();
            if !std::mem::replace(&mut is_continued, rest.ends_with(b"\\")) {
                script.lines.push(CommandLine {
                    defines: (length > KEYWORDS[0].len()).then_some(0..0),
                    ..CommandLine::default()
                });
            }
            let Some(line) = script.lines.last_mut() else { continue };
            // A list may go on in the next line.
            let blanks = if line.text.ends_with(b",") { rest.len() - rest.trim_ascii_start().len() } else { 0 };
            line.stretches.push((line.text.len(), comment.start + at + length + blanks));
            line.text.extend_from_slice(&rest[blanks..rest.len() - usize::from(is_continued)]);
        }
        script.lines.iter_mut().for_each(CommandLine::cut);
        script
    }

    pub fn splits_input(&self) -> bool {
        self.lines.iter().any(|line| memmem::find(&line.text, b"-split-input-file").is_some())
    }
}

impl CommandLine {
    /// Where in the file a byte of the text is.
    pub fn place(&self, position: usize) -> usize {
        let (start, in_file) = self.stretches[self.stretches.partition_point(|it| it.0 <= position).saturating_sub(1)];
        in_file + position - start
    }

    /// Replaces a part of the text in the file. If it spans lines, their `RUN:` and `\` stay.
    pub fn replace(&self, range: Range<usize>, mut new: &[u8], splice: &mut Splice) {
        if range.is_empty() {
            let at = range.start.checked_sub(1).map_or(self.place(0), |before| self.place(before) + 1);
            return splice.replace(at..at, new);
        }
        let mut start = range.start;
        let breaks = self.stretches.iter().map(|it| it.0).filter(|at| range.contains(at));
        for end in breaks.chain([range.end]) {
            if end > start {
                splice.replace(self.place(start)..self.place(start) + end - start, std::mem::take(&mut new));
            }
            start = end;
        }
    }

    fn cut(&mut self) {
        let (text, mut position) = (&self.text[..], 0);
        if let Some(equals) = self.defines.as_ref().and_then(|_| memchr::memchr(b'=', text)) {
            let name = text[..equals].trim_ascii_end();
            self.defines = Some(name.len() - name.trim_ascii_start().len()..name.len());
            position = equals + 1;
        }
        let mut command = Command::default();
        while let Some(&first) = text.get(position) {
            let end = word_end(text, position);
            if end == position {
                let length = text[position..].iter().take_while(|&&byte| byte == first).count();
                position += length;
                if !first.is_ascii_whitespace() {
                    let next = Command { is_piped: first == b'|' && length == 1, ..Command::default() };
                    self.commands.push(std::mem::replace(&mut command, next));
                }
                continue;
            }
            let word = &text[position..end];
            let is_first = command.tool.is_empty() && command.arguments.is_empty();
            if is_first && (LAUNCHERS.contains(&word) || (first != b'-' && word.contains(&b'='))) {
            } else if is_first && first != b'-' {
                command.tool = position..end;
            } else {
                command.arguments.push(position..end);
            }
            position = end;
        }
        self.commands.push(command);
    }
}

/// The `&` of `2>&1` is part of its word.
fn word_end(text: &[u8], start: usize) -> usize {
    let mut quote = None;
    let ends = |&at: &usize| match (quote, text[at]) {
        (Some(open), byte) => {
            quote = (byte != open).then_some(open);
            false
        }
        (None, byte @ (b'"' | b'\'')) => quote.replace(byte).is_some(),
        (None, b'&') => at == start || text[at - 1] != b'>',
        (None, byte) => byte.is_ascii_whitespace() || b"|;".contains(&byte),
    };
    (start..text.len()).find(ends).unwrap_or(text.len())
}

/// A part of a text without the quotes around it.
pub fn inside_quotes(text: &[u8], range: Range<usize>) -> Range<usize> {
    match text[range.clone()] {
        [open @ (b'"' | b'\''), .., close] if open == close => range.start + 1..range.end - 1,
        _ => range,
    }
}
