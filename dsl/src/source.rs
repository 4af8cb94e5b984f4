//! Rule files and positions in them.

use std::path::{Path, PathBuf};

/// A range of bytes in one file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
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
    pub text: String,
    pub is_builtin: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Sources {
    pub files: Vec<SourceFile>,
}

impl Sources {
    pub fn file(&self, span: Span) -> &SourceFile {
        &self.files[span.file as usize]
    }

    /// The files that were read from disk.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().filter_map(|file| file.path.as_deref())
    }

    pub fn text(&self, span: Span) -> &str {
        self.file(span).text.get(span.start as usize..span.end as usize).unwrap_or_default()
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

/// Both count from 1, and the column counts characters.
pub fn line_and_column(text: &[u8], offset: usize) -> (usize, usize) {
    let before = &text[..offset.min(text.len())];
    let line_start = before.iter().rposition(|&byte| byte == b'\n').map_or(0, |newline| newline + 1);
    let line = before.iter().filter(|&&byte| byte == b'\n').count() + 1;
    (line, String::from_utf8_lossy(&before[line_start..]).chars().count() + 1)
}
