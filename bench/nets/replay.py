"""Checks that pm4py replays a log on each exported net as on its original. Usage: replay.py FOLDER

It needs pm4py. The log is played out from the original, and every other trace is then damaged.
"""

# mypy: disable-error-code="import-not-found"

import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import pm4py
from pm4py.algo.conformance.tokenreplay import algorithm as token_replay
from pm4py.objects.log.obj import Event, EventLog, Trace
from pm4py.objects.petri_net import semantics

TRACES = 100
STEPS = 40
FIGURES = ("trace_is_fit", "missing_tokens", "remaining_tokens", "consumed_tokens", "produced_tokens")

Model = tuple[Any, Any, Any]


def read(path: Path) -> Model:
    """pm4py keeps nodes in sets by their addresses, so its choices in a replay would change with each reading."""
    pm4py.PetriNet.Place.__hash__ = pm4py.PetriNet.Transition.__hash__ = lambda node: hash(node.name)
    net, initial, final = pm4py.read_pnml(str(path), auto_guess_final_marking=True)
    for node in [*net.places, *net.transitions]:
        node._Place__in_arcs = node._Transition__in_arcs = sorted(node.in_arcs, key=repr)
        node._Place__out_arcs = node._Transition__out_arcs = sorted(node.out_arcs, key=repr)
    net._PetriNet__transitions = sorted(net.transitions, key=lambda node: node.name)
    net._PetriNet__places = sorted(net.places, key=lambda node: node.name)
    return net, initial, final


def structure_of(model: Model) -> list[object]:
    net, *markings = model
    return [
        sorted(place.name for place in net.places),
        {transition.name: transition.label for transition in net.transitions},
        sorted((arc.source.name, arc.target.name, arc.weight) for arc in net.arcs),
        *({place.name: count for place, count in marking.items()} for marking in markings),
    ]


def log_of(model: Model) -> EventLog:
    net, initial, _ = model
    dice = random.Random(0)
    log = EventLog()
    for number in range(TRACES):
        marking, labels = initial, []
        for _ in range(STEPS):
            enabled = [each for each in net.transitions if semantics.is_enabled(each, net, marking)]
            if not enabled:
                break
            transition = dice.choice(enabled)
            marking = semantics.execute(transition, net, marking)
            labels += [transition.label] if transition.label else []
        if number % 2 and labels:
            labels.insert(dice.randrange(len(labels)), labels.pop(dice.randrange(len(labels))))
        log.append(Trace([Event({"concept:name": label}) for label in labels]))
    return log


def replay(log: EventLog, model: Model) -> list[list[object]]:
    return [
        [*(result[figure] for figure in FIGURES), [each.name for each in result["activated_transitions"]]]
        for result in token_replay.apply(log, *model, parameters={"show_progress_bar": False})
    ]


def compare(original: Path, exported: Path) -> str:
    text = original.read_text(errors="replace")
    if "hlinscription" in text or text.count("<page") > 1:
        return "skipped, since pm4py reads neither colours nor several pages"
    # pm4py would take the indentation inside a name's <graphics> for the label.
    bare = exported.with_suffix(".original.pnml")
    bare.write_bytes(re.sub(rb"<graphics>\s+", b"<graphics>", original.read_bytes()))
    before, after = read(bare), read(exported)
    log = log_of(before)
    replayed = replay(log, before)
    if structure_of(before) != structure_of(after) or replayed != replay(log, after):
        return "WRONG"
    return f"the same; {sum(bool(result[0]) for result in replayed)} of {TRACES} traces fit"


def main(folder: Path) -> int:
    with tempfile.TemporaryDirectory() as out:
        subprocess.run(["npx", "tsx", Path(__file__).with_name("export.ts"), folder, out], check=True)
        verdicts = []
        for exported in sorted(Path(out).iterdir()):
            verdicts.append(compare(folder / exported.name, exported))
            print(f"{exported.name}: {verdicts[-1]}", flush=True)
    return int("WRONG" in verdicts or not verdicts)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
