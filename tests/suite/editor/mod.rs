//! `patternc lsp`. In the texts, `‸` is the cursor.

mod client;

use client::{Client, edited, position};
use serde_json::{Value, json};

use crate::support::{files, read};

fn with_arith(rules: &str) -> String {
    format!("include \"arith.pdl\"\n{rules}")
}

fn labels(items: &Value) -> Vec<&str> {
    items.as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap()).collect()
}

#[test]
fn a_mistake_is_placed_in_utf16_and_fixed_by_its_action() {
    let mut client = Client::start();
    let text =
        with_arith("/* 😀 é */ def A : Pat<(arith.mu‸lii $x, 2), $x>;\ndef B : Pat<(arith.\n").replace('\n', "\r\n");
    let plain = text.replace('‸', "");
    let faults = client.open("my.pdl", &plain);
    assert_eq!(faults.iter().map(|it| it["code"].as_str().unwrap()).collect::<Vec<_>>(), ["unknown-name", "syntax"]);
    assert_eq!(faults[0]["range"]["start"], position(&plain, plain.find("arith.mulii").unwrap()));
    let actions = client.ask("codeAction", &text);
    assert_eq!(edited(&plain, &actions[0]["edit"]["changes"][client.uri("my.pdl")]), plain.replace("mulii", "muli"));
    let actions = client.ask("codeAction", &with_arith("def A : Pat<(‸math.absi $x), $x>;"));
    assert_eq!(actions[0]["title"], "Add `include \"math.pdl\"`");
    assert_eq!(client.stop(), Some(0));
}

#[test]
fn an_edit_to_an_unsaved_file_reaches_those_that_include_it() {
    let mut client = Client::start();
    client.open("base.pdl", "def one : Fn<int> { return 1; }");
    assert_eq!(
        client.open("my.pdl", "include \"base.pdl\"\ndef two : Fn<int> { return one() + 1; }"),
        [] as [Value; 0]
    );
    let range = |start: u32, end: u32| json!({ "start": { "line": 0, "character": start }, "end": { "line": 0, "character": end } });
    client.change("base.pdl", json!({ "range": range(4, 7), "text": "uno" }));
    assert!(client.diagnostics("my.pdl")[0]["message"].as_str().unwrap().contains("no function `one`"));
    client.change("base.pdl", json!({ "text": "def one : Fn<int> { return \"1\"; }" }));
    assert_eq!(client.diagnostics("my.pdl")[0]["range"], range(8, 18));
}

#[test]
fn the_lints_follow_an_edit_and_go_when_their_cause_does() {
    let mut client = Client::start();
    let right = "include \"arith.pdl\"\ndef Same : Pat<(arith.addi $x, (const 0)), $x>;";
    assert_eq!(client.open("my.pdl", right), [] as [Value; 0]);
    client.change("my.pdl", json!({ "text": format!("{right}\ndef Again : Pat<(arith.addi $x, (const 0)), $x>;") }));
    assert_eq!(client.diagnostics("my.pdl"), [] as [Value; 0]);
    assert!(client.diagnostics("my.pdl")[0]["message"].as_str().unwrap().contains("`Again`"));
    client.change("my.pdl", json!({ "text": right }));
    assert_eq!(client.diagnostics("my.pdl"), [] as [Value; 0]);
}

#[test]
fn completion_is_the_same_before_the_lints_have_run() {
    let (mut client, text) = (Client::start(), "include \"arith.pdl\"\ndef A : Pat<(arith.ad");
    let settled = client.ask("completion", &format!("{text}‸"));
    client.change("my.pdl", json!({ "text": text }));
    let place = json!({ "textDocument": { "uri": client.uri("my.pdl") }, "position": position(text, text.len()) });
    assert_eq!(client.request("textDocument/completion", place)["result"], settled);
    assert!(settled.to_string().contains("addi"));
}

#[test]
fn hover_describes_what_is_under_the_cursor() {
    let mut client = Client::start();
    let memref = "include \"memref-to-llvm.pdl\"\nlet pass = MemRefToLLVM;\n";
    for (text, wanted) in [
        (with_arith("def A : Pat<(arith.mu‸li $x, 1), $x>;"), "- operand `rhs`: `$lhs.type`"),
        (with_arith("def A : Pat<(arith.mu‸li $x, 1), $x>;"), "$lhs `,` $rhs ($overflowFlags=none"),
        (with_arith("def A : Pat<(arith.mu‸li $x, "), "(arith.muli $lhs, $rhs, overflowFlags = _ -> $result)"),
        (with_arith("def A : Pat<(arith.cmpi $x, $x, predi‸cate = \"eq\"), $x>;"), "An attribute of `arith.cmpi`"),
        (with_arith("def A : Rule<(arith.addi:$op ...)> { return $op.l‸hs; }"), "An operand of `arith.addi`"),
        (
            "// Doubles <it>.\ndef f<int $n> : Fn<int> { return ‸f($n); }".into(),
            "def f<int $n> : Fn<int>\n```\n\nDoubles \\<it>.",
        ),
        ("def f : Fn<int> { let $l = [1]; return $‸l[0]; }".into(), "list<int> $l"),
        ("def g : Fn<int> { return\ndef f : Fn<int> { let $l = [1]; return $‸l[0]; }".into(), "list<int> $l"),
        (format!("{memref}def A : Pat<(memref.rank MemRef:$m), $m.off‸set>;"), "A field of `"),
        ("def P : Record { int x; }\ndef f<‸P $p> : Fn<int> { return $p.x; }".into(), "- field `x`: `int`"),
        ("def A : P‸at<".into(), "Fields: `benefit`"),
    ] {
        let shown = client.ask("hover", &text);
        assert!(shown["contents"]["value"].as_str().is_some_and(|it| it.contains(wanted)), "{text}\n{shown}");
    }
}

#[test]
fn completion_fits_the_place() {
    let mut client = Client::start();
    let memref = "include \"memref-to-llvm.pdl\"\nlet pass = MemRefToLLVM;\n";
    for (text, wanted, unwanted) in [
        (with_arith("def A : Pat<(arith.‸"), "arith.ceildivsi", "size"),
        (with_arith("def A : Pat<(‸"), "arith.addi", "llvm.add"),
        (with_arith("def A : Pat<(arith.cmpi $a, $b, ‸"), "predicate = ", "overflowFlags = "),
        (with_arith("def A : Pat<(arith.cmpi $a, $b, predicate = \"‸"), "ult", "oeq"),
        (
            with_arith("def A : Rule<(arith.cmpi:$op ...)> { if $op.predicate == \"‸\" { return $op.lhs; } }"),
            "ult",
            "oeq",
        ),
        (with_arith("def A : Pat<(arith.addi:$op ...), $op.‸"), "rhs", "predicate"),
        (with_arith("def A : Pat<(arith.addi:$op ...) where $op.‸"), "rhs", "predicate"),
        (with_arith("def A : Rule<(arith.addi:$op ...)> {\n  if $op.r‸\n}\ndef B : Fn {}"), "rhs", "predicate"),
        (with_arith("def A : Pat<(arith.addi $a, $b), $‸"), "$b", "$lhs"),
        ("def f<list<int> $l> : Fn<int> {\n  let $n = $l.‸\n  return $n;\n}".into(), "sum", "bytes"),
        (format!("{memref}def A : Pat<(memref.rank MemRef:$m), $m.‸>;"), "strides", "lhs"),
        ("def twice<int $n> : Fn<int> { return 2 * $n; }\ndef f : Fn<int> { return tw‸".into(), "twice", "arith.addi"),
        ("include \"‸".into(), "scf.pdl", "my.pdl"),
        ("def a.b : Op { let ‸ }".into(), "operands", "benefit"),
    ] {
        let items = client.ask("completion", &text);
        assert!(
            labels(&items).contains(&wanted) && !labels(&items).contains(&unwanted),
            "{text}\n{:?}",
            labels(&items)
        );
    }
}

#[test]
fn signature_help_marks_the_part_being_written() {
    let mut client = Client::start();
    for (text, wanted) in [
        ("def f : Fn<int> { return max(min(1, 2), ‸", "int $b"),
        ("def A : Pat<(arith.cmpi [$a, $b], predicate = ‸", "IntegerPredicate $predicate"),
    ] {
        let help = client.ask("signatureHelp", &with_arith(text));
        let signature = &help["signatures"][0];
        let place = &signature["parameters"][help["activeParameter"].as_u64().unwrap() as usize]["label"];
        let [start, end] = [0, 1].map(|side| place[side].as_u64().unwrap() as usize);
        assert_eq!(&signature["label"].as_str().unwrap()[start..end], wanted);
    }
}

#[test]
fn a_definition_is_found_in_a_built_in_file_too() {
    let mut client = Client::start();
    let found = client.ask("definition", &with_arith("def A : Pat<(arith.sh‸li $x, 0), $x>;"));
    let copy = read(&Client::path_of(&found["uri"]));
    assert_eq!(found["range"]["start"], position(&copy, copy.find("arith.shli").unwrap()));
    assert_eq!(client.ask("definition", "include \"ari‸th.pdl\"")["uri"], found["uri"]);
    let overloads = "def f<int $n> : Fn<int> { return $n; }\ndef f<string $s> : Fn<int> { return f‸(\"\" # $s); }";
    assert_eq!(client.ask("definition", overloads)["range"]["start"], json!({ "line": 1, "character": 4 }));
}

#[test]
fn a_rename_changes_each_use_and_nothing_else() {
    let mut client = Client::start();
    for (text, wanted) in [
        ("def ‸f<int $f> : Fn<int> { return f($f) + $f.f; }", "def new<int $f> : Fn<int> { return new($f) + $f.new; }"),
        ("def f<int ‸$n> : Fn<int> { return f(n = $n); }", "def f<int $new> : Fn<int> { return f(new = $new); }"),
        (
            "def f : Fn<int> { return sum([$i foreach $i in [1]] # [$‸i foreach $i in [2]]); }",
            "def f : Fn<int> { return sum([$i foreach $i in [1]] # [$new foreach $new in [2]]); }",
        ),
        (
            "foreach $‸n in [1] in def f#$n : Fn<int> { return $n; }",
            "foreach $new in [1] in def f#$new : Fn<int> { return $new; }",
        ),
        (
            "def a : Dialect; def a.b : Op { let operands = (ins i1:$‸x); let format = \"$x attr-dict\"; }",
            "def a : Dialect; def a.b : Op { let operands = (ins i1:$new); let format = \"$new attr-dict\"; }",
        ),
        ("class ‸C : Fn<int> { return 1; } def f : C;", "class new : Fn<int> { return 1; } def f : new;"),
    ] {
        let response = client.ask_with("rename", text, json!({ "newName": "new" }));
        assert_eq!(response["error"], Value::Null, "{text}");
        assert_eq!(edited(&text.replace('‸', ""), &response["result"]["changes"][client.uri("my.pdl")]), wanted);
    }
}

#[test]
fn references_and_renames_reach_files_that_are_not_open() {
    let mut client = Client::start();
    std::fs::write(client.folder.path().join("user.pdl"), "include \"my.pdl\"\ndefvar two = one + one;").unwrap();
    assert_eq!(client.ask("references", "defvar ‸one = 1;").as_array().unwrap().len(), 3);
    let response = client.ask_with("rename", "defvar ‸one = 1;", json!({ "newName": "uno" }));
    assert_eq!(response["result"]["changes"][client.uri("user.pdl")].as_array().unwrap().len(), 2);
}

#[test]
fn a_rename_that_would_change_the_meaning_is_refused() {
    let mut client = Client::start();
    for (text, new, cause) in [
        (with_arith("def A : Pat<(arith.addi $‸x, $y), (arith.addi $y, $x)>;"), "y", "already means"),
        (with_arith("def A : Pat<(arith.ad‸di $x, 0), $x>;"), "a.b", "built in"),
        ("defvar ‸a = 1;".into(), "1 2", "not a name"),
        ("defvar ‸a1 = 1; foreach $n in [1] in defvar b = a#$n;".into(), "c", "would break"),
    ] {
        let response = client.ask_with("rename", &text, json!({ "newName": new }));
        assert!(response["error"]["message"].as_str().is_some_and(|it| it.contains(cause)), "{text}\n{response}");
    }
}

#[test]
fn a_whole_file_has_symbols_colours_and_formatting() {
    let mut client = Client::start();
    let symbols = client.ask("documentSymbol", "‸defvar a = 1;\ndef f : Fn {}\ndef Broken : Pat<(");
    assert_eq!(symbols.as_array().unwrap().iter().map(|it| &it["name"]).collect::<Vec<_>>(), ["a", "f", "Broken"]);
    let colours = client.ask("semanticTokens/full", "‸/* 😀\r\n*/ defvar a = 1;");
    assert_eq!(colours["data"], json!([0, 0, 5, 0, 0, 1, 0, 2, 0, 0, 0, 3, 6, 3, 0, 0, 7, 1, 4, 0, 0, 4, 1, 2, 0]));
    assert_eq!(edited("  defvar a=1;", &client.ask("formatting", "‸  defvar a=1;")), "defvar a = 1;\n");
}

#[test]
fn no_request_on_a_cut_file_ends_the_server() {
    let (mut client, mut state) = (Client::start(), 0x9e37_79b9_7f4a_7c15_u64);
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % limit
    };
    let paths = [files("patterns"), files("examples")].concat();
    let texts = paths.iter().filter(|path| path.extension().is_some_and(|it| it == "pdl")).map(|path| read(path));
    let texts: Vec<Vec<char>> = texts.filter(|text| text.len() < 6000).map(|text| text.chars().collect()).collect();
    let rounds = std::env::var("EDITOR_CUTS").map_or(40, |count| count.parse().unwrap());
    for _ in 0..rounds {
        let text = &texts[below(texts.len())];
        let cut = below(text.len());
        let resume = [text.len(), (cut + below(30)).min(text.len())][below(2)];
        let before: String = text[..cut].iter().collect();
        let text = before.clone() + &text[resume..].iter().collect::<String>();
        client.open("my.pdl", &text);
        let at = position(&text, before.len());
        let whole = json!({ "start": position(&text, 0), "end": position(&text, text.len()) });
        let params =
            json!({ "textDocument": { "uri": client.uri("my.pdl") }, "position": at, "range": whole, "newName": "z" });
        let methods = "hover signatureHelp completion definition references prepareRename rename codeAction \
                       documentSymbol semanticTokens/full formatting";
        for method in methods.split_whitespace() {
            let response = client.request(&format!("textDocument/{method}"), params.clone());
            assert!(response["error"].is_null() || method.ends_with("ename"), "{method}: {response}\n{text}");
        }
    }
    assert_eq!(client.stop(), Some(0));
}
