import { pick, type Random } from "../src/base/random";
import {
  type Gap,
  isPerformed,
  type Scenario,
  type ScenarioEvent,
  type Schedule,
} from "../src/races/scenarios/scenario";
import { readyAfter } from "../src/races/scenarios/shape";

/** The baseline that shaping is measured against. */
export function randomSchedule(scenario: Scenario, random: Random): Schedule {
  const events = scenario.events.filter(isPerformed);
  const order: number[] = [];
  while (order.length < events.length)
    order.push((pick(random, readyAfter(events, order)) as ScenarioEvent).id);
  return order.map((event) => ({ event, gap: pick<Gap>(random, [0, 1, 2, "idle"]) as Gap }));
}
