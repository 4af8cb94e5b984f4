llvm.func @calls(%s: !llvm.ptr<struct<(i64, i64)>> {llvm.byval}, %f: !llvm.ptr<func<i32 (i32, ...)>>, %text: !llvm.ptr<i8>) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %a = llvm.call @print(%text, %one) : (!llvm.ptr<i8>, i32) -> i32
  %b = llvm.call %f(%a, %a) : (i32, i32) -> i32
  %g = llvm.mlir.addressof @plain : !llvm.ptr<func<i32 (ptr<i8>)>>
  %c = llvm.call %g(%text) : (!llvm.ptr<i8>) -> i32
  %d = llvm.call @plain(%text) : (!llvm.ptr<i8>) -> (i32)
  llvm.intr.vastart %text
  llvm.return
}
llvm.func @print(!llvm.ptr<i8>, ...) -> i32
llvm.func @plain(!llvm.ptr<i8>) -> i32
llvm.mlir.global_ctors {ctors = [@calls], priorities = [0 : i32]}
