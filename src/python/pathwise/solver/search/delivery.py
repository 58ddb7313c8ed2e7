"""Runs the generator, iterator, coroutine or context manager that a call returned."""

import asyncio
from collections.abc import AsyncIterator, Generator, Iterator, MappingView
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from itertools import islice
from types import AsyncGeneratorType, CoroutineType, GeneratorType
from typing import Any, Literal

from pathwise.deadline import Stopped
from pathwise.solver.shapes.base import Node, build
from pathwise.solver.side_effects import SideEffectGuard

MAX_YIELDS = 40
"""A generator that gives more than this is taken to be endless."""


@dataclass(slots=True)
class Delivery:
    """How the result was got at, which a test must repeat."""

    kind: Literal[
        "value", "coroutine", "items", "endless items", "driven", "async items", "context", "async context"
    ] = "value"
    actions: tuple[Node, ...] = ()
    """Those that were performed."""
    items: int = 0
    has_stopped: bool = False
    """The generator ended at the last action, or after its items."""
    returned: Any = None
    thrown: BaseException | None = None

    @property
    def way(self) -> str | None:
        """In words that stand before the result."""
        if self.kind.endswith("context"):
            return "enters with"
        return None if self.kind == "value" else "gives, awaited," if self.kind == "coroutine" else "yields"


def _drive(
    generator: Generator[Any, Any, Any], actions: tuple[Node, ...], how: Delivery, guard: SideEffectGuard
) -> list[Any]:
    items: list[Any] = []
    try:
        if actions:
            items.append(next(generator))
        for action in actions:
            method, given = action.shape.method, [build(part, guard) for part in action.parts]  # type: ignore[attr-defined]
            how.kind, how.actions = "driven", (*how.actions, action)
            how.thrown = given[0] if method == "throw" else how.thrown
            items.append(getattr(generator, method)(*given))
            if method == "close":
                break
        while not actions and len(items) <= MAX_YIELDS:
            items.append(next(generator))
    except StopIteration as stop:
        how.has_stopped, how.returned = True, stop.value
    how.items = len(items)
    if not actions and not how.has_stopped:
        how.kind = "endless items"
    return items


async def _drain(items: AsyncIterator[Any]) -> list[Any]:
    found = []
    async for item in items:
        found.append(item)
        if len(found) > MAX_YIELDS:
            raise Stopped
    return found


async def _enter_later(manager: AbstractAsyncContextManager[Any], error: BaseException | None) -> Any:
    async with manager as inside:
        if error:
            raise error
    return inside


def deliver(result: Any, actions: tuple[Node, ...], how: Delivery, guard: SideEffectGuard) -> Any:
    """Gives what a test would then have in hand, and notes in `how` the way to it."""
    kind = type(result)
    if kind is GeneratorType:
        how.kind = "items"
        try:
            return _drive(result, actions, how, guard)
        finally:
            result.close()
    if kind is CoroutineType or kind is AsyncGeneratorType:
        how.kind = "coroutine" if kind is CoroutineType else "async items"
        return asyncio.run(result if kind is CoroutineType else _drain(result))
    if kind.__name__ in ("_GeneratorContextManager", "_AsyncGeneratorContextManager"):
        how.actions = tuple(each for each in actions[:1] if each.shape.method == "throw")  # type: ignore[attr-defined]
        how.thrown = build(actions[0].parts[0], guard) if how.actions else None
        how.kind = "async context" if "Async" in kind.__name__ else "context"
        if how.kind == "async context":
            return asyncio.run(_enter_later(result, how.thrown))
        with result as inside:
            if how.thrown:
                raise how.thrown
        return inside
    if kind.__module__ in ("builtins", "itertools") and isinstance(result, Iterator | MappingView):
        how.kind = "items"
        items = list(islice(result, MAX_YIELDS + 1))  # type: ignore[arg-type]
        how.kind = "endless items" if len(items) > MAX_YIELDS else "items"
        return items
    return result
