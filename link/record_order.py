#!/usr/bin/env python3
"""Rewrites order.ld from the functions that the release build runs on some usual jobs. It needs valgrind and lld."""

import bisect
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
PATTERNC = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release/patternc"
LOWER = "--convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts"
FROM_TENSORS = (
    "--convert-elementwise-to-linalg --one-shot-bufferize=bufferize-function-boundaries "
    "--convert-bufferization-to-memref --convert-linalg-to-loops --convert-vector-to-scf --expand-strided-metadata "
    f"--lower-affine --convert-complex-to-standard --convert-vector-to-llvm --convert-math-to-llvm {LOWER}"
)


class Section(NamedTuple):
    start: int
    end: int
    crate: str
    name: str


def jobs() -> Iterator[tuple[str, str, str]]:
    """The title, the arguments and the input of each job. The earlier a job, the closer together its code is."""

    def joined(*patterns: str) -> str:
        return "// -----\n".join(path.read_text() for pattern in patterns for path in sorted(ROOT.glob(pattern)))

    small = joined("examples/dot-product.mlir")
    large = "".join(re.sub("[@!]", rf"\g<0>n{copy}", small) for copy in range(2000))
    core = joined("tests/run/arith-*", "tests/run/func-*", "tests/run/memref-*", "tests/run/scf-*")
    tensors = joined("examples/matrix-product.mlir", "tests/run/affine-*")
    yield "Lowering a small file", f"opt {LOWER}", small
    yield "Other ops", f"opt --split-input-file {LOWER}", core
    yield "Threads and caches", f"opt {LOWER}", large
    yield "Tensors", f"opt --split-input-file {FROM_TENSORS}", tensors
    yield "Loading rules", f"opt --rules examples/print/print.pdl {LOWER}", joined("examples/print/matrix.mlir")
    yield "Simplifying", "opt --canonicalize --cse", large + joined("tests/run/arith-integer.mlir")
    yield "Migrating", "migrate", joined("tests/migrate/memory.mlir")
    yield "FIR", "opt --split-input-file --fir-to-llvm-ir", joined("tests/run/fir-*")


def linked_sections(scratch: Path) -> list[Section]:
    """Builds the binary, and reads from the linker's map where each function is."""
    link_map = scratch / "map"
    build = ["cargo", "rustc", "--quiet", "--release", "--bin=patternc", "--", f"-Clink-arg=-Wl,-Map={link_map}"]
    subprocess.run(build, cwd=ROOT, check=True)
    rows = re.findall(r"^ *(\w+) +\w+ +(\w+) +\d+ +.*[/(]([a-zS]\w*)[-.][^/(]*:\((\.text.*)\)$", link_map.read_text(), re.M)
    return sorted(Section(int(at, 16), int(at, 16) + int(size, 16), crate, name) for at, size, crate, name in rows)


def addresses_run(arguments: str, text: str, scratch: Path) -> set[int]:
    source, calls = scratch / "in.mlir", scratch / "calls"
    source.write_text(text)
    trace = ["--quiet", "--tool=callgrind", "--dump-instr=yes", "--compress-pos=no", f"--callgrind-out-file={calls}"]
    command = ["valgrind", *trace, str(PATTERNC), *arguments.split(), str(source), "-o", str(scratch / "out.mlir")]
    subprocess.run(command, cwd=ROOT, check=True)
    return {int(address, 16) for address in re.findall(r"^0x\w+", calls.read_text(), re.M)}


def pattern(section: Section) -> str:
    """A symbol's hash depends on the compiler, and the number of a rule's function on the rules before it."""
    name = re.sub(r"17h[0-9a-f]{16}E.*|(?<=\._R).*", "*", section.name)
    return re.sub(r"(?<=6family)(?:5parts6part_\d)?\d+(.*_f)\d+\*$", r"*\1[0-9]*", name)


def main() -> None:
    lines = ["/* Written by record_order.py. */", "SECTIONS { .text.usual : {"]
    placed: set[tuple[str, str]] = set()
    with tempfile.TemporaryDirectory() as scratch:
        sections = linked_sections(Path(scratch))
        starts = [section.start for section in sections]
        for title, arguments, text in jobs():
            run = ((sections[bisect.bisect(starts, at) - 1], at) for at in addresses_run(arguments, text, Path(scratch)))
            used = {section for section, at in run if section.start <= at < section.end}
            new = {(section.crate, pattern(section)) for section in used} - placed
            placed |= new
            lines.append(f"/* {title} */")
            for crate, entries in groupby(sorted(new), lambda entry: entry[0]):
                lines += [f"*{crate}[-.]*(", *(f" {name}" for _, name in entries), ")"]
    (ROOT / "link/order.ld").write_text("\n".join([*lines, "} } INSERT BEFORE .text;\n"]))


if __name__ == "__main__":
    main()
