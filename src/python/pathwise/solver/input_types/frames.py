"""pandas' frames and series."""

from collections.abc import Iterator
from datetime import datetime
from itertools import cycle, islice
from typing import TYPE_CHECKING, Any

from pathwise.packages.site import library
from pathwise.solver.infer.usage import Derivation, View, Weight
from pathwise.solver.input_types.base import InputType, ShapeRequest, instances_of
from pathwise.solver.input_types.sequences import ListOf
from pathwise.solver.shapes.base import OMITTED, OneOf, Record, Shape, Value, optional
from pathwise.solver.side_effects import SideEffectGuard
from pathwise.solver.writing.literals import bracketed
from pathwise.solver.writing.snapshot import Snapshot

if TYPE_CHECKING:
    from pathwise.solver.writing.script import Script
    from pathwise.solver.writing.snapshot_builder import SnapshotBuilder

_MAX_ASSERTED = 60
_MAX_COLUMNS = 12
_MAX_DERIVATIONS = 3
_OF_BOTH = frozenset(
    "loc iloc groupby dropna fillna isna notna empty apply sort_values reset_index rolling head".split()
)
_OF_FRAMES = frozenset(
    "columns iterrows itertuples merge assign pivot_table query set_index select_dtypes".split()
)
_OF_SERIES = frozenset("str dt unique value_counts between".split())
_LENIENT = "check_dtype=False, check_index_type=False"
"""The widths of integers differ between here and home."""


class DataFrame:
    """Stands for pandas' class, which is there only if the code uses pandas."""


class Series:
    """As `DataFrame`."""


class Frame(Record):
    """Each part is a column, which may be left out. All take the length of the first."""

    def __init__(self, columns: dict[str, Shape]) -> None:
        super().__init__([optional(ListOf(each), 0.25) for each in columns.values()])
        self.names = list(columns)

    def _columns(self, parts: tuple[Value, ...]) -> dict[str, list[Value]]:
        given = {
            name: part.parts for name, part in zip(self.names, parts, strict=True) if part is not OMITTED
        }
        length = min(
            len(next(iter(given.values()), ())), *(len(each) and 10**6 for each in given.values()), 10**6
        )
        return {name: list(islice(cycle(cells), length)) for name, cells in given.items()}

    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        return library("pandas").DataFrame(self._columns(parts))

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        entries = [
            f"{script.write(name)}: {bracketed(list, list(map(script.write, cells)))}"
            for name, cells in self._columns(parts).items()
        ]
        return f"{script.name_of(library('pandas'))}.DataFrame({bracketed(dict, entries)})"


class Column(Record):
    def build(self, parts: tuple[Value, ...], guard: SideEffectGuard) -> Any:
        return library("pandas").Series(list(parts[0].parts))

    def write(self, parts: tuple[Value, ...], script: Script) -> str:
        return f"{script.name_of(library('pandas'))}.Series({script.write(parts[0])})"

    def adopt(self, real: object) -> Value:
        return self.adopt_each([real])


def _derived(view: View, depth: int = 0) -> Iterator[View]:
    """A frame, and the frames and rows that the code gets from it."""
    yield view
    made = view.derivation(Derivation.ITEM) | view.result_of(*view.attributes()) | view.at(1)
    for name in ("loc", "iloc"):
        made |= view.attributes().get(name, View())
    if made.usages and depth < _MAX_DERIVATIONS:
        yield from _derived(made, depth + 1)


def _cell_shape(request: ShapeRequest, name: str, use: View) -> Shape:
    factory, context, attributes = (
        request.factory,
        request.context.inside(name, in_sequence=True),
        use.attributes(),
    )
    texts = use | attributes.get("str", View())
    if "dt" in attributes:
        return factory.shape(datetime, View(), context)
    text, numbers = (
        factory.shape(str, texts, context),
        [factory.shape(each, use, context) for each in (float, int)],
    )
    if "str" in attributes or use.votes[str] > use.votes[int]:
        return text
    is_number = use.votes[int] or use.votes[float] or attributes.keys() & {"sum", "mean", "max", "min", "std"}
    return numbers[0] if is_number else OneOf([(numbers[1], 2), (text, 1)])


def _frame_shape(request: ShapeRequest) -> Shape:
    uses: dict[str, View] = {}
    for view in _derived(request.view):
        named = {key: use for key, use in view.keys().items() if type(key) is str}
        named |= {
            name: use
            for name, use in view.named_attributes().items()
            if not hasattr(library("pandas").DataFrame, name) and not hasattr(library("pandas").Series, name)
        }
        named |= {each: View() for each in view.gather(lambda usage: usage.labels) if each not in named}
        for name, use in named.items():
            uses[str(name)] = uses.get(str(name), View()) | use
    uses = dict(islice(uses.items(), _MAX_COLUMNS)) or {"a": View(), "b": View()}
    return Frame({name: _cell_shape(request, name, use) for name, use in uses.items()})


def _evidence(view: View, own: frozenset[str], has_columns: bool) -> float:
    if not library("pandas"):
        return 0
    attributes = view.attributes().keys()
    fits = attributes & own or (attributes & _OF_BOTH and _has_named_keys(view) == has_columns)
    return 3 * Weight.DECISIVE if fits else 0


def _has_named_keys(view: View) -> bool:
    return any(
        type(key) is str
        for each in _derived(view)
        for key in [*each.keys(), *each.gather(lambda usage: usage.labels)]
    )


def _snapshot(value: Any, builder: SnapshotBuilder, depth: int) -> Snapshot:
    """The whole is asserted only if its literal, evaluated here, passes for it."""
    pandas, script = library("pandas"), builder.script
    is_frame, home = isinstance(value, pandas.DataFrame), script.name_of(pandas)
    check = script.attribute_of(pandas.testing, "assert_frame_equal" if is_frame else "assert_series_equal")
    lenient = _LENIENT + (", check_column_type=False" if is_frame else "")

    def literal(cells: Any) -> str | None:
        if isinstance(cells, list):
            cells = [each.to_pydatetime() if isinstance(each, pandas.Timestamp) else each for each in cells]
        return builder.take(cells, depth + 1).literal

    expected = None
    if value.size <= _MAX_ASSERTED:
        index, name = literal(value.index.tolist()), literal(value.index.name)
        data = (
            bracketed(dict, [f"{literal(key)}: {literal(column.tolist())}" for key, column in value.items()])
            if is_frame
            else f"{literal(value.tolist())}{'' if value.name is None else f', name={literal(value.name)}'}"
        )
        if value.index.name is not None:
            data += f", index={home}.Index({index}, name={name})"
        elif value.index.tolist() != list(range(len(value))):
            data += f", index={index}"
        expected = f"{home}.{'DataFrame' if is_frame else 'Series'}({data})"
        try:
            exec("\n".join([*script.imports, f"{check}(value, {expected}, {lenient})"]), {"value": value})
        except Exception:
            expected = None

    def assertion(expression: str, runs: list[Snapshot]) -> str:
        shapes, literals = ({each.data[at] for each in runs} for at in (0, 2))
        if len(literals) == 1 and runs[0].data[1]:
            return f"{check}({expression}, {runs[0].data[1]}, {lenient})"
        if len(shapes) == 1:
            return f"assert {expression}.shape == {shapes.pop()}"
        return f"assert isinstance({expression}, {home}.{'DataFrame' if is_frame else 'Series'})"

    rounded = value.to_csv(float_format="%.8g") if expected else None
    return Snapshot(
        "array", "frame" if is_frame else "series", data=(value.shape, expected, rounded), assertion=assertion
    )


def _plain(value: Any) -> object:
    return value.head(_MAX_ASSERTED).to_csv(float_format="%.6g"), value.shape


FRAME = InputType(
    DataFrame,
    _frame_shape,
    covers=instances_of("pandas", "DataFrame"),
    recognises=lambda view: (
        _evidence(view, _OF_FRAMES, has_columns=True)
        or (
            Weight.DECISIVE
            if library("pandas")
            and any(each.attributes().keys() & (_OF_BOTH | _OF_SERIES) for each in view.keys().values())
            else 0
        )
    ),
    snapshot=_snapshot,
    plain=_plain,
)
SERIES = InputType(
    Series,
    lambda request: Column([ListOf(_cell_shape(request, request.context.name, request.view))]),
    covers=instances_of("pandas", "Series"),
    recognises=lambda view: _evidence(view, _OF_SERIES, has_columns=False),
    snapshot=_snapshot,
    plain=_plain,
)
