"""Runs a test that someone else wrote, and lets it do nothing but perform the scenario's events."""

import ast
import inspect
import warnings
from collections.abc import Callable, Collection, Mapping
from functools import partial
from types import SimpleNamespace
from typing import Any, NoReturn

from pathwise.protocol import Action
from pathwise.races import bans
from pathwise.races.harness import Run
from pathwise.races.recording import Stuck, text_of

TEST_FILE = "<test>"
_MAX_STEPS = 2000


class _Facade(SimpleNamespace):
    """Stands for `run` or `adapter`, with only what a test may use."""

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"there is no {name}, but only {', '.join(vars(self))}")


def _call_text(name: str, values: Collection[Any]) -> str:
    return f"adapter.{name}({', '.join(map(repr, values))})"


class _RestrictedRun:
    def __init__(self, run: Run, actions: list[Action], operations: Collection[str]) -> None:
        self.run = run
        self.actions = {action["event"]: action for action in actions}
        self.steps = 0
        self.performing: Action | None = None
        self.endings: list[Any] = []
        """What the operation of the event being performed returned or raised."""
        offered = (self.call, self.cancel, self.expect, self.idle, self.ticks, self.after)
        self.offered_run = _Facade(**{each.__name__: each for each in offered})
        self.offered_adapter = _Facade(**{name: partial(self._operate, name) for name in operations})

    def refuse(self, fault: str, message: str) -> NoReturn:
        """The oracle reads the kind of fault from the mark."""
        self.run.mark(f"error {fault}: {' '.join(message.split())[:400]}")
        self.run.is_over = True
        raise Stuck

    def _step(self, count: int = 1) -> None:
        self.steps += max(1, count)
        if self.steps > _MAX_STEPS:
            self.refuse("crashed", f"The test takes more than {_MAX_STEPS} steps.")
        if self.performing:
            self._refuse_wrong_call(self.performing)

    def _action(self, event: object) -> Action:
        self._step()
        if type(event) is not int or event not in self.actions:
            numbers = ", ".join(map(str, self.actions))
            self.refuse("invented", f"The test marks an event {event!r}. The events are {numbers}.")
        return self.actions[event]

    def _refuse_wrong_call(self, action: Action) -> NoReturn:
        wanted = (
            f"run.cancel({action['event']}, target={action['target']})"
            if "target" in action
            else f"lambda: {_call_text(action['operation'], action['args'].values())}"
        )
        self.refuse("invented", f"Event {action['event']} must be performed by {wanted}, and nothing else.")

    def _operate(self, name: str, /, *values: Any, **named: Any) -> Any:
        action = self.performing
        if not action:
            self.refuse(
                "invented",
                f"{_call_text(name, values)} is called outside an event. Give it to run.call, in a lambda.",
            )
        given = [*values, *(named.pop(each) for each in list(action["args"])[len(values) :] if each in named)]
        # 1 and True are equal, and not the same argument.
        is_right = name == action["operation"] and repr(given) == repr(list(action["args"].values()))
        if self.endings or named or not is_right:
            self._refuse_wrong_call(action)
        try:
            self.endings.append(getattr(self.run.adapter, name)(*action["args"].values()))
        except (Exception, SystemExit) as error:
            self.endings.append(error)
            raise
        return self.endings[0]

    def _perform(self, action: Action, perform: Callable[[], Any]) -> Any:
        self.performing, self.endings = action, []
        try:
            result = perform()
        except Exception as error:
            # One of the test's own could pass for a refusal, or for a broken invariant.
            if not self.endings or error is not self.endings[0]:
                self.run.fail(f"Event {action['event']}", error)
                self.run.is_over = True
            raise
        finally:
            self.performing = None
        if not self.endings or result is not self.endings[0]:
            self._refuse_wrong_call(action)
        return result

    def call(
        self, event: int, name: str, perform: Callable[[], Any], needs: Mapping[int, str] | None = None
    ) -> None:
        action = self._action(event)
        if "target" in action or not callable(perform):
            self._refuse_wrong_call(action)
        if name != action["operation"]:
            self.refuse("invented", f"Event {event} is {action['operation']}, and not {text_of(name)}.")
        self.run.call(event, name, partial(self._perform, action, perform), needs)

    def cancel(self, event: int, target: int) -> None:
        action = self._action(event)
        if "target" not in action or action["target"] != target:
            self._refuse_wrong_call(action)
        self.run.cancel(event, target)

    def expect(self, event: int, *outcomes: object) -> None:
        if "target" not in self._action(event):
            self.run.expect(event, *outcomes)

    async def idle(self) -> None:
        self._step()
        await self.run.idle()

    async def ticks(self, count: int = 1) -> None:
        self._step(count)
        await self.run.ticks(count)

    async def after(self, calls: Collection[int], then: Callable[[], None] | None = None) -> bool:
        self._step()
        return await self.run.after(list(calls), then)


async def play(
    text: str, actions: list[Action], operations: Collection[str], run: Run, _adapter: Any
) -> None:
    restricted = _RestrictedRun(run, actions, operations)
    with warnings.catch_warnings(action="ignore"):
        try:
            tree = ast.parse(text)
            code = compile(tree, TEST_FILE, "exec")
        except SyntaxError as error:
            restricted.refuse(
                "crashed", f"The test has a syntax error on line {error.lineno or 1}: {error.msg}."
            )
    if violation := bans.first_violation(tree):
        restricted.refuse(*violation)
    names: dict[str, Any] = {"__builtins__": dict(bans.BUILTINS)}
    exec(code, names)
    if not inspect.iscoroutinefunction(names.get("scenario")):
        restricted.refuse("crashed", "The test must define async def scenario(run, adapter).")
    await names["scenario"](restricted.offered_run, restricted.offered_adapter)
