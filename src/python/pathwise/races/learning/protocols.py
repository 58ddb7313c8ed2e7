"""Finds which calls give back what others take, so that only what was acquired is released, and by its holder."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from pathwise.races.learning.adapter import is_statement
from pathwise.races.learning.interface import Arguments, Interface, Kept, Operation
from pathwise.races.learning.probing import BLOCKED, Call, Probe, Prober, Unfit

_PAIRS = {
    "acquire": ("release",),
    "lock": ("unlock", "release"),
    "checkout": ("checkin", "release", "return"),
    "borrow": ("return", "give_back", "release"),
    "lease": ("release", "return"),
    "reserve": ("release",),
    "claim": ("release",),
    "allocate": ("free", "release", "deallocate"),
    "enter": ("exit", "leave"),
    "begin": ("end",),
}
"""These names say so. For any other pair, a run must show it."""
_BY_LEASE = Arguments("lease")
_PRIMITIVES = ("threading", "_thread", "asyncio", "pathwise")
_NOT_WAITING = re.compile(r"^try_|_nowait(?=_|$)|_no_wait|_non_?blocking$")


def _is_named_pair(taker: str, giver: str) -> bool:
    plain = _NOT_WAITING.sub("", taker)
    return any(
        re.sub(rf"(?<![a-z]){word}(?![a-z])|(?<=^[rw]){word}$", other, plain) == giver.rstrip("_") != plain
        for word, others in _PAIRS.items()
        for other in others
    )


class Protocols:
    def __init__(self, interface: Interface, prober: Prober, start: Call) -> None:
        self._interface, self._prober, self._start = interface, prober, start

    def _try(self, operations: list[Operation], *calls: Call) -> list[Probe]:
        """In a new object that offers only those operations."""
        trial = replace(self._interface, operations=operations)
        self._prober.use(trial)
        with suppress(Unfit):
            return self._prober.outcomes([self._start, *calls])[1:]
        return []

    def _first_call(self, operation: Operation) -> Call:
        on_either = operation.arguments.has_twin
        return Call(operation.name, (0,) * on_either + operation.arguments.cases[0])

    def _paired(
        self, taker: Operation, giver: Operation, result: Probe
    ) -> tuple[Operation, Operation] | None:
        gives = result.outcome not in ("ok", "True", "False")
        keeps: Kept
        if not giver.required:
            keeps = "nothing"
        elif len(giver.required) == 1 and gives and giver.required != taker.required:
            keeps = "result"
        elif len(giver.required) == len(taker.required):
            keeps = "arguments"
        else:
            return None
        is_object = result.result is not None
        return (
            replace(
                taker,
                release=giver.name,
                keeps=keeps,
                gives_object=is_object,
                is_exclusive=is_object and keeps == "result",
            ),
            replace(giver, is_release=True, arguments=Arguments()),
        )

    def _works(self, taker: Operation, giver: Operation) -> bool:
        seen = self._try([taker, giver], self._first_call(taker), Call(giver.name))
        return len(seen) == 2 and not seen[1].error and seen[1].outcome != BLOCKED

    def _gives_back(self, taker: Operation, giver: Operation, pair: tuple[Operation, Operation]) -> bool:
        """It takes the object, which is then handed out again. Or only the thread or task that took can make the call."""
        if pair[0].keeps == "result" and pair[0].gives_object:
            return self._is_recycled(*pair)
        if pair[0].keeps != "nothing" or taker.required:
            return False
        by_another = self._try([taker, giver], Call(taker.name), Call(giver.name))
        return len(by_another) == 2 and by_another[1].error is not None

    def _is_recycled(self, taker: Operation, giver: Operation) -> bool:
        objects: list[object] = []

        def script(probe: Probe) -> Iterator[Call]:
            yield self._start
            # A pool may hand out all its others first.
            for _ in range(4):
                yield self._first_call(taker)
                if not probe.is_granted:
                    return
                objects.extend(probe.run.adapter.held.values())
                yield Call(giver.name)

        self._prober.use(replace(self._interface, operations=[taker, giver]))
        with suppress(Unfit):
            self._prober.play(script)
        return len(set(map(id, objects))) < len(objects)

    def _managed(self, operation: Operation, manager: object) -> tuple[Operation, Operation] | None:
        """For what is used in a `with`, or has a `release` of its own."""
        is_async = hasattr(type(manager), "__aenter__") and not self._interface.uses_threads
        name = operation.name
        if is_async or hasattr(type(manager), "__enter__"):
            taker = replace(
                operation, name=f"enter_{name}".rstrip("_"), kind="method", is_async=is_async, keeps="manager"
            )
            giver = Operation(
                f"exit_{name}".rstrip("_"),
                f"{{0}}.__{'a' * is_async}exit__(None, None, None)",
                is_release=True,
            )
        elif callable(getattr(type(manager), "release", None)) and operation.kind == "method":
            taker = replace(operation, keeps="result", gives_object=True)
            giver = Operation(f"release_{name}", "{1}.release()", is_release=True)
        else:
            return None
        taker.release = giver.name
        return taker, giver

    def find(self, made: object) -> None:
        """Changes the interface."""
        operations = {each.name: each for each in self._interface.operations}
        plain = list(operations.values())
        results = {
            each.name: seen[0] for each in plain if (seen := self._try([each], self._first_call(each)))
        }
        methods = [
            each
            for each in plain
            if each.kind == "method" and not (each.arguments.has_twin or is_statement(each.template))
        ]
        takers = [each for each in methods if each.name in results and not results[each.name].error]
        candidates = [(taker, giver) for taker in takers for giver in methods if giver is not taker]
        for taker, giver in sorted(
            candidates, key=lambda pair: not _is_named_pair(pair[0].name, pair[1].name)
        ):
            is_free = not (
                operations[taker.name].release
                or operations[taker.name].is_release
                or operations[giver.name].release
            )
            pair = is_free and self._paired(taker, giver, results[taker.name])
            if not pair or any(
                each.release == giver.name and each.keeps != pair[0].keeps for each in operations.values()
            ):
                continue
            if (
                _is_named_pair(taker.name, giver.name) or self._gives_back(taker, giver, pair)
            ) and self._works(*pair):
                operations |= {each.name: each for each in pair}
        self._find_borrowers(operations)
        self._find_managers(operations, results, made)
        self._interface.operations = list(operations.values())

    def _names_its_holder(self, taker: Operation) -> bool:
        """Whether it refuses an argument that already holds a resource, and waits only when all are taken."""
        if taker.keeps != "arguments" or len(taker.required) != 1:
            return False
        again = self._try([taker], *[self._first_call(taker)] * 2)
        others = self._try([replace(taker, arguments=_BY_LEASE)], *[Call(taker.name)] * 4)
        return len(again) == 2 and bool(again[1].error and others) and others[-1].outcome == BLOCKED

    def _find_borrowers(self, operations: dict[str, Operation]) -> None:
        """Two callers who give one name for themselves would be misuse, so each gives its lease."""
        releases = {each.release for each in operations.values() if self._names_its_holder(each)}
        for each in operations.values():
            if each.release in releases:
                each.arguments = _BY_LEASE

    def _find_managers(
        self, operations: dict[str, Operation], results: dict[str, Probe], made: object
    ) -> None:
        own = (
            self._managed(Operation("", "{0}"), made)
            if not any(each.release for each in operations.values())
            else None
        )
        if own and own[0].keeps == "manager" and self._works(*own):
            operations |= {each.name: each for each in own}
        for name, probe in results.items():
            operation = operations[name]
            if probe.result is None or operation.release or operation.is_release:
                continue
            # A plain lock that it shows is for its own methods to use.
            is_own = probe.result is probe.run.adapter.api or (
                operation.kind == "attribute" and type(probe.result).__module__.startswith(_PRIMITIVES)
            )
            pair = None if is_own else self._managed(operation, probe.result)
            if pair and not (operation.is_async and pair[0].keeps == "manager") and self._works(*pair):
                del operations[name]
                operations |= (
                    {} if self._is_alias(operation, operations) else {each.name: each for each in pair}
                )
            elif operation.kind != "method":
                # Nothing can be said of an object that it merely has.
                del operations[name]

    def _is_alias(self, operation: Operation, operations: dict[str, Operation]) -> bool:
        """Whether another property gives the same manager."""
        for other in operations.values() if operation.kind != "method" else ():
            if other.keeps == "manager" and "{1}" not in other.template:
                reading = Operation("other", other.template, kind="property")
                seen = self._try([operation, reading], Call(operation.name), Call("other"))
                if len(seen) == 2 and seen[0].result is seen[1].result:
                    return True
        return False
