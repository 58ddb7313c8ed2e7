import { scramble } from "../base/random";
import type { CheckedNet } from "./checked";
import { enabledSteps } from "./firing";
import type { Marking } from "./marking";
import type { Step } from "./net";

/**
 * The `index`th choice of the run with that seed, or nothing in a deadlock. Every enabled transition is as
 * likely as the others, and then every binding of it.
 */
export function randomStep(net: CheckedNet, marking: Marking, seed: number, index: number): Step | undefined {
  const pick = <T>(items: T[], draw: number): T | undefined =>
    items[(scramble(scramble(seed + 0x9e3779b9) + 2 * index + draw) >>> 0) % items.length];
  const transition = pick(
    net.transitions.filter(({ name }) => enabledSteps(net, marking, name, 1).length > 0),
    0,
  );
  return transition && pick(enabledSteps(net, marking, transition.name), 1);
}
