//! What well-formed MLIR text prints as.

use crate::support::{function, in_module, on_threads, print, read, read_range, reprint, try_read, with_attribute};
use patternc_engine::ir::{Attr, Body, Module, Op};
use patternc_engine::text;

/// One attribute a line. It prints as written, or as what follows ` => `.
const ATTRIBUTES: &str = r#"
unit => unit
1 => 1 : i64
- 0x10 : index => -16 : index
255 : i8 => -1 : i8
255 : ui8
-1 : i1 => true
1 : ui1
-9223372036854775808 : i64
18446744073709551615 : i64 => -1 : i64
18446744073709551615 : ui64
0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF : ui128 => 340282366920938463463374607431768211455 : ui128
-170141183460469231731687303715884105728 : si128
1. => 1.000000e+00 : f64
-0.0 : f32 => -0.000000e+00 : f32
0.30000000000000004 : f64
16777217.0 : f32 => 16777216.0 : f32
1.0e39 : f32 => 0x7F800000 : f32
0x3FC00000 : f32 => 1.500000e+00 : f32
0x7fc00001 : f32 => 0x7FC00001 : f32
0x3C00 : f16 => 1.000000e+00 : f16
0.1 : f16 => 9.997550e-02 : f16
0x7 : f4E2M1FN => 6.000000e+00 : f4E2M1FN
1.0e9 : f4E2M1FN => 6.000000e+00 : f4E2M1FN
465.0 : f8E4M3FN => 0x7F : f8E4M3FN
-0.0 : f8E4M3FNUZ => 0.000000e+00 : f8E4M3FNUZ
3.0 : f8E8M0FNU => 4.000000e+00 : f8E8M0FNU
1.10000000000000000002 : f80 => 1.100000e+00 : f80
3.14159265358979323851 : f80
0x3FFF8000000000000001 : f80
"a\"\\\n\t\00é" => "a\22\\\0A\09\00\C3\A9"
"a" : i32
@a::@"b c"
[1, 2.5, 3 : i32, 0x7FF0000000000000 : f64, unit, []] => [1, 2.500000e+00, 3 : i32, 0x7FF0000000000000 : f64, unit, []]
{z, "a b" = {}, m = unit} => {"a b" = {}, m, z}
array<i32>
array<i1: true, false>
array<i8: 255, 1> => array<i8: -1, 1>
array<ui64: 18446744073709551615>
array<i64: -9223372036854775808>
array<i128: -1, 170141183460469231731687303715884105727>
array<f32: 2.0, 0x7FC00000> => array<f32: 2.000000e+00, 0x7FC00000>
dense<[ [1,2] , [3,- 4] ]> : tensor<2x2xi8> => dense<[[1, 2], [3, -4]]> : tensor<2x2xi8>
dense<> : tensor<0xf32>
dense<(1.0, 2.0)> : tensor<3xcomplex<f32>> => dense<(1.000000e+00, 2.000000e+00)> : tensor<3xcomplex<f32>>
dense<[255, -1]> : tensor<2xi8> => dense<-1> : tensor<2xi8>
dense<[18446744073709551615, 0]> : tensor<2xui64>
dense<[-170141183460469231731687303715884105728, 0]> : tensor<2xi128>
dense<"0x0100000002000000"> : vector<2xi32> => dense<[1, 2]> : vector<2xi32>
dense<[ "a , b","//"]> : tensor<2x!t.s> => dense<["a , b", "//"]> : tensor<2x!t.s>
sparse<[[0,1]],[1.5]> : tensor<2x2xf32> => sparse<[[0, 1]], 1.500000e+00> : tensor<2x2xf32>
sparse<[[0, 0], [0, 0]], [1, 2]> : tensor<2x2xi8>
sparse<> : tensor<2xi8>
dense_resource<blob> : tensor<4xi8>
strided<[?, -1], offset: ?>
strided<[1], offset: 0> => strided<[1]>
affine_map<() -> ()>
affine_map<(i, j)[n] -> (n + 2 * i, i - j, 3 - i)> => affine_map<(d0, d1)[s0] -> (d0 * 2 + s0, d0 - d1, -d0 + 3)>
affine_map<(d0, d1) -> (d0 - d1 * 2, d0 - (d1 + 1), (d0 + d1) floordiv 2, -(d0 mod 2), (-d0) ceildiv 2, d0 - 1)>
affine_map<() -> (-7 floordiv 2, -7 ceildiv 2, -7 mod 2, 7 mod 0)> => affine_map<() -> (-4, -3, 1, 7 mod 0)>
affine_map<(d0)[s0] -> (s0 + (d0 - d0) ceildiv 3)> => affine_map<(d0)[s0] -> (s0)>
affine_map<(i, j) -> (j + i, i + i, i - i floordiv 4 * 4, (i * 8 + j) floordiv 4, (i * 8 + j) mod 4)> => affine_map<(d0, d1) -> (d0 + d1, d0 * 2, d0 mod 4, d0 * 2 + d1 floordiv 4, d1 mod 4)>
affine_set<(i) : ()> => affine_set<(d0) : (0 == 0)>
affine_set<(i)[n] : (i <= n, i * 2 == 4)> => affine_set<(d0)[s0] : (-d0 + s0 >= 0, d0 * 2 - 4 == 0)>
distinct[3]<>
distinct[0]<[1]>
loc(callsite("f"("a":1:2 to :9) at fused<"m">[unknown, "b":3, "c":1:2 to 3:4])) => loc(callsite("f"("a":1:2 to :9) at fused<"m">["b":3:0, "c":1:2 to 3:4]))
loc(fused["a"(unknown), fused["a", "b"]]) => loc(fused["a", "b"])
loc(fused["a":1:2 to 1:2]) => loc("a":1:2)
#t.tag
#t.tag<a -> b,  "}>", (c) [d] {e}> : i32
#t<tag<1>> => #t.tag<1>
#t<two words>
!t<box<4>> => !t.box<4>
tuple<i0, si8, ui16777215, index, none, bf16, tf32, f8E4M3B11FNUZ, complex<f128>, tuple<>>
(i1) -> (i1) => (i1) -> i1
() -> (() -> ())
vector<2x[4]xf32>
vector<index>
tensor<0 x ? x f32, "e"> => tensor<0x?xf32, "e">
tensor<2xf32, > => tensor<2xf32>
tensor<*xvector<2xi1>>
memref<2xf32, affine_map<(i) -> (i + 0)>, 0> => memref<2xf32>
memref<2xmemref<*xf32, 1>, strided<[2], offset: 1>, 3 : i32>
memref<2xf32, #t.layout, #t.space>
"#;

#[test]
fn types_and_attributes() {
    for line in ATTRIBUTES.trim().lines() {
        let (written, printed) = line.split_once(" => ").unwrap_or((line, line));
        let expected = in_module(&with_attribute(printed).replace("a = unit}", "a}"));
        assert_eq!(reprint(&with_attribute(written)), expected);
    }
}

/// Pairs of what is written and what is printed inside the module.
const OPS: &[(&str, &str)] = &[
    (
        r#"%a:2, %b = "t.op"(%a#1, %b, %a) : (i2, i3, i1) -> (i1, i2, i3)"#,
        r#"%0:3 = "t.op"(%0#1, %0#2, %0#0) : (i2, i3, i1) -> (i1, i2, i3)"#,
    ),
    (r#""t.op"() <[1]> {} : () -> (i1)"#, r#"%0 = "t.op"() <[1]> : () -> i1"#),
    (
        r#""t.op"() ({}, {^e:}, {^e(%x: i1): "t.br"(%y)[^c, ^b] : (i2) -> () ^b(%y: i2): ^c:}) : () -> ()"#,
        r#""t.op"() ({
}, {
^bb0:
}, {
^bb0(%arg0: i1):
  "t.br"(%0)[^bb2, ^bb1] : (i2) -> ()
^bb1(%0: i2):
^bb2:
}) : () -> ()"#,
    ),
    (
        r#""t.op"() ({%x = "t.op"(%y) : (i1) -> i1}) : () -> ()  %y = "t.op"() : () -> i1  %x = "t.op"() : () -> i2"#,
        r#""t.op"() ({
  %2 = "t.op"(%0) : (i1) -> i1
}) : () -> ()
%0 = "t.op"() : () -> i1
%1 = "t.op"() : () -> i2"#,
    ),
    (
        r#"%x = "t.op"() : () -> i1  "func.func"() ({%x = "t.op"(%x) : (i2) -> i2}) : () -> ()"#,
        r#"%0 = "t.op"() : () -> i1
"func.func"() ({
  %1 = "t.op"(%1) : (i2) -> i2
}) : () -> ()"#,
    ),
    (
        r#""t.slots"() <{unit, zz = 1, bool = false, callee = @f}> {type = i1, int = -1 : i32, b} : () -> ()"#,
        r#""t.slots"() <{bool = false, callee = @f, int = -1 : i32, type = i1, unit, zz = 1 : i64}> {b} : () -> ()"#,
    ),
    (
        r#""t.slots"() {order = 2, axis = #t<axis  y>, ints = array<i64: 1>, string = ""} : () -> ()"#,
        r#""t.slots"() <{axis = #t<axis y>, ints = array<i64: 1>, order = 2 : i64, string = ""}> : () -> ()"#,
    ),
    (r#""t.slots"() {flags = #t.flags<c,a>} : () -> ()"#, r#""t.slots"() <{flags = #t.flags<a, c>}> : () -> ()"#),
    (r#""t.slots"() {flags = #t<flags<a,b,c>>} : () -> ()"#, r#""t.slots"() <{flags = #t.flags<all>}> : () -> ()"#),
    (r#""t.slots"() <{flags = #t.flags<none>}> : () -> ()"#, r#""t.slots"() : () -> ()"#),
    (
        r#"%x = "t.groups"(%x) {operand_segment_sizes = array<i32: 0, 1>} : (i1) -> i1"#,
        r#"%0 = "t.groups"(%0) <{operandSegmentSizes = array<i32: 0, 1>}> : (i1) -> i1"#,
    ),
    (
        r#"!e = f32  !f = (!t.box<4 x !e>) -> !t.box<4xf32>  %x = "t.op"(%x) : !f"#,
        r#"%0 = "t.op"(%0) : (!t.box<4xf32>) -> !t.box<4xf32>"#,
    ),
];

#[test]
fn ops_blocks_and_regions() {
    for (written, printed) in OPS {
        let text = reprint(written);
        assert_eq!(text[text.find('"').unwrap()..], in_module(printed));
    }
    assert_eq!(reprint(" // nothing"), "\"builtin.module\"() ({\n^bb0:\n}) : () -> ()\n");
}

#[test]
fn aliases_and_resources_are_kept() {
    let aliases = "#n = 1 : i8\n#map = affine_map<(d0) -> (d0 + 1)>\n!m = memref<2xf32, #map>\n#tag = #t.tag<#n>\n";
    let resources = "{-# dialect_resources: {builtin: {b: \"0x0100000007\"}},\n external_resources: {x: {y: true}} #-}";
    let source = format!("{aliases}{resources}{}", with_attribute("[#n, !m, #tag, affine_map<(i) -> (1 + i)>]"));
    let module = in_module(&with_attribute("[1 : i8, memref<2xf32, #map>, #tag, #map]"));
    assert_eq!(reprint(&source), format!("{aliases}{module}\n{resources}\n"));
}

#[test]
fn aliases_of_aliases_stay_small() {
    let aliases: String = (1..200).map(|i| format!("!t{i} = tuple<!t{0}, !t{0}>\n", i - 1)).collect();
    assert!(reprint(&format!("!t0 = i1\n{aliases}{}", with_attribute("!t199"))).len() < 30_000);
}

#[test]
fn locations_are_printed_on_request() {
    let source = r#"#in = loc("i")
#used = loc("u"(#in))
"t.op"() ({
^b(%x: i1 loc(#late), %y: i1):
  %z = "t.op"() {a = #t.at<#used>} : () -> i1
}) : () -> () loc("f":1:2)
#late = loc("l")"#;
    let kept = "#in = loc(\"i\")\n#used = loc(\"u\"(#in))\n\"builtin.module\"";
    assert!(reprint(source).starts_with(kept) && !reprint(source).contains("late"));
    let expected = r#"#in = loc("i")
#used = loc("u"(#in))
#late = loc("l")
"builtin.module"() ({
  "t.op"() ({
  ^bb0(%arg0: i1 loc(#late), %arg1: i1 loc("in.mlir":4:23)):
    %0 = "t.op"() {a = #t.at<#used>} : () -> i1 loc("in.mlir":5:8)
  }) : () -> () loc("f":1:2)
}) : () -> () loc("in.mlir":1:1)
"#;
    assert_eq!(print(&read(source), source, true), expected);
}

/// Enough text for several units. Its strings and comments would mislead a careless skim.
fn functions() -> String {
    let ops = "^b(%x: i1):\n%y = \"t.op\"(%x) {s = \"}\\\"//\", d = dense<[1,\n2]> : tensor<2xi8>} : (i1) -> i1\n";
    (0..900).map(|i| function(&format!("f{i}"), ops)).collect()
}

#[test]
fn cuts_and_threads_do_not_show() {
    let source = format!("{}%v = \"t.op\"() : () -> i1\n{}", functions(), in_module(&functions()));
    // This op's unit needs a value from outside, so the file is read whole.
    let spoiler = "\"t.open_symbol\"(%v) : (i1) -> ()\n";
    let whole = format!("{source}{spoiler}");
    assert!(read(&source).units.len() > 8);
    assert_eq!(read(&whole).units.len(), 0);
    let expected = reprint(&whole).replace("  \"t.open_symbol\"(%0) : (i1) -> ()\n", "");
    for threads in [1, 2, 5] {
        assert!(on_threads(threads, || reprint(&source)) == expected, "on {threads} threads");
    }
}

#[test]
fn a_huge_unit_is_printed_in_its_place() {
    let blocks: String = (0..40_000).map(|i| format!("  \"t.br\"()[^bb{0}] : () -> ()\n^bb{0}:\n", i + 1)).collect();
    let source = [function("a", ""), function("b", &blocks), function("c", "")].join("\"t.op\"() : () -> ()\n");
    for threads in [1, 3] {
        assert!(on_threads(threads, || reprint(&source)) == in_module(&source));
    }
}

#[test]
fn a_unit_may_lose_its_ops() {
    let source = function("f", "");
    let mut module = read(&source);
    let op = module.units[0].first_op(Body::TOP);
    module.units[0].unlink_op(op);
    assert_eq!(print(&module, &source, false), reprint(""));
}

#[test]
fn files_as_other_editors_save_them() {
    let source = functions();
    let (expected, units) = (reprint(&source), read(&source).units.len());
    let variants = [
        source.replace('\n', "\r\n").into_bytes(),
        source.replace('\n', "\t").into_bytes(),
        source.replace('\n', " // } \" {\n").into_bytes(),
        [b"\xef\xbb\xbf// caf\xe9\n", source.trim_end().as_bytes()].concat(),
    ];
    for variant in variants {
        let module = try_read(&variant).unwrap();
        assert!(module.units.len() >= units && print(&module, "", false) == expected);
    }
}

#[test]
fn a_range_is_read_alone_and_keeps_its_offsets() {
    let source = "bad \"t.op\"() : () -> () bad";
    let module = read_range(source.as_bytes(), 3..23).unwrap();
    assert_eq!(module.root.loc(first_op(&module)).0, 4);
}

#[test]
fn a_failed_write_is_reported() {
    let source = functions();
    let result = text::print(
        &read(&source),
        Default::default(),
        &text::Source::new(source.as_bytes()),
        &mut &mut [0; 50_000][..],
    );
    assert_eq!(result.unwrap_err().kind(), std::io::ErrorKind::WriteZero);
}

#[test]
fn one_op_on_a_line() {
    let module = read(r#"%a:2 = "t.slots"(%a#1) <{unit}> ({"t.op"() : () -> ()}) : (i2) -> (i1, i2)"#);
    let line = text::print_op_line(&module.context, &module.root, first_op(&module));
    assert_eq!(line, r#"%2:2 = "t.slots"(%2#1) <{unit}> ({...}) : (i2) -> (i1, i2)"#);
}

#[test]
fn dense_elements() {
    let cases: [(_, Option<&[i64]>, _); 11] = [
        ("dense<[[1, 255], [3, 4]]> : tensor<2x2xi8>", Some(&[1, -1, 3, 4]), None),
        ("dense<7> : vector<3xindex>", Some(&[7, 7, 7]), Some("7 : index")),
        ("dense<[true, 1]> : vector<2xi1>", Some(&[1, 1]), Some("true")),
        ("dense<\"0xFEFFFEFF\"> : tensor<2xi16>", Some(&[-2, -2]), Some("-2 : i16")),
        ("dense<\"0x05\"> : tensor<3xi1>", Some(&[1, 0, 1]), None),
        ("dense<\"0xFF\"> : tensor<9xi1>", Some(&[1; 9]), Some("true")),
        ("dense<\"0x0000C03F\"> : tensor<2xf32>", None, Some("1.500000e+00 : f32")),
        ("dense<[1.0, 10.0e-1]> : tensor<2xf64>", None, Some("1.000000e+00 : f64")),
        ("dense<0> : tensor<1000000x1000000xi8>", None, Some("0 : i8")),
        ("dense<(1, 1)> : tensor<1xcomplex<i8>>", None, None),
        ("dense<> : tensor<0xi8>", Some(&[]), None),
    ];
    for (written, integers, splat) in cases {
        let module = read(&with_attribute(written));
        let (context, attr) = (&module.context, first_attribute(&module));
        assert_eq!(text::dense_integers(context, attr).as_deref(), integers, "{written}");
        assert_eq!(text::dense_splat(context, attr).map(|splat| context.show(splat)).as_deref(), splat, "{written}");
    }
}

#[test]
fn equal_floats_are_one_attribute() {
    let module = read(&with_attribute("{a = 0.5 : f32, b = 5.000000e-01 : f32, c = 0x3F000000 : f32}"));
    let values: Vec<_> = module.context.entries(first_attribute(&module)).map(|entry| entry.1).collect();
    assert_eq!(values, [values[0]; 3]);
}

fn first_op(module: &Module) -> Op {
    let body = &module.root;
    body.first_op(body.entry(body.regions(body.first_op(Body::TOP))[0]))
}

fn first_attribute(module: &Module) -> Attr {
    module.context.entries(module.root.attributes(first_op(module))).next().unwrap().1
}
