//! Read, verify, run passes, verify, print.

mod command_line;
mod execute;
mod threads;

use std::fmt;
use std::io::Write;
use std::num::NonZero;
use std::ops::Range;
use std::panic::RefUnwindSafe;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use patternc_dsl::diagnostic::{Code, nearest};
use patternc_engine::driver::{self, Observation, PassChoice, Stage};
use patternc_engine::fault::{Fault, Phase};
use patternc_engine::ir::Module;
use patternc_engine::library::Rulebook;
use patternc_engine::registry::LibraryId;
use patternc_engine::stream::stream;
use patternc_engine::text::{self, PrintOptions};
use patternc_engine::verify::verify;

use crate::{Error, ErrorKind, Rules, split};

/// More text than this waits in a temporary file until the whole module is known to be valid.
const SPOOL_BYTES: usize = 1 << 20;

/// A list of passes, and how to read and print. One pipeline can rewrite any number of inputs, from any threads.
///
/// The work is done on stacks of its own, so deep input needs no room on the caller's.
#[derive(Clone, Default)]
pub struct Pipeline {
    libraries: Vec<Rules>,
    steps: Vec<Step>,
    threads: Option<NonZero<usize>>,
    thread_start: Option<fn()>,
    leaves_memory: bool,
    is_generic: bool,
    has_debug_info: bool,
    splits_input: bool,
    /// For the input and the output, unless they are the usual one.
    markers: Option<[String; 2]>,
    /// Made when it is first needed, and dropped when a library or a step is added.
    plan: OnceLock<Arc<Plan>>,
}

struct Plan {
    rulebook: Arc<Rulebook>,
    actions: Vec<Action>,
}

impl Plan {
    /// The stages, if nothing looks at the module between them.
    fn plain_stages(&self) -> Option<Vec<&Stage>> {
        let (_verification, actions) = self.actions.split_last()?;
        actions.iter().map(|action| if let Action::Run(stage) = action { Some(&**stage) } else { None }).collect()
    }
}

enum Action {
    Run(Box<Stage>),
    Verify,
    Show(Show),
}

type Show = Arc<dyn Fn(&[u8]) + Send + Sync + RefUnwindSafe>;

#[derive(Clone)]
enum Step {
    Pass {
        flag: String,
        options: Vec<(String, String)>,
        anchors: Vec<String>,
    },
    /// An index into the libraries.
    Rules(usize),
    Verify,
    Show(Show),
}

impl Pipeline {
    /// A pipeline without passes: it reads, verifies and prints.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes the rules' dialects, type rules and passes known, without running any.
    /// Their passes hide earlier ones with the same flags.
    pub fn declare(&mut self, rules: &Rules) -> &mut Self {
        self.library_index(rules);
        self
    }

    /// Declares the rules, and runs them at this point: first those that no pass lists, as one greedy pass, then the
    /// passes that their files define. If [`Pipeline::pass`] names one of those passes, they run only where named.
    pub fn run_rules(&mut self, rules: &Rules) -> &mut Self {
        let library = self.library_index(rules);
        self.add(Step::Rules(library))
    }

    /// Runs the pass with this flag, such as `convert-to-llvm`.
    pub fn pass(&mut self, flag: &str) -> &mut Self {
        self.pass_with(flag, &[])
    }

    /// Runs a pass with options, each a name and a value.
    pub fn pass_with(&mut self, flag: &str, options: &[(&str, &str)]) -> &mut Self {
        self.pass_in(&[], flag, options)
    }

    /// Uses at most this many threads. Zero, the default, means one a core. The output does not depend on it.
    pub fn threads(&mut self, count: usize) -> &mut Self {
        self.threads = NonZero::new(count);
        self
    }

    /// Prints every op in MLIR's generic form.
    pub fn print_generic(&mut self, is_on: bool) -> &mut Self {
        self.is_generic = is_on;
        self
    }

    /// Prints each op's location.
    pub fn print_debug_info(&mut self, is_on: bool) -> &mut Self {
        self.has_debug_info = is_on;
        self
    }

    /// Treats the parts of the input between `// -----` lines as separate modules.
    pub fn split_input(&mut self, is_on: bool) -> &mut Self {
        self.splits_input = is_on;
        self
    }

    /// Finds the mistakes that need no input: an unknown pass or option, or rules that declare one op in two ways.
    pub fn validate(&self) -> Result<(), Error> {
        self.plan().map(drop)
    }

    /// Rewrites MLIR text. `name` is what messages and locations call it.
    ///
    /// A module is only printed once it has been rewritten and verified. Of a split input, the good parts are printed
    /// also when others fail.
    ///
    /// # Errors
    ///
    /// Those of [`Pipeline::validate`], [`ErrorKind::Input`], and [`ErrorKind::Io`] if `output` fails.
    pub fn rewrite(&self, name: &str, input: &[u8], output: &mut (dyn Write + Send)) -> Result<(), Error> {
        self.rewrite_observed(name, input, output, None)
    }

    fn add(&mut self, step: Step) -> &mut Self {
        self.plan.take();
        self.steps.push(step);
        self
    }

    /// Gives the faults of the input, and whether its good parts could be written.
    fn rewrite_parts(
        &self,
        name: &str,
        input: &[u8],
        output: &mut (dyn Write + Send),
        mut observation: Option<&mut Observation>,
    ) -> Result<(Vec<Fault>, std::io::Result<()>), Error> {
        let plan = self.plan()?;
        let options = PrintOptions { generic: self.is_generic, debug_info: self.has_debug_info, source_name: name };
        let [marker, separator] = self.markers.as_ref().map_or([split::MARKER; 2], |[input, output]| [input, output]);
        let parts =
            if self.splits_input { split::parts(input, marker) } else { std::iter::once(0..input.len()).collect() };
        let (source, mut faults) = (text::Source::new(input), Vec::new());
        let print = |module: &Module, out: &mut (dyn Write + Send)| text::print(module, options, &source, out);
        let written = self.on_threads(input.len(), || {
            let last = parts.len() - 1;
            for (i, part) in parts.into_iter().enumerate() {
                if i > 0 {
                    writeln!(output, "{separator}")?;
                }
                let stages = plan.plain_stages().filter(|_| observation.is_none());
                let spool = Box::new(tempfile::SpooledTempFile::new(SPOOL_BYTES));
                if let Some(streamed) =
                    stages.and_then(|all| stream(&plan.rulebook, (input, part.clone()), &all, options, spool))
                {
                    streamed.print(options, &source, output)?;
                    if i == last {
                        self.drop_last(streamed);
                    }
                    continue;
                }
                match rewritten(plan, input, part, &print, &mut observation) {
                    Ok(module) => {
                        timed(&mut observation, "print", |_| print(&module, output))?;
                        if i == last {
                            self.drop_last(module);
                        }
                    }
                    Err(found) => faults.extend(found),
                }
            }
            output.flush()
        });
        Ok((faults, written.map_err(|error| Error::io("cannot start a thread or make its stack", error))?))
    }

    fn library_index(&mut self, rules: &Rules) -> usize {
        self.plan.take();
        let known = self.all_libraries().position(|other| other.is(rules));
        known.unwrap_or_else(|| {
            self.libraries.push(rules.clone());
            self.libraries.len()
        })
    }

    fn all_libraries(&self) -> impl Iterator<Item = &Rules> {
        std::iter::once(Rules::builtin()).chain(&self.libraries)
    }

    fn plan(&self) -> Result<&Plan, Error> {
        match self.plan.get() {
            Some(plan) => Ok(plan),
            None => self.new_plan().map(|plan| &**self.plan.get_or_init(|| Arc::new(plan))),
        }
    }

    fn new_plan(&self) -> Result<Plan, Error> {
        let rulebook = Rulebook::new(self.all_libraries().map(|rules| rules.library.clone()));
        let rulebook =
            rulebook.map_err(|message| Error::message(ErrorKind::Rules, Code::DefinedTwice.name(), &message, None))?;
        let named = self.steps.iter().map(|step| match step {
            Step::Pass { flag, options, anchors } => self.find_pass(flag).map(|(library, pass)| {
                Some(PassChoice { library, pass, options: options.clone(), anchors: anchors.clone() })
            }),
            _ => Ok(None),
        });
        let named: Vec<Option<PassChoice>> = named.collect::<Result<_, _>>()?;
        let (mut choices, mut actions) = (Vec::new(), Vec::new());
        // Passes share a walk only where nothing looks at the module between them.
        let close = |choices: &mut Vec<PassChoice>, actions: &mut Vec<Action>, next: Option<Action>| {
            let stages = driver::stages(&rulebook, &std::mem::take(choices), patternc_engine::DRIVERS);
            let stages = stages.map_err(|message| Error::usage(&message, None))?;
            actions.extend(stages.into_iter().map(|stage| Action::Run(stage.into())).chain(next));
            Ok::<(), Error>(())
        };
        for (step, choice) in self.steps.iter().zip(&named) {
            match step {
                Step::Verify => close(&mut choices, &mut actions, Some(Action::Verify))?,
                Step::Show(show) => close(&mut choices, &mut actions, Some(Action::Show(show.clone())))?,
                Step::Pass { .. } | Step::Rules(_) => {}
            }
            choices.extend(choice.clone());
            if let Step::Rules(library) = *step
                && let Some(rules) = self.all_libraries().nth(library)
            {
                let is_named = named.iter().flatten().any(|choice| {
                    choice.library.index() == library && rules.library.schema.passes[choice.pass as usize].own
                });
                let passes = rules
                    .main_passes()
                    .into_iter()
                    .filter(|&pass| !is_named || rules.library.schema.passes[pass as usize].flag.is_empty());
                choices.extend(passes.map(|pass| PassChoice {
                    library: LibraryId(library as u32),
                    pass,
                    ..PassChoice::default()
                }));
            }
        }
        close(&mut choices, &mut actions, Some(Action::Verify))?;
        driver::look_ahead(actions.iter_mut().filter_map(|action| match action {
            Action::Run(stage) => Some(&mut **stage),
            _ => None,
        }));
        Ok(Plan { rulebook: Arc::new(rulebook), actions })
    }

    /// A file that includes a built-in pass has a copy of its own, to which it may have added rules.
    fn find_pass(&self, flag: &str) -> Result<(LibraryId, u32), Error> {
        let passes = LibraryId::all().zip(self.all_libraries()).flat_map(|(library, rules)| {
            (0..).zip(rules.library.schema.passes).map(move |(index, pass)| (library, index, pass))
        });
        let found = passes.filter(|(_, _, pass)| pass.flag == flag && pass.has_flag()).last();
        found.map(|(library, index, _)| (library, index)).ok_or_else(|| {
            let near = nearest(flag, self.all_libraries().flat_map(Rules::passes).map(|pass| pass.flag()));
            let help = near.map_or("`patternc opt --help` lists the passes".to_owned(), |near| {
                format!("did you mean `--{near}`?")
            });
            Error::usage(&format!("there is no pass `--{flag}`"), Some(&help))
        })
    }
}

impl fmt::Debug for Pipeline {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = formatter.debug_struct("Pipeline");
        fields.field("libraries", &self.libraries).field("steps", &self.steps).finish_non_exhaustive()
    }
}

impl fmt::Debug for Step {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Pass { flag, options, .. } => write!(formatter, "Pass({flag:?}, {options:?})"),
            Self::Rules(library) => write!(formatter, "Rules({library})"),
            Self::Verify => formatter.write_str("Verify"),
            Self::Show(_) => formatter.write_str("Show"),
        }
    }
}

fn rewritten(
    Plan { rulebook, actions }: &Plan,
    input: &[u8],
    part: Range<usize>,
    print: &impl Fn(&Module, &mut (dyn Write + Send)) -> std::io::Result<()>,
    observation: &mut Option<&mut Observation>,
) -> Result<Module, Vec<Fault>> {
    let mut module =
        timed(observation, "read", |_| text::read(rulebook.clone(), input, part)).map_err(|fault| vec![*fault])?;
    timed(observation, "verify the input", |_| verify(rulebook, &mut module))
        .map_err(|fault| vec![fault.during(Phase::VerifyingInput)])?;
    // The stages that have run since the module was last verified.
    let mut names = Vec::new();
    for action in actions {
        match action {
            Action::Run(stage) => {
                timed(observation, &stage.name(), |observation| {
                    driver::run_observed(rulebook, &mut module, stage, observation)
                })
                .map_err(|faults| Vec::from_iter(faults.into_iter().map(|fault| fault.during(Phase::Rewriting))))?;
                names.push(stage.name());
            }
            Action::Verify if names.is_empty() => {}
            Action::Verify => {
                text::drop_unused_aliases(&mut module);
                timed(observation, "verify the output", |_| verify(rulebook, &mut module)).map_err(|fault| {
                    let note = format!("the input is valid; this is what it became after {}", names.join(" "));
                    vec![fault.note(note).during(Phase::VerifyingOutput)]
                })?;
                names.clear();
            }
            Action::Show(show) => {
                let mut text = Vec::new();
                print(&module, &mut text).expect("memory can be written");
                show(&text);
            }
        }
    }
    Ok(module)
}

fn timed<T>(
    observation: &mut Option<&mut Observation>,
    name: &str,
    work: impl FnOnce(Option<&mut Observation>) -> T,
) -> T {
    let Some(observation) = observation else { return work(None) };
    let start = Instant::now();
    let result = work(Some(observation));
    observation.times.push((name.to_owned(), start.elapsed()));
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The output would be the same if it were not, so no other test can tell.
    #[test]
    fn a_large_module_of_calls_is_lowered_one_unit_at_a_time() {
        let function = |i: usize| {
            let (ty, callee) = ("memref<?xf32>", i / 2);
            format!(
                "func.func @f{i}(%n: index, %old: {ty}) {{\n  %m = memref.alloc(%n) : {ty}\n  \
                 func.call @f{callee}(%n, %m) : (index, {ty}) -> ()\n  return\n}}\n"
            )
        };
        let input: String = (0..55_000).map(function).collect();
        let mut pipeline = Pipeline::new();
        let plan = pipeline.pass("convert-to-llvm").pass("reconcile-unrealized-casts").plan().unwrap();
        let options = PrintOptions { generic: false, debug_info: false, source_name: "" };
        let (text, spool) = ((input.as_bytes(), 0..input.len()), tempfile::tempfile().unwrap());
        let stages = plan.plain_stages().unwrap();
        assert!(stream(&plan.rulebook, text, &stages, options, Box::new(spool.try_clone().unwrap())).is_some());
        assert!(spool.metadata().unwrap().len() > input.len() as u64);
    }
}
