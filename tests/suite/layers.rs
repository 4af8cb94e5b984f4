//! Cargo keeps the crates free of cycles. This does the same for the modules of the largest.

use std::path::Path;

use crate::support::{files, read};

/// Each may use only those of the rows above.
type Layers = &'static [&'static [&'static str]];

const TEXT: Layers = &[
    // The crate's root gives these two to its modules.
    &["Result", "new_context"],
    &["lexer"],
    &["floats", "formats", "line_key", "opaque", "unused_aliases"],
    &["numbers"],
    &["elements"],
    &["dense"],
    &["spell"],
    &["slots"],
    &["printer", "reader"],
    &["literals"],
    &["lib"],
];

const REWRITE: Layers = &[
    &["bodies", "caches", "evaluator", "graphviz", "rewriter"],
    &["machine"],
    &["verify"],
    &["natives"],
    &["interpret", "runtime"],
    &["driver"],
    &["stream", "lib"],
];

const MIGRATE: Layers = &[
    &["ids", "migration", "tokens", "why"],
    &["dictionary", "splits"],
    &["outline"],
    &["plans", "shapes"],
    &["edits", "scanner"],
    &["earlier", "read_back", "write"],
    &["session"],
    &["questions"],
    &["names"],
    &["facts", "terms"],
    &["merge", "printing", "scanning"],
    &["reading"],
    &["gather", "ops"],
    &["statements"],
    &["walk"],
    &["checks", "code"],
    &["commands"],
    &["file"],
    &["lib"],
];

const CHECK: Layers = &[
    &["candidate", "file_system", "record", "storage", "types", "visibility"],
    &["definition", "mentions", "repeats", "resolver"],
    &["interface", "notes"],
    &["load"],
    &["expand", "slice"],
    &["checker"],
    &["stages"],
    &["bake", "index"],
    &["lib"],
];

fn first_word(text: &str) -> &str {
    text.split(|it: char| !it.is_alphabetic() && it != '_').next().unwrap()
}

/// The text of each file, with the module at the crate's top that it belongs to.
fn modules(folder: &str) -> Vec<(String, String)> {
    let module = |path: &Path| first_word(path.strip_prefix(folder).unwrap().to_str().unwrap()).to_owned();
    files(folder).into_iter().map(|path| (module(&path), read(&path))).collect()
}

fn assert_may_use(layers: Layers, own: &str, used: &str) {
    let layer = |module| layers.iter().position(|row| row.contains(&module)).expect(module);
    assert!(used == own || layer(used) < layer(own), "`{own}` uses `{used}`");
}

#[test]
fn each_module_uses_only_those_below_it() {
    for (folder, layers) in [
        ("engine/text/src", TEXT),
        ("engine/rewrite/src", REWRITE),
        ("engine/migrate/src", MIGRATE),
        ("dsl/check/src", CHECK),
    ] {
        for (own, text) in modules(folder) {
            // A link in a comment is no use.
            for path in text.replace("[`crate::", "").split("crate::").skip(1) {
                let group = path.strip_prefix('{').map(|rest| rest.split('}').next().unwrap().split(", ").collect());
                let used: Vec<&str> = group.unwrap_or_else(|| vec![path]);
                used.into_iter().for_each(|used| assert_may_use(layers, &own, first_word(used)));
            }
        }
    }
}

/// Many modules add methods to a migration's `Session`, and a call of one needs no import.
#[test]
fn a_session_calls_only_the_methods_of_modules_below() {
    let mut sessions = Vec::new();
    for (own, text) in modules("engine/migrate/src") {
        let blocks = text.split("impl<'a> Session<'a> {").skip(1);
        sessions.extend(blocks.map(|rest| (own.clone(), rest.split("\n}").next().unwrap().to_owned())));
    }
    assert!(!sessions.is_empty());
    for (definer, block) in &sessions {
        for call in block.split("pub fn ").skip(1).map(|rest| format!("self.{}(", first_word(rest))) {
            let callers = sessions.iter().filter(|other| other.1.contains(&call));
            callers.for_each(|(own, _)| assert_may_use(MIGRATE, own, definer));
        }
    }
}

#[test]
fn no_two_types_of_a_crate_share_a_name() {
    let front_end = ["analysis", "check", "editor", "import", "schema", "syntax"].map(|name| format!("dsl/{name}/src"));
    let engine = ["ir", "rewrite", "saturate", "text"].map(|name| format!("engine/{name}/src"));
    for folder in front_end.iter().chain(&engine) {
        let mut homes = std::collections::BTreeMap::new();
        for path in files(folder) {
            for line in read(&path).lines() {
                // An indented `type` belongs to a trait.
                let kinds = if line.starts_with(' ') { &["struct", "enum"][..] } else { &["struct", "enum", "type"] };
                let mut words = line.split_whitespace().skip_while(|word| word.starts_with("pub"));
                if words.next().is_some_and(|word| kinds.contains(&word))
                    && let Some(name) = words.next().map(first_word).filter(|name| !name.is_empty())
                {
                    assert_eq!(
                        homes.insert(name.to_owned(), path.clone()),
                        None,
                        "{} has `{name}` too",
                        path.display()
                    );
                }
            }
        }
        assert!(!homes.is_empty());
    }
}
