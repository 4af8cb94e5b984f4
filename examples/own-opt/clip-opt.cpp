// An `-opt` tool for the clip dialect. Only the two lines that name patternc are not what any such tool has.

#include "PatterncPass.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

#include "ClipDialect.h.inc"
#define GET_OP_CLASSES
#include "ClipOps.h.inc"

#include "ClipDialect.cpp.inc"
#define GET_OP_CLASSES
#include "ClipOps.cpp.inc"

void clip::ClipDialect::initialize() { addOperations<ClampOp, PositiveOp>(); }

int main(int argc, char **argv) {
  patternc::registerPass();
  mlir::DialectRegistry registry;
  registry.insert<clip::ClipDialect, mlir::arith::ArithDialect, mlir::func::FuncDialect>();
  return mlir::asMainReturnCode(mlir::MlirOptMain(argc, argv, "clip-opt\n", registry));
}
