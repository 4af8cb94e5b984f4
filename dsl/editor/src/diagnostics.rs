//! The checker's diagnostics as the editor takes them, and the fixes that they suggest.

use std::ops::Range;

use patternc_check::index::Index;
use patternc_schema::diagnostic::{Code, Diagnostic};
use patternc_schema::source::Span;
use patternc_syntax::tree::{Kind, Tree};
use serde_json::{Value, json};

use crate::file::File;
use crate::lines::LineIndex;
use crate::workspace::Workspace;

/// An editor has no use for more, and each takes time to place.
const MAX_SHOWN: usize = 200;
/// The protocol's tag for code that is not needed.
const UNNECESSARY: u8 = 1;

pub fn all(workspace: &Workspace, index: &Index) -> Vec<Value> {
    let lines = LineIndex::new(&index.root_file().text);
    index.diagnostics.iter().filter_map(|fault| shown(workspace, index, &lines, fault)).take(MAX_SHOWN).collect()
}

/// For a file that could not be checked at all.
pub fn unread(cause: &str) -> Value {
    json!({ "range": LineIndex::new("").range(0..0), "severity": 1, "source": "patternc", "code": Code::Unreadable.name(), "message": cause })
}

/// An error in another file is shown at the `include` that leads there. Its warnings are for that file to show.
fn shown(workspace: &Workspace, index: &Index, lines: &LineIndex, fault: &Diagnostic) -> Option<Value> {
    let (mut message, mut related) = (fault.message.clone(), fault.related.clone());
    let own = std::iter::once(fault.span).chain(related.iter().map(|it| it.0)).find(|span| span.file == index.root);
    if own != Some(fault.span) {
        related.insert(0, (fault.span, message.clone()));
        message = format!("in `{}`: {message}", index.sources.file(fault.span).name);
    }
    let place =
        own.map(Span::bytes).or_else(|| fault.is_error().then(|| include_of(workspace, index, fault.span.file)))?;
    for more in fault.help.iter().map(|help| format!("help: {help}")).chain(fault.counterexample.clone()) {
        message = format!("{message}\n{more}");
    }
    let located = |(span, label): &(Span, String)| {
        Some(json!({ "location": workspace.location(index, *span).ok()?, "message": label }))
    };
    Some(json!({
        "range": lines.range(place),
        "severity": if fault.is_error() { 1 } else { 2 },
        "source": "patternc",
        "code": fault.code.name(),
        "message": message,
        "tags": Vec::from_iter((fault.code == Code::Unused).then_some(UNNECESSARY)),
        "relatedInformation": related.iter().filter_map(located).collect::<Value>(),
    }))
}

/// The first `include` through which the root sees a file.
fn include_of(workspace: &Workspace, index: &Index, file: u32) -> Range<usize> {
    let root = index.root_file();
    let tree = Tree::parse(&root.text);
    let includes = tree.children(Tree::ROOT).filter(|&node| tree[node].kind == Kind::include);
    let mut names = includes.filter_map(|node| Some(tree.bytes(tree.child(node, Kind::string)?)));
    let leads_there = |name: &Range<usize>| {
        let found = workspace.resolver().find(root.text[name.clone()].trim_matches('"'), root).ok().flatten();
        let position = found.and_then(|found| index.sources.files.iter().position(|it| it.text == found.text));
        position.is_some_and(|included| index.sees(included as u32, file))
    };
    names.find(leads_there).unwrap_or(0..0)
}

pub fn fixes(workspace: &Workspace, file: &File, request: &Value) -> Result<Value, String> {
    let (asked, index) = (file.lines.bytes(&request["range"]), file.index);
    let is_asked =
        |span: Span| span.file == index.root && span.start as usize <= asked.end && asked.start <= span.end as usize;
    let mut actions = Vec::new();
    for fault in index.diagnostics.iter().filter(|fault| is_asked(fault.span)).take(MAX_SHOWN) {
        let replaced = fault.suggestion.iter().map(|text| {
            let verb = if fault.span.start == fault.span.end { "Add" } else { "Change to" };
            (format!("{verb} `{text}`"), file.lines.edit(fault.span.bytes(), text))
        });
        for (title, edit) in missing_include(file, fault).into_iter().chain(replaced) {
            actions.push(json!({
                "title": title,
                "kind": "quickfix",
                "diagnostics": Vec::from_iter(shown(workspace, index, &file.lines, fault)),
                "edit": { "changes": { request["textDocument"]["uri"].as_str().unwrap_or_default(): [edit] } },
            }));
        }
    }
    Ok(actions.into())
}

/// For a name that a built-in file defines, the edit that includes that file before the first definition.
fn missing_include(file: &File, fault: &Diagnostic) -> Option<(String, Value)> {
    let (index, tree) = (file.index, &file.tree);
    let mut candidates = file.all_named(index.sources.text(fault.span)).filter(|_| fault.code == Code::UnknownName);
    let home = candidates.find(|it| !it.is_rule() && !index.sees(index.root, it.span.file) && !index.is_private(it))?;
    let line = format!("include \"{}\"", index.sources.file(home.span).name.rsplit('/').next()?);
    let newline = if tree.text.contains("\r\n") { "\r\n" } else { "\n" };
    let first = tree.children(Tree::ROOT).find(|&node| tree[node].kind == Kind::include);
    let start = first.map_or(0, |include| tree.bytes(include).start);
    Some((format!("Add `{line}`"), file.lines.edit(start..start, &format!("{line}{newline}"))))
}
