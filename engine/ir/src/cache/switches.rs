//! Every cache of the engine, and the switches that tests and measurements set.
//!
//! No cache may show in the output. Several only begin in input that is far larger than a test's, so the tests run with
//! all of them off, as usual, and *eager*: beginning at once, in tables that are soon full.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

macro_rules! switches {
    ($($(#[$doc:meta])* $variant:ident $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Switch {
            $($(#[$doc])* $variant),*
        }

        const NAMES: &[&str] = &[$($name),*];
    };
}

switches! {
    /// The reader copies an op whose line it has seen before.
    ReadLines "read-lines",
    /// The reader knows a type by its text.
    ReadTypes "read-types",
    /// What the formulas of a format gave.
    Formulas "formulas",
    /// The printer fills in the text of an earlier op.
    PrintShapes "print-shapes",
    /// The shapes that have passed the verifier.
    VerifyShapes "verify-shapes",
    /// The shape of the op that a rule built from some arguments.
    Builds "builds",
    /// What a pure function gave.
    Calls "calls",
    /// What a function without arguments gave.
    Constants "constants",
    /// What the type rules gave.
    Conversions "conversions",
    /// What a conversion made of an op, and what a rule of the e-graph made of a match.
    Recipes "recipes",
    /// How an op implements an interface.
    Methods "methods",
    /// A unit goes through all stages at once, on a guess of what the symbols will be.
    Stream "stream",
    /// The interner finds a term without a lock.
    RecentTerms "recent-terms",
    /// What `migrate` made of a line.
    MigrateLines "migrate-lines",
    /// What `migrate` made of an op's name.
    MigrateNames "migrate-names",
    /// What `migrate` made of the text of types and attributes.
    MigrateTexts "migrate-texts",
    /// Whether an op of the e-graph can give poison.
    Behaviours "behaviours",
}

/// A bit for each cache that is off, and [`EAGER`].
static STATE: AtomicU32 = AtomicU32::new(0);
const EAGER: u32 = 1 << 31;

impl Switch {
    #[inline(always)]
    pub fn is_on(self) -> bool {
        STATE.load(Relaxed) >> self as u32 & 1 == 0
    }
}

/// Sets the switches of the whole process, before any work begins. The setting is `on`, `off`, `eager`, or the caches to
/// turn off, as in `no-calls,no-read-types`.
pub fn set_switches(setting: &str) -> Result<(), String> {
    let bit = |word: &str| {
        let position = NAMES.iter().position(|name| word.strip_prefix("no-") == Some(name));
        let unknown = || format!("`{word}` is not `on`, `off`, `eager` or one of no-{}", NAMES.join(", no-"));
        position.map(|position| 1 << position).ok_or_else(unknown)
    };
    let state = match setting {
        "" | "on" => 0,
        "off" => !EAGER,
        "eager" => EAGER,
        _ => setting.split(',').try_fold(0, |state, word| bit(word).map(|bit| state | bit))?,
    };
    STATE.store(state, Relaxed);
    Ok(())
}

/// How much there must be before a cache begins, or before work is cut into pieces.
#[inline(always)]
pub fn threshold<T: From<u8>>(usual: T) -> T {
    if is_eager() { T::from(1) } else { usual }
}

#[inline(always)]
pub fn is_eager() -> bool {
    STATE.load(Relaxed) & EAGER != 0
}
