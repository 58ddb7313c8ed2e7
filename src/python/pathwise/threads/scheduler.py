"""Lets one thread run at a time, and notes each choice of who runs next. Exported tests hold a copy of this file."""

import _thread
import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from types import CodeType
from typing import Any, ClassVar, NamedTuple

QUIET_TIMERS = 30
"""After so many timers in a row, threads that still set more are taken to be polling."""
QUIET_TIMERS_IN_CALL = 1000
"""The same limit, while a call that may end by itself is under way."""
LONG_WAIT = 1
"""A wait of so many seconds is a timeout. A shorter one is a poll."""
POLL_SECONDS = 0.001
POLLING_TURNS = 2
"""A thread that still sleeps after so many turns of a `while` loop lets the others go first."""
MAX_CHOICES = 3000
MAX_UNWINDING = 100
HUNG_SECONDS = 30
IDENTS = itertools.count(1 << 28)
"""None is used twice, since a module's `threading.local` outlasts a run."""


class Abandoned(BaseException):
    """Ends a thread that still waits when the run is over."""


class Deadlock(BaseException):
    """Raised in the main thread, where a real program would hang."""


class Switch(NamedTuple):
    """When `thread` comes to the step `at` for the `visit`-th time, the thread `to` runs next."""

    thread: str
    at: str
    visit: int
    to: str


class Access(NamedTuple):
    """A read or a write of an attribute, a variable, a container's items or a lock."""

    owner: object
    """None if it is not known."""
    name: str
    is_write: bool


class Place(NamedTuple):
    """An instruction, and the one that called its function."""

    code: CodeType
    offset: int
    caller: tuple[CodeType, int] | None


class RealStack:
    """A real thread, which runs only while it has the baton."""

    def __init__(self, body: Callable[[], None] | None) -> None:
        self._body = body
        self._is_main = body is None
        self._baton = _thread.allocate_lock()
        self._baton.acquire()

    def resume(self) -> None:
        body, self._body = self._body, None
        if body:
            _thread.start_new_thread(body, ())
        else:
            self._baton.release()

    def suspend(self) -> None:
        if not self._baton.acquire(timeout=HUNG_SECONDS if self._is_main else -1):
            raise TimeoutError("a thread waits for something that is not scheduled, such as an older lock")

    def leak(self) -> None:
        """It will never be resumed."""

    @staticmethod
    def identify() -> object:
        return _thread.get_ident()


@dataclass(eq=False)
class Wait:
    is_over: Callable[[], bool]
    deadline: float | None = None
    is_poll: bool = False
    lock: Any = None
    is_long: bool = False
    has_expired: bool = False


@dataclass(eq=False)
class ScheduledThread:
    name: str
    ident: int
    stack: Any = None
    home: object = None
    """The real thread that it runs on."""
    as_object: object = None
    """Its `threading.Thread`."""
    wait: Wait | None = None
    is_done: bool = False
    is_background: bool = False
    """No call waits for it, so its long timers do not expire just because time could pass."""
    is_patient: bool = False
    """Its timeouts do not expire."""
    is_impatient: bool = False
    """Its timeouts may expire at any moment."""
    time: float = 0
    has_read_clock: bool = False
    turns: int = 0
    """Of `while` loops, since it last had to wait for something."""
    visits: dict[str, int] = field(default_factory=lambda: defaultdict(int))
    """To each site, since it last waited."""
    writes: int = 0
    atomic: int = 0
    """While this is above 0, it is not preempted."""
    children: int = 0
    locks: frozenset[object] = frozenset()
    knows: dict[int, int] = field(default_factory=dict)
    """By their idents, the choice up to which other threads' steps come before its own through a start or a join."""

    def can_run(self) -> bool:
        return not self.is_done and (self.wait is None or self.wait.has_expired or self.wait.is_over())

    def can_expire(self) -> bool:
        wait = self.wait
        return wait is not None and wait.deadline is not None and (wait.is_poll or self.is_impatient)


@dataclass(eq=False, slots=True)
class Choice:
    """A moment at which a thread was picked, and the step that it then took."""

    key: tuple[str, str, int]
    """The first three fields of a `Switch`."""
    costs: dict[str, int]
    """The threads that could be picked, each with 1 if that would be a preemption."""
    usual: str
    thread: ScheduledThread
    name: str
    locks: frozenset[object]
    knows: dict[int, int]
    round: int
    """How often all threads had come to rest before."""
    at: str = ""
    accesses: tuple[Access, ...] = ()
    place: Place | None = None


class Listener:
    """Hears what the scheduler does. Its methods run in the thread that is current."""

    def on_start(self, thread: ScheduledThread) -> None: ...

    def on_choice(self, choice: Choice) -> None: ...

    def on_timer(self, thread: ScheduledThread) -> None: ...

    def on_wait(self, thread: ScheduledThread) -> None: ...

    def on_crash(self, thread: ScheduledThread, error: BaseException) -> None: ...

    def on_busy_lock(self, holder: ScheduledThread) -> None:
        """The current thread has tried a lock that another holds, and does not wait for it."""

    def on_busy_wait(self, code: CodeType, line: int) -> None: ...

    def is_call_open(self) -> bool:
        return True

    def may_call_end(self) -> bool:
        """Whether a call is under way that need not wait for another."""
        return True


class Scheduler:
    """Unless a switch says otherwise, a thread runs until it waits, and one that it starts runs first."""

    active: ClassVar["Scheduler | None"] = None
    new_stack: ClassVar[Any] = RealStack

    def __init__(self, switches: Iterable[Switch] = (), listener: Listener | None = None) -> None:
        self.switches = {each[:3]: each.to for each in switches}
        self.listener = listener or Listener()
        self.main = ScheduledThread(
            "main", _thread.get_ident(), self.new_stack(None), self.new_stack.identify()
        )
        self.current = self.main
        self.threads = [self.main]
        self.choices: list[Choice] = []
        self.is_cut = False
        """Some steps were taken with no choice before them."""
        self.turns = 0
        """How often another thread has taken over."""
        self.now = 0.0
        self.tick = 0.0
        """How far the clock moves each time that it is read."""
        self.is_over = False
        self.on_switch: Callable[[], None] = lambda: None
        self._visits = defaultdict[tuple[str, str], int](int)
        self._quiet = 0
        self._round = 0
        self._shared_round = -1
        self._is_driving = False
        self._is_idle = False
        self._error: BaseException | None = None
        self._refusals = 0

    def __enter__(self) -> "Scheduler":
        self._outer, Scheduler.active = Scheduler.active, self
        return self

    def __exit__(self, *_: object) -> None:
        self.is_over = True
        try:
            if self.current is self.main:
                for thread in self.threads[1:]:
                    self._refusals = 0
                    if thread.home is not None:
                        self._switch(thread)
        finally:
            Scheduler.active = self._outer

    @staticmethod
    def here() -> "Scheduler | None":
        """The scheduler of the thread that asks, if it has one."""
        active = Scheduler.active
        return active if active and active.current.home == active.new_stack.identify() else None

    def pick(self, key: tuple[str, str, int], usual: str, costs: dict[str, int]) -> str:
        return self.switches.get(key, usual)

    def read_clock(self, origin: float, _real: Callable[[], float]) -> float:
        self.current.has_read_clock = True
        self.now += self.tick
        return origin + self.now

    def spawn(self, body: Callable[[], object], name: str | None = None) -> ScheduledThread:
        parent = self.current
        parent.children += name is None
        thread = ScheduledThread(name or f"{parent.name}.{parent.children}", next(IDENTS))
        thread.stack = self.new_stack(lambda: self._run(thread, body))
        thread.time = parent.time
        thread.knows = {**parent.knows, parent.ident: len(self.choices)}
        self.threads.append(thread)
        return thread

    def has_joined(self, thread: ScheduledThread) -> None:
        me = self.current
        later = {ident: at for ident, at in thread.knows.items() if at > me.knows.get(ident, 0)}
        me.knows = {**me.knows, **later, thread.ident: len(self.choices)}

    def is_alone(self) -> bool:
        """Whether what the current thread does now can race with nothing."""
        return bool(self.current.atomic) or self.is_over or not self._has_company()

    def is_choosing(self) -> bool:
        """Whether a step that the current thread takes now gets a choice before it."""
        if self.is_alone():
            return False
        self.is_cut |= len(self.choices) >= MAX_CHOICES
        return len(self.choices) < MAX_CHOICES

    def _has_company(self) -> bool:
        """The last thread of several may still conflict with those that have ended."""
        if len(self.threads) - self._is_driving > 1:
            self._shared_round = self._round
        return self._shared_round == self._round

    def step(self, at: str, accesses: tuple[Access, ...], place: Place | None = None) -> None:
        """Comes before each access that could conflict with another thread's."""
        if self.is_choosing():
            self._switch(self._choose(at))
            self._note(at, accesses, place)

    def give_way(self, at: str, first: ScheduledThread | None = None) -> None:
        """A point at which any thread may go on, with no preemption."""
        if not self.is_alone():
            self._switch(self._choose(at, is_free=True, first=first))

    def wait(self, at: str, wait: Wait, accesses: tuple[Access, ...] = ()) -> bool:
        """Tells whether the wait is over, and did not time out."""
        me = self.current
        if self.is_over:
            self._refuse()
        me.wait = wait
        me.turns *= wait.is_poll
        me.visits.clear()
        wait.is_long = (wait.deadline or 0) - self.now > LONG_WAIT - POLL_SECONDS
        self.listener.on_wait(me)
        try:
            self._switch(self._choose(at))
        finally:
            me.wait = None
        if me is self.main and self._is_idle:
            self._is_idle = False
            if not self._is_driving:
                raise Deadlock("every thread is waiting, and nothing is left that could wake one")
            return False
        me.time = max(me.time, self.now)
        self._note(at, accesses, None)
        return not wait.has_expired

    def sleep(self, at: str, seconds: float) -> None:
        """Other threads may be slower than any sleep, so one that does not poll need not let them run."""
        me = self.current
        if me.turns >= POLLING_TURNS or me.is_background or self.is_over:
            self.wait(at, Wait(lambda: False, self.now + seconds, is_poll=True))
            return
        me.time += seconds
        self.now = max(self.now, me.time)
        self.give_way(at)

    def drive(self, name: str, is_enough: Callable[[], bool]) -> bool:
        """The main thread waits for that, or else until no other can run, and then goes first. Tells which it was."""
        self.main.name, self._is_driving = name, True
        try:
            return is_enough() or self.wait("start", Wait(is_enough))
        finally:
            self._is_driving = False

    def made_progress(self) -> None:
        self._quiet = 0

    def _note(self, at: str, accesses: tuple[Access, ...], place: Place | None) -> None:
        if self.choices and (choice := self.choices[-1]).thread is self.current and not choice.accesses:
            choice.at, choice.accesses, choice.place = at, accesses, place

    def _choose(
        self, at: str, is_free: bool = False, first: ScheduledThread | None = None
    ) -> ScheduledThread:
        me, main = self.current, self.main
        if self._is_driving and main.can_run():
            return main
        while not (ready := [each for each in self.threads if each.can_run()]):
            if not self._pass_time():
                self._is_idle = True
                self._round += 1
                return main
        goes_on = me in ready
        usual = first or (me if goes_on else ready[0])
        if not self._has_company():
            return usual
        if len(self.choices) >= MAX_CHOICES:
            self.is_cut = True
            return usual
        costs = {each.name: int(goes_on and not is_free and each is not me) for each in ready}
        costs |= {each.name: 1 for each in self.threads if each.can_expire() and each not in ready}
        self._visits[me.name, at] += 1
        key = (me.name, at, self._visits[me.name, at])
        name = self.pick(key, usual.name, costs)
        chosen = usual
        if name != usual.name and name in costs:
            chosen = next(each for each in reversed(self.threads) if each.name == name)
        self.choices.append(
            Choice(key, costs, usual.name, chosen, chosen.name, chosen.locks, chosen.knows, self._round)
        )
        self.listener.on_choice(self.choices[-1])
        if chosen not in ready:
            self._expire(chosen)
        return chosen

    def _pass_time(self) -> bool:
        """Moves the clock on to the next timer, unless there is none, or the threads only poll."""
        is_awaited = self.listener.is_call_open()
        timers = [
            (wait.deadline, index, each)
            for index, each in enumerate(self.threads)
            if (wait := each.wait) and wait.deadline is not None
            if not wait.is_long or (is_awaited and (wait.is_poll or not each.is_patient))
        ]
        self._quiet += 1
        if not timers or self._quiet > (
            QUIET_TIMERS_IN_CALL if self.listener.may_call_end() else QUIET_TIMERS
        ):
            self._quiet = 0
            return False
        thread = min(timers)[2]
        # A call that polls until a distant deadline gets there only if the clock speeds up.
        if thread.has_read_clock and not thread.is_background:
            self.now += POLL_SECONDS * 2 ** min(self._quiet, QUIET_TIMERS) * (self._quiet > QUIET_TIMERS // 3)
        self._expire(thread)
        return True

    def _expire(self, thread: ScheduledThread) -> None:
        assert thread.wait and thread.wait.deadline is not None
        self.now = max(self.now, thread.wait.deadline)
        thread.wait.has_expired, thread.has_read_clock = True, False
        self.listener.on_timer(thread)

    def _switch(self, to: ScheduledThread) -> None:
        me = self.current
        if to is me:
            return
        self.current = to
        self.turns += 1
        self.on_switch()
        to.stack.resume()
        if me.is_done:
            return
        me.stack.suspend()
        if me is self.main and self._error:
            error, self._error = self._error, None
            raise error
        if self.is_over and me is not self.main:
            raise Abandoned

    def _refuse(self) -> None:
        """A thread that catches even `Abandoned`, and waits again and again, is left behind."""
        self._refusals += 1
        if self._refusals > MAX_UNWINDING and self.current is not self.main:
            self.current.stack.leak()
            self._switch(self.main)
        raise Abandoned

    def _run(self, thread: ScheduledThread, body: Callable[[], object]) -> None:
        thread.home = self.new_stack.identify()
        try:
            self.listener.on_start(thread)
            body()
        except (Abandoned, SystemExit):
            pass
        except Exception as error:
            if not self.is_over:
                self.listener.on_crash(thread, error)
        except BaseException as error:
            # It is meant to end the whole run, as a time limit is.
            self._error = None if self.is_over else error
        thread.is_done = True
        following = self.main if self.is_over or self._error else self._choose("end")
        self.threads.remove(thread)
        self._switch(following)
