//! What is shown about the name under the cursor, and about the call that it is in.

use std::fmt::Write;

use patternc_check::index::{Definition, Member, MemberRole, bases};
use patternc_syntax::tree::TokenKind;
use serde_json::{Value, json};

use crate::context;
use crate::file::{File, Referent};
use crate::navigate::included;
use crate::workspace::Workspace;

/// The classes that the language provides, which no file declares.
const BASES: [(&str, &str); 35] = [
    ("Addition", "`Addition<op>` gives a format, a meaning or more checks to an op that another file declares."),
    ("Dialect", "Declares a dialect."),
    ("Op", "`Op<[traits]>` declares an op. As a type, `Op` is any op."),
    ("Type", "`Type<\"dialect.name\">` declares a type. As a type, `Type` is any MLIR type."),
    ("Attr", "`Attr<\"dialect.name\">` declares an attribute. As a type, `Attr` is any attribute."),
    ("Format", "`Format<\"text\">` names a piece of custom syntax, for other formats to use."),
    ("Enum", "`Enum<[cases]>` declares an attribute that holds one of its cases."),
    ("Flags", "`Flags<[cases]>` declares an attribute that holds any number of its cases."),
    ("Constraint", "`Constraint<pattern>` names a test of a type or an attribute."),
    ("Fn", "`Fn<result type>` defines a function."),
    ("Meaning", "`Meaning<formula>` names a part of what ops compute, for the prover."),
    ("Native", "Declares a function that the engine provides."),
    ("Extern", "`Extern<result type, \"path\">` declares a Rust function, which compiled rules can call."),
    ("Layout", "Describes an aggregate, so that its fields are reached by name."),
    ("Record", "Declares a tuple whose parts have names."),
    ("Interface", "Declares methods that any op can implement."),
    ("Implementation", "`Implementation<op, interface>` gives an op the methods of an interface."),
    ("Example", "`Example<[{ input }], [{ output }]>` is a test of what the rules make of some MLIR."),
    ("Unchanged", "`Unchanged<[{ input }]>` is a test that the rules leave some MLIR alone."),
    ("Refused", "`Refused<[{ input }], \"message\">` is a test that some MLIR gives an error."),
    ("Prints", "`Prints<[{ program }], [{ text }]>` is a test of what a program prints after the rules."),
    ("Pat", "`Pat<pattern, replacement>` is a rule that replaces an op by an expression."),
    ("Rule", "`Rule<pattern>` is a rule with a body, which returns the op's replacement."),
    ("TypeRule", "`TypeRule<pattern, type>` says what a conversion makes of a type or an attribute."),
    ("TypeConverter", "Declares a set of `TypeRule`s, which conversions can share."),
    ("Pass", "`Pass<\"flag\">` applies its rules until none applies."),
    ("Walk", "`Walk<\"flag\">` tries its rules once on each op."),
    ("Conversion", "`Conversion<\"flag\">` rewrites every op that is illegal, and converts types."),
    ("Pipeline", "`Pipeline<\"flag\">` runs other passes in order."),
    ("Canonicalization", "`Canonicalization<\"flag\">` applies its rules, folds constants and removes dead ops."),
    ("Deduplication", "`Deduplication<\"flag\">` merges ops that compute the same."),
    ("Saturation", "`Saturation<\"flag\">` applies its rules in an e-graph, and takes the cheapest result."),
    ("Cost", "`Cost<op, number>` says what an op costs in a `Saturation`."),
    ("Option", "`Option<type, default>` declares an option of a pass, which rules read by its name."),
    ("Value", "An SSA value. `Value<T>` is one whose type is `T`."),
];

pub fn about_base(name: &str) -> Option<&'static str> {
    BASES.iter().find(|base| base.0 == name).map(|base| base.1)
}

pub fn hover(workspace: &Workspace, file: &File, request: &Value) -> Result<Value, String> {
    let Some(token) = file.word_at(file.offset(request)) else { return Ok(Value::Null) };
    let name = file.tree.spelling(token);
    let ty = file.checked_type(token);
    let typed = ty.map(|ty| code(&format!("{ty} {name}")));
    let text = match file.referent(token) {
        Some(Referent::Definition(definition)) => Some(describe(definition)),
        Some(Referent::Member(owner, member)) => {
            let declared = code(&format!("{} {name}", member.kind));
            let role = member.role.name();
            let article = if role.starts_with(['a', 'o']) { "An" } else { "A" };
            let kind = if ty.is_some_and(|ty| ty != member.kind) {
                format!(", declared as `{}`", member.kind)
            } else {
                String::new()
            };
            Some(format!("{}\n\n{article} {role} of `{}`{kind}.", typed.unwrap_or(declared), owner.name))
        }
        Some(Referent::Variable(_)) => typed,
        None if file.tree.tokens[token].kind == TokenKind::String => included(workspace, file, token).map(|included| {
            let header: Vec<&str> = included.text.lines().map_while(|line| line.strip_prefix("//")).collect();
            format!("`{}`\n\n{}", included.name, prose(&header.join("\n")))
        }),
        None => typed.or_else(|| {
            let fields = bases().iter().find(|base| base.0 == name).map_or(&[][..], |base| base.1);
            let fields =
                if fields.is_empty() { String::new() } else { format!("\n\nFields: `{}`", fields.join("`, `")) };
            Some(about_base(name)?.to_owned() + &fields)
        }),
    };
    Ok(text.map(|text| json!({ "contents": { "kind": "markdown", "value": text }, "range": file.range(token) })).into())
}

/// The fence is longer than any run of backquotes in the text.
fn code(text: &str) -> String {
    let fence = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    format!("{fence}pdl\n{text}\n{fence}")
}

/// A comment as Markdown. Its indented lines are code, and nothing else in it but `code` is markup.
fn prose(comment: &str) -> String {
    let lines: Vec<&str> = comment.lines().collect();
    let runs = lines.chunk_by(|a, b| a.starts_with("  ") == b.starts_with("  ")).map(|run| match run.join("\n") {
        picture if picture.starts_with("  ") => code(&picture),
        text => {
            let escaped = |part: &str| {
                part.chars().flat_map(|c| "\\<*_[#".contains(c).then_some('\\').into_iter().chain([c])).collect()
            };
            let parts =
                text.split('`').enumerate().map(|(i, part)| if i % 2 == 0 { escaped(part) } else { part.to_owned() });
            parts.collect::<Vec<String>>().join("`")
        }
    });
    runs.collect::<Vec<_>>().join("\n\n")
}

fn describe(definition: &Definition) -> String {
    let mut text = format!("{}\n\n{}\n", code(&definition.signature), prose(&definition.about));
    let (cases, members): (Vec<&Member>, Vec<&Member>) =
        definition.members.iter().partition(|it| it.role == MemberRole::Case);
    // A signature shows these already.
    let has_parameters_in_head = !matches!(definition.base, "Type" | "Attr");
    for Member { role, name, kind, .. } in
        members.iter().filter(|it| it.role != MemberRole::Parameter || !has_parameters_in_head)
    {
        _ = write!(text, "\n- {} `{name}`: `{kind}`", role.name());
    }
    if !cases.is_empty() {
        _ = write!(text, "\nCases: `{}`", cases.iter().map(|case| &*case.name).collect::<Vec<_>>().join("`, `"));
    }
    if !definition.format.is_empty() {
        _ = write!(text, "\n\nSyntax:\n{}", code(&definition.format));
    }
    text.trim_end().to_owned()
}

pub fn signature_help(_: &Workspace, file: &File, request: &Value) -> Result<Value, String> {
    let (tree, offset) = (&file.tree, file.offset(request));
    let brackets = context::brackets(tree, tree.tokens.partition_point(|token| token.bytes.start < offset));
    let inside_statement = brackets.iter().rev().take_while(|bracket| tree.spelling(bracket.opener) != "{");
    let mut calls = inside_statement.map(|bracket| (bracket, file.owners(bracket)));
    let Some((bracket, owners)) = calls.find(|call| !call.1.is_empty()) else { return Ok(Value::Null) };
    let signatures: Vec<Value> = owners.iter().map(|owner| {
        // A layout takes its parameters in `<...>`, and its fields in `(...)`.
        let is_for_fields = matches!(owner.base, "Layout" | "Record") && tree.spelling(bracket.opener) == "(";
        let members: Vec<&Member> = owner.members.iter().filter(|it| (it.role == MemberRole::Field) == is_for_fields).collect();
        let active = match bracket.label {
            _ if bracket.is_in_results => members.iter().position(|member| member.role == MemberRole::Result),
            Some(label) => members.iter().position(|member| *member.name == *tree.spelling(label)),
            None => Some(bracket.position),
        };
        let (label, parameters) = signature(owner, &members, tree.spelling(bracket.opener));
        json!({ "label": label, "documentation": owner.about, "parameters": parameters, "activeParameter": active.unwrap_or(members.len()) })
    }).collect();
    let takes = |signature: &Value| signature["parameters"].as_array().map_or(0, Vec::len);
    let chosen = signatures.iter().position(|signature| takes(signature) > bracket.position).unwrap_or(0);
    let active = signatures[chosen]["activeParameter"].clone();
    Ok(json!({ "signatures": signatures, "activeSignature": chosen, "activeParameter": active }))
}

/// The text of a call with these members, and where each one is in it.
fn signature(owner: &Definition, members: &[&Member], opener: &str) -> (String, Vec<Value>) {
    let mut text = if owner.base == "Op" { format!("({} ", owner.name) } else { format!("{}{opener}", owner.name) };
    let mut places = Vec::new();
    for (position, member) in members.iter().enumerate() {
        let is_first_result =
            member.role == MemberRole::Result && members[..position].iter().all(|it| it.role != MemberRole::Result);
        text += match (position, is_first_result) {
            (0, true) => "-> ",
            (_, true) => " -> ",
            (0, false) => "",
            (_, false) => ", ",
        };
        let start = text.encode_utf16().count();
        text += format!("{} ${}", member.kind, member.name).trim_start();
        places.push(json!({ "label": [start, text.encode_utf16().count()] }));
    }
    (text + if opener == "<" { ">" } else { ")" }, places)
}
