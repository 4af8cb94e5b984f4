"""Small changes to one op, of the kinds that a person or a faulty pass makes."""

import re
from collections.abc import Callable
from random import Random

from generic_form import Op, split

SCALARS = ["i1", "i8", "i16", "i24", "i32", "i64", "si32", "ui8", "index", "f16", "bf16", "f32", "f64", "f80", "f8E5M2"]
TYPES = [
    *SCALARS,
    *["vector<4xi32>", "vector<4xf32>", "vector<4xi1>", "vector<[4]xf32>", "vector<2x2xf32>", "vector<f32>"],
    *["tensor<4xf32>", "tensor<?xi32>", "tensor<*xf32>", "memref<4xf32>", "memref<?x?xf32>", "memref<*xf32>"],
    *["complex<f32>", "tuple<i32>", "none", "(i32) -> i32"],
    *["!llvm.ptr", "!llvm.ptr<1>", "!llvm.struct<(i32, f32)>", "!llvm.array<2 x i32>", "vector<4x!llvm.ptr>"],
    *["!spirv.ptr<f32, Function>", "!spirv.array<2 x f32>"],
]
ATTRIBUTES = ["unit", "true", "1 : i32", "1 : i64", "1.0 : f32", '"text"', "@nowhere", "i32", "[]", "[1]", "array<i32: 1>"]
SCALAR = re.compile(r"(?:(?<![A-Za-z_.#!@])|(?<=[\d?*\]]x))(?:[su]?i\d+|b?f\d+|index)\b")
NUMBER = re.compile(r"(?<![A-Za-z_.\d@])-?\d+(?![.\d])|(?<=x)\d+|\?")


def swap_one(random: Random, pattern: re.Pattern[str], text: str, choices: Callable[[str], list[str]]) -> str:
    found = list(pattern.finditer(text))
    if not found:
        return text
    old = random.choice(found)
    return text[: old.start()] + random.choice(choices(old[0])) + text[old.end() :]


def other_numbers(old: str) -> list[str]:
    return ["0", "1", "4"] if old == "?" else ["?", "0", "1", "-1", str(int(old) + 1), str(int(old) * 2), "99"]


def other_type(random: Random, old: str) -> str:
    """Mostly a near one, since a verifier is likelier to miss that."""
    near = [
        swap_one(random, SCALAR, old, lambda _: SCALARS),
        swap_one(random, NUMBER, old, other_numbers),
        swap_one(random, NUMBER, old, other_numbers),
        re.sub(r"^(vector|tensor|memref)<", random.choice([r"\1<2x", r"\1<1x", "vector<", "tensor<", "memref<"]), old),
        re.sub(r"^(vector|tensor|memref)<[\d?]+x", r"\1<", old),
        re.sub(r"^vector<(\d+)", r"vector<[\1]", old),
        re.sub(r"^vector<.*x(.*)>$", r"\1", old),
        re.sub(r"^([\w!.]+)$", r"vector<4x\1>", old),
        re.sub(r", (strided<[^>]*>|affine_map<.*\)>)|, offset: [-?\d]+", "", old),
        re.sub(r"^(memref<.*)>$", r"\1, 3>", old),
        re.sub(r"^(memref<[\d?]+x\w+)>$", r"\1, strided<[2], offset: 3>>", old),
    ]
    near = [new for new in near if new != old]
    return random.choice(near if near and random.random() < 0.65 else TYPES)


def change_one_type(random: Random, op: Op, _: list[Op]) -> None:
    lists = [op.operands, op.results, *(block.arguments for region in op.regions for block in region[:1])]
    if places := [(types, i) for types in lists for i in range(len(types))]:
        types, i = random.choice(places)
        types[i] = other_type(random, types[i])


def change_type_throughout(random: Random, op: Op, _: list[Op]) -> None:
    if types := op.operands + op.results:
        old = random.choice(types)
        new = other_type(random, old)
        op.operands, op.results = ([new if it == old else it for it in types] for types in (op.operands, op.results))


def change_scalar_throughout(random: Random, op: Op, _: list[Op]) -> None:
    if scalars := SCALAR.findall(" ".join(op.operands + op.results)):
        old, new = random.choice(scalars), random.choice(SCALARS)

        def changed(text: str) -> str:
            return SCALAR.sub(lambda found: new if found[0] == old else found[0], text)

        op.operands, op.results = [changed(it) for it in op.operands], [changed(it) for it in op.results]
        op.properties = {name: changed(it) if name == "value" else it for name, it in op.properties.items()}


def change_count(random: Random, op: Op, _: list[Op]) -> None:
    types = random.choice([op.operands, op.operands, op.results])
    at, step = random.randrange(max(len(types), 1)), random.choice([-1, 1]) if types else 1
    types[at : at + 1] = types[at : at + 1] * (1 + step) if types else [random.choice(TYPES)]
    if types is op.operands and "operandSegmentSizes" in op.properties:
        sizes = [int(size) for size in re.findall(r"\b\d+", op.properties["operandSegmentSizes"])]
        sizes[next((i for i in range(len(sizes)) if sum(sizes[: i + 1]) > at), -1)] += step
        op.properties["operandSegmentSizes"] = f"array<i32: {', '.join(map(str, sizes))}>"


def change_attribute(random: Random, op: Op, alike: list[Op]) -> None:
    if not op.properties:
        return
    name, old = random.choice(list(op.properties.items()))
    listed = re.fullmatch(r"(array<\w+: |\[)(.*)([]>])", old)
    items = split(listed[2]) if listed else []
    near = [
        swap_one(random, NUMBER, old, other_numbers),
        swap_one(random, NUMBER, old, other_numbers),
        swap_one(random, SCALAR, old, lambda _: SCALARS),
        random.choice(alike).properties.get(name, old),
        *(listed[1] + ", ".join(new) + listed[3] for new in (items[1:], items + items[-1:], items[::-1]) if listed),
    ]
    near = [new for new in near if new != old]
    op.properties[name] = random.choice(near if near and random.random() < 0.75 else ATTRIBUTES)


def add_or_drop_attribute(random: Random, op: Op, alike: list[Op]) -> None:
    others = random.choice(alike).properties
    if names := sorted(op.properties | others):
        name = random.choice(names)
        if op.properties.pop(name, None) is None:
            op.properties[name] = others[name]


def empty_a_region(random: Random, op: Op, _: list[Op]) -> None:
    if op.regions:
        random.choice(op.regions).clear()


MUTATIONS = [
    *[change_one_type] * 3,
    *[change_type_throughout] * 2,
    *[change_attribute] * 3,
    change_scalar_throughout,
    change_count,
    add_or_drop_attribute,
    empty_a_region,
]
