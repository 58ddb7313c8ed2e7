import type { Scope } from "./scope";
import type { Script } from "./script";
import { arbitrary, unknown } from "./values";
import { BUILT_IN, isOpaque, type Value } from "./variants";

/** Something that a value rests on, which a proof must therefore show. */
export type Premise =
  | { kind: "assumption"; subject: string; type: string }
  /** `position` counts the path's edges before it. */
  | { kind: "assignment"; text: string; line: number; position: number };

/** The script so far, and the function's variables at that point of a path. */
export interface Frame extends Script {
  scope: Scope;
  locals: Map<string, { value: Value; premises: Premise[] }>;
  /** What the statement at hand has relied on so far. */
  premises: Set<Premise>;
}

export function read(frame: Frame, name: string): Value {
  const local = frame.locals.get(name);
  if (!local) return (frame.unsound && frame.scope.constants.get(name)) || unknown(frame);
  for (const premise of local.premises) frame.premises.add(premise);
  return local.value;
}

export function write({ scope, locals, premises }: Frame, name: string, value: Value): void {
  // A proof does not cite the assignment of an unknown value, since it cannot rest on what was assigned.
  const telling = [...premises].filter(({ kind }) => kind === "assumption" || !value.some(isOpaque));
  if (!scope.volatile.has(name)) locals.set(name, { value, premises: telling });
}

export function forget(frame: Frame, names: string[]): void {
  for (const name of names) {
    if (!frame.scope.volatile.has(name)) frame.locals.set(name, { value: unknown(frame), premises: [] });
  }
}

export const ANY_BUILT_IN = "of any built-in type";

const PLAIN_ITEMS: Premise = { kind: "assumption", subject: "each item", type: ANY_BUILT_IN };

/** Something taken out of a built-in container. */
export function someItem(frame: Frame): Value {
  if (frame.holdsAnything || frame.unsound) return unknown(frame);
  frame.premises.add(PLAIN_ITEMS);
  return arbitrary(frame, BUILT_IN);
}
