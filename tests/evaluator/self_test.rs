//! Shows that the evaluator catches each fault that the tests of the lowerings rely on it to catch.

use super::{Result, evaluate};

/// A name, the end of `@main`, and the first line of the outcome or a part of it.
pub struct Case(pub &'static str, &'static str, &'static str);

/// What every case may use. `%heap` and `%slot` are 8 undefined bytes each.
const PRELUDE: &str = r#"
#overflow = #llvm.overflow<nuw>
!ptr = !llvm.ptr
"builtin.module"() ({
  "llvm.mlir.global"() <{constant, global_type = i64, sym_name = "seven", value = 7 : i64}> ({}) : () -> ()
  "llvm.func"() <{function_type = !llvm.func<ptr (i64)>, sym_name = "malloc"}> ({}) : () -> ()
  "llvm.func"() <{function_type = !llvm.func<void (ptr)>, sym_name = "free"}> ({}) : () -> ()
  "llvm.func"() <{function_type = !llvm.func<ptr (i64)>, sym_name = "local"}> ({
  ^bb0(%count: i64):
    %own = "llvm.alloca"(%count) <{elem_type = i64}> : (i64) -> !ptr
    "llvm.return"(%own) : (!ptr) -> ()
  }) : () -> ()
  "llvm.func"() <{function_type = !llvm.func<i64 ()>, sym_name = "main"}> ({
    %zero = "llvm.mlir.zero"() : () -> i64
    %eight = "llvm.mlir.constant"() <{value = 8 : i64}> : () -> i64
    %heap = "llvm.call"(%eight) <{callee = @malloc}> : (i64) -> !ptr
    %saved = "llvm.intr.stacksave"() : () -> !ptr
    %slot = "llvm.alloca"(%eight) <{alignment = 8 : i64, elem_type = i8}> : (i64) -> !ptr
"#;

pub const CASES: &[Case] = &[
    Case(
        "sound-program",
        r#""llvm.call"(%heap) <{callee = @free}> : (!ptr) -> ()
           %r = "llvm.sub"(%zero, %eight) : (i64, i64) -> i64"#,
        "returned -8",
    ),
    Case("leak", r#"%r = "llvm.add"(%zero, %eight) : (i64, i64) -> i64"#, "leaked an allocation of 8 bytes"),
    Case("out-of-bounds", r#"%r = "llvm.load"(%heap) : (!ptr) -> i128"#, "out of bounds: 16 bytes at offset 0 of 8"),
    Case("malloc-alignment", r#"%r = "llvm.load"(%heap) <{alignment = 32}> : (!ptr) -> i64"#, "not aligned to 32"),
    Case("uninitialized", r#"%r = "llvm.load"(%slot) : (!ptr) -> i64"#, "the result of @main is poison"),
    Case("free-of-stack", r#""llvm.call"(%slot) <{callee = @free}> : (!ptr) -> ()"#, "allocator did not return"),
    Case(
        "use-after-free",
        r#""llvm.call"(%heap) <{callee = @free}> : (!ptr) -> ()
           %r = "llvm.load"(%heap) : (!ptr) -> i64"#,
        "after it was freed",
    ),
    Case(
        "use-after-return",
        r#"%gone = "llvm.call"(%eight) <{callee = @local}> : (i64) -> !ptr
           %r = "llvm.load"(%gone) : (!ptr) -> i64"#,
        "after its frame or scope ended",
    ),
    Case(
        "use-after-restore",
        r#""llvm.intr.stackrestore"(%saved) : (!ptr) -> ()
           %r = "llvm.load"(%slot) : (!ptr) -> i64"#,
        "after its frame or scope ended",
    ),
    Case(
        "stack-overflow",
        r#"%huge = "llvm.alloca"(%eight) <{elem_type = !llvm.array<2000000 x i8>}> : (i64) -> !ptr"#,
        "the stack overflowed",
    ),
    Case(
        "write-to-constant",
        r#"%seven = "llvm.mlir.addressof"() <{global_name = @seven}> : () -> !ptr
           "llvm.store"(%zero, %seven) : (i64, !ptr) -> ()"#,
        "wrote to a constant",
    ),
    Case(
        "branch-on-poison",
        r#"%condition = "llvm.mlir.poison"() : () -> i1
           "llvm.cond_br"(%condition)[^end, ^end] <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (i1) -> ()
           ^end:"#,
        "the condition is poison",
    ),
    Case(
        "broken-overflow-flag",
        r#"%r = "llvm.sub"(%zero, %eight) <{overflowFlags = #overflow}> : (i64, i64) -> i64"#,
        "the result of @main is poison",
    ),
    Case(
        "broken-inbounds",
        r#"%past = "llvm.getelementptr"(%heap)
             <{elem_type = i8, noWrapFlags = 3 : i32, rawConstantIndices = array<i32: 9>}> : (!ptr) -> !ptr
           %r = "llvm.ptrtoint"(%past) : (!ptr) -> i64"#,
        "the result of @main is poison",
    ),
    Case("division-by-zero", r#"%r = "llvm.udiv"(%eight, %zero) : (i64, i64) -> i64"#, "divided by zero"),
    Case("unknown-op", r#"%r = "llvm.intr.bswap"(%eight) : (i64) -> i64"#, "does not know `llvm.intr.bswap`"),
    Case("leftover-op", r#"%r = "arith.addi"(%zero, %zero) : (i64, i64) -> i64"#, "`arith.addi` is not in the LLVM"),
];

impl Case {
    pub fn check(&self) -> Result<()> {
        let Self(_, body, expected) = self;
        let text = format!("{PRELUDE}{body}\n\"llvm.return\"(%r) : (i64) -> ()\n}}) : () -> ()\n}}) : () -> ()");
        let outcome = evaluate(&text).map_or_else(|error| error, |result| format!("returned {result}"));
        match outcome.lines().next() {
            Some(line) if line.contains(expected) => Ok(()),
            _ => Err(format!("expected \"{expected}\", but got: {outcome}")),
        }
    }
}
