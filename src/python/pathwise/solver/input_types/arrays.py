"""numpy's arrays and scalars."""

import ast
import math
from collections.abc import Iterator
from itertools import cycle, islice
from typing import TYPE_CHECKING, Any

from pathwise.packages.site import library
from pathwise.solver.infer.usage import Derivation, View, Weight
from pathwise.solver.input_types.base import InputType, ShapeRequest, instances_of
from pathwise.solver.input_types.numbers import Bool, Int, Real
from pathwise.solver.input_types.sequences import ListOf
from pathwise.solver.shapes.base import LAST_RESORT, Node, OneOf, Record, Shape, Value
from pathwise.solver.shapes.rng import Rng
from pathwise.solver.side_effects import SideEffectGuard
from pathwise.solver.writing.literals import bracketed
from pathwise.solver.writing.snapshot import Snapshot

if TYPE_CHECKING:
    from pathwise.solver.writing.script import Script
    from pathwise.solver.writing.snapshot_builder import SnapshotBuilder

_MAX_ASSERTED = 64
_MAX_COMPARED = 2000
_MAX_AXES = 3
_MAX_SAMPLED_LENGTH = 8
_RESAMPLE_CHANCE = 0.15
_SPECIAL_CHANCE = 0.25
_NOISE = 1e-9
"""A value this much smaller than the array's largest is taken for the rounding error of a zero."""
_OWN_ATTRIBUTES = frozenset(
    "shape ndim dtype size T astype reshape ravel flatten tolist squeeze transpose dot mean std var sum min max "
    "argmin argmax argsort cumsum any all nonzero clip".split()
)

Lengths = tuple[int | None, ...]
"""Of each axis, where it is known."""


class NumpyArray:
    """Stands for `numpy.ndarray`, which is there only if the code uses numpy."""


def _listed(value: Value) -> Any:
    return [_listed(part) for part in value.parts] if type(value) is Node else value


def _rectangular(rows: Any, like: Any) -> Any:
    """Each row takes the length of the first, so that any change to an input leaves an array."""
    if type(like) is not list:
        return rows
    filled = islice(cycle(rows or like), len(like))
    return [_rectangular(row, like[0]) for row in filled]


class Array(Record):
    """Its one part is the nested list that it is made of."""

    def __init__(self, item: Shape, axes: int, known: list[Lengths]) -> None:
        self.levels = [item]
        for axis in range(axes):
            self.levels.insert(0, ListOf(self.levels[0], is_row=axis < axes - 1))
        super().__init__(self.levels[:1])
        self.known = [each for each in known if len(each) == axes] or [(None,) * axes]

    def _filled(self, lengths: list[int], cell: Any, at: tuple[int, ...] = ()) -> Value:
        if len(at) == len(lengths):
            return cell(at)
        parts = [self._filled(lengths, cell, (*at, index)) for index in range(lengths[len(at)])]
        return Node(self.levels[len(at)], tuple(parts))  # type: ignore[arg-type]

    def sample(self, rng: Rng) -> Value:
        item, known, profile = self.levels[-1], rng.pick(self.known), rng.profile
        usual = [profile.size, profile.width, 2] if rng.regular() else [rng.below(5), rng.between(1, 4), 3]
        lengths = [
            min(usual[axis], _MAX_SAMPLED_LENGTH) if each is None else each for axis, each in enumerate(known)
        ]
        zero, one = (item.adopt(bool(each) if isinstance(item, Bool) else each) for each in (0, 1))
        # Code often asks for zeros, a unit vector, an identity, or values in order.
        specials = (
            lambda _: zero,
            lambda _: one,
            lambda at: one if len({*at, *([0] if len(at) == 1 else [])}) == 1 else zero,
            lambda at: one if isinstance(item, Bool) else item.adopt(sum(at) + 1),
        )
        cell = rng.pick(specials) if rng.chance(_SPECIAL_CHANCE) else lambda _: item.sample(rng)
        return Node(self, (self._filled(lengths, cell),))

    def mutate(self, value: Value, rng: Rng) -> Value:
        return self.sample(rng) if rng.chance(_RESAMPLE_CHANCE) else self.mutate_part(value, rng)

    def adopt(self, real: object) -> Value:
        return self.adopt_each([real])

    def _rows(self, parts: tuple[Value, ...]) -> Any:
        rows = _listed(parts[0])
        return _rectangular(rows, rows)

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        return library("numpy").array(self._rows(parts))

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        return f"{script.name_of(library('numpy'))}.array({spelt(self._rows(parts), script.write)})"


def spelt(rows: Any, write: Any) -> str:
    return bracketed(list, [spelt(row, write) for row in rows]) if type(rows) is list else str(write(rows))


def _known_lengths(view: View) -> Iterator[Lengths]:
    yield from view.gather(lambda usage: usage.axes)
    attributes = view.attributes()
    shape = attributes.get("shape", View())
    yield from (
        each
        for each in shape.constants_of(tuple)
        if all(type(size) is int and 0 <= size <= 16 for size in each)
    )
    counts = [*attributes.get("ndim", View()).constants_of(int), *shape.gather(lambda usage: usage.lengths)]
    counts += [key + 1 for key in shape.keys() if type(key) is int and key > 0]  # noqa: SIM118
    if view.items().keys() or view.items().derivation(Derivation.ITEM).usages or "T" in attributes:
        counts.append(2)
    yield from ((None,) * count for count in counts)


def _array_shape(request: ShapeRequest) -> Shape:
    view, declared = request.view, repr(request.arguments)
    known = [each for each in _known_lengths(view) if 0 < len(each) <= _MAX_AXES]
    counts = [len(each) for each in known]
    by_axes = dict.fromkeys(counts, 3.0) | {
        axes: weight
        for axes, weight in ((1, 1 if counts else 4), (2, 0.5 if counts else 2), (3, LAST_RESORT))
        if axes not in counts
    }
    items = view.items()
    kinds: list[tuple[Shape, float]] = [
        (Real(float), 1),
        (Int(items.constants_of(int), is_element=True), 1 if view.votes["index"] else 0.15),
        (Bool(), 1 if view.votes["mask"] else LAST_RESORT),
    ]
    names = ("float", "int", "bool")
    kinds = [(item, 1) for name, (item, _) in zip(names, kinds, strict=True) if name in declared] or kinds
    options = [
        (Array(item, axes, known), weight * share)
        for item, share in kinds
        for axes, weight in by_axes.items()
    ]
    return OneOf(options)


def _evidence(view: View) -> float:
    attributes = {name for name in view.attributes() if not name.startswith("__")}
    if not library("numpy") or not all(hasattr(library("numpy").ndarray, name) for name in attributes):
        return 0
    if attributes & _OWN_ATTRIBUTES:
        return Weight.DECISIVE
    # What is combined with an array may be one, or only a number.
    peers = View(view.gather(lambda usage: usage.peers))
    return min(view.votes["array"], 2 * Weight.DECISIVE) or min(peers.votes["array"], Weight.GOOD)


def _rounded(number: float, scale: float) -> float:
    return 0.0 if abs(number) < _NOISE * scale else float(f"{number:.9g}")


def _flat(rows: Any) -> list[Any]:
    return [each for row in rows for each in _flat(row)] if type(rows) is list else [rows]


def _agree(one: Any, other: Any, scale: float) -> bool:
    if type(one) is float and type(other) is float:
        return math.isclose(one, other, rel_tol=1e-9, abs_tol=_NOISE * scale / 100) or (
            one != one and other != other
        )
    return bool(one == other)


def _snapshot(value: Any, builder: SnapshotBuilder, depth: int) -> Snapshot:
    """Its type of item is left out, since numpy's usual integer has 32 bits here and 64 at home."""
    numpy, script = library("numpy"), builder.script
    is_plain = value.dtype.kind in "biufU" and type(value) in (numpy.ndarray, numpy.matrix) and value.size > 0
    start = value if value.size <= _MAX_ASSERTED else numpy.ravel(value)[: _MAX_ASSERTED // 4]
    is_single = value.dtype.kind == "f" and value.dtype.itemsize < 8

    def assertion(expression: str, runs: list[Snapshot]) -> str:
        shapes, rows = {each.data[0] for each in runs}, runs[0].data[1]
        if len(shapes) > 1:
            return f"assert isinstance({expression}, {script.name_of(numpy)}.ndarray)"
        cells = _flat(rows)
        scale = (
            max((abs(each) for each in cells if type(each) is float and math.isfinite(each)), default=0) or 1
        )
        if rows is None or not all(
            _agree(*pair, scale) for each in runs for pair in zip(cells, _flat(each.data[1]), strict=False)
        ):
            return f"assert {expression}.shape == {shapes.pop()}"
        subject = (
            expression if start is value else f"{script.name_of(numpy)}.ravel({expression})[:{len(cells)}]"
        )
        if type(cells[0]) is not float:
            equal = script.attribute_of(numpy.testing, "assert_array_equal")
            return f"{equal}({subject}, {spelt(rows, script.write)})"
        close = script.attribute_of(numpy.testing, "assert_allclose")
        expected = spelt(rows, lambda each: script.write(_rounded(each, scale)))
        has_noise = any(abs(each) < scale / 1e6 for each in cells)
        slack = ", rtol=1e-5" if is_single else ""
        slack += (
            f", atol={10 ** math.ceil(math.log10(scale * (1e-6 if is_single else _NOISE))):.0e}"
            if has_noise
            else ""
        )
        return f"{close}({subject}, {expected}{slack})"

    return Snapshot(
        "array", "array", data=(value.shape, start.tolist() if is_plain else None), assertion=assertion
    )


def _scalar_snapshot(value: Any, builder: SnapshotBuilder, depth: int) -> Snapshot | None:
    plain = value.item()
    if type(plain) is bool:
        # It equals True or False, but is neither.
        def assertion(expression: str, runs: list[Snapshot]) -> str:
            literals = {each.literal for each in runs}
            if len(literals) > 1:
                return f"assert {expression} in (True, False)"
            return f"assert {'' if ast.literal_eval(str(literals.pop())) else 'not '}{expression}"

        return Snapshot("scalar", "bool", repr(plain), assertion=assertion)
    if type(plain) is float and value.dtype.itemsize < 8:
        plain = math.nextafter(plain, math.inf)
    if type(plain) not in (int, float, complex):
        return Snapshot("opaque")
    shown = builder.take(plain, depth)
    # It is no instance of Python's own class.
    shown.type_name = None
    return shown


def _scalar_shape(request: ShapeRequest) -> Shape:
    name = request.cls.__name__
    return Bool() if "bool" in name else Int() if "int" in name else Real(float)


ARRAY = InputType(
    NumpyArray,
    _array_shape,
    covers=instances_of("numpy", "ndarray"),
    recognises=_evidence,
    snapshot=_snapshot,
    plain=lambda value: (value.shape, value.ravel()[:_MAX_COMPARED].tolist()),
)
ARRAY_SCALAR = InputType(
    None,
    _scalar_shape,
    covers=instances_of("numpy", "generic"),
    snapshot=_scalar_snapshot,
    plain=lambda value: value.item() if value.dtype.char not in "gG" else complex(value),
)
