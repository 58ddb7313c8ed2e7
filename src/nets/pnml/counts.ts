import type { ArcKind } from "../net";
import { Names } from "./ids";
import type { Labels, PnmlArc, PnmlNode, Structure } from "./structure";
import { child, refuse, textOf, type Xml } from "./xml";

/** By PIPE's token class. Other tools have only the default one. */
type Counts = Map<string, number>;

const DEFAULT_CLASS = "Default";

export class CountReader {
  private readonly constants = new Map<string, string>();

  /** PIPE and TAPAAL let a number be given by name. */
  constructor(labels: Xml[]) {
    for (const { tag, attributes } of labels)
      if (tag === "constant" || tag === "definition")
        this.constants.set(
          attributes.get("name") ?? "",
          attributes.get("value") ?? attributes.get("expression") ?? "",
        );
  }

  private number(text: string, xml: Xml, what: string): number {
    const digits = (this.constants.get(text) ?? text).match(/^\+?(\d+)(?:\.0*)?$/)?.[1];
    if (digits === undefined) {
      const why = /[#(]/.test(text)
        ? "Those that depend on the marking are not supported"
        : "It must be a whole number, and not negative";
      refuse(xml, `${what} is "${text}". ${why}.`);
    }
    return Number.isSafeInteger(Number(digits))
      ? Number(digits)
      : refuse(xml, `${what} is too large: the limit is 2**53 - 1.`);
  }

  /** `3`, or PIPE's `Default,3,Red,1`. Nothing if the label is missing or empty. */
  private counts(owner: Xml, tags: string[], what: string): Counts | undefined {
    const label = child(owner, ...tags);
    const text = textOf(label) || tags.map((tag) => owner.attributes.get(tag)?.trim()).find(Boolean);
    const strange = label?.children.find(
      ({ tag }) => !["text", "value", "graphics", "toolspecific"].includes(tag),
    );
    if (!text)
      return strange && refuse(strange, `${what} is given as <${strange.tag}>, which is not supported.`);
    const parts = text
      .replace(/,$/, "")
      .split(",")
      .map((part) => part.trim());
    const hasClasses = parts.length % 2 === 0 && !/^\d+$/.test(parts[0] as string);
    const counts: Counts = new Map();
    if (!hasClasses) return counts.set(DEFAULT_CLASS, this.number(text, label ?? owner, what));
    for (let at = 0; at < parts.length; at += 2)
      counts.set(parts[at] as string, this.number(parts[at + 1] || "0", label ?? owner, what));
    return counts;
  }

  marking({ xml, id }: PnmlNode): Counts {
    return this.counts(xml, ["initialmarking", "marking"], `The marking of ${id}`) ?? new Map();
  }

  /** PIPE writes 0 for none. */
  capacity({ xml, id }: PnmlNode): number {
    return totalOf(this.counts(xml, ["capacity"], `The capacity of ${id}`) ?? new Map());
  }

  weight({ xml, kind, place, transition }: PnmlArc): Counts {
    // TAPAAL's own files keep a time interval where the weight would be.
    const isTimed = /^[[(]/.test(xml.attributes.get("inscription") ?? "");
    const what = `The weight of the arc between ${place.id} and ${transition.id}`;
    const counts = this.counts(xml, isTimed ? ["weight"] : ["weight", "inscription"], what);
    return !counts || (kind === "inhibitor" && totalOf(counts) === 0)
      ? new Map([[DEFAULT_CLASS, 1]])
      : counts;
  }
}

export function totalOf(counts: Counts): number {
  return [...counts.values()].reduce((sum, count) => sum + count, 0);
}

/** The one weight that does what parallel arcs of that kind do. */
export function joinWeights(kind: ArcKind, a: number, b: number): number {
  return kind === "inhibitor" ? Math.min(a, b) : kind === "read" ? Math.max(a, b) : a + b;
}

/** The labels of a place/transition net. If PIPE's token classes are in use, they become an enumeration. */
export function countLabels({ nodes, arcs }: Structure, reader: CountReader): Labels {
  const used = (counts: Counts): string[] =>
    [...counts].filter(([, count]) => count > 0).map(([name]) => name);
  const classes = new Set([
    ...nodes.flatMap((node) => (node.kind === "place" ? used(reader.marking(node)) : [])),
    ...arcs.flatMap((arc) => (arc.kind === "input" || arc.kind === "output" ? used(reader.weight(arc)) : [])),
  ]);
  const names = new Names();
  const type = classes.size > 1 ? names.take("Token") : undefined;
  const members = new Map([...classes].map((name) => [name, names.take(name)]));
  const written = (counts: Counts): string | undefined => {
    if (!type) return totalOf(counts) > 0 ? String(totalOf(counts)) : undefined;
    const terms = used(counts).map(
      (name) => `${counts.get(name) === 1 ? "" : `${counts.get(name)} of `}${members.get(name) ?? "_"}`,
    );
    return terms.join(", ") || undefined;
  };
  return {
    place: (node) => ({ type, tokens: written(reader.marking(node)) }),
    inscription(parallel) {
      const { kind } = parallel[0];
      const joined: Counts = new Map();
      for (const [name, count] of parallel.flatMap((arc) => [...reader.weight(arc)])) {
        const known = joined.get(name);
        if (count > 0) joined.set(name, known === undefined ? count : joinWeights(kind, known, count));
      }
      return !type && totalOf(joined) === 1 ? "" : written(joined);
    },
    transition: () => ({}),
    declarations: () => (type ? [{ kind: "enum", name: type, value: [...members.values()].join(", ") }] : []),
  };
}
