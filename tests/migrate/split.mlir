!t = !llvm.struct<(i8)>
llvm.func @g(!llvm.ptr<!t>, ...)
llvm.func @f(%p: !llvm.ptr<!t>) {
  %x = llvm.load %p : !llvm.ptr<!t>
  llvm.call @g(%p) : (!llvm.ptr<!t>) -> ()
  llvm.return
}

// -----

!t = !llvm.ptr<i8, 1>
llvm.func @g(!llvm.ptr<!t>)
llvm.func @f(%p: !llvm.ptr<!t>) {
  llvm.br ^first
^second:
  %x = llvm.load %q : !llvm.ptr<i8>
  llvm.return
^first:
  %y = llvm.load %p : !llvm.ptr<!t>
  %q = llvm.bitcast %p : !llvm.ptr<!t> to !llvm.ptr<i8>
  llvm.call @g(%p) : (!llvm.ptr<!t>) -> ()
  llvm.br ^second
}
