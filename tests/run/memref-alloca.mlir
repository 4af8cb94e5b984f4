// Each trip of a loop gets its own stack buffer: the one kept from the first trip still holds 10, the last one 12.
// RESULT: 1012

func.func @main() -> i64 {
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %c10 = arith.constant 10 : index
  %c13 = arith.constant 13 : index
  %unused = memref.alloca(%c1) : memref<?x2xindex>
  %kept:2 = scf.for %i = %c10 to %c13 step %c1 iter_args(%first = %unused, %last = %unused) -> (memref<?x2xindex>, memref<?x2xindex>) {
    %m = memref.alloca(%i) : memref<?x2xindex>
    memref.store %i, %m[%c9, %c1] : memref<?x2xindex>
    %is_first = arith.cmpi eq, %i, %c10 : index
    %keep = arith.select %is_first, %m, %first : memref<?x2xindex>
    scf.yield %keep, %m : memref<?x2xindex>, memref<?x2xindex>
  }
  %a = memref.load %kept#0[%c9, %c1] : memref<?x2xindex>
  %b = memref.load %kept#1[%c9, %c1] : memref<?x2xindex>
  %a_i64 = arith.index_cast %a : index to i64
  %b_i64 = arith.index_cast %b : index to i64
  %digits0 = func.call @append(%a_i64, %b_i64) : (i64, i64) -> i64
  return %digits0 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
