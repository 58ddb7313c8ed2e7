"""Plays schedules under the harness that suits an adapter. The backends' `export.ts` write the same steps out as tests."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

from pathwise.protocol import Action, Slot
from pathwise.races.harness import Run, stop_monitoring
from pathwise.races.module_state import ModuleState
from pathwise.races.program_harness import ProgramRun
from pathwise.races.recording import Contract, Recording
from pathwise.races.thread_harness import ThreadRun
from pathwise.threads import sandboxed
from pathwise.threads.conflicts import MAX_PREEMPTIONS, Branch, Conflicts
from pathwise.threads.lock_order import towards_deadlock
from pathwise.threads.preemption import Preemption
from pathwise.threads.primitives import ScheduledThreading
from pathwise.threads.scheduler import Switch

_MAX_BRANCHES = 100

AnyRun = Run | ThreadRun


def _perform(run: AnyRun, adapter: Any, action: Action) -> None:
    if "target" in action:
        assert isinstance(run, Run)
        run.cancel(action["event"], action["target"])
    else:
        method = partial(getattr(adapter, action["operation"]), *action["args"].values())
        run.call(action["event"], action["operation"], method, dict(action["needs"]), action.get("holder", 0))


async def _follow_tasks(actions: list[Action], slots: list[Slot], run: Run, adapter: Any) -> None:
    for position, (index, gap) in enumerate(slots):
        action = actions[index]
        if gap == "idle":
            if position > 0:
                await run.idle()
        elif not action["awaits"]:
            await run.ticks(gap)
        elif gap == 0:
            await run.after(action["awaits"], partial(_perform, run, adapter, action))
            continue
        else:
            # Noticing that a call has ended takes the first tick.
            await run.ticks(gap - await run.after(action["awaits"]))
        _perform(run, adapter, action)


def _follow_threads(actions: list[Action], slots: list[Slot], run: AnyRun, adapter: Any) -> None:
    for position, (index, gap) in enumerate(slots):
        if position > 0 and isinstance(run, ThreadRun):
            run.idle() if gap == "idle" else run.after(actions[index]["awaits"])
        _perform(run, adapter, actions[index])


def _closing_marks(run: Recording) -> list[str]:
    """The other schedules that this run shows to be worth trying, and what else follows from all its steps."""
    branches: list[Branch] = []
    is_cut = needs_free_threading = False
    if isinstance(run, ProgramRun):
        late = sum(" switch " in mark for mark in run.marks)
        sleeps = enumerate(run.loop.sleeps if late < MAX_PREEMPTIONS else ())
        branches = [
            Branch(late + 1, 0, at, Switch(*each, "others"))
            for at, each in sleeps
            if each in run.loop.overlapping
        ]
    elif isinstance(run, ThreadRun):
        conflicts = Conflicts(run.scheduler.choices)
        branches = [*towards_deadlock(conflicts.choices), *conflicts.branches()]
        is_cut = run.scheduler.is_cut
        needs_free_threading = conflicts.needs_free_threading()
    return [
        *(
            f"@{index} branch {preemptions} {rank} {thread} {to} {visit} {at}"
            for preemptions, rank, index, (thread, at, visit, to) in branches[:_MAX_BRANCHES]
        ),
        *[f"@{run.tick} cut"] * (is_cut or len(branches) > _MAX_BRANCHES),
        *[f"@{run.tick} nogil"] * needs_free_threading,
    ]


class Player:
    """It is made before the subject is imported, whose threads and locks must be scheduled ones from the start."""

    def __init__(self, stack: ExitStack, uses_threads: bool) -> None:
        self._stack = stack
        self.threading: ScheduledThreading | None = (
            stack.enter_context(sandboxed.threading()) if uses_threads else None
        )
        self.uses_threads = uses_threads
        self.preemption: Preemption | None = None
        self._state: ModuleState | None = None

    def new_run(self, adapter: Any, contract: Contract, switches: list[Switch]) -> AnyRun:
        self._state = self._state or ModuleState(contract.subject)
        self._state.restore()
        if not (self.threading and self.uses_threads):
            is_program = getattr(adapter, "is_program", False)
            return ProgramRun(adapter, contract, switches) if is_program else Run(adapter, contract)
        if not self.preemption:
            stop_monitoring()
            self.preemption = self._stack.enter_context(
                Preemption(self.threading, contract.subject, contract.test_files)
            )
        return ThreadRun(adapter, contract, self.preemption, switches)

    @staticmethod
    def follower(run: AnyRun, actions: list[Action], slots: list[Slot]) -> Callable[..., Any]:
        return partial(_follow_tasks if type(run) is Run else _follow_threads, actions, slots)

    @staticmethod
    def trace_of(run: Recording) -> str:
        return "\n".join([*run.marks, *_closing_marks(run)])


@contextmanager
def player(uses_threads: bool) -> Iterator[Player]:
    hook = sys.unraisablehook
    # Calls that stay blocked are collected later, and would complain of their closed loop.
    sys.unraisablehook = lambda _: None
    try:
        with ExitStack() as stack:
            yield Player(stack, uses_threads)
    finally:
        sys.unraisablehook = hook
        stop_monitoring()
