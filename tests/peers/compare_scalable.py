#!/usr/bin/env python3
"""Runs `scalable.mlir` on an emulated Arm processor with SVE, as patternc and as MLIR 22 lower it.

The exit status is 1 if they print something different at any vector length. It needs Debian's qemu-user,
binutils-aarch64-linux-gnu, libc6-dev-arm64-cross and libgcc-12-dev-arm64-cross.
"""

import difflib
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from programs import LLVM, PATTERNC, output_of

PROGRAM = Path(__file__).with_name("scalable.mlir")
FINISH = "--convert-scf-to-cf --convert-vector-to-llvm --convert-to-llvm --reconcile-unrealized-casts"
OURS = [
    f"--convert-vector-to-scf=lower-scalable {FINISH}",
    f"--canonicalize --lower-vector-mask --lower-vector-multi-reduction --convert-vector-to-scf=lower-scalable {FINISH}",
]
# Unless it is unrolled, MLIR keeps a mask in a buffer, which SVE cannot store.
THEIRS = f"--lower-vector-multi-reduction --convert-vector-to-scf='full-unroll lower-scalable' --lower-affine {FINISH}"
VECTOR_BYTES = (16, 32, 64)

# What the program uses of `libmlir_c_runner_utils`, which is not there for Arm.
RUNTIME = r"""
#include <stdio.h>
void printI64(long n) { printf("%ld", n); }
void printU64(unsigned long n) { printf("%lu", n); }
void printString(const char *text) { fputs(text, stdout); }
void printOpen(void) { printString("( "); }
void printClose(void) { printString(" )"); }
void printComma(void) { printString(", "); }
void printNewline(void) { printString("\n"); }
void entry(void);
int main(void) { entry(); }
"""


def printed(*tool: str | Path) -> list[str]:
    """The lines that the program prints at each vector length, once the tool has lowered it."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "runtime.c").write_text(RUNTIME)
        (folder / "lowered.mlir").write_text(output_of(*tool, PROGRAM))
        (folder / "lowered.ll").write_text(output_of(LLVM / "mlir-translate", "--mlir-to-llvmir", folder / "lowered.mlir"))
        subprocess.run([LLVM / "clang", "--target=aarch64-linux-gnu", "-march=armv8-a+sve", "-O1", "-static", "-w",
                        "runtime.c", "lowered.ll", "-o", "program"], cwd=folder, check=True)
        runs = (output_of("qemu-aarch64", "-cpu", f"max,sve-default-vector-length={n}", folder / "program")
                for n in VECTOR_BYTES)
        return "".join(runs).splitlines()


def main() -> int:
    expected = printed(LLVM / "mlir-opt", *shlex.split(THEIRS))
    differences = [line for passes in OURS
                   for line in difflib.unified_diff(expected, printed(PATTERNC, "opt", *passes.split()),
                                                    "mlir-opt", f"patternc opt {passes}", lineterm="")]
    print("\n".join(differences) or f"All {len(expected)} lines are the same.")
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main())
