import type { Random } from "../../base/random";
import type { ApiRole } from "./api";
import type { ApiModel } from "./model";
import { type Gap, isPerformed, type Scenario, type Schedule } from "./scenario";
import type { Move } from "./space";
import { RandomWalk } from "./walk";

/**
 * Lets each event overtake what the scenario still has due at that point, and half of the time what the subject may
 * still have to do. All other gaps are idle, since nothing is there to race with.
 */
export function asPlanned(
  model: ApiModel,
  { steps, events }: Scenario,
  random: Random,
  yielding: Set<string>,
): Schedule {
  const walk = new RandomWalk(model);
  const gaps = steps.map(({ transition, binding }): Gap => {
    const last = walk.moves.at(-1)?.role;
    // In the net a cancelled call is gone at once, but the subject has yet to clean up after it.
    const lingers = last && (last.kind === "cancel" || yielding.has(last.operation));
    const isRace = walk.due().length > 0 || (lingers && random() < 0.5);
    walk.take(model.space.moves(walk.state, model.roles.get(transition) as ApiRole, binding)[0] as Move);
    if (!isRace) return "idle";
    return lingers ? Math.floor(random() * 3) : Number(random() < 0.2);
  });
  return events.filter(isPerformed).map(({ id }) => ({ event: id, gap: gaps[id - 1] as Gap }));
}
