// Arithmetic on `index`, where no type is written.

module {
  func.func @all(%arg0: index, %arg1: si32) {
    %0 = index.constant -9223372036854775808
    %1 = index.constant {acme.note} 5
    %2 = index.bool.constant false
    %3 = index.sizeof
    %4 = index.add %arg0, %arg0
    %5 = index.mul %arg0, %arg0
    %6 = index.and %arg0, %arg0
    %7 = index.or %arg0, %arg0
    %8 = index.xor %arg0, %arg0
    %9 = index.maxs %arg0, %arg0
    %10 = index.maxu %arg0, %arg0
    %11 = index.mins %arg0, %arg0
    %12 = index.minu %arg0, %arg0
    %13 = index.sub %arg0, %arg0
    %14 = index.shl %arg0, %arg0
    %15 = index.shrs %arg0, %arg0
    %16 = index.shru %arg0, %arg0
    %17 = index.divs %arg0, %arg0
    %18 = index.divu %arg0, %arg0
    %19 = index.rems %arg0, %arg0
    %20 = index.remu %arg0, %arg0
    %21 = index.ceildivs %arg0, %arg0
    %22 = index.ceildivu %arg0, %arg0
    %23 = index.floordivs %arg0, %arg0
    %24 = index.cmp eq(%arg0, %arg0)
    %25 = index.cmp ne(%arg0, %arg0)
    %26 = index.cmp slt(%arg0, %arg0)
    %27 = index.cmp sle(%arg0, %arg0)
    %28 = index.cmp sgt(%arg0, %arg0)
    %29 = index.cmp sge(%arg0, %arg0)
    %30 = index.cmp ult(%arg0, %arg0)
    %31 = index.cmp ule(%arg0, %arg0)
    %32 = index.cmp ugt(%arg0, %arg0)
    %33 = index.cmp uge(%arg0, %arg0)
    %34 = index.casts %arg1 : si32 to index
    %35 = index.castu %arg0 : index to i8
    return
  }
}
