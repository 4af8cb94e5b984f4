//! How long the language server takes to answer an edit, in a file that includes all the built-in ones.

use std::fs;
use std::io::BufReader;
use std::process::{Command, Stdio};
use std::time::Instant;

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::tool::time;
use crate::{Result, print_header};

pub const NAME: &str = "language server";

const URI: &str = "untitled:rules.pdl";
const ROUNDS: usize = 51;
/// Each is put at the end of the file.
const EDITS: [(&str, &str); 3] = [
    (
        "adds a rule",
        "def Last : Pat<(arith.xori $x, $x), (llvm.and $x, 0)> { let pass = ArithToLLVM; let benefit = 5; }",
    ),
    ("misspells an op", "def Last : Pat<(arith.xorri $x, $x), (llvm.and $x, 0)>;"),
    ("leaves a rule half written", "def Last : Pat<(arith."),
];

pub fn measure() -> Result<()> {
    let rules = "include \"all.pdl\"\n".to_owned() + &fs::read_to_string("examples/print/print.pdl")?;
    let mut server = Command::new(env!("CARGO_BIN_EXE_patternc"));
    let mut server = server.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (mut input, mut output) =
        server.stdin.take().zip(server.stdout.take().map(BufReader::new)).ok_or("no pipes")?;
    let mut exchange = |messages: Vec<Message>| -> Result<f64> {
        let start = Instant::now();
        messages.into_iter().try_for_each(|message| message.write(&mut input))?;
        Message::read(&mut output)?.ok_or("the server ended")?;
        Ok(start.elapsed().as_secs_f64())
    };
    let note = |method: &str, params: Value| Message::from(Notification::new(method.to_owned(), params));
    exchange(vec![Request::new(1.into(), "initialize".to_owned(), json!({ "capabilities": {} })).into()])?;
    let open = note("textDocument/didOpen", json!({ "textDocument": { "uri": URI, "text": rules } }));
    let first = exchange(vec![note("initialized", json!({})), open])?;

    print_header(&["The editor", "Diagnostics come after"]);
    println!("| opens a file of {} lines, with its lints | {} |", rules.lines().count(), time(first));
    for (name, edit) in EDITS {
        let change = json!({ "textDocument": { "uri": URI }, "contentChanges": [{ "text": rules.clone() + edit }] });
        let rounds = (0..ROUNDS).map(|_| exchange(vec![note("textDocument/didChange", change.clone())]));
        let mut seconds = rounds.collect::<Result<Vec<f64>>>()?;
        seconds.sort_by(f64::total_cmp);
        println!("| {name} | {} |", time(seconds[ROUNDS / 2]));
    }
    server.kill()?;
    server.wait()?;
    Ok(())
}
