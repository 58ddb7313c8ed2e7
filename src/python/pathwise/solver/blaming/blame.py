"""Tells a crash that is the code's fault from one that is the input's, or that the code means to happen."""

import ast
import math
import re
from collections.abc import Iterator
from functools import cached_property
from types import CodeType
from typing import Any

from pathwise.folders import ROOT
from pathwise.probes.signals import FINISHED, RAISED
from pathwise.project import own_modules
from pathwise.solver.blaming.evidence import data_in, is_one_text, is_plain_call
from pathwise.solver.blaming.flow import Flow
from pathwise.solver.blaming.lookups import (
    Lookup,
    is_a_builtins_refusal,
    is_of_missing_state,
    missing_own_attribute,
)
from pathwise.solver.blaming.misuse import (
    breaks_a_convention,
    has_made_up_option,
    is_fed_by_its_callers,
    is_short_of_fields,
    is_supplied_elsewhere,
    needs_many_values,
    takes_bits_apart,
)
from pathwise.solver.environment import Patch
from pathwise.solver.focal import ENVIRONMENT
from pathwise.solver.infer.signatures import parameters_of
from pathwise.solver.infer.sources import definition_of_code, is_of_a_library, path_of
from pathwise.solver.input_types.arrays import Array
from pathwise.solver.input_types.mappings import Dictionary
from pathwise.solver.search.corpus import Corpus
from pathwise.solver.search.execution import Executor, Outcome
from pathwise.solver.shapes.base import (
    OMITTED,
    Node,
    OneOf,
    Slot,
    Value,
    guess_behind,
    is_made_up,
    shapes_in,
    slots,
)
from pathwise.trees import Definition, body_start, names_in

_SLIPS = (ZeroDivisionError, LookupError, NameError, TypeError, AttributeError, StopIteration)
"""Any other exception is how Python or a library turns an input down, as `int("a")` and `open("missing")` do."""
_SLIPS_BY_MESSAGE = re.compile(
    r"is empty|empty (sequence|range)|not in (list|tuple)|to unpack|during iteration|must not be zero"
)
_REFUSALS = re.compile(r"offset-naive|expected a character|operand type.*decimal\.Decimal")
"""Each is a `TypeError` about a value, and not about its type."""
_LOOKUPS = re.compile(
    r"__(getitem|setitem|delitem|getattr|getattribute|delattr|next|missing)__|pop\w*|peek\w*|remove\w*|dequeue|top"
)
"""Such a method is expected to raise when there is nothing to give."""
_DIVISIONS = re.compile(r"__[ri]?(truediv|floordiv|div|mod|divmod|pow)__")
_TYPE_CHECKS = frozenset(("isinstance", "issubclass", "hasattr", "callable", "type"))

Kind = tuple[int, object]
"""A place in an input, and the type of what stands there."""


def _kind_of(slot: Slot) -> Kind:
    return id(slot.shape), slot.value.shape if type(slot.value) is Node else type(slot.value)


def _guesses(value: Node) -> Iterator[tuple[Slot, OneOf]]:
    return ((slot, guess) for slot in slots(value) if (guess := guess_behind(slot.shape, slot.value)))


def _fills_global(part: Value) -> bool:
    """The module's own functions may never give one of its variables that value."""
    if type(part) is not Node or not isinstance(patch := part.shape, Patch) or not patch.is_state:
        return False
    return bool(part.parts[0] != patch.fields[0].start)  # type: ignore[attr-defined]


def _has_an_array(value: Node) -> bool:
    """No annotation says which shapes of array a function takes."""
    return any(isinstance(each, Array) for each in shapes_in(value))


def _only_names(test: ast.expr, parameters: set[str], names: dict[str, object]) -> bool:
    """Whether the test is about the arguments alone, and calls none of the file's functions."""
    own = {
        node.id for node in ast.walk(test) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    }
    called = [ast.unparse(node.func) for node in ast.walk(test) if isinstance(node, ast.Call)]
    used = names_in(test) - own
    return bool(used & parameters) and not any(name in names or name.startswith("self.") for name in called)


def _checks_a_type(test: ast.expr) -> bool:
    return any(
        (isinstance(node, ast.Call) and ast.unparse(node.func) in _TYPE_CHECKS)
        or (isinstance(node, ast.Compare) and ast.unparse(node.comparators[0]) == "None")
        for node in ast.walk(test)
    )


def _is_first_use(definition: Definition, failed: ast.Assert, parameters: set[str]) -> bool:
    """Whether nothing before it has used the arguments that it tests, and nothing else in it comes of an argument."""
    tested = names_in(failed.test)
    flow = Flow.of_outermost(definition, with_contents=True)
    earlier = (
        node.id for node in ast.walk(definition) if isinstance(node, ast.Name) and node.lineno < failed.lineno
    )
    return (tested & parameters).isdisjoint(earlier) and not any(map(flow.names.get, tested - parameters))


class Blame:
    def __init__(self, executor: Executor, corpus: Corpus) -> None:
        self.executor = executor
        self.corpus = corpus
        self._assumed = {name for each in executor.terms.assumptions for name in each.variables}
        self._known_texts = {
            each for each in executor.focal.constants.strings if each in executor.project.text
        }
        self._read = 0
        self._kinds: set[Kind] = set()
        self._signals: set[int] = {RAISED, FINISHED}
        """The types, and the decisions, of the calls that have returned."""

    def _catch_up(self) -> None:
        for entry in self.corpus.entries[self._read :]:
            if entry.outcome.ending == "returned":
                # An empty text passes for an empty list, which says nothing for its type.
                self._kinds |= {_kind_of(slot) for slot, _ in _guesses(entry.value) if slot.value != ""}
                self._signals.update(*entry.outcome.calls)
        self._read = len(self.corpus.entries)

    @staticmethod
    def kinds_in(value: Node) -> set[Kind]:
        return {_kind_of(slot) for slot, _ in _guesses(value)}

    @staticmethod
    def is_likeliest(value: Node) -> bool:
        return all(guess.options[0].owns(slot.value) for slot, guess in _guesses(value))

    def is_fair(self, value: Node) -> bool:
        """Whether a real caller might give it."""
        return self._is_possible(value) and not self._breaks_a_convention(value)

    def _breaks_a_convention(self, value: Node) -> bool:
        return breaks_a_convention(value, self._assumed, self._known_texts)

    def _is_possible(self, value: Node) -> bool:
        """A guessed type must be the likeliest, or have been seen to work."""
        self._catch_up()
        if is_made_up(value) or any(map(_fills_global, value.parts[ENVIRONMENT].parts)):
            return False
        if any(type(slot.value) is float and not math.isfinite(slot.value) for slot in slots(value)):
            return False
        return all(
            _kind_of(slot) in self._kinds or guess.options[0].owns(slot.value)
            for slot, guess in _guesses(value)
        )

    def is_of_a_guess(self, value: Node, error: type[BaseException]) -> bool:
        return issubclass(error, TypeError | AttributeError) and any(_guesses(value))

    def _assert_at(self, outcome: Outcome) -> tuple[Definition, ast.Assert] | None:
        code, line = outcome.frames[-1]
        if definition := definition_of_code(code):
            for node in ast.walk(definition):
                if isinstance(node, ast.Assert) and node.lineno <= line <= (node.end_lineno or line):
                    return definition, node
        return None

    def checks_arguments(self, outcome: Outcome, even_values: bool) -> bool:
        """Whether the `assert` that failed is the function's way of saying what it takes.

        One about types is. With `even_values`, so is one that stands before all of the function's work, or has a
        message and stands before all work on those arguments.
        """
        if not (found := self._assert_at(outcome)):
            return False
        definition, failed = found
        rebound = {
            node.id
            for node in ast.walk(definition)
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node.lineno < failed.lineno
        }
        parameters = {each.name for each in parameters_of(definition)} - {"self"}
        if even_values and failed.msg and _is_first_use(definition, failed, parameters):
            return _only_names(failed.test, parameters, self.executor.module_names)
        local = rebound - parameters
        is_local = any(isinstance(node, ast.Name) and node.id in local for node in ast.walk(failed.test))
        if is_local or not _only_names(failed.test, parameters, self.executor.module_names):
            return False
        if _checks_a_type(failed.test):
            return True
        body = definition.body[body_start(definition) :]
        work = next((index for index, each in enumerate(body) if not isinstance(each, ast.Assert)), 0)
        # To rule out one particular value is a claim that it never comes, more than a rule for callers.
        is_a_claim = re.fullmatch(r"\w+ != (?!0$|''$).*", ast.unparse(failed.test))
        return even_values and failed in body[:work] and not is_a_claim

    def _is_expected(self, error: type[BaseException], frames: list[tuple[CodeType, int]]) -> bool:
        definitions = [each for code, _ in frames if (each := definition_of_code(code))]
        if not definitions:
            return False
        if issubclass(error, LookupError | AttributeError | StopIteration) and _LOOKUPS.fullmatch(
            definitions[0].name
        ):
            return True
        if error is KeyError and definitions[-1].name == "__getitem__":
            return True
        if error is ZeroDivisionError and _DIVISIONS.fullmatch(definitions[0].name):
            return True
        docstrings = " ".join(ast.get_docstring(each) or "" for each in definitions[:1])
        return any(re.search(rf"\b{each.__name__}\b", docstrings) for each in error.__mro__[:-3])

    def _is_unknown_key(self, value: Node, outcome: Outcome, key: object) -> bool:
        """A mapping that lacks what the code asks of it, or free text that a table does not have, is bad input."""
        parts = slots(value)
        dictionaries: list[Any] = [
            slot.value
            for slot in parts
            if type(slot.value) is Node and isinstance(slot.value.shape, Dictionary)
        ]
        if any(
            each.shape.keys and key in each.shape.keys and each.parts[each.shape.keys.index(key)] is OMITTED
            for each in dictionaries
        ):
            return True
        is_free = any(
            (type(slot.value) is type(key) and not isinstance(slot.shape, OneOf))
            or guess_behind(slot.shape, slot.value)
            for slot in parts
        )
        has_worked = all(self._signals.issuperset(call) for call in outcome.calls)
        return (is_free or bool(dictionaries)) and has_worked and not self.executor.terms.assumptions

    def _is_absent_here(self, line: int) -> bool:
        """A name that the import left as None, for want of a package or a variable, has a value at home."""
        words = re.findall(r"\w+", "".join(self.executor.project.text.split("\n")[line - 1 : line]))
        return any(
            each.source == "None" and each.name in words for each in self.executor.isolator.overrides.all
        )

    def is_a_slip(self, value: Node, outcome: Outcome) -> bool:
        """Whether nothing meant it to end so, on an input of the right types."""
        if outcome.is_mocked or not (outcome.is_suspect and outcome.error and self._is_possible(value)):
            return False
        error, line, message = outcome.error
        if outcome.failed_assert:
            return not (self.checks_arguments(outcome, even_values=False) or self._is_absent_here(line))
        text = message if type(message) is str else ""
        is_slip = (issubclass(error, _SLIPS) and error is not LookupError) or _SLIPS_BY_MESSAGE.search(text)
        # What a library's own code raises is its answer to what it was given.
        is_in_library = not outcome.frames or not outcome.frames[-1][0].co_filename.startswith(ROOT)
        return bool(is_slip) and not (
            is_in_library
            or (issubclass(error, LookupError | AttributeError) and is_a_builtins_refusal(outcome))
            or self.is_of_a_guess(value, error)
            or self._is_expected(error, outcome.frames)
            or (issubclass(error, KeyError) and self._is_unknown_key(value, outcome, message))
            or _REFUSALS.search(text)
            or ("NoneType" in text and self._is_absent_here(line))
        )

    @cached_property
    def _files(self) -> list[str]:
        return [each for each in map(path_of, own_modules().values()) if each.endswith(".py")]

    @cached_property
    def _is_a_helper(self) -> bool:
        return is_fed_by_its_callers(self.executor.focal.definition, self._files)

    @property
    def _is_of_a_library(self) -> bool:
        return is_of_a_library(self.executor.module_names)

    def is_plain(self, value: Node, outcome: Outcome) -> bool:
        """Whether the call may be taken for a valid one: by the user's assumptions, or else for its plainness."""
        return bool(self._assumed) or is_plain_call(
            value, outcome, self.executor.focal.definition, self._is_of_a_library
        )

    def _is_callers_doing(self, value: Node, outcome: Outcome, lookup: Lookup | None) -> bool:
        """Whether it chose the failing index or an odd option. Only an assumption on that parameter excuses this."""
        assert outcome.error
        return has_made_up_option(value, self._assumed, self._known_texts) or bool(
            lookup
            and (outcome.error[0] is not KeyError or lookup.is_in_what_was_given or self._is_of_a_library)
            and lookup.is_callers_choice(self._assumed)
        )

    def _is_malformed(self, value: Node, outcome: Outcome, lookup: Lookup | None) -> bool:
        """Whether a record lacks a field, or the object is not yet ready for the call."""
        assert outcome.error
        error, _, message = outcome.error
        text = message if type(message) is str and error is not KeyError else ""
        lacking = missing_own_attribute(outcome) if error is AttributeError else None
        return bool(
            is_short_of_fields(value, text)
            or (text and is_of_missing_state(outcome, text))
            or (lacking and is_supplied_elsewhere(lacking, self._files))
            or (lookup and error is IndexError and lookup.is_of_an_odd_record(value))
            or (
                error in (IndexError, ValueError)
                and _has_an_array(value)
                and not (lookup and lookup.is_by_length)
            )
        )

    def is_the_codes(self, value: Node, outcome: Outcome) -> bool:
        """Whether the crash or the failed `assert` is worth a report."""
        if not (outcome.error and self.is_a_slip(value, outcome)) or self._breaks_a_convention(value):
            return False
        error = outcome.error[0]
        if issubclass(error, NameError | RuntimeError):
            return True
        if outcome.failed_assert:
            # An assert on a text is a parser's way of turning it down.
            is_plain = len(data_in(value)) <= 1 and not is_one_text(value)
            return not self._is_of_a_library or bool(self._assumed) or is_plain
        lookup = Lookup.of(outcome) if issubclass(error, LookupError) else None
        if self._is_callers_doing(value, outcome, lookup):
            return False
        if self._assumed:
            return True
        if self._is_a_helper or self._is_malformed(value, outcome, lookup):
            return False
        if lookup and lookup.is_worked_out:
            is_doubtful = self._is_of_a_library and (needs_many_values(value) or not self.is_likeliest(value))
            return (lookup.is_by_length and not is_doubtful) or self.is_plain(value, outcome)
        may_be_a_code = needs_many_values(value) or takes_bits_apart(outcome)
        return self.is_plain(value, outcome) and not (
            issubclass(error, LookupError | ValueError) and may_be_a_code
        )
