"""Learns a class: how to make it, what to call with what, and then its states."""

from contextlib import suppress
from dataclasses import replace
from types import ModuleType
from typing import NamedTuple

from pathwise.races.learning.adapter import is_statement, qualified
from pathwise.races.learning.gauges import Gauges, Refusal
from pathwise.races.learning.inputs import TIMEOUT_SECONDS, Inputs
from pathwise.races.learning.interface import Arguments, CannotLearn, Interface, Operation
from pathwise.races.learning.machine import Machine, calls_of
from pathwise.races.learning.operations import operations_of
from pathwise.races.learning.probing import BLOCKED, Call, Probe, Prober, Unfit
from pathwise.races.learning.protocols import Protocols
from pathwise.races.learning.readers import add_keyed_readers
from pathwise.races.learning.steadiness import find_restless, stands_still, unsteady_among
from pathwise.races.learning.subjects import uses_threads
from pathwise.threads import sandboxed

MAX_METHODS = 30
MAX_WORK = 80_000
_MISFITS = {TypeError: 3, AttributeError: 3, IndexError: 1, KeyError: 1}
"""How strongly each exception says that an argument is of the wrong sort."""


class LearnedClass(NamedTuple):
    machine: Machine
    giving_up: dict[str, Probe]
    refusals: list[Refusal]


def _made(interface: Interface, prober: Prober) -> object:
    """Raises `CannotLearn`, with the end of a sentence."""
    prober.use(interface)
    made = None
    for case in interface.arguments.cases:
        try:
            [probe] = prober.outcomes([Call("set_up", case)])
        except Unfit as unfit:
            raise CannotLearn(str(unfit)) from None
        if probe.error or probe.outcome == BLOCKED:
            raise CannotLearn(
                f"raises {probe.outcome}: {probe.error}"[:300] if probe.error else "never returns"
            )
        made = probe.run.adapter.api
    return made


def require_threads(interface: Interface) -> None:
    if interface.uses_threads and not sandboxed.is_available():
        raise sandboxed.NoStackSwitching


def by_expression(module: ModuleType, make: str, prober: Prober) -> tuple[Interface, object]:
    source, imports = qualified(make, module, "The way to make the object")
    interface = Interface(module.__name__, "", "{1}", Arguments(source, prelude=imports), uses_threads=False)
    try:
        # Its class is not known yet, and only some can be made with no event loop.
        try:
            made = _made(interface, prober)
        except CannotLearn:
            if not sandboxed.is_available():
                raise
            interface.uses_threads = True
            made = _made(interface, prober)
    except CannotLearn as why:
        raise CannotLearn(f"{make} {why}.") from None
    interface.name, interface.uses_threads = type(made).__name__, uses_threads(type(made))
    require_threads(interface)
    return interface, made


def by_constructor(
    module: ModuleType, name: str, cls: type, prober: Prober, advice: str
) -> tuple[Interface, object]:
    interface = Interface(module.__name__, name, f"subject.{name}({{1}})", uses_threads=uses_threads(cls))
    require_threads(interface)
    first = ""
    for interface.arguments in Inputs(module, cls, interface.uses_threads).for_constructor(cls):  # noqa: B020
        try:
            return interface, _made(interface, prober)
        except CannotLearn as why:
            given = interface.arguments.given(interface.arguments.cases[0])
            first = first or f" {name}({given}) {why}."
    raise CannotLearn(f"No {name} could be made.{first} {advice.format(name)}")


def _misfit(probes: list[Probe]) -> int:
    return sum(_MISFITS.get(type(each.error), 0) for each in probes if each.error)


def choose_arguments(interface: Interface, operation: Operation, prober: Prober, start: list[Call]) -> None:
    """Of the alternatives, the first that the fewest calls trip over."""
    scores = []
    for arguments in (operation.arguments, *operation.alternatives):
        trial = replace(interface, operations=[replace(operation, arguments=arguments)])
        prober.use(trial)
        calls = calls_of(trial, trial.operations[0])
        scores.append(
            (_misfit([prober.outcomes([*start, call])[-1] for call in calls]) / len(calls), arguments)
        )
        if scores[-1][0] == 0:
            break
    operation.arguments = min(scores, key=lambda each: each[0])[1]


def _find_operations(interface: Interface, made: object, module: ModuleType, prober: Prober) -> None:
    found = {
        each.name: each
        for each in operations_of(made, Inputs(module, type(made), interface.uses_threads, made))
    }
    # The plainest names are those of a class's main calls.
    methods = sorted(
        (each for each in found.values() if each.kind == "method"), key=lambda each: each.name.count("_")
    )
    if surplus := methods[MAX_METHODS:]:
        interface.notes.append(
            f"Only {MAX_METHODS} methods are called, and not {', '.join(each.name for each in surplus)}."
        )
    interface.operations = [each for each in found.values() if each not in surplus]
    start = Call("set_up", interface.arguments.cases[-1])
    for operation in list(interface.operations):
        try:
            choose_arguments(interface, operation, prober, [start])
        except Unfit as unfit:
            interface.leave_out(operation.name, str(unfit))
    Protocols(interface, prober, start).find(made)


def _useless_in(machine: Machine) -> dict[str, str]:
    """With why each is left out, where that is worth saying."""
    found = {}
    for operation in machine.interface.operations:
        outcomes = {edge.outcome for _, edge in machine.edges_of(operation.name)}
        # Which locks an object keeps is its own affair.
        shows_locks = operation.kind == "attribute" and any("Lock>" in each for each in outcomes)
        if outcomes == {"NotImplementedError"} or shows_locks:
            found[operation.name] = ""
        elif outcomes and outcomes <= {"TypeError", "AttributeError"}:
            found[operation.name] = f"raises {min(outcomes)} on all the arguments that were tried" * (
                operation.kind == "method"
            )
    return found


def _can_be_vague(machine: Machine, operation: Operation) -> bool:
    """Such as a call that makes an order, and returns a random id for it."""
    edges = list(machine.edges_of(operation.name))
    is_plain = not (
        operation.is_vague or operation.release or operation.is_release or is_statement(operation.template)
    )
    return (
        is_plain
        and operation.kind == "method"
        and any(edge.to != state for state, edge in edges)
        and not any(edge.outcome in ("True", "False") for _, edge in edges)
    )


def _explored(interface: Interface, prober: Prober) -> Machine:
    """Leaves operations out until a net can describe the rest."""
    start = prober.work
    vague: dict[str, str] = {}
    while True:
        if not any(each.kind == "method" for each in interface.operations):
            raise CannotLearn(
                " ".join([f"{interface.name} has no call that can be searched.", *interface.notes])
            )
        machine = Machine(interface, prober, max(MAX_WORK - (prober.work - start) // 3, MAX_WORK // 8))
        try:
            machine.explore()
            unsteady = unsteady_among(machine, prober)
            if found := [
                each
                for each in interface.operations
                if each.name in unsteady and _can_be_vague(machine, each)
            ]:
                for each in found:
                    each.is_vague, vague[each.name] = True, unsteady[each.name]
                continue
            unfit = unsteady | _useless_in(machine)
        except Unfit as error:
            operation = interface.find(error.operation)
            if operation and operation.is_exclusive and "two callers hold" in str(error):
                operation.is_exclusive = False
                continue
            unfit = {error.operation: str(error)}
        if not unfit:
            interface.notes += [
                f"What {name} returns {why}, so only its type is compared."
                for name, why in vague.items()
                if interface.find(name)
            ]
            return machine
        if "set_up" in unfit:
            raise CannotLearn(f"{interface.name} cannot be searched: its constructor {unfit['set_up']}.")
        for name, why in unfit.items():
            interface.leave_out(name, why)


def _add_timed_forms(machine: Machine, prober: Prober) -> dict[str, Probe]:
    """For each call that blocks and can time out, a form whose timeout does expire. Gives how each gives up."""
    interface, giving_up = machine.interface, {}
    for operation in list(interface.operations):
        edges = list(machine.edges_of(operation.name))
        blocked = next((each for each in edges if each[1].outcome == BLOCKED), None)
        passed = next((each for each in edges if each[1].outcome != BLOCKED), None)
        timed = replace(operation, name=f"{operation.name}_timed", timed_form_of=operation.name)
        if not blocked or not passed or operation.is_release or interface.find(timed.name):
            continue
        if (
            operation.timeout
            and operation.timeout not in operation.required
            and operation.keeps != "arguments"
        ):
            parts = filter(None, (operation.arguments.source, f"{operation.timeout}={TIMEOUT_SECONDS}"))
            timed.arguments = replace(operation.arguments, source=", ".join(parts))
        prober.use(replace(interface, operations=[*interface.operations, timed]))
        with suppress(Unfit):
            late, prompt = (
                prober.outcomes([*machine.states[at].history, edge.call._replace(operation=timed.name)])[-1]
                for at, edge in (blocked, passed)
            )
            if (
                late.outcome not in (BLOCKED, passed[1].outcome)
                and not late.is_granted
                and prompt.outcome == passed[1].outcome
            ):
                interface.operations.append(timed)
                giving_up[timed.name] = late
    return giving_up


def _allow_for_gauges(machine: Machine, prober: Prober, cls: type) -> tuple[Machine, list[Refusal]]:
    interface, gauges = machine.interface, Gauges(machine, prober, cls)
    gauges.find()
    if gauges.records:
        for name in sorted(gauges.readers_of(gauges.records)):
            interface.leave_out(name, f"tells how calls have overlapped, as seen in {gauges.names}")
        prober.restless |= set(gauges.records)
        machine = _explored(interface, prober)
    refusals = []
    for name in dict.fromkeys(each.call.operation for each in gauges.refusals):
        operation = interface.find(name)
        if not operation or operation.kind != "method":
            continue
        refusals += [each for each in gauges.refusals if each.call.operation == name]
        if operation.arguments.parameters or any(edge.to != state for state, edge in machine.edges_of(name)):
            interface.notes.append(
                f"{name} looks at {gauges.names} to see other calls under way, so it may end with no effect."
            )
        else:
            operation.is_compound = False
    return machine, refusals


def _note_failing(machine: Machine) -> None:
    for operation in machine.interface.operations:
        edges = [edge for _, edge in machine.edges_of(operation.name)]
        if operation.required and edges and all(edge.is_raised for edge in edges):
            raised = " or ".join(sorted({edge.outcome for edge in edges}))
            machine.interface.notes.append(
                f"{operation.name} raised {raised} on all the arguments that were tried, so the rest of it is not searched."
            )


def learn_class(interface: Interface, made: object, module: ModuleType, prober: Prober) -> LearnedClass:
    _find_operations(interface, made, module, prober)
    prober.use(interface)
    find_restless(prober, Call("set_up", interface.arguments.cases[0]))
    prober.has_time_passed = False
    machine, refusals = _explored(interface, prober), list[Refusal]()
    if not interface.has_twin:
        machine, refusals = _allow_for_gauges(machine, prober, type(made))
    _note_failing(machine)
    giving_up = {}
    if stands_still(machine, prober):
        interface.notes.append(
            f"{interface.name} depends on the clock, which stands still while it is searched."
        )
    else:
        giving_up = _add_timed_forms(machine, prober)
    add_keyed_readers(machine)
    return LearnedClass(machine, giving_up, refusals)
