//! Turns ODS and DRR into a rule file.
//!
//! What is C++ is never guessed: it is left out, with a comment. The file is checked as it is made, and what the checker
//! refuses is said more plainly or left out in the same way, so the result always passes `check`.
//!
//! This crate has no stable interface: depend on `patternc` instead.

mod attributes;
mod constraints;
mod draft;
mod format;
mod inference;
mod ods;
mod op_format;
mod ops;
mod parts;
mod patterns;
mod terms;
mod text;
mod traits;
mod type_code;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub use draft::Options;
use draft::{Draft, Section, Setbacks};
use ods::Ods;
use patternc_schema::diagnostic::{counted, nearest};
use patternc_schema::source::SourceFile;

/// Each round gives up something, and few need more than three.
const MAX_ROUNDS: usize = 40;

pub struct Imported {
    pub text: String,
    /// What was imported, and what was left out.
    pub summary: String,
    /// The files of formats that were read.
    pub formats: Vec<PathBuf>,
}

/// `json` is what `llvm-tblgen --dump-json` prints.
pub fn import(json: &[u8], options: &Options) -> Result<Imported, String> {
    let records: serde_json::Value =
        serde_json::from_slice(json).map_err(|error| format!("this is not JSON: {error}"))?;
    if !records["!instanceof"].is_object() {
        return Err("this JSON is not from `llvm-tblgen --dump-json`".to_owned());
    }
    let ods = Ods(&records);
    let (dialect, formats) = (choose_dialect(ods, options)?, named_formats(options)?);
    let mut setbacks = Setbacks::new();
    for _ in 0..MAX_ROUNDS {
        let mut draft = Draft::new(ods, dialect, options, &formats, &setbacks);
        draft.add_terms();
        draft.add_ops();
        draft.add_patterns();
        let (text, places) = draft.text();
        let index = index(&text, options);
        let own = index.diagnostics.iter().filter(|fault| fault.span.file == index.root);
        let mut faults: BTreeMap<&(Section, String), &str> = BTreeMap::new();
        for fault in own {
            let piece = places.range(..=fault.span.start as usize).next_back().map(|place| place.1);
            let piece = piece.filter(|piece| piece.0.can_be_given_up());
            let internal = || format!("the imported file has a fault, which is one in patternc: {}", fault.message);
            faults.entry(piece.ok_or_else(internal)?).or_insert(&fault.message);
        }
        // A fault in a type is also one in the ops that use it, so the earliest section is mended first.
        let Some(section) = faults.keys().next().map(|piece| piece.0) else {
            let formats = index.sources.paths().filter(|path| *path != options.path).map(Path::to_owned).collect();
            return Ok(Imported { summary: summary(&draft), text, formats });
        };
        for (piece, message) in faults.into_iter().filter(|fault| fault.0.0 == section) {
            setbacks.entry(piece.clone()).or_default().push(message.to_owned());
        }
    }
    Err("the imported file does not come to pass `check`, which is a fault in patternc".to_owned())
}

fn index(text: &str, options: &Options) -> patternc_check::index::Index {
    let (name, path) = (options.path.display().to_string(), Some(options.path.to_owned()));
    let file = SourceFile { name, path, text: text.to_owned().into(), is_builtin: false };
    options.interface.index(&file, options.interface.resolver(options.folders), Some(patternc_analysis::lint::lint))
}

/// The formats that may stand for `custom<>` directives, and whether each is one of ours.
fn named_formats(options: &Options) -> Result<BTreeMap<String, bool>, String> {
    let files = options.formats.iter().map(String::as_str).chain([draft::LIBRARY]);
    let index = index(&files.map(|name| format!("include {}\n", text::quoted(name))).collect::<String>(), options);
    if let Some(fault) = index.diagnostics.iter().find(|fault| fault.is_error()) {
        let place = (fault.span.file != index.root).then(|| index.sources.location(fault.span) + ": ");
        return Err(place.unwrap_or_default() + &fault.message);
    }
    let mut formats = BTreeMap::new();
    for format in index.in_sight().filter(|definition| definition.base == "Format") {
        let file = index.sources.file(format.span);
        if !file.is_builtin || file.name.ends_with(draft::LIBRARY) {
            formats.entry(format.name.to_string()).or_insert(file.is_builtin);
        }
    }
    Ok(formats)
}

/// The one that is asked for, or else the only one that the file can be about.
fn choose_dialect<'a>(ods: Ods<'a>, options: &Options) -> Result<&'a str, String> {
    let all: BTreeSet<&str> = ods.instances("Dialect").map(|dialect| dialect.text("name")).collect();
    let listed = |names: &BTreeSet<&str>| names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ");
    let chosen = if let Some(name) = options.dialect {
        let near = nearest(name, &all).map_or(format!("it has {}", listed(&all)), |it| format!("did you mean `{it}`?"));
        all.get(name).copied().ok_or(format!("`{}` has no dialect `{name}`; {near}", options.source))?
    } else {
        let members =
            || ods.instances("Op").chain(ods.instances("AttrOrTypeDef")).filter(|it| it.dialect() != "builtin");
        let written_here = members().filter(|member| member.is_from(options.source)).map(|it| it.dialect()).collect();
        let with_ops = ods.instances("Op").map(|op| op.dialect()).collect();
        let candidates: [BTreeSet<&str>; 4] = [written_here, with_ops, members().map(|it| it.dialect()).collect(), all];
        match candidates.iter().find(|names| !names.is_empty()) {
            None => return Err(format!("`{}` declares no dialect", options.source)),
            Some(names) if names.len() > 1 => {
                return Err(format!(
                    "`{}` has the dialects {}; choose one with `--dialect`",
                    options.source,
                    listed(names)
                ));
            }
            Some(names) => names.first().copied().unwrap_or_default(),
        }
    };
    if text::is_word(chosen) { Ok(chosen) } else { Err(format!("a rule file cannot name the dialect {chosen:?}")) }
}

fn summary(draft: &Draft) -> String {
    let count = |section| draft.pieces.iter().filter(|it| it.section == section && !it.definition.is_empty()).count();
    let sections = [(Section::Ops, "op"), (Section::Types, "type"), (Section::Attributes, "attribute")];
    let sections = sections.into_iter().chain([(Section::Enums, "enum"), (Section::Patterns, "pattern")]);
    let counts: Vec<String> = sections.map(|(section, noun)| counted(count(section), noun)).collect();
    let mut gaps = BTreeMap::new();
    for piece in &draft.pieces {
        for gap in piece.gaps.iter().map(|gap| gap.0).collect::<BTreeSet<_>>() {
            *gaps.entry(gap).or_insert(0) += 1;
        }
    }
    let gaps = gaps.into_iter().map(|(gap, count)| format!("\n  {count:4} {}", gap.counted_as()));
    format!("imported `{}`: {}", draft.dialect, counts.join(", ")) + &gaps.collect::<String>()
}
