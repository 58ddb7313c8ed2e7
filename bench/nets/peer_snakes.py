"""SNAKES's search of a PNML file, for at most so many seconds. Prints what ours.ts prints."""

import json
import resource
import sys
import time
from pathlib import Path

from snakes.nets import StateGraph, loads  # type: ignore[import-not-found]


def main(path: str, limit: float) -> None:
    graph = StateGraph(loads(Path(path).read_text(encoding="utf-8")))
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
    main(sys.argv[1], float(sys.argv[2]))
