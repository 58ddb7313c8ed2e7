import type { CheckedArc, CheckedPlace, CheckedTransition } from "../checked";
import { compileTest } from "../language/expressions";
import { tokenize } from "../language/lexer";
import { parseExpression } from "../language/parser";
import { type Globals, Scope } from "../language/scope";
import { namesIn, SourceError } from "../language/syntax";
import { arcElement, type NetElement, type Problem, type Transition } from "../net";
import { type ArcPlan, planArc, planCapacity } from "./arcs";
import { collectingProblems, type Origin, Planner, textOf, wholeOf } from "./planner";
import { planVariables } from "./variables";

/** Each operand of `and` is a condition of its own, so that the one that fails can be named. */
function planGuard(origin: Origin, planner: Planner): void {
  const guard = parseExpression(origin.text);
  for (const part of guard.kind === "and" ? guard.operands : [guard])
    planner.pending.push({
      origin,
      span: part,
      needs: namesIn(part),
      build() {
        const [accepts, isClosed] = planner.scope.watching(() => compileTest(part, planner.scope));
        if (isClosed) planner.scope.now(accepts, part);
        return { kind: "guard", accepts, lack: () => `The guard ${textOf(origin, part)} is false` };
      },
    });
}

function wildcardNamer({ variables, guard, arcs }: Transition, scope: Scope): () => string {
  let count = 0;
  let taken: Set<string> | undefined;
  return () => {
    const texts = [variables, guard, ...arcs.map(({ inscription }) => inscription)];
    taken ??= new Set(texts.flatMap((text) => tokenize(text ?? "").map((word) => word.text)));
    do count++;
    while (taken.has(`_${count}`) || scope.find(`_${count}`));
    return `_${count}`;
  };
}

export function checkTransition(
  transition: Transition,
  net: { places: CheckedPlace[]; placeNamed: Map<string, CheckedPlace>; globals: Globals },
): { checked: CheckedTransition; problems: Problem[] } {
  const { name, variables = "", guard = "" } = transition;
  const planner = new Planner(new Scope(net.globals), (each) => net.placeNamed.has(each));
  const { problems } = planner;
  const element: NetElement = { kind: "transition", name };
  const ofGuard: Origin = { element, field: "guard", text: guard };
  const ofVariables: Origin = { element, field: "variables", text: variables };
  if (guard.trim()) collectingProblems(problems, ofGuard, () => planGuard(ofGuard, planner));
  if (variables)
    collectingProblems(problems, ofVariables, () => planVariables(ofVariables, net.places, planner));

  const arcs: CheckedArc[] = [];
  const capped: ArcPlan[] = [];
  const seen = new Set<string>();
  const nextName = wildcardNamer(transition, planner.scope);
  for (const source of transition.arcs) {
    const { kind, inscription: text = "" } = source;
    const origin: Origin = { element: arcElement(name, source), field: "inscription", text };
    collectingProblems(problems, origin, () => {
      const place = net.placeNamed.get(source.place);
      if (!place) throw new SourceError(`There is no place ${source.place}.`, wholeOf(origin));
      if (seen.size === seen.add(`${kind} ${place.index}`).size)
        throw new SourceError("There is such an arc already.", wholeOf(origin));
      const plan = { arc: { kind, place, filters: [] }, arcs, index: arcs.length, origin };
      arcs.push(plan.arc);
      planArc(plan, planner, nextName);
      if (kind === "output" && place.capacity < Infinity) capped.push(plan);
    });
  }
  for (const plan of capped) planCapacity(plan, planner);
  planner.plan();
  const places = [...new Set([...arcs.map(({ place }) => place), ...planner.consulted])];
  return {
    checked: { name, arcs, places, variables: planner.variables, constraints: planner.constraints },
    problems,
  };
}
