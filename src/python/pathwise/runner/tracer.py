"""Records the calls that a test makes, with the values compared at each decision."""

import ast
import builtins
import re
import reprlib
from collections import Counter
from typing import Any, TypeVar

from pathwise.deadline import Stopped
from pathwise.messages import Json
from pathwise.probes.abridge import abridge
from pathwise.probes.expressions import Watcher
from pathwise.probes.nodes import record
from pathwise.probes.record import Call, without_probes
from pathwise.probes.signals import FINISHED, RAISED, Decision
from pathwise.probes.statements import add_probes
from pathwise.project import Project
from pathwise.syntax import room_for_deep_trees

T = TypeVar("T")

_MAX_RAW_SIGNALS = 2_000_000
_MAX_SIGNALS = 20_000
_MAX_CALLS = 200_000
_MAX_TRACES_PER_FUNCTION = 300
_CALLS_WITH_VALUES = 20

_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 60


class _OperandWatcher(Watcher):
    weighs_last = True

    def __init__(self, text: str) -> None:
        self.lines = [line.encode() for line in text.split("\n")]
        self.texts: list[str] = []
        self.operands: dict[int, list[int]] = {}
        """For each signal, the operands of its decision."""

    def _source(self, node: ast.expr) -> str:
        lines = self.lines[node.lineno - 1 : node.end_lineno]
        lines[-1] = lines[-1][: node.end_col_offset]
        lines[0] = lines[0][node.col_offset :]
        return " ".join(line.decode().strip() for line in lines)

    def _noted(self, node: ast.expr, decisions: list[Decision]) -> ast.expr:
        if all(
            isinstance(
                part, ast.Constant | ast.Tuple | ast.List | ast.Set | ast.UnaryOp | ast.unaryop | ast.Load
            )
            for part in ast.walk(node)
        ):
            return node
        index = len(self.texts)
        self.texts.append(self._source(node))
        for decision in decisions:
            for signal in (decision.when_true, decision.when_false):
                self.operands.setdefault(signal, []).append(index)
        return ast.copy_location(record("note", node, index), node)

    def condition(self, node: ast.expr, decisions: list[Decision]) -> ast.expr:
        match node:
            case ast.UnaryOp(op=ast.Not()):
                node.operand = self.condition(node.operand, decisions)
            case ast.BoolOp():
                node.values = [self.condition(value, decisions) for value in node.values]
            case ast.Compare():
                node.left = self._noted(node.left, decisions)
                node.comparators = [self._noted(each, decisions) for each in node.comparators]
            case _:
                return self._noted(node, decisions)
        return node

    def subject(self, node: ast.expr, cases: list[Decision]) -> ast.expr:
        return self._noted(node, cases)


class _TracedCall(Call):
    __slots__ = ("latest", "tracer", "values")

    tracer: "Tracer"
    latest: dict[int, Any]
    values: dict[int, list[tuple[int, str]]] | None

    def note(self, value: T, index: int) -> T:
        self.latest[index] = value
        return value

    def append(self, signal: int) -> None:
        if len(self) >= _MAX_RAW_SIGNALS:
            self.halted = self.halted or (len(self), Stopped)
            return
        super().append(signal)
        if signal == FINISHED:
            # Held any longer, the user's objects would be finalised later than without probes.
            self.latest.clear()
        elif self.values is not None and (operands := self.tracer.watcher.operands.get(signal)):
            self._keep_values(signal, operands)

    def _keep_values(self, signal: int, operands: list[int]) -> None:
        assert self.values is not None
        if signal not in self.values:
            self.values[signal] = [
                (each, self.tracer.show(self.latest[each])) for each in operands if each in self.latest
            ]
        if self.tracer.is_statement(signal):
            # On the next turn a short circuit may skip an operand, whose value is then out of date.
            for each in operands:
                self.latest.pop(each, None)


class Tracer:
    @room_for_deep_trees()
    def __init__(self, project: Project) -> None:
        self.watcher = _OperandWatcher(project.text)
        tree = ast.parse(project.text, project.source)
        self.table = add_probes(tree, project.text, self.watcher)
        self.code = compile(tree, project.source, "exec", dont_inherit=True)
        self.calls: list[_TracedCall] = []
        self.counts: Counter[int] = Counter()
        self.showing = False
        vars(builtins).update({"@enter": self._enter, "@without_probes": without_probes})

    def is_statement(self, signal: int) -> bool:
        name = self.table.names[signal]
        return name.count(":") == 2 and not name.endswith("case-false")

    def show(self, value: object) -> str:
        """The user's `__repr__` may run here, which is no call that the test made."""
        self.showing = True
        try:
            return re.sub(r" at 0x[0-9a-f]+", "", _brief.repr(value))
        except Exception:
            return f"<{type(value).__name__}>"
        finally:
            self.showing = False

    def _enter(self, function: int) -> _TracedCall:
        call = _TracedCall()
        call.function, call.errors, call.halted, call.leaving = function, None, None, None
        call.tracer, call.latest, call.values = self, {}, None
        if not self.showing and self.counts[function] < _MAX_CALLS:
            self.counts[function] += 1
            self.calls.append(call)
            if self.counts[function] <= _CALLS_WITH_VALUES:
                call.values = {}
        return call

    def forget(self) -> None:
        self.calls.clear()
        self.counts.clear()

    def distinct_traces(self) -> list[Json]:
        distinct: dict[int, dict[tuple[int, ...], _TracedCall]] = {}
        for call in self.calls:
            known = distinct.setdefault(call.function, {})
            if len(known) < _MAX_TRACES_PER_FUNCTION:
                known.setdefault(tuple(call), call)
        return [self._describe(call) for known in distinct.values() for call in known.values()]

    def _describe(self, call: _TracedCall) -> Json:
        signals = list(call)
        if call.halted:
            del signals[call.halted[0] :]
            end = "suspended" if call.halted[1] is GeneratorExit else "cut"
        elif signals[-1:] == [FINISHED]:
            signals.pop()
            end = "raised" if signals[-1:] == [RAISED] else "returned"
        else:
            end = "suspended"
        signals = abridge(signals, self.table.loops, _MAX_SIGNALS)
        names, texts = self.table.names, self.watcher.texts
        return {
            "function": call.function,
            "signals": [names[signal] for signal in signals[:_MAX_SIGNALS]],
            "end": end if len(signals) <= _MAX_SIGNALS else "cut",
            "operands": {
                names[signal]: [(texts[index], shown) for index, shown in values]
                for signal, values in (call.values or {}).items()
                if values
            },
            "errors": {
                names[signal]: {"line": line, "name": kind.__name__}
                for signal, (line, kind) in (call.errors or {}).items()
                if signal >= 0
            },
        }
