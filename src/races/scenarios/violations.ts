import { groupBy } from "../../base/collections";
import { newBindingFrame, solve, stepOf } from "../../nets/binding/solve";
import type { Constraint, Variable } from "../../nets/checked";
import { CANCELLED } from "../oracle/trace";
import type { ApiRole } from "./api";
import type { ApiModel, Operation } from "./model";
import type { BrokenCondition } from "./scenario";
import { argumentsOf, keyOf, type Literals, literalsOf, type Move, type State } from "./space";

/** A call that one condition alone keeps from firing, and that the net says must be refused. */
export interface Violation extends Pick<Move, "role" | "step" | "args" | "literals"> {
  broken: BrokenCondition;
  /** It uses a resource that an earlier event made, and that is no longer fit for it. */
  isStale: boolean;
}

const MAX_BINDINGS = 50;

/** The constraints of each guard's operand, each arc that demands something, and each capacity. */
function conditionsOf({ transition }: ApiRole): Constraint[][] {
  const constraints = transition.constraints.filter(({ kind }) => kind !== "variable" && kind !== "effect");
  const conditionOf = (constraint: Constraint) => {
    const { element } = constraint.site;
    return element.kind === "arc" ? `${element.arc} ${element.place}` : constraint;
  };
  return [...groupBy(constraints, conditionOf).values()];
}

function describe(
  { net }: ApiModel,
  role: ApiRole,
  { kind, site }: Constraint,
): Omit<BrokenCondition, "refusals"> {
  const source = net.source.transitions.find(({ name }) => name === role.transition.name);
  const { element, start, end } = site;
  if (element.kind !== "arc") return { condition: `The guard ${source?.guard?.slice(start, end)} is false` };
  const { place } = element;
  const arc = source?.arcs.find((each) => each.kind === element.arc && each.place === place);
  const inscription = arc?.inscription ? ` (${arc.inscription})` : "";
  const fault =
    kind === "capacity"
      ? "is full"
      : kind === "inhibitor"
        ? `holds a token that forbids it${inscription}`
        : `lacks the token that it needs${inscription}`;
  return { condition: `${place} ${fault}`, place };
}

/** The calls that have ended, and were neither refused nor cancelled. */
function succeededIn(past: Move[]): Move[] {
  return past.filter((call, at) => {
    const isEnd = (move: Move) =>
      move.outcome !== undefined && (move === call || (move.task === call.task && move.role.kind !== "call"));
    const end = call.role.kind === "call" ? past.slice(at).find(isEnd) : undefined;
    return end !== undefined && end.role.ending !== "raises" && end.outcome !== CANCELLED;
  });
}

/** The transition's constraints without those of the condition. An identity that it would have bound is any that `past` has used. */
function waive(role: ApiRole, condition: Constraint[], past: Move[]): Constraint[] | undefined {
  const constraints: Constraint[] = [];
  for (const constraint of role.transition.constraints) {
    if (!condition.includes(constraint)) constraints.push(constraint);
    else if (constraint.binds.length > 0) {
      const variable = constraint.binds[0] as Variable;
      const isResource = variable.type.kind === "identity" && role.parameters.includes(variable);
      if (constraint.binds.length > 1 || !isResource) return undefined;
      const used = succeededIn(past).flatMap(({ role, args }) =>
        role.parameters.filter(({ type }) => type === variable.type).map(({ name }) => args[name] as number),
      );
      constraints.push({
        ...constraint,
        candidates: () => [...new Set(used)],
        accepts(attempt, value) {
          attempt.slots[variable.slot] = value;
          return true;
        },
      });
    }
  }
  // Effects count on what the waived arc would have taken.
  const isArc = condition[0]?.kind === "tokens";
  return isArc ? constraints.filter(({ kind }) => kind !== "effect" && kind !== "capacity") : constraints;
}

function refusalsFor({ space }: ApiModel, state: State, operation: Operation, literals: Literals): string[] {
  const moves = space.movesOfAll(state, operation.calls, literals);
  if (moves.length === 0) return operation.otherwise ? [operation.otherwise] : [];
  const isRefused = moves.every(({ role }) => role.ending === "raises");
  return isRefused ? [...new Set(moves.map(({ outcome }) => outcome as string))] : [];
}

/** The violations of one transition in the state that `past` leads to. */
export function violationsOf(
  model: ApiModel,
  state: State,
  role: ApiRole,
  past: Move[],
  wanted?: Literals,
): Violation[] {
  const operation = model.operations.get(role.operation);
  if (!operation || role.kind !== "call" || role.ending === "raises" || role.isOptional) return [];
  if (!operation.otherwise && !operation.calls.some(({ ending }) => ending === "raises")) return [];
  const violations = new Map<string, Violation>();
  for (const condition of conditionsOf(role)) {
    const constraints = waive(role, condition, past);
    let tried = 0;
    if (!constraints) continue;
    solve(constraints, newBindingFrame(state.marking, wanted && new Map(Object.entries(wanted))), {
      found(attempt) {
        const literals = literalsOf(role, stepOf(role.transition, attempt));
        const refusals = refusalsFor(model, state, operation, literals);
        if (refusals.length > 0 && !violations.has(keyOf(literals)))
          violations.set(keyOf(literals), {
            role,
            step: {
              transition: role.transition.name,
              ...(role.parameters.length > 0 && { binding: literals }),
            },
            args: argumentsOf(role, attempt),
            literals,
            broken: { ...describe(model, role, condition[0] as Constraint), refusals },
            isStale: condition.some(({ binds }) => binds.length > 0),
          });
        return ++tried >= MAX_BINDINGS;
      },
    });
  }
  return [...violations.values()];
}
