//! Finds and reads the files that the command line names.

use std::collections::HashSet;
use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::ops::Deref;
use std::path::{Path, PathBuf};

use memmap2::{Mmap, MmapOptions};

use crate::failure::Failure;
use crate::heap::LARGE_INPUT;

/// Places in MLIR text are 32 bits wide.
const MAX_BYTES: u64 = u32::MAX as u64 - 1;

const TEST_SUFFIX: &str = ".test.pdl";

/// What messages call a file. `-` is standard input.
pub fn name(path: &Path) -> String {
    if path == Path::new("-") { "<stdin>".to_owned() } else { path.display().to_string() }
}

/// The bytes of an MLIR file.
pub enum Text {
    Copied(Vec<u8>),
    Mapped(Mmap),
}

impl Deref for Text {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Copied(bytes) => bytes,
            Self::Mapped(bytes) => bytes,
        }
    }
}

/// [`read`], but a large file is used where the system already has it.
#[allow(unsafe_code)]
pub fn open(path: &Path) -> io::Result<Text> {
    let is_large =
        |metadata: Metadata| metadata.is_file() && (LARGE_INPUT as u64..=MAX_BYTES).contains(&metadata.len());
    if path != Path::new("-") && path.metadata().is_ok_and(is_large) {
        // SAFETY: sound while nobody writes into the file. patternc never does, for it replaces a file by another, and
        // docs/limits.md asks the same of others. Copying instead took a seventh of reading and printing 4 MB.
        if let Ok(bytes) = unsafe { MmapOptions::new().populate().map(&File::open(path)?) } {
            return Ok(Text::Mapped(bytes));
        }
    }
    read(path).map(Text::Copied)
}

/// Reads MLIR text, without filling the memory first if there is too much of it.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other("it is larger than the limit of 4 GB");
    let mut text = Vec::new();
    if path == Path::new("-") {
        io::stdin().take(MAX_BYTES + 1).read_to_end(&mut text)?;
    } else {
        let file = File::open(path)?;
        let size = Some(file.metadata()?.len()).filter(|&size| size <= MAX_BYTES).ok_or_else(too_large)?;
        text.try_reserve_exact(size as usize)?;
        file.take(MAX_BYTES + 1).read_to_end(&mut text)?;
    }
    if text.len() as u64 > MAX_BYTES { Err(too_large()) } else { Ok(text) }
}

/// The files that are named, and the `.pdl` files under the folders that are, in a fixed order and each once.
pub fn rule_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let before = files.len();
        for entry in ignore::WalkBuilder::new(path).sort_by_file_name(Ord::cmp).build() {
            let cannot_search =
                |error| Failure::Io(format!("cannot search `{}`", path.display()), io::Error::other(error));
            let found = entry.map_err(cannot_search)?.into_path();
            if found.extension().is_some_and(|extension| extension == "pdl") && !found.is_dir() {
                files.push(found.strip_prefix(".").unwrap_or(&found).to_owned());
            }
        }
        if files.len() == before {
            return Err(Failure::Usage(format!("there is no `.pdl` file in `{}`", path.display())));
        }
    }
    let mut seen = HashSet::new();
    files.retain(|path| seen.insert(canonical(path)));
    Ok(files)
}

/// Whether a rule file is one of examples.
pub fn is_test(path: &Path) -> bool {
    path.to_string_lossy().ends_with(TEST_SUFFIX)
}

/// The same by whichever path a file is reached.
pub fn canonical(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// NAME.test.pdl for NAME.pdl, if there is one.
pub fn test_of(path: &Path) -> Option<PathBuf> {
    Some(path.with_extension(&TEST_SUFFIX[1..])).filter(|test| test.is_file())
}

pub fn unreadable(path: &Path, error: io::Error) -> Failure {
    Failure::Io(format!("cannot read `{}`", name(path)), error)
}
