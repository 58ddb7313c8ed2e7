import type { Node } from "web-tree-sitter";
import { bindingsOf, importedName, methodsOf } from "./scopes";
import { definitionOf, field, partsOf, withoutParentheses } from "./source";

const LIBRARY = /^(logging|warnings|loguru|structlog)(\.|$)/;
const LEVEL = /^(debug|info|warn|warning|error|exception|critical|fatal|log)$/;
const LOGGER_NAME = /(^|[._])(log|logger)$/i;
const GETS_LOGGER = /(^|\.)get_?\w*logger$/i;
const LOGGER_CLASS = /\b(Bound)?Logger(Adapter)?\b/;
/** Methods of a logger that give another. */
const DERIVES_LOGGER = /^(getChild|bind|opt)$/;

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
  const imported = importedName(node);
  if (imported) return LIBRARY.test(imported) || undefined;
  const origins = bindingsOf(node).map(({ annotation, value: given }) => {
    if (annotation && !/^(typing\.)?Any$/.test(annotation)) return LOGGER_CLASS.test(annotation);
    return given && isFromLibrary(given, seen);
  });
  return origins.includes(false) ? false : origins.find(Boolean);
}

function definesMethod(root: Node, name: string): boolean {
  const classes = partsOf(root)
    .map(definitionOf)
    .filter(({ type }) => type === "class_definition");
  return classes.some((each) => methodsOf(each, name).length > 0);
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
  const isModule = /^(logging|warnings)$/.test(receiver.text) && bindingsOf(receiver).length === 0;
  const isNamedSo = (isModule || LOGGER_NAME.test(receiver.text)) && LEVEL.test(method);
  return isFromLibrary(receiver, new Set()) ?? (isNamedSo && !definesMethod(call.tree.rootNode, method));
}
