//! Finds the FileCheck lines of a text.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::tokens::{comments, has_capitals};

const SUFFIXES: [&[u8]; 6] = [b"-NEXT", b"-SAME", b"-NOT", b"-DAG", b"-LABEL", b"-EMPTY"];

/// What the lines of a prefix are matched against.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Mlir,
    Llvm,
    Other,
    /// No command shows it, or several differ. Each line is then judged by its looks.
    Unknown,
}

/// Those that the commands name. `CHECK` is always one.
#[derive(Default)]
pub struct Prefixes(BTreeMap<Vec<u8>, Language>);

pub struct CheckLine<'a> {
    pub prefix: &'a [u8],
    pub suffix: &'a [u8],
    pub language: Language,
    pub comment: Range<usize>,
    /// What follows the colon.
    pub body: Range<usize>,
}

impl Prefixes {
    pub fn add(&mut self, name: &[u8], language: Language) {
        let known = self.0.entry(name.to_vec()).or_insert(language);
        *known = if *known == language { language } else { Language::Unknown };
    }

    pub fn may_be_in(&self, text: &[u8]) -> bool {
        !self.0.is_empty() || has_capitals(text, b"CHECK")
    }

    pub fn lines<'a>(&self, text: &'a [u8]) -> Vec<CheckLine<'a>> {
        let line = |comment: Range<usize>| {
            let colon = comment.start + memchr::memchr(b':', &text[comment.clone()])?;
            let directive = text[comment.start..colon].rsplit(|byte| b" \t/".contains(byte)).next()?;
            let directive = directive.strip_suffix(b"{LITERAL}").unwrap_or(directive);
            let counted = memchr::memmem::rfind(directive, b"-COUNT-");
            let ends = SUFFIXES.iter().filter_map(|suffix| Some(directive.strip_suffix(*suffix)?.len()));
            [directive.len()].into_iter().chain(ends).chain(counted).find_map(|end| {
                let (prefix, suffix) = directive.split_at(end);
                let language = self.0.get(prefix).copied().or((prefix == b"CHECK").then_some(Language::Unknown))?;
                Some(CheckLine { prefix, suffix, language, comment: comment.clone(), body: colon + 1..comment.end })
            })
        };
        comments(text).filter_map(line).collect()
    }
}
