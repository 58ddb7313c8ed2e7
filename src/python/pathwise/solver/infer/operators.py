"""What subscripts, comparisons, arithmetic and `match` patterns say about their operands."""

import ast
from typing import TYPE_CHECKING

from pathwise.solver.infer import array_use, calls
from pathwise.solver.infer.sources import UNKNOWN, is_user_class
from pathwise.solver.infer.usage import Derivation, Usage, Weight

if TYPE_CHECKING:
    from pathwise.solver.infer.reader import Reader


_ARITHMETIC = (
    ast.Sub | ast.Div | ast.FloorDiv | ast.Pow | ast.LShift | ast.RShift | ast.BitXor | ast.Mod | ast.Mult
)


def read_subscript(reader: Reader, value: ast.expr, index: ast.expr) -> Usage:
    usage, key, table = reader.use(value), reader.real(index), reader.real(value)
    if isinstance(index, ast.Slice):
        for bound in filter(None, (index.lower, index.upper)):
            reader.use(bound).vote(int)
        return usage.vote(list, str)
    if isinstance(index, ast.List | ast.Tuple):
        usage.labels += [
            each for part in ast.walk(index) if type(each := getattr(part, "value", None)) is str
        ]
    if isinstance(index, ast.Tuple) and not isinstance(table, dict) and array_use.uses_numpy(reader):
        array_use.read_index(reader, usage, index)
        return usage.derivations[Derivation.ITEM]
    if isinstance(index, ast.Compare | ast.UnaryOp) and type(key) is not int and array_use.uses_numpy(reader):
        usage.vote("array", weight=Weight.DECISIVE)
    if type(key) is int:
        return usage.vote(list, "iterable").keys[key]
    if isinstance(key, str):
        return usage.vote(dict, weight=Weight.VERY_STRONG).keys[key].vote("subscripted")
    position = reader.use(index)
    if isinstance(table, dict):
        reader.offer(position, table)
    elif isinstance(index, ast.Tuple):
        position.lengths.append(len(index.elts))
        for place, part in enumerate(index.elts):
            position.keys[place].flows.append(reader.use(part))
    else:
        position.vote(int, weight=Weight.FAINT)
    usage.derivations[Derivation.KEY].flows.append(position)
    return usage.vote(list, "iterable").vote(dict, weight=Weight.FAINT).derivations[Derivation.ITEM]


def read_comparison(reader: Reader, left: ast.expr, op: ast.cmpop, right: ast.expr) -> None:
    one, other = reader.use(left), reader.use(right)
    known_one, known_other = reader.real(left), reader.real(right)
    if isinstance(op, ast.In | ast.NotIn):
        if isinstance(known_other, tuple | list | set | frozenset | dict | str | range):
            reader.offer(one, known_other)
        elif isinstance(known_one, str):
            is_key = known_one.isidentifier() and len(known_one) > 1
            other.vote(dict if is_key else str, weight=Weight.GOOD).vote(str, list, weight=Weight.FAINT)
            other.fragments.append(known_one)
            other.keys[known_one]
        else:
            other.vote(list, "iterable").vote(dict, str, weight=Weight.FAINT)
            other.derivations[Derivation.ITEM].peers.append(one)
            other.derivations[Derivation.KEY].peers.append(one)
        return
    match left:
        case ast.Call(ast.Name("type"), [subject]):
            reader.use(subject).classes += calls.classes_in([known_other])
    reader.relate(one, known_other)
    reader.relate(other, known_one)
    one.peers.append(other)
    other.peers.append(one)
    if isinstance(op, ast.Lt | ast.LtE | ast.Gt | ast.GtE):
        one.vote(int, weight=Weight.FAINT)
        other.vote(int, weight=Weight.FAINT)


def read_arithmetic(reader: Reader, left: ast.expr, op: ast.operator, right: ast.expr) -> Usage:
    one, other = reader.use(left), reader.use(right)
    known = [each for each in (reader.real(left), reader.real(right)) if each is not UNKNOWN]
    if isinstance(op, ast.Mod) and isinstance(reader.real(left), str):
        return Usage()
    if isinstance(op, ast.MatMult):
        for usage in (one, other):
            usage.vote("array", weight=Weight.DECISIVE).axes += [(None, None), (None,)]
    has_text = any(isinstance(each, str) for each in known)
    if isinstance(op, ast.Div) and has_text:
        return one.vote("path", weight=Weight.VERY_STRONG)
    if isinstance(op, ast.Mult) and (has_text or isinstance(left, ast.List)):
        other.vote(int, weight=Weight.GOOD)
        return Usage()
    for usage in (one, other):
        usage.vote(int, weight=Weight.FAIR if isinstance(op, _ARITHMETIC) else Weight.FAINT)
        usage.vote(*(type(each) for each in known if type(each) in (int, float, str)))
    result = Usage()
    for usage in (one, other) if isinstance(op, ast.Add) else ():
        usage.sums.append(result)
    one.peers += [other, result]
    other.peers += [one, result]
    return result


def read_pattern(reader: Reader, pattern: ast.pattern, usage: Usage) -> None:
    match pattern:
        case ast.MatchValue(value):
            reader.relate(usage, reader.real(value))
        case ast.MatchSingleton(constant):
            reader.relate(usage, constant)
        case ast.MatchSequence(parts):
            usage.vote(list, weight=Weight.STRONG).lengths.append(len(parts))
            for index, part in enumerate(parts):
                read_pattern(reader, part, usage.keys[index])
        case ast.MatchMapping(keys, parts):
            usage.vote(dict, weight=Weight.STRONG)
            for key, part in zip(keys, parts, strict=True):
                read_pattern(reader, part, usage.keys[reader.real(key)])
        case ast.MatchClass(named, parts, names, named_parts):
            cls = reader.real(named)
            usage.classes += calls.classes_in([cls])
            fields = [*getattr(cls, "__match_args__", ())[: len(parts)], *names]
            for index, part in enumerate([*parts, *named_parts]):
                is_own = isinstance(cls, type) and is_user_class(cls) and index < len(fields)
                inner_usage = reader.analysis.selves[cls].attributes[fields[index]] if is_own else usage
                read_pattern(reader, part, inner_usage)
        case ast.MatchOr(parts):
            for part in parts:
                read_pattern(reader, part, usage)
        case ast.MatchAs(inner, name):
            if inner:
                read_pattern(reader, inner, usage)
            if name:
                reader.bind(ast.Name(name), usage)
