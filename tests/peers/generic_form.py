"""Ops as trees, read from the generic form as mlir-opt prints it: an op or a block's label a line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count

TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|->|>=|[][(){}<>,]')
HEAD = re.compile(r'(?:(%\S+) = )?"([^"]+)"\(([^)]*)\)(\[[^]]*\])?')
CONSTANTS = ("arith.constant", "index.constant", "llvm.mlir.constant", "spirv.Constant")


@dataclass
class Block:
    label: str
    arguments: list[str] = field(default_factory=list)
    ops: list["Op"] = field(default_factory=list)


@dataclass
class Op:
    """Values have only their types: each operand is made anew, just before the op that uses it."""

    name: str
    operands: list[str] = field(default_factory=list)
    results: list[str] = field(default_factory=list)
    properties: dict[str, str] = field(default_factory=dict)
    attributes: dict[str, str] = field(default_factory=dict)
    successors: str = ""
    regions: list[list[Block]] = field(default_factory=list)
    # The operands that are constants, by position.
    constants: dict[int, "Op"] = field(default_factory=dict)

    def inner(self) -> list["Op"]:
        return [op for region in self.regions for block in region for op in block.ops]

    def symbol(self) -> str:
        return (self.properties | self.attributes).get("sym_name", "").strip('"')

    def references(self) -> set[str]:
        return set(re.findall(r'@"?([\w.$]+)', " ".join((self.properties | self.attributes).values())))


def split(text: str) -> list[str]:
    """At the commas that are outside all brackets."""
    parts, start, depth = [], 0, 0
    for token in TOKEN.finditer(text):
        depth += (token[0] in "([{<") - (token[0] in ")]}>")
        if token[0] == "," and depth == 0:
            parts.append(text[start : token.start()].strip())
            start = token.end()
    return [*parts, text[start:].strip()] if text.strip() else []


def bracketed(text: str) -> tuple[str, str]:
    """What is inside the bracket that the text begins with, and what follows it."""
    depth = 0
    for token in TOKEN.finditer(text):
        depth += (token[0] in "([{<") - (token[0] in ")]}>")
        if depth == 0:
            return text[1 : token.start()], text[token.end() :].strip()
    raise ValueError(f"a bracket is not closed: {text}")


def entries(text: str) -> dict[str, str]:
    return {name: value or "unit" for name, _, value in (entry.partition(" = ") for entry in split(text))}


def read(text: str) -> list[Op]:
    lines = (line.strip() for line in text.partition("\n{-#")[0].splitlines() if line.strip())
    return [read_op(line, lines, {}) for line in lines if HEAD.match(line)]


def read_op(line: str, lines: Iterator[str], constants: dict[str, Op]) -> Op:
    head = HEAD.match(line)
    if head is None:
        raise ValueError(f"not an op: {line}")
    op, rest = Op(head[2], successors=head[4] or ""), line[head.end() :].strip()
    op.constants = {i: constants[name] for i, name in enumerate(split(head[3])) if name in constants}
    if rest.startswith("<"):
        inside, rest = bracketed(rest)
        op.properties = entries(inside[1:-1])
    if rest == "({":
        rest = read_regions(op, lines, dict(constants))
    if rest.startswith("{"):
        inside, rest = bracketed(rest)
        op.attributes = entries(inside)
    inside, rest = bracketed(rest.removeprefix(": "))
    results = rest.removeprefix("-> ")
    op.operands, op.results = split(inside), split(bracketed(results)[0] if results.startswith("(") else results)
    if op.name in CONSTANTS:
        constants[head[1]] = op
    return op


def read_regions(op: Op, lines: Iterator[str], constants: dict[str, Op]) -> str:
    """Gives what follows them."""
    op.regions = [[]]
    while not (line := next(lines)).startswith("})"):
        blocks = op.regions[-1]
        if line == "}, {":
            op.regions.append([])
        elif label := re.match(r"\^\w+", line):
            rest = line[label.end() :]
            arguments = split(bracketed(rest)[0]) if rest.startswith("(") else []
            blocks.append(Block(label[0], [argument.partition(": ")[2] for argument in arguments]))
        else:
            blocks.extend([] if blocks else [Block("^entry")])
            blocks[-1].ops.append(read_op(line, lines, constants))
    return line[2:].strip()


def show(op: Op, numbers: Iterator[int] | None = None) -> str:
    numbers = numbers or count()
    names, text = [f"%v{next(numbers)}" for _ in op.operands], ""
    for i, (name, type_) in enumerate(zip(names, op.operands, strict=True)):
        is_constant = i in op.constants and op.constants[i].results == [type_]
        source = op.constants[i] if is_constant else Op("builtin.unrealized_conversion_cast", results=[type_])
        text += f"{name} = {show(source)}"
    text += f'"{op.name}"({", ".join(names)}){op.successors}'
    if op.properties:
        text += f" <{show_entries(op.properties)}>"
    if op.regions:
        regions = ("".join(show_block(block, numbers) for block in region) for region in op.regions)
        text += " ({\n" + "}, {\n".join(regions) + "})"
    if op.attributes:
        text += f" {show_entries(op.attributes)}"
    return f"{text} : ({', '.join(op.operands)}) -> ({', '.join(op.results)})\n"


def show_block(block: Block, numbers: Iterator[int]) -> str:
    arguments = ", ".join(f"%v{next(numbers)}: {type_}" for type_ in block.arguments)
    label = f"{block.label}({arguments}):\n" if arguments else f"{block.label}:\n"
    return label + "".join(show(op, numbers) for op in block.ops)


def show_entries(dictionary: dict[str, str]) -> str:
    return "{" + ", ".join(f"{name} = {value}" for name, value in dictionary.items()) + "}"
