"""SNAKES's search, for at most so many seconds. It reads and prints what baseline.cpp does."""

import json
import resource
import sys
import time
from typing import Any

from snakes import nets  # type: ignore[import-not-found]


def read_net() -> Any:
    """Its own PNML reader does not work on Python 3.12 or later."""
    numbers = map(int, sys.stdin.read().split())
    places, transitions = next(numbers), next(numbers)
    net = nets.PetriNet("net")
    for place in range(places):
        net.add_place(nets.Place(f"p{place}", [nets.dot] * next(numbers), nets.tBlackToken))
    for transition in range(transitions):
        net.add_transition(nets.Transition(f"t{transition}"))
        for _ in range(next(numbers)):
            place, least, change = next(numbers), next(numbers), next(numbers)
            for connect, weight in (net.add_input, least), (net.add_output, least + change):
                dots = [nets.Value(nets.dot)] * weight
                if dots:
                    connect(f"p{place}", f"t{transition}", dots[0] if weight == 1 else nets.MultiArc(dots))
    return net


def main(limit: float) -> None:
    graph = nets.StateGraph(read_net())
    start = time.perf_counter()
    expanded = edges = 0
    for _ in graph:
        expanded += 1
        edges += sum(1 for _ in graph.successors())
        if time.perf_counter() - start > limit:
            break
    result = {
        "states": expanded,
        "edges": edges,
        "complete": expanded == len(graph),
        "seconds": time.perf_counter() - start,
        "kilobytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss,
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main(float(sys.argv[1]))
