//! The options that MLIR's conversions have beside their own. They choose among a pipeline's passes, and no rule reads
//! them.

use patternc_schema::PassKind;

use super::pass::StagePass;
use super::tuning::{checked_truth, listed_names};

type SelectedPass = (StagePass, Option<&'static str>);

/// Acts on such an option, or says what is wrong with it. `None` if it is no such option.
pub(super) fn apply(name: &str, value: &str, members: &mut Vec<SelectedPass>) -> Option<Result<(), String>> {
    if !members.iter().any(|(pass, _)| pass.def.kind == PassKind::Conversion) {
        return None;
    }
    match name {
        "filter-dialects" => Some(keep_dialects(value, members)),
        // It asks MLIR not to record changes in order to undo them, which no conversion here does.
        "allow-pattern-rollback" => Some(checked_truth(value).map(drop)),
        _ => None,
    }
}

fn keep_dialects(list: &str, members: &mut Vec<SelectedPass>) -> Result<(), String> {
    let dialects: Vec<&str> = listed_names(list).collect();
    let lowers = |(pass, _): &SelectedPass, dialect: &str| pass.def.illegal.contains(&dialect);
    if let Some(other) = dialects.iter().find(|dialect| !members.iter().any(|member| lowers(member, dialect))) {
        return Err(format!("names `{other}`, which is no dialect that the pass lowers"));
    }
    members.retain(|member| dialects.is_empty() || dialects.iter().any(|dialect| lowers(member, dialect)));
    Ok(())
}
