//! Finds the file that a name stands for.

use std::path::{Path, PathBuf};

use patternc_schema::source::SourceFile;

use crate::file_system::{Disk, FileSystem};

/// Finds included files: beside the including file, then in `folders`, then among the built-in ones.
#[derive(Clone, Copy)]
pub struct Resolver<'a> {
    pub files: &'a dyn FileSystem,
    pub folders: &'a [PathBuf],
    /// Each built-in file's path, such as `dialects/arith.pdl`, and its text.
    pub builtin: &'a [(&'a str, &'a str)],
}

impl<'a> Resolver<'a> {
    /// One that reads the disk.
    pub const fn new(folders: &'a [PathBuf], builtin: &'a [(&'a str, &'a str)]) -> Self {
        Self { files: &Disk, folders, builtin }
    }

    /// A file that the user named. Where there is none at `path`, that may be the name of a built-in one.
    pub fn open(&self, path: &Path) -> Result<SourceFile, String> {
        let builtin =
            path.to_str().filter(|_| self.files.identity(path).is_none()).and_then(|name| self.builtin_file(name));
        builtin.map_or_else(|| self.files.read(path), |file| Ok(SourceFile { is_builtin: false, ..file }))
    }

    /// A file for the macros. Where there is none at `path`, `name` may be that of a built-in one, which stays built in.
    pub fn open_for_macro(&self, path: &Path, name: &str) -> Result<SourceFile, String> {
        self.builtin_file(name)
            .filter(|_| self.files.identity(path).is_none())
            .map_or_else(|| self.files.read(path), Ok)
    }

    pub fn open_builtin(&self, name: &str) -> Result<SourceFile, String> {
        self.builtin_file(name).ok_or_else(|| format!("there is no built-in file `{name}`"))
    }

    /// A built-in file, by its name with or without its folder.
    pub fn builtin_file(&self, name: &str) -> Option<SourceFile> {
        // In format version 1, every lowering was directly in this folder.
        let name = name.strip_prefix("lowerings/").filter(|name| !name.contains('/')).unwrap_or(name);
        let (path, text) = self.builtin.iter().find(|(path, _)| *path == name || file_name(path) == name)?;
        Some(SourceFile { name: (*path).to_owned(), path: None, text: (*text).to_owned().into(), is_builtin: true })
    }

    /// The file that an `include` in `from` names, if there is one.
    pub fn find(&self, name: &str, from: &SourceFile) -> Result<Option<SourceFile>, String> {
        // What a built-in file means must not depend on the user's folders.
        if !from.is_builtin {
            let itself = from.path.as_deref().and_then(|path| self.files.identity(path));
            let beside = from.path.as_deref().and_then(Path::parent);
            for folder in beside.into_iter().chain(self.folders.iter().map(PathBuf::as_path)) {
                let path = folder.join(name);
                if self.files.identity(&path).is_some_and(|found| Some(found) != itself) {
                    return self.files.read(&path).map(Some);
                }
            }
        }
        Ok(self.builtin_file(name))
    }
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
