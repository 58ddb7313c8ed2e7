import type { Type } from "../../../nets/language/types";
import { type ApiModel, type Operation, SET_UP } from "../../scenarios/model";
import { type Method, methodsByType } from "./check-adapter";
import { itemsOf, type ParseRust } from "./parser";
import { rustName } from "./source";

export interface SubjectType {
  name: string;
  /** How many type parameters it has. */
  generics: number;
  methods: Method[];
  /** How many of the net's calls and observers it has. */
  score: number;
}

const FROM_THE_NET = /^([iu](8|16|32|64|128|size)|bool|String|&str)$/;

/** The type in the file that has most of what the net speaks of. */
export function closestType(parse: ParseRust, model: ApiModel, text: string): SubjectType | undefined {
  const wanted = [...model.operations.keys(), ...model.observers.keys()].map(rustName);
  const types = parse(text, (root) =>
    [...methodsByType(root)].map(([name, methods]) => {
      const declaration = itemsOf(root).find((item) => item.childForFieldName("name")?.text === name);
      const parameters = itemsOf(declaration?.childForFieldName("type_parameters"));
      const generics = parameters.filter(({ text }) => !text.startsWith("'")).length;
      return { name, generics, methods, score: methods.filter(({ name }) => wanted.includes(name)).length };
    }),
  );
  return types.toSorted((a, b) => b.score - a.score || b.methods.length - a.methods.length)[0];
}

function rustType(type: Type): string {
  if (type.kind === "list") return `Vec<${rustType(type.item)}>`;
  if (type.kind === "tuple") return `(${type.items.map(rustType).join(", ")})`;
  return type.kind === "bool" ? "bool" : type.kind === "str" || type.kind === "enum" ? "&str" : "u32";
}

/** The net's arguments, with the types that the subject gives them where the net can supply those. */
function parametersOf(operation: Operation | undefined, method: Method | undefined): string[] {
  return (operation?.calls[0]?.parameters ?? []).map(({ name, type }, at) => {
    const declared = method?.parameters[at]?.type ?? "";
    return `${rustName(name)}: ${FROM_THE_NET.test(declared) ? declared : rustType(type)}`;
  });
}

/** What the net does not give is a `todo!()`, which is then the adapter's error and never the subject's. */
function argumentsOf(operation: Operation | undefined, method: Method): string {
  const given = operation?.parameters.map(rustName) ?? [];
  return method.parameters.map((_, at) => given[at] ?? "todo!()").join(", ");
}

function definition(head: string, body: string): string {
  return `    ${head} {\n        ${body}\n    }\n`;
}

/** The adapter compiles as it is if the type has `new`, and its methods have the names of the net's calls. */
export function startingRustAdapter(
  model: ApiModel,
  module: string,
  subject: SubjectType | undefined,
): string {
  const { name: typeName = "YourType", generics = 0, methods = [] } = subject ?? {};
  const methodOf = (name: string) => methods.find((each) => each.name === rustName(name));
  const isExclusive = methods.some(({ receiver }) => receiver?.replace(/\s/g, "") === "&mutself");
  const type = `subject::${typeName}${generics > 0 ? `<${Array(generics).fill("u32").join(", ")}>` : ""}`;

  const [setUp, maker] = [model.operations.get(SET_UP), methodOf("new")];
  const made = `subject::${typeName}::${maker ? `new(${argumentsOf(setUp, maker)})` : "default()"}`;
  const perform = (name: string, operation?: Operation): string => {
    const method = methodOf(name);
    const isAsync = method?.isAsync ?? operation?.canBlock ?? false;
    const list = ["&self", ...parametersOf(operation, method)].join(", ");
    const head = `pub ${isAsync ? "async " : ""}fn ${rustName(name)}(${list}) -> Outcome`;
    if (!method) return definition(head, `todo!("say what ${name} does")`);
    const call = `self.api${isExclusive ? ".get()?" : ""}.${method.name}(${argumentsOf(operation, method)})`;
    return definition(`${head}<impl Shown>`, `Ok(${call}${isAsync ? ".await" : ""})`);
  };
  const all = [
    definition(
      `pub fn set_up(${parametersOf(setUp, maker).join(", ")}) -> Self`,
      `Self { api: ${isExclusive ? `Slot::new(${made})` : made} }`,
    ),
    ...[...model.operations.values()].flatMap((each) =>
      each.name === SET_UP ? [] : perform(each.name, each),
    ),
    ...[...model.observers.keys()].map((name) => perform(name)),
  ];
  return `use crate::${module} as subject;
use crate::pathwise::{Outcome, Shown${isExclusive ? ", Slot" : ""}};

pub struct Adapter {
    api: ${isExclusive ? `Slot<${type}>` : type},
}

impl Adapter {
${all.join("\n")}}
`;
}
