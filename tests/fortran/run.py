#!/usr/bin/env python3
"""Builds each Fortran program here through patternc, and compares what it prints with its .out file.

usage: run.py [--bless] [PROGRAM.f90 ...]

--bless writes the .out files from Flang's own build instead. $PATTERNC names the binary (target/release/patternc), and
$LLVM_BIN the folder with flang, fir-opt and mlir-translate 22 (/usr/lib/llvm-22/bin).
"""

import difflib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
PATTERNC = Path(os.environ.get("PATTERNC", HERE.parents[1] / "target/release/patternc")).resolve()
LLVM = Path(os.environ.get("LLVM_BIN", "/usr/lib/llvm-22/bin"))


def main(arguments: list[str]) -> int:
    programs = [Path(name).resolve() for name in arguments if name != "--bless"] or sorted(HERE.glob("*.f90"))
    failures = 0
    for program in programs:
        with tempfile.TemporaryDirectory() as scratch:
            try:
                problem = bless(program, Path(scratch)) if "--bless" in arguments else check(program, Path(scratch))
            except subprocess.CalledProcessError as error:
                problem = f"{error}\n{error.stderr}"
        print(f"{program.name}: {'FAILED' if problem else 'ok'}\n{problem}", end="", flush=True)
        failures += bool(problem)
    return 1 if failures else 0


def bless(program: Path, scratch: Path) -> str:
    run(scratch, LLVM / "flang", "-w", program, "-o", "program")
    program.with_suffix(".out").write_text(run(scratch, scratch / "program"))
    return ""


def check(program: Path, scratch: Path) -> str:
    """Returns how the output differs from the expected one."""
    # Flang cannot stop before a pass, so it dumps after each. Its generic dump crashes on `do concurrent`.
    run(scratch, LLVM / "flang", "-w", "-S", "-emit-llvm", program, "-o", "unused.ll",
        "-mmlir", "--mlir-disable-threading", "-mmlir", "--mlir-print-ir-after-all",
        "-mmlir", "--mlir-print-ir-tree-dir=dump")
    [dump] = scratch.glob("dump/*/*_convert-complex-to-standard.mlir")
    run(scratch, LLVM / "fir-opt", "--mlir-print-op-generic", dump, "-o", "program.fir")
    run(scratch, PATTERNC, "opt", "--fir-to-llvm-ir", "program.fir", "-o", "program.mlir")
    run(scratch, LLVM / "mlir-translate", "--allow-unregistered-dialect", "--mlir-to-llvmir", "program.mlir",
        "-o", "program.ll")
    run(scratch, LLVM / "flang", "-w", "program.ll", "-o", "program")
    expected, found = program.with_suffix(".out").read_text(), run(scratch, scratch / "program")
    return "".join(difflib.unified_diff(expected.splitlines(True), found.splitlines(True), "expected", "found"))


def run(folder: Path, *command: str | Path) -> str:
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
