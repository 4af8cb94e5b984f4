//! `patternc import`: makes a rule file from ODS, which LLVM's own TableGen reads.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use crate::failure::Failure;
use crate::{depfile, input, output};

const TBLGEN: &str = "llvm-tblgen";

/// Make a rule file from a dialect's ODS and DRR
#[derive(clap::Args)]
#[command(after_help = "Examples:
  patternc import AcmeOps.td -I include -o acme.pdl
  llvm-tblgen --dump-json -I include AcmeOps.td | patternc import - --dialect acme")]
pub struct Options {
    /// A `.td` file, or else what `llvm-tblgen --dump-json` made of one. `-` is standard input
    #[arg(value_name = "FILE")]
    input: PathBuf,

    /// Look for included files in this folder too
    #[arg(short = 'I', value_name = "FOLDER")]
    folders: Vec<PathBuf>,

    /// The dialect to import, if the file has several
    #[arg(long, value_name = "NAME")]
    dialect: Option<String>,

    /// A rule file whose formats stand for `custom<>` directives. The result includes it by this name
    #[arg(long, value_name = "FILE")]
    formats: Vec<String>,

    /// The program that reads TableGen, in place of the `llvm-tblgen` on PATH
    #[arg(long, value_name = "PROGRAM")]
    tblgen: Option<PathBuf>,

    /// Write here, and not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    depfile: depfile::Flag,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let (name, target) = (input::name(&options.input), options.output.as_deref());
    if output::is_same_file(Some(&options.input), target) {
        return Err(Failure::Usage(format!("the output would replace `{name}`, which is the input")));
    }
    let text = input::read(&options.input).map_err(|error| input::unreadable(&options.input, error))?;
    let is_json = options.input == Path::new("-") || options.input.extension().is_some_and(|it| it == "json");
    let (json, mut read) = if is_json { (text, Vec::new()) } else { dump(options)? };
    let source = Path::new(&name).file_name().unwrap_or_default().to_string_lossy();
    let settings = patternc_import::Options {
        interface: patternc_baked::interface(),
        source: &source,
        dialect: options.dialect.as_deref(),
        formats: &options.formats,
        path: target.filter(|path| *path != Path::new("-")).unwrap_or(Path::new("<stdout>")),
        folders: &options.folders,
    };
    let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&json);
    let imported = patternc_import::import(json, &settings).map_err(Failure::Message)?;
    read.extend(imported.formats.into_iter().chain((options.input != Path::new("-")).then(|| options.input.clone())));
    options.depfile.write(target, read.iter().map(PathBuf::as_path))?;
    output::write_text(target, imported.text.as_bytes())?;
    _ = writeln!(io::stderr(), "{}", imported.summary);
    Ok(())
}

/// The records as JSON, and the files that they came from.
fn dump(options: &Options) -> Result<(Vec<u8>, Vec<PathBuf>), Failure> {
    let program = options.tblgen.clone().or_else(find_tblgen).ok_or_else(|| {
        Failure::Message(format!(
            "`{TBLGEN}` is not on PATH; name it with `--tblgen`, or give what `{TBLGEN} --dump-json` prints"
        ))
    })?;
    let scratch =
        tempfile::tempdir().map_err(|error| Failure::Io("cannot make a temporary folder".to_owned(), error))?;
    let [json, dependencies] = ["records.json", "records.d"].map(|name| scratch.path().join(name));
    // An installed LLVM has MLIR's own `.td` files beside its programs.
    let installed = program.canonicalize().ok().and_then(|path| Some(path.parent()?.parent()?.join("include")));
    let folders = options
        .folders
        .iter()
        .cloned()
        .chain(options.input.parent().map(|it| Path::new(".").join(it)))
        .chain(installed);
    let mut command = Command::new(&program);
    command.arg("--dump-json").arg("-o").arg(&json).arg("-d").arg(&dependencies).stdin(Stdio::null());
    folders.for_each(|folder| _ = command.arg("-I").arg(folder));
    let failed = |error| Failure::Io(format!("cannot run `{}`", program.display()), error);
    if !command.arg("--").arg(&options.input).status().map_err(failed)?.success() {
        return Err(Failure::Message(format!("`{}` could not read `{}`", program.display(), options.input.display())));
    }
    let listed = fs::read_to_string(dependencies).map_err(failed)?;
    Ok((fs::read(json).map_err(failed)?, paths(listed.split_once("records.json:").unwrap_or_default().1)))
}

/// TableGen does not escape the spaces in a path, so words are joined until they name a file.
fn paths(list: &str) -> Vec<PathBuf> {
    let (mut paths, mut words) = (Vec::new(), Vec::new());
    for word in list.trim().split(' ') {
        words.push(word);
        let path = PathBuf::from(words.join(" "));
        if path.is_file() {
            paths.push(path);
            words.clear();
        }
    }
    paths
}

/// The first that has no version, as one's own build of LLVM has not, or else the newest.
fn find_tblgen() -> Option<PathBuf> {
    let folders = env::split_paths(&env::var_os("PATH")?).collect::<Vec<_>>();
    let files = folders.iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
    let versions = files.filter_map(|path| {
        let suffix = path.file_name()?.to_str()?.strip_suffix(env::consts::EXE_SUFFIX)?.strip_prefix(TBLGEN)?;
        // A distribution links the plain name to one release, which is often its oldest.
        let linked =
            || path.canonicalize().ok()?.iter().find_map(|it| it.to_str()?.strip_prefix("llvm-")?.parse().ok());
        let version: u32 =
            if suffix.is_empty() { linked().unwrap_or(u32::MAX) } else { suffix.strip_prefix('-')?.parse().ok()? };
        Some((std::cmp::Reverse(version), path))
    });
    versions.min_by_key(|found| found.0).map(|found| found.1)
}
