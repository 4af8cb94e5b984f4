//! Picks the passes out of the arguments of `opt` and `run`, as `mlir-opt` spells them.
//!
//! A rule file can define any flag and their order matters, so clap cannot parse them. It gets the rest.

use std::ffi::OsString;
use std::path::PathBuf;

use patternc_engine::driver::truth;

use crate::failure::Failure;

/// Bounds the recursion over a pipeline's text.
const MAX_GROUPS: usize = 1000;

/// One thing to run, in the order given.
pub enum Step {
    /// `--flag`, or `--flag="name=value name=value"`. `anchors` are the ops that a pipeline nests it in.
    Pass {
        flag: String,
        options: String,
        anchors: Vec<String>,
    },
    Rules(PathBuf),
}

impl Step {
    pub fn flag(&self) -> Option<&str> {
        if let Self::Pass { flag, .. } = self { Some(flag) } else { None }
    }

    /// Adds a pass to a pipeline. A rule file must be loaded first, so it is left to the caller.
    pub fn add_pass_to(&self, pipeline: &mut patternc::Pipeline) {
        if let Self::Pass { flag, options: text, anchors } = self {
            pipeline.pass_in(&Vec::from_iter(anchors.iter().map(String::as_str)), flag, &options(text));
        }
    }
}

/// Returns the arguments for clap, with `-long-option` given its second dash, and the steps.
pub fn separate(command: &clap::Command, arguments: Vec<OsString>) -> Result<(Vec<OsString>, Vec<Step>), Failure> {
    let name = arguments.get(1).filter(|&word| word == "opt" || word == "run");
    let Some(opt) = name.and_then(|name| command.find_subcommand(name)) else {
        return Ok((arguments, Vec::new()));
    };
    let (mut rest, mut steps, mut arguments) = (Vec::<OsString>::new(), Vec::new(), arguments.into_iter());
    while let Some(argument) = arguments.next() {
        let text = argument.to_string_lossy().into_owned();
        let Some(word) = text.strip_prefix("--").or(text.strip_prefix('-')).filter(|_| text != "-") else {
            rest.push(argument);
            continue;
        };
        let (name, value) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
        let long = opt.get_arguments().find(|known| known.get_long() == Some(name));
        let short = opt.get_arguments().find(|known| {
            known.get_short().is_some_and(|short| match text.starts_with("--") {
                true => name.chars().eq([short]),
                false => is_short(short, word),
            })
        });
        match (name, long.or(short)) {
            ("", _) => rest.extend(std::iter::once(argument).chain(arguments.by_ref())),
            ("rules" | "pass-pipeline" | "p", _) => match value.map(OsString::from).or_else(|| arguments.next()) {
                Some(path) if name == "rules" => steps.push(Step::Rules(path.into())),
                Some(text) => steps.extend(pipeline(&text.to_string_lossy()).map_err(Failure::Usage)?),
                None => rest.push(if name == "rules" { "--rules" } else { "--pass-pipeline" }.into()),
            },
            ("h", _) => rest.push("-h".into()),
            ("help" | "version", _) => rest.push(format!("--{name}").into()),
            (_, Some(known)) if long.is_some() && !known.get_action().takes_values() => {
                let (flag, value) = (OsString::from(format!("--{name}")), value.unwrap_or_default());
                let not_truth = || Failure::Usage(format!("`--{name}` is `true` or `false`, not `{value}`"));
                rest.retain(|earlier| *earlier != flag);
                rest.extend(truth(value).ok_or_else(not_truth)?.then_some(flag));
            }
            (_, Some(known)) => {
                rest.push(match (long.is_some(), text.starts_with("--")) {
                    (true, false) => format!("-{text}").into(),
                    (false, true) => text[1..].into(),
                    _ => argument,
                });
                let has_value = value.is_some() || (long.is_none() && word.len() > 1) || known.is_require_equals_set();
                rest.extend((known.get_action().takes_values() && !has_value).then(|| arguments.next()).flatten());
            }
            (flag, None) => {
                let (flag, options) = (flag.to_owned(), value.unwrap_or_default().to_owned());
                steps.push(Step::Pass { flag, options, anchors: Vec::new() });
            }
        }
    }
    Ok((rest, with_dashed_options(steps)))
}

/// `--pass-option=1` beside `--pass` is the old way to write `--pass="option=1"`.
fn with_dashed_options(mut steps: Vec<Step>) -> Vec<Step> {
    for position in (0..steps.len()).rev() {
        let Step::Pass { flag: long, options: value, .. } = &steps[position] else { continue };
        if value.parse::<i64>().is_err() && value.parse::<bool>().is_err() {
            continue;
        }
        let (long, value) = (long.clone(), value.clone());
        let owner = steps.iter_mut().find_map(|step| match step {
            Step::Pass { flag, options, .. } => Some((long.strip_prefix(flag.as_str())?.strip_prefix('-')?, options)),
            _ => None,
        });
        if let Some((name, options)) = owner {
            *options += &format!(" {name}={value}");
            steps.remove(position);
        }
    }
    steps
}

/// `-j`, `-j4` and `-Ifolder` are short options, but `-one-shot-bufferize` is no output file.
fn is_short(short: char, word: &str) -> bool {
    let is_value = |rest: &str| {
        short.is_uppercase()
            || !rest.starts_with(|c: char| c.is_alphabetic())
            || rest.contains(['.', '/']) && !rest.contains('=')
    };
    word.strip_prefix(short).is_some_and(is_value)
}

/// Splits `name=value flag` at the blanks that are outside quotes and braces. Either may be put around a value.
fn options(text: &str) -> Vec<(&str, &str)> {
    fn bare(text: &str) -> &str {
        let inside = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
        inside.map_or(text, str::trim).trim_matches(['"', '\''])
    }
    let options = split_outside_brackets(text, char::is_whitespace).into_iter();
    options.map(|option| option.split_once('=').map_or((option, ""), |(name, value)| (name, bare(value)))).collect()
}

/// The passes of `builtin.module(a, func.func(b{options}))`. The outermost anchor stands for the module itself, and may
/// be left out, as it was until MLIR 15.
pub fn pipeline(text: &str) -> Result<Vec<Step>, String> {
    if text.matches('(').count() > MAX_GROUPS {
        return Err(format!("`--pass-pipeline` has more than {MAX_GROUPS} groups in brackets"));
    }
    let mut steps = Vec::new();
    add_passes(text, None, &mut steps).map(|()| steps)
}

/// `anchors` is `None` outside all brackets.
fn add_passes(text: &str, anchors: Option<&[String]>, steps: &mut Vec<Step>) -> Result<(), String> {
    for part in split_outside_brackets(text, |c| c == ',') {
        let (name, rest) = part.split_at(part.find(['(', '{', ')', '}']).unwrap_or(part.len()));
        let inside = |open, close| rest.strip_prefix(open)?.strip_suffix(close);
        let outer = anchors.unwrap_or_default();
        match (name.trim(), inside('(', ')'), inside('{', '}')) {
            ("builtin.module" | "any", Some(nested), _) if anchors.is_none() => add_passes(nested, Some(&[]), steps)?,
            (anchor, Some(nested), _) if anchor == "any" || anchor.contains('.') => {
                add_passes(nested, Some(&[outer, &[anchor.to_owned()]].concat()), steps)?
            }
            (anchor, Some(_), _) => {
                return Err(format!("`{anchor}` in `--pass-pipeline` is not an op's name, such as `func.func`"));
            }
            (name, _, options) if options.is_some() || rest.is_empty() => {
                let (flag, options) = (name.to_owned(), options.unwrap_or_default().trim().to_owned());
                steps.push(Step::Pass { flag, options, anchors: outer.to_vec() });
            }
            _ => return Err(format!("the brackets of `{part}` in `--pass-pipeline` do not match")),
        }
    }
    Ok(())
}

fn split_outside_brackets(text: &str, separates: fn(char) -> bool) -> Vec<&str> {
    let (mut depth, mut is_quoted) = (0, false);
    let parts = text.split(|c: char| {
        is_quoted ^= c == '"' || c == '\'';
        depth += i32::from(!is_quoted && "({".contains(c)) - i32::from(!is_quoted && ")}".contains(c));
        separates(c) && depth == 0 && !is_quoted
    });
    parts.map(str::trim).filter(|part| !part.is_empty()).collect()
}
