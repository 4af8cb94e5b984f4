#!/usr/bin/env python3
"""Measures the verifier against mlir-opt's, on valid ops that have each had one thing changed.

The ops come from the tests and the rules' examples, and from any further files that are named. The exit status is 1 if
patternc crashes, refuses an op that mlir-opt accepts, or accepts 0.5% or more of those that it refuses.
"""

import argparse
import copy
import dataclasses
import hashlib
import json
import re
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

from generic_form import Block, Op, read, show
from mutations import MUTATIONS
from programs import LLVM, PATTERNC, ROOT, declared_dialects, declared_ops, output_of

MLIR_OPT = [str(LLVM / "mlir-opt"), "--allow-unregistered-dialect", "--mlir-disable-threading"]
OURS = [str(PATTERNC), "opt"]
CACHE = ROOT / "target/mlir-opt-answers.json"
SPLIT = "\n// -----\n"
ACCEPTED, CRASHED = "accepted", "crashed"
BATCH = 400

# mlir-opt accepts these, though they break what its documentation says of the op, and have no meaning.
GAPS_IN_MLIR = {
    "bufferization.clone": "cannot change the element type",
    "linalg.unpack": "cannot change the element type",
    "tensor.expand_shape": "the result must have the sizes",
    "tensor.scatter": "needs `$result` to be",
    "vector.bitcast": "is not valid: can",
    "vector.expandload": "needs `$mask` to be",
    "vector.insert": "the value must have the type",
    "vector.maskedstore": "needs `$mask` to be",
    "vector.transpose": "the result must have the type",
}

# A module, and the op in it that is to be changed.
Seed = tuple[Op, Op]


def run(command: list[str], parts: list[str]) -> subprocess.CompletedProcess[str]:
    command = [*command, "--split-input-file", "--mlir-print-op-generic"]
    return subprocess.run(command, input=SPLIT.join(parts), capture_output=True, text=True, errors="replace", check=False)


def verdicts(command: list[str], bodies: list[str]) -> list[str]:
    """For each module's body: ACCEPTED, CRASHED, or the first error."""
    modules = [f"module attributes {{test.number = {i}}} {{\n{body}}}" for i, body in enumerate(bodies)]
    done = run(command, modules)
    if done.returncode not in (0, 1):
        half = len(bodies) // 2
        return verdicts(command, bodies[:half]) + verdicts(command, bodies[half:]) if half else [CRASHED]
    accepted = {int(number) for number in re.findall(r"^\}\) \{test.number = (\d+)", done.stdout, re.MULTILINE)}
    theirs = re.findall(r"^<stdin>:(\d+):\d+: error: (.*)", done.stderr, re.MULTILINE)
    ours = [found[::-1] for found in re.findall(r"^error: (.*)\n *--> .*?:(\d+)", done.stderr, re.MULTILINE)]
    part_of_line = [i for i, module in enumerate(modules) for _ in range(module.count("\n") + 2)]
    errors = {part_of_line[int(line) - 1]: message for line, message in reversed(theirs + ours)}
    return [ACCEPTED if i in accepted else errors.get(i, "refused") for i in range(len(bodies))]


def batched(command: list[str], bodies: list[str]) -> list[str]:
    return [verdict for i in range(0, len(bodies), BATCH) for verdict in verdicts(command, bodies[i : i + BATCH])]


class Peer:
    """mlir-opt, whose answers are kept from run to run."""

    def __init__(self) -> None:
        self.known: dict[str, str] = json.loads(CACHE.read_text()) if CACHE.exists() else {}

    @staticmethod
    def key(text: str) -> str:
        return hashlib.sha1(text.encode()).hexdigest()[:16]

    def verdicts(self, bodies: list[str]) -> list[str]:
        new = list({body: None for body in bodies if self.key(body) not in self.known})
        self.known.update(zip(map(self.key, new), batched(MLIR_OPT, new), strict=True))
        self.save()
        return [self.known[self.key(body)] for body in bodies]

    def printed(self, body: str) -> str:
        """The generic form of what mlir-opt accepts, or nothing if it cannot read its own custom form of that."""
        key = self.key("printed " + body)
        if key not in self.known:
            custom = subprocess.run(MLIR_OPT, input=body, capture_output=True, text=True, check=False)
            again, first = (run(MLIR_OPT, [text]).stdout for text in (custom.stdout, body))
            self.known[key] = first if again == first else ""
        return self.known[key]

    def save(self) -> None:
        CACHE.parent.mkdir(exist_ok=True)
        CACHE.write_text(json.dumps(self.known))

    def modules(self, path: Path) -> list[Op]:
        text = path.read_text(errors="replace")
        parts = re.findall(r"\[\{(.*?)\}\]", text, re.DOTALL) if path.suffix == ".pdl" else [text]
        key = self.key("generic " + text)
        if key not in self.known:
            self.known[key] = run([*MLIR_OPT, "--mlir-print-local-scope"], parts).stdout
        return read(self.known[key])


def walk(op: Op, path: list[Op]) -> Iterator[list[Op]]:
    """Each op inside this one, after the ops around it."""
    for inner in op.inner():
        yield [*path, op, inner]
        yield from walk(inner, [*path, op])


def pruned(op: Op, path: list[Op], symbols: set[str]) -> Op:
    """With only the terminators, the ops on the path and those symbols left inside."""

    def kept(block: Block) -> Block:
        last = None if op.name.endswith(".module") or not block.ops else block.ops[-1]
        ops = [it for it in block.ops if it is last or it.symbol() in symbols or any(it is step for step in path)]
        return Block(block.label, block.arguments, [pruned(it, path, symbols) for it in ops])

    return op if op is path[-1] else dataclasses.replace(op, regions=[[kept(it) for it in r] for r in op.regions])


def settings(path: list[Op]) -> list[Seed]:
    """The last op of the path in a function of its own, and then where it was."""
    op = path[-1]
    symbols = {name for step in path for name in step.references()}
    op.regions = pruned(dataclasses.replace(op), [op], symbols).regions
    module = pruned(path[0], path, symbols)
    if op.symbol():
        return [(module, op)]
    used = [pruned(it, path, set()) for step in path[:-1] for it in step.inner() if it.symbol() in op.references()]
    holder = Op("func.func", properties={"sym_name": '"holder"', "function_type": "() -> ()"})
    holder.regions = [[Block("^entry", [], [op, Op("func.return")])]]
    return [(Op("builtin.module", regions=[[Block("^entry", [], [*used, holder])]]), op), (module, op)]


def gather_seeds(peer: Peer, files: list[Path], names: set[str], most: int) -> dict[str, list[Seed]]:
    """Up to `most` valid uses of each op, which differ in more than their numbers."""
    paths: dict[str, dict[str, list[Op]]] = defaultdict(dict)
    for path in (path for file in files for module in peer.modules(file) for path in walk(module, [])):
        op = path[-1]
        if op.name in names and len(str(op.properties)) < 1000:
            paths[op.name].setdefault(re.sub(r"\d+", "0", str([op.operands, op.results, list(op.properties)])), path)
    choices = []
    for name, kinds in paths.items():
        for path in Random(name).sample(list(kinds.values()), min(most, len(kinds))):
            target = dataclasses.replace(path[-1])
            choices.append(settings(with_target(path, target)))
    answers = iter(peer.verdicts([show(module) for choice in choices for module, _ in choice]))
    seeds = defaultdict(list)
    for choice in choices:
        for seed in [seed for seed in choice if next(answers) == ACCEPTED][:1]:
            seeds[seed[1].name].append(seed)
    return seeds


def with_target(path: list[Op], target: Op) -> list[Op]:
    """A copy of the path that ends in `target`."""
    if len(path) == 1:
        return [target]
    parent, old = path[-2:]
    regions = [
        [Block(block.label, block.arguments, [target if op is old else op for op in block.ops]) for block in region]
        for region in parent.regions
    ]
    return [*with_target(path[:-1], dataclasses.replace(parent, regions=regions)), target]


def mutants(seeds: list[Seed], count: int, salt: int) -> list[str]:
    texts = [show(module) for module, _ in seeds]
    random = Random(f"{seeds[0][1].name} {salt}")
    for _ in range(count):
        module, op = copy.deepcopy(random.choice(seeds))
        random.choice(MUTATIONS)(random, op, [other for _, other in seeds])
        texts.append(show(module))
    return list(dict.fromkeys(texts))


def is_surely_valid(peer: Peer, body: str) -> bool:
    """For an op that only mlir-opt accepts. It reads some that it cannot read back, and silently mends others."""
    printed = peer.printed(body)
    return printed != "" and run(OURS, [printed]).returncode != 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="more files of valid MLIR")
    parser.add_argument("--only", default="", help="a regular expression for the names of the ops")
    parser.add_argument("--uses", type=int, default=8, help="how many uses of each op to start from")
    parser.add_argument("--count", type=int, default=40, help="how many changes to try on each op")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="write the modules on which the two differ to this file")
    options = parser.parse_args()

    own = [*ROOT.glob("tests/syntax/*.mlir"), *ROOT.glob("tests/run/*.mlir"), *ROOT.glob("patterns/**/*.test.pdl")]
    dialects = set(declared_dialects()) & set(re.findall(r"\w+", output_of(MLIR_OPT[0], "--show-dialects")))
    names = {name for dialect in dialects for name in declared_ops(dialect) if re.match(options.only, name)}
    peer = Peer()
    seeds = gather_seeds(peer, sorted(own) + options.files, names, options.uses)
    cases = [(name, text) for name in sorted(seeds) for text in mutants(seeds[name], options.count, options.seed)]
    texts = [text for _, text in cases]
    answers = zip(cases, peer.verdicts(texts), batched(OURS, texts), strict=True)

    totals: Counter[str] = Counter()
    kept = []
    for (name, text), theirs, ours in answers:
        is_in_doubt = theirs == CRASHED or (theirs == ACCEPTED != ours and not is_surely_valid(peer, text))
        totals["in doubt" if is_in_doubt else "valid" if theirs == ACCEPTED else "invalid"] += 1
        if ours == CRASHED or (not is_in_doubt and (ours == ACCEPTED) != (theirs == ACCEPTED)):
            fault = ours if ours in (ACCEPTED, CRASHED) else "refused"
            # patternc words only the first few errors of a run.
            reason = verdicts(OURS, [text])[0] if ours == "refused" else ours if theirs == ACCEPTED else theirs
            if fault == "refused" and name in GAPS_IN_MLIR and GAPS_IN_MLIR[name] in reason:
                fault = "meaningless"
            totals[fault] += 1
            line = f"{fault} {name}: {reason}"
            print(line)
            kept.append(f"// {line}\n{text}")
    peer.save()
    if options.keep:
        options.keep.write_text(SPLIT.join(kept))
    share = totals[ACCEPTED] / max(totals["invalid"], 1)
    print(f"{len(seeds)} ops: accepted {totals[ACCEPTED]} of {totals['invalid']} invalid ones ({share:.2%}),", end=" ")
    print(f"refused {totals['refused']} of {totals['valid']} valid ones, crashed on {totals[CRASHED]}")
    print(f"refused {totals['meaningless']} more that mlir-opt accepts, but that have no meaning")
    print(f"left out {totals['in doubt']} that mlir-opt crashes on, cannot read back, or mends as it reads")
    return 1 if share >= 0.005 or totals["refused"] or totals[CRASHED] else 0


if __name__ == "__main__":
    sys.exit(main())
