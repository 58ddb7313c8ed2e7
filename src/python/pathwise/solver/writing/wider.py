"""Makes numpy's results what they might be on another machine. Here its usual integer has 32 bits, and at home 64."""

from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any

from pathwise.packages.site import library

_SIGNED_BY_CHANCE = {
    "EigResult": ("eigenvectors",),
    "EighResult": ("eigenvectors",),
    "SVDResult": ("U", "Vh"),
}
"""Libraries of linear algebra agree on these only up to their signs."""
_ROUNDING = 1e-15


def widen(value: Any) -> Any:
    numpy = library("numpy")
    if not numpy or not type(value).__module__.startswith("numpy"):
        return value
    if signed := _SIGNED_BY_CHANCE.get(type(value).__name__):
        return value._replace(**{name: -getattr(value, name) for name in signed})
    is_narrow = isinstance(value, numpy.ndarray | numpy.generic) and value.dtype == numpy.int32
    return value.astype(numpy.int64) if is_narrow else value


def unsteady(function: Callable[..., Any], sign: Callable[[], int]) -> Callable[..., Any]:
    """One of `numpy.linalg`, on a matrix that is off by rounding. What depends on that then shows as unsteady."""
    numpy = library("numpy")

    @wraps(function)
    def wrapper(matrix: Any, *args: Any, **kwargs: Any) -> Any:
        result = function(matrix, *args, **kwargs)
        given = numpy.asarray(matrix)
        if not sign() or given.dtype.kind not in "iuf" or not given.size:
            return result
        ripple = numpy.sin(numpy.arange(1, given.size + 1) ** 2).reshape(given.shape)
        with suppress(numpy.linalg.LinAlgError):
            return function(given + sign() * _ROUNDING * abs(given).max() * ripple, *args, **kwargs)
        return result

    return wrapper


def nudge_each(value: Any, nudge: Callable[[float], float]) -> Any:
    """For the result of a function whose last digit depends on the processor."""
    numpy = library("numpy")
    if not (numpy and type(value) in (numpy.ndarray, numpy.float64) and value.dtype == numpy.float64):
        return widen(value)
    return numpy.array(list(map(nudge, value.ravel().tolist()))).reshape(value.shape)[()]


def unset(value: Any) -> Any:
    """What `empty` gives holds whatever was in the memory."""
    value = widen(value)
    if type(value) is getattr(library("numpy"), "ndarray", None) and value.dtype.kind in "iuf":
        value.fill(77)
    return value
