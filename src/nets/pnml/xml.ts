import { SaxesParser } from "saxes";
import { withoutFences } from "../../base/text/fences";
import { withPlainSpaces } from "../../base/text/spaces";
import { NetError } from "../net";

/** Terms are read by recursion, so their depth must have a limit. */
const MAX_DEPTH = 1500;

/** Tools disagree on namespaces and on capitals, so names have no prefix and are in lower case. */
export interface Xml {
  tag: string;
  attributes: Map<string, string>;
  children: Xml[];
  text: string;
  line: number;
}

export function refuse({ line }: Pick<Xml, "line">, message: string): never {
  throw new NetError(`Line ${line}: ${message}`);
}

export function child(node: Xml | undefined, ...tags: string[]): Xml | undefined {
  return node?.children.find(({ tag }) => tags.includes(tag));
}

export function childrenOf(node: Xml | undefined, wanted: string): Xml[] {
  return node?.children.filter(({ tag }) => tag === wanted) ?? [];
}

export function isNode({ tag }: Xml): boolean {
  return tag === "place" || tag === "transition";
}

export function attribute(node: Xml, name: string): string {
  return node.attributes.get(name) ?? refuse(node, `<${node.tag}> has no ${name}.`);
}

/** The standard wraps a label in `<text>`, PIPE in `<value>`, and others not at all. */
export function textOf(label: Xml | undefined): string {
  if (!label) return "";
  const { attributes } = label;
  return (
    child(label, "text", "value")?.text ??
    attributes.get("value") ??
    attributes.get("text") ??
    label.text
  ).trim();
}

/** Without the fence and the odd spaces of a paste. Values and text keep theirs. */
export function tidyXml(text: string): string {
  return withPlainSpaces(withoutFences(text, /^\s*</), /"[^"<]*"|>(?=[\s\p{Cf}]*[^<\s\p{Cf}])[^<]*/u);
}

function plain(name: string): string {
  return name.slice(name.indexOf(":") + 1).toLowerCase();
}

export function parseXml(given: string): Xml {
  const text = tidyXml(given);
  const body = text.trimStart();
  if (!body.startsWith("<"))
    throw new NetError(body ? "This is not XML, so it is not PNML." : "The file is empty.");
  const skipped = text.slice(0, text.length - body.length).split("\n").length - 1;
  const parser = new SaxesParser();
  const here = (): { line: number } => ({ line: parser.line + skipped });
  const document: Xml = { tag: "", attributes: new Map(), children: [], text: "", line: 1 };
  const open = [document];
  const addText = (more: string): void => {
    (open.at(-1) as Xml).text += more;
  };
  parser.on("error", ({ message }) => {
    const hint = /[“”‘’]/.test(body[parser.position - 1] ?? "")
      ? " Replace curly quotes with straight ones."
      : "";
    refuse(here(), `The XML is malformed: ${message.replace(/^\d+:\d+: |\.$/g, "")}.${hint}`);
  });
  parser.on("doctype", (doctype) => {
    if (doctype.includes("<!ENTITY"))
      refuse(
        here(),
        "The file declares XML entities, which can expand without limit. Save it without its DOCTYPE.",
      );
  });
  parser.on("opentag", ({ name, attributes }) => {
    if (open.length > MAX_DEPTH) refuse(here(), "The XML is nested too deeply.");
    // One with a prefix, such as xsi:type, is not PNML's.
    const own = Object.entries(attributes).filter(([key]) => !key.includes(":"));
    const node = {
      tag: plain(name),
      attributes: new Map(own.map(([key, value]) => [plain(key), value])),
      children: [],
      text: "",
      ...here(),
    };
    open.at(-1)?.children.push(node);
    open.push(node);
  });
  parser.on("closetag", () => open.pop());
  parser.on("text", addText);
  parser.on("cdata", addText);
  parser.write(body).close();
  return document.children[0] as Xml;
}
