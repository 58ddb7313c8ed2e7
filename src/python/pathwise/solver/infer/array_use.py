"""What calls of numpy, and its ways of indexing, say about their operands."""

import ast
import re
from typing import TYPE_CHECKING, Any

from pathwise.packages.site import library
from pathwise.solver.infer.usage import Usage, Weight

if TYPE_CHECKING:
    from pathwise.solver.infer.reader import Reader

_CONVERTS = re.compile(r"as(any|contiguous|f)?array|array|atleast_\dd|copy|squeeze|abs|absolute|nan_to_num")
_TAKES_SIZES = re.compile(
    r"zeros|ones|empty|full|eye|identity|arange|tri|rand\w*|seed|default_rng|\w+_indices"
)
_TAKES_NUMBERS = re.compile(r"(lin|log|geom)space|isscalar|[if]info|dtype|(float|u?int)\d*")
_TAKES_SEVERAL = re.compile(r"concatenate|(|h|v|d|column_)stack")
_TAKES_TWO = re.compile(
    r"v?dot|inner|outer|cross|matmul|solve|lstsq|allclose|isclose|array_equal|append|where|interp|convolve"
    r"|correlate|cov|corrcoef|polyfit|searchsorted|digitize|kron|\w+1d|isin"
)
_TAKES_MATRIX = re.compile(
    r"inv|pinv|det|slogdet|eig\w*|svd|qr|cholesky|trace|matrix_\w+|solve|lstsq|tri[ul]"
)
_DOCUMENTED_AXES = re.compile(
    r"[(\[]\s*((?:\w+\s*,\s*)+\w*)\s*[)\]]|\b((?:\d|[nNmM])(?: ?x ?(?:\d|[nNmM]))+)\b"
)


def uses_numpy(reader: Reader) -> bool:
    return any(_is_numpys(each) for each in reader.names.values()) if library("numpy") else False


def _is_numpys(thing: object) -> bool:
    home = thing.__name__ if type(thing) is type(ast) else getattr(type(thing), "__module__", "")
    return str(home).partition(".")[0] == "numpy" or (
        callable(thing) and str(getattr(thing, "__module__", "")).startswith(("numpy", "scipy"))
    )


def read_numpy_call(callee: Any, arguments: list[Usage]) -> Usage | None:
    if not (library("numpy") and callable(callee) and _is_numpys(callee)):
        return None
    name, result = getattr(callee, "__name__", ""), Usage()
    if _TAKES_SIZES.fullmatch(name) or _TAKES_NUMBERS.fullmatch(name):
        for argument in arguments:
            argument.vote(int if _TAKES_SIZES.fullmatch(name) else float, weight=Weight.STRONG)
    elif _CONVERTS.fullmatch(name) and arguments:
        arguments[0].vote("array", weight=Weight.CERTAIN).flows.append(result)
    elif isinstance(callee, library("numpy").ufunc) and name != "matmul":
        # It takes a number as gladly as an array.
        for argument in arguments:
            argument.vote(float, weight=Weight.STRONG).vote("array", weight=Weight.GOOD).peers.append(result)
    elif _TAKES_SEVERAL.fullmatch(name) and arguments:
        for each in arguments[0].keys.values():
            each.vote("array", weight=Weight.CERTAIN)
    else:
        for argument in arguments[: 3 if _TAKES_TWO.fullmatch(name) else 1]:
            argument.vote("array", weight=Weight.MAX).axes += [(3,)] if name == "cross" else []
        if _TAKES_MATRIX.fullmatch(name) and arguments:
            arguments[0].axes += [(2, 2), (3, 3)]
    return result


def read_index(reader: Reader, array: Usage, index: ast.Tuple) -> None:
    """An index of several parts, such as `[:, 0]`."""
    parts = [each for each in index.elts if reader.real(each) is not None]
    for part in parts:
        bounds = (part.lower, part.upper) if isinstance(part, ast.Slice) else (part,)
        for bound in filter(None, bounds):
            reader.use(bound).vote(int, "index")
    array.vote("array", weight=2 * Weight.DECISIVE)
    if all(reader.real(each) is not ... for each in parts):
        array.axes.append((None,) * len(parts))


def documented_use(text: str) -> Usage:
    """From what a docstring says of a parameter's type, such as `array-like, shape (n, 3)`."""
    usage = Usage()
    if library("numpy") and re.search(r"(?i)array|matrix|vector|\(.*,.*\) *(float|int)", text):
        usage.vote(
            "array",
            weight=Weight.GOOD
            if re.search(r"(?i)(float|scalar|int) or|or (float|scalar)", text)
            else 2 * Weight.DECISIVE,
        )
        for found in _DOCUMENTED_AXES.finditer(text):
            sizes = re.findall(r"\w+", found[1]) if found[1] else re.split(r" ?x ?", found[2])
            usage.axes.append(
                tuple(int(each) if each.isdigit() and int(each) <= 16 else None for each in sizes)
            )
    return usage
