import type { Node } from "web-tree-sitter";
import { cachedPerObject } from "../../../base/collections";
import { BUILTIN_SUBCLASSES } from "../../syntax/builtins";
import { nameOf, partsOf, withoutParentheses } from "../../syntax/source";
import type { Hazard } from "./hazards";

/** What is known of an exception in flight. */
export interface Thrown {
  /** From `raise` or `assert`, and not from a statement that merely can fail. */
  explicit: boolean;
  /** The class's name, where the source gives one. */
  name?: string;
  /** Whether it is that very class, and no subclass. */
  exact?: boolean;
  /** Classes that a handler on the way would have caught. */
  ruledOut: string[];
  /** If it is not explicit: what it is likely to be. */
  hazards?: Hazard[];
}

/** The classes of a handler that names none. It is told from `except BaseException` by identity. */
export const ANYTHING = ["BaseException"];

/** Each known class with its bases. */
export type Hierarchy = Map<string, string[]>;

/** The built-in exceptions that the file does not shadow by an import, and the file's classes. */
export const hierarchyOf = cachedPerObject((root: Node): Hierarchy => {
  const bases: Hierarchy = new Map([["BaseException", []]]);
  for (const [base, subclasses] of Object.entries(BUILTIN_SUBCLASSES)) {
    for (const name of subclasses.split(" ")) bases.set(name, [base]);
  }
  for (const node of root.descendantsOfType(["import_from_statement", "class_definition"])) {
    if (node.type === "class_definition") {
      const superclasses = node.childForFieldName("superclasses");
      bases.set(nameOf(node), superclasses ? partsOf(superclasses).map(({ text }) => text) : []);
    } else {
      for (const name of node.childrenForFieldName("name")) {
        bases.delete((name.childForFieldName("alias") ?? name).text);
      }
    }
  }
  return bases;
});

function ancestry(hierarchy: Hierarchy, name: string): string[] {
  const found = new Set([name]);
  for (const each of found) for (const base of hierarchy.get(each) ?? []) found.add(base);
  return [...found];
}

/** A class of unknown descent is taken for an `Exception`, as nearly all are. */
export function descendsFrom(hierarchy: Hierarchy, name: string, base: string): boolean {
  const ancestors = ancestry(hierarchy, name);
  if (base === "BaseException" || ancestors.includes(base)) return true;
  return base === "Exception" && !ancestors.includes("BaseException") && !name.endsWith("CancelledError");
}

export function isFullyKnown(hierarchy: Hierarchy, name: string): boolean {
  return ancestry(hierarchy, name).every((each) => hierarchy.has(each));
}

/** The class names in `except (A, B)` or `suppress(A, B)`. */
export function classNames(expressions: Node[]): string[] {
  return expressions
    .map(withoutParentheses)
    .flatMap((node) => (node.type === "tuple" ? classNames(partsOf(node)) : [node.text]));
}

export function catches(
  hierarchy: Hierarchy,
  classes: string[],
  thrown: Thrown,
): "always" | "maybe" | "never" {
  const { name, exact, explicit, ruledOut } = thrown;
  const open = classes.filter((each) => !ruledOut.some((base) => descendsFrom(hierarchy, each, base)));
  if (open.includes("BaseException")) return "always";
  if (explicit && open.some((each) => descendsFrom(hierarchy, name ?? "", each))) return "always";
  const fullyKnown = name !== undefined && exact && isFullyKnown(hierarchy, name);
  return open.some((each) => !(fullyKnown && hierarchy.has(each))) ? "maybe" : "never";
}
