//! The answers about a whole file: its symbols, its colours and its formatting.

use patternc_check::index::{Definition, MemberRole, bases};
use patternc_syntax::tree::{Kind, TokenKind};
use serde_json::{Value, json};

use crate::file::{DEFINERS, File, KEYWORDS, Referent};
use crate::workspace::Workspace;

#[derive(Clone, Copy)]
enum Colour {
    Comment,
    String,
    Number,
    Keyword,
    Variable,
    Parameter,
    Property,
    Function,
    Method,
    Type,
    Class,
    Enum,
    Namespace,
}

/// In the order of [`Colour`].
pub fn legend() -> Value {
    let names = "comment string number keyword variable parameter property function method type class enum namespace";
    json!({ "tokenTypes": names.split(' ').collect::<Value>(), "tokenModifiers": [] })
}

/// The colour of a definition, and the protocol's number for its kind of symbol.
fn kind_of(definition: &Definition) -> (Colour, u8) {
    match definition.base {
        "Dialect" => (Colour::Namespace, 3),
        "Op" => (Colour::Method, 9),
        "Type" | "Attr" | "Constraint" | "Layout" | "Record" => (Colour::Type, 23),
        "Interface" => (Colour::Type, 11),
        "Enum" | "Flags" => (Colour::Enum, 10),
        "defvar" | "Option" => (Colour::Variable, 14),
        "Format" | "Meaning" => (Colour::Function, 12),
        _ if definition.is_function() => (Colour::Function, 12),
        _ if definition.is_rule() => (Colour::Class, 25),
        _ => (Colour::Class, 5),
    }
}

pub fn symbols(_: &Workspace, file: &File, _: &Value) -> Result<Value, String> {
    let tree = &file.tree;
    let definers = (0..tree.tokens.len()).filter(|&token| DEFINERS.contains(&tree.spelling(token)));
    let symbols = definers.filter_map(|definer| {
        let first = tree.code_after(definer)?;
        let node = tree.tokens[first].parent;
        let name = match tree[node].kind {
            Kind::name | Kind::def_name | Kind::operator_name => tree.bytes(node),
            Kind::tokens if tree.tokens[first].kind == TokenKind::Name => tree.tokens[first].bytes.clone(),
            _ => return None,
        };
        let whole = tree.bytes(tree.tokens[definer].parent);
        let whole = tree.tokens[definer].bytes.start..whole.end.max(name.end);
        let defined = file.defined_around(definer).filter(|definition| definition.span.start as usize == name.start);
        Some(json!({
            "name": tree.text[name.clone()],
            "detail": defined.map_or("", |definition| definition.base),
            "kind": defined.map_or(5, |definition| kind_of(definition).1),
            "range": file.lines.range(whole),
            "selectionRange": file.lines.range(name),
        }))
    });
    Ok(symbols.collect())
}

/// `[{ ... }]` gets no colour, which leaves the MLIR in it to the editor's own grammar.
fn colour(file: &File, token: usize) -> Option<Colour> {
    let name = file.tree.spelling(token);
    Some(match (file.tree.tokens[token].kind, file.referent(token)) {
        (TokenKind::Space | TokenKind::Mark | TokenKind::RawString, _) => return None,
        (TokenKind::Comment, _) => Colour::Comment,
        (TokenKind::String, _) => Colour::String,
        (TokenKind::Number, _) => Colour::Number,
        (TokenKind::Variable, Some(Referent::Member(_, member))) if member.role == MemberRole::Parameter => {
            Colour::Parameter
        }
        (TokenKind::Variable, _) => Colour::Variable,
        (_, Some(Referent::Definition(definition))) => kind_of(definition).0,
        (TokenKind::Field, _) | (_, Some(_)) => Colour::Property,
        _ if file.is_setting(token) => Colour::Property,
        _ if KEYWORDS.contains(&name) => Colour::Keyword,
        _ if bases().iter().any(|base| base.0 == name) => Colour::Class,
        _ if file.tree.spelling(token + 1) == "(" => Colour::Function,
        _ if name == "_" => Colour::Variable,
        _ => Colour::Type,
    })
}

pub fn semantic_tokens(_: &Workspace, file: &File, _: &Value) -> Result<Value, String> {
    let (mut data, mut last, (mut line, mut column)) = (Vec::new(), (0, 0), (0, 0));
    for token in 0..file.tree.tokens.len() {
        let colour = colour(file, token);
        // A token of the protocol cannot go past the end of a line.
        for piece in file.tree.spelling(token).split_inclusive('\n') {
            let length = piece.trim_end_matches(['\r', '\n']).encode_utf16().count();
            if let Some(colour) = colour.filter(|_| length > 0) {
                data.extend([
                    line - last.0,
                    if line == last.0 { column - last.1 } else { column },
                    length,
                    colour as usize,
                    0,
                ]);
                last = (line, column);
            }
            (line, column) = if piece.ends_with('\n') { (line + 1, 0) } else { (line, column + length) };
        }
    }
    Ok(json!({ "data": data }))
}

/// A file with a syntax error is left alone, as its diagnostics already say why.
pub fn formatting(_: &Workspace, file: &File, _: &Value) -> Result<Value, String> {
    let old = file.tree.text;
    let new = patternc_syntax::tidy(old).ok().filter(|new| new != old);
    Ok(new.iter().map(|new| file.lines.edit(0..old.len(), new)).collect())
}
