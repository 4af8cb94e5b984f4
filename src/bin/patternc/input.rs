//! Finds and reads the files that the command line names.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::failure::Failure;

/// Places in MLIR text are 32 bits wide.
const MAX_BYTES: u64 = u32::MAX as u64 - 1;

/// What messages call a file. `-` is standard input.
pub fn name(path: &Path) -> String {
    if path == Path::new("-") { "<stdin>".to_owned() } else { path.display().to_string() }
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
        crate::heap::prefer_huge_pages(text.spare_capacity_mut());
        file.take(MAX_BYTES + 1).read_to_end(&mut text)?;
    }
    if text.len() as u64 > MAX_BYTES { Err(too_large()) } else { Ok(text) }
}

/// [`read`] on rayon's threads. Most of the time for a large file goes into touching new memory, which they share.
pub fn read_in_parallel(path: &Path) -> io::Result<Vec<u8>> {
    const PIECE: u64 = 1 << 20;
    let size = path.metadata().ok().filter(|it| it.is_file() && path != Path::new("-")).map(|it| it.len());
    let Some(size) = size.filter(|size| (2 * PIECE..1 << 30).contains(size)) else { return read(path) };
    let mut text = vec![0; size as usize];
    let filled = text.par_chunks_mut(PIECE as usize).enumerate().try_for_each(|(index, piece)| {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start(index as u64 * PIECE)).and_then(|_| file.read_exact(piece))
    });
    if filled.is_ok() && path.metadata()?.len() == size { Ok(text) } else { read(path) }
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

/// The same by whichever path a file is reached.
pub fn canonical(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
