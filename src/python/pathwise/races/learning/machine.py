"""Tries every call in every state that a few calls can reach, breadth first."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from pathwise.races.learning.interface import Interface, Operation
from pathwise.races.learning.probing import BLOCKED, Call, Probe, Prober
from pathwise.races.learning.states import Field

MAX_STATES = 56
MAX_DEPTH = 6
MAX_LEASES = 3


@dataclass(frozen=True)
class Edge:
    call: Call
    outcome: str
    is_raised: bool
    to: int | None
    """None if the call blocks, or leads beyond the bounds."""
    tag: str | None
    """Of the resource that it takes or gives back."""


@dataclass
class State:
    history: list[Call]
    """The first calls that led to it, starting with `set_up`."""
    fields: dict[str, Field | str]
    leases: list[tuple[str, str]]
    edges: list[Edge] = field(default_factory=list)


def calls_of(interface: Interface, operation: Operation) -> list[Call]:
    objects = [(0,), (1,)] if interface.is_on_either(operation) else [()]
    return [Call(operation.name, (*which, *case)) for which in objects for case in operation.arguments.cases]


class Machine:
    def __init__(self, interface: Interface, prober: Prober, work: int) -> None:
        self.interface, self._prober, self.work = interface, prober, work
        self.states: list[State] = []
        self.starts: dict[Call, int] = {}
        self.is_complete = True
        """No call led beyond the bounds."""
        self._numbers: dict[str, int] = {}
        self._changers: set[str] = set()

    def explore(self) -> None:
        """Raises `Unfit`."""
        self._prober.use(self.interface)
        for case in self.interface.arguments.cases:
            self._prober.play(partial(self._begin, Call("set_up", case)))
        enough = self._prober.work + self.work
        for number, state in enumerate(self.states):
            if self._prober.work > enough and number > max(self.starts.values()):
                self._keep_first(number)
                break
            # Those that change nothing go first, since they can share a run.
            calls = deque(sorted(self._calls_in(state), key=lambda each: each.operation in self._changers))
            while calls:
                self._prober.play(partial(self._expand, number, calls))
        self._drop_partial_level()

    def _drop_partial_level(self) -> None:
        """Bounds that take in all states up to some depth are simpler to state, and to write as guards."""
        depth = len(self.states[-1].history)
        whole = sum(len(each.history) < depth for each in self.states)
        if len(self.states) == MAX_STATES and not self.is_complete and whole >= MAX_STATES // 2:
            self._keep_first(whole)

    def _keep_first(self, count: int) -> None:
        self.is_complete = False
        del self.states[count:]
        for state in self.states:
            state.edges = [
                replace(each, to=None) if (each.to or 0) >= count else each for each in state.edges
            ]

    def _calls_in(self, state: State) -> Iterator[Call]:
        for each in self.interface.operations:
            if each.is_release:
                yield from (
                    Call(each.name, (), at) for at, lease in enumerate(state.leases) if lease[0] == each.name
                )
            elif not each.timed_form_of:
                yield from calls_of(self.interface, each)

    def _number_of(self, key: str, probe: Probe, history: list[Call]) -> int | None:
        if key not in self._numbers:
            if (
                len(self.states) >= MAX_STATES
                or len(history) > MAX_DEPTH + 1
                or len(probe.leases) > MAX_LEASES
            ):
                self.is_complete = False
                return None
            self._numbers[key] = len(self.states)
            self.states.append(
                State(history, probe.fields(), [(each.release, each.tag) for each in probe.leases])
            )
        return self._numbers[key]

    def _begin(self, call: Call, probe: Probe) -> Iterator[Call]:
        yield call
        self.starts[call] = self._number_of(probe.state(), probe, [call]) or 0

    def _expand(self, number: int, calls: deque[Call], probe: Probe) -> Iterator[Call]:
        state, call = self.states[number], calls.popleft()
        yield from state.history
        before = probe.state()
        while True:
            operation = self.interface.find(call.operation)
            tag = probe.leases[call.lease].tag if operation and operation.is_release else None
            yield call
            if probe.outcome == BLOCKED:
                state.edges.append(Edge(call, BLOCKED, False, None, tag))
                return
            after = probe.state()
            to = number if after == before else self._number_of(after, probe, [*state.history, call])
            tag = probe.leases[-1].tag if probe.is_granted else tag
            state.edges.append(Edge(call, probe.outcome, probe.error is not None, to, tag))
            if after != before:
                self._changers.add(call.operation)
            if after != before or not calls:
                return
            call = calls.popleft()

    def edges_for(self, operation: Operation) -> Iterator[tuple[int, Edge]]:
        """One that was added after the states were found has the edges of the one that it comes from."""
        if not operation.case_of:
            return self.edges_of(operation.timed_form_of or operation.name)
        name, case = operation.case_of
        return (
            (at, replace(edge, call=Call(name))) for at, edge in self.edges_of(name) if edge.call.args == case
        )

    def edges_of(self, operation: str) -> Iterator[tuple[int, Edge]]:
        for number, state in enumerate(self.states):
            yield from ((number, edge) for edge in state.edges if edge.call.operation == operation)
