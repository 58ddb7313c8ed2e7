"""The search loop: sample, mutate the nearest misses, and follow up what comparisons reveal."""

import ast
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from pathwise.solver.search.comparisons import Entry
from pathwise.solver.search.execution import Executor, Outcome
from pathwise.solver.search.hints import cross, linear_guesses, splice, substitutions, with_member
from pathwise.solver.search.ledger import Find, Ledger
from pathwise.solver.shapes.base import UNFIT, Node, TooDeep, cost, replace, slots
from pathwise.solver.shapes.dice import Dice
from pathwise.solver.target import ARGUMENTS, Target

_TRIES_PER_LEAD = 60
_MAX_LEADS = 60
_MAX_REFUSALS = 200
_MAX_REMEMBERED = 30_000
_STEPS_WHEN_STALLED = 20_000


class Explorer:
    warm_up = 60
    """So many inputs are merely sampled, which gives simple ones and crashes a chance to show."""

    def __init__(self, target: Target, executor: Executor, ledger: Ledger, seed: int, patience: int) -> None:
        self.target = target
        self.executor = executor
        self.ledger = ledger
        self.dice = Dice(seed, target.constants)
        self.patience = patience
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
        if value in self._tried and self.attempts % 8:
            return None
        if len(self._tried) < _MAX_REMEMBERED:
            self._tried.add(value)
        outcome = self.executor.run(self.target, value)
        if outcome.ending == "endless":
            # With no call, it was the set-up that went on.
            if outcome.calls and (self.endless is None or cost(value) < cost(self.endless)):
                self.endless = value
            self.attempts += 10
        elif (reason := outcome.stage.refusal) and (
            reason in self.refusals or len(self.refusals) < _MAX_REFUSALS
        ):
            self.refusal_counts[reason] += 1
            self.refusals.setdefault(reason, set()).update(*outcome.calls[:20])
        self.first_obstacle = self.first_obstacle or outcome.obstacle
        if outcome.error and outcome.error[0] is NameError and outcome.ending == "crashed":
            self.undefined_name = str(outcome.error[2]).removeprefix("name ").removesuffix(" is not defined")
        self.ledger.consider(value, self.dice.theme, outcome)
        return outcome

    def _observe(self, value: Node) -> list[Entry]:
        return self.executor.run(self.target, value).comparisons

    def _follow_up(self, find: Find, entries: list[Entry]) -> Iterator[Node]:
        dice, root = self.dice, find.value
        dice.begin()
        dice.theme = find.theme
        parts = slots(root)[:150]
        guesses = [
            each
            for entry in entries
            for each in substitutions(root, parts, self.executor.sites.operators[entry[0] >> 1], entry, dice)
        ]
        if find.outcome.error and issubclass(find.outcome.error[0], KeyError):
            guesses += with_member(root, parts, find.outcome.error[2], dice)
        guesses = [each for each in dict.fromkeys(guesses) if each != root]
        yield from (
            guesses
            if len(guesses) <= _TRIES_PER_LEAD
            else [dice.pick(guesses) for _ in range(_TRIES_PER_LEAD)]
        )
        yield from linear_guesses(root, entries, self._observe, dice)

    def _parent(self) -> Find | None:
        dice, ledger = self.dice, self.ledger
        roll = dice.random()
        if roll < 0.28 or self.attempts < self.warm_up or not ledger.corpus:
            return None
        if roll < 0.62 and ledger.pursuits:
            nearest = dice.pick(list(ledger.pursuits.values())).nearest
            if nearest:
                return dice.pick(list(nearest.values()))[1]
        if roll < 0.78 and ledger.nearest:
            return dice.pick(list(ledger.nearest.values()))[1]
        return dice.pick(ledger.corpus if dice.chance(0.5) else ledger.corpus[-8:])

    def _next_input(self) -> Node:
        dice, shape = self.dice, self.target.shape
        parent = self._parent()
        dice.begin()
        if parent is None:
            dice.theme = dice.new_theme()
            return shape.sample(dice)  # type: ignore[no-any-return]
        dice.theme = parent.theme
        value = parent.value
        if dice.stalled and dice.chance(0.25):
            value = splice(value, dice.pick(self.ledger.corpus).value, dice)
            if value is not parent.value and dice.chance(0.7):
                return value
        for _ in range(dice.pick((1, 1, 1, 2, 2, 3, 5))):
            value = cross(value, dice) if dice.chance(0.1) else shape.mutate(value, dice)
        return value

    def _round(self) -> Iterator[Node]:
        leads = self.ledger.leads
        del leads[:-_MAX_LEADS]
        if leads and self.attempts >= self.warm_up:
            yield from self._follow_up(*leads.pop())
        for _ in range(20):
            yield self._next_input()

    def try_seeds(self, seeds: list[dict[str, str]]) -> None:
        """Runs inputs that the host suggests, each a few times with the other parameters made up."""
        for seed in seeds * 3:
            with suppress(TooDeep, ValueError, SyntaxError):
                self.dice.begin()
                root = self.target.shape.sample(self.dice)
                arguments = root.parts[ARGUMENTS].shape
                for index, parameter in enumerate(arguments.parameters):
                    given = ast.literal_eval(seed[parameter.name]) if parameter.name in seed else UNFIT
                    if (value := arguments.fields[index].adopt(given)) is not UNFIT:
                        root = replace(root, (ARGUMENTS, index), value)
                self._try(root)

    def confirm_endless(self) -> Node | None:
        """A large input is often merely slow, so this wants a small one that outlasts a far longer try."""
        if self.endless is None or any(
            type(slot.value) is int and abs(slot.value) > 12 for slot in slots(self.endless)
        ):
            return None
        self.executor.steps = 200_000
        return self.endless if self.executor.run(self.target, self.endless).ending == "endless" else None

    def explore(self) -> Iterator[None]:
        """Yields after each input, and ends when nothing is left or nothing more comes."""
        ledger, dice = self.ledger, self.dice
        advances, last_advance = 0, 0
        while self.attempts - last_advance < self.patience:
            try:
                for value in self._round():
                    self._try(value)
                    if ledger.is_complete and self.attempts >= self.warm_up:
                        return
                    yield
            except Exception:
                # Operands are the user's objects, and merely comparing or hashing one can raise anything.
                self.attempts += 5
                yield
            if ledger.advances != advances:
                advances, last_advance = ledger.advances, self.attempts
            if not dice.stalled and self.attempts - last_advance > min(self.patience // 4, 800):
                dice.stalled = True
                self.executor.steps = _STEPS_WHEN_STALLED
