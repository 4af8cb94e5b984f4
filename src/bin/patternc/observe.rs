//! `opt`'s flags for watching the rules. All but `--dump-egraph` write to standard error.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use patternc::__private::schema;
use patternc::Rules;
use patternc_dsl::diagnostic::nearest;
use patternc_dsl::source::line_starts;
use patternc_engine::driver::{Observation, Record};
use patternc_engine::graphviz::quoted;
use patternc_engine::ir::Loc;

use crate::failure::Failure;

#[derive(clap::Args)]
#[command(next_help_heading = "Watching the rules (on standard error)")]
pub struct Flags {
    /// Show each rewrite: its rule, and the ops before and after
    #[arg(long)]
    trace: bool,

    /// Show the test at which this rule failed, on each op that it could start from. May be repeated
    #[arg(long, value_name = "RULE")]
    why_not: Vec<String>,

    /// Show the chain of rules from each value's old form to its new one. For greedy passes, that is --trace
    #[arg(long)]
    explain: bool,

    /// Write the e-graphs of --saturate to this file, for Graphviz
    #[arg(long, value_name = "FILE")]
    dump_egraph: Option<PathBuf>,

    /// Count the rewrites by rule, and say why the e-graphs stopped growing
    #[arg(long)]
    stats: bool,

    /// Time the stages
    #[arg(long)]
    timing: bool,

    /// The same, laid out as mlir-opt does
    #[arg(long)]
    mlir_timing: bool,
}

impl Flags {
    /// `None` if nothing is asked for. `loaded` are the rule files.
    pub fn observation(&self, loaded: &[Rules]) -> Result<Option<Observation>, Failure> {
        let (traces, explains, draws) = (self.trace || self.explain, self.explain, self.dump_egraph.is_some());
        let watches = traces || draws || self.stats || !self.why_not.is_empty();
        let observation =
            Observation { watches, traces, explains, draws, why_not: self.why_not.clone(), ..Observation::default() };
        for name in &self.why_not {
            let names = |rules| schema(rules).candidates.iter().map(|candidate| candidate.rule);
            let all = || loaded.iter().chain([Rules::builtin()]).flat_map(names);
            if !all().any(|known| known == name) {
                let near = nearest(name, all()).map_or(String::new(), |near| format!("; did you mean `{near}`?"));
                return Err(Failure::Usage(format!("there is no rule `{name}`{near}")));
            }
        }
        Ok((watches || self.timing || self.mlir_timing).then_some(observation))
    }

    /// `before` times what was done before the input was in memory.
    pub fn report(&self, observation: &Observation, before: &[(&str, Duration)], name: &str, input: &[u8]) {
        let (out, places) = (&mut io::BufWriter::new(io::stderr().lock()), Places::new(name, input));
        let mut write = || {
            trace(out, &observation.record, &places)?;
            explain(out, &observation.record, &places)?;
            self.why_not.iter().try_for_each(|rule| why_not(out, rule, observation, &places))?;
            if self.stats {
                stats(out, &observation.record)?;
            }
            let stages =
                added_up(before.iter().copied().chain(observation.times.iter().map(|time| (&*time.0, time.1))));
            if self.timing {
                timing(out, &stages)?;
            }
            if self.mlir_timing {
                mlir_timing(out, &stages)?;
            }
            out.flush()
        };
        // If standard error is closed, there is nobody to tell.
        _ = write();
    }

    /// One `digraph` for each e-graph, named by its place in the input.
    pub fn dump(&self, observation: &Observation, name: &str, input: &[u8]) -> Result<(), Failure> {
        let Some(path) = &self.dump_egraph else { return Ok(()) };
        let (places, drawings) = (Places::new(name, input), &observation.record.drawings);
        let graphs =
            drawings.iter().map(|(at, graph)| format!("digraph {} {{\n{graph}\n}}\n", quoted(&places.of(*at))));
        let text: String = if drawings.is_empty() { "digraph {\n}\n".to_owned() } else { graphs.collect() };
        crate::output::write_text(Some(path), text.as_bytes())
    }
}

fn trace(out: &mut impl Write, record: &Record, places: &Places) -> io::Result<()> {
    for rewrite in &record.rewrites {
        writeln!(out, "{}: {} ({})", places.of(rewrite.at), rewrite.rule.rule, rewrite.rule.location)?;
        rewrite.removed.iter().try_for_each(|op| writeln!(out, "  - {op}"))?;
        rewrite.built.iter().try_for_each(|op| writeln!(out, "  + {op}"))?;
        rewrite.replaced.iter().try_for_each(|(old, new)| writeln!(out, "  {old} is now {new}"))?;
    }
    Ok(())
}

fn explain(out: &mut impl Write, record: &Record, places: &Places) -> io::Result<()> {
    for explanation in &record.explanations {
        writeln!(out, "{}: {} was {}", places.of(explanation.at), explanation.value, explanation.old)?;
        for [rule, before, after] in &explanation.steps {
            writeln!(out, "  {rule}: {before} => {after}")?;
        }
        writeln!(out, "  and is now {}", explanation.new)?;
    }
    Ok(())
}

fn why_not(out: &mut impl Write, rule: &str, observation: &Observation, places: &Places) -> io::Result<()> {
    let verdicts: Vec<_> = observation.record.verdicts.iter().filter(|verdict| verdict.rule.rule == rule).collect();
    for verdict in &verdicts {
        let outcome = if verdict.has_applied { "applied to" } else { "did not apply to" };
        writeln!(out, "{}: {rule} ({}) {outcome}\n  {}", places.of(verdict.at), verdict.rule.location, verdict.op)?;
        verdict.reasons.iter().try_for_each(|reason| writeln!(out, "  because {reason}"))?;
    }
    let mut sought: Vec<_> = observation.sought.iter().filter(|entry| entry.0 == rule).map(|entry| entry.1).collect();
    sought.sort_unstable();
    sought.dedup();
    match (verdicts.is_empty(), sought.is_empty()) {
        (false, _) => Ok(()),
        (_, true) => writeln!(out, "{rule} was never tried: it is in none of the passes that ran"),
        _ => writeln!(out, "{rule} was never tried: its pass met no `{}`", sought.join("` or `")),
    }
}

fn stats(out: &mut impl Write, record: &Record) -> io::Result<()> {
    let mut counts: Vec<_> = record.counts.iter().collect();
    counts.sort_by_key(|entry| Reverse(entry.1));
    for ((rule, location), count) in counts {
        writeln!(out, "{count:>9}  {rule} ({location})")?;
    }
    writeln!(out, "{:>9}  in all", record.counts.values().sum::<u64>())?;
    for (reason, count) in &record.stops {
        writeln!(out, "{count:>9}  e-graphs {reason}")?;
    }
    if !record.stops.is_empty() {
        writeln!(out, "{:>9}  e-graphs gave a cheaper form", record.improved_pieces)?;
    }
    Ok(())
}

/// The parts of a split input go through the same stages, and are added up.
fn added_up<'a>(times: impl Iterator<Item = (&'a str, Duration)>) -> Vec<(&'a str, Duration)> {
    let mut stages: Vec<(&str, Duration)> = Vec::new();
    for (name, time) in times {
        match stages.iter_mut().find(|stage| stage.0 == name) {
            Some(stage) => stage.1 += time,
            None => stages.push((name, time)),
        }
    }
    stages
}

fn timing(out: &mut impl Write, stages: &[(&str, Duration)]) -> io::Result<()> {
    let total = ("in all", stages.iter().map(|stage| stage.1).sum());
    let mut rows = stages.iter().chain([&total]);
    rows.try_for_each(|(name, time)| writeln!(out, "{:>9.2} ms  {name}", time.as_secs_f64() * 1e3))
}

fn mlir_timing(out: &mut impl Write, stages: &[(&str, Duration)]) -> io::Result<()> {
    let (total, rule) = (stages.iter().map(|stage| stage.1).sum::<Duration>(), format!("==={}===", "-".repeat(73)));
    writeln!(out, "{rule}\n{:25}... Execution time report ...\n{rule}", "")?;
    writeln!(out, "  Total Execution Time: {:.4} seconds\n\n  ----Wall Time----  ----Name----", total.as_secs_f64())?;
    stages.iter().chain([&("Total", total)]).try_for_each(|(name, time)| {
        writeln!(out, "{:>10.4} ({:>5.1}%)  {name}", time.as_secs_f64(), 100.0 * time.div_duration_f64(total))
    })
}

/// A trace names many places, so the lines are found once.
struct Places<'a> {
    name: &'a str,
    text: &'a [u8],
    line_starts: Vec<usize>,
}

impl<'a> Places<'a> {
    fn new(name: &'a str, text: &'a [u8]) -> Self {
        Self { name, text, line_starts: line_starts(text) }
    }

    fn of(&self, at: Loc) -> String {
        let offset = (at.0 as usize).min(self.text.len());
        let line = self.line_starts.partition_point(|&start| start <= offset);
        let column = String::from_utf8_lossy(&self.text[self.line_starts[line - 1]..offset]).chars().count() + 1;
        format!("{}:{line}:{column}", self.name)
    }
}
