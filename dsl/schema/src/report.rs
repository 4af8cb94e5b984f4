//! Shows a fault in rustc's style, for rule files and MLIR alike.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::source::line_and_column;

pub struct Report<'a> {
    pub is_warning: bool,
    pub code: Option<&'a str>,
    pub message: &'a str,
    /// The first is where the fault is.
    pub excerpts: Vec<Excerpt<'a>>,
    pub notes: &'a [String],
    pub help: Option<&'a str>,
}

pub struct Excerpt<'a> {
    pub name: &'a str,
    /// The whole file, in any encoding.
    pub text: &'a [u8],
    pub range: Range<usize>,
    pub label: &'a str,
}

/// A file may be one line of many megabytes, so only this many bytes are shown on each side.
const CONTEXT: usize = 120;

/// The part of one line that is shown.
struct Window {
    text: String,
    marked: Range<usize>,
    line: usize,
    column: usize,
    is_cut: bool,
}

impl Report<'_> {
    pub fn render(&self, color: bool) -> String {
        let level = if self.is_warning { Level::WARNING } else { Level::ERROR };
        let title = level.primary_title(self.message);
        let mut group = Group::with_title(match self.code {
            Some(code) => title.id(code),
            None => title,
        });
        let windows: Vec<Window> = self.excerpts.iter().map(Window::new).collect();
        for (i, (excerpt, window)) in self.excerpts.iter().zip(&windows).enumerate() {
            let kind = if i == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
            let mark = kind.span(window.marked.clone());
            let mark = if excerpt.label.is_empty() { mark } else { mark.label(excerpt.label) };
            let snippet = Snippet::source(&window.text).line_start(window.line).annotation(mark);
            // The renderer would count columns from the window's start.
            group = match window.is_cut {
                true => group
                    .element(Origin::path(excerpt.name).line(window.line).char_column(window.column))
                    .element(snippet),
                false => group.element(snippet.path(excerpt.name)),
            };
        }
        let notes = self.notes.iter().map(|note| Level::NOTE.message(note));
        let group = group.elements(notes).elements(self.help.map(|help| Level::HELP.message(help)));
        if color { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }
}

impl Window {
    fn new(excerpt: &Excerpt) -> Self {
        let text = excerpt.text;
        let start = excerpt.range.start.min(text.len());
        let earliest = start.saturating_sub(CONTEXT);
        let newline = text[earliest..start].iter().rposition(|&byte| byte == b'\n' || byte == b'\r');
        let from = newline.map_or(earliest, |newline| earliest + newline + 1);
        let rest = text[start..].iter().take(CONTEXT).take_while(|&&byte| byte != b'\n' && byte != b'\r');
        let to = start + rest.count();
        let end = excerpt.range.end.clamp(start, to);
        let [before, marked, after] =
            [from..start, start..end, end..to].map(|part| String::from_utf8_lossy(&text[part]));
        let (line, column) = line_and_column(text, start);
        Self {
            marked: before.len()..before.len() + marked.len(),
            text: format!("{before}{marked}{after}"),
            line,
            column,
            is_cut: newline.is_none() && earliest > 0,
        }
    }
}
