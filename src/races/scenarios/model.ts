import type { CheckedNet } from "../../nets/checked";
import { NetError, type Transition } from "../../nets/net";
import { type ApiRole, apiMistake, readApiRole } from "./api";
import { MarkingSpace } from "./space";

/** The operation that makes the subject. If the net has it, every scenario starts with it. */
export const SET_UP = "set_up";

export interface Operation {
  name: string;
  parameters: string[];
  calls: ApiRole[];
  /** The transitions that resume or cancel a blocked call of it. */
  continuations: ApiRole[];
  otherwise?: string;
  /** The net describes it only within bounds, as a learned one does. */
  isOpenEnded: boolean;
  canBlock: boolean;
  /** Whether the net says what it returns. If not, any result counts as `ok`. */
  hasResult: boolean;
}

/** A net, read as the specification of an API. */
export interface ApiModel {
  net: CheckedNet;
  roles: Map<string, ApiRole>;
  operations: Map<string, Operation>;
  observers: Map<string, ApiRole[]>;
  internals: ApiRole[];
  space: MarkingSpace;
}

/** Throws a `NetError` that names the first `api` line at fault. */
export function readApiModel(net: CheckedNet): ApiModel {
  const sourceOf = (name: string) => net.source.transitions.find((each) => each.name === name) as Transition;
  const roles = net.transitions.map((transition) => readApiRole(sourceOf(transition.name), transition));
  const fail = (role: ApiRole, message: string) => apiMistake(sourceOf(role.transition.name), message);

  const operations = new Map<string, Operation>();
  for (const role of roles.filter(({ kind }) => kind === "call")) {
    const { operation: name } = role;
    const parameters = role.parameters.map((each) => each.name);
    const operation = operations.get(name) ?? {
      name,
      parameters,
      calls: [],
      continuations: [],
      isOpenEnded: false,
      canBlock: false,
      hasResult: false,
    };
    if (operation.parameters.join() !== parameters.join())
      throw fail(role, `Another transition calls it as ${name}(${operation.parameters.join(", ")}).`);
    if (role.otherwise && (operation.otherwise ?? role.otherwise) !== role.otherwise)
      throw fail(role, `Another transition says that ${name} else raises ${operation.otherwise}.`);
    operation.calls.push(role);
    operation.otherwise ??= role.otherwise;
    operation.isOpenEnded ||= role.isOpenEnded === true;
    operation.canBlock ||= role.outcome === undefined;
    operation.hasResult ||= role.ending === "returns";
    operations.set(name, operation);
  }
  if (operations.size === 0) throw new NetError("No transition is a call, so there is nothing to test.");

  const observers = new Map<string, ApiRole[]>();
  for (const role of roles) {
    const operation = operations.get(role.operation);
    if (role.kind === "observe") {
      // A reader that takes no arguments can also be called while others run.
      if (operation && (operation.parameters.length > 0 || !operation.hasResult))
        throw fail(role, `${role.operation} is a call already.`);
      observers.set(role.operation, [...(observers.get(role.operation) ?? []), role]);
    } else if (role.kind === "resume" || role.kind === "cancel") {
      if (!operation?.canBlock) throw fail(role, `No transition says call ${role.operation} blocks.`);
      operation.continuations.push(role);
      operation.hasResult ||= role.ending === "returns";
    }
  }
  return {
    net,
    roles: new Map(roles.map((role) => [role.transition.name, role])),
    operations,
    observers,
    internals: roles.filter(({ kind }) => kind === "internal"),
    space: new MarkingSpace(net),
  };
}

export function isOpenEnded({ operations }: ApiModel): boolean {
  return [...operations.values()].some((each) => each.isOpenEnded);
}

/** The names of the exceptions that the net lets it raise. */
export function refusalsOf({ calls, continuations, otherwise }: Operation): string[] {
  const raised = [...calls, ...continuations].filter(({ ending }) => ending === "raises");
  return [...new Set([...raised.map(({ outcome }) => outcome as string), ...(otherwise ? [otherwise] : [])])];
}

/** The operations whose result the net does not speak of. */
export function silentOperations({ operations }: ApiModel): string[] {
  return [...operations.values()].filter(({ hasResult }) => !hasResult).map(({ name }) => name);
}
