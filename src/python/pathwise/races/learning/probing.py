"""Makes calls one at a time, each until all has come to rest, through the adapter that the search will use."""

import re
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from types import ModuleType
from typing import Any, NamedTuple

import pytest

from pathwise import clock, limits
from pathwise.races.harness import Run
from pathwise.races.learning.adapter import adapter_text
from pathwise.races.learning.interface import Interface, Operation, Plain
from pathwise.races.learning.states import Field, attributes_of, data_of, fields_of, fingerprint
from pathwise.races.playing import AnyRun, Player
from pathwise.races.recording import Contract
from pathwise.races.thread_harness import ThreadRun
from pathwise.solver import audit
from pathwise.threads.primitives import CLOCK_ORIGINS

BLOCKED = "blocked"
_ADAPTER_FILE = "<adapter>"
_LEAP_SECONDS = 200_000
_WORK_OF_A_CALL = 10


class Call(NamedTuple):
    operation: str
    args: tuple[Plain, ...] = ()
    lease: int = 0
    """For a release: which of the resources that are held, the oldest first."""


PAUSE = Call("")
"""No call, but time for what the subject does by itself."""


class Lease(NamedTuple):
    event: int
    release: str
    tag: str
    """What tells it from the others, such as the key that was locked."""


class Unfit(Exception):
    """A call did something that no net can describe. The message follows the word "it"."""

    def __init__(self, operation: str, why: str) -> None:
        super().__init__(why)
        self.operation = operation


@dataclass(frozen=True)
class Weather:
    """What should make no difference to a subject."""

    seed: int = 0
    leaps: bool = False
    """The clocks of `time` and of the event loop leap ahead before each call."""
    has_calendar: bool = False
    """So does that of `datetime`."""
    pauses: bool = False
    """Before each call, its own threads or tasks have one more turn."""


class _Outside(audit.Observer):
    """Notes the first thing that the subject asks of the machine."""

    def __init__(self, uses_threads: bool) -> None:
        self.uses_threads = uses_threads
        self.reason: str | None = None

    def on_path(self, name: str, access: audit.Access) -> None:
        if not audit.is_bookkeeping():
            self.refuse(f"does I/O, on {name.rpartition('/')[2] or name}")

    def refuse(self, reason: str) -> None:
        if reason == limits.THREADS and self.uses_threads:
            return
        self.reason = self.reason or reason.replace("uses the network", "does I/O, on the network")
        raise PermissionError(reason)


class StoppedClock:
    """Under tasks it stands in for `time`, so that two runs come to equal states."""

    ahead = 0.0

    @contextmanager
    def installed(self) -> Iterator[None]:
        with pytest.MonkeyPatch.context() as patch:
            for name, origin in CLOCK_ORIGINS.items():
                patch.setattr(time, name, lambda origin=origin: origin + self.ahead)
                patch.setattr(time, f"{name}_ns", lambda origin=origin: round((origin + self.ahead) * 1e9))
            yield


@dataclass
class Probe:
    """One run, as the script that chooses its calls sees it."""

    run: AnyRun
    module: ModuleType
    restless: Collection[str]
    outcome: str = ""
    """Of the last call."""
    error: BaseException | None = None
    result: object = None
    """Kept only if it is an object with no text of its own."""
    is_granted: bool = False
    leases: list[Lease] = field(default_factory=list)

    def _variables(self) -> list[dict[str, Any]]:
        api = self.run.adapter.api
        bases = [each for each in type(api).__mro__ if each.__module__ == self.module.__name__]
        return [data_of(self.module), *map(data_of, bases)]

    def state(self) -> str:
        held = sorted(f"{each.release} {each.tag}" for each in self.leases)
        return fingerprint([self.run.adapter.api, *self._variables(), held], self.run.returned, self.restless)

    def fields(self) -> dict[str, Field | str]:
        api = self.run.adapter.api
        twins = zip(("first_", "second_"), api, strict=True) if type(api) is list else [("", api)]
        variables = {name: value for each in self._variables() for name, value in each.items()}
        for prefix, each in twins:
            own = attributes_of(each).items()
            variables |= {prefix + name.strip("_"): value for name, value in own if name not in self.restless}
            if isinstance(each, dict | list):
                variables[f"{prefix}items"] = dict(dict.items(each)) if isinstance(each, dict) else list(each)
        return fields_of(variables)


Script = Callable[[Probe], Iterable[Call]]


class Prober:
    def __init__(self, stage: Player, module: ModuleType, stopped: StoppedClock) -> None:
        self._stage, self._module, self._clock = stage, module, stopped
        self.restless: set[str] = set()
        """The attributes that change by themselves or through overlap, and so tell no states apart."""
        self.has_time_passed = False
        self.work = 0
        """Calls and turns of threads or tasks so far. Limits count this, so that every machine learns the same."""

    def use(self, interface: Interface) -> None:
        """Call it again after each change to the interface."""
        self.interface = interface
        self._stage.uses_threads = interface.uses_threads
        names: dict[str, Any] = {"__name__": "pathwise_adapter"}
        exec(compile(adapter_text(interface), _ADAPTER_FILE, "exec"), names)
        self._adapter = names["Adapter"]
        # No timeout expires, so that a call which would wait for it shows as blocked.
        patient = {
            each.name for each in interface.operations if not (each.timed_form_of or interface.is_program)
        }
        self._contract = Contract(
            self._module,
            untimed=patient,
            makers={each.name for each in interface.operations if each.release},
            has_set_up=True,
            test_files={_ADAPTER_FILE},
        )

    def play(self, script: Script, weather: Weather = Weather()) -> None:
        """Raises `Unfit`. The run ends with the first call that blocks."""
        run = self._stage.new_run(self._adapter(), self._contract, [])
        run.seed, self._clock.ahead = weather.seed, 0
        probe, outside = Probe(run, self._module, self.restless), _Outside(self.interface.uses_threads)
        problems: list[Exception] = []
        steps = self._steps(probe, script, weather, outside, problems)

        async def with_tasks(run: Run, _adapter: Any) -> None:
            for _ in steps:
                await run.idle()

        def with_threads(run: AnyRun, _adapter: Any) -> None:
            for _ in steps:
                if isinstance(run, ThreadRun):
                    run.idle()

        with audit.observing(outside):
            run.play(with_tasks if type(run) is Run else with_threads)  # type: ignore[arg-type]
        clock.host.setSecondsAhead(0) if weather.has_calendar else None
        # A run that was cut short leaves its last call to be looked at.
        next(steps, None)
        self.work += (
            _WORK_OF_A_CALL * len(run.outcomes)
            + run.tick
            + (run.scheduler.turns if isinstance(run, ThreadRun) else 0)
        )
        self.has_time_passed |= isinstance(run, ThreadRun) and not weather.leaps and run.scheduler.now > 0
        if problems:
            raise problems[0]

    def _steps(
        self, probe: Probe, script: Script, weather: Weather, outside: _Outside, problems: list[Exception]
    ) -> Iterator[None]:
        """The harness would take an exception of ours for the adapter's, so it is carried out in `problems`."""
        try:
            for event, call in enumerate(script(probe), 1):
                self._leap(probe.run, weather, event)
                if (weather.pauses and event > 1) or call is PAUSE:
                    yield
                if call is PAUSE:
                    continue
                operation = self.interface.find(call.operation)
                self._start(probe, event, call, operation)
                yield
                self._check(probe.run, call, outside)
                self._note(probe, event, call, operation)
        except Exception as error:
            problems.append(error)

    def _leap(self, run: AnyRun, weather: Weather, event: int) -> None:
        if weather.has_calendar:
            clock.host.setSecondsAhead(event * _LEAP_SECONDS)
        if weather.leaps:
            self._clock.ahead += _LEAP_SECONDS
            timekeeper = run.scheduler if isinstance(run, ThreadRun) else run.loop
            timekeeper.now += _LEAP_SECONDS

    def _start(self, probe: Probe, event: int, call: Call, operation: Operation | None) -> None:
        args, holder = list(call.args), 0
        if operation and operation.is_release:
            holder = probe.leases.pop(call.lease).event
        if operation and (holder or operation.release):
            args.append(holder or event)
        probe.run.call(
            event, call.operation, partial(getattr(probe.run.adapter, call.operation), *args), None, holder
        )

    def _check(self, run: AnyRun, call: Call, outside: _Outside) -> None:
        if outside.reason:
            raise Unfit(call.operation, outside.reason)
        # A program's failed `assert` is for the search to report.
        for mark in () if self.interface.is_program and not run.is_over else run.marks:
            if found := re.match(r"@\d+ (stuck|broken|error) (.*)", mark):
                is_endless = found[1] == "stuck"
                raise Unfit(
                    call.operation,
                    "busy-waits, or loops without end" if is_endless else f"fails by itself: {found[2]}",
                )

    def _note(self, probe: Probe, event: int, call: Call, operation: Operation | None) -> None:
        run = probe.run
        probe.outcome, probe.error = run.outcomes[event], run.errors.get(event)
        is_object = probe.outcome.startswith(("a new ", "the same "))
        probe.result = run.returned[call.operation][-1] if is_object else None
        probe.is_granted = False
        if operation and operation.release:
            is_nothing = probe.outcome == "ok" and operation.keeps == "result"
            probe.is_granted = not (probe.error or is_nothing or probe.outcome in (BLOCKED, "False"))
            if probe.is_granted:
                result = [probe.outcome] * (operation.keeps == "result" and not operation.gives_object)
                tag = " ".join(map(str, [*call.args, *result]))
                probe.leases.append(Lease(event, operation.release, tag))

    def outcomes(self, calls: list[Call], weather: Weather = Weather()) -> list[Probe]:
        """How things stand after each call, up to one that blocks."""
        seen: list[Probe] = []

        def script(probe: Probe) -> Iterator[Call]:
            for call in calls:
                is_release = (operation := self.interface.find(call.operation)) and operation.is_release
                if is_release and call.lease >= len(probe.leases):
                    return
                yield call
                seen.append(Probe(**vars(probe)))
                if probe.outcome == BLOCKED:
                    return

        self.play(script, weather)
        return seen
