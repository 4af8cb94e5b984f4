//! Where a user's rule files come from. The loader reads none but through [`FileSystem`].

use std::path::{Path, PathBuf};

use patternc_schema::source::SourceFile;

/// The disk, or a stand-in for it such as an editor's unsaved buffers.
pub trait FileSystem: Sync {
    /// A path that is the same for every way to name this file. `None` if nothing is there, or only a folder.
    fn identity(&self, path: &Path) -> Option<PathBuf>;

    /// The file, or why it cannot be read. [`SourceFile::decode`] makes one from bytes.
    fn read(&self, path: &Path) -> Result<SourceFile, String>;
}

pub struct Disk;

impl FileSystem for Disk {
    fn identity(&self, path: &Path) -> Option<PathBuf> {
        // A pipe, as in `--rules <(...)`, has no canonical path.
        path.metadata().is_ok_and(|data| !data.is_dir()).then(|| path.canonicalize().unwrap_or_else(|_| path.into()))
    }

    fn read(&self, path: &Path) -> Result<SourceFile, String> {
        SourceFile::read(path)
    }
}
