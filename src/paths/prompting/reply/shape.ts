import type { Node } from "web-tree-sitter";
import type { ReplyChange } from "../../../llm/exchange";
import {
  applyEdits,
  deleting,
  type Edit,
  hasOwnLines,
  indented,
  marginOf,
  sourceOf,
} from "../../syntax/edit";
import { isDocstring } from "../../syntax/functions";
import { IMPORT_STATEMENTS, isImport } from "../../syntax/import-statements";
import type { PythonModule } from "../../syntax/parser";
import { endLineOf, field, isDefinition, lineOf, nameOf, partsOf } from "../../syntax/source";
import { testsIn } from "../../test-file/test-functions";

// Each of these takes a reply's code and gives it back nearer to the one shape that the rest reads:
// imports at the top, and tests that plain pytest can run.

function isDeclaration(node: Node): boolean {
  return isImport(node) || isDefinition(node);
}

/** A reply that only continues the stub gets the stub's first line back. */
export function withTestFunction(reply: PythonModule, name: string, changes: ReplyChange[]): string {
  const statements = partsOf(reply.root);
  const body = statements.filter((node) => !isDeclaration(node));
  if (statements.flatMap(testsIn).length > 0 || !body.some(({ text }) => /\bassert|\.raises\(/.test(text)))
    return reply.text;
  changes.push({ note: `Put the bare statements into ${name}.` });
  const lines = new Map(body.map((node) => [lineOf(reply, node), indented(reply, node, "    ")]));
  const declarations = statements.filter(isDeclaration).map((node) => sourceOf(reply, node));
  return [...declarations, `def ${name}():`, ...lines.values()].join("\n");
}

export function withImportsOnTop(reply: PythonModule): string {
  const inner = partsOf(reply.root)
    .filter(isDefinition)
    .flatMap((statement) => statement.descendantsOfType(IMPORT_STATEMENTS))
    .filter(
      (node) =>
        hasOwnLines(reply, node) &&
        node.parent?.namedChildren.some((each) => !isDeclaration(each) && each.type !== "comment"),
    );
  const deletions = inner.map((node) => deleting(reply, node));
  return [...inner.map(({ text }) => text), applyEdits(reply.text, deletions)].join("\n");
}

/** Makes an `async def` test a plain one, whose body is a coroutine that `asyncio.run` runs. */
function runInLoop(reply: PythonModule, test: Node): Edit[] {
  const body = partsOf(field(test, "body")).filter((node, index) => index > 0 || !isDocstring(node));
  const [first, last] = [body[0], body.at(-1)];
  if (!first || !last || !body.every((node) => hasOwnLines(reply, node))) return [];
  const margin = marginOf(reply, first);
  const step = margin.slice(marginOf(reply, test).length);
  const lines = field(test, "body")
    .namedChildren.filter(
      (node) =>
        first.startIndex <= node.startIndex && node.endIndex <= last.endIndex && hasOwnLines(reply, node),
    )
    .map((node) => indented(reply, node, step));
  const markers = test.parent?.children.filter(
    ({ type, text }) => type === "decorator" && /mark\.(asyncio|anyio)/.test(text),
  );
  return [
    ...(markers ?? []).map((node) => deleting(reply, node)),
    { start: test.startIndex, end: reply.text.indexOf("def", test.startIndex), text: "" },
    {
      start: first.startIndex,
      end: (reply.lineStarts[endLineOf(reply, last)] ?? reply.text.length + 1) - 1,
      text: ["async def scenario():", ...lines, "", `${margin}asyncio.run(scenario())`].join("\n"),
    },
  ];
}

/** pytest runs an `async def` test only with a plugin. */
export function withoutAsyncTests(reply: PythonModule, changes: ReplyChange[]): string {
  const tests = partsOf(reply.root)
    .filter(({ text }) => !text.includes("IsolatedAsyncioTestCase"))
    .flatMap(testsIn)
    .filter(({ text }) => text.startsWith("async"));
  if (tests.length === 0) return reply.text;
  changes.push({ note: `Ran ${tests.map(nameOf).join(", ")} through asyncio.run, which needs no plugin.` });
  const edits = tests.flatMap((test) => runInLoop(reply, test));
  return `import asyncio\n${applyEdits(reply.text, edits)}`;
}
