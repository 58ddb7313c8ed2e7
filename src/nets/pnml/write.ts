import { escapeXml } from "../../text/escapes";
import { type CheckedNet, requireChecked } from "../check";
import { formatValue } from "../language/types";
import { type ArcKind, describeStep, type Net, NetError, type Point } from "../net";
import { CannotUnfold, type PlainNet, type PlainTransition, unfold, usesOf } from "../unfold";

const GRAMMAR = "http://www.pnml.org/version-2009/grammar";
const SPACING = 80;
const MARGIN = 60;

interface OutNode {
  id: string;
  name: string;
  position?: Point;
  tokens?: number;
}

interface OutArc {
  kind: Exclude<ArcKind, "read">;
  place: string;
  transition: string;
  weight: number;
  bends?: Point[];
}

function label(tag: string, text: string | number): string {
  return `<${tag}><text>${escapeXml(String(text))}</text></${tag}>`;
}

function element(tag: string, attributes: string, children: (string | false | undefined)[]): string[] {
  const lines = children.filter((line) => typeof line === "string");
  if (lines.length === 0) return [`<${tag} ${attributes}/>`];
  return [`<${tag} ${attributes}>`, ...lines.map((line) => `  ${line}`), `</${tag}>`];
}

function toXml(name: string | undefined, places: OutNode[], transitions: OutNode[], arcs: OutArc[]): string {
  // Some tools show nothing at negative coordinates.
  const nodes = [...places, ...transitions];
  const points = [
    ...nodes.flatMap(({ position }) => position ?? []),
    ...arcs.flatMap(({ bends }) => bends ?? []),
  ];
  const shift = (axis: "x" | "y"): number => {
    const lowest = points.reduce((min, point) => Math.min(min, point[axis]), 0);
    return lowest < 0 ? MARGIN - lowest : 0;
  };
  const [right, down] = [shift("x"), shift("y")];
  const graphics = (at: Point[]): string =>
    `<graphics>${at.map(({ x, y }) => `<position x="${Math.round(x + right)}" y="${Math.round(y + down)}"/>`).join("")}</graphics>`;
  const node = (tag: string, { id, name, position, tokens }: OutNode): string[] =>
    element(tag, `id="${id}"`, [
      label("name", name),
      position && graphics([position]),
      tokens ? label("initialMarking", tokens) : undefined,
    ]);
  const arc = ({ kind, place, transition, weight, bends }: OutArc, index: number): string[] => {
    const [source, target] = kind === "output" ? [transition, place] : [place, transition];
    const isExtension = kind === "inhibitor" || kind === "reset";
    return element(
      "arc",
      `id="a${index + 1}" source="${source}" target="${target}"${isExtension ? ` type="${kind}"` : ""}`,
      [
        weight !== 1 && label("inscription", weight),
        bends?.length ? graphics(bends) : undefined,
        isExtension && `<type value="${kind}"/>`,
        isExtension && label("arctype", kind),
      ],
    );
  };
  const page = element("page", 'id="page"', [
    ...places.flatMap((each) => node("place", each)),
    ...transitions.flatMap((each) => node("transition", each)),
    ...arcs.flatMap(arc),
  ]);
  const net = element("net", `id="net" type="${GRAMMAR}/ptnet"`, [
    name ? label("name", name) : undefined,
    ...page,
  ]);
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    ...element("pnml", `xmlns="${GRAMMAR}/pnml"`, net),
    "",
  ].join("\n");
}

function unfolded(net: CheckedNet): PlainNet {
  try {
    return unfold(net);
  } catch (error) {
    if (!(error instanceof CannotUnfold)) throw error;
    throw new NetError(
      `This net cannot be written as a place/transition net: ${error.message}. Save it as text instead.`,
    );
  }
}

/** Gives each copy of a node its own spot, below the last. */
function stacker(): (origin: { position?: Point } | undefined) => Point | undefined {
  const copies = new Map<unknown, number>();
  return (origin) => {
    const below = copies.get(origin) ?? 0;
    copies.set(origin, below + 1);
    return origin?.position && { x: origin.position.x, y: origin.position.y + below * SPACING };
  };
}

/** A place/transition net with the same state space. `notes` name what had to change, or to stay behind. */
export function writePnml(net: Net): { text: string; notes: string[] } {
  const plain = unfolded(requireChecked(net));
  const notes = new Set<string>();
  const isColoured =
    plain.places.some(({ origin }) => origin.type) || plain.transitions.some(({ step }) => step.binding);
  const all = plain.transitions.flatMap(({ arcs }) => arcs);
  const having = (kind: ArcKind): Set<number> =>
    new Set(all.filter((arc) => arc.kind === kind).map(({ place }) => place));
  const [inhibiting, reset] = [having("inhibitor"), having("reset")];
  // An unfolded net has so many more nodes that the drawing is of no use.
  const stack = isColoured ? () => undefined : stacker();
  if (isColoured)
    notes.add(
      "The net is unfolded, with a place for each value and a transition for each binding. It has no layout.",
    );

  const places: OutNode[] = [];
  const kept = new Set<number>();
  const complemented = new Set<number>();
  for (const [index, { origin, value, tokens }] of plain.places.entries()) {
    const { name, type, capacity } = origin;
    const isCapped = value === undefined && capacity < Infinity;
    const source = net.places[origin.index];
    if (!type || value !== undefined || inhibiting.has(index) || (isCapped && reset.has(index))) {
      kept.add(index);
      const full = type && value !== undefined ? `${name} ${formatValue(value, type)}` : name;
      places.push({ id: `p${index + 1}`, name: full, position: stack(source), tokens });
    }
    if (!isCapped) continue;
    const means = reset.has(index) ? "inhibitor arcs" : `the place "${name} (free)"`;
    notes.add(`PNML has no capacities, so that of ${name} is kept by ${means}.`);
    if (reset.has(index)) continue;
    complemented.add(index);
    places.push({
      id: `c${index + 1}`,
      name: `${name} (free)`,
      position: stack(source),
      tokens: capacity - tokens,
    });
  }

  const arcsOf = (transition: PlainTransition, id: string): OutArc[] => {
    const capped = usesOf(transition, plain.places);
    return usesOf(transition).flatMap((use, at) => {
      const { place, resets, change } = use;
      const most = complemented.has(place) ? use.most : (capped[at]?.most as number);
      // No inhibitor has a weight of zero, so a transition that can never fire asks for a token and forbids it.
      const least = most < 0 ? Math.max(1, use.least) : use.least;
      const arc = (kind: OutArc["kind"], weight: number, prefix = "p"): OutArc[] => {
        const name = plain.places[place]?.origin.name;
        const drawn = net.transitions[transition.origin]?.arcs.find(
          (each) => each.kind === kind && each.place === name,
        );
        const bends = isColoured || prefix !== "p" ? undefined : drawn?.bends;
        return weight > 0 && weight < Infinity
          ? [{ kind, place: `${prefix}${place + 1}`, transition: id, weight, bends }]
          : [];
      };
      const own = [
        ...arc("input", least),
        ...arc("output", resets ? change : least + change),
        ...arc("inhibitor", Math.max(1, most + 1)),
        ...arc("reset", Number(resets)),
      ];
      const free = complemented.has(place)
        ? [...arc("input", change, "c"), ...arc("output", -change, "c")]
        : [];
      return [...(kept.has(place) ? own : []), ...free];
    });
  };
  const transitions = plain.transitions.map(({ step, origin }, index) => ({
    id: `t${index + 1}`,
    name: describeStep(step),
    position: stack(net.transitions[origin]),
  }));
  const arcs = plain.transitions.flatMap((transition, index) => arcsOf(transition, `t${index + 1}`));

  if (having("read").size > 0)
    notes.add("PNML has no read arcs, so each takes its tokens and puts them back.");
  for (const kind of ["inhibitor", "reset"])
    if (arcs.some((arc) => arc.kind === kind))
      notes.add(
        `Standard PNML has no ${kind} arcs. They are marked in three dialects, and a tool that knows none will take them for inputs.`,
      );
  if (net.transitions.some(({ api }) => api)) notes.add("The api lines are left out.");
  if (net.invariants.length > 0) notes.add("The invariants are left out.");
  const parts = [
    net,
    ...net.declarations,
    ...net.places,
    ...net.transitions,
    ...net.transitions.flatMap((each) => each.arcs),
  ];
  if (net.closingComment || parts.some(({ comment }) => comment)) notes.add("The comments are left out.");
  return { text: toXml(net.name, places, transitions, arcs), notes: [...notes] };
}
