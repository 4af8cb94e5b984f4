//! Rule files and positions in them.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

const MAX_MEGABYTES: u64 = 16;

/// A range of bytes in one file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Span {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From this span's start to the other's end, if they are in that order in one file.
    pub fn to(self, other: Self) -> Self {
        if self.file == other.file && other.end >= self.start { Self { end: other.end, ..self } } else { self }
    }
}

#[derive(Clone, Debug)]
pub struct SourceFile {
    /// What messages call it.
    pub name: String,
    /// Where it was read from. Built-in files and inline rules have no path.
    pub path: Option<PathBuf>,
    pub text: Cow<'static, str>,
    pub is_builtin: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Sources {
    pub files: Vec<SourceFile>,
    /// The files that were read and had the text of a built-in one, which may stand for them in `files`.
    pub copies: Vec<PathBuf>,
}

impl SourceFile {
    /// Reads a rule file, or says why it cannot be read.
    pub fn read(path: &Path) -> Result<Self, String> {
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|file| file.take((MAX_MEGABYTES << 20) + 1).read_to_end(&mut bytes));
        read.map_err(|error| format!("cannot read `{}`: {error}", path.display()))?;
        Self::decode(path, bytes)
    }

    /// The rule file that has these bytes, or why they are none.
    pub fn decode(path: &Path, mut bytes: Vec<u8>) -> Result<Self, String> {
        let name = path.display().to_string();
        if bytes.len() as u64 > MAX_MEGABYTES << 20 {
            return Err(format!("`{name}` is larger than the limit of {MAX_MEGABYTES} MB for a rule file"));
        }
        if bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff") || bytes.contains(&0) {
            return Err(format!("`{name}` is UTF-16 or binary; save it as UTF-8"));
        }
        // Otherwise a comment in a file from the old Mac OS would run to its end.
        for i in 0..bytes.len() {
            if ends_line(&bytes, i) {
                bytes[i] = b'\n';
            }
        }
        // Bytes that are not UTF-8 do no harm in a comment. Anywhere else, the parser refuses their replacement.
        let text = String::from_utf8_lossy(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes)).into_owned();
        Ok(Self { name, path: Some(path.to_owned()), text: text.into(), is_builtin: false })
    }
}

impl Sources {
    pub fn file(&self, span: Span) -> &SourceFile {
        &self.files[span.file as usize]
    }

    /// The files that were read from disk.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let own = || self.files.iter().filter_map(|file| file.path.as_deref());
        own().chain(self.copies.iter().map(PathBuf::as_path).filter(move |copy| !own().any(|path| path == *copy)))
    }

    pub fn text(&self, span: Span) -> &str {
        self.file(span).text.get(span.bytes()).unwrap_or_default()
    }

    pub fn line_and_column(&self, span: Span) -> (usize, usize) {
        line_and_column(self.file(span).text.as_bytes(), span.start as usize)
    }

    /// `file:line:column`.
    pub fn location(&self, span: Span) -> String {
        let (line, column) = self.line_and_column(span);
        format!("{}:{line}:{column}", self.file(span).name)
    }
}

/// [`Sources::location`] for many places, which does not count a file's lines again for each.
#[derive(Default)]
pub struct Places {
    line_starts: FxHashMap<u32, Vec<usize>>,
}

impl Places {
    pub fn location(&mut self, sources: &Sources, span: Span) -> String {
        let SourceFile { name, text, .. } = sources.file(span);
        let starts = self.line_starts.entry(span.file).or_insert_with(|| line_starts(text.as_bytes()));
        let line = starts.partition_point(|&start| start <= span.start as usize);
        let start = starts[line - 1];
        format!("{name}:{line}:{}", line_and_column(&text.as_bytes()[start..], span.start as usize - start).1)
    }
}

/// Both count from 1, and the column counts characters.
pub fn line_and_column(text: &[u8], offset: usize) -> (usize, usize) {
    let before = &text[..offset.min(text.len())];
    let line_start = (0..before.len()).rfind(|&i| ends_line(text, i)).map_or(0, |end| end + 1);
    let line = (0..line_start).filter(|&i| ends_line(text, i)).count() + 1;
    (line, String::from_utf8_lossy(&before[line_start..]).chars().count() + 1)
}

/// [`line_and_column`] for many offsets, in one pass over the text.
pub fn lines_and_columns(text: &[u8], mut offsets: Vec<usize>) -> FxHashMap<usize, (usize, usize)> {
    offsets.sort_unstable();
    let (mut done, mut line, mut column) = (0, 1, 1);
    let place = |offset: usize| {
        let (mut start, end) = (done, offset.min(text.len()));
        for line_end in (done..end).filter(|&i| ends_line(text, i)) {
            (start, line, column) = (line_end + 1, line + 1, 1);
        }
        column += String::from_utf8_lossy(&text[start..end]).chars().count();
        done = end;
        (offset, (line, column))
    };
    offsets.into_iter().map(place).collect()
}

pub fn line_starts(text: &[u8]) -> Vec<usize> {
    let ends = memchr::memchr2_iter(b'\n', b'\r', text).filter(|&position| ends_line(text, position));
    std::iter::once(0).chain(ends.map(|end| end + 1)).collect()
}

/// The lines that begin at these [`line_starts`], each with its end. The last may be empty.
pub fn lines_at<'t>(text: &'t [u8], starts: &[usize]) -> impl Iterator<Item = &'t [u8]> {
    let ends = starts.iter().skip(1).copied().chain([text.len()]);
    starts.iter().zip(ends).map(|(&start, end)| &text[start..end])
}

/// Whether this byte is the last of a line: a line feed, or a carriage return that stands alone.
#[inline]
fn ends_line(text: &[u8], position: usize) -> bool {
    text[position] == b'\n' || (text[position] == b'\r' && text.get(position + 1) != Some(&b'\n'))
}

/// Names a character that word processors and web pages put in, and that is hard to tell from the one that was meant.
pub fn look_alike(text: &[u8]) -> Option<String> {
    let character = text[..text.len().min(4)].utf8_chunks().next()?.valid().chars().next()?;
    let name = match character {
        '\u{a0}' | '\u{202f}' => "a no-break space",
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{ad}' => "an invisible character",
        '\u{feff}' => "a byte-order mark",
        '\u{2018}'..='\u{201f}' => "a curly quote",
        '\u{2010}'..='\u{2015}' | '\u{2212}' => "a typographic dash",
        _ if character.is_whitespace() && !character.is_ascii() => "a typographic space",
        _ => return None,
    };
    Some(format!("{name} (U+{:04X})", u32::from(character)))
}
