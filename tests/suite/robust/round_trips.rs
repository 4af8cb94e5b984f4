//! Printing and then reading gives the same IR, for random modules. The generic form shows all that the IR
//! holds, so two modules are the same if it is.

use std::cell::Cell;

use patternc::Pipeline;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{passes, rewrite};
use crate::property::for_all;
use crate::support::{LOWER, files, read};
use crate::workloads::kernels;

fn generic(text: &str) -> Result<String, patternc::Error> {
    rewrite(Pipeline::new().print_generic(true), text)
}

fn assert_round_trips(text: &str) -> String {
    let explain = |error| panic!("{error}\nfrom\n{text}");
    let expected = generic(text).unwrap_or_else(explain);
    for (is_generic, has_locations) in [(true, false), (false, false), (false, true)] {
        let printed = rewrite(Pipeline::new().print_generic(is_generic).print_debug_info(has_locations), text).unwrap();
        assert_eq!(generic(&printed).unwrap_or_else(explain), expected, "from\n{text}\nby way of\n{printed}");
    }
    expected
}

#[test]
fn random_programs_before_and_after_lowering() {
    for_all(10, (1..=4usize, any::<u64>().no_shrink()), |(functions, seed)| {
        let program = kernels::generate(kernels::Shape::Kernels, functions, seed);
        assert_round_trips(&program);
        assert_round_trips(&rewrite(&passes(&LOWER), &program).unwrap());
    });
}

/// Each type and attribute is written as it should be printed, so nothing can be lost unseen.
#[test]
fn random_types_and_attributes() {
    let op = (attribute(), ty()).prop_map(|(a, ty)| format!("\"test.op\"() {{a = [{a}]}} : () -> tuple<{ty}>"));
    for_all(40, vec(op, 1..20), |ops| {
        let printed = assert_round_trips(&ops.join("\n"));
        ops.iter().for_each(|op| assert!(printed.contains(op), "{op}\nis not in\n{printed}"));
    });
}

/// A word of the sample of some dialect's syntax is dropped, or another takes its place. Some results are still valid.
#[test]
fn random_changes_to_every_dialects_syntax() {
    let paths = files("tests/syntax").into_iter().filter(|path| !path.starts_with("tests/syntax/invalid"));
    let (samples, valid): (Vec<String>, _) = (paths.map(|path| read(&path)).collect(), Cell::new(0));
    for_all(12 * samples.len() as u32, any::<([Index; 3], Option<Index>)>(), |([sample, part, place], other)| {
        let part = *part.get(&sample.get(&samples).split("// -----").collect::<Vec<_>>());
        let mut words: Vec<&str> = part.split_inclusive([' ', '\n', '<', '>', '(', ')', ',']).collect();
        let other = other.map_or("", |other| *other.get(&words));
        *place.get_mut(&mut words) = other;
        if words.concat() != part && generic(&words.concat()).is_ok() {
            assert_round_trips(&words.concat());
            valid.set(valid.get() + 1);
        }
    });
    assert!(valid.get() > 20, "{valid:?}");
}

fn one_of(choices: &'static [&'static str]) -> impl Strategy<Value = &'static str> {
    select(choices)
}

fn several(item: BoxedStrategy<String>) -> impl Strategy<Value = String> {
    vec(item, 0..4).prop_map(|items| items.join(", "))
}

fn string() -> impl Strategy<Value = String> {
    let piece = one_of(&["a", " ", "\\22", "\\\\", "\\0A", "\\00", "\\FF", "//", "{", "}", ">", "#-}", "%0", "!a"]);
    vec(piece, 0..5).prop_map(|pieces| format!("\"-{}\"", pieces.concat()))
}

fn ty() -> impl Strategy<Value = String> {
    let scalar = || one_of(&["i1", "i8", "si16", "ui64", "i129", "index", "f16", "bf16", "f32", "f80", "f8E5M2"]);
    let shaped = || {
        let shape = vec(one_of(&["0x", "1x", "?x", "4096x"]), 0..4);
        (shape, scalar()).prop_map(|(shape, scalar)| shape.concat() + scalar)
    };
    let flat = prop_oneof![
        scalar().prop_map(str::to_owned),
        (one_of(&["", "4x", "2x[8]x"]), scalar()).prop_map(|(shape, scalar)| format!("vector<{shape}{scalar}>")),
        (shaped(), string()).prop_map(|(shaped, encoding)| format!("tensor<{shaped}, {encoding}>")),
        (shaped(), one_of(&["", ", 3", ", #test.space<\"a>\">"]))
            .prop_map(|(it, space)| format!("memref<{it}{space}>")),
        (one_of(&["tensor", "memref"]), scalar()).prop_map(|(name, scalar)| format!("{name}<*x{scalar}>")),
        // A name stands for one struct throughout a file.
        string().prop_map(|name| format!("!llvm.struct<{name}, (array<{} x i8>, ptr<1>)>", name.len())),
    ];
    flat.prop_recursive(4, 16, 3, |inner| {
        prop_oneof![
            several(inner.clone()).prop_map(|items| format!("tuple<{items}>")),
            (several(inner.clone()), inner.clone()).prop_map(|(inputs, last)| format!("({inputs}) -> (i1, {last})")),
            (string(), inner).prop_map(|(text, inner)| format!("!test.any<{text}, {inner}>")),
        ]
    })
}

fn attribute() -> impl Strategy<Value = String> {
    let number = || -127..=127i128;
    let flat = prop_oneof![
        (number(), one_of(&["i8", "si32", "index", "i200"])).prop_map(|(number, ty)| format!("{number} : {ty}")),
        number().prop_map(|number| format!("{} : i128", number << 100)),
        one_of(&["1.500000e+00", "-0.000000e+00", "0x7FC00001", "0xFF800000"]).prop_map(|it| format!("{it} : f32")),
        string(),
        string().prop_map(|name| format!("@a::@{name}")),
        number().prop_map(|number| format!("dense<[{number}, {}]> : tensor<2xi32>", number + 1)),
        number().prop_map(|number| format!("array<i16: {number}, 0>")),
        ty(),
    ];
    let entry = |(i, value): (usize, String)| format!("k{i} = {value}");
    flat.prop_recursive(3, 12, 3, move |inner| {
        let entries =
            vec(inner.clone(), 0..4).prop_map(move |all| Vec::from_iter(all.into_iter().enumerate().map(entry)));
        prop_oneof![
            several(inner).prop_map(|items| format!("[{items}]")),
            entries.prop_map(|entries| format!("{{{}}}", entries.join(", "))),
        ]
    })
}
