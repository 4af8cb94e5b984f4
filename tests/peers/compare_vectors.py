#!/usr/bin/env python3
"""Runs seeded random vector programs through patternc and through MLIR 22, and compares what they print.

usage: compare_vectors.py [--seed N] [--count N] [--only KIND] [--show]

Each program also has the output that `vector_cases.py` works out for it, which settles who is wrong. It is lowered in
each of several ways by patternc, and in one by `mlir-opt`. The exit status is 1 if patternc is ever wrong.
"""

import argparse
import random
import subprocess
import sys
from pathlib import Path

from programs import LLVM, PATTERNC
from vector_cases import KINDS, Case

FINISH = "--convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts"
OURS = [
    f"--convert-vector-to-llvm {FINISH}",
    f"--convert-vector-to-scf {FINISH}",
    f"--canonicalize --lower-vector-mask --lower-vector-multi-reduction --convert-vector-to-scf=full-unroll {FINISH}",
    (
        "--lower-vector-multi-reduction=lowering-strategy=inner-reduction --convert-vector-to-scf=target-rank=0 "
        f"--convert-vector-to-llvm=vector-transpose-lowering=shuffle1d {FINISH}"
    ),
    f"--convert-vector-to-scf=target-rank=2 --convert-vector-to-llvm=vector-contract-lowering=outerproduct {FINISH}",
    # Everything else first, so that the vector passes meet casts and `llvm.func`.
    (
        "--convert-func-to-llvm --finalize-memref-to-llvm --convert-arith-to-llvm --convert-vector-to-scf "
        f"--convert-vector-to-llvm {FINISH}"
    ),
]
THEIRS = (
    "--lower-vector-mask --lower-vector-multi-reduction --test-vector-scan-lowering --convert-vector-to-scf "
    f"--expand-strided-metadata --lower-affine --convert-vector-to-llvm {FINISH}"
)
CASES_IN_A_PROGRAM = 20


def printed(tool: list[str | Path], cases: list[Case]) -> str:
    """What the cases print once the tool has lowered them, or else the first error."""
    text = "".join(case.function(f"case{i}") for i, case in enumerate(cases))
    calls = "".join(f"  call @case{i}() : () -> ()\n" for i in range(len(cases)))
    text += f"func.func @main() {{\n{calls}  return\n}}\n"
    library = LLVM.parent / "lib/libmlir_c_runner_utils.so"
    runner: list[str | Path] = [LLVM / "mlir-runner", "--entry-point-result=void", f"--shared-libs={library}"]
    for command in (tool, runner):
        done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
        if done.returncode:
            return f"failed: {done.stderr[:600]}"
        text = done.stdout
    return text.replace("-0,", "0,").replace("-0 ", "0 ").replace("-0\n", "0\n")


def faults(tool: list[str | Path], cases: list[Case]) -> list[tuple[Case, str]]:
    """The cases that the tool gets wrong, each with what it printed."""
    output = printed(tool, cases)
    if output == "".join(case.output for case in cases):
        return []
    if len(cases) == 1:
        return [(cases[0], output)]
    return faults(tool, cases[: len(cases) // 2]) + faults(tool, cases[len(cases) // 2 :])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seed", type=int, default=1, help="the first seed")
    parser.add_argument("--count", type=int, default=10, help="how many programs")
    parser.add_argument("--only", choices=KINDS, help="one kind of case")
    parser.add_argument("--show", action="store_true", help="also show the cases that MLIR gets wrong")
    arguments = parser.parse_args()

    wrong = refused_by_mlir = wrong_in_mlir = 0
    for seed in range(arguments.seed, arguments.seed + arguments.count):
        chance = random.Random(seed)
        cases = [Case(chance) for _ in range(CASES_IN_A_PROGRAM)]
        for case in cases:
            KINDS[arguments.only or chance.choice(list(KINDS))](case)
        for passes in OURS:
            for case, output in faults([PATTERNC, "opt", *passes.split()], cases):
                wrong += 1
                print(f"seed {seed}, patternc opt {passes}\n{case.function('main')}{output}expected:\n{case.output}")
        for case, output in faults([LLVM / "mlir-opt", *THEIRS.split()], cases):
            refused_by_mlir += output.startswith("failed")
            wrong_in_mlir += not output.startswith("failed")
            if arguments.show:
                print(f"seed {seed}, mlir-opt\n{case.function('main')}{output}expected:\n{case.output}")
    print(f"{arguments.count * CASES_IN_A_PROGRAM} cases, each lowered in {len(OURS)} ways: patternc is wrong {wrong} times.")
    print(f"MLIR cannot lower {refused_by_mlir} of them, and is wrong in {wrong_in_mlir}.")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
