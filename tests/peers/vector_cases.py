"""Random functions of a few vector ops, each with what it must print. The ops' meanings are written out here."""

import itertools
import operator
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import prod

Point = tuple[int, ...]


def points(shape: Sequence[int]) -> list[Point]:
    return list(itertools.product(*map(range, shape)))


def pick(items: Sequence[int], positions: Sequence[int]) -> Point:
    return tuple(items[i] for i in positions)


def shaped(kind: str, shape: Sequence[int | str], element: str) -> str:
    return f"{kind}<{''.join(f'{n}x' for n in shape)}{element}>"


def affine_map(rank: int, results: Sequence[int | None]) -> str:
    names = ", ".join("0" if d is None else f"d{d}" for d in results)
    return f"affine_map<({', '.join(f'd{d}' for d in range(rank))}) -> ({names})>"


@dataclass
class Array:
    """A vector, a memref or a scalar in the program, and what it holds."""

    name: str
    type: str
    shape: Point
    at: dict[Point, int]

    def nested(self, brackets: tuple[str, str], suffix: str = "", point: Point = ()) -> str:
        if len(point) == len(self.shape):
            return f"{self.at[point]}{suffix}"
        parts = (self.nested(brackets, suffix, (*point, i)) for i in range(self.shape[len(point)]))
        return ", ".join(parts).join(brackets)


class Case:
    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        self.element = chance.choice(["i32", "i64", "f32", "f64"])
        self.lines: list[str] = []
        self.output = ""

    def function(self, name: str) -> str:
        return f"func.func @{name}() {{\n" + "".join(f"  {line}\n" for line in self.lines) + "  return\n}\n"

    def value(self, text: str) -> str:
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def shape(self, least_rank: int, most_rank: int = 3) -> Point:
        return tuple(self.chance.randint(1, 4) for _ in range(self.chance.randint(least_rank, most_rank)))

    def type(self, shape: Point) -> str:
        return shaped("vector", shape, self.element) if shape else self.element

    def hidden(self, name: str, type_: str) -> str:
        """The value, perhaps by way of memory so that nothing can fold it."""
        if self.chance.random() < 0.4:
            return name
        slot = self.value(f"memref.alloca() : memref<{type_}>")
        self.lines.append(f"memref.store {name}, {slot}[] : memref<{type_}>")
        return self.value(f"memref.load {slot}[] : memref<{type_}>")

    def index(self, number: int) -> str:
        return self.hidden(self.value(f"arith.constant {number} : index"), "index")

    def constant(self, shape: Point, element: str, numbers: Sequence[int]) -> Array:
        type_ = shaped("vector", shape, element) if shape else element
        array = Array("", type_, shape, dict(zip(points(shape), numbers, strict=True)))
        literal = array.nested(("[", "]"), ".0" if element[0] == "f" else "")
        array.name = self.hidden(self.value(f"arith.constant {f'dense<{literal}>' if shape else literal} : {type_}"), type_)
        return array

    def numbers(self, shape: Point, least: int = -9, most: int = 9) -> Array:
        return self.constant(shape, self.element, [self.chance.randint(least, most) for _ in points(shape)])

    def mask(self, shape: Point) -> Array:
        way, type_ = self.chance.randrange(3), shaped("vector", shape, "i1")
        if way == 0:
            return self.constant(shape, "i1", [self.chance.randrange(2) for _ in points(shape)])
        if way == 1:
            bounds = [self.chance.randint(1, n) for n in shape]
            name = self.value(f"vector.constant_mask {bounds} : {type_}")
        else:
            bounds = [self.chance.choice([-1, 0, 1, 1, 2, 2, 3, 3, n, n + 1]) for n in shape]
            name = self.value(f"vector.create_mask {', '.join(map(self.index, bounds))} : {type_}")
        return Array(name, type_, shape, {p: all(map(operator.lt, p, bounds)) for p in points(shape)})

    def buffer(self, shape: Point) -> tuple[Array, Callable[[], None]]:
        """A memref, perhaps a strided window or of dynamic size, and a function that prints all of its storage."""
        step, start = self.chance.choice([(1, 0), (1, 0), (1, 1), (2, 1)]) if shape else (1, 0)
        whole = self.numbers((prod(start + n * step for n in shape),), 10, 99)
        flat = shaped("memref", whole.shape, self.element)
        storage, zero = self.value(f"memref.alloca() : {flat}"), self.index(0)
        self.lines.append(f"vector.store {whole.name}, {storage}[{zero}] : {flat}, {whole.type}")
        pitches = [prod(start + n * step for n in shape[d + 1 :]) for d in range(len(shape))]
        strides, offset = [pitch * step for pitch in pitches], start * sum(pitches)
        layout = f", strided<{strides}, offset: {offset}>" if start else ""
        type_ = shaped("memref", shape, self.element + layout)
        name = self.value(f"memref.reinterpret_cast {storage} to offset: [{offset}], sizes: {list(shape)}, "
                          f"strides: {strides} : {flat} to {type_}")
        if shape and self.chance.random() < 0.5:
            known, type_ = type_, shaped("memref", "?" * len(shape), self.element + layout)
            name = self.value(f"memref.cast {name} : {known} to {type_}")
        places = {p: (offset + sum(map(operator.mul, p, strides)),) for p in points(shape)}
        memref = Array(name, type_, shape, {p: whole.at[place] for p, place in places.items()})

        def show() -> None:
            whole.at.update({place: memref.at[p] for p, place in places.items()})
            self.expect(f"vector.load {storage}[{zero}] : {flat}, {whole.type}", whole.shape, whole.at.__getitem__)

        return memref, show

    def masked(self, text: str, mask: Array | None, result: str, passthru: Array | None = None) -> str:
        if not mask:
            return text
        operands = f"{mask.name}, {passthru.name}" if passthru else mask.name
        return f"vector.mask {operands} {{ {text} }} : {mask.type}{result and ' -> '}{result}"

    def expect(self, text: str, shape: Point, element: Callable[[Point], int]) -> Array:
        return self.show(Array(self.value(text), self.type(shape), shape, {p: element(p) for p in points(shape)}))

    def show(self, array: Array) -> Array:
        self.lines.append(f"vector.print {array.name} : {array.type}")
        self.output += array.nested(("( ", " )")) + "\n"
        return array


def transfer(case: Case, is_read: bool) -> None:
    chance = case.chance
    memref, show_storage = case.buffer(case.shape(1))
    rank = len(memref.shape)
    walked: list[int | None] = list(chance.sample(range(rank), chance.randint(1, rank)))
    if chance.random() < 0.3:
        walked = list(range(rank - len(walked), rank))
    if is_read and chance.random() < 0.3:
        walked.insert(chance.randint(0, len(walked)), None)
    shape = tuple(chance.randint(1, 4) for _ in walked)
    start = [chance.randrange(n + (d in walked and chance.random() < 0.2)) for d, n in enumerate(memref.shape)]
    promises = [d is None or (start[d] + n <= memref.shape[d] and chance.random() < 0.5) for d, n in zip(walked, shape)]
    order = [walked.index(d) for d in range(rank) if d in walked]
    mask = case.mask(pick(shape, order)) if chance.random() < 0.6 else None
    around = mask if chance.random() < 0.3 else None

    def place(point: Point) -> Point | None:
        at = tuple(i + (point[walked.index(d)] if d in walked else 0) for d, i in enumerate(start))
        return at if at in memref.at and (not mask or mask.at[pick(point, order)]) else None

    where = f"{memref.name}[{', '.join(map(case.index, start))}]"
    rest = f", {mask.name}" if mask and not around else ""
    rest += f" {{in_bounds = {str(promises).lower()}, permutation_map = {affine_map(rank, walked)}}}"
    if is_read:
        padding = case.numbers(())
        text = f"vector.transfer_read {where}, {padding.name}{rest} : {memref.type}, {case.type(shape)}"
        passthru = case.numbers(shape) if around and chance.random() < 0.5 else None

        def lane(point: Point) -> int:
            if around and passthru and not around.at[pick(point, order)]:
                return passthru.at[point]
            return memref.at.get(place(point) or (), padding.at[()])

        case.expect(case.masked(text, around, case.type(shape), passthru), shape, lane)
    else:
        value = case.numbers(shape)
        text = f"vector.transfer_write {value.name}, {where}{rest} : {value.type}, {memref.type}"
        case.lines.append(case.masked(text, around, ""))
        memref.at.update({at: number for p, number in value.at.items() if (at := place(p))})
        show_storage()


def transfer_of_vectors(case: Case) -> None:
    """A write and then a read of a memref whose elements are vectors."""
    chance, room, inner = case.chance, case.shape(1, 2), case.shape(1, 2)
    type_, old = shaped("memref", room, case.type(inner)), case.numbers(room + inner)
    memref, padding = case.value(f"memref.alloca() : {type_}"), case.numbers(inner)
    origin = ", ".join(case.index(0) for _ in room)
    case.lines.append(f"vector.transfer_write {old.name}, {memref}[{origin}] : {old.type}, {type_}")
    held = dict(old.at)
    for is_read in (False, True):
        walked = chance.sample(range(len(room)), chance.randint(1, len(room)))
        shape, start = case.shape(len(walked), len(walked)) + inner, [chance.randrange(n) for n in room]
        places = {p: tuple(i + (p[walked.index(d)] if d in walked else 0) for d, i in enumerate(start)) + p[len(walked) :]
                  for p in points(shape)}
        where = f"{memref}[{', '.join(map(case.index, start))}]"
        rest = f"{{permutation_map = {affine_map(len(room), walked)}}}"
        if is_read:
            lanes = {p: held.get(at, padding.at[p[len(walked) :]]) for p, at in places.items()}
            case.expect(f"vector.transfer_read {where}, {padding.name} {rest} : {type_}, {case.type(shape)}", shape,
                        lanes.__getitem__)
        else:
            value = case.numbers(shape)
            case.lines.append(f"vector.transfer_write {value.name}, {where} {rest} : {value.type}, {type_}")
            held.update({at: value.at[p] for p, at in places.items() if at in held})


def masked_access(case: Case) -> None:
    """A masked or expanding load, and then the store that goes with it."""
    storage, shape = case.numbers((6,), 10, 99), case.shape(1, 1)
    type_, zero = shaped("memref", (6,), case.element), case.index(0)
    memref, start = case.value(f"memref.alloca() : {type_}"), case.chance.randrange(3)
    case.lines.append(f"vector.store {storage.name}, {memref}[{zero}] : {type_}, {storage.type}")
    mask, value, packs = case.mask(shape), case.numbers(shape), case.chance.random() < 0.5
    lanes = [p for p in points(shape) if mask.at[p]]
    places = {p: (start + (i if packs else p[0]),) for i, p in enumerate(lanes)}
    text = f"{memref}[{case.index(start)}], {mask.name}, {value.name} : {type_}, {mask.type}, {value.type}"
    case.expect(f"vector.{'expandload' if packs else 'maskedload'} {text} into {value.type}", shape,
                lambda p: storage.at[places[p]] if p in places else value.at[p])
    case.lines.append(f"vector.{'compressstore' if packs else 'maskedstore'} {text}")
    stored = storage.at | {at: value.at[p] for p, at in places.items()}
    case.expect(f"vector.load {memref}[{zero}] : {type_}, {storage.type}", (6,), stored.__getitem__)


def gather_and_scatter(case: Case) -> None:
    memref, show_storage = case.buffer((case.chance.randint(9, 12),))
    shape = case.chance.choice([case.shape(1, 1), (2, case.chance.randint(1, 4))])
    offsets = case.constant(shape, case.chance.choice(["i8", "i32", "index"]), case.chance.sample(range(-2, 7), prod(shape)))
    mask, value = case.mask(shape), case.numbers(shape)
    text = f"{memref.name}[{case.index(2)}][{offsets.name}], {mask.name}, {value.name} : "
    text += f"{memref.type}, {offsets.type}, {mask.type}, {value.type}"
    around, passthru = case.mask(shape) if case.chance.random() < 0.3 else None, case.numbers(shape)
    lanes = {p: memref.at[(2 + offsets.at[p],)] if mask.at[p] else value.at[p] for p in points(shape)}
    case.expect(case.masked(f"vector.gather {text} into {value.type}", around, value.type, passthru), shape,
                lambda p: lanes[p] if not around or around.at[p] else passthru.at[p])
    case.lines.append(f"vector.scatter {text}")
    memref.at.update({(2 + offsets.at[p],): value.at[p] for p in points(shape) if mask.at[p]})
    show_storage()


def combination(case: Case) -> tuple[str, Callable[[int, int], int]]:
    kinds: dict[str, Callable[[int, int], int]] = {"minnumf": min, "maxnumf": max, "minimumf": min, "maximumf": max}
    if case.element[0] == "i":
        kinds = {"minsi": min, "maxsi": max, "and": operator.and_, "or": operator.or_, "xor": operator.xor}
    return ("add", operator.add) if case.chance.random() < 0.4 else case.chance.choice(list(kinds.items()))


def contract(case: Case) -> None:
    extents = case.shape(1, 4)
    # The first loop is contracted. Each other walks both factors, or one of them, and perhaps the result.
    roles = ["lr"] + [case.chance.choice(["lr", "la", "ra", "lra"]) for _ in extents[1:]]
    case.chance.shuffle(roles)
    loops = [[i for i, role in enumerate(roles) if letter in role] for letter in "lra"]
    for each in loops:
        case.chance.shuffle(each)
    lhs, rhs, acc = (case.numbers(pick(extents, each)) for each in loops)
    (kind, combine), mask = combination(case), case.mask(extents) if case.chance.random() < 0.3 else None
    totals = dict(acc.at)
    for p in points(extents):
        if not mask or mask.at[p]:
            cell = pick(p, loops[2])
            totals[cell] = combine(totals[cell], lhs.at[pick(p, loops[0])] * rhs.at[pick(p, loops[1])])
    maps = ", ".join(affine_map(len(extents), each) for each in loops)
    iterators = ", ".join('"parallel"' if "a" in role else '"reduction"' for role in roles)
    text = f"vector.contract {{indexing_maps = [{maps}], iterator_types = [{iterators}], kind = #vector.kind<{kind}>}} "
    text += f"{lhs.name}, {rhs.name}, {acc.name} : {lhs.type}, {rhs.type} into {acc.type}"
    case.expect(case.masked(text, mask, acc.type), acc.shape, totals.__getitem__)


def reduce(case: Case) -> None:
    source = case.numbers(case.shape(1))
    rank = len(source.shape)
    reduced = sorted(case.chance.sample(range(rank), case.chance.randint(1, rank)))
    kept = [d for d in range(rank) if d not in reduced]
    acc, (kind, combine) = case.numbers(pick(source.shape, kept)), combination(case)
    mask = case.mask(source.shape) if case.chance.random() < 0.4 else None
    totals = dict(acc.at)
    for p, number in source.at.items():
        if not mask or mask.at[p]:
            totals[pick(p, kept)] = combine(totals[pick(p, kept)], number)
    text = f"vector.multi_reduction <{kind}>, {source.name}, {acc.name} {reduced} : {source.type} to {acc.type}"
    if rank == 1:
        text = f"vector.reduction <{kind}>, {source.name}, {acc.name} : {source.type} into {acc.type}"
    case.expect(case.masked(text, mask, acc.type), acc.shape, totals.__getitem__)


def outer_product(case: Case) -> None:
    lhs, rhs = case.numbers(case.shape(1, 1)), case.numbers(case.shape(0, 1))
    acc, (kind, combine) = case.numbers(lhs.shape + rhs.shape), combination(case)
    mask = case.mask(acc.shape) if case.chance.random() < 0.4 else None
    text = f"vector.outerproduct {lhs.name}, {rhs.name}, {acc.name} {{kind = #vector.kind<{kind}>}} : {lhs.type}, {rhs.type}"
    case.expect(case.masked(text, mask, acc.type), acc.shape,
                lambda p: combine(acc.at[p], lhs.at[p[:1]] * rhs.at[p[1:]]) if not mask or mask.at[p] else acc.at[p])


def scan(case: Case) -> None:
    source = case.numbers(case.shape(2))
    d, inclusive, (kind, combine) = case.chance.randrange(len(source.shape)), case.chance.random() < 0.5, combination(case)
    initial = case.numbers(source.shape[:d] + source.shape[d + 1 :])
    totals: dict[Point, int] = {}
    for p, number in source.at.items():
        if p[d] == 0:
            totals[p] = number if inclusive else initial.at[p[:d] + p[d + 1 :]]
        else:
            before = (*p[:d], p[d] - 1, *p[d + 1 :])
            totals[p] = combine(totals[before], number if inclusive else source.at[before])
    case.lines.append(f"%totals, %last = vector.scan <{kind}>, {source.name}, {initial.name} {{inclusive = "
                      f"{str(inclusive).lower()}, reduction_dim = {d}}} : {source.type}, {initial.type}")
    case.show(Array("%totals", source.type, source.shape, totals))
    last = {p: totals[(*p[:d], source.shape[d] - 1, *p[d:])] for p in initial.at}
    case.show(Array("%last", initial.type, initial.shape, last))


def rearranged(case: Case, v: Array) -> Array:
    chance, rank = case.chance, len(v.shape)
    way = chance.choice(["transpose", "shape_cast", "broadcast", "extract", "insert", "slice", "patch", "shuffle", "weave"])
    if way == "transpose":
        order = chance.sample(range(rank), rank)
        shape, moved = pick(v.shape, order), {pick(p, order): number for p, number in v.at.items()}
        return case.expect(f"vector.transpose {v.name}, {order} : {v.type} to {case.type(shape)}", shape, moved.__getitem__)
    if way == "shape_cast":
        length = chance.choice([n for n in range(1, len(v.at) + 1) if len(v.at) % n == 0])
        shape = chance.choice([(len(v.at),), (len(v.at) // length, length), (len(v.at) // length, 1, length)])
        moved = dict(zip(points(shape), v.at.values()))
        return case.expect(f"vector.shape_cast {v.name} : {v.type} to {case.type(shape)}", shape, moved.__getitem__)
    if way == "broadcast" and len(v.at) < 30:
        shape = case.shape(0, 1) + tuple(chance.randint(1, 3) if n == 1 else n for n in v.shape)
        return case.expect(f"vector.broadcast {v.name} : {v.type} to {case.type(shape)}", shape,
                           lambda p: v.at[tuple(map(operator.mod, p[-rank:], v.shape))])
    if way in ("extract", "insert"):
        at = tuple(chance.randrange(n) for n in v.shape[: chance.randint(1, rank)])
        position = ", ".join(case.index(i) if chance.random() < 0.2 else str(i) for i in at)
        shape = v.shape[len(at) :]
        if way == "extract":
            part = case.expect(f"vector.extract {v.name}[{position}] : {case.type(shape)} from {v.type}", shape,
                               lambda p: v.at[at + p])
            return part if shape else v
        part = case.numbers(shape)
        return case.expect(f"vector.insert {part.name}, {v.name}[{position}] : {part.type} into {v.type}", v.shape,
                           lambda p: part.at[p[len(at) :]] if p[: len(at)] == at else v.at[p])
    if way in ("slice", "patch"):
        offsets = [chance.randrange(n) for n in v.shape]
        shape = tuple(chance.randint(1, n - offset) for n, offset in zip(v.shape, offsets))
        if way == "slice":
            text = f"{v.name} {{offsets = {offsets}, sizes = {list(shape)}, strides = {[1] * rank}}}"
            return case.expect(f"vector.extract_strided_slice {text} : {v.type} to {case.type(shape)}", shape,
                               lambda p: v.at[tuple(map(operator.add, p, offsets))])
        part = case.numbers(shape[chance.randrange(rank) :])
        lead = (0,) * (rank - len(part.shape))
        moved = v.at | {tuple(map(operator.add, lead + p, offsets)): number for p, number in part.at.items()}
        text = f"{part.name}, {v.name} {{offsets = {offsets}, strides = {[1] * len(part.shape)}}}"
        return case.expect(f"vector.insert_strided_slice {text} : {part.type} into {v.type}", v.shape, moved.__getitem__)
    if way == "shuffle":
        other = case.numbers(case.shape(1, 1) + v.shape[1:])
        picks = [chance.randrange(v.shape[0] + other.shape[0]) for _ in range(chance.randint(1, 4))]
        both = v.at | {(v.shape[0] + p[0], *p[1:]): number for p, number in other.at.items()}
        return case.expect(f"vector.shuffle {v.name}, {other.name} {picks} : {v.type}, {other.type}",
                           (len(picks), *v.shape[1:]), lambda p: both[(picks[p[0]], *p[1:])])
    other, shape = case.numbers(v.shape), (*v.shape[:-1], 2 * v.shape[-1])
    woven = case.expect(f"vector.interleave {v.name}, {other.name} : {v.type} -> {case.type(shape)}", shape,
                        lambda p: (v, other)[p[-1] % 2].at[(*p[:-1], p[-1] // 2)])
    odd = f"{woven.name}odd"
    case.lines.append(f"{woven.name}even, {odd} = vector.deinterleave {woven.name} : {woven.type} -> {v.type}")
    return case.show(Array(odd, v.type, v.shape, other.at))


def rearrange(case: Case) -> None:
    vector = case.numbers(case.shape(1))
    for _ in range(4):
        vector = rearranged(case, vector)


KINDS: dict[str, Callable[[Case], None]] = {
    "read": lambda case: transfer(case, is_read=True),
    "write": lambda case: transfer(case, is_read=False),
    "vectors": transfer_of_vectors,
    "masked": masked_access,
    "gather": gather_and_scatter,
    "contract": contract,
    "reduce": reduce,
    "outer": outer_product,
    "scan": scan,
    "rearrange": rearrange,
}
