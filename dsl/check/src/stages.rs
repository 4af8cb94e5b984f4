//! Runs the stages, and gathers what they give.

use patternc_schema::diagnostic::{Code, Diagnostic};
use patternc_schema::program::{self, Program};
use patternc_schema::source::{SourceFile, Sources};
use patternc_schema::with_deep_stack;

use crate::interface::{Depth, Interface};
use crate::load::{self, Files};
use crate::resolver::Resolver;
use crate::slice::slice;
use crate::storage::Storage;
use crate::{checker, expand, repeats};

const MAX_SHOWN: usize = 50;

pub struct Compiled {
    /// Every file that was read.
    pub sources: Sources,
    /// In the order of their places.
    pub diagnostics: Vec<Diagnostic>,
    /// `None` if an error stops the rules from running.
    pub program: Option<Program>,
    /// What the program's schema points into.
    pub storage: Storage,
    /// It was checked against the [`Interface`], so it lacks the built-in rules, and `sources` has every built-in file.
    pub is_separate: bool,
}

impl Compiled {
    pub(crate) fn new(sources: Sources, mut diagnostics: Vec<Diagnostic>, program: Option<Program>) -> Self {
        repeats::drop_at_one_place(&mut diagnostics);
        Self { sources, diagnostics, program, storage: Storage::default(), is_separate: false }
    }

    /// Frees the program with its schema, which dropping it does not, and gives the rest.
    ///
    /// # Safety
    ///
    /// Nothing `'static` that came from the schema is used afterwards, be it through this program or through the one
    /// that an [`Inspect`] was shown.
    #[allow(unsafe_code)]
    pub unsafe fn free(self) -> (Sources, Vec<Diagnostic>) {
        drop(self.program);
        // SAFETY: sources and diagnostics own their text, and the caller answers for any other reference.
        unsafe { self.storage.free() };
        (self.sources, self.diagnostics)
    }

    /// Takes the program away if it calls a Rust function, for a caller that would interpret it.
    pub fn without_externs(mut self) -> Self {
        let Some(program) = &self.program else { return self };
        let mut called = std::collections::BTreeSet::new();
        for function in program.functions.iter().filter(|_| !program.externs.is_empty()) {
            function.body.walk(&mut |expr| {
                if let program::Expr::Extern(index, _) = expr {
                    called.insert(*index as usize);
                }
            });
        }
        for external in called.iter().map(|&index| &program.externs[index]) {
            let message = format!("`{}` is a Rust function, which only compiled rules can call", external.path);
            let mut fault = Diagnostic::new(Code::Declaration, external.span, message);
            fault.help("compile this file with `include_rules!`, or write the function as a `Fn`");
            self.diagnostics.push(fault);
        }
        self.program.take_if(|_| !called.is_empty());
        self
    }

    /// The errors as a person is shown them. Past the first few, they are only counted.
    pub fn render_errors(&self, color: bool) -> String {
        let errors: Vec<&Diagnostic> = self.diagnostics.iter().filter(|fault| fault.is_error()).collect();
        let shown = errors.iter().take(MAX_SHOWN).map(|error| error.render(&self.sources, color));
        let rest = (errors.len() > MAX_SHOWN).then(|| format!("and {} more", errors.len() - MAX_SHOWN));
        shown.chain(rest).collect::<Vec<_>>().join("\n\n")
    }
}

/// Looks at a program, which may have errors, and adds to its diagnostics.
pub type Inspect = fn(&Program, &Sources, &mut Vec<Diagnostic>);

/// Compiles rule files, with all that they include, into one program that needs no other.
pub fn compile(roots: Vec<SourceFile>, resolver: Resolver) -> Compiled {
    compile_and(roots, resolver, |_, _, _| {})
}

/// Compiles, and also runs `inspect`, whose findings leave the program.
pub fn compile_and(roots: Vec<SourceFile>, resolver: Resolver, inspect: Inspect) -> Compiled {
    with_deep_stack(|| {
        let mut diagnostics = Vec::new();
        let files = load::load(roots.clone(), resolver, &mut diagnostics);
        run_stages(files, diagnostics, Depth::Bodies, inspect)
    })
}

impl Interface {
    /// Compiles rule files into a program that runs beside the built-in library, and calls its functions.
    pub fn compile(&'static self, roots: Vec<SourceFile>, resolver: Resolver) -> Compiled {
        self.compile_to(Depth::Heads, roots, resolver, |_, _, _| {})
    }

    /// Compiles rule files with as much built-in code as `inspect` may follow. The program is not for running.
    pub fn analyse(&'static self, roots: Vec<SourceFile>, resolver: Resolver, inspect: Inspect) -> Compiled {
        self.compile_to(Depth::Bodies, roots, resolver, inspect)
    }

    fn compile_to(
        &'static self,
        depth: Depth,
        roots: Vec<SourceFile>,
        resolver: Resolver,
        inspect: Inspect,
    ) -> Compiled {
        let sliced = with_deep_stack(|| {
            let mut diagnostics = Vec::new();
            let files = load::load_against(self, roots.clone(), resolver, &mut diagnostics)?;
            Some(run_stages(files, diagnostics, depth, inspect))
        });
        // The help for a mistake draws on every declaration in sight, also on those that the files do not mention.
        let wants_help = |fault: &Diagnostic| {
            matches!(fault.code, Code::UnknownName | Code::UnknownField | Code::TypeMismatch | Code::Declaration)
        };
        let unused = match sliced {
            Some(compiled) if !compiled.diagnostics.iter().any(wants_help) => return compiled,
            sliced => sliced.map(|compiled| compiled.storage).unwrap_or_default(),
        };
        let mut whole = compile_and(roots, resolver, inspect);
        whole.storage.append(unused);
        whole
    }
}

pub(crate) fn run_stages(files: Files, mut diagnostics: Vec<Diagnostic>, depth: Depth, inspect: Inspect) -> Compiled {
    // A definition that is missing or does not parse would make its name unknown everywhere. A rule's is hardly used.
    let lost: Vec<String> = diagnostics.iter().flat_map(|fault| fault.rules.clone()).collect();
    let (load_faults, is_whole) = (diagnostics.len(), lost.len() == diagnostics.len());
    let records = (is_whole || files.notes.is_some()).then(|| expand::expand(&files, &mut diagnostics)).flatten();
    let records = records.inspect(|own| files.note_definitions(own)).map(|own| match files.interface {
        Some(interface) => slice(interface, &files, own, depth),
        None => own,
    });
    let (mut program, storage) =
        Storage::collect(|| records.as_ref().map(|records| checker::check(&files, records, depth, &mut diagnostics)));
    if !is_whole {
        diagnostics.truncate(load_faults);
        program = None;
    }
    // What was given up on is missing, which can look like any other mistake.
    if diagnostics.iter().any(|fault| fault.code == Code::Limit) {
        diagnostics.retain(|fault| matches!(fault.code, Code::Limit | Code::Syntax));
        program = None;
    }
    diagnostics.retain(|fault| {
        fault.code != Code::UnknownName || !lost.iter().any(|name| name == files.sources.text(fault.span))
    });
    diagnostics.retain(|fault| fault.is_error() || !files.sources.file(fault.span).is_builtin);
    let can_run = !diagnostics.iter().any(Diagnostic::is_error);
    if let Some(program) = &program {
        inspect(program, &files.sources, &mut diagnostics);
    }
    repeats::drop_in_one_class(&mut diagnostics, records.as_deref().unwrap_or_default());
    let is_separate = files.interface.is_some();
    Compiled { storage, is_separate, ..Compiled::new(files.sources, diagnostics, program.filter(|_| can_run)) }
}
