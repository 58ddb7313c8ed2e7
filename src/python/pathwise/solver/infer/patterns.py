"""What the patterns of a `match` say about its subject."""

import ast
from typing import TYPE_CHECKING

from pathwise.solver.infer import calls
from pathwise.solver.infer.sources import is_user_class
from pathwise.solver.infer.usage import Usage, Weight

if TYPE_CHECKING:
    from pathwise.solver.infer.reader import Reader


def read_pattern(reader: Reader, pattern: ast.pattern, usage: Usage) -> None:
    match pattern:
        case ast.MatchValue(value):
            reader.relate(usage, reader.real(value))
        case ast.MatchSingleton(constant):
            reader.relate(usage, constant)
        case ast.MatchSequence(parts):
            usage.vote(list, weight=Weight.STRONG).lengths.append(len(parts))
            for index, part in enumerate(parts):
                read_pattern(reader, part, usage.key(index))
        case ast.MatchMapping(keys, parts):
            usage.vote(dict, weight=Weight.STRONG)
            for key, part in zip(keys, parts, strict=True):
                read_pattern(reader, part, usage.key(reader.real(key)))
        case ast.MatchClass(named, parts, names, named_parts):
            cls = reader.real(named)
            usage.classes += calls.classes_in([cls])
            fields = [*getattr(cls, "__match_args__", ())[: len(parts)], *names]
            for index, part in enumerate([*parts, *named_parts]):
                is_own = isinstance(cls, type) and is_user_class(cls) and index < len(fields)
                inner_usage = reader.analysis.self_of(cls).attribute(fields[index]) if is_own else usage
                read_pattern(reader, part, inner_usage)
        case ast.MatchOr(parts):
            for part in parts:
                read_pattern(reader, part, usage)
        case ast.MatchAs(inner, name):
            if inner:
                read_pattern(reader, inner, usage)
            if name:
                reader.bind(ast.Name(name), usage)
