import importlib
import sys
import textwrap
from pathlib import Path

import pytest

from pathwise.packages import site
from pathwise.solver.infer.context import Context
from pathwise.solver.infer.factory import ShapeFactory
from pathwise.solver.infer.reader import UsageAnalysis
from pathwise.solver.infer.usage import View
from pathwise.solver.shapes.rng import Constants, Rng

LIMITS = {"contract": {"assume": [], "ensure": []}, "seconds": 60, "stallLimit": 1500, "work": 3e6}
LIBRARIES = Path(__file__).parents[4] / ".cache/native-libraries"


@pytest.fixture
def real_libraries(monkeypatch):
    """Brings numpy, pandas and requests into view, as installing them does."""
    if not LIBRARIES.exists():
        pytest.skip("It needs the libraries that `npm test` installs.")
    monkeypatch.syspath_prepend(LIBRARIES)
    for name in ("numpy.testing", "pandas.testing", "requests"):
        importlib.import_module(name)
    monkeypatch.setattr(site, "modules", {name.partition(".")[0] for name in sys.modules})
    monkeypatch.setattr(site, "_in_view_modules", {"numpy", "pandas", "requests"})


@pytest.fixture
def shape_of():
    return lambda annotation: ShapeFactory(UsageAnalysis(), []).shape(annotation, View(), Context({}))


@pytest.fixture
def samples():
    """Gives seeded values of a shape, each with the generator that made it. The later ones are odder."""

    def sample(shape, count=40):
        rng = Rng(1, Constants(ints=[7], floats=[2.5], strings=["\"'\\\n"], characters='é"\\'))
        for index in range(count):
            rng.begin()
            rng.stalled = rng.is_bold = index > count // 2
            rng.profile = rng.new_profile()
            yield shape.sample(rng), rng

    return sample


@pytest.fixture
def solve(ask, project_of):
    """Searches for tests of the last top-level function. Gives the notes, and each test's source.

    The host plans the paths, so this plan has none. The search then aims at the branches of what the
    function calls.
    """

    def run(source, seed=0):
        text = textwrap.dedent(source)
        line = max(number for number, each in enumerate(text.split("\n"), 1) if each.startswith("def "))
        walker = {"start": {"edges": [], "to": 0}, "states": [{"moves": {}}]}
        empty = {name: [] for name in ("edges", "goals", "ignoredFunctions", "seeds", "settled")}
        plan = {"line": line, "walker": walker, **empty}
        project = project_of({"subject.py": text})
        reply, events = ask(
            "solve",
            project=project,
            plan=plan,
            seed=seed,
            telling=None,
            isBrief=False,
            isLast=False,
            **LIMITS,
        )
        assert reply["problem"] is None
        tests = {}
        for event in events:
            if event["type"] == "found":
                tests[event["test"]["key"]] = "\n".join(event["test"]["body"])
            elif event["type"] == "dropped":
                del tests[event["key"]]
        return reply["notes"], list(tests.values())

    return run
