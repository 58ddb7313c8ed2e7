// Reads a Jupyter notebook as a Python file of its code cells.

import * as z from "zod/mini";
import { Unreadable } from "../base/errors";
import { withPlainLineEnds } from "../base/text/spaces";
import { scanLines } from "./tidy/lines";

/** Most of a notebook is its outputs, which are not kept. */
export const MAX_NOTEBOOK_BYTES = 100 * 2 ** 20;

const notebookSchema = z.object({
  cells: z.array(z.object({ cell_type: z.string(), source: z.union([z.string(), z.array(z.string())]) })),
  metadata: z.optional(z.object({ kernelspec: z.optional(z.object({ language: z.optional(z.string()) })) })),
});

/** A magic or a shell command, whose result may be assigned, or a call for help. */
const IPYTHON_LINE =
  /^\s*(?:[\w, ]+=\s*)?(%{1,2}[A-Za-z_]\w*|!(?!=)\s*[\w./-]*)|^\s*(\?+[\w.]+|[\w.]+\?+)\s*$/;
/** These run the rest of their cell as Python. Any other takes it for its own text. */
const PYTHON_CELL = /^%%(time|timeit|capture|prun|debug)$/;
const SET_ASIDE = "# Set aside, since only IPython runs them: ";

export function isNotebook(path: string): boolean {
  return /\.ipynb$/i.test(path);
}

export function pythonPathOf(path: string): string {
  return path.replace(/\.ipynb$/i, ".py");
}

function magicOf(line: string): string | undefined {
  const found = IPYTHON_LINE.exec(line);
  return found?.[1] ?? found?.[2];
}

function setAside(line: string): string {
  const margin = line.slice(0, line.length - line.trimStart().length);
  // It may be all that a block holds.
  return `${margin && `${margin}pass  `}# ${line.trim()}`;
}

function codeOf(cell: string, magics: Set<string>): string[] {
  const lines = cell
    .replace(/^\s*\n/, "")
    .trimEnd()
    .split("\n");
  const first = magicOf(lines[0] ?? "");
  if (first?.startsWith("%%") && !PYTHON_CELL.test(first)) {
    magics.add(first);
    return lines.map((line) => `# ${line}`.trimEnd());
  }
  // A shell command's quotes and brackets need not be Python's.
  const scanned = scanLines(
    lines.map((line) => (magicOf(line) && !/"""|'''/.test(line) ? "" : line)).join("\n"),
  );
  let goesOn = false;
  return lines.map((line, index) => {
    const magic = scanned[index]?.within === "nothing" ? magicOf(line) : undefined;
    if (!magic && !goesOn) return line;
    const written = goesOn ? `# ${line}` : setAside(line);
    if (magic && !goesOn) magics.add(magic);
    goesOn = line.endsWith("\\");
    return written;
  });
}

function parsed(path: string, text: string): z.infer<typeof notebookSchema> {
  try {
    return notebookSchema.parse(JSON.parse(text));
  } catch {
    throw new Unreadable(
      `${path} is damaged, or is not a notebook of format 4. Open and save it in Jupyter.`,
    );
  }
}

/** What only IPython can run becomes a comment, and the first line names it. */
export function readNotebook(path: string, text: string): string {
  const { cells, metadata } = parsed(path, text);
  const language = metadata?.kernelspec?.language ?? "python";
  if (!/python/i.test(language)) throw new Unreadable(`${path} is a notebook in ${language}, not in Python.`);
  const sources = cells
    .filter(({ cell_type }) => cell_type === "code")
    .map(({ source }) => withPlainLineEnds([source].flat().join("")))
    .filter((each) => each.trim());
  if (sources.length === 0) throw new Unreadable(`${path} has no code in it.`);
  const magics = new Set<string>();
  const blocks = sources.map((each) => ["# %%", ...codeOf(each, magics)].join("\n"));
  const heading = magics.size > 0 ? [`${SET_ASIDE}${[...magics].join(", ")}`] : [];
  return `${[...heading, ...blocks].join("\n\n")}\n`;
}

/** The sentence that names the magics, in what `readNotebook` gave. */
export function setAsideIn(code: string): string | undefined {
  return code.startsWith(SET_ASIDE) ? `${code.slice(2, code.indexOf("\n"))}.` : undefined;
}
