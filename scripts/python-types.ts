// Writes the runtime's messages as Python types, from their Zod schemas, so that mypy fails when the two sides disagree.

import type { z } from "zod/mini";
import * as learning from "../src/runtime/learn-protocol";
import * as protocol from "../src/runtime/protocol";
import * as races from "../src/runtime/race-protocol";
import * as requests from "../src/runtime/requests";
import * as plan from "../src/runtime/search-plan";

type Schema = z.core.$ZodType;

const HEADER = `"""The messages between the host and this package.

The set-up writes this file from the schemas in src/runtime. Change those, and run \`npm run setup\`.
"""

from typing import Literal, Never, NotRequired, TypedDict`;

const SCALARS: Record<string, string> = { string: "str", boolean: "bool", never: "Never", custom: "object" };

const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);
const definitionOf = (schema: Schema) => (schema as z.core.$ZodTypes)._zod.def;

/** The value of `type` that tells a member of a union from the others. */
function tagOf(schema: Schema): string {
  const def = definitionOf(schema);
  const tag = def.type === "object" && def.shape.type && definitionOf(def.shape.type);
  return tag && tag.type === "literal" ? capitalised(String(tag.values[0])) : "";
}

/** A Python definition for each of these. An object inside one is named after the fields that lead to it. */
export function pythonDefinitions(named: [name: string, schema: Schema][]): string[] {
  const definitions = new Map<string, string>();
  const classes = new Map<Schema, string>();

  const reference = (schema: Schema, path: string): string => {
    const name = named.find(([, each]) => each === schema)?.[0];
    return name ? define(name, schema) : expression(schema, path);
  };

  const define = (name: string, schema: Schema): string => {
    if (definitions.has(name)) return name;
    const [first] = named.find(([, each]) => each === schema) ?? [name];
    const type = first === name ? expression(schema, name) : define(first, schema);
    if (type !== name) definitions.set(name, `${name} = ${type}`);
    return name;
  };

  const expression = (schema: Schema, path: string): string => {
    const def = definitionOf(schema);
    switch (def.type) {
      case "number":
        return "format" in def && def.format === "safeint" ? "int" : "float";
      case "literal":
      case "enum": {
        const values = def.type === "enum" ? Object.values(def.entries) : def.values;
        return `Literal[${values.map((value) => JSON.stringify(value)).join(", ")}]`;
      }
      case "optional":
        return `NotRequired[${reference(def.innerType, path)}]`;
      case "nullable":
        return `${reference(def.innerType, path)} | None`;
      case "array":
        return `list[${reference(def.element, path)}]`;
      case "tuple":
        return `tuple[${def.items.map((item, index) => reference(item, path + index)).join(", ")}]`;
      case "record":
        return `dict[str, ${reference(def.valueType, path)}]`;
      case "union":
        return def.options.map((each, index) => reference(each, path + (tagOf(each) || index))).join(" | ");
      case "object": {
        const known = classes.get(schema);
        if (known) return known;
        const fields = Object.entries(def.shape).map(
          ([key, field]) => `    ${key}: ${reference(field, path + capitalised(key))}`,
        );
        const text = `class ${path}(TypedDict):\n${fields.join("\n") || "    pass"}`;
        if (definitions.has(path)) throw new Error(`Two types would be named ${path}.`);
        definitions.set(path, text);
        classes.set(schema, path);
        return path;
      }
    }
    const scalar = SCALARS[def.type];
    if (!scalar)
      throw new Error(`scripts/python-types.ts has no Python type for the ${def.type} in ${path}.`);
    return scalar;
  };

  for (const [name, schema] of named) define(name, schema);
  return [...definitions.values()];
}

/** The text of `protocol.py`. An exported `fooSchema` is `Foo`, and an operation has `OpRequest`, `OpEvent` and `OpReply`. */
export function protocolModule(): string {
  const named = Object.entries({ ...protocol, ...races, ...learning, ...requests, ...plan })
    .filter(([name]) => name.endsWith("Schema") && !name.endsWith("RequestSchema"))
    .map(([name, schema]): [string, Schema] => [capitalised(name.replace(/Schema$/, "")), schema as Schema]);
  const rows = Object.entries(protocol.OPERATIONS).map(([op, { event, reply }]) => {
    const messages = { Request: requests.REQUESTS[op as protocol.RequestName], Event: event, Reply: reply };
    const types = Object.entries(messages).map(([part, schema]): [string, Schema] => [
      capitalised(op) + part,
      schema,
    ]);
    named.push(...types);
    return `    "${op}": (${types.map(([name]) => name).join(", ")}),`;
  });
  const table = `OPERATIONS: dict[str, tuple[object, object, object]] = {\n${rows.join("\n")}\n}`;
  return `${[HEADER, ...pythonDefinitions(named), table].join("\n\n\n")}\n`;
}
