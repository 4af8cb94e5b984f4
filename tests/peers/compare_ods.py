#!/usr/bin/env python3
"""Compares the attributes of each declared op with those in the ODS files that MLIR 22 and Flang install.

usage: compare_ods.py [DIALECT ...]

An attribute that a declaration lacks is one that `patternc check` cannot ask a lowering about, so each is listed, and
the exit status is 1.
"""

import json
import sys
from typing import Any

from programs import LLVM, declared_dialects, declared_ops, output_of

INCLUDE = LLVM.parent / "include"

FILES = {
    "affine": ["mlir/Dialect/Affine/IR/AffineOps.td"],
    "arith": ["mlir/Dialect/Arith/IR/ArithOps.td"],
    "bufferization": ["mlir/Dialect/Bufferization/IR/BufferizationOps.td"],
    "builtin": ["mlir/IR/BuiltinOps.td"],
    "cf": ["mlir/Dialect/ControlFlow/IR/ControlFlowOps.td"],
    "complex": ["mlir/Dialect/Complex/IR/ComplexOps.td"],
    "fir": ["flang/Optimizer/Dialect/FIROps.td"],
    "fircg": ["flang/Optimizer/Dialect/FIRCG/CGOps.td"],
    "func": ["mlir/Dialect/Func/IR/FuncOps.td"],
    "gpu": ["mlir/Dialect/GPU/IR/GPUOps.td"],
    "index": ["mlir/Dialect/Index/IR/IndexOps.td"],
    "linalg": [f"mlir/Dialect/Linalg/IR/Linalg{part}Ops.td" for part in ("", "Structured", "Relayout")],
    "llvm": ["mlir/Dialect/LLVMIR/LLVMOps.td", "mlir/Dialect/LLVMIR/LLVMIntrinsicOps.td"],
    "math": ["mlir/Dialect/Math/IR/MathOps.td"],
    "memref": ["mlir/Dialect/MemRef/IR/MemRefOps.td"],
    "nvvm": ["mlir/Dialect/LLVMIR/NVVMOps.td"],
    "scf": ["mlir/Dialect/SCF/IR/SCFOps.td"],
    "spirv": ["mlir/Dialect/SPIRV/IR/SPIRVOps.td"],
    "tensor": ["mlir/Dialect/Tensor/IR/TensorOps.td"],
    "ub": ["mlir/Dialect/UB/IR/UBOps.td"],
    "vector": ["mlir/Dialect/Vector/IR/VectorOps.td"],
}

# Neither MLIR 22 nor Flang has these.
WITHOUT_ODS = {"std", "xla_framework"}

Record = dict[str, Any]


def ods_ops(file: str) -> dict[str, set[str]]:
    """The file's ops, each with the names of its attributes and properties."""
    records: dict[str, Record] = json.loads(output_of(LLVM / "llvm-tblgen", "--dump-json", "-I", INCLUDE, INCLUDE / file))

    def is_attribute(argument: Record) -> bool:
        record = records[argument["def"]]
        if "OpVariable" in record["!superclasses"]:
            return is_attribute(record["constraint"])
        return not {"Attr", "Property"}.isdisjoint(record["!superclasses"])

    ops = {}
    for op in (records[name] for name in records["!instanceof"]["Op"]):
        name = records[op["opDialect"]["def"]]["name"] + "." + op["opName"]
        ops[name] = {label for argument, label in op["arguments"]["args"] if is_attribute(argument)}
    return ops


def main(dialects: list[str]) -> int:
    compared, faults = 0, 0
    for dialect in dialects or sorted(set(declared_dialects()) - WITHOUT_ODS):
        if dialect not in FILES:
            print(f"{dialect}: add its ODS file to this script")
            faults += 1
            continue
        theirs = {name: attributes for file in FILES[dialect] for name, attributes in ods_ops(file).items()}
        for name, ours in declared_ops(dialect).items():
            # The others are written in C++, or are old ops that are declared to be migrated.
            if name in theirs:
                compared += 1
                if missing := theirs[name] - ours:
                    print(f"{name} lacks {', '.join(sorted(missing))}")
                    faults += 1
    print(f"compared {compared} ops: {faults or 'no'} faults")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
