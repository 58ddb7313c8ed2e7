"""Learns what each test takes on the original, then finds the first test that each variant fails."""

import re
import sys
from collections.abc import Callable, Generator
from dataclasses import replace

from pathwise.messages import Emit, Json
from pathwise.mutation.rounds import Allowance, Effort, Player, Round, Rounds

_SLOWDOWN = 10
"""A variant is endless once it takes this many times as long as the original, and the spare besides."""
_SPARE_STEPS = 20_000
_SPARE_SECONDS = (0.5, 2.0)
"""The clock is for what takes no steps, such as a huge power. It must strike twice, as a machine can stall."""
_MOST_SECONDS = 10
_MOST_STEPS = 50_000_000
_SHALLOW, _SAFE = 120, 200
"""A test that needs no more depth than the first gets the second, where recursion cannot kill the runtime."""
_CHANCE = re.compile(
    r"\b(Random|SystemRandom|urandom|secrets|uuid[147]|time|datetime|monotonic|perf_counter)\b"
)
"""What can differ between rounds. The `random` module's own numbers do not, since each round seeds it."""
_PASSES, _PASSES_BY_CHANCE = 2, 12
_STEPS_FOR_PASSES = 200_000

Allowances = dict[str | None, Allowance]


class _Trial:
    def __init__(self, request: Json, emit: Emit) -> None:
        self.request = request
        self.emit = emit
        self.problem: str | None = None

    def _announcer(self, is_original: bool) -> Callable[[str | None], None]:
        return lambda test: self.emit({"type": "started", "test": test, "isOriginal": is_original})

    def _measure(self) -> Generator[Round, None, tuple[Allowances, dict[str | None, Effort]]]:
        """Drops tests until the rest pass again and again. One that passes by luck would kill by luck."""
        description = self.request["project"]
        text = next(file["text"] for file in description["files"] if file["path"] == description["source"])
        deep = Allowance(_MOST_STEPS, _MOST_SECONDS, sys.getrecursionlimit())
        allowances: Allowances = {None: deep}
        allowances |= dict.fromkeys(self.request["killers"], replace(deep, depth=_SHALLOW))
        has_chance = any(_CHANCE.search(file["text"]) for file in description["files"])
        clean = steps = 0
        while clean < (_PASSES_BY_CHANCE if has_chance and steps < _STEPS_FOR_PASSES else _PASSES):
            turn = Round(text, dict(allowances), self._announcer(True), stops_at_failure=False)
            yield turn
            if turn.efforts[None].ending not in ("passed", "skipped"):
                self.problem = turn.problem or "The tests could not be imported."
                return {}, {}
            clean += 1
            steps += sum(effort.steps for effort in turn.efforts.values())
            for name in self.request["killers"]:
                ending = turn.efforts[name].ending if name in turn.efforts else None
                if name in allowances and ending != "passed":
                    clean = 0
                    if ending == "failed" and allowances[name] != deep:
                        allowances[name] = deep
                    else:
                        del allowances[name]
        return allowances, turn.efforts

    def rounds(self) -> Rounds:
        measured, efforts = yield from self._measure()
        killers = [name for name in efforts if name is not None]
        self.emit({"type": "killers", "names": killers})
        for text in self.request["variants"] if killers else ():
            for spare in _SPARE_SECONDS:
                allowances = {
                    name: Allowance(
                        _SLOWDOWN * effort.steps + _SPARE_STEPS,
                        min(_SLOWDOWN * effort.seconds + spare, _MOST_SECONDS),
                        max(measured[name].depth, _SAFE),
                    )
                    for name, effort in efforts.items()
                }
                turn = Round(text, allowances, self._announcer(False), stops_at_failure=True)
                yield turn
                if all(effort.ending != "out of time" for effort in turn.efforts.values()):
                    break
            self.emit({"type": "verdict", "kill": _kill_in(turn, killers[0])})


def _kill_in(turn: Round, first_test: str) -> Json | None:
    for name, effort in turn.efforts.items():
        if effort.ending not in ("passed", "skipped"):
            cause = "import" if name is None else "failed" if effort.ending == "failed" else "endless"
            return {"test": name or first_test, "cause": cause}
    return None


def run_mutants(request: Json, emit: Emit) -> Json:
    trial = _Trial(request, emit)
    Player(request, trial.rounds()).play_all()
    return {"problem": trial.problem}
