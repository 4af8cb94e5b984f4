//! A file that takes its name only once it is whole.
//!
//! On Linux it has no name at all until then, so nothing is left behind however the process ends.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

const PREFIX: &str = ".patternc-";

pub struct Scratch {
    pub file: File,
    /// Removed when it is dropped.
    name: Option<TempPath>,
    target: PathBuf,
}

impl Scratch {
    pub fn new(target: PathBuf) -> io::Result<Self> {
        if let Some(file) = linux::create(folder_of(&target)) {
            return Ok(Self { file, name: None, target });
        }
        let named = tempfile::Builder::new().prefix(PREFIX).make_in(folder_of(&target), |path| File::create_new(path));
        let (file, name) = named?.into_parts();
        Ok(Self { file, name: Some(name), target })
    }

    pub fn replace_target(self) -> io::Result<()> {
        let name = match self.name {
            Some(name) => name,
            None if linux::link(&self.file, &self.target).is_ok() => return Ok(()),
            // A link cannot take another file's place, but a renaming can.
            None => tempfile::Builder::new()
                .prefix(PREFIX)
                .make_in(folder_of(&self.target), |path| linux::link(&self.file, path))?
                .into_temp_path(),
        };
        drop(self.file);
        // Before ext4 renames a file over another it writes it to the disk, which takes a twelfth of a large run.
        if self.target.is_file() && linux::exchange(&name, &self.target) {
            return name.close();
        }
        name.persist(&self.target).map_err(|error| error.error)
    }

    /// Fails if the target exists.
    pub fn create_target(self) -> io::Result<()> {
        match self.name {
            Some(name) => name.persist_noclobber(&self.target).map_err(|error| error.error),
            None => linux::link(&self.file, &self.target),
        }
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg(target_os = "linux")]
mod linux {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, RenameFlags};

    use super::{File, Path, io};

    /// `None` where the file system has no such files, or a sandbox has no `/proc` to name them through.
    pub fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666)).ok()?);
        Path::new(&handle(&file)).exists().then_some(file)
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, handle(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    pub fn exchange(first: &Path, second: &Path) -> bool {
        rustix::fs::renameat_with(CWD, first, CWD, second, RenameFlags::EXCHANGE).is_ok()
    }

    fn handle(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }
}

#[cfg(not(target_os = "linux"))]
mod linux {
    use super::{File, Path, io};

    pub fn create(_: &Path) -> Option<File> {
        None
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn exchange(_: &Path, _: &Path) -> bool {
        false
    }
}
