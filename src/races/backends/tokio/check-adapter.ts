import type { Node } from "web-tree-sitter";
import { type ApiModel, SET_UP } from "../../scenarios/model";
import { itemsOf, lineOf, type ParseRust, syntaxErrorIn } from "./parser";
import { rustName } from "./source";

export interface Method {
  name: string;
  line: number;
  /** Such as `&self`. */
  receiver?: string;
  parameters: { name: string; type: string }[];
  returns?: string;
  isAsync: boolean;
  isPublic: boolean;
}

function isPublic(item: Node): boolean {
  return itemsOf(item).some(({ type }) => type === "visibility_modifier");
}

function methodOf(node: Node): Method {
  const parameters = itemsOf(node.childForFieldName("parameters"));
  const text = (parent: Node, field: string) => parent.childForFieldName(field)?.text;
  return {
    name: text(node, "name") ?? "",
    line: lineOf(node),
    receiver: parameters.find(({ type }) => type === "self_parameter")?.text.replace(/'\w+\s*/, ""),
    parameters: parameters
      .filter(({ type }) => type === "parameter")
      .map((each) => ({ name: text(each, "pattern") ?? "", type: text(each, "type") ?? "" })),
    returns: text(node, "return_type"),
    isAsync: itemsOf(node).some((each) => each.type === "function_modifiers" && /\basync\b/.test(each.text)),
    isPublic: isPublic(node),
  };
}

/** Each type's own methods, from the `impl` blocks at the top of a file. */
export function methodsByType(root: Node): Map<string, Method[]> {
  const found = new Map<string, Method[]>();
  for (const item of itemsOf(root)) {
    if (item.type !== "impl_item" || item.childForFieldName("trait")) continue;
    const name = item.childForFieldName("type")?.text.replace(/<.*/s, "") ?? "";
    const methods = itemsOf(item.childForFieldName("body")).filter(({ type }) => type === "function_item");
    found.set(name, [...(found.get(name) ?? []), ...methods.map(methodOf)]);
  }
  return found;
}

function problemsIn({ operations, observers }: ApiModel, root: Node): string[] {
  const error = syntaxErrorIn(root);
  if (error) return [error];
  const type = itemsOf(root).find((item) => item.childForFieldName("name")?.text === "Adapter");
  if (!type || !isPublic(type))
    return [`${type ? `Line ${lineOf(type)}: ` : ""}The adapter must define pub struct Adapter.`];
  const methods = methodsByType(root).get("Adapter") ?? [];
  const wanted = new Map<string, string[]>([
    [SET_UP, []],
    ...[...operations.values()].map(({ name, parameters }) => [name, parameters] as const),
    ...[...observers.keys()].map((name) => [name, []] as [string, string[]]),
  ]);
  return [...wanted].flatMap(([name, parameters]) => {
    const receiver = name === SET_UP ? undefined : "&self";
    const list = [...(receiver ? [receiver] : []), ...parameters.map(rustName)].join(", ");
    const signature = `pub fn ${rustName(name)}(${list})${receiver ? "" : " -> Self"}`;
    const method = methods.find((each) => each.name.replace("r#", "") === rustName(name).replace("r#", ""));
    if (!method) return [`The net needs a method ${signature}.`];
    const fault = (message: string) => [`Line ${method.line}: ${message}`];
    if (receiver && method.receiver?.includes("mut"))
      return fault(`Calls overlap, so ${name} must take &self. Keep what it changes in a Slot or a RefCell.`);
    if (method.receiver?.replace(/\s/g, "") !== receiver || method.parameters.length !== parameters.length)
      return fault(`${name} must take the net's arguments: ${signature}.`);
    if (method.isAsync && (!receiver || observers.has(name))) return fault(`${name} cannot be async.`);
    return method.isPublic ? [] : fault(`${name} must be pub.`);
  });
}

/** What can be seen to be wrong without compiling. */
export function checkRustAdapter(parse: ParseRust, model: ApiModel, adapter: string): string[] {
  return parse(adapter, (root) => problemsIn(model, root));
}
