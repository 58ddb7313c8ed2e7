import { withoutFences } from "../../base/text/fences";
import {
  ARC_KINDS,
  type Arc,
  type ArcKind,
  arcElement,
  DECLARATION_KINDS,
  type Declaration,
  elementKey,
  emptyNet,
  type Field,
  type Invariant,
  type Net,
  type NetElement,
  type Place,
  type Problem,
  type Transition,
} from "../net";
import { BadLine, type FieldText, Line, type TextProblem, type TextRange } from "./line";

export type { TextProblem };

export interface Location {
  element: NetElement;
  line: number;
  endLine: number;
  fields: Partial<Record<Field, FieldText>>;
}

export interface ParsedNet {
  /** As much as could be read. */
  net: Net;
  /** Of the text's form alone. `checkNet` finds those of the inscriptions. */
  problems: TextProblem[];
  /** By `elementKey`. */
  locations: Map<string, Location>;
}

const HEADS = ["net", ...DECLARATION_KINDS, "place", "transition", "invariant", "layout"] as const;
const PLACE_DETAILS = ["capacity", "final"] as const;
const TRANSITION_DETAILS = ["api", "with", "guard", ...ARC_KINDS, "silent"] as const;
const DETAILS = [...PLACE_DETAILS, ...TRANSITION_DETAILS] as const;
const NAMINGS = ["id", "label"] as const;

/** The words that a line can start with. */
export const LINE_KEYWORDS = [...HEADS, ...DETAILS, ...NAMINGS];

const TEXT_START: TextRange = { line: 1, column: 1, endColumn: 2 };
const NODE_LINE = /^\s*(place|transition) \S+\s*($|[=:])/;

type Commented = { comment?: string };
type Block =
  | { kind: "place"; node: Place; location: Location }
  | { kind: "transition"; node: Transition; location: Location }
  /** The details of a `broken` head are passed over, as each would only repeat its problem. */
  | { kind: "net" | "layout" | "broken" | "none" };

function isArcKind(keyword: string): keyword is ArcKind {
  return ARC_KINDS.some((kind) => kind === keyword);
}

class Reader {
  readonly net = emptyNet();
  readonly problems: TextProblem[] = [];
  readonly locations = new Map<string, Location>();
  private readonly nodes = new Map<string, Place | Transition>();
  private readonly arcs = new Map<string, Arc>();
  /** Applied at the end, when all the nodes are known. */
  private readonly placements: (() => void)[] = [];
  private comments: string[] = [];
  private block: Block = { kind: "none" };

  read(line: Line): void {
    try {
      const owner = line.isOver ? undefined : this.statement(line);
      if (!line.isOver)
        line.fail("This was not expected here. A name with spaces or signs needs double quotes.");
      if (line.comment !== undefined) this.comments.push(line.comment);
      if (!owner) return;
      const comment = [...(owner.comment ? [owner.comment] : []), ...this.comments].join("\n");
      if (comment) owner.comment = comment;
      this.comments = [];
    } catch (error) {
      if (!(error instanceof BadLine)) throw error;
      this.report(error.message, error.range);
    }
  }

  finish(): void {
    if (this.comments.join("\n")) this.net.closingComment = this.comments.join("\n");
    for (const place of this.placements) place();
    const places = new Set(this.net.places.map(({ name }) => name));
    for (const transition of this.net.transitions)
      transition.arcs = transition.arcs.filter((arc) => {
        if (places.has(arc.place)) return true;
        const at = this.locations.get(elementKey(arcElement(transition.name, arc)))?.fields.name as FieldText;
        const why = this.nodes.has(arc.place) ? " An arc cannot join two transitions." : "";
        this.report(`There is no place ${arc.place}.${why}`, at);
        return false;
      });
    this.problems.sort((a, b) => a.line - b.line);
  }

  private report(message: string, { line, column, endColumn }: TextRange): void {
    this.problems.push({ line, column, endColumn, message });
  }

  private locate(element: NetElement, line: number, name?: FieldText): Location {
    const location = { element, line, endLine: line, fields: { name } };
    this.locations.set(elementKey(element), location);
    return location;
  }

  private fill<Name extends Field>(
    owner: { [_ in Name]?: string },
    location: Location,
    field: Name,
    found: FieldText,
  ): void {
    if (found.value) owner[field] = found.value;
    location.fields[field] = found;
  }

  /** Gives what the line's comments belong to. */
  private statement(line: Line): Commented | undefined {
    if (this.block.kind === "layout" && line.isPlacement) return this.placement(line);
    const head = line.keyword(HEADS);
    if (head) {
      this.block = { kind: "broken" };
      return this.head(head, line);
    }
    const detail = line.keyword(DETAILS);
    if (detail) return this.detail(detail, line);
    if (this.block.kind === "layout") return this.placement(line);
    const naming = line.keyword(NAMINGS);
    if (naming) return this.naming(naming, line);
    const expected =
      this.block.kind === "transition" ? [...TRANSITION_DETAILS, ...NAMINGS, "place", "transition"] : HEADS;
    return line.fail(`A line here starts with one of: ${expected.join(", ")}.`);
  }

  private head(head: (typeof HEADS)[number], line: Line): Commented | undefined {
    if (head === "place") return this.place(line);
    if (head === "transition") {
      const name = line.name("the transition's name");
      const node: Transition = { name: name.value, arcs: [] };
      this.block = { kind: head, node, location: this.addNode(head, node, name) };
      this.net.transitions.push(node);
      return node;
    }
    this.block = { kind: head === "layout" || head === "net" ? head : "none" };
    if (head === "layout") return undefined;
    if (head === "invariant") return this.invariant(line);
    if (head !== "net") return this.declaration(head, line);
    if (!line.isOver) this.net.name = line.name("the net's name").value;
    return this.net;
  }

  private addNode(kind: "place" | "transition", node: Place | Transition, name: FieldText): Location {
    if (this.nodes.has(node.name))
      throw new BadLine(`A place or transition is named ${node.name} already.`, name);
    this.nodes.set(node.name, node);
    return this.locate({ kind, name: node.name }, name.line, name);
  }

  private place(line: Line): Place {
    const name = line.name("the place's name");
    const node: Place = { name: name.value };
    const location = this.addNode("place", node, name);
    this.net.places.push(node);
    this.block = { kind: "place", node, location };
    if (line.accept(":")) this.fill(node, location, "type", line.field(true));
    if (line.accept("=")) this.fill(node, location, "tokens", line.field());
    return node;
  }

  private declaration(kind: Declaration["kind"], line: Line): Declaration {
    const name = line.name("a name");
    const element: NetElement = { kind: "declaration", name: name.value };
    if (this.locations.has(elementKey(element)))
      throw new BadLine(`${name.value} is declared already.`, name);
    const declaration: Declaration = { kind, name: name.value };
    const location = this.locate(element, name.line, name);
    this.net.declarations.push(declaration);
    if (line.accept("=")) this.fill(declaration, location, "value", line.field());
    else if (!line.isOver) line.fail("Expected = after the name.");
    return declaration;
  }

  private invariant(line: Line): Invariant {
    const usage = 'An invariant is written invariant: condition, or invariant "its name": condition.';
    const name = line.sees(":") ? undefined : line.name("a colon, or the invariant's name");
    if (!line.accept(":")) line.fail(usage);
    const invariant: Invariant = { ...(name && { name: name.value }), condition: "" };
    const index = this.net.invariants.push(invariant) - 1;
    this.fill(
      invariant,
      this.locate({ kind: "invariant", index }, line.number, name),
      "condition",
      line.field(),
    );
    return invariant;
  }

  private naming(keyword: (typeof NAMINGS)[number], line: Line): Commented | undefined {
    const { block } = this;
    if (block.kind === "broken") return void line.field();
    const isOfNet = block.kind === "net" && keyword === "id";
    if (!("node" in block) && !isOfNet)
      line.fail(`This ${keyword} line must follow a place or a transition.`);
    const owner: Commented & Pick<Place, typeof keyword> = "node" in block ? block.node : this.net;
    if ("node" in block) block.location.endLine = line.number;
    if (owner[keyword]) line.fail(`There is only one ${keyword} line for a ${block.kind}.`);
    owner[keyword] = line.name(`the ${keyword}`).value;
    return owner;
  }

  private detail(keyword: (typeof DETAILS)[number], line: Line): Commented | undefined {
    const { block } = this;
    const owner = keyword === "capacity" || keyword === "final" ? "place" : "transition";
    if (block.kind === "broken") return void line.field();
    if (block.kind !== owner || !("node" in block))
      return line.fail(`This ${keyword} line must follow a ${owner}.`);
    block.location.endLine = line.number;
    if (keyword === "silent") return Object.assign(block.node, { silent: true });
    if (isArcKind(keyword)) return this.arc(keyword, block.node as Transition, line);
    const field = keyword === "with" ? "variables" : keyword;
    if (block.location.fields[field]) line.fail(`A ${owner} has only one ${keyword} line.`);
    this.fill(block.node as Place & Transition, block.location, field, line.field());
    return block.node;
  }

  private arc(kind: ArcKind, transition: Transition, line: Line): Arc {
    const place = line.name("a place's name");
    const arc: Arc = { kind, place: place.value };
    const element = arcElement(transition.name, arc);
    if (this.arcs.has(elementKey(element)))
      throw new BadLine(
        `There is such an arc already. Give it a weight, or several terms with commas.`,
        place,
      );
    this.arcs.set(elementKey(element), arc);
    transition.arcs.push(arc);
    const location = this.locate(element, place.line, place);
    if (line.accept(":")) this.fill(arc, location, "inscription", line.field());
    else if (!line.isOver) line.fail("Expected a colon before the arc's weight or tokens.");
    return arc;
  }

  /** One that names nothing is no mistake: it is what deleting a node from the text leaves behind. */
  private placement(line: Line): undefined {
    const name = line.name("a place or transition").value;
    const kind = line.keyword(["at", ...ARC_KINDS]) ?? line.fail("Expected at and a point.");
    if (kind === "at") {
      const position = line.point();
      this.placements.push(() => Object.assign(this.nodes.get(name) ?? {}, { position }));
      return;
    }
    const key = elementKey(arcElement(name, { kind, place: line.name("a place's name").value }));
    if (line.keyword(["id"])) {
      const id = line.name("the arc's id").value;
      this.placements.push(() => Object.assign(this.arcs.get(key) ?? {}, { id }));
      return;
    }
    if (!line.keyword(["via"])) line.fail("Expected via and the arc's bends.");
    const bends = [line.point()];
    while (!line.isOver) bends.push(line.point());
    this.placements.push(() => Object.assign(this.arcs.get(key) ?? {}, { bends }));
  }
}

export function parseNet(text: string): ParsedNet {
  const reader = new Reader();
  const lines = withoutFences(text, NODE_LINE).split(/\r\r\n|\r\n?|\n/);
  for (const [index, line] of lines.entries()) reader.read(new Line(line, index + 1));
  reader.finish();
  const { net, problems, locations } = reader;
  return { net, problems, locations };
}

/** Where a problem that `checkNet` found lies in the text. */
export function locate(
  { locations }: ParsedNet,
  { element, field, start, end, message }: Problem,
): TextProblem {
  const location = locations.get(elementKey(element));
  const found = location?.fields[field];
  const { line, column, endColumn } = found?.value ? found : (location?.fields.name ?? found ?? TEXT_START);
  // Offsets do not carry over into a quoted field.
  const isExact = found?.value.length === endColumn - column && end > start;
  return isExact
    ? { line, column: column + start, endColumn: column + end, message }
    : { line, column, endColumn, message };
}

/** The innermost element on that line. */
export function elementAt({ locations }: ParsedNet, at: number): NetElement | undefined {
  return [...locations.values()].findLast(({ line, endLine }) => line <= at && at <= endLine)?.element;
}
