// Vite's own list knows only the modules of one bundle. This one adds what is shipped beside them.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import type { Plugin } from "vite";
import { ROOT } from "../steps.js";

interface Notice {
  title: string;
  text: string;
}

const NOTICE_FILE = /^(licen[cs]e|copying|notice|third-?party-?notices)/i;
/** Texts that their packages lack. `runtime/` has those of Pyodide and of what is compiled into it. */
const SUPPLIED = join(ROOT, "licenses");

const read = (...path: string[]): string => readFileSync(join(...path), "utf8").trim();

function noticeOfPackage(folder: string): Notice {
  const { name, version, license, author } = JSON.parse(read(folder, "package.json"));
  const title = `${name} ${version} (${license})`;
  const own = readdirSync(folder).filter((file) => NOTICE_FILE.test(file));
  if (own.length > 0) return { title, text: own.map((file) => read(folder, file)).join("\n\n") };
  if (!existsSync(join(SUPPLIED, `${license}.txt`)))
    throw new Error(`${title} has no licence file. Put the licence's text in licenses/${license}.txt.`);
  const holder = author?.name ?? author;
  return { title, text: (holder ? `By ${holder}.\n\n` : "") + read(SUPPLIED, `${license}.txt`) };
}

function noticesOfWheels(): Notice[] {
  const files = unzipSync(readFileSync(join(ROOT, "public/runtime/packages.zip")), {
    filter: ({ name }) => name.includes(".dist-info/licenses/"),
  });
  return Object.entries(files).map(([path, bytes]) => ({
    title: path.replace(/^(.*?)-(.*?)\.dist-info\/licenses\/(.*)/, "$1 $2 ($3)"),
    text: strFromU8(bytes).trim(),
  }));
}

export function noticesOfRuntime(): Notice[] {
  const compiledIn = readdirSync(join(SUPPLIED, "runtime")).map((file) => ({
    title: file.replace(/\.txt$/, ""),
    text: read(SUPPLIED, "runtime", file),
  }));
  const shelf = {
    title: "The wheels in shelf/",
    text: "Each holds its own licence, in its dist-info folder.",
  };
  return [...compiledIn, ...noticesOfWheels(), shelf];
}

function render(notices: Notice[]): string {
  const titlesByText = new Map<string, Set<string>>();
  for (const { title, text } of notices)
    titlesByText.set(text, (titlesByText.get(text) ?? new Set()).add(title));
  const sections = [...titlesByText].map(([text, titles]) => `## ${[...titles].join(", ")}\n\n${text}\n`);
  return ["# Licences\n\nPathwise, and the work of others that it contains.\n", ...sections].join("\n");
}

/** `alsoShipped` names the packages that reach the output by another way than this bundle. */
export function licences(alsoShipped: string[], more: () => Notice[] = () => []): Plugin {
  return {
    name: "licences",
    generateBundle(_options, bundle) {
      const bundled = Object.values(bundle)
        .flatMap((output) => (output.type === "chunk" ? output.moduleIds : []))
        .flatMap((id) => id.match(/^[^\0].*\/node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
      const folders = new Set([...bundled, ...alsoShipped.map((name) => join(ROOT, "node_modules", name))]);
      const others = [...[...folders].map(noticeOfPackage), ...more()];
      others.sort((one, other) => one.title.localeCompare(other.title, "en"));
      const source = render([{ title: "Pathwise (MIT)", text: read(ROOT, "LICENSE") }, ...others]);
      this.emitFile({ type: "asset", fileName: "licenses.md", source });
    },
  };
}
