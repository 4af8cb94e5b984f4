//! Where and why the reader refuses a text.

use crate::support::{function, on_threads, print, reprint, try_read, with_attribute};

/// One case a line: a text with `§` where the fault is, ` => `, and a part of the message.
const ATTRIBUTES: &str = r#"
§256 : i8 => `256` is out of range for `i8`
§-129 : i8 => `-129` is out of range for `i8`
§128 : si8 => out of range for `si8`
§-1 : ui8 => out of range for `ui8`
§9223372036854775808 : index => out of range for `index`
§18446744073709551616 => out of range for `i64`
§1 : f32 => `1` is not a value of `f32`
§1.5 : i32 => `1.5` is not a value of `i32`
§0x1FFFF : f16 => too many bits for `f16`
§-0x1 : f32 => take no `-`
"a§\q" => unknown escape
§nonsense => expected an attribute, found `nonsense`
§@1 => expected a symbol name
{b, §b} => `b` is given twice
{§"" = 1} => cannot be empty
[1 §2] => expected `,` or `]`, found `2`
array<§i7: 1> => cannot hold `i7`
array<i32: §true> => `true` is not a value of `i32`
dense<§[1]> : tensor<2xi8> => the shape [1], but their type has [2]
dense<[[1], §2]> : tensor<2x1xi8> => another shape
dense<[1, §300]> : tensor<2xi8> => `300` is out of range for `i8`
dense<1> : §tensor<?xi8> => static shape
dense<§> : tensor<1xi8> => needs elements
dense<§"0x010203"> : tensor<2xi8> => holds 3 bytes, but its type needs 2
dense<§"12"> : tensor<1xi8> => must be `0x`
dense<§1> : tensor<1xcomplex<i8>> => expected a complex number
dense<§(1, 2)> : tensor<2xi8> => a pair is not a value of `i8`
sparse<[[0, §2]], [1]> : tensor<2x2xi8> => the index 2 is outside a dimension of size 2
sparse<§[[0]], [1]> : tensor<2x2xi8> => each with 2 indices
dense_resource<r> : §i8 => needs a shaped type
affine_map<(i) -> (i §* i)> => not affine
affine_map<(i) -> (2 §mod i)> => not affine
affine_map<(i, §i) -> ()> => `i` is defined twice
affine_map<(i) -> (§j)> => neither a dimension nor a symbol
affine_set<(i) : (i > §0)> => expected `>=`, `<=` or `==`
[distinct[1]<2>, distinct[§1]<3>] => already holds `2 : i64`
loc(§1) => expected a location
loc("f":§4294967296) => not a line or a column
§#gone => the alias `#gone` is not defined
#t.tag<§(>)> => this `(` is never closed
§#builtin.tag => without their dialect's name
§i16777216 => wider than the limit
complex<§index> => cannot be the element type
tensor<2x§none> => cannot be the element type of a tensor
tensor<2§f32> => expected `x`
tensor<§9223372036854775808xf32> => does not fit in 64 bits
tensor<*xf32§, 1> => cannot have an encoding
vector<§0xf32> => positive constants
memref<2xf32, §strided<[1, 1]>> => is for rank 2, but the memref has rank 1
memref<*xf32, §strided<[]>> => cannot have a layout
memref<f32, 1, §2> => nothing may follow
memref<f32, §1.0> => neither a layout nor a memory space
"#;

const FILES: &str = r#"
"t.op"() :§ => expected a type, found the end of the input
"t.op"() ({§ => expected `}`
§"t.op => does not end on its line
§""() : () -> () => cannot be empty
§} => expected an op, found `}`
§t.custom 1, 2 => `t.custom` is not a declared op
§t.slots => has no custom form
"t.op"() : §i1 => expected a function type
"t.op"(%x) : §() -> () => has 1 operand, but its type lists 0
§%a, %b = "t.op"() : () -> i1 => has 1 result, but is given names for 2
%a:§0 = "t.op"() : () -> () => cannot stand for 0 results
%a, §%a = "t.op"() : () -> (i1, i1) => `%a` is defined twice
%a = "t.op"() : () -> i1 "t.op"() ({ §%a = "t.op"() : () -> i1 }) : () -> () => `%a` is defined twice
"t.op"(§%x, %w) : (i1, i1) -> () => the value `%x` is not defined
%a = "t.op"() : () -> i1 "func.func"() ({ "t.op"(§%a) : (i1) -> () }) : () -> () => the value `%a` is not defined
%a = "t.op"() : () -> i1 "t.op"(§%a#1) : (i1) -> () => `%a` has no result #1
%a = "t.op"() : () -> i1 "t.op"(§%a) : (i2) -> () => `%a` is used as `i2`, but its type is `i1`
%a = "t.op"(§%a) : (!t.n<1 2>) -> !t.n<12> => is used as `!t.n<1 2>`, but its type is `!t.n<12>`
"t.op"() ({ "t.br"()[§^x] : () -> () }) : () -> () => the block `^x` is not defined
"t.op"() ({ ^x: "t.op"() ({ "t.br"()[§^x] : () -> () }) : () -> () }) : () -> () => the block `^x` is not defined
"t.op"() ({ ^x: §^x: }) : () -> () => `^x` is defined twice
"t.op"() {a, §a} : () -> () => `a` is given twice
"t.slots"() <{unit}> {§unit} : () -> () => `unit` is given twice
"t.slots"() <§1> : () -> () => needs a dictionary
"t.slots"() {§int = 1} : () -> () => `int` of `t.slots` must be an integer of type `i32`, not `1 : i64`
"t.slots"() {§order = 1} : () -> () => holds one of 0 (weak), 2 (strong)
"t.slots"() {§axis = #t<axis z>} : () -> () => must be `#t<axis ...>` with one of `x`, `y`
§"t.groups"() : () -> () => needs the attribute `operandSegmentSizes`
"t.groups"() {§operandSegmentSizes = array<i32: 0>} : () -> () => has 2 operand groups
"t.groups"() {§operandSegmentSizes = array<i32: 1, -1>} : () -> () => a negative size
"t.groups"() {§operandSegmentSizes = array<i32: 1, 0>} : () -> () => has 0 operands, but
#a = 1 §#a = 2 => the alias `#a` is defined twice
§!a.b = i1 => cannot be an alias's name
"func.func"() {a = §!late} : () -> () !late = i1 => the alias `!late` is not defined
"t.op"() : () -> () loc(§#gone) => the alias `#gone` is not defined
"t.op"() : () -> () loc(§#n) #n = 1 => expected a location
"func.func"() {a = distinct[0]<1>} : () -> () "t.op"() {a = distinct[§0]<2>} : () -> () => already holds
{-# §other: {} #-} => expected `dialect_resources`
{-# dialect_resources: {builtin: {b: §"0x03000000"}} #-} => a blob must be
§; ModuleID = 'a.c' => LLVM IR
§define i32 @f() { => LLVM IR
§%T = type { i32 } => LLVM IR
"#;

#[track_caller]
fn check(marked: &str, message: &str) {
    let Err(fault) = try_read(marked.replace('§', "")) else { panic!("this was read: {marked}") };
    assert!(fault.message.contains(message), "{fault:?} for {marked}");
    assert_eq!(Some(fault.at.0 as usize), marked.find('§'), "{fault:?} for {marked}");
}

fn cases(table: &str) -> impl Iterator<Item = (&str, &str)> {
    table.trim().lines().map(|line| line.split_once(" => ").unwrap())
}

#[test]
fn types_and_attributes() {
    cases(ATTRIBUTES).for_each(|(marked, message)| check(&with_attribute(marked), message));
}

#[test]
fn ops_and_files() {
    cases(FILES).for_each(|(marked, message)| check(marked, message));
    check("\"t.op\"()§ // no type\n\n\"t.op\"() : () -> ()", "expected `:`, found a string");
}

#[test]
fn other_kinds_of_file() {
    let cases: [(&[u8], &str); 5] = [
        (b"ML\xefR\x0d", "bytecode"),
        (b"BC\xc0\xde", "bitcode"),
        (b"\xff\xfe/\0/\0", "UTF-16"),
        (b"/\0/\0", "UTF-16"),
        (b"  \0", "the byte 0x00"),
    ];
    for (source, message) in cases {
        assert!(try_read(source).is_err_and(|fault| fault.message.contains(message)), "{message}");
    }
}

#[test]
fn advice() {
    let Err(fault) = try_read("func.fnuc @f()") else { panic!() };
    assert_eq!(fault.notes, ["did you mean `func.func`?"]);
    assert!(fault.help.is_some_and(|help| help.contains("generic form") && help.contains("--rules")));
    let Err(fault) = try_read("#a = 1 #a = 2") else { panic!() };
    assert_eq!((fault.related[0].0.0, &*fault.related[0].1), (0, "first defined here"));
}

#[test]
fn the_first_fault_is_reported_whichever_unit_has_it() {
    let good = function("f", "").repeat(2000);
    let source = format!("{good}{}{good}{}}}", function("g", "§?"), function("h", "?"));
    on_threads(3, || check(&source, "expected an op, found `?`"));
}

#[test]
fn nesting_is_limited() {
    let nestings = [
        ("", "\"t.op\"() ({", "", "}) : () -> ()", ""),
        ("!a = ", "tuple<", "", ">", ""),
        ("!a = ", "(", "", ") -> ()", ""),
        ("#a = ", "[", "", "]", ""),
        ("#a = ", "{a = ", "1", "}", ""),
        ("#a = ", "#t.a : tensor<i1, ", "1", ">", ""),
        ("#a = loc(", "\"n\"(", "unknown", ")", ")"),
        ("#a = affine_map<(i) -> (", "(", "i", ")", ")>"),
        ("#a = affine_map<(i) -> (", "-", "i", "", ")>"),
        ("#a = affine_map<(i) -> (", "", "i", " floordiv 3", ")>"),
    ];
    let is_too_deep = |source: String| try_read(source).is_err_and(|fault| fault.message.contains("nested"));
    on_threads(1, || {
        for (start, open, middle, close, end) in nestings {
            let nest = |depth| [start, &open.repeat(depth), middle, &close.repeat(depth), end].concat();
            reprint(&nest(490));
            assert!(is_too_deep(nest(1001)) && is_too_deep(nest(100_000)), "{open}{close}");
        }
        assert!(is_too_deep(format!("#a = dense<{}", "[".repeat(100_000))));
        for (sigil, open, close) in [('!', "tuple<", ">"), ('#', "[", "]")] {
            let chain = (0..1001).map(|i| format!("{sigil}a{} = {open}{sigil}a{i}{close}\n", i + 1));
            assert!(is_too_deep(format!("{sigil}a0 = i1\n{}", chain.collect::<String>())));
        }
    });
}

/// Damages each of the texts above in every place. Whatever is still read must print as something that is read too.
#[test]
fn damaged_text_never_panics() {
    let attributes = cases(ATTRIBUTES).map(|case| function("f", &with_attribute(case.0)));
    for source in attributes.chain(cases(FILES).map(|case| case.0.into())).map(|text| text.replace('§', "")) {
        for at in 0..source.len() {
            let (before, after) = (&source[..at], &source[at + 1..]);
            for damaged in [before.into(), format!("{before}{after}"), format!("{before}\"{after}")] {
                if let Ok(module) = try_read(&damaged) {
                    assert!(try_read(print(&module, &damaged, true)).is_ok(), "{damaged}");
                }
            }
        }
    }
}
