import { targetNames, nameAt, namesBoundBy, parametersOf } from "../syntax/imports";
import { type Node } from "web-tree-sitter";
import { field, headerOf, partsOf } from "../syntax/source";

export interface Access {
  kind: "use" | "definition" | "deletion";
  name: string;
  at: Node;
}

/** Says which expressions are nodes of their own in a split graph, and so no part of the code around them. */
type IsApart = (node: Node) => boolean;

const READS_NOTHING = /^(type|global_statement|nonlocal_statement)$/;

function access(kind: Access["kind"], identifier: Node): Access[] {
  return [{ kind, name: nameAt(identifier), at: identifier }];
}

export function parameterAccesses(definition: Node): Access[] {
  return parametersOf(definition).flatMap((identifier) => access("definition", identifier));
}

function patternAccesses(node: Node): Access[] {
  const [first, ...rest] = partsOf(node);
  if (node.type === "identifier") return node.text === "_" ? [] : access("definition", node);
  if (node.type === "dotted_name" && first)
    return rest.length > 0 || node.parent?.type === "class_pattern"
      ? access("use", first)
      : patternAccesses(first);
  return (node.type === "keyword_pattern" ? rest : partsOf(node)).flatMap(patternAccesses);
}

/** What an expression, a simple statement or the header of a compound one does to names, in Python's order. */
export function accessesOf(code: Node, isApart: IsApart): Access[] {
  const read = (node: Node | null | undefined): Access[] => (!node || isApart(node) ? [] : readWhole(node));
  const write = (node: Node, kind: Access["kind"] = "definition"): Access[] => {
    if (node.type === "attribute" || node.type === "subscript") return read(node);
    return node.type === "identifier"
      ? access(kind, node)
      : partsOf(node).flatMap((part) => write(part, kind));
  };
  const defaults = (node: Node): Access[] =>
    (node.childForFieldName("parameters")?.namedChildren ?? []).flatMap((each) =>
      read(each.childForFieldName("value")),
    );
  const without = (accesses: Access[], own: string[]): Access[] =>
    accesses.filter(({ name }) => !own.includes(name));

  const readComprehension = (node: Node): Access[] => {
    const loops = partsOf(node).filter(({ type }) => type === "for_in_clause");
    const own = loops.flatMap((loop) => targetNames(loop.childForFieldName("left")));
    // Only the first iterable is evaluated outside the comprehension's scope.
    return [...read(loops[0]?.childForFieldName("right")), ...without(partsOf(node).flatMap(read), own)];
  };

  const readWhole = (node: Node): Access[] => {
    const [left, right] = [node.childForFieldName("left"), node.childForFieldName("right")];
    switch (node.type) {
      case "identifier":
        return access("use", node);
      case "attribute":
        return read(field(node, "object"));
      case "keyword_argument":
        return read(field(node, "value"));
      case "assignment":
      case "for_statement":
        return left && right ? [...read(right), ...write(left)] : [];
      case "augmented_assignment":
        return [...read(left), ...read(right), ...write(field(node, "left"))];
      case "named_expression":
        return [...read(field(node, "value")), ...write(field(node, "name"))];
      case "as_pattern_target":
        return write(node);
      case "delete_statement":
        return write(node, "deletion");
      case "case_pattern":
      case "dict_pattern":
        return patternAccesses(node);
      case "assert_statement":
        return read(partsOf(node)[0]);
      case "function_definition":
      case "class_definition":
        return [
          ...defaults(node),
          ...read(node.childForFieldName("superclasses")),
          ...write(field(node, "name")),
        ];
      case "lambda": {
        const own = parametersOf(node).map(nameAt);
        const inner = without(read(field(node, "body")), own);
        return [...defaults(node), ...inner.filter(({ kind }) => kind === "use")];
      }
      case "import_statement":
      case "import_from_statement":
        return namesBoundBy(node).map((name) => ({ kind: "definition", name, at: node }));
      default:
        if (/^generator_expression$|_comprehension$/.test(node.type)) return readComprehension(node);
        if (READS_NOTHING.test(node.type)) return [];
        return headerOf(node).flatMap(read);
    }
  };
  return readWhole(code);
}
