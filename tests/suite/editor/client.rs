//! An editor, as far as the server can tell.

use std::io::{BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use lsp_server::Message;
use serde_json::{Value, json};

pub struct Client {
    /// Its name has a space, so every URI has an escape.
    pub folder: tempfile::TempDir,
    server: Child,
    answers: BufReader<ChildStdout>,
    count: u64,
}

impl Client {
    pub fn start() -> Self {
        let folder = tempfile::Builder::new().prefix("my rules").tempdir().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_patternc"));
        command.arg("lsp").env("XDG_CACHE_HOME", folder.path().join(".cache"));
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let answers = BufReader::new(server.stdout.take().unwrap());
        let mut client = Self { folder, server, answers, count: 0 };
        client.request("initialize", json!({ "rootUri": client.uri(""), "capabilities": {} }));
        client.notify("initialized", json!({}));
        client
    }

    pub fn uri(&self, name: &str) -> String {
        format!("file://{}", self.folder.path().canonicalize().unwrap().join(name).display()).replace(' ', "%20")
    }

    pub fn path_of(uri: &Value) -> PathBuf {
        Path::new(&uri.as_str().unwrap().strip_prefix("file://").unwrap().replace("%20", " ")).to_owned()
    }

    fn send(&mut self, message: Value) {
        let text = message.to_string();
        let framed = format!("Content-Length: {}\r\n\r\n{text}", text.len());
        self.server.stdin.as_mut().unwrap().write_all(framed.as_bytes()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }

    fn wait_for(&mut self, fits: impl Fn(&Value) -> bool) -> Value {
        let mut next =
            || serde_json::to_value(Message::read(&mut self.answers).unwrap().expect("the server lives")).unwrap();
        std::iter::repeat_with(&mut next).find(fits).unwrap()
    }

    /// The whole response, with its `result` or its `error`.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.count += 1;
        let id = self.count;
        self.send(json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }));
        self.wait_for(|message| message["id"] == id)
    }

    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        let uri = self.uri(name);
        self.wait_for(|message| message["params"]["uri"] == uri)["params"]["diagnostics"].as_array().unwrap().clone()
    }

    /// Opens a file that has not been saved, and gives its diagnostics.
    pub fn open(&mut self, name: &str, text: &str) -> Vec<Value> {
        let document = json!({ "uri": self.uri(name), "languageId": "pdl", "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        self.diagnostics(name)
    }

    pub fn change(&mut self, name: &str, change: Value) {
        let document = json!({ "uri": self.uri(name), "version": 2 });
        self.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": [change] }));
    }

    /// Opens the text without its `‸`, and asks about that place.
    pub fn ask_with(&mut self, method: &str, text: &str, mut params: Value) -> Value {
        let at = position(text, text.find('‸').unwrap());
        self.open("my.pdl", &text.replace('‸', ""));
        params["textDocument"] = json!({ "uri": self.uri("my.pdl") });
        (params["position"], params["range"]) = (at.clone(), json!({ "start": at, "end": at }));
        self.request(&format!("textDocument/{method}"), params)
    }

    pub fn ask(&mut self, method: &str, text: &str) -> Value {
        let mut response = self.ask_with(method, text, json!({}));
        assert_eq!(response["error"], Value::Null);
        response["result"].take()
    }

    /// The server's exit status.
    pub fn stop(mut self) -> Option<i32> {
        self.request("shutdown", Value::Null);
        self.notify("exit", Value::Null);
        self.server.wait().unwrap().code()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

pub fn position(text: &str, offset: usize) -> Value {
    let line = text[..offset].rsplit('\n').next().unwrap();
    json!({ "line": text[..offset].matches('\n').count(), "character": line.encode_utf16().count() })
}

/// The text after these edits, which must be in order.
pub fn edited(text: &str, edits: &Value) -> String {
    let offset =
        |at: &Value| (0..=text.len()).find(|&it| text.is_char_boundary(it) && position(text, it) == *at).unwrap();
    edits.as_array().unwrap().iter().rev().fold(text.to_owned(), |mut new, edit| {
        new.replace_range(
            offset(&edit["range"]["start"])..offset(&edit["range"]["end"]),
            edit["newText"].as_str().unwrap(),
        );
        new
    })
}
