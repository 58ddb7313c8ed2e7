import type { Declaration } from "../net";
import { compile, compileNumber } from "./expressions";
import { parseExpression, parseNames } from "./parser";
import { type Definition, type Globals, Scope } from "./scope";
import { type Expression, SourceError, WILDCARD } from "./syntax";
import { listOf, requireSmallType, type Type } from "./types";

function typeOf(node: Expression, scope: Scope): Type {
  if (node.kind === "name" && (scope.find(node.name) || !["list", "tuple", "range"].includes(node.name))) {
    const definition = scope.require(
      node,
      "Use int, bool or str, or declare it with identity, enum or type.",
    );
    if (definition.kind === "type") return definition.type;
  }
  if (node.kind === "index" && node.target.kind === "name") {
    const parts = node.index.kind === "tuple" ? node.index.items : [node.index];
    if (node.target.name === "tuple")
      return requireSmallType({ kind: "tuple", items: parts.map((part) => typeOf(part, scope)) }, node);
    if (node.target.name === "list") return requireSmallType(listOf(typeOf(node.index, scope)), node);
  }
  if (node.kind === "call" && node.callee.kind === "name" && node.callee.name === "range") {
    const [first, second, ...more] = node.args.map((bound) => scope.now(compileNumber(bound, scope), bound));
    if (first === undefined || more.length > 0)
      throw new SourceError("As a type, range takes one or two numbers.", node);
    const range = second === undefined ? { start: 0, stop: first } : { start: first, stop: second };
    if (range.stop <= range.start) throw new SourceError("This range is empty.", node);
    return { kind: "int", range };
  }
  throw new SourceError(
    "This is not a type. Use int, bool, str, range(a, b), tuple[A, B], list[A] or a declared type.",
    node,
  );
}

export function readType(source: string, globals: Globals): Type {
  return typeOf(parseExpression(source), new Scope(globals));
}

function declareEnum(name: string, source: string, { names }: Globals): Type {
  const nodes = parseNames(source);
  if (nodes.length === 0) throw new SourceError("An enumeration needs members: red, green.");
  const own = new Set<string>();
  for (const node of nodes) {
    if (node.name === WILDCARD || own.has(node.name))
      throw new SourceError(`${node.name} is taken already.`, node);
    own.add(node.name);
  }
  const members = [...own];
  const type: Type = { kind: "enum", name, members };
  for (const [value, member] of members.entries()) {
    const other = names.get(member);
    if (!other && member !== name) {
      names.set(member, { kind: "constant", type, value });
      continue;
    }
    // A member that shares its name is written with its enumeration's, in inscriptions and in markings.
    members[value] = `${name}.${member}`;
    if (
      other?.kind !== "constant" ||
      other.type.kind !== "enum" ||
      other.type.members[other.value as number] !== member
    )
      continue;
    const qualified = `${other.type.name}.${member}`;
    other.type.members[other.value as number] = qualified;
    names.set(member, {
      kind: "unusable",
      why: `${member} is ambiguous. Write ${qualified} or ${name}.${member}.`,
    });
  }
  return type;
}

export function definitionOf({ kind, name, value = "" }: Declaration, globals: Globals): Definition {
  if (kind === "type") return { kind, type: readType(value, globals) };
  if (kind === "enum") return { kind: "type", type: declareEnum(name, value, globals) };
  if (kind === "identity") {
    if (value.trim()) throw new SourceError("An identity has only a name.", { start: 0, end: value.length });
    return { kind: "type", type: { kind, name } };
  }
  const scope = new Scope(globals);
  const node = parseExpression(value);
  const { type, run } = compile(node, scope);
  return { kind: "constant", type, value: scope.now(run, node) };
}
