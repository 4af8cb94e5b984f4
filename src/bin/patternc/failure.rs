//! The one place that turns a failure into a message and an exit status.

use std::error::Error as _;
use std::io::{self, Write};
use std::process::ExitCode;

use patternc::ErrorKind;
use patternc_dsl::Compiled;
use patternc_dsl::program::Program;
use patternc_dsl::report::Report;

pub enum Failure {
    Library(patternc::Error),
    /// What was being done, and what the system said.
    Io(String, io::Error),
    /// A fault in the input that is worded already.
    Message(String),
    Usage(String),
    /// Wrong usage, and what to do instead.
    Advised(String, String),
    /// Faults were found, and have been shown.
    Reported,
    /// The program that was run has called `exit`.
    Status(ExitCode),
}

impl From<patternc::Error> for Failure {
    fn from(error: patternc::Error) -> Self {
        Self::Library(error)
    }
}

impl Failure {
    pub fn output(error: io::Error) -> Self {
        Self::Io("cannot write the output".to_owned(), error)
    }

    /// For a report on faults, after which the exit status must be right even if nobody read it to its end.
    pub fn unless_unread(written: io::Result<()>) -> Result<(), Self> {
        written
            .or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(Self::output(error)) })
    }

    /// The program, or else its errors.
    pub fn unless_compiled(compiled: &Compiled) -> Result<&Program, Self> {
        compiled.program.as_ref().ok_or_else(|| {
            _ = writeln!(anstream::stderr(), "{}", compiled.render_errors(true));
            Self::Reported
        })
    }

    pub fn report(self) -> ExitCode {
        fn report(message: &str) -> Report<'_> {
            Report { is_warning: false, code: None, message, excerpts: Vec::new(), notes: &[], help: None }
        }
        let worded = |message: &str| report(message).render(true);
        let (message, status) = match &self {
            // The reader, such as `head`, has all that it wants.
            _ if self.io_kind() == Some(io::ErrorKind::BrokenPipe) => return ExitCode::SUCCESS,
            Self::Library(error) => (error.colored().to_owned(), if error.kind() == ErrorKind::Usage { 2 } else { 1 }),
            Self::Io(what, error) => (worded(&format!("{what}: {error}")), 1),
            Self::Message(message) => (worded(message), 1),
            Self::Reported => return ExitCode::FAILURE,
            Self::Status(status) => return *status,
            Self::Usage(message) => (worded(message), 2),
            Self::Advised(message, help) => (Report { help: Some(help), ..report(message) }.render(true), 2),
        };
        // The stream drops the colours unless a terminal wants them. If it is closed, there is nobody to tell.
        _ = writeln!(anstream::stderr(), "{message}");
        ExitCode::from(status)
    }

    fn io_kind(&self) -> Option<io::ErrorKind> {
        match self {
            Self::Library(error) => error.source()?.downcast_ref::<io::Error>().map(io::Error::kind),
            Self::Io(_, error) => Some(error.kind()),
            Self::Message(_) | Self::Usage(_) | Self::Advised(..) | Self::Reported | Self::Status(_) => None,
        }
    }
}
