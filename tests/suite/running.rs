//! `patternc run`, and the testing of rules that rests on it.

use crate::support::{LOWER, Outcome, patternc};

/// The body begins on line 5, and is called from line 9.
fn program(body: [&str; 2]) -> String {
    let [first, second] = body;
    format!(
        "func.func private @system(i32)
        func.func @f(%m: memref<4xi32>, %zero: i32) {{
          %four = arith.constant 4 : index
          %one = arith.constant 1 : index
          {first}
          {second}
          return }}
        func.func @main() {{ %m = memref.alloc() : memref<4xi32>  %zero = arith.constant 0 : i32
          call @f(%m, %zero) : (memref<4xi32>, i32) -> ()
          return }}"
    )
}

#[test]
fn a_fault_stops_the_program_with_its_place_and_its_calls() {
    let free = "memref.dealloc %m : memref<4xi32>";
    let poison = "%p = ub.poison : i1";
    for (body, words) in [
        (["", "memref.store %zero, %m[%four] : memref<4xi32>"], "out of bounds"),
        ([free, "memref.store %zero, %m[%one] : memref<4xi32>"], "use after free"),
        ([free, free], "freed already"),
        ([poison, "scf.if %p { }"], "a branch on poison"),
        (["", "%q = arith.divsi %zero, %zero : i32"], "division by zero"),
        (["", "call @system(%zero) : (i32) -> ()"], "`@system` is external"),
    ] {
        for passes in [&[][..], &LOWER] {
            let Outcome { status, errors, .. } = patternc(&[&["run"], passes].concat(), program(body).as_bytes());
            assert_eq!(status, Some(1), "{errors}");
            assert!([words, "<stdin>:6:", "in this call of `@f`"].iter().all(|part| errors.contains(part)), "{errors}");
        }
    }
}

#[test]
fn a_result_that_is_no_number_is_refused() {
    let input = "func.func @main() -> tensor<2xi32> { %t = tensor.empty() : tensor<2xi32>\nreturn %t : tensor<2xi32> }";
    let Outcome { status, errors, .. } = patternc(&["run"], input.as_bytes());
    assert!(status == Some(1) && errors.contains("it returns a `tensor<2xi32>`"), "{errors}");
}

#[test]
fn steps_and_memory_are_bounded() {
    let endless = "func.func @main() { cf.br ^again\n^again: cf.br ^again }";
    let recursive = "func.func @main() { call @main() : () -> ()\nreturn }";
    for (input, flag, limit) in [(endless, "--max-steps", "1000"), (recursive, "--max-memory", "1")] {
        let Outcome { status, errors, .. } = patternc(&["run", flag, limit], input.as_bytes());
        assert!(status == Some(1) && errors.contains(&format!("`{flag}` raises the limit")), "{errors}");
    }
}

#[test]
fn a_wrong_lowering_is_blamed_and_its_counterexample_replays() {
    let file = "tests/proofs/lowerings.pdl";
    let Outcome { status, output: faults, errors: verdicts } =
        patternc(&["check", "--prove", "--format", "json", file], b"");
    assert_eq!(status, Some(1), "{verdicts}");
    for line in ["unsound Fetch (", "tested Extent (", "out of scope Never ("] {
        assert!(verdicts.contains(line), "{verdicts}");
    }
    assert!(verdicts.contains("it never fired"), "{verdicts}");
    let fault: serde_json::Value =
        serde_json::from_str(faults.lines().find(|line| line.contains("\"unsound\"")).unwrap()).unwrap();
    let program = fault["counterexample"].as_str().unwrap();
    let commands = program.lines().filter_map(|line| line.strip_prefix("//   patternc "));
    let runs: Vec<_> = commands
        .map(|command| patternc(&Vec::from_iter(command.replace('\'', "").split(' ')), program.as_bytes()))
        .collect();
    assert_eq!((runs.len(), runs[0].status), (2, Some(0)), "{program}");
    assert_ne!(runs[0], runs[1], "{program}");
}

#[test]
fn a_rule_gets_no_credit_for_the_built_in_one_that_it_was_copied_from() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("memref-casts.pdl");
    let text = include_str!("../../patterns/lowerings/memref/memref-casts.pdl");
    // The copy comes first, and leaves every cast to the built-in rule of the same name and line.
    let copy = text[..text.find("def ForgetRank").unwrap()].replace("-> MemRef),", "-> MemRef:$t) where $t.rank > 20,");
    std::fs::write(&path, copy).unwrap();
    let verdicts = patternc(&["check", "--prove", path.to_str().unwrap()], b"").errors;
    assert!(verdicts.contains("out of scope RankedCast (") && verdicts.contains("it never fired"), "{verdicts}");
}

#[test]
fn a_verdict_does_not_depend_on_the_clock() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("minus.pdl");
    let rule = "def Minus : Pat<(arith.subf $a, $b), (arith.addf $a, (arith.negf $b))> { let drops = [fastmath]; }";
    let timed = "func.func private @rtclock() -> f64
                 func.func @f(%start: f64) -> f64 {
                   %now = func.call @rtclock() : () -> f64
                   %taken = arith.subf %now, %start : f64
                   return %taken : f64
                 }";
    std::fs::write(&path, format!("include \"arith.pdl\"\n{rule}")).unwrap();
    let examples = format!("include \"minus.pdl\"\ndef Timed : Example<[{{ {timed} }}], [{{ }}]>;");
    std::fs::write(path.with_extension("test.pdl"), examples).unwrap();
    let verdicts = patternc(&["check", "--prove", path.to_str().unwrap()], b"").errors;
    assert!(verdicts.contains("tested Minus (") && !verdicts.contains("went wrong"), "{verdicts}");
}

#[test]
fn a_position_that_is_wrong_at_every_rank_is_found_without_running() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ranks.pdl");
    for (result, expected) in
        [("$m.sizes[$m.type.rank]", 1), ("$m.sizes[2]", 0), ("(llvm.extractvalue $m, position = [1])", 1)]
    {
        let rule = format!("def Wrong : Pat<(memref.dim MemRef:$m, _), {result}> {{ let pass = MemRefToLLVM; }}");
        std::fs::write(&path, format!("include \"memref-pass.pdl\"\n{rule}")).unwrap();
        let Outcome { status, errors, .. } = patternc(&["check", path.to_str().unwrap()], b"");
        assert_eq!(status, Some(expected), "{errors}");
    }
}
