//! Going to a definition, finding its uses, and renaming it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use patternc_check::FileSystem;
use patternc_check::index::{Index, MemberRole};
use patternc_schema::source::{SourceFile, Span};
use patternc_syntax::tree::TokenKind;
use serde_json::{Map, Value, json};

use crate::file::{File, KEYWORDS, Referent};
use crate::lines::LineIndex;
use crate::workspace::{Document, Workspace};

/// The file that a string names, if it follows `include`.
pub fn included(workspace: &Workspace, file: &File, token: usize) -> Option<SourceFile> {
    let name = (file.before(token) == "include").then(|| file.tree.spelling(token).trim_matches('"'))?;
    workspace.resolver().find(name, file.source).ok()?
}

pub fn definition(workspace: &Workspace, file: &File, request: &Value) -> Result<Value, String> {
    let Some(token) = file.word_at(file.offset(request)) else { return Ok(Value::Null) };
    match (file.referent(token), included(workspace, file, token)) {
        (Some(referent), _) => workspace.location(file.index, referent.span()),
        (None, Some(included)) => workspace.location_in(&included, 0..0),
        (None, None) => Ok(Value::Null),
    }
}

/// The places of a name in one file, each without its `$`.
struct Occurrences {
    source: SourceFile,
    places: Vec<Range<usize>>,
    /// The place of the definition, if it is in this file.
    defined_at: Option<usize>,
    faults: usize,
}

fn search(workspace: &Workspace, file: &File, token: usize, referent: Referent) -> BTreeMap<PathBuf, Occurrences> {
    let name = file.tree.spelling(token).trim_start_matches('$');
    let place = |index: &Index, span: Span| (workspace.path(index.sources.file(span)), span.start);
    let (target, own) = (place(file.index, referent.span()), workspace.path(file.source));
    let look_in = |file: &File, path: &PathBuf| {
        let is_target =
            |referent: Referent| referent.span().start == target.1 && place(file.index, referent.span()) == target;
        let mut places = Vec::new();
        for (token, entry) in file.tree.tokens.iter().enumerate() {
            let spelling = file.tree.spelling(token);
            if spelling.trim_start_matches('$') == name && file.referent(token).is_some_and(is_target) {
                places.push(entry.bytes.end - name.len()..entry.bytes.end);
            } else if entry.kind == TokenKind::String && spelling.contains(name) {
                let owner = file.defined_around(token).filter(|it| !it.format.is_empty() || it.base == "Format");
                let mut parts =
                    owner.into_iter().flat_map(|it| it.members.iter().map(move |part| Referent::Member(it, part)));
                places.extend(
                    parts.any(is_target).then(|| in_format(spelling, entry.bytes.start, name)).into_iter().flatten(),
                );
            }
        }
        let defined_at = (*path == target.0).then_some(target.1 as usize);
        Occurrences { source: file.source.clone(), places, defined_at, faults: file.index.diagnostics.len() }
    };
    let mut found = BTreeMap::from([(own.clone(), look_in(file, &own))]);
    let others = if matches!(referent, Referent::Variable(_)) { Vec::new() } else { workspace.rule_files() };
    let definer = file.index.sources.file(referent.span()).path.is_some().then(|| target.0.clone());
    for path in others.into_iter().chain(definer) {
        let source = workspace.read(&path).ok().filter(|it| !found.contains_key(&path) && it.text.contains(name));
        if let Some(source) = source {
            found.insert(path.clone(), look_in(&File::new(&workspace.index_of(&source)), &path));
        }
    }
    found
}

/// Where a format names a part of its op, as `$name`.
fn in_format(format: &str, start: usize, name: &str) -> Vec<Range<usize>> {
    let is_whole = |&(at, _): &(usize, &str)| {
        format[..at].ends_with('$') && !format[at + name.len()..].starts_with(|c: char| c.is_alphanumeric() || c == '_')
    };
    format.match_indices(name).filter(is_whole).map(|(at, _)| start + at..start + at + name.len()).collect()
}

pub fn references(workspace: &Workspace, file: &File, request: &Value) -> Result<Value, String> {
    let token = file.word_at(file.offset(request));
    let Some((token, referent)) = token.and_then(|it| Some((it, file.referent(it)?))) else { return Ok(Value::Null) };
    let wants_definition = request["context"]["includeDeclaration"].as_bool().unwrap_or(true);
    let mut locations = Vec::new();
    for (path, Occurrences { source, places, defined_at, .. }) in search(workspace, file, token, referent) {
        let lines = LineIndex::new(&source.text);
        for place in places {
            let start = place.start - usize::from(source.text[..place.start].ends_with('$'));
            if wants_definition || defined_at != Some(start) {
                locations.push(json!({ "uri": workspace.uri(&path), "range": lines.range(start..place.end) }));
            }
        }
    }
    Ok(locations.into())
}

fn renamable<'a>(workspace: &Workspace, file: &File<'a>, request: &Value) -> Result<(usize, Referent<'a>), String> {
    let token = file.word_at(file.offset(request));
    let (token, referent) =
        token.and_then(|it| Some((it, file.referent(it)?))).ok_or("there is no name to rename here")?;
    let (name, home) = (file.tree.spelling(token), file.index.sources.file(referent.span()));
    if home.path.is_none() || workspace.path(home).starts_with(crate::workspace::identity(&workspace.settings.copies)) {
        Err(format!("`{name}` is built in, so it cannot be renamed"))
    } else if file.index.sources.text(referent.span()).trim_start_matches('$') != name.trim_start_matches('$') {
        Err(format!("`{name}` is made by a template, so it cannot be renamed by itself"))
    } else {
        Ok((token, referent))
    }
}

pub fn prepare_rename(workspace: &Workspace, file: &File, request: &Value) -> Result<Value, String> {
    let (token, _) = renamable(workspace, file, request)?;
    let (bytes, name) = (&file.tree.tokens[token].bytes, file.tree.spelling(token).trim_start_matches('$'));
    Ok(json!({ "range": file.lines.range(bytes.end - name.len()..bytes.end), "placeholder": name }))
}

pub fn rename(workspace: &Workspace, file: &File, request: &Value) -> Result<Value, String> {
    let (token, referent) = renamable(workspace, file, request)?;
    let new = request["newName"].as_str().unwrap_or_default().trim_start_matches('$');
    let is_word = |word: &str| {
        word.starts_with(|c: char| !c.is_ascii_digit()) && word.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'_')
    };
    let is_definition = matches!(referent, Referent::Definition(_));
    if !(if is_definition { new.split('.').all(is_word) && !KEYWORDS.contains(&new) } else { is_word(new) }) {
        return Err(format!("`{new}` is not a name"));
    }
    if new != file.tree.spelling(token).trim_start_matches('$') && is_taken(file, token, referent, new) {
        return Err(format!("`{new}` already means something else here"));
    }
    let found = search(workspace, file, token, referent);
    let (mut changes, mut renamed) = (Map::new(), workspace.clone());
    for (path, Occurrences { source, places, .. }) in found.iter().filter(|entry| !entry.1.places.is_empty()) {
        let (lines, mut text) = (LineIndex::new(&source.text), source.text.to_string());
        changes.insert(workspace.uri(path), places.iter().map(|place| lines.edit(place.clone(), new)).collect());
        places.iter().rev().for_each(|place| text.replace_range(place.clone(), new));
        renamed.documents.insert(path.clone(), Document { uri: String::new(), version: None, text });
    }
    // A use that is pasted together by a template has not been found, and would be left behind.
    for (path, before) in &found {
        let after = renamed.index(path)?;
        if after.diagnostics.len() > before.faults {
            let fault = after.diagnostics.iter().find(|it| it.is_error()).unwrap_or(&after.diagnostics[0]);
            return Err(format!("renaming would break {}: {}", after.sources.location(fault.span), fault.message));
        }
    }
    Ok(json!({ "changes": changes }))
}

/// Whether the new name would hide another, or make two variables one.
fn is_taken(file: &File, token: usize, referent: Referent, new: &str) -> bool {
    let is_variable_near = |token: usize| {
        let top = crate::context::definition_start(&file.tree, token);
        let end = file
            .tree
            .children(patternc_syntax::tree::Tree::ROOT)
            .map(|it| file.tree[it].tokens.end)
            .find(|&end| end > top);
        (top..end.unwrap_or(top)).any(|other| file.tree.spelling(other).strip_prefix('$') == Some(new))
    };
    match referent {
        Referent::Definition(old) => file.named(new).any(|it| it.is_rule() == old.is_rule()),
        Referent::Variable(_) => is_variable_near(token),
        Referent::Member(owner, member) => {
            let declared =
                file.tree.token_at(member.span.start as usize).filter(|_| member.span.file == file.index.root);
            owner.members.iter().any(|it| *it.name == *new)
                || (member.role != MemberRole::Field && declared.is_some_and(is_variable_near))
        }
    }
}
