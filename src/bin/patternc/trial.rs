//! Tests on generated programs the rules that `check --prove` could not prove.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use patternc::__private::library;
use patternc_dsl::Compiled;
use patternc_dsl::diagnostic::counted;
use patternc_dsl::example::Expectation;
use patternc_dsl::prove::{Rule, Verdict};
use patternc_dsl::source::Sources;
use patternc_engine::library::{Library, Rulebook};
use patternc_trial::{Subject, Trial};

use crate::input;

/// A verdict, and the other rules that its counterexample needs.
pub type Finding = (Verdict, Vec<&'static str>);

/// A verdict for each of some rules of one file, or `None` if they cannot be run. `sources` are those of the rules.
/// Each rule comes with how many of the same name and place are before it in its pass.
pub fn run(path: &Path, folders: &[PathBuf], sources: &Sources, rules: &[(&Rule, usize)]) -> Option<Vec<Finding>> {
    let Compiled { program, sources: own_sources, .. } = compile(path, folders)?.without_externs();
    let program = program?;
    let subject = |&(rule, nth): &(&Rule, usize)| {
        let location = sources.location(rule.span);
        let passes = program.schema.passes.iter().zip(&program.outline.passes).enumerate();
        passes.filter(|(_, (def, _))| def.flag == rule.pass_flag()).find_map(|(pass, (_, outline))| {
            let mut namesakes: Vec<_> = outline.rules.iter().chain(&outline.open_rules).collect();
            namesakes.retain(|it| it.name == rule.name && own_sources.location(it.span) == location);
            namesakes.sort_by_key(|it| it.orders[0].function);
            let orders = &namesakes.get(nth)?.orders;
            let among_namesakes = (namesakes.len() > 1).then(|| orders.iter().map(|order| order.function).collect());
            let tests = orders[0].tests.clone();
            Some(Subject { name: rule.name, location: location.clone(), pass: pass as u32, among_namesakes, tests })
        })
    };
    let subjects: Vec<Subject> = rules.iter().map(subject).collect::<Option<_>>()?;
    let beside = input::test_of(path).and_then(|test| compile(&test, folders)?.program);
    let examples = beside.as_ref().unwrap_or(&program).examples.iter();
    let examples = examples.filter(|example| !matches!(example.expectation, Expectation::Refused(_)));
    let examples: Vec<&str> = examples.map(|example| example.input.text).collect();
    let rulebook =
        Arc::new(Rulebook::new([library(patternc::Rules::builtin()).clone(), Library::loaded(program)]).ok()?);
    let (file, drivers) = (&path.display().to_string(), patternc_engine::DRIVERS);
    let verdicts = Trial { rulebook: &rulebook, drivers, file, subjects: &subjects, examples: &examples }.run();
    Some(verdicts.into_iter().map(worded).collect())
}

fn compile(path: &Path, folders: &[PathBuf]) -> Option<Compiled> {
    let resolver = patternc_baked::resolver(folders);
    Some(patternc_baked::interface().compile(vec![resolver.open(path).ok()?], resolver))
}

fn worded(verdict: patternc_trial::Verdict) -> Finding {
    match verdict {
        patternc_trial::Verdict::Tested { programs, others } => {
            let rest =
                if others == 0 { String::new() } else { format!("; {others} more went wrong through another rule") };
            (Verdict::Tested(format!("it fired on {}{rest}", counted(programs, "generated program"))), Vec::new())
        }
        patternc_trial::Verdict::Untested(why) => (Verdict::OutOfScope(why), Vec::new()),
        patternc_trial::Verdict::Unsound { fault, counterexample, others } => {
            (Verdict::Unsound { fault, counterexample }, others)
        }
    }
}
