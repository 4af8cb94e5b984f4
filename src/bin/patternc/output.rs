//! Writes a file so that it is either replaced whole or left as it was.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::failure::Failure;
use crate::scratch::Scratch;

/// As many links as the system would follow.
const MAX_LINKS: usize = 40;

/// Runs `write` on the file, or on standard output if there is none or it is `-`. The old file may be the only copy of
/// someone's work, so it goes only when the new one is on the disk.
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

/// [`write_to`] for text that is at hand.
pub fn write_text(path: Option<&Path>, text: &[u8]) -> Result<(), Failure> {
    write_to(path, |out| out.write_all(text).map_err(Failure::output))
}

/// Whether both paths lead to one file that exists.
pub fn is_same_file(first: Option<&Path>, second: Option<&Path>) -> bool {
    let [first, second] = [first, second].map(|path| path?.canonicalize().ok());
    first.is_some() && first == second
}

fn replace(
    path: Option<&Path>,
    is_derived: bool,
    write: impl FnOnce(&mut (dyn Write + Send)) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let Some(path) = path.filter(|path| *path != Path::new("-")) else {
        return write(&mut io::stdout()).and_then(|()| io::stdout().flush().map_err(Failure::output));
    };
    let failed = |error| Failure::Io(format!("cannot write `{}`", path.display()), error);
    let fill = |file: &File| {
        let mut writer = FileWriter { file, error: None };
        write(&mut writer).map_err(|failure| writer.error.map_or(failure, failed))
    };
    let existing = fs::metadata(path).ok();
    // A device or a pipe, such as /dev/null, must not be replaced by a file.
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file())
        || ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|stream| path.starts_with(stream))
    {
        return fill(&File::options().append(true).open(path).map_err(failed)?);
    }
    if existing.is_some() {
        // Renaming would get round a file that the user may not write.
        File::options().append(true).open(path).map_err(failed)?;
    }
    let scratch = Scratch::new(link_target(path).map_err(failed)?).map_err(|error| match existing {
        Some(_) => {
            Failure::Io(format!("cannot write `{}`, as no new file can be made beside it", path.display()), error)
        }
        None => failed(error),
    })?;
    if let Some(metadata) = &existing {
        scratch.file.set_permissions(metadata.permissions()).map_err(failed)?;
    }
    fill(&scratch.file)?;
    if existing.is_some() && !is_derived {
        scratch.file.sync_data().map_err(failed)?;
    }
    scratch.replace_target().map_err(failed)
}

/// A symbolic link stays one, and the file that it leads to is replaced.
fn link_target(path: &Path) -> io::Result<PathBuf> {
    let follow = |path: &PathBuf| Some(path.parent()?.join(fs::read_link(path).ok()?));
    let last = std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS).last();
    last.filter(|last| !last.is_symlink()).ok_or_else(|| io::Error::other("its symbolic links form a loop"))
}

struct FileWriter<'a> {
    file: &'a File,
    /// Kept here, because the caller does not know the file's name.
    error: Option<io::Error>,
}

impl Write for FileWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes).map_err(|error| match error.kind() {
            io::ErrorKind::Interrupted => error,
            _ => self.error.insert(error).kind().into(),
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
