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

function declarationLines({ kind, name, value, comment }: Declaration): string[] {
  return [...commentLines(comment), `${kind} ${printName(name)}${after(" = ", value)}`];
}

function placeLines({ name, type, tokens, capacity, comment }: Place): string[] {
  return [
    ...commentLines(comment),
    `place ${printName(name)}${after(": ", type, true)}${after(" = ", tokens)}`,
    ...detail("capacity", capacity),
  ];
}

function transitionLines({ name, api, variables, guard, arcs, comment }: Transition): string[] {
  return [
    ...commentLines(comment),
    `transition ${printName(name)}`,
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
      arcs.flatMap(({ kind, place, bends }) =>
        bends?.length
          ? [`${printName(name)} ${kind} ${printName(place)} via ${bends.map(printPoint).join(" ")}`]
          : [],
      ),
    ),
  ];
  return lines.length > 0 ? ["layout", ...lines.map((line) => INDENT + line)] : [];
}

/** The text that `parseNet` reads back as the same net. Positions come last, so that a move changes no other line. */
export function printNet(net: Net): string {
  const paragraphs = [
    net.name || net.comment
      ? [...commentLines(net.comment), net.name ? `net ${printName(net.name)}` : "net"]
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
