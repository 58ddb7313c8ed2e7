"""The targets of requirements: patterns from `src/paths/requirements/patterns.ts`, met anywhere in a call."""

import re
from typing import NamedTuple

from pathwise.probes.record import Call
from pathwise.protocol import SearchPlan
from pathwise.solver.search.goals import REACHED, Walk, longest_prefix

_MAX_CACHED_CALLS = 20_000


class Guide(NamedTuple):
    """One way to a target."""

    lead: list[int]
    """The edges that lead up to it."""
    text: str
    signals: list[int]
    """One for each edge of the lead, then one for each character of the text."""

    def progress(self, text: str, edges: set[int]) -> int:
        if length := longest_prefix(self.text, text):
            return len(self.lead) + length
        return next((count for count in range(len(self.lead), 0, -1) if self.lead[count - 1] in edges), 0)


class Targets:
    def __init__(self, plan: SearchPlan, numbers: dict[str, int]) -> None:
        planned = plan.get("targets") or []
        self.guides: dict[int, Guide] = {
            each["id"]: Guide(
                guide["lead"],
                "".join(map(chr, guide["symbols"])),
                [numbers.get(name or "", 0) for name in guide["signals"]] or [0],
            )
            for each in planned
            if (guide := each["guide"])
        }
        self._patterns = {each["id"]: re.compile(each["pattern"]) for each in planned}
        self._letters = {
            numbers[name]: chr(index)
            for index, name in enumerate(plan.get("alphabet") or [])
            if name in numbers
        }
        self._met: dict[str, frozenset[int]] = {}

    def _spell(self, call: Call, walk: Walk) -> str:
        if not self._letters:
            return "".join(map(chr, walk.edges))
        signals = call[: call.halted[0]] if call.halted else call
        return "".join(self._letters.get(signal, "") for signal in signals)

    def met_by(self, call: Call, walk: Walk) -> frozenset[int]:
        if not self._patterns:
            return frozenset()
        text = self._spell(call, walk)
        if text not in self._met:
            if len(self._met) > _MAX_CACHED_CALLS:
                self._met.clear()
            self._met[text] = frozenset(name for name, each in self._patterns.items() if each.search(text))
        return self._met[text]

    def progress(self, call: Call, walk: Walk, names: list[int]) -> dict[int, int]:
        """For each of these targets, how far along its guide the call came, or REACHED."""
        met, text, edges = self.met_by(call, walk), self._spell(call, walk), set(walk.edges)
        return {name: REACHED if name in met else self.guides[name].progress(text, edges) for name in names}
