#!/usr/bin/env python3
"""Builds each Fortran program here through patternc, and compares what it prints with its .out file.

Each is built plainly, with -O2 and with -g. The last must have the same variables as Flang's own build, and gdb must
step through the same lines.

usage: run.py [--bless] [PROGRAM.f90 ...]

--bless writes the .out files from Flang's own build instead. $PATTERNC names the binary (target/release/patternc), and
$LLVM_BIN the folder with flang, llvm-dwarfdump and mlir-translate 22 (/usr/lib/llvm-22/bin). gdb must be on the PATH.
"""

import difflib
import itertools
import os
import re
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
    """Returns how a build differs from Flang's, or nothing."""
    expected = program.with_suffix(".out").read_text().splitlines(True)
    for flag in ("-O0", "-O2", "-g"):
        build(program, flag, scratch)
        if problem := difference(expected, run(scratch, scratch / "program").splitlines(True), flag):
            return problem
    run(scratch, LLVM / "flang", "-w", "-g", program, "-o", "reference")
    reference, ours = scratch / "reference", scratch / "program"
    lines = steps(reference)  # gdb sometimes loses Flang's own build early
    return (difference(variables(reference), variables(ours), "-g")
            or difference(lines, steps(ours)[:len(lines)], "-g"))


def build(program: Path, flag: str, scratch: Path) -> None:
    places = ["--mlir-print-debuginfo"] if flag == "-g" else []
    dump = scratch / f"{program.stem}-llvmir.mlir"
    dump.unlink(missing_ok=True)
    try:
        run(scratch, LLVM / "flang", "-w", flag, "-S", "-emit-llvm", program, "-o", "unused.ll", "-Xflang",
            "-save-temps=cwd", *(part for option in ["--disable-fir-to-llvmir", *places] for part in ("-mmlir", option)))
    except subprocess.CalledProcessError:
        # Without its last pass Flang always fails, but only after it has saved the module.
        if not dump.exists():
            raise
    run(scratch, PATTERNC, "opt", "--fir-to-llvm-ir", *places, dump, "-o", "program.mlir")
    run(scratch, LLVM / "mlir-translate", "--allow-unregistered-dialect", "--mlir-to-llvmir", "program.mlir",
        "-o", "program.ll")
    run(scratch, LLVM / "flang", "-w", flag, "program.ll", "-o", "program")


def variables(executable: Path) -> list[str]:
    """The name, line and type of each variable that a debugger finds."""
    entries = run(executable.parent, LLVM / "llvm-dwarfdump", executable).split("\n\n")
    facts = re.compile(r'DW_AT_(?:name|decl_line|type)\s+\((?:0x\w+ )?(.*)\)')
    return sorted(" ".join(facts.findall(entry)) + "\n" for entry in entries
                  if re.search("DW_TAG_(variable|formal_parameter)", entry))


def steps(executable: Path) -> list[str]:
    """The first lines that gdb's `step` comes to, however often it stops in each."""
    # Without the C library's debug information and its lazy binding, `step` stays in the program.
    commands = ["set environment LD_BIND_NOW=1", "break _QQmain", "run > /dev/null", *["step"] * 200, "quit 0"]
    shown = run(executable.parent, "gdb", "-nx", "-batch", "-iex=set debug-file-directory",
                *(f"-ex={command}" for command in commands), executable)
    return [line for line, _ in itertools.groupby(re.findall(r"^\d+\t.*\n", shown, re.MULTILINE))][:60]


def difference(expected: list[str], found: list[str], flag: str) -> str:
    return "".join(difflib.unified_diff(expected, found, "expected", f"found with {flag}"))


def run(folder: Path, *command: str | Path) -> str:
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
