"""Whether a call is plain enough to be taken for a valid one, when nothing says which are.

No list of the rules that code leaves unsaid is complete. So a crash needs a reason to be reported, and not to be spared.
"""

import ast
import re
from collections.abc import Iterator
from inspect import Parameter

from pathwise.solver.focal import ARGUMENTS
from pathwise.solver.infer.sources import definition_of_code
from pathwise.solver.search.execution import Outcome
from pathwise.solver.shapes.base import OMITTED, Node, Value, slots
from pathwise.solver.shapes.objects import Arguments
from pathwise.trees import Definition

_RULE_IN_PROSE = re.compile(
    r"(?i)\b(must|should be|ha(s|ve) to be|assum(es?|ed|ing)|requires|precondition)\b"
)


def arguments_in(value: Node) -> Iterator[tuple[Parameter, Value, bool]]:
    """Those of the call and of all that sets it up, each with whether it is the first."""
    for slot in slots(value):
        if type(slot.value) is Node and isinstance(shape := slot.value.shape, Arguments):
            for parameter, part, _ in shape.placed(slot.value.parts):
                if parameter not in shape.parameters:
                    # What goes into `**options` can be left out.
                    parameter = parameter.replace(default=None)
                yield parameter, part, parameter is shape.parameters[0]


def data_in(value: Node) -> list[Value]:
    """The values that the call and its set-up are given. A switch is none."""
    return [part for _, part, _ in arguments_in(value) if type(part) is not bool and part is not None]


def _leaves_out_the_rest(arguments: Node) -> bool:
    """Nothing says how many values a `*args` wants."""
    return isinstance(arguments.shape, Arguments) and any(
        parameter.kind is parameter.VAR_POSITIONAL and (part is OMITTED or not part.parts)
        for parameter, part in zip(arguments.shape.parameters, arguments.parts, strict=False)
    )


def _is_an_object(part: Value) -> bool:
    return type(part) is Node and part.shape.is_object


def _stays_in(definition: Definition, outcome: Outcome) -> bool:
    own = set(ast.walk(definition))
    return all(each in own for code, _ in outcome.frames if (each := definition_of_code(code)))


def is_one_text(value: Node) -> bool:
    data = data_in(value)
    return len(data) == 1 and type(data[0]) in (str, bytes)


def is_plain_call(value: Node, outcome: Outcome, definition: Definition, is_of_a_library: bool) -> bool:
    """Any one text may come from a user. Other values may have rules, and several may have to agree.

    So those count only where the docstring states no rule, and several only if the function's own lines go wrong.
    In a library they come from other code, which knows the rules, so there only a division in a typed function counts.
    """
    data = data_in(value)
    if _leaves_out_the_rest(value.parts[ARGUMENTS]):
        return False
    if is_one_text(value):
        # A library often passes a name along, and no name is empty.
        return bool(data[0]) or not is_of_a_library or _stays_in(definition, outcome)
    if _RULE_IN_PROSE.search(ast.get_docstring(definition) or ""):
        return False
    is_own_slip = _stays_in(definition, outcome) and not any(map(_is_an_object, data))
    if not is_of_a_library:
        return len(data) <= 1 or is_own_slip
    is_typed = all(parameter.annotation is not parameter.empty for parameter, _, _ in arguments_in(value))
    return is_own_slip and is_typed and bool(data and outcome.error and outcome.error[0] is ZeroDivisionError)
