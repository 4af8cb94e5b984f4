//! A set of rule files, ready to run.

use std::fmt;
use std::path::{Path, PathBuf};

use patternc_dsl::diagnostic::Code;
use patternc_dsl::schema::PassDef;
use patternc_engine::library::Library;

use crate::{Error, ErrorKind};

/// Dialects, type rules and passes. Compiled and loaded ones give the same output. Cloning is cheap.
#[derive(Clone)]
pub struct Rules {
    pub(crate) library: Library,
    files: &'static [PathBuf],
}

/// A pass that some [`Rules`] define.
#[derive(Clone, Copy)]
pub struct Pass(&'static PassDef);

impl Rules {
    /// The dialects and passes that every [`crate::Pipeline`] has.
    pub fn builtin() -> &'static Self {
        &crate::builtin::BUILTIN
    }

    /// Reads and checks a rule file, to be interpreted. Includes are looked for beside it, then in `folders`, then
    /// among the built-in files. Where there is no file at `path`, it may name a built-in one.
    ///
    /// The rules stay in memory until the process ends, so load a file once and keep the result.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Rules`] if a file cannot be read, has a mistake, or calls an `Extern` function.
    pub fn load(path: impl AsRef<Path>, folders: &[PathBuf]) -> Result<Self, Error> {
        let resolver = patternc_baked::resolver(folders);
        let source = resolver
            .open(path.as_ref())
            .map_err(|message| Error::message(ErrorKind::Rules, Code::Unreadable.name(), &message, None))?;
        let mut compiled = patternc_baked::interface().compile(vec![source], resolver).without_externs();
        let Some(program) = compiled.program.take() else {
            return Err(Error::rules(&compiled));
        };
        let library = Library::loaded(program);
        // Freeing it would recurse over its expressions, on a stack that may be small.
        std::mem::forget(library.clone());
        Ok(Self { library, files: compiled.sources.paths().map(Path::to_owned).collect::<Vec<_>>().leak() })
    }

    /// The files that [`Rules::load`] read, for a build system to watch. Built-in files and compiled rules have none.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(PathBuf::as_path)
    }

    /// The passes that have a flag, those of included files too.
    pub fn passes(&self) -> impl Iterator<Item = Pass> {
        self.library.schema.passes.iter().filter(|pass| pass.has_flag()).map(Pass)
    }

    pub(crate) const fn new(library: Library) -> Self {
        Self { library, files: &[] }
    }

    /// Whether both came from one macro or one load.
    pub(crate) fn is(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.library.schema, &other.library.schema);
        ours.candidates.is(theirs.candidates) && ours.ops.is(theirs.ops) && ours.converters == theirs.converters
    }

    /// What running the rules means: those that no pass lists, then their own passes that none of their pipelines runs.
    pub(crate) fn main_passes(&self) -> Vec<u32> {
        let passes = self.library.schema.passes;
        let is_member = |index| passes.iter().any(|pass| pass.own && pass.kind.members().contains(&index));
        let mut main: Vec<u32> =
            (0..passes.len() as u32).filter(|&index| passes[index as usize].own && !is_member(index)).collect();
        main.sort_by_key(|&index| !passes[index as usize].flag.is_empty());
        main
    }
}

impl Pass {
    /// Its name for [`crate::Pipeline::pass`].
    pub fn flag(&self) -> &'static str {
        self.0.flag
    }

    /// One line about what it does.
    pub fn summary(&self) -> &'static str {
        self.0.summary
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let passes: Vec<Pass> = self.passes().collect();
        formatter.debug_struct("Rules").field("files", &self.files).field("passes", &passes).finish_non_exhaustive()
    }
}

impl fmt::Debug for Pass {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Pass").field(&self.flag()).finish()
    }
}
