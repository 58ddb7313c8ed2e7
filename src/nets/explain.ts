import { literalOf, newAttempt, solve } from "./binding/solve";
import type { Attempt, CheckedNet, Stage } from "./checked";
import type { Raised } from "./language/frame";
import type { Marking } from "./marking";
import { elementKey, type NetElement } from "./net";

export interface Obstacle {
  /** The arc at fault, or the transition for its guard and variables. */
  element: NetElement;
  message: string;
}

function describe(stage: Stage, attempt: Attempt, raised: Raised | undefined): Obstacle {
  const { element, field } = stage.site;
  const what =
    element.kind === "arc"
      ? `The arc ${element.arc === "output" ? "to" : "from"} ${element.place}`
      : field === "guard"
        ? "The guard"
        : "A variable";
  const values = stage.uses.map((variable) => `${variable.name} = ${literalOf(attempt, variable)}`);
  const when = values.length > 0 ? ` when ${values.join(", ")}` : "";
  return {
    element,
    message: raised ? `${what} fails${when}: ${raised.message}.` : `${stage.lack(attempt)}${when}.`,
  };
}

/** Where the binding that came closest failed. Nothing if one got through. */
function furthestRefusal(stages: Stage[], marking: Marking): { at: number; obstacle: Obstacle } | undefined {
  let furthest: { at: number; obstacle: Obstacle } | undefined;
  const isEnabled = solve(stages, newAttempt(marking), {
    found: () => true,
    refused(attempt, at, raised) {
      if (at > (furthest?.at ?? -1))
        furthest = { at, obstacle: describe(stages[at] as Stage, attempt, raised) };
    },
  });
  return isEnabled ? undefined : furthest;
}

/** What keeps the transition from firing: nothing if it is enabled. */
export function whyDisabled(net: CheckedNet, marking: Marking, name: string): Obstacle[] {
  const transition = net.transitionNamed.get(name);
  if (!transition) return [];
  const obstacles = new Map<string, Obstacle>();
  const add = (obstacle: Obstacle): void => {
    const { element, message } = obstacle;
    const key = element.kind === "arc" ? elementKey(element) : message;
    if (!obstacles.has(key)) obstacles.set(key, obstacle);
  };
  // Each condition that fails is waived to find the next, for as long as later ones can do without it.
  let { stages } = transition;
  for (let refusal = furthestRefusal(stages, marking); refusal; refusal = furthestRefusal(stages, marking)) {
    add(refusal.obstacle);
    const failed = stages[refusal.at] as Stage;
    if (failed.binds.length > 0 || failed.uses.length > 0) break;
    // What resets clear, and so what capacities allow, depends on the inputs having been worked out.
    stages = stages.filter((stage) => stage !== failed);
    if (failed.kind === "tokens" || failed.kind === "effect")
      stages = stages.filter(({ kind }) => kind !== "effect" && kind !== "capacity");
  }
  if (obstacles.size === 0) return [];
  for (const { kind, place } of transition.arcs)
    if (place.type && marking[place.index]?.size === 0) {
      const stage = stages.find(
        ({ site: { element }, candidates }) =>
          candidates && element.kind === "arc" && element.arc === kind && element.place === place.name,
      );
      if (stage) add({ element: stage.site.element, message: `${place.name} has no tokens.` });
    }
  return [...obstacles.values()];
}
