"""IPv4 addresses."""

from collections.abc import Iterator
from ipaddress import IPv4Address

from pathwise.solver.input_types.base import InputType, from_text
from pathwise.solver.shapes.base import Scalar, Value
from pathwise.solver.shapes.rng import Rng

_EXAMPLES = [IPv4Address(each) for each in ("192.0.2.1", "127.0.0.1", "224.0.0.1", "0.0.0.0", "1.2.3.4")]
"""One of each kind that code asks about: private, loopback, multicast, unspecified and global."""
_EXAMPLE_CHANCE = 0.6


class Address(Scalar):
    kind = IPv4Address

    def sample(self, rng: Rng) -> Value:
        return rng.pick(_EXAMPLES) if rng.chance(_EXAMPLE_CHANCE) else IPv4Address(rng.below(2**32))

    def simpler(self, value: Value) -> Iterator[Value]:
        return iter(_EXAMPLES[: _EXAMPLES.index(value)] if value in _EXAMPLES else _EXAMPLES)


IPV4_ADDRESS = InputType(IPv4Address, lambda _: Address(), unit=1, literal=from_text)
