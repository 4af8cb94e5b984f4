//! The programs that are compared: how to find each one, start it, and measure a run.

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

use crate::Result;

/// A command that takes `INPUT -o OUTPUT` after its arguments.
#[derive(Clone)]
pub struct Tool {
    program: OsString,
    arguments: Vec<String>,
    /// How many run side by side.
    copies: usize,
}

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub peak_bytes: f64,
}

impl Tool {
    pub fn patternc() -> Self {
        Self::new(env!("CARGO_BIN_EXE_patternc").into())
    }

    /// Another build of patternc to compare with.
    pub fn earlier() -> Option<Self> {
        env::var_os("PATTERNC_EARLIER").map(Self::new)
    }

    fn new(program: OsString) -> Self {
        Self { program, arguments: Vec::new(), copies: 1 }
    }

    pub fn this_program() -> Result<Self> {
        Ok(Self::new(env::current_exe()?.into()))
    }

    /// Finds a peer, and returns it with its version. One that its variable names and that does not run is an error.
    pub fn peer(name: &str) -> Result<Option<(Self, String)>> {
        let found = |program: OsString| {
            let version = version(&program)?;
            // The peer skips what checks it can, so that no ratio is owed to them.
            Some((Self::new(program).with(&["--verify-each=false", "--mlir-print-assume-verified"]), version))
        };
        let variable = name.to_uppercase().replace('-', "_");
        if let Some(program) = env::var_os(&variable) {
            return Ok(Some(found(program).ok_or(format!("${variable} does not name a working {name}"))?));
        }
        let peer = [format!("{name}-22"), name.to_owned()].into_iter().find_map(|name| found(name.into()));
        if peer.is_none() {
            eprintln!("No {name} was found, so patternc is timed alone. Set {variable} to compare them.");
        }
        Ok(peer)
    }

    pub fn with(&self, arguments: &[&str]) -> Self {
        let all = self.arguments.iter().cloned().chain(arguments.iter().map(|&argument| argument.to_owned()));
        Self { arguments: all.collect(), ..self.clone() }
    }

    pub fn side_by_side(self, copies: usize) -> Self {
        Self { copies, ..self }
    }

    pub fn succeeds(&self) -> Result<bool> {
        Ok(Command::new(&self.program).args(&self.arguments).status()?.success())
    }

    /// Leaves the output beside the input, with the extension `out`. The time is until the last copy has ended.
    pub fn run(&self, input: &Path) -> Result<Cost> {
        let extension = |copy: usize| if copy == 0 { "out".to_owned() } else { format!("out{copy}") };
        let outputs: Vec<_> = (0..self.copies).map(|copy| input.with_extension(extension(copy))).collect();
        // No run has the cost of replacing a large file.
        outputs.iter().for_each(|output| _ = std::fs::remove_file(output));
        let (start, mut children, mut peak_bytes) = (Instant::now(), Vec::new(), 0.0);
        for output in &outputs {
            let mut command = Command::new(&self.program);
            command.args(&self.arguments).arg(input).arg("-o").arg(output).stdin(Stdio::null());
            children.push((command.spawn()?, command, output));
        }
        for (mut child, command, output) in children {
            let usage = child.wait4()?;
            if !usage.status.success() || !output.exists() {
                return Err(format!("{command:?} failed ({}), or left no output", usage.status).into());
            }
            peak_bytes = usage.rusage.maxrss as f64;
        }
        Ok(Cost { seconds: start.elapsed().as_secs_f64(), peak_bytes })
    }
}

/// The median cost of each tool on its input. Every round runs them all, so a busy spell hits them alike.
/// With an odd number of rounds, the median is a run that happened.
pub fn measure(runs: &[(Tool, &Path)], rounds: usize) -> Result<Vec<Cost>> {
    let mut samples = vec![Vec::new(); runs.len()];
    for round in 0..rounds {
        // A run finds the machine as the one before left it, so they take turns at following the last.
        let mut order: Vec<usize> = (0..runs.len()).collect();
        order[..runs.len() - 1].rotate_left(round % (runs.len() - 1).max(1));
        for index in order {
            samples[index].push(runs[index].0.run(runs[index].1)?);
        }
    }
    let median = |samples: &[Cost], figure: fn(&Cost) -> f64| {
        let mut figures: Vec<_> = samples.iter().map(figure).collect();
        figures.sort_by(f64::total_cmp);
        figures[figures.len() / 2]
    };
    let cost = |samples: &Vec<Cost>| Cost {
        seconds: median(samples, |cost| cost.seconds),
        peak_bytes: median(samples, |cost| cost.peak_bytes),
    };
    Ok(samples.iter().map(cost).collect())
}

pub fn time(seconds: f64) -> String {
    format!("{:.*} ms", usize::from(seconds < 0.02), seconds * 1e3)
}

pub fn bytes(count: f64) -> String {
    if count < 1e6 {
        format!("{:.0} kB", count / 1e3)
    } else {
        format!("{:.*} MB", usize::from(count < 2e7), count / 1e6)
    }
}

fn version(program: &OsString) -> Option<String> {
    let output = Command::new(program).arg("--version").output().ok().filter(|output| output.status.success())?;
    let text = String::from_utf8_lossy(&output.stdout);
    let number = text.split_whitespace().skip_while(|word| *word != "version").nth(1);
    Some(number.unwrap_or("of an unknown version").into())
}
