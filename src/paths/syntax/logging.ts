import type { Node } from "web-tree-sitter";
import { nameOf } from "./functions";
import { boundName, IMPORT_STATEMENTS, type Import, readImports } from "./imports";
import { field, partsOf, withoutParentheses } from "./source";

const LIBRARY = /^(logging|warnings|loguru|structlog)(\.|$)/;
const LEVEL = /^(debug|info|warn|warning|error|exception|critical|fatal|log)$/;
const LOGGER_NAME = /(^|[._])(log|logger)$/i;
const GETS_LOGGER = /(^|\.)get_?\w*logger$/i;
const LOGGER_CLASS = /\b(Bound)?Logger(Adapter)?\b/;
/** Methods of a logger that give another. */
const DERIVES_LOGGER = /^(getChild|bind|opt)$/;

/** What a file binds. An attribute such as `self.log` is taken by its text. */
interface Bindings {
  imports: Map<string, Import>;
  /** The assignments, parameters and other nodes that bind each name. */
  binders: Map<string, Node[]>;
  methods: Set<string>;
}

const known = new WeakMap<object, Bindings>();

function namesIn(target: Node | null): string[] {
  if (!target || target.type === "subscript") return [];
  return /^(identifier|attribute)$/.test(target.type) ? [target.text] : partsOf(target).flatMap(namesIn);
}

function bindingsOf({ tree }: Node): Bindings {
  const found = known.get(tree);
  if (found) return found;
  const root = tree.rootNode;
  const binders = new Map<string, Node[]>();
  for (const node of root.descendantsOfType([
    "assignment",
    "for_statement",
    "as_pattern_target",
    "parameters",
  ])) {
    for (const binder of node.type === "parameters" ? partsOf(node) : [node]) {
      for (const name of namesIn(binder.firstNamedChild ?? binder))
        binders
          .set(name, binders.get(name) ?? [])
          .get(name)
          ?.push(binder);
    }
  }
  const imports = root.descendantsOfType(IMPORT_STATEMENTS).flatMap(readImports);
  const definitions = root
    .descendantsOfType("class_definition")
    .flatMap((each) => each.descendantsOfType("function_definition"));
  const bindings = {
    imports: new Map(imports.map((each) => [boundName(each), each])),
    binders,
    methods: new Set(definitions.map(nameOf)),
  };
  known.set(tree, bindings);
  return bindings;
}

function scopeAround({ parent }: Node, type: string): Node | undefined {
  if (!parent) return undefined;
  return parent.type === type ? parent : scopeAround(parent, type);
}

/** Those of the innermost function that binds the name, or of the class for an attribute, or else of the module. */
function bindersOf(node: Node): Node[] {
  const all = bindingsOf(node).binders.get(node.text) ?? [];
  const type = node.type === "attribute" ? "class_definition" : "function_definition";
  for (let scope = scopeAround(node, type); ; scope = scopeAround(scope, type)) {
    const own = all.filter((binder) => scopeAround(binder, type)?.id === scope?.id);
    if (own.length > 0 || !scope) return own;
  }
}

/** Whether the value comes from a logging library. None where the file does not show where it comes from. */
function isFromLibrary(value: Node, seen: Set<number>): boolean | undefined {
  const node = withoutParentheses(value);
  if (node.type === "none" || seen.has(node.id)) return undefined;
  seen.add(node.id);
  if (node.type === "boolean_operator" || node.type === "conditional_expression")
    return partsOf(node).some((part) => isFromLibrary(part, seen)) || undefined;
  if (node.type === "call") {
    const callee = field(node, "function");
    const derives = DERIVES_LOGGER.test(callee.childForFieldName("attribute")?.text ?? "");
    if (derives) return isFromLibrary(field(callee, "object"), seen);
    if (GETS_LOGGER.test(callee.text)) return true;
    const makesOther = /(^|\.)[A-Z]\w*$/.test(callee.text) && !LOGGER_CLASS.test(callee.text);
    return makesOther ? false : undefined;
  }
  if (node.type !== "identifier" && node.type !== "attribute") return false;
  const binders = bindersOf(node);
  const imported = binders.length === 0 && bindingsOf(node).imports.get(node.text);
  if (imported) return LIBRARY.test(imported.module) || undefined;
  const origins = binders.map((binder) => {
    const annotation = binder.childForFieldName("type")?.text;
    if (annotation && !/^(typing\.)?Any$/.test(annotation)) return LOGGER_CLASS.test(annotation);
    const given = binder.childForFieldName(binder.type === "assignment" ? "right" : "value");
    return given ? isFromLibrary(given, seen) : undefined;
  });
  return origins.includes(false) ? false : origins.find(Boolean);
}

/**
 * Whether a call only logs or warns. An object of unknown origin must have both a logger's name and a logger's method,
 * and no class of the file may have that method.
 */
export function isLogging(call: Node): boolean {
  const callee = field(call, "function");
  if (callee.type === "identifier") return isFromLibrary(callee, new Set()) === true;
  if (callee.type !== "attribute") return false;
  const [receiver, method] = [field(callee, "object"), field(callee, "attribute").text];
  const isUnbound = bindersOf(receiver).length === 0;
  const isNamedSo =
    LOGGER_NAME.test(receiver.text) || (isUnbound && /^(logging|warnings)$/.test(receiver.text));
  return (
    isFromLibrary(receiver, new Set()) ??
    (isNamedSo && LEVEL.test(method) && !bindingsOf(call).methods.has(method))
  );
}
