// Ops on scalable vectors, for `compare_scalable.py`. What it prints depends on the length of a vector.

func.func @entry() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  %pad = arith.constant -1 : i32
  %c19 = arith.constant 19 : index
  // With a static shape, MLIR 22 takes a transfer to be in bounds if its shortest length is.
  %m = memref.alloca(%c5, %c19) : memref<?x?xi32>
  scf.for %i = %c0 to %c5 step %c1 {
    scf.for %j = %c0 to %c19 step %c1 {
      %row = arith.muli %i, %c19 : index
      %n = arith.addi %row, %j : index
      %x = arith.index_cast %n : index to i32
      memref.store %x, %m[%i, %j] : memref<?x?xi32>
    }
  }
  %scale = vector.vscale
  vector.print %scale : index
  %c6 = arith.constant 6 : index
  %c13 = arith.constant 13 : index
  %mask = vector.create_mask %c6 : vector<[4]xi1>
  %masks = vector.create_mask %c1, %c6 : vector<2x[4]xi1>

  vector.print str "transfers\n"
  %a = vector.transfer_read %m[%c1, %c13], %pad : memref<?x?xi32>, vector<[4]xi32>
  vector.print %a : vector<[4]xi32>
  %b = vector.transfer_read %m[%c0, %c3], %pad, %mask {permutation_map = affine_map<(i, j) -> (i)>}
    : memref<?x?xi32>, vector<[4]xi32>
  vector.print %b : vector<[4]xi32>
  %rows = vector.transfer_read %m[%c3, %c5], %pad : memref<?x?xi32>, vector<2x[4]xi32>
  %last = vector.extract %rows[1] : vector<[4]xi32> from vector<2x[4]xi32>
  vector.print %last : vector<[4]xi32>
  vector.transfer_write %rows, %m[%c0, %c1], %masks : vector<2x[4]xi32>, memref<?x?xi32>
  %columns = vector.transpose %rows, [1, 0] : vector<2x[4]xi32> to vector<[4]x2xi32>
  %upright = vector.create_mask %c3, %c1 : vector<[4]x2xi1>
  vector.transfer_write %columns, %m[%c1, %c13], %upright {in_bounds = [true, true]}
    : vector<[4]x2xi32>, memref<?x?xi32>

  vector.print str "loads\n"
  %pads = vector.broadcast %pad : i32 to vector<[4]xi32>
  %c = vector.maskedload %m[%c3, %c1], %mask, %pads
    : memref<?x?xi32>, vector<[4]xi1>, vector<[4]xi32> into vector<[4]xi32>
  vector.print %c : vector<[4]xi32>
  %step = vector.step : vector<[4]xindex>
  %twice = arith.addi %step, %step : vector<[4]xindex>
  %d = vector.gather %m[%c3, %c0][%twice], %mask, %pads
    : memref<?x?xi32>, vector<[4]xindex>, vector<[4]xi1>, vector<[4]xi32> into vector<[4]xi32>
  vector.print %d : vector<[4]xi32>
  vector.scatter %m[%c3, %c1][%twice], %mask, %a
    : memref<?x?xi32>, vector<[4]xindex>, vector<[4]xi1>, vector<[4]xi32>
  %all = vector.transfer_read %m[%c0, %c0], %pad : memref<?x?xi32>, vector<5x19xi32>
  vector.print %all : vector<5x19xi32>

  vector.print str "reductions\n"
  %sum = vector.reduction <add>, %a : vector<[4]xi32> into i32
  vector.print %sum : i32
  %least = vector.mask %mask { vector.reduction <minsi>, %c : vector<[4]xi32> into i32 } : vector<[4]xi1> -> i32
  vector.print %least : i32
  %down = vector.multi_reduction <add>, %rows, %a [0] : vector<2x[4]xi32> to vector<[4]xi32>
  vector.print %down : vector<[4]xi32>
  %pair = arith.constant dense<[2, 3]> : vector<2xi32>
  %outer = vector.outerproduct %pair, %a, %rows : vector<2xi32>, vector<[4]xi32>
  %product = vector.extract %outer[1] : vector<[4]xi32> from vector<2x[4]xi32>
  vector.print %product : vector<[4]xi32>
  %dot = vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
                          iterator_types = ["reduction"]} %a, %c, %pad : vector<[4]xi32>, vector<[4]xi32> into i32
  vector.print %dot : i32

  vector.print str "moves\n"
  %woven = vector.interleave %a, %c : vector<[4]xi32> -> vector<[8]xi32>
  vector.print %woven : vector<[8]xi32>
  %even, %odd = vector.deinterleave %woven : vector<[8]xi32> -> vector<[4]xi32>
  vector.print %odd : vector<[4]xi32>
  %flat = vector.shape_cast %rows : vector<2x[4]xi32> to vector<[8]xi32>
  vector.print %flat : vector<[8]xi32>
  %halves = vector.shape_cast %woven : vector<[8]xi32> to vector<2x[4]xi32>
  %half = vector.extract %halves[1] : vector<[4]xi32> from vector<2x[4]xi32>
  vector.print %half : vector<[4]xi32>
  %four = vector.scalable.extract %c[0] : vector<4xi32> from vector<[4]xi32>
  %patched = vector.scalable.insert %four, %a[0] : vector<4xi32> into vector<[4]xi32>
  %changed = vector.insert %sum, %patched[%c1] : i32 into vector<[4]xi32>
  %shorts = vector.bitcast %changed : vector<[4]xi32> to vector<[8]xi16>
  vector.print %shorts : vector<[8]xi16>
  return
}
