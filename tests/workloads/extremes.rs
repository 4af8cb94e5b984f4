//! Inputs that are large in one way only. Work that is more than linear in that way shows at once.

pub struct Extreme {
    pub name: &'static str,
    /// The size at which the benchmark runs it. The tests take a small share of this.
    pub size: usize,
    pub generate: fn(usize) -> String,
}

const fn extreme(name: &'static str, size: usize, generate: fn(usize) -> String) -> Extreme {
    Extreme { name, size, generate }
}

/// In today's syntax.
pub const CURRENT: &[Extreme] = &[
    extreme("uses of one value", 1_000_000, |n| {
        function(each(n / 2, |i| format!("%v{i} = arith.muli %x, %x : i32\n{}", used(&format!("v{i}")))))
    }),
    extreme("chain of ops", 1_000_000, |n| {
        function(each(n, |i| format!("%v{} = arith.muli %{}, %x : i32\n", i + 1, link(i))) + &used(&link(n)))
    }),
    extreme("chain of dead ops", 1_000_000, |n| {
        function(each(n, |i| format!("%v{} = arith.muli %{}, %x : i32\n", i + 1, link(i))))
    }),
    extreme("chain of ops that fold", 400_000, |n| {
        let op = |i| format!("%v{} = arith.addi %{}, %zero : i32\n{}", i + 1, link(i), used(&link(i + 1)));
        function("%zero = arith.constant 0 : i32\n".to_owned() + &each(n, op))
    }),
    extreme("chain of casts", 40_000, |n| {
        let cast = |i| format!("%v{} = unrealized_conversion_cast %{} : i{} to i{}\n", i + 1, link(i), 32 + i, 33 + i);
        function(each(n, cast) + &format!("\"test.use\"(%v{n}) : (i{}) -> ()\n", 32 + n))
    }),
    extreme("chain of blocks", 100_000, |n| {
        let block = |i| format!("cf.br ^b{i}(%{} : i32)\n^b{i}(%v{}: i32):\n", link(i), i + 1);
        function(each(n, block) + &used(&link(n)))
    }),
    extreme("blocks that branch back", 100_000, |n| {
        function(
            "cf.br ^b0\n^b0:\n".to_owned()
                + &each(n, |i| format!("cf.cond_br %c, ^b{0}, ^b{1}\n^b{0}:\n", i + 1, i / 2)),
        )
    }),
    extreme("ladder of empty blocks", 100_000, |n| {
        let rung = |i| format!("^l{i}:\ncf.cond_br %c{i}, ^l{0}, ^r{i}\n^r{i}:\ncf.br ^r{0}\n", i + 1);
        let conditions = each(n / 2, |i| format!("%c{i} = \"test.bit\"() : () -> i1\n"));
        function(format!("{conditions}cf.br ^l0\n{}^l{1}:\ncf.br ^r{1}\n^r{1}:\n", each(n / 2, rung), n / 2))
    }),
    extreme("cases of cf.switch", 100_000, |n| {
        let cases = each(n, |i| format!(",\n{i}: ^b{i}(%x : i32)"));
        let blocks = each(n, |i| format!("^b{i}(%v{i}: i32):\n{}return\n", used(&format!("v{i}"))));
        function(format!("cf.switch %x : i32, [default: ^end{cases}]\n{blocks}^end:\n"))
    }),
    extreme("cases of scf.index_switch", 100_000, |n| {
        let cases = each(n, |i| format!("case {} {{\n{}scf.yield\n}}\n", n - i, used("x")));
        function(format!("scf.index_switch %i\n{cases}default {{ }}\n"))
    }),
    extreme("regions in a row", 100_000, |n| function(each(n, |_| format!("scf.if %c {{ {} }}\n", used("x"))))),
    extreme("arguments", 100_000, |n| {
        format!("func.func @f(%x: i32{}) {{ return }}\n", each(n, |i| format!(", %m{i}: memref<f32>")))
    }),
    extreme("symbols", 200_000, |n| {
        each(n, |i| format!("func.func @f{i}() {{\ncall @f{}() : () -> ()\nreturn\n}}\n", i * 7 % n))
    }),
    extreme("symbols that rules add", 100_000, |n| function(each(n, |i| format!("cf.assert %c, \"message {i}\"\n")))),
    extreme("modules with types of their own", 200_000, |n| {
        each(n, |i| format!("module {{\nfunc.func @f(%a: memref<{i}xf32>) {{\nreturn\n}}\n}}\n"))
    }),
    extreme("aliases", 200_000, |n| {
        each(n, |i| format!("#a{i} = affine_map<(d) -> (d + {i})>\n"))
            + &each(n, |i| format!("func.func private @f{i}() attributes {{map = #a{i}}}\n"))
    }),
    extreme("chain of aliases", 200_000, |n| {
        let alias = |i| format!("#a{} = #test.wrap<#a{i}>\n", i + 1);
        format!("#a0 = 0\n{}\"test.op\"() {{a = #a{n}}} : () -> ()\n", each(n, alias))
    }),
    extreme("parts of a split file", 40_000, |n| each(n, |_| "func.func private @f()\n// -----\n".to_owned())),
    extreme("bytes of a constant", 100_000_000, |n| {
        format!("memref.global @g : memref<{}xi32> = dense<\"0x{}\">\n", n / 8, "0123abcd".repeat(n / 8))
    }),
    extreme("elements of a constant", 4_000_000, |n| {
        format!("memref.global @g : memref<{}xf32> = dense<[0.5{}]>\n", n + 1, each(n, |i| format!(", {i}.5")))
    }),
];

/// For the passes of `patterns/transforms`. Each can lose all its slots, carried values, and calls of `@g...`.
pub const TRANSFORMED: &[Extreme] = &[
    extreme("chain of private calls", 100_000, |n| {
        let work = "%y = arith.muli %x, %x : i32";
        let link = |i| {
            format!("func.func private @g{i}(%x: i32) {{\n{work}\ncall @g{}(%y) : (i32) -> ()\nreturn\n}}\n", i + 1)
        };
        let end = format!("func.func private @g{n}(%x: i32) {{\ncall @end(%x) : (i32) -> ()\nreturn\n}}\n");
        function("call @g0(%x) : (i32) -> ()\n".to_owned()) + &each(n, link) + &end + "func.func private @end(i32)\n"
    }),
    extreme("chain of public calls", 100_000, |n| {
        each(n, |i| format!("func.func @g{i}() {{\ncall @g{}() : () -> ()\nreturn\n}}\n", i + 1))
            + &format!("func.func @g{n}() {{ return }}\n")
    }),
    extreme("calls of a function with blocks", 100_000, |n| {
        let call = |i| format!("%v{} = call @g(%{}, %c) : (i32, i1) -> i32\n", i + 1, link(i));
        let body = "cf.cond_br %c, ^a, ^b\n^a:\nreturn %x : i32\n^b:\n%y = arith.muli %x, %x : i32\nreturn %y : i32";
        format!("func.func private @g(%x: i32, %c: i1) -> i32 {{\n{body}\n}}\n")
            + &function(each(n, call) + &used(&link(n)))
    }),
    extreme("one name in many tables", 100_000, |n| {
        let table = |i| format!("module @m{i} attributes {{test.entry = @f}} {{\nfunc.func nested @f()\n}}\n");
        each(n, |i| table(i) + &format!("\"test.use\"() {{target = @m{i}::@f}} : () -> ()\n"))
    }),
    extreme("invariant ops", 100_000, |n| {
        let ops = each(n, |i| format!("%v{} = arith.muli %{}, %x : i32\n", i + 1, link(i)));
        function(format!("affine.for %j = 0 to 9 {{\n{ops}{}}}\n", used(&link(n))))
    }),
    extreme("slots in a nest of branches", 20_000, |n| {
        let level = |i| format!("{}cf.cond_br %c, ^end{i}, ^in{i}\n^in{i}:\n{}", stored(i), loaded(i, i));
        function(each(n, slot) + &each(n, level) + &each(n, |i| format!("cf.br ^end{0}\n^end{0}:\n", n - 1 - i)))
    }),
    extreme("slot in a nest of loops", 25_000, |n| {
        let block = |i| format!("{}{}cf.cond_br %c, ^b{2}, ^b{3}\n^b{2}:\n", loaded(0, i), stored(0), i + 1, i / 2);
        function(slot(0) + "cf.br ^b0\n^b0:\n" + &each(n, block))
    }),
    extreme("chain of loops that carry a dead value", 25_000, |n| {
        let body = format!("%b = arith.muli %a, %a : i32\n{}affine.yield %b : i32\n", used("x"));
        function(each(n, |i| {
            format!("%v{} = affine.for %j = 0 to 9 iter_args(%a = %{}) -> i32 {{\n{body}}}\n", i + 1, link(i))
        }))
    }),
];

fn slot(i: usize) -> String {
    format!("%m{i} = memref.alloca() : memref<i32>\n")
}

fn stored(slot: usize) -> String {
    format!("memref.store %x, %m{slot}[] : memref<i32>\n")
}

fn loaded(slot: usize, i: usize) -> String {
    format!("%v{i} = memref.load %m{slot}[] : memref<i32>\n{}", used(&format!("v{i}")))
}

/// For the passes from tensors down to LLVM. Each value `%v1`, `%v2`, ... is made from the one before.
pub const HIGH_LEVEL: &[Extreme] = &[
    extreme("chain of tensor ops", 20_000, |n| {
        chain("tensor<4xf32>", n, |old| format!("arith.addf %{old}, %x : tensor<4xf32>"))
    }),
    extreme("chain of insertions", 50_000, |n| {
        chain("tensor<4xf32>", n, |old| format!("tensor.insert %f into %{old}[%i] : tensor<4xf32>"))
    }),
    extreme("chain of slices", 20_000, |n| {
        let types = "tensor<?xf32> to tensor<?xf32>";
        chain("tensor<?xf32>", n, |old| format!("tensor.extract_slice %{old}[%i] [%i] [1] : {types}"))
    }),
    extreme("chain of loops on a tensor", 20_000, |n| {
        let body = "%w = tensor.insert %f into %t[%k] : tensor<4xf32>\nscf.yield %w : tensor<4xf32>";
        let head = |old| format!("scf.for %k = %i to %i step %i iter_args(%t = %{old}) -> tensor<4xf32>");
        chain("tensor<4xf32>", n, |old| format!("{} {{\n{body}\n}}", head(old)))
    }),
    extreme("chain of calls on a tensor", 20_000, |n| {
        let ty = "tensor<4xf32>";
        let call = |i| format!("%r = call @f{}(%t) : ({ty}) -> {ty}\nreturn %r : {ty}", i + 1);
        each(n, |i| format!("func.func @f{i}(%t: {ty}) -> {ty} {{\n{}\n}}\n", call(i)))
            + &format!("func.func @f{n}(%t: {ty}) -> {ty} {{ return %t : {ty} }}\n")
    }),
    extreme("chain of affine maps", 100_000, |n| {
        chain("index", n, |old| format!("affine.apply affine_map<(d) -> (d floordiv 3 + 1)>(%{old})"))
    }),
    extreme("chain of affine loops", 50_000, |n| {
        let body = "%w = arith.addf %s, %f : f32\naffine.yield %w : f32";
        chain("f32", n, |old| format!("affine.for %k = 0 to %i iter_args(%s = %{old}) -> f32 {{\n{body}\n}}"))
    }),
    extreme("chain of vector ops", 20_000, |n| {
        chain("vector<2x2xf32>", n, |old| {
            format!("vector.transpose %{old}, [1, 0] : vector<2x2xf32> to vector<2x2xf32>")
        })
    }),
    extreme("chain of complex ops", 50_000, |n| {
        chain("complex<f32>", n, |old| format!("complex.mul %{old}, %x : complex<f32>"))
    }),
];

/// With typed pointers.
pub const OLD: &[Extreme] = &[
    extreme("uses of one pointer", 1_000_000, |n| old(each(n, |i| format!("%v{i} = llvm.load %x : {POINTER}\n")))),
    extreme("chain of pointers", 400_000, |n| {
        old(each(n, |i| format!("%v{} = llvm.getelementptr %{}[%i] : ({POINTER}, i64) -> {POINTER}\n", i + 1, link(i))))
    }),
    extreme("blocks with pointers", 100_000, |n| {
        old(each(n, |i| format!("llvm.br ^b{i}(%{} : {POINTER})\n^b{i}(%v{}: {POINTER}):\n", link(i), i + 1)))
    }),
    extreme("pointers in one call", 100_000, |n| {
        let (names, types) = (each(n, |i| format!(", %v{i}")), each(n, |_| format!(", {POINTER}")));
        let parameters = each(n, |i| format!(", %v{i}: {POINTER}"));
        format!("llvm.func @f(%x: i8{parameters}) {{\nllvm.call @f(%x{names}) : (i8{types}) -> ()\nllvm.return\n}}\n")
    }),
    extreme("aliases of pointers", 100_000, |n| {
        each(n, |i| format!("!t{i} = !llvm.ptr<array<{i} x i8>>\nllvm.func @f{i}(!t{i})\n"))
    }),
    extreme("check lines", 100_000, |n| {
        old(each(n, |i| format!("// CHECK: llvm.load %{{{{.*}}}} : {POINTER}\n%v{i} = llvm.load %x : {POINTER}\n")))
    }),
    extreme("bytes of a string", 100_000_000, |n| {
        format!("llvm.mlir.global @g(\"{}\")\n{}", "abcde\\0A".repeat(n / 8), old(String::new()))
    }),
];

const POINTER: &str = "!llvm.ptr<i32>";

pub fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

/// The name of a chain's value.
fn link(i: usize) -> String {
    if i == 0 { "x".to_owned() } else { format!("v{i}") }
}

fn used(name: &str) -> String {
    format!("\"test.use\"(%{name}) : (i32) -> ()\n")
}

fn function(body: String) -> String {
    format!("func.func @f(%x: i32, %i: index, %c: i1) {{\n{body}return\n}}\n")
}

fn chain(ty: &str, n: usize, op: impl Fn(String) -> String) -> String {
    let body = each(n, |i| format!("%v{} = {}\n", i + 1, op(link(i))));
    format!("func.func @f(%x: {ty}, %i: index, %f: f32) -> {ty} {{\n{body}return %{} : {ty}\n}}\n", link(n))
}

fn old(body: String) -> String {
    format!("llvm.func @f(%x: {POINTER}, %i: i64) {{\n{body}llvm.return\n}}\n")
}
