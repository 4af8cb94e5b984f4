// A dialect of two ops, as it would be written for any compiler that is built on MLIR.

include "mlir/IR/OpBase.td"
include "mlir/IR/PatternBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Clip_Dialect : Dialect {
  let name = "clip";
  let cppNamespace = "::clip";
}

class Clip_Op<string mnemonic> : Op<Clip_Dialect, mnemonic, [Pure, SameOperandsAndResultType]> {
  let results = (outs AnySignlessInteger:$result);
}

def Clip_ClampOp : Clip_Op<"clamp"> {
  let summary = "Brings a number into a range";
  let arguments = (ins AnySignlessInteger:$value, AnySignlessInteger:$low, AnySignlessInteger:$high);
  let assemblyFormat = "$value `in` `[` $low `,` $high `]` attr-dict `:` type($result)";
}

def Clip_PositiveOp : Clip_Op<"positive"> {
  let summary = "A number, or zero if it is negative";
  let arguments = (ins AnySignlessInteger:$value);
  let assemblyFormat = "$value attr-dict `:` type($result)";
}

def PositiveTwice : Pat<(Clip_PositiveOp (Clip_PositiveOp $x)), (Clip_PositiveOp $x)>;
