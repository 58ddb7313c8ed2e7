"""Finds the instructions that may touch what threads share, and what each is about to touch. Exported tests hold a copy."""

import ast
import dis
from collections import deque
from collections.abc import Callable, Iterator
from types import BuiltinMethodType, CodeType, FrameType, FunctionType, MemberDescriptorType, ModuleType
from typing import Any, NamedTuple

from pathwise.threads.scheduler import Access

CONTAINERS = (list, dict, set, deque, bytearray)
ITEMS = "[]"
"""Stands for a container's items, where an access has an attribute's name."""
UNKNOWN: Any = object()
ABSENT: Any = object()
READING_METHODS = frozenset(
    "get keys values items copy count index union intersection difference issubset issuperset isdisjoint join "
    "format __contains__ __getitem__ __len__ __iter__ __eq__ __repr__".split()
)
CHANGING_METHODS = frozenset(
    "append appendleft extend extendleft insert pop popleft popitem remove discard add clear update setdefault "
    "sort reverse rotate move_to_end __setitem__ __delitem__".split()
)
CHANGING_FUNCTIONS = frozenset(
    "heappush heappop heapify heapreplace heappushpop insort insort_left shuffle next".split()
)
ATTRIBUTE_FUNCTIONS = {"getattr": False, "hasattr": False, "setattr": True, "delattr": True}
SUBSCRIPTS = {
    "BINARY_SUBSCR": False,
    "BINARY_SLICE": False,
    "STORE_SUBSCR": True,
    "STORE_SLICE": True,
    "DELETE_SUBSCR": True,
}

Accesses = tuple[Access, ...]


class Site(NamedTuple):
    at: str
    """Such as `Counter.add: writes self.count`. It holds no line, so that it outlasts an edit."""
    accesses: Callable[[FrameType], Accesses | None]
    """None if the instruction never touches anything that matters."""


def holder_of(owner: object, name: str) -> tuple[object, Any]:
    """The object or the class that has this attribute, and its value. None of the user's code runs."""
    if not isinstance(owner, type):
        try:
            own = object.__getattribute__(owner, "__dict__")
        except AttributeError:
            own = {}
        if name in own:
            return owner, own[name]
    for cls in owner.__mro__ if isinstance(owner, type) else type(owner).__mro__:
        if name in vars(cls):
            member = vars(cls)[name]
            if type(member) is not MemberDescriptorType or isinstance(owner, type):
                return cls, member
            try:
                return owner, member.__get__(owner)
            except AttributeError:
                break
    return owner, ABSENT


def value_of(node: ast.AST, frame: FrameType) -> Any:
    """What a chain of names, attributes and subscripts gives now, or else UNKNOWN."""
    if isinstance(node, ast.Name):
        for names in (frame.f_locals, frame.f_globals, frame.f_builtins):
            if node.id in names:
                return names[node.id]
    elif isinstance(node, ast.Constant):
        return node.value
    elif isinstance(node, ast.Attribute) and (owner := value_of(node.value, frame)) is not UNKNOWN:
        name = node.attr
        if name.startswith("__") and not name.endswith("__"):
            name = f"_{frame.f_code.co_qualname.partition('.')[0].lstrip('_')}{name}"
        holder, value = holder_of(owner, name)
        if value is not ABSENT and (holder is owner or not hasattr(type(value), "__get__")):
            return value
    elif isinstance(node, ast.Subscript):
        items, key = value_of(node.value, frame), value_of(node.slice, frame)
        if isinstance(items, dict) and type(key) in (int, str):
            return dict.get(items, key, UNKNOWN)
        if type(items) in (list, tuple, deque) and type(key) is int and -len(items) <= key < len(items):
            return items[key]
    elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "super":
        return frame.f_locals.get(next(iter(frame.f_code.co_varnames), ""), UNKNOWN)
    return UNKNOWN


def items_of(value: object, is_write: bool = False) -> Accesses:
    if value is UNKNOWN:
        return (Access(None, ITEMS, is_write),)
    return (Access(value, ITEMS, is_write),) if issubclass(type(value), CONTAINERS) else ()


def is_code(value: object) -> bool:
    kinds = (FunctionType, BuiltinMethodType, ModuleType, type, property, staticmethod, classmethod)
    return issubclass(type(value), kinds) or type(value).__name__.endswith("_descriptor")


def attribute_of(owner: object, name: str, is_write: bool) -> Accesses:
    """To load a container counts as reading it, since a test of its truth or a comparison is no site."""
    if owner is UNKNOWN:
        return (Access(None, name, is_write),)
    own = (Access(owner.__dict__ if type(owner) is ModuleType else owner, name, is_write),)
    if is_write:
        return own
    holder, value = holder_of(owner, name)
    if is_code(value) and (holder is not owner or issubclass(type(owner), (ModuleType, type))):
        return ()
    return own + (Access(holder, name, False),) * (holder is not owner) + items_of(value)


def global_of(frame: FrameType, name: str, is_write: bool, is_assigned: bool) -> Accesses | None:
    value = frame.f_globals.get(name, ABSENT)
    if not is_assigned and (value is ABSENT or is_code(value)):
        return None
    return (Access(frame.f_globals, name, is_write), *(() if is_write else items_of(value)))


def call_of(node: ast.Call, frame: FrameType) -> Accesses:
    """What the call touches if it is one of a built-in. Python's own code has sites of its own."""
    name = node.func.attr if isinstance(node.func, ast.Attribute) else getattr(node.func, "id", "")
    values = [value_of(each, frame) for each in node.args]
    if name in ATTRIBUTE_FUNCTIONS and len(values) > 1 and type(values[1]) is str:
        return attribute_of(values[0], values[1], ATTRIBUTE_FUNCTIONS[name])
    function = value_of(node.func, frame)
    if type(function) is FunctionType and name not in CHANGING_FUNCTIONS:
        return ()
    if type(function) is BuiltinMethodType and items_of(function.__self__):
        return items_of(function.__self__, function.__name__ not in READING_METHODS)
    receiver = value_of(node.func.value, frame) if isinstance(node.func, ast.Attribute) else None
    if isinstance(receiver, type) and issubclass(receiver, CONTAINERS) and values:
        receiver = values[0]
    if name in CHANGING_FUNCTIONS and values:
        return (Access(None if values[0] is UNKNOWN else values[0], ITEMS, True),)
    read = tuple(each for value in values if value is not UNKNOWN for each in items_of(value))
    if receiver is UNKNOWN and name not in READING_METHODS and name not in CHANGING_METHODS:
        return read
    return items_of(receiver, name not in READING_METHODS) + read


def looped_in(node: ast.expr, frame: FrameType) -> Accesses:
    """A generator expression cannot see the names in what it loops over, which may then be any container."""
    if not isinstance(node, ast.Call):
        return (
            items_of(value_of(node, frame))
            if isinstance(node, ast.Name | ast.Attribute | ast.Subscript)
            else ()
        )
    if isinstance(node.func, ast.Attribute):
        return looped_in(node.func.value, frame) if node.func.attr in ("keys", "values", "items") else ()
    is_lazy = getattr(node.func, "id", "") in ("enumerate", "zip", "reversed", "iter", "map", "filter")
    return tuple(access for each in node.args if is_lazy for access in looped_in(each, frame))


class Source:
    """One module's syntax tree, in which an instruction's expression is found by where it ends."""

    def __init__(self, text: str) -> None:
        self.lines = text.split("\n")
        self._assigned: set[str] = set()
        self._ends: dict[tuple[type, int | None, int | None], Any] = {}
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Global | ast.Nonlocal):
                self._assigned.update(node.names)
            elif isinstance(node, ast.Attribute | ast.Subscript | ast.Call | ast.Compare):
                self._ends[type(node), node.end_lineno, node.end_col_offset] = node
            elif isinstance(node, ast.For | ast.comprehension):
                # Python's versions give a loop's instruction the place of either.
                for each in (node.iter, *[node] * isinstance(node, ast.For)):
                    self._ends[
                        ast.For, getattr(each, "end_lineno", 0), getattr(each, "end_col_offset", 0)
                    ] = node.iter

    def sites_in(self, code: CodeType) -> Iterator[tuple[int, Site]]:
        for instruction in dis.get_instructions(code):
            if found := self._site_of(instruction):
                yield instruction.offset, Site(f"{code.co_qualname}: {found[0]}"[:200], found[1])

    def _site_of(
        self, instruction: dis.Instruction
    ) -> tuple[str, Callable[[FrameType], Accesses | None]] | None:
        op, name, where = instruction.opname, instruction.argval, instruction.positions

        def ending(kind: type) -> Any:
            return where and self._ends.get((kind, where.end_lineno, where.end_col_offset))

        is_write = op.startswith(("STORE", "DELETE"))
        verb = "writes" if is_write else "reads"
        if op in ("LOAD_ATTR", "STORE_ATTR", "DELETE_ATTR") and (node := ending(ast.Attribute)):
            return f"{verb} {ast.unparse(node)}", lambda at: attribute_of(
                value_of(node.value, at), name, is_write
            )
        if op in ("LOAD_GLOBAL", "STORE_GLOBAL", "DELETE_GLOBAL"):
            return f"{verb} {name}", lambda at: global_of(at, name, is_write, name in self._assigned)
        if op in ("LOAD_DEREF", "STORE_DEREF"):
            cell = (Access(None, f"nonlocal {name}", is_write),) * (name in self._assigned)
            return f"{verb} {name}", lambda at: cell + (() if is_write else items_of(at.f_locals.get(name)))
        if (op in SUBSCRIPTS or instruction.argrepr == "[]") and (node := ending(ast.Subscript)):
            return f"{verb} {ast.unparse(node)}", lambda at: items_of(value_of(node.value, at), is_write)
        if op in ("CALL", "CALL_KW", "CALL_FUNCTION_EX") and (node := ending(ast.Call)):
            return f"calls {ast.unparse(node.func)}", lambda at: call_of(node, at)
        if op == "CONTAINS_OP" and (node := ending(ast.Compare)):
            looked = node.comparators[-1]
            return f"looks in {ast.unparse(looked)}", lambda at: items_of(value_of(looked, at))
        if op == "FOR_ITER" and (node := ending(ast.For)):
            return f"loops over {ast.unparse(node)}", lambda at: looped_in(node, at)
        return None
