//! The options that every canonicalization has. They steer the driver, and no rule reads them.

use patternc_schema::CandidateDef;
use patternc_schema::diagnostic::nearest;
use patternc_schema::packed::Table;

/// A canonicalization stops after this many sweeps, so that its time is linear. It is rare to need more than three.
const MAX_SWEEPS: usize = 32;

/// Each option's flag, default and summary.
pub const DRIVER_OPTIONS: [[&str; 3]; 7] = [
    ["max-iterations", "32", "The most sweeps over a function, or -1 for no limit"],
    ["max-num-rewrites", "-1", "The most rewrites in one sweep over a function, or -1 for no limit"],
    ["region-simplify", "normal", "`disabled` keeps the blocks and their arguments"],
    ["top-down", "true", "With `false`, the first sweep goes from the last op to the first"],
    ["test-convergence", "false", "Fail if the last sweep that is allowed still changes something"],
    ["disable-patterns", "", "Rules to leave out, with commas between them"],
    ["enable-patterns", "", "The only rules to use"],
];

#[derive(Clone, Debug)]
pub struct Tuning {
    pub max_sweeps: usize,
    pub max_rewrites: usize,
    pub simplifies_regions: bool,
    pub is_top_down: bool,
    pub must_converge: bool,
    disabled: Vec<String>,
    enabled: Vec<String>,
}

impl Tuning {
    pub const DEFAULT: Self = Self {
        max_sweeps: MAX_SWEEPS,
        max_rewrites: usize::MAX,
        simplifies_regions: true,
        is_top_down: true,
        must_converge: false,
        disabled: Vec::new(),
        enabled: Vec::new(),
    };

    /// Sets one of [`DRIVER_OPTIONS`], or says what its value should be. `rules` are those that can be named.
    pub fn set(&mut self, name: &str, value: &str, rules: Table<CandidateDef>) -> Result<(), String> {
        let limit = || match value {
            "-1" => Ok(usize::MAX),
            _ => value.parse().map_err(|_| format!("is a number from -1 up, not `{value}`")),
        };
        match name {
            "max-iterations" => self.max_sweeps = limit()?,
            "max-num-rewrites" => self.max_rewrites = limit()?,
            "top-down" => self.is_top_down = checked_truth(value)?,
            "test-convergence" => self.must_converge = checked_truth(value)?,
            "disable-patterns" => self.disabled = rule_names(value, rules)?,
            "enable-patterns" => self.enabled = rule_names(value, rules)?,
            _ => {
                self.simplifies_regions = match value {
                    "disabled" => false,
                    "normal" | "aggressive" => true,
                    _ => checked_truth(value)
                        .map_err(|_| format!("is `disabled`, `normal` or `aggressive`, not `{value}`"))?,
                }
            }
        }
        Ok(())
    }

    #[inline]
    pub fn filters_rules(&self) -> bool {
        !self.disabled.is_empty() || !self.enabled.is_empty()
    }

    pub fn allows(&self, rule: &str) -> bool {
        let lists = |names: &[String]| names.iter().any(|name| name == rule);
        !lists(&self.disabled) && (self.enabled.is_empty() || lists(&self.enabled))
    }
}

/// A truth value as LLVM's tools spell it. An option that is only named is true.
pub fn truth(text: &str) -> Option<bool> {
    match text {
        "" | "1" | "true" | "True" | "TRUE" => Some(true),
        "0" | "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}

pub(super) fn checked_truth(value: &str) -> Result<bool, String> {
    truth(value).ok_or_else(|| format!("is `true` or `false`, not `{value}`"))
}

pub(super) fn listed_names(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|name| !name.is_empty())
}

fn rule_names(list: &str, rules: Table<CandidateDef>) -> Result<Vec<String>, String> {
    let known = || rules.iter().map(|candidate| candidate.rule);
    let checked = |name: &str| match known().any(|rule| rule == name) {
        true => Ok(name.to_owned()),
        false => {
            let near = nearest(name, known()).map_or(String::new(), |near| format!("; did you mean `{near}`?"));
            Err(format!("names `{name}`, which is none of patternc's rules{near}"))
        }
    };
    listed_names(list).map(checked).collect()
}
