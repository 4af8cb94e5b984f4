//! Why something is not migrated, and what that means for its file.

use std::fmt;

use patternc_ir::Loc;
use patternc_ir::fault::Fault;
use patternc_rewrite::machine::Machine;
use patternc_text::lexer::lossy;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    /// The file fails.
    Refused,
    /// The op stays as it is, for a person to change.
    Left,
    /// What it means depends on its release, so the whole file stays as it is.
    NeedsRelease,
}

#[derive(Clone)]
pub struct Why {
    pub cause: Cause,
    pub message: String,
}

impl Why {
    /// Why the last rule failed. The codes are those that `migration.pdl` gives to `stop`.
    pub fn of(machine: &Machine) -> Self {
        let cause = match machine.stop_code() {
            b"left" => Cause::Left,
            b"needs-release" => Cause::NeedsRelease,
            _ => Cause::Refused,
        };
        Self { cause, message: machine.reason().to_owned() }
    }

    pub fn at(self, position: usize) -> (Cause, Fault) {
        (self.cause, *Fault::new(Loc(position as u32), self.message))
    }
}

impl<T: Into<String>> From<T> for Why {
    fn from(message: T) -> Self {
        Self { cause: Cause::Refused, message: message.into() }
    }
}

impl fmt::Display for Why {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

pub fn cannot_define(alias: &[u8]) -> Why {
    format!("cannot define `{}`, for it means something else", lossy(alias)).into()
}
