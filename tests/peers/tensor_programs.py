"""Seeded random programs on tensors, which tempt bufferization to write where something is still to be read.

A program has few shapes and mostly uses recent tensors, so slices overlap, old tensors die, and now and then one of them
comes back. Every element is defined, and `@main` prints a checksum of each tensor that it observes.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from random import Random

Shape = tuple[int, ...]
SHAPES: list[Shape] = [(4,), (8,), (2, 2), (2, 4), (4, 4)]
MAX_DEPTH = 3
CONSTANTS = [f"%c{n} = arith.constant {n} : index" for n in range(17)]

PRELUDE = """func.func private @printI64(i64)
func.func private @printNewline()
""" + "".join(
    f"""func.func @observe{rank}(%t: tensor<{"?x" * rank}i64>) {{
  %one = arith.constant 1 : i64
  %factor = arith.constant 31 : i64
  %start = tensor.from_elements %one : tensor<i64>
  %end = linalg.reduce ins(%t : tensor<{"?x" * rank}i64>) outs(%start : tensor<i64>) dimensions = {list(range(rank))}
    (%x: i64, %sum: i64) {{
      %scaled = arith.muli %sum, %factor : i64
      %next = arith.addi %scaled, %x : i64
      linalg.yield %next : i64
    }}
  %checksum = tensor.extract %end[] : tensor<i64>
  call @printI64(%checksum) : (i64) -> ()
  call @printNewline() : () -> ()
  return
}}
"""
    for rank in (1, 2)
)


@dataclass(frozen=True)
class Tensor:
    name: str
    shape: Shape
    is_dynamic: bool = False

    @property
    def type(self) -> str:
        return "tensor<" + "".join("?x" if self.is_dynamic else f"{size}x" for size in self.shape) + "i64>"


def joined(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


def names(tensors: list[Tensor]) -> str:
    return joined(tensor.name for tensor in tensors)


def types(tensors: list[Tensor]) -> str:
    return joined(tensor.type for tensor in tensors)


def typed(*tensors: Tensor) -> str:
    """`%a, %b : tensor<4xi64>, tensor<8xi64>`"""
    return f"{names(list(tensors))} : {types(list(tensors))}"


def parameters(tensors: list[Tensor]) -> str:
    return joined(f"{tensor.name}: {tensor.type}" for tensor in tensors)


def bindings(arguments: list[Tensor], values: list[Tensor]) -> str:
    return joined(f"{argument.name} = {value.name}" for argument, value in zip(arguments, values))


class Writer:
    def __init__(self, seed: int) -> None:
        self.chance = Random(seed)
        self.count = self.depth = 0
        self.lines: list[str] = []
        self.module = PRELUDE
        self.functions: list[tuple[str, list[Tensor], list[Tensor]]] = []
        # What the next op can use. A counter is an index that is 0 or 1.
        self.tensors: list[Tensor] = []
        self.empties: list[Tensor] = []
        self.counters: list[str] = []

    def one_in(self, count: int) -> bool:
        return self.chance.randrange(count) == 0

    def fresh(self, prefix: str = "%v") -> str:
        self.count += 1
        return f"{prefix}{self.count}"

    def value(self, op: str) -> str:
        name = self.fresh()
        self.lines.append(f"{name} = {op}")
        return name

    def others(self, models: list[Tensor]) -> list[Tensor]:
        return [Tensor(self.fresh(), model.shape, model.is_dynamic) for model in models]

    def define(self, models: list[Tensor], op: str) -> Tensor:
        """Writes an op whose results have the models' types, and returns the first."""
        results = self.others(models)
        self.lines.append(f"{names(results)} = {op}")
        self.tensors += reversed(results)
        return results[0]

    def region(self, arguments: list[Tensor], fill: Callable[[], str], is_function: bool = False) -> str:
        """The ops that `fill` writes, and the terminator that it returns."""
        outside = self.lines, self.tensors, self.empties, self.counters
        if is_function:
            self.lines, self.tensors, self.empties, self.counters = [*CONSTANTS], [*arguments], [], []
        else:
            self.lines, self.tensors, self.empties, self.counters = [], self.tensors + arguments, [*self.empties], [*self.counters]
        self.depth += 1
        end = fill()
        text = "".join(f"\n{'  ' * self.depth}{line}" for line in [*self.lines, end])
        self.depth -= 1
        self.lines, self.tensors, self.empties, self.counters = outside
        return text

    # ---- Operands ----

    def recent(self, tensors: list[Tensor]) -> Tensor:
        return self.chance.choice(tensors if self.one_in(3) else tensors[-3:])

    def any_tensor(self) -> Tensor:
        return self.recent(self.tensors) if self.tensors else self.made(self.chance.choice(SHAPES))

    def like(self, model: Tensor) -> Tensor:
        fitting = [tensor for tensor in self.tensors if tensor.shape == model.shape]
        return self.cast(self.recent(fitting) if fitting and not self.one_in(8) else self.made(model.shape), model.is_dynamic)

    def company(self, tensor: Tensor) -> list[Tensor]:
        """The tensor, and sometimes a second one, which may be the same."""
        return [tensor] if self.one_in(2) else [tensor, self.like(tensor) if self.one_in(2) else self.any_tensor()]

    def element(self, tensor: Tensor) -> str:
        return f"{tensor.name}[{joined(f'%c{self.chance.randrange(size)}' for size in tensor.shape)}]"

    def scalar(self) -> str:
        if self.counters and self.one_in(3):
            return self.value(f"arith.index_cast {self.chance.choice(self.counters)} : index to i64")
        if self.tensors and self.one_in(2):
            tensor = self.any_tensor()
            return self.value(f"tensor.extract {self.element(tensor)} : {tensor.type}")
        return self.value(f"arith.constant {self.chance.randrange(1000)} : i64")

    def condition(self) -> str:
        return self.value(f"arith.trunci {self.scalar()} : i64 to i1")

    def made(self, shape: Shape) -> Tensor:
        model = Tensor("", shape)
        kind = self.chance.randrange(6)
        if kind == 0:
            return self.define([model], f"tensor.splat {self.scalar()} : {model.type}")
        if kind == 1:
            total = f"%s = arith.addi %i0, %i{len(shape) - 1} : index %x = arith.index_cast %s : index to i64"
            arguments = joined(f"%i{d}: index" for d in range(len(shape)))
            return self.define([model], f"tensor.generate {{ ^bb0({arguments}): {total} tensor.yield %x : i64 }} : {model.type}")
        rows = [self.chance.sample(range(1000), shape[-1]) for _ in range(math.prod(shape[:-1]))]
        constant = self.define([model], f"arith.constant dense<{rows if len(shape) > 1 else rows[0]}> : {model.type}")
        return constant if kind == 2 else self.named("copy", [constant], self.empty(model))

    def empty(self, model: Tensor) -> Tensor:
        """It must be overwritten. One that is there already is taken again, as after CSE."""
        known = [empty for empty in self.empties if (empty.shape, empty.is_dynamic) == (model.shape, model.is_dynamic)]
        if known and not self.one_in(3):
            return known[-1]
        sizes = joined(f"%c{size}" for size in model.shape if model.is_dynamic)
        self.empties.append(Tensor(self.value(f"tensor.empty({sizes}) : {model.type}"), model.shape, model.is_dynamic))
        return self.empties[-1]

    # ---- Views ----

    def cast(self, tensor: Tensor, is_dynamic: bool) -> Tensor:
        model = Tensor("", tensor.shape, is_dynamic)
        return tensor if tensor.is_dynamic == is_dynamic else self.define([model], f"tensor.cast {typed(tensor)} to {model.type}")

    def reshaped(self, tensor: Tensor) -> Tensor:
        source, length = self.cast(tensor, False), math.prod(tensor.shape)
        if len(source.shape) == 2:
            model = Tensor("", (length,))
            return self.define([model], f"tensor.collapse_shape {source.name} [[0, 1]] : {source.type} into {model.type}")
        model = Tensor("", (1, length) if length % 2 else (2, length // 2))
        sizes = f"output_shape {list(model.shape)}"
        return self.define([model], f"tensor.expand_shape {source.name} [[0, 1]] {sizes} : {source.type} into {model.type}")

    def window(self, tensor: Tensor, shape: Shape = ()) -> tuple[str, Tensor]:
        """`[offsets] [sizes] [strides]`, and a model of that slice."""
        shape = shape or tuple(max(size >> self.chance.choice([0, 1, 1, 2]), 1) for size in tensor.shape)
        offsets, strides = [], []
        for extent, size in zip(tensor.shape, shape):
            strides.append(2 if 2 * size <= extent and self.one_in(4) else 1)
            room = extent - (size - 1) * strides[-1]
            is_counted = room > 1 and bool(self.counters) and self.one_in(2)
            offsets.append(self.chance.choice(self.counters) if is_counted else str(self.chance.randrange(room)))
        return f"[{joined(offsets)}] {list(shape)} {strides}", Tensor("", shape)

    def extracted(self, tensor: Tensor, window: str, part: Tensor) -> Tensor:
        return self.define([part], f"tensor.extract_slice {tensor.name}{window} : {tensor.type} to {part.type}")

    def inserted(self, part: Tensor, tensor: Tensor, window: str) -> Tensor:
        return self.define([tensor], f"tensor.insert_slice {part.name} into {tensor.name}{window} : {part.type} into {tensor.type}")

    # ---- Each of these gives a tensor of the same type ----

    def named(self, name: str, inputs: list[Tensor], output: Tensor) -> Tensor:
        return self.define([output], f"linalg.{name} ins({typed(*inputs)}) outs({typed(output)}) -> {output.type}")

    def one_element(self, tensor: Tensor) -> Tensor:
        return self.define([tensor], f"tensor.insert {self.scalar()} into {self.element(tensor)} : {tensor.type}")

    def filled(self, tensor: Tensor) -> Tensor:
        output = self.empty(tensor) if self.one_in(3) else tensor
        return self.define([tensor], f"linalg.fill ins({self.scalar()} : i64) outs({typed(output)}) -> {tensor.type}")

    def summed(self, tensor: Tensor) -> Tensor:
        inputs = [tensor, self.like(tensor)]
        if self.one_in(3):
            return self.define([tensor], f"arith.addi {names(inputs)} : {tensor.type}")
        return self.named("add", inputs, self.empty(tensor) if self.one_in(3) else self.like(tensor))

    def across(self, tensor: Tensor) -> Tensor:
        """An op that reads other elements than it writes."""
        square = Tensor("", (tensor.shape[-1],) * 2, tensor.is_dynamic)
        if len(tensor.shape) == 2 and self.one_in(2):
            source = self.like(Tensor("", tensor.shape[::-1], tensor.is_dynamic))
            return self.define([tensor], f"linalg.transpose ins({typed(source)}) outs({typed(tensor)}) permutation = [1, 0]")
        return self.named("matmul" if len(tensor.shape) == 2 else "vecmat", [self.like(tensor), self.like(square)], tensor)

    def two_outputs(self, tensor: Tensor) -> Tensor:
        loops = "i, j" if len(tensor.shape) == 2 else "j"
        backward = loops.replace("j", f"{tensor.shape[-1] - 1} - j")
        maps = joined(f"affine_map<({loops}) -> ({backward if self.one_in(4) and k != 1 else loops})>" for k in range(3))
        kinds = joined(['"parallel"'] * len(tensor.shape))
        old = [self.chance.choice(["%x", name]) for name in ("%a", "%b")]
        body = f"%p = arith.addi %x, {old[0]} : i64 %q = arith.muli %p, {old[1]} : i64 linalg.yield %p, %q : i64, i64"
        source, outputs = self.like(tensor), [tensor, self.like(tensor)]
        return self.define(
            outputs,
            f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}} ins({typed(source)}) "
            f"outs({typed(*outputs)}) {{ ^bb0(%x: i64, %a: i64, %b: i64): {body} }} -> ({types(outputs)})",
        )

    def enlarged(self, tensor: Tensor) -> Tensor:
        """A slice of the tensor with padding, or with another after it."""
        source, rank = self.cast(tensor, False), len(tensor.shape)
        if self.one_in(2):
            model, other = Tensor("", (2 * tensor.shape[0], *tensor.shape[1:])), self.like(source)
            op = f"tensor.concat dim(0) {source.name}, {other.name} : ({source.type}, {other.type}) -> {model.type}"
        else:
            model = Tensor("", tuple(size + 2 for size in tensor.shape))
            body = f"^bb0({joined(f'%i{d}: index' for d in range(rank))}): tensor.yield {self.scalar()} : i64"
            op = f"tensor.pad {source.name} low{[1] * rank} high{[1] * rank} {{ {body} }} : {source.type} to {model.type}"
        large = Tensor(self.value(op), model.shape)
        return self.cast(self.extracted(large, *self.window(large, tensor.shape)), tensor.is_dynamic)

    def by_vector(self, tensor: Tensor) -> Tensor:
        source, vector = self.any_tensor(), f"vector<{self.chance.choice([2, 4])}xi64>"
        row = self.value(f"vector.transfer_read {self.element(source)}, {self.scalar()} : {source.type}, {vector}")
        return self.define([tensor], f"vector.transfer_write {row}, {self.element(tensor)} : {vector}, {tensor.type}")

    def tiled(self, tensor: Tensor) -> Tensor:
        """Takes a slice, changes it, and puts it back: mostly in the same tensor, and mostly in the same place."""
        window, model = self.window(tensor)
        self.depth += 1
        part = self.like(model) if self.one_in(4) else self.successor(self.extracted(tensor, window, model))
        self.depth -= 1
        whole = self.like(tensor) if self.one_in(6) else tensor
        return self.inserted(part, whole, self.window(tensor, model.shape)[0] if self.one_in(5) else window)

    def successor(self, tensor: Tensor) -> Tensor:
        """Mostly a change of the tensor, among other statements, and sometimes any tensor of its type."""
        for _ in range(self.chance.randrange(3)):
            self.statement()
        result = tensor if self.one_in(8) else self.like(tensor) if self.one_in(8) else self.changed(tensor)
        if self.one_in(3):
            self.statement()
        return result

    def successors(self, tensors: list[Tensor]) -> list[Tensor]:
        results = [self.successor(tensor) for tensor in tensors]
        can_swap = (tensors[0].shape, tensors[0].is_dynamic) == (tensors[-1].shape, tensors[-1].is_dynamic)
        return results[::-1] if can_swap and self.one_in(4) else results

    def chosen(self, tensor: Tensor) -> Tensor:
        condition, tensors = self.condition(), self.company(tensor)
        if self.one_in(5):
            return self.define([tensor], f"arith.select {condition}, {tensor.name}, {self.like(tensor).name} : {tensor.type}")
        yes, no = (self.region([], lambda: f"scf.yield {typed(*self.successors(tensors))}") for _ in range(2))
        if self.one_in(4):
            case = self.value(f"arith.index_castui {condition} : i1 to index")
            return self.define(tensors, f"scf.index_switch {case} -> {types(tensors)} case 1 {{{yes} }} default {{{no} }}")
        return self.define(tensors, f"scf.if {condition} -> ({types(tensors)}) {{{yes} }} else {{{no} }}")

    def turn(self, counter: str, carried: list[Tensor], end: Callable[[list[Tensor]], str]) -> str:
        def fill() -> str:
            self.counters.append(self.value(f"arith.remui {counter}, %c2 : index"))
            return end(self.successors(carried))

        return self.region(carried, fill)

    def repeated(self, tensor: Tensor) -> Tensor:
        initial, i, turns = self.company(tensor), self.fresh(), self.chance.choice([0, 1, 2, 2, 3, 3])
        carried, is_affine = self.others(initial), self.depth == 1 and self.one_in(4)
        head = f"affine.for {i} = 0 to {turns}" if is_affine else f"scf.for {i} = %c0 to %c{turns} step %c1"
        body = self.turn(i, carried, lambda results: f"{head.partition('.')[0]}.yield {typed(*results)}")
        return self.define(initial, f"{head} iter_args({bindings(carried, initial)}) -> ({types(initial)}) {{{body} }}")

    def in_blocks(self, tensor: Tensor) -> Tensor:
        """A loop of two turns that is made of branches."""
        i, block, carried = self.fresh(), self.fresh("^bb"), self.others([tensor])
        again = f"{i}_done = arith.cmpi eq, {i}, %c1 : index cf.cond_br {i}_done, {block}_end"
        body = self.turn(i, carried, lambda new: f"{again}({typed(*new)}), {block}(%c1, {names(new)} : index, {tensor.type})")
        return self.define(
            [tensor],
            f"scf.execute_region -> {tensor.type} {{ cf.br {block}(%c0, {tensor.name} : index, {tensor.type}) "
            f"{block}({i}: index, {parameters(carried)}):{body} "
            f"{block}_end({i}_last: {tensor.type}): scf.yield {i}_last : {tensor.type} }}",
        )

    def called(self, tensor: Tensor) -> Tensor:
        fitting = [known for known in self.functions if (known[1][0].shape, known[1][0].type) == (tensor.shape, tensor.type)]
        name, inputs, outputs = self.chance.choice(fitting) if fitting and self.one_in(2) else self.function(tensor)
        arguments = [tensor, *map(self.like, inputs[1:])]
        return self.define(outputs, f"func.call {name}(%c1, {names(arguments)}) : (index, {types(inputs)}) -> ({types(outputs)})")

    def function(self, model: Tensor) -> tuple[str, list[Tensor], list[Tensor]]:
        """Its first tensor and its first result have the model's type. It may call itself, `%levels` deep."""
        name, inputs, is_recursive = self.fresh("@f"), self.others(self.company(model)), self.one_in(8)
        outputs: list[Tensor] = []

        def recurse() -> str:
            call = f"func.call {name}(%c0, {names(self.successors(inputs))}) : (index, {types(inputs)}) -> {model.type}"
            return f"scf.yield {typed(self.successor(self.define([model], call)))}"

        def fill() -> str:
            if is_recursive:
                deeper = self.value("arith.cmpi ne, %levels, %c0 : index")
                arms = f"{{{self.region([], recurse)} }} else {{ scf.yield {typed(inputs[0])} }}"
                outputs.append(self.define([model], f"scf.if {deeper} -> {model.type} {arms}"))
            else:
                outputs.extend(self.company(self.successor(inputs[0])))
            return f"return {typed(*outputs)}"

        body = self.region(inputs, fill, is_function=True)
        self.module += f"func.func private {name}(%levels: index, {parameters(inputs)}) -> ({types(outputs)}) {{{body}\n}}\n"
        self.functions.append((name, inputs, outputs))
        return self.functions[-1]

    def changed(self, tensor: Tensor) -> Tensor:
        ways = [self.one_element, self.filled, self.summed, self.across, self.two_outputs, self.enlarged, self.by_vector]
        weights = [6, 3, 4, 3, 2, 1, 2]
        if self.depth <= MAX_DEPTH:
            ways += [self.tiled, self.chosen, self.repeated, self.called, self.in_blocks]
            weights += [8, 3, 5, 3, 1]
        return self.chance.choices(ways, weights)[0](tensor)

    def observe(self, tensor: Tensor) -> None:
        tensor = self.cast(tensor, True)
        self.lines.append(f"func.call @observe{len(tensor.shape)}({tensor.name}) : ({tensor.type}) -> ()")

    def statement(self) -> None:
        tensor, kind = self.any_tensor(), self.chance.randrange(12)
        if kind < 2:
            self.observe(tensor)
        elif kind == 2:
            self.extracted(tensor, *self.window(tensor))
        elif kind == 3:
            self.reshaped(tensor)
        elif kind == 4:
            self.made(self.chance.choice(SHAPES))
        else:
            self.changed(tensor)


def generate(size: int, seed: int) -> str:
    """A module whose `@main` has so many statements, each of which may hold others."""
    writer = Writer(seed)

    def fill() -> str:
        for _ in range(size):
            writer.statement()
        for _ in range(3):
            writer.observe(writer.any_tensor())
        return "return"

    body = writer.region([], fill, is_function=True)
    return f"{writer.module}func.func @main() {{{body}\n}}\n"
