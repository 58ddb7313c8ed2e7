"""Performs each call in a thread of its own, and marks what happens. Exported tests hold a copy of this file."""

import gc
import inspect
import traceback
from collections.abc import Callable, Collection, Iterable, Mapping
from types import CodeType
from typing import Any

from pathwise.races.recording import Answers, Contract, Recording, text_of
from pathwise.threads.preemption import Endless, Preemption
from pathwise.threads.primitives import ScheduledThreading, imported_afresh
from pathwise.threads.scheduler import Choice, Deadlock, Listener, ScheduledThread, Scheduler, Switch, Wait

PROGRAM_TICK = 1e-6
"""A program that times itself must not divide by zero. For a class, the clock stands still."""


class ThreadRun(Recording, Listener):
    """One run of a scenario. The calls that have been started run together, once it waits."""

    def __init__(
        self, adapter: Any, contract: Contract, preemption: Preemption, switches: Iterable[Switch] = ()
    ) -> None:
        super().__init__(adapter, contract)
        self.preemption = preemption
        self.scheduler = Scheduler(switches, self)
        self._is_program: bool = getattr(adapter, "is_program", False)
        self.scheduler.tick = PROGRAM_TICK * self._is_program
        self.scheduler.main.atomic = 1
        self._latest = 0
        self._holders: dict[int, list[Callable[[], None]]] = {}
        """The calls whose threads stay for the call that gives their resource back."""
        self._notes: set[str] = set()
        self._declined: set[ScheduledThread] = set()
        """The threads that have found a lock busy in the middle of another call."""

    def lane(self) -> str:
        return "0" if self.scheduler.current is self.scheduler.main else self.scheduler.current.name

    def mark(self, text: str) -> None:
        self.tick = len(self.scheduler.choices)
        self.scheduler.made_progress()
        super().mark(text)

    def note(self, text: str) -> None:
        if text not in self._notes and not self.is_over:
            self._notes.add(text)
            self.marks.append(f"@{len(self.scheduler.choices)} {text}")

    def on_choice(self, choice: Choice) -> None:
        if len(choice.costs) > 1:
            self.note("overlap")
        if choice.name != choice.usual:
            thread, at, visit = choice.key
            self.marks.append(
                f"@{len(self.scheduler.choices) - 1} switch {thread} {choice.name} {visit} {at}"
            )

    def on_timer(self, thread: ScheduledThread) -> None:
        if self._blocking:
            self._mark_timer("timer")
        if thread.wait and not thread.wait.is_poll and thread.name in map(str, self._blocking):
            self._mark_timer(f"timer {thread.name}")

    def on_crash(self, thread: ScheduledThread, error: BaseException) -> None:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        detail = text_of(str(error) or frame.line)[:200]
        self.mark(
            f"broken A thread ended in {type(error).__name__}, on line {frame.lineno} in {frame.name}: {detail}"
        )

    def on_busy_wait(self, code: CodeType, line: int) -> None:
        self._declined.discard(self.scheduler.current)
        self.note(
            f"note {code.co_qualname} busy-waits near line {line}. It is taken to wait there until another thread has run."
        )

    def on_busy_lock(self, holder: ScheduledThread) -> None:
        is_running = self.outcomes.get(int(holder.name)) == "blocked" if holder.name.isdigit() else True
        if self.is_learned and is_running and not self._is_program:
            self._declined.add(self.scheduler.current)

    def is_call_open(self) -> bool:
        return "blocked" in self.outcomes.values()

    def may_call_end(self) -> bool:
        return bool(self._unfinished)

    def call(
        self,
        event: int,
        name: str,
        perform: Callable[[], Any],
        needs: Mapping[int, str] | None = None,
        holder: int = 0,
    ) -> None:
        """It runs in the thread of the `holder` if that is free, since a lock may ask who holds it."""
        self._latest = event
        if not self._begin(event, name, needs):
            return
        if holder in self._holders:
            self._holders.pop(holder).append(lambda: self._perform(event, name, perform))
            next(each for each in self.scheduler.threads[1:] if each.name == str(holder)).name = str(event)
        else:
            self.scheduler.spawn(lambda: self._perform(event, name, perform), str(event))

    def _perform(self, event: int, name: str, perform: Callable[[], Any]) -> None:
        thread = self.scheduler.current
        thread.is_patient, thread.is_impatient = (
            name in self.contract.untimed,
            name in self.contract.impatient,
        )
        try:
            result = perform()
            if inspect.iscoroutine(result):
                result.close()
                self.mark(
                    f"error {name} gives a coroutine, which no thread can wait for. Test it under tasks."
                )
            thread.atomic += 1
            outcome = self._returned(name, result)
        except (Exception, SystemExit) as error:
            thread.atomic = 1
            outcome = self._raised(event, name, error)
        thread.atomic = 0
        if thread in self._declined:
            self.note(
                f"note {name} does not wait for a lock that is busy, so runs in which it meets one are judged only up to there."
            )
            self.note("declined")
        self._end(event, outcome)
        if name in self.contract.makers:
            jobs = self._holders[event] = []
            self.scheduler.wait("end", Wait(lambda: bool(jobs)))
            jobs.pop()()

    def idle(self) -> None:
        self._until(lambda: False)

    def after(self, calls: Collection[int]) -> None:
        """Waits until the calls have ended, or else until no thread can run."""
        self._until(lambda: all(self.outcomes.get(call) != "blocked" for call in calls))

    def _until(self, is_enough: Callable[[], bool]) -> None:
        while not self.scheduler.drive(str(self._latest), is_enough):
            self._unfinished.clear()
            outcomes, answers = dict(self.outcomes), self._read()
            if self.outcomes == outcomes:
                self._mark_idle(answers)
                return

    def _read(self) -> Answers:
        answers: Answers = {}
        main = self.scheduler.main
        main.is_patient = True
        for name in self._readers():
            main.turns = 0
            main.visits.clear()
            try:
                answers[name] = getattr(self.adapter, name)(), None
            except Endless:
                raise
            except Deadlock:
                """It waits, as for a lock that a call holds."""
            except Exception as error:
                answers[name] = None, error
        return answers

    def play(self, scenario: Callable[["ThreadRun", Any], None]) -> None:
        """Runs the scenario, goes on until no thread can run, and cleans up."""
        collects, name = gc.isenabled(), "set_up"
        # A finalizer would run at another step each time.
        gc.disable()
        try:
            with self._same_chance(), self.scheduler:
                self.preemption.begin(self.scheduler)
                try:
                    if not self.contract.has_set_up and hasattr(self.adapter, name):
                        self.adapter.set_up()
                        self.scheduler.drive("0", lambda: len(self.scheduler.threads) == 1)
                    name = "the test"
                    scenario(self, self.adapter)
                    self.idle()
                    name, self.is_over = "clean_up", True
                    if self._is_made and hasattr(self.adapter, name):
                        self.adapter.clean_up()
                except Endless as endless:
                    self.mark(f"stuck {endless} loops without end")
                except (Exception, Deadlock) as error:
                    if name != "clean_up" or not self._is_from_subject(error):
                        self.is_over = False
                        self.fail(name, error)
                finally:
                    self.is_over = True
        finally:
            if collects:
                gc.enable()


def check_threads(
    names: dict[str, Any], modules: Collection[str], switches: Iterable[Switch], **fields: Any
) -> None:
    """Plays an exported test's scenario on new copies of the modules, and fails unless it ends as allowed."""
    __tracebackhide__ = True
    with ScheduledThreading() as threading, imported_afresh(names, modules):
        contract = Contract(names["subject"], **fields)
        with Preemption(threading, contract.subject, contract.test_files) as preemption:
            run = ThreadRun(names["Adapter"](), contract, preemption, switches)
            run.play(names["scenario"])
    run.assert_allowed(names["ALLOWED"])
