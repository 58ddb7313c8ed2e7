"""Stops a thread before each access to what may be shared, so that another can run. Exported tests hold a copy."""

import dis
import sys
from importlib.machinery import PathFinder, SourceFileLoader
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from pathwise.threads.primitives import ScheduledThreading
from pathwise.threads.scheduler import POLL_SECONDS, POLLING_TURNS, Deadlock, Place, Scheduler, Wait
from pathwise.threads.sites import Site, Source

MAX_VISITS = 12
"""A thread is preempted only the first so many times that it comes to a site, between two waits."""
FAIR_TURNS = 1000
"""After so many turns of its `while` loops, a thread lets the others run."""
MAX_TURNS = 300_000
PREEMPTING_TOOL = 5
THREAD_SAFE = frozenset(
    "threading queue concurrent logging asyncio contextlib contextvars importlib weakref warnings re enum typing "
    "dataclasses abc inspect traceback random os pathlib json copy datetime uuid tempfile unittest".split()
)
"""The standard modules whose own steps are taken to be atomic, even if the subject imports them."""
TOOLS = frozenset("pathwise pytest _pytest pluggy coverage".split())


class Endless(Deadlock):
    """Its message is the function whose loop does not end."""


def library_of(subject: ModuleType) -> set[str]:
    """The subject's own name, and those of the modules from which it imports, unless they are safe for threads."""
    things = [
        each for each in vars(subject).values() if issubclass(type(each), (ModuleType, FunctionType, type))
    ]
    names = {each.__name__ if isinstance(each, ModuleType) else str(each.__module__) for each in things}
    unsafe = {name for name in names if name.partition(".")[0] not in THREAD_SAFE}
    return unsafe | {subject.__name__} - {"threading"}


def source_of(name: str) -> str:
    """Empty if the module has none."""
    spec = getattr(sys.modules.get(name), "__spec__", None)
    if spec and spec.origin == "frozen":
        spec = PathFinder.find_spec(name)
    loader = spec and spec.loader
    # pytest loads a file that is named like a test by itself.
    if spec and spec.has_location and not hasattr(loader, "get_source"):
        loader = SourceFileLoader(name, str(spec.origin))
    read = getattr(loader, "get_source", None)
    return (read and read(name)) or ""


class Preemption:
    """It watches all code but the tools', the tests' and the standard library's, and also what the subject imports of that."""

    def __init__(
        self, threading: ScheduledThreading, subject: ModuleType | None, unwatched: set[str]
    ) -> None:
        self._threading = threading
        self._unwatched = unwatched
        self._library = library_of(subject) if subject else set()
        # A default such as `factory=Lock` is bound before its function starts, which is when other modules are adopted.
        packages = {name.partition(".")[0] for name in self._library} - sys.stdlib_module_names - TOOLS
        for name, module in list(sys.modules.items()):
            if name.partition(".")[0] in packages and isinstance(module, ModuleType):
                threading.adopt(module)
        self.sources: dict[str, Source | None] = {}
        self._sites: dict[int, dict[int, Site]] = {}
        self._codes: list[CodeType] = []
        self._spins: dict[int, tuple[object, int]] = {}
        self._turns = 0
        self._is_muted = False

    def __enter__(self) -> "Preemption":
        monitoring, events = sys.monitoring, sys.monitoring.events
        monitoring.use_tool_id(PREEMPTING_TOOL, "threads")
        monitoring.register_callback(PREEMPTING_TOOL, events.PY_START, self._on_start)
        monitoring.register_callback(PREEMPTING_TOOL, events.INSTRUCTION, self._on_instruction)
        monitoring.register_callback(PREEMPTING_TOOL, events.JUMP, self._on_jump)
        monitoring.set_events(PREEMPTING_TOOL, events.PY_START)
        monitoring.restart_events()
        return self

    def __exit__(self, *_: object) -> None:
        for code in self._codes:
            sys.monitoring.set_local_events(PREEMPTING_TOOL, code, 0)
        sys.monitoring.set_events(PREEMPTING_TOOL, 0)
        sys.monitoring.free_tool_id(PREEMPTING_TOOL)

    def begin(self, scheduler: Scheduler) -> None:
        self._spins.clear()
        self._turns = 0
        self._unmute()
        scheduler.on_switch = self._unmute

    def _unmute(self) -> None:
        if self._is_muted:
            self._is_muted = False
            sys.monitoring.restart_events()

    def watched_source(self, frame: FrameType) -> Source | None:
        """Nothing if its code is not watched."""
        file = frame.f_code.co_filename
        if file not in self.sources:
            self.sources[file] = None
            name = str(frame.f_globals.get("__name__"))
            top, module = name.partition(".")[0], sys.modules.get(name)
            is_library = top in sys.stdlib_module_names and name not in self._library
            if module and not (is_library or top in TOOLS or file in self._unwatched or file == "<string>"):
                self._threading.adopt(module)
                if text := source_of(name):
                    self.sources[file] = Source(text)
        return self.sources[file]

    def _on_start(self, code: CodeType, _offset: int) -> Any:
        is_new = id(code) not in self._sites and code.co_name != "<module>"
        if is_new and (source := self.watched_source(sys._getframe(1))):
            self._sites[id(code)] = dict(source.sites_in(code))
            self._codes.append(code)
            events = sys.monitoring.events
            sys.monitoring.set_local_events(PREEMPTING_TOOL, code, events.INSTRUCTION | events.JUMP)
        return sys.monitoring.DISABLE

    def _on_instruction(self, code: CodeType, offset: int) -> Any:
        site = self._sites[id(code)].get(offset)
        if site is None:
            return sys.monitoring.DISABLE
        scheduler = Scheduler.here()
        if not scheduler:
            return None
        thread, frame = scheduler.current, sys._getframe(1)
        thread.visits[site.at] += 1
        if thread.visits[site.at] > MAX_VISITS:
            # A long loop then runs at full speed, until another thread has its turn.
            scheduler.is_cut |= not scheduler.is_alone()
            self._is_muted = True
            return sys.monitoring.DISABLE
        accesses = site.accesses(frame)
        if accesses is None:
            return sys.monitoring.DISABLE
        if accesses:
            thread.writes += any(each.is_write for each in accesses)
            caller = frame.f_back and (frame.f_back.f_code, frame.f_back.f_lasti)
            scheduler.step(site.at, accesses, Place(code, offset, caller))
        return None

    def _on_jump(self, code: CodeType, source: int, target: int) -> Any:
        if target > source or dis.opname[code.co_code[target]] in ("FOR_ITER", "SEND"):
            return sys.monitoring.DISABLE
        scheduler = Scheduler.here()
        if not scheduler:
            return None
        thread = scheduler.current
        thread.turns += 1
        self._turns += 1
        if self._turns > MAX_TURNS:
            raise Endless(code.co_qualname)
        frame = sys._getframe(1)
        if self._is_spinning(scheduler, frame):
            scheduler.listener.on_busy_wait(code, frame.f_lineno)
            scheduler.sleep(f"{code.co_qualname}: spins", POLL_SECONDS)
        elif thread.turns % FAIR_TURNS == 0 and not scheduler.is_alone():
            scheduler.made_progress()
            scheduler.wait(f"{code.co_qualname}: loops", Wait(lambda: False, scheduler.now, is_poll=True))
        return None

    def _is_spinning(self, scheduler: Scheduler, frame: FrameType) -> bool:
        """Whether the last turns changed nothing, and did not wait, so that only another thread or the clock can end them."""
        thread = scheduler.current
        before, repeats = self._spins.get(thread.ident, (None, 0))
        if self._is_muted:
            return False
        values = [each if type(each) in (int, float, str) else id(each) for each in frame.f_locals.values()]
        state = (frame.f_lasti, thread.writes, thread.time, values)
        is_spinning = state == before and repeats >= POLLING_TURNS and thread.turns > POLLING_TURNS
        self._spins[thread.ident] = state, repeats + 1 if state == before else 0
        return is_spinning
