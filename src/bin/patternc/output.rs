//! Writes a file so that it is either replaced whole or left as it was.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::failure::Failure;

/// As many links as the system would follow.
const MAX_LINKS: usize = 40;

/// Runs `write` on the file, or on standard output if there is none or it is `-`.
pub fn write_to(
    path: Option<&Path>,
    write: impl FnOnce(&mut (dyn Write + Send)) -> Result<(), Failure>,
) -> Result<(), Failure> {
    replace(path, false, write)
}

/// [`write_to`] for a file that can be made again from its input. It is quicker, as nothing waits for the disk.
pub fn write_derived(
    path: Option<&Path>,
    write: impl FnOnce(&mut (dyn Write + Send)) -> Result<(), Failure>,
) -> Result<(), Failure> {
    replace(path, true, write)
}

fn replace(
    path: Option<&Path>,
    is_derived: bool,
    write: impl FnOnce(&mut (dyn Write + Send)) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let Some(path) = path.filter(|path| *path != Path::new("-")) else { return write(&mut io::stdout()) };
    let failed = |error| Failure::Io(format!("cannot write `{}`", path.display()), error);
    let existing = fs::metadata(path).ok();
    // A device or a pipe, such as /dev/null, must not be replaced by a file.
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file())
        || path.starts_with("/dev/stdout")
        || path.starts_with("/dev/fd")
    {
        return write(&mut File::options().append(true).open(path).map_err(failed)?);
    }
    if existing.is_some() {
        // Renaming would get round a file that the user may not write.
        File::options().append(true).open(path).map_err(failed)?;
    }
    let target = link_target(path);
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut file =
        tempfile::Builder::new().prefix(".patternc-").make_in(folder, |path| File::create_new(path)).map_err(failed)?;
    if let Some(metadata) = existing {
        file.as_file().set_permissions(metadata.permissions()).map_err(failed)?;
    }
    write(&mut Reserving { file: file.as_file_mut(), written: 0, is_on: is_derived })?;
    file.persist(&target).map(drop).map_err(|error| failed(error.error))
}

/// [`write_to`] for text that is at hand.
pub fn write_text(path: Option<&Path>, text: &[u8]) -> Result<(), Failure> {
    let failed = |error| Failure::Io("cannot write the output".to_owned(), error);
    write_to(path, |out| out.write_all(text).and_then(|()| out.flush()).map_err(failed))
}

/// A symbolic link stays one, and the file that it leads to is replaced.
fn link_target(path: &Path) -> PathBuf {
    let follow = |path: &PathBuf| Some(path.parent()?.join(fs::read_link(path).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS).last().unwrap_or_default()
}

/// Reserves a file's blocks as it is written. Otherwise ext4 flushes the file when it is renamed over another, which
/// guards against a power cut, and takes a twelfth of a large run.
struct Reserving<'a> {
    file: &'a mut File,
    written: u64,
    is_on: bool,
}

impl Write for Reserving<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        #[cfg(target_os = "linux")]
        if self.is_on && !bytes.is_empty() {
            let flags = rustix::fs::FallocateFlags::KEEP_SIZE;
            self.is_on = rustix::fs::fallocate(&*self.file, flags, self.written, bytes.len() as u64).is_ok();
        }
        self.file.write(bytes).inspect(|&count| self.written += count as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
