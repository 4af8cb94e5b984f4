//! Which spellings are one value.

use patternc_engine::ir::{Attr, Body, List, Module};

use crate::support::{read, with_attribute};

/// Each inner list has spellings of one attribute, and no two lists have the same.
fn check(aliases: &str, classes: &[&[&str]]) {
    let all: Vec<(usize, &str)> =
        classes.iter().enumerate().flat_map(|(class, texts)| texts.iter().map(move |&text| (class, text))).collect();
    let array = all.iter().map(|entry| entry.1).collect::<Vec<_>>().join(", ");
    let module = read(&format!("{aliases}\n{}", with_attribute(&format!("[{array}]"))));
    let attributes = listed(&module);
    for ((class, text), &attribute) in all.iter().zip(&attributes) {
        for ((other_class, other_text), &other) in all.iter().zip(&attributes) {
            assert_eq!(
                module.context.same_attribute(attribute, other),
                class == other_class,
                "{text} and {other_text}"
            );
        }
    }
}

fn listed(Module { context, root, .. }: &Module) -> Vec<Attr> {
    let op = root.first_op(root.entry(root.regions(root.first_op(Body::TOP))[0]));
    let (_, array) = context.entries(root.attributes(op)).next().unwrap();
    context.words(List::from_word(context.words(array)[0])).iter().map(|&word| Attr::from_word(word)).collect()
}

#[test]
fn numbers() {
    check(
        "",
        &[
            &["0.1 : f16", "0x2E66 : f16", "9.997550e-02 : f16"],
            &["0.0 : f32"],
            &["-0.0 : f32", "0x80000000 : f32"],
            &["1.5 : f80", "0x3FFFC000000000000000 : f80"],
            &[
                "dense<1.0> : tensor<2xbf16>",
                "dense<[0x3F80, 1.001]> : tensor<2xbf16>",
                "dense<\"0x803F\"> : tensor<2xbf16>",
            ],
            &["dense<[\"a\", \"a\"]> : tensor<2x!t.s>", "dense<\"\\61\"> : tensor<2x!t.s>"],
            &["sparse<[[1]], [2]> : tensor<2xi8>", "sparse<[[0x1]], 2> : tensor<2xi8>"],
            &["array<f16: 0.1>", "array<f16: 0x2E66>"],
        ],
    );
}

#[test]
fn large_constants_keep_their_text_and_still_compare_by_value() {
    let listed = |last: u8| format!("dense<[{}{last}]> : tensor<200xi8>", "7, ".repeat(199));
    let hex = |last: u8| format!("dense<\"0x{}{last:02X}\"> : tensor<200xi8>", "07".repeat(199));
    let splat = "dense<7> : tensor<200xi8>";
    check("", &[&[&listed(1), &hex(1)], &[&listed(2), &hex(2)], &[&listed(7), &hex(7), splat]]);
    assert!(crate::support::reprint(&with_attribute(&hex(7))).contains(&hex(7)));
}

#[test]
fn undeclared_text() {
    check(
        "!i = i32\n!pair = tuple<!i, !i>\n!ring = !t.x<!ring>",
        &[
            &["!t.x<a b>", "!t.x< a  b >"],
            &["!t.x<ab>"],
            &["!t.x<a1>"],
            &["!t.x<a 1>"],
            &["!t.x<1.5>"],
            &["!t.x<1 .5>"],
            &["!t.x<\"a b\">"],
            &["!t.x<\"a  b\">"],
            &["!t.x<4x?xi32>", "!t.x<4 x ? x !i>"],
            &["!t.x<!pair>", "!t.x<tuple<i32,i32>>"],
            &["tensor<2x!t.x<a,b>>", "tensor<2 x !t.x<a, b>>"],
            &["!ring", "!t.x< !ring >"],
        ],
    );
}

#[test]
fn aliases_of_exponential_length() {
    let chain = |name: &str, comma: &str| -> String {
        (0..200).map(|i| format!("!{name}{} = !t.x<!{name}{i}{comma}!{name}{i}>\n", i + 1)).collect()
    };
    let aliases = format!("!a0 = i1\n!b0 = i1\n!c0 = i2\n{}{}{}", chain("a", ","), chain("b", ", "), chain("c", ","));
    check(&aliases, &[&["!a200", "!b200"], &["!c200"]]);
}
