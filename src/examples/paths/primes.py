from collections.abc import Iterator


def primes_below(limit: int) -> Iterator[int]:
    """A loop's else runs when no break has left it."""
    for candidate in range(2, limit):
        for divisor in range(2, candidate):
            if candidate % divisor == 0:
                break
        else:
            yield candidate
