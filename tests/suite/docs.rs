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
fn the_examples_of_the_language_reference_pass() {
    let (page, folder) = (read(Path::new("docs/language.md")), tempfile::tempdir().unwrap());
    let blocks = page.split("```pdl\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let tested: Vec<&str> =
        blocks.filter(|block| block.contains(": Example<") || block.contains(": Refused<")).collect();
    assert!(tested.len() >= 8);
    for block in tested {
        let path = folder.path().join("example.pdl");
        std::fs::write(&path, block).unwrap();
        let outcome = patternc(&["test", path.to_str().unwrap()], b"");
        assert_eq!(outcome.status, Some(0), "{block}\n{}{}", outcome.output, outcome.errors);
    }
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
fn the_readme_runs_its_example() {
    let readme = read(Path::new("README.md"));
    let command = readme.lines().find_map(|line| line.strip_prefix("cargo run --release -- ")).unwrap();
    let outcome = patternc(&command.split(' ').collect::<Vec<_>>(), b"");
    assert_eq!(outcome.status, Some(0), "{}", outcome.errors);
    assert!(outcome.output == "154\n" && readme.contains("prints `154`"), "{}", outcome.output);
}

/// Each `mlir` block of the page prints as it is written under the declarations above it, also by way of the generic form.
#[test]
fn the_examples_of_formats_print_as_they_are_written() {
    const VALUES: &str = "%i: index, %j: index, %n: index, %x: f32, %y: f32, %flag: i32, %buffer: memref<?x?xf32>";
    let (page, folder) = (read(Path::new("docs/formats.md")), tempfile::tempdir().unwrap());
    let path = folder.path().join("example.pdl");
    let opt = |flags: &[&str], input: &str| {
        let outcome = patternc(&[&["opt", "--rules", path.to_str().unwrap()], flags].concat(), input.as_bytes());
        assert_eq!(outcome.status, Some(0), "{input}\n{}", outcome.errors);
        outcome.output
    };
    let mut declarations = String::new();
    for example in page.split("```pdl\n").skip(1) {
        let (rules, rest) = example.split_once("```").unwrap();
        let ops = rest.split("```").nth(1).and_then(|block| block.strip_prefix("mlir\n")).unwrap();
        std::fs::write(&path, rules).unwrap();
        declarations += rules;
        let input = format!("module {{\nfunc.func @f({VALUES}) {{\n{ops}return\n}}\n}}");
        for output in [opt(&[], &input), opt(&[], &opt(&["--mlir-print-op-generic"], &input))] {
            assert_eq!(without_names(&output), without_names(&input));
        }
    }
    let rows = page.lines().filter_map(|line| line.strip_prefix("| `")?.trim_start_matches('`').split_once('('));
    for (directive, _) in rows.filter(|row| !row.0.contains(['`', ' ']) && !row.0.is_empty()) {
        assert!(declarations.contains(&format!("{directive}(")), "`{directive}` has no example");
    }
}

/// The lines without their indentation, and with values and blocks numbered as they come. A region's names end with it.
fn without_names(text: &str) -> Vec<String> {
    let (mut names, mut regions, mut lines) = (Vec::<String>::new(), Vec::new(), Vec::new());
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        if line.starts_with('}') {
            names.truncate(regions.pop().unwrap());
        }
        regions.extend(line.ends_with('{').then(|| names.len() + usize::from(line.starts_with('%'))));
        let renamed = |piece: &str| {
            let Some(before) = piece.strip_prefix(['%', '^']) else { return piece.to_owned() };
            let rest = before.trim_start_matches(|it: char| it.is_ascii_alphanumeric());
            let name = &piece[..piece.len() - rest.len()];
            if !names.iter().any(|known| known == name) {
                names.push(name.to_owned());
            }
            format!("%{}{rest}", names.iter().position(|known| known == name).unwrap())
        };
        lines.push(line.replace('%', "\0%").replace('^', "\0^").split('\0').map(renamed).collect());
    }
    lines
}
