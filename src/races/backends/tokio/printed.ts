import { z } from "zod/mini";
import { digest } from "../../../base/digest";
import { LOOKS } from "../../../nets/meaning";
import { parseTrace, type Trace } from "../../oracle/trace";
import type { ApiModel } from "../../scenarios/model";
import { scriptSchema } from "../../scenarios/scenario";

/** The first line of a printed run. With it, the run can be judged wherever its net is open. */
export const headerSchema = z.object({
  /** Its number, and how many the project has. */
  run: z.tuple([z.int(), z.int()]),
  net: z.string(),
  /** The revision of the adapter and the subject. */
  code: z.string(),
  script: scriptSchema,
});

type Header = z.infer<typeof headerSchema>;

/** One run of the output. It has no trace if it is cut short, or does not match its checksum. */
interface Block {
  header: string;
  trace?: Trace;
}

const OPENING = "pathwise run ";
const CLOSING = "pathwise end ";
const COLOURS = new RegExp(`${String.fromCharCode(27)}\\[[\\d;]*m`, "g");

/** A digest of the net, which moving a node or editing a comment does not change. Printed runs hold it. */
export function fingerprintOf({ net }: ApiModel): string {
  const meaning = (key: string, value: unknown): unknown => {
    if (LOOKS.has(key) || value === "") return undefined;
    const isRecord = typeof value === "object" && value !== null && !Array.isArray(value);
    return isRecord ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  };
  return digest(JSON.stringify({ ...net.source, name: undefined }, meaning));
}

/** Prints a header in ASCII and without spaces, which no terminal changes. */
export function headerOf({ run, net, code, script: { family, steps, order } }: Header): string {
  const header: Header = { run, net, code, script: { family, steps, order } };
  const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(header).replace(/[^!-~]/g, escaped);
}

/** The same checksum as `report.rs` computes. */
export function checksumOf(lines: string[]): string {
  let hash = 0x811c9dc5;
  for (const byte of new TextEncoder().encode(`${lines.join("\n")}\n`))
    hash = Math.imul(hash ^ byte, 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, "0");
}

/** What lies between runs is passed over, and so are blank lines, indentation and colours. */
export function blocksOf(output: string): Block[] {
  const blocks: Block[] = [];
  let open: string[] = [];
  const close = (checksum?: string): void => {
    const [first = "", ...entries] = open;
    const isWhole = first.startsWith(OPENING) && checksum === checksumOf(open);
    blocks.push({
      header: first.slice(OPENING.length),
      ...(isWhole && { trace: parseTrace(entries.join("\n")) }),
    });
    open = [];
  };
  for (const raw of output
    .replace(COLOURS, "")
    .replaceAll("\u00a0", " ")
    .split(/[\r\n]/)) {
    const line = raw.trim();
    if (line.startsWith(OPENING)) {
      if (open.length > 0) close();
      open = [line];
    } else if (line.startsWith(CLOSING)) close(line.slice(CLOSING.length));
    else if (line && open.length > 0) open.push(line);
  }
  if (open.length > 0) close();
  return blocks;
}
