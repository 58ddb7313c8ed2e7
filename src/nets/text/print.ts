import type { Declaration, Invariant, Net, Place, Point, Transition } from "../net";
import { printField, printName } from "./words";

const INDENT = "  ";

function commentLines(comment: string | undefined, indent = ""): string[] {
  return comment ? comment.split(/\r\n?|\n/).map((line) => `${indent}#${line && ` ${line}`}`) : [];
}

function after(lead: string, field: string | undefined, endsAtEquals = false): string {
  return field ? `${lead}${printField(field, endsAtEquals)}` : "";
}

function detail(keyword: string, field: string | undefined): string[] {
  return field ? [after(`${INDENT}${keyword} `, field)] : [];
}

function namingLines({ id, label }: Pick<Place, "id" | "label">): string[] {
  return Object.entries({ id, label }).flatMap(([keyword, text]) =>
    text ? `${INDENT}${keyword} ${printName(text)}` : [],
  );
}

function declarationLines({ kind, name, value, comment }: Declaration): string[] {
  return [...commentLines(comment), `${kind} ${printName(name)}${after(" = ", value)}`];
}

function placeLines(place: Place): string[] {
  const { name, type, tokens, capacity, final, comment } = place;
  return [
    ...commentLines(comment),
    `place ${printName(name)}${after(": ", type, true)}${after(" = ", tokens)}`,
    ...namingLines(place),
    ...detail("capacity", capacity),
    ...detail("final", final),
  ];
}

function transitionLines(transition: Transition): string[] {
  const { name, silent, api, variables, guard, arcs, comment } = transition;
  return [
    ...commentLines(comment),
    `transition ${printName(name)}`,
    ...namingLines(transition),
    ...(silent ? [`${INDENT}silent`] : []),
    ...detail("api", api),
    ...detail("with", variables),
    ...detail("guard", guard),
    ...arcs.flatMap((arc) => [
      ...commentLines(arc.comment, INDENT),
      `${INDENT}${arc.kind} ${printName(arc.place)}${after(": ", arc.inscription)}`,
    ]),
  ];
}

function invariantLines({ name, condition, comment }: Invariant): string[] {
  return [...commentLines(comment), `invariant${name ? ` ${printName(name)}` : ""}:${after(" ", condition)}`];
}

function printPoint({ x, y }: Point): string {
  return `(${x}, ${y})`;
}

function layoutLines({ places, transitions }: Net): string[] {
  const lines = [
    ...[...places, ...transitions].flatMap(({ name, position }) =>
      position ? [`${printName(name)} at ${printPoint(position)}`] : [],
    ),
    ...transitions.flatMap(({ name, arcs }) =>
      arcs.flatMap(({ kind, place, bends, id }) =>
        [bends?.length && `via ${bends.map(printPoint).join(" ")}`, id && `id ${printName(id)}`].flatMap(
          (rest) => (rest ? `${printName(name)} ${kind} ${printName(place)} ${rest}` : []),
        ),
      ),
    ),
  ];
  return lines.length > 0 ? ["layout", ...lines.map((line) => INDENT + line)] : [];
}

/** The text that `parseNet` reads back as the same net. Positions come last, so that a move changes no other line. */
export function printNet(net: Net): string {
  const paragraphs = [
    net.name || net.id || net.comment
      ? [...commentLines(net.comment), net.name ? `net ${printName(net.name)}` : "net", ...namingLines(net)]
      : [],
    net.declarations.flatMap(declarationLines),
    net.places.flatMap(placeLines),
    ...net.transitions.map(transitionLines),
    net.invariants.flatMap(invariantLines),
    layoutLines(net),
    commentLines(net.closingComment),
  ];
  return paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.join("\n")}\n`)
    .join("\n");
}
