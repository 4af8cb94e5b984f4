//! The built-in files, checked once at build time, as a user's file is checked against them.
//!
//! The interface holds their expanded records, with an index by name. A user's file takes only the records that it
//! mentions, and those that these mention in turn. The checker treats those as it would any others, except that a
//! function or a pass has a `Link` to the built-in library in place of its body. So the cost of a load follows the size
//! of the user's file, and not of what it includes.

use std::path::PathBuf;
use std::sync::OnceLock;

use patternc_schema::image::Image;
use patternc_schema::packed::{Bytes, Packed, Table, Text, decode};
use patternc_schema::source::{SourceFile, Sources, Span};
use patternc_syntax::ast::{Expr, Item};
use serde::{Deserialize, Serialize};

use crate::candidate::Candidate;
use crate::definition::{Definition, describe};
use crate::record::Record;
use crate::resolver::Resolver;
use crate::visibility::Visibility;

/// The built-in files, and what was made of them.
pub struct Interface {
    texts: &'static [(Text, Text)],
    pub(crate) image: &'static Image,
    pub(crate) contents: Contents,
    definitions: OnceLock<Vec<Definition>>,
}

#[derive(Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub(crate) struct Contents {
    /// For each file that the built-in library is made of, its position among the texts. Spans refer to these.
    pub files: Vec<u32>,
    /// Those files, each after the ones that it includes.
    pub order: Vec<u32>,
    pub visibility: Visibility,
    /// Classes, multiclasses and constants, by name.
    pub template_names: Packed<(Text, Vec<(Span, u32)>)>,
    pub templates: Table<Item>,
    /// The records, under each name that may lead to them.
    pub names: Packed<(Text, Vec<RecordPlace>)>,
    /// Each record without what only its own code needs, and whole.
    pub heads: Packed<Record>,
    pub wholes: Packed<Record>,
    /// For each pass, in the order to try them.
    pub candidates: Packed<Vec<Candidate>>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct RecordPlace {
    pub file: u32,
    pub record: u32,
}

/// How much of the built-in files a program needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    /// To run: built-in functions are called, and not looked into.
    Heads,
    /// To be analysed: with the bodies of the functions that it calls, and the rules that compete with its own.
    Bodies,
}

impl Interface {
    /// `texts` are those that [`crate::bake()`] was given, and the others are what it made of them.
    pub fn new(texts: &'static [(Text, Text)], image: &'static Image, interface: Bytes) -> Self {
        Self { texts, image, contents: decode(interface), definitions: OnceLock::new() }
    }

    pub fn resolver<'a>(&self, folders: &'a [PathBuf]) -> Resolver<'a> {
        Resolver::new(folders, self.texts)
    }

    /// What the built-in files define. Their places are among [`Interface::files`].
    pub fn definitions(&self) -> &[Definition] {
        self.definitions.get_or_init(|| {
            let Contents { heads, templates, .. } = &self.contents;
            let records: Vec<Record> = (0..heads.len()).map(|record| heads.get(record)).collect();
            let sources = Sources { files: self.files().collect(), copies: Vec::new() };
            describe(&records, templates.iter(), &sources, &|_| None)
        })
    }

    /// Whether only its own file can use it.
    pub fn is_private(&self, definition: &Definition) -> bool {
        self.contents.visibility.is_private(definition.span)
    }

    pub(crate) fn constant(&self, name: &str) -> Option<&'static Expr> {
        self.templates(name).find_map(|(_, item)| if let Item::Defvar(_, value) = item { Some(value) } else { None })
    }

    pub fn files(&self) -> impl Iterator<Item = SourceFile> {
        self.contents.files.iter().map(|&position| {
            let (name, text) = self.texts[position as usize];
            SourceFile { name: name.to_owned(), path: None, text: text.into(), is_builtin: true }
        })
    }

    pub(crate) fn templates(&self, name: &str) -> impl Iterator<Item = (Span, &'static Item)> {
        let found = find(&self.contents.template_names, name);
        found.into_iter().map(|(span, template)| (span, self.contents.templates.at(template as usize)))
    }
}

pub(crate) fn find<T: Deserialize<'static>>(sorted: &Packed<(Text, Vec<T>)>, name: &str) -> Vec<T> {
    let index = sorted.keys().partition_point(|key| key < name);
    let found = (index < sorted.len()).then(|| sorted.get(index));
    found.filter(|entry| entry.0 == name).map(|entry| entry.1).unwrap_or_default()
}
