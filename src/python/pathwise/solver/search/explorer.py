"""The search loop: sample, mutate the nearest misses, and follow up what comparisons reveal."""

import ast
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from types import SimpleNamespace

from pathwise.solver.errors import RECOVERABLE
from pathwise.solver.focal import ARGUMENTS
from pathwise.solver.search.comparisons import Comparison
from pathwise.solver.search.corpus import Corpus, CorpusEntry
from pathwise.solver.search.execution import FIRST_CALLS, Executor, Outcome
from pathwise.solver.search.hints import cross, linear_guesses, splice, substitutions, with_member
from pathwise.solver.shapes.base import UNFIT, Node, TooDeep, cost, replace, slots
from pathwise.solver.shapes.rng import Rng, shares

_TRIES_PER_NEAR_MISS = 60
_MAX_NEAR_MISSES = 60
_MAX_REFUSALS = 200
_MAX_REMEMBERED = 30_000
_STEPS_WHEN_STALLED = 20_000
_STEPS_TO_CONFIRM_ENDLESS = 200_000
_MAX_SMALL_NUMBER = 12
_MAX_IDLE_BEFORE_STALL = 800
_MAX_SLOTS = 150
_INPUTS_PER_ROUND = 20
_TRIES_PER_SEED = 3
_RERUN_ONE_IN = 8
_RECENT_ENTRIES = 8
_ATTEMPTS_PER_ENDLESS, _ATTEMPTS_PER_ERROR = 10, 5
"""Such inputs are slow, so each counts as several."""
_PARENT = shares(fresh=28, near_goal=34, near_branch=16)
_CHANCE = SimpleNamespace(any_entry=0.5, splice=0.25, splice_only=0.7, cross=0.1)


class Explorer:
    warm_up = 60
    """This many inputs are sampled before any is mutated, so that simple ones and crashes show first."""

    def __init__(self, executor: Executor, corpus: Corpus, seed: int, max_idle: int) -> None:
        self.executor = executor
        self.corpus = corpus
        self.rng = Rng(seed, executor.focal.constants)
        self.max_idle = max_idle
        """How many inputs without any advance end the search. Odder inputs begin after a part of that."""
        self.attempts = 0
        self.endless: Node | None = None
        """The simplest input that was cut off."""
        self.first_obstacle: str | None = None
        self.undefined_name: str | None = None
        self.refusals: dict[str, set[int]] = {}
        """For each reason that an input was refused for, the signals that such inputs gave first."""
        self.refusal_counts: Counter[str] = Counter()
        self._tried: set[Node] = set()

    def _try(self, value: Node) -> Outcome | None:
        self.attempts += 1
        # A repeat is run now and then, in case the code has state of its own.
        if value in self._tried and self.attempts % _RERUN_ONE_IN:
            return None
        if len(self._tried) < _MAX_REMEMBERED:
            self._tried.add(value)
        outcome = self.executor.run(value)
        if outcome.ending == "endless":
            # If no call was made, it was building the input that never ended.
            if outcome.calls and (self.endless is None or cost(value) < cost(self.endless)):
                self.endless = value
            self.attempts += _ATTEMPTS_PER_ENDLESS
        elif (reason := outcome.guard.refusal) and (
            reason in self.refusals or len(self.refusals) < _MAX_REFUSALS
        ):
            self.refusal_counts[reason] += 1
            self.refusals.setdefault(reason, set()).update(*outcome.calls[:FIRST_CALLS])
        self.first_obstacle = self.first_obstacle or outcome.obstacle
        if outcome.error and outcome.error[0] is NameError and outcome.ending == "crashed":
            self.undefined_name = str(outcome.error[2]).removeprefix("name ").removesuffix(" is not defined")
        self.corpus.consider(value, self.rng.profile, outcome)
        return outcome

    def _follow_up(self, entry: CorpusEntry, comparisons: list[Comparison]) -> Iterator[Node]:
        rng, root = self.rng, entry.value
        rng.begin()
        rng.profile = entry.profile
        parts = slots(root)[:_MAX_SLOTS]
        guesses: list[Node] = []
        for each in comparisons:
            guesses += substitutions(root, parts, self.executor.sites.operators[each[0] >> 1], each, rng)
        if entry.outcome.error and issubclass(entry.outcome.error[0], KeyError):
            guesses += with_member(root, parts, entry.outcome.error[2], rng)
        guesses = [each for each in dict.fromkeys(guesses) if each != root]
        yield from rng.at_most(_TRIES_PER_NEAR_MISS, guesses)
        yield from linear_guesses(root, comparisons, self.executor.run, rng)

    def _parent(self) -> CorpusEntry | None:
        rng, corpus = self.rng, self.corpus
        roll = rng.random()
        if roll < _PARENT.fresh or self.attempts < self.warm_up or not corpus.entries:
            return None
        if roll < _PARENT.near_goal and corpus.unmet:
            nearest = rng.pick(list(corpus.unmet.values())).nearest
            if nearest:
                return rng.pick(list(nearest.values()))[1]
        if roll < _PARENT.near_branch and corpus.nearest:
            return rng.pick(list(corpus.nearest.values()))[1]
        return rng.pick(
            corpus.entries if rng.chance(_CHANCE.any_entry) else corpus.entries[-_RECENT_ENTRIES:]
        )

    def _next_input(self) -> Node:
        rng, shape = self.rng, self.executor.focal.shape
        parent = self._parent()
        rng.begin()
        if parent is None:
            rng.profile = rng.new_profile()
            return shape.sample(rng)  # type: ignore[no-any-return]
        rng.profile = parent.profile
        value = parent.value
        if rng.stalled and rng.chance(_CHANCE.splice):
            value = splice(value, rng.pick(self.corpus.entries).value, rng)
            if value is not parent.value and rng.chance(_CHANCE.splice_only):
                return value
        for _ in range(rng.pick((1, 1, 1, 2, 2, 3, 5))):
            value = cross(value, rng) if rng.chance(_CHANCE.cross) else shape.mutate(value, rng)
        return value

    def _round(self) -> Iterator[Node]:
        near_misses = self.corpus.near_misses
        del near_misses[:-_MAX_NEAR_MISSES]
        if near_misses and self.attempts >= self.warm_up:
            yield from self._follow_up(*near_misses.pop())
        for _ in range(_INPUTS_PER_ROUND):
            yield self._next_input()

    def try_seeds(self, seeds: list[dict[str, str]]) -> None:
        """Runs inputs that the host suggests, each a few times with the other parameters made up."""
        for seed in seeds * _TRIES_PER_SEED:
            with suppress(TooDeep, ValueError, SyntaxError):
                self.rng.begin()
                root = self.executor.focal.shape.sample(self.rng)
                arguments = root.parts[ARGUMENTS].shape
                for index, parameter in enumerate(arguments.parameters):
                    given = ast.literal_eval(seed[parameter.name]) if parameter.name in seed else UNFIT
                    if (value := arguments.fields[index].adopt(given)) is not UNFIT:
                        root = replace(root, (ARGUMENTS, index), value)
                self._try(root)

    def confirm_endless(self) -> Node | None:
        """A large input is often merely slow, so this wants a small one that outlasts a far longer try."""
        if self.endless is None or any(
            type(slot.value) is int and abs(slot.value) > _MAX_SMALL_NUMBER for slot in slots(self.endless)
        ):
            return None
        self.executor.steps = _STEPS_TO_CONFIRM_ENDLESS
        return self.endless if self.executor.run(self.endless).ending == "endless" else None

    def explore(self) -> Iterator[None]:
        """Yields after each input, and ends when nothing is left or nothing more comes."""
        corpus, rng = self.corpus, self.rng
        advances, last_advance = 0, 0
        idle_before_stall = min(self.max_idle // 4, _MAX_IDLE_BEFORE_STALL)
        while self.attempts - last_advance < self.max_idle:
            try:
                for value in self._round():
                    self._try(value)
                    if corpus.is_complete and self.attempts >= self.warm_up:
                        return
                    yield
            except RECOVERABLE as error:
                # Operands are the user's objects, and merely comparing or hashing one can raise anything.
                self.executor.note_error(error)
                self.attempts += _ATTEMPTS_PER_ERROR
                yield
            if corpus.advances != advances:
                advances, last_advance = corpus.advances, self.attempts
            if not rng.stalled and self.attempts - last_advance > idle_before_stall:
                rng.stalled = True
                self.executor.steps = _STEPS_WHEN_STALLED
