// The page's packages: those that its workspace names, and any other that the browser has and the code needs.

import type { ParsePython } from "../paths/syntax/parser";
import type { Supply } from "../runtime/site";
import { type Need, needsOf, topOf } from "./needs";
import { type Package, pinOf, withRequirements } from "./package";
import type { Pin } from "./schema";
import { supplied } from "./supply";

export interface Selection {
  used: Package[];
  /** What the workspace names and the browser lacks. */
  absent: Pin[];
  /** The top-level modules that the code must have, and that nothing provides. */
  unmet: string[];
}

export function selectPackages(stored: Package[], pins: Pin[], needs: Need[]): Selection {
  const isAllowed = (each: Package): boolean =>
    pins.every(({ name, version }) => name !== each.name || version === each.version);
  const usable = stored.filter(isAllowed);
  const find = (name: string): Package | undefined => usable.findLast((each) => each.name === name);
  const required = [
    ...new Set(needs.filter(({ isOptional }) => !isOptional).map(({ module }) => topOf(module))),
  ];
  const providers = usable.filter(({ imports }) => imports.some((name) => required.includes(name)));
  const used = withRequirements(
    [...pins, ...providers].flatMap(({ name }) => find(name) ?? []),
    find,
  );
  return {
    used,
    absent: pins.filter((pin) => !used.some((each) => pinOf(each) === pinOf(pin))),
    unmet: required.filter((name) => !used.some(({ imports }) => imports.includes(name))),
  };
}

export function supplyFrom(
  stored: Package[],
  pins: Pin[],
  parse: ParsePython,
  { project, tests }: Parameters<Supply>[0],
): ReturnType<typeof supplied> {
  const needs = project ? needsOf(parse, project, tests) : [];
  return supplied(selectPackages(stored, pins, needs).used, needs);
}
