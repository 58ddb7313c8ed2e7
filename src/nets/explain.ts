import { literalOf, newBindingFrame, solve } from "./binding/solve";
import type { BindingFrame, CheckedNet, Constraint } from "./checked";
import type { Raised } from "./language/frame";
import type { Marking } from "./marking";
import { elementKey, type Problem } from "./net";

/** Its element is the arc at fault, or the transition for its guard and variables. */
export type DisabledReason = Pick<Problem, "element" | "message">;

function describe(constraint: Constraint, frame: BindingFrame, raised: Raised | undefined): DisabledReason {
  const { element, field } = constraint.site;
  const what =
    element.kind === "arc"
      ? `The arc ${element.arc === "output" ? "to" : "from"} ${element.place}`
      : field === "guard"
        ? "The guard"
        : "A variable";
  const values = constraint.uses.map((variable) => `${variable.name} = ${literalOf(frame, variable)}`);
  const when = values.length > 0 ? ` when ${values.join(", ")}` : "";
  return {
    element,
    message: raised ? `${what} fails${when}: ${raised.message}.` : `${constraint.lack(frame)}${when}.`,
  };
}

/** Where the binding that came closest failed. Nothing if one got through. */
function furthestRefusal(
  constraints: Constraint[],
  marking: Marking,
): { at: number; reason: DisabledReason } | undefined {
  let furthest: { at: number; reason: DisabledReason } | undefined;
  const isEnabled = solve(constraints, newBindingFrame(marking), {
    found: () => true,
    refused(frame, at, raised) {
      if (at > (furthest?.at ?? -1))
        furthest = { at, reason: describe(constraints[at] as Constraint, frame, raised) };
    },
  });
  return isEnabled ? undefined : furthest;
}

/** What keeps the transition from firing: nothing if it is enabled. */
export function whyDisabled(net: CheckedNet, marking: Marking, name: string): DisabledReason[] {
  const transition = net.transitionNamed.get(name);
  if (!transition) return [];
  const reasons = new Map<string, DisabledReason>();
  const add = (reason: DisabledReason): void => {
    const { element, message } = reason;
    const key = element.kind === "arc" ? elementKey(element) : message;
    if (!reasons.has(key)) reasons.set(key, reason);
  };
  // Each condition that fails is waived to find the next, for as long as later ones can do without it.
  let { constraints } = transition;
  for (
    let refusal = furthestRefusal(constraints, marking);
    refusal;
    refusal = furthestRefusal(constraints, marking)
  ) {
    add(refusal.reason);
    const failed = constraints[refusal.at] as Constraint;
    if (failed.binds.length > 0 || failed.uses.length > 0) break;
    // What resets clear, and so what capacities allow, depends on the inputs having been worked out.
    constraints = constraints.filter((constraint) => constraint !== failed);
    if (failed.kind === "tokens" || failed.kind === "effect")
      constraints = constraints.filter(({ kind }) => kind !== "effect" && kind !== "capacity");
  }
  if (reasons.size === 0) return [];
  for (const { kind, place } of transition.arcs)
    if (place.type && marking[place.index]?.size === 0) {
      const constraint = constraints.find(
        ({ site: { element }, candidates }) =>
          candidates && element.kind === "arc" && element.arc === kind && element.place === place.name,
      );
      if (constraint) add({ element: constraint.site.element, message: `${place.name} has no tokens.` });
    }
  return [...reasons.values()];
}
