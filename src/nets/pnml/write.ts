import { escapeXml } from "../../base/text/escapes";
import { writeXml } from "../../base/xml";
import { type CheckedNet, requireChecked } from "../check";
import { formatValue } from "../language/types";
import { finalMarkings } from "../marking";
import { type ArcKind, describeStep, type Net, NetError, type Point } from "../net";
import { CannotUnfold, type PlainNet, type PlainTransition, unfold, usesOf } from "../unfold";
import { DEFAULT_NET_ID, defaultArcId, defaultId, Ids } from "./ids";

const GRAMMAR = "http://www.pnml.org/version-2009/grammar";
const SILENT = { $tool: "ProM", $version: "6.4", $activity: "$invisible$" };
const SPACING = 80;
const MARGIN = 60;

interface OutNode {
  /** What arcs know it by, until it has its id. */
  key: string;
  id?: string;
  name: string;
  label?: string;
  position?: Point;
  tokens?: number;
  /** Its tokens in each final marking. */
  final?: number[];
  silent?: boolean;
}

interface OutArc {
  kind: Exclude<ArcKind, "read">;
  place: string;
  transition: string;
  weight: number;
  bends?: Point[];
  id?: string;
}

/** Tabs and line breaks stay, since they tell one label from another. */
function escaped(text: string): string {
  return text.replace(/([\t\n\r])|[^\t\n\r]+/g, (part, space) =>
    space ? `&#${space.charCodeAt(0)};` : escapeXml(part),
  );
}

function label(text: string | number | false | undefined): object | undefined {
  return text ? { text } : undefined;
}

function toXml(source: Net, places: OutNode[], transitions: OutNode[], arcs: OutArc[]): string {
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
  const graphics = (at: Point[] = []): object | undefined =>
    at.length > 0
      ? { position: at.map(({ x, y }) => ({ $x: Math.round(x + right), $y: Math.round(y + down) })) }
      : undefined;
  const ids = new Ids();
  const nodeIds = new Map(
    [...ids.takeAll(nodes, ({ name }) => defaultId(name))].map(([{ key }, id]) => [key, id]),
  );
  const endsOf = ({ kind, place, transition }: OutArc) =>
    (kind === "output" ? [transition, place] : [place, transition]).map((key) => nodeIds.get(key)) as [
      string,
      string,
    ];
  const arcIds = ids.takeAll(arcs, (each) => defaultArcId(each.kind, ...endsOf(each)));
  const node = (each: OutNode): object => ({
    $id: nodeIds.get(each.key),
    name: label(each.label ?? each.name),
    graphics: graphics(each.position && [each.position]),
    initialMarking: label(each.tokens),
    toolspecific: each.silent ? SILENT : undefined,
  });
  const arc = (each: OutArc): object => {
    const { kind, weight, bends } = each;
    const [$source, $target] = endsOf(each);
    const isExtension = kind === "inhibitor" || kind === "reset";
    return {
      $id: arcIds.get(each),
      $source,
      $target,
      inscription: label(weight !== 1 && weight),
      graphics: graphics(bends),
      ...(isExtension && { $type: kind, type: { $value: kind }, arctype: label(kind) }),
    };
  };
  const finals = finalMarkings(source).map((_, at) => ({
    place: places.flatMap(({ key, final }) =>
      final?.[at] ? { $idref: nodeIds.get(key), text: final[at] } : [],
    ),
  }));
  const net = {
    $id: ids.take(source.id ?? DEFAULT_NET_ID),
    $type: `${GRAMMAR}/ptnet`,
    name: label(source.name),
    page: {
      $id: ids.take("page"),
      place: places.map(node),
      transition: transitions.map(node),
      arc: arcs.map(arc),
    },
    finalmarkings: finals.length > 0 ? { marking: finals } : undefined,
  };
  return writeXml(
    { "?xml": { $version: "1.0", $encoding: "UTF-8" }, pnml: { $xmlns: `${GRAMMAR}/pnml`, net } },
    escaped,
  );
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

  const finals = finalMarkings(net);
  const places: OutNode[] = [];
  const kept = new Set<number>();
  const complemented = new Set<number>();
  for (const [index, { origin, value, tokens }] of plain.places.entries()) {
    const { name, type, capacity } = origin;
    const isCapped = value === undefined && capacity < Infinity;
    const source = net.places[origin.index];
    const final = finals.map((counts) => counts[origin.index] ?? 0);
    if (!type || value !== undefined || inhibiting.has(index) || (isCapped && reset.has(index))) {
      kept.add(index);
      const naming =
        type && value !== undefined
          ? { name: `${name} ${formatValue(value, type)}` }
          : { name, id: source?.id, label: source?.label };
      places.push({ key: `p${index + 1}`, ...naming, position: stack(source), tokens, final });
    }
    if (!isCapped) continue;
    const means = reset.has(index) ? "inhibitor arcs" : `the place "${name} (free)"`;
    notes.add(`PNML has no capacities, so that of ${name} is kept by ${means}.`);
    if (reset.has(index)) continue;
    complemented.add(index);
    places.push({
      key: `c${index + 1}`,
      name: `${name} (free)`,
      position: stack(source),
      tokens: capacity - tokens,
      final: final.map((count) => Math.max(0, capacity - count)),
    });
  }

  const arcsOf = (transition: PlainTransition, key: string): OutArc[] => {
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
        const { bends, id } = isColoured || prefix !== "p" ? {} : (drawn ?? {});
        return weight > 0 && weight < Infinity
          ? [{ kind, place: `${prefix}${place + 1}`, transition: key, weight, bends, id }]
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
  const transitions = plain.transitions.map(({ step, origin }, index): OutNode => {
    const source = net.transitions[origin];
    return {
      key: `t${index + 1}`,
      id: step.binding ? undefined : source?.id,
      name: describeStep(step),
      label: source?.label,
      silent: source?.silent,
      position: stack(source),
    };
  });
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
  const drawnArcs = net.transitions.flatMap((each) => each.arcs);
  const parts = [net, ...net.declarations, ...net.places, ...net.transitions, ...drawnArcs];
  if (net.closingComment || parts.some(({ comment }) => comment)) notes.add("The comments are left out.");
  return { text: toXml(net, places, transitions, arcs), notes: [...notes] };
}
