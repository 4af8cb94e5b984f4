//! `patternc import`, on records as `llvm-tblgen --dump-json` prints them. tests/peers/import_guide.py runs the real one.

use serde_json::{Map, Value, json};

use crate::support::{Outcome, opt, patternc};

struct Records(Map<String, Value>);

fn def(name: &str) -> Value {
    json!({ "kind": "def", "def": name })
}

/// An argument that is `?` is only a name.
fn dag(operator: &str, arguments: &[(Value, &str)]) -> Value {
    let arguments: Vec<Value> =
        arguments.iter().map(|(value, name)| json!([value, Some(name).filter(|it| !it.is_empty())])).collect();
    json!({ "kind": "dag", "operator": def(operator), "args": arguments })
}

impl Records {
    fn new() -> Self {
        let mut records = Self(Map::from_iter([("!instanceof".to_owned(), json!({}))]));
        records.add(
            "Acme",
            &["Dialect"],
            json!({ "name": "acme", "cppNamespace": "::acme", "useDefaultTypePrinterParser": 1 }),
        );
        for (name, test) in [("Int", "($_self.isSignlessInteger())"), ("Odd", "isOdd($_self)")] {
            records.add(&format!("Is{name}"), &["CPred"], json!({ "predExpr": test }));
            records.add(name, &["TypeConstraint"], json!({ "predicate": def(&format!("Is{name}")) }));
        }
        records.add("Same", &["Trait"], json!({ "trait": "SameOperandsAndResultType" }));
        records.add("replaceWithValue", &[], json!({}));
        records
    }

    fn add(&mut self, name: &str, classes: &[&str], mut fields: Value) {
        for class in classes {
            let list = &mut self.0["!instanceof"][class];
            *list = list.as_array().into_iter().flatten().cloned().chain([json!(name)]).collect();
        }
        (fields["!name"], fields["!superclasses"]) = (json!(name), json!(classes));
        self.0.insert(name.to_owned(), fields);
    }

    /// An op with one operand and one result.
    fn op(&mut self, name: &str, constraint: &str, mut fields: Value) {
        (fields["opName"], fields["opDialect"]) = (json!(name), def("Acme"));
        fields["arguments"] = dag("ins", &[(def(constraint), "x")]);
        fields["results"] = dag("outs", &[(def(constraint), "y")]);
        self.add(name, &["Op"], fields);
    }

    fn import(&self, arguments: &[&str]) -> Outcome {
        patternc(&[&["import", "-"], arguments].concat(), Value::from(self.0.clone()).to_string().as_bytes())
    }
}

#[test]
fn an_imported_op_reads_its_custom_form_and_its_pattern_runs() {
    let mut records = Records::new();
    let summary = "Says \"no\"\n}; def";
    records.op(
        "flip",
        "Int",
        json!({ "traits": [def("Same")], "summary": summary, "assemblyFormat": "$x attr-dict `:` type($y)" }),
    );
    let x = || [(Value::Null, "x")];
    let twice = json!({ "sourcePattern": dag("flip", &[(dag("flip", &x()), "")]), "resultPatterns": [dag("replaceWithValue", &x())] });
    records.add("Twice", &["Pattern"], twice);
    let folder = tempfile::tempdir().unwrap();
    let [rules, depfile] = ["acme.pdl", "acme.d"].map(|name| folder.path().join(name).display().to_string());
    let outcome = records.import(&["-o", &rules, "--depfile", &depfile]);
    assert_eq!(outcome.errors, "imported `acme`: 1 op, 0 types, 0 attributes, 0 enums, 1 pattern\n");
    assert!(std::fs::read_to_string(depfile).unwrap().starts_with(&rules));
    let input = "func.func @f(%a: i8) -> i8 {\n%b = acme.flip %a : i8\n%c = acme.flip %b : i8\nreturn %c : i8\n}";
    assert!(opt(&["--rules", &rules], input).contains("return %arg0"));
    assert_eq!(patternc(&["opt", "--rules", &rules], input.replace("i8", "f32").as_bytes()).status, Some(1));
}

#[test]
fn what_is_cpp_is_left_out_and_counted() {
    let mut records = Records::new();
    records.op("parsed", "Odd", json!({ "hasCustomAssemblyFormat": 1 }));
    records.op("inferred", "Int", json!({ "assemblyFormat": "$x attr-dict `:` type($x)" }));
    records.add("Native", &["NativeCodeCall"], json!({}));
    let x = [(Value::Null, "x")];
    records.add(
        "Calls",
        &["Pattern"],
        json!({ "sourcePattern": dag("parsed", &x), "resultPatterns": [dag("Native", &x)] }),
    );
    let odd = dag("inferred", &[(def("Odd"), "x")]);
    records.add(
        "Tests",
        &["Pattern"],
        json!({ "sourcePattern": odd, "resultPatterns": [dag("replaceWithValue", &x)] }),
    );
    let Outcome { output, errors, .. } = records.import(&[]);
    for line in [
        "(ins Type:$x)",
        "// No custom form: its parser is C++.",
        "`Calls` is left out: `Native` is C++",
        "`Tests` is left out: `Odd`",
    ] {
        assert!(output.contains(line), "{line}\n{output}{errors}");
    }
    assert!(!output.contains("let format") && !output.contains("Pat<"), "{output}");
    assert!(errors.contains("2 without a custom form") && errors.contains("2 left out"), "{errors}");
}

/// What `opt` makes of a function's body, in the generic form, with the imported rules.
fn rewritten(records: &Records, body: &str) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let rules = folder.path().join("acme.pdl").display().to_string();
    assert_eq!(records.import(&["-o", &rules]).status, Some(0));
    let input = format!("func.func @f(%x: i8, %t: tensor<?xi8>) {{\n{body}\nreturn\n}}");
    patternc(&["opt", "--rules", &rules, "--mlir-print-op-generic"], input.as_bytes())
}

#[test]
fn a_pattern_sees_the_default_of_an_absent_attribute() {
    let mut records = Records::new();
    records.add("Flag", &["Attr"], json!({ "storageType": "::mlir::BoolAttr", "isOptional": 1 }));
    records.add("On", &["Attr"], json!({ "baseAttr": def("Flag"), "isOptional": 1, "defaultValue": "true" }));
    for (name, attribute) in [("old", "On"), ("new", "Flag")] {
        records.op(name, "Int", json!({}));
        records.0[name]["arguments"] = dag("ins", &[(def("Int"), "x"), (def(attribute), "flag")]);
    }
    let names = [(Value::Null, "x"), (Value::Null, "flag")];
    let pattern = json!({ "sourcePattern": dag("old", &names), "resultPatterns": [dag("new", &names)] });
    records.add("Renew", &["Pattern"], pattern);
    for (written, kept) in [("", "true"), ("<{flag = false}>", "false")] {
        let output = rewritten(&records, &format!("%y = \"acme.old\"(%x) {written} : (i8) -> i8")).output;
        assert!(output.contains(&format!("\"acme.new\"(%arg0) <{{flag = {kept}}}>")), "{output}");
    }
}

#[test]
fn a_pattern_matches_flags_by_their_bits() {
    let mut records = Records::new();
    let cases = [("none", 0), ("a", 1), ("b", 2), ("both", 3)];
    for (case, value) in cases {
        records.add(case, &[], json!({ "symbol": case, "str": case, "value": value }));
    }
    let fields = json!({ "className": "Bits", "bitwidth": 32, "enumerants": cases.map(|case| def(case.0)) });
    records.add("Bits", &["Attr", "EnumInfo", "BitEnumBase"], fields);
    records.op("mark", "Int", json!({}));
    records.0["mark"]["arguments"] = dag("ins", &[(def("Int"), "x"), (def("Bits"), "bits")]);
    for case in ["none", "both"] {
        let source = dag("mark", &[(Value::Null, "x"), (def(case), "")]);
        let pattern =
            json!({ "sourcePattern": source, "resultPatterns": [dag("replaceWithValue", &[(Value::Null, "x")])] });
        records.add(&format!("Drop_{case}"), &["Pattern"], pattern);
    }
    for (bits, stays) in [(0, false), (1, true), (3, false)] {
        let outcome = rewritten(&records, &format!("%y = \"acme.mark\"(%x) <{{bits = {bits} : i32}}> : (i8) -> i8"));
        assert_eq!((outcome.status, outcome.output.contains("acme.mark")), (Some(0), stays), "{}", outcome.errors);
    }
}

#[test]
fn segment_sizes_are_kept_and_never_guessed() {
    let mut records = Records::new();
    records.add("Ints", &["Variadic"], json!({ "baseType": def("Int") }));
    for (name, kind) in [("take", "AttrSizedOperandSegments"), ("give", "AttrSizedResultSegments")] {
        records.add(kind, &["Trait"], json!({ "trait": kind }));
        let format = "$x attr-dict `:` functional-type($x, $y)";
        records.op(name, "Ints", json!({ "traits": [def(kind)], "assemblyFormat": format }));
    }
    let output = rewritten(&records, "acme.take %x, %x : (i8, i8) -> ()").output;
    assert!(output.contains("<{operandSegmentSizes = array<i32: 2>}>"), "{output}");
    assert!(records.import(&[]).output.contains("`acme.give` is not declared"));
}

#[test]
fn tensors_of_the_same_type_may_differ_in_what_is_known() {
    let mut records = Records::new();
    records.add("IsTensor", &["CPred"], json!({ "predExpr": "::llvm::isa<::mlir::TensorType>($_self)" }));
    records.add("Tensor", &["TypeConstraint"], json!({ "predicate": def("IsTensor") }));
    records.op("flip", "Tensor", json!({ "traits": [def("Same")] }));
    for (ty, status) in [("4xi8", 0), ("*xi8", 0), ("4xi16", 1), ("4x4xi8", 1)] {
        let outcome = rewritten(&records, &format!("%y = \"acme.flip\"(%t) : (tensor<?xi8>) -> tensor<{ty}>"));
        assert_eq!(outcome.status, Some(status), "{ty}: {}", outcome.errors);
    }
}

#[test]
fn an_op_that_allocates_no_result_of_its_own_is_not_removable() {
    let mut records = Records::new();
    records.add("Alloc", &["MemoryEffect"], json!({ "effect": "::mlir::MemoryEffects::Allocate" }));
    records.add("Allocating", &["MemoryEffects"], json!({ "effects": [def("Alloc")] }));
    records.op("reserve", "Int", json!({ "traits": [def("Allocating")] }));
    assert!(records.import(&[]).output.contains("def acme.reserve : Op<[]>"));
}

#[test]
fn a_format_of_the_users_stands_for_a_custom_directive() {
    let mut records = Records::new();
    records.op(
        "pass",
        "Int",
        json!({ "traits": [def("Same")], "assemblyFormat": "custom<Typed>($x, type($x)) attr-dict" }),
    );
    assert!(records.import(&[]).output.contains("`custom<Typed>` is C++"));
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("mine.pdl"), "def Typed<$value, $type> : Format<\"$value `as` $type\">;")
        .unwrap();
    let rules = folder.path().join("acme.pdl").display().to_string();
    assert_eq!(records.import(&["--formats", "mine.pdl", "-o", &rules]).status, Some(0));
    assert!(
        opt(&["--rules", &rules], "func.func @f(%a: i8) {\n%b = acme.pass %a as i8\nreturn\n}").contains("%arg0 as i8")
    );
}

#[test]
fn an_addition_gives_a_format_and_a_check_but_not_to_a_built_in_op() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name).display().to_string()
    };
    write("acme.pdl", "def acme.wait : Op<[]> { let attributes = (ins Int<i64>:$ticks); }");
    let addition = "def : Addition<acme.wait> { let format = \"ticks($ticks)\"; require $ticks < 9, \"too long\"; }";
    let rules = write("mine.pdl", &format!("include \"acme.pdl\"\ndef ticks<$n> : Format<\"`for` $n\">;\n{addition}"));
    assert!(opt(&["--rules", &rules], "\"acme.wait\"() <{ticks = 3}> : () -> ()").contains("acme.wait for 3"));
    assert!(patternc(&["opt", "--rules", &rules], b"acme.wait for 9").errors.contains("too long"));
    let rules = write("mine.pdl", "include \"arith.pdl\"\ndef : Addition<arith.addi> { let summary = \"\"; }");
    assert!(patternc(&["check", &rules], b"").errors.contains("a built-in op takes no additions"));
}

#[test]
fn wrong_input_says_what_to_do() {
    let records = Records::new();
    assert!(records.import(&["--dialect", "acne"]).errors.contains("did you mean `acme`?"));
    assert!(patternc(&["import", "-"], b"{}").errors.contains("not from `llvm-tblgen --dump-json`"));
    assert!(patternc(&["import", "-"], b"def A;").errors.contains("not JSON"));
    let ods = "examples/own-opt/ClipOps.td";
    assert!(
        patternc(&["import", ods, "--tblgen", "./no-such-program"], b"")
            .errors
            .contains("cannot run `./no-such-program`")
    );
    assert!(patternc(&["opt", "--rules", ods], b"").errors.contains("patternc import"));
    assert!(patternc(&["opt"], b"acme.flip").errors.contains("patternc import"));
}
