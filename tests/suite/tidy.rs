//! `patternc fmt`, and the lossless tree under it.

use patternc_syntax::tree::{Kind, TokenKind, Tree};

use crate::support::{files, patternc, read};

fn tidied(text: &str) -> String {
    let outcome = patternc(&["fmt", "-"], text.as_bytes());
    assert_eq!(outcome.status, Some(0), "{}", outcome.errors);
    outcome.output
}

fn rule_files() -> impl Iterator<Item = String> {
    files("patterns").into_iter().filter(|path| path.extension().is_some_and(|it| it == "pdl")).map(|path| read(&path))
}

#[test]
fn the_built_in_files_are_formatted() {
    let outcome = patternc(&["fmt", "--check", "patterns", "examples"], b"");
    assert_eq!(outcome.status, Some(0), "run `patternc fmt patterns examples`:\n{}{}", outcome.output, outcome.errors);
}

#[test]
fn indentation_is_restored_from_nothing() {
    for text in rule_files().filter(|text| !text.contains("[{")).step_by(4) {
        let flat: String = text.split_inclusive('\n').map(|line| line.trim_start_matches(' ')).collect();
        assert_eq!(patternc_syntax::tidy(&flat).as_ref(), Ok(&text));
    }
}

#[test]
fn lines_are_indented_and_spaces_added() {
    let messy = "\n\ndef f<int $a,int $b=1>:Fn<int>{// why  \n\t\tif $a==$b{\n// equal\nreturn match $a{\n0=>1,\n_=>f($a-1,\n$b),\n};\n\n\n\n}else{return 0;}\n   }";
    let clean = "def f<int $a, int $b = 1> : Fn<int> { // why
  if $a == $b {
    // equal
    return match $a {
      0 => 1,
      _ => f($a - 1,
             $b),
    };

  } else { return 0; }
}
";
    assert_eq!(tidied(messy), clean);
    assert_eq!(
        tidied(&format!("\u{feff}{}", messy.replace('\n', "\r\n"))),
        format!("\u{feff}{}", clean.replace('\n', "\r\n"))
    );
}

#[test]
fn tables_and_examples_stay_as_they_are() {
    let text = "defvar a      = 1;    // one\ndefvar longer = 1000; // many\ndef : Unchanged<[{\n      a.b  \n}]>;\n";
    assert_eq!(tidied(text), text);
}

#[test]
fn a_broken_file_is_left_and_the_others_are_not() {
    let folder = tempfile::tempdir().unwrap();
    let [broken, good] = ["a.pdl", "b.pdl"].map(|name| folder.path().join(name));
    std::fs::write(&broken, "  def A : Pat<(;\n").unwrap();
    std::fs::write(&good, "  defvar a = 1;").unwrap();
    let checked = patternc(&["fmt", "--check", good.to_str().unwrap()], b"");
    assert_eq!((checked.status, read(&good)), (Some(1), "  defvar a = 1;".to_owned()));
    assert!(checked.output.contains("\n+defvar a = 1;\n"), "{}", checked.output);
    let outcome = patternc(&["fmt", folder.path().to_str().unwrap()], b"");
    assert!(outcome.status == Some(1) && outcome.errors.contains("a.pdl:1:16"), "{}", outcome.errors);
    assert_eq!([read(&broken), read(&good)], ["  def A : Pat<(;\n", "defvar a = 1;\n"]);
}

#[test]
fn bytes_that_could_not_be_written_back_are_refused() {
    let outcome = patternc(&["fmt", "-"], b"// caf\xe9\n");
    assert!(outcome.status == Some(1) && outcome.errors.contains("not UTF-8") && outcome.output.is_empty());
}

#[test]
fn the_tree_of_a_broken_file_has_every_byte_and_the_sound_definitions() {
    let text = "// é\ndefvar a = 1;\ndef B : Pat<(x. /* open\ndefvar c = \"2\";\n";
    let tree = Tree::parse(text);
    assert_eq!((0..tree.tokens.len()).map(|token| tree.spelling(token)).collect::<String>(), text);
    assert_eq!((tree.tokens[0].kind, tree.errors.len()), (TokenKind::Comment, 1));
    let tree = Tree::parse("defvar a = 1;\ndef B : Pat<(x.\ndefvar c = \"2\";\n");
    let kinds: Vec<Kind> = tree.children(Tree::ROOT).map(|node| tree[node].kind).collect();
    assert_eq!(kinds, [Kind::defvar, Kind::tokens, Kind::defvar]);
}
