//! The examples that `patternc test` runs. Neither back end looks at them.

use crate::source::Span;

#[derive(Clone, Debug)]
pub struct Example {
    pub name: String,
    pub span: Span,
    pub input: ExampleText,
    pub expectation: Expectation,
    /// Each in the notation of `--pass-pipeline`. `None` runs what `--rules` would.
    pub passes: Option<Vec<String>>,
}

#[derive(Clone, Debug)]
pub enum Expectation {
    Output(ExampleText),
    Unchanged,
    /// A part of the message.
    Refused(ExampleText),
    /// What the result prints when it is run.
    Prints(ExampleText),
}

/// A string, and the expression that gave it.
#[derive(Clone, Copy, Debug)]
pub struct ExampleText {
    pub text: &'static str,
    pub span: Span,
}
