"""The search loop: sample, mutate the nearest misses, and follow up what comparisons reveal."""

import ast
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import SimpleNamespace

from pathwise.protocol import Search
from pathwise.solver.contract import Condition
from pathwise.solver.effort import Work
from pathwise.solver.errors import RECOVERABLE
from pathwise.solver.focal import ARGUMENTS, RECEIVER, Input
from pathwise.solver.search.comparisons import Comparison
from pathwise.solver.search.corpus import Corpus, CorpusEntry
from pathwise.solver.search.execution import FIRST_CALLS, USUAL_STEPS, Executor, Outcome
from pathwise.solver.search.hints import cross, linear_guesses, splice, substitutions, with_member
from pathwise.solver.shapes.base import (
    MAX_SLOTS,
    OMITTED,
    UNFIT,
    Node,
    TooDeep,
    cost,
    is_made_up,
    replace,
    slots,
)
from pathwise.solver.shapes.rng import Rng, shares
from pathwise.solver.state import message_of

_TRIES_PER_NEAR_MISS = 60
_MAX_NEAR_MISSES = 60
_MAX_REFUSALS = 200
_MAX_REMEMBERED = 30_000
_STEPS_WHEN_STALLED = 20_000
_STEPS_TO_CONFIRM_ENDLESS = 200_000
_MAX_SMALL_NUMBER = 12
_MAX_IDLE_BEFORE_STALL = 800
_FEW_VALID = 5
_MAX_REPAIRS = 16
_MAX_ASSUMED = 60
_CUT_BEFORE_MORE_STEPS = 12
_MOST_STEPS = 200_000
_INPUTS_PER_ROUND = 20
_TRIES_PER_SEED = 3
_RERUN_ONE_IN = 8
_RECENT_ENTRIES = 8
_ATTEMPTS_PER_ENDLESS, _ATTEMPTS_PER_ERROR = 10, 5
"""Such inputs are slow, so each counts as several."""
_PARENT = shares(fresh=28, near_goal=34, near_branch=16)
_CHANCE = SimpleNamespace(
    any_entry=0.5, splice=0.25, splice_only=0.7, cross=0.1, repair=0.4, assumed=0.4, known_set_up=0.6
)


class Explorer:
    warm_up = 60
    """This many inputs are sampled before any is mutated, so that simple ones and crashes show first."""

    def __init__(self, executor: Executor, corpus: Corpus, request: Search) -> None:
        self.executor = executor
        self.corpus = corpus
        self.shape = executor.focal.shape
        self.rng = Rng(request["seed"], executor.focal.constants)
        self.max_idle = request["stallLimit"]
        """How many inputs without any advance end the search. Odder inputs begin after a part of that."""
        self.max_work = request["work"]
        self.is_strict = False
        """It keeps to inputs that a real caller might give, and goes on after everything is covered."""
        self.valid = 0
        """How many different inputs have got as far as the function, and met its assumptions."""
        self.unmet: dict[Condition, Exception | None] = {}
        """The assumptions that some input did not meet, each with the first error that it raised."""
        self.attempts = 0
        self.endless: Node | None = None
        """The simplest input that was cut off."""
        self.first_obstacle: str | None = None
        self.undefined_name: str | None = None
        self.refusals: dict[str, set[int]] = {}
        """For each reason that an input was refused for, the signals that such inputs gave first."""
        self.refusal_counts: Counter[str] = Counter()
        self.tried: set[Node] = set()
        self._assumed: list[CorpusEntry] = []
        """Some inputs that meet the assumptions, since chance seldom does."""
        self._set_up: list[CorpusEntry] = []
        """Some inputs that got as far as the function, kept while most fail in their set-up."""
        self._failed_set_ups = 0
        self.cut = 0
        """How many of the valid inputs were cut off."""

    def _note_cut(self, value: Node, outcome: Outcome) -> None:
        # If no call was made, it was building the input that never ended.
        if (
            outcome.calls
            and (self.endless is None or cost(value) < cost(self.endless))
            and not is_made_up(value)
        ):
            self.endless = value
        self.attempts += _ATTEMPTS_PER_ENDLESS
        if (
            outcome.cut_by == "steps"
            and self.cut % _CUT_BEFORE_MORE_STEPS == 0
            and self.cut > 4 * (self.valid - self.cut)
        ):
            # Most calls need more than they get.
            self.executor.steps = min(self.executor.steps * 4, _MOST_STEPS)

    def attempt(self, value: Node) -> Outcome | None:
        """Runs an input and learns from it. One that was run before may be passed over."""
        self.attempts += 1
        self.executor.effort.spend(Work.INPUT + self.rng.objects_made * Work.OBJECT)
        is_repeat = value in self.tried
        # A repeat is run now and then, in case the code has state of its own.
        if is_repeat and self.attempts % _RERUN_ONE_IN:
            return None
        if len(self.tried) < _MAX_REMEMBERED:
            self.tried.add(value)
        self.executor.inputs += 1
        outcome = self.executor.run(value)
        self.valid += outcome.ending != "invalid" and not is_repeat
        if outcome.ending == "endless":
            self.cut += not is_repeat
            self._note_cut(value, outcome)
        elif outcome.unmet:
            condition, error = outcome.unmet
            self.unmet[condition] = self.unmet.get(condition, error) and error
        elif (reason := outcome.guard.refusal) and (
            reason in self.refusals or len(self.refusals) < _MAX_REFUSALS
        ):
            self.refusal_counts[reason] += 1
            self.refusals.setdefault(reason, set()).update(*outcome.calls[:FIRST_CALLS])
        elif self.unmet and outcome.ending != "invalid" and not is_repeat:
            self._assumed.append(CorpusEntry(value, self.rng.profile, outcome))
            del self._assumed[: len(self._assumed) > _MAX_ASSUMED]
        self._failed_set_ups += bool(outcome.obstacle)
        if self._failed_set_ups > self.valid and outcome.ending != "invalid" and not is_repeat:
            self._set_up.append(CorpusEntry(value, self.rng.profile, outcome))
            del self._set_up[: len(self._set_up) > _MAX_ASSUMED]
        self.first_obstacle = self.first_obstacle or outcome.obstacle
        if outcome.error and outcome.error[0] is NameError and outcome.ending == "crashed":
            self.undefined_name = str(outcome.error[2]).removeprefix("name ").removesuffix(" is not defined")
        self.corpus.consider(value, self.rng.profile, outcome)
        return None if is_repeat else outcome

    def attempt_within_assumptions(self, value: Node) -> tuple[Node, Outcome | None]:
        """If the input fails an assumption or its own set-up, mends the comparison at which it did, again and again."""
        outcome, rng = self.attempt(value), self.rng
        order = self.executor.terms.assumptions.index

        def is_refused(run: Outcome | None) -> bool:
            return bool(run and (run.unmet or (run.obstacle and self.valid < _FEW_VALID)))

        def progress(run: Outcome) -> tuple[int, int]:
            return order(run.unmet.condition) if run.unmet else -1, len(run.comparisons)

        for _ in range(_MAX_REPAIRS if is_refused(outcome) and rng.chance(_CHANCE.repair) else 0):
            if not (outcome and is_refused(outcome) and outcome.comparisons):
                break
            last = outcome.comparisons[-1]
            guesses = substitutions(
                value, slots(value)[:MAX_SLOTS], self.executor.sites.operators[last[0] >> 1], last, rng
            )
            guess = rng.pick([each for each in guesses if each != value] or [value.shape.mutate(value, rng)])
            after = self.attempt(guess)
            if after and (not is_refused(after) or progress(after) >= progress(outcome)):
                value, outcome = guess, after
        return value, outcome

    def follow_up(self, entry: CorpusEntry, comparisons: list[Comparison]) -> Iterator[Node]:
        rng, root = self.rng, entry.value
        rng.begin()
        rng.profile = entry.profile
        parts = slots(root)[:MAX_SLOTS]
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
        if self._assumed and rng.chance(_CHANCE.assumed):
            return rng.pick(self._assumed)
        if roll < _PARENT.near_goal and corpus.unmet:
            nearest = rng.pick(list(corpus.unmet.values())).nearest
            if nearest:
                return rng.pick(list(nearest.values()))[1]
        if roll < _PARENT.near_branch and corpus.nearest:
            return rng.pick(list(corpus.nearest.values()))[1]
        return rng.pick(
            corpus.entries if rng.chance(_CHANCE.any_entry) else corpus.entries[-_RECENT_ENTRIES:]
        )

    def _fresh_input(self) -> Node:
        rng = self.rng
        rng.profile = rng.new_profile()
        value: Node = self.shape.sample(rng)
        if self._set_up and not self.shape.is_mocked and rng.chance(_CHANCE.known_set_up):
            return value.with_part(RECEIVER, rng.pick(self._set_up).value.parts[RECEIVER])
        return value

    def next_input(self, parent: CorpusEntry | None = None) -> Node:
        rng, shape = self.rng, self.shape
        parent = parent or self._parent()
        if parent and parent.outcome.obstacle and self._set_up and rng.chance(_CHANCE.known_set_up):
            parent = rng.pick(self._set_up)
        rng.begin()
        if parent is None:
            return self._fresh_input()
        rng.profile = parent.profile
        value = start = shape.lifted(parent.value)
        if rng.is_bold and rng.chance(_CHANCE.splice):
            value = splice(value, rng.pick(self.corpus.entries).value, rng)
            if value is not start and rng.chance(_CHANCE.splice_only):
                return value
        for _ in range(rng.pick((1, 1, 1, 2, 2, 3, 5))):
            value = cross(value, rng) if rng.chance(_CHANCE.cross) else value.shape.mutate(value, rng)
        return value

    def _round(self) -> Iterator[Node]:
        near_misses = self.corpus.near_misses
        del near_misses[:-_MAX_NEAR_MISSES]
        if near_misses and self.attempts >= self.warm_up:
            yield from self.follow_up(*near_misses.pop())
        for _ in range(_INPUTS_PER_ROUND):
            yield self.next_input()

    def adopted(self, literals: dict[str, str]) -> Node | None:
        """An input with these arguments, as far as they fit, and its other parts made up."""
        with suppress(TooDeep, ValueError, SyntaxError):
            self.rng.begin()
            root: Node = self.executor.focal.shape.sample(self.rng)
            arguments = root.parts[ARGUMENTS].shape
            for index, parameter in enumerate(arguments.parameters):
                given = ast.literal_eval(literals[parameter.name]) if parameter.name in literals else OMITTED
                if (value := arguments.fields[index].adopt(given)) is not UNFIT:
                    root = replace(root, (ARGUMENTS, index), value)
            return root
        return None

    def try_seeds(self, seeds: list[dict[str, str]]) -> None:
        """Runs inputs that the host suggests, each a few times."""
        for value in map(self.adopted, seeds * _TRIES_PER_SEED):
            if value:
                self.attempt(value)

    def never_met(self) -> str | None:
        """If the assumptions let no input through, a message that names the last one that any input came to."""
        if self.valid or not self.unmet:
            return None
        condition = max(self.unmet, key=self.executor.terms.assumptions.index)
        error = self.unmet[condition]
        why = f" It raised {type(error).__name__}: {message_of(error)}." if error else ""
        return f"None of {len(self.tried):,} inputs met the assumption `{condition.text}`.{why}"

    def confirm_endless(self) -> Node | None:
        """A large input is often merely slow, so this wants a small one that outlasts a far longer try."""
        if self.endless is None or any(
            type(slot.value) is int and abs(slot.value) > _MAX_SMALL_NUMBER for slot in slots(self.endless)
        ):
            return None
        is_endless = self.executor.run(self.endless, _STEPS_TO_CONFIRM_ENDLESS).ending == "endless"
        return self.endless if is_endless else None

    def stall(self) -> None:
        """Allows larger inputs and longer runs from now on, and odder inputs unless it is strict."""
        self.rng.is_bold, self.rng.stalled = True, not self.is_strict
        self.executor.steps = max(self.executor.steps, USUAL_STEPS if self.is_strict else _STEPS_WHEN_STALLED)

    @contextmanager
    def mocking(self, shape: Input, work: float) -> Iterator[None]:
        """Meanwhile it draws from that shape, and looks only for the function's own branches."""
        self.corpus.keep_to_edges()
        self.shape, self.max_work = shape, self.executor.effort.done + work
        try:
            yield
        finally:
            self.shape = self.executor.focal.shape

    def explore(self, share_of_time: float = 1) -> Iterator[None]:
        """Yields after each input, and ends when nothing is left, nothing more comes, or the work is done."""
        corpus, effort = self.corpus, self.executor.effort
        advances, last_advance = corpus.advances, self.attempts
        idle_before_stall = min(self.max_idle // 4, _MAX_IDLE_BEFORE_STALL)
        while self.attempts - last_advance < self.max_idle:
            try:
                for value in self._round():
                    self.attempt_within_assumptions(value)
                    yield
                    is_done = corpus.is_complete and self.attempts >= self.warm_up and not self.is_strict
                    if is_done or effort.done > self.max_work or effort.is_late(share_of_time):
                        return
            except RECOVERABLE as error:
                # Operands are the user's objects, and merely comparing or hashing one can raise anything.
                self.executor.note_error(error)
                self.attempts += _ATTEMPTS_PER_ERROR
                yield
            if corpus.advances != advances:
                advances, last_advance = corpus.advances, self.attempts
            if not self.rng.is_bold and (
                self.attempts - last_advance > idle_before_stall or effort.done > self.max_work / 3
            ):
                self.stall()
