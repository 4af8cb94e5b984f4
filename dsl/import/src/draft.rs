//! The file that is being made: its definitions, their names, and what each leaves out.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use patternc_check::index::Definition;
use patternc_check::interface::Interface;

use crate::ods::{Def, Ods};
use crate::text;

/// The built-in file with the formats for upstream's `custom<>` directives.
pub const LIBRARY: &str = "ods.pdl";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Head,
    Types,
    Attributes,
    Enums,
    Constraints,
    Ops,
    Patterns,
}

impl Section {
    pub fn can_be_given_up(self) -> bool {
        !matches!(self, Self::Head | Self::Enums | Self::Constraints)
    }
}

/// What was not imported.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    Format,
    Constraint,
    Verifier,
    Effects,
    Interface,
    Op,
    Term,
    Pattern,
}

impl Gap {
    pub fn counted_as(self) -> &'static str {
        match self {
            Self::Format => "without a custom form, so read and printed generically",
            Self::Constraint => "with a constraint that accepts more than ODS's",
            Self::Verifier => "with a verifier or trait in C++, which is not checked",
            Self::Effects => "with unknown effects, so taken to have any",
            Self::Interface => "with an interface whose methods are C++",
            Self::Op => "not declared, of the ops",
            Self::Term => "kept as text, of the types and attributes",
            Self::Pattern => "left out, of the patterns",
        }
    }
}

pub struct Piece {
    pub section: Section,
    /// The record that it is made from.
    pub key: String,
    /// Nothing, if it is left out.
    pub definition: String,
    /// Each with its comment.
    pub gaps: Vec<(Gap, String)>,
}

/// For each piece, what the checker said of each earlier attempt at it.
pub type Setbacks = BTreeMap<(Section, String), Vec<String>>;

/// A type or an attribute that rules can name.
#[derive(Clone)]
pub struct ImportedTerm {
    pub name: String,
    /// Its parameters, if it is declared here. Otherwise it is kept as text, or is built in.
    pub parameters: Option<Vec<String>>,
}

pub struct Options<'a> {
    pub interface: &'static Interface,
    /// The name of the file that was read, without its folder.
    pub source: &'a str,
    pub dialect: Option<&'a str>,
    /// Rule files with formats for `custom<>` directives, each as the result must include it.
    pub formats: &'a [String],
    /// Where the result will be, and the folders in which it will find what it includes.
    pub path: &'a Path,
    pub folders: &'a [PathBuf],
}

pub struct Draft<'a> {
    pub ods: Ods<'a>,
    pub dialect: &'a str,
    pub options: &'a Options<'a>,
    pub formats: &'a BTreeMap<String, bool>,
    pub pieces: Vec<Piece>,
    /// By the names of their records.
    pub terms: BTreeMap<&'a str, ImportedTerm>,
    pub enums: BTreeMap<&'a str, String>,
    /// The name of each constraint that has been written, by its pattern.
    pub constraints: BTreeMap<String, String>,
    /// The records of the ops that are declared here.
    pub ops: BTreeSet<&'a str>,
    pub includes: BTreeSet<String>,
    /// What stands before the patterns.
    pub pass: String,
    setbacks: &'a Setbacks,
    taken: BTreeSet<String>,
}

impl<'a> Draft<'a> {
    pub fn new(
        ods: Ods<'a>,
        dialect: &'a str,
        options: &'a Options<'a>,
        formats: &'a BTreeMap<String, bool>,
        setbacks: &'a Setbacks,
    ) -> Self {
        let builtin = options.interface.definitions().iter().filter(|it| !it.is_rule()).map(|it| it.name.to_string());
        let classes =
            patternc_check::index::bases().iter().map(|base| base.0).chain(["Value", "Block", "Region", "Point"]);
        let taken = builtin.chain(classes.map(str::to_owned)).chain(formats.keys().cloned()).collect();
        let (pieces, terms, enums, constraints, ops, includes, pass) = Default::default();
        Self { ods, dialect, options, formats, pieces, terms, enums, constraints, ops, includes, pass, setbacks, taken }
    }

    pub fn setbacks(&self, section: Section, key: &str) -> &'a [String] {
        self.setbacks.get(&(section, key.to_owned())).map_or(&[], Vec::as_slice)
    }

    /// A name that hides no built-in one.
    pub fn fresh(&mut self, wanted: &str) -> String {
        let (plain, dialect) = (text::capitalized(wanted), text::capitalized(self.dialect));
        let numbered = (2..).map(|number| format!("{dialect}{}{number}", plain.trim_start_matches(&dialect)));
        let mut names =
            [plain.clone(), format!("{dialect}{}", plain.trim_start_matches(&dialect))].into_iter().chain(numbered);
        // A single capital is a type variable.
        let name = names.find(|name| name.len() > 1 && text::is_word(name) && !self.taken.contains(name));
        self.taken.extend(name.clone());
        name.unwrap_or_default()
    }

    pub fn add(&mut self, section: Section, key: &str, definition: String, gaps: Vec<(Gap, String)>) {
        self.pieces.push(Piece { section, key: key.to_owned(), definition, gaps });
    }

    /// A built-in definition of another dialect, whose file is then included.
    pub fn builtin(&mut self, fits: impl Fn(&Definition) -> bool) -> Option<&'static Definition> {
        let interface = self.options.interface;
        let files: Vec<String> = interface.files().map(|file| file.name).collect();
        let home = |definition: &Definition| files[definition.span.file as usize].strip_prefix("dialects/");
        let found = interface.definitions().iter().find(|it| fits(it) && home(it).is_some())?;
        self.includes.extend(home(found).map(str::to_owned));
        Some(found)
    }

    /// The whole file, and the piece that begins at each place in it.
    pub fn text(&self) -> (String, BTreeMap<usize, (Section, String)>) {
        let mut text = text::comment(&format!(
            "The `{}` dialect, made by `patternc import` from {}. Importing again replaces this file, so put what you \
             add in one that includes it.",
            self.dialect, self.options.source,
        ));
        let includes = self.includes.iter().chain(self.options.formats);
        let includes: String = includes.map(|name| format!("include {}\n", text::quoted(name))).collect();
        text += &format!("\n{includes}{}", if includes.is_empty() { "" } else { "\n" });
        let dialect = self.ods.instances("Dialect").find(|dialect| dialect.text("name") == self.dialect);
        let summary = dialect.and_then(|dialect| summary(dialect));
        text += &tidied(format!("def {} : Dialect{}", self.dialect, text::body(&Vec::from_iter(summary))));

        let (mut places, mut last) = (BTreeMap::from([(0, (Section::Head, String::new()))]), (Section::Head, false));
        let mut pieces: Vec<&Piece> = self.pieces.iter().collect();
        pieces.sort_by_key(|piece| piece.section);
        for Piece { section, key, definition, gaps } in pieces {
            let comments: String = gaps.iter().map(|gap| text::comment(&gap.1)).collect();
            let piece = tidied(comments + definition);
            let is_short = piece.lines().count() == 1;
            if *section != last.0 {
                let title = ["", "Types", "Attributes", "Enums", "Constraints", "Ops", "Patterns"][*section as usize];
                text += &format!("\n// ---- {title} ----\n\n");
                text += if *section == Section::Patterns { &self.pass } else { "" };
            } else if !is_short || !last.1 {
                text.push('\n');
            }
            places.insert(text.len(), (*section, key.clone()));
            text += &piece;
            last = (*section, is_short);
        }
        (text, places)
    }
}

/// What does not parse is left for the checker to find.
fn tidied(text: String) -> String {
    patternc_syntax::tidy(&text).unwrap_or(text)
}

pub fn summary(record: Def) -> Option<(&'static str, String)> {
    Some(("summary", text::quoted(&text::one_line(record.text("summary")))))
        .filter(|_| !record.text("summary").is_empty())
}
