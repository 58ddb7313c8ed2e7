"""Reads the user's functions to learn how each of their values is used."""

from __future__ import annotations

import ast
import enum
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from pathwise.solver.infer import calls, operators
from pathwise.solver.infer.external import ExternalReads
from pathwise.solver.infer.sources import PLAIN_TYPES, UNKNOWN, definition_of, look_up, plain_function
from pathwise.solver.infer.usage import Derivation, Usage, Weight
from pathwise.solver.shapes.rng import Constants
from pathwise.trees import Definition, body_start

_MAX_FUNCTIONS = 150
_MAX_NESTING = 12
_MAX_MEMBERS = 40


def _first_members(collection: Any) -> list[Any]:
    """A set is sorted, since its own order differs from run to run."""
    ordered = sorted(collection, key=repr) if isinstance(collection, set | frozenset) else collection
    return list(islice(ordered, _MAX_MEMBERS))


def _is_shared_object(real: object) -> bool:
    return type(real).__module__.partition(".")[0] not in sys.stdlib_module_names and not issubclass(
        type(real), type | enum.Enum
    )


@dataclass
class Signature:
    """The usage of each parameter of one function, and of what it returns."""

    parameters: dict[str, Usage]
    returned: Usage = field(default_factory=Usage)
    sent: Usage = field(default_factory=Usage)
    """Of what its `yield`s give."""


class SeenCall(NamedTuple):
    callee: Any
    result: Usage
    caught: list[type[BaseException]]


class UsageAnalysis:
    """All that has been read so far. Each function is read once."""

    def __init__(self) -> None:
        self.constants = Constants()
        self.external = ExternalReads()
        self.signatures: dict[ast.AST, Signature] = {}
        self.selves: dict[type, Usage] = defaultdict(Usage)
        self.calls: dict[ast.AST, SeenCall] = {}
        self.shared: dict[tuple[str | None, str], Usage] = defaultdict(Usage)
        """By module and name, the objects that a module holds, such as a connection or a registry."""
        self.bases: dict[type, None] = {}
        """The classes that `issubclass` asks about."""
        self.nesting = 0

    def calls_in(self, definition: Definition, method: str) -> list[SeenCall]:
        nodes = (node for node in ast.walk(definition) if isinstance(node, ast.Call) and node in self.calls)
        return [self.calls[node] for node in nodes if getattr(node.func, "attr", None) == method]

    def read(
        self,
        definition: Definition,
        names: dict[str, Any],
        cls: type | None = None,
        outer: Reader | None = None,
    ) -> Signature:
        if definition not in self.signatures:
            spec = definition.args
            declared = [*spec.posonlyargs, *spec.args, spec.vararg, *spec.kwonlyargs, spec.kwarg]
            parameters = {each.arg: Usage() for each in declared if each}
            self.signatures[definition] = Signature(parameters)
            if len(self.signatures) < _MAX_FUNCTIONS and self.nesting < _MAX_NESTING:
                self.nesting += 1
                reader = Reader(self, definition, names, cls, outer)
                for statement in definition.body[body_start(definition) :]:
                    reader.statement(statement)
                self.nesting -= 1
        return self.signatures[definition]

    def read_function(self, thing: object, cls: type | None = None) -> Signature | None:
        function = plain_function(thing)
        definition = definition_of(function)
        return self.read(definition, function.__globals__, cls) if function and definition else None


class Reader:
    """Reads one function. An expression's usage gathers what is then done with its value."""

    def __init__(
        self,
        analysis: UsageAnalysis,
        definition: Definition,
        names: dict[str, Any],
        cls: type | None,
        outer: Reader | None,
    ) -> None:
        self.analysis = analysis
        self.names = names
        self.signature = analysis.signatures[definition]
        self.variables: dict[str, Usage] = {**(outer.variables if outer else {}), **self.signature.parameters}
        self.nested: dict[str, Signature] = {**outer.nested, definition.name: self.signature} if outer else {}
        self.cls: type | None = cls or (outer.cls if outer else None)
        self.self_name: str | None = outer.self_name if outer else None
        self.caught: list[type[BaseException]] = []
        self.depth = 0
        is_static = any(ast.unparse(decorator) == "staticmethod" for decorator in definition.decorator_list)
        if cls and self.signature.parameters and not is_static:
            self.self_name = next(iter(self.signature.parameters))
            self.variables[self.self_name] = analysis.selves[cls]

    def real(self, node: ast.expr) -> Any:
        """What a constant, a global name or a class attribute of `self` stands for."""
        match node:
            case ast.Attribute(ast.Name(name), attribute) if name == self.self_name and self.cls:
                return getattr(self.cls, attribute, UNKNOWN)
            case ast.Attribute(ast.Call(ast.Name("super")), attribute) if self.cls:
                bases = map(vars, self.cls.__mro__[1:])
                return next((members[attribute] for members in bases if attribute in members), UNKNOWN)
        return look_up(node, self.names, self.variables.__contains__)

    def _block(self, statements: list[ast.stmt]) -> None:
        self.depth += 1
        for statement in statements:
            self.statement(statement)
        self.depth -= 1

    def statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Assign(targets, value):
                usage = self.use(value)
                for target in targets:
                    self.bind(target, usage)
                    self._learn_from_assignment(target, value)
            case ast.AnnAssign(target, annotation, value) if value:
                self.bind(target, self.use(value))
                self._learn_from_assignment(target, value)
                if isinstance(target, ast.Attribute):
                    self.use(target).annotations.append((ast.unparse(annotation), self.names))
            case ast.AugAssign(target, op, value):
                self.use(ast.BinOp(target, op, value))
                if isinstance(op, ast.Add) and isinstance(target, ast.Name):
                    self.extend(self.use(target), self.use(value))
            case ast.Return(value) if value:
                self.use(value).flows.append(self.signature.returned)
            case ast.For(target, iterable, body, otherwise) | ast.AsyncFor(target, iterable, body, otherwise):
                self.bind(target, self.iterate(iterable))
                self._block(body + otherwise)
            case ast.If(test, body, otherwise) | ast.While(test, body, otherwise):
                self.test(test)
                self._block(body + otherwise)
            case ast.With(items, body) | ast.AsyncWith(items, body):
                for item in items:
                    entered = self.use(item.context_expr).derivations[Derivation.ENTERED]
                    if item.optional_vars:
                        self.bind(item.optional_vars, entered)
                self._block(body)
            case ast.Try() | ast.TryStar():
                self._try(node)
            case ast.Match(subject, cases):
                usage = self.use(subject)
                for case in cases:
                    operators.read_pattern(self, case.pattern, usage)
                    if case.guard:
                        self.test(case.guard)
                    self._block(case.body)
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self.nested[node.name] = self.analysis.read(node, self.names, outer=self)
            case ast.Assert(test):
                self.test(test)
            case ast.Raise(raised) if raised:
                if isinstance(raised, ast.Name) and raised.id in self.variables:
                    self.use(raised).vote(Exception, weight=Weight.VERY_STRONG)
                # The words of a message make poor inputs, so its constants are not kept.
                kept, self.analysis.constants = self.analysis.constants, Constants()
                for part in ast.walk(raised):
                    if isinstance(part, ast.Attribute) and ast.unparse(part).split(".")[0] in self.variables:
                        self.use(part)
                self.analysis.constants = kept
            case _:
                self._use_children(node)

    def _try(self, node: ast.Try | ast.TryStar) -> None:
        outer = self.caught
        named = [self.real(handler.type) if handler.type else Exception for handler in node.handlers]
        self.caught = outer + [cls for cls in calls.classes_in(named) if issubclass(cls, BaseException)]
        self._block(node.body)
        self.caught = outer
        handling = [statement for handler in node.handlers for statement in handler.body]
        self._block(handling + node.orelse + node.finalbody)

    def _learn_from_assignment(self, target: ast.expr, value: ast.expr) -> None:
        """`self.items = []` and `if items is None: items = []` both show a type."""
        kind = {ast.List: list, ast.Dict: dict, ast.Set: set}.get(type(value)) or type(self.real(value))
        is_parameter = isinstance(target, ast.Name) and target.id in self.signature.parameters
        if (is_parameter or isinstance(target, ast.Attribute)) and kind in PLAIN_TYPES:
            self.use(target).vote(kind, weight=Weight.GOOD)

    def bind(self, target: ast.expr, usage: Usage) -> None:
        match target:
            case ast.Name(name):
                # Inside a branch or a loop, the variable may still hold its earlier value.
                if self.depth == 0 or name not in self.variables:
                    self.variables[name] = Usage()
                usage.flows.append(self.variables[name])
            case ast.Tuple(parts) | ast.List(parts):
                if not any(isinstance(part, ast.Starred) for part in parts):
                    usage.lengths.append(len(parts))
                for index, part in enumerate(parts):
                    self.bind(part, usage.keys[index])
            case ast.Attribute() | ast.Subscript():
                usage.flows.append(self.use(target))

    def iterate(self, node: ast.expr) -> Usage:
        return self.use(node).vote(list, "iterable").derivations[Derivation.ITEM]

    def extend(self, container: Usage, items: Usage) -> None:
        if container.attributes or container.derivations:
            items.derivations[Derivation.ITEM].containers.append((container, None))

    def call(self, callee: Usage) -> Usage:
        callee.failures += self.caught
        return callee.derivations[Derivation.RETURNED]

    def test(self, node: ast.expr) -> Usage:
        return self.use(node).vote("tested")

    def relate(self, usage: Usage, constant: Any) -> None:
        """The value is compared with this one, so it is probably of the same type."""
        if constant is UNKNOWN:
            return
        usage.constants.append(constant)
        usage.vote(list if type(constant) is tuple else type(constant), weight=Weight.GOOD)
        self.analysis.constants.add(constant)

    def use(self, node: ast.expr) -> Usage:
        if (external := self.analysis.external.usage_of(node, self)) is not None:
            return external
        match node:
            case ast.Name(name) if name in self.variables:
                return self.variables[name]
            case ast.Constant() | ast.Name() | ast.Attribute() if (real := self.real(node)) is not UNKNOWN:
                is_collection = isinstance(real, dict | list | tuple | set | frozenset)
                for member in _first_members(real) if is_collection else [real]:
                    self.analysis.constants.add(member)
                if isinstance(node, ast.Name) and _is_shared_object(real):
                    return self.analysis.shared[self.names.get("__name__"), node.id]
                if not (isinstance(node, ast.Attribute) and ast.unparse(node.value) == self.self_name):
                    return Usage()
                if isinstance(real, property):
                    self.analysis.read_function(real, self.cls)
                return self.use(node.value).attributes[node.attr]
            case ast.Attribute(value, name):
                return self.use(value).attributes[name]
            case ast.Subscript(value, index):
                return operators.read_subscript(self, value, index)
            case ast.Call():
                result = calls.read_call(self, node)
                self.analysis.calls[node] = SeenCall(self.real(node.func), result, self.caught)
                return result
            case ast.Compare(left, ops, rights):
                for one, op, other in zip([left, *rights], ops, rights, strict=False):
                    operators.read_comparison(self, one, op, other)
            case ast.BinOp(left, op, right):
                return operators.read_arithmetic(self, left, op, right)
            case ast.UnaryOp(ast.Not(), operand):
                self.test(operand)
            case ast.UnaryOp(_, operand):
                return self.use(operand).vote(int)
            case ast.BoolOp(_, values):
                return self.joined([self.test(value) for value in values])
            case ast.IfExp(test, body, otherwise):
                self.test(test)
                return self.joined([self.use(body), self.use(otherwise)])
            case ast.NamedExpr(target, value):
                usage = self.use(value)
                self.bind(target, usage)
                return usage
            case ast.Await(value):
                return self.use(value).vote("awaited")
            case ast.Tuple(parts) | ast.List(parts):
                whole = Usage()
                for place, part in enumerate(parts):
                    usage = self.use(part)
                    usage.flows += [whole.keys[place], whole.derivations[Derivation.ITEM]]
                    usage.containers.append((whole, place))
                return whole
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
                return self._comprehension(node)
            case ast.Lambda(spec, body):
                self.variables |= {each.arg: Usage() for each in spec.args if each.arg not in self.variables}
                self.use(body)
            case ast.Yield(value):
                if value:
                    self.use(value)
                self.signature.sent.failures += self.caught
                return self.signature.sent
            case ast.Starred(value) | ast.YieldFrom(value):
                self.iterate(value)
            case _:
                self._use_children(node)
        return Usage()

    def _use_children(self, node: ast.AST) -> None:
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.expr):
                self.use(child)

    def joined(self, usages: list[Usage]) -> Usage:
        result = Usage()
        for usage in usages:
            usage.flows.append(result)
        return result

    def _comprehension(self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp) -> Usage:
        outer, result = dict(self.variables), Usage()
        for generator in node.generators:
            self.bind(generator.target, self.iterate(generator.iter))
            for condition in generator.ifs:
                self.test(condition)
        for part in [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]:
            usage = self.use(part)
            usage.flows.append(result.derivations[Derivation.ITEM])
            usage.containers.append((result, None))
        self.variables |= outer
        return result

    def offer(self, usage: Usage, members: Any) -> None:
        """Notes that the value is looked up among these members."""
        for member in _first_members(members):
            self.relate(usage, member)
