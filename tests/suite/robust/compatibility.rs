//! A rule file that loads today loads in every later release, and means the same.
//!
//! `tests/frozen/VERSION` holds files as they were at that release. They are never edited: if a change breaks one, the
//! change is wrong. What a release adds to the language gets a sample in a new folder.

use std::path::Path;

use patternc::Rules;
use patternc_dsl::Resolver;
use patternc_dsl::source::SourceFile;

use super::{assert_refused, load, passes, rewrite};
use crate::support::{files, patternc, read};

#[test]
fn the_frozen_files_check_without_errors_and_pass_their_examples() {
    for command in ["check", "test"] {
        let outcome = patternc(&[command, "tests/frozen"], b"");
        assert_eq!(outcome.status, Some(0), "{}{}", outcome.output, outcome.errors);
    }
}

#[test]
fn the_frozen_files_are_as_they_were() {
    let text: String = files("tests/frozen/0.1").iter().map(|path| read(path).replace("\r\n", "\n")).collect();
    let hash = text.bytes().fold(0u64, |hash, byte| hash.wrapping_mul(1_000_003).wrapping_add(byte.into()));
    assert_eq!(hash, 0x350c1ad0a754e5bd);
}

#[test]
fn no_built_in_file_or_pass_goes_away() {
    for name in read(Path::new("tests/frozen/0.1/names.txt")).split_whitespace() {
        let exists = match name.strip_prefix("--") {
            Some(flag) => Rules::builtin().passes().any(|pass| pass.flag() == flag),
            None => Resolver::new(&[], patternc_patterns::files()).builtin_file(name).is_some(),
        };
        assert!(exists, "{name}");
    }
}

/// Plays a later release, whose `arith.pdl` has gained every name that the user's files define.
#[test]
fn new_built_in_names_break_nothing() {
    let names = "def mine : Dialect;
        def Mine : Type<\"mine.type\">;
        def arith.extra : Op;
        def Small : Constraint<i8>;
        defvar limit = 1;
        def helper<int $n> : Fn<int> { return $n; }
        class Kind : Pass<\"mine\">;
        def Simplify : Kind;";
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("names.pdl"), names).unwrap();
    let rule = "def R : Rule<(arith.extra)> { require helper(limit) == 1 && i8 is Small; let pass = Simplify; }";
    let resolver = Resolver::new(&[], patternc_patterns::files());
    let arith = resolver.builtin_file("arith.pdl").unwrap().text.into_owned()
        + &names.replace("limit = 1", "limit = \"other\"");
    let later: Vec<_> =
        [("arith.pdl", &*arith)].into_iter().chain(patternc_patterns::files().iter().copied()).collect();
    for includes in [["arith", "names"], ["names", "arith"]] {
        let path = folder.path().join("main.pdl");
        std::fs::write(&path, includes.map(|name| format!("include \"{name}.pdl\"\n")).concat() + rule).unwrap();
        let checked =
            patternc_dsl::check(vec![SourceFile::read(&path).unwrap()], Resolver { builtin: &later, ..resolver });
        assert_eq!(checked.render_errors(false), "");
    }
}

#[test]
fn a_users_own_declaration_takes_the_place_of_a_built_in_one() {
    let own = "def llvm.fneg : Op { let attributes = (ins String:$why); let format = \"$why attr-dict\"; }
        def Pointer : Type<\"llvm.ptr\"> { let parameters = (ins string:$to); let format = \"`<` $to `>`\"; }";
    let input = "llvm.fneg \"mine\"\n%0 = \"test.op\"() : () -> !llvm.ptr<\"mine\">";
    for start in ["def llvm : Dialect;\n", "include \"llvm.pdl\"\n"] {
        let output = rewrite(passes(&[]).declare(&load(format!("{start}{own}")).unwrap()), input).unwrap();
        assert!(output.contains("llvm.fneg \"mine\"") && output.contains("!llvm.ptr<\"mine\">"), "{output}");
    }
    assert_refused(load("def mine : Dialect; def mine.op : Op; def mine.op : Op;"), "defined twice");
}
