"""Runs an exported test file under native pytest, and writes what it achieved to score.json.

`score.py SOURCE TESTS` measures coverage. With a third argument, a JSON list of target paths, it
looks instead for those in each passing test, by a rewriting of the source that is its own.
"""

import ast
import builtins
import json
import resource
import signal
import sys
from collections.abc import Generator
from pathlib import Path
from typing import Any

import coverage
import pytest

SECONDS_PER_TEST = 5
MEMORY_BYTES = 4 * 2**30


def _time_out(*_: object) -> None:
    raise TimeoutError


class Watch:
    def __init__(self) -> None:
        self.failed: list[str] = []
        self.count = 0
        self.entered: list[int] = []
        self.runs: list[list[int]] = []

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self) -> Generator[None, Any, Any]:
        self.count += 1
        self.entered.clear()
        signal.signal(signal.SIGALRM, _time_out)
        signal.alarm(SECONDS_PER_TEST)
        try:
            result = yield
        finally:
            signal.alarm(0)
        self.runs.append(self.entered[:])
        return result

    def pytest_runtest_logreport(self, report: pytest.TestReport | pytest.CollectReport) -> None:
        if report.failed:
            self.failed.append(f"{report.nodeid}: {report.longreprtext[-600:]}")

    pytest_collectreport = pytest_runtest_logreport


def log_bodies(text: str) -> str:
    """Makes each body of an `if`, `elif`, `else` or loop report the line of its header."""
    tree, lines = ast.parse(text), text.split("\n")
    for node in list(ast.walk(tree)):
        if not isinstance(node, ast.If | ast.For | ast.While):
            continue
        first = node.orelse[0].lineno if node.orelse else 0
        if first and not lines[first - 1].lstrip().startswith("elif"):
            header = next(line for line in range(first, 0, -1) if lines[line - 1].lstrip().startswith("else"))
            node.orelse.insert(0, ast.parse(f"entered_body({header})").body[0])
        node.body.insert(0, ast.parse(f"entered_body({node.lineno})").body[0])
    return ast.unparse(tree)


def measure_coverage(source: str, tests: str, watch: Watch) -> dict[str, Any]:
    meter = coverage.Coverage(data_file=None, branch=True, include=[source], config_file=False)
    report = Path("coverage.json").resolve()
    source = str(Path(source).resolve())
    meter.start()
    pytest.main(["-q", "-p", "no:cacheprovider", tests], [watch])
    meter.stop()
    meter.get_data().add_arcs({})
    meter.json_report([source], outfile=str(report))
    (file,) = json.loads(report.read_text())["files"].values()

    def share(region: dict[str, Any]) -> float:
        """Where there is no branch to cover, the lines count."""
        figures = region["summary"]
        if figures["num_branches"]:
            return float(figures["covered_branches"] / figures["num_branches"])
        return float(figures["percent_covered"] / 100)

    functions = {each["start_line"]: share(each) for name, each in file["functions"].items() if name}
    return {"file": share(file), "functions": functions, "missedBranches": file["missing_branches"]}


def find_targets(source: str, tests: str, targets: list[list[int]], watch: Watch) -> dict[str, Any]:
    module = sys.modules[Path(source).stem] = type(sys)(Path(source).stem)
    vars(builtins)["entered_body"] = watch.entered.append
    exec(log_bodies(Path(source).read_text()), vars(module))
    pytest.main(["-q", "-p", "no:cacheprovider", tests], [watch])
    runs = ["".join(map(chr, run)) for run in watch.runs]
    return {"followed": [any("".join(map(chr, target)) in run for run in runs) for target in targets]}


def main(source: str, tests: str, targets: str | None = None) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    watch, out = Watch(), Path("score.json").resolve()
    found = (
        find_targets(source, tests, json.loads(targets), watch)
        if targets
        else measure_coverage(source, tests, watch)
    )
    out.write_text(json.dumps({"tests": watch.count, "failed": watch.failed, **found}))


if __name__ == "__main__":
    main(*sys.argv[1:])
