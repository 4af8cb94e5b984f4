#!/usr/bin/env python3
"""Lowers programs with seeded random orders of the usual flags, and checks that what works under MLIR 22 works here.

usage: compare_orders.py [--seed N] [--count N] PROGRAM.mlir...

A program has a `@main`. An order counts if `mlir-runner` can run what `mlir-opt` makes with it, and patternc's output must
then print what it prints with the usual order. The exit status is 1 if it ever does not.
"""

import argparse
import random
import re
import subprocess
import sys
from pathlib import Path

from programs import LLVM, PATTERNC

USUAL_FLAGS = (
    "convert-elementwise-to-linalg one-shot-bufferize=bufferize-function-boundaries convert-bufferization-to-memref "
    "convert-linalg-to-loops convert-vector-to-scf expand-realloc expand-strided-metadata lower-affine convert-scf-to-cf "
    "convert-complex-to-standard convert-complex-to-llvm convert-vector-to-llvm memref-expand arith-expand "
    "convert-math-to-llvm convert-math-to-libm finalize-memref-to-llvm convert-func-to-llvm convert-index-to-llvm "
    "convert-arith-to-llvm convert-cf-to-llvm convert-ub-to-llvm"
)
USUAL = USUAL_FLAGS.split()
EXTRA = ["canonicalize", "cse", "convert-to-llvm", "reconcile-unrealized-casts", "convert-linalg-to-affine-loops"]
LIBRARIES = ",".join(str(LLVM.parent / f"lib/libmlir_{name}_utils.so") for name in ("c_runner", "runner"))


def an_order(chance: random.Random) -> list[str]:
    """The usual order, with some flags moved, repeated, dropped or added."""
    order = list(USUAL)
    for _ in range(chance.randint(3, 12)):
        change = chance.choice(["move", "move", "repeat", "repeat", "drop", "add"])
        flag = chance.choice(EXTRA if change == "add" else order)
        if change in ("move", "drop"):
            order.remove(flag)
        if change != "drop":
            order.insert(chance.randint(0, len(order)), flag)
    return order


def printed(tool: list[str | Path], order: list[str], program: Path) -> tuple[bool, str]:
    """Whether the program ran, and what it printed or else the first error."""
    flags = [f"--{flag}" for flag in [*order, "reconcile-unrealized-casts"]]
    done = subprocess.run([*tool, *flags, program], capture_output=True, text=True, check=False)
    if done.returncode == 0:
        result = re.search(r"@main\(\) -> \(?(\w+)", done.stdout)
        runner: list[str | Path] = [LLVM / "mlir-runner", f"--shared-libs={LIBRARIES}"]
        runner.append(f"--entry-point-result={result[1] if result else 'void'}")
        done = subprocess.run(runner, input=done.stdout, capture_output=True, text=True, errors="replace", check=False)
    return (False, done.stderr[:600]) if done.returncode else (True, re.sub(r"0x[0-9a-f]+", "ADDRESS", done.stdout))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("programs", nargs="+", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=10, help="orders to try for each program")
    arguments = parser.parse_args()
    counted = failed = 0
    for program in arguments.programs:
        chance = random.Random(f"{arguments.seed} {program.name}")
        usual = None
        for order in (an_order(chance) for _ in range(arguments.count)):
            if not printed([LLVM / "mlir-opt"], order, program)[0]:
                continue
            usual = usual or printed([PATTERNC, "opt"], USUAL, program)
            ours = printed([PATTERNC, "opt"], order, program)
            counted += 1
            if not ours[0] or ours != usual:
                failed += 1
                print(f"{program}", *(f"--{flag}" for flag in order), f"\n{ours[1]}", flush=True)
    print(f"{counted - failed} of {counted} orders that work under mlir-opt work here")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
