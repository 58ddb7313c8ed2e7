"""The one entry point that the host calls."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pkgutil import resolve_name

from pathwise.isolation import decode, encode, isolated
from pathwise.marking.watch import Watch
from pathwise.packages import site
from pathwise.runner import session
from pathwise.threads.fixed import threads_allowed

HANDLERS = {
    "check": "syntax:check",
    "trim": "syntax:trim",
    "install": "packages.site:install",
    "resolve": "packages.resolving:resolve",
    "measure": "runner.session:measure",
    "standIns": "stand_ins.missing:write_stand_ins",
    "solve": "solver.driver:solve",
    "isolate": "solver.hermetic.written_tests:isolate_tests",
    "mutants": "mutation.verdicts:run_mutants",
    "kill": "mutation.kill_search:find_killing_test",
    "findBugs": "bugs.check:find_bugs",
    "compare": "bugs.compare:compare",
    "stepTest": "stepping.runs:step_test",
    "tryInput": "stepping.runs:try_input",
    "judgeArguments": "marking.arguments:judge_arguments",
    "races": "races.driver:run_races",
    "learn": "races.learning.learn:learn",
}
"""The function for each operation. Most are imported on first use, so that running tests does not wait for them."""


def handle(text: str, send: Callable[[str], None]) -> str:
    request = decode(text)
    # It is imported outside the isolation, so that it is there for the next request.
    handler = resolve_name(f"pathwise.{HANDLERS[request['op']]}")

    def work() -> object:
        if "site" in request:
            site.bring_into_view(request["site"])
        # The searches for races bring a scheduler of their own.
        with nullcontext() if request["op"] in ("races", "learn") else threads_allowed():
            answer = partial(handler, request, lambda event: send(encode(event)))
            if "guard" in request.get("project", ()):
                return Watch(request["project"], request["op"] == "measure").run(answer)
            return answer()

    if "tests" in request:
        session.warm_up()
    return encode(isolated(work) if "project" in request else work())
