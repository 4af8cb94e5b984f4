// A block whose address is taken is neither joined to the entry block nor removed.
// RUN: opt --canonicalize %s
// CHECK: llvm.br ^bb1
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: llvm.blocktag <id = 1>
// CHECK: ^bb2:
// CHECK-NEXT: llvm.blocktag <id = 2>
llvm.func @here(%out: !llvm.ptr) -> !llvm.ptr {
  %first = llvm.blockaddress <function = @here, tag = <id = 1>> : !llvm.ptr
  %second = llvm.blockaddress <function = @here, tag = <id = 2>> : !llvm.ptr
  llvm.store %second, %out : !llvm.ptr, !llvm.ptr
  llvm.br ^next
^next:
  llvm.blocktag <id = 1>
  llvm.return %first : !llvm.ptr
^never:
  llvm.blocktag <id = 2>
  llvm.return %second : !llvm.ptr
}
