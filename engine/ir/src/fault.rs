//! What is wrong with the input, and where.

use crate::Loc;

/// A fault in MLIR text. It holds byte offsets, so it is shown together with the text that it came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub at: Loc,
    pub phase: Phase,
    pub message: String,
    /// Other places that explain it, such as an earlier definition.
    pub related: Vec<(Loc, String)>,
    pub notes: Vec<String>,
    /// What to do next.
    pub help: Option<String>,
}

/// What was being done when a fault was found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    #[default]
    Reading,
    VerifyingInput,
    Rewriting,
    VerifyingOutput,
}

impl Fault {
    /// For whoever runs the phases in turn.
    pub fn during(self, phase: Phase) -> Self {
        Self { phase, ..self }
    }

    /// Boxed, because faults travel in the `Result`s of hot paths.
    #[cold]
    pub fn new(at: Loc, message: impl Into<String>) -> Box<Self> {
        let (phase, message) = (Phase::default(), message.into());
        Box::new(Self { at, phase, message, related: Vec::new(), notes: Vec::new(), help: None })
    }

    pub fn related(mut self: Box<Self>, at: Loc, label: impl Into<String>) -> Box<Self> {
        self.related.push((at, label.into()));
        self
    }

    pub fn note(mut self: Box<Self>, note: impl Into<String>) -> Box<Self> {
        self.notes.push(note.into());
        self
    }

    pub fn help(mut self: Box<Self>, help: impl Into<String>) -> Box<Self> {
        self.help = Some(help.into());
        self
    }
}
