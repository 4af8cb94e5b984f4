//! Completion.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use patternc_check::index::{Definition, MemberRole, bases};
use patternc_syntax::tree::TokenKind;
use serde_json::{Value, json};

use crate::context::{self, Bracket};
use crate::file::{DEFINERS, File, KEYWORDS};
use crate::workspace::Workspace;
use crate::{hover, repair};

/// The protocol's kinds of items.
#[derive(Clone, Copy)]
enum CompletionKind {
    Function = 3,
    Constructor = 4,
    Field = 5,
    Variable = 6,
    Class = 7,
    Property = 10,
    Keyword = 14,
    File = 17,
    Case = 20,
    Constant = 21,
}

struct Completion {
    label: String,
    kind: CompletionKind,
    detail: String,
    about: String,
}

impl Completion {
    fn plain(label: impl Into<String>, kind: CompletionKind) -> Self {
        Self { label: label.into(), kind, detail: String::new(), about: String::new() }
    }

    fn of(definition: &Definition) -> Self {
        let kind = match definition.base {
            "Op" => CompletionKind::Constructor,
            "defvar" | "Option" => CompletionKind::Constant,
            _ if definition.is_function() => CompletionKind::Function,
            _ => CompletionKind::Class,
        };
        Self {
            label: definition.name.to_string(),
            kind,
            detail: definition.signature.clone(),
            about: definition.about.clone(),
        }
    }
}

pub fn complete(workspace: &Workspace, file: &File, request: &Value) -> Result<Value, String> {
    let (replaced, items) = items(workspace, file, file.offset(request));
    let (range, mut seen) = (file.lines.range(replaced), BTreeSet::new());
    let items = items.into_iter().filter(|item| seen.insert(item.label.clone())).enumerate().map(|(rank, item)| {
        let Completion { label, kind, detail, about } = item;
        let edit = json!({ "range": range, "newText": label });
        let rank = format!("{rank:05}");
        json!({ "label": label, "kind": kind as u8, "detail": detail, "documentation": about, "sortText": rank, "textEdit": edit })
    });
    Ok(items.collect())
}

/// The text to replace, and what may take its place, the likeliest first.
fn items(workspace: &Workspace, file: &File, offset: usize) -> (Range<usize>, Vec<Completion>) {
    let tree = &file.tree;
    let Some(token) = offset.checked_sub(1).and_then(|last| tree.token_at(last)) else {
        return (
            0..0,
            DEFINERS.into_iter().chain(["include"]).map(|it| Completion::plain(it, CompletionKind::Keyword)).collect(),
        );
    };
    let (bytes, spelling) = (tree.tokens[token].bytes.clone(), tree.spelling(token));
    let follows_name = token > 0 && tree.tokens[token - 1].kind == TokenKind::Name;
    match tree.tokens[token].kind {
        TokenKind::String if offset == bytes.end && spelling.len() > 1 && spelling.ends_with('"') => {
            (bytes, Vec::new())
        }
        TokenKind::String if file.before(token) == "include" => (bytes.start + 1..offset, includes(workspace, file)),
        TokenKind::String => (bytes.start + 1..offset, cases(file, token, "")),
        TokenKind::Comment | TokenKind::RawString | TokenKind::Number => (bytes, Vec::new()),
        TokenKind::Variable => (bytes, variables(file, token)),
        TokenKind::Mark if spelling == "$" => (bytes, variables(file, token)),
        TokenKind::Field => (bytes.clone(), fields(workspace, file, token - 1, bytes)),
        TokenKind::Mark if spelling == "." && follows_name => {
            let start = tree.tokens[token - 1].bytes.start;
            (start..offset, names(file, token - 1, &tree.text[start..offset]))
        }
        TokenKind::Mark if spelling == "." => (offset..offset, fields(workspace, file, token, offset..offset)),
        TokenKind::Name => (bytes.clone(), names(file, token, &tree.text[bytes.start..offset])),
        TokenKind::Space => (offset..offset, names(file, token, "")),
        TokenKind::Mark => (offset..offset, names(file, token + 1, "")),
    }
}

/// The rule files beside this one, in the folders to search, and built in.
fn includes(workspace: &Workspace, file: &File) -> Vec<Completion> {
    let own = file.source.path.as_deref();
    let folders = own.and_then(Path::parent).into_iter().chain(workspace.settings.folders.iter().map(PathBuf::as_path));
    let mut paths: Vec<PathBuf> = folders.flat_map(Path::read_dir).flatten().flatten().map(|it| it.path()).collect();
    paths.retain(|path| Some(&**path) != own);
    paths.sort();
    paths.extend(workspace.resolver().builtin.iter().map(|(name, _)| name.into()));
    let names = paths.iter().filter_map(|path| path.file_name()?.to_str());
    names
        .filter(|it| it.ends_with(".pdl") && !it.ends_with(".test.pdl"))
        .map(|it| Completion::plain(it, CompletionKind::File))
        .collect()
}

/// The cases of the attribute whose value this is, or of the field that it is compared with.
fn cases(file: &File, token: usize, quote: &str) -> Vec<Completion> {
    let tree = &file.tree;
    let mut earlier = std::iter::successors(tree.code_before(token), |&later| tree.code_before(later));
    let field = earlier.find(|&it| !["=", "!", "is"].contains(&tree.spelling(it)));
    let field = field.filter(|&it| tree.tokens[it].kind == TokenKind::Field);
    let labelled = context::brackets(tree, token).into_iter().rfind(|it| it.label.is_some() && it.head.is_some());
    let (name, owners) = match (field, labelled) {
        (Some(field), _) => (field, file.index.in_sight().collect()),
        (None, Some(bracket @ Bracket { label: Some(label), .. })) => (label, file.owners(&bracket)),
        _ => return Vec::new(),
    };
    let mut members: Vec<_> =
        owners.iter().flat_map(|it| &it.members).filter(|it| *it.name == *tree.spelling(name)).collect();
    if let Some(crate::file::Referent::Member(_, member)) = file.referent(name) {
        members = vec![member];
    }
    let kinds = members.iter().flat_map(|member| member.kind.split(['<', '>'])).flat_map(|kind| file.all_named(kind));
    let cases =
        kinds.flat_map(|kind| kind.members.iter().filter(|it| it.role == MemberRole::Case).map(move |it| (kind, it)));
    let item = |(kind, case): (&Definition, &patternc_check::index::Member)| Completion {
        detail: kind.name.to_string(),
        ..Completion::plain(format!("{quote}{}{quote}", case.name), CompletionKind::Case)
    };
    cases.map(item).collect()
}

/// Those that have been written earlier in the definition, nearest first.
fn variables(file: &File, token: usize) -> Vec<Completion> {
    let tree = &file.tree;
    let Some(last) = tree.code_before(token) else { return Vec::new() };
    let earlier = (tree[file.definition_around(last)].tokens.start..token).rev().chain(file.template_variables(last));
    let written = earlier.filter(|&it| tree.tokens[it].kind == TokenKind::Variable).map(|it| Completion {
        detail: file.checked_type(it).unwrap_or_default().to_owned(),
        ..Completion::plain(tree.spelling(it), CompletionKind::Variable)
    });
    let parts = file.defined_around(last).into_iter().flat_map(|definition| &definition.members);
    let parts = parts.filter(|part| part.role != MemberRole::Case);
    written
        .chain(parts.map(|it| Completion {
            detail: it.kind.clone(),
            ..Completion::plain(format!("${}", it.name), CompletionKind::Variable)
        }))
        .collect()
}

fn fields(workspace: &Workspace, file: &File, dot: usize, word: Range<usize>) -> Vec<Completion> {
    let mut items: Vec<Completion> = repair::fields(workspace, file, dot, word)
        .into_iter()
        .map(|name| {
            let function = file.named(&name).find(|definition| definition.is_function());
            function.map_or_else(|| Completion::plain(&name, CompletionKind::Field), Completion::of)
        })
        .collect();
    items.sort_by(|a, b| {
        (matches!(a.kind, CompletionKind::Function), &a.label)
            .cmp(&(matches!(b.kind, CompletionKind::Function), &b.label))
    });
    items
}

/// The language's class that the definition around a token derives from, if that can be told.
fn base_around<'a>(file: &File<'a>, token: usize) -> Option<&'a str> {
    let mut tokens = file.tree[file.definition_around(token)].tokens.clone();
    let written = tokens.find(|&it| file.tree.tokens[it].kind == TokenKind::Name && file.before(it) == ":");
    let names = [file.defined_around(token).map(|it| it.base), written.map(|it| file.tree.spelling(it))];
    names.into_iter().flatten().find(|name| bases().iter().any(|base| base.0 == *name))
}

/// What may begin at a token, where `typed` has been written so far.
fn names(file: &File, token: usize, typed: &str) -> Vec<Completion> {
    let (tree, before) = (&file.tree, file.before(token));
    let usable =
        || file.index.in_sight().filter(|it| !it.is_rule() && it.base != "Dialect" && !it.name.starts_with("operator"));
    if let Some((dialect, _)) = typed.rsplit_once('.') {
        return usable().filter(|it| it.name.starts_with(&typed[..=dialect.len()])).map(Completion::of).collect();
    }
    if DEFINERS.contains(&before) {
        return Vec::new();
    }
    let brackets = context::brackets(tree, token);
    let keywords = KEYWORDS.into_iter().map(|word| Completion::plain(word, CompletionKind::Keyword));
    let base = |name: &str| Completion {
        about: hover::about_base(name).unwrap_or_default().to_owned(),
        ..Completion::plain(name, CompletionKind::Class)
    };
    let mut items = Vec::new();
    match (before, brackets.last()) {
        ("let", _) => {
            let own = tree.code_before(token).and_then(|it| base_around(file, it));
            let fitting = bases().iter().filter(|base| own.is_none_or(|own| own == base.0));
            return fitting
                .flat_map(|base| base.1)
                .map(|field| Completion::plain(*field, CompletionKind::Property))
                .collect();
        }
        (":", None) => {
            let classes = usable().filter(|it| matches!(it.base, "class" | "multiclass")).map(Completion::of);
            return bases().iter().map(|it| base(it.0)).chain(classes).collect();
        }
        ("=", _) => items = cases(file, token, "\""),
        (_, Some(bracket)) if bracket.label.is_none() && !bracket.is_in_results => {
            let members = file.owners(bracket).into_iter().flat_map(|owner| &owner.members);
            items.extend(members.filter(|member| member.role != MemberRole::Result).map(|member| Completion {
                detail: format!("{}: {}", member.role.name(), member.kind),
                ..Completion::plain(format!("{} = ", member.name), CompletionKind::Property)
            }));
        }
        _ => {}
    }
    // An op's name only stands after a parenthesis, or as a type.
    let is_op_likely = before == "(";
    items.extend(usable().filter(|it| (it.base == "Op") == is_op_likely).map(Completion::of));
    items.extend(keywords.chain(usable().filter(|it| (it.base == "Op") != is_op_likely).map(Completion::of)));
    items
}
