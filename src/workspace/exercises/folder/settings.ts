import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from "yaml";
import type { z } from "zod/mini";
import { Unreadable } from "../../../base/errors";
import { SETTINGS } from "./layout";

export type Path = PropertyKey[];

const WANTED: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "a group of settings",
};

/** The settings file, which can say on which line each of its values stands. */
export class Settings {
  private readonly lines = new LineCounter();
  private readonly document: Document;
  readonly value: unknown;

  constructor(text: string) {
    this.document = parseDocument(text, { lineCounter: this.lines, prettyErrors: false });
    const [error] = this.document.errors;
    if (error) {
      const advice = /mapping|scalar|flow|implicit/i.test(error.message)
        ? " Check the indentation, and put text with a colon or a bracket in quotes."
        : "";
      throw new Unreadable(
        `${SETTINGS}, line ${this.lines.linePos(error.pos[0]).line}: ${error.message}.${advice}`,
      );
    }
    try {
      this.value = this.document.toJS();
    } catch (cause) {
      throw new Unreadable(`${SETTINGS}: ${(cause as Error).message}.`);
    }
  }

  /** The file and the line of that value, or of the nearest around it. */
  placeOf(path: Path): string {
    let [node, offset]: [unknown, number] = [this.document.contents, 0];
    for (const key of path) {
      const pair = isMap(node)
        ? node.items.find((each) => isScalar(each.key) && each.key.value === key)
        : undefined;
      node = isSeq(node) ? node.items[Number(key)] : pair?.value;
      const marker = pair?.key ?? node;
      if (!isNode(marker)) break;
      offset = marker.range?.[0] ?? offset;
    }
    return `${SETTINGS}, line ${this.lines.linePos(offset).line}`;
  }

  slip(path: Path, message: string): Unreadable {
    return new Unreadable(`${this.placeOf(path)}: ${message}`);
  }

  private describe(issue: z.core.$ZodIssue, path: Path): string {
    const name = String(path.findLast((key) => typeof key === "string") ?? "The file");
    if (issue.code === "custom") return `${issue.message}.`;
    if (issue.code === "unrecognized_keys") return `There is no setting ${issue.keys[0]} here.`;
    if (!this.document.hasIn(path) && path.length > 0) return `${name} is missing.`;
    if (issue.code === "invalid_value") return `${name} must be one of ${issue.values.join(", ")}.`;
    if (issue.code === "too_small" || issue.code === "too_big")
      return `${name} is too ${issue.code.slice(4)}.`;
    if (issue.code === "invalid_format")
      return `${name} may have up to 40 letters, digits, dashes and underscores.`;
    return issue.code === "invalid_type"
      ? `${name} must be ${WANTED[issue.expected] ?? issue.expected}.`
      : `${name} is not right.`;
  }

  /** `value` was made of what stands at `at`. Where text is wanted, a number or a truth value is taken as it was typed. */
  read<T>(schema: z.ZodMiniType<T>, value: unknown, at: Path): T {
    for (;;) {
      const { data, error } = schema.safeParse(value);
      const [issue] = error?.issues ?? [];
      if (!issue) return data as T;
      const path = [
        ...at,
        ...issue.path,
        ...(issue.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : []),
      ];
      const node = this.document.getIn(path, true);
      if (
        issue.code !== "invalid_type" ||
        issue.expected !== "string" ||
        !isScalar(node) ||
        issue.path.length === 0
      )
        throw this.slip(path, this.describe(issue, path));
      const owner = issue.path.slice(0, -1).reduce((each, key) => Object(each)[key], value);
      Object(owner)[issue.path.at(-1) as PropertyKey] = node.source ?? "";
    }
  }
}
