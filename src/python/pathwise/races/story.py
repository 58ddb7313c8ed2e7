"""Tells one run line by line: who ran what, which shared values that changed, and who else could have run."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

from pathwise.folders import ROOT
from pathwise.races.playing import AnyRun
from pathwise.races.results import describe, is_opaque
from pathwise.races.thread_harness import ThreadRun
from pathwise.threads.conflicts import Conflicts
from pathwise.threads.preemption import TOOLS, source_of
from pathwise.threads.scheduler import Choice, ScheduledThread
from pathwise.threads.sites import CONTAINERS

_MAX_LINES = 600
_MAX_TEXT = 120
_MAX_WATCHED = 40


def short_path(file: str) -> str:
    """From the project's root or the library's, and with no space, which ends a field of a mark."""
    inside = file.removesuffix("c").rpartition(".zip/")[2].removeprefix(f"{ROOT}/")
    return inside.rpartition("site-packages/")[2].replace(" ", "%20")


@dataclass
class _Piece:
    """A line, or as much of it as ran before another thread did."""

    lane: str
    place: str
    text: str
    tick: int
    position: int
    """How many of the run's own marks come before it."""
    choices: list[int] = field(default_factory=list)
    changes: list[str] = field(default_factory=list)
    is_preempted: bool = False
    is_leaving: bool = False
    """Python comes back to the line of a `with` as its block ends."""
    wait: bool = False
    holder: str = ""
    """The lane that has the lock for which it waits."""


def _attributes_of(thing: object) -> dict[str, Any]:
    own = dict(getattr(thing, "__dict__", {}))
    slots = (name for cls in type(thing).__mro__ for name in vars(cls).get("__slots__", ()))
    return own | {
        name: getattr(thing, name) for name in slots if hasattr(thing, name) and not name.startswith("__")
    }


class _SharedValues:
    """The attributes of each `self`, the modules' variables, and the containers that two lanes hold."""

    def __init__(self) -> None:
        self._objects: dict[int, tuple[str, Any]] = {}
        self._holders: dict[int, tuple[str, object]] = {}
        self._values: dict[str, str] = {}

    def notice(self, frame: FrameType, lane: str) -> None:
        if frame.f_code.co_filename.startswith(ROOT):
            self._watch("", frame.f_globals)
        for name, value in frame.f_locals.items():
            # An object that is still being made is not shared.
            if frame.f_code.co_name in ("__init__", "__new__") and name == "self":
                continue
            if name in ("self", "cls") or (
                type(value).__module__ == frame.f_globals["__name__"] and is_opaque(value)
            ):
                kind = value.__name__ if isinstance(value, type) else type(value).__name__
                alike = sum(type(each) is type(value) for _, each in self._objects.values())
                self._watch(f"{kind}#{alike + 1}." if alike else f"{kind}.", value)
            elif type(value) in CONTAINERS and self._holders.setdefault(id(value), (lane, value))[0] != lane:
                self._watch(name, value)

    def _watch(self, name: str, thing: object) -> None:
        if id(thing) not in self._objects and len(self._objects) < _MAX_WATCHED:
            self._objects[id(thing)] = name, thing
            self._values |= self._read(name, thing)

    def _read(self, name: str, thing: Any) -> dict[str, str]:
        parts = _attributes_of(thing) if name.endswith(".") else {} if name else thing
        values = {f"{name}{key}": value for key, value in parts.items() if not key.startswith("__")}
        if name and isinstance(thing, CONTAINERS):
            values[name.rstrip(".")] = thing
        return {
            key: describe(value)[:_MAX_TEXT]
            for key, value in values.items()
            if not callable(value) or not is_opaque(value)
        }

    def changes(self) -> list[str]:
        now = {
            key: text
            for name, thing in self._objects.values()
            for key, text in self._read(name, thing).items()
        }
        # A tangle of links would tell nothing.
        changed = [
            f"{key} = {text}"
            for key, text in now.items()
            if self._values.get(key) != text and "[[[" not in text
        ]
        self._values = now
        return changed


class Story:
    def __init__(self, run: AnyRun, subject_files: set[str | None], adapter_file: str) -> None:
        self._run = run
        self._files = subject_files
        self._adapter_file = adapter_file
        self._sources: dict[str, list[str]] = {}
        self._pieces: list[_Piece] = []
        self._open: dict[str, list[_Piece | None]] = {}
        """For each lane, the line that each of its frames is on."""
        self._choices: list[int] = []
        """Those that no piece has taken yet."""
        self._shared = _SharedValues()

    def _lines_of(self, frame: FrameType) -> list[str]:
        """Empty for code that is not the subject's."""
        file = frame.f_code.co_filename
        if file not in self._sources:
            name = str(frame.f_globals.get("__name__"))
            is_foreign = name.partition(".")[0] in sys.stdlib_module_names | TOOLS
            if isinstance(self._run, ThreadRun):
                is_foreign = self._run.preemption.watched_source(frame) is None
            is_shown = file not in (self._adapter_file, "<string>") and (
                file in self._files or not is_foreign
            )
            self._sources[file] = source_of(name).split("\n") if is_shown else []
        return self._sources[file]

    def _close(self) -> None:
        changes = self._shared.changes()
        if self._pieces:
            self._pieces[-1].changes += changes

    def _add(self, lane: str, place: str, text: str, is_leaving: bool) -> _Piece:
        tick = len(self._run.scheduler.choices) if isinstance(self._run, ThreadRun) else self._run.tick
        self._pieces.append(_Piece(lane, place, text, tick, len(self._run.marks), self._choices))
        self._pieces[-1].is_leaving, self._choices = is_leaving, []
        return self._pieces[-1]

    def hear(self, frame: FrameType, event: str) -> bool:
        """Tells whether the frame's lines are wanted."""
        lane = self._run.lane()
        lines = self._lines_of(frame)
        if not lines or len(self._pieces) >= _MAX_LINES or frame.f_code.co_name == "<module>":
            return False
        self._close()
        if lane != "0":
            self._shared.notice(frame, lane)
        frames = self._open.setdefault(lane, [])
        # A task that is woken starts in the middle of a line.
        if event == "call":
            frames.append(None)
        elif event == "return" and frames:
            frames.pop()
        elif event == "line" and frames and lane != "0":
            text = (
                " ".join(lines[frame.f_lineno - 1].split())[:_MAX_TEXT]
                if frame.f_lineno <= len(lines)
                else ""
            )
            is_back = frames[-1] is not None and int(frames[-1].place.rpartition(":")[2]) > frame.f_lineno
            place = f"{short_path(frame.f_code.co_filename)}:{frame.f_lineno}"
            frames[-1] = self._add(lane, place, text, is_back and text.startswith(("with ", "async with ")))
        return True

    def hear_choice(self, choice: Choice) -> None:
        assert isinstance(self._run, ThreadRun)
        index, frames = len(self._run.scheduler.choices) - 1, self._open.get(choice.name)
        piece = frames[-1] if frames else None
        if len(self._pieces) >= _MAX_LINES:
            return
        left = self._open.get(choice.key[0])
        if left and left[-1] and choice.name != choice.key[0] and choice.costs[choice.name]:
            left[-1].is_preempted = True
        if piece and piece.lane == self._pieces[-1].lane and not piece.wait:
            self._pieces[-1].choices.append(index)
            return
        self._choices.append(index)
        if frames and piece:
            self._close()
            frames[-1] = self._add(piece.lane, piece.place, piece.text, piece.is_leaving)

    def hear_wait(self, thread: ScheduledThread) -> None:
        frames, wait = self._open.get(self._run.lane()), thread.wait
        if frames and frames[-1] and wait and not wait.is_poll:
            holder = wait.lock and wait.lock.holder
            frames[-1].wait = True
            frames[-1].holder = holder.name if holder and holder is not thread else ""

    def _told(self, choices: list[Choice]) -> Iterator[tuple[_Piece, str]]:
        """The pieces worth showing, each with what it did where its line alone would mislead."""
        contested = Conflicts(choices).contested
        shown: dict[str, _Piece] = {}
        carried: list[int] = []
        for piece in self._pieces:
            steps = [choices[at] for at in piece.choices if at in contested and choices[at].at]
            piece.choices, carried = carried + piece.choices, []
            before = shown.get(piece.lane)
            is_rest = before is not None and before.place == piece.place and not piece.is_leaving
            if not (steps or piece.changes or piece.wait) and (is_rest or piece.is_preempted):
                carried = piece.choices
                continue
            shown[piece.lane] = piece
            writes = [each for each in steps if " writes " in each.at and not piece.changes]
            telling = steps if is_rest or piece.is_preempted else writes
            part = telling[-1].at.partition(": ")[2] if telling else ""
            yield (
                piece,
                "leaves the block" if piece.is_leaving else "goes on" if part in ("waits", "joins") else part,
            )

    def marks(self) -> list[str]:
        """The run's own, with the story's among them."""
        run = self._run
        choices = run.scheduler.choices if isinstance(run, ThreadRun) else []
        told: dict[int, list[str]] = {}
        for piece, part in self._told(choices):
            marks = told.setdefault(piece.position, [])
            if (
                at := next((each for each in piece.choices if len(choices[each].costs) > 1), None)
            ) is not None:
                thread, step, visit = choices[at].key
                marks.append(f"@{at} choice {thread} {','.join(choices[at].costs)} {visit} {step}")
            marks.append(f"@{piece.tick} line {piece.lane} {piece.place} {piece.text}")
            if piece.wait:
                marks.append(f"@{piece.tick} waits {piece.lane} {piece.holder}".rstrip())
            elif part:
                marks.append(f"@{piece.tick} part {piece.lane} {part}")
            marks += [f"@{piece.tick} set {piece.lane} {change}" for change in piece.changes]
        return [
            each for at, mark in enumerate([*run.marks, None]) for each in (*told.get(at, ()), mark) if each
        ]
