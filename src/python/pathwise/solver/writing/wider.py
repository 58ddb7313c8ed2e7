"""Makes numpy's results what they might be on another machine. Here its usual integer has 32 bits, and at home 64."""

from typing import Any

from pathwise.packages.site import library

_SIGNED_BY_CHANCE = {
    "EigResult": ("eigenvectors",),
    "EighResult": ("eigenvectors",),
    "SVDResult": ("U", "Vh"),
}
"""Libraries of linear algebra agree on these only up to their signs."""


def widen(value: Any) -> Any:
    numpy = library("numpy")
    if not numpy or not type(value).__module__.startswith("numpy"):
        return value
    if signed := _SIGNED_BY_CHANCE.get(type(value).__name__):
        return value._replace(**{name: -getattr(value, name) for name in signed})
    is_narrow = isinstance(value, numpy.ndarray | numpy.generic) and value.dtype == numpy.int32
    return value.astype(numpy.int64) if is_narrow else value


def unset(value: Any) -> Any:
    """What `empty` gives holds whatever was in the memory."""
    value = widen(value)
    if type(value) is getattr(library("numpy"), "ndarray", None) and value.dtype.kind in "iuf":
        value.fill(77)
    return value
