//! The programs that are compared: how to find each one, start it, and measure a run.

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

use crate::Result;

pub struct Tool {
    program: OsString,
    arguments: &'static [&'static str],
    one_thread: &'static str,
    loads_rules: bool,
}

#[derive(Clone, Copy)]
pub enum Threads {
    One,
    All,
}

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub peak_bytes: f64,
}

impl Tool {
    pub fn patternc(arguments: &'static [&'static str]) -> Self {
        Self { program: env!("CARGO_BIN_EXE_patternc").into(), arguments, one_thread: "-j1", loads_rules: true }
    }

    /// Finds a peer, and returns it with its version. One that its variable names and that does not run is an error.
    pub fn peer(name: &str) -> Result<Option<(Self, String)>> {
        // The peer skips what checks it can, so that no ratio is owed to them.
        let arguments = &["--verify-each=false", "--mlir-print-assume-verified"];
        let found = |program: OsString| {
            let version = version(&program)?;
            Some((Self { program, arguments, one_thread: "--mlir-disable-threading", loads_rules: false }, version))
        };
        match env::var_os(variable(name)) {
            Some(program) => {
                Ok(Some(found(program).ok_or(format!("${} does not name a working {name}", variable(name)))?))
            }
            None => Ok([format!("{name}-22"), name.to_owned()].into_iter().find_map(|name| found(name.into()))),
        }
    }

    pub fn measure(&self, threads: Threads, passes: &[&str], input: &Path, output: &Path) -> Result<Cost> {
        let mut command = Command::new(&self.program);
        // A peer has the same passes built in.
        let passes = passes.iter().filter(|pass| self.loads_rules || !pass.starts_with("--rules"));
        command.args(self.arguments).args(passes).arg(input).arg("-o").arg(output).stdin(Stdio::null());
        if let Threads::One = threads {
            command.arg(self.one_thread);
        }
        let start = Instant::now();
        let usage = command.spawn()?.wait4()?;
        let seconds = start.elapsed().as_secs_f64();
        if !usage.status.success() {
            return Err(format!("{command:?} failed ({})", usage.status).into());
        }
        // This fails if nothing was written, and spares the next run the cost of replacing a large file.
        std::fs::remove_file(output).map_err(|error| format!("{command:?} left no output: {error}"))?;
        Ok(Cost { seconds, peak_bytes: usage.rusage.maxrss as f64 })
    }
}

impl Cost {
    /// Time and memory each have their own median. There must be at least one sample.
    pub fn median(samples: &[Self]) -> Self {
        let median = |figure: fn(&Self) -> f64| {
            let mut figures: Vec<_> = samples.iter().map(figure).collect();
            figures.sort_by(f64::total_cmp);
            figures[figures.len() / 2]
        };
        Self { seconds: median(|cost| cost.seconds), peak_bytes: median(|cost| cost.peak_bytes) }
    }
}

/// `MLIR_OPT` for `mlir-opt`.
pub fn variable(peer: &str) -> String {
    peer.to_uppercase().replace('-', "_")
}

fn version(program: &OsString) -> Option<String> {
    let output = Command::new(program).arg("--version").output().ok().filter(|output| output.status.success())?;
    let text = String::from_utf8_lossy(&output.stdout);
    let number = text.split_whitespace().skip_while(|word| *word != "version").nth(1);
    Some(number.unwrap_or("of an unknown version").into())
}
