//! What the README and the manual show must work.

use std::path::{Path, PathBuf};

use crate::support::{files, patternc, read};

fn pages() -> Vec<PathBuf> {
    files("docs")
        .into_iter()
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain(["README.md".into()])
        .collect()
}

#[test]
fn every_rule_file_in_the_docs_checks_clean() {
    let (folder, mut count) = (tempfile::tempdir().unwrap(), 0);
    // The tutorial builds its files up in steps, and has a test of its own.
    for page in pages().iter().filter(|page| !page.ends_with("tutorial.md")) {
        for block in read(page).split("```pdl\n").skip(1).map(|rest| rest.split("```").next().unwrap()) {
            let path = folder.path().join("example.pdl");
            std::fs::write(&path, block).unwrap();
            let outcome = patternc(&["check", "--format", "json", path.to_str().unwrap()], b"");
            assert!(
                outcome.status == Some(0) && outcome.output.is_empty(),
                "{}:\n{block}\n{}{}",
                page.display(),
                outcome.output,
                outcome.errors
            );
            count += 1;
        }
    }
    assert!(count > 5);
}

#[test]
fn every_link_leads_to_a_file() {
    for page in pages() {
        let text = read(&page);
        let prose: String = text.split("```").step_by(2).flat_map(|part| part.split('`').step_by(2)).collect();
        for link in prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            let target = page.parent().unwrap_or(Path::new("")).join(link);
            assert!(link.starts_with("https://") || target.exists(), "{} links to {link}", page.display());
        }
    }
}

#[test]
fn the_readme_lowers_its_example() {
    let readme = read(Path::new("README.md"));
    let command = readme.lines().find_map(|line| line.strip_prefix("cargo run --release -- ")).unwrap();
    let outcome = patternc(&command.split(' ').collect::<Vec<_>>(), b"");
    assert_eq!(outcome.status, Some(0), "{}", outcome.errors);
    assert!(outcome.output.contains("llvm.func @main() -> i32") && !outcome.output.contains("memref"));
}
