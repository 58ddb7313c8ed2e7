import { listed } from "../../../base/text/plurals";
import type { PythonFunction } from "../../../paths/syntax/functions";
import type { PythonModule } from "../../../paths/syntax/parser";
import { definitionOf, nameOf, partsOf } from "../../../paths/syntax/source";
import { type ApiModel, SET_UP } from "../../scenarios/model";

export interface SubjectClass {
  name: string;
  methods: Map<string, PythonFunction>;
  /** The class's source, in which its attributes are looked for. */
  text: string;
}

/** The classes at the top of a module, the one with the most methods first. */
export function classesIn({ root, functions }: PythonModule): SubjectClass[] {
  const classes = partsOf(root)
    .map(definitionOf)
    .flatMap((node) => {
      const name = nameOf(node);
      if (node.type !== "class_definition" || !name) return [];
      const own = functions.filter((each) => each.name === `${name}.${each.shortName}`);
      return { name, methods: new Map(own.map((each) => [each.shortName, each])), text: node.text };
    });
  return classes.sort((a, b) => b.methods.size - a.methods.size);
}

/** The class that has most of the net's calls and observers, with their number as its score. */
export function closestClass(
  model: ApiModel,
  module: PythonModule,
): (SubjectClass & { score: number }) | undefined {
  const wanted = [...model.operations.keys(), ...model.observers.keys()];
  return classesIn(module)
    .map((each) => ({ ...each, score: wanted.filter((name) => each.methods.has(name)).length }))
    .sort((a, b) => b.score - a.score)[0];
}

function requiredParameters(method: PythonFunction | undefined): string[] {
  const list = method?.node.childForFieldName("parameters");
  return (list ? partsOf(list) : [])
    .map((node) => (node.type === "typed_parameter" ? node.firstNamedChild : node))
    .flatMap((node) => (node?.type === "identifier" ? [node.text] : []))
    .slice(1);
}

/** What the net does not give stays an unknown name, which is then the adapter's error and never the subject's. */
function callOf(callee: string, given: string[], method: PythonFunction | undefined): string {
  const required = requiredParameters(method);
  const spare = given.filter((name) => !required.includes(name));
  const filled = required.map((name) => (given.includes(name) ? name : (spare.shift() ?? name)));
  const lacking = filled.filter((name) => !given.includes(name));
  const remark = lacking.length > 0 ? `  # Give a value for ${listed(lacking)}.` : "";
  return `${callee}(${[...filled, ...spare].join(", ")})${remark}`;
}

function definition(name: string, parameters: string[], body: string, isAsync = false): string {
  return `    ${isAsync ? "async " : ""}def ${name}(${["self", ...parameters].join(", ")}):\n        ${body}\n`;
}

/** The adapter runs as it is if the class's methods have the names of the net's calls. */
export function startingAdapter(
  model: ApiModel,
  module: string,
  subject: SubjectClass | undefined,
  usesThreads = false,
): string {
  const { name: className = "YourClass", methods = new Map<string, PythonFunction>() } = subject ?? {};
  const unknown = (name: string): string =>
    subject ? `  # ${className} defines no ${name}. Say what to use.` : "";

  const given = model.operations.get(SET_UP)?.parameters ?? [];
  const setUp = `self.api = ${callOf(`subject.${className}`, given, methods.get("__init__"))}`;
  const calls = [...model.operations.values()]
    .filter(({ name }) => name !== SET_UP)
    .map(({ name, parameters, canBlock, hasResult }) => {
      const method = methods.get(name);
      const isAsync = method ? method.node.firstChild?.type === "async" : canBlock && !usesThreads;
      const call = callOf(`self.api.${name}`, parameters, method) + (method ? "" : unknown(name));
      // A plain method may return a future, and an inherited one may be async. The harness awaits either.
      const isReturned = hasResult || (!isAsync && (canBlock || !method));
      const body = `${isReturned ? "return " : ""}${isAsync ? "await " : ""}${call}`;
      return definition(name, parameters, body, isAsync);
    });
  const observers = [...model.observers.keys()].map((name) => {
    const method = methods.get(name);
    const isProperty = /^@\S*property\b/m.test(
      method?.node.parent?.type === "decorated_definition" ? method.node.parent.text : "",
    );
    const isAttribute = !method && new RegExp(`\\bself\\.${name}\\b`).test(subject?.text ?? "");
    const rest = isProperty || isAttribute ? "" : `()${method ? "" : unknown(name)}`;
    const isAsync = method?.node.firstChild?.type === "async";
    return definition(name, [], `return ${isAsync ? "await " : ""}self.api.${name}${rest}`, isAsync);
  });
  const all = [
    definition(SET_UP, given, setUp),
    ...calls,
    ...observers,
    definition("invariant", [], '"""Assert here what must hold whenever nothing is left to run."""'),
    definition(
      "classify",
      ["error"],
      `"""Return the net's word for an exception, if that is not the name of its class."""`,
    ),
    definition("clean_up", [], '"""Runs after each run."""'),
  ];
  return `import ${module} as subject\n\n\nclass Adapter:\n${all.join("\n")}`;
}
