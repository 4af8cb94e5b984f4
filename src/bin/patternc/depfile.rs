//! `--depfile`: tells Make, Ninja or CMake which rule files an output was made from.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::failure::Failure;
use crate::output;

#[derive(clap::Args)]
#[group(skip)]
pub struct Flag {
    /// Also write the files that were read, as a Make rule for OUTPUT
    #[arg(long, value_name = "FILE", requires = "output")]
    depfile: Option<PathBuf>,
}

impl Flag {
    /// Call it before the output is written. If it fails, the output then still looks out of date.
    pub fn write<'a>(&self, target: Option<&Path>, files: impl Iterator<Item = &'a Path>) -> Result<(), Failure> {
        let (Some(path), Some(target)) = (&self.depfile, target) else { return Ok(()) };
        if target == Path::new("-") || target == path {
            return Err(Failure::Usage("`--depfile` needs `-o` with the name of another file".to_owned()));
        }
        let mut files: Vec<Vec<u8>> = BTreeSet::from_iter(files).into_iter().map(escaped).collect::<Result<_, _>>()?;
        // Make takes `out: k=v` and `k=v: in` for assignments, and no escape is read alike by it and by Ninja.
        // Any other name before it makes `k=v` a file again.
        files.sort_by_key(|file| file.contains(&b'='));
        let mut text = [&escaped(target)?[..], b":"].concat();
        if let Some(name) = [Some(&text), files.first()].into_iter().flatten().find(|name| name.contains(&b'=')) {
            let name = String::from_utf8_lossy(name);
            let name = name.trim_end_matches(':');
            return Err(Failure::Message(format!("Make would read the `=` in `{name}` in a depfile as an assignment")));
        }
        files.iter().for_each(|file| text.extend([b" \\\n  ", &file[..]].concat()));
        text.push(b'\n');
        // With a rule of its own, a file that is later removed does not stop Make.
        files.iter().filter(|file| !file.contains(&b'=')).for_each(|file| text.extend([&file[..], b":\n"].concat()));
        output::write_derived(Some(path), |out| Write::write_all(out, &text).map_err(Failure::output))
    }
}

fn escaped(path: &Path) -> Result<Vec<u8>, Failure> {
    let (mut text, mut backslashes) = (Vec::new(), 0);
    for &byte in path.as_os_str().as_encoded_bytes() {
        match byte {
            b'\n' | b'\r' | b'\t' => {
                return Err(Failure::Message(format!("a depfile cannot hold the tab or line break in {path:?}")));
            }
            b';' | b'|' => {
                return Err(Failure::Message(format!("a depfile cannot hold the `{}` in {path:?}", char::from(byte))));
            }
            // A backslash stands for itself, except before a space.
            b' ' => text.extend(std::iter::repeat_n(b'\\', backslashes + 1)),
            b'#' => text.push(b'\\'),
            b':' if !cfg!(windows) => text.push(b'\\'),
            b'$' => text.push(b'$'),
            _ => {}
        }
        backslashes = if byte == b'\\' { backslashes + 1 } else { 0 };
        text.push(byte);
    }
    Ok(text)
}
