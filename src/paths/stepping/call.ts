import type { Node } from "web-tree-sitter";
import type { PythonFunction } from "../syntax/functions";
import type { PythonModule } from "../syntax/parser";
import {
  decoratorsOf,
  definitionOf,
  enclosing,
  field,
  isDefinition,
  nameOf,
  partsOf,
  textOf,
} from "../syntax/source";
import { KEYWORD } from "../syntax/tokens";

/** How a user calls a function: their arguments go between `opening` and `closing`. */
export interface CallForm {
  opening: string;
  closing: string;
  /** What the arguments are for. A property that is read or deleted takes none. */
  parameters: string | undefined;
  /** Code to start from, where the call needs an object or a closure. */
  setUp: string;
  isStatement: boolean;
}

const CONSTRUCTORS = ["__init__", "__new__", "__post_init__"];
/** An instance is named after its class, and must not hide one of these. */
const COMMON_BUILTIN = /^(dict|filter|list|map|range|set|str|tuple|type)$/;
/** A method that was pasted without its class stays wrapped by its decorator. This attribute holds the function. */
const UNWRAPPERS = new Map(Object.entries({ property: ".fget", setter: ".fset", classmethod: ".__func__" }));
const BLANKS = new Map(
  Object.entries({
    int: "0",
    float: "0.0",
    str: '""',
    bool: "False",
    list: "[]",
    dict: "{}",
    set: "set()",
    tuple: "()",
  }),
);

function ownerOf(node: Node): Node | undefined {
  return enclosing(node, /^(function|class)_definition$/);
}

/** Each decorator's last word: `setter` for `@size.setter`, and `dataclass` for `@dataclass(frozen=True)`. */
function decoratorNames(definition: Node): string[] {
  return decoratorsOf(definition).map(({ text }) => text.match(/(?:\w+\.)*(\w+)/)?.[1] ?? "");
}

/** The parameters that a caller gives arguments for, so not `self` or `cls`. */
function explicitParameters(definition: Node): Node[] {
  const isBound =
    ownerOf(definition)?.type === "class_definition" && !decoratorNames(definition).includes("staticmethod");
  return partsOf(field(definition, "parameters")).slice(Number(isBound));
}

/** A class's `__init__`, or else the fields that a dataclass would take. */
function constructorParameters(cls: Node): Node[] {
  const members = partsOf(field(cls, "body")).map(definitionOf);
  const init = members.find((each) => each.type === "function_definition" && nameOf(each) === "__init__");
  if (init) return explicitParameters(init);
  const isRecord =
    decoratorNames(cls).includes("dataclass") ||
    /NamedTuple/.test(cls.childForFieldName("superclasses")?.text ?? "");
  const fields = members.flatMap((each) => (each.type === "expression_statement" ? partsOf(each) : []));
  return isRecord ? fields.filter((each) => each.childForFieldName("type")) : [];
}

/** A plain value for each parameter that needs one, by name where it can be, for the user to change. */
function blanksFor(parameters: Node[]): string {
  const positional = parameters.findIndex(({ type }) => type === "positional_separator");
  return parameters
    .flatMap((parameter, index) => {
      const name = parameter.type === "identifier" ? parameter : partsOf(parameter)[0];
      const hasDefault = /default/.test(parameter.type) || parameter.childForFieldName("right");
      if (name?.type !== "identifier" || hasDefault || /splat/.test(parameter.type)) return [];
      const blank = BLANKS.get(
        parameter.childForFieldName("type")?.text.match(/^\w+/)?.[0].toLowerCase() ?? "",
      );
      return [`${index < positional ? "" : `${name.text}=`}${blank ?? "None"}`];
    })
    .join(", ");
}

function pathTo(definition: Node): string {
  const owner = ownerOf(definition);
  return owner ? `${pathTo(owner)}.${nameOf(definition)}` : nameOf(definition);
}

function instanceOf(cls: Node): string {
  const isEnum = /(Enum|Flag)\b/.test(cls.childForFieldName("superclasses")?.text ?? "");
  const member = isEnum && field(cls, "body").descendantsOfType("assignment")[0]?.childForFieldName("left");
  return pathTo(cls) + (member ? `.${member.text}` : `(${blanksFor(constructorParameters(cls))})`);
}

function instanceName(module: PythonModule, cls: Node): string {
  const name = nameOf(cls)
    .replace(/^_+/, "")
    .replace(/(?<=[a-z\d])(?=[A-Z])/g, "_")
    .toLowerCase();
  const isTaken =
    KEYWORD.test(name) ||
    COMMON_BUILTIN.test(name) ||
    partsOf(module.root).some((each) => bindsAtTop(each, name));
  return isTaken || !name ? `the_${name}` : name;
}

function bindsAtTop(statement: Node, name: string): boolean {
  const definition = definitionOf(statement);
  if (isDefinition(definition)) return nameOf(definition) === name;
  return statement.descendantsOfType("identifier").some(({ text }) => text === name);
}

function formOf(module: PythonModule, definition: Node): CallForm {
  const listed = (parameters: Node[]): string => parameters.map((each) => textOf(module, each)).join(", ");
  const plain = {
    closing: ")",
    parameters: listed(explicitParameters(definition)),
    setUp: "",
    isStatement: false,
  };
  const [owner, name] = [ownerOf(definition), nameOf(definition)];
  const decorators = decoratorNames(definition);
  if (!owner) return { ...plain, opening: `${name}${UNWRAPPERS.get(decorators[0] ?? "") ?? ""}(` };

  let home: Node | undefined = owner;
  while (home?.type === "class_definition") home = ownerOf(home);
  if (home) {
    // A nested function is called itself if it is handed out, and otherwise through the one around it.
    const outer = formOf(module, home);
    const isReturned = home
      .descendantsOfType("return_statement")
      .some((each) => partsOf(each)[0]?.text === name && ownerOf(each)?.id === owner.id);
    if (!isReturned || outer.isStatement) return outer;
    const made = `${name} = ${outer.opening}${blanksFor(explicitParameters(home))}${outer.closing}`;
    return { ...plain, opening: `${name}(`, setUp: [outer.setUp, made].filter(Boolean).join("\n") };
  }

  const cls = pathTo(owner);
  if (CONSTRUCTORS.includes(name)) {
    const parameters = name === "__post_init__" ? listed(constructorParameters(owner)) : plain.parameters;
    return { ...plain, opening: `${cls}(`, parameters };
  }
  const member = /^__.*(?<!__)$/.test(name) ? `_${nameOf(owner).replace(/^_+/, "")}${name}` : name;
  if (decorators.some((each) => /^(static|class)method$/.test(each)))
    return { ...plain, opening: `${cls}.${member}(` };

  const instance = instanceName(module, owner);
  const onInstance = { ...plain, setUp: `${instance} = ${instanceOf(owner)}` };
  const attribute = { ...onInstance, opening: `${instance}.${member}`, closing: "", parameters: undefined };
  if (decorators.includes("setter"))
    return { ...onInstance, opening: `${attribute.opening} = `, closing: "", isStatement: true };
  if (decorators.includes("deleter"))
    return { ...attribute, opening: `del ${attribute.opening}`, isStatement: true };
  return decorators.some((each) => each.endsWith("property"))
    ? attribute
    : { ...onInstance, opening: `${attribute.opening}(` };
}

export function callFormOf(module: PythonModule, focal: PythonFunction): CallForm {
  return formOf(module, focal.node);
}
