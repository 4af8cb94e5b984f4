#!/usr/bin/env python3
"""Runs seeded random tensor programs through patternc and through MLIR 22, and compares what they print.

The judge is MLIR with `copy-before-write`, which writes nothing in place. Where MLIR cannot lower a program, patternc with
that option is. The exit status is 1 if patternc is ever wrong, or makes over a tenth more allocations or copies than MLIR.
"""

import argparse
import subprocess
import sys
from collections import Counter
from pathlib import Path

from programs import LLVM, PATTERNC, ROOT
from tensor_programs import generate

BUFFERIZE = "--one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops"
IN_PLACE = ["--convert-elementwise-to-linalg", BUFFERIZE]
COPYING = ["--convert-elementwise-to-linalg", f"{BUFFERIZE} copy-before-write"]
WAYS = [
    IN_PLACE,
    ["--canonicalize", "--cse", "--eliminate-empty-tensors", *IN_PLACE, "--convert-linalg-to-parallel-loops"],
    [
        "--convert-elementwise-to-linalg",
        "--linalg-generalize-named-ops",
        "--empty-tensor-to-alloc-tensor",
        f"{BUFFERIZE} function-boundary-type-conversion=identity-layout-map",
        "--canonicalize",
    ],
]
FINISH = [
    "--convert-linalg-to-loops",
    "--convert-vector-to-scf",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-vector-to-llvm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]
OURS: list[str | Path] = [PATTERNC, "opt"]
# MLIR does not bufferize `affine.for`.
THEIRS: list[str | Path] = [LLVM / "mlir-opt", "--lower-affine"]
RUN: list[str | Path] = [
    LLVM / "mlir-runner",
    "--entry-point-result=void",
    f"--shared-libs={LLVM.parent}/lib/libmlir_c_runner_utils.so",
]
FAILED = "failed: "
NAMED_OPS = ROOT / "tests/syntax/linalg-named.mlir"


def through(text: str, *commands: list[str | Path]) -> str:
    """What the last command prints, or else the first error."""
    for command in commands:
        try:
            done = subprocess.run(command, input=text, capture_output=True, text=True, check=False, timeout=120)
        except subprocess.TimeoutExpired:
            return f"{FAILED}{command[0]} does not end\n"
        if done.returncode:
            return f"{FAILED}{done.stderr[:600]}\n"
        text = done.stdout
    return text


def named_ops_agree() -> bool:
    """MLIR prints both results, after moving their constants to one place."""
    generalize, show = "--linalg-generalize-named-ops", [*THEIRS, "--sccp"]
    ours, theirs = (through(NAMED_OPS.read_text(), [*tool, generalize], show) for tool in (OURS, THEIRS))
    return ours == theirs and not ours.startswith(FAILED)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seed", type=int, default=1, help="the first seed")
    parser.add_argument("--count", type=int, default=30, help="how many programs")
    parser.add_argument("--size", type=int, default=10, help="how many statements each `@main` has")
    parser.add_argument("--print", action="store_true", help="only print the first program")
    arguments = parser.parse_args()
    if arguments.print:
        print(generate(arguments.size, arguments.seed), end="")
        return 0

    tally: Counter[str] = Counter()
    if not named_ops_agree():
        print(f"The tools generalize the ops of {NAMED_OPS} differently.")
        return 1
    for seed in range(arguments.seed, arguments.seed + arguments.count):
        program = generate(arguments.size, seed)
        expected = through(program, [*THEIRS, *COPYING, *FINISH], RUN)
        if expected.startswith(FAILED):
            tally["unjudged"] += 1
            expected = through(program, [*OURS, *COPYING, *FINISH], RUN)
        way = WAYS[seed % len(WAYS)]
        printed = through(program, [*OURS, *way, *FINISH], RUN)
        if printed != expected or printed.startswith(FAILED):
            tally["wrong"] += 1
            print(f"seed {seed}, patternc opt {way}\n{printed}expected:\n{expected}", flush=True)

        theirs = through(program, [*THEIRS, *IN_PLACE])
        printed = theirs if theirs.startswith(FAILED) else through(theirs, [*THEIRS, *FINISH], RUN)
        if printed != expected:
            tally["refused by MLIR" if printed.startswith(FAILED) else "wrong in MLIR"] += 1
            continue
        ours = through(program, [*OURS, *IN_PLACE])
        for op in ("alloc", "copy"):
            tally.update({f"our {op}": ours.count(f"memref.{op}"), f"their {op}": theirs.count(f"memref.{op}")})

    print(f"{arguments.count} programs, {tally['unjudged']} of them not judged by MLIR: patternc is wrong in {tally['wrong']}.")
    print(f"In place, MLIR fails on {tally['refused by MLIR']}, and is wrong in {tally['wrong in MLIR']}. In the others,")
    print(f"patternc makes {tally['our alloc']} allocations and {tally['our copy']} copies,", end=" ")
    print(f"and MLIR {tally['their alloc']} and {tally['their copy']}.")
    is_wasteful = any(tally[f"our {op}"] > 1.1 * tally[f"their {op}"] for op in ("alloc", "copy"))
    return 1 if tally["wrong"] or is_wasteful else 0


if __name__ == "__main__":
    sys.exit(main())
