//! The loop that reads the editor's messages and answers them.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use patternc_check::index::Index;
use serde_json::{Value, json};

use crate::file::File;
use crate::lines::LineIndex;
use crate::workspace::{Document, Settings, Workspace, path_of};
use crate::{complete, diagnostics, hover, navigate, outline};

type Served = Result<(), Box<dyn Error + Send + Sync>>;
type Handler = fn(&Workspace, &File, &Value) -> Result<Value, String>;

/// The lints follow built-in code, which can take longer than a keystroke. So they wait until typing has paused this long.
const PAUSE: Duration = Duration::from_millis(150);

/// Editors ask these after a keystroke, so they do not wait for the lints.
const WHILE_TYPING: [&str; 4] = ["completion", "signatureHelp", "semanticTokens", "documentSymbol"];

const HANDLERS: [(&str, Handler); 11] = [
    ("textDocument/hover", hover::hover),
    ("textDocument/signatureHelp", hover::signature_help),
    ("textDocument/completion", complete::complete),
    ("textDocument/definition", navigate::definition),
    ("textDocument/references", navigate::references),
    ("textDocument/prepareRename", navigate::prepare_rename),
    ("textDocument/rename", navigate::rename),
    ("textDocument/codeAction", diagnostics::fixes),
    ("textDocument/documentSymbol", outline::symbols),
    ("textDocument/semanticTokens/full", outline::semantic_tokens),
    ("textDocument/formatting", outline::formatting),
];

fn capabilities() -> Value {
    json!({
        "positionEncoding": "utf-16",
        "textDocumentSync": { "openClose": true, "change": 2, "save": true },
        "hoverProvider": true,
        "signatureHelpProvider": { "triggerCharacters": ["(", ",", "<"] },
        "completionProvider": { "triggerCharacters": [".", "$", "\"", "("] },
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": { "prepareProvider": true },
        "codeActionProvider": { "codeActionKinds": ["quickfix"] },
        "documentSymbolProvider": true,
        "semanticTokensProvider": { "legend": outline::legend(), "full": true },
        "documentFormattingProvider": true,
    })
}

/// Answers an editor until it says `shutdown` and `exit`. Going away without them is an error.
pub fn serve(connection: &Connection, mut settings: Settings) -> Served {
    let (id, start) = connection.initialize_start()?;
    let about = json!({ "name": "patternc", "version": env!("CARGO_PKG_VERSION") });
    connection.initialize_finish(id, json!({ "capabilities": capabilities(), "serverInfo": about }))?;
    let folders = start["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
    let roots: Vec<PathBuf> = folders.chain([&start["rootUri"]]).filter_map(Value::as_str).map(path_of).collect();
    let more = start["initializationOptions"]["includeFolders"].as_array().into_iter().flatten();
    let root = roots.first().cloned().unwrap_or_default();
    settings.folders.extend(more.filter_map(Value::as_str).map(|folder| root.join(folder)));

    let workspace = Workspace { settings, roots, documents: BTreeMap::new() };
    let (indexes, quick_indexes, unreported, last_edit, unlinted, has_lints) = Default::default();
    let mut server =
        Server { connection, workspace, indexes, quick_indexes, unreported, last_edit, unlinted, has_lints };
    let mut next = None;
    loop {
        let rest_of_pause = server.last_edit.map_or(Duration::ZERO, |edit| PAUSE.saturating_sub(edit.elapsed()));
        let wait = if server.unlinted.is_empty() { Duration::MAX } else { rest_of_pause };
        let message = match next.take().map_or_else(|| connection.receiver.recv_timeout(wait), Ok) {
            Ok(message) => message,
            Err(error) if error.is_timeout() => {
                server.unlinted.keys().next().cloned().map_or(Ok(()), |path| server.report(&path))?;
                continue;
            }
            Err(_) => break,
        };
        match message {
            Message::Request(request) if connection.handle_shutdown(&request)? => return Ok(()),
            Message::Request(request) => connection.sender.send(server.answer(request).into())?,
            Message::Notification(notification) if notification.method == "exit" => break,
            Message::Notification(notification) => server.take_note(&notification)?,
            Message::Response(_) => {}
        }
        // Edits that come faster than they are checked are checked together.
        next = connection.receiver.try_recv().ok();
        while let Some(path) = next.is_none().then(|| server.unreported.pop_first()).flatten() {
            match server.last_edit.is_some() && !server.indexes.contains_key(&path) {
                true => server.report_without_lints(path)?,
                false => server.report(&path)?,
            }
            next = connection.receiver.try_recv().ok();
        }
    }
    Err("the editor went away without `shutdown`".into())
}

#[derive(Clone, Copy)]
enum Lints {
    Run,
    Skip,
}

struct Server<'a> {
    connection: &'a Connection,
    workspace: Workspace,
    /// Those of the open files, while nothing that they read has changed.
    indexes: BTreeMap<PathBuf, Index>,
    /// Those made without the lints, until the next edit.
    quick_indexes: BTreeMap<PathBuf, Index>,
    /// The open files whose diagnostics are out of date.
    unreported: BTreeSet<PathBuf>,
    /// When they were last outdated, if that was by an edit.
    last_edit: Option<Instant>,
    /// Those whose lints are still to come, each with what was found without them.
    unlinted: BTreeMap<PathBuf, Vec<Value>>,
    /// Those in which the editor shows something that the lints found.
    has_lints: BTreeSet<PathBuf>,
}

impl Server<'_> {
    fn answer(&mut self, Request { id, method, params }: Request) -> Response {
        let Some((_, handler)) = HANDLERS.iter().find(|entry| entry.0 == method) else {
            return Response::new_err(id, ErrorCode::MethodNotFound as i32, format!("there is no method `{method}`"));
        };
        let Some(uri) = params["textDocument"]["uri"].as_str() else {
            return Response::new_err(id, ErrorCode::InvalidParams as i32, "this names no document".to_owned());
        };
        let (path, ask) =
            (path_of(uri), |workspace: &Workspace, index: &Index| handler(workspace, &File::new(index), &params));
        let is_quick = WHILE_TYPING.iter().any(|name| method.contains(name)) && !self.indexes.contains_key(&path);
        match self.with_index(&path, if is_quick { Lints::Skip } else { Lints::Run }, ask).and_then(|it| it) {
            Ok(result) => Response::new_ok(id, result),
            Err(message) => Response::new_err(id, ErrorCode::RequestFailed as i32, message),
        }
    }

    fn with_index<T>(
        &mut self,
        path: &Path,
        lints: Lints,
        work: impl FnOnce(&Workspace, &Index) -> T,
    ) -> Result<T, String> {
        let (kept, make): (_, fn(&Workspace, &Path) -> _) = match lints {
            Lints::Run => (&mut self.indexes, Workspace::index),
            Lints::Skip => (&mut self.quick_indexes, Workspace::index_without_lints),
        };
        let index = kept.remove(path).map_or_else(|| make(&self.workspace, path), Ok)?;
        let result = work(&self.workspace, &index);
        if self.workspace.documents.contains_key(path) {
            kept.insert(path.to_owned(), index);
        }
        Ok(result)
    }

    fn take_note(&mut self, Notification { method, params }: &Notification) -> Served {
        let about = &params["textDocument"];
        let (uri, version) = (about["uri"].as_str().unwrap_or_default(), about["version"].as_i64());
        let (path, documents) = (path_of(uri), &mut self.workspace.documents);
        match (&**method, documents.get_mut(&path)) {
            ("textDocument/didChange", Some(document)) => {
                params["contentChanges"].as_array().into_iter().flatten().for_each(|it| change(&mut document.text, it));
                document.version = version;
                self.outdate(Some(&path));
                return Ok(());
            }
            ("textDocument/didOpen", _) => {
                let text = about["text"].as_str().unwrap_or_default().to_owned();
                documents.insert(path, Document { uri: uri.to_owned(), version, text });
            }
            ("textDocument/didClose", Some(_)) => {
                documents.remove(&path);
                self.unlinted.remove(&path);
                self.unreported.remove(&path);
                self.has_lints.remove(&path);
                self.publish(json!({ "uri": uri, "diagnostics": [] }))?;
            }
            ("textDocument/didSave" | "workspace/didChangeWatchedFiles", _) => {}
            _ => return Ok(()),
        }
        // A file that comes or goes can change what any `include` finds.
        self.outdate(None);
        Ok(())
    }

    /// Forgets what was found in the open files that read this one, or else in all.
    fn outdate(&mut self, changed: Option<&Path>) {
        let reads = |index: &Index, path| index.sources.paths().any(|it| crate::workspace::identity(it) == path);
        self.indexes.retain(|own, index| changed.is_some_and(|path| own != path && !reads(index, path)));
        self.quick_indexes.clear();
        let outdated = self.workspace.documents.keys().filter(|path| !self.indexes.contains_key(*path));
        self.unreported.extend(outdated.cloned());
        self.unlinted.retain(|path, _| !self.unreported.contains(path));
        self.last_edit = changed.map(|_| Instant::now());
    }

    fn report(&mut self, path: &Path) -> Served {
        let found = self
            .with_index(path, Lints::Run, diagnostics::all)
            .unwrap_or_else(|cause| vec![diagnostics::unread(&cause)]);
        let (without_lints, had_lints) = (self.unlinted.remove(path), self.has_lints.remove(path));
        if found.iter().any(|it| without_lints.as_ref().map_or(it["severity"] != 1, |others| !others.contains(it))) {
            self.has_lints.insert(path.to_owned());
        }
        let is_shown = without_lints.is_some_and(|shown| shown == found && !(shown.is_empty() && had_lints));
        if is_shown { Ok(()) } else { self.publish_for(path, &found) }
    }

    fn report_without_lints(&mut self, path: PathBuf) -> Served {
        let Ok(found) = self.with_index(&path, Lints::Skip, diagnostics::all) else { return self.report(&path) };
        // What the lints found would otherwise blink at every keystroke.
        if !found.is_empty() || !self.has_lints.contains(&path) {
            self.has_lints.remove(&path);
            self.publish_for(&path, &found)?;
        }
        self.unlinted.insert(path, found);
        Ok(())
    }

    fn publish_for(&self, path: &Path, found: &[Value]) -> Served {
        let Some(Document { uri, version, .. }) = self.workspace.documents.get(path) else { return Ok(()) };
        self.publish(json!({ "uri": uri, "version": version, "diagnostics": found }))
    }

    fn publish(&self, diagnostics: Value) -> Served {
        let notification = Notification::new("textDocument/publishDiagnostics".to_owned(), diagnostics);
        Ok(self.connection.sender.send(notification.into())?)
    }
}

/// A change without a range is the whole text.
fn change(text: &mut String, change: &Value) {
    let bytes = if change["range"].is_object() { LineIndex::new(text).bytes(&change["range"]) } else { 0..text.len() };
    text.replace_range(bytes, change["text"].as_str().unwrap_or_default());
}
