import { counted } from "../base/text/plurals";
import type { CheckedNet } from "../nets/check";
import { isFinal } from "../nets/marking";
import { describeStep, type Step } from "../nets/net";
import type { StateSpace } from "../nets/search/state-space";

const DEADLOCKS_SHOWN = 3;
const STEPS_SHOWN = 40;
const NAMES_SHOWN = 20;

function abridged(items: string[], limit: number): string {
  const more = items.length > limit ? `, and ${(items.length - limit).toLocaleString("en")} more` : "";
  return items.slice(0, limit).join(", ") + more;
}

export function describeRun(run: Step[]): string {
  return run.length === 0 ? "at the start" : `after ${abridged(run.map(describeStep), STEPS_SHOWN)}`;
}

function describeEnding({ stopped, unbounded, states }: StateSpace): string[] {
  if (unbounded) {
    const { places, prefix, loop } = unbounded;
    const steps = abridged(loop.map(describeStep), STEPS_SHOWN);
    return [
      `The net is unbounded, so the search is incomplete. Tokens pile up in ${places.join(", ")}.`,
      `  This can repeat for ever: ${steps} (first possible ${describeRun(prefix)}).`,
    ];
  }
  if (stopped === "states")
    return [
      `The search is incomplete: it stopped at its limit of ${counted(states, "state")}. Raise it with --max-states.`,
    ];
  return stopped === "memory" ? ["The search is incomplete: it stopped at its limit of memory."] : [];
}

export function toText(net: CheckedNet, space: StateSpace): string {
  const { source } = net;
  const { states, edges, dead, complete, deadlocks, deadTransitions, bounds, invariants } = space;
  const soFar = complete ? "" : " so far";
  const idle = abridged(deadTransitions, NAMES_SHOWN);
  const largest = bounds.toSorted((a, b) => b.max - a.max).map(({ place, max }) => `${place} ${max}`);
  return [
    `${counted(states, "state")}, ${counted(edges, "edge")} and ${counted(dead, "deadlock")}${soFar}.`,
    ...describeEnding(space),
    ...deadlocks
      .slice(0, DEADLOCKS_SHOWN)
      .map(
        ({ run, marking }) =>
          `${isFinal(net, marking) ? "The final marking," : "Deadlock"} ${describeRun(run)}\n  ${marking}`,
      ),
    ...(idle ? [`${complete ? "Dead transitions" : "Not enabled so far"}: ${idle}`] : []),
    ...(largest.length > 0 ? [`Most tokens${soFar}: ${abridged(largest, NAMES_SHOWN)}`] : []),
    ...invariants.map(({ index, status, run = [] }) => {
      const { name, condition } = source.invariants[index] ?? {};
      const verdict =
        status === "broken" ? `is broken ${describeRun(run)}` : status === "holds" ? "holds" : "holds so far";
      return `The invariant "${name || condition}" ${verdict}.`;
    }),
  ].join("\n");
}

export function toJson({ source }: CheckedNet, space: StateSpace, notes: string[]): object {
  const { states, edges, dead, complete, stopped, unbounded, deadlocks, deadTransitions, bounds } = space;
  return {
    states,
    edges,
    dead,
    complete,
    stopped,
    ...(unbounded && { unbounded: true, witness: unbounded }),
    deadlock: deadlocks[0],
    deadTransitions,
    bounds: Object.fromEntries(bounds.map(({ place, max }) => [place, max])),
    invariants: space.invariants.map(({ index, status, run }) => {
      const { name, condition } = source.invariants[index] ?? {};
      return { name, condition, status, run };
    }),
    notes,
  };
}
