"""Learns what each test takes on the original, then finds the first test that each variant fails."""

import re
import sys
from collections.abc import Callable, Generator
from dataclasses import replace

from pathwise.messages import Emit
from pathwise.mutation.rounds import Budget, Round, RoundResult, Rounds, RoundsPlugin
from pathwise.protocol import Kill, MutantsEvent, MutantsReply, MutantsRequest

_SLOWDOWN = 10
"""A variant is endless once it takes this many times as long as the original, plus the spare steps or seconds."""
_SPARE_STEPS = 20_000
_SPARE_SECONDS = (0.5, 2.0)
"""For work that takes no steps, such as a huge power. A timeout is tried again with more, as a machine can stall."""
_MOST_SECONDS = 10
_MOST_STEPS = 50_000_000
_SHALLOW, _SAFE = 120, 200
"""A test that passes within the first depth gets the second, at which endless recursion cannot kill the runtime."""
_NONDETERMINISM = re.compile(
    r"\b(Random|SystemRandom|urandom|secrets|uuid[147]|time|datetime|monotonic|perf_counter)\b"
)
"""What can differ between rounds. The `random` module's own numbers do not, since each round seeds it."""
_PASSES, _PASSES_IF_FLAKY = 2, 12
_STEPS_FOR_PASSES = 200_000

Budgets = dict[str | None, Budget]


class _MutationRun:
    def __init__(self, request: MutantsRequest, emit: Emit[MutantsEvent]) -> None:
        self.request = request
        self.emit = emit
        self.problem: str | None = None
        self.leftovers: str | None = None

    def _announcer(self, is_original: bool) -> Callable[[str | None], None]:
        return lambda test: self.emit({"type": "started", "test": test, "isOriginal": is_original})

    def _measure(self) -> Generator[Round, None, tuple[Budgets, dict[str | None, RoundResult]]]:
        """Drops tests until the rest pass again and again. One that passes by luck would kill by luck."""
        description = self.request["project"]
        text = next(file["text"] for file in description["files"] if file["path"] == description["source"])
        deep = Budget(_MOST_STEPS, _MOST_SECONDS, sys.getrecursionlimit())
        budgets: Budgets = {None: deep}
        budgets |= dict.fromkeys(self.request["killers"], replace(deep, depth=_SHALLOW))
        may_be_flaky = any(_NONDETERMINISM.search(file["text"]) for file in description["files"])
        clean = steps = 0
        while clean < (_PASSES_IF_FLAKY if may_be_flaky and steps < _STEPS_FOR_PASSES else _PASSES):
            round_ = Round(text, dict(budgets), self._announcer(True), stops_at_failure=False)
            yield round_
            if round_.attempts[None].ending not in ("passed", "skipped"):
                self.problem = round_.problem or "The tests could not be imported."
                return {}, {}
            clean += 1
            steps += sum(attempt.steps for attempt in round_.attempts.values())
            for name in self.request["killers"]:
                ending = round_.attempts[name].ending if name in round_.attempts else None
                if name in budgets and ending != "passed":
                    clean = 0
                    if ending == "failed" and budgets[name] != deep:
                        budgets[name] = deep
                    else:
                        del budgets[name]
        self.leftovers = round_.leftovers
        return budgets, round_.attempts

    def rounds(self) -> Rounds:
        measured, attempts = yield from self._measure()
        killers = [name for name in attempts if name is not None]
        self.emit({"type": "killers", "names": killers})
        for text in self.request["variants"] if killers else ():
            for spare in _SPARE_SECONDS:
                budgets = {
                    name: Budget(
                        _SLOWDOWN * attempt.steps + _SPARE_STEPS,
                        min(_SLOWDOWN * attempt.seconds + spare, _MOST_SECONDS),
                        max(measured[name].depth, _SAFE),
                    )
                    for name, attempt in attempts.items()
                }
                round_ = Round(text, budgets, self._announcer(False), stops_at_failure=True)
                yield round_
                if all(attempt.ending != "out of time" for attempt in round_.attempts.values()):
                    break
            is_contained = self.leftovers is not None and round_.leftovers == self.leftovers
            self.emit({"type": "verdict", "kill": _kill_in(round_, killers[0]), "isContained": is_contained})


def _kill_in(round_: Round, first_test: str) -> Kill | None:
    for name, attempt in round_.attempts.items():
        if attempt.ending not in ("passed", "skipped"):
            if name is None:
                return {"test": first_test, "cause": "import"}
            return {"test": name, "cause": "failed" if attempt.ending == "failed" else "endless"}
    return None


def run_mutants(request: MutantsRequest, emit: Emit[MutantsEvent]) -> MutantsReply:
    run = _MutationRun(request, emit)
    RoundsPlugin(request, run.rounds()).run_all()
    return {"problem": run.problem}
