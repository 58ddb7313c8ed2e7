import type { Declaration } from "../net";
import { Names } from "./ids";
import { attribute, child, childrenOf, refuse, type Xml } from "./xml";

/** `text` is its type, as Pathwise writes it. */
export type Sort = { text: string } & (
  | { kind: "dot" | "enum" | "bool" | "infinite" }
  | { kind: "range"; first: number; last: number }
  | { kind: "product"; parts: Sort[] }
);

export const DOT: Sort = { kind: "dot", text: "" };

const INFINITE_SORTS = new Map([
  ["integer", "int"],
  ["natural", `range(0, ${Number.MAX_SAFE_INTEGER})`],
  ["positive", `range(1, ${Number.MAX_SAFE_INTEGER})`],
  ["string", "str"],
]);

const MAX_SORT_DEPTH = 100;
export const OPERATORS = ["feconstant", "partitionelement", "namedoperator", "arbitraryoperator"];
/** Children that are no part of a sort or a term. */
export const ANNOTATIONS = ["text", "graphics", "toolspecific"];
const DECLARED = ["namedsort", "arbitrarysort", "partition", "variabledecl", ...OPERATORS];

export function isFiniteSort(sort: Sort): boolean {
  return sort.kind === "product" ? sort.parts.every(isFiniteSort) : sort.kind !== "infinite";
}

export function integerOf(xml: Xml, name: string): number {
  const text = attribute(xml, name).trim();
  if (/^[-+]?\d+$/.test(text) && Number.isSafeInteger(Number(text))) return Number(text);
  return refuse(xml, `The ${name} of <${xml.tag}> is "${text}", which is not a whole number below 2**53.`);
}

/** A high-level net's declarations. Each sort is declared when it is first used, and so after those that it uses. */
export class Sorts {
  readonly names = new Names();
  readonly declarations: Declaration[] = [];
  private readonly declared = new Map<string, Xml>();
  private readonly parents = new Map<Xml, Xml>();
  private readonly known = new Map<Xml, Sort>();
  private readonly members = new Map<Xml, string>();
  private readonly open = new Set<Xml>();
  private dotValue?: string;
  private dotType?: string;

  constructor(document: Xml) {
    this.index(document);
  }

  private index(parent: Xml): void {
    for (const xml of parent.children) {
      if (xml.tag === "toolspecific") continue;
      this.parents.set(xml, parent);
      const id = xml.attributes.get("id");
      // TAPAAL lets a sort, a constant and a variable share an id.
      const key = `${xml.tag} ${id}`;
      if (id !== undefined && DECLARED.includes(xml.tag) && !this.declared.has(key))
        this.declared.set(key, xml);
      this.index(xml);
    }
  }

  find(user: Xml, name: string, ...tags: string[]): Xml {
    const id = attribute(user, name);
    const found = tags.map((tag) => this.declared.get(`${tag} ${id}`)).find(Boolean);
    return found ?? refuse(user, `${id} is not declared.`);
  }

  /** TAPAAL writes a dot as an operator named for the sort, and declares no such operator. */
  namesDot(user: Xml): boolean {
    const id = attribute(user, "declaration");
    if (OPERATORS.some((tag) => this.declared.has(`${tag} ${id}`))) return false;
    return /^dot$/i.test(id) || child(this.declared.get(`namedsort ${id}`), "dot") !== undefined;
  }

  /** The one value of the dot sort, for where it is not a plain token. */
  get dot(): string {
    if (this.dotValue === undefined) {
      [this.dotType, this.dotValue] = [this.names.take("Dot"), this.names.take("dot")];
      this.declarations.push({ kind: "enum", name: this.dotType, value: this.dotValue });
    }
    return this.dotValue;
  }

  textOf(sort: Sort): string {
    return sort.kind === "dot" ? this.dot && (this.dotType as string) : sort.text;
  }

  /** What a loop runs through for all its values: `tuple[A, B]` is a type, and only its name is a list too. */
  named(sort: Sort): string {
    if (!sort.text.includes("[")) return sort.text;
    const known = this.declarations.find(({ kind, value }) => kind === "type" && value === sort.text);
    if (known) return known.name;
    const name = this.nameFor(undefined);
    this.declarations.push({ kind: "type", name, value: sort.text });
    return name;
  }

  /** Of an enumeration's constant or a partition's element. `wanted` tells apart those that share an id. */
  member(xml: Xml, wanted?: Sort): { text: string; sort: Sort } {
    const id = xml.attributes.get("id");
    let sort = this.sortOf(this.parents.get(xml) as Xml);
    let found = xml;
    if (wanted?.kind === "enum" && wanted !== sort)
      for (const [parent, each] of this.known) {
        const twin =
          each === wanted &&
          parent.children.find((other) => other.tag === xml.tag && other.attributes.get("id") === id);
        if (twin) [found, sort] = [twin, each];
      }
    return { text: this.members.get(found) as string, sort };
  }

  sortOf(xml: Xml): Sort {
    const known = this.known.get(xml);
    if (known) return known;
    if (this.open.has(xml))
      refuse(xml, `The sort ${xml.attributes.get("id") ?? ""} is defined by itself, in a cycle.`);
    if (this.open.size > MAX_SORT_DEPTH) refuse(xml, "The sorts are nested too deeply.");
    this.open.add(xml);
    const sort = this.read(xml);
    this.open.delete(xml);
    this.known.set(xml, sort);
    return sort;
  }

  /** The sort that stands first inside the element. */
  inside(xml: Xml): Sort {
    const inner = xml.children.find(({ tag }) => !ANNOTATIONS.includes(tag));
    return inner ? this.sortOf(inner) : refuse(xml, `<${xml.tag}> names no sort.`);
  }

  private nameFor(xml: Xml | undefined): string {
    return this.names.take(xml?.attributes.get("name"), xml?.attributes.get("id"), "Sort");
  }

  private enumeration(xml: Xml, owner: Xml | undefined, tag: string): Sort {
    const name = this.nameFor(owner);
    const members = childrenOf(xml, tag).map((each) => {
      const [written, id] = [each.attributes.get("name"), each.attributes.get("id")];
      const member = this.names.take(written, id, `${name}_${id}`);
      this.members.set(each, member);
      return member;
    });
    if (members.length === 0) refuse(xml, `The sort ${name} has no members.`);
    this.declarations.push({ kind: "enum", name, value: members.join(", ") });
    return { kind: "enum", text: name };
  }

  private read(xml: Xml): Sort {
    const infinite = INFINITE_SORTS.get(xml.tag);
    if (infinite) return { kind: "infinite", text: infinite };
    switch (xml.tag) {
      case "structure":
      case "subterm":
        return this.inside(xml);
      case "usersort": {
        const id = attribute(xml, "declaration");
        // TAPAAL uses "dot" without always declaring it.
        if (/^dot$/i.test(id) && !this.declared.has(`namedsort ${id}`)) return DOT;
        return this.sortOf(this.find(xml, "declaration", "namedsort", "partition", "arbitrarysort"));
      }
      case "namedsort": {
        const sort = this.inside(xml);
        if (sort.kind === "dot" || sort.kind === "enum" || child(xml, "usersort")) return sort;
        const name = this.nameFor(xml);
        this.declarations.push({ kind: "type", name, value: sort.text });
        return { ...sort, text: name };
      }
      case "finiteenumeration":
      case "cyclicenumeration": {
        const parent = this.parents.get(xml);
        return this.enumeration(xml, parent?.tag === "namedsort" ? parent : undefined, "feconstant");
      }
      case "partition":
        return this.enumeration(xml, xml, "partitionelement");
      case "finiteintrange": {
        const [first, last] = [integerOf(xml, "start"), integerOf(xml, "end")];
        return { kind: "range", first, last, text: `range(${first}, ${last + 1})` };
      }
      case "productsort": {
        const parts = xml.children.map((part) => this.sortOf(part));
        if (parts.length < 2) return parts[0] ?? DOT;
        return {
          kind: "product",
          parts,
          text: `tuple[${parts.map((part) => this.textOf(part)).join(", ")}]`,
        };
      }
      case "dot":
        return DOT;
      case "bool":
        return { kind: "bool", text: "bool" };
      case "list":
        return { kind: "infinite", text: `list[${this.textOf(this.inside(xml))}]` };
      default:
        return refuse(xml, `The sort <${xml.tag}> is not supported.`);
    }
  }
}
