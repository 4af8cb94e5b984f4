//! The files that the editor has open, which stand in for those on the disk.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use patternc_check::index::Index;
use patternc_check::interface::Interface;
use patternc_check::{Disk, FileSystem, Resolver};
use patternc_schema::source::{SourceFile, Span};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};

use crate::lines::LineIndex;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

#[derive(Clone)]
pub struct Settings {
    pub interface: &'static Interface,
    /// Where to look for included files, as with `-I`.
    pub folders: Vec<PathBuf>,
    /// Where a built-in file is written for the editor to show.
    pub copies: PathBuf,
}

#[derive(Clone)]
pub struct Workspace {
    pub settings: Settings,
    /// The folders that are searched for references.
    pub roots: Vec<PathBuf>,
    /// By the identity of their files.
    pub documents: BTreeMap<PathBuf, Document>,
}

#[derive(Clone)]
pub struct Document {
    pub uri: String,
    pub version: Option<i64>,
    pub text: String,
}

/// The same for every way to name a file, whether it has been saved or not.
pub fn identity(path: &Path) -> PathBuf {
    let beside = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(beside).unwrap_or_else(|| path.to_owned())
}

/// A text that is in no file, such as `untitled:1`, has its URI as its path.
pub fn path_of(uri: &str) -> PathBuf {
    let Some(rest) = uri.strip_prefix("file://") else { return uri.into() };
    let path = percent_decode_str(rest.strip_prefix("localhost").unwrap_or(rest)).decode_utf8_lossy();
    identity(Path::new(if cfg!(windows) { path.trim_start_matches('/') } else { &path }))
}

impl FileSystem for Workspace {
    fn identity(&self, path: &Path) -> Option<PathBuf> {
        Disk.identity(path).or_else(|| Some(identity(path)).filter(|it| self.documents.contains_key(it)))
    }

    fn read(&self, path: &Path) -> Result<SourceFile, String> {
        match self.documents.get(&identity(path)) {
            // The editor counts a mark that it sends as a column, so one must stay in its place.
            Some(document) => match document.text.strip_prefix('\u{feff}') {
                Some(rest) => SourceFile::decode(path, format!(" {rest}").into_bytes()),
                None => SourceFile::decode(path, document.text.clone().into_bytes()),
            },
            None => Disk.read(path),
        }
    }
}

impl Workspace {
    pub fn resolver(&self) -> Resolver<'_> {
        Resolver { files: self, ..self.settings.interface.resolver(&self.settings.folders) }
    }

    pub fn index(&self, path: &Path) -> Result<Index, String> {
        Ok(self.index_of(&self.read(path)?))
    }

    pub fn index_of(&self, file: &SourceFile) -> Index {
        self.settings.interface.index(file, self.resolver(), Some(patternc_analysis::lint::lint))
    }

    pub fn index_without_lints(&self, path: &Path) -> Result<Index, String> {
        Ok(self.settings.interface.index(&self.read(path)?, self.resolver(), None))
    }

    /// The open files, and the rule files under the roots.
    pub fn rule_files(&self) -> Vec<PathBuf> {
        let entries = self.roots.iter().flat_map(ignore::Walk::new).flatten();
        let saved = entries.filter(|entry| entry.path().extension().is_some_and(|extension| extension == "pdl"));
        let mut paths: Vec<_> = saved.map(|it| identity(it.path())).chain(self.documents.keys().cloned()).collect();
        paths.sort();
        paths.dedup();
        paths
    }

    /// The identity of a file, or of its copy if it is only built in.
    pub fn path(&self, file: &SourceFile) -> PathBuf {
        identity(&file.path.clone().unwrap_or_else(|| self.settings.copies.join(&file.name)))
    }

    pub fn uri(&self, path: &Path) -> String {
        if let Some(document) = self.documents.get(path) {
            return document.uri.clone();
        }
        let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED))
    }

    pub fn location(&self, index: &Index, span: Span) -> Result<Value, String> {
        self.location_in(index.sources.file(span), span.bytes())
    }

    pub fn location_in(&self, file: &SourceFile, bytes: std::ops::Range<usize>) -> Result<Value, String> {
        if file.path.is_none() {
            let copy = self.settings.copies.join(&file.name);
            write_copy(&copy, &file.text).map_err(|error| format!("cannot write `{}`: {error}", copy.display()))?;
        }
        Ok(json!({ "uri": self.uri(&self.path(file)), "range": LineIndex::new(&file.text).range(bytes) }))
    }
}

/// The copy is read-only, as an edit to it would change nothing.
fn write_copy(path: &Path, text: &str) -> std::io::Result<()> {
    if fs::read(path).is_ok_and(|old| old == text.as_bytes()) {
        return Ok(());
    }
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let scratch = path.with_extension(std::process::id().to_string());
    fs::write(&scratch, text)?;
    let mut permissions = scratch.metadata()?.permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&scratch, permissions)?;
    fs::rename(scratch, path)
}
