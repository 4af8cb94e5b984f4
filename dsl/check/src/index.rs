//! What an editor asks of a file: its diagnostics, what is defined, and a table from each use to its definition.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use patternc_schema::diagnostic::{Code, Diagnostic, nearest};
use patternc_schema::source::{SourceFile, Sources, Span};
use patternc_schema::with_deep_stack;

pub use crate::definition::{Definition, Member, MemberRole};
use crate::interface::{Depth, Interface};
use crate::load;
use crate::notes::Notes;
pub use crate::notes::{CURSOR, NameUse};
use crate::record::BASES;
use crate::resolver::Resolver;
use crate::stages::{Inspect, run_stages};
use crate::visibility::Visibility;

/// A file as it was checked. It holds no part of the program, which has been freed.
pub struct Index {
    pub sources: Sources,
    /// Those that `check` gives. Where a syntax error stops `check`, the rest of the index is still made.
    pub diagnostics: Vec<Diagnostic>,
    /// The file itself, among the sources.
    pub root: u32,
    /// By the place of each name that was resolved, outside the built-in files.
    pub uses: BTreeMap<Span, NameUse>,
    pub fields_at_cursor: Vec<String>,
    own: Vec<Definition>,
    builtin: &'static [Definition],
    visibility: Visibility,
}

impl Interface {
    /// Checks a file as [`Interface::analyse`] does, but never reads the built-in files anew to word a mistake.
    /// Without `inspect` it takes only the heads of built-in definitions, which is many times quicker.
    pub fn index(&'static self, root: &SourceFile, resolver: Resolver, inspect: Option<Inspect>) -> Index {
        let has_cursor = root.text.contains(CURSOR);
        let may_be_field = |it: &&Definition| has_cursor && it.may_give_fields();
        let mut wanted: Vec<_> = self.definitions().iter().filter(may_be_field).map(|it| it.name.clone()).collect();
        let nothing: Inspect = |_, _, _| {};
        let (depth, inspect) =
            inspect.filter(|_| !has_cursor).map_or((Depth::Heads, nothing), |it| (Depth::Bodies, it));
        let first = self.index_with(root, resolver, (depth, inspect), &wanted);
        wanted = first.diagnostics.iter().take(MAX_HELPED).flat_map(|fault| first.helpful_names(fault)).collect();
        if wanted.is_empty() || has_cursor { first } else { self.index_with(root, resolver, (depth, inspect), &wanted) }
    }

    fn index_with(
        &'static self,
        root: &SourceFile,
        resolver: Resolver,
        (depth, inspect): (Depth, Inspect),
        wanted: &[Arc<str>],
    ) -> Index {
        with_deep_stack(|| {
            let mut diagnostics = Vec::new();
            let sliced = load::load_against(self, vec![root.clone()], resolver, &mut diagnostics);
            let builtin = if sliced.is_some() { self.definitions() } else { &[] };
            let mut files = sliced.unwrap_or_else(|| {
                diagnostics.clear();
                load::load(vec![root.clone()], resolver, &mut diagnostics)
            });
            let notes = Rc::new(RefCell::new(Notes { wanted: wanted.to_vec(), ..Notes::default() }));
            files.notes = Some(notes.clone());
            // A file of the prelude has been loaded before it is named.
            let all = &files.sources.files;
            let root = (all.iter().position(|file| file.path.is_some() && file.path == root.path))
                .or_else(|| all.iter().rposition(|file| file.text == root.text));
            let (root, visibility) = (root.unwrap_or_default() as u32, files.visibility.clone());
            let compiled = run_stages(files, diagnostics, depth, inspect);
            // SAFETY: the notes own their text, and an `Inspect` is a plain function, whose findings own theirs.
            #[allow(unsafe_code)]
            let (sources, diagnostics) = unsafe { compiled.free() };
            let Notes { uses, fields_at_cursor, definitions: own, .. } = notes.take();
            Index { sources, diagnostics, root, uses, fields_at_cursor, own, builtin, visibility }
        })
    }
}

/// So many mistakes get the help that takes a search of all built-in names.
const MAX_HELPED: usize = 10;

impl Index {
    pub fn root_file(&self) -> &SourceFile {
        &self.sources.files[self.root as usize]
    }

    /// Those of the files that were read.
    pub fn own(&self) -> &[Definition] {
        &self.own
    }

    /// Those of every file that was read, and of every built-in one.
    pub fn definitions(&self) -> impl Iterator<Item = &Definition> {
        self.own.iter().chain(self.builtin)
    }

    pub fn is_in_sight(&self, definition: &Definition) -> bool {
        self.visibility.sees_name(self.root, definition.span)
    }

    pub fn is_private(&self, definition: &Definition) -> bool {
        self.visibility.is_private(definition.span)
    }

    /// Those that the file can name, the user's first.
    pub fn in_sight(&self) -> impl Iterator<Item = &Definition> {
        self.definitions().filter(|definition| self.is_in_sight(definition))
    }

    /// Whether one file includes the other, directly or not.
    pub fn sees(&self, file: u32, other: u32) -> bool {
        self.visibility.sees(file, other)
    }

    /// The built-in names with which this mistake may be worded better.
    fn helpful_names(&self, fault: &Diagnostic) -> Vec<Arc<str>> {
        let builtin = || self.builtin.iter().filter(|it| self.is_in_sight(it));
        let wrong = self.sources.text(fault.span);
        let near = |base: &'static [&str]| {
            nearest(wrong, builtin().filter(|it| base.contains(&it.base)).map(|it| &it.name)).map(Arc::from)
        };
        match fault.code {
            Code::UnknownName | Code::UnknownField => {
                let others = builtin().filter(|it| !it.is_function() && !it.is_rule()).map(|it| &it.name);
                near(&["Fn", "Native"]).into_iter().chain(nearest(wrong, others).map(Arc::from)).collect()
            }
            Code::TypeMismatch => builtin().filter(|it| it.base == "Constraint").map(|it| it.name.clone()).collect(),
            _ => Vec::new(),
        }
    }
}

/// The classes that the language provides, each with the fields that `let` can set.
pub fn bases() -> &'static [(&'static str, &'static [&'static str])] {
    BASES
}
