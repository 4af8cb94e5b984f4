//! Finds a command's flags, also those in a `--pass-pipeline`, and spells what takes their place.

use std::ops::Range;

use super::script::{Command, inside_quotes};

pub type Respelling = (Range<usize>, Vec<u8>);

/// A flag as the rules see it. Its options are what follows its `=`, or what is in its braces.
#[derive(Clone, PartialEq, Eq)]
pub struct Flag {
    pub name: Vec<u8>,
    pub options: Vec<u8>,
}

/// Where a flag is written.
pub struct Site {
    /// With its dashes and quotes.
    whole: Range<usize>,
    pub name: Range<usize>,
    options: Range<usize>,
    /// Where the quotes or braces of its options end.
    end: usize,
    /// In a pipeline: the name of the op that it is nested in, which is empty outside all brackets.
    pub anchor: Option<Range<usize>>,
}

#[derive(Default)]
pub struct Sites {
    pub flags: Vec<Site>,
    pub anchors: Vec<Range<usize>>,
    pub pipeline: Option<Range<usize>>,
    /// It is given with `-p`, which came after the anchor did. Tools that are not MLIR's have that flag too.
    pub is_short: bool,
}

impl Flag {
    /// From `name` or `name{options}`.
    pub fn parse(text: &[u8]) -> Self {
        let (name, rest) = text.split_at(memchr::memchr(b'{', text).unwrap_or(text.len()));
        Self { name: name.to_vec(), options: rest.get(1..rest.len().saturating_sub(1)).unwrap_or_default().to_vec() }
    }
}

impl Sites {
    pub fn of(text: &[u8], command: &Command) -> Self {
        let (mut sites, mut words) = (Self::default(), command.arguments.iter().cloned());
        while let Some(whole) = words.next() {
            let word = inside_quotes(text, whole.clone());
            let dashes = text[word.clone()].iter().take_while(|&&byte| byte == b'-').count();
            let equals = memchr::memchr(b'=', &text[word.clone()]).map(|at| word.start + at);
            let name = word.start + dashes..equals.unwrap_or(word.end);
            let options = equals.map(|at| inside_quotes(text, at + 1..word.end));
            if dashes == 0 || name.is_empty() {
            } else if matches!(&text[name.clone()], b"pass-pipeline" | b"p") {
                sites.is_short = name.len() == 1;
                sites.pipeline = options.or_else(|| Some(inside_quotes(text, words.next()?)));
                sites.pipeline.clone().into_iter().for_each(|pipeline| sites.add_pipeline(text, pipeline));
            } else {
                let options = options.unwrap_or(word.end..word.end);
                sites.flags.push(Site { whole, name, options, end: word.end, anchor: None });
            }
        }
        sites
    }

    fn add_pipeline(&mut self, text: &[u8], pipeline: Range<usize>) {
        let (text, mut position, mut anchors) = (&text[..pipeline.end], pipeline.start, Vec::new());
        while position < text.len() {
            let length = text[position..].iter().take_while(|byte| !b" \t,(){}".contains(byte)).count();
            let name = position..position + length;
            let next = text.len() - text[name.end..].trim_ascii_start().len();
            position = match text.get(next) {
                Some(b')') if length == 0 => {
                    anchors.pop();
                    next + 1
                }
                _ if length == 0 => next.max(position + 1),
                Some(b'(') => {
                    anchors.push(name.clone());
                    self.anchors.push(name);
                    next + 1
                }
                first => {
                    let close = if first == Some(&b'{') { closing(text, next) } else { None };
                    let (options, end) = close.map_or((name.end..name.end, name.end), |at| (next + 1..at, at + 1));
                    let anchor = Some(anchors.last().cloned().unwrap_or(0..0));
                    self.flags.push(Site { whole: name.start..end, name, options, end, anchor });
                    end
                }
            };
        }
    }
}

impl Site {
    pub fn flag(&self, text: &[u8]) -> Flag {
        Flag { name: text[self.name.clone()].to_vec(), options: text[self.options.clone()].to_vec() }
    }

    /// Adds the edits that put these flags in its place. What stays of it keeps its spelling.
    pub fn replace(&self, text: &[u8], new: &[Flag], edits: &mut Vec<Respelling>) {
        let old = self.flag(text);
        if new.is_empty() {
            return edits.push((self.with_separator(text, edits), Vec::new()));
        }
        let same_options = || new.iter().position(|it| it.options == old.options);
        let main = new.iter().position(|it| it.name == old.name).or_else(same_options).unwrap_or(0);
        let separator: &[u8] = if self.anchor.is_some() { b"," } else { b" " };
        let dashes = &text[inside_quotes(text, self.whole.clone()).start..self.name.start];
        let spelled = |flag: &Flag| [dashes, &flag.name, &self.enclosed(&flag.options)].concat();
        let (start, end) = (self.whole.start, self.whole.end);
        // An insertion goes with the byte before it, which at the start of a continued line is on the line above.
        if main > 0 {
            let before = new[..main].iter().flat_map(|flag| [&spelled(flag), separator].concat());
            let first = if start == self.name.start { &new[main].name[..] } else { &text[start..start + 1] };
            let replaced = if start == self.name.start { self.name.clone() } else { start..start + 1 };
            edits.push((replaced, before.chain(first.iter().copied()).collect()));
        }
        if new[main].name != old.name && (main == 0 || start != self.name.start) {
            edits.push((self.name.clone(), new[main].name.clone()));
        }
        match &new[main].options[..] {
            options if options == old.options => {}
            // The whole flag is in quotes, and has no `=` yet.
            options if self.name.end == self.end && self.end < end => {
                edits.push((self.end..self.end, [b"=", options].concat()));
            }
            options if options.is_empty() || self.options.end == self.end && self.end == end => {
                edits.push((self.name.end..self.end, self.enclosed(options)));
            }
            options => edits.push((self.options.clone(), options.to_vec())),
        }
        edits.extend(new[main + 1..].iter().map(|flag| (end..end, [separator, &spelled(flag)].concat())));
    }

    fn enclosed(&self, options: &[u8]) -> Vec<u8> {
        match self.anchor {
            _ if options.is_empty() => Vec::new(),
            Some(_) => [b"{", options, b"}"].concat(),
            None if options.contains(&b' ') => [b"='", options, b"'"].concat(),
            None => [b"=", options].concat(),
        }
    }

    /// The flag with the blank or comma before it. The first that is left of a list goes with the comma after it.
    fn with_separator(&self, text: &[u8], edits: &[Respelling]) -> Range<usize> {
        let Range { start, end } = self.whole;
        let taken = edits.iter().filter(|edit| edit.1.is_empty() && edit.0.end <= start).map(|edit| edit.0.end).max();
        let before = text[taken.unwrap_or(0)..start].trim_ascii_end();
        let after = text[end..].trim_ascii_start();
        match self.anchor {
            None => start - usize::from(start > taken.unwrap_or(0) && text[start - 1] == b' ')..end,
            Some(_) if before.ends_with(b",") => taken.unwrap_or(0) + before.len() - 1..end,
            Some(_) if after.starts_with(b",") => start..text.len() - after[1..].trim_ascii_start().len(),
            Some(_) => start..end,
        }
    }
}

/// The options in a text, which blanks outside braces separate.
pub fn options(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut depth = 0;
    let parts = text.split(move |&byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth == 0 && byte.is_ascii_whitespace()
    });
    parts.filter(|part| !part.is_empty())
}

/// Where the bracket at `open` is closed.
pub fn closing(text: &[u8], open: usize) -> Option<usize> {
    let mut depth = 0;
    (open..text.len()).find(|&at| {
        depth += i32::from(b"({".contains(&text[at])) - i32::from(b")}".contains(&text[at]));
        depth == 0
    })
}
