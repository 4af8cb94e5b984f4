//! Which rules the examples fire.
//!
//! A file is known by its text, because one file has several names: a path, other paths, and a built-in one.

use std::collections::{BTreeMap, BTreeSet};

use patternc_dsl::program::Program;
use patternc_dsl::source::{SourceFile, Sources};

use crate::fingerprint::{Fingerprint, fingerprint};

/// Its file, line, column and name.
type Rule = (Fingerprint, usize, usize, &'static str);

#[derive(Default)]
pub struct Coverage {
    /// The files whose rules count, and what to call them.
    wanted: BTreeMap<Fingerprint, String>,
    compiled: BTreeSet<Fingerprint>,
    with_examples: BTreeSet<Fingerprint>,
    declared: BTreeSet<Rule>,
    fired: BTreeSet<Rule>,
}

impl Coverage {
    pub fn of<'a>(files: impl Iterator<Item = &'a SourceFile>) -> Self {
        Self {
            wanted: files.map(|file| (fingerprint(file.text.as_bytes()), file.name.clone())).collect(),
            ..Self::default()
        }
    }

    /// Whether the file's rules are known, and it has no examples.
    pub fn is_settled(&self, file: &SourceFile) -> bool {
        let file = fingerprint(file.text.as_bytes());
        self.compiled.contains(&file) && !self.with_examples.contains(&file)
    }

    /// A program that was compiled separately tells nothing of the built-in files.
    pub fn declare(&mut self, program: &Program, sources: &Sources, is_separate: bool) {
        let read = sources.files.iter().filter(|file| !(is_separate && file.is_builtin));
        let files: BTreeMap<&str, Fingerprint> =
            read.map(|file| (&*file.name, fingerprint(file.text.as_bytes()))).collect();
        let own = sources.files.iter().filter(|file| !file.is_builtin);
        self.wanted.extend(own.map(|file| (files[&*file.name], file.name.clone())));
        self.compiled.extend(files.values());
        self.with_examples.extend(program.examples.iter().map(|example| files[&*sources.file(example.span).name]));
        // A rule that only says why an op is not supported cannot fire.
        let candidates = program.schema.candidates.iter();
        let candidates = candidates.filter(|one| !program.functions[one.function as usize].only_fails());
        self.declared
            .extend(candidates.filter_map(|one| rule(one.rule, one.location, |name| files.get(name).copied())));
    }

    /// The rule may also be a compiled one, from a file that is not among the sources.
    pub fn fire(&mut self, name: &'static str, location: &str, sources: &Sources) {
        let loaded = sources.files.iter().map(|file| (&*file.name, &*file.text));
        let mut files = loaded.chain(patternc_baked::resolver(&[]).builtin.iter().copied());
        self.fired
            .extend(rule(name, location, |name| Some(fingerprint(files.find(|file| file.0 == name)?.1.as_bytes()))));
    }

    pub fn add(&mut self, other: Self) {
        other.wanted.into_iter().for_each(|(file, name)| _ = self.wanted.entry(file).or_insert(name));
        self.compiled.extend(other.compiled);
        self.with_examples.extend(other.with_examples);
        self.declared.extend(other.declared);
        self.fired.extend(other.fired);
    }

    pub fn rule_count(&self) -> usize {
        self.declared.iter().filter(|rule| self.wanted.contains_key(&rule.0)).count()
    }

    /// A line for each, in the order of their places.
    pub fn unfired(&self) -> Vec<String> {
        let rules = self.declared.difference(&self.fired);
        let rules: BTreeSet<_> = rules
            .filter_map(|&(file, line, column, name)| Some((self.wanted.get(&file)?, line, column, name)))
            .collect();
        rules.into_iter().map(|(file, line, column, name)| format!("  {name} ({file}:{line}:{column})")).collect()
    }
}

fn rule(name: &'static str, location: &str, file: impl FnOnce(&str) -> Option<Fingerprint>) -> Option<Rule> {
    let mut parts = location.rsplitn(3, ':');
    let (column, line) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
    Some((file(parts.next()?)?, line, column, name))
}
