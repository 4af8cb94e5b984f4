//! A set of rule files, ready to run.

use std::path::{Path, PathBuf};

use patternc_dsl::Resolver;
use patternc_dsl::schema::PassDef;
use patternc_dsl::source::SourceFile;
use patternc_engine::library::Library;

use crate::{Error, ErrorKind};

/// Dialects, type rules and passes. Compiled and loaded ones give the same output. Cloning is cheap.
#[derive(Clone)]
pub struct Rules {
    pub(crate) library: Library,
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
    /// Its declarations stay in memory until the process ends, so load a file once and keep the result.
    pub fn load(path: impl AsRef<Path>, folders: &[PathBuf]) -> Result<Self, Error> {
        let (path, resolver) = (path.as_ref(), Resolver { folders, builtin: patternc_patterns::FILES });
        let source = match path.to_str().filter(|_| !path.exists()).and_then(|name| resolver.builtin_file(name)) {
            Some(builtin) => SourceFile { is_builtin: false, ..builtin },
            None => SourceFile::read(path).map_err(|message| Error::message(ErrorKind::Rules, &message, None))?,
        };
        let compiled = patternc_dsl::compile(vec![source], resolver);
        compiled.program.map(|program| Self::new(Library::loaded(program))).ok_or_else(|| {
            let errors = compiled.diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
            Error::new(ErrorKind::Rules, |color| {
                errors.clone().map(|error| error.render(&compiled.sources, color)).collect::<Vec<_>>().join("\n\n")
            })
        })
    }

    /// The passes that have a flag, those of included files too.
    pub fn passes(&self) -> impl Iterator<Item = Pass> {
        self.library.schema.passes.iter().filter(|pass| !pass.flag.is_empty()).map(Pass)
    }

    pub(crate) const fn new(library: Library) -> Self {
        Self { library }
    }

    /// Whether both came from one macro or one load.
    pub(crate) fn is(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.library.schema, &other.library.schema);
        std::ptr::eq(ours.candidates, theirs.candidates)
            && std::ptr::eq(ours.ops, theirs.ops)
            && ours.converters == theirs.converters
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
    pub fn flag(&self) -> &str {
        self.0.flag
    }

    /// One line about what it does.
    pub fn summary(&self) -> &str {
        self.0.summary
    }
}
