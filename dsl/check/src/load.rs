//! Follows includes, and works out which files each file sees.

use std::cell::RefCell;
use std::ffi::OsString;
use std::path::PathBuf;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use patternc_schema::diagnostic::{Code, Diagnostic};
use patternc_schema::source::{SourceFile, Sources, Span};
use patternc_syntax::{self as syntax, ast};

use crate::definition::describe;
use crate::interface::Interface;
use crate::notes::{NameUse, Notes};
use crate::record::Record;
use crate::resolver::{Resolver, file_name};
use crate::visibility::Visibility;

const PRELUDE: &str = "prelude.pdl";
const MAX_INCLUDE_DEPTH: usize = 100;

/// The parsed files.
pub(crate) struct Files {
    pub sources: Sources,
    /// Each file and its items, after those that it includes.
    pub items: Vec<(u32, Vec<ast::Item>)>,
    pub visibility: Visibility,
    /// If there is one, its files come first in `sources`, included or not, and have no items.
    pub interface: Option<&'static Interface>,
    /// If there are any, the stages add to them what an editor needs.
    pub notes: Option<Rc<RefCell<Notes>>>,
}

impl Files {
    /// The entry for a name, if an index is being made and the name is written out at this place.
    pub(crate) fn note(&self, at: Span, name: &str, change: impl FnOnce(&mut NameUse)) {
        let Some(notes) = &self.notes else { return };
        if !self.sources.file(at).is_builtin && self.sources.text(at).trim_start_matches('$') == name {
            // `change` may look up other names, and so note them.
            let mut entry = notes.borrow_mut().uses.remove(&at).unwrap_or_default();
            change(&mut entry);
            notes.borrow_mut().uses.insert(at, entry);
        }
    }

    pub(crate) fn note_definition(&self, at: Span, name: &str, definition: Span) {
        self.note(at, name, |entry| entry.definition = Some(definition));
    }

    /// `records` are those of the files that have items.
    pub(crate) fn note_definitions(&self, records: &[Record]) {
        let Some(notes) = &self.notes else { return };
        let constant = |name: &str| self.interface?.constant(name);
        let items = self.items.iter().flat_map(|(_, items)| items);
        notes.borrow_mut().definitions = describe(records, items, &self.sources, &constant);
    }
}

/// A rehearsal finds the files that will likely be needed, so that they can be parsed side by side.
pub(crate) fn load(roots: Vec<SourceFile>, resolver: Resolver, diagnostics: &mut Vec<Diagnostic>) -> Files {
    let mut guess = |file, text: &str, _: &mut Vec<Diagnostic>| syntax::ahead::guess_includes(file, text);
    let likely = load_with(roots.clone(), resolver, &mut Vec::new(), &mut guess).sources.files;
    let mut parsed = syntax::ahead::parse_all(&likely);
    load_with(roots, resolver, diagnostics, &mut |file, text, diagnostics| {
        let was_guessed = likely.get(file as usize).is_some_and(|likely| likely.text == text);
        let ready = if was_guessed { parsed[file as usize].take() } else { None };
        ready.unwrap_or_else(|| syntax::parse(file, text, diagnostics))
    })
}

type Parse<'a> = &'a mut dyn FnMut(u32, &str, &mut Vec<Diagnostic>) -> Vec<ast::Item>;

fn load_with(roots: Vec<SourceFile>, resolver: Resolver, diagnostics: &mut Vec<Diagnostic>, parse: Parse) -> Files {
    let mut loader = Loader::new(resolver, diagnostics, parse);
    if let Some(prelude) = resolver.builtin_file(PRELUDE) {
        loader.add(prelude);
        loader.files.visibility.prelude = loader.identities.len() as u32;
    }
    for root in roots {
        loader.add(root);
    }
    loader.files
}

/// Parses only the files that the interface does not have. `None` if one that it has is named as the user's own.
pub(crate) fn load_against(
    interface: &'static Interface,
    roots: Vec<SourceFile>,
    resolver: Resolver,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Files> {
    let parse: Parse = &mut syntax::parse;
    let mut loader = Loader::new(resolver, diagnostics, parse);
    loader.files.sources.files = interface.files().collect();
    loader.files.visibility = interface.contents.visibility.clone();
    loader.identities = loader.files.sources.files.iter().map(|file| OsString::from(&file.name)).zip(0..).collect();
    let roots: Vec<u32> = roots.into_iter().map(|root| loader.add(root)).collect();
    let Files { sources, items, visibility, .. } = loader.files;
    let is_included = |file: &u32| visibility.is_prelude(*file) || roots.iter().any(|&it| visibility.sees(it, *file));
    let included = interface.contents.order.iter().copied().filter(is_included);
    let items = included.map(|file| (file, Vec::new())).chain(items).collect();
    (!loader.has_named_copy).then_some(Files { sources, items, visibility, interface: Some(interface), notes: None })
}

struct Loader<'a> {
    files: Files,
    resolver: Resolver<'a>,
    parse: Parse<'a>,
    diagnostics: &'a mut Vec<Diagnostic>,
    identities: FxHashMap<OsString, u32>,
    /// Those of [`Loader::includes_only_copies`].
    verdicts: FxHashMap<PathBuf, bool>,
    /// The chain of files being loaded.
    open: Vec<u32>,
    /// Naming such a file is the same as naming those that it lists.
    root_only_includes: bool,
    /// A built-in file, or a copy of one, was named, and so counts as the user's.
    has_named_copy: bool,
}

impl<'a> Loader<'a> {
    fn new(resolver: Resolver<'a>, diagnostics: &'a mut Vec<Diagnostic>, parse: Parse<'a>) -> Self {
        let (sources, visibility) = Default::default();
        Self {
            files: Files { sources, items: Vec::new(), visibility, interface: None, notes: None },
            resolver,
            parse,
            diagnostics,
            identities: FxHashMap::default(),
            verdicts: FxHashMap::default(),
            open: Vec::new(),
            root_only_includes: false,
            has_named_copy: false,
        }
    }

    fn add(&mut self, mut source: SourceFile) -> u32 {
        // Checking or running a copy of a built-in file must not declare everything in it twice.
        let twin =
            self.resolver.builtin.iter().find(|(_, text)| *text == source.text && self.includes_only_copies(&source));
        let identity = match (twin, &source.path) {
            (Some((name, _)), _) => PathBuf::from(name),
            (None, Some(path)) => self.resolver.files.identity(path).unwrap_or_else(|| path.clone()),
            (None, None) => PathBuf::from(&source.name),
        };
        let is_named = self.open.is_empty() || (self.open.len() == 1 && self.root_only_includes);
        source.is_builtin |= twin.is_some() && !is_named;
        self.has_named_copy |= twin.is_some() && !source.is_builtin;
        if let Some(&known) = self.identities.get(identity.as_os_str()) {
            return known;
        }
        let file = self.identities.len() as u32;
        let earlier = self.diagnostics.len();
        let mut items = (self.parse)(file, &source.text, self.diagnostics);
        // A rule file may have any name, so only one that does not load is taken for TableGen.
        let includes_tablegen = || {
            items.iter().any(
                |it| matches!(it, ast::Item::Include(name, _) if name.starts_with("mlir/") && name.ends_with(".td")),
            )
        };
        if source.name.ends_with(".td") && (self.diagnostics.len() > earlier || includes_tablegen()) {
            self.diagnostics.truncate(earlier);
            let mut fault =
                Diagnostic::new(Code::Syntax, Span { file, start: 0, end: 0 }, "this is TableGen, not a rule file");
            fault.help(format!("make a rule file of it with `patternc import {} -o FILE.pdl`", source.name));
            self.diagnostics.push(fault);
            items.clear();
        }
        if self.open.is_empty() {
            self.root_only_includes = items.iter().all(|item| matches!(item, ast::Item::Include(..)));
        }
        self.files.visibility.note_private(&items);
        self.identities.insert(identity.into(), file);
        self.files.visibility.is_builtin.push(source.is_builtin);
        self.files.sources.files.push(source);
        self.files.visibility.includes.push(Vec::new());
        self.open.push(file);
        for item in &items {
            if let ast::Item::Include(name, span) = item {
                self.include(name, *span);
            }
        }
        self.open.pop();
        self.files.items.push((file, items));
        file
    }

    /// Whether all that a file with a built-in one's text would include is as it is built in, too.
    fn includes_only_copies(&mut self, source: &SourceFile) -> bool {
        if source.is_builtin {
            return true;
        }
        if let Some(&known) = source.path.as_ref().and_then(|path| self.verdicts.get(path)) {
            return known;
        }
        let resolver = self.resolver;
        let verdict = syntax::ahead::included_names(&source.text).all(|name| {
            let found = resolver.find(name, source).ok().flatten().zip(resolver.builtin_file(name));
            found.is_some_and(|(found, builtin)| found.text == builtin.text && self.includes_only_copies(&found))
        });
        if let Some(path) = &source.path {
            self.verdicts.insert(path.clone(), verdict);
            self.files.sources.copies.push(path.clone());
        }
        verdict
    }

    fn include(&mut self, name: &str, span: Span) {
        let error = |message: String| Diagnostic::new(Code::Include, span, message);
        if self.open.len() > MAX_INCLUDE_DEPTH {
            return self.diagnostics.push(error(format!("includes are nested more than {MAX_INCLUDE_DEPTH} deep")));
        }
        let included = match self.resolver.find(name, self.files.sources.file(span)) {
            Ok(Some(source)) => self.add(source),
            Err(message) => return self.diagnostics.push(error(message)),
            Ok(None) => {
                let mut missing = error(format!("cannot find `{name}` beside this file, on `-I`, or built in"));
                let builtin = self.resolver.builtin.iter().map(|(path, _)| format!("\"{}\"", file_name(path)));
                missing.suggest(&format!("\"{}\"", name.replace(".td", ".pdl")), builtin);
                return self.diagnostics.push(missing);
            }
        };
        if let Some(start) = self.open.iter().position(|&file| file == included) {
            let names = self.open[start..]
                .iter()
                .chain([&included])
                .map(|&file| &*self.files.sources.files[file as usize].name);
            let cycle = names.collect::<Vec<_>>().join(" -> ");
            return self.diagnostics.push(error(format!("these files include each other in a cycle: {cycle}")));
        }
        let includes = &mut self.files.visibility.includes;
        let inherited = includes[included as usize].clone();
        let own = &mut includes[span.file as usize];
        own.resize(self.identities.len(), false);
        own[included as usize] = true;
        own.iter_mut().zip(inherited).for_each(|(own, inherited)| *own |= inherited);
    }
}
