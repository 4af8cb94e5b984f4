//! Picks the passes out of `opt`'s arguments, as `mlir-opt` spells them.
//!
//! A rule file can define any flag and their order matters, so clap cannot parse them. It gets the rest.

use std::ffi::OsString;
use std::path::PathBuf;

/// Bounds the recursion over a pipeline's text.
const MAX_GROUPS: usize = 1000;

/// One thing to run, in the order given.
pub enum Step {
    /// `--flag`, or `--flag="name=value name=value"`.
    Pass {
        flag: String,
        options: String,
    },
    Rules(PathBuf),
    /// The text of `--pass-pipeline`.
    Pipeline(String),
}

/// Returns the arguments for clap, with `-long-option` given its second dash, and the steps.
pub fn separate(command: &clap::Command, arguments: Vec<OsString>) -> (Vec<OsString>, Vec<Step>) {
    let Some(opt) = command.find_subcommand("opt").filter(|_| arguments.get(1).is_some_and(|word| word == "opt"))
    else {
        return (arguments, Vec::new());
    };
    let (mut rest, mut steps, mut arguments) = (Vec::new(), Vec::new(), arguments.into_iter());
    while let Some(argument) = arguments.next() {
        let text = argument.to_string_lossy().into_owned();
        let Some(word) = text.strip_prefix("--").or(text.strip_prefix('-')).filter(|_| text != "-") else {
            rest.push(argument);
            continue;
        };
        let (name, value) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
        let long = opt.get_arguments().find(|known| known.get_long() == Some(name));
        let short = opt
            .get_arguments()
            .find(|known| !text.starts_with("--") && known.get_short().is_some_and(|short| is_short(short, word)));
        match (name, long.or(short)) {
            ("", _) => rest.extend(std::iter::once(argument).chain(arguments.by_ref())),
            ("rules" | "pass-pipeline", _) => match value.map(OsString::from).or_else(|| arguments.next()) {
                Some(path) if name == "rules" => steps.push(Step::Rules(path.into())),
                Some(pipeline) => steps.push(Step::Pipeline(pipeline.to_string_lossy().into_owned())),
                None => rest.push(format!("--{name}").into()),
            },
            ("h", _) => rest.push("-h".into()),
            ("help", _) => rest.push("--help".into()),
            (_, Some(known)) => {
                rest.push(if long.is_some() && !text.starts_with("--") { format!("-{text}").into() } else { argument });
                let has_value = value.is_some() || (long.is_none() && word.len() > 1);
                rest.extend((known.get_action().takes_values() && !has_value).then(|| arguments.next()).flatten());
            }
            (flag, None) => {
                steps.push(Step::Pass { flag: flag.to_owned(), options: value.unwrap_or_default().to_owned() })
            }
        }
    }
    (rest, with_dashed_options(steps))
}

/// `--pass-option=1` beside `--pass` is the old way to write `--pass="option=1"`.
fn with_dashed_options(mut steps: Vec<Step>) -> Vec<Step> {
    for position in (0..steps.len()).rev() {
        let Step::Pass { flag: long, options: value } = &steps[position] else { continue };
        if value.parse::<i64>().is_err() && value.parse::<bool>().is_err() {
            continue;
        }
        let (long, value) = (long.clone(), value.clone());
        let owner = steps.iter_mut().find_map(|step| match step {
            Step::Pass { flag, options } => Some((long.strip_prefix(flag.as_str())?.strip_prefix('-')?, options)),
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

/// Splits `name=value flag` at the spaces that are outside quotes and braces.
pub fn options(text: &str) -> Vec<(&str, &str)> {
    let options =
        split_outside_brackets(text, ' ').into_iter().map(|option| option.split_once('=').unwrap_or((option, "")));
    options.map(|(name, value)| (name, value.trim_matches(['"', '\'']))).collect()
}

/// The passes of `builtin.module(a, func.func(b{options}))`, each with the text of its options.
/// Every pass runs on all functions at any depth, so what it is nested in is not kept.
pub fn pipeline(text: &str) -> Result<Vec<(&str, &str)>, String> {
    if text.matches('(').count() > MAX_GROUPS {
        return Err(format!("`--pass-pipeline` has more than {MAX_GROUPS} groups in brackets"));
    }
    let mut passes = Vec::new();
    for part in split_outside_brackets(text, ',') {
        let (name, rest) = part.split_at(part.find(['(', '{', ')', '}']).unwrap_or(part.len()));
        let inside = |open, close| rest.strip_prefix(open)?.strip_suffix(close);
        match (name.trim(), inside('(', ')'), inside('{', '}')) {
            ("builtin.module" | "any", Some(nested), _) => passes.extend(pipeline(nested)?),
            (anchor, Some(nested), _) if anchor.ends_with(".func") => passes.extend(pipeline(nested)?),
            (anchor, Some(_), _) => {
                return Err(format!(
                    "`--pass-pipeline` cannot confine passes to `{anchor}`; they run on the whole module"
                ));
            }
            (name, _, options) if options.is_some() || rest.is_empty() => {
                passes.push((name, options.unwrap_or_default()))
            }
            _ => return Err(format!("the brackets of `{part}` in `--pass-pipeline` do not match")),
        }
    }
    Ok(passes)
}

fn split_outside_brackets(text: &str, separator: char) -> Vec<&str> {
    let (mut depth, mut is_quoted) = (0, false);
    let parts = text.split(|c: char| {
        is_quoted ^= c == '"' || c == '\'';
        depth += i32::from(!is_quoted && "({".contains(c)) - i32::from(!is_quoted && ")}".contains(c));
        c == separator && depth == 0 && !is_quoted
    });
    parts.map(str::trim).filter(|part| !part.is_empty()).collect()
}
