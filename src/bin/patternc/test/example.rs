//! Runs one example, and judges what it gives.

use patternc::{Error, ErrorKind, Pipeline, Rules};
use patternc_dsl::example::{Example, ExampleText, Expectation};
use patternc_dsl::source::Sources;
use patternc_engine::driver::Observation;
use patternc_execute::Limits;

use super::compare;
use super::coverage::Coverage;
use crate::pass_flags;

/// Among an example's passes, this stands for all that `--rules` would run.
const OWN_RULES: &str = "rules";

/// For an example that runs. What it prints is kept in memory.
const LIMITS: Limits = Limits { steps: 100_000_000, ..Limits::DEFAULT };

pub struct Runner<'a> {
    pub rules: Rules,
    pub sources: &'a Sources,
}

pub struct Mismatch {
    pub report: String,
    /// What the example gave, if only its expected output is at fault.
    pub output: Option<String>,
}

impl Runner<'_> {
    pub fn run(&self, example: &Example, coverage: &mut Coverage) -> Result<(), Mismatch> {
        let failed = |report: String| Mismatch { report, output: None };
        let mut observation = Observation { watches: true, ..Observation::default() };
        let pipeline = self.pipeline(example).map_err(failed)?;
        let result = match example.expectation {
            Expectation::Prints(_) => self.printed(&pipeline, example.input, &mut observation),
            _ => self.rewrite(&pipeline, example.input, &mut observation),
        };
        let fired = observation.record.counts;
        fired.keys().for_each(|(name, location)| coverage.fire(name, location, self.sources));
        match (&example.expectation, result) {
            (Expectation::Refused(part), Err(error)) if error.kind() == ErrorKind::Input => {
                if compare::says(&error.to_string(), part.text) {
                    return Ok(());
                }
                Err(failed(format!("it is refused, but without the words \"{}\":\n{}", part.text, error.colored())))
            }
            (_, Err(error)) => Err(failed(error.colored().to_owned())),
            (Expectation::Refused(_), Ok(output)) => {
                Err(failed(format!("it should be refused, but gives:\n{}", output.trim_end())))
            }
            (Expectation::Prints(expected), Ok(output)) => {
                let (expected, found) = (unindented(expected.text), unindented(&output));
                if expected == found {
                    Ok(())
                } else {
                    Err(Mismatch { report: compare::diff(&expected, &found), output: Some(output) })
                }
            }
            (Expectation::Unchanged, Ok(output)) => {
                let input = self.reprinted(example.input).map_err(|error| failed(error.colored().to_owned()))?;
                if fired.is_empty() && compare::is_same(&input, &output) {
                    return Ok(());
                }
                let names: Vec<String> = fired.keys().map(|rule| format!("`{}`", rule.0)).collect();
                let diff = compare::diff(&input, &output);
                Err(failed(format!("no rule should apply, but these do: {}\n{diff}", names.join(", "))))
            }
            (Expectation::Output(expected), Ok(output)) => {
                let report = match self.reprinted(*expected) {
                    Ok(expected) if compare::is_same(&expected, &output) => return Ok(()),
                    Ok(expected) => compare::diff(&expected, &output),
                    Err(error) => format!("the expected output is not valid:\n{}", error.colored()),
                };
                Err(Mismatch { report, output: Some(output) })
            }
        }
    }

    /// Reading and printing gives values and blocks their standard names.
    pub fn reprinted(&self, text: ExampleText) -> Result<String, Error> {
        self.rewrite(Pipeline::new().declare(&self.rules), text, &mut Observation::default())
    }

    fn pipeline(&self, example: &Example) -> Result<Pipeline, String> {
        let (mut pipeline, default) = (Pipeline::new(), [OWN_RULES.to_owned()]);
        pipeline.declare(&self.rules);
        for text in example.passes.as_deref().unwrap_or(&default) {
            for step in pass_flags::pipeline(text.trim_start_matches('-'))? {
                match step.flag() {
                    Some(OWN_RULES) => _ = pipeline.run_rules(&self.rules),
                    _ => step.add_pass_to(&mut pipeline),
                }
            }
        }
        Ok(pipeline)
    }

    /// With blanks for what comes before it, a fault in the text is shown at its place in the rule file.
    fn in_place(&self, text: ExampleText) -> (&str, String) {
        let (line, column) = self.sources.line_and_column(text.span);
        let opening = if self.sources.text(text.span).starts_with("[{") { 2 } else { 1 };
        (&self.sources.file(text.span).name, "\n".repeat(line - 1) + &" ".repeat(column - 1 + opening) + text.text)
    }

    fn rewrite(&self, pipeline: &Pipeline, text: ExampleText, observation: &mut Observation) -> Result<String, Error> {
        let ((name, input), mut output) = (self.in_place(text), Vec::new());
        pipeline.rewrite_observed(name, input.as_bytes(), &mut output, Some(observation))?;
        Ok(compare::without_unused_aliases(&compare::unwrapped(&String::from_utf8_lossy(&output))))
    }

    /// What `patternc run` would print.
    fn printed(&self, pipeline: &Pipeline, text: ExampleText, observation: &mut Observation) -> Result<String, Error> {
        let ((name, input), mut output) = (self.in_place(text), Vec::new());
        let (status, _) =
            pipeline.execute(name, input.as_bytes(), ("main", 64, LIMITS), &mut output, Some(observation))?;
        let exit = if status == 0 { String::new() } else { format!("exit status {status}\n") };
        Ok(String::from_utf8_lossy(&output).into_owned() + &exit)
    }
}

/// Without the blanks around each line, and around the whole.
fn unindented(text: &str) -> String {
    text.trim().lines().flat_map(|line| [line.trim(), "\n"]).collect()
}
